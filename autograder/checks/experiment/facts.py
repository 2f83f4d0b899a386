"""What two runs really gave: all the numbers that an honest record may hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from propcache import cached_property

from autograder.checks.agreement import agree
from autograder.records.numerals import Numeral, Spellings
from autograder.runs import Observation
from autograder.tables import Quantity
from autograder.values.compare import Rule, same
from autograder.values.forms import as_numbers, rows_of
from autograder.values.model import Value

AGREES = Rule(rtol=1e-3, atol=1e-6)
_UNMOVED = Rule(rtol=1e-4, atol=1e-9)
_SHORT = 16
"""Items of a longer vector are not quotable: almost any numeral would match one."""
_NEAR = 0.02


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


@dataclass(frozen=True)
class Setting:
    """The knob, as a record speaks of it."""

    numbers: Sequence[float] = ()
    """Of its old and its new value."""
    moves: Sequence[tuple[float, float]] = ()
    titles: Sequence[str] = ()
    """In each language, and in code."""
    spellings: Spellings = ()
    """A value such as "rbf" or None is read as a number that stands in for it."""


@dataclass(frozen=True)
class Facts:
    """The numbers that an honest record may hold."""

    outcomes: Sequence[Outcome]
    knob: Setting
    constants: Sequence[float] = ()
    """Of the lesson and the prediction. They are excused, and prove nothing."""
    find_printed: Callable[[], Sequence[float]] = tuple
    """Whatever else the notebook computed. Likewise. Dear to gather, and seldom needed."""
    starter: str = ""
    """Its text, which holds the lesson's own words."""
    unmoved: Sequence[Outcome] = ()
    """The other knobs, and what the experiment must leave alone."""
    asserts: Sequence[tuple[bool, bool]] = ((False, False),)
    """Whether each tripped, before and after, in the cells where any did."""
    find_printed_moves: Callable[[], Sequence[tuple[float, float]]] = tuple
    """Old and new, of the numbers that both runs printed in the same place, and that differ."""
    output: str = ""
    """What the notebook printed."""

    @cached_property
    def printed(self) -> Sequence[float]:
        return self.find_printed()

    @cached_property
    def results(self) -> list[tuple[Outcome, float]]:
        return [(o, n) for o in self.outcomes for end in (o.before, o.after) for n in quotable(end)]

    @cached_property
    def scalars(self) -> list[tuple[Outcome, float]]:
        sides = [(o, numbers_in(value)) for o in self.outcomes for value in (o.before, o.after)]
        return list(dict.fromkeys((o, side[0]) for o, side in sides if len(side) == 1))[:_SHORT]

    def is_knob(self, numeral: Numeral) -> bool:
        # Beside a depth of 1, "100%" is more likely an accuracy.
        dressed = numeral.value in (0, 1, 100) and numeral.percent
        return any(map(numeral.equals, self.knob.numbers)) and not (
            numeral.times or (dressed and (numeral.casual or self.is_result(numeral)))
        )

    def is_result(self, numeral: Numeral) -> bool:
        if numeral not in self._is_result:
            self._is_result[numeral] = any(
                o.is_stated(numeral, number) for o, number in self.results
            )
        return self._is_result[numeral]

    @cached_property
    def _is_result(self) -> dict[Numeral, bool]:
        return {}

    def is_near(self, numeral: Numeral) -> bool:
        """Training on another machine ends a little elsewhere."""
        return any(numeral.is_near(number, _NEAR) for _, number in self.scalars)

    def is_rescaled(self, numeral: Numeral) -> bool:
        """Whether it has a result's digits, as "5.56 billion" has."""
        numbers = (number for _, number in self.scalars if numeral.digits > 2)
        return any(numeral.states(n * 10.0**power) for n in numbers for power in range(-12, 13))

    def is_printed(self, numeral: Numeral) -> bool:
        return any(map(numeral.states if numeral.digits > 2 else numeral.equals, self.printed))

    def is_known(self, numeral: Numeral) -> bool:
        lesson = any(map(numeral.equals, self.constants))
        return (
            self.is_knob(numeral) or self.is_result(numeral) or lesson or self.is_printed(numeral)
        )
