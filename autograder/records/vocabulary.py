"""Cuts a record into words, each with what it means. No word is passed over unread."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise

from autograder.records.kinds import DIRECTIONS, EXTREMES, WAYS, Kind, Word
from autograder.records.numerals import Numeral, readable
from autograder.records.text import CHINESE, fold
from autograder.records.words import PIECE, Entries, common_words

Entry = tuple[tuple[str, ...], tuple[Word, ...]]

_CODE_NAME = re.compile(r"(?<![a-z\d])([a-z]{1,3})\d{1,3}(?!\.?\d)")
_SIGN = re.compile(r"(?:(?<![\d%])[-–+]|负|minus |negative )$")
_SPACE_FOR_COMMA = re.compile(rf"(?<=[{CHINESE}])[\d.]++%? [{CHINESE}]{{2}}")
"""After a number that has no space before it."""
_ENDINGS = (("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", "e"), ("ing", ""))
_GRAMMAR = {Kind.AT, Kind.IS, Kind.TO, Kind.BY, Kind.AND, Kind.IDLE, Kind.OF}
_LONGEST = 7
_UNLISTED_COST = 10


@cache
def _misspelled() -> dict[str, tuple[Word, ...]]:
    """Longer words with one letter left out or two swapped, where a wrong guess claims nothing."""
    return {
        slip: meaning
        for (word, *rest), meaning in common_words().items()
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

    def read(self, record: str, numerals: Iterable[Numeral], output: str = "") -> list[Word]:
        """`output` is what the notebook printed."""
        text = readable(record)
        codes = {found.end(): found for found in _CODE_NAME.finditer(text)}
        words: list[Word] = []
        at = 0
        for numeral in numerals:
            start, end = numeral.span
            code = codes.get(end)
            if code and (meaning := self._code(code, output)):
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
                if _SPACE_FOR_COMMA.match(text, start):
                    words.append(Word(Kind.COMMA, span=(end, end + 1)))
            at = end
        return words + self._between(text, at, len(text))

    def _code(self, code: re.Match[str], output: str) -> Word | None:
        """A name such as F1, or a row's id such as S17. None for a number after a word: k5."""
        if meaning := self.entries.get((code[0],)):
            return meaning[0]
        alike = {own[0] for own in _CODE_NAME.finditer(fold(output)) if own[1] == code[1]}
        if code[0] in self.starter or code[0] in alike:
            return Word(Kind.TOPIC)
        return Word(Kind.OTHERWISE) if alike else None  # The run printed other ids, not this one.

    def _between(self, text: str, start: int, stop: int) -> list[Word]:
        """The reading that leaves the fewest pieces unlisted, and then has the fewest words."""
        found = list(PIECE.finditer(text, start, stop))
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
        if re.fullmatch("[a-z]{3,}er", piece):
            return [Word(Kind.EVEN)]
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
    entries = dict(common_words())
    for title in map(fold, titles):
        entries |= dict(_english_names(title)) | dict(_chinese_names(title))
    for title in map(fold, titles):
        entries = dict(_english_pairs(title, entries)) | dict(_chinese_pairs(title)) | entries
    beginnings = frozenset(key[: size + 1] for key in entries for size in range(len(key)))
    starter = fold(starter)
    used = frozenset(form for piece in set(PIECE.findall(starter)) for form in _forms(piece))
    return Vocabulary(entries, beginnings, " ".join(titles), starter, used)


def _english_names(title: str) -> Iterator[Entry]:
    """A title's uncommon words are names, as are "stopped", a last "lift" and a knob STAY."""
    for word in re.findall(r"[a-z]{1,3}\d{1,3}\b|[a-z]{2,}|^[a-z]$", title, re.ASCII):
        listed = next((form for form in _forms(word) if (form,) in common_words()), "")
        kind = common_words()[listed,][0].kind if listed else None
        if kind is Kind.IDLE and word != listed and word.endswith(("ed", "ing")):
            yield (listed,), (Word(Kind.NAME, listed),)
        elif kind is Kind.IDLE and word != listed and title.endswith(word):
            yield (word,), (Word(Kind.NAME, word),)
        elif kind in WAYS and word == title:
            yield from (((listed + end,), common_words()[listed,]) for end in ("s", "ed", "ing"))
            yield (word,), (Word(Kind.NAME, word),)
        elif not kind or (kind in DIRECTIONS | EXTREMES and title.endswith(word)):
            stem = word[:-1] if re.fullmatch("[a-z]{3,}[^s]s", word) else word
            yield (stem,), (Word(Kind.NAME, stem),)


def _english_pairs(title: str, entries: Entries) -> Iterator[Entry]:
    """Beside a name in a title, a common word is part of it: "support vectors" supports nothing."""
    for pair in re.findall(r"(?<![a-z])(?=([a-z]+)[ _-]([a-z]+))", title):
        first, second = (next(filter(entries.get, zip(_forms(word))), (word,)) for word in pair)
        words = (*entries.get(first, ()), *entries.get(second, ()))
        is_adjective = len(pair[0]) > 3 and words[:1] == (Word(Kind.IDLE),)  # "Large" flats
        joins = any(word.kind in _GRAMMAR for word in words[is_adjective:])
        if any(word.name for word in words) and not joins:
            own = [
                [w.name for w in entries.get(key, ()) if w.name] or key for key in (first, second)
            ]
            yield first + second, tuple(Word(Kind.NAME, name) for names in own for name in names)


def _chinese_pairs(title: str) -> Iterator[Entry]:
    """So is one that begins a title: 最大偏差 is not just any 偏差."""
    common, pieces = common_words(), tuple(piece for piece in PIECE.findall(title) if piece.strip())
    first = common.get(pieces[:2], ()) if not title[:2].isascii() else ()
    for size in range(3, _LONGEST + 1) if first and not any(word.name for word in first) else ():
        if (second := common.get(pieces[2:size])) and all(word.name for word in second):
            yield pieces[:size], (Word(Kind.NAME, "".join(pieces[:2])), *second)


def _chinese_names(title: str) -> Iterator[Entry]:
    """What is left between the common names is one, and so are any two of its characters."""
    common = common_words()
    names = ["".join(key) for key, words in common.items() if words[0].name]
    inside = sorted((name for name in names if name in title and not name.isascii()), key=len)
    rest = re.sub("|".join([*reversed(inside), "[的与]|个?数量?$"]), " ", title)
    for run in re.findall(f"[{CHINESE}]+", rest):
        parts = [part for part in pairwise(run) if part not in common] or [tuple(run)]
        yield from (
            (part, (Word(Kind.NAME, "".join(part)),)) for part in parts if part not in common
        )
        if tuple(run) not in common:
            yield tuple(run), tuple(Word(Kind.NAME, "".join(part)) for part in parts)
