"""Groups the words of a clause into statements: a subject, its numbers, and how it went."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import pairwise

from autograder.records.clauses import Clause, Mood
from autograder.records.context import IsSetting
from autograder.records.kinds import (
    DEGREES,
    DIRECTIONS,
    FALLS,
    JOINS,
    NOUNS,
    RISES,
    STATES,
    TIMES,
    WAYS,
    kind_at,
    skip,
)
from autograder.records.kinds import Kind as K
from autograder.records.numerals import Numeral
from autograder.records.words import counted, measures

COMMA = ","
"""Stands first among the names of a subject that a comma parts from the one before."""

_GIVES_NUMBER = {K.NUMBER, K.MINUS, K.FROM, K.COLON}
_SAYS = WAYS | DEGREES | _GIVES_NUMBER | {K.TO, K.WAS, K.IS, K.NOT, K.STILL}
"""After a name, these show that something is said of it."""


class Side(Enum):
    """The run that a number comes from."""

    OLD = 0
    NEW = 1


@dataclass(eq=False)
class Value:
    """A number, with the words that lead up to it or trail it."""

    numeral: Numeral
    marks: set[K]
    label: str = ""
    """The name just before it."""
    names: list[str] = field(default_factory=list)
    """Those that follow it: "97 steps", "0.89 on test"."""
    metres: float = 0
    """How long its unit is, if that is a length."""
    bound: K | None = None
    """`UP` for "more than", and `DOWN` for "less than"."""
    is_listed: bool = False
    """Whether it goes on with the list of the number before it."""
    is_source: bool = False
    """Whether an arrow, or the like, leads away from it."""
    is_denied: bool = False
    """As in "it did not fall to 40"."""


@dataclass
class Way:
    kind: K
    negated: bool = False
    leads: bool = False
    """Whether it stands before its subject: "a smaller network"."""
    of_some: bool = False
    """Whether one subject is enough: "not every error fell"."""


@dataclass
class Statement:
    subjects: list[list[str]] = field(default_factory=list)
    """The names in each."""
    values: list[Value] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)
    rival: "Statement | None" = None
    """What follows "than"."""
    kinds: set[K] = field(default_factory=set)
    """Of all its words."""
    lead: set[K] = field(default_factory=set)
    """The kinds of the words before its subject."""
    tail: set[K] = field(default_factory=set)
    """The kinds of the words after its last number."""
    time: Side | None = None
    """The run that it speaks of, by a word that belongs to no number."""
    negated: bool = False
    """Whether a "not" belongs to no way and to no number."""
    count: float = 0
    """How many "both" or "all three" are."""
    text: str = ""
    """Of its clause, as are the rest."""
    mood: Mood = Mood.REPORT
    opener: K = K.NAME
    bracketed: bool = False

    @property
    def names(self) -> set[str]:
        return {name for names in self.subjects for name in names} - {COMMA}


def statements_of(
    clauses: Iterable[Clause], text: str, is_setting: IsSetting
) -> Iterator[Statement]:
    """Guesses are left out, unless "but it did not" makes a claim of one."""
    heading: list[Way] = []
    guess = None
    for clause in clauses:
        statements = _Reader(clause, is_setting).read()
        statements[0].opener = clause.opener
        heading = [] if clause.opener is K.STOP else heading
        for statement in statements:
            statement.text = text[clause.words[0].span[0] : clause.words[-1].span[1]]
            statement.mood, statement.bracketed = clause.mood, clause.bracketed
            if clause.mood is Mood.GUESS:
                guess = statement
                continue
            if (
                guess
                and guess.ways
                and statement.negated
                and statement.kinds <= {K.NOT, K.IT, K.BY}
            ):
                statement.ways = [replace(way, negated=not way.negated) for way in guess.ways]
                statement.subjects, statement.negated = guess.subjects, False
            elif guess and K.IT in statement.kinds and not statement.subjects:
                statement.subjects = guess.subjects
            if K.COLON in statement.lead and statement.lead & WAYS:
                heading = statement.ways  # "Did not move: the mean, the spread"
            elif statement.subjects and not statement.ways:
                statement.ways = heading
            guess = None
            yield statement


class _Reader:
    """Reads one clause from left to right. A new subject begins a new statement."""

    def __init__(self, clause: Clause, is_setting: IsSetting) -> None:
        self.words, self.is_setting = clause.words, is_setting
        self.statements = [Statement()]
        self.part = self.statements[0]
        """The last statement, or its rival."""
        self.marks: set[K] = set()
        """Words that wait for the next number."""
        self.bounds: dict[int, K] = {}
        """By the place of the number that "more than" or "less than" belongs to."""

    @property
    def current(self) -> Statement:
        return self.statements[-1]

    def read(self) -> list[Statement]:
        at = 0
        while at < len(self.words):
            at = self._names(at) if self.words[at].kind is K.NAME else self._word(at)
        self._turn_to(self.current)
        last = self.current
        last.negated, last.tail = K.NOT in self.marks, self.marks
        if last.negated and last.ways and last.ways[-1].kind in (K.FOUND, K.CHANGED):
            last.ways[-1].negated, last.negated = True, False  # "It finds nothing"
        return self.statements

    def _turn_to(self, part: Statement) -> None:
        self._note_time()
        self.marks -= TIMES
        self.part = part

    def _note_time(self) -> None:
        if len(times := self.marks & TIMES) == 1:
            self.part.time = Side[times.pop().name]

    def _word(self, at: int) -> int:
        """Returns the place of the next word."""
        word, statement = self.words[at], self.current
        kind, last = word.kind, self.part.values[-1] if self.part.values else None
        statement.kinds.add(kind)
        if kind in WAYS:
            return self._way(at)
        if word.numeral:
            self._number(word.numeral, at)
        elif kind is K.BY and self.part is not statement and kind_at(self.words, at - 1) is K.THAN:
            pass  # 输给了它
        elif kind in (K.BY, K.THAN) and statement.rival:  # "Beats it by 32", 比它高出32
            self._turn_to(statement)
            self.marks |= {K.BY, K.CHANGED}
        elif kind is K.THAN:
            statement.rival = Statement()
            self._turn_to(statement.rival)
        elif last and kind is K.MORE:
            last.bound = K.UP
        elif last and kind is K.LENGTH:
            last.metres = word.size
        elif last and self._trails(at, last):
            last.marks.add(kind)
        else:
            self.marks.add(kind)
            statement.count = word.size or statement.count
        return at + 1

    def _trails(self, at: int, last: Value) -> bool:
        """Whether the word belongs to the number before it: "90.6 before", "9 points"."""
        words, kind, before = self.words, self.words[at].kind, at - 1
        if kind not in (K.POINTS, K.ABOUT) and (kind not in TIMES or last.marks & TIMES):
            return False
        while kind_at(words, before) in NOUNS | {K.LENGTH, K.AT}:
            before -= 1
        after = kind_at(words, skip(words, at + 1, {K.COLON, K.IS, K.ONLY, K.MINUS}))
        leads = kind is not K.POINTS and after in (K.NUMBER, K.NAME, K.FROM, K.WAS)
        return kind_at(words, before) is K.NUMBER and not leads

    def _number(self, numeral: Numeral, at: int) -> None:
        if numeral.is_factor and self.part is not self.current:
            self._turn_to(self.current)
        part, marks, before = self.part, self.marks, self.words[at - 1] if at else None
        if before and before.kind not in WAYS | DEGREES | {K.BY}:
            marks -= {K.BY}
        value = Value(numeral, marks, before.name if before else "", bound=self.bounds.get(at))
        if part.values:
            last = part.values[-1]
            last.is_source = K.TO in marks and K.TO not in last.marks
            value.is_listed = (
                marks <= JOINS | {K.MINUS}
                and kind_at(self.words, at - 1) not in WAYS | NOUNS
                and self._are_alike(last.numeral, numeral)
            )
        elif marks & {K.TO, K.AT} and K.FROM not in marks:
            by_way = bool(part.ways) and part.ways[-1].negated and part.ways[-1].kind in marks
            value.is_denied = by_way or K.NOT in marks
            part.ways = part.ways[:-1] if by_way else part.ways
        part.values.append(value)
        self.marks = marks & {K.MAGNITUDE}

    def _are_alike(self, a: Numeral, b: Numeral) -> bool:
        same_role = self.is_setting(a) == self.is_setting(b) or min(a.digits, b.digits) < 2
        return same_role and a.percent == b.percent

    def _way(self, at: int) -> int:
        words, statement, negated = self.words, self.current, K.NOT in self.marks
        kind = words[at].kind
        self.marks -= {K.NOT}
        if kind in RISES | FALLS | {K.CLOSE} and (place := self._bounded(at)):
            if kind is K.CLOSE:
                self.marks |= {K.ABOUT, K.NOT} if negated else {K.ABOUT}
            else:
                self.bounds[place] = K.UP if (kind in RISES) != negated else K.DOWN
            has_rival = any(word.kind in (K.NAME, K.OLD) for word in words[at:place])
            return at + 1 if has_rival else at + 2
        if self.part is not statement and not statement.ways:  # 比原来高
            self._turn_to(statement)
        of_some = any(
            (a.kind, b.kind) == (K.NOT, K.ALL) and a.span != b.span for a, b in pairwise(words[:at])
        )
        statement.ways.append(Way(kind, negated, of_some=of_some))
        self.marks.add(kind)
        return at + 1

    def _bounded(self, at: int) -> int | None:
        """The place of the number in "more than doubled", "fell to below 60" or "under 1% more"."""
        words = self.words
        if kind_at(words, at + 1) is not K.THAN:
            return None
        for place in range(at + 2, len(words)):
            if (numeral := words[place].numeral) and numeral.is_factor:
                return place
        place = skip(words, at + 2, {K.ABOUT})
        has_way = any(word.kind in DIRECTIONS for word in words[:at] + words[at + 1 :])
        has_unit = kind_at(words, place + 1) in (K.NAME, K.POINTS)
        is_bound = has_way or has_unit or self.marks & {K.TO, K.BY}
        return place if is_bound and kind_at(words, place) is K.NUMBER else None

    def _names(self, at: int) -> int:
        """Reads a run of names: a number's unit, a rival, a new subject, or more of the subject."""
        words, part = self.words, self.part
        end = skip(words, at, NOUNS | JOINS | {K.LENGTH})
        while words[end - 1].kind in JOINS:
            end -= 1
        is_count = kind_at(words, at - 1) is K.NUMBER and words[at].name in counted()
        if is_count and any(word.name in measures() - counted() for word in words[at:end]):
            part.values[-1].names.append(words[at].name)  # 错1朵准确率就是0.93
            return at + 1
        subjects = self._subjects(at, end)
        following = kind_at(words, skip(words, end, TIMES | {K.ALL, K.ONLY, K.ME, K.DEED}))
        if self._is_unit(at, following):
            part.values[-1].names += [name for names in subjects for name in names]
            self.marks = set()
        elif part is not self.current and not part.values:
            part.subjects += subjects
        elif self._begins_anew(at, following) or min(len(subjects), len(self.current.subjects)) > 1:
            self._begin(at, following, subjects)
        else:
            self.part = part = self.current
            if kind_at(words, at - 1) in WAYS and part.ways and not part.subjects:
                part.ways[-1].leads = True
            part.lead |= set() if part.subjects or part.values else self.marks
            part.subjects = [[*own, *more] for own in part.subjects or [[]] for more in subjects]
        self.current.kinds |= {word.kind for word in words[at:end]}
        if not (self.part.values or self.part.ways):
            self._note_time()
        return end

    def _subjects(self, start: int, end: int) -> list[list[str]]:
        subjects: list[list[str]] = [[]]
        for word in self.words[start:end]:
            if word.kind is K.NAME:
                subjects[-1].append(word.name)
            elif word.kind in JOINS and subjects[-1]:
                subjects.append([COMMA] if word.kind is K.COMMA else [])
        return [names for names in subjects if set(names) - {COMMA}]

    def _is_unit(self, at: int, following: K) -> bool:
        """Whether the names belong to the number before them."""
        words, part = self.words, self.part
        if not (part.values and self.marks <= {K.AT, K.TOPIC}):
            return False
        last = part.values[-1]
        if last.numeral.casual and last.numeral.times and not part.subjects:  # "Doubled the rate"
            return False
        if following not in _SAYS - {K.TO}:
            return True
        if last.names or K.AT in self.marks or self.is_setting(last.numeral):
            return False
        ends_in_name = kind_at(words, len(words) - 2) is K.NUMBER and words[-1].kind is K.NAME
        if following is K.NUMBER and ends_in_name and words[-1].name not in counted():
            return True  # "120 train 30 test"
        return not part.subjects or (words[at].name in counted() and following not in _GIVES_NUMBER)

    def _begins_anew(self, at: int, following: K) -> bool:
        statement, before = self.current, kind_at(self.words, at - 1)
        values = [value.numeral for value in statement.values if not value.numeral.is_factor]
        only_settings = bool(values) and all(map(self.is_setting, values))
        if before in WAYS and K.AT in self.marks and len(statement.ways) > 1:
            return True  # "Better with a larger window"
        if not statement.subjects and (before in WAYS or not values):
            return only_settings
        is_object = before in WAYS and len(statement.ways) == 1 and following not in WAYS
        if is_object and not (statement.values or statement.names & measures()):
            return False  # "The network lowered the error"
        is_said = bool(statement.values or statement.ways)
        return is_said and (following in _SAYS or before in WAYS - STATES or only_settings)

    def _begin(self, at: int, following: K, subjects: list[list[str]]) -> None:
        old, new = self.current, Statement(subjects, lead=set(self.marks))
        has_own = following in WAYS and old.subjects and len(old.ways) == 1 and not old.values
        if kind_at(self.words, at - 1) in WAYS and old.ways and not has_own:
            new.ways.append(replace(old.ways.pop(), leads=True))
        new.kinds = self.marks & (DEGREES | {K.ALL, K.REST, K.STILL, K.UNKNOWN, K.ONLY})
        old.tail = self.marks - {K.UNKNOWN} if old.values else set(self.marks)
        if old.values and self.is_setting(old.values[-1].numeral):
            self.marks -= {K.TO}  # "900 → MAE 38.6"
        self.statements.append(new)
        self.part = new
