"""The words that every lesson shares, as words.toml gives them."""

import re
import tomllib
from functools import cache
from pathlib import Path

from autograder.records.kinds import Kind, Word
from autograder.records.numerals import Numeral
from autograder.records.text import CHINESE, fold

Entries = dict[tuple[str, ...], tuple[Word, ...]]
"""The pieces of each phrase, with its meaning. A piece is an English word, or one character."""

PIECE = re.compile(
    rf"(?<=[{CHINESE}]) ++(?=[{CHINESE}])|\n|\\[a-z]++|[a-z]++'t\b|\bf1\b|[a-z][a-zï]*+"
    r"|[-=]{1,2}>|--|&rarr;|[^\s_*`#$\"'“”‘「」【】=-]"
)


@cache
def _tables() -> dict[str, Entries]:
    tables = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    return {
        title: {
            tuple(PIECE.findall(fold(phrase))): tuple(_word(part, phrase) for part in key.split())
            for key, phrases in table.items()
            for phrase in phrases.split(", ")
        }
        for title, table in tables.items()
    }


def _word(meaning: str, phrase: str) -> Word:
    if meaning[0] == "@":
        return Word(Kind.NAME, meaning[1:])
    if meaning[0].isdigit():
        times, percent = meaning[-1] == "x", meaning[-1] == "%"
        value, rough = float(meaning.rstrip("x%")), (times or percent) and meaning != "100%"
        numeral = Numeral(phrase, value, 1, percent, times, rough=rough, casual=True)
        return Word(Kind.NUMBER, numeral=numeral)
    kind, _, size = meaning.partition("=")
    return Word(Kind[kind.upper()], size=float(size or 0))


@cache
def common_words() -> Entries:
    return {key: words for table in _tables().values() for key, words in table.items()}


@cache
def counted() -> frozenset[str]:
    """The names of things that come in whole numbers."""
    return frozenset(words[-1].name for words in _tables()["counts"].values())


@cache
def measures() -> frozenset[str]:
    """The names that say what is measured, and not of what."""
    others = {words[-1].name for words in _tables()["measures"].values()}
    return counted().union(gains(), others)


@cache
def gains() -> dict[str, int]:
    """1 for the names of what is better when higher, and -1 for the opposite."""
    signs = {"higher_is_better": 1, "lower_is_better": -1}
    found = {
        words[-1].name: sign for title, sign in signs.items() for words in _tables()[title].values()
    }
    return found | {"right": 1, "wrong": -1, "fn": -1, "fp": -1}
