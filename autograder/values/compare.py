"""Compares a student's value with the reference's, in stages: type, shape, finite, value."""

from dataclasses import replace

import numpy as np

from autograder.values.arrays import compare_arrays, compare_sparse
from autograder.values.forms import (
    as_array,
    as_frame,
    is_numeric,
    labelled,
    rows_of,
    sort_key,
)
from autograder.values.formulas import comparable
from autograder.values.freedoms import SOME_ROW, stray_row, with_signs_of
from autograder.values.labels import alignment, have_same_names, labelled_like, shape_of, unsorted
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
)
from autograder.values.rule import EXACT, Difference, Rule

__all__ = ["EXACT", "Difference", "Rule", "compare", "same"]

_MAX_PAIRED = 200


def same(got: Value, want: Value, rule: Rule) -> bool:
    keeps_totals = not (rule.any_sign or rule.any_numbering)
    if rule.any_order and keeps_totals and _totals_differ(got, want, rule):
        return False
    return compare(got, want, rule) is None


def _totals_differ(got: Value, want: Value, rule: Rule) -> bool:
    """A quick proof that no order makes two tables agree. Pairing their rows is slow."""
    if type(got) is not type(want) or not isinstance(want, Frame | Series | np.ndarray):
        return False
    left, right = (
        value.data if isinstance(value, Frame) else [as_array(value)] for value in (got, want)
    )
    numbers = [
        [c.ravel() for c in side if c is not None and is_numeric(c)] for side in (left, right)
    ]
    ours, theirs = (np.concatenate([[0.0], *side]) for side in numbers)
    if len(left) != len(right) or len(numbers[0]) != len(numbers[1]) or len(ours) != len(theirs):
        return False
    with np.errstate(all="ignore"):
        room = np.nansum(rule.atol + (rule.rtol + 1e-9) * np.abs(theirs))
        return bool(abs(np.nansum(ours) - np.nansum(theirs)) > room)


def compare(got: Value, want: Value, rule: Rule) -> Difference | None:
    if isinstance(got, Opaque) or isinstance(want, Opaque):
        return Difference("type", got, want)
    if rule.in_order:
        rule = replace(rule, in_order=False)
        return compare(got, want, rule) or unsorted(got, want, rule)
    if isinstance(got, Sparse) or isinstance(want, Sparse):
        return compare_sparse(got, want, rule)
    if isinstance(got, Formula) or isinstance(want, Formula):
        return _formulas(got, want, rule)
    if isinstance(got, Series | Frame) and isinstance(want, Series | Frame):
        if rule.exact_shape and type(got) is not type(want):
            return Difference("shape", shape_of(got), shape_of(want))
        if not rule.exact_shape:
            got, want = labelled_like(got, want), labelled_like(want, got)
        if rule.any_order and have_same_names(got.index, want.index):
            rule = replace(rule, any_order=False)  # Each row must still stand under its own name.
    if isinstance(want, Unordered):
        return _unordered(got, want, rule)
    if isinstance(want, Frame) and (frame := as_frame(got, want)):
        return _frames(frame, want, rule)
    if isinstance(want, dict | Series) and isinstance(got, dict | Series | Frame):
        return _by_label(got, want, rule)
    if isinstance(want, dict) or isinstance(got, dict):
        return Difference("type", got, want)
    if rule.any_order:
        return _unordered(got, want, rule)
    left, right = as_array(got), as_array(want)
    if left is not None and right is not None:
        if (got is None) != (want is None):
            return Difference("type", got, want)
        return compare_arrays(left, right, rule)
    return _items(rows_of(got), rows_of(want), rule, Difference("type", got, want))


def _formulas(got: Value, want: Value, rule: Rule) -> Difference | None:
    if not rule.exact_shape:
        got, want = _unwrapped(got), _unwrapped(want)
    if not isinstance(got, Formula) or not isinstance(want, Formula):
        return Difference("type", got, want)
    left, right = comparable(got, want)
    # A physical constant can make a whole formula smaller than `atol`.
    scaled = replace(rule, atol=rule.atol * min(1, np.abs(right).max(initial=0) or 1))
    agree = got.text == want.text or (right.size and scaled.close(left, right).all())
    return None if agree else Difference("value", got, want)


def _unwrapped(value: Value) -> Value:
    """Without the lists of one item around it, as an array is without its axes of length one."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def _items(
    got: list[Value] | None, want: list[Value] | None, rule: Rule, mismatch: Difference
) -> Difference | None:
    if got is None or want is None:
        return mismatch
    if len(got) != len(want):
        single = got if len(got) == 1 else want
        if not rule.exact_shape and len(single) == 1 and isinstance(single[0], list):
            return compare(_unwrapped(got), _unwrapped(want), rule)
        return Difference("shape", (len(got),), (len(want),))
    for index, (left, right) in enumerate(zip(got, want, strict=True)):
        if difference := compare(left, right, rule):
            return difference.within(index)
    return None


def _unordered(got: Value, want: Value, rule: Rule) -> Difference | None:
    rule = replace(rule, any_order=False)
    if (ours := _long_columns(got)) and (theirs := _long_columns(want)):
        if (len(ours), len(ours[0])) != (len(theirs), len(theirs[0])):
            return Difference("shape", _table_shape(ours), _table_shape(theirs))
        if (row := stray_row(ours, theirs, rule.close)) is None:
            return None
        if row == SOME_ROW:
            return Difference("value", got, want)
        cells = [column.item(row) for column in ours]
        return Difference("stray", cells if len(cells) > 1 else cells[0], None)
    left, right = rows_of(got), rows_of(want)
    if left is None or right is None:
        return compare(got, want, rule) if right is None else Difference("type", got, want)
    if len(left) != len(right) and 1 not in (len(left), len(right)):
        return Difference("shape", (len(left),), (len(right),))
    left, right = sorted(left, key=sort_key), sorted(right, key=sort_key)
    difference = compare(left, right, rule)
    if not difference or len(left) != len(right) or len(left) > _MAX_PAIRED:
        return difference and replace(difference, place="")
    spare = list(right)  # Near-ties may have been sorted differently on the two sides.
    for item in left:
        index = next((i for i, other in enumerate(spare) if same(item, other, rule)), None)
        if index is None:
            stray = Difference("stray", item, None)
            return stray if difference.stage == "value" else replace(difference, place="")
        del spare[index]
    return None


def _long_columns(value: Value) -> list[Array] | None:
    """The columns of a table that has too many rows to be paired one by one."""
    if isinstance(value, Frame):
        return value.data if len(value.index) > _MAX_PAIRED else None
    array = as_array(value.items if isinstance(value, Unordered) else value)
    if array is None or (table := array.squeeze()).ndim == 0 or len(table) <= _MAX_PAIRED:
        return None
    return list(table.reshape(len(table), -1).T)


def _table_shape(columns: list[Array]) -> tuple[int, ...]:
    return (len(columns[0]), len(columns))[: 1 + (len(columns) > 1)]


def _by_label(
    got: dict[Scalar, Value] | Series | Frame, want: dict[Scalar, Value] | Series, rule: Rule
) -> Difference | None:
    if isinstance(got, Frame):
        if len(got.columns) == 1:
            got = Series(got.index, got.data[0])
        elif len(got.index) == 1:
            got = Series(got.columns, np.array([column[0] for column in got.data], dtype=object))
        else:
            got = dict(zip(got.columns, got.data, strict=True))
    if isinstance(got, Series) and isinstance(want, Series):
        order = alignment(got.index, want.index)
        if isinstance(order, Difference):
            return order
        difference = compare(got.values[order], want.values, rule)
        if difference and difference.place and not rule.any_order:
            return replace(difference, place=f"[{want.index[int(difference.place[1:-1])]!r}]")
        return difference
    left, right = labelled(got), labelled(want)
    for label, item in right.items():
        if label not in left:
            return Difference("label", None, label)
        if difference := compare(left[label], item, rule):
            return difference.within(label)
    return None


def _frames(got: Frame, want: Frame, rule: Rule) -> Difference | None:
    shapes = shape_of(got), shape_of(want)
    if all(isinstance(label, str) for label in got.columns + want.columns):
        for label in got.columns:
            if label not in want.columns:
                return Difference("label", label, None)
        for label in want.columns:
            if label not in got.columns:
                return Difference("label", None, label)
    columns = alignment(got.columns, want.columns)
    if shapes[0] != shapes[1] or isinstance(columns, Difference):
        return Difference("shape", shapes[0], shapes[1])
    data = got.data if isinstance(columns, slice) else [got.data[index] for index in columns]
    if rule.any_order:
        return _unordered(Frame(got.index, want.columns, data), want, rule)
    rows = alignment(got.index, want.index)
    if isinstance(rows, Difference):
        return rows
    if rule.any_sign and data and all(map(is_numeric, data + want.data)):
        ours, theirs = np.column_stack(data), np.column_stack(want.data)
        data, rows = list(with_signs_of(ours[rows], theirs, rule.close).T), slice(None)
        rule = replace(rule, any_sign=False)
    for label, left, right in zip(want.columns, data, want.data, strict=True):
        if difference := compare_arrays(left[rows], right, rule):
            return difference.within(label)
    return None
