"""Cuts one cell's text at the labels in it: in lists, bold, tables, headings or running text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from autograder.records.text import CHINESE, fold, wording

Labels = tuple[tuple[str, ...], ...]
"""For each slot, the spellings of its label."""

_TAG = r"</?[a-z][a-z0-9]{0,9}(?: [^<>]{0,80})?>"
_LEAD = re.compile(
    rf"(?:{_TAG}|[\W\d_①-⑩]|第?[一二三四五六七八九十](?:步|段|部分)?\W|[a-eq][.)\d])*+"
)
_CLOSERS = r"""(?:[ *_`"”」】\])]|</[a-z0-9]{1,10}>){0,10}+"""
_GLOSS = r"\([^()]{0,160}\)|/[^:|/*【]{1,80}+"
_TAIL = re.compile(
    rf"(?P<closers>\.?{_CLOSERS})(?:(?:{_GLOSS}){_CLOSERS}){{0,2}}"
    r"(?:(?P<colon>:)(?:[*_]{2,3}(?![\w`])|\*\*|</[a-z]{1,10}>)?"
    r"|(?P<mark>\||[—–=→-]{1,3}>?(?!\d)|$|(?=【)|是:?|(?<= )(?:is|was)\b:?))?"
)
_HEADING = re.compile(r" {0,3}(?:(#{1,6})|<h([1-6]))")
_RULE = re.compile(r" {0,3}([-*_])\1{2,}+ *+")
_AFTER_A_SENTENCE = " 。.;!?*>|】"
_WITHIN_A_SENTENCE = re.compile("[A-Za-z,] [a-z]")


@dataclass(frozen=True)
class Piece:
    """A line, or the part of one that follows a label."""

    text: str
    slot: int | None = None
    """The slot whose label this follows."""
    label: str = ""
    """As typed, with its markup."""
    heading: int = 0
    """Its level; a horizontal rule counts as level 1."""
    quoted: bool = False
    """In a block quote or a code fence."""
    boxed: bool = False
    """In a table, so the answer ends with the row."""
    within_line: bool = False
    """Other words come before its label."""
    gap: str | None = None
    """What parts it from the piece before it, if that is on the same line."""


def pieces_of(source: str, labels: Labels) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    columns: list[Piece] = []
    fenced = False
    for line in source.splitlines():
        start = line.lstrip()
        if start.startswith(("```", "~~~")) and start.count("```") < 2:
            fenced = not fenced
        elif columns and "|" in line:
            boxes = zip(columns, start.strip("|").split("|"), strict=False)
            pieces += [replace(head, text=box) for head, box in boxes if head.slot is not None]
        elif not (columns := _column_heads(start, labels)):
            quoted = fenced or start.startswith(">")
            pieces += [replace(piece, quoted=quoted) for piece in _cut(line, labels, fenced)]
    return tuple(pieces)


def _column_heads(line: str, labels: Labels) -> list[Piece]:
    """The head of a table that has a column for each slot."""
    if "|" not in line:
        return []
    heads = [next(_cut(box, labels, fenced=True)) for box in line.strip("|").split("|")]
    named = {head.slot for head in heads if head.slot is not None and not wording(head.text)}
    return [replace(head, boxed=True) for head in heads] if len(named) > 1 else []


def _cut(line: str, labels: Labels, fenced: bool) -> Iterator[Piece]:
    folded = fold(line)
    heading = 0
    if not fenced and (marks := _HEADING.match(folded)):
        heading = len(marks[1]) if marks[1] else int(marks[2])
    elif not fenced and _RULE.fullmatch(folded):
        heading = 1
    pattern, slots = _pattern(labels)
    lead = _LEAD.match(folded)
    lead_end = lead.end() if lead else 0
    piece, begins = Piece("", heading=heading), 0
    for found in pattern.finditer(folded):
        slot, tail = slots[(found.lastindex or 1) - 1], _TAIL.match(folded, found.end())
        if found.start() < begins or tail is None:
            continue
        end = tail.end()
        first = found.start() <= lead_end
        twin = slot == piece.slot and not wording(folded[begins : min(found.start(), begins + 9)])
        if first or twin:
            if not (heading or _is_set_off(found, tail)):
                continue
        elif not (tail["colon"] and _begins_a_sentence(line, found.start())) and not (
            heading and piece.slot is None
        ):
            continue
        if heading and not tail["colon"] and tail["mark"] is None and len(line) - end < 20:
            end = len(line)  # The rest of a title, such as "and reflection".
        gap = piece.gap
        if piece.slot is not None and not twin:
            text = line[begins : found.start()].rstrip("*-+ ")
            yield replace(piece, text=text)
            gap = line[begins + len(text) : found.start()]
        within = piece.within_line if twin else not (first or heading)
        label = line[0 if piece.slot is None or twin else found.start() : end][:300]
        boxed = tail["mark"] == "|" or folded.startswith("|")
        piece, begins = (
            Piece("", slot, label, heading, boxed=boxed, within_line=within, gap=gap),
            end,
        )
    text = line[begins:]
    yield replace(piece, text=text.strip("| ") if piece.boxed else text)


def _begins_a_sentence(line: str, at: int) -> bool:
    """In "this bears out my prediction: it fell", the words are no label."""
    within = _WITHIN_A_SENTENCE.match(line, max(0, at - 2))
    return fold(line[at - 1]) in _AFTER_A_SENTENCE and not within


def _is_set_off(label: re.Match[str], tail: re.Match[str]) -> bool:
    """Whether these words are a label, and not just the way a sentence begins."""
    if tail["colon"] or tail["mark"] is not None or tail["closers"].strip(" ."):
        return True
    return bool(tail[0]) and re.match(f"[{CHINESE}]", label[0][-1]) is not None


@lru_cache(maxsize=32)
def _pattern(labels: Labels) -> tuple[re.Pattern[str], list[int]]:
    """A group for each spelling, longest first, and the slot of each group."""
    spellings = [(t, slot) for slot, texts in enumerate(labels) for t in texts if wording(t)]
    spellings.sort(key=lambda spelling: -len(wording(spelling[0])))
    groups = [_loosely(text) + "()" for text, _ in spellings]
    return re.compile("|".join(groups) or "(?!)"), [slot for _, slot in spellings]


def _loosely(label: str) -> str:
    """Its letters, however they are spaced and punctuated, with any word for "and"."""
    gap = r"[\W_]{0,4}+"
    parts = map(wording, re.split(r"(?<=\w)(?: and |[与和及])(?=\w)", fold(label)))
    return f"{gap}(?:and|[与和及])?{gap}".join(gap.join(map(re.escape, part)) for part in parts)
