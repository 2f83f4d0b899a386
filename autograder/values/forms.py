"""The same data in another form: as an array, as rows, by label, or as short text."""

import math
from array import array as packed

import numpy as np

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
)

_SCALARS = (bool, int, float, complex, str, type(None))


def is_numeric(array: Array) -> bool:
    return array.dtype.kind in "biuf"


def as_array(value: Value) -> Array | None:
    """None for what is ragged, or holds more than scalars."""
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, Series):
        return value.values
    if isinstance(value, Frame):
        return np.column_stack(value.data) if value.data else np.empty((len(value.index), 0))
    if isinstance(value, _SCALARS):
        return np.array(value, dtype=object if isinstance(value, str) else None)
    if not isinstance(value, list):
        return None
    kinds = set(map(type, value))
    if all(issubclass(kind, _SCALARS) for kind in kinds):
        return np.array(value, dtype=object if str in kinds else None)
    rows = [row for row in map(as_array, value) if row is not None]
    if len(rows) == len(value) and len({row.shape for row in rows}) > 1:
        rows = [row.squeeze() for row in rows]  # [intercept, array([slope])]
    if len(rows) != len(value) or len({row.shape for row in rows}) > 1:
        return None
    return np.stack(rows)


def as_numbers(value: Value) -> Array | None:
    """Floats, without axes of length one."""
    array = as_array(value)
    if array is None or value is None or array.dtype.kind == "c":
        return None
    if not is_numeric(array) and any(isinstance(item, str | complex) for item in array.flat):
        return None
    try:
        return array.astype(float).squeeze()
    except OverflowError:
        return None


def as_frame(value: Value, like: Frame) -> Frame | None:
    """A DataFrame, from one or from a dict of columns or a list of records."""
    if isinstance(value, Frame):
        return value
    if isinstance(value, Series) and len(like.columns) == 1:
        return Frame(value.index, like.columns, [value.values])
    if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        records = [row for row in value if isinstance(row, dict)]
        value = {label: [row.get(label) for row in records] for label in like.columns}
    if not isinstance(value, dict):
        return None
    columns = [c for c in map(as_array, value.values()) if c is not None and c.ndim == 1]
    if len(columns) != len(value) or {len(column) for column in columns} != {len(like.index)}:
        return None
    return Frame(like.index, list(value), columns)


def as_sparse(value: Value) -> Sparse | None:
    if isinstance(value, Sparse):
        return value
    if (array := as_array(value)) is None or array.dtype == object:
        return None
    places = np.flatnonzero(array)
    return Sparse(array.shape, places, array.ravel()[places])


def rows_of(value: Value) -> list[Value] | None:
    if isinstance(value, list):
        return value
    if isinstance(value, Unordered):
        return value.items
    array = as_array(value)
    if array is None or array.ndim == 0:
        return None
    rows: list[Value] = (array.ravel() if array.size == max(array.shape) else array).tolist()
    return rows


def labelled(value: dict[Scalar, Value] | Series) -> dict[Scalar, Value]:
    if isinstance(value, dict):
        return value
    return dict(zip(value.index, value.values.tolist(), strict=True))


def sort_key(value: Value) -> tuple[object, ...]:
    """Orders any plain data, and is equal for rows that differ only by float32 noise."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return (0,)
    if isinstance(value, float):
        if value.is_integer():
            return (1, value)
        single = packed("f", [value])[0]  # Or the two could round to different sides.
        return (1, single if single.is_integer() else float(f"{single:.6g}"))
    if isinstance(value, int):
        return (1, value)
    if isinstance(value, str):
        return (2, value)
    if isinstance(value, complex):
        return (*sort_key(value.real), sort_key(value.imag)) if value.imag else sort_key(value.real)
    if isinstance(value, Formula):
        return (5, sort_key(value.samples))
    if isinstance(value, dict):
        return (4, *sorted((sort_key(label), sort_key(item)) for label, item in value.items()))
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return sort_key(value.item())
    keys = [sort_key(row) for row in rows_of(value) or ()]
    return keys[0] if len(keys) == 1 else (3, *keys)


def preview(value: object, limit: int = 6) -> str:
    """A short form for people, equal for equal values in any container."""
    if isinstance(value, np.generic | np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, float):
        return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value + 0.0:.6g}"
    if isinstance(value, complex):
        return f"{value:.6g}" if value.imag else preview(value.real)
    if isinstance(value, str):
        return repr(_shortened(value))
    if isinstance(value, Formula):
        return _shortened(value.text)
    if isinstance(value, Sparse):
        return f"<sparse {value.shape}: {preview(value.values, limit // 2)}>"
    if isinstance(value, int) and value.bit_length() > 200:
        return "…"
    if isinstance(value, Opaque):
        return f"<{value.type_name[:60]}>"
    if isinstance(value, dict):
        items = [f"{preview(k)}: {preview(v, limit // 2)}" for k, v in list(value.items())[:limit]]
        return "{" + ", ".join(items + ["…"] * (len(value) > limit)) + "}"
    if isinstance(value, Frame):
        value = Frame(value.index[: limit + 2], value.columns, [c[: limit + 2] for c in value.data])
    if isinstance(value, Series | Frame):
        return preview(as_array(value), limit)
    if isinstance(value, Unordered):
        value = value.items
    if isinstance(value, np.ndarray):
        value = list(value.squeeze()[: limit + 1])
    if isinstance(value, list):
        items = [preview(item, limit // 2) for item in value[:limit]]
        return "[" + ", ".join(items + ["…"] * (len(value) > limit)) + "]"
    return str(value)


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:60] + "…"
