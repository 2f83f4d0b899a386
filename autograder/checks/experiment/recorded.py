"""Whether a record gives the real values of the knob."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from propcache import cached_property

from autograder.checks.experiment.facts import Facts, Outcome, numbers_in
from autograder.checks.experiment.knobs import Turn
from autograder.checks.experiment.reading import Reading, Span
from autograder.checks.finding import Cause, Finding, found
from autograder.messages import Message
from autograder.records.numerals import Numeral, numerals_in
from autograder.records.text import wording
from autograder.values.model import Value

_MAX_WHOLE_NUMBERS = 8

IsResult = Callable[[Numeral], bool]


@dataclass(frozen=True)
class Recorded:
    """A text's numerals, seen as statements about one turn."""

    turn: Turn
    text: str
    numerals: list[Numeral]

    @classmethod
    def of(
        cls,
        turn: Turn,
        text: str,
        is_result: IsResult = lambda _: False,
        others: Container[Span] = (),
    ) -> "Recorded":
        """`others` are known to say nothing about the knob."""
        ends = [n for end in turn.ends for value in end for n in numbers_in(value)]
        unchanged = [number for number in turn.numbers if number not in ends]
        numerals: list[Numeral] = []
        linked = after_setting = after_result = False
        for numeral in numerals_in(
            text, lambda f: any(map(f.equals, turn.numbers)), turn.spellings
        ):
            linked = linked or (numeral.linked and not after_result)
            if any(map(numeral.equals, unchanged)):  # The 50 in (50, 350) → (50, 900).
                continue
            is_setting = any(map(numeral.equals, ends))
            # Results have an old and a new value too, and a round setting may resemble one.
            claimed = is_setting or (after_setting and linked and numeral.step >= 1)
            after_result = not claimed and numeral.digits > 1 and is_result(numeral)
            after_result |= numeral.span in others
            if not after_result:
                numerals.append(replace(numeral, linked=linked))
            linked, after_setting = False, is_setting
        return cls(turn, text, numerals)

    def mentions(self, value: Value) -> bool:
        if numbers := numbers_in(value):
            return all(any(_is(numeral, n) for numeral in self.numerals) for n in numbers)
        return wording(str(value)) in wording(self.text)

    def is_old(self, numeral: Numeral) -> bool:
        return any(_is(numeral, n) for old, _ in self.turn.ends for n in numbers_in(old))

    def is_new(self, numeral: Numeral) -> bool:
        return any(_is(numeral, n) for _, new in self.turn.ends for n in numbers_in(new))

    @property
    def has_old(self) -> bool:
        return all(self.mentions(old) for old, _ in self.turn.ends)

    @property
    def has_new(self) -> bool:
        return all(self.mentions(new) for _, new in self.turn.ends)

    @property
    def is_complete(self) -> bool:
        return self.has_old and self.has_new

    @cached_property
    def links(self) -> list[tuple[Numeral, Numeral]]:
        return [(a, b) for a, b in pairwise(self.numerals) if b.linked]

    @property
    def is_explicit(self) -> bool:
        return any(self.is_old(a) and self.is_new(b) for a, b in self.links)

    @property
    def conflict(self) -> str | None:
        """A change that the text states, and that is not this one."""
        for first, second in self.links:
            if self.is_old(first) or self.is_new(second) or first.called_old or second.called_new:
                return f"{first.text} → {second.text}"
            if self.is_new(first) and self.is_old(second):
                return f"{first.text} → {second.text}"
        wrong = (f for f in self.numerals if f.called_new and not (self.is_new(f) or f.casual))
        return next((numeral.text for numeral in wrong), None)


def _is(numeral: Numeral, number: float) -> bool:
    """A setting is typed, not measured, so only one like 1/3 may be rounded."""
    near = numeral.step < 1 and abs(numeral.value - abs(number)) < 0.011 * abs(number)
    return numeral.equals(number) or (near and numeral.states(number))


def judge_values(
    turn: Turn, record: str, elsewhere: str = "", outcomes: Sequence[Outcome] = ()
) -> Finding:
    """`elsewhere` is the rest of the student's record, which may supply an omitted value."""
    facts = Facts(outcomes, turn.setting)
    reading = Recorded.of(turn, record, facts.is_result)
    passed = found(Cause.RIGHT, Message("experiment-values-real", **turn.words))
    if reading.is_explicit or (whole := Reading(record, facts)).gives_change:
        return passed
    reading = Recorded.of(turn, whole.text, facts.is_result, whole.other_numerals)
    if stated := reading.conflict or whole.swapped_values:
        if reading.is_complete:
            return found(
                Cause.UNCLEAR, Message("experiment-values-mixed", stated=stated, **turn.words)
            )
        return found(Cause.WRONG, Message("experiment-values-wrong", stated=stated, **turn.words))
    # Among many small whole numbers, some are bound to be the right ones.
    strays = {f.value for f in reading.numerals if f.step >= 1 and not (f.linked or f.count)}
    if reading.is_complete and len(strays) <= _MAX_WHOLE_NUMBERS:
        return passed
    # "1800, 600" where 900 ran must not be rescued by a prediction that names 900.
    only_old = reading.has_old and not reading.has_new
    if not reading.is_complete and not only_old and Recorded.of(turn, elsewhere).is_explicit:
        return passed
    return found(Cause.UNCLEAR, Message("experiment-values-unclear", **turn.words))
