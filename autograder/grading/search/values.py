"""Finds a value in another variable, inside one, or in what a cell printed."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from autograder.checks.agreement import agree
from autograder.checks.base import DEFAULT_RULE
from autograder.checks.finding import Cause
from autograder.checks.value import ValueCheck
from autograder.grading.found import Place, renamed
from autograder.grading.observed import Observed
from autograder.grading.search.candidates import (
    MAX_PLACES,
    NEAR_TOLERANCES,
    Candidate,
    power_of_ten,
    scaled,
)
from autograder.grading.search.chance import is_exact, is_meant_for, narrow
from autograder.grading.search.outputs import in_outputs
from autograder.grading.search.progress import (
    Progress,
    call_in,
    is_right_at,
    looking_at,
    on_each_data,
)
from autograder.grading.search.stated import is_stated
from autograder.grading.search.survey import Held, parts_of, sizes_of
from autograder.runs import Observation, Probe
from autograder.source import names_bound, notebook_names, syntax_tree
from autograder.values.compare import Rule, same
from autograder.values.model import Value

_MAX_CANDIDATES = 12
_MAX_VARIABLES = 60
_ITEM = re.compile(r"(.+)\[[\d.]+\]")
_EXACT_ENOUGH = Rule(rtol=1e-6, atol=0)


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
    progress.keep_watching(each.place for found in tries.values() for each in found)
    observed = progress.so_far()
    for check in waiting:
        if chosen := _choose(check, tries[check.id], observed, progress):
            progress.accept(
                check, chosen.place, sure=chosen.sure and not progress.is_answered(check)
            )
            probe = None if chosen.place.is_output else chosen.place.probe
            if probe and chosen.scale == 1 and not check.section:
                progress.names |= _names_between(check.probes["subject"], probe)


def _choose(
    check: ValueCheck, candidates: list[Candidate], observed: Observed, progress: Progress
) -> Candidate | None:
    """The first that is proved, or else the likeliest."""
    holding = [each for each in candidates if _holds(check, each, observed)]
    holding.sort(key=lambda each: (not each.sure, not is_exact(check, each.place, observed)))
    likely: list[Candidate] = []
    alias = renamed(check.probes["subject"], progress.names)
    for each in holding:
        if likely and not each.sure:
            break
        meant = is_meant_for(check, each, observed) if each.scale == 1 else None
        if meant and each.sure:
            return each
        if meant is not False:
            likely.append(each._replace(sure=False))
        elif each.place.probe == alias:  # It got the name for its value on public data alone.
            progress.names.pop(check.probe, None)
    rest = (each for each in candidates if each not in holding)
    attempts = (each for each in rest if _is_an_attempt(check, each, observed, progress))
    return next(chain(likely, attempts), None)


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
    # To read an iterator uses it up, so that waits for the notebook's end.
    last, is_named = progress.observed.notebook.code[-1].number, progress.is_opaque(check)
    may_be_lazy = lacking and any(max(sizes_of(a.value)) > 1 for a in progress.answers(check))
    for name in [check.probe] if is_named else survey.iterators if may_be_lazy else ():
        probe = Probe(f"(_item for _item in iter({name}))", after=(last, 0))
        yield Candidate(Place(last, probe, name=name, is_named=is_named))
    held = [each for each in survey.held if each.place.probe != subject]
    if answered := progress.is_answered(check):
        used = progress.made_into(check)
        held = [each for each in held if each.variable not in used]
    # Who uses the rubric's name for two answers is held to the section of each.
    if section := not lacking and progress.observed.section(check):
        held = [each for each in held if each.place.cell in section]
    # Whoever uses the rubric's names and has this answer under another of them has mixed them up.
    names = progress.observed.names(check)
    others = [each for each in survey.held if each.variable in lesson.names - names]
    rule = check.rule

    def is_taken(answer: Observation) -> bool:
        return any(agree(each.seen, answer, rule) for each in others)

    def giving(answer: Observation) -> list[Candidate]:
        if not names & progress.lacking and is_taken(answer):
            return []
        found = [*_in_variables(check, answer, held)]
        if not answered and not section:
            found += _in_shown(check, answer, progress)
            found += in_outputs(check, answer, survey)
            found += _inline(check, answer, progress)
        # Under a wide tolerance many values may agree, and the answer is among the nearest.
        places = {each.place for each in found}
        near = (each for each in (*held, *survey.shown) if each.place in places)
        exact = {each.place for each in near if agree(each.seen, answer, narrow(rule))}
        found.sort(key=lambda each: (not each.sure, each.place not in exact))
        return found[:_MAX_CANDIDATES]

    right = [each for answer in progress.answers(check) for each in giving(answer)]
    yield from right
    if not any(each.sure for each in right):
        # A mistake may be to leave out a step. Its value is then the earlier task's own answer.
        for answer in progress.answers(check, mistaken=True):
            yield from () if is_taken(answer) else giving(answer)


def _holds(check: ValueCheck, candidate: Candidate, observed: Observed) -> bool:
    if candidate.scale == 1:
        return is_right_at(check, candidate.place, observed)
    pairs = on_each_data(check, candidate.place, observed)
    return bool(pairs) and all(agree(scaled(a, candidate.scale), b, check.rule) for a, b in pairs)


def _is_an_attempt(
    check: ValueCheck, candidate: Candidate, observed: Observed, progress: Progress
) -> bool:
    """Whether it shows a known mistake, or is right on the public data only.

    A value that stands still is none, nor is another check's right answer. And whoever pasted a
    number has given their answer, as has one whose function only fails to return it.
    """
    if not candidate.sure or not observed.moves(check) or progress.is_answered(check):
        return False
    if candidate.place.is_inline:
        return False
    finding = progress.findings[check.id]
    if finding.cause is Cause.PASTED or finding.slip == "no-return":
        return False
    there = looking_at(check, candidate.place, observed)
    known = (check.shows(mistake, there) for mistake in observed.mistakes)
    if not (_is_unconfirmed(check, candidate, there) or any(known)):
        return False
    seen = [value for value, _ in on_each_data(check, candidate.place, observed)]
    if len(seen) > 1 and agree(seen[0], seen[1], check.rule):
        return False
    others = (other for other in progress.checks if other is not check and not other.setup)
    return not any(is_right_at(other, candidate.place, observed) for other in others)


def _is_unconfirmed(check: ValueCheck, candidate: Candidate, there: Observed) -> bool:
    """Some item of a series is within a wide tolerance on public data by chance."""
    seen, answers = there.values(check, there.public), there.answers(check, there.public_data)
    exact = (same(a.value, b.value, _EXACT_ENOUGH) for a in seen for b in answers)
    is_likely = not candidate.is_one_of_many or any(exact)
    return is_likely and check.judge(there).cause is Cause.UNCONFIRMED


def _names_between(rubrics: Probe, own: Probe) -> dict[str, str]:
    """What stands in the student's expression where the rubric's has a name."""
    names = notebook_names(rubrics.expression, rubrics.setup)
    pending: list[tuple[ast.AST, ast.AST]] = [
        (syntax_tree(rubrics.expression), syntax_tree(own.expression))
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
    sure = len({each.seen.wire for each in _rivals(answer, held)}) <= MAX_PLACES
    for each in held:
        if agree(each.seen, answer, check.rule):
            yield _candidate(each, held, check, sure)
    if parts := _in_parts(answer.value, held, check.rule):
        yield Candidate(parts, sure)
    for each in held:
        scale = power_of_ten(each.seen, answer, check.rule)
        if scale and _series_of(each, held):  # Some item comes near in some unit.
            scale = power_of_ten(each.seen, answer, narrow(check.rule))
        if scale:
            yield Candidate(each.place, sure=False, scale=scale)


def _in_shown(check: ValueCheck, answer: Observation, progress: Progress) -> Iterator[Candidate]:
    """A table that is shown, such as `describe()`, is no answer until its reader says which."""
    survey, observed = progress.survey, progress.observed
    whole = [each for each in (*survey.held, *survey.shown) if not each.is_read_off]
    count = len({each.seen.wire for each in _rivals(answer, whole)})
    for each in survey.shown:
        if agree(each.seen, answer, check.rule):
            if is_meant := not each.is_read_off or is_stated(check, each.place.cell, observed):
                yield _candidate(
                    each, survey.shown, check, count <= MAX_PLACES and not each.is_given
                )
            elif is_meant is None or observed.moves(check):
                yield Candidate(each.place, sure=False)


def _inline(check: ValueCheck, answer: Observation, progress: Progress) -> list[Candidate]:
    """Nobody offered it as an answer, so it has to be the very value, and one that moves."""
    values, rule = progress.survey.inline, narrow(check.rule)
    if len(values) > MAX_PLACES or not progress.observed.moves(check):
        return []
    return [Candidate(each.place) for each in values if agree(each.seen, answer, rule)]


def _rivals(answer: Observation, held: list[Held]) -> list[Held]:
    """The values that could be tries at the answer. A count or a text is none at a measure."""
    sizes = sizes_of(answer.value)
    is_a_measure = isinstance(answer.value, float) and not answer.value.is_integer()
    return [
        each
        for each in held
        if sizes & sizes_of(each.seen.value)
        if not (is_a_measure and isinstance(each.seen.value, int | str))
    ]


def _candidate(held: Held, among: list[Held], check: ValueCheck, sure: bool) -> Candidate:
    """A key or an attribute may have the very name that the rubric uses."""
    name = held.place.name
    place = replace(held.place, is_named=name.endswith((f"[{check.probe!r}]", f".{check.probe}")))
    rule = check.rule.scaled(NEAR_TOLERANCES)
    near = sum(agree(each.seen, held.seen, rule) for each in _series_of(held, among))
    return Candidate(place, sure, is_one_of_many=near > 1)


def _series_of(held: Held, among: list[Held]) -> list[Held]:
    """The items that it is one of, if there are more than two."""
    if not (item := _ITEM.fullmatch(held.place.name)):
        return []
    in_cell = (each for each in among if each.place.cell == held.place.cell)
    items = [each for each in in_cell if each.place.name.startswith(f"{item[1]}[")]
    return items if len(items) > 2 else []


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
        ast.unparse(syntax_tree(f"{{{items}}}" if isinstance(answer, dict) else f"[{items}]"))
    )
    name = ", ".join(each.variable for each in chosen.values())
    return Place(max(each.place.cell for each in chosen.values()), probe, name=name)
