"""Makes data that is like the original in shape, range and sense, but gives other answers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from autograder.values.model import Array

Change = Callable[[int, Array], Array]
"""New numbers for the column at an index, with NaN for each cell that is no number."""

MAX_GROUPS = 60
_REGROUPED_SHARE = 0.15
_GIVING_ROWS = 12
_MAX_CATEGORIES = 5
_MAX_DECIMALS = 8
_OUTLIER_SPREADS = 5
_PART_ROWS = 100_000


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
    parts = np.array_split(column.ravel(), 1 + column.size // _PART_ROWS)

    def are_enough(decimals: int) -> bool:
        return all(np.array_equal(np.round(p, decimals), p, equal_nan=True) for p in parts)

    return next(filter(are_enough, range(_MAX_DECIMALS)), None)


def vary_column(column: Array, rng: np.random.Generator, strength: float) -> Array:
    """Bends, narrows and jitters a column within its own range. Gaps, zeros and outliers stay.

    The bend keeps the order of rows, so relations between columns survive and a model that
    converged still does, while means, slopes and extremes all move. Jitter, which grows with
    `strength` (about 0 to 1), moves what depends on order alone, such as a tree's accuracy.
    """
    free = np.isfinite(column) & (column != 0)
    if not free.any() or np.ptp(column[free]) == 0:
        return column
    decimals = decimals_of(column)
    first, third = np.percentile(column[free], [25, 75])
    if third > first:
        free &= np.abs(column - (first + third) / 2) <= _OUTLIER_SPREADS * (third - first)
    # In place, since a column may have ten million rows.
    unit = column[free].astype(float, copy=False)
    low, span = unit.min(), np.ptp(unit)
    unit -= low
    unit /= span
    unit **= rng.uniform(1.15, 1.35) ** rng.choice([-1, 1])
    unit += rng.normal(0, (0.02 + 0.5 * strength) * unit.std(), len(unit))
    start, end = rng.uniform(0.02, 0.08), rng.uniform(0.88, 0.96)
    width = np.ptp(unit)
    unit -= unit.min()
    unit *= end - start
    unit /= width
    unit += start
    unit *= span
    unit += low
    varied = column.copy()
    varied[free] = unit
    return varied if decimals is None else np.round(varied, decimals, out=varied)


def vary_matrix(array: Array, seed: int, strength: float) -> Array:
    return change_columns(array, variation(seed, strength))


@dataclass(frozen=True)
class Draw:
    """A `Change` that, at full strength, also gives some rows the categories of other rows."""

    seed: int
    strength: float

    def __call__(self, index: int, column: Array) -> Array:
        return vary_column(column, np.random.default_rng([self.seed, index]), self.strength)

    @property
    def regroups(self) -> bool:
        """Counts and shares move in no other way, but it is a last resort: it blurs classes."""
        return self.strength >= 1

    def regrouped(self, codes: Array) -> Array:
        """Every column takes from the same rows, so a city stays in its province. Gaps stay."""
        known = np.isfinite(codes)
        groups = np.unique(codes[known])
        if not 2 <= len(groups) <= min(MAX_GROUPS, known.sum() / 3) or _is_laid_out(codes[known]):
            return codes
        rng = np.random.default_rng([self.seed, len(codes)])
        # A few rows give to many, or the shares would come out nearly as they were.
        givers = rng.choice(len(codes), _GIVING_ROWS)
        taken = codes[rng.choice(givers, len(codes))]
        moves = known & np.isfinite(taken) & (rng.random(len(codes)) < _REGROUPED_SHARE)
        moves &= np.isin(codes, codes[~moves])  # No category dies out.
        return np.where(moves, taken, codes)


def _is_laid_out(codes: Array) -> bool:
    """Whether the rows come in blocks or in a cycle, on which code may rely."""
    count = len(np.unique(codes))
    in_blocks = int(np.count_nonzero(np.diff(codes))) < count
    return in_blocks or np.array_equal(codes[count:], codes[:-count])


def variation(seed: int, strength: float) -> Change:
    return Draw(seed, strength)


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
