"""Holds a record against the results of two runs."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from autograder.checks.experiment.claims import Claim
from autograder.checks.experiment.facts import Facts, Outcome
from autograder.checks.experiment.reading import Reading
from autograder.checks.experiment.sense import Doubt, doubts, words_of
from autograder.records.clauses import Mood
from autograder.records.kinds import EXTREMES, Kind
from autograder.records.numerals import MAX_NUMERALS, Numeral
from autograder.records.statements import Value
from autograder.records.text import fold

_HUGE = 1e15
_BLEW_UP = re.compile(r"(?<![a-z])(?:nan|inf)(?![a-z])|infinit|overflow|diverg|∞|无穷|溢出|发散|爆")


class Quoting(Enum):
    REAL = auto()
    INVENTED = auto()
    MIXED = auto()
    CONTRADICTED = auto()
    UNCHECKED = auto()
    NONE_MOVED = auto()
    TOO_MANY = auto()


@dataclass(frozen=True)
class Tally:
    quoting: Quoting
    unmatched: tuple[str, ...] = ()
    quoted: tuple[Outcome, ...] = ()
    """Those whose movement the record shows."""
    has_real: bool = False


def tally(record: str, facts: Facts) -> Tally:
    reading = Reading(record, facts)
    numerals = reading.numerals
    real = [
        n for n in numerals if not (n.casual or n.times or facts.is_knob(n)) and facts.is_result(n)
    ]
    found = list(doubts(reading))
    doubted = [claim for _, claim in found]
    sound = [claim for claim in reading.claims if claim not in doubted]
    moved = [outcome for outcome in facts.outcomes if outcome.moves]
    quoted = tuple(
        outcome
        for outcome in moved
        if _gives_new_value(outcome, record, numerals, real)
        or any(_gives_distance(outcome, claim) for claim in sound)
    )

    def told(quoting: Quoting, *words: str) -> Tally:
        return Tally(quoting, tuple(dict.fromkeys(words)), quoted, bool(real))

    unmatched = [
        (value, claim)
        for claim in doubted
        for value in claim.strays + claim.amounts
        if not (
            value.numeral.casual or facts.is_result(value.numeral) or facts.is_knob(value.numeral)
        )
    ]
    if len(numerals) >= MAX_NUMERALS or not reading.is_whole:
        return told(Quoting.TOO_MANY)
    if unmatched:
        support = quoted or any(numeral.digits > 1 for numeral in real)
        invented = not support and any(_is_given_as_result(*pair, reading) for pair in unmatched)
        texts = (value.numeral.text for value, _ in unmatched)
        return told(Quoting.INVENTED if invented else Quoting.MIXED, *texts)
    for doubt, quoting in (
        (Doubt.UNTRUE, Quoting.CONTRADICTED),
        (Doubt.UNCHECKED, Quoting.UNCHECKED),
    ):
        if claim := next((claim for own, claim in found if own is doubt), None):
            return told(quoting, words_of(claim))
    return told(Quoting.NONE_MOVED if moved and not quoted else Quoting.REAL)


def _is_given_as_result(value: Value, claim: Claim, reading: Reading) -> bool:
    """Otherwise it may be a guess, a reading off a plot, or a measure of the student's own."""
    numeral, statement, facts = value.numeral, claim.statement, reading.facts
    is_plain = statement.mood is Mood.REPORT and not statement.kinds & {
        Kind.UNKNOWN,
        Kind.TOPIC,
        Kind.THING,
        *EXTREMES,
    }
    is_vague = numeral.count or numeral.rough or numeral.digits < 2 or facts.is_near(numeral)
    is_other = (
        claim.is_misnamed or claim.about_knob or (numeral.step < 1 and facts.is_printed(numeral))
    )
    is_other = is_other or not reading.measures.fits(statement.names - {"mean"})
    is_level = value in claim.strays
    return is_plain and is_level and bool(claim.subjects) and not (is_vague or is_other)


def _gives_new_value(
    outcome: Outcome, record: str, numerals: list[Numeral], real: list[Numeral]
) -> bool:
    """One digit is a lucky guess, unless it is exact or comes with the old value."""
    for old, new in outcome.moves:
        if not abs(new) < _HUGE and _BLEW_UP.search(fold(record)):
            return True
        has_old = any(f.states(old) and not f.states(new) for f in numerals)
        for numeral in real:
            exact = numeral.equals(new) and not numeral.count
            if outcome.is_stated(numeral, new) and (numeral.digits > 1 or has_old or exact):
                return True
    return False


def _gives_distance(outcome: Outcome, claim: Claim) -> bool:
    """Whether a true statement says by how much it moved, too exactly for a guess."""
    exact = any(value.numeral.digits > 1 and not value.numeral.rough for value in claim.amounts)
    return exact and any(m.outcome is outcome for m in claim.measures)
