"""Ties each number of a statement to a result and a run, or else finds it to be an amount."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from autograder.checks.experiment.claims import Claim, Subject, Tie, states
from autograder.checks.experiment.measures import UNITS, Measure, Measures
from autograder.checks.experiment.ways import Pair, is_amount
from autograder.records.kinds import DIRECTIONS, STATES, WAYS
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Value

_LEVEL = {K.FROM, K.TO}
_TIMED = _LEVEL | {K.OLD, K.NEW}


@dataclass(frozen=True)
class Numbers:
    measures: Measures
    claim: Claim
    ties: list[Tie]
    """All of the record's so far."""
    narrowed: Callable[[Subject], Subject]

    def place(self, group: list[Value], said: Side | None, context: Side | None) -> None:
        """A group is one number, or a list such as 18/9/9."""
        claim, value = self.claim, group[0]
        numeral = value.numeral
        if numeral.times and numeral.casual and K.ME in value.marks and not claim.statement.ways:
            return  # "I ran it three times"
        if self._is_surely_amount(value):
            claim.amounts += group
            return
        tried = (self._tied(group, each, said or context) for each in self._candidates(group))
        options = filter(None, tried)
        if ties := next(options, None):
            if group[-1].is_source and not self._arrives(ties[-1]):
                ties = next((later for later in options if self._arrives(later[-1])), ties)
            claim.ties += ties
            self.ties.extend(ties)
            return
        is_level = numeral.is_factor or (value.bound and not claim.statement.ways)
        if not is_level and self._may_be_amount(value) and (numeral.percent or not said):
            claim.amounts += group
        else:
            claim.strays += group

    def find_mover(self) -> None:
        """An amount with no subject is of what it counts, or of the result that moved by it."""
        claim = self.claim
        if claim.ties or claim.phrases or not claim.amounts:
            return
        amount = claim.amounts[0]
        if found := amount.names and self.narrowed(self.measures.subject(amount.names)):
            claim.subjects, claim.is_named = [found], True
        elif amount.numeral.digits > 2 and not claim.statement.rival:
            tied = (tie.measure for tie in self.ties)
            moved = [m for m in tied if is_amount(amount, Pair.change(m), is_directed=True)]
            claim.subjects = [moved[:1]] if moved else claim.subjects

    def _is_surely_amount(self, value: Value) -> bool:
        marks = value.marks
        is_by = K.BY in marks and marks & (WAYS - STATES) and K.COLON not in marks
        is_points = K.POINTS in marks and "gap" not in self.claim.statement.names
        claim, statement = self.claim, self.claim.statement
        is_share = value.numeral.percent and any(m.is_share and m.gain for m in claim.measures)
        is_factor = value.numeral.is_factor and (statement.ways or statement.rival or not is_share)
        return bool(is_factor) or bool((is_by or is_points) and not marks & _LEVEL)

    def _may_be_amount(self, value: Value) -> bool:
        statement, numeral, marks = self.claim.statement, value.numeral, value.marks
        ways = {way.kind for way in statement.ways}
        if K.FROM in marks or (numeral.casual and not ways & DIRECTIONS):
            return False
        has_way = ways & (DIRECTIONS | {K.CHANGED})
        is_bare_share = numeral.percent and not statement.subjects
        is_signed = self.ties and marks & {K.PLUS, K.MINUS}
        return bool(has_way or statement.rival or is_bare_share or is_signed or K.DEED in marks)

    def _candidates(self, group: list[Value]) -> Iterator[list[Subject]]:
        """What the numbers may be of, the likeliest first."""
        claim, measures, value = self.claim, self.measures, group[0]
        values = claim.statement.values
        units = {name for other in group for name in other.names}
        units |= {name for other in values for name in other.names} & {"right", "wrong"}
        phrases = (
            [] if claim.about_knob and (claim.settings or not claim.is_named) else claim.phrases
        )
        last = claim.ties[-1].measure if claim.ties else None
        is_linked = K.TO in value.marks and len(claim.ties) == len(group) == 1
        if last and is_linked and units - {"rows"} <= last.names:
            yield [[last]]  # "From A to B" is about one result.
            return
        names = units.union(*phrases)
        if len(phrases) > 1:
            yield claim.subjects
        elif names:
            yield from ([subject] for subject in self._named(names, is_list=len(group) > 1))
        is_bare = not (phrases or K.THING in claim.statement.kinds)
        if is_bare and units <= UNITS | measures.knob_names:
            yield from self._unnamed(group)
        if self._may_be_unmoved(value, units or names):
            yield [[m for m in measures.unmoved if (units or names) - {"rows"} <= m.names]]
        if last and K.VERSUS in value.marks:
            yield [measures.siblings(last)]

    def _named(self, names: set[str], is_list: bool) -> Iterator[Subject]:
        """A name that fits a result that moved does not mean one that never does."""
        claim, measures = self.claim, self.measures
        if is_list:
            yield [measure for measure in measures.results if names <= measure.names]
        stays = claim.statement.kinds & {K.STILL, K.SAME} and names - measures.heads
        # "The clean model is as it was, MAE 3.2"
        goes_on = claim.before and not claim.before.ties and claim.statement.opener is not K.STOP
        topic = [measure for subject in claim.topic for measure in subject if goes_on]
        for found in map(self.narrowed, measures.named(names)):
            yield (
                found if is_list or stays else [m for m in found if m.moved or m in topic] or found
            )
        yield [
            measure for measure in claim.measures if claim.is_named and measure in measures.unmoved
        ]

    def _unnamed(self, group: list[Value]) -> Iterator[list[Subject]]:
        """The topic, and once that has its numbers, other results."""
        claim, results = self.claim, self.measures.results
        statement, topic = claim.statement, claim.topic
        if not topic:
            yield [results]
            return
        flat = [measure for subject in topic for measure in subject]
        yield topic if len(topic) == len(group) else [flat]
        counted = {measure.outcome for measure in flat if measure.is_retold_count}
        yield [[measure for measure in results if measure.outcome in counted]]
        given = {tie.measure for tie in self.ties if Side.NEW in tie.sides}
        is_owed = claim.before and claim.before.names_a_result and not claim.before.ties
        if not flat[0].is_tally and (is_owed or not all(self._is_given(s, given) for s in topic)):
            return
        if len(statement.values) > 1 and not (statement.ways or K.IT in statement.kinds):
            yield [results]
        elif len(group) > 1 or not group[0].marks & (_TIMED | {K.WAS, K.STILL}):
            yield [[measure for measure in results if measure in given]]

    @staticmethod
    def _is_given(subject: Subject, given: set[Measure]) -> bool:
        return any(measure in given or "gap" in measure.heads for measure in subject)

    def _may_be_unmoved(self, value: Value, names: set[str]) -> bool:
        """As the other knob is in "after 1000 steps", but not in "it took 1000 steps"."""
        statement = self.claim.statement
        is_setting = statement.kinds & {K.SAME, K.STILL, K.EQUAL, K.SETTLED} or value.marks & {
            K.AT,
            K.NEW,
        }
        is_condition = value is not statement.values[-1] or statement.tail & {K.NEW, K.NOT}
        return bool(
            names - {"rows"} and (is_setting or is_condition or not self.measures.fits(names))
        )

    def _tied(self, group: list[Value], subjects: list[Subject], said: Side | None) -> list[Tie]:
        """Every number of a list: each to its own subject, or as before and after, or in order."""
        if len(subjects) != 1:
            values = group * len(subjects) if len(group) == 1 else group
            ties = [self._tie(*pair, said) for pair in zip(values, subjects, strict=False)]
            return list(filter(None, ties)) if all(ties) and len(values) == len(subjects) else []
        (subject,) = subjects
        if len(group) == 1:
            return list(filter(None, [self._tie(group[0], subject, said)]))
        for measure in subject if len(group) == 2 and not group[0].marks & _TIMED else ():
            ties = [self._tie(value, [measure], None) for value in group]
            if all(ties) and measure.moved:
                return list(filter(None, ties))
        is_ordered = len(group) > 2 or not all(measure.gain for measure in subject)
        found: list[Tie] = []
        for value in group:
            rest = (
                subject[subject.index(found[-1].measure) + 1 :] if found and is_ordered else subject
            )
            if not (tie := next(filter(None, (self._tie(value, [m], said) for m in rest)), None)):
                return []
            found.append(tie)
        return found

    def _tie(self, value: Value, subject: Subject, said: Side | None) -> Tie | None:
        ties = [
            Tie(value, measure, sides, said)
            for measure in subject
            if (sides := {side for side in Side if states(value, measure, side)})
            and (said is None or said in sides)
        ]
        return max(ties, key=self._support) if len(ties) > 1 else next(iter(ties), None)

    def _support(self, tie: Tie) -> tuple[bool, bool, int]:
        """Where two results share a number, the record's other numbers tell which is meant."""
        measure, numerals = tie.measure, self.measures.numerals
        given = sum(any(numeral.states(measure.at(side)) for numeral in numerals) for side in Side)
        is_known = any(other.measure is measure for other in self.ties)
        return self._arrives(tie), is_known, given * (1 + measure.moved)

    def _arrives(self, tie: Tie) -> bool:
        """Whether the number is the A of "from A to B", and its result did go to B."""
        pairs = pairwise(self.claim.statement.values)
        goals = (goal for value, goal in pairs if value is tie.value and value.is_source)
        return any(states(goal, tie.measure, Side.NEW) for goal in goals)
