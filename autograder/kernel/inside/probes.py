"""Decides after each cell which probes to evaluate, and which outcomes to report."""

import marshal
import os
import time
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from types import CodeType
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from autograder.kernel.expressions import Compiled
from autograder.kernel.inside.isolation import copies_in, quiet
from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.randomness import derive
from autograder.kernel.inside.uses import Content, Snapshot
from autograder.kernel.inside.watchdog import OutOfTime, Watchdog
from autograder.runs import Fault, Observation, RunRequest
from autograder.values.codec import encode
from autograder.values.plain import drained

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from autograder.kernel.shell import Shell

_GRACE_S = 0.3
"""For probes after a cell that has used up its own time."""
_Outcome = str | Fault | None


@dataclass(eq=False)
class _Watch:
    """One probe, with what it gave last and what that depended on."""

    compiled: Compiled
    outcome: _Outcome = None
    digests: dict[str, object] | None = None
    paths: tuple[str, ...] = ()
    files: object = None
    stuck_in: Set[CodeType] = field(default_factory=frozenset)
    """The notebook's functions as they were when it ran out of time."""


class Probes:
    def __init__(
        self, shell: "InteractiveShell", request: RunRequest, probes: Sequence[Compiled]
    ) -> None:
        self._shell = shell
        self._seed = request.seed + request.input_seed
        self._cell_cpu_s = request.limits.cell_cpu_s
        self._deadline = 0.0
        self._watchdog = Watchdog()
        self._watches = [_Watch(compiled) for compiled in probes if not compiled.probe.after]
        self.due: dict[tuple[int, int], list[Compiled]] = {}
        """The probes that wait for one cell and line."""
        for compiled in probes:
            if compiled.probe.after:
                self.due.setdefault(compiled.probe.after, []).append(compiled)
        self._seen_once: dict[str, Observation] = {}
        self._slow: set[CodeType] = set()
        self._bound: dict[str, object] = {}
        self.names = {name for watch in self._watches for name in watch.compiled.names}

    def begin(self) -> None:
        # Probes count towards the cell's CPU limit, and must leave it a margin.
        self._deadline = time.process_time() + 0.9 * self._cell_cpu_s

    def observe(self, cell: int, stored: Set[str]) -> dict[str, Observation]:
        result, grace = self._shell.last_execution_result, time.process_time() + _GRACE_S
        interrupted = result and isinstance(result.error_in_exec, KeyboardInterrupt)
        self._deadline = grace if interrupted else max(self._deadline, grace)
        namespace = self._shell.user_ns
        before, self._bound = self._bound, {n: namespace[n] for n in self.names if n in namespace}
        # Identity also catches what no statement shows: `global` in a function, `:=`, `%run`.
        assigned = stored | {n for n, obj in self._bound.items() if before.get(n, self) is not obj}
        roots = {target: target.partition("[")[0].partition(".")[0] for target in assigned}
        snapshot = Snapshot(namespace)
        self.observe_once(cell, 0)
        observations, self._seen_once = self._seen_once, {}
        for watch in self._watches:
            compiled = watch.compiled
            if not compiled.required <= self._bound.keys():
                watch.outcome = watch.digests = None
                continue
            previous = watch.outcome
            with suppress(KeyboardInterrupt):  # The cell's time ran out; the next one catches up.
                self._refresh(watch, snapshot.reach(compiled.names))
            if watch.outcome != previous or _was_assigned(compiled, roots):
                observations |= _reported(watch, cell)
        return observations

    def observe_once(self, cell: int, line: int) -> None:
        namespace = self._shell.user_ns
        snapshot = Snapshot(namespace)
        for watch in map(_Watch, self.due.pop((cell, line), ())):
            if watch.compiled.required <= namespace.keys():
                self._refresh(watch, snapshot.reach(watch.compiled.names))
                self._seen_once |= _reported(watch, cell)

    def _refresh(self, watch: _Watch, used: dict[str, Content]) -> None:
        digests = {name: content.digest for name, content in used.items()}
        if digests == watch.digests and watch.files == _files(watch.paths):
            return
        codes = {f.__code__ for content in used.values() for f in content.functions}
        if codes and codes == watch.stuck_in:
            return
        # Ten probes of one endless function must not use up the whole notebook's time.
        limit_s = self._cell_cpu_s / (20 if codes & self._slow else 2)
        left_s = max(self._deadline - time.process_time(), 0.01)
        journal.probe_reads.clear()
        watch.stuck_in = frozenset()
        try:
            watch.outcome = self._evaluate(watch.compiled, used, min(limit_s, left_s))
        except (OutOfTime, KeyboardInterrupt) as error:
            watch.outcome = Fault("TimeoutError", "")
            if isinstance(error, KeyboardInterrupt):
                self._deadline = time.process_time() + _GRACE_S
            elif left_s < limit_s:  # It has not had a fair turn, and gets one after the next cell.
                watch.digests = None
                return
            watch.stuck_in = codes
            self._slow |= codes
        watch.digests, watch.paths = digests, tuple(journal.probe_reads)
        watch.files = _files(watch.paths)

    def _evaluate(self, compiled: Compiled, used: dict[str, Content], limit_s: float) -> _Outcome:
        namespace = self._shell.user_ns
        try:
            if not compiled.calls and not any(
                content.changes_when_read for content in used.values()
            ):
                return self._wire(compiled)
            with quiet(self._shell), copies_in(namespace, used):
                return self._watchdog.call(lambda: self._wire(compiled), limit_s)
        except (Exception, SystemExit) as error:
            if isinstance(error, FileNotFoundError) and not used:
                return None
            return cast("Shell", self._shell).fault_of(error)

    def _wire(self, compiled: Compiled) -> str:
        code, setup = marshal.loads(compiled.codes)
        inputs: dict[str, Any] = {"np": np}
        if "pd" in compiled.provided:
            inputs["pd"] = import_module("pandas")
        if "rng" in compiled.provided:
            inputs["rng"] = np.random.default_rng(derive(self._seed, compiled.probe.setup))
        exec(setup, inputs)
        namespace = self._shell.user_ns
        scope = {name: namespace[name] for name in compiled.names if name in namespace}
        return encode(drained(lambda: eval(code, scope | inputs)))


def _reported(watch: _Watch, cell: int) -> dict[str, Observation]:
    key, outcome = watch.compiled.probe.key, watch.outcome
    if isinstance(outcome, str):
        return {key: Observation(cell, wire=outcome)}
    return {key: Observation(cell, fault=outcome)} if outcome else {}


def _was_assigned(compiled: Compiled, roots: dict[str, str]) -> bool:
    """A store into `result['a']` is none for a probe of `result['b']`."""
    return any(
        target in compiled.text or target.startswith(compiled.text)
        for target, root in roots.items()
        if root in compiled.names
    )


def _files(paths: tuple[str, ...]) -> object:
    if not paths:
        return None
    found = [os.stat(path) for path in paths if os.access(path, os.F_OK)]  # noqa: PTH116
    return journal.writes, [(status.st_mtime_ns, status.st_size) for status in found]
