"""Finds and replaces the cells of delimited text, a block of lines at a time.

A cell is a span of bytes. A Python object for each would take twenty times the file's size, and
most of the time of grading a lesson with a large table.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from autograder.values.model import Array

_BLOCK_BYTES = 2**18
_QUOTED = re.compile(rb'"[^"]*+(?:""[^"]*+)*+"')
_LINE_END = re.compile(rb"[\r\n]|\Z")
_QUOTE, _RETURN, _NEWLINE = b'"\r\n'


@dataclass(frozen=True)
class Spans:
    """Some cells, each from its start to before its end."""

    text: Array
    starts: Array
    ends: Array

    @classmethod
    def of(cls, texts: list[str]) -> "Spans":
        lengths = np.array([len(text) for text in texts], np.intp)
        ends = np.cumsum(lengths)
        return cls(np.frombuffer("".join(texts).encode("latin-1"), np.uint8), ends - lengths, ends)

    def __getitem__(self, which: object) -> "Spans":
        return Spans(self.text, self.starts[which], self.ends[which])  # type: ignore[call-overload]

    def texts(self) -> list[str]:
        """As Latin-1, so that bytes in any encoding come through."""
        text = self.text.tobytes().decode("latin-1")
        return [text[a:b] for a, b in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def hold(self, character: int) -> Array:
        """Which of them have it."""
        before = np.append(0, np.cumsum(self.text == character, dtype=np.int32))
        return before.take(self.starts) < before.take(self.ends)


@dataclass(frozen=True)
class Block:
    """Whole rows."""

    data: memoryview
    delimiter: int
    quoted: Array
    """Where each quoted cell starts, and then where it ends."""

    def cells(self) -> tuple[Spans, Array]:
        """Every cell with its quotes, and which of them begin a row. Blank lines are rows too."""
        text = np.frombuffer(self.data, np.uint8)
        is_end = (text == self.delimiter) | (text == _NEWLINE) | (text == _RETURN)
        if self.quoted.size:
            lengths = np.diff(self.quoted, prepend=0, append=len(text))
            is_end &= np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
        marks = np.flatnonzero(is_end)
        cells = Spans(text, np.append(0, marks + 1), np.append(marks, len(text)))
        begins_row = np.append(True, text[marks] != self.delimiter)
        if self.delimiter != ord(" "):
            return cells, np.flatnonzero(begins_row)
        filled = cells.starts < cells.ends  # Any number of spaces is one gap.
        return cells[filled], np.flatnonzero(np.diff(np.cumsum(begins_row)[filled], prepend=0))

    def rows(self, count: int) -> list[list[str]]:
        cells, firsts = self.cells()
        bounds = [*firsts[: count + 1].tolist(), len(cells.starts)][: count + 1]
        texts = list(map(unquoted, cells[: bounds[-1]].texts()))
        return [texts[a:b] for a, b in pairwise(bounds)]

    def records(self, width: int, skipped_rows: int) -> Spans:
        """As a table, the rows that are wide enough and not empty."""
        cells, firsts = self.cells()
        is_full = np.diff(firsts, append=len(cells.starts)) >= width
        is_full[:skipped_rows] = False
        table = cells[firsts[is_full, None] + np.arange(width)]
        bare = without_quotes(table) if self.quoted.size else table
        return table if (used := (bare.starts < bare.ends).any(axis=1)).all() else table[used]


def blocks_in(data: bytes, start: int, delimiter: int) -> Iterator[Block]:
    """A quotation mark opens a quoted cell only at the cell's start, as pandas reads it."""

    def line_end(at: int) -> int:
        return found.end() if (found := _LINE_END.search(data, at)) else len(data)

    while start < len(data):
        at, end, quoted = start, line_end(start + _BLOCK_BYTES), []
        while (at := data.find(b'"', at, end)) >= 0:
            opens = at == start or data[at - 1] in (delimiter, _NEWLINE, _RETURN)
            if opens and (found := _QUOTED.match(data, at)):
                quoted += [at - start, (at := found.end()) - start]
                end = line_end(at) if at >= end else end
            else:
                at += 1
        yield Block(memoryview(data)[start:end], delimiter, np.array(quoted, np.int32))
        start = end


def without_quotes(cells: Spans) -> Spans:
    first, last = (cells.text.take(at, mode="clip") for at in (cells.starts, cells.ends - 1))
    is_quoted = (first == _QUOTE) & (last == _QUOTE) & (cells.ends - cells.starts > 1)
    return Spans(cells.text, cells.starts + is_quoted, cells.ends - is_quoted)


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def spliced(table: Spans, changes: list[tuple[Array, Spans]]) -> bytes:
    """The table's text, in which each change puts new cells at some of its flattened places."""
    starts, ends = table.starts.ravel(), table.ends.ravel()
    # The pieces are, in turn, what lies before a cell and the cell.
    sources = np.zeros(2 * len(starts) + 1, np.intp)
    sources[1::2], sources[2::2] = starts, ends
    lengths = np.diff(sources, append=len(table.text))
    texts = [table.text]
    for places, new in changes:
        sources[2 * places + 1] = new.starts + sum(map(len, texts))
        lengths[2 * places + 1] = new.ends - new.starts
        texts.append(new.text)
    picks = np.repeat(sources - np.cumsum(lengths) + lengths, lengths)
    picks += np.arange(len(picks))
    return np.concatenate(texts).take(picks).tobytes()
