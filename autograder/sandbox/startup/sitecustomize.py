"""Gives Python other ways to do what the sandbox denies, so that every host acts alike."""

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import errno
import functools
import mmap
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from multiprocessing import context, heap
from pathlib import Path
from typing import Any, Self

_libc = ctypes.CDLL(None)
_libc.mmap.restype = ctypes.c_void_p
_SEMAPHORE_BYTES = 64


class _SemLock(_multiprocessing.SemLock):  # type: ignore[misc]
    """The usual semaphore, in a mapped temporary file: all runs would share /dev/shm."""

    name: str = ""  # Hides the read-only original.

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Self:
        with _path(name).open("xb") as file:
            file.write(bytes(_SEMAPHORE_BYTES))
        self = cls._rebuild(0, kind, maxvalue, name)
        _libc.sem_init(ctypes.c_void_p(self.handle), 1, value)
        return self

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Self:
        access, size = mmap.PROT_READ | mmap.PROT_WRITE, ctypes.c_size_t(_SEMAPHORE_BYTES)
        with _path(name).open("r+b") as file:
            # Python's own mmap would hold a descriptor open for each semaphore.
            address = _libc.mmap(
                None, size, access, mmap.MAP_SHARED, file.fileno(), ctypes.c_long()
            )
        self: Self = super()._rebuild(address, kind, maxvalue, None)
        self.name = name
        return self


def _path(name: str) -> Path:
    return Path(tempfile.gettempdir(), "sem." + name.lstrip("/"))


def _truncate(path: Any, length: int) -> None:
    if isinstance(path, int):
        os.ftruncate(path, length)
    else:
        with os.fdopen(os.open(path, os.O_WRONLY), "wb") as file:
            file.truncate(length)


def _across_folders(call: Callable[..., None], *, keep: bool) -> Callable[..., None]:
    """Landlock ABI 1 refuses to move or link a file into another folder, but allows a copy."""

    @functools.wraps(call)
    def call_or_copy(src: Any, dst: Any, **options: Any) -> None:
        try:
            return call(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options:
                raise
        source, target = Path(os.fsdecode(src)), Path(os.fsdecode(dst))
        copy = target.with_name(f".{os.urandom(8).hex()}")
        try:
            (shutil.copytree if source.is_dir() else shutil.copy)(source, copy)
            call(copy, target)
        finally:
            _remove(copy)
        if not keep:
            _remove(source)
        return None

    return call_or_copy


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def install() -> None:
    vars(os).update(
        truncate=_truncate,
        rename=_across_folders(os.rename, keep=False),
        replace=_across_folders(os.replace, keep=False),
        link=_across_folders(os.link, keep=True),
    )
    # The semaphores' files go with the scratch folder.
    vars(_multiprocessing).update(SemLock=_SemLock, sem_unlink=lambda name: None)
    heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # From Python 3.14 the default is a fork server, which listens on a socket.
    vars(context._default_context)["_default_context"] = context._concrete_contexts["fork"]  # type: ignore[attr-defined]


if __name__ == "sitecustomize":
    install()
    # joblib's workers would ask it about /proc, which only a run's first process can read.
    sys.modules["psutil"] = None  # type: ignore[assignment]
