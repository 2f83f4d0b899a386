"""Gives its points to code that is right on pandas 2, which most students still have.

pandas 3 runs some of it without an error and to another effect. A student who has pandas 3 may have
noticed that and done the step again, so the notebook is first judged as it is written.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from autograder.checks.finding import Cause, Finding
from autograder.flow import Step
from autograder.grading.draws import without_shifted_draws
from autograder.grading.judge import judge
from autograder.grading.observed import Observed
from autograder.grading.obstacles import Wrap, placed_nodes
from autograder.grading.search import find_answers
from autograder.runs import RunResult
from autograder.source import INDEXERS


def as_on_older_pandas(observed: Observed, findings: dict[str, Finding]) -> Observed:
    """The same evidence, or that of runs as on pandas 2 if all that was right is, and more."""
    checks = [check for check in observed.lesson.checks if check.on_code]
    right = {check.id for check in checks if findings[check.id].cause is Cause.RIGHT}
    wraps = tuple(_wraps(observed)) if len(right) < len(checks) else ()
    # Nearly every notebook has an `x[0]`, so that alone is not worth another run.
    if not any(
        method != "positional" or _lacks_a_position(observed.public) for *_, method in wraps
    ):
        return observed
    older = Observed(replace(observed.trial, wraps=wraps))
    for look_again in (without_shifted_draws, find_answers):
        older = look_again(older, {check.id: judge(check, older) for check in older.lesson.checks})
    then = {check.id for check in checks if judge(check, older).cause is Cause.RIGHT}
    gains = then.union(older.found.repairs) > right.union(observed.found.repairs)
    return older if then >= right and gains else observed


def _lacks_a_position(run: RunResult) -> bool:
    faults = [cell.fault for cell in run.cells]
    faults += [seen.fault for each in run.observations.values() for seen in each[-1:]]
    return any(f and f.name == "KeyError" and re.fullmatch(r"-?\d+", f.text) for f in faults)


def _wraps(observed: Observed) -> Iterator[Wrap]:
    for step in filter(observed.is_own, observed.flow.steps):
        for node in placed_nodes(step):
            match node:
                case ast.Subscript(column, ctx=ast.Store()) if table := _table_of(column):
                    # `grid[i][j] = 0` is far more often about lists, and not worth another run.
                    if _names_a_column(column, step):
                        yield step.cell, table, "writable"
                case ast.Call(ast.Attribute(column), _, keywords) if table := _table_of(column):
                    if "inplace=True" in map(ast.unparse, keywords):
                        yield step.cell, table, "writable"
                case ast.Subscript(series, index, ast.Load()):
                    if ast.unparse(index).removeprefix("-").isdigit():
                        yield step.cell, series, "positional"
                case ast.Compare(left, _, [other]) if _is_object(other):
                    if re.search(r"\bdtypes?\b", ast.unparse(left)):
                        yield step.cell, left, "untyped"


def _table_of(column: ast.expr) -> ast.expr | None:
    """`t` for `t["a"]`, `t.a` and `t["a"].loc`."""
    match column:
        case ast.Attribute(owner, name) if name in INDEXERS:
            return _table_of(owner)
        case ast.Attribute(table) | ast.Subscript(table):
            return table
    return None


def _names_a_column(column: ast.expr, step: Step) -> bool:
    if isinstance(column, ast.Subscript) and not isinstance(column.slice, ast.Constant):
        return "columns" in step.text
    return not isinstance(column, ast.Subscript) or ast.unparse(column.slice).startswith("'")


def _is_object(node: ast.expr) -> bool:
    return ast.unparse(node) in ("object", "'object'", "'O'", "np.object_", "np.dtype('O')")
