"""Puts one statement of a student's right, with the solution's definitions or values.

Values travel from the solution's kernel to the student's as pickles, since a fitted model has no
plain form. The grader only passes the text on. Nothing that a student's kernel made is unpickled.
"""

import base64
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import wraps
from types import FunctionType
from typing import Any

import numpy as np

from autograder.kernel.inside import randomness
from autograder.kernel.inside.pins import conform
from autograder.runs import Repair
from autograder.values.plain import plain


def packed(value: object) -> str:
    """Called by a probe in the solution's kernel."""
    return base64.b64encode(pickle.dumps(value)).decode()


class Repairs:
    def __init__(self, namespace: dict[str, Any], repairs: Sequence[Repair]) -> None:
        self._namespace = namespace
        self.due = {(repair.cell, repair.line): repair for repair in repairs}

    @contextmanager
    def around(self, cell: int, line: int) -> Iterator[None]:
        # A cell magic and the first statement that it runs can have the same line.
        repair, namespace = self.due.pop((cell, line), Repair(cell, line)), self._namespace
        draws = randomness.kept(namespace) if repair.keeps_random_state else nullcontext()
        with draws, suppress(Exception, SystemExit):
            yield
        before = dict(namespace)
        with suppress(Exception):
            exec(repair.code, namespace)
        for name, new in namespace.items():
            if isinstance(new, FunctionType) and new is not before.get(name):
                namespace[name] = _taking_lists(new)
        for name, text in repair.values:
            with suppress(Exception):
                namespace[name] = _like(pickle.loads(base64.b64decode(text)), namespace.get(name))


def _taking_lists(function: Callable[..., Any]) -> Callable[..., Any]:
    """The solution's function may be written for arrays, and the student's code for lists."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except (TypeError, AttributeError):
            return function(*(np.array(a) if isinstance(a, list) else a for a in args), **kwargs)

    return call


def _like(new: Any, old: Any) -> Any:
    """The solution's value in the student's form, which their later code was written for."""
    if old is None or (type(old) is type(new) and not isinstance(new, np.ndarray | dict)):
        return new
    with suppress(Exception):
        return conform(plain(new), old)
    if isinstance(old, dict) and isinstance(new, dict):
        return old | new
    if isinstance(old, np.ndarray | list) and np.ndim(new) == np.ndim(old):
        return np.asarray(new) if isinstance(old, np.ndarray) else np.asarray(new).tolist()
    return new
