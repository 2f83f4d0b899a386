"""A statement of a record, with what its names and its numbers were found to be."""

import math
from dataclasses import dataclass, field, replace

from autograder.checks.experiment.measures import Measure
from autograder.records.kinds import Kind as K
from autograder.records.statements import Side, Statement, Value

Subject = list[Measure]
"""All that one name may mean."""

_ONE_DIGIT = 0.12
"""How far off a number of one digit may be: "3" is no rounding of 3.9."""


@dataclass(eq=False)
class Tie:
    """A number that is a result."""

    value: Value
    measure: Measure
    sides: set[Side]
    """The runs in which the result is this number."""
    said: Side | None
    """The run that the record gives it to."""


@dataclass(eq=False)
class Claim:
    statement: Statement
    topic: list[Subject]
    """What the record was last speaking of."""
    before: "Claim | None" = field(repr=False)
    after: "Claim | None" = field(default=None, repr=False)
    phrases: list[list[str]] = field(default_factory=list)
    """The names of each subject, with those that they share."""
    subjects: list[Subject] = field(default_factory=list)
    rivals: list[Subject] = field(default_factory=list)
    is_named: bool = False
    """Whether it names its subjects itself, and does not take them from the topic."""
    names_a_result: bool = False
    """Whether it says what is measured, and not only of what: "test accuracy", not "the tree"."""
    about_knob: bool = False
    side: Side | None = None
    """The run that it speaks of."""
    # Each of its numbers is in one of these lists.
    ties: list[Tie] = field(default_factory=list)
    settings: list[Value] = field(default_factory=list)
    amounts: list[Value] = field(default_factory=list)
    """How much something moved, or how far it is from its rival."""
    denied: list[Value] = field(default_factory=list)
    strays: list[Value] = field(default_factory=list)

    @property
    def is_misnamed(self) -> bool:
        """Whether it has names that no result has together."""
        return bool(self.phrases) and not (self.is_named or self.about_knob)

    @property
    def measures(self) -> list[Measure]:
        return [measure for subject in self.subjects for measure in subject]


def states(value: Value, measure: Measure, side: Side) -> bool:
    """Whether a number has the sign, the unit and the digits of a result."""
    number, numeral = measure.at(side), value.numeral
    if math.isnan(number) or (numeral.percent and not measure.is_share):
        return False
    if (
        (K.MINUS in value.marks) != (number < 0)
        and numeral.value
        and K.MAGNITUDE not in value.marks
    ):
        return False
    if value.metres and measure.metres:
        number *= measure.metres / value.metres
    if value.bound:  # It must be true, and not far from the number.
        ratio = abs(number) * (100 if numeral.percent else 1) / (numeral.value or math.nan)
        return 1 <= ratio <= 2 if value.bound is K.UP else 1 / 2 <= ratio <= 1
    if K.POINTS in value.marks and measure.is_share:
        numeral = replace(numeral, percent=True)
    if numeral.value in (0, 1, 100) and measure.is_share and not numeral.rough:
        share = numeral.value / 100 if numeral.percent or numeral.value > 1 else numeral.value
        return abs(number - share) <= min(numeral.step, 0.01) / 2
    if not measure.is_share and numeral.value > 10 * abs(number) + numeral.step:
        return False  # Only a share may be written as a percentage without its sign.
    if "gap" in measure.heads and numeral.step < 1 and abs(number - numeral.value) <= numeral.step:
        return True  # Two rounded numbers differ by up to one more unit than the true ones.
    if numeral.digits < 2:
        return numeral.states(number) and (not numeral.value or numeral.is_near(number, _ONE_DIGIT))
    return numeral.states(number) or (measure.rtol > 0 and numeral.is_near(number, measure.rtol))


def side_of(value: Value) -> Side | None:
    """The run that its own words give a number to."""
    marks = value.marks
    if marks & {K.FROM, K.NOT} or (K.OLD in marks and K.NEW not in marks):
        return Side.OLD
    return Side.NEW if marks & {K.NEW, K.TO} else None
