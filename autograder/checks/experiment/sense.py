"""Whether all that a record says about what happened has been accounted for.

A statement passes only if its words are understood, each number is tied to a result and a run, and
each direction, size and comparison agrees with the runs. What cannot be checked needs a person.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from autograder.checks.experiment.claims import Claim, Tie, side_of, states
from autograder.checks.experiment.reading import Reading
from autograder.checks.experiment.truth import Truth
from autograder.records.clauses import Mood
from autograder.records.kinds import DIRECTIONS, EXTREMES, QUALITIES, STATES
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Value
from autograder.records.words import counted, measures

_QUOTED_CHARS = 120
_FEW = 10
"""A lesson holds every number below this, so that a count proves nothing by being one of them."""
_ASSERTS = {K.IS, K.WAS, K.NOT, K.STILL}
_PLACES = {K.FROM, K.TO, K.OLD, K.NEW, K.STILL, K.WAS}
"""These give a number to a run."""


class Doubt(Enum):
    UNTRUE = auto()
    UNCHECKED = auto()


def doubts(reading: Reading) -> Iterator[tuple[Doubt, Claim]]:
    for claim in reading.claims:
        if doubt := _Account(reading, claim, Truth(reading, claim)).doubt():
            yield doubt, claim


def words_of(claim: Claim) -> str:
    return claim.statement.text[:_QUOTED_CHARS]


def swapped_values(reading: Reading) -> str | None:
    """The words that call the knob's old value the new one, or its new value the old one."""
    said = [
        (side in sides, claim)
        for claim in reading.claims
        for value in claim.settings
        if (
            side := Side.OLD
            if K.WAS in value.marks and claim.statement.bracketed
            else side_of(value)
        )
        and (sides := reading.sides_of_setting(value))
    ]
    return words_of(said[0][1]) if said and not any(right for right, _ in said) else None


@dataclass(frozen=True)
class _Account:
    reading: Reading
    claim: Claim
    truth: Truth

    @property
    def kinds(self) -> set[K]:
        return self.claim.statement.kinds

    def doubt(self) -> Doubt | None:
        claim, statement = self.claim, self.claim.statement
        if not all([*map(self._is_on_its_side, claim.ties), *map(self._is_aside, claim.strays)]):
            return Doubt.UNTRUE
        if statement.mood is not Mood.REPORT and not self._reports():
            return None
        if K.UNKNOWN in self.kinds and not self._can_spare_words():
            return Doubt.UNCHECKED
        if claim.is_misnamed and self._has_measure() and not claim.ties:
            return Doubt.UNCHECKED
        verdicts = self.truth.verdicts()
        if False in verdicts:
            return Doubt.UNTRUE
        is_set = claim.settings and (claim.about_knob or not claim.is_named or K.DEED in self.kinds)
        units = {name for value in claim.settings for name in value.names} - counted()
        is_set = is_set and (units <= self.reading.measures.knob_names or K.DEED in self.kinds)
        if verdicts or claim.ties or is_set:
            rival = statement.rival
            has_unread_rival = rival and (rival.subjects or rival.values) and not verdicts
            has_unread_not = statement.negated and (statement.ways or claim.ties)
            is_read = not (None in verdicts or has_unread_rival or has_unread_not)
        else:
            is_read = not statement.rival and self._is_idle()
        return None if is_read else Doubt.UNCHECKED

    def _reports(self) -> bool:
        """Whether a reason or a conclusion also says what a result did."""
        claim, statement = self.claim, self.claim.statement
        ways = {way.kind for way in self.truth.ways}
        is_sized = claim.amounts and (ways or statement.rival or claim.subjects)
        if claim.ties or (is_sized and not claim.is_misnamed):
            return True
        leans = K.IT in self.kinds or not self.kinds & {K.TOPIC, K.UNKNOWN}
        is_of_run = (
            claim.is_named
            or bool(statement.names & measures())
            or (leans and not statement.subjects)
        )
        is_conclusion = statement.mood is Mood.CONCLUSION
        if ways & (QUALITIES | EXTREMES | STATES) or statement.rival:
            return is_conclusion or is_of_run
        if claim.names_a_result:
            return is_conclusion if K.UNKNOWN in self.kinds else bool(ways)
        is_plain = claim.is_named and not self.kinds & {K.TOPIC, K.UNKNOWN}
        return bool(ways) and not claim.about_knob and (is_plain or (is_conclusion and is_of_run))

    def _can_spare_words(self) -> bool:
        """Whether its unknown words stand where they can say nothing more about a run."""
        claim, statement = self.claim, self.claim.statement
        if claim.ties or claim.amounts:  # "The error lurched up from 3 to 4"
            is_told = claim.is_named and any(way.kind in DIRECTIONS for way in statement.ways)
            return is_told and K.UNKNOWN not in statement.lead | statement.tail
        if claim.settings:  # "I nudged it from 3 to 4"
            return K.UNKNOWN not in statement.tail
        if statement.ways or claim.is_named or self.kinds & {K.IT, K.THING, K.ALL, K.NOT}:
            return False
        return K.ME in self.kinds  # "I panicked"

    def _is_idle(self) -> bool:
        """Whether it says nothing about a run: a heading, a step that was taken, a remark."""
        claim, statement = self.claim, self.claim.statement
        has_noun = self.kinds & {K.TOPIC, K.THING} and K.UNKNOWN not in self.kinds
        if not (statement.subjects or claim.settings or has_noun):
            is_said = statement.negated or self.kinds & {K.IT, K.ALL}
            return not is_said or bool(self.kinds & {K.DEED, K.AGREES} or K.COLON in statement.tail)
        after = claim.after.statement if claim.after else None
        asserts = self.kinds & _ASSERTS
        is_continued = (
            after
            and (after.values or after.ways)
            and not (after.subjects and claim.names_a_result)
            and (not asserts or after.opener in (K.OPEN, K.NAME))
        )
        if K.COLON in statement.tail or is_continued:
            return K.NOT not in self.kinds or K.DEED in self.kinds
        is_deed = K.DEED in self.kinds or claim.about_knob or claim.strays
        return bool(is_deed) and not (
            asserts and (claim.is_named or claim.is_misnamed or K.THING in self.kinds)
        )

    def _is_on_its_side(self, tie: Tie) -> bool:
        """A number with no word for its run is the new one, unless the new one is also given."""
        value, is_new = tie.value, Side.NEW in tie.sides
        if tie.said:
            return tie.said in tie.sides and not (K.NOT in value.marks and is_new)
        ties = [other for other in self.reading.ties if other.measure is tie.measure]
        if K.STILL in value.marks and len(tie.sides) == 1:
            return is_new and bool(value.bound or any(Side.OLD in other.sides for other in ties))
        if is_new:
            return True
        settings = self.reading.settings
        new_first = bool(settings) and self.reading.sides_of_setting(settings[0]) == {Side.NEW}
        if K.VERSUS in self.kinds and K.VERSUS not in value.marks:
            is_parallel = new_first and any(K.VERSUS in setting.marks for setting in settings)
            if K.IS in value.marks or is_parallel:  # "It is 38.6 vs 90.6"
                return False
        at = ties.index(tie)
        if any(Side.NEW in other.sides for other in ties[at:]):
            return True
        if K.IS in value.marks and K.VERSUS not in value.marks:
            return False
        is_free = K.VERSUS in self.kinds or (new_first and value.is_listed)
        leans = not self.claim.is_named or K.WAS in self.kinds or len(self.claim.ties) > 1
        return any(is_free or (leans and other.said is Side.NEW) for other in ties[:at])

    def _is_aside(self, value: Value) -> bool:
        """Whether it is a number of the lesson, and is not given as a result's."""
        claim, facts, numeral = self.claim, self.reading.facts, value.numeral
        known, statement = self.reading.measures, claim.statement
        if any(tie.measure.is_retold_count for tie in claim.ties) and numeral.value in known.totals:
            return True  # The 45 in "5 of 45 wrong".
        units = set(value.names)
        if (units & known.heads or units - {"rows"} - known.knob_names) and known.fits(units):
            return False
        moved = (m for m in known.results if m.moved and not m.is_item)
        if numeral.digits > 1 and any(states(value, m, side) for m in moved for side in Side):
            return False
        is_placed = value.is_source or value.marks & _PLACES
        is_count = units & counted() and statement.ways
        if numeral.casual and not (
            is_placed or is_count or numeral.percent or claim.names_a_result
        ):
            return True
        if is_count and numeral.value < _FEW:
            return False
        is_given = any(map(numeral.equals, facts.constants)) or facts.is_knob(numeral)
        if not is_given and (facts.is_result(numeral) or not facts.is_printed(numeral)):
            return False
        if claim.ties:  # "At 175 cm, the prediction is 372"
            is_early = statement.values.index(value) < statement.values.index(claim.ties[-1].value)
            return not is_placed and (is_early or K.AT in value.marks)
        is_reason = statement.mood is not Mood.REPORT
        if claim.is_named or claim.is_misnamed:
            is_other = is_reason or claim.is_misnamed or bool(claim.settings)
            return is_given and is_other and not self._has_measure()
        is_own = claim.settings or units or self.kinds & {K.TOPIC, K.DEED, K.THING}
        return bool(is_own or not claim.subjects or (is_reason and not is_placed))

    def _has_measure(self) -> bool:
        known = self.reading.measures
        return bool((self.claim.statement.names - known.knob_names - {"rows"}) & known.heads)
