"""CSV and other text with one row on each line."""

import codecs
import csv
import io
from collections.abc import Collection, Iterator
from itertools import islice
from operator import itemgetter

import numpy as np

from autograder.datafiles.columns import NUMBER, Editor, as_texts, numbers_in
from autograder.files import decode_text
from autograder.values.model import Array
from autograder.values.vary import Change, decimals_of

_BLOCK_ROWS = 500


def rewrite(data: bytes, editor: Editor) -> bytes | None:
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Table(data).edited(editor)
    content = Table(data.decode("utf-16").encode()).edited(editor)
    return content and content.decode().encode("utf-16")


class Table:
    """Cells as text. Bytes pass through Latin-1, so that the file keeps its own encoding.

    Rows are parsed a block at a time: all at once, they would take twenty times the file's size.
    """

    def __init__(self, data: bytes, delimiters: str = "\t;,| ") -> None:
        self._data = data
        self._prefix = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        head = data[len(self._prefix) : 20_000].decode("latin-1")
        lines = [line for line in head.splitlines() if not line.startswith("# ")][:20]
        self._delimiter = max(delimiters, key=lambda d: sum(d in line.strip() for line in lines))
        if not any(self._delimiter in line for line in lines):
            self._delimiter = ","
        self._newline = "\r\n" if "\r\n" in head else "\n"

        rows = list(islice(self._rows(), _BLOCK_ROWS))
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
        return _readable([row[index] for _, records in self._blocks() for row in records])

    def rewritten(self, change: Change, keep: Collection[str]) -> bytes | None:
        """The file with its measured columns changed; None if that changes nothing."""
        return self.edited(Editor(change, keep))

    def edited(self, editor: Editor) -> bytes | None:
        edits, texts = {}, {}
        for index, (old, point) in enumerate(self._numbers()):
            if (new := editor.numbers(index, self.names[index], old)) is not None:
                edits[index] = new, decimals_of(old), point
            elif editor.regroups:
                cells = (row[index] for _, records in self._blocks() for row in records)
                texts[index] = editor.texts(self.names[index], cells)
        if not edits and not any(texts.values()):
            return None
        written, done = io.BytesIO(), 0
        written.write(self._prefix)
        stream = io.TextIOWrapper(written, "latin-1", newline="")
        writer = csv.writer(stream, delimiter=self._delimiter, lineterminator=self._newline)
        for rows, records in self._blocks():
            for index, (new, decimals, point) in edits.items():
                old_texts = list(map(itemgetter(index), records))
                new_texts = as_texts(new[done : done + len(records)], old_texts, decimals, point)
                for row, text in zip(records, new_texts, strict=True):
                    row[index] = text
            for index, changed in texts.items():
                for at, row in enumerate(records, done):
                    row[index] = changed.get(at, row[index])
            writer.writerows(rows)
            done += len(records)
        stream.flush()
        return written.getvalue()

    def _numbers(self) -> Iterator[tuple[Array, str]]:
        """Each column as numbers, with its decimal point."""
        parts = [bytearray() for _ in self.names]
        points = ["."] * len(parts)
        for _, records in self._blocks():
            for index, part in enumerate(parts):
                cells = list(map(itemgetter(index), records))
                part += numbers_in(cells).data
                if "," in "".join(cells):
                    points[index] = ","
        for point in points:
            yield np.frombuffer(parts.pop(0)), point

    def _rows(self) -> Iterator[list[str]]:
        raw = io.BytesIO(self._data)
        raw.seek(len(self._prefix))
        text = io.TextIOWrapper(raw, "latin-1", newline="")
        return csv.reader(text, delimiter=self._delimiter, skipinitialspace=self._delimiter == " ")

    def _blocks(self) -> Iterator[tuple[list[list[str]], list[list[str]]]]:
        """Some rows, and those among them that hold data."""
        source, skip, width = self._rows(), self._first_row, len(self.names)
        while rows := list(islice(source, _BLOCK_ROWS)):
            records = list(filter(any, rows[skip:]))
            if min(map(len, records), default=width) < width:
                records = [row for row in records if len(row) >= width]
            yield rows, records
            skip = 0


def _readable(cells: list[str]) -> list[str]:
    joined = "\n".join(cell.replace("\n", " ") for cell in cells)
    return (decode_text(joined.encode("latin-1")) or joined).split("\n")
