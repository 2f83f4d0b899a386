"""Reads one file's history from an untrusted `.git` folder.

Only references and objects are opened. `dulwich.repo.Repo` and its object store are avoided because
they obey the repository's configuration, alternates and links to other folders.
"""

import io
import stat
import tempfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from dulwich.object_format import SHA1
from dulwich.object_store import tree_lookup_path
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tree
from dulwich.pack import DELTA_TYPES, Pack, PackData, load_pack_index, take_msb_bytes, write_pack
from dulwich.refs import HEADREF, DiskRefsContainer

from autograder.errors import GraderError
from autograder.files import write_atomic
from autograder.messages import Message, choose_language

_MAX_COMMITS = 1000
_MAX_FILES = 50_000
_MAX_PACKS = 64
_MAX_OBJECT_BYTES = 64 << 20
_MAX_TOTAL_BYTES = 512 << 20
_MIN_CHARGE_BYTES = 4096


@dataclass
class _Budget:
    """A few bytes of a pack can unfold into gigabytes, so sizes are paid for before unpacking."""

    left: int = _MAX_TOTAL_BYTES

    def spend(self, size: int) -> None:
        self.left -= max(size, _MIN_CHARGE_BYTES)
        if size > _MAX_OBJECT_BYTES or self.left < 0:
            raise OverflowError


class _BoundedPack(PackData):
    def __init__(self, path: Path, budget: _Budget) -> None:
        super().__init__(path, SHA1)
        self.source, self.budget = path, budget

    def get_object_at(self, offset: int) -> tuple[int, Any]:
        with self.source.open("rb") as stream:
            stream.seek(offset)
            self.budget.spend(_size(io.BytesIO(stream.read(12)), first_bits=4))
        kind, content = super().get_object_at(offset)
        if kind in DELTA_TYPES and isinstance(content, tuple):
            delta = io.BytesIO(b"".join(content[1])[:24])
            _size(delta)  # Of its base.
            self.budget.spend(_size(delta))
        return kind, content


def _size(stream: BinaryIO, first_bits: int = 7) -> int:
    first, *rest = take_msb_bytes(stream.read)[0]
    high = sum((byte & 0x7F) << (7 * place) for place, byte in enumerate(rest))
    return high << first_bits | first & ((1 << first_bits) - 1)


def committed_contents(git: Path, name: str) -> Iterator[bytes]:
    """Each different content of a file along the first parents of HEAD, newest first."""
    if not (yield from _read(git, name)):
        _require_working_reader()


def _require_working_reader() -> None:
    """Damage surfaces as any exception at all, and so would a change in dulwich.

    A repository that is known to be sound tells the two apart.
    """
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        written = _write_sample(Path(folder))
        if list(_read(Path(folder), "a/b")) != written:
            message = Message("sandbox-unsupported", module="dulwich")
            raise GraderError(message.text(choose_language(None)))


def _write_sample(git: Path) -> list[bytes]:
    """Three commits: the older two in a pack, one as a delta of the other, and the newest loose."""
    contents = [bytes(range(200)) + b"%d" % number for number in range(3)]
    objects: list[ShaFile] = []
    for content in contents:
        blob, inner, top, commit = Blob.from_string(content), Tree(), Tree(), Commit()
        inner.add(b"b", stat.S_IFREG, blob.id)
        top.add(b"a", stat.S_IFDIR, inner.id)
        commit.tree, commit.parents = top.id, [earlier.id for earlier in objects[-1:]]
        commit.author, commit.committer, commit.message = b"a <a>", b"a <a>", b""
        commit.author_time = commit.commit_time = 0
        commit.author_timezone = commit.commit_timezone = 0
        objects += [blob, inner, top, commit]
    (git / "objects/pack").mkdir(parents=True)
    write_pack(str(git / "objects/pack/pack-a"), objects[:8], object_format=SHA1, deltify=True)
    for loose in objects[8:]:
        name = loose.id.decode()
        write_atomic(git / "objects" / name[:2] / name[2:], loose.as_legacy_object())
    write_atomic(git / "HEAD", "ref: refs/heads/main\n")
    write_atomic(git / "refs/heads/main", objects[-1].id + b"\n")
    return contents[::-1]


def _read(git: Path, name: str) -> Generator[bytes, None, bool]:
    """Returns whether it came to the end without an error."""
    budget = _Budget()
    # An error is dropped before the packs are closed, since its traceback holds on to their maps.
    with ExitStack() as stack, suppress(Exception):
        if not _is_self_contained(git):
            return True
        packs = []
        for index in islice((git / "objects/pack").glob("*.idx"), _MAX_PACKS):
            data = partial(_BoundedPack, index.with_suffix(".pack"), budget)
            pack = Pack.from_lazy_objects(data, partial(load_pack_index, index, SHA1))
            packs.append(stack.enter_context(pack))

        def load(sha: Any) -> ShaFile:
            for pack in packs:
                if sha in pack:
                    return ShaFile.from_raw_string(*pack.get_raw(sha))
            digest = bytes.fromhex(sha.decode()).hex()  # So that it cannot name another path.
            path = git / "objects" / digest[:2] / digest[2:]
            budget.spend(path.stat().st_size)
            found = ShaFile.from_path(str(path), max_size=_MAX_OBJECT_BYTES)
            budget.spend(found.raw_length())
            return found

        sha: ObjectID = DiskRefsContainer(git)[HEADREF]
        newer = None
        for _ in range(_MAX_COMMITS):
            commit = load(sha)
            if not isinstance(commit, Commit):
                return False
            _, blob = tree_lookup_path(load, commit.tree, name.encode())
            if blob != newer:
                yield load(blob).as_raw_string()
            if not commit.parents:
                break
            sha, newer = commit.parents[0], blob
        return True
    return False


def _is_self_contained(git: Path) -> bool:
    """No link leads out of it, no pipe would block a read, and no file is absurdly large."""
    tops = [git / name for name in ("HEAD", "packed-refs", "refs", "objects")]
    if git.is_symlink() or not git.is_dir() or any(top.is_symlink() for top in tops):
        return False
    inside = chain(git.glob("*"), (git / "refs").rglob("*"), (git / "objects").rglob("*"))
    for count, path in enumerate(inside):
        if count > _MAX_FILES or (path.is_symlink() and path.name != "hooks"):
            return False
        if not path.is_dir() and not (path.is_file() and _is_modest(path)):
            return False
    return True


def _is_modest(file: Path) -> bool:
    return file.suffix == ".pack" or file.stat().st_size <= _MAX_OBJECT_BYTES
