"""What a report says about a notebook as a whole. Nothing here changes a score."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from itertools import islice
from typing import Literal

from autograder.checks.finding import Cause
from autograder.checks.written import form_of
from autograder.grading.failures import Failure
from autograder.grading.gaps import untouched_task
from autograder.grading.names import spelt_alike, unbound_in
from autograder.grading.observed import Observed
from autograder.grading.saved import differs
from autograder.grading.trial import Trial
from autograder.messages import Message
from autograder.notebook import Cell, Notebook
from autograder.results import CheckResult, Flag, Status
from autograder.rubric.assignment import Assignment
from autograder.runs import Ending
from autograder.source import names_bound, notebook_names

_MAX_PER_KIND = 8


@dataclass(frozen=True)
class Remark:
    message: Message
    cell: int | None = None
    level: Literal["info", "problem"] = "info"
    audience: Literal["student", "teacher"] = "student"
    flag: Flag | None = None


@lru_cache(maxsize=8)
def _lines(notebook: Notebook) -> frozenset[str]:
    return frozenset(line.strip() for cell in notebook.cells for line in cell.source.splitlines())


def own_text(cell: Cell, starter: Notebook) -> str:
    given = _lines(starter)
    return "\n".join(
        line for line in cell.source.splitlines() if line.strip() and line.strip() not in given
    )


def fit(notebook: Notebook, assignment: Assignment) -> tuple[float, int]:
    """The share of the rubric's names that a notebook defines, and how much of it is new."""
    wanted = {name for p in assignment.probes for name in notebook_names(p.expression, p.setup)}
    bound = {name for cell in notebook.code for name in names_bound(cell.source)}
    written = sum(len(own_text(cell, assignment.starter)) for cell in notebook.cells)
    return len(wanted & bound) / len(wanted) if wanted else 1, written


def flags_of(results: Iterable[CheckResult], found: Iterable[Remark]) -> tuple[Flag, ...]:
    flags = {remark.flag for remark in found}
    causes = {r.cause for r in results if r.status in (Status.FAILED, Status.REVIEW)}
    if Cause.PASTED in causes:
        flags.add(Flag.FIXED_VALUES)
    if Cause.OUR_MACHINE not in causes:  # Whatever the libraries lack, no check waits on it.
        flags.discard(Flag.MISSING_LIBRARY)
    return tuple(sorted(filter(None, flags)))


def remarks(
    observed: Observed,
    results: tuple[CheckResult, ...],
    told: frozenset[str],
    *,
    attempted_experiment: bool,
) -> Iterator[Remark]:
    """`told` are the undefined or overwritten names that a check has reported."""
    trial = observed.trial
    share, written = fit(trial.notebook, trial.assignment)
    earned = any(not result.status.is_failure and result.cell for result in results)
    if not written:
        yield Remark(Message("cell-starter"), level="problem", flag=Flag.UNTOUCHED_STARTER)
    elif share < 0.25 and not earned:
        title = trial.assignment.rubric.title.text("en") and trial.assignment.rubric.title
        message = Message("cell-other-assignment", title=title or trial.assignment.name)
        yield Remark(message, level="problem", flag=Flag.OTHER_ASSIGNMENT)
    wrote = any(result.manual and result.status is not Status.MISSING for result in results)
    if observed.lesson.experiment and not (attempted_experiment or wrote or _coded(observed)):
        # The student's own checks say what is left to do.
        yield Remark(Message("cell-not-attempted"), audience="teacher", flag=Flag.NOT_ATTEMPTED)
    for cell in trial.mending.cells_that_read_the_clock[:1]:
        yield Remark(Message("cell-clock", cell=cell), cell, "problem", flag=Flag.UNSTEADY)
    if trial.wraps:
        yield Remark(Message("cell-older-pandas"))
    yield from _failures(observed, results, told)
    yield from islice(_slips_not_reached(observed, told), _MAX_PER_KIND)
    yield from islice(_events(trial), 2 * _MAX_PER_KIND)
    yield from islice(_stale_outputs(trial), 1)


def _coded(observed: Observed) -> bool:
    """Code of one's own is an attempt. Another handout, known by its text, brings its own code."""
    form = form_of(observed.notebook, observed.lesson)
    is_other_handout = (form.loose or form.blank_handout) and not form.from_starter
    return not is_other_handout and any(map(observed.is_own, observed.flow.steps))


def _failures(
    observed: Observed, results: tuple[CheckResult, ...], told: frozenset[str]
) -> Iterator[Remark]:
    """Failed statements that no check has already explained."""
    of_code = (result for result in results if not result.manual and result.kind != "experiment")
    faulty = {result.cell for result in of_code if result.status.is_failure}
    explained = faulty | {r.cell for r in results if r.cause == Cause.OUR_MACHINE}
    failures, by_cell = observed.failures.first_causes, dict[int, Failure]()
    for failure in failures:
        if name := failure.faulty_name:  # It may stop many cells, and is told once.
            if name in told or untouched_task(name, observed.notebook, observed.lesson.starter):
                continue
            told |= {name}
        by_cell.setdefault(failure.cell, failure)
    for cell, failure in sorted(by_cell.items())[:_MAX_PER_KIND]:
        # No check waits on it, so the note must not say that the teacher will decide.
        message = failure.message.arguments["cause"] if failure.by_saved_run else failure.message
        assert isinstance(message, Message)
        is_an_answer = failure.step.makes & observed.lesson.names and failure.stands_alone
        if failure.cause is Cause.LIMIT:
            yield Remark(failure.message, cell, "problem", flag=Flag.LIMIT_REACHED)
        elif cell not in explained and is_an_answer:
            yield Remark(message, cell, "problem")
        elif cell not in explained and failure.step in observed.trial.mending.passed_over:
            yield Remark(Message("cell-passed-over", cause=message), cell)
        elif cell not in explained and failure.cause is not Cause.UNWRITTEN:
            follows_a_fault = any(s.cell in faulty for s in observed.flow.before(failure.step))
            if failure.stands_alone or not follows_a_fault:
                yield Remark(message, cell, "problem")
    lacking = any(failure.message.key == "cell-library" for failure in failures)
    waiting = any(result.cause == Cause.OUR_MACHINE for result in results)
    if lacking or (waiting and any(failure.by_saved_run for failure in failures)):
        ours = [f"{name} {version(name)}" for name in ("numpy", "pandas", "scikit-learn")]
        python = "{}.{}".format(*sys.version_info)
        theirs = observed.notebook.python_version[:20] or "?"
        message = Message("cell-versions", python=python, libraries=ours, theirs=theirs)
        yield Remark(message, flag=Flag.MISSING_LIBRARY if lacking else None)


def _slips_not_reached(observed: Observed, told: frozenset[str]) -> Iterator[Remark]:
    """Misspelt names behind an error, which would otherwise come to light one run at a time."""
    flow, failures = observed.flow, observed.failures
    known = {*flow.names, *observed.public.names, *told}
    known.update(failure.faulty_name for failure in failures.first_causes)
    if not any(failure.cause is Cause.RAISED for failure in failures.first_causes):
        return
    for step in filter(observed.is_own, flow.steps):
        for used in unbound_in(step) if step.is_definition or step in failures.stopped else ():
            if used.id not in known and (alike := spelt_alike(used.id, step, flow)):
                known.add(used.id)
                why = Message("cell-spelt-alike", **alike._asdict())
                message = Message(
                    "cell-also-undefined", cell=step.cell, line=used.lineno, name=used.id, why=why
                )
                yield Remark(message, step.cell, "problem")


def _events(trial: Trial) -> Iterator[Remark]:
    said = set()
    for cell in trial.public.cells:
        for event in cell.events:
            if event not in said:
                said.add(event)
                key = f"cell-event-{event.kind.replace('_', '-')}"
                yield Remark(Message(key, cell=cell.number, detail=event.detail[:200]), cell.number)
        for line in cell.tripped_asserts[:1]:
            yield Remark(Message("cell-assert", cell=cell.number, line=line), cell.number)


def _stale_outputs(trial: Trial) -> Iterator[Remark]:
    saved = {cell.number: cell for cell in trial.notebook.code}
    for run in trial.public.cells:
        if run.ending is not Ending.OK:
            return  # That is reported already, and later cells may differ because of it.
        if run.number in saved and differs(saved[run.number], run.outputs):
            message = Message("cell-stale", cell=run.number)
            yield Remark(message, run.number, audience="teacher", flag=Flag.STALE_OUTPUTS)
