"""Finds an answer among the numbers that a cell printed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.checks.agreement import agree
from autograder.checks.value import ValueCheck
from autograder.grading.found import Place, Printed, printed_in
from autograder.grading.search.candidates import (
    MAX_PLACES,
    NEAR_TOLERANCES,
    POWERS,
    Candidate,
    is_near,
    power_of_ten,
)
from autograder.grading.search.stated import is_stated
from autograder.grading.search.survey import MAX_PARTS, Survey
from autograder.runs import Observation
from autograder.values.forms import as_numbers

_SURE_DIGITS = 4
_MAX_NUMBERS_IN_A_LINE = 4


def in_outputs(check: ValueCheck, answer: Observation, survey: Survey) -> Iterator[Candidate]:
    wanted = as_numbers(answer.value)
    if wanted is None or not 0 < wanted.size <= MAX_PARTS or wanted.ndim > 1:
        return
    given = (each for each in survey.shown if each.is_given and not each.is_read_off)
    own = {step.cell for step in survey.own_steps}
    own -= {each.place.cell for each in given if agree(each.seen, answer, check.rule)}
    printed = {cell.number: printed_in(cell) for cell in survey.run.cells if cell.number in own}
    tolerance = check.rule.atol + check.rule.rtol * float(abs(wanted).min())

    def is_precise(number: Printed) -> bool:
        """A task may ask for two decimals, and its check then allows for that."""
        return number.digits >= _SURE_DIGITS or 0 < number.rounding <= 1.001 * tolerance

    # A cell's output counts as a container does: beyond a few numbers, it may be a list of tries.
    precise = {cell: sum(map(is_precise, numbers)) for cell, numbers in printed.items()}
    few = sum(count for count in precise.values() if count <= MAX_PARTS) <= MAX_PLACES
    for cell, numbers in printed.items():
        for place, part in _places(cell, numbers, wanted.size):
            ratio = part[0].value / (wanted.item(0) or 1)
            if not all(number.digits >= 2 or is_precise(number) for number in part):
                continue
            if not any(is_near(ratio, power) for power in (1, *POWERS)):
                continue
            seen = place.values(survey.run)[0]
            if agree(seen, answer, check.rule):
                # A short number gets no room for its rounding beyond what the check gives.
                holds = min(number.digits for number in part) >= _SURE_DIGITS or (
                    any(map(is_precise, part))
                    and agree(replace(seen, rounding=0), answer, check.rule)
                )
                # Libraries print counts unasked, as `info()` does that of the rows.
                is_clear = (
                    precise[cell] <= MAX_PARTS * wanted.size and survey.observed.moves(check)
                ) or bool(is_stated(check, cell, survey.observed))
                gaps = (abs(number.value - part[0].value) for number in numbers)
                near = sum(gap <= NEAR_TOLERANCES * tolerance for gap in gaps)
                many = precise[cell] > 2 * wanted.size and near > 1
                yield Candidate(place, few and holds and is_clear, is_one_of_many=many)
            elif place.every == 1 and (scale := power_of_ten(seen, answer, check.rule)):
                yield Candidate(place, sure=False, scale=scale)


def _places(
    cell: int, numbers: Sequence[Printed], count: int
) -> Iterator[tuple[Place, Sequence[Printed]]]:
    """A loop may print a setting beside each score, so every second number is tried too."""
    for every in range(1, 1 + (_MAX_NUMBERS_IN_A_LINE if count > 2 else 1)):
        for first in range(len(numbers) - (count - 1) * every):
            # A loop may print more lines on other data, so late numbers are counted from the end.
            index = first if 2 * first < len(numbers) else first - len(numbers)
            place = Place(cell, first=index, count=count, every=every)
            yield place, numbers[first : first + count * every : every]
