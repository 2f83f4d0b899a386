"""Finds by experiment how a value is to be compared, so that right work passes and wrong fails."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.values.compare import Rule, same
from autograder.values.contents import numbers_within
from autograder.values.model import Value

_USUAL = Rule(rtol=1e-4, atol=1e-6)
_SMALL = _USUAL.atol / _USUAL.rtol / 10
_MAX_ITEMS = 20
_FREEDOMS = {
    "numbering": ("any_numbering", "any_order"),
    "sign": ("any_sign",),
    "set": ("any_order", "any_numbering"),
}
_ROUNDING_NOISE = 1e-19, 1e-11
"""Where what is left of a cancellation lies. A probability may lie there too."""


def rule_keys(
    value: Value, changed: list[tuple[str, Value]], reordered: list[Value]
) -> dict[str, Any]:
    """`changed` is the value after each kind of harmless change, `reordered` after a wrong sort."""
    keys: dict[str, Any] = {}
    rounded = [other for kind, other in changed if kind == "float32"]
    if (atol := _least_tolerance(value, rounded)) is not None:
        keys["atol"] = atol
    for kind, other in changed:
        rule = replace(_USUAL, **keys)
        if not same(other, value, rule):
            keys |= next(
                (k for k in _loosenings(kind) if same(other, value, replace(rule, **k))), {}
            )
    rule = replace(_USUAL, **keys)
    strict = replace(rule, in_order=True)
    if not keys.keys() - {"atol", "rtol"} and any(
        same(other, value, rule) and not same(other, value, strict) for other in reordered
    ):
        keys["in_order"] = True
    return keys


def is_chance(value: Value, changed: list[tuple[str, Value]], keys: dict[str, Any]) -> bool:
    """Whether the order of a set moves it in a way that no key allows for."""
    rule = replace(_USUAL, **keys)
    return any(kind == "set" and o is not None and not same(o, value, rule) for kind, o in changed)


def _loosenings(kind: str) -> Iterator[dict[str, Any]]:
    yield from ({key: True} for key in _FREEDOMS.get(kind, ()))
    if kind == "float32":
        yield from ({"rtol": rtol} for rtol in (1e-3, 1e-2))


def _least_tolerance(value: Value, rounded: list[Value]) -> float | None:
    """The items of a dict or a short list may each have a scale of their own."""
    items, twins = _items(value), [_items(other) for other in rounded]
    found = [
        _small_tolerance(item, [each[at] for each in twins if len(each) == len(items)])
        for at, item in enumerate(items)
        if list(numbers_within(item)) and _largest(item) < _SMALL
    ]
    if found and None not in found:  # No item is zero, or what is left of a cancellation.
        return min(filter(None, found), default=0.0)
    return _small_tolerance(value, rounded)


def _items(value: Value) -> list[Value]:
    items = list(value.values()) if isinstance(value, dict) else value
    if isinstance(items, list) and len(items) <= _MAX_ITEMS:
        return [inner for item in items for inner in _items(item)]
    return [value]


def _largest(value: Value) -> float:
    parts = (np.abs(n[np.isfinite(n)]) for n in numbers_within(value))
    return max((float(part.max(initial=0)) for part in parts), default=0)


def _small_tolerance(value: Value, rounded: list[Value]) -> float | None:
    """None unless the usual `atol` would let zero, or a very rough value, pass for the answer."""
    if not 0 < (largest := _largest(value)) < _SMALL:
        return None
    exactly, roughly = Rule(rtol=1e-13, atol=0), Rule(rtol=1e-2, atol=largest * 1e-3)
    moved = [other for other in rounded if not same(other, value, exactly)]
    # Rounding the data hardly moves a real answer, and leaves nothing of mere noise.
    is_noise = not all(same(other, value, roughly) for other in moved)
    if is_noise or (not moved and _ROUNDING_NOISE[0] < largest < _ROUNDING_NOISE[1]):
        return None
    is_single = sum(part.size for part in numbers_within(value)) == 1
    return 0.0 if is_single else 10.0 ** (math.floor(math.log10(largest)) - 5)
