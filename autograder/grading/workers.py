"""Forks of the grader that judge and render, since one interpreter can use only one core.

    a thread of the grader ──── a task ────► a thread of a worker
    kernels, the caches    ◄─── calls ─────  judges, writes the report
                           ◄─── result ────

Workers are as trusted as the grader, and talk to it over pipes that no kernel inherits.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from queue import Empty, SimpleQueue
from typing import Any, NoReturn, TypeVar, cast

T = TypeVar("T")
_Outcome = tuple[Any, Exception | None]


class Workers:
    """Where no worker can be forked, all work is done in the calling thread."""

    def __init__(self) -> None:
        self._shared: list[object] = []
        self._pids: list[int] = []
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._in_worker = threading.local()

    def share(self, target: T) -> T:
        """A stand-in whose methods always run in the grader's own process."""
        self._shared.append(target)
        return cast(T, _StandIn(target, partial(self._call, len(self._shared) - 1)))

    def start(
        self, work: Callable[[int], T], processes: int, tasks_at_once: int
    ) -> Callable[[int], T]:
        """Gives a thread-safe function that has `work` done by a worker."""
        # A fork could inherit a lock that another thread holds, and wait for it for ever.
        if processes < 2 or sys.platform != "linux" or threading.active_count() > 1:
            return work
        pipes = [Pipe() for _ in range(tasks_at_once)]
        gc.freeze()  # Or each worker's first collection would copy all that they share.
        try:
            for number in range(processes):
                if (pid := os.fork()) == 0:
                    self._be_a_worker(work, pipes, [far for _, far in pipes[number::processes]])
                self._pids.append(pid)
        except OSError:
            pass  # The pipes of those that are missing are found closed.
        finally:
            gc.unfreeze()
        for near, far in pipes:
            far.close()
            self._idle.put(near)
        return partial(self._do, work)

    def _do(self, work: Callable[[int], T], task: int) -> T:
        """What a worker leaves undone by dying is done here."""
        try:
            pipe = self._idle.get_nowait()
        except Empty:
            return work(task)
        try:
            pipe.send(task)
            while (message := pipe.recv())[0] == "call":
                index, method, arguments = message[1]
                pipe.send(_attempt(getattr(self._shared[index], method), *arguments))
        except (EOFError, OSError):
            pipe.close()
            return work(task)
        self._idle.put(pipe)
        return cast(T, _result(message[1]))

    def close(self) -> None:
        while self._pids:
            os.kill(pid := self._pids.pop(), signal.SIGKILL)
            os.waitpid(pid, 0)

    def _call(self, index: int, method: str, *arguments: object) -> Any:
        if not (pipe := getattr(self._in_worker, "pipe", None)):
            return getattr(self._shared[index], method)(*arguments)
        pipe.send(("call", (index, method, arguments)))
        return _result(pipe.recv())

    def _be_a_worker(
        self, work: Callable[[int], object], pipes: list[tuple[Any, Any]], own: list[Any]
    ) -> NoReturn:
        try:
            from autograder.sandbox.confine import die_with_parent

            die_with_parent()
            signal.signal(signal.SIGINT, signal.SIG_IGN)  # The grader acts on Ctrl-C.
            for end in {end for pipe in pipes for end in pipe} - set(own):
                end.close()
            threads = [threading.Thread(target=self._serve, args=(work, pipe)) for pipe in own]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        finally:
            os._exit(0)

    def _serve(self, work: Callable[[int], object], pipe: Connection) -> None:
        self._in_worker.pipe = pipe
        with pipe, suppress(EOFError, OSError):
            while True:
                pipe.send(("done", _attempt(work, pipe.recv())))


class _StandIn:
    def __init__(self, target: object, call: Callable[..., Any]) -> None:
        self._target, self._call = target, call

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._target, name)
        return partial(self._call, name) if callable(found) else found


def _attempt(function: Callable[..., object], *arguments: object) -> _Outcome:
    try:
        return function(*arguments), None
    except Exception as error:
        return None, error


def _result(outcome: _Outcome) -> Any:
    if outcome[1]:
        raise outcome[1]
    return outcome[0]
