"""The plain data that a kernel's objects become on their way to the grader."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

from numpy.typing import NDArray

Scalar: TypeAlias = bool | int | float | str | None
"""NumPy scalars become these too. Dates become ISO text; `pd.NA` and `NaT` become None."""

Array: TypeAlias = NDArray[Any]
"""Any array, matrix, small sparse matrix, Index or tensor: dtype bool, int64, float64, complex128,
or object holding scalars."""


@lru_cache(maxsize=8)
def row_numbers(length: int) -> list[Scalar]:
    """The index of a table that has no labels. Tables share it, so nobody may change it."""
    return list(range(length))


@dataclass(frozen=True, eq=False)
class Series:
    index: list[Scalar]
    values: Array


@dataclass(frozen=True, eq=False)
class Frame:
    """A table of pandas, polars or Arrow. A label of several levels is joined into one text."""

    index: list[Scalar]
    columns: list[Scalar]
    data: list[Array]
    """One array per column."""


@dataclass(frozen=True, eq=False)
class Unordered:
    """A set."""

    items: list["Value"]


@dataclass(frozen=True, eq=False)
class Sparse:
    """A sparse matrix that is too large to be spelled out."""

    shape: tuple[int, ...]
    places: Array
    """Where the flattened matrix is not zero, in rising order."""
    values: Array


@dataclass(frozen=True, eq=False)
class Formula:
    """A SymPy expression that has symbols in it."""

    text: str
    samples: Array
    """Its values at fixed points, or NaN where it has none. See `formulas.py`."""


@dataclass(frozen=True)
class Opaque:
    """An object with no plain form, or one past the size limits. It equals nothing."""

    type_name: str
    too_large: bool = False


Value: TypeAlias = (
    Scalar
    | complex
    | Array
    | Series
    | Frame
    | Sparse
    | Formula
    | Unordered
    | Opaque
    | list["Value"]
    | dict[Scalar, "Value"]
)
"""Tuples, ranges and dict views become lists."""
