"""Cuts a record into words, each with what it means. No word is passed over unread."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from autograder.records.kinds import Kind, Word
from autograder.records.numerals import Numeral, readable
from autograder.records.text import CHINESE, fold

Entries = dict[tuple[str, ...], tuple[Word, ...]]
"""The pieces of each phrase, with its meaning. A piece is an English word, or one character."""

_PIECE = re.compile(
    rf"(?<=[{CHINESE}]) ++(?=[{CHINESE}])|\n|\\[a-z]++|[a-z]++'t\b|[a-z][a-zï]*+"
    r"|[-=]{1,2}>|--|&rarr;|[^\s_*`#$\"'“”‘「」【】=-]"
)
_CODE_NAME = re.compile(r"(?<![a-z\d])[a-z]{1,3}\d{1,3}(?!\.?\d)")
_SIGN = re.compile(r"(?:(?<![\d%])[-–+]|负|minus |negative )$")
_ENDINGS = (("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", "e"), ("ing", ""))
_LONGEST = 7
_UNLISTED_COST = 10


@cache
def _tables() -> dict[str, Entries]:
    tables = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    return {
        title: {
            tuple(_PIECE.findall(fold(phrase))): tuple(_word(part, phrase) for part in key.split())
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
def _common() -> Entries:
    return {key: words for table in _tables().values() for key, words in table.items()}


@cache
def counted() -> frozenset[str]:
    """The names of things that come in whole numbers."""
    return frozenset(words[-1].name for words in _tables()["counts"].values())


@cache
def measures() -> frozenset[str]:
    """The names that say what is measured, and not of what."""
    return counted() | {words[-1].name for words in _tables()["measures"].values()}


@cache
def _misspelled() -> dict[str, tuple[Word, ...]]:
    """Longer words with one letter left out or two swapped, where a wrong guess claims nothing."""
    return {
        slip: meaning
        for (word, *rest), meaning in _common().items()
        if not rest
        and len(word) > 4
        and meaning[0].kind in (Kind.NAME, Kind.IDLE, Kind.OLD, Kind.ACTUALLY)
        for at in range(1, len(word))
        for slip in (
            word[:at] + word[at + 1 :],
            word[:at] + word[at : at + 2][::-1] + word[at + 2 :],
        )
        if len(slip) > 4
    }


@lru_cache(maxsize=4096)
def _forms(piece: str) -> tuple[str, ...]:
    """Itself, and each stem that it may have."""
    stems = [piece[: -len(end)] + add for end, add in _ENDINGS if piece.endswith(end)]
    stems += [stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]]
    return piece, *(stem for stem in stems if len(stem) > 2)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The common words, and those of one lesson."""

    entries: Entries
    beginnings: frozenset[tuple[str, ...]]
    """Of the entries."""
    titles: str
    starter: str
    starter_words: frozenset[str]

    def read(self, record: str, numerals: Iterable[Numeral]) -> list[Word]:
        text = readable(record)
        codes = {found.end(): found for found in _CODE_NAME.finditer(text)}
        words: list[Word] = []
        at = 0
        for numeral in numerals:
            start, end = numeral.span
            code = codes.get(end)
            if code and ((code[0],) in self.entries or code[0] in self.starter):  # F1, S17
                meaning = self.entries.get((code[0],), (Word(Kind.TOPIC),))[0]
                words += [
                    *self._between(text, at, code.start()),
                    replace(meaning, span=code.span()),
                ]
            elif start < at:  # A later part of 18/9.
                words += [
                    Word(Kind.SLASH, span=numeral.span),
                    Word(Kind.NUMBER, "", numeral, numeral.span),
                ]
            else:
                sign = _SIGN.search(text, max(at, start - 9), start)
                words += self._between(text, at, sign.start() if sign else start)
                if sign:
                    words.append(
                        Word(Kind.PLUS if sign[0] == "+" else Kind.MINUS, span=sign.span())
                    )
                words.append(Word(Kind.NUMBER, "", numeral, numeral.span))
            at = end
        return words + self._between(text, at, len(text))

    def _between(self, text: str, start: int, stop: int) -> list[Word]:
        """The reading that leaves the fewest pieces unlisted, and then has the fewest words."""
        found = list(_PIECE.finditer(text, start, stop))
        pieces = [piece[0] for piece in found]
        best: dict[int, tuple[int, int, Sequence[Word]]] = {len(pieces): (0, 0, ())}
        for at in reversed(range(len(pieces))):
            best[at] = best[at + 1][0] + _UNLISTED_COST, at + 1, ()
            for size, meaning in self._matches(pieces[at : at + _LONGEST]):
                if (cost := best[at + size][0] + 1) <= best[at][0]:
                    best[at] = cost, at + size, meaning
        words, at = [], 0
        while at < len(pieces):
            _, after, meaning = best[at]
            span, english = (found[at].start(), found[after - 1].end()), pieces[at].isascii()
            meaning = meaning or self._unlisted(pieces[at], text[max(span[0] - 1, 0) : span[1] + 1])
            words += [Word(w.kind, w.name, w.numeral, span, english, w.size) for w in meaning]
            at = after
        return words

    def _matches(self, pieces: Sequence[str]) -> Iterator[tuple[int, Sequence[Word]]]:
        keys: list[tuple[str, ...]] = [()]
        for size, piece in enumerate(pieces, 1):
            longer = ((*key, form) for key in keys for form in _forms(piece))
            if not (keys := [key for key in longer if key in self.beginnings]):
                return
            if meaning := next(filter(None, map(self.entries.get, keys)), None):
                yield size, meaning

    def _unlisted(self, piece: str, around: str) -> Sequence[Word]:
        if piece.isspace():  # Chinese has spaces only in place of commas.
            return [Word(Kind.STOP if piece == "\n" else Kind.COMMA)]
        if not piece[0].isalnum():
            return []
        if piece.isascii():
            in_lesson = not self.starter_words.isdisjoint(_forms(piece))
        else:
            pairs = (pair for pair in (around[:2], around[-2:]) if pair[1:] and pair.isalpha())
            in_lesson = piece in self.titles or any(pair in self.starter for pair in pairs)
        if in_lesson:
            return [Word(Kind.TOPIC)]
        past = [Word(Kind.WAS)] if piece.endswith("ed") else []
        return _misspelled().get(piece) or [Word(Kind.UNKNOWN), *past]


@lru_cache(maxsize=64)
def vocabulary_of(titles: tuple[str, ...], starter: str) -> Vocabulary:
    """Each word of a title that is not a common one is a name."""
    entries = dict(_common())
    for word in (word for title in titles for word in _uncommon(fold(title))):
        stem = word[:-1] if re.fullmatch("[a-z]{3,}[^s]s", word) else word
        entries[(stem,) if stem.isascii() else tuple(stem)] = (Word(Kind.NAME, stem),)
    beginnings = frozenset(key[: size + 1] for key in entries for size in range(len(key)))
    starter = fold(starter)
    words = frozenset(form for piece in set(_PIECE.findall(starter)) for form in _forms(piece))
    return Vocabulary(entries, beginnings, " ".join(titles), starter, words)


def _uncommon(title: str) -> Iterator[str]:
    common = _common()
    for word in re.findall(r"[a-z]{1,3}\d{1,3}\b|[a-z]{2,}", title, re.ASCII):
        if not any((form,) in common for form in _forms(word)):
            yield word
    # Single characters are left in: 高 is "higher", but not in 身高.
    known = ("".join(key) for key, words in common.items() if key[1:] or words[0].kind is Kind.NAME)
    inside = sorted((word for word in known if word in title and not word.isascii()), key=len)
    rest = re.sub("|".join([*reversed(inside), "[的与]"]), " ", title)
    yield from re.findall(f"[{CHINESE}]{{2,}}", rest)
