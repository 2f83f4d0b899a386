"""Gets a notebook past what stops it here and says nothing about the rest of its code.

One line of prose would stop a whole cell, as would one import that nothing uses. The notebook is
run again without such a statement, and every verdict comes from runs that are mended alike. What
the statement itself should have made stays missing.
"""

import ast
import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field, replace

from autograder.checks.finding import Cause
from autograder.flow import Flow, Step, flow_of
from autograder.grading.clock import seeds_from_the_clock
from autograder.grading.failures import Failure, Failures, is_syntax_error, stopped_steps
from autograder.grading.running import code_of
from autograder.notebook import Notebook
from autograder.runs import CellRun, Cells, Ending, Fault, RunResult

_MAX_RUNS = 8

Wrap = tuple[int, ast.expr, str]
"""A cell, an expression in it, and the method of the kernel's `Statements` to pass it through."""


@dataclass(frozen=True)
class Mending:
    notebook: Notebook
    wraps: tuple[Wrap, ...] = ()
    left_out: frozenset[Step] = frozenset()
    """They are not Python, or they ran into a limit."""
    passable: frozenset[Step] = frozenset()
    """The cell goes on if they raise."""
    passed_over: dict[Step, CellRun] = field(default_factory=dict)
    """What went wrong at each obstacle, in the run that met it."""

    @property
    def cells_that_read_the_clock(self) -> list[int]:
        return sorted(cell for cell, _, method in self.wraps if method == "unseeded")

    def cells(self, restored: Set[Step] = frozenset()) -> Cells:
        """The code to run. Every line keeps its number."""
        if not self.wraps and not self.left_out:
            return code_of(self.notebook)
        code = {number: source.split("\n") for number, source in code_of(self.notebook)}
        marks = [
            mark
            for cell, node, method in self.wraps
            for mark in (
                (
                    cell,
                    node.lineno,
                    node.col_offset,
                    -len(ast.dump(node)),
                    f"__autograder__.{method}((",
                ),
                (cell, node.end_lineno or 0, node.end_col_offset or 0, 0, "))"),
            )
        ]
        # Of two expressions that start at one place, the larger one is opened first.
        for cell, line, column, _, text in sorted(marks, reverse=True):
            old = code[cell][line - 1].encode()
            column += len(magic[0]) if (magic := re.match(rb"%time[ \t]+", old.lstrip())) else 0
            code[cell][line - 1] = (old[:column] + text.encode() + old[column:]).decode()
        for step in self.left_out - restored:
            first = code[step.cell][step.line - 1]
            margin = first[: len(first) - len(first.lstrip())]
            filler = "" if step.error and margin else f"{margin}pass"
            code[step.cell][step.line - 1 : step.end] = [filler] + [""] * (step.end - step.line)
        return tuple((number, "\n".join(lines)) for number, lines in code.items())


def placed_nodes(step: Step) -> list[ast.AST]:
    """Those that can be wrapped. Python 3.11 does not know where in an f-string its parts are."""
    texts = (node for node in step.walk() if isinstance(node, ast.JoinedStr))
    inside = {part for text in texts for part in ast.walk(text)}
    return [node for node in step.walk() if node not in inside]


def mended(
    notebook: Notebook,
    run: Callable[[Mending], tuple[RunResult, Failures]],
    wraps: tuple[Wrap, ...],
) -> Mending:
    flow = flow_of(notebook)
    clocks = tuple((cell, node, "unseeded") for cell, node in seeds_from_the_clock(flow))
    mending = Mending(notebook, clocks + wraps)
    for _ in range(_MAX_RUNS):
        result, failures = run(mending)
        better = mending
        for cell in (cell for cell in result.cells if cell.ending is not Ending.OK):
            better = _past(cell, better, flow, failures)
        better = _with_numbers_for_arrays(result, better, flow, lambda tried: run(tried)[0])
        if better == mending:
            break
        mending = better
    return mending


def _past(cell: CellRun, mending: Mending, flow: Flow, failures: Failures) -> Mending:
    steps = [step for step in stopped_steps(flow, cell) if step not in mending.left_out]
    if not steps:
        return mending
    if cell.ending is not Ending.RAISED or not cell.fault:
        # A runaway is paid for once. After a second one in a cell, the rest of it is given up.
        again = any(step.cell == cell.number and not step.error for step in mending.left_out)
        return _without(
            mending, dict.fromkeys(steps if again or not cell.fault else steps[:1], cell)
        )
    if is_syntax_error(cell.fault):
        broken = {
            step: replace(cell, fault=Fault("SyntaxError", step.error.msg, step.error.lineno))
            for step in steps
            if step.error
        }
        return _without(mending, broken)
    # What only fails because of an earlier obstacle may run well once that is passed.
    failure = failures.stopped[steps[0]]
    if failure.step != steps[0] or not _is_obstacle(steps[0], cell.fault, failure):
        return mending
    passable = mending.passable.union(flow.after(steps[:1]))
    return replace(mending, passable=passable, passed_over={steps[0]: cell} | mending.passed_over)


def _without(mending: Mending, steps: dict[Step, CellRun]) -> Mending:
    left_out = mending.left_out.union(steps)
    return replace(mending, left_out=left_out, passed_over=steps | mending.passed_over)


def _is_obstacle(step: Step, fault: Fault, failure: Failure) -> bool:
    # A saved run may send a check to the teacher, but must never open the way to a point.
    if failure.cause is Cause.OUR_MACHINE and not failure.by_saved_run:
        return True
    # A few words, above all in Chinese, are valid Python: a name that nothing defines.
    calls = any(isinstance(node, ast.Call) for node in step.walk())
    just_words = all(
        isinstance(node, ast.Expr) or (isinstance(node, ast.AnnAssign) and not node.value)
        for node in step.nodes
    )
    return fault.name == "NameError" and just_words and not calls


def _with_numbers_for_arrays(
    result: RunResult, mending: Mending, flow: Flow, run: Callable[[Mending], RunResult]
) -> Mending:
    """Keeps the change for each line that no longer raises with it."""
    done = {node for _, node, _ in mending.wraps}
    wraps = {
        place: tuple((place[0], node, "number") for node in nodes)
        for place in _type_errors(result)
        if (nodes := [node for node in _needs_a_number(flow, *place) if node not in done])
    }
    if not wraps:
        return mending
    still = _type_errors(run(replace(mending, wraps=sum(wraps.values(), mending.wraps))))
    kept = (found for place, found in wraps.items() if place not in still)
    return replace(mending, wraps=sum(kept, mending.wraps))


def _type_errors(result: RunResult) -> list[tuple[int, int]]:
    faults = [cell.fault for cell in result.cells]
    faults += [seen.fault for each in result.observations.values() for seen in each[-1:]]
    typed = (f for f in faults if f and f.frames and f.name in ("TypeError", "ValueError"))
    return sorted({fault.frames[-1] for fault in typed})


def _needs_a_number(flow: Flow, cell: int, line: int) -> Iterator[ast.expr]:
    """What a line stores into an item, or gives to a function that takes a number."""
    step = flow.at(cell, line)
    for node in step.walk() if step else ():
        if getattr(node, "lineno", 0) <= line <= getattr(node, "end_lineno", 0):
            match node:
                case (
                    ast.Assign([ast.Subscript()], value)
                    | ast.AugAssign(ast.Subscript(), _, value)
                    | ast.Call(ast.Name("float" | "int") | ast.Attribute(ast.Name("math")), [value])
                ):
                    yield value
                case ast.BinOp(ast.Constant(str()), ast.Mod(), values):
                    yield from getattr(values, "elts", [values])
