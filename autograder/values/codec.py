"""Values as they cross from a kernel to the grader: JSON, in which every object is a tag.

    {"array": [dtype, shape, base64 or items]}    {"series": [index, array]}
    {"frame": [index, columns, arrays]}           {"dict": [keys, values]}
    {"set": [items]}                              {"opaque": [type name, too large]}
    {"sparse": [shape, places, values]}           {"formula": [text, samples]}
    {"complex": [real, imaginary]}                {"list": array}

A long list of numbers crosses as an array. A long array of whole numbers has the narrowest dtype
that holds them, and a long one of texts (dtype "T") lists each text once, then their numbers.

An index is an array, or its length where it just counts from 0. Equal values give equal text.
`decode` reads what untrusted code wrote, and accepts everything that `encode` gives.
"""

import base64
import json
import math
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.values.formulas import SAMPLES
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
from autograder.values.plain import MAX_DEPTH, MAX_INT_BITS, Budget, as_array, plain

MAX_WIRE_CHARS = 48_000_000
LARGE_WIRE_CHARS = 200_000
_MAX_JSON_NODES = 2_500_000
_MAX_DIMENSIONS = 32
_DTYPES = {"b": "|u1", "i": "<i8", "f": "<f8", "c": "<c16", "i1": "|i1", "i2": "<i2", "i4": "<i4"}
_DECODED = {"b": np.bool_, "i": np.int64, "f": np.float64, "c": np.complex128}
_LONG = 1000


def encode(obj: object) -> str:
    wire = _text(_pack(plain(obj)))
    return wire if _fits(wire) else _text(_pack(Opaque(type(obj).__name__, too_large=True)))


def decode(wire: str) -> Value:
    if not _fits(wire):
        raise ValueError("the value is too large")
    try:
        return _unpack(json.loads(wire), Budget(), 0)
    except RecursionError:
        raise ValueError("the value is nested too deeply") from None


@lru_cache(maxsize=4)
def decoded_once(wire: str) -> tuple[str, Value]:
    """One copy of a large value and of its text, for the solution and all who agree with it."""
    return wire, decode(wire)


def _fits(wire: str) -> bool:
    # Counted before parsing, since three characters of JSON can cost seventy bytes.
    return len(wire) <= MAX_WIRE_CHARS and sum(map(wire.count, ",[{")) <= _MAX_JSON_NODES


def _text(node: object) -> str:
    return json.dumps(node, separators=(",", ":"), check_circular=False)


def _pack(value: Value) -> object:
    if value is None or isinstance(value, float | int | str):
        return value
    match value:
        case complex():
            return {"complex": [value.real, value.imag]}
        case list():
            if len(value) >= _LONG and set(map(type, value)) in ({int}, {float}):
                numbers = plain(np.array(value))
                # Whole numbers past 64 bits would come back as floats.
                if isinstance(numbers, np.ndarray) and type(numbers.item(0)) is type(value[0]):
                    return {"list": _pack(numbers)}
            return [_pack(item) for item in value]
        case dict():
            return {"dict": [list(value), [_pack(item) for item in value.values()]]}
        case Unordered(items):
            return {"set": [sorted(map(_pack, items), key=_text)]}
        case Series(index, values):
            return {"series": [_pack_index(index), _pack(values)]}
        case Frame(index, columns, data):
            return {"frame": [_pack_index(index), _pack_index(columns), list(map(_pack, data))]}
        case Sparse(shape, places, values):
            return {"sparse": [shape, _pack(places), _pack(values)]}
        case Formula(text, samples):
            return {"formula": [text, _pack(samples)]}
        case Opaque(type_name, too_large):
            return {"opaque": [type_name, too_large]}
    kind, content = _pack_items(value)
    return {"array": [kind, value.shape, content]}


def _pack_items(array: Array) -> tuple[str, object]:
    kind: str = array.dtype.kind
    if kind == "O":
        items = array.ravel().tolist()
        if len(items) < _LONG or not set(map(type, items)) <= {str, type(None)}:
            return kind, items
        numbers = {text: number for number, text in enumerate(dict.fromkeys(items))}
        codes = np.fromiter(map(numbers.__getitem__, items), np.int64, len(items))
        return "T", [list(numbers), _pack(codes)]
    if kind == "i" and array.size >= _LONG:
        largest = max(int(array.max()), -int(array.min()))
        kind = next((k for k in ("i1", "i2", "i4") if largest <= np.iinfo(k).max), kind)
    return kind, base64.b64encode(np.ascontiguousarray(array, _DTYPES[kind]).data).decode()


def _pack_index(labels: list[Scalar]) -> object:
    if set(map(type, labels)) <= {int} and labels == row_numbers(len(labels)):
        return len(labels)
    return _pack(as_array(labels))


def _unpack(node: Any, budget: Budget, depth: int) -> Value:
    if not isinstance(node, list | dict):
        return _scalar(node)
    if depth > MAX_DEPTH:
        raise ValueError("the value is nested too deeply")
    if isinstance(node, list):
        return _unpack_all(node, budget, depth)
    match list(node.items()):
        case [("array", _)]:
            return _unpack_array(node, budget)
        case [("list", numbers)]:
            return list(_unpack_array(numbers, budget).ravel().tolist())
        case [("complex", [float(real), float(imaginary)])]:
            return complex(real, imaginary)
        case [("sparse", [list(shape), places, values])]:
            return _unpack_sparse(shape, _unpack_array(places, budget), values, budget)
        case [("formula", [str(text), samples])]:
            if (numbers := _unpack_column(samples, budget, SAMPLES)).dtype != object:
                return Formula(text, numbers)
        case [("dict", [list(keys), list(items)])]:
            return dict(zip(map(_scalar, keys), _unpack_all(items, budget, depth), strict=True))
        case [("set", [list(items)])]:
            return Unordered(_unpack_all(items, budget, depth))
        case [("series", [index, values])]:
            labels = _unpack_index(index, budget)
            return Series(labels, _unpack_column(values, budget, len(labels)))
        case [("frame", [index, columns, list(data)])]:
            labels, names = _unpack_index(index, budget), _unpack_index(columns, budget)
            if len(names) == len(data):
                return Frame(labels, names, [_unpack_column(c, budget, len(labels)) for c in data])
        case [("opaque", [str(type_name), bool(too_large)])]:
            return Opaque(type_name[:100], too_large)
    raise ValueError("not a value")


def _unpack_all(items: list[Any], budget: Budget, depth: int) -> list[Value]:
    budget.spend(len(items))
    return [_unpack(item, budget, depth + 1) for item in items]


def _scalar(node: object) -> Scalar:
    if node is None or isinstance(node, float | str):
        return node
    if isinstance(node, int) and node.bit_length() <= MAX_INT_BITS:
        return node
    raise ValueError("not a scalar")


def _unpack_array(node: object, budget: Budget) -> Array:
    match node:
        case {"array": [str(kind), list(shape), data]} if _is_shape(shape):
            budget.spend_on(shape)
            return _unpack_items(kind, data).reshape(shape)
    raise ValueError("not an array")


def _is_shape(shape: list[Any]) -> bool:
    return 0 < len(shape) <= _MAX_DIMENSIONS and all(type(n) is int and n >= 0 for n in shape)


def _unpack_items(kind: str, data: object) -> Array:
    match kind, data:
        case "O", list(items):
            return np.array([_scalar(item) for item in items], dtype=object)
        case "T", [list(texts), {"array": ["i1" | "i2" | "i4" as width, _, str(raw)]}]:
            codes = _unpack_items(width, raw)
            if codes.size and 0 <= codes.min() <= codes.max() < len(texts):
                return _unpack_items("O", texts)[codes]
        case _, str(raw) if kind in _DTYPES:
            flat = np.frombuffer(base64.b64decode(raw, validate=True), _DTYPES[kind])
            return flat.astype(_DECODED[kind[0]])
    raise ValueError("not an array")


def _unpack_sparse(shape: list[Any], places: Array, node: object, budget: Budget) -> Sparse:
    values = _unpack_column(node, budget, places.size)
    fits = _is_shape(shape) and 0 < math.prod(shape) < 2**63 and values.dtype != object
    if not fits or places.dtype != np.int64 or places.ndim != 1:
        raise ValueError("not a sparse matrix")
    bounded = np.concatenate([[-1], places, [math.prod(shape)]])
    if not (bounded[1:] > bounded[:-1]).all():
        raise ValueError("not the places of a sparse matrix")
    return Sparse(tuple(shape), places, values)


def _unpack_column(node: object, budget: Budget, length: int) -> Array:
    column = _unpack_array(node, budget)
    if column.shape != (length,):
        raise ValueError("labels and values differ in length")
    return column


def _unpack_index(node: object, budget: Budget) -> list[Scalar]:
    if type(node) is int and node >= 0:
        budget.spend_on([node])
        return row_numbers(node)
    labels = _unpack_array(node, budget)
    if labels.ndim != 1:
        raise ValueError("not an index")
    return list(labels.tolist())
