"""Folders and archives as one tree, which is listed and unpacked only on demand.

A member is unpacked under a name of our own, so no name in an archive decides where anything
is written. Links are listed but never followed.
"""

import errno
import io
import re
import shutil
import stat
import subprocess
import sys
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import IO

from propcache import cached_property

from autograder.errors import UserError
from autograder.intake import repack
from autograder.intake.names import member_names, readable_name
from autograder.messages import Message

MAX_UNPACKED_GB = 5
MAX_ENTRIES = 100_000
MAX_NESTING = 3
MAX_FOLDER_DEPTH = 50
MAX_REPACK_S = 600
MAX_INDEX_BYTES = 200 * MAX_ENTRIES

_LITTER = re.compile(
    r"\.(?!git$|ipynb$).*|~\$.*|__macosx|__pycache__|thumbs\.db|desktop\.ini"
    r"|venv|node_modules|site-packages",
    re.IGNORECASE | re.DOTALL,
)
_ENVIRONMENT_SIGNS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = re.compile(
    r"pyvenv\.cfg|conda-meta|s?bin|etc|include|libs?|lib64|libexec|library|dlls|man|scripts|share"
    r"|ssl|tools|pkgs|envs|condabin|compiler_compat|.*-conda.*-linux-gnu|.*\.(dll|pdb)",
    re.IGNORECASE,
)
_ARCHIVE = re.compile(r"\.(zip|rar|7z|tar|tgz|tar\.(gz|bz2|xz))$")
_OTHER_ARCHIVE = re.compile(r"\.(tar\.zst|ipynb\.gz|zipx)$")
_MAY_BE_NOTEBOOK = re.compile(
    r"\.ipynb|\.(json|txt)$|(?<!\.)^[^.]*$|\.(?![a-z]\w{0,6}$)[^.]*$", re.I
)
_NOTEBOOK_START = re.compile(rb'[^\w{]*\{.*"(cells|worksheets|nbformat)"\s*:', re.DOTALL)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    ValueError,
    OverflowError,
)


class Refused(Exception):
    """A file or an archive cannot be read, or is over a limit."""

    def __init__(self, reason: Message) -> None:
        self.reason = reason


class Kind(Enum):
    FOLDER = auto()
    ARCHIVE = auto()
    OTHER_ARCHIVE = auto()
    NOTEBOOK = auto()
    FILE = auto()
    LINK = auto()


@dataclass(eq=False)
class Node:
    name: str
    where: str
    """Its path within the download."""
    mode: int = stat.S_IFDIR
    size: int = 0
    path: Path | None = None
    member: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None
    entries: list["Node"] = field(default_factory=list)
    """Of a folder within an archive."""

    @cached_property
    def kind(self) -> Kind:
        if stat.S_ISDIR(self.mode):
            return Kind.FOLDER
        if not stat.S_ISREG(self.mode):
            return Kind.LINK
        name = self.name.lower()
        if _ARCHIVE.search(name):
            return Kind.ARCHIVE
        if _OTHER_ARCHIVE.search(name):
            return Kind.OTHER_ARCHIVE
        if name.endswith(".ipynb") or (
            _MAY_BE_NOTEBOOK.search(name) and self._starts_as_notebook()
        ):
            return Kind.NOTEBOOK
        return Kind.FILE

    @property
    def is_container(self) -> bool:
        return self.kind in (Kind.FOLDER, Kind.ARCHIVE)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.member and self.member[1].flag_bits & 1:
            raise Refused(Message("intake-encrypted", file=self.where))
        # zipfile puts no bound on what one read of bzip2 or LZMA data expands to.
        if self.member and self.member[1].compress_type not in _METHODS:
            raise Refused(Message("intake-method", file=self.where))
        try:
            if self.member:
                with self.member[0].open(self.member[1]) as stream:
                    yield stream
            else:
                assert self.path
                with self.path.open("rb") as stream:
                    yield stream
        except _DAMAGE as error:
            raise _damaged(self, error) from error

    def _starts_as_notebook(self) -> bool:
        try:
            with self.open() as stream:
                # Without its zero bytes, the start of a UTF-16 file reads the same.
                return bool(_NOTEBOOK_START.match(stream.read(4096).replace(b"\0", b"")))
        except Refused:
            return False


def root_of(source: Path) -> Node:
    info = source.stat()
    return Node(readable_name(source), "", info.st_mode, info.st_size, source.resolve())


class _StudentZip(io.BufferedReader):
    """zipfile reads an archive's whole index at once, before it can say how long that is."""

    def __init__(self, path: Path, where: str) -> None:
        super().__init__(io.FileIO(path))
        self._where = where

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) <= MAX_INDEX_BYTES:
            data = super().read(size)
            if data.count(b"PK\1\2") <= MAX_ENTRIES:  # The start of each entry of the index.
                return data
        raise Refused(Message("intake-too-many", file=self._where, limit=MAX_ENTRIES))


class Unpacker(ExitStack):
    """Holds archives open, and counts what one student's hand-in unpacks to."""

    def __init__(self, workspace: Path, ignore: frozenset[Path], *, limited: bool = True) -> None:
        super().__init__()
        self.workspace = workspace
        self._ignore = ignore
        self._limited = limited
        self._bytes = 0
        self._entries = 0
        self._repacked: dict[tuple[Path, bool], Path | Refused] = {}

    def for_student(self) -> "Unpacker":
        own = Unpacker(self.workspace, self._ignore)
        own._repacked = self._repacked
        return own

    def children(self, node: Node) -> list[Node]:
        """What a folder or archive holds, by name, without litter and Python environments."""
        try:
            if node.kind is Kind.ARCHIVE:
                found = self._list_zip(node)
            else:
                found = self._list_folder(node, node.path) if node.path else node.entries
        except _DAMAGE as error:
            raise _damaged(node, error) from error
        names = {child.name for child in found} if node.where else set()
        if names & _ENVIRONMENT_SIGNS:
            # `python -m venv .` and `conda create -p .` put the environment right beside the work.
            found = [c for c in found if not _ENVIRONMENT_PARTS.fullmatch(c.name)]
        return sorted((c for c in found if not _LITTER.fullmatch(c.name)), key=lambda c: c.name)

    def on_disk(self, node: Node) -> Path:
        if node.path is None:
            target = self.workspace / uuid.uuid4().hex
            self.unpack(node, target)
            node.path = target
        with node.open() if node.member is None else nullcontext():  # We may not be let in.
            return node.path

    def unpack(self, node: Node, target: Path) -> None:
        # zipfile never gives more bytes than the archive declares.
        self._bytes = (self._bytes if self._limited else 0) + node.size
        self._check(node, size=self._bytes)
        with node.open() as stream, target.open("wb") as copy:
            shutil.copyfileobj(stream, copy)

    def _check(self, node: Node, *, size: int = 0, entries: int = 0) -> None:
        if size > MAX_UNPACKED_GB << 30:
            raise Refused(Message("intake-too-large", file=node.where, gb=MAX_UNPACKED_GB))
        if entries > MAX_ENTRIES:
            raise Refused(Message("intake-too-many", file=node.where, limit=MAX_ENTRIES))

    def _count(self, node: Node, entries: int) -> None:
        if self._limited:
            self._entries += entries
            self._check(node, entries=self._entries)

    def _list_folder(self, node: Node, folder: Path) -> list[Node]:
        found = []
        for path in folder.iterdir():
            self._count(node, 1)
            if path not in self._ignore:
                info = path.lstat()
                name = readable_name(path)
                found.append(Node(name, _join(node.where, name), info.st_mode, info.st_size, path))
        return found

    def _as_zip(self, node: Node) -> Path:
        """By content, since students rename a .rar when a .zip is asked for."""
        path = self.on_disk(node)
        with path.open("rb") as stream:
            start = stream.read(len(repack.RAR_START))
        is_other = start in (repack.RAR_START, repack.SEVEN_ZIP_START) or start[:2] == b"\x1f\x8b"
        if not is_other and (start[:2] == b"PK" or node.name.lower().endswith(".zip")):
            return path
        key = path, self._limited
        if key not in self._repacked:
            self._repacked[key] = self._repack(node, path)
        if isinstance(done := self._repacked[key], Refused):
            raise done
        return done

    def _repack(self, node: Node, path: Path) -> Path | Refused:
        target, where = self.workspace / uuid.uuid4().hex, node.where or node.name
        limits = (MAX_UNPACKED_GB << 30, MAX_ENTRIES) if self._limited else (sys.maxsize,) * 2
        command = [sys.executable, "-P", "-X", "utf8", repack.__file__, path, target, *limits]
        try:
            ran = subprocess.run(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=MAX_REPACK_S if self._limited else None,
            )
            if ran.returncode == 0:
                return target
            last_line = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            cause, _, words = last_line.partition(" ")
        except subprocess.TimeoutExpired:
            cause, words = "slow", ""
        target.unlink(missing_ok=True)
        if cause == "disk-full":
            raise UserError(Message("intake-disk-full"))
        known = cause in ("too-many", "too-large", "encrypted", "no-library", "slow")
        figures = {"gb": MAX_UNPACKED_GB, "limit": MAX_ENTRIES, "seconds": MAX_REPACK_S}
        key = f"intake-{cause if known else 'damaged'}"
        return Refused(Message(key, file=where, cause=words or "?", **figures))

    def _list_zip(self, node: Node) -> list[Node]:
        self._count(node, 0)
        path = self._as_zip(node)
        source = self.enter_context(_StudentZip(path, node.where)) if self._limited else path
        archive = self.enter_context(zipfile.ZipFile(source))
        members = archive.infolist()
        self._count(node, len(members))
        if self._limited:
            self._check(node, size=sum(member.file_size for member in members))
        root = Node(node.name, node.where)
        folders: dict[tuple[Node, str], Node] = {}
        for member, name in zip(members, member_names(members), strict=True):
            parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
            is_file = bool(parts) and not name.endswith(("/", "\\"))
            parent = root
            for part in (parts[:-1] if is_file else parts)[: MAX_FOLDER_DEPTH + 1]:
                if (parent, part) not in folders:
                    self._count(node, parent is not root and is_file)
                    folders[parent, part] = Node(part, _join(parent.where, part))
                    parent.entries.append(folders[parent, part])
                parent = folders[parent, part]
            if is_file:
                mode = stat.S_IFLNK if stat.S_ISLNK(member.external_attr >> 16) else stat.S_IFREG
                where = _join(parent.where, parts[-1])
                parent.entries.append(
                    Node(parts[-1], where, mode, member.file_size, member=(archive, member))
                )
        return root.entries


@dataclass(frozen=True)
class Found:
    """A file or a `.git` folder, with the way to it."""

    trail: tuple[Node, ...]
    refusal: Message | None = None

    @property
    def node(self) -> Node:
        return self.trail[-1]

    @property
    def is_work(self) -> bool:
        return bool(self.refusal) or self.node.kind is Kind.NOTEBOOK


def walk(unpacker: Unpacker, *trail: Node) -> Iterator[Found]:
    """All files at or below the end of `trail`. An archive is given itself, then its content."""
    node = trail[-1]
    if node.kind is Kind.OTHER_ARCHIVE:
        yield Found(trail, Message("intake-unsupported", file=node.where))
    elif node.kind is Kind.LINK:
        yield Found(trail, Message("intake-link", file=node.where))
    elif not node.is_container or node.name == ".git":
        yield Found(trail)
    elif sum(step.kind is Kind.ARCHIVE for step in trail) > MAX_NESTING:
        yield Found(trail, Message("intake-nested", file=node.where, limit=MAX_NESTING))
    elif len(trail) > MAX_FOLDER_DEPTH:
        yield Found(trail, Message("intake-deep", file=node.where, limit=MAX_FOLDER_DEPTH))
    else:
        try:
            children = unpacker.children(node)
        except Refused as refused:
            yield Found(trail, refused.reason)
            return
        if node.kind is Kind.ARCHIVE:
            yield Found(trail)
        for child in children:
            yield from walk(unpacker, *trail, child)


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _damaged(node: Node, error: Exception) -> Exception:
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return UserError(Message("intake-disk-full"))
    if isinstance(error, PermissionError):
        return Refused(Message("intake-denied", file=node.where or node.name))
    cause = getattr(error, "strerror", None) or str(error)[:200]
    return Refused(Message("intake-damaged", file=node.where or node.name, cause=cause))
