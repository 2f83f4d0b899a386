"""Holds each direction, amount and state that a statement claims against the runs."""

import math
from dataclasses import dataclass, replace

from propcache import cached_property

from autograder.checks.experiment.claims import Claim, states
from autograder.checks.experiment.reading import Reading
from autograder.checks.experiment.subjects import Subjects
from autograder.checks.experiment.ways import Pair, is_amount, number_of, went
from autograder.records.kinds import DIRECTIONS, EXTREMES, FALLS, RISES, STATES
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Value, Way

_SETTLED, _NEARLY_SETTLED, _UNSTABLE = 1.005, 1.1, 1000
"""A final loss, as a multiple of the lower of the two."""


@dataclass(frozen=True)
class Truth:
    """Each verdict is None if it is not clear what to check."""

    reading: Reading
    claim: Claim

    @property
    def kinds(self) -> set[K]:
        return self.claim.statement.kinds

    @cached_property
    def subjects(self) -> Subjects:
        return Subjects(self.reading, self.claim)

    def verdicts(self) -> list[bool | None]:
        return [
            *map(self._way_holds, self.ways),
            *map(self._amount_holds, self.claim.amounts),
            *map(self._denial_holds, self.claim.denied),
        ]

    @cached_property
    def ways(self) -> list[Way]:
        """Those that claim something of their own, or else one that goes without saying."""
        claim, statement = self.claim, self.claim.statement
        if statement.ways or claim.ties or claim.amounts or K.COLON in statement.tail:
            return [way for way in statement.ways if not self._is_manner(way)]
        if claim.settings or claim.about_knob:
            return []
        is_tally = claim.measures and all(m.is_tally or m.is_item for m in claim.measures)
        is_said = self.kinds & {K.STILL, K.NOT, K.AT, K.IS, K.WAS}
        if is_tally and is_said and (claim.is_named or statement.negated):  # "No problems"
            return [Way(K.FOUND, statement.negated)]
        if self.kinds & {K.MUCH, K.SLIGHTLY} and not self.kinds & {K.DEED, K.TOPIC}:
            return [Way(K.CHANGED, statement.negated)]  # "The change was tiny"
        before = claim.before if claim.is_named and K.LIKEWISE in self.kinds else None
        while before and not before.statement.ways:  # "Nor did the mean"
            before = before.before
        flips = bool(self.kinds & {K.NOT, K.ONLY})
        return [Way(w.kind, w.negated != flips) for w in (before.statement.ways if before else ())]

    def _is_manner(self, way: Way) -> bool:
        """Whether it only helps another word, or a number, to say something."""
        claim = self.claim
        kinds = {other.kind for other in claim.statement.ways}
        if way.negated:  # "It did not double" is checked as an amount.
            return bool(claim.amounts) and way.kind in DIRECTIONS
        if way.kind is K.EQUAL:  # "Twice as large as before"
            return any(value.numeral.is_factor for value in claim.amounts)
        if way.kind is K.CHANGED:  # "I changed it"
            has_degree = self.kinds & {K.MUCH, K.SLIGHTLY, K.CLEARLY}
            is_told = has_degree or (claim.is_named and not claim.about_knob)
            return bool(claim.settings or kinds & DIRECTIONS) or not is_told
        if (
            way.kind is K.FOUND
            and claim.names_a_result
            and not any(m.is_tally for m in claim.measures)
        ):
            return bool(kinds - {K.FOUND} or claim.ties)  # "I found that the error fell"
        if way.kind in STATES:  # "It converged faster", "it reports 1 problem"
            is_counted = any(tie.measure.is_tally or tie.measure.is_duration for tie in claim.ties)
            return is_counted or bool(kinds & DIRECTIONS)
        if way.kind in EXTREMES and way.leads:  # "The lowest loss", where there is only one.
            return bool(claim.measures) and not any(
                map(self.reading.measures.siblings, claim.measures)
            )
        return way.kind is K.SAME and bool(kinds & (DIRECTIONS | STATES | EXTREMES | {K.CLOSE}))

    def _way_holds(self, way: Way) -> bool | None:
        claim = self.claim
        if way.kind in STATES:
            return self._state_holds(way)
        if self._may_be_of_knob(way):
            if any(went(Pair.change(m), way, set()) for m in self.reading.measures.knob):
                return True
            if not (claim.is_named or claim.ties):
                return False
        if self._is_course(way):
            return True
        is_of_model = not claim.names_a_result and all(m.gain for m in self.subjects.of(way))
        if way.kind in (K.GAINED, K.LOST) and is_of_model:
            way = replace(way, kind=K.BETTER if way.kind is K.GAINED else K.WORSE)
        if not (pairs := self.subjects.pairs(way)):
            return None
        if (
            K.MOST in self.kinds
            and way.kind not in EXTREMES
            and not all(map(self._moved_most, pairs))
        ):
            return False
        if K.ONLY in claim.statement.lead and claim.is_named and self._others_went(pairs, way):
            return False
        holds = (went(pair, way, self.kinds, self._is_shown(pair)) for pair in pairs)
        return any(holds) if way.of_some else all(holds)

    def _may_be_of_knob(self, way: Way) -> bool:
        """As in "I raised it to 5", and in "the smaller network"."""
        claim, rival = self.claim, self.claim.statement.rival
        if (
            way.kind not in RISES | FALLS
            or (rival and rival.values)
            or (claim.ties and not way.leads)
        ):
            return False
        is_bare = (way.leads or self.kinds & {K.TOPIC, K.DEED}) and not claim.names_a_result
        return bool(claim.about_knob or claim.settings or is_bare)

    def _is_course(self, way: Way) -> bool:
        """ "The cost only got down to 211" is about the course of one run."""
        claim = self.claim
        if way.kind not in FALLS or not (claim.side is Side.OLD or self.kinds & {K.ONLY, K.OLD}):
            return False
        ends = [K.TO in tie.value.marks and "loss" in tie.measure.heads for tie in claim.ties]
        return ends == [True]

    def _others_went(self, pairs: list[Pair], way: Way) -> bool:
        """ "Only the tree got worse" says that the others of its kind did not."""
        own = {pair.measure for pair in pairs}
        claim = self.claim.after
        while claim and claim.statement.opener is not K.STOP:
            own.update(claim.measures)
            claim = claim.after
        others = {other for pair in pairs for other in self.reading.measures.siblings(pair.measure)}
        return any(went(Pair.change(other), way, set()) for other in others - own)

    def _is_shown(self, pair: Pair) -> bool:
        """Whether the record has enough digits to show that it moved."""
        shown = (tie.measure for tie in self.reading.ties if len(tie.sides) == 1)
        return bool(self.claim.amounts) or pair.measure in shown

    def _moved_most(self, pair: Pair) -> bool:
        others = self.reading.measures.siblings(pair.measure)
        named = [measure for rival in self.claim.rivals for measure in rival]
        for likelier in (named, [tie.measure for tie in self.reading.ties]):
            others = [measure for measure in others if measure in likelier] or others
        return bool(others) and all(pair.distance() > Pair.change(m).distance() for m in others)

    def _state_holds(self, way: Way) -> bool | None:
        own, side = self.subjects.of(way), self.claim.side or Side.NEW
        if not own or self.claim.statement.rival:
            return None
        if way.kind is K.FOUND:
            sides = list(Side) if K.STILL in self.kinds else [side]
            found = [all((m.at(at) > 0) != way.negated for at in sides) for m in own]
            return all(found) if K.ALL in self.kinds or way.negated else any(found)
        # The lesson's own run is taken to settle, so one that ends as low has settled too.
        low = min(own[0].old, own[0].new)
        ratio = own[0].at(side) / low if low > 0 else math.nan
        if way.kind is K.UNSTABLE:
            return (ratio < _UNSTABLE) == way.negated
        limit = _NEARLY_SETTLED if K.ABOUT in self.kinds and not way.negated else _SETTLED
        return (ratio < limit) != way.negated

    def _amount_holds(self, value: Value) -> bool | None:
        claim, statement, measures = self.claim, self.claim.statement, self.reading.measures
        way = next((way for way in statement.ways if way.kind in DIRECTIONS), None)
        if K.NOT in value.marks or (way and way.negated):
            value = replace(value, bound=K.UP if value.bound is K.DOWN else K.DOWN)
        rival = statement.rival.names if statement.rival else set()
        is_set = claim.about_knob or claim.settings or K.DEED in value.marks
        if is_set or (rival and rival <= measures.knob_names) or not (claim.subjects or claim.ties):
            is_directed = bool(way or claim.settings)
            if any(is_amount(value, Pair.change(m), is_directed) for m in measures.knob):
                return True
        pairs = self.subjects.pairs(way)
        if K.OLD in value.marks and not (way or statement.rival):  # "It was twice as large before"
            pairs = [Pair(pair.other, pair.own, pair.measure) for pair in pairs]
        holds = [is_amount(value, pair, bool(way)) for pair in pairs]
        return (all(holds) if claim.subjects else any(holds)) if holds else None

    def _denial_holds(self, value: Value) -> bool | None:
        """It is not that number, and did not pass it on its way."""
        own, number = self.subjects.of(None), number_of(value)
        passed = (min(m.old, m.new) < number < max(m.old, m.new) for m in own)
        is_reached = any(states(value, m, Side.NEW) for m in own)
        return not (is_reached or (K.TO in value.marks and any(passed))) if own else None
