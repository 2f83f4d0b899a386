"""What can be told about notebook code without running it."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from threading import RLock
from typing import cast

INDEXERS = ("loc", "iloc", "at", "iat")
"""The attributes through which pandas takes a subscript."""
_PROBE_NAMES = frozenset({"np", "pd", "rng", *vars(builtins)})
_MAGIC = re.compile(
    r"^([ \t]*+)(?:(%time[ \t]+)|(\w++ *+= *+)!.*|(?:[%!?][%\w?]|![ ./]).*|[\w.]+\?\??[ \t]*$)",
    re.MULTILINE,
)
_MARGIN = re.compile(r"^[^\s#]", re.MULTILINE)
_BINDING = re.compile(r"^[ \t]*(?:(?:def|class)[ \t]+(\w+)|([\w, \t，]+?)[=＝](?!=))", re.MULTILINE)
_WRAPPERS = frozenset({"array", "asarray", "float", "float32", "float64", "int", "round", "Series"})
_MAX_CHARS = 200_000
_PARSING = RLock()
"""All threads share the warnings filter, and on Python 3.11 the parser's count of its depth."""


def syntax_tree(text: str) -> ast.Module:
    with _PARSING:
        return ast.parse(text)  # noqa: TID251


def expression_tree(text: str) -> ast.Expression:
    with _PARSING:
        return ast.parse(text, mode="eval")  # noqa: TID251


def parse(source: str) -> ast.Module | None:
    """The syntax tree with magics blanked and line numbers kept; None if it is not Python."""
    return tree if isinstance(tree := parse_or_error(source), ast.Module) else None


@lru_cache(maxsize=1024)
def parse_or_error(source: str) -> ast.Module | SyntaxError:
    if len(source) > _MAX_CHARS:
        return SyntaxError("the cell is too long")
    python = _MAGIC.sub(
        lambda m: m[1] + ("" if m[2] else f"{m[3]}None" if m[3] else "pass"), source
    )
    # IPython lets a whole cell be indented.
    indented = python.lstrip("\n").startswith((" ", "\t")) and not _MARGIN.search(python)
    with _PARSING, warnings.catch_warnings(action="ignore"):
        try:
            if not indented:
                return syntax_tree(python)
            block = ast.increment_lineno(syntax_tree(f"if 1:\n{python}\n").body[0], -1)
            return ast.Module(cast(ast.If, block).body, [])
        except SyntaxError as error:
            return SyntaxError(error.msg, ("", (error.lineno or 1) - indented, 0, ""))
        except (ValueError, RecursionError, MemoryError):
            return SyntaxError("the cell cannot be read")


def statements(source: str) -> list[ast.stmt]:
    """Those at the top level; none if it is not Python."""
    return tree.body if (tree := parse(source)) else []


def read_by(node: ast.AST) -> frozenset[str]:
    return frozenset(n.id for n in ast.walk(node) if isinstance(n, ast.Name))


def bound_by(node: ast.AST) -> frozenset[str]:
    """Module-level names that a statement assigns to or into."""
    names: set[str] = set()
    pending = [node]
    while pending:
        match current := pending.pop():
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name=name, asname=alias):
                names.add(alias or name.partition(".")[0])
            case (
                ast.Name(ctx=ast.Store())
                | ast.Subscript(ctx=ast.Store())
                | ast.Attribute(ctx=ast.Store())
            ):
                names.add(root_of(current) or "")
            case ast.comprehension():
                pass
            case _:
                pending += ast.iter_child_nodes(current)
    return frozenset(names - {""})


def root_of(node: ast.AST) -> str | None:
    """`a` for `a.b["c"]`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


@lru_cache(maxsize=2048)
def names_read(source: str) -> frozenset[str]:
    tree = parse(source)
    return read_by(tree) if tree else frozenset(re.findall(r"\w+", source[:_MAX_CHARS]))


@lru_cache(maxsize=2048)
def names_bound(source: str) -> frozenset[str]:
    """For code with a syntax error, the names that it seems meant to bind."""
    if tree := parse(source):
        return bound_by(tree)
    starts = "\n".join(line[:200] for line in source[:_MAX_CHARS].splitlines())
    return frozenset(n for m in _BINDING.finditer(starts) for n in re.findall(r"\w+", m[1] or m[2]))


@lru_cache(maxsize=1024)
def notebook_names(expression: str, setup: str = "") -> frozenset[str]:
    """The notebook's own variables that a probe uses."""
    tree = expression_tree(expression)
    inner = {
        n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    inner |= {n.arg for n in ast.walk(tree) if isinstance(n, ast.arg)}
    names = read_by(tree) - inner - names_bound(setup)
    return names - _PROBE_NAMES or names & {root_of(tree.body)}


def is_target(expression: str) -> bool:
    return root_of(expression_tree(expression).body) is not None


def a_typing_slip_from(name: str, known: Iterable[str], *, cutoff: float) -> list[str]:
    """The two known names, at most, that this one may be a misspelling of. They are casefolded."""
    similar = [other.casefold() for other in known if abs(len(other) - len(name)) <= 1]
    return get_close_matches(name.casefold(), similar, n=2, cutoff=cutoff)


def is_typed_in(statement: ast.stmt) -> bool:
    """Whether it assigns mere constants."""
    return isinstance(statement, ast.Assign) and all(map(_is_constant, ast.walk(statement.value)))


def _is_constant(node: ast.AST) -> bool:
    """`np.array([1.5])` is, but not `np.loadtxt("x.csv")`."""
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).rpartition(".")[2] in _WRAPPERS
    return not isinstance(node, ast.Name) or node.id in _PROBE_NAMES
