"""Decides which columns are measurements and changes them, alike for every format."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from autograder.values.model import Array
from autograder.values.vary import MAX_GROUPS, Change, Draw, decimals_of, is_measured

NUMBER = re.compile(r"\s*[-+]?(?:(?:0|[1-9]\d*)(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*", re.ASCII)
_LABEL = re.compile(
    r"(?i:(?:^|[\W_])(?:id|no|index|year|date|timestamp|zip|zipcode|code)$)|[a-z]I[dD]$|[学编序]号|年份|日期"
)
_LABEL_IF_WHOLE = re.compile(r"(?i)(?:^|[\W_])(?:ids|idx|indices|key|labels?|class|classes)$")
_LONG_NUMBER = 1e11
"""Whole numbers that are all this large are ids, or times in milliseconds."""
_FEW_ROWS = 8
_GAPS = {"", "?", "-", "na", "n/a", "nan", "null", "none"}


def numbers_in(cells: Sequence[str]) -> Array:
    return np.array([float(c.replace(",", ".")) if NUMBER.fullmatch(c) else np.nan for c in cells])


def as_text(number: float, decimals: int | None) -> str:
    """With no `decimals`, it has as many as it needs."""
    return repr(number) if decimals is None else f"{number:.{decimals}f}"


def heading_of(cells: Sequence[object]) -> str:
    """The name of a spreadsheet's column."""
    return next((cell for cell in cells if isinstance(cell, str)), "")


class Editor:
    """Each method takes a column's place in its table, so a table varies alike in any format."""

    def __init__(self, change: Change, keep: Collection[str]) -> None:
        self._change = change
        self._draw = change if isinstance(change, Draw) and change.regroups else None
        self.regroups = self._draw is not None
        self.keep = keep
        self.names: dict[str, None] = {}
        """Of the columns seen so far, in order."""
        self.changes = 0

    def numbers(self, index: int, name: str, old: Array) -> Array | None:
        """The new numbers, with NaN for each cell that stays; None if they all stay."""
        self.names[name] = None
        if name in self.keep or _is_label(name, old):
            return None
        if is_measured(old):
            return self._changed(old, self._change(index, old))
        return self._changed(old, self._draw.regrouped(old)) if self._draw else None

    def texts(self, name: str, cells: Iterable[object]) -> dict[int, str]:
        """The new text of each cell that changes, in a column of categories."""
        if not self._draw or name in self.keep or _LABEL.search(name):
            return {}
        groups: dict[str, int] = {}
        codes = []
        for cell in cells:
            if isinstance(cell, str) and cell.strip().lower() not in _GAPS and cell != name:
                codes.append(float(groups.setdefault(cell, len(groups))))
                if len(groups) > MAX_GROUPS or NUMBER.fullmatch(cell):
                    return {}
            else:
                codes.append(np.nan)
        old, texts = np.array(codes), list(groups)
        if (new := self._changed(old, self._draw.regrouped(old))) is None:
            return {}
        return {at: texts[int(new[at])] for at in np.flatnonzero(np.isfinite(new)).tolist()}

    def _changed(self, old: Array, new: Array) -> Array | None:
        if not (changed := np.isfinite(old) & (new != old)).any():
            return None
        self.changes += 1
        return np.where(changed, new, np.nan)

    def cells(self, index: int, name: str, cells: Sequence[object]) -> Iterator[tuple[int, object]]:
        """The place and new value of each cell that changes. A cell keeps its type if it can."""
        old = np.array([_number(cell) for cell in cells], dtype=float)
        if (new := self.numbers(index, name, old)) is None:
            yield from self.texts(name, cells).items()
            return
        decimals = decimals_of(old)
        for at, (cell, number) in enumerate(zip(cells, new.tolist(), strict=True)):
            if number != number:
                continue
            if isinstance(cell, str):
                yield at, as_text(number, 1 if decimals == 0 and "." in cell else decimals)
            else:
                yield at, int(number) if type(cell) is int and number.is_integer() else number

    def array(self, name: str, array: Array, index: int = 0) -> None:
        """Changes an array in place. Its first axis counts the rows, unless that is very short."""
        for at, field in enumerate(array.dtype.names or ()):
            self.array(field, array[field], at)
        if array.dtype.kind not in "fiu" or array.size < 2:
            return
        table = array.squeeze()
        if table.ndim == 2 and np.array_equal(table, table.T):
            return  # Distances and covariances would no longer be what they are.
        if table.ndim == 2 and len(table) < min(_FEW_ROWS, table.shape[1]):
            table = table.T
        for at, place in enumerate(np.ndindex(table.shape[1:]), index):
            column = table[:, *place]
            if (new := self.numbers(at, name, column.astype(float))) is not None:
                np.copyto(column, new, casting="unsafe", where=~np.isnan(new))


def _number(cell: object) -> float:
    is_text = isinstance(cell, str) and "," not in cell and NUMBER.fullmatch(cell)
    return float(cell) if is_text or type(cell) in (int, float) else np.nan  # type: ignore[arg-type]


def _is_label(name: str, column: Array) -> bool:
    known = column[np.isfinite(column)]
    if _LABEL.search(name) or not len(known) or 4 * len(known) < len(column):
        return True
    if _LABEL_IF_WHOLE.search(name) or known.min() >= _LONG_NUMBER:
        return np.array_equal(known, np.round(known))
    return False
