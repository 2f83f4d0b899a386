"""Feeds the checker from the queue, and reads what it found."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path
from subprocess import Popen
from typing import NamedTuple

from pydantic import ValidationError

from autograder.errors import GraderError, NoSandbox
from autograder.kernel.environment import cores
from autograder.messages import Language, Message
from autograder.results import Record, SubmissionResult
from autograder.sandbox.lifetime import kill_family
from autograder.serve.children import child
from autograder.serve.course import check_of
from autograder.serve.queue import FairQueue, Task

MOST_PLACES = 8
"""The checker is one interpreter, which cannot keep more kernels busy."""
RESTART_S = 2.0
TICK_S = 0.25


class Checked(Record):
    result: SubmissionResult
    locked_prediction: str = ""
    """The prediction, if this upload has it with every knob still unchanged."""


class Wait(NamedTuple):
    ahead: int
    delayed: bool
    """The server has failed at this check, and will try again."""


def checked(upload: Path) -> Checked | None:
    try:
        return Checked.model_validate_json(check_of(upload, ".json").read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


class Checks:
    def __init__(self, course: Path, language: Language) -> None:
        self._course = course
        self._language = language
        self._queue = FairQueue(min(cores() + 1, MOST_PLACES))
        self._changed = threading.Condition()
        self._process: Popen[str] | None = None
        self._ready = False
        self._warmed: set[Path] = set()
        self._stopping = threading.Event()
        self._answered = threading.Event()
        self._has_sandbox = True
        self._threads = [threading.Thread(target=f, daemon=True) for f in (self._keep, self._feed)]

    def __len__(self) -> int:
        return len(self._queue)

    def start(self) -> None:
        """Returns once a kernel has run in the sandbox."""
        for thread in self._threads:
            thread.start()
        self._answered.wait()
        if not self._has_sandbox:
            raise NoSandbox(Message("serve-no-sandbox"))
        if not self._ready:
            raise GraderError("the checker did not start")

    def stop(self) -> None:
        self._stopping.set()
        with self._changed:
            if self._process:
                kill_family(self._process.pid)
            self._changed.notify()
        for thread in self._threads:
            thread.join()

    def add(self, upload: Path, pack: Path, student: str) -> None:
        with self._changed:
            self._queue.add(Task(upload, pack, student), time.monotonic())
            self._changed.notify()

    def warm(self, pack: Path) -> None:
        """Has the pack's libraries imported before the first upload needs them."""
        with self._changed:
            if self._ready and pack not in self._warmed:
                self._warmed.add(pack)
                self._send(pack=str(pack))

    def wait_for(self, upload: Path) -> Wait:
        with self._changed:
            task = self._queue.waiting_for(upload)
            return Wait(self._queue.ahead_of(task), task.failures > 0) if task else Wait(0, False)

    def _feed(self) -> None:
        with self._changed:
            while not self._stopping.is_set():
                while self._ready and (task := self._queue.take(time.monotonic())):
                    self._send(pack=str(task.pack), upload=str(task.upload), student=task.student)
                self._changed.wait(TICK_S if self._queue else None)

    def _send(self, **order: str) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):  # `_keep` notices that the checker has died.
            print(json.dumps(order), file=self._process.stdin, flush=True)

    def _keep(self) -> None:
        """Keeps a checker running."""
        arguments = [str(self._course), self._language]
        while not self._stopping.is_set():
            with (
                suppress(OSError, json.JSONDecodeError),
                child(
                    "autograder.serve.checker", arguments, self._course, niceness=5, stderr=None
                ) as process,
            ):
                self._listen(process)
            self._answered.set()
            self._stopping.wait(RESTART_S)

    def _listen(self, process: "Popen[str]") -> None:
        assert process.stdout
        with self._changed:
            self._process = process
        try:
            for line in () if self._stopping.is_set() else process.stdout:
                with self._changed:
                    match json.loads(line):
                        case {"student": student, "failed": failed}:
                            self._queue.finish(student, time.monotonic(), failed=failed)
                        case {"sandbox": works}:
                            self._ready = self._has_sandbox = works
                            self._answered.set()
                    self._changed.notify()
        finally:
            with self._changed:
                self._process, self._ready, self._warmed = None, False, set()
                self._queue.fail_running(time.monotonic())
                self._changed.notify()
