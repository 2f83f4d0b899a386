"""Keeps the values that a cell prints, as they were before they became text.

Only a run that looks for an answer among them does so. A value is kept by the place in the code
that printed it, so a loop gives a list. A number that is computed only to be passed on is kept too.
"""

import ast
import math
from collections import Counter
from collections.abc import Callable, Iterator
from numbers import Real

import numpy as np

from autograder.kernel.inside.journal import journal
from autograder.runs import INLINE

_MAX_TIMES = 100

_printed: dict[str, list[object]] = {}


def keep(site: str, value: object) -> object:
    if site.endswith(INLINE) and not isinstance(value, Real):
        return value
    if not journal.probing and len(values := _printed.setdefault(site, [])) <= _MAX_TIMES:
        values.append(value)
    return value


def forget() -> None:
    _printed.clear()


def last_printed() -> dict[str, object]:
    """What the cell which has just run printed, by the place that did."""
    return {site: each[0] if len(each) == 1 else each for site, each in _printed.items()}


def instrument(
    tree: ast.Module, cell: int, line_offset: int, kept: Callable[[str, ast.expr], ast.expr]
) -> None:
    """Puts `kept(site, expression)` in the place of each expression that the cell prints."""
    shown = [part for node in _nodes(tree) for part in _printed_by(node)]
    match tree.body[-1:]:
        case [ast.Expr(last)]:  # Its own value is the cell's result.
            shown += _parts(last)
    in_line: Counter[int] = Counter()
    sites: dict[ast.expr, str] = {}
    for node in (n for whole in shown for n in _with_parts(whole)):
        if node not in sites and not isinstance(node, ast.Constant | ast.Starred | ast.JoinedStr):
            in_line[node.lineno] += 1
            sites[node] = f"{cell}:{node.lineno + line_offset}:{in_line[node.lineno]}"
    simple = (statement for statement in tree.body if isinstance(statement, ast.Assign | ast.Expr))
    for node in (n for statement in simple for n in _passed_on(statement) if n not in sites):
        in_line[node.lineno] += 1
        sites[node] = f"{cell}:{node.lineno + line_offset}:{in_line[node.lineno]}{INLINE}"

    class Keep(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            self.generic_visit(node)
            return kept(sites[node], node) if isinstance(node, ast.expr) and node in sites else node

    if sites:
        Keep().visit(tree)


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """A decorator may compile its function, which could then not call ours."""
    yield node
    if not getattr(node, "decorator_list", None):
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def _passed_on(node: ast.AST) -> Iterator[ast.expr]:
    """The computed arguments of calls. Who writes `sqrt(error())` means the root, not the error."""
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        if name == "int" or name in vars(math) or isinstance(vars(np).get(name), np.ufunc):
            return
        arguments = (*node.args, *(keyword.value for keyword in node.keywords))
        yield from (each for each in arguments if isinstance(each, ast.Call | ast.Subscript))
    for child in ast.iter_child_nodes(node):
        yield from _passed_on(child)


def _printed_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(ast.Name("print" | "display" | "pprint"), arguments):
            return arguments
        case (  # Such a text may be shown in any way, as a title or in a log.
            ast.JoinedStr()
            | ast.BinOp(ast.Constant(str()), ast.Mod())
            | ast.Call(ast.Attribute(ast.Constant(str()), "format"))
        ):
            return _parts(node)
    return []


def _with_parts(node: ast.expr) -> Iterator[ast.expr]:
    yield node
    for part in _parts(node):
        yield from _with_parts(part)


def _parts(node: ast.expr) -> list[ast.expr]:
    """What an expression only rounds, or turns into text."""
    match node:
        case ast.JoinedStr(values):
            return [part.value for part in values if isinstance(part, ast.FormattedValue)]
        case ast.Tuple(parts) | ast.Call(ast.Attribute(ast.Constant(str()), "format"), parts):
            return parts
        case (
            ast.BinOp(ast.Constant(str()), ast.Mod(), value)
            | ast.Call(ast.Name("round" | "str" | "format"), [value, *_])
            | ast.Call(ast.Attribute(ast.Name("np"), "round" | "around"), [value, *_])
            | ast.Call(ast.Attribute(value, "round" | "to_string"))
        ):
            return [value]
        case ast.BinOp(left, ast.Add(), right) if any(map(_is_text, ast.walk(node))):
            return [left, right]
    return []


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "str"
