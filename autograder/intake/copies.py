"""A copy of a download that sorts out as the download itself does, without its litter."""

import filecmp
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from autograder.files import write_atomic
from autograder.intake import uploads
from autograder.intake.contents import MAX_HELPER_MB
from autograder.intake.tree import MAX_FOLDER_DEPTH, Kind, Node, Refused, Unpacker, root_of
from autograder.kernel.reader import MAX_NOTEBOOK_MB

_NEVER_READ_BYTES = max(MAX_HELPER_MB, MAX_NOTEBOOK_MB) << 20


def copy_download(source: Path, target: Path, ignore: Sequence[Path] = ()) -> None:
    """Brings `target` up to date. A kill leaves each file as it was, or as it is now."""
    if uploads.is_store(source):
        uploads.copy_store(source, target)
        return
    filecmp.clear_cache()
    target.parent.mkdir(parents=True, exist_ok=True)
    with Unpacker(target, frozenset(p.resolve() for p in ignore), limited=False) as unpacker:
        _copy(unpacker, root_of(source), target, 0)


def _copy(unpacker: Unpacker, node: Node, target: Path, depth: int) -> None:
    assert node.path
    if target.is_symlink() or target.is_dir() != (node.kind is Kind.FOLDER):
        _remove(target)
    if node.kind is Kind.LINK:
        _remove(target)
        with suppress(OSError):  # Windows lets few people make links.
            target.symlink_to("nowhere")
    elif node.kind is Kind.FOLDER:
        target.mkdir(exist_ok=True)
        try:
            children = unpacker.children(node) if depth < 2 * MAX_FOLDER_DEPTH else []
        except Refused:
            return  # What could be read the last time is better than nothing.
        names = {child.path.name: child for child in children if child.path}
        for name, child in names.items():
            _copy(unpacker, child, target / name, depth + 1)
        for gone in (path for path in target.iterdir() if path.name not in names):
            _remove(gone)
    else:
        _copy_file(node, node.path, target)


def _copy_file(node: Node, path: Path, target: Path) -> None:
    partial = target.with_name(".partial")
    if node.size > _NEVER_READ_BYTES and not node.is_container and ".git" not in path.parts:
        with partial.open("wb") as stream:  # Only its size matters, and a hole takes no room.
            stream.truncate(node.size)
    else:
        try:
            path.open("rb").close()
        except OSError:
            return None if target.exists() else write_atomic(target, b"")
        if target.exists() and filecmp.cmp(path, target, shallow=False):
            return None
        shutil.copyfile(path, partial)
    partial.replace(target)
    return None


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def holds_all_of(source: Path, copy: Path) -> bool:
    """Whether a download has each file of an earlier one, unchanged and at the same place."""
    filecmp.clear_cache()
    try:
        return copy.exists() and all(filecmp.cmp(*pair, False) for pair in _pairs(source, copy))
    except OSError:
        return False


def _pairs(source: Path, copy: Path) -> Iterator[tuple[Path, Path]]:
    if copy.is_file():
        yield (source / copy.name if source.is_dir() else source), copy
    for path in filter(Path.is_file, copy.rglob("*")):
        yield source / path.relative_to(copy), path
