"""Turns a .rar, .7z or .tar file into a zip, so that one reader with one set of limits serves all.

This runs as a process of its own: the libraries are partly native code, and a student's archive
must not be able to crash the grader or fill its memory. No name in an archive is used as a path.

Arguments: source, target, most bytes, most entries. On failure it prints the cause's name, then
the library's words.
"""

import errno
import os
import stat
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copyfileobj
from typing import IO

RAR_START = b"Rar!\x1a\x07"
SEVEN_ZIP_START = b"7z\xbc\xaf\x27\x1c"
MEMORY_GB = 3


class _Stop(Exception):
    """Holds the name of the cause."""


class _Target:
    def __init__(self, archive: zipfile.ZipFile, most_bytes: int, most_entries: int) -> None:
        self._archive = archive
        self._bytes_left = most_bytes
        self._entries_left = most_entries
        self._stream: IO[bytes] | None = None
        self.mode = 0

    def expect(self, size: int, entries: int = 1) -> None:
        """Refuses what an archive declares, before any of it is unpacked."""
        self._entries_left -= entries
        if self._entries_left < 0:
            raise _Stop("too-many")
        if size > self._bytes_left:
            raise _Stop("too-large")

    def begin(self, name: str | bytes, mode: int = stat.S_IFREG) -> None:
        self.end()
        if isinstance(name, bytes) or not name.isprintable():
            from autograder.files import decode_text

            raw = os.fsencode(name)
            name = decode_text(raw) or raw.decode(errors="replace")
        name = name[:1000] + "/" * (mode == stat.S_IFDIR)
        self._stream = self._archive.open(name, "w", force_zip64=True)
        self.mode = mode

    def write(self, data: bytes | bytearray) -> int:
        assert self._stream
        self.expect(len(data), 0)
        self._bytes_left -= len(data)
        return self._stream.write(data)

    def end(self) -> None:
        if self._stream:
            self._stream.close()
            self._archive.filelist[-1].external_attr = self.mode << 16
            self._stream = None


def _from_tar(source: Path, target: _Target) -> None:
    with tarfile.open(source, encoding="utf-8") as archive:
        for member in archive:
            target.expect(member.size)
            kind = stat.S_IFDIR if member.isdir() else stat.S_IFLNK
            target.begin(member.name, stat.S_IFREG if member.isfile() else kind)
            if member.isfile() and (stream := archive.extractfile(member)):
                copyfileobj(stream, target)


def _from_rar(source: Path, target: _Target) -> None:
    try:
        import libarchive
    except (ImportError, OSError, AttributeError, TypeError):  # Each system fails in its own way.
        raise _Stop("no-library") from None
    with source.open("rb") as stream, libarchive.stream_reader(stream) as archive:
        for member in archive:
            target.expect(member.size or 0)
            is_file = member.isfile and not member.islnk
            kind = stat.S_IFDIR if member.isdir else stat.S_IFLNK
            target.begin(member.pathname, stat.S_IFREG if is_file else kind)
            size = sum(map(target.write, member.get_blocks(1 << 16))) if is_file else 0
            if is_file and size != member.size:
                target.mode = stat.S_IFLNK  # RAR 5 can store a file as a pointer to its twin.


def _from_seven_zip(source: Path, target: _Target) -> None:
    import py7zr
    from py7zr.io import NullIO, WriterFactory

    class Member(NullIO):
        def __init__(self, name: str) -> None:
            target.begin(name, stat.S_IFLNK if name in links else stat.S_IFREG)

        def write(self, data: bytes | bytearray) -> int:
            return target.write(data)

    class Members(WriterFactory):
        def create(self, filename: str) -> Member:
            return Member(filename)

    # Given an open file, py7zr unpacks one member after another.
    with source.open("rb") as stream, py7zr.SevenZipFile(stream) as archive:
        if archive.needs_password():
            raise _Stop("encrypted")
        members = archive.list()
        target.expect(sum(member.uncompressed for member in members), len(members))
        links = {member.filename for member in members if member.is_symlink}
        for member in members:
            if member.is_directory:
                target.begin(member.filename, stat.S_IFDIR)
        archive.extractall(factory=Members())


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except _Stop as stop:
        sys.exit(str(stop))
    except Exception as error:  # A damaged archive fails in any of the libraries' parsers.
        words = f"{getattr(error, 'msg', '') or error}".partition("\n")[0] or type(error).__name__
        locked = "encrypt" in words.lower() or "Password" in type(error).__name__
        full = isinstance(error, OSError) and error.errno == errno.ENOSPC
        sys.exit(f"{'disk-full' if full else 'encrypted' if locked else 'damaged'} {words[:200]}")


def main(source: str, path: str, most_bytes: str, most_entries: str) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_GB << 30, MEMORY_GB << 30))
    with _reporting(), zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with Path(source).open("rb") as stream:
            start = stream.read(len(RAR_START))
        read = {RAR_START: _from_rar, SEVEN_ZIP_START: _from_seven_zip}.get(start, _from_tar)
        target = _Target(archive, int(most_bytes), int(most_entries))
        try:
            read(Path(source), target)
        finally:
            target.end()


if __name__ == "__main__":
    main(*sys.argv[1:])
