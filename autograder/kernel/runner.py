"""Runs notebooks on this machine.

    grader ──starts──► template ──forks──► template with more libraries
       │                   │ forks
       └───── channel ───► kernel: confines itself, runs cells, evaluates probes

A template has imported the libraries and built an IPython kernel, and holds no secret. Each run
gets a fork of one, a scratch folder and a process group. The thread that asked for the run sends
it the cells, meters it while it waits, and kills the group at the end.
"""

import os
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from propcache import cached_property

from autograder.errors import GraderError
from autograder.kernel import environment
from autograder.kernel.expressions import compiled
from autograder.kernel.launchers import ForkLauncher, FreshLauncher, Launcher, last_words
from autograder.kernel.preload import modules_in, tiers_for
from autograder.kernel.protocol import WORKING_FOLDER, Setup, Start
from autograder.messages import Message, choose_language
from autograder.runs import RunRequest, RunResult
from autograder.sandbox.lifetime import kill_family, tethered
from autograder.sandbox.policy import Policy, readable_paths
from autograder.sandbox.refusal import Cause, Refusal
from autograder.sandbox.scratch import ScratchRoot, remove

if TYPE_CHECKING:
    from autograder.kernel.link import Link


class LocalRunner:
    """Starts nothing until it is first used.

    `private` paths stay unreadable even where they lie in a folder that kernels may read.
    """

    def __init__(
        self, *, sandbox: bool = True, fresh: bool = False, private: Sequence[Path] = ()
    ) -> None:
        self.sandbox = sandbox
        self.fresh = fresh or sys.platform != "linux"
        self._private = tuple(private)
        self._proven = not sandbox
        self._started: tuple[ScratchRoot, Launcher] | None = None
        self._running: set[int] = set()
        self._lock = threading.Lock()
        self._closed = False
        self._lessons: frozenset[str] = frozenset()
        """The modules that the first code to be warmed for imports."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def jobs(self) -> int:
        # The spare one fills the gaps in which a run waits for the grader, or for a shared run.
        return environment.cores() + 1

    @cached_property
    def versions(self) -> dict[str, str]:
        return environment.versions()

    @cached_property
    def fingerprint(self) -> str:
        return environment.fingerprint(self.sandbox, self.fresh)

    def warm(self, sources: Iterable[str]) -> None:
        """Starts what such code will need, without waiting for it."""
        if sys.platform == "linux" or not self.sandbox:
            sources = list(sources)
            self._lessons = self._lessons or modules_in(sources)
            self._start()[1].warm(tiers_for(sources, self._lessons))

    def run(self, request: RunRequest) -> RunResult:
        if self.sandbox and sys.platform != "linux":
            raise Refusal(Cause.NOT_LINUX).explained()
        try:
            try:
                return self._attempt(request)
            except OSError:
                return self._attempt(request)
        except OSError as error:
            detail = last_words(started[0].path) if (started := self._started) else ""
            raise GraderError(f"could not run a kernel: {error}\n{detail}".strip()) from error

    def close(self) -> None:
        """May be called from any thread. Runs that are under way raise `GraderError`."""
        with self._lock:
            self._closed = True
            started, self._started = self._started, None
            if started is None:
                return
            for pid in self._running:
                kill_family(pid)
        root, launcher = started
        launcher.close()
        root.close()

    def _policy(self) -> Policy | None:
        return Policy(readable_paths(self._private)) if self.sandbox else None

    def _start(self) -> tuple[ScratchRoot, Launcher]:
        with self._lock:
            self._check_open()
            if self._started is None:
                root = ScratchRoot()
                start = Start(self._policy(), str(root.path))
                self._started = root, (FreshLauncher if self.fresh else ForkLauncher)(start)
            return self._started

    def _check_open(self) -> None:
        if self._closed:
            raise GraderError("the runner is closed")

    def _attempt(self, request: RunRequest) -> RunResult:
        tiers = tiers_for((source for _, source in request.cells), self._lessons)
        # First, so that the template starts while this process imports nbclient.
        self._start()[1].warm(tiers)
        from autograder.kernel.execution import Execution

        execution = Execution(request)
        result = execution.run(lambda: self._connect(request, tiers))
        if module := execution.unsupported:
            # A notebook could claim this falsely, so it is tried again with none of its code.
            bare = RunRequest(((1, f"import {module}"),))
            again = Execution(bare)
            again.run(lambda: self._connect(bare, tiers))
            if module := again.unsupported:
                cause = Message("sandbox-unsupported", module=module)
                raise GraderError(cause.text(choose_language(None)))
        self._check_open()
        return result

    @contextmanager
    def _connect(self, request: RunRequest, tiers: tuple[str, ...]) -> "Iterator[Link]":
        from autograder.kernel.link import Link

        root, launcher = self._start()
        with ExitStack() as undo:
            scratch = root.new_folder()
            undo.callback(remove, scratch)
            given_bytes = _furnish(scratch / WORKING_FOLDER, request)
            process = launcher.launch(tiers)
            undo.callback(process.release)
            undo.enter_context(process.channel)
            undo.callback(self._kill, process.pid)
            undo.enter_context(tethered(process.pid))
            with self._lock:
                self._running.add(process.pid)
                self._check_open()
            files = tuple(replace(file, source=Path(file.name)) for file in request.files)
            canary = None if self._proven else f"{scratch}-canary"
            probes = tuple(map(compiled, dict.fromkeys(request.probes)))
            setup = Setup(replace(request, files=files), probes, str(scratch), given_bytes, canary)
            link = Link(process, setup)
            match link.greet():
                case "refused", [cause, detail]:
                    raise Refusal(Cause(cause), detail).explained()
                case "failed", reason:
                    raise OSError(reason)
            self._proven = True
            yield link

    def _kill(self, pid: int) -> None:
        with self._lock:
            self._running.discard(pid)
        kill_family(pid)


def _furnish(folder: Path, request: RunRequest) -> int:
    """Copies the request's files, and gives their size."""
    folder.mkdir(parents=True)
    size = 0
    for file in request.files:
        target = Path(os.path.normpath(folder / file.name))
        if not target.is_relative_to(folder.parents[2]):
            raise GraderError(f"{file.name} would lie outside the scratch folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        size += shutil.copyfile(file.source, target).stat().st_size
    return size
