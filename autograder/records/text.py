"""One spelling for text that people type in many ways, and its length as they would count it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

CHINESE = "\u3400-\u9fff"
CHARS_PER_WORD = 2
"""An English word says about as much as two Chinese characters."""
TABLE_RULE = re.compile(r"(?=.*\|)[ |:]*+-[ |:-]*+")
"""The line below the head of a Markdown table."""

_FOLDED = (
    {code: chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)}
    | {ord(upper): lower for upper, lower in zip(ascii_uppercase, ascii_lowercase, strict=True)}
    | dict.fromkeys(map(ord, "\t\u3000\xa0\u2009\u202f\u200b\ufeff"), " ")
    | {ord("−"): "-", ord("’"): "'"}
)
_NOT_WORDING = re.compile(r"[^\w↑↓]++|_")
_MARKUP = re.compile(r"</?[a-z]{1,10}(?: [^<>]{0,200})?/?>|&nbsp;|[*_`#>|\s]", re.IGNORECASE)
_WORD = re.compile(r"[a-z0-9][a-z0-9_.'-]*+")
_CHINESE = re.compile(f"[{CHINESE}]")
_CHINESE_MARK = re.compile("[，。、；：？！“”（）《》—]")


def fold(text: str) -> str:
    """Half-width and lower case. Each character keeps its place, so offsets carry over."""
    return text.translate(_FOLDED)


@lru_cache(maxsize=1024)
def wording(text: str) -> str:
    """Only the letters and digits: what is left when spacing and punctuation are ignored."""
    return _NOT_WORDING.sub("", fold(text))


def plain(text: str) -> str:
    """Without markup or spaces."""
    return _MARKUP.sub("", text)


@dataclass(frozen=True)
class Length:
    """Counters disagree on Chinese: `MAE` is one unit to a word processor, and three to `len`."""

    least: int
    most: int
    in_words: bool


def length_of(text: str) -> Length:
    chinese, words = len(_CHINESE.findall(text)), len(_WORD.findall(fold(text)))
    if words > chinese:
        words += chinese // CHARS_PER_WORD
        return Length(words, words, in_words=True)
    least = chinese + words + len(_CHINESE_MARK.findall(text))
    return Length(least, max(least, len(plain(text))), in_words=False)
