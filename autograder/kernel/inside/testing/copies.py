"""Copies of a notebook's values for a test to look at, as JSON.

Unlike `values.codec` this keeps types, because tests ask for them. A copy is always of one of the
classes named here, so no method of the student's takes part in a comparison of copies.
"""

import base64
import builtins
import datetime as dt
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

_MAX_ITEMS = 300_000
"""A larger value stays where it is, and the test asks for the parts that it needs."""
_MAX_DEPTH = 30
_SEQUENCES = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
_MAPPINGS = {kind.__name__: kind for kind in (dict, OrderedDict, Counter)}
_AS_TEXT: dict[type, tuple[Callable[[Any], str], Callable[[str], object]]] = {
    int: (hex, lambda text: int(text, 16)),
    complex: (str, complex),
    Decimal: (str, Decimal),
    Fraction: (str, Fraction),
    bytes: (bytes.hex, bytes.fromhex),
    dt.date: (str, dt.date.fromisoformat),
    dt.time: (str, dt.time.fromisoformat),
    dt.datetime: (str, dt.datetime.fromisoformat),
}
_FROM_TEXT = {kind.__name__: read for kind, (_, read) in _AS_TEXT.items()}
_FACTORIES = {kind.__name__: kind for kind in (int, float, str, list, set, dict)}


class _Stays(Exception):
    pass


def pack(obj: Any, keep: Callable[[object], list[Any]], depth: int = 0) -> Any:
    """`keep` gives a stand-in for what cannot be copied."""
    kind = type(obj)
    if obj is None or kind in (bool, float, str) or (kind is int and abs(obj) < 2**63):
        return obj
    try:
        if depth > _MAX_DEPTH:
            raise _Stays
        return _pack(obj, kind, lambda part: pack(part, keep, depth + 1))
    except _Stays:
        return keep(obj)


def _pack(obj: Any, kind: type, part: Callable[[object], Any]) -> list[Any]:
    def each(items: Any) -> list[Any]:
        if len(items) > _MAX_ITEMS:
            raise _Stays
        return list(map(part, items))

    if kind in _AS_TEXT:
        return ["text", kind.__name__, _AS_TEXT[kind][0](obj)]
    if kind in _SEQUENCES.values():
        return ["sequence", kind.__name__, each(obj)]
    if kind in _MAPPINGS.values():
        return ["mapping", kind.__name__, each(obj), each(obj.values())]
    if kind is defaultdict:
        return ["default", getattr(obj.default_factory, "__name__", ""), part(dict(obj))]
    if kind.__bases__ == (tuple,) and hasattr(kind, "_fields"):
        return ["record", kind.__name__, list(obj._fields), each(obj)]
    if kind is range:
        return ["range", obj.start, obj.stop, obj.step]
    if kind is dt.timedelta:
        return ["duration", obj.days, obj.seconds, obj.microseconds]
    if isinstance(obj, type) and issubclass(obj, BaseException):
        return ["error", [[base.__module__, base.__name__] for base in obj.__mro__[:-1]]]
    if isinstance(obj, type) and obj.__module__ in ("builtins", "numpy"):
        if find_class(obj.__module__, obj.__name__) is obj:
            return ["class", obj.__module__, obj.__name__]
    elif isinstance(obj, np.dtype) and not obj.names:
        return ["dtype", obj.str]
    elif kind in (np.ndarray, np.matrix) or (kind.__module__ == "numpy" and np.isscalar(obj)):
        array = np.asarray(obj)
        if array.size <= _MAX_ITEMS and not array.dtype.names:
            data = each(array.ravel()) if array.dtype == object else _to_text(array.tobytes())
            return ["array", kind.__name__, array.dtype.str, array.shape, data]
    elif kind.__module__.partition(".")[0] == "pandas":
        return _pack_pandas(obj, kind.__name__, part)
    raise _Stays


def _pack_pandas(obj: Any, name: str, part: Callable[[object], Any]) -> list[Any]:
    def column(values: Any) -> list[Any]:
        if isinstance(values.dtype, np.dtype):
            return ["plain", part(np.asarray(values))]
        if values.dtype == "category":
            own = values.array
            return ["category", part(own.codes), part(own.categories), bool(own.ordered)]
        is_text = isinstance(values.dtype, sys.modules["pandas"].StringDtype)
        if not is_text and values.dtype.kind not in "biuf":
            raise _Stays
        return ["typed", str(values.dtype), part(values.to_numpy(object, na_value=None))]

    if name in ("NAType", "NaTType"):
        return ["gap", name.removesuffix("Type")]
    if name in ("Timestamp", "Timedelta") and not getattr(obj, "tz", None):
        return ["time", name, part(obj.to_numpy())]
    if getattr(obj, "size", 0) > _MAX_ITEMS:
        raise _Stays
    if name == "RangeIndex":
        return ["rows", obj.start, obj.stop, obj.step, part(obj.name)]
    if name == "MultiIndex":
        return ["levels", [_copied(obj.get_level_values(n), part) for n in range(obj.nlevels)]]
    if name in ("Index", "DatetimeIndex", "TimedeltaIndex", "CategoricalIndex"):
        return ["index", column(obj), part(obj.name)]
    if name == "Series":
        return ["series", column(obj), _copied(obj.index, part), part(obj.name)]
    if name == "DataFrame":
        columns = [column(values) for _, values in obj.items()]
        return ["frame", columns, _copied(obj.index, part), _copied(obj.columns, part)]
    raise _Stays


def _copied(labels: object, part: Callable[[object], Any]) -> Any:
    if (node := part(labels))[0] == "kept":
        raise _Stays
    return node


def unpack(node: Any, kept: Callable[[list[Any]], object]) -> Any:
    """Reads what untrusted code wrote, and raises for anything that `pack` would not give."""

    def part(inner: Any) -> Any:
        return unpack(inner, kept)

    match node:
        case None | int() | float() | str():
            return node
        case ["kept", *_]:
            return kept(node)
        case ["text", name, str(text)]:
            return _FROM_TEXT[name](text)
        case ["sequence", name, items]:
            return _SEQUENCES[name](map(part, items))
        case ["mapping", name, keys, items]:
            return _MAPPINGS[name](dict(zip(map(part, keys), map(part, items), strict=True)))
        case ["default", name, items]:
            return defaultdict(_FACTORIES.get(name), part(items))
        case ["record", name, fields, items]:
            return namedtuple(name, fields, rename=True)(*map(part, items))
        case ["range", *limits]:
            return range(*limits)
        case ["duration", *lengths]:
            return dt.timedelta(*lengths)
        case ["error", bases]:
            return _error_class(tuple(map(tuple, bases)))
        case ["class", "builtins" | "numpy" as module, name]:
            return find_class(module, name)
        case ["dtype", str(code)]:
            return np.dtype(code)
        case ["array", name, str(code), shape, data]:
            if isinstance(data, list):
                array = np.fromiter(map(part, data), object).reshape(shape)
            else:  # NumPy refuses to make objects from bytes.
                array = np.frombuffer(base64.b64decode(data), code).reshape(shape).copy()
            return (
                array.view(np.matrix)
                if name == "matrix"
                else array
                if name == "ndarray"
                else array[()]
            )
    return _unpack_pandas(node, part, import_module("pandas"))


def _unpack_pandas(node: Any, part: Callable[[Any], Any], pd: Any) -> Any:
    match node:
        case ["plain", values]:
            return part(values)
        case ["category", codes, categories, ordered]:
            return pd.Categorical.from_codes(part(codes), part(categories), ordered)
        case ["typed", str(dtype), values]:
            return pd.array(part(values), dtype=dtype)
        case ["gap", "NA" | "NaT" as name]:
            return getattr(pd, name)
        case ["time", "Timestamp" | "Timedelta" as name, value]:
            return getattr(pd, name)(part(value))
        case ["rows", start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=part(name))
        case ["levels", levels]:
            return pd.MultiIndex.from_arrays(list(map(part, levels)))
        case ["index", values, name]:
            return pd.Index(own := part(values), own.dtype, name=part(name), tupleize_cols=False)
        case ["series", values, index, name]:
            return pd.Series(own := part(values), part(index), own.dtype, part(name))
        case ["frame", columns, index, names]:
            data = {n: pd.Series(own, dtype=own.dtype) for n, own in enumerate(map(part, columns))}
            table = pd.DataFrame(data, range(len(rows := part(index))))
            return table.set_axis(rows).set_axis(part(names), axis=1)
    raise ValueError("not a copy")


def overwrite(old: Any, new: Any) -> None:
    """Does to a test's own object what a call did to its copy."""
    if isinstance(old, np.ndarray):
        old[...] = new
    elif isinstance(old, list | deque):
        old.clear()
        old.extend(new)
    elif isinstance(old, dict | set):
        old.clear()
        old.update(new)
    else:
        old.__init__(new)


def find_class(module: str, name: str) -> type | None:
    """Only among what is imported already: the names come from untrusted code."""
    if module == "builtins" and not hasattr(builtins, name):
        kinds = (kind for kind in vars(sys.modules["types"]).values() if isinstance(kind, type))
        return next((kind for kind in kinds if kind.__name__ == name), None)
    found = vars(sys.modules[module]).get(name) if module in sys.modules else None
    return found if isinstance(found, type) and module != "__main__" else None


@cache
def _error_class(bases: tuple[tuple[str, str], ...]) -> type:
    """The same class each time, so that `except TheirError` catches what their code raised."""
    if (found := find_class(*bases[0])) and issubclass(found, BaseException):
        return found
    return type(bases[0][1], (_error_class(bases[1:]) if bases[1:] else Exception,), {})


def _to_text(data: bytes) -> str:
    return base64.b64encode(data).decode()
