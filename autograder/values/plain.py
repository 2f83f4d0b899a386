"""Live objects to plain values. Libraries are recognised only once something else imported them."""

import datetime as dt
import math
import numbers
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MappingView, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import numpy as np

from autograder.values.formulas import from_sympy
from autograder.values.model import (
    Array,
    Formula,
    Frame,
    Opaque,
    Scalar,
    Series,
    Sparse,
    Unordered,
    Value,
    row_numbers,
)

MAX_DEPTH = 32
MAX_ELEMENTS = 4_200_000
MAX_INT_BITS = 1023
"""So that every number converts to a float."""

_EXACT_IN_FLOAT = 2**53
_MAX_YIELDED = 200_000
_MAX_SPELLED_OUT = 250_000
"""A sparse matrix of up to this many cells becomes an array."""
_AS_THEY_ARE = {float, str, bool, type(None)}


class _TooLarge(ValueError):
    pass


class Budget:
    """The elements that one value may still hold."""

    def __init__(self) -> None:
        self._left = MAX_ELEMENTS

    def spend(self, count: int) -> None:
        self._left -= count
        if self._left < 0:
            raise _TooLarge("the value is too large")

    def spend_on(self, shape: Sequence[int]) -> None:
        # An empty array of shape (10**9, 0) is still dear to walk.
        self.spend(math.prod(max(length, 1) for length in shape))


def plain(obj: object) -> Value:
    """A copy of `obj` as a `Value`. Never raises, and never advances an iterator."""
    try:
        return _plain(obj, Budget(), 0)
    except (_TooLarge, MemoryError, OverflowError):
        return Opaque(type(obj).__name__[:100], too_large=True)


def drained(call: Callable[[], object]) -> object:
    """What `call` returns. An iterator that nobody else holds gives the list of its items."""
    result = [call(), object()]
    # Any further reference means that the notebook could still go on with it.
    if not isinstance(result[0], Iterator) or (
        sys.getrefcount(result[0]) > sys.getrefcount(result[1])
    ):
        return result[0]
    items: list[Value] = []
    budget = Budget()
    with suppress(_TooLarge):
        for item in result[0]:
            budget.spend(MAX_ELEMENTS if len(items) == _MAX_YIELDED else 1)
            items.append(_plain(item, budget, 1))
        return items
    return Opaque(type(result[0]).__name__[:100], too_large=True)


def as_array(items: list[Scalar]) -> Array:
    """The narrowest array for these: a gap is NaN among numbers, and None among anything else."""
    kinds = set(map(type, items))
    if kinds == {bool}:
        return np.array(items, dtype=bool)
    if kinds & {int, float} and kinds <= {int, float, type(None)}:
        largest = max((abs(item) for item in items if type(item) is int), default=0)
        if kinds == {int} and largest < 2**63:
            return np.array(items, dtype=np.int64)
        if largest <= _EXACT_IN_FLOAT:
            return np.array(items, dtype=np.float64)
    if float in kinds:
        items = [item if item == item else None for item in items]
    return np.array(items, dtype=object)


def _plain(obj: Any, budget: Budget, depth: int) -> Value:
    if type(obj) in _AS_THEY_ARE or (type(obj) is int and obj.bit_length() <= MAX_INT_BITS):
        return obj  # type: ignore[no-any-return]
    if type(obj) is np.float64:
        return float(obj)
    try:
        if not isinstance(scalar := _scalar(obj), Opaque):
            return scalar
        if depth > MAX_DEPTH:  # A cycle ends here too.
            raise _TooLarge
        return _container(obj, budget, depth + 1)
    except (_TooLarge, MemoryError, OverflowError):
        raise
    except Exception:  # Any method of a student's class may raise anything.
        return Opaque(type(obj).__name__[:100])


_NOT_SCALAR = Opaque("")


def _scalar(obj: Any) -> Scalar | Opaque:
    if obj is None or obj is np.ma.masked or type(obj).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(obj, str):
        return str.__str__(obj)
    if isinstance(obj, bool | np.bool_):
        return bool(obj)
    if isinstance(obj, np.datetime64 | np.timedelta64):
        return _scalar(obj.astype(f"{obj.dtype.kind}8[us]").item())
    if isinstance(obj, int | numbers.Integral):
        if int(obj).bit_length() > MAX_INT_BITS:
            raise _TooLarge
        return int(obj)
    if isinstance(obj, numbers.Real | Decimal):
        return float(obj)
    if isinstance(obj, numbers.Complex) and obj.imag == 0:
        return float(obj.real)
    if isinstance(obj, dt.date | dt.time):
        return obj.isoformat().removesuffix("T00:00:00")
    if isinstance(obj, dt.timedelta):
        return f"PT{obj.total_seconds():.15g}S"
    if isinstance(obj, bytes):
        return obj.decode(errors="backslashreplace")
    if isinstance(obj, PurePath):
        return obj.as_posix()
    if is_from(obj, "pandas", "Period", "Interval"):
        return str(obj)
    return _NOT_SCALAR


def is_from(obj: object, module: str, *classes: str) -> bool:
    found = sys.modules.get(module)
    return bool(found) and isinstance(obj, tuple(getattr(found, name, ()) for name in classes))


def _container(obj: Any, budget: Budget, depth: int) -> Value:
    if isinstance(obj, Opaque | Formula):
        return obj
    if isinstance(obj, complex | np.complexfloating):
        return complex(obj)
    if is_from(obj, "sympy", "Basic", "MatrixBase"):
        return _plain(from_sympy(obj), budget, depth)
    if is_from(obj, "scipy.sparse", "spmatrix", "sparray"):  # One kind of them is a dict too.
        small = math.prod(obj.shape) <= _MAX_SPELLED_OUT
        return _array(obj.toarray(), budget) if small else _sparse(obj, budget)
    if is_from(obj, "pyarrow", "Scalar"):
        return _plain(obj.as_py(), budget, depth)
    if isinstance(obj, list | tuple | range | deque | MappingView):
        budget.spend(len(obj))
        return [_plain(item, budget, depth) for item in obj]  # type: ignore[union-attr]
    if isinstance(obj, Set | Unordered):
        items = obj.items if isinstance(obj, Unordered) else obj
        budget.spend(len(items))
        return Unordered([_plain(item, budget, depth) for item in items])
    if isinstance(obj, Mapping):
        budget.spend(len(obj))
        mapping = {_label(key): _plain(item, budget, depth) for key, item in obj.items()}
        if len(mapping) < len(obj):
            raise ValueError("two keys have the same plain form")
        return mapping
    if isinstance(obj, Series) or is_from(obj, "pandas", "Series"):
        values = obj.values if isinstance(obj, Series) else obj
        return Series(_labels(obj.index, budget), _array(values, budget))
    if isinstance(obj, Frame) or is_from(obj, "pandas", "DataFrame"):
        index, names = _labels(obj.index, budget), _labels(obj.columns, budget)
        columns = obj.data if isinstance(obj, Frame) else (column for _, column in obj.items())
        return Frame(index, names, [_array(column, budget) for column in columns])
    if is_from(obj, "polars", "DataFrame"):
        return _table(obj.columns, obj.get_columns(), len(obj), budget)
    if is_from(obj, "pyarrow", "Table", "RecordBatch"):
        return _table(obj.column_names, obj.columns, len(obj), budget)
    if isinstance(obj, Sparse):
        return Sparse(obj.shape, _array(obj.places, budget), _array(obj.values, budget))
    if is_from(obj, "torch", "Tensor"):
        Budget().spend_on(obj.shape)  # Before it is made dense.
        obj = _from_torch(obj)
    if not hasattr(type(obj), "__array__"):
        return Opaque(type(obj).__name__[:100])
    if np.ndim(obj) == 0:
        return _plain(np.asanyarray(obj).tolist(), budget, depth)
    if isinstance(obj, np.ndarray) and _holds_containers(obj):
        return _container(obj.tolist(), budget, depth)
    return _array(obj, budget)


def _table(names: list[Scalar], columns: list[Any], rows: int, budget: Budget) -> Frame:
    budget.spend(len(names) + rows)
    Budget().spend_on([rows, len(names)])  # Before the columns are copied.
    # A column of lists may come as a matrix.
    arrays = (np.fromiter(a, object) if a.ndim > 1 else a for a in map(np.asarray, columns))
    data = [_array(array, budget) for array in arrays]
    return Frame(row_numbers(rows), list(names), data)


def _sparse(matrix: Any, budget: Budget) -> Sparse:
    Budget().spend(matrix.nnz)
    cells = matrix.tocoo(copy=True)
    cells.sum_duplicates()
    cells.eliminate_zeros()
    places = cells.row.astype(np.int64) * cells.shape[-1] + cells.col
    order = np.argsort(places)
    shape = tuple(map(int, cells.shape))
    return Sparse(shape, _array(places[order], budget), _array(cells.data[order], budget))


def _from_torch(tensor: Any) -> Any:
    tensor = tensor.detach().cpu().to_dense()
    return (tensor.double() if tensor.is_floating_point() else tensor).numpy()


def _holds_containers(array: Array) -> bool:
    Budget().spend_on(array.shape)
    if array.dtype.kind != "O":
        return array.dtype.kind == "V"
    if set(map(type, array.flat)) <= _AS_THEY_ARE:
        return False
    return any(_scalar(item) is _NOT_SCALAR for item in array.flat)


def _labels(index: Any, budget: Budget) -> list[Scalar]:
    if is_from(index, "pandas", "RangeIndex") and (index.start, index.step) == (0, 1):
        budget.spend_on(index.shape)
        return row_numbers(len(index))
    if isinstance(index, list):
        index = np.array(index, dtype=object)
    return list(_array(index, budget).tolist())


def _label(obj: object) -> Scalar:
    """A key, label or table cell. One of several parts is joined into one text."""
    if isinstance(obj, tuple | list | np.ndarray):
        Budget().spend(len(obj))
        return ", ".join(str(_label(part)) for part in obj)
    if isinstance(scalar := _scalar(obj), Opaque):
        if is_from(obj, "sympy", "Expr"):
            return str(obj)
        raise TypeError("no plain form")
    return scalar if scalar == scalar else None


def _array(obj: Any, budget: Budget) -> Array:
    budget.spend_on(np.shape(obj))
    if np.ma.is_masked(obj) and isinstance(obj, np.ndarray):
        array = np.where(np.ma.getmaskarray(obj), np.array(None), np.asarray(obj).astype(object))
    else:
        array = np.asarray(obj)
    kind = array.dtype.kind
    if kind == "b":
        return array.copy()
    if kind == "i" or (kind == "u" and array.max(initial=0) < 2**63):
        return array.astype(np.int64)
    if kind == "f" or (kind == "c" and not array.imag[~np.isnan(array)].any()):
        # NaN has many bit patterns, and the wire must have one.
        return np.where(np.isnan(array), np.nan, array.real.astype(np.float64, copy=False))
    if kind == "c":
        return np.where(np.isnan(array), np.nan, array.astype(np.complex128, copy=False))
    if kind in "Mm":
        # Times often repeat, and writing one as text is slow.
        times, places = np.unique(array.astype(f"{kind}8[us]").ravel(), return_inverse=True)
        return as_array(_times_as_text(times))[places].reshape(array.shape)
    items = array.ravel().tolist()
    if not set(map(type, items)) <= _AS_THEY_ARE:
        items = [float(item) if isinstance(item, float) else _label(item) for item in items]
    return as_array(items).reshape(array.shape)


def _times_as_text(times: Array) -> list[Scalar]:
    if times.dtype.kind == "m":
        return list(map(_label, times.tolist()))
    texts = np.datetime_as_string(times).tolist()
    return [
        None if t == "NaT" else t.removesuffix(".000000").removesuffix("T00:00:00") for t in texts
    ]
