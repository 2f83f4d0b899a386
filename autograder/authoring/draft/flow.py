"""Which names are made from which, whatever the order of the statements."""

import ast
from collections.abc import Iterable
from functools import lru_cache

from autograder.source import bound_by, read_by, root_of, statements


def data_flow(sources: Iterable[str]) -> dict[str, set[str]]:
    """For each name, those that it is directly made from. `a.fit(b)` counts as making `a`."""
    flow: dict[str, set[str]] = {}
    for source in sources:
        for made, used in _steps(source):
            for name in made:
                flow.setdefault(name, set()).update(used)
    return flow


@lru_cache(maxsize=2048)
def _steps(source: str) -> tuple[tuple[frozenset[str], frozenset[str]], ...]:
    """What each statement makes, and what it uses."""
    steps = []
    for statement in statements(source):
        made, used = bound_by(statement), read_by(statement)
        if isinstance(statement, ast.FunctionDef):
            used -= {a.arg for a in ast.walk(statement) if isinstance(a, ast.arg)}
            used -= {name for inner in statement.body for name in bound_by(inner)}
        else:
            made |= {
                root_of(node.value.func) or ""
                for node in ast.walk(statement)
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
                if isinstance(node.value.func, ast.Attribute)
            }
        steps.append((made, used))
    return tuple(steps)


def ancestors(names: Iterable[str], flow: dict[str, set[str]]) -> set[str]:
    """The names, and all that they are made from."""
    found: set[str] = set()
    pending = set(names)
    while pending:
        found |= pending
        pending = {source for name in pending for source in flow.get(name, ())} - found
    return found
