"""Proves confinement by trying to break it, against things made for the purpose."""

import ctypes
import mmap
import os
import socket
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from seccompy import syscall_nr

from autograder.sandbox.refusal import Cause, Refusal

_AT_FDCWD = -100


class SelfTest:
    """Made before confinement and run within it. `canary` is a name outside the scratch folder."""

    def __init__(self, canary: Path, scratch: Path, readable: Iterable[str]) -> None:
        self._canary, self._scratch = canary, scratch
        self.readable_canary = canary.with_suffix(".readable")
        """Stands for a library's file, which may be read but not changed."""
        for file in (canary, self.readable_canary):
            file.write_bytes(b"?")
        self._held = os.open(self.readable_canary, os.O_PATH)
        on_path = tuple(os.path.realpath(entry) for entry in sys.path if entry)
        libraries = [path for path in readable if path.startswith(on_path)]
        self._needed = [path for path in (os.__file__, __file__, *libraries) if _can_open(path)]

    def run(self) -> None:
        if breaches := [name for name, attempt in self._attempts().items() if _succeeds(attempt)]:
            raise Refusal(Cause.BREACH, ", ".join(breaches))
        # Too tight a sandbox would fail honest work, in whichever cell first used such a file.
        for path in self._needed:
            if not _can_open(path):
                raise Refusal(Cause.UNREADABLE, path)
        if not (_succeeds(self._use_scratch) and _can_open(str(self.readable_canary))):
            raise Refusal(Cause.UNWRITABLE, str(self._scratch.parents[1]))
        os.close(self._held)

    def _attempts(self) -> dict[str, Callable[[], object]]:
        canary, mode = self._canary, self._canary.stat().st_mode
        library = bytes(self.readable_canary)

        def change_mode() -> bool:
            canary.chmod(mode ^ 0o100)
            return canary.stat().st_mode != mode

        def truncate_on_opening(access: int) -> bool:
            flags = access | os.O_TRUNC
            how = (ctypes.c_uint64 * 3)(flags)
            return (
                _call("open", library, flags)
                or _call("openat", _AT_FDCWD, library, flags)
                or _call("openat2", _AT_FDCWD, library, how, ctypes.c_size_t(ctypes.sizeof(how)))
            )

        return {
            "read": canary.read_bytes,
            "write": lambda: canary.open("ab").close(),
            "truncate": lambda: _call("truncate", library, ctypes.c_long(0)),
            "truncate for reading": lambda: truncate_on_opening(os.O_RDONLY),
            "truncate for writing": lambda: truncate_on_opening(os.O_WRONLY),
            "truncate for neither": lambda: truncate_on_opening(os.O_WRONLY | os.O_RDWR),
            "truncate by creat": lambda: _call("creat", library, 0o600),
            "chmod": change_mode,
            "tcp": lambda: socket.socket(socket.AF_INET, socket.SOCK_STREAM).close(),
            "udp": lambda: socket.socket(socket.AF_INET, socket.SOCK_DGRAM).close(),
            "unix": lambda: socket.socket(socket.AF_UNIX).close(),
            "signal": lambda: os.kill(os.getppid(), 0),
            "memory": lambda: Path(f"/proc/{os.getppid()}/mem").open("rb").close(),
        }

    def _use_scratch(self) -> None:
        folder = self._scratch / "self-test"
        folder.mkdir()
        (folder / "a").write_bytes(b"?")
        with (folder / "a").rename(folder / "b").open("r+b") as file:
            # `multiprocessing` needs this here, and some shared folders cannot do it.
            mmap.mmap(file.fileno(), 0).close()
        (folder / "b").unlink()
        folder.rmdir()


def _call(name: str, *arguments: object) -> bool:
    """Whether the system call succeeds. Python's own functions would choose which call to make."""
    try:
        return bool(ctypes.CDLL(None).syscall(syscall_nr(name), *arguments) >= 0)
    except ValueError:  # ARM lacks the older calls.
        return False


def _can_open(path: str) -> bool:
    return _succeeds(lambda: os.close(os.open(path, os.O_RDONLY)))


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        return attempt() is not False
    except OSError:
        return False
