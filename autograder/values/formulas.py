"""SymPy's objects as plain data.

The grader never parses what a kernel sent, so it cannot simplify the difference of two formulas.
Instead the kernel evaluates a formula at points that depend only on the names of its symbols.
"""

import random
import sys
from typing import Any

import numpy as np

from autograder.values.model import Array, Formula, Unordered

SAMPLES = 24
_POSITIVE = 8
"""In this many points, the first ones, every symbol is positive."""
_SIZES = (0.3, 1, 3, 10)


def from_sympy(obj: Any) -> object:
    """A number, a `Formula`, or a container of further SymPy objects."""
    sympy = sys.modules["sympy"]
    if isinstance(obj, sympy.MatrixBase | sympy.NDimArray):
        return obj.tolist()
    if isinstance(obj, sympy.Tuple | sympy.Equality):
        return list(obj.args)
    if isinstance(obj, sympy.FiniteSet) or obj is sympy.EmptySet:
        return Unordered(list(obj))
    if isinstance(obj, sympy.logic.boolalg.BooleanAtom):
        return bool(obj)
    if isinstance(obj, sympy.Poly):
        obj = obj.as_expr()
    # To evaluate a derivative that was only written down would be to do the student's work.
    unfinished = sympy.Derivative, sympy.Integral, sympy.Limit, sympy.Sum, sympy.Product
    if not isinstance(obj, sympy.Expr) or obj.has(*unfinished):
        return Formula(str(obj), np.full(SAMPLES, np.nan))
    if obj.is_number:
        return complex(obj)
    return Formula(str(obj), np.array([_sample(obj, at) for at in range(SAMPLES)]))


def _sample(formula: Any, at: int) -> complex:
    point = {}
    for symbol in formula.free_symbols:
        draw = random.Random(f"{symbol}/{at}")
        size = draw.uniform(0.1, 1) * _SIZES[at % len(_SIZES)]
        value = size if at < _POSITIVE or draw.random() < 0.5 else -size
        if value < 0 and symbol.is_nonnegative:
            return np.nan
        point[symbol] = sys.modules["sympy"].Float(value, 30)
    try:
        return complex(formula.xreplace(point))
    except (TypeError, ValueError, OverflowError):  # It holds an unknown function, for example.
        return np.nan


def comparable(got: Formula, want: Formula) -> tuple[Array, Array]:
    """The samples that must agree. Rules such as log(xy) = log x + log y hold where all is real."""
    positive = np.arange(SAMPLES) < _POSITIVE
    real = np.isfinite(got.samples) & (got.samples.imag == 0) & (want.samples.imag == 0)
    counted = np.isfinite(want.samples) & (positive | real)
    return got.samples[counted], want.samples[counted]
