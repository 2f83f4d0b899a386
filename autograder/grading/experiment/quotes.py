"""Holds the numerals that a record quotes against the results of two runs. Pure arithmetic."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain, combinations, pairwise

from propcache import cached_property

from autograder.grading.agreement import agree
from autograder.records.numerals import MAX_NUMERALS, Numeral, numerals_in
from autograder.records.text import CHINESE, fold
from autograder.rubric.schema import Quantity
from autograder.runs import Observation
from autograder.values.compare import Rule, same
from autograder.values.forms import as_numbers, rows_of
from autograder.values.model import Value

AGREES = Rule(rtol=1e-3, atol=1e-6)
_UNMOVED = Rule(rtol=1e-4, atol=1e-9)
_SHORT = 16
"""Items of a longer vector are not quotable: almost any numeral would match one."""
_MAX_INCIDENTAL = 12
_NEAR = 0.02
_HUGE = 1e15
_BLEW_UP = re.compile(r"(?<![a-z])(?:nan|inf)(?![a-z])|infinit|overflow|diverg|∞|无穷|溢出|发散|爆")
_HEARSAY = re.compile(
    r"说|预计|预期|估计|猜|以为|[我的]预测|预测的|手算"
    r"|\b(?:said|says|expected|guess|thought|by hand|(?:i|ai|it) (?:had )?predicted)"
)
_PLAIN_RESULT = re.compile(
    r"[\W\d]*+(?:(?:the|model|test|new) |模型|测试集?|的|改后)*+"
    r"(?:$|误差|结果|损失|准确率|error|result|loss|accuracy)"
)
_LAST_WORD = re.compile(rf"([a-z][a-z0-9]++|[{CHINESE}]{{2}})[\W\d]*+$")


def numbers_in(value: Value) -> list[float]:
    numbers = as_numbers(value)
    return [] if numbers is None or numbers.size > _SHORT else numbers.ravel().tolist()


def quotable(value: Value) -> list[float]:
    """Its numbers and, for a list, how many items it has."""
    rows = rows_of(value)
    return numbers_in(value) + ([] if rows is None else [len(rows)])


@dataclass(frozen=True, eq=False)
class Outcome:
    """One result, with the knob at its old value and at its new one."""

    quantity: Quantity
    old: Observation
    new: Observation

    @property
    def before(self) -> Value:
        return self.old.value

    @property
    def after(self) -> Value:
        return self.new.value

    @cached_property
    def changed(self) -> bool:
        return not agree(self.new, self.old, _UNMOVED)

    @cached_property
    def moves(self) -> list[tuple[float, float]]:
        """A list that grew or shrank moves no number: words can describe it."""
        if not self.changed:
            return []
        before, after = numbers_in(self.before), numbers_in(self.after)
        pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
        return [(old, new) for old, new in pairs if not same(new, old, _UNMOVED)]

    def is_stated(self, numeral: Numeral, number: float) -> bool:
        """One of its numbers, to the precision written or within the rubric's tolerance."""
        return numeral.states(number) or (
            numeral.digits > 1 and numeral.is_near(number, self.quantity.rtol)
        )


class Finding(Enum):
    REAL = auto()
    INVENTED = auto()
    MIXED = auto()
    CROSSED = auto()
    NONE_MOVED = auto()
    TOO_MANY = auto()


@dataclass(frozen=True)
class Tally:
    finding: Finding
    unmatched: tuple[str, ...] = ()
    quoted: tuple[Outcome, ...] = ()
    """Those whose movement the record shows."""
    has_real: bool = False


@dataclass(frozen=True)
class Facts:
    """The numbers that an honest record may hold."""

    outcomes: Sequence[Outcome]
    knobs: Sequence[float]
    constants: Sequence[float] = ()
    """Of the lesson and the prediction. They are excused, and prove nothing."""
    find_printed: Callable[[], Sequence[float]] = tuple
    """Whatever else the notebook computed. Likewise. Dear to gather, and seldom needed."""

    @cached_property
    def printed(self) -> Sequence[float]:
        return self.find_printed()

    @cached_property
    def results(self) -> list[tuple[Outcome, float]]:
        return [(o, n) for o in self.outcomes for end in (o.before, o.after) for n in quotable(end)]

    @cached_property
    def scalars(self) -> list[float]:
        sides = [numbers_in(value) for o in self.outcomes for value in (o.before, o.after)]
        return list(dict.fromkeys(side[0] for side in sides if len(side) == 1))[:_SHORT]

    def is_knob(self, numeral: Numeral) -> bool:
        # Beside a depth of 1, "1.0" and "100%" are more likely an accuracy.
        dressed = numeral.value in (0, 1, 100) and (numeral.step < 1 or numeral.percent)
        return any(map(numeral.equals, self.knobs)) and not (dressed and self.is_result(numeral))

    def is_result(self, numeral: Numeral) -> bool:
        return any(outcome.is_stated(numeral, number) for outcome, number in self.results)

    def is_near(self, numeral: Numeral) -> bool:
        """Training on another machine ends a little elsewhere."""
        return any(numeral.is_near(number, _NEAR) for number in self.scalars)

    def is_printed(self, numeral: Numeral) -> bool:
        return any(map(numeral.states if numeral.digits > 2 else numeral.equals, self.printed))

    @cached_property
    def names(self) -> re.Pattern[str]:
        """What the results are called: `MAE`, for `test_mae` or "Test MAE (cm)"."""
        quantities = {outcome.quantity for outcome in self.outcomes}
        texts = (fold(text) for q in quantities for text in (q.probe, q.title.en, q.title.zh))
        found = (_LAST_WORD.search(re.sub(r"\([^()]*\)$", "", text)) for text in texts)
        words = (
            f"(?<![a-z]){word[1][:5]}" if word[1].isascii() else word[1] for word in found if word
        )
        return re.compile("|".join(words) or "(?!)")

    def is_given_as_result(self, numeral: Numeral) -> bool:
        """Otherwise it may be a guess, a reading off a plot, or a measure of the student's own."""
        named = self.names.search(numeral.clause) or _PLAIN_RESULT.match(numeral.clause)
        return bool(named) and not (
            numeral.count or numeral.rough or _HEARSAY.search(numeral.clause)
        )

    def is_known(self, numeral: Numeral) -> bool:
        lesson = any(map(numeral.equals, self.constants))
        return (
            self.is_knob(numeral) or self.is_result(numeral) or lesson or self.is_printed(numeral)
        )


Link = tuple[Numeral, Numeral]


def tally(record: str, facts: Facts) -> Tally:
    numerals = numerals_in(record, facts.is_known)
    links = [(a, b) for a, b in pairwise(numerals) if b.linked and not (a.casual or b.casual)]
    # A wrong knob value is judged, and charged, as that alone.
    about_knob = [link for link in links if any(map(facts.is_knob, link))]
    misstated = () if any(all(map(facts.is_knob, link)) for link in links) else about_knob[:1]
    claims = [f for f in numerals if not (f.casual or facts.is_knob(f) or f in chain(*misstated))]
    real = [numeral for numeral in claims if facts.is_result(numeral)]
    pairs = list(_pairs(facts, real))
    # "From A to B" says that both are results, so neither may pass as just any known number.
    ends = {f for link in links if not _is_aside(link, facts, real) for f in link}
    others = [numeral for numeral in claims if numeral not in real]
    derived = [f for f in others if f not in ends and any(_derives(f, *pair) for pair in pairs)]
    excused = [f for f in others if f not in ends and f not in derived and _is_excused(f, facts)]
    unmatched = [f for f in others if f not in derived and f not in excused]

    moved = [outcome for outcome in facts.outcomes if outcome.moves]
    quoted = tuple(
        outcome
        for outcome in moved
        if _gives_new_value(outcome, record, numerals, real)
        or _gives_distance(outcome, derived, min_digits=2 if outcome is moved[0] else 3)
    )
    finding = Finding.REAL
    if unmatched:
        claimed = [f for f in unmatched if facts.is_given_as_result(f) and not facts.is_near(f)]
        telling = any(f.digits > 1 or f in ends for f in claimed)
        support = quoted or any(f.digits > 1 and (f in real or f.step < 1) for f in real + excused)
        finding = Finding.INVENTED if telling and not support else Finding.MIXED
    elif len(numerals) >= MAX_NUMERALS or len({f.value for f in excused}) > _MAX_INCIDENTAL:
        finding = Finding.TOO_MANY
    elif crossed := [
        link
        for link in links
        if _is_crossed(link, facts, real, bool(quoted)) and not _joins_lists(link, numerals, facts)
    ]:
        finding, unmatched = Finding.CROSSED, list(crossed[0])
    elif moved and not quoted:
        finding = Finding.NONE_MOVED
    return Tally(finding, tuple(dict.fromkeys(f.text for f in unmatched)), quoted, bool(real))


def _is_aside(link: Link, facts: Facts, real: list[Numeral]) -> bool:
    """Whether "A to B" is about something other than the rubric's results."""
    if link[1].times or (link[1].percent and link[0] not in real):
        return True
    if any(numeral in real for numeral in link):
        return all(f in real or (f.digits > 2 and facts.is_printed(f)) for f in link)
    return link[1].count or all(f.step < 1 or any(map(f.equals, facts.printed)) for f in link)


def _is_excused(numeral: Numeral, facts: Facts) -> bool:
    # A lesson's rows with one added or left out.
    rows = numeral.count and numeral.value > 10
    return facts.is_known(numeral) or (
        rows and any(abs(numeral.value - n) == 1 for n in facts.constants)
    )


def _pairs(facts: Facts, real: list[Numeral]) -> Iterator[tuple[float, float]]:
    """What a student may have subtracted or divided: true values, or those quoted."""
    yield from (move for outcome in facts.outcomes for move in outcome.moves)
    yield from combinations(facts.knobs, 2)
    yield from combinations(facts.scalars, 2)
    yield from pairwise(dict.fromkeys(numeral.value for numeral in real if numeral.digits > 1))


def _derives(numeral: Numeral, old: float, new: float) -> bool:
    """Whether it is their difference, their ratio, or the change as a share or a multiple."""
    gap = abs(new - old)
    factors = [a / b for a, b in ((new, old), (old, new)) if b]
    growth = [gap / old] if old else []
    if numeral.times:
        return any(map(numeral.states, factors + growth))
    if numeral.percent:
        shares = [*factors, *growth, gap, gap / 100]
        return any(replace(numeral, percent=False).states(100 * share) for share in shares)
    # Two rounded numerals differ by up to one more unit than the true ones.
    if numeral.states(gap) or (numeral.step < 1 and abs(numeral.value - gap) <= numeral.step):
        return True
    return numeral.step < 1 and any(map(numeral.states, factors))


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
    return any(_derives(numeral, *move) for numeral in precise for move in outcome.moves)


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
