"""Finds the number that a student gives in words, beside the output that they read it off."""

import re
from collections.abc import Iterator
from itertools import takewhile

from autograder.checks.agreement import agree
from autograder.checks.value import ValueCheck
from autograder.grading.observed import Observed
from autograder.notebook import Cell
from autograder.records.spelled import SPELLED, spelled_value
from autograder.runs import Observation
from autograder.values.codec import encode

_NUMBER = re.compile(rf"(?<![a-z\d._])(?:-?\d+(?:,\d{{3}})*(?:\.\d+)?(?![a-z\d_])|{SPELLED})")
_LABEL = re.compile(
    r"(?:\b(?:q|ques|question|task|exercise|ex|problem|part|step|section|no)|第|问题)\W{0,3}\d[\d.]*"
    r"|^[^\w\n]*\d+[.):、](?!\d)"
)
_OPTION = re.compile(r"\s*[-*+]\s")
_ANSWER = re.compile(r"\bans(wer)?\b|答")
_EVERYDAY_WORDS = {"one", "一"}
"""As in "one by one" and "as one can see"."""
_MAX_CHARS = 2000


def is_stated(check: ValueCheck, cell: int, observed: Observed) -> bool | None:
    """Whether the student names the right answer in or beside this cell; None if they may."""
    answers = observed.answers(check, observed.public_data)
    said = set(_numbers_beside(cell, observed))
    values = {text: Observation(cell, encode(_value_of(text))) for text in said}
    right = {text for text in said if any(agree(values[text], a, check.rule) for a in answers)}
    if not right:
        return False
    meant = said - _EVERYDAY_WORDS
    return True if meant and meant <= right else None


def _value_of(text: str) -> float:
    return float(text.replace(",", "")) if text[-1].isdigit() else spelled_value(text)


def _numbers_beside(number: int, observed: Observed) -> Iterator[str]:
    """Those in each line that is no heading, question or choice, and not the starter's."""
    cells = {cell.number: cell for cell in observed.notebook.cells}
    given = {line for cell in observed.lesson.starter.cells for line in _lines(cell)}
    before, own, after = (_lines(cells.get(number + step)) for step in (-1, 0, 1))
    if observed.flow.in_cell(number + 1):  # Comments beside other code are about that code.
        after = []
    # Above a cell, only what is marked as the answer to its question is about it.
    asked = [*takewhile(lambda line: not _starts_a_task(line), reversed(before))]
    above = [line for line in asked if _ANSWER.search(line)] if asked != before[::-1] else []
    below = takewhile(lambda line: not _starts_a_task(line), after)
    for line in (*above, *(line for line in own if not _starts_a_task(line)), *below):
        if line not in given and not _OPTION.match(line):
            yield from _NUMBER.findall(_LABEL.sub("", line))


def _starts_a_task(line: str) -> bool:
    is_marked = line.startswith("#") or _LABEL.search(line) or re.search("[?\uff1f]", line)
    return bool(is_marked) and not _ANSWER.search(line)


def _lines(cell: Cell | None) -> list[str]:
    """Of prose, or of a code cell's comments."""
    lines = cell.source[:_MAX_CHARS].lower().splitlines() if cell else []
    if cell and cell.kind == "code":
        lines = [line.partition("#")[2] for line in lines]
    return [line.strip() for line in lines if line.strip()]
