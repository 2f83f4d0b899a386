"""A verdict as a status and in words. Nothing here changes who earns what."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from autograder.checks.base import Check
from autograder.checks.finding import Cause, Finding, found
from autograder.grading.credit import Ruling, Verdict
from autograder.grading.gaps import untouched_task
from autograder.grading.observed import Observed
from autograder.messages import Language, Message, Translatable
from autograder.results import CheckResult, Status
from autograder.tables import Text

_STATUS = {
    Cause.RIGHT: Status.PASSED,
    Cause.WRONG: Status.FAILED,
    Cause.PASTED: Status.FAILED,
    Cause.MISSING: Status.MISSING,
    Cause.UNWRITTEN: Status.MISSING,
    Cause.RAISED: Status.ERROR,
    Cause.LIMIT: Status.ERROR,
    Cause.OUR_MACHINE: Status.REVIEW,
    Cause.UNCLEAR: Status.REVIEW,
    Cause.OWN_RESULT: Status.REVIEW,
    Cause.NO_EFFECT: Status.REVIEW,
}
"""For any other cause it depends on who is asking: grading, or self-check."""


def explain(check: Check, verdict: Verdict, observed: Observed, language: Language) -> CheckResult:
    """The result, out of one point."""
    if cell := _unwritten_cell(check, verdict, observed):
        unwritten = found(Cause.UNWRITTEN, Message("cell-unwritten", cell=cell), cell=cell)
        verdict = replace(verdict, finding=unwritten)
    finding, provisional = verdict.finding, observed.trial.key.solution is None
    status = _status(verdict, Status.DEFERRED if provisional else Status.REVIEW)
    reasons = _reasons(check, verdict, observed, provisional)
    known = observed.trial.key.mistake(verdict.mistake or "")
    return CheckResult(
        id=check.id,
        title=check.title.text(language) or check.id,
        status=status,
        manual=check.manual,
        kind=check.model_dump(include={"kind"})["kind"],
        points={Status.PASSED: 1.0, Status.PARTIAL: finding.share}.get(status, 0.0),
        max_points=1,
        message=("" if language == "zh" else " ").join(r.text(language) for r in reasons),
        cell=finding.cell,
        line=_traced_back(finding, observed) or _odd_line(finding, observed) or finding.line,
        cause=finding.cause,
        mistake=known.id if known else verdict.mistake,
        follows=verdict.follows,
        answer=finding.answer,
    )


def _unwritten_cell(check: Check, verdict: Verdict, observed: Observed) -> int | None:
    """If the check failed on an undefined name, the untouched task cell that should define it."""
    finding = verdict.finding
    if verdict.ruling is not Ruling.AS_FOUND or verdict.mistake or finding.share:
        return None
    is_missing = finding.cause is Cause.MISSING
    lacking = observed.names(check) if is_missing else {finding.faulty_name} - {""}
    cells = (
        untouched_task(name, observed.notebook, observed.lesson.starter)
        for name in lacking - observed.flow.names
    )
    return min(filter(None, cells), default=None)


def _status(verdict: Verdict, undecided: Status) -> Status:
    if verdict.ruling is Ruling.FOLLOWS:
        return Status.PASSED
    if verdict.ruling in (Ruling.MAY_FOLLOW, Ruling.RESTS_ON_PASTED):
        return undecided
    status = _STATUS.get(verdict.finding.cause, undecided)
    return Status.PARTIAL if status.is_failure and verdict.finding.share else status


def _reasons(
    check: Check, verdict: Verdict, observed: Observed, provisional: bool
) -> tuple[Translatable, ...]:
    finding, root = verdict.finding, _title_of(verdict.follows, observed)
    reasons = finding.reasons
    if provisional and finding.practice_reasons:
        reasons = (Message("value-on-practice"), *finding.practice_reasons)
    if finding.cause is Cause.UNKNOWN and not reasons:
        reasons = (Message("value-deferred" if provisional else "value-no-answer"),)
    if line := _traced_back(finding, observed):
        reasons += (Message("value-error-comes-from", cell=finding.cell, line=line),)
    elif provisional and (caller := _caller(finding, observed)):
        reasons += (Message("cell-called-from", cell=caller[0], line=caller[1]),)
    match verdict.ruling:
        case Ruling.FOLLOWS if check.on_code:
            return (Message("value-follows", root=root),)
        case Ruling.FOLLOWS:
            return (Message("experiment-results-follow"),)
        case Ruling.MAY_FOLLOW if provisional:
            return (*reasons, Message("value-deferred-upstream", root=root))
        case Ruling.MAY_FOLLOW:
            return (*reasons, Message("value-may-follow", root=root))
        case Ruling.RESTS_ON_PASTED:
            return (Message("value-rests-on-fixed", root=root),)
        case Ruling.STILL_WRONG:
            return (
                *(reasons if finding.cause is Cause.WRONG else ()),
                Message("value-still-wrong"),
            )
    if verdict.follows and not check.can_follow:
        return (*(finding.lead or reasons), Message("check-score-after-slip", root=root))
    if known := observed.trial.key.mistake(verdict.mistake or ""):
        return (*finding.lead, known.message)
    if verdict.mistake and verdict.mistake != finding.slip:
        knobs = [f"`{pin.target}`" for pin in observed.original_pins]
        lead = finding.lead if finding.cause is Cause.WRONG else reasons
        return (*lead, Message(f"slip-{verdict.mistake}", knobs=knobs))
    return reasons


def _traced_back(finding: Finding, observed: Observed) -> int | None:
    """The line to look at, if a repair put the fault in another cell than the one that raised.

    A repair replaces a whole function, and the traceback tells which of its lines led to the error.
    """
    error = finding.reasons[0] if finding.cause is Cause.RAISED and finding.reasons else None
    raised_in = error.arguments.get("cell") if isinstance(error, Message) else None
    if not (finding.cell and finding.line) or raised_in in (None, finding.cell):
        return None
    step = observed.flow.at(finding.cell, finding.line)
    faults = (cell.fault for cell in observed.public.cells if cell.fault)
    frames = (
        frame for f in faults if f.frames and f.frames[-1][0] == raised_in for frame in f.frames
    )
    within = (line for cell, line in frames if step and observed.flow.at(cell, line) is step)
    return next(within, finding.line)


def _caller(finding: Finding, observed: Observed) -> tuple[int, int] | None:
    """The line that called a function which raised, unless it raises on the rubric's inputs too."""
    run, place = observed.public, (finding.cell, finding.line)
    probed = (seen.fault for each in run.observations.values() for seen in each[-1:])
    if finding.faulty_name or any(fault and fault.frames[-1:] == (place,) for fault in probed):
        return None
    faults = (cell.fault for cell in run.cells if cell.fault and len(cell.fault.frames) > 1)
    return next((fault.frames[0] for fault in faults if fault.frames[-1] == place), None)


def _odd_line(finding: Finding, observed: Observed) -> int | None:
    """In a function that gives wrong values, the only line that can be at fault, if there is one.

    That is its only statement, or the only one in which it differs from the solution's.
    """
    if not (finding.cause is Cause.WRONG and finding.cell and finding.line):
        return None
    step = observed.flow.at(finding.cell, finding.line)
    own = step.nodes[0] if step and step.nodes and step.line == finding.line else None
    if not isinstance(own, ast.FunctionDef):
        return None
    body, solution = _body(own), observed.trial.key.solution
    nodes = (n for step in solution.flow().steps for n in step.nodes) if solution else ()
    right = next((n for n in nodes if isinstance(n, ast.FunctionDef) and n.name == own.name), None)
    if right and ast.dump(right.args) != ast.dump(own.args):
        return None
    if right and len(_body(right)) == len(body):
        return _line_that_differs(body, _body(right))
    return body[0].lineno if len(body) == 1 else None


def _line_that_differs(own: Sequence[ast.AST], right: Sequence[ast.AST]) -> int | None:
    """Of the smallest part that holds every difference. None if several of these differ."""
    pairs = [(a, b) for a, b in zip(own, right, strict=False) if ast.dump(a) != ast.dump(b)]
    if len(own) != len(right) or len(pairs) != 1:
        return None
    ((mine, theirs),) = pairs
    parts = [list(ast.iter_child_nodes(node)) for node in (mine, theirs)]
    inner = _line_that_differs(*parts) if type(mine) is type(theirs) else None
    return inner or getattr(mine, "lineno", None)


def _body(function: ast.FunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :]


def _title_of(check_id: str | None, observed: Observed) -> Text | str:
    check = next((check for check in observed.lesson.checks if check.id == check_id), None)
    return check.title if check and check.title.text("en") else check_id or ""
