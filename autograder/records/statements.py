"""A clause as its names, its numbers and its ways. What they are of is left open."""

from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from propcache import cached_property

from autograder.records.clauses import Mood
from autograder.records.kinds import DIRECTIONS, STATES, Word, kind_at, skip
from autograder.records.kinds import Kind as K
from autograder.records.numerals import Numeral

Names = frozenset[str]

PEAK = "best"
"""Among the names in "the best depth"."""
BEFORE_UNIT = {K.AT, K.TOPIC, K.UNKNOWN, K.LENGTH, K.POINTS, K.MORE, K.IDLE, K.OF, K.IT}
OUTCOMES = frozenset({"right", "wrong"})
"""Of one row's prediction. Unlike other names, these may be verbs."""
_QUOTED_CHARS = 120


class Side(Enum):
    """The run that a number comes from."""

    OLD = 0
    NEW = 1


@dataclass(eq=False)
class Rival:
    """What follows "than". Here and below, `at` and `end` are places among the clause's words."""

    at: int
    end: int
    names: Names


@dataclass(eq=False)
class Value:
    """A number, with the words that lead up to it or trail it."""

    at: int
    numeral: Numeral
    marks: set[K]
    rival: Rival | None = None
    """The one that it is part of."""
    bound: K | None = None
    """`UP` for "more than", and `DOWN` for "less than"."""
    metres: float = 0
    """How long its unit is, if that is a length."""
    peers: list["Value"] = field(default_factory=list, repr=False)
    """The list that it stands in, such as 18/9/9, or itself alone."""
    trailed_by: int | None = None
    """The place of "before" in "90.6 before"."""
    is_source: bool = False
    """Whether an arrow, or the like, leads away from it."""
    is_distance: bool = False
    """Whether it can only say how far something moved: "by 3", "3 more", "3 times"."""

    @property
    def side(self) -> Side | None:
        """The run that "from", "to" or an arrow gives it to."""
        marks = self.peers[0].marks
        if K.FROM in marks or (self.is_source and K.TO not in marks):
            return Side.OLD
        return Side.NEW if K.TO in marks and K.OLD not in marks else None


@dataclass(eq=False)
class Phrase:
    """A run of names."""

    at: int
    end: int
    subjects: list[Names]
    """More than one in "training and test accuracy"."""

    @cached_property
    def names(self) -> Names:
        return frozenset[str]().union(*self.subjects)

    def names_for(self, value: Value) -> Names:
        """In "ridge and tree gave 157 and 92", each number has its own."""
        if len(self.subjects) == len(value.peers):
            return self.subjects[value.peers.index(value)]
        return self.names


@dataclass(eq=False)
class Way:
    """A word for how something went."""

    at: int
    kind: K
    negated: bool = False
    degree: set[K] = field(default_factory=set)


@dataclass(eq=False)
class Statement:
    words: list[Word]
    text: str
    mood: Mood
    opener: K
    bracketed: bool
    phrases: list[Phrase] = field(default_factory=list)
    """Those outside its rivals."""
    values: list[Value] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)
    rivals: list[Rival] = field(default_factory=list)
    negated: bool = False
    """Whether a "not" belongs to no way and to no number."""
    ends_line: bool = False
    """With no full stop, as a heading does."""

    @property
    def quoted(self) -> str:
        return self.text[:_QUOTED_CHARS]

    @cached_property
    def kinds(self) -> set[K]:
        return self.kinds_in(0, len(self.words))

    @cached_property
    def names(self) -> Names:
        return frozenset[str]().union(*(phrase.names for phrase in self.phrases))

    @property
    def is_heading(self) -> bool:
        return self.words[-1].kind is K.COLON

    @cached_property
    def count(self) -> int:
        """How many "both" or "all three" are."""
        return int(max((word.size for word in self.words if word.kind is K.ALL), default=0))

    @cached_property
    def is_of_some(self) -> bool:
        """As in "not every error fell", and in "two of the three"."""
        pairs = pairwise(self.words)
        is_not_all = any((a.kind, b.kind) == (K.NOT, K.ALL) and a.span != b.span for a, b in pairs)
        return is_not_all or K.SOME in self.kinds

    @cached_property
    def is_of_all(self) -> bool:
        places = (at for at, word in enumerate(self.words) if word.kind is K.ALL)
        return not (self.is_of_some or all(map(self.rival_at, places)))

    def kinds_in(self, start: int, end: int) -> set[K]:
        return {word.kind for word in self.words[start:end]}

    def names_in(self, start: int, end: int) -> Names:
        return frozenset(word.name for word in self.words[start:end] if word.name)

    def rival_at(self, at: int) -> Rival | None:
        return next((rival for rival in self.rivals if rival.at <= at < rival.end), None)

    def rival_of(self, way: Way) -> Rival | None:
        """A rival belongs to the nearest way that can have one."""
        places = [own.at for own in self.ways if own.kind not in STATES | {K.SAME, K.CHANGED}]
        for rival in self.rivals:
            distance = abs(way.at - rival.at)
            if way.at == rival.end or all(distance <= abs(at - rival.at) for at in places):
                return rival
        return None

    def way_of(self, value: Value) -> Way | None:
        """The one that an amount belongs to."""
        ways = [way for way in self.ways if way.kind in DIRECTIONS]
        ways = ways or [way for way in self.ways if way.kind is K.CHANGED]
        return min(ways, key=lambda way: abs(way.at - value.at), default=None)

    def goal_of(self, value: Value) -> Value | None:
        """The B of "from A to B", given the A."""
        later = (other for other in self.values if other.at > value.peers[-1].at)
        return next(later, None) if value.is_source else None

    def source_of(self, value: Value) -> Value | None:
        """The other way round, where neither is a list."""
        sources = (other for other in self.values if self.goal_of(other) is value)
        return next(sources, None) if len(value.peers) == 1 else None

    def phrase_after(self, at: int, between: set[K]) -> Phrase | None:
        start = skip(self.words, at + 1, between)
        return next((phrase for phrase in self.phrases if phrase.at == start), None)

    def unit_of(self, value: Value) -> Phrase | None:
        """The names that may belong to the number before them: "97 steps", "0.89 on test"."""
        return self._outcome_after(value) or self.phrase_after(value.at, BEFORE_UNIT)

    def _outcome_after(self, value: Value) -> Phrase | None:
        """The last word of "9 of the 45 digits were wrong", for either number."""
        has_total = kind_at(self.words, value.at + 1) is K.OF
        start = value.at + 1 + 2 * has_total
        end = skip(self.words, start, BEFORE_UNIT | {K.NAME, K.IS, K.WAS})
        verbs = (p for p in self.phrases if start <= p.at < end and p.names & OUTCOMES)
        return next((verb for verb in verbs if not self._value_after(verb)), None)

    def _value_after(self, phrase: Phrase) -> Value | None:
        """A count, that is."""
        at = skip(self.words, phrase.end, {K.COLON})
        return next((v for v in self.values if v.at == at and v.numeral.is_whole), None)

    def counts_outcome(self, value: Value) -> bool:
        """As the 3 does in "3 of 45 wrong", "wrong: 3" and 错了3朵."""
        if not value.numeral.is_whole or value.marks & {K.AT, K.DEED}:
            return False
        before = (self.words[p.end - 1] for p in self.phrases if self._value_after(p) is value)
        return bool(self._outcome_after(value)) or any(word.name in OUTCOMES for word in before)

    def value_before(self, phrase: Phrase) -> Value | None:
        return next((value for value in self.values if self.unit_of(value) is phrase), None)
