"""Which statements did not run to their end, each traced back to the first cause."""

import builtins
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from autograder.checks.base import Lesson
from autograder.checks.finding import Cause
from autograder.flow import Flow, Step, flow_of
from autograder.grading.gaps import assigns_none, is_gap, leftovers
from autograder.grading.names import (
    overwritten_function,
    spelt_alike,
    stands_for_the_work,
    undefined_name,
)
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.runs import CellRun, Ending, Fault, Limits, RunResult

_FULL_WIDTH = re.compile(r"invalid (?:non-printable )?character .*?U\+([0-9A-F]{4})")
_PLAIN = {"“": '"', "”": '"', "‘": "'", "’": "'", "。": ".", "【": "[", "】": "]", "、": ","}
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_NETWORK_ERRORS = ("URLError", "HTTPError", "gaierror")


@dataclass(frozen=True)
class Failure:
    cause: Cause
    message: Message
    step: Step
    """The statement that failed first."""
    cell: int
    line: int | None
    """Where it failed, which may be inside a function that it called."""
    slip: str | None = None
    by_saved_run: bool = False
    """All that speaks for the code is that it ran on the student's own machine."""
    faulty_name: str = ""
    """The name that nothing defines, or that no longer holds its function."""

    @property
    def stands_alone(self) -> bool:
        """Whether no failure above it can be the reason for it."""
        return bool(self.step.error or self.faulty_name)


def stopped_steps(flow: Flow, cell: CellRun) -> list[Step]:
    """The statement at which a failed cell ended, and those after it."""
    fault, steps = cell.fault, flow.in_cell(cell.number)
    if not fault or is_syntax_error(fault):
        return steps
    line = next((line for number, line in fault.frames if number == cell.number), 0)
    return [step for step in steps if step.end >= line]


def is_syntax_error(fault: Fault) -> bool:
    """One in the cell itself, and not in something that the cell evaluated."""
    return fault.name in _SYNTAX_ERRORS and len(fault.frames) < 2


class Failures:
    """`passed_over` is what went wrong at the statements that this run was let past."""

    def __init__(
        self,
        notebook: Notebook,
        lesson: Lesson,
        limits: Limits,
        run: RunResult,
        passed_over: Mapping[Step, CellRun],
    ) -> None:
        self._flow, self._starter, self._limits = flow_of(notebook), flow_of(lesson.starter), limits
        self._lesson, self._leftovers = lesson, leftovers(notebook, lesson)
        self._cells = {cell.number: cell for cell in notebook.code}
        self.stopped: dict[Step, Failure] = {}
        self.stopped_by: dict[Step, Step] = {}
        """The statement of its own cell that failed: itself, or one above it."""
        events = [([step], cell) for step, cell in passed_over.items()]
        events += [
            (stopped_steps(self._flow, c), c) for c in run.cells if c.ending is not Ending.OK
        ]
        for steps, cell in sorted(events, key=lambda e: [*map(self._flow.position, e[0][:1])]):
            if steps:
                own = self._of_cell(steps[0], cell)
                inherits = cell.ending is Ending.RAISED and not own.stands_alone
                failure = (inherits and self._inherited(steps[0])) or own
                self.stopped = dict.fromkeys(steps, failure) | self.stopped
                # A syntax error is reported even if an error above it stopped the cell first.
                if own.step.error:
                    self.stopped[own.step] = own
                self.stopped_by = dict.fromkeys(steps, steps[0]) | self.stopped_by

    @property
    def first_causes(self) -> list[Failure]:
        return sorted(set(self.stopped.values()), key=lambda f: self._flow.position(f.step))

    def _inherited(self, step: Step) -> Failure | None:
        """A student's `best = None` is no gap if their statement below it goes on to fill it."""
        filled = step.makes if step.text not in self._starter.texts else frozenset()
        starts = {s for s in self._flow.in_cell(step.cell) if assigns_none(s) and s.makes & filled}
        return self.behind(s for s in self._flow.before(step) if s not in starts)

    def with_blockers(self, steps: Iterable[Step]) -> tuple[Step, ...]:
        """These steps, those that kept any of them from running, and what those are made from."""
        found, pending = set[Step](), set(steps)
        while pending:
            found |= pending
            blockers = {self.stopped_by[step] for step in pending if step in self.stopped_by}
            pending = blockers.union(*map(self._flow.before, blockers)) - found
        return tuple(sorted(found, key=self._flow.position))

    def behind(self, steps: Iterable[Step], *, gaps: bool = True) -> Failure | None:
        """The first of these steps that failed, did not run, or is still a gap."""
        steps = list(steps)
        for at, step in enumerate(steps):
            # `_raised` has already judged a `raise NotImplementedError`, which may follow work.
            is_open = gaps and is_gap(step, self._lesson) and not step.text.startswith("raise ")
            if is_open and not any(s.makes & step.makes for s in steps[at + 1 :]):
                return self._left_below_work(step) if step in self._leftovers else _unwritten(step)
            if step in self.stopped:
                return self.stopped[step]
        return None

    def _left_below_work(self, gap: Step) -> Failure:
        """All the placeholders that were left in one cell are one slip, told at the first."""
        left = [step for step in self._flow.in_cell(gap.cell) if step in self._leftovers]
        names = [f"`{name}`" for step in left for name in sorted(step.replaces)]
        cell, line = gap.cell, left[0].line
        message = Message("slip-stub-undoes", cell=cell, line=line, names=names, count=len(left))
        return Failure(Cause.WRONG, message, gap, cell, line, "stub")

    def of_probe(self, fault: Fault, step: Step) -> Failure | None:
        """A fault inside one of the notebook's own functions, which a probe called."""
        if not fault.frames:
            return None
        same = (f for f in self.stopped.values() if (f.cell, f.line) == fault.frames[-1])
        failure = self._raised(self._flow.at(*fault.frames[-1]) or step, fault)
        return next((f for f in same if f.cause is Cause.OUR_MACHINE), failure)

    def _of_cell(self, step: Step, cell: CellRun) -> Failure:
        if cell.ending is not Ending.RAISED or not cell.fault:
            settings = {name: f"{value:g}" for name, value in vars(self._limits).items()}
            message = Message(f"cell-{cell.ending.replace('_', '-')}", cell=step.cell, **settings)
            return Failure(Cause.LIMIT, message, step, step.cell, step.line)
        failure = self._raised(step, cell.fault)
        if failure.cause is Cause.RAISED and self._cells[step.cell].saved == "ok":
            message = Message("cell-ran-elsewhere", cause=failure.message)
            return replace(failure, cause=Cause.OUR_MACHINE, message=message, by_saved_run=True)
        return failure

    def _raised(self, step: Step, fault: Fault) -> Failure:
        known = [frame for frame in fault.frames if frame[0] in self._cells]
        cell, line = known[-1] if known else (step.cell, fault.line or step.line)
        error = f"{fault.name}: {fault.text[:300]}" if fault.text else fault.name

        def failure(cause: Cause, message: Message, slip: str | None = None) -> Failure:
            return Failure(cause, message, step, cell, line, slip)

        if fault.name == "NotImplementedError":
            stub = self._flow.at(cell, line) or step
            if not self._holds_work(stub):
                return _unwritten(stub)
            return failure(Cause.RAISED, Message("slip-stub", cell=cell), "stub")
        if match := _FULL_WIDTH.search(fault.text):
            found = chr(int(match[1], 16))
            if (plain := _PLAIN.get(found, unicodedata.normalize("NFKC", found))).isascii():
                message = Message("slip-full-width", cell=cell, line=line, found=found, plain=plain)
                return failure(Cause.RAISED, message, "full-width")
        name = undefined_name(fault) or ""
        if later := [s.cell for s in self._flow.steps if s.cell > step.cell and name in s.makes]:
            message = Message("slip-out-of-order", cell=step.cell, name=name, later=later[0])
            return failure(Cause.RAISED, message, "out-of-order")
        if fault.text.startswith("f-string") and sys.version_info < (3, 12):
            return failure(Cause.OUR_MACHINE, Message("cell-newer-python", cell=cell, error=error))
        if fault.library_lacks:
            return failure(Cause.OUR_MACHINE, Message("cell-library", cell=cell, error=error))
        kind = getattr(builtins, fault.name, None)
        if fault.name in _NETWORK_ERRORS or (isinstance(kind, type) and issubclass(kind, OSError)):
            return failure(Cause.OUR_MACHINE, Message("cell-path", cell=cell, error=error))
        if re.fullmatch(r"__\w+__", name):
            return failure(Cause.OUR_MACHINE, Message("cell-editor", cell=cell, name=name))
        raised = Message("cell-raised", cell=cell, line=line, error=error)
        return self._with_its_origin(failure(Cause.RAISED, raised), fault)

    def _with_its_origin(self, failure: Failure, fault: Fault) -> Failure:
        """Adds where else to look, since the line that raised may well be right."""
        flow, name = self._flow, undefined_name(fault) or ""
        step = flow.at(failure.cell, failure.line or 0) or failure.step
        if name and name not in flow.names:
            if alike := spelt_alike(name, step, flow):
                origin = Message("cell-spelt-alike", **alike._asdict())
            else:
                origin = Message("cell-undefined", name=name)
                # No one definition could mend two such lines, so each is a fault of its own.
                is_asked_for = name in self._lesson.names
                if not is_asked_for and stands_for_the_work(name, failure.line or 0, step):
                    name = ""
        elif taken := overwritten_function(fault, failure.line or 0, step, flow):
            name = taken.name
            origin = Message("cell-overwritten-function", **taken._asdict())
        else:
            return failure
        message = Message(
            "cell-raised-and-why", cell=failure.cell, raised=failure.message, why=origin
        )
        return replace(failure, message=message, faulty_name=name)

    def _holds_work(self, stub: Step) -> bool:
        """Tells work not yet done from work done beside a forgotten `raise NotImplementedError`."""
        given = {line.strip() for text in self._starter.texts for line in text.split("\n")}
        steps = [stub] if stub.is_definition else self._flow.in_cell(stub.cell)
        lines = (line.strip() for step in steps for line in step.text.split("\n"))
        return any(line not in given and not line.startswith(("raise", "def ")) for line in lines)


def _unwritten(step: Step) -> Failure:
    message = Message("cell-unwritten", cell=step.cell)
    return Failure(Cause.UNWRITTEN, message, step, step.cell, step.line)
