"""Whether earlier versions of the notebook show the prediction before the change.

They are read, never run. A knob that is set by anything but literals proves nothing.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal

from autograder.checks.base import Evidence
from autograder.checks.experiment.knobs import Turn
from autograder.checks.experiment.recorded import judge_values
from autograder.checks.finding import Cause
from autograder.notebook import Notebook
from autograder.records.prediction import looks_ahead
from autograder.records.text import wording
from autograder.source import bound_by, expression_tree, parse, root_of
from autograder.values.codec import decode, encode
from autograder.values.compare import EXACT, same
from autograder.values.model import Value

Order = Literal["confirmed", "contradicted", "not shown"]


def order_of(evidence: Evidence, turn: Turn, read: Callable[[Notebook], tuple[str, str]]) -> Order:
    """`read` gives a version's prediction and its record of results."""
    final = read(evidence.notebook)[0] if evidence.earlier else ""
    if not wording(final):
        return "not shown"
    # The lesson itself may go on to set the knob to other values.
    lesson = list(settings_of(evidence.lesson.starter, turn.knob.probe))[1:]
    first = ""
    for version in evidence.earlier:
        prediction, record = read(version)
        settings = [
            setting
            for place, setting in enumerate(settings_of(version, turn.knob.probe))
            if not (place and any(same(setting, given, EXACT) for given in lesson))
        ]
        recorded = record and judge_values(turn, record).cause is Cause.RIGHT
        if any(same(setting, turn.new.value, EXACT) for setting in settings):
            if not first and not _survives(prediction, final):
                return "contradicted"
            break
        if settings and all(same(s, turn.old.value, EXACT) for s in settings):
            if recorded and not first:
                break  # Tried and put back: this version already knows the outcome.
            first = first if recorded else prediction or first
    if not first:
        return "not shown"
    if not _survives(first, final):
        return "contradicted"
    # What was added may be the prediction itself, after a mere "I want to try 900".
    return "confirmed" if wording(first) == wording(final) or looks_ahead(first) else "not shown"


def _survives(earlier: str, final: str) -> bool:
    """More may have been added, but a prediction that was reworded could have been reversed."""
    return bool(wording(earlier)) and wording(earlier) in wording(final)


def settings_of(notebook: Notebook, probe: str) -> Iterator[Value]:
    """The knob's value after each statement that sets it; NaN where that cannot be read."""
    knob = expression_tree(probe).body
    name = root_of(knob) or ""
    names: dict[str, Any] = {}
    for tree in filter(None, (parse(cell.source) for cell in notebook.code if name in cell.source)):
        for statement in tree.body:
            if name not in bound_by(statement) and not _calls_update(statement, name):
                continue
            value: Value = float("nan")
            with suppress(ValueError, TypeError, LookupError, RecursionError):
                _assign(statement, names)
                value = decode(encode(_literal(knob, names)))
            yield value


def _calls_update(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner, "update"))):
            return root_of(owner) == name
    return False


def _assign(statement: ast.stmt, names: dict[str, Any]) -> None:
    match statement:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
            ast.Name(name), _, ast.expr() as value
        ):
            names[name] = _literal(value, names)
        case ast.Assign([ast.Subscript(owner, key)], value):
            _literal(owner, names)[_literal(key, names)] = _literal(value, names)
        case _:
            raise ValueError


def _literal(node: ast.expr, names: dict[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return names[name]
        case ast.Subscript(owner, key):
            return _literal(owner, names)[_literal(key, names)]
        case ast.Call(ast.Name("dict"), [], keywords):
            return {keyword.arg: _literal(keyword.value, names) for keyword in keywords}
    return ast.literal_eval(node)
