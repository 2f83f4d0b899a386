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
_FREEDOMS = {
    "numbering": ("any_numbering", "any_order"),
    "sign": ("any_sign",),
    "set": ("any_order",),
}
_ROUNDING_NOISE = 1e-19, 1e-11
"""Where what is left of a cancellation lies. A probability may lie there too."""


def rule_keys(
    value: Value, changed: list[tuple[str, Value]], reordered: list[Value]
) -> dict[str, Any]:
    """`changed` is the value after each kind of harmless change, `reordered` after a wrong sort."""
    keys: dict[str, Any] = {}
    rounded = [other for kind, other in changed if kind == "float32"]
    if (atol := _small_tolerance(value, rounded)) is not None:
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


def _loosenings(kind: str) -> Iterator[dict[str, Any]]:
    yield from ({key: True} for key in _FREEDOMS.get(kind, ()))
    if kind == "float32":
        yield from ({"rtol": rtol} for rtol in (1e-3, 1e-2))


def _small_tolerance(value: Value, rounded: list[Value]) -> float | None:
    """None unless the usual `atol` would let zero, or a very rough value, pass for the answer."""
    parts = [np.abs(n[np.isfinite(n)]) for n in numbers_within(value)]
    largest = max((float(part.max(initial=0)) for part in parts), default=0)
    if not 0 < largest < _USUAL.atol / _USUAL.rtol / 10:
        return None
    exactly, roughly = Rule(rtol=1e-13, atol=0), Rule(rtol=1e-2, atol=largest * 1e-3)
    moved = [other for other in rounded if not same(other, value, exactly)]
    # Rounding the data hardly moves a real answer, and leaves nothing of mere noise.
    is_noise = not all(same(other, value, roughly) for other in moved)
    if is_noise or (not moved and _ROUNDING_NOISE[0] < largest < _ROUNDING_NOISE[1]):
        return None
    is_single = sum(part.size for part in parts) == 1
    return 0.0 if is_single else 10.0 ** (math.floor(math.log10(largest)) - 5)
