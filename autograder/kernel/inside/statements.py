"""Rewrites a cell's statements to report stores, apply pins and repairs, and outlive asserts."""

import ast
import builtins
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from types import ModuleType
from typing import Any

import numpy as np

from autograder.kernel.inside import older, printing, randomness
from autograder.kernel.inside.patching import replace
from autograder.kernel.inside.pins import Pins
from autograder.kernel.inside.probes import Probes
from autograder.kernel.inside.repairs import Repairs
from autograder.runs import RunRequest

_HOOK = "__autograder__"
_STORING_METHODS = frozenset(
    {"update", "setdefault", "append", "extend", "insert", "fill", "fit", "set_params"}
)
_CATCHES_ASSERT = re.compile(r"\b(AssertionError|Exception|BaseException)\b")
_MAX_TRIPS_PER_LINE = 100_000


class Statements(ast.NodeTransformer):
    def __init__(self, namespace: dict[str, Any], request: RunRequest, probes: Probes) -> None:
        self._pins = Pins(namespace, request.pins)
        self._repairs = Repairs(namespace, request.repairs)
        self._probes = probes
        self._pinned = self._pins.names
        self._watched = self._pinned | probes.names
        self._keeps_printed = any("last_shown" in probe.setup for probe in request.probes)
        self._asserts_caught = False
        self._cell = self._line_offset = 0
        self.stored: set[str] = set()
        """The targets that this cell really assigned, such as `theta` or `result['mae']`."""
        self.tripped: Counter[int] = Counter()
        # Rewritten code finds this among the builtins, which keeps the notebook's globals clean.
        replace(builtins, **{_HOOK: self})

    def begin(self, cell: int, source: str) -> None:
        self._cell = cell
        self.stored.clear()
        self.tripped.clear()
        printing.forget()
        # IPython drops leading blank lines, and a cell magic's own line, before it parses.
        body = source.lstrip()
        self._line_offset = source[: len(source) - len(body)].count("\n") + body.startswith("%%")

    def store(self, target: str, pinned_name: str | None, result: object = None) -> object:
        self.stored.add(target)
        if pinned_name:
            self._pins.apply(pinned_name, self._cell)
        return result

    def trip(self, line: int, message: object) -> None:
        self.tripped[line] += 1
        if self.tripped[line] == 1:
            print("AssertionError:", " ".join(str(message).split())[:200], file=sys.stderr)
        elif self.tripped[line] > _MAX_TRIPS_PER_LINE:  # It is all that ends a loop.
            raise AssertionError(message)

    def repairing(self, line: int) -> AbstractContextManager[None]:
        return self._repairs.around(self._cell, line)

    def finished(self, line: int) -> None:
        self._probes.observe_once(self._cell, line)

    def number(self, value: Any) -> Any:
        """Older versions of NumPy took an array of one element wherever a number was needed."""
        return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value

    printed = staticmethod(printing.keep)
    writable = staticmethod(older.writable)
    positional = staticmethod(older.positional)
    untyped = staticmethod(older.untyped)

    def skipped(self, function: Any) -> Callable[..., Any]:
        """Gives back what the function or method would have worked on."""
        owner = getattr(function, "__self__", np)
        if isinstance(owner, ModuleType):
            return lambda value, *args, **kwargs: value
        return lambda *args, **kwargs: owner

    def unseeded(self, clock: object) -> int:
        """Takes the place of a seed that was read from the clock."""
        return randomness.entropy()

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Module():
                if self._keeps_printed:
                    printing.instrument(node, self._cell, self._line_offset, _kept)
                lines = groupby(node.body, lambda statement: statement.lineno + self._line_offset)
                node.body = [new for line, old in lines for new in self._top_level(line, [*old])]
                return node
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return self._followed(node, [ast.Name(node.name)], pin=False)
            case ast.Assign():
                return self._followed(node, node.targets)
            case ast.AugAssign() | ast.AnnAssign(value=ast.expr()):
                return self._followed(node, [node.target])
            case ast.ImportFrom():
                return self._followed(node, [ast.Name(a.asname or a.name) for a in node.names])
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _STORING_METHODS:
                for hook in self._hooks([owner], node):
                    # As an argument, the call keeps its place as the cell's displayed result.
                    hook.args.append(node.value)
                    node.value = hook
                return node
            case ast.For():
                self.generic_visit(node)
                # Pinning a loop's own variable would turn a comparison into repeats of one case.
                hooks = self._hooks([node.target], node, pin=False)
                node.body[:0] = [ast.copy_location(ast.Expr(hook), node) for hook in hooks]
                return node
            case ast.Assert() if not self._asserts_caught:
                return self._softened(node)
            case ast.Try() | ast.TryStar():
                return self._guarded(node, [handler.type for handler in node.handlers])
            case ast.With():
                return self._guarded(node, [item.context_expr for item in node.items])
            case ast.expr():
                return node
        return self.generic_visit(node)

    def _top_level(self, line: int, statements: list[ast.stmt]) -> list[ast.stmt]:
        first, block = statements[0], ast.Module(statements, [])
        self.generic_visit(block)
        if (self._cell, line) in self._repairs.due:
            guard = ast.withitem(_call("repairing", [ast.Constant(line)], first))
            block.body = [ast.copy_location(ast.With([guard], block.body), first)]
        if (self._cell, line) in self._probes.due:
            hook = _call("finished", [ast.Constant(line)], first)
            block.body.append(ast.copy_location(ast.Expr(hook), first))
        return block.body

    def _guarded(self, node: ast.Try | ast.TryStar | ast.With, catchers: list[Any]) -> ast.AST:
        body, node.body = ast.Module(node.body, []), []
        self.generic_visit(node)
        outside = self._asserts_caught
        self._asserts_caught |= any(
            catcher is None or _CATCHES_ASSERT.search(ast.unparse(catcher)) for catcher in catchers
        )
        self.generic_visit(body)
        node.body, self._asserts_caught = body.body, outside
        return node

    def _softened(self, node: ast.Assert) -> ast.stmt:
        message = node.msg or ast.Constant(ast.unparse(node.test))
        trip = _call("trip", [ast.Constant(node.lineno + self._line_offset), message], node)
        notice = ast.copy_location(ast.Expr(trip), node)
        false = ast.copy_location(ast.UnaryOp(ast.Not(), node.test), node)
        return ast.copy_location(ast.If(false, [notice], []), node)

    def _followed(
        self, node: ast.stmt, targets: Sequence[ast.expr], pin: bool = True
    ) -> list[ast.stmt]:
        hooks = self._hooks(targets, node, pin)
        return [node, *(ast.copy_location(ast.Expr(hook), node) for hook in hooks)]

    def _hooks(
        self, targets: Sequence[ast.expr], place: ast.stmt, pin: bool = True
    ) -> Iterator[ast.Call]:
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                yield from self._hooks(target.elts, place, pin)
                continue
            root = target = target.value if isinstance(target, ast.Starred) else target
            while isinstance(root, ast.Subscript | ast.Attribute):
                root = root.value
            if isinstance(root, ast.Name) and root.id in self._watched:
                pinned = root.id if pin and root.id in self._pinned else None
                text = root.id if target is root else ast.unparse(target)
                yield _call("store", [ast.Constant(text), ast.Constant(pinned)], place)


def _kept(site: str, value: ast.expr) -> ast.expr:
    return _call("printed", [ast.Constant(site), value], value)


def _call(method: str, arguments: list[ast.expr], place: ast.stmt | ast.expr) -> ast.Call:
    hook = ast.Name(_HOOK, ast.Load())
    call = ast.Call(ast.Attribute(hook, method, ast.Load()), arguments, [])
    for node in (hook, call.func, call, *arguments):
        if not hasattr(node, "lineno"):
            ast.copy_location(node, place)
    return call
