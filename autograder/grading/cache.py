"""Runs each distinct request once: across a class, and across regrades."""

import hashlib
import sys
import zlib
from collections import OrderedDict
from dataclasses import replace
from functools import cache
from threading import Lock, Semaphore
from typing import Protocol
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from autograder.runs import Ending, Runner, RunRequest, RunResult, placeless

_SHARED_BYTES = 64 * 2**20


class Store(Protocol):
    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, data: bytes) -> None: ...


@cache
def _adapter() -> TypeAdapter[RunResult]:
    return TypeAdapter(RunResult)


def request_key(request: RunRequest, fingerprint: str) -> str:
    return key_of(fingerprint, replace(request, files=placeless(request.files), shared=False))


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def size_bytes(result: RunResult) -> int:
    return sum(len(s.wire or "") + 200 for seen in result.observations.values() for s in seen)


class _Turn:
    def __init__(self) -> None:
        self.lock = Lock()


class CachingRunner:
    """A `Runner` in front of another, to which it passes at most `jobs` requests at a time.

    Shared runs go to `kept`, and the others to `store`. With `reuse` off, neither is read.
    """

    def __init__(
        self,
        runner: Runner,
        store: Store | None = None,
        *,
        kept: Store | None = None,
        reuse: bool = True,
        jobs: int = sys.maxsize,
    ) -> None:
        self._slots = Semaphore(jobs)
        self._runner = runner
        self._store, self._kept = store, kept
        self._reuse = reuse
        self._guard = Lock()
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()
        self._shared: OrderedDict[str, tuple[RunResult, int]] = OrderedDict()
        self._shared_bytes = 0
        self.fingerprint = runner.fingerprint
        self.has_missed = False

    def run(self, request: RunRequest) -> RunResult:
        key = request_key(request, self.fingerprint)
        with self._guard:
            turn = self._turns.setdefault(key, _Turn())
        with turn.lock:
            with self._guard:
                if key in self._shared:
                    self._shared.move_to_end(key)
                    return self._shared[key][0]
            result = self._load_or_run(key, request)
            if request.shared:
                self._keep(key, result)
            return result

    def _load_or_run(self, key: str, request: RunRequest) -> RunResult:
        store = self._kept if request.shared else self._store
        if store is not None and self._reuse and (stored := store.get(key)):
            return _adapter().validate_json(zlib.decompress(stored))
        self.has_missed = True
        with self._slots:
            result = self._runner.run(request)
        # Trouble with the machine must not outlive it in the course.
        is_sound = all(cell.ending in (Ending.OK, Ending.RAISED) for cell in result.cells)
        if store is not None and (is_sound or not request.shared):
            store.put(key, zlib.compress(_adapter().dump_json(result), 1))
        return result

    def _keep(self, key: str, result: RunResult) -> None:
        size = size_bytes(result)
        with self._guard:
            self._shared[key] = (result, size)
            self._shared_bytes += size
            while self._shared_bytes > _SHARED_BYTES and len(self._shared) > 2:
                self._shared_bytes -= self._shared.popitem(last=False)[1][1]
