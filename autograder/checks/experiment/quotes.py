"""Holds a record against the results of two runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from autograder.checks.experiment.facts import Facts, Outcome
from autograder.checks.experiment.measure import HUGE
from autograder.checks.experiment.reading import Reading
from autograder.checks.experiment.sense import Account, Fault
from autograder.records.clauses import Mood
from autograder.records.kinds import EXTREMES, FOREIGN
from autograder.records.numerals import MAX_NUMERALS, Numeral
from autograder.records.statements import Side, Statement, Value
from autograder.records.text import fold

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
    account = Account(reading)
    shown = {measure.outcome for measure in account.sized} | set(_with_new_value(reading))
    moved = [outcome for outcome in facts.outcomes if outcome.moves]
    quoted = tuple(
        outcome
        for outcome in moved
        if outcome in shown or _gives_new_value(outcome, record, numerals, real)
    )

    def told(quoting: Quoting, *words: str) -> Tally:
        return Tally(quoting, tuple(dict.fromkeys(words)), quoted, bool(real))

    unmatched = [
        (doubt.statement, value)
        for doubt in account.doubts
        if (value := doubt.value) and not value.numeral.casual
        if not (facts.is_result(value.numeral) or facts.is_knob(value.numeral))
    ]
    if len(numerals) >= MAX_NUMERALS or not reading.is_whole:
        return told(Quoting.TOO_MANY)
    if unmatched:
        support = quoted or any(numeral.digits > 1 for numeral in real)
        invented = not support and any(_is_invented(*pair, reading) for pair in unmatched)
        texts = (value.numeral.text for _, value in unmatched)
        return told(Quoting.INVENTED if invented else Quoting.MIXED, *texts)
    if account.doubts:
        doubt = min(account.doubts, key=lambda doubt: doubt.fault is Fault.UNCHECKED)
        is_unchecked = doubt.fault is Fault.UNCHECKED
        return told(
            Quoting.UNCHECKED if is_unchecked else Quoting.CONTRADICTED, doubt.statement.quoted
        )
    return told(Quoting.NONE_MOVED if moved and not quoted else Quoting.REAL)


def _with_new_value(reading: Reading) -> Iterator[Outcome | None]:
    """In whatever form: "532 right" gives an accuracy."""
    results = reading.ties.results
    for statement in reading.statements:
        for value in filter(results.get, statement.values):
            measure = results[value][0]
            is_exact = value.numeral.digits > 1 or statement.source_of(value) in results
            if (
                is_exact
                and measure.sides_of(value) == {Side.NEW}
                and not (measure.ends or value.rival or value.bound)
            ):
                yield measure.outcome


def _is_invented(statement: Statement, value: Value, reading: Reading) -> bool:
    """Otherwise it may be a guess, a reading off a plot, or a measure of the student's own."""
    facts, measures = reading.facts, reading.measures
    if statement.mood is not Mood.REPORT or value.is_distance:
        return False
    numeral, names = value.numeral, statement.names - {"mean"}
    is_vague = numeral.count or numeral.rough or numeral.digits < 2 or facts.is_near(numeral)
    is_vague = is_vague or facts.is_rescaled(numeral)
    is_other = statement.kinds & (FOREIGN | EXTREMES) or facts.is_printed(numeral)
    return not (is_vague or is_other) and any(names and names <= m.names for m in measures.results)


def _gives_new_value(
    outcome: Outcome, record: str, numerals: list[Numeral], real: list[Numeral]
) -> bool:
    """One digit is a lucky guess, unless it is exact or comes with the old value."""
    for old, new in outcome.moves:
        if not abs(new) < HUGE and _BLEW_UP.search(fold(record)):
            return True
        has_old = any(f.states(old) and not f.states(new) for f in numerals)
        for numeral in real:
            exact = numeral.equals(new) and not numeral.count
            if outcome.is_stated(numeral, new) and (numeral.digits > 1 or has_old or exact):
                return True
    return False
