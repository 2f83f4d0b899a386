"""Which statements did not run to their end, each traced back to the first cause."""

import ast
import builtins
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from autograder.checks.finding import Cause
from autograder.flow import Flow, Step, flow_of
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.runs import CellRun, Ending, Fault, Limits, RunResult

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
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


def is_stub(step: Step) -> bool:
    """Whether it is a gap, as a starter leaves them: `x = None`, `f(...)` or an empty function."""
    match step.nodes:
        case [ast.FunctionDef(body=body)]:
            return all(_is_filler(statement) for statement in body)
        case [ast.Assign(value=ast.Constant(None))]:
            return True
    slices = {
        id(n) for node in step.walk() if isinstance(node, ast.Subscript) for n in ast.walk(node)
    }
    return any(getattr(n, "value", None) is ... and id(n) not in slices for n in step.walk())


def _is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Raise() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)) | ast.Assign(value=ast.Constant(value)):
            return value is None or value is ...
    return False


class Failures:
    """`passed_over` is what went wrong at the statements that this run was let past."""

    def __init__(
        self,
        notebook: Notebook,
        starter: Notebook,
        limits: Limits,
        run: RunResult,
        passed_over: Mapping[Step, CellRun],
    ) -> None:
        self._flow, self._starter, self._limits = flow_of(notebook), starter, limits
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
                inherited = cell.ending is Ending.RAISED and self.behind(
                    self._flow.before(steps[0])
                )
                failure = inherited or self._of_cell(steps[0], cell)
                self.stopped = dict.fromkeys(steps, failure) | self.stopped
                self.stopped_by = dict.fromkeys(steps, steps[0]) | self.stopped_by

    @property
    def first_causes(self) -> list[Failure]:
        return sorted(set(self.stopped.values()), key=lambda f: self._flow.position(f.step))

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
            if gaps and is_stub(step) and not any(s.makes & step.makes for s in steps[at + 1 :]):
                return _unwritten(step)
            if step in self.stopped:
                return self.stopped[step]
        return None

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
        return failure(Cause.RAISED, Message("cell-raised", cell=cell, line=line, error=error))

    def _holds_work(self, stub: Step) -> bool:
        """Tells work not yet done from work done beside a forgotten `raise NotImplementedError`."""
        given = {line.strip() for text in flow_of(self._starter).texts for line in text.split("\n")}
        steps = [stub] if stub.is_definition else self._flow.in_cell(stub.cell)
        lines = (line.strip() for step in steps for line in step.text.split("\n"))
        return any(line not in given and not line.startswith(("raise", "def ")) for line in lines)


def undefined_name(fault: Fault) -> str | None:
    return match[1] if (match := _UNDEFINED.search(fault.text)) else None


def _unwritten(step: Step) -> Failure:
    message = Message("cell-unwritten", cell=step.cell)
    return Failure(Cause.UNWRITTEN, message, step, step.cell, step.line)
