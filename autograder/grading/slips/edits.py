"""Edits of a notebook's code that leave all else as it was written, and where to make them."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from autograder.notebook import Cell, Notebook
from autograder.source import expression_tree, parse

_Node = TypeVar("_Node", bound=ast.AST)
_SHOWING = frozenset({"print", "display", "plt", "sns", "ax", "axes", "fig", "warnings"})


@dataclass(frozen=True)
class Change:
    cell: int
    start: tuple[int, int]
    """A line from 1 and an offset in UTF-8 bytes, as `ast` counts them."""
    end: tuple[int, int]
    text: str


@dataclass(frozen=True)
class Edit:
    kind: str
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Site:
    """A piece of a cell's code."""

    cell: Cell
    node: ast.expr | ast.stmt
    parent: ast.AST
    top: ast.stmt
    """The top-level statement that holds it."""

    def becomes(self, kind: str, new: ast.AST | str) -> Edit:
        node, text = self.node, new if isinstance(new, str) else ast.unparse(new)
        binds_tightly = ast.BinOp | ast.UnaryOp | ast.Attribute | ast.Subscript | ast.Compare
        loose = ast.BinOp | ast.UnaryOp | ast.BoolOp | ast.Compare | ast.IfExp | ast.Lambda
        if isinstance(self.parent, binds_tightly) and isinstance(new, loose):
            text = f"({text})"
        end = node.end_lineno or 0, node.end_col_offset or 0
        return Edit(kind, (Change(self.cell.number, (node.lineno, node.col_offset), end, text),))


def altered(node: _Node, **fields: Any) -> _Node:
    """A copy: parsed trees are cached and shared."""
    made = copy.copy(node)
    vars(made).update(fields)
    return made


def expression(template: str, *parts: ast.AST) -> ast.expr:
    text = template.format(*(f"({ast.unparse(part)})" for part in parts))
    return expression_tree(text).body


def called(node: ast.AST) -> str:
    """`mean` for `np.mean(x)` and `x.mean()`; empty for what is no call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def edited(notebook: Notebook, *edits: Edit) -> Notebook:
    """Of two changes that overlap, the one that starts later is made."""
    changes = sorted((c for e in edits for c in e.changes), key=lambda c: c.start, reverse=True)
    cells = []
    for cell in notebook.cells:
        if own := [change for change in changes if change.cell == cell.number]:
            lines, limit = cell.source.encode().split(b"\n"), own[0].end
            for change in (change for change in own if change.end <= limit):
                (first, left), (last, right) = change.start, change.end
                joined = lines[first - 1][:left] + change.text.encode() + lines[last - 1][right:]
                lines[first - 1 : last], limit = [joined], change.start
            cell = replace(cell, source=b"\n".join(lines).decode())
        cells.append(cell)
    return replace(notebook, cells=tuple(cells))


def sites_in(notebook: Notebook) -> Iterator[Site]:
    """All code but that which only shows or asserts something, in the order of the text."""

    def within(cell: Cell, node: ast.AST, top: ast.stmt, parent: ast.AST) -> Iterator[Site]:
        if isinstance(node, ast.Assert | ast.Raise | ast.JoinedStr) or _only_shows(node):
            return
        if isinstance(node, ast.expr | ast.stmt) and _is_as_written(node, cell):
            yield Site(cell, node, parent, top)
        for child in ast.iter_child_nodes(node):
            if child not in (getattr(node, "annotation", None), getattr(node, "returns", None)):
                yield from within(cell, child, top, node)

    for cell in notebook.code:
        if tree := parse(cell.source):
            for statement in tree.body:
                yield from within(cell, statement, statement, tree)


def work_in(solution: Notebook, starter: Notebook) -> list[Site]:
    """The code that students write: what lies on lines that the starter lacks."""
    trees = filter(None, (parse(cell.source) for cell in starter.code))
    given = {line.strip() for cell in starter.code for line in cell.source.split("\n")}
    whole = {ast.dump(statement) for tree in trees for statement in tree.body}
    sites, own = [], dict[ast.stmt, bool]()
    for site in sites_in(solution):
        if site.top not in own:
            own[site.top] = ast.dump(site.top) not in whole
        line = site.cell.source.split("\n")[site.node.lineno - 1].strip()
        if own[site.top] and (line not in given or isinstance(site.node, ast.FunctionDef)):
            sites.append(site)
    return sites


def _only_shows(node: ast.AST) -> bool:
    if not isinstance(node, ast.Expr):
        return False
    root: ast.AST = node.value
    while isinstance(root, ast.Call | ast.Attribute | ast.Subscript):
        root = root.func if isinstance(root, ast.Call) else root.value
    return not isinstance(node.value, ast.Call | ast.Yield | ast.YieldFrom) or (
        isinstance(root, ast.Name) and root.id in _SHOWING
    )


def _is_as_written(node: ast.expr | ast.stmt, cell: Cell) -> bool:
    """The parser sees a line with a magic in another form, so its columns are off."""
    if "%" not in cell.source and "!" not in cell.source:
        return True
    line = cell.source.split("\n")[node.lineno - 1]
    return not line.lstrip().startswith(("%", "!")) and "= !" not in line and "=!" not in line
