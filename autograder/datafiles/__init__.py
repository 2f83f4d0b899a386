"""Rewrites the measured numbers in a data file, and nothing else about it.

A format is one module with a function `rewrite(data, editor)`, which hands each of its columns to
the `Editor` and gives the new bytes. The same input always gives the same bytes, so that cached
runs on them stay valid.
"""

from collections.abc import Collection
from pathlib import Path

from autograder.datafiles.columns import Editor, numbers_in
from autograder.datafiles.delimited import Table
from autograder.datafiles.formats import rewriter_for
from autograder.values.vary import Change

__all__ = ["Table", "column_names", "numbers_in", "rewritten"]


def rewritten(path: Path, change: Change, keep: Collection[str]) -> bytes | None:
    """The file with its measured columns changed; None if that changes nothing."""
    rewrite = rewriter_for(path.name)
    return rewrite(path.read_bytes(), Editor(change, keep)) if rewrite else None


def column_names(path: Path) -> list[str]:
    """The names that `keep` can hold for this file."""
    editor = Editor(lambda _, column: column, ())
    if rewrite := rewriter_for(path.name):
        rewrite(path.read_bytes(), editor)
    return list(editor.names)
