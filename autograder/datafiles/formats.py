"""Which module rewrites which kind of file."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from functools import partial
from importlib import import_module

from autograder.datafiles.columns import Editor

Rewriter = Callable[[bytes, Editor], bytes | None]

# Modules are imported when they are needed, since some need a library that is optional.
_SUFFIXES = {
    "archive": ("zip", "tar"),
    "arff": ("arff",),
    "arrow": ("parquet", "pq", "feather", "arrow", "ipc"),
    "delimited": ("csv", "tsv", "tab", "txt", "data", "dat", "train", "test"),
    "hdf5": ("h5", "hdf5"),
    "jsontext": ("json", "jsonl", "ndjson"),
    "matlab": ("mat",),
    "npy": ("npy", "npz"),
    "sqlite": ("db", "db3", "sqlite", "sqlite3"),
    "xls": ("xls",),
    "xlsx": ("xlsx", "xlsm"),
}
_MODULES = {suffix: module for module, suffixes in _SUFFIXES.items() for suffix in suffixes}
_COMPRESSIONS: dict[str, tuple[Callable[[bytes], bytes], Callable[[bytes], bytes]]] = {
    "gz": (gzip.decompress, partial(gzip.compress, compresslevel=1, mtime=0)),
    "bz2": (bz2.decompress, partial(bz2.compress, compresslevel=1)),
    "xz": (lzma.decompress, partial(lzma.compress, preset=0)),
}


def rewriter_for(name: str) -> Rewriter | None:
    """None for a kind of file that holds no table. A rewriter gives None if it changed nothing."""
    stem, _, suffix = name.lower().replace(".tgz", ".tar.gz").rpartition(".")
    if suffix in _COMPRESSIONS:
        inner = rewriter_for(stem if "." in stem else f"{stem}.csv")
        return inner and partial(_if_changed, partial(_compressed, suffix, inner))
    if not stem or suffix not in _MODULES:
        return None
    return partial(_if_changed, partial(_by_module, _MODULES[suffix]))


def _if_changed(rewrite: Rewriter, data: bytes, editor: Editor) -> bytes | None:
    before = editor.changes
    try:
        content = rewrite(data, editor)
    except Exception:
        # A library that is missing, or that cannot read the file, may raise anything. The file
        # then stays as it is, and grading reports the answers that hidden data could not test.
        return None
    return content if editor.changes > before else None


def _by_module(module: str, data: bytes, editor: Editor) -> bytes | None:
    rewrite: Rewriter = import_module(f"{__package__}.{module}").rewrite
    return rewrite(data, editor)


def _compressed(suffix: str, inner: Rewriter, data: bytes, editor: Editor) -> bytes | None:
    decompress, compress = _COMPRESSIONS[suffix]
    content = inner(decompress(data), editor)
    return content and compress(content)
