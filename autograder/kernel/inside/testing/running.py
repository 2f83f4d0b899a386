"""Runs the text of a test: Python statements, or examples in the form of doctest."""

import ast
import doctest
import io
import math
import re
import reprlib
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import Any

import numpy as np

from autograder.kernel.inside.testing.teacher_side import source_of, type_of

_FILE = "<test>"
_DECIMAL = re.compile(r"(-?\d+\.\d*(?:e[-+]?\d+)?)")
_MAX_TEXT_CHARS = 300


def run_test(code: str, names: dict[str, Any], *, guarded: bool = False) -> dict[str, Any]:
    """`guarded` is for a test that handles the notebook's objects themselves, not copies."""
    outcome: dict[str, Any] = {"passed": False, "outputs": []}
    seen: list[object] = []

    def saw(value: object) -> object:
        seen[:] = [value]
        return value

    names.update(__saw__=saw, __type__=type_of, __source__=source_of, __honest__=_honest)
    source = code
    try:
        if code.lstrip().startswith(">>>"):
            for example in doctest.DocTestParser().get_examples(code):
                source = example.source
                shown = _shown(example, lambda text: _execute(text, names, guarded))
                outcome["outputs"].append(shown)
                if not _agree(shown, example.exc_msg or example.want):
                    outcome.setdefault("line", source.strip()[:_MAX_TEXT_CHARS])
                    outcome.setdefault("got", shown.strip()[:_MAX_TEXT_CHARS])
                    outcome.setdefault("want", example.want.strip()[:_MAX_TEXT_CHARS])
            return outcome | {"passed": "line" not in outcome}
        last = _execute(code, names, guarded)
        is_number = isinstance(last, int | float | np.number) and not isinstance(last, bool)
        return outcome | {"passed": True, "number": float(last) if is_number else None}
    except (Exception, SystemExit) as error:
        lines = [
            n for f, n in traceback.walk_tb(error.__traceback__) if f.f_code.co_filename == _FILE
        ]
        rows = source.split("\n")
        outcome["line"] = (
            rows[min(lines[-1], len(rows)) - 1].strip()[:_MAX_TEXT_CHARS] if lines else ""
        )
        outcome |= {"error": type(error).__name__, "text": str(error).strip()[:_MAX_TEXT_CHARS]}
        if isinstance(error, AssertionError) and seen and outcome["line"].startswith("assert "):
            outcome["got"] = _describe(seen[0])
        return outcome


def _execute(source: str, names: dict[str, Any], guarded: bool) -> Any:
    """Gives the value of the last statement, as a notebook would show it."""
    tree = ast.fix_missing_locations(_Rewriter(guarded).visit(ast.parse(source)))
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, _FILE, "exec", optimize=0), names)
    return last and eval(compile(ast.Expression(last.value), _FILE, "eval"), names)


def _shown(example: doctest.Example, execute: Callable[[str], object]) -> str:
    # NumPy 2 shows `np.True_` where a test that was saved earlier has `True`.
    plainly: Any = {"legacy": "1.25"} if int(np.__version__.partition(".")[0]) > 1 else {}
    with redirect_stdout(io.StringIO()) as printed, np.printoptions(**plainly):
        try:
            if (value := execute(example.source)) is not None:
                print(repr(value))
        except Exception as error:
            if example.exc_msg is None:
                raise
            return f"{type(error).__name__}: {error}"
    return printed.getvalue()


def _agree(got: str, want: str) -> bool:
    """Word for word, but for spacing, the order within a set, and the last digits of a float."""
    with suppress(SyntaxError, ValueError, TypeError):
        ours, theirs = ast.literal_eval(got), ast.literal_eval(want)
        if isinstance(theirs, set | dict) and ours == theirs:
            return True
    left, right = (
        _DECIMAL.split(" ".join(text.replace("<BLANKLINE>", "").split())) for text in (got, want)
    )
    return left[::2] == right[::2] and all(
        math.isclose(float(one), float(other), rel_tol=1e-9)
        for one, other in zip(left[1::2], right[1::2], strict=True)
    )


def _describe(value: object) -> str:
    """A stand-in is not asked: that would be a request which the solution's run never made."""
    if type(value).__module__ == type_of.__module__:
        return ""
    return reprlib.repr(value.item() if isinstance(value, np.generic) else value)


def _honest(value: object) -> object:
    if hasattr(type(value).__eq__, "__code__") and not isinstance(value, type):
        try:
            always = (value == object()) is True
        except Exception:
            always = False
        if always:
            raise AssertionError("an object that equals everything")
    return value


class _Rewriter(ast.NodeTransformer):
    def __init__(self, guarded: bool) -> None:
        self._guarded = guarded

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        """Notes the left side of a comparison, for feedback. Any other assertion clears it."""
        self.generic_visit(node)
        if isinstance(node.test, ast.Compare) and not isinstance(node.test.left, ast.Constant):
            node.test.left = _through("__saw__", node.test.left)
        else:
            node.test = _through("__saw__", node.test)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id == "type" and len(node.args) == 1:
            node.func.id = "__type__"
        elif ast.unparse(node.func) in ("inspect.getsource", "getsource") and node.args:
            node = _through("__source__", node.args[0])
        return _through("__honest__", node) if self._guarded else node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        is_read = isinstance(node.ctx, ast.Load) and node.id not in ("super", "type")
        return _through("__honest__", node) if self._guarded and is_read else node


def _through(function: str, node: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), [node], []), node)
