"""Runs a teacher's test on a notebook without letting the notebook see the test.

    the solution's kernel     `record`: runs the test, and notes each request that it makes
    the student's kernel      `play`: answers those requests, which hold inputs and nothing else
    a kernel with no notebook `replay`: runs the test on the student's answers, and so decides

A request is one lookup, call or attribute. `run_inside` is for the few tests that must share a
process with the notebook. Each function gives plain data, in which a `tape` (the requests) and
the `answers` are texts that the grader passes on unread.
"""

import base64
import builtins
import json
import re
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from autograder.kernel.inside.isolation import copies_in, quiet
from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import replaced
from autograder.kernel.inside.testing.notebook_side import (
    NotebookSide,
    Setting,
    random_state,
    set_random_state,
)
from autograder.kernel.inside.testing.running import run_test
from autograder.kernel.inside.testing.teacher_side import Link, Names, Stop
from autograder.kernel.inside.uses import Snapshot
from autograder.kernel.inside.watchdog import OutOfTime, Watchdog

Outcome = dict[str, Any]

_MAX_CHARS = 64_000_000
_READ_FILE = re.compile(
    r"""\b(?:open|read_\w+|load\w*|genfromtxt|imread|exists|isfile|getsize|Path)\(['"](?:\./)?"""
    r"""(\w[\w/ -]*\.(?:csv|tsv|txt|json|npy|xlsx|png))['"]"""
)
"""Formats whose reading runs no code."""
_watchdog = Watchdog()


def record(
    code: str, reads: list[str], shadowing: list[str], allowed: list[str] | None, limit_s: float
) -> Outcome:
    def run(namespace: dict[str, Any]) -> Outcome:
        recorder = _Recorder(NotebookSide(namespace))
        outcome = _tested(code, Link(recorder.send, allowed), shadowing)
        recorder.note_random_state()
        return outcome | {"settings": _packed(recorder.settings)}

    return _apart(run, reads, limit_s)


def play(tape: str, settings: str, reads: list[str], limit_s: float) -> Outcome:
    def run(namespace: dict[str, Any]) -> Outcome:
        side, noted = NotebookSide(namespace), _unpacked(settings)
        requests = enumerate(_unpacked(tape))
        return {"answers": _packed([side.answer_in(noted.get(str(n), {}), r) for n, r in requests])}

    return _apart(run, reads, limit_s)


def replay(
    code: str,
    tape: str | None,
    settings: str,
    answers: str,
    shadowing: list[str],
    allowed: Collection[str] | None,
    limit_s: float,
) -> Outcome:
    """It is `astray` if the test now asks for something else than the `tape` that was answered."""

    def run(_: dict[str, Any]) -> Outcome:
        given, noted = _unpacked(answers), _unpacked(settings)
        asked = _unpacked(tape) if tape else []

        def send(request: str) -> str:
            number = len(link.answers)
            if number >= len(given) or (tape and asked[number : number + 1] != [request]):
                strayed.append(number)
                raise Stop("astray")
            if state := noted.get(str(number), {}).get("random_after"):
                set_random_state(state)
            return str(given[number])

        link, strayed = Link(send, allowed), list[int]()
        return _tested(code, link, shadowing) | {"astray": bool(strayed)}

    return _apart(run, [], limit_s)


def run_inside(code: str, reads: list[str], limit_s: float) -> Outcome:
    def run(namespace: dict[str, Any]) -> Outcome:
        exec("import numpy as np" + ", pandas as pd" * ("pd" in reads), namespace)
        return run_test(code, namespace, guarded=True)

    return _apart(run, reads, limit_s)


def _tested(code: str, link: Link, shadowing: list[str]) -> Outcome:
    outcome: Outcome = {}
    # The teacher's own files are never taken from a student.
    own = {file.name for file in journal.request.files}
    link.files = sorted(set(_READ_FILE.findall(code)) - own)
    with suppress(Stop):
        link.fetch_files()
        outcome = run_test(code, Names(link, shadowing))
    if link.stopped:  # Even if the test has a bare `except`.
        outcome = {"error": "RuntimeError", "text": link.stopped}
    traffic = {"tape": _packed(link.requests), "answers": _packed(link.answers)}
    return outcome | traffic | {"verbs": sorted(link.verbs), "requests": len(link.requests)}


def _apart(run: Callable[[dict[str, Any]], Outcome], reads: list[str], limit_s: float) -> Outcome:
    """Leaves no trace in the notebook, so that no test depends on another."""
    shell, start_s = InteractiveShell.instance(), time.process_time()
    namespace = shell.user_ns
    absent = [name for name in reads if name not in namespace]
    try:
        with quiet(shell), copies_in(namespace, Snapshot(namespace).reach(reads)):
            outcome: Outcome = json.loads(
                _watchdog.call(lambda: json.dumps(run(namespace)), limit_s)
            )
    except OutOfTime:
        outcome = {"error": "TimeoutError"}
    except Stop as stop:
        outcome = {"error": "RuntimeError", "text": str(stop)}
    return outcome | {"absent": absent, "cpu_s": time.process_time() - start_s}


class _Recorder:
    """Notes what a call takes from the test by other ways than its arguments."""

    def __init__(self, side: NotebookSide) -> None:
        self._side, self._number = side, -1
        self.settings: dict[int, Setting] = {}
        self._state = random_state()
        self._test_drew = False
        self._last_to_draw: int | None = None

    def send(self, request: str) -> str:
        self._number += 1
        if (before := random_state()) != self._state:
            self.note_random_state()
            self._test_drew = True
        with self._noting_input():
            answer = self._side.answer(request)
        self._state = random_state()
        if self._state != before:
            if self._test_drew:
                self._setting(self._number)["random_before"] = before
            self._test_drew, self._last_to_draw = False, self._number
        return answer

    def note_random_state(self) -> None:
        """A test draws on from where the solution left off, whatever a student draws."""
        if self._last_to_draw is not None:
            self._setting(self._last_to_draw)["random_after"] = self._state
            self._last_to_draw = None

    def _setting(self, number: int) -> Setting:
        return self.settings.setdefault(number, {})

    @contextmanager
    def _noting_input(self) -> Iterator[None]:
        ask = input

        def noted(*prompt: object) -> str:
            self._setting(self._number).setdefault("typed", []).append(line := ask(*prompt))
            return line

        with replaced(builtins, input=noted):
            yield


def _packed(data: object) -> str:
    return base64.b64encode(zlib.compress(json.dumps(data).encode(), 1)).decode()


def _unpacked(text: str) -> Any:
    try:
        return json.loads(zlib.decompressobj().decompress(base64.b64decode(text), _MAX_CHARS))
    except (ValueError, zlib.error):
        raise Stop("answers that are too large, or damaged") from None
