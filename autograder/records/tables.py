"""Spells out a table, so that each box is read with its row and its column."""

import re
from collections.abc import Iterator
from itertools import takewhile

from autograder.records.text import TABLE_RULE

_SEPARATORS = [re.compile(pattern) for pattern in (r"\|", r"\t", r" {2,}", r",", r" ")]
_NUMBER = re.compile(r"[*`]*[-+]?[\d.]+(?:e[-+]?\d+)? ?%?[*`]*")
_HTML_ROW = re.compile(r"\s*<tr\b[^<>]{0,200}>", re.IGNORECASE)
_HTML_BOX = re.compile(r"\s*<t[dh]\b[^<>]{0,200}>\s*", re.IGNORECASE)
_HTML_END = re.compile(r"\s*</?(?:t[dhr]|table|thead|tbody)\b[^<>]{0,200}>", re.IGNORECASE)


def tables_in_words(record: str) -> str:
    record = _HTML_END.sub("", _HTML_ROW.sub("\n", _HTML_BOX.sub("|", record)))
    lines, found, at = record.split("\n"), list[str](), 0
    while at < len(lines):
        size, boxes = _ruled(lines[at:]) or _plain(lines[at:]) or (1, lines[at : at + 1])
        found += boxes
        at += size
    return "\n".join(found)


def _split(line: str, separator: re.Pattern[str]) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [box.strip() for box in separator.split(inner)]


def _ruled(lines: list[str]) -> tuple[int, list[str]] | None:
    """The number of lines of the Markdown table that begins here, and its boxes."""
    if not (lines[1:] and TABLE_RULE.fullmatch(lines[1])):
        return None
    own = [lines[0], *takewhile(lambda line: "|" in line, lines[1:])]
    heads, *rows = (_split(line, _SEPARATORS[0]) for line in own[:1] + own[2:])
    return len(own), list(_boxes(heads, rows))


def _plain(lines: list[str]) -> tuple[int, list[str]] | None:
    """Pasted from a spreadsheet or an output: a line of names above lines of numbers."""
    for separator in _SEPARATORS:
        heads, rows = _split(lines[0], separator), list[list[str]]()
        if len(heads) < 2 or any(map(_NUMBER.fullmatch, heads)):
            continue
        for row in (_split(line, separator) for line in lines[1:]):
            fits = len(row) == len(rows[0]) if rows else len(row) - len(heads) in (0, 1)
            if not (fits and all(map(_NUMBER.fullmatch, row[1:]))):
                break
            rows.append(row)
        if len(rows) > 1:
            is_indexed = len(rows[0]) > len(heads) and [row[0] for row in rows[:2]] == ["0", "1"]
            rows = [row[1:] for row in rows] if is_indexed else rows
            heads = [""] * (len(rows[0]) - len(heads)) + heads
            return len(rows) + 1, list(_boxes(heads, rows))
    return None


def _boxes(heads: list[str], rows: list[list[str]]) -> Iterator[str]:
    for first, *boxes in rows:
        columns = heads[1:] + [""] * len(boxes)
        for head, box in zip(columns, boxes, strict=False):
            if box:
                yield f"{heads[0]} {first.rstrip('.')} : {head.rstrip('.')} : {box}"
