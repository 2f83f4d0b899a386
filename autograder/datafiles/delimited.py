"""CSV and other text with one row on each line."""

import codecs
import io
import tempfile
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from threading import Lock
from typing import IO, NamedTuple, TypeVar

import numpy as np

from autograder.datafiles.blocks import Spans, blocks_in, spliced, unquoted, without_quotes
from autograder.datafiles.columns import NUMBER, Editor
from autograder.datafiles.digits import read_numbers, written_numbers
from autograder.files import decode_text
from autograder.values.model import Array
from autograder.values.vary import Change, decimals_of

_HEAD_ROWS = 1000
_THREADS = 4
_NUMBER_BYTES = 8
_T = TypeVar("_T")


def rewrite(data: bytes, editor: Editor) -> bytes | None:
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Table(data).edited(editor)
    content = Table(data.decode("utf-16").encode()).edited(editor)
    return content and content.decode().encode("utf-16")


class _Style(NamedTuple):
    """How a column's numbers are written."""

    decimals: int | None
    point: str


class Table:
    """Every byte stays as it is, in the file's own encoding, but for the cells that change."""

    def __init__(self, data: bytes, delimiters: str = "\t;,| ") -> None:
        self._prefix = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        head = data[len(self._prefix) : 20_000].decode("latin-1")
        lines = [line for line in head.splitlines() if not line.startswith("# ")][:20]
        delimiter = max(delimiters, key=lambda d: sum(d in line.strip() for line in lines))
        if not any(delimiter in line for line in lines):
            delimiter = ","
        self._delimiter = delimiter
        self._blocks = list(blocks_in(data, len(self._prefix), ord(delimiter)))

        rows = self._blocks[0].rows(_HEAD_ROWS) if self._blocks else []
        rows = [[] if row == [""] else row for row in rows]
        rows = [[] if row and row[0].startswith("# ") else row for row in rows]  # Comments.
        width = int(np.median([len(row) for row in rows if row] or [0]))
        full = [at for at, row in enumerate(rows) if len(row) >= width and any(row)]
        while len(full) > 1 and width > 2 and sum(map(bool, rows[full[0]])) == 1:
            del full[0]  # A title above the header.
        self._first_row = full[0] if full else 0
        self.names = [""] * width
        """Empty where there is no header."""
        if full and not any(map(NUMBER.fullmatch, header := rows[full[0]])):
            self.names = [name.strip() for name in _readable(header[:width])]
            self._first_row += 1

    def column(self, index: int) -> list[str]:
        return _readable(list(map(unquoted, self._cells_in(index))))

    def rewritten(self, change: Change, keep: Collection[str]) -> bytes | None:
        """The file with its measured columns changed; None if that changes nothing."""
        return self.edited(Editor(change, keep))

    def edited(self, editor: Editor) -> bytes | None:
        with tempfile.TemporaryFile() as file:
            numbers, has_commas = _Numbers(file, len(self.names)), np.zeros(len(self.names), bool)
            for block, commas in self._for_each_block(self._read):
                numbers.append(block)
                has_commas |= commas
            styles: dict[_Style, list[int]] = {}
            texts: dict[int, Array] = {}
            for index, name in enumerate(self.names):
                if (new := editor.numbers(index, name, old := numbers.column(index))) is not None:
                    style = _Style(decimals_of(old), "," if has_commas[index] else ".")
                    styles.setdefault(style, []).append(index)
                    numbers.replace(index, new)
                elif (cells := self._regrouped(editor, index, len(old))) is not None:
                    texts[index] = cells
                del old, new  # Before the next column is read.
            if not styles and not texts:
                return None
            written = io.BytesIO()
            written.write(self._prefix)
            written.writelines(self._for_each_block(partial(self._write, numbers, styles, texts)))
            return written.getvalue()

    def _regrouped(self, editor: Editor, index: int, rows: int) -> Array | None:
        """For each row its new cell, with the quotes that it has elsewhere, or else None."""
        spelled: dict[str, str] = {}

        def texts() -> Iterator[str]:
            for cell in self._cells_in(index):
                spelled[text := unquoted(cell)] = cell
                yield text

        if not (changed := editor.texts(self.names[index], texts())):
            return None
        column = np.full(rows, None)
        column[list(changed)] = [spelled[text] for text in changed.values()]
        return column

    def _read(self, block: int) -> tuple[Array, Array]:
        """Its numbers, and which columns have a comma."""
        cells = without_quotes(self._records(block))
        return read_numbers(cells), np.asarray(cells.hold(ord(",")).any(axis=0))

    def _write(
        self,
        numbers: "_Numbers",
        styles: dict[_Style, list[int]],
        texts: dict[int, Array],
        block: int,
    ) -> bytes:
        table, new = self._records(block), numbers.block(block)
        changes = []
        for (decimals, point), columns in styles.items():
            is_changed = ~np.isnan(new) & np.isin(np.arange(len(self.names)), columns)
            parts = [(decimals, is_changed)]
            if decimals == 0:  # `12.0` keeps its point, or pandas would read another type.
                has_point = table.hold(ord(point))
                parts = [(0, is_changed & ~has_point), (1, is_changed & has_point)]
            for digits, chosen in parts:
                cells = written_numbers(new[chosen], digits, point)
                if point == self._delimiter:
                    cells = Spans.of([f'"{text}"' for text in cells.texts()])
                changes.append((np.flatnonzero(chosen), cells))
        for index, column in texts.items():
            rows = np.flatnonzero(part := column[numbers.rows_in(block)])
            changes.append((rows * len(self.names) + index, Spans.of(part[rows].tolist())))
        return spliced(table, changes)

    def _cells_in(self, index: int) -> Iterator[str]:
        for block in range(len(self._blocks)):
            yield from self._records(block)[:, index].texts()

    def _records(self, block: int) -> Spans:
        return self._blocks[block].records(len(self.names), 0 if block else self._first_row)

    def _for_each_block(self, work: Callable[[int], _T]) -> Iterator[_T]:
        """In order. NumPy lets other threads run while it works."""
        with ThreadPoolExecutor(_THREADS) as pool:
            yield from pool.map(work, range(len(self._blocks)))


class _Numbers:
    """A table that lies in a file, block after block, so that memory holds one column at most."""

    def __init__(self, file: IO[bytes], width: int) -> None:
        self._file, self._width = file, width
        self._first_rows = [0]
        self._reading = Lock()

    def append(self, block: Array) -> None:
        self._file.write(block.T.tobytes())
        self._first_rows.append(self._first_rows[-1] + len(block))

    def rows_in(self, block: int) -> slice:
        return slice(*self._first_rows[block : block + 2])

    def block(self, block: int) -> Array:
        rows = self.rows_in(block)
        count = rows.stop - rows.start
        with self._reading:
            self._file.seek(_NUMBER_BYTES * self._width * rows.start)
            data = self._file.read(_NUMBER_BYTES * self._width * count)
        return np.frombuffer(data).reshape(self._width, count).T

    def column(self, index: int) -> Array:
        column = np.empty(self._first_rows[-1])
        for rows in self._visit(index):
            column[rows] = np.frombuffer(self._file.read(column[rows].nbytes))
        return column

    def replace(self, index: int, column: Array) -> None:
        for rows in self._visit(index):
            self._file.write(column[rows].tobytes())

    def _visit(self, index: int) -> Iterator[slice]:
        """Moves to each part of a column in turn."""
        for start, stop in pairwise(self._first_rows):
            self._file.seek(_NUMBER_BYTES * (self._width * start + index * (stop - start)))
            yield slice(start, stop)


def _readable(cells: list[str]) -> list[str]:
    joined = "\n".join(cell.replace("\n", " ") for cell in cells)
    return (decode_text(joined.encode("latin-1")) or joined).split("\n")
