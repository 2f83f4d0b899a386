"""Undoes what a rule leaves free: the numbers of groups, signs, and the order of many rows."""

from collections.abc import Callable

import numpy as np

from autograder.values.model import Array
from autograder.values.plain import as_array

Close = Callable[[Array, Array], Array]

_MAX_SEARCHED = 200
SOME_ROW = -1
"""From `stray_row`: the rows do not pair up, but the one at fault was not found in time."""


def renumbered(got: Array, want: Array) -> tuple[Array, Array]:
    """Both with their groups numbered in order of first appearance."""
    return _numbered(got), _numbered(want)


def _numbered(labels: Array) -> Array:
    numbers: dict[object, int] = {}
    items = (item if item == item else None for item in labels.ravel().tolist())
    return np.reshape([numbers.setdefault(item, len(numbers)) for item in items], labels.shape)


def with_signs_of(got: Array, want: Array, close: Close) -> Array:
    """`got`, with those columns or those rows negated that bring it nearest to `want`."""
    if got.ndim != 2:
        return max(got, -got, key=lambda option: int(close(option, want).sum()))
    with np.errstate(all="ignore"):
        products = (got * want.conj()).real
        signs = (
            np.where(np.nansum(products, axis, keepdims=True) < 0, -1, 1) for axis in _axes(want)
        )
        return max((got * sign for sign in signs), key=lambda o: int(close(o, want).sum()))


def _axes(matrix: Array) -> tuple[int, ...]:
    """A table much longer than wide holds scores, of which no single row may be flipped."""
    return (0,) if len(matrix) > matrix.shape[1] else (0, 1)


def stray_row(got: list[Array], want: list[Array], close: Close) -> int | None:
    """A row of `got` that has no partner in `want`, if any. Both are columns of one length."""
    columns = [_as_numbers(ours, theirs) for ours, theirs in zip(got, want, strict=True)]

    def agree(ours: Array | int, theirs: Array) -> Array:
        found = np.ones(len(theirs), dtype=bool)
        for (left, right), is_text in columns:
            found &= left[ours] == right[theirs] if is_text else close(left[ours], right[theirs])
        return found

    ours = theirs = np.arange(len(got[0]))
    if agree(ours, theirs).all():
        return None
    # Values within the tolerance share a rank, so that noise does not decide the order.
    ranks = np.stack([both if is_text else _ranks(both, close) for both, is_text in columns], 1)
    values = np.stack([both.real for both, _ in columns], 1)
    # Rows that nearly tie in one column may still sort differently; another one parts them.
    for turn in range(min(len(columns), 4)):
        ours, theirs = (
            rows[np.lexsort((values[side, turn, rows], *ranks[side][:, rows]))]
            for side, rows in enumerate((ours, theirs))
        )
        unpaired = ~agree(ours, theirs)
        ours, theirs = ours[unpaired], theirs[unpaired]
    for count, row in enumerate(ours.tolist()):
        if count == _MAX_SEARCHED:
            return SOME_ROW
        if not (partners := np.flatnonzero(agree(row, theirs))).size:
            return int(row)
        theirs = np.delete(theirs, partners[0])
    return None


def _as_numbers(got: Array, want: Array) -> tuple[Array, bool]:
    """Two columns as the rows of one array, and whether its numbers only stand for texts."""
    both = np.concatenate([got, want])
    if both.dtype == object:
        both = as_array(both.tolist())
    if both.dtype == object:
        return _numbered(both).reshape(2, -1), True
    return both.astype(np.result_type(both, float)).reshape(2, -1), False


def _ranks(both: Array, close: Close) -> Array:
    numbers = both.real.ravel()
    order = np.argsort(numbers)
    ranks = np.zeros(len(numbers), dtype=np.int64)
    ranks[order[1:]] = np.cumsum(~close(numbers[order[1:]], numbers[order[:-1]]))
    return ranks.reshape(2, -1)
