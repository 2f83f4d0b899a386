"""Finds a value in another variable, inside one, or in what a cell printed."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from autograder.checks.agreement import agree
from autograder.checks.base import DEFAULT_RULE
from autograder.checks.value import ValueCheck
from autograder.grading.found import Place, printed_in, renamed
from autograder.grading.observed import Observed
from autograder.grading.search.progress import (
    Progress,
    call_in,
    is_right_at,
    looking_at,
    on_each_data,
)
from autograder.grading.search.survey import MAX_PARTS, Held, Survey, parts_of, sizes_of
from autograder.runs import Observation, Probe
from autograder.source import names_bound, notebook_names
from autograder.values.codec import encode
from autograder.values.compare import Rule, same
from autograder.values.forms import as_numbers
from autograder.values.model import Value

_MAX_CANDIDATES = 12
_MAX_VARIABLES = 60
_MAX_PLACES = 100
"""Among more values of the answer's size, one could be right by trying them all."""
_SURE_DIGITS = 4
_POWERS = (100, 0.01, 10, 0.1, 1e3, 1e-3, 1e4, 1e-4, 1e6, 1e-6)


class Candidate(NamedTuple):
    place: Place
    sure: bool = True
    """If it is borne out, that is proof enough."""
    scale: float = 1
    """What it has to be divided by."""


def name_the_data(progress: Progress) -> None:
    """Gives a lacking name to the variable that has the solution's value of it."""
    observed = progress.observed
    whole = [held for held in progress.survey.held if held.place.name == held.variable]
    for rule in (DEFAULT_RULE, replace(DEFAULT_RULE, any_order=True)):
        for name, value in progress.solution_values:
            if name not in progress.names and name not in observed.original_knobs:
                taken = {*progress.names.values(), *observed.lesson.names}
                free = (held for held in whole if held.variable not in taken)
                if match := next((held for held in free if agree(held.seen, value, rule)), None):
                    progress.names[name] = match.variable


def find_values(progress: Progress) -> None:
    waiting = [check for check in progress.wanted if check.id not in progress.places]
    tries = {check.id: list(dict.fromkeys(_candidates(check, progress))) for check in waiting}
    observed = progress.so_far(*(each.place for found in tries.values() for each in found))
    for check in waiting:
        candidates = sorted(tries[check.id], key=lambda each: not each.sure)
        right = (each for each in candidates if _holds(check, each, observed))
        wrong = (each for each in candidates if _is_known_mistake(check, each, observed, progress))
        if chosen := next(right, None) or next(wrong, None):
            progress.accept(
                check, chosen.place, sure=chosen.sure and not progress.is_answered(check)
            )
            if chosen.place.probe and chosen.scale == 1 and not check.section:
                progress.names |= _names_between(check.probes["subject"], chosen.place.probe)


def _candidates(check: ValueCheck, progress: Progress) -> Iterator[Candidate]:
    subject, survey, lesson = check.probes["subject"], progress.survey, progress.observed.lesson
    if (translated := renamed(subject, progress.names)) != subject:
        own = sorted(notebook_names(translated.expression, subject.setup))
        cell = max((step.cell for step in survey.own_steps if step.makes & set(own)), default=0)
        yield Candidate(Place(cell, translated, name=", ".join(own)))
    lacking = notebook_names(check.probe, check.setup) & progress.lacking - progress.names.keys()
    if len(lacking) == 1 and not check.probe.isidentifier() and not call_in(check):
        # The probe does something with the variable, such as asking a model to predict.
        free = survey.variables.keys() - lesson.names - names_bound(check.setup)
        for name in sorted(free, key=lambda n: (survey.variables[n], n))[-_MAX_VARIABLES:]:
            probe = renamed(subject, progress.names | {min(lacking): name})
            yield Candidate(Place(survey.variables[name], probe, name=name))
    if check.setup:
        return
    held = [each for each in survey.held if each.place.probe != subject]
    if answered := progress.is_answered(check):
        # What the student's answer was made from is no second answer.
        steps = progress.observed.feeders(check, progress.findings[check.id])
        used = lesson.names.union(*(step.makes for step in steps))
        held = [each for each in held if each.variable not in used]
    # Who uses the rubric's name for two answers is held to the section of each.
    if section := not lacking and progress.observed.section(check):
        held = [each for each in held if each.place.cell in section]
    for answer in progress.answers(check):
        found = [*_in_variables(check, answer, held)]
        found += [] if answered or section else _in_outputs(check, answer, survey)
        yield from sorted(found, key=lambda each: not each.sure)[:_MAX_CANDIDATES]


def _holds(check: ValueCheck, candidate: Candidate, observed: Observed) -> bool:
    if candidate.scale == 1:
        return is_right_at(check, candidate.place, observed)
    pairs = on_each_data(check, candidate.place, observed)
    return bool(pairs) and all(agree(_scaled(a, candidate.scale), b, check.rule) for a, b in pairs)


def _is_known_mistake(
    check: ValueCheck, candidate: Candidate, observed: Observed, progress: Progress
) -> bool:
    """A value that is another check's right answer is no wrong answer to this one."""
    if not candidate.sure or not observed.moves(check) or progress.is_answered(check):
        return False
    there = looking_at(check, candidate.place, observed)
    if not any(check.shows(mistake, there) for mistake in observed.mistakes):
        return False
    others = (other for other in progress.checks if other is not check and not other.setup)
    return not any(is_right_at(other, candidate.place, observed) for other in others)


def _names_between(rubrics: Probe, own: Probe) -> dict[str, str]:
    """What stands in the student's expression where the rubric's has a name."""
    names = notebook_names(rubrics.expression, rubrics.setup)
    pending: list[tuple[ast.AST, ast.AST]] = [
        (ast.parse(rubrics.expression), ast.parse(own.expression))
    ]
    found = {}
    while pending:
        left, right = pending.pop()
        if isinstance(left, ast.Name) and left.id in names and ast.unparse(right) != left.id:
            found[left.id] = ast.unparse(right)
        elif type(left) is type(right):
            pending += zip(ast.iter_child_nodes(left), ast.iter_child_nodes(right), strict=False)
    return found if renamed(rubrics, found) == own else {}


def _in_variables(check: ValueCheck, answer: Observation, held: list[Held]) -> Iterator[Candidate]:
    sizes = sizes_of(answer.value)
    rivals = [each for each in held if sizes & sizes_of(each.seen.value)]
    sure = len({each.seen.wire for each in rivals}) <= _MAX_PLACES
    yield from (
        Candidate(each.place, sure) for each in held if agree(each.seen, answer, check.rule)
    )
    if parts := _in_parts(answer.value, held, check.rule):
        yield Candidate(parts, sure)
    for each in rivals:
        if scale := _power_of_ten(each.seen, answer, check.rule):
            yield Candidate(each.place, sure=False, scale=scale)


def _in_parts(answer: Value, held: list[Held], rule: Rule) -> Place | None:
    """The answer's items, each in a variable of its own: `w` and `b` for `theta`."""
    whole = [each for each in held if each.place.name == each.variable]
    found = {
        label: next((each for each in reversed(whole) if same(each.seen.value, item, rule)), None)
        for label, item in parts_of(answer).items()
    }
    chosen = {label: each for label, each in found.items() if each}
    if not found or len({each.variable for each in chosen.values()}) < len(found):
        return None
    items = ", ".join(
        f"{label!r}: {each.variable}" if isinstance(answer, dict) else each.variable
        for label, each in chosen.items()
    )
    probe = Probe(
        ast.unparse(ast.parse(f"{{{items}}}" if isinstance(answer, dict) else f"[{items}]"))
    )
    name = ", ".join(each.variable for each in chosen.values())
    return Place(max(each.place.cell for each in chosen.values()), probe, name=name)


def _in_outputs(check: ValueCheck, answer: Observation, survey: Survey) -> Iterator[Candidate]:
    wanted = as_numbers(answer.value)
    if wanted is None or not 0 < wanted.size <= MAX_PARTS or wanted.ndim > 1:
        return
    own = {step.cell for step in survey.own_steps}
    printed = {cell.number: printed_in(cell) for cell in survey.run.cells if cell.number in own}
    # A cell's output counts as a container does: beyond a few numbers, it may be a list of tries.
    precise = {c: sum(n.digits >= _SURE_DIGITS for n in each) for c, each in printed.items()}
    few = sum(count for count in precise.values() if count <= MAX_PARTS) <= _MAX_PLACES
    for cell, numbers in printed.items():
        for first in range(len(numbers) - wanted.size + 1):
            part = numbers[first : first + wanted.size]
            digits, ratio = min(n.digits for n in part), part[0].value / (wanted.flat[0] or 1)
            if digits < 2 or not any(abs(ratio / power - 1) < 0.06 for power in (1, *_POWERS)):
                continue
            # A loop may print more lines on other data, so late numbers are counted from the end.
            index = first if 2 * first < len(numbers) else first - len(numbers)
            place = Place(cell, first=index, count=wanted.size)
            seen = place.values(survey.run)[0]
            if agree(seen, answer, check.rule):
                yield Candidate(
                    place, few and digits >= _SURE_DIGITS and precise[cell] <= MAX_PARTS
                )
            elif scale := _power_of_ten(seen, answer, check.rule):
                yield Candidate(place, sure=False, scale=scale)


def _power_of_ten(seen: Observation, answer: Observation, rule: Rule) -> float | None:
    """The factor, if the value is the answer in another unit, such as percent."""
    got, want = as_numbers(seen.value), as_numbers(answer.value)
    if got is None or want is None or got.shape != want.shape or not want.size or not want.any():
        return None
    at = np.abs(np.nan_to_num(want)).argmax()
    with np.errstate(all="ignore"):
        near = (power for power in _POWERS if abs(got.flat[at] / want.flat[at] / power - 1) < 0.06)
        return next((power for power in near if agree(_scaled(seen, power), answer, rule)), None)


def _scaled(seen: Observation, scale: float) -> Observation:
    numbers = as_numbers(seen.value)
    if scale == 1 or numbers is None:
        return seen
    return replace(seen, wire=encode(numbers / scale), rounding=seen.rounding / scale)
