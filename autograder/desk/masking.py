"""Hides names and ids in what students wrote: their own, and their classmates'."""

import re
from collections import Counter
from collections.abc import Iterable

from autograder.intake.matching import AFTER_NAME
from autograder.results import SubmissionResult
from autograder.roster import words

MASK = "███"
_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]+|\d+|(?:[^\W\d_{_HAN}]|[\u0300-\u036f\u0900-\u0eff])+")
_LONGEST_NAME = 6
_MOST_NAMESAKES = 3


class Names:
    def __init__(self, results: Iterable[SubmissionResult]) -> None:
        self._words: set[str] = set()
        in_ids: Counter[str] = Counter()
        for result in results:
            self._words |= _of_name(result)
            in_ids.update(_of_id(result))
        # What many ids have, such as `hw1` or the year, names nobody.
        self._words |= {word for word, count in in_ids.items() if count <= _MOST_NAMESAKES}

    def masked(self, text: str, writer: SubmissionResult) -> str:
        if len(writer.student) > 3:
            whole_id = rf"(?i)(?<![a-z\d]){re.escape(writer.student)}(?![a-z\d])"
            text = re.sub(whole_id, MASK, text)
        own = _of_name(writer)

        def hide(found: re.Match[str]) -> str:
            word = found[0]
            if "\u3400" <= word[0] <= "\u9fff":
                return self._masked_chinese(word)
            if (key := _key(word)) not in self._words:
                return word
            # A classmate called Max does not make `max` a name, unless the rest of it is beside it.
            before = text[max(0, found.start() - 30) : found.start()]
            beside = (
                _WORD.findall(before)[-1:] + _WORD.findall(text, found.end(), found.end() + 30)[:1]
            )
            is_name = (
                not word.islower() or key in own or self._words.intersection(map(_key, beside))
            )
            return MASK if is_name else word

        return _WORD.sub(hide, text)

    def _masked_chinese(self, run: str) -> str:
        """There are no spaces, so a name may start at any character."""
        pieces, start = [], 0
        while start < len(run):
            starts = (run[start : start + size] for size in range(_LONGEST_NAME, 1, -1))
            name = next((text for text in starts if text in self._words), "")
            pieces.append(MASK if name else run[start])
            start += len(name) or 1
        return "".join(pieces)


def _key(word: str) -> str:
    return word.lower() if word.isascii() else "".join(words(word))


def _of_name(result: SubmissionResult) -> set[str]:
    parts = [_key(word) for word in _WORD.findall(result.name)]
    return {key for key in (*parts, "".join(parts)) if len(key) > 1}


def _of_id(result: SubmissionResult) -> set[str]:
    """Short pieces of an id, such as `01` or `hw`, are also ordinary figures and words."""
    parts = _WORD.findall(re.sub(AFTER_NAME, " ", result.student))
    return {_key(p) for p in parts if len(p) >= (5 if p.isdecimal() else 3 if p.isascii() else 2)}
