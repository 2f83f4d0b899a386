"""Which of the two runs each part of a record speaks of, and whether its numbers come from it."""

from dataclasses import dataclass, field
from itertools import pairwise

from autograder.checks.experiment.measure import Measure
from autograder.checks.experiment.ties import Ties
from autograder.records.kinds import FOREIGN, NOUNS, TIMES, kind_at, skip
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Statement, Value


@dataclass(eq=False)
class _Stretch:
    """The words after "before:" or "with K = 5", up to the next such."""

    side: Side | None = None
    values: list[Value] = field(default_factory=list)
    lasts: bool = False
    """Whether a heading began it, so that it holds beyond its sentence."""


@dataclass(frozen=True)
class _Place:
    """Of a number that is a result."""

    statement: Statement
    stretch: _Stretch
    said: Side | None
    """The run that its own words give it to."""


class Runs:
    def __init__(self, statements: list[Statement], ties: Ties) -> None:
        self.side: dict[Statement, Side] = {}
        self._ties = ties
        self._before = {second: first for first, second in pairwise(statements)}
        self._places: dict[Value, _Place] = {}
        self._given: set[Side] = set()
        """The values of the knob so far."""
        stretch = outside = _Stretch()
        for statement in statements:
            if statement.opener is K.STOP and outside.side and not outside.lasts:
                outside = _Stretch()
            stretch = self._read(statement, stretch if statement.bracketed else outside)
            self.side[statement] = stretch.side or Side.NEW
            if not (
                statement.bracketed or (stretch.side is Side.OLD and self._is_gloss(statement))
            ):
                outside = stretch

    def _read(self, statement: Statement, stretch: _Stretch) -> _Stretch:
        ties, values = self._ties, {value.at: value for value in statement.values}
        is_heading = not statement.ways and all(v in ties.settings for v in statement.values)
        for at, word in enumerate(statement.words):
            value = values.get(at)
            if value and value in ties.results:
                said = self._side_said(statement, value, stretch)
                self._places[value] = _Place(statement, stretch, said)
                stretch.values.append(value)
            elif statement.rival_at(at) or any(v.trailed_by == at for v in statement.values):
                continue
            elif value and value in ties.settings:
                stretch = _Stretch(self._side_of_setting(value, stretch), lasts=is_heading)
            elif word.kind in TIMES:
                stretch = _Stretch(Side[word.kind.name], lasts=is_heading)
        return stretch

    def _is_gloss(self, statement: Statement) -> bool:
        """Whether it only looks back for a moment, as "it used to be 90.6" does."""
        is_heading = any(
            a.kind in TIMES and b.kind is K.COLON for a, b in pairwise(statement.words)
        )
        if is_heading or any(value in self._ties.settings for value in statement.values):
            return False
        if not (tied := [value for value in statement.values if value in self._places]):
            return bool(statement.ways or statement.values)
        is_named = any(phrase.at < tied[0].at for phrase in statement.phrases)
        return not is_named and any(self._partners(value)[0] for value in tied)

    def _side_of_setting(self, value: Value, stretch: _Stretch) -> Side | None:
        """One value of the knob says which run is spoken of. Both together speak of neither."""
        sides = self._ties.settings[value]
        is_second = self._given == {Side.NEW} and not self._places and K.AT not in value.marks
        self._given |= sides
        if len(sides) != 1:
            return stretch.side
        if len(value.peers) > 1 or is_second or value.marks & {K.FROM, K.TO, K.NOT, K.VERSUS}:
            return None
        return next(iter(sides))

    def _side_said(self, statement: Statement, value: Value, stretch: _Stretch) -> Side | None:
        words, values, first = statement.words, statement.values, value.peers[0]
        at = values.index(first)
        if at and values[at - 1] in self._ties.settings and value.side is Side.NEW:
            return None  # "900 → 38.6"
        if said := value.side or self._side_of_condition(statement, value):
            return said
        if value.rival:
            return Side.OLD if K.OLD in value.marks else None
        if value.trailed_by is not None:
            return Side[words[value.trailed_by].kind.name]
        start = value.at - 1
        while kind_at(words, start) in (K.IS, K.WAS, K.COLON, K.MINUS, K.ONLY, K.ABOUT):
            start -= 1
        if len(value.marks & TIMES) == len(value.peers) == 1 and kind_at(words, start) in TIMES:
            return Side[words[start].kind.name]
        is_bare = not statement.kinds_in(0, first.at) & (FOREIGN | {K.NAME, K.NEW, K.NUMBER})
        follows = statement.bracketed or (stretch.values and statement.opener is not K.STOP)
        return Side.OLD if K.WAS in first.marks and is_bare and follows else None  # "(was 90.6)"

    def _side_of_condition(self, statement: Statement, value: Value) -> Side | None:
        """As in "38.6 with 900", where no further number follows that 900."""
        words = statement.words
        after = skip(words, value.at + 1, NOUNS | TIMES | {K.LENGTH, K.AT, K.WHEN, K.IS, K.WAS})
        later = [other for other in statement.values if other.at >= after]
        if not later or later[0].at > after or (later[1:] and K.VERSUS not in later[1].marks):
            return None
        sides = list(self._ties.settings.get(later[0], ()))
        is_linked = statement.kinds_in(value.at, after) & {K.AT, K.NEW}
        return sides[0] if len(sides) == 1 and is_linked else None

    def _partners(self, value: Value) -> tuple[list[Value], list[Value]]:
        """Those before it, and those after it, that give the same result in the other run."""
        results, values = self._ties.results, list(self._places)
        measure, at = results[value][0], values.index(value)

        def is_partner(other: Value) -> bool:
            return measure in results[other] and bool(
                measure.sides_of(other) - measure.sides_of(value)
            )

        return list(filter(is_partner, values[:at])), list(filter(is_partner, values[at + 1 :]))

    def is_misplaced(self, value: Value) -> bool:
        options = self._ties.results.get(value, ())
        return bool(options) and not any(self._fits(value, measure) for measure in options)

    def _fits(self, value: Value, measure: Measure) -> bool:
        """A number with no word for its run is of the run that is spoken of, or has a partner."""
        sides, place = measure.sides_of(value), self._places[value]
        if K.NOT in value.marks:
            return Side.NEW not in sides
        if place.said:
            return place.said in sides
        if len(sides) > 1 or value.rival or measure.is_item:
            return True
        if K.STILL in value.marks and not value.bound:
            return sides == {Side.NEW} and any(self._partners(value))
        if sides == {place.stretch.side or Side.NEW} or self._glosses_old(value):
            return True
        if place.stretch.side is Side.OLD:
            return any(other in place.stretch.values for other in self._partners(value)[0])
        return self._is_in_order(value, measure)

    def _glosses_old(self, value: Value) -> bool:
        """As 0.85 does in "from depth 2 (0.85) to depth 3"."""
        statement = self._places[value].statement
        before = self._before.get(statement, statement)
        ends = [word.kind for word in before.words if word.kind in (K.FROM, K.TO)]
        is_gloss = statement.opener is K.OPEN and len(statement.values) == 1
        is_old = self._ties.results[value][0].is_stated(value, Side.OLD)
        return is_gloss and is_old and ends[-1:] == [K.FROM]

    def _is_in_order(self, old: Value, measure: Measure) -> bool:
        """The old number comes first, unless something sets it against the new one."""
        (earlier, later), statement = self._partners(old), self._places[old].statement
        settings = self._ties.settings
        is_parallel = any(K.VERSUS in v.marks and Side.NEW in settings[v] for v in settings)
        if K.VERSUS in old.peers[0].marks or (
            statement.opener is K.OPEN and len(statement.values) == 1
        ):
            return bool(earlier or later) and not (is_parallel and K.VERSUS in old.marks)
        is_called_new = any(self._places[other].said is Side.NEW for other in earlier + later)
        if any(K.VERSUS in other.marks for other in later):  # Only as in "3 vs 5".
            return is_parallel or is_called_new or not measure.moved
        is_new_first = any(v.peers[0] is not v and settings[v] == {Side.OLD} for v in settings)
        leans = K.WAS in old.marks or is_called_new or (is_new_first and len(old.peers) > 1)
        return bool(later or (earlier and leans and K.IS not in old.marks))
