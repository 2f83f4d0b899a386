"""Compares arrays, dense or sparse, item by item."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from autograder.values.forms import (
    as_sparse,
    is_numeric,
)
from autograder.values.freedoms import renumbered, with_signs_of
from autograder.values.model import (
    Array,
    Scalar,
    Value,
)
from autograder.values.rule import Difference, Rule


def compare_arrays(got: Array, want: Array, rule: Rule) -> Difference | None:
    if got.size and want.size and is_numeric(want) and not rule.any_numbering and _all_text(got):
        return Difference("type", got.flat[0], want.flat[0])
    left, right = (got, want) if rule.exact_shape else (got.squeeze(), want.squeeze())
    if left.shape != right.shape and (rule.exact_shape or left.size or right.size):
        return Difference("shape", got.shape, want.shape)
    if not right.size:
        return None
    if rule.any_numbering:
        left, right = renumbered(left, right)
    if left.dtype != object and right.dtype != object:
        left, right = (a.astype(np.result_type(a, float), copy=False) for a in (left, right))
        if rule.any_sign:
            left = with_signs_of(left, right, rule.close)
        right_at = rule.close(left, right)
        broken = ~right_at & ~np.isfinite(left)
    else:
        right_at = np.array(left == right)
        pairs = zip(left[~right_at].tolist(), right[~right_at].tolist(), strict=True)
        right_at[~right_at] = [_scalars(a, b, rule) for a, b in pairs]
        broken = np.zeros_like(right_at)
    if right_at.all():
        return None
    wrong = broken if broken.any() else ~right_at
    index = np.unravel_index(int(np.argmax(wrong)), right.shape)
    stage: Literal["finite", "value"] = "finite" if broken.any() else "value"
    return Difference(
        stage, left.item(index), right.item(index), _place(index), int(wrong.sum()), right.size
    )


def compare_sparse(got: Value, want: Value, rule: Rule) -> Difference | None:
    left, right = as_sparse(got), as_sparse(want)
    if left is None or right is None:
        return Difference("type", got, want)
    shapes = [[n for n in side.shape if n != 1 or rule.exact_shape] for side in (left, right)]
    if shapes[0] != shapes[1]:
        return Difference("shape", left.shape, right.shape)
    places = np.sort(np.concatenate([left.places, right.places]))
    places = places[np.diff(places, prepend=-1) != 0]
    cells = np.zeros((2, len(places)), np.result_type(left.values, right.values))
    for row, side in zip(cells, (left, right), strict=True):
        row[np.searchsorted(places, side.places)] = side.values
    if not (difference := compare_arrays(cells[0], cells[1], Rule(rule.rtol, rule.atol))):
        return None
    index = np.unravel_index(places[int(difference.place[1:-1] or 0)], right.shape)
    return replace(difference, place=_place(index), total=math.prod(right.shape))


def _place(index: tuple[object, ...]) -> str:
    return f"[{', '.join(map(str, index))}]" if index else ""


def _all_text(array: Array) -> bool:
    return array.dtype == object and all(isinstance(item, str) for item in array.flat)


def _scalars(got: Scalar | complex, want: Scalar | complex, rule: Rule) -> bool:
    """Whether two items that are not equal are close."""
    if isinstance(got, str) or isinstance(want, str):
        return False
    try:
        left, right = (math.nan if item is None else complex(item) for item in (got, want))
    except OverflowError:
        return False
    return bool(rule.close(left, right))
