"""Matches the rows and columns of two tables by their labels."""

from contextlib import suppress

import numpy as np

from autograder.values.arrays import compare_arrays
from autograder.values.forms import (
    as_array,
    labelled,
)
from autograder.values.model import (
    Array,
    Frame,
    Scalar,
    Series,
    Value,
)
from autograder.values.rule import Difference, Rule


def shape_of(table: Series | Frame) -> tuple[int, ...]:
    return (len(table.index), *([len(table.columns)] if isinstance(table, Frame) else []))


def labelled_like(table: Series | Frame, other: Series | Frame) -> Series | Frame:
    """The keys of groups are an index in pandas, but a column in polars or after `reset_index`."""
    if isinstance(table, Frame) and len(table.columns) == 1 + (*shape_of(other), 1)[1]:
        return _labelled_by_column(table, other.index)
    return table


def have_same_names(got: list[Scalar], want: list[Scalar]) -> bool:
    return set(map(type, want)) == {str} and len(set(got) & set(want)) == len(want)


def alignment(got: list[Scalar], want: list[Scalar]) -> list[int] | slice | Difference:
    """Where each wanted label is among the student's. Row numbers alone are no labels."""
    if got is want or got == want or len(got) != len(want):
        return slice(None)
    position = {label: index for index, label in enumerate(got)}
    if len(position) == len(got) and position.keys() == set(want):
        return [position[label] for label in want]
    if all(isinstance(label, str) for label in got + want) and set(got) != set(want):
        missing = [label for label in want if label not in position]
        return Difference("label", None, missing[0]) if missing else slice(None)
    return slice(None)


def aligned(got: Value, want: Value) -> Value:
    """`got`, with its rows and columns in the order of `want` as far as their labels say."""
    if not isinstance(got, Series | Frame) or not isinstance(want, Series | Frame):
        return got
    if isinstance(rows := alignment(got.index, want.index), list):
        if isinstance(got, Series):
            return Series(want.index, got.values[rows])
        got = Frame(want.index, got.columns, [column[rows] for column in got.data])
    if isinstance(got, Series) or isinstance(want, Series):
        return got
    if isinstance(order := alignment(got.columns, want.columns), list):
        return Frame(got.index, want.columns, [got.data[at] for at in order])
    return got


def unsorted(got: Value, want: Value, rule: Rule) -> Difference | None:
    """For two values that agree by label. Rows that tie may come in any order."""
    if isinstance(got, list) and isinstance(want, list):
        return next(
            filter(None, (unsorted(a, b, rule) for a, b in zip(got, want, strict=False))), None
        )
    if isinstance(got, dict) and isinstance(want, dict | Series):
        wanted = labelled(want)
        got = {label: item for label, item in got.items() if label in wanted}
    got, want = _as_series(got), _as_series(want)
    if not isinstance(got, Series | Frame) or not isinstance(want, Series | Frame):
        return None
    got, want = labelled_like(got, want), labelled_like(want, got)
    rows = alignment(want.index, got.index)
    if not isinstance(rows, list):
        return None
    columns = want.data if isinstance(want, Frame) else [want.values]
    keys = list(filter(_is_sorted, columns)) or filter(_is_sorted, [np.array(want.index, object)])
    return next(filter(None, (compare_arrays(key[rows], key, rule) for key in keys)), None)


def _as_series(value: Value) -> Value:
    if not isinstance(value, dict):
        return value
    if (items := as_array(list(value.values()))) is None or items.ndim != 1:
        items = np.zeros(len(value))  # Only the keys can be what is sorted.
    return Series(list(value), items)


def _is_sorted(column: Array) -> bool:
    known = [item for item in column.tolist() if item is not None and item == item]
    with suppress(TypeError):  # Numbers among texts have no order.
        return len(set(known)) > 1 and sorted(known) in (known, known[::-1])
    return False


def _labelled_by_column(table: Frame, labels: list[Scalar]) -> Frame:
    """The table with the column that holds these labels as its index, if it has such a column."""
    if len(table.index) == len(labels) and set(map(type, labels)) == {str}:
        wanted = set(labels)
        for at, column in enumerate(table.data):
            if column.dtype == object and column[0] in wanted and set(column) == wanted:
                others = [n for n in range(len(table.data)) if n != at]
                names, data = [table.columns[n] for n in others], [table.data[n] for n in others]
                return Frame(column.tolist(), names, data)
    return table
