"""Writing what was uploaded: under safe names, and onto the disk itself before we say so."""

import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_PARTIAL = ".incoming-"
_NAME_BYTES = 150


def safe_name(name: str) -> str:
    """The last part of a browser's file name, valid on every system and never hidden."""
    last = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    last = re.sub(r'[<>:"|?*]', "_", "".join(filter(str.isprintable, last)))
    return last.encode()[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "file"


@contextmanager
def whole(target: Path) -> Iterator[Path]:
    """Gives a path for a file or a folder, which then becomes `target` in one step.

    When the block has ended, it survives a kill or a power cut. Until then, it does not exist.
    """
    absent = [folder for folder in target.parents if not folder.exists()]
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{_PARTIAL}{uuid.uuid4().hex}")
    try:
        yield partial
        for path in (*partial.rglob("*"), partial):
            _flush(path)
        partial.replace(target)
        for path in (target, *absent):
            _flush(path.parent)
    finally:
        remove(partial)


def remove_leftovers(folder: Path) -> None:
    """Of writes that a kill cut short."""
    for path in list(folder.rglob(f"{_PARTIAL}*")):
        remove(path)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
