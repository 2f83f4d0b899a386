"""Finds later answers that a slip has made wrong, by searching again with the slip put right.

This only says where the answers are. Repair then decides who is charged, as it does for any value.
"""

from collections.abc import Iterator
from dataclasses import replace

from autograder.checks.agreement import agree
from autograder.checks.finding import Cause
from autograder.checks.value import ValueCheck
from autograder.flow import Step
from autograder.grading.fixes import Fix
from autograder.grading.found import Place, renamed
from autograder.grading.judge import judge
from autograder.grading.running import names_in
from autograder.grading.search.progress import Progress, call_in, is_right_at
from autograder.grading.search.survey import sizes_of
from autograder.grading.search.values import find_values
from autograder.grading.twins import fix_for, likeness

_SLIPS = (Cause.WRONG, Cause.UNCONFIRMED, Cause.MISSING)
_MAX_GUESSES = 2
_MAX_TRIES = 4


def find_after_slips(progress: Progress) -> None:
    """A value that was found, but is made with a faulty function, is confirmed in the same way."""
    unfound = unfound_checks(progress)
    if not progress.key.solution or not (unfound or progress.places):
        return
    observed, upstream, tries = progress.so_far(), progress.key.upstream, 0
    causes = {check.id: judge(check, observed).cause for check in progress.checks}
    faulty = {name for name, cause in causes.items() if cause is not Cause.RIGHT}
    found = [c for c in progress.wanted if c.id in progress.places and not call_in(c)]
    for root in progress.checks:
        if causes[root.id] not in _SLIPS or faulty.intersection(upstream[root.id]):
            continue
        doubted = found if call_in(root) and causes[root.id] is not Cause.MISSING else []
        later = [
            check
            for check in (*unfound, *doubted)
            if root.id in upstream[check.id] and check.id not in progress.after_a_slip
        ]
        for name, own, step in _attempts_at(root, progress) if later else ():
            tries += 1
            if tries > _MAX_TRIES or _search(root, {name: own}, step, later, progress):
                break


def unfound_checks(progress: Progress) -> list[ValueCheck]:
    """A gap that is left in the starter is not attempted."""
    absent = progress.lacking - progress.observed.flow.names - progress.names.keys()
    return [
        check
        for check in progress.wanted
        if check.id not in progress.places and not call_in(check)
        if progress.observed.names(check) & absent and progress.observed.moves(check)
    ]


def _attempts_at(root: ValueCheck, progress: Progress) -> Iterator[tuple[str, str, Step]]:
    """The rubric's name, a name of the student's that may stand for it, and its statement."""
    survey, solution, names = progress.survey, progress.key.solution, progress.observed.names(root)
    if not solution or len(names) != 1 or not (twins := solution.feeders(root)):
        return
    name = min(names)
    last = {made: step for step in survey.own_steps for made in step.makes}
    if (own := progress.names.get(name, name)) in last or name not in progress.lacking:
        yield from [(name, own, last[own])] if own in last else []
        return
    if call_in(root):
        fitting = set(survey.functions)
    else:
        sizes = set[int]().union(
            *(sizes_of(v.value) for n, v in progress.solution_values if n == name)
        )
        whole = (each for each in survey.held if each.place.name == each.variable)
        fitting = {each.variable for each in whole if sizes & sizes_of(each.seen.value)}
    fitting -= progress.observed.lesson.names | progress.starter.names | progress.claimed
    guesses = sorted(
        (own for own in fitting if not last[own].is_typed_in and root in progress.wanted),
        key=lambda own: (-likeness(last[own], twins[-1]), own),
    )
    yield from ((name, own, last[own]) for own in guesses[:_MAX_GUESSES])


def _search(
    root: ValueCheck, alias: dict[str, str], step: Step, later: list[ValueCheck], progress: Progress
) -> bool:
    """Keeps the alias, and the places, if a later answer is right once this step is replaced."""
    observed, solution = progress.observed, progress.key.solution
    assert solution
    names = progress.names | {name: own for name, own in alias.items() if name != own}
    aliases = {name: own for name, own in names.items() if own.isidentifier()}
    fix = fix_for(step, step.makes, observed.flow, solution.flow(), solution.feeders(root), aliases)
    if not fix:
        return False
    inner, found = found_once_repaired((fix,), names, later, progress)
    if not found:
        return False
    if names != progress.names:
        probe = renamed(root.probes["subject"], names)
        found[root.id] = Place(step.cell, probe, name=", ".join(alias.values()))
    kept = names_in(check.probes["subject"] for check in later if check.id in found)
    progress.names = names | {name: own for name, own in inner.names.items() if name in kept}
    progress.places |= found
    progress.unproved -= found.keys()
    progress.after_a_slip |= found.keys()
    return True


def found_once_repaired(
    fixes: tuple[Fix, ...], names: dict[str, str], checks: list[ValueCheck], progress: Progress
) -> tuple[Progress, dict[str, Place]]:
    """The search with these statements put right, and the places that it proved."""
    observed = progress.observed
    repaired = replace(observed, fixes=(*observed.fixes, *fixes), pins=observed.original_pins)
    inner = Progress(repaired, progress.findings)
    inner.names, inner.wanted = dict(names), checks
    find_values(inner)
    there, put_in = inner.so_far(), {name for f in fixes if f.replaced for name in f.step.makes}
    given = [each.seen for each in inner.survey.held if each.variable in put_in]
    return inner, {
        check.id: place
        for check in checks
        if (place := inner.places.get(check.id)) and check.id not in inner.unproved
        if is_right_at(check, place, there)
        # What was put in is no work of theirs.
        if not (place.probe and names_in([place.probe]) & put_in)
        if not any(agree(g, answer, check.rule) for g in given for answer in inner.answers(check))
    }
