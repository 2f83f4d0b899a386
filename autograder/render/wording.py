"""Words, numbers and signs that every format shows alike."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from autograder.messages import Language, Message
from autograder.results import Status

SIGNS = {
    Status.PASSED: "✓",
    Status.PARTIAL: "◐",
    Status.FAILED: "✗",
    Status.MISSING: "○",
    Status.ERROR: "!",
    Status.REVIEW: "?",
    Status.DEFERRED: "…",
}

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# Controls, what XML forbids, and the marks that reverse the text around them.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_CODE = re.compile(r"`([^`\n]+)`")


@lru_cache(maxsize=4096)
def say(language: Language, key: str, /, **arguments: str | int) -> str:
    return Message(key, **arguments).text(language)


def number(value: float) -> str:
    """Points, to the hundredth, with no trailing zeros."""
    return f"{round(value, 2) + 0.0:.10g}"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", _ESCAPE_SEQUENCE.sub("", text))


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def marked(text: str, marks: Iterable[tuple[int, int]]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it lies between a pair of offsets."""
    edges = [0, *(edge for mark in marks for edge in mark), len(text)]
    return [(text[a:b], bool(place % 2)) for place, (a, b) in enumerate(pairwise(edges))]


def headline(label: str) -> str:
    """A phrase written for the middle of a sentence, to stand alone. Names in code stay as is."""
    return re.sub(r"^[a-z](?=[a-z]* [a-z])", lambda letter: letter[0].upper(), label)


def spans(text: str) -> list[tuple[str, bool]]:
    """The pieces of a result's text, each with whether backticks marked it as code."""
    return [(piece, bool(place % 2)) for place, piece in enumerate(_CODE.split(printable(text)))]
