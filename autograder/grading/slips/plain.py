"""Slips that mean nothing in particular. A rubric is measured by how many of them it catches."""

import ast
from collections.abc import Iterator

from autograder.grading.slips.edits import Edit, Site, altered, called, expression
from autograder.source import bound_by

EMPTIED = "emptied"
"""The kind of slip in which a function only returns 0."""
UNTIDIED = "untidied"
"""The kind in which a text keeps its case or its outer spaces."""

_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.FloorDiv: ast.Div, ast.Mod: ast.FloorDiv, ast.MatMult: ast.Mult,
    ast.And: ast.Or, ast.Or: ast.And, ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.NotIn: ast.In,
    ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE,
}  # fmt: skip


def plain_edits(work: list[Site]) -> Iterator[Edit]:
    for site in work:
        yield from (site.becomes("plain", new) for new in _wrong_forms(site))
        match site.node:
            case ast.Call(ast.Attribute(text, "lower" | "upper" | "casefold" | "strip"), []):
                yield site.becomes(UNTIDIED, text)
        if isinstance(site.parent, ast.If | ast.IfExp) and site.parent.test is site.node:
            yield site.becomes("plain", ast.Constant(False))
        if isinstance(site.parent, ast.Return) and isinstance(site.node, ast.Compare | ast.BoolOp):
            yield site.becomes("plain", ast.Constant(True))
        if isinstance(node := site.node, ast.FunctionDef) and node is site.top and _returns(node):
            # On the line of the first statement, so that the indentation need not be known.
            first = node.body[bool(ast.get_docstring(node))]
            simple = not hasattr(first, "body")
            gap = (
                "; "
                if simple
                else "\n" + site.cell.source.split("\n")[first.lineno - 1][: first.col_offset]
            )
            start = altered(first, end_lineno=first.lineno, end_col_offset=first.col_offset)
            yield Site(site.cell, start, node, node).becomes(EMPTIED, f"return 0{gap}")


def _returns(function: ast.FunctionDef) -> bool:
    return any(isinstance(part, ast.Return) and part.value for part in ast.walk(function))


def _wrong_forms(site: Site) -> Iterator[ast.AST]:
    match node := site.node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in _OPERATORS:
            yield altered(node, op=_OPERATORS[type(op)]())
        case ast.Compare(_, [sign, *rest]) if type(sign) in _OPERATORS:
            yield altered(node, ops=[_OPERATORS[type(sign)](), *rest])
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand):
            yield operand
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number)) if getattr(site.parent, "arg", "") != "random_state":
            yield ast.Constant(number + 1)
        case ast.Constant(float(number)):
            yield ast.Constant(number * 2 or 1.0)
        case ast.Call(ast.Attribute(_, "get"), [_, default]):
            yield default
        case ast.Call(_, [first, second, *others]) if ast.dump(first) != ast.dump(second):
            yield altered(node, args=[second, first, *others])
        case ast.Call(_, [_]) if called(node) in ("max", "min"):
            # What a loop gives that starts its best value at 0.
            yield expression(f"{called(node)}(0, {{}})", node)
        case ast.Name(name, ast.Load()) if isinstance(site.top, ast.FunctionDef):
            parameters = [parameter.arg for parameter in site.top.args.args]
            if name in parameters and len(parameters) > 1 and name not in bound_by(site.top):
                yield ast.Name(parameters[parameters.index(name) - 1])
