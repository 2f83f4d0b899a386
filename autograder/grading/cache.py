"""Runs each distinct request once: across a class, and across regrades."""

import hashlib
import re
import sys
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cache, lru_cache
from threading import Lock, Semaphore
from typing import Protocol
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from autograder.runs import (
    CellRun,
    Cells,
    Ending,
    File,
    Observation,
    Probe,
    Runner,
    RunRequest,
    RunResult,
    placeless,
)
from autograder.values.codec import decoded_once

_SHARED_BYTES = 64 * 2**20
_PIECE_CHARS = 2**20
"""SQLite makes two copies of what it is given."""
_APART = "#"
"""No value begins with it."""
_READS_THE_DATE = re.compile(r"""\b(now|utcnow|today|localtime|gmtime)\(|["'](now|today)["']""")
_TROUBLES = ("MemoryError", "OSError", "BlockingIOError")


class Store(Protocol):
    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, data: bytes) -> None: ...


@cache
def _adapter() -> TypeAdapter[RunResult]:
    return TypeAdapter(RunResult)


def request_key(request: RunRequest, fingerprint: str) -> str:
    day = day_read_by((source for _, source in request.cells), request.files)
    rest = replace(request, cells=(), probes=(), files=placeless(request.files), shared=False)
    return key_of(fingerprint, day, _key_of_part(request.cells), _key_of_part(request.probes), rest)


def day_read_by(sources: Iterable[str], files: Iterable[File]) -> date | None:
    """Code that reads the date, as to work out an age, gives another result on each day."""
    modules = (file for file in files if file.name.endswith((".py", ".ipynb")))
    reads = any(map(_reads_the_date, sources)) or any(map(_module_reads_the_date, modules))
    return date.today() if reads else None


@lru_cache(maxsize=1024)
def _reads_the_date(source: str) -> bool:
    return bool(_READS_THE_DATE.search(source))


@lru_cache(maxsize=1024)
def _module_reads_the_date(file: File) -> bool:
    with suppress(OSError):  # The run that needs the file will report it.
        return bool(_READS_THE_DATE.search(file.source.read_text("latin-1")))
    return False


@lru_cache(maxsize=64)
def _key_of_part(part: Cells | tuple[Probe, ...]) -> str:
    return key_of(part)


def key_of(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def size_bytes(result: RunResult) -> int:
    return sum(len(s.wire or "") + 200 for seen in result.observations.values() for s in seen)


def _with_each(change: Callable[[Observation], Observation], result: RunResult) -> RunResult:
    changed = {key: tuple(map(change, seen)) for key, seen in result.observations.items()}
    return replace(result, observations=changed)


def _load(store: Store, key: str) -> RunResult | None:
    def whole(seen: Observation) -> Observation:
        if not (seen.wire and seen.wire.startswith(_APART)):
            return seen
        pieces = list(filter(None, map(store.get, names := seen.wire[1:].split())))
        if len(pieces) < len(names):
            raise KeyError(key)
        return replace(seen, wire=decoded_once(b"".join(pieces).decode())[0])

    if stored := store.get(key):
        with suppress(KeyError):
            return _with_each(whole, _adapter().validate_json(zlib.decompress(stored)))
    return None


def _is_sound(cell: CellRun) -> bool:
    if cell.ending is Ending.RAISED:
        return not (cell.fault and cell.fault.name in _TROUBLES)
    return cell.ending is Ending.OK


class _Turn:
    def __init__(self) -> None:
        self.lock = Lock()


class CachingRunner:
    """A `Runner` in front of another, to which it passes at most `jobs` requests at a time.

    Shared runs go to `kept` if there is one, and the others to `store`.
    With `reuse` off, neither is read.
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
        self._store, self._kept = store, kept or store
        self._reuse = reuse
        self._guard = Lock()
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()
        self._shared: OrderedDict[str, tuple[RunResult, int]] = OrderedDict()
        self._shared_bytes = 0
        self._set_apart: set[tuple[Store, bytes]] = set()
        self.fingerprint = runner.fingerprint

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
        if store is not None and self._reuse and (stored := _load(store, key)):
            return stored
        with self._slots:
            result = self._runner.run(request)
        # Trouble with the machine must not outlive it in the course.
        if store is not None and (not request.shared or all(map(_is_sound, result.cells))):
            self._save(store, key, result)
        return result

    def _save(self, store: Store, key: str, result: RunResult) -> None:
        """A large value is stored apart, and once however many runs gave it."""

        def set_apart(seen: Observation) -> Observation:
            if not (seen.wire and seen.is_large):
                return seen
            starts = range(0, len(seen.wire), _PIECE_CHARS)
            names = [f"{seen.digest.hex()}-{start}" for start in starts]
            if (store, seen.digest) not in self._set_apart:
                for name, start in zip(names, starts, strict=True):
                    store.put(name, seen.wire[start : start + _PIECE_CHARS].encode())
                self._set_apart.add((store, seen.digest))
            return replace(seen, wire=_APART + " ".join(names))

        store.put(key, zlib.compress(_adapter().dump_json(_with_each(set_apart, result)), 1))

    def _keep(self, key: str, result: RunResult) -> None:
        size = size_bytes(result)
        with self._guard:
            self._shared[key] = (result, size)
            self._shared_bytes += size
            while self._shared_bytes > _SHARED_BYTES and len(self._shared) > 2:
                self._shared_bytes -= self._shared.popitem(last=False)[1][1]
