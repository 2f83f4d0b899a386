"""Makes data that is like the original in shape, range and sense, but gives other answers."""

from collections.abc import Callable

import numpy as np

from autograder.values.model import Array

Change = Callable[[int, Array], Array]
"""New numbers for the column at an index, with NaN for each cell that is no number."""

_MAX_CATEGORIES = 5
_MAX_DECIMALS = 8
_OUTLIER_SPREADS = 5


def is_measured(column: Array) -> bool:
    """False for numbers that are categories, ids or counters."""
    known = column[np.isfinite(column)]
    distinct = np.unique(known)
    whole = np.array_equal(distinct, np.round(distinct))
    # In a tiny table few values are no sign of categories, unless they repeat or look like codes.
    if 2 * len(distinct) > len(known) > 1 and len(distinct) <= _MAX_CATEGORIES:
        return not whole or bool(np.ptp(distinct) > len(distinct) + 1)
    if len(distinct) <= 2:
        return False
    if not whole:
        return True
    steps = np.diff(distinct)
    even = bool(np.all(steps == steps[0]))
    if len(distinct) == len(known):
        return not (even and steps[0] == 1)
    # Class labels 0..k-1 can be many, as long as they repeat well.
    labels = even and steps[0] == 1 and len(distinct) <= 10 and len(known) >= 20 * len(distinct)
    return len(distinct) > _MAX_CATEGORIES and not labels


def decimals_of(column: Array) -> int | None:
    known = column[np.isfinite(column)]
    return next((d for d in range(_MAX_DECIMALS) if np.all(np.round(known, d) == known)), None)


def vary_column(column: Array, rng: np.random.Generator, strength: float) -> Array:
    """Bends, narrows and jitters a column within its own range. Gaps, zeros and outliers stay.

    The bend keeps the order of rows, so relations between columns survive and a model that
    converged still does, while means, slopes and extremes all move. Jitter, which grows with
    `strength` (about 0 to 1), moves what depends on order alone, such as a tree's accuracy.
    """
    free = np.isfinite(column) & (column != 0)
    if not free.any() or np.ptp(column[free]) == 0:
        return column
    first, third = np.percentile(column[free], [25, 75])
    if third > first:
        free &= np.abs(column - (first + third) / 2) <= _OUTLIER_SPREADS * (third - first)
    low, span = column[free].min(), np.ptp(column[free])
    unit = (column[free] - low) / span
    unit = unit ** (rng.uniform(1.15, 1.35) ** rng.choice([-1, 1]))
    unit = unit + rng.normal(0, (0.02 + 0.5 * strength) * unit.std(), len(unit))
    start, end = rng.uniform(0.02, 0.08), rng.uniform(0.88, 0.96)
    varied = column.copy()
    varied[free] = low + span * (start + (end - start) * (unit - unit.min()) / np.ptp(unit))
    decimals = decimals_of(column)
    return varied if decimals is None else np.round(varied, decimals)


def vary_matrix(array: Array, seed: int, strength: float) -> Array:
    return change_columns(array, variation(seed, strength))


def variation(seed: int, strength: float) -> Change:
    return lambda index, column: vary_column(column, np.random.default_rng([seed, index]), strength)


def change_columns(array: Array, change: Change) -> Array:
    """Changes each measured column of a vector or matrix. The dtype stays."""
    if array.dtype.kind not in "fiu" or array.ndim == 0 or array.size == 0:
        return array
    table = array.astype(float).reshape(len(array), -1)
    for index, column in enumerate(table.T):
        if is_measured(column):
            table[:, index] = change(index, column)
    return table.reshape(array.shape).astype(array.dtype)


def push_out(column: Array, rows: Array) -> Array:
    """Moves some rows past both ends of the column's range, so that no statistic misses them."""
    known = column[np.isfinite(column)]
    low, span = known.min(), np.ptp(known)
    pushed = column.copy()
    moved = rows[np.isfinite(column[rows]) & (column[rows] != 0)]
    pushed[moved] += 2 * span + 1
    if len(moved) > 2 and low > 0:
        pushed[moved[np.argmin(column[moved])]] = low / 2
    return pushed
