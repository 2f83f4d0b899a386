"""Leaves to the teacher what a search made plausible, or could not rule out."""

import ast

from autograder.checks.base import Check
from autograder.checks.finding import Cause, Finding
from autograder.checks.value import ValueCheck
from autograder.grading.judge import judge
from autograder.grading.running import names_in
from autograder.grading.search.functions import takes_as_many
from autograder.grading.search.progress import Progress, call_in
from autograder.grading.search.stopped import may_hide
from autograder.grading.search.unchecked import doubt_near_misses
from autograder.messages import Message

MAX_SPARE_FUNCTIONS = 5
"""Among more functions that answer no question, one could be right by trying them all."""


def add_doubts(progress: Progress) -> None:
    observed = progress.so_far()
    now = {check.id: judge(check, observed) for check in observed.lesson.checks if check.on_code}
    right = {name for name, finding in now.items() if finding.cause is Cause.RIGHT}
    functions = {check.id for check in progress.checks if call_in(check)}
    failed = {name for name in functions - right if now[name].cause is not Cause.MISSING}
    used = {name for user in right - functions for name in progress.key.upstream.get(user, ())}
    for check in progress.checks:
        if place := progress.places.get(check.id):
            if _is_unproved(check, progress, failed, check.id in used):
                progress.doubts[check.id] = (Message("search-unproved", place=place.words),)
        elif check.id in functions & used and _could_not_be_called(check, now[check.id], progress):
            progress.doubts[check.id] = (*now[check.id].reasons, Message("search-no-function"))
        elif check.id in functions - right and _has_own_terms(check, now[check.id], progress):
            progress.doubts[check.id] = (*now[check.id].reasons, Message("search-own-terms"))
        elif _is_lacking(check, now[check.id], progress) and (failure := may_hide(check, observed)):
            progress.doubts[check.id] = (Message("search-not-run", cell=failure.cell),)
    for other in observed.lesson.checks:
        if other.id in now.keys() - right and (
            name := _out_of_sight(other, now[other.id], right, progress)
        ):
            progress.doubts.setdefault(other.id, (Message("search-cannot-tell", name=name),))
    _doubt_what_rests_on_a_guess(progress, right)
    doubt_near_misses(progress, now)


def _doubt_what_rests_on_a_guess(progress: Progress, right: set[str]) -> None:
    """A variable that has an answer's value may be another one, of which other things are true."""
    observed = progress.observed
    unproved = (c for c in progress.checks if c.id in progress.unproved and observed.moves(c))
    guessed = names_in(check.probes["subject"] for check in unproved) & progress.names.keys()
    for check in observed.lesson.checks:
        names = names_in(check.probes.values()) & guessed
        if names and check.id in right and not isinstance(check, ValueCheck):
            progress.doubts[check.id] = (Message("search-cannot-tell", name=min(names)),)


def _is_lacking(check: ValueCheck, finding: Finding, progress: Progress) -> bool:
    """Whether the notebook has no such name at all, rather than a gap that it has left."""
    names = progress.observed.names(check) - progress.observed.flow.names
    return finding.cause is Cause.MISSING and bool(names & progress.lacking)


def _is_unproved(check: ValueCheck, progress: Progress, failed: set[str], is_used: bool) -> bool:
    """`failed` are the checks on functions that are there, but did not pass."""
    if check.id in progress.unproved:
        return True
    if progress.places[check.id].is_named or check.id in progress.after_a_slip:
        return False
    if call_in(check) and not progress.observed.moves(check):
        return True
    if (call := call_in(check)) and (way := progress.ways.get(ast.unparse(call.func))):
        spare = progress.tried[check.id] - {each.function for each in progress.ways.values()}
        return (way.is_guess and not is_used) or len(spare) > MAX_SPARE_FUNCTIONS
    return bool(failed.intersection(progress.key.upstream[check.id]))


def _could_not_be_called(check: ValueCheck, finding: Finding, progress: Progress) -> bool:
    if check.exact_name:
        return False
    has_own_terms = finding.cause is Cause.RAISED and not progress.is_asked_for(check)
    return finding.cause is Cause.MISSING or has_own_terms


def _has_own_terms(check: ValueCheck, finding: Finding, progress: Progress) -> bool:
    """Whether a function that no starter laid out is a method, or has other parameters."""
    call, survey = call_in(check), progress.survey
    if not call or check.exact_name or progress.is_asked_for(check) or finding.line:
        return False
    if arguments := survey.functions.get(name := ast.unparse(call.func)):
        return finding.cause is Cause.RAISED and not takes_as_many(arguments, call)
    nodes = (node for step in survey.own_steps for node in step.walk())
    return any(isinstance(node, ast.FunctionDef) and node.name == name for node in nodes)


def _out_of_sight(
    check: Check, finding: Finding, right: set[str], progress: Progress
) -> str | None:
    """A name that is lacking, if finding nothing does not show that nothing is there."""
    observed, lesson = progress.observed, progress.observed.lesson
    lacking = (names_in(check.probes.values()) & progress.lacking) - progress.names.keys()
    # A student with names of their own may have read a constant off a table, and said it in words.
    is_constant = isinstance(check, ValueCheck) and check.constant and not call_in(check)
    if is_constant and progress.places and lacking - observed.flow.names:
        return min(lacking)
    claimed = lesson.names | progress.starter.names | progress.claimed
    unclaimed = any(step.makes - claimed for step in progress.survey.own_steps)
    # A gap that is left in the starter is not attempted, unless the student has names of their own.
    is_a_gap = lacking <= observed.flow.names and not progress.places
    if not lacking or not unclaimed or is_a_gap or check.id in progress.places:
        return None
    if not isinstance(check, ValueCheck):
        return min(lacking)
    if progress.key.solution or finding.cause not in (Cause.MISSING, Cause.UNWRITTEN):
        return None
    # Grading also compares variables with the solution's, and searches again after a repair.
    if lacking - observed.flow.names and set(progress.key.upstream[check.id]) - right:
        return min(lacking)
    settings = {*observed.trial.assignment.rubric.hidden.variables, *observed.original_knobs}
    needs_the_solution = progress.lacking & settings or len(observed.names(check)) > 1
    return (
        min(lacking) if needs_the_solution or not observed.answers(check, progress.data) else None
    )
