"""The solution's runs and the hidden data, kept in the course for every command that needs them."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from autograder.files import write_atomic
from autograder.runs import Host

_MAX_BYTES = 2**30
_LEAST_FILE_BYTES = 2**16
"""Counting each file as at least this bounds their number too."""


def private_folder(course: Path) -> Path:
    """No kernel may read it, and git ignores it."""
    folder = course / ".autograder"
    if not (folder / ".gitignore").exists():
        write_atomic(folder / ".gitignore", "*\n")
    return folder


class Kept:
    """One file for each key, so that several commands can use it at once.

    What is damaged, or could not be written, is only computed again.
    """

    def __init__(self, course: Path) -> None:
        self._course = course
        self._folder = course / ".autograder" / "cache"
        with suppress(OSError):
            self._drop_the_least_used()

    def get(self, key: str) -> bytes | None:
        with suppress(OSError), (self._folder / key).open("rb") as file:
            if file.read(4) == _checksum(data := file.read()):
                os.utime(self._folder / key)
                return data
        return None

    def put(self, key: str, data: bytes) -> None:
        with suppress(OSError):
            private_folder(self._course)
            write_atomic(self._folder / key, _checksum(data) + data)

    def _drop_the_least_used(self) -> None:
        files = {path: path.stat() for path in self._folder.iterdir()}
        room_bytes = _MAX_BYTES
        for path in sorted(files, key=lambda path: -files[path].st_mtime):
            room_bytes -= max(files[path].st_size, _LEAST_FILE_BYTES)
            if room_bytes < 0:
                path.unlink()


def kept_runs(course: Path, host: Host) -> Kept | None:
    """Outside the sandbox a run may read any file or address, so nothing says when it is stale."""
    return Kept(course) if host.sandbox else None


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
