"""Holds the numbers that a record quotes against the results of two runs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, combinations, pairwise

from autograder.checks.experiment.facts import Facts, Outcome, derives, quotable
from autograder.checks.experiment.reading import Reading
from autograder.checks.experiment.sense import first_untrue
from autograder.checks.experiment.shares import Shares
from autograder.records.claims import HEARSAY, NEGATION, unread
from autograder.records.names import words_of
from autograder.records.numerals import MAX_NUMERALS, Numeral, numerals_in
from autograder.records.text import fold

_MAX_INCIDENTAL = 12
_HUGE = 1e15
_BLEW_UP = re.compile(r"(?<![a-z])(?:nan|inf)(?![a-z])|infinit|overflow|diverg|∞|无穷|溢出|发散|爆")
_PLAIN_RESULT = re.compile(
    r"[\W\d]*+(?:(?:the|model|test|new) |模型|测试集?|的|改后)*+"
    r"(?:$|误差|结果|损失|准确率|error|result|loss|accuracy)"
)


class Quoting(Enum):
    REAL = auto()
    INVENTED = auto()
    MIXED = auto()
    CROSSED = auto()
    CONTRADICTED = auto()
    NONE_MOVED = auto()
    TOO_MANY = auto()


@dataclass(frozen=True)
class Tally:
    quoting: Quoting
    unmatched: tuple[str, ...] = ()
    quoted: tuple[Outcome, ...] = ()
    """Those whose movement the record shows."""
    has_real: bool = False


Link = tuple[Numeral, Numeral]


def tally(record: str, facts: Facts) -> Tally:
    numerals = numerals_in(record, facts.is_known)
    links = [(a, b) for a, b in pairwise(numerals) if b.linked and not (a.casual or b.casual)]
    # A wrong knob value is judged, and charged, as that alone.
    about_knob = [link for link in links if any(map(facts.is_knob, link))]
    misstated = () if any(all(map(facts.is_knob, link)) for link in links) else about_knob[:1]
    claims = [f for f in numerals if not (f.casual or facts.is_knob(f) or f in chain(*misstated))]
    real = [numeral for numeral in claims if facts.is_result(numeral) and not numeral.times]
    pairs = {is_factor: list(_pairs(facts, real, is_factor)) for is_factor in (False, True)}
    # "From A to B" says that both are results, so neither may pass as just any known number.
    ends = {f for link in links if not _is_aside(link, facts, real) for f in link}
    reading = Reading(record, facts)
    shares = Shares(reading)
    others = [f for f in claims if f not in real and not shares.explain(f)]
    derived = [f for f in others if f not in ends and any(derives(f, *p) for p in pairs[f.times])]
    excused = [f for f in others if f not in ends and f not in derived and _is_excused(f, facts)]
    unmatched = [f for f in others if f not in derived and f not in excused]

    moved = [outcome for outcome in facts.outcomes if outcome.moves]
    quoted = tuple(
        outcome
        for outcome in moved
        if _gives_new_value(outcome, record, numerals, real)
        or _gives_distance(outcome, derived, min_digits=2 if outcome is moved[0] else 3)
    )
    quoting = Quoting.REAL
    if unmatched:
        claimed = [f for f in unmatched if _is_given_as_result(f, facts) and not facts.is_near(f)]
        telling = any(f.digits > 1 or f in ends for f in claimed)
        support = quoted or any(f.digits > 1 and (f in real or f.step < 1) for f in real + excused)
        quoting = Quoting.INVENTED if telling and not support else Quoting.MIXED
    elif len(numerals) >= MAX_NUMERALS or len({f.value for f in excused}) > _MAX_INCIDENTAL:
        quoting = Quoting.TOO_MANY
    elif crossed := [
        link
        for link in links
        if _is_crossed(link, facts, real, bool(quoted)) and not _joins_lists(link, numerals, facts)
    ]:
        quoting, unmatched = Quoting.CROSSED, list(crossed[0])
    elif untrue := first_untrue(reading):
        return Tally(Quoting.CONTRADICTED, (untrue,), quoted, bool(real))
    elif moved and not quoted:
        quoting = Quoting.NONE_MOVED
    return Tally(quoting, tuple(dict.fromkeys(f.text for f in unmatched)), quoted, bool(real))


def _is_given_as_result(numeral: Numeral, facts: Facts) -> bool:
    """Otherwise it may be a guess, a reading off a plot, or a measure of the student's own."""
    doubtful = numeral.count or numeral.rough or HEARSAY.search(numeral.clause)
    return bool(_is_named(numeral, facts) or _PLAIN_RESULT.match(numeral.clause)) and not doubtful


def _is_named(numeral: Numeral, facts: Facts) -> bool:
    words = words_of(numeral.clause)
    return any(outcome.name.heads.intersection(words) for outcome in facts.outcomes)


def _is_aside(link: Link, facts: Facts, real: list[Numeral]) -> bool:
    """Whether "A to B" is about something other than the rubric's results."""
    if link[1].times or (link[1].percent and link[0] not in real):
        return True
    if any(numeral in real for numeral in link):
        return all(f in real or (f.digits > 2 and facts.is_printed(f)) for f in link)
    return link[1].count or all(f.step < 1 or any(map(f.equals, facts.printed)) for f in link)


def _is_excused(numeral: Numeral, facts: Facts) -> bool:
    if numeral.times and _is_factor_of_result(numeral, facts):
        return False
    # A lesson's rows with one added or left out.
    rows = numeral.count and numeral.value > 10
    return facts.is_known(numeral) or (
        rows and any(abs(numeral.value - n) == 1 for n in facts.constants)
    )


def _is_factor_of_result(numeral: Numeral, facts: Facts) -> bool:
    """Unlike "I ran it 3 times", or "no longer 10 times" of a lesson's own `assert`."""
    said = not unread(numeral.clause) or _is_named(numeral, facts)
    return said and not (NEGATION.search(numeral.clause) or HEARSAY.search(numeral.clause))


def _pairs(facts: Facts, real: list[Numeral], is_factor: bool) -> Iterator[tuple[float, float]]:
    """What a student may have subtracted or divided: true values, or those quoted."""
    given = [o for o, n in facts.results if any(f.digits > 1 and o.is_stated(f, n) for f in real)]
    # Among all results, one is bound to have tripled. A factor is of those that the record gives.
    outcomes = given if is_factor and given else facts.outcomes
    yield from (move for outcome in outcomes for move in outcome.moves)
    yield from combinations(facts.knob.numbers, 2)
    # Results of two kinds, such as a count of steps and a cost, make a ratio only by chance.
    for (first, a), (second, b) in combinations(facts.scalars, 2):
        if first.name.is_like(second.name) and a % 1 and b % 1 and {first, second} <= {*outcomes}:
            yield a, b
    yield from pairwise(dict.fromkeys(numeral.value for numeral in real if numeral.digits > 1))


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


def _gives_distance(outcome: Outcome, derived: list[Numeral], min_digits: int) -> bool:
    """Many ratios can be formed, so two digits are believed only of the leading result."""
    precise = [numeral for numeral in derived if numeral.digits >= min_digits]
    return any(derives(numeral, *move) for numeral in precise for move in outcome.moves)


def _turned_into(first: Numeral, second: Numeral, facts: Facts) -> bool:
    for outcome in facts.outcomes:
        sides = quotable(outcome.before), quotable(outcome.after)
        pairs = [*zip(*sides, strict=False), *zip(sides[0][-1:], sides[1][-1:], strict=False)]
        if any(outcome.is_stated(first, a) and outcome.is_stated(second, b) for a, b in pairs):
            return True
    return False


def _joins_lists(link: Link, numerals: list[Numeral], facts: Facts) -> bool:
    """In `105/45 → 30/120`, the arrow does not lead from 45 to 30."""
    at = next(place for place, numeral in enumerate(numerals) if numeral is link[1])
    return any(
        all(_turned_into(numerals[i - size], numerals[i], facts) for i in range(at, at + size))
        for size in range(2, min(at, len(numerals) - at, 4) + 1)
    )


def _is_crossed(link: Link, facts: Facts, real: list[Numeral], is_backed: bool) -> bool:
    """Two real numerals that never turned into each other: reversed, or of different results."""
    first, second = link
    if first not in real or second not in real or _turned_into(first, second, facts):
        return False
    moves = [move for outcome in facts.outcomes for move in outcome.moves]
    # Beside real evidence, a clean model's result may well be compared with a changed one's.
    return not is_backed or any(
        first.states(old) or (first.states(new) and second.states(old)) for old, new in moves
    )
