"""One number before and after the change, and whether a record's number is it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from propcache import cached_property

from autograder.checks.experiment.facts import Outcome
from autograder.records.kinds import Kind as K
from autograder.records.numerals import BLOWN_UP
from autograder.records.statements import Names, Side, Value
from autograder.records.words import gains

UNITS = frozenset({"rows", "set", "size", "model"})
"""Names that need not be the result's own: "0.93 on the test set" is no number of rows."""
PARTS = frozenset({"train", "test", "validation"})

HUGE = 1e15
_UNMOVED = 5e-4
_ONE_DIGIT = 0.12
"""How far off a number of one digit may be: "3" is no rounding of 3.9."""


class Role(Enum):
    RESULT = auto()
    DERIVED = auto()
    """From the results: a gap between two, or an accuracy as a count."""
    KNOB = auto()
    FIXED = auto()
    """Another knob, or what the experiment must leave alone."""


@dataclass(frozen=True, eq=False)
class Measure:
    old: float
    new: float
    names: Names
    heads: Names = frozenset()
    """Those of its names that say what kind of thing it is."""
    outcome: Outcome | None = None
    role: Role = Role.DERIVED
    metres: float = 0
    """How long its unit is, if its title gives a length."""
    rtol: float = 0
    is_tally: bool = False
    """Whether it counts what was found: the items of a list, a yes or no, a tripped `assert`."""
    is_item: bool = False
    """Whether it is one of the items that a tally counts."""
    ends: tuple["Measure", ...] = ()
    """The two results that a gap lies between."""

    def at(self, side: Side) -> float:
        return self.new if side is Side.NEW else self.old

    @cached_property
    def moved(self) -> bool:
        return not math.isclose(self.old, self.new, rel_tol=_UNMOVED, abs_tol=1e-9)

    @cached_property
    def gain(self) -> int:
        """1 if more is better, -1 if less is, and 0 if that is not known."""
        better = self.outcome.quantity.better if self.outcome else None
        if better and self.role is Role.RESULT:
            return 1 if better == "higher" else -1
        signs = {gains()[head] for head in self.heads if head in gains()}
        return sum(signs)

    @cached_property
    def is_share(self) -> bool:
        return 0 <= self.old <= 1 and 0 <= self.new <= 1 and "loss" not in self.heads

    @cached_property
    def may_be_percent(self) -> bool:
        """Whether the notebook may have multiplied a share by 100."""
        is_count = self.old % 1 == self.new % 1 == 0 and self.gain < 1
        return max(self.old, self.new) <= 100 and not (self.metres or is_count)

    @property
    def is_duration(self) -> bool:
        return bool(self.heads & {"steps", "seconds"})

    @property
    def is_setting(self) -> bool:
        return self.role in (Role.KNOB, Role.FIXED)

    def sides_of(self, value: Value) -> set[Side]:
        """The runs in which it is this number."""
        return {side for side in Side if self.is_stated(value, side)}

    def is_stated(self, value: Value, side: Side) -> bool:
        """Whether a number has its sign, its unit and its digits."""
        number, numeral = self.at(side), value.numeral
        if numeral.value == BLOWN_UP:
            return self.role is Role.RESULT and not (self.is_item or abs(number) < HUGE)
        if math.isnan(number) or (numeral.percent and not (self.is_share or self.may_be_percent)):
            return False
        is_signed = numeral.value and K.MAGNITUDE not in value.marks
        if is_signed and (K.MINUS in value.marks) != (number < 0):
            return False
        if value.metres and self.metres:
            number *= self.metres / value.metres
        if value.bound:  # It must be true, and not far from the number.
            scale = 100 if numeral.percent and self.is_share else 1
            ratio = abs(number) * scale / (numeral.value or math.nan)
            return 1 <= ratio <= 2 if value.bound is K.UP else 1 / 2 <= ratio <= 1
        if K.POINTS in value.marks and self.is_share:
            numeral = replace(numeral, percent=True)
        if not (numeral.value or numeral.rough or K.ABOUT in value.marks):
            return abs(number) <= (numeral.step / 2 if numeral.step < 1 else 1e-6)
        if numeral.value in (1, 100) and self.is_share and not numeral.rough:
            share = numeral.value / 100 if numeral.percent or numeral.value > 1 else numeral.value
            return abs(number - share) <= min(numeral.step, 0.01) / 2
        if numeral.percent and self.is_share:
            numeral, number = replace(numeral, percent=False, count=True), 100 * number
        elif (
            self.may_be_percent
            and self.gain > 0
            and numeral.value < 1 < number
            and numeral.digits > 1
        ):
            number /= 100
        elif not self.is_share and numeral.value > 10 * abs(number) + numeral.step:
            return False  # Only a share may be written as a percentage without its sign.
        if self.ends and numeral.step < 1 and abs(number - numeral.value) <= numeral.step:
            return True  # Two rounded numbers differ by up to one more unit than the true ones.
        if numeral.digits < 2:
            is_near = not numeral.value or numeral.is_near(number, _ONE_DIGIT)
            is_rounded = numeral.rough or abs(abs(number) - numeral.value) <= 0.55 * numeral.step
            return numeral.states(number) and is_near and is_rounded
        return numeral.states(number) or (self.rtol > 0 and numeral.is_near(number, self.rtol))


def best_named(pool: Iterable[Measure], names: Names) -> list[Measure]:
    """Those that have some of the names, where no other has the same ones and more."""
    shared = {measure: names & measure.names for measure in pool}
    sets = set(shared.values())
    return [m for m, own in shared.items() if own and not any(own < other for other in sets)]


def preferring(measures: list[Measure], *likelier: Iterable[Measure]) -> list[Measure]:
    """Narrowed down by each in turn, as far as any are left."""
    for others in map(set, likelier):
        measures = [measure for measure in measures if measure in others] or measures
    return measures
