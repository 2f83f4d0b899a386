"""Several answers under the student's own names, each of them off, may come from one slip.

If that slip is in a step that no check covers, there is nothing to repair it with. The first of
the answers is charged, and the teacher decides on those that share a statement with it.
"""

from collections.abc import Iterator, Mapping

from autograder.checks.agreement import agree
from autograder.checks.finding import Cause, Finding
from autograder.checks.value import ValueCheck
from autograder.flow import Step
from autograder.grading.search.after_slips import unfound_checks
from autograder.grading.search.progress import Progress, call_in
from autograder.grading.search.survey import Held
from autograder.messages import Message
from autograder.values.compare import Rule
from autograder.values.forms import as_numbers

_NEAR = (Rule(0.01, 0), Rule(0.05, 0), Rule(0.25, 0))
_ANY_NUMBERS = Rule(0, 1e300)


def doubt_near_misses(progress: Progress, findings: Mapping[str, Finding]) -> None:
    observed = progress.so_far()
    lost = [
        check
        for check in unfound_checks(progress)
        if findings[check.id].cause is Cause.MISSING and check.id not in progress.doubts
    ]
    if len(lost) < 2:
        return
    sure = (
        check for check in progress.checks if not (check.id in progress.doubts or call_in(check))
    )
    right = (check for check in sure if findings[check.id].cause is Cause.RIGHT)
    cleared = {step for check in right for step in observed.feeders(check, findings[check.id])}
    suspects: set[Step] = set()
    taken: set[str | None] = set()
    for check in lost:
        for held in (each for each in _near(check, progress) if each.seen.wire not in taken):
            if steps := _behind(held, progress) - cleared:
                break
        else:
            continue
        taken.add(held.seen.wire)
        if steps & suspects:
            progress.doubts[check.id] = (Message("search-near-miss", place=held.place.words),)
        suspects |= steps


def _near(check: ValueCheck, progress: Progress) -> Iterator[Held]:
    """Values that are close to the answer, the closest first; then shown results of its form."""
    survey, claimed, answers = progress.survey, progress.claimed, progress.answers(check)
    others = [a for other in progress.checks if other is not check for a in progress.answers(other)]
    results = [each for each in survey.shown if not (each.is_read_off or each.is_given)]
    variables = [each for each in survey.held if each.variable not in claimed]
    measures = [each for each in reversed(results) if _is_measured(each)]
    for rule, values in (
        *((near, variables + results) for near in _NEAR),
        (_ANY_NUMBERS, measures),
    ):
        for each in values:
            if any(agree(each.seen, answer, rule) for answer in answers) and not any(
                agree(each.seen, answer, check.rule) for answer in others
            ):
                yield each


def _is_measured(held: Held) -> bool:
    """A size or a count is shown for many reasons."""
    numbers = as_numbers(held.seen.value)
    return numbers is not None and bool((numbers != numbers.round()).any())


def _behind(held: Held, progress: Progress) -> set[Step]:
    """The student's own statements that a value is computed with."""
    flow = progress.observed.flow
    last = [
        s for s in flow.in_cell(held.place.cell) if not held.variable or held.variable in s.makes
    ]
    steps = {earlier for step in last for earlier in flow.before(step)}
    return {step for step in steps if progress.observed.is_own(step) and not step.is_typed_in}
