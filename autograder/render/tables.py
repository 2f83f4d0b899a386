"""Paper cannot scroll, so a wide table is printed in bands of columns, one below another."""

import re
import unicodedata
from dataclasses import dataclass
from html import unescape

_PAPER_CHARS = 100
"""What a line of an A4 page holds, in the font that `notebook.css` gives a band."""
_COLUMN_CHARS = 22
"""Text that is longer takes several lines."""
_GAP_CHARS = 2
_GROWTH = 4
"""How many times its own size a table's bands may have. A span can make a cell count many times."""
# The sanitiser writes every tag in one way, so these need not know all of HTML.
_TABLE = re.compile(r"<table>(?:(?!<table>).)*?</table>", re.DOTALL)
_ROW = re.compile(r"<tr>(.*?)</tr>", re.DOTALL)
_CELL = re.compile(r"<(t[hd])\b([^>]*)>(.*?)</\1>", re.DOTALL)
_CAPTION = re.compile(r"<caption>.*?</caption>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")


@dataclass(frozen=True)
class _Cell:
    tag: str = "td"
    html: str = ""

    @property
    def width_chars(self) -> int:
        text = unescape(_TAG.sub("", self.html)).strip()[:_COLUMN_CHARS]
        wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
        return min(len(text) + wide, _COLUMN_CHARS) + _GAP_CHARS


def with_bands(html: str) -> str:
    """Sanitised HTML, in which each wide table is followed by its form for print."""
    return _TABLE.sub(lambda table: _both_forms(table[0]), html)


def _both_forms(table: str) -> str:
    rows = _grid(table)
    bands = _bands(rows)
    if len(bands) < 2:
        return table
    size = sum(len(f"<td>{row[c].html}</td>") for band in bands for row in rows for c in band)
    if size > _GROWTH * len(table):
        return table
    head_rows = table.partition("</thead>")[0].count("<tr>") if "</thead>" in table else 0
    caption = "".join(_CAPTION.findall(table))
    printed = "".join(
        f'<table class="band">{caption if band is bands[0] else ""}'
        f"<thead>{_written(rows[:head_rows], band)}</thead>{_written(rows[head_rows:], band)}"
        "</table>"
        for band in bands
    )
    return f'<div class="unprinted">{table}</div>{printed}'


def _grid(table: str) -> list[list[_Cell]]:
    """A cell that spans several places is repeated in each. Empty if those are too many."""
    rows = _ROW.findall(table)
    places: dict[tuple[int, int], _Cell] = {}
    room = len(table)
    for top, row in enumerate(rows):
        left = 0
        for tag, attributes, html in _CELL.findall(row):
            while (top, left) in places:
                left += 1
            height, width = _span("row", attributes), _span("col", attributes)
            if (room := room - height * width) < 0:
                return []
            cell = _Cell(tag, html)
            places |= {(top + y, left + x): cell for y in range(height) for x in range(width)}
    columns = max((x + 1 for _, x in places), default=0)
    if len(rows) * columns > len(table):
        return []
    return [[places.get((y, x), _Cell()) for x in range(columns)] for y in range(len(rows))]


def _span(direction: str, attributes: str) -> int:
    found = re.search(rf'{direction}span="([1-9][0-9]{{0,5}})"', attributes)
    return int(found[1]) if found else 1


def _bands(rows: list[list[_Cell]]) -> list[list[int]]:
    """The columns of each band. All begin with those that name the rows, or else the first."""
    widths = [max(cell.width_chars for cell in set(column)) for column in zip(*rows, strict=True)]
    names = max(1, sum(cell.tag == "th" for cell in rows[-1][:2])) if rows else 0
    bands: list[list[int]] = []
    for column in range(names, len(widths)):
        if not bands or sum(widths[c] for c in [*bands[-1], column]) > _PAPER_CHARS:
            bands.append(list(range(names)))
        bands[-1].append(column)
    return bands


def _written(rows: list[list[_Cell]], band: list[int]) -> str:
    return "".join(
        f"<tr>{''.join(f'<{row[c].tag}>{row[c].html}</{row[c].tag}>' for c in band)}</tr>"
        for row in rows
    )
