"""Probes, compiled once in the grader: each kernel would spend a tenth of a short run on that."""

import ast
import builtins
import dis
import marshal
import symtable
from functools import cache, lru_cache
from types import CodeType
from typing import NamedTuple

from autograder.runs import Probe
from autograder.source import expression_tree

_PROVIDED = frozenset({"np", "pd", "rng"})
_BUILTINS = dict(vars(builtins))
_LOAD_GLOBAL, _LOAD_NAME = dis.opmap["LOAD_GLOBAL"], dis.opmap["LOAD_NAME"]
_STORE_NAME, _EXTENDED_ARG = dis.opmap["STORE_NAME"], dis.opmap["EXTENDED_ARG"]


class Compiled(NamedTuple):
    probe: Probe
    codes: bytes
    """The expression's code and the setup's, marshalled."""
    text: str
    """The expression in the spelling of `ast.unparse`."""
    calls: bool
    provided: frozenset[str]
    """Those of `np`, `pd` and `rng` that it mentions."""
    required: frozenset[str]
    """The notebook's variables, without which there is nothing to observe."""
    names: frozenset[str]
    """Those, and builtins that a variable of the notebook may replace."""


@lru_cache(maxsize=2048)
def compiled(probe: Probe) -> Compiled:
    tree = expression_tree(probe.expression.strip())
    code = compile(tree, "<probe>", "eval", optimize=0)
    setup = compile(probe.setup, "<setup>", "exec", optimize=0)
    names = names_read(code) - _PROVIDED - _bound_by(probe.setup)
    optional = set()
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    for call in calls:
        names -= _builtins_in([call.func, *(keyword.value for keyword in call.keywords)])
        # `isinstance(x, list)` means the type, while `float(sum)` means a variable if there is one.
        passed = _builtins_in([part for arg in call.args for part in getattr(arg, "elts", [arg])])
        names -= {name for name in passed if isinstance(_BUILTINS[name], type)}
        optional |= passed
    return Compiled(
        probe,
        marshal.dumps((code, setup)),
        ast.unparse(tree),
        bool(calls or probe.setup),
        _PROVIDED & names_read(code).union(names_read(setup), setup.co_names),
        names - optional,
        names,
    )


def _builtins_in(nodes: list[ast.expr]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and node.id in _BUILTINS}


def _bound_by(setup: str) -> frozenset[str]:
    symbols = symtable.symtable(setup, "<setup>", "exec").get_symbols()
    return frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())


@cache
def names_read(code: CodeType) -> frozenset[str]:
    """The global names that it, or anything defined within it, reads."""
    read: set[str] = set()
    bound: set[str] = set()
    high = 0
    # `dis.get_instructions` would cost more than the probe itself.
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            read.add(code.co_names[(high | low) >> 1])
        elif operation in (_LOAD_NAME, _STORE_NAME):
            (read if operation == _LOAD_NAME else bound).add(code.co_names[high | low])
        high = (high | low) << 8 if operation == _EXTENDED_ARG else 0
    inner = (names_read(const) for const in code.co_consts if isinstance(const, CodeType))
    return frozenset(read.union(*inner) - bound)
