"""Which result a few words mean, going by the titles that the rubric gives its results."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from autograder.records.text import CHINESE, fold

ERROR, ACCURACY = "<error>", "<accuracy>"
_MEASURES = {
    ERROR: re.compile(r"mae|r?mse|error|loss|cost|误差|损失|代价"),
    ACCURACY: re.compile(r"acc|accur|preci|recal|f1|auc|准确|确率|正确|精度|精确|召回"),
}
# These words stand in many titles and in most sentences, so they tell no result from another.
COMMON = re.compile(
    r"\b(?:the|and|of|to|by|that|all|sets?|models?|results?|values?)\b|模型|[的集与]"
)
_ALL = re.compile("全体|所有|整体")
_RUN = re.compile(rf"[a-z][a-z0-9]++|[{CHINESE}]{{2,}}+")
_WORD = re.compile(rf"(?=((?<![a-z])[a-z][a-z0-9]++|[{CHINESE}]{{2}}))")
_ENDING = re.compile(r"(?<=..[^s])s$|(?<=...(.))\1?(?:ed|ing)$")
_UNIT = re.compile(r"\([^()]*\)$")


@lru_cache(maxsize=1024)
def words_of(text: str) -> tuple[str, ...]:
    """English words cut to their stems, and each pair of Chinese characters, in order.

    Students say "error" for a loss or an MAE, so a measure is followed by its family.
    """
    words: list[str] = []
    for run in _RUN.findall(COMMON.sub(" ", _ALL.sub("全部", fold(text)).replace("_", " "))):
        pairs = (run[at : at + 2] for at in range(len(run) - 1))
        for word in [_ENDING.sub("", run)[:5]] if run.isascii() else pairs:
            words += [word, *(name for name, family in _MEASURES.items() if family.fullmatch(word))]
    return tuple(words)


def around_names(text: str, known: Container[str]) -> list[str]:
    """The stretches of a text before, between and after the known words in it."""
    text = re.sub(f"[{CHINESE}]++", r" \g<0> ", text).replace("_", " ")
    inside = {
        at
        for found in _WORD.finditer(text)
        if any(word in known for word in words_of(found[1]))
        for at in range(*found.span(1))
    }
    marked = "".join("\0" if at in inside else c for at, c in enumerate(text))
    return re.split("\0+", marked)


def _plain(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in _MEASURES]


@dataclass(frozen=True)
class Name:
    titles: tuple[tuple[str, ...], ...]
    """The words of the title in each language, and of the probe."""
    words: frozenset[str]
    heads: frozenset[str]
    """The last word of each title, which says what kind of thing is measured."""

    @classmethod
    def of(cls, *titles: str, code: str) -> "Name":
        spelled = [words_of(_UNIT.sub("", fold(text))) for text in (*titles, code)]
        return cls(
            tuple(filter(None, spelled)),
            frozenset(word for each in spelled for word in each),
            frozenset(each[-1] for each in map(_plain, spelled) if each),
        )

    @property
    def gain(self) -> int:
        """1 if more is better, -1 if less is, and 0 if the name does not say."""
        return (ACCURACY in self.words) - (ERROR in self.words)

    @property
    def is_duration(self) -> bool:
        return not self.words.isdisjoint(words_of("steps epochs iterations seconds 步数 轮数 耗时"))

    def is_like(self, other: "Name") -> bool:
        """Whether both measure the same kind of thing."""
        return bool(self.heads & other.heads or self.words & other.words & _MEASURES.keys())

    def loses_to(self, rivals: Iterable["Name"], words: Sequence[str]) -> bool:
        """Whether the words fit a rival better: "clean MAE" is not the polluted MAE.

        They must hold the first word that sets the rival apart, or end as its title does, because
        single words of a long title ("… by depth") turn up in sentences about something else.
        For the same reason a lone word counts only at the end.
        """
        said = set(words)
        return any(
            self.words & said < rival.words & said
            and (self.words & said or rival.words.intersection(words[-1:]))
            and any(
                self._first_foreign(title) in said or _plain(title)[-1:] == _plain(words)[-1:]
                for title in rival.titles
            )
            for rival in rivals
        )

    def only_mentions(self, other: "Name", words: Sequence[str]) -> bool:
        """Whether the words are just the other's title, as "cost" is in "steps to the cost"."""
        holds = set(other.titles[0] if other.titles else ()) < self.words
        return holds and self.words != other.words and self.words.intersection(words) <= other.words

    def _first_foreign(self, title: tuple[str, ...]) -> str:
        return next((word for word in title if word not in self.words), "")
