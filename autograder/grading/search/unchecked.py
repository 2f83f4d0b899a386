"""Several answers under the student's own names, each of them off, may come from one slip.

If that slip is in a step that no check covers, the search is made again with the step put right.
Of the answers that are then still not found, the first is charged, and the teacher decides on those
that share a statement with it.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice

from autograder.checks.agreement import agree
from autograder.checks.finding import Cause, Finding
from autograder.checks.value import ValueCheck
from autograder.flow import Flow, Step
from autograder.grading.fixes import Fix
from autograder.grading.found import Place
from autograder.grading.judge import judge
from autograder.grading.obstacles import placed_nodes
from autograder.grading.repair import differing
from autograder.grading.search.after_slips import found_once_repaired, unfound_checks
from autograder.grading.search.progress import Progress, call_in, looking_at
from autograder.grading.search.survey import Held
from autograder.grading.twins import fix_for, likeness
from autograder.messages import Message
from autograder.values.compare import Rule
from autograder.values.forms import as_numbers

_NEAR = (Rule(0.01, 0), Rule(0.05, 0), Rule(0.25, 0))
_ANY_NUMBERS = Rule(0, 1e300)
_EXTRA_STEPS = (
    {"log", "log1p", "log2", "log10", "exp", "expm1"},
    {"dropna"},
    {"drop_duplicates"},
    {"clip"},
)
"""Each changes data and keeps its form, so the code still runs without it."""
_SLIPS = (Cause.WRONG, Cause.RAISED, Cause.OUR_MACHINE)
_ITEM = re.compile(r"\[\d+\]$")
_ALIKE = 0.5
_MAX_TRIES = 3


def find_after_an_unchecked_slip(progress: Progress) -> None:
    if len(lost := _lost(progress)) < 2:
        return
    suspects = _suspects(lost, progress)
    if not progress.key.solution:  # Only grading can try a repair, and tell who is charged.
        for check in (check for check in lost if _may_come_right(check, suspects, progress)):
            progress.doubts[check.id] = (Message("search-near-misses"),)
        return
    repairs = chain(_without_an_extra_step(suspects, progress), _twins(suspects, lost, progress))
    for fixes in islice(repairs, _MAX_TRIES):
        _, found = found_once_repaired(fixes, progress.names, lost, progress)
        found = {name: _as_it_was_then(place) for name, place in found.items()}
        progress.keep_watching(found.values())
        there = progress.so_far()
        causes = (judge(c, looking_at(c, found[c.id], there)).cause for c in lost if c.id in found)
        if any(cause in _SLIPS for cause in causes):
            progress.places |= found
            progress.after_a_slip |= found.keys()
            progress.repairs = dict.fromkeys(found, fixes)
            return


def _lost(progress: Progress) -> list[ValueCheck]:
    observed = progress.so_far()
    return [c for c in unfound_checks(progress) if judge(c, observed).cause is Cause.MISSING]


def _suspects(lost: list[ValueCheck], progress: Progress) -> list[Step]:
    """The student's statements behind a near miss, or behind an exception that stopped others."""
    observed = progress.observed
    near = {each.place: each for check in lost for each in _near(check, progress)}
    steps = {step for each in near.values() for step in _behind(each, progress)}
    for failure in observed.failures.first_causes:
        steps.update(filter(observed.is_own, (*observed.flow.before(failure.step), failure.step)))
    return sorted(steps, key=observed.flow.position)


def _may_come_right(check: ValueCheck, suspects: list[Step], progress: Progress) -> bool:
    """Whether what is made from the suspects has the answer's form, or was never computed."""
    observed, survey = progress.observed, progress.survey
    later = {step for step in observed.flow.after(suspects) if not step.makes & progress.claimed}
    later = {s for s in later if observed.is_own(s) and not s.makes & observed.lesson.names}
    alike = (
        each
        for each in (*survey.held, *survey.shown)
        if any(agree(each.seen, answer, _ANY_NUMBERS) for answer in progress.answers(check))
    )
    return bool(later & observed.failures.stopped.keys()) or any(
        later.intersection(_making(each, progress)) for each in alike
    )


def _as_it_was_then(place: Place) -> Place:
    """A name may be used again, and its last value is then not the one to call wrong."""
    if not place.probe or place.probe.after or place.probe.setup:
        return place
    return replace(place, probe=place.probe._replace(after=(place.cell, 0)))


def _without_an_extra_step(suspects: list[Step], progress: Progress) -> Iterator[tuple[Fix, ...]]:
    """Leaves out an operation that the solution does without, wherever the student has it."""
    assert progress.key.solution
    observed, solution = progress.observed, progress.key.solution.flow()
    for names in _EXTRA_STEPS:
        if any(_calls(s, names) for s in suspects) and not any(
            _calls(step, names) for step in solution.steps
        ):
            own = filter(observed.is_own, reversed(observed.flow.steps))  # The last is blamed.
            yield tuple(
                Fix(step, wraps=tuple((step.cell, function, "skipped") for function in functions))
                for step in own
                if (functions := _calls(step, names))
            )


def _calls(step: Step, names: set[str]) -> list[ast.expr]:
    called = (node.func for node in placed_nodes(step) if isinstance(node, ast.Call))
    return [f for f in called if isinstance(f, ast.Attribute) and f.attr in names]


def _twins(
    suspects: list[Step], lost: list[ValueCheck], progress: Progress
) -> Iterator[tuple[Fix, ...]]:
    """Puts in one of the solution's unchecked statements that several answers are made from."""
    observed, solution = progress.observed, progress.key.solution
    assert solution
    flow, feeders = solution.flow(), [solution.feeders(check) for check in lost]
    repairs = []
    for at, twin in enumerate(flow.steps):
        is_open = not (twin.is_import or twin.makes & observed.lesson.names)
        is_shared = sum(twin in steps for steps in feeders) > 1
        if is_open and is_shared:
            fixes = (
                fix_for(step, step.makes, observed.flow, flow, tuple(flow.steps[: at + 1]), aliases)
                for step, aliases in _in_place_of(twin, suspects, progress)
                if step.text != twin.text
            )
            repairs.append([fix for fix in fixes if fix and fix.replaced == (twin,)])
    wrong = differing([*chain(*repairs)], observed)
    return (tuple(reversed(fixes)) for fixes in repairs if any(fix in wrong for fix in fixes))


def _in_place_of(
    twin: Step, suspects: list[Step], progress: Progress
) -> list[tuple[Step, dict[str, str]]]:
    """The first statement to make each of its names, or else the one that is most like it."""
    first = {name: step for step in reversed(suspects) for name in step.replaces & twin.replaces}
    if first:
        return [(step, {}) for step in suspects if step in first.values()]
    names, claimed = _targets(twin), progress.claimed | progress.observed.lesson.names
    fitting = (
        step
        for step in suspects
        if len(_targets(step)) == len(names) > 0 and step.is_definition == twin.is_definition
        if not step.makes & claimed and likeness(step, twin) >= _ALIKE
    )
    step = max(fitting, key=lambda each: likeness(each, twin), default=None)
    repeats = (each for each in suspects if step and each.text == step.text)
    return [(each, dict(zip(names, _targets(each), strict=True))) for each in repeats]


def _targets(step: Step) -> list[str]:
    match step.nodes:
        case [ast.Assign([ast.Tuple(parts)])]:
            return [ast.unparse(part) for part in parts]
    return sorted(step.replaces)


def doubt_near_misses(progress: Progress, findings: Mapping[str, Finding]) -> None:
    observed = progress.so_far()
    lost = [check for check in _lost(progress) if check.id not in progress.doubts]
    if len(lost) < 2:
        return
    sure = (
        check for check in progress.checks if not (check.id in progress.doubts or call_in(check))
    )
    right = (check for check in sure if findings[check.id].cause is Cause.RIGHT)
    cleared = {step for check in right for step in observed.feeders(check, findings[check.id])}
    # Rows that were shuffled in place are right for one answer, and in another order for the next.
    cleared -= {step for step in cleared if _shuffles_in_place(step, observed.flow)}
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


def _shuffles_in_place(step: Step, flow: Flow) -> bool:
    drawn = {name for each in flow.before(step) if each.is_random for name in each.makes}
    is_drawn = step.is_random or bool(step.reads & drawn - step.makes)
    return is_drawn and bool(step.makes & step.reads)


def _near(check: ValueCheck, progress: Progress) -> Iterator[Held]:
    """Values that are close to the answer, the closest first; then shown results of its form."""
    survey, claimed, answers = progress.survey, progress.claimed, progress.answers(check)
    others = [a for other in progress.checks if other is not check for a in progress.answers(other)]
    results = [each for each in survey.shown if not (each.is_read_off or each.is_given)]
    results = [each for each in results if each.place not in progress.places.values()]
    variables = [each for each in survey.held if each.variable not in claimed]
    measures = [each for each in reversed(results) if _is_measured(each)]
    # Among the items of a series, some are close by chance.
    alone = [each for each in variables + results if not _ITEM.search(each.place.name)]
    for rule, values in (
        *((near, values) for values in (alone, variables + results) for near in _NEAR),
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
    steps = {earlier for step in _making(held, progress) for earlier in flow.before(step)}
    return {step for step in steps if progress.observed.is_own(step) and not step.is_typed_in}


def _making(held: Held, progress: Progress) -> list[Step]:
    steps = progress.observed.flow.in_cell(held.place.cell)
    return [step for step in steps if not held.variable or held.variable in step.makes]
