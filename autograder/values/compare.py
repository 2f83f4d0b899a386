"""Compares a student's value with the reference's, in stages: type, shape, finite, value."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from autograder.values.forms import (
    as_array,
    as_frame,
    as_sparse,
    is_numeric,
    labelled,
    labelled_by_column,
    rows_of,
    sort_key,
)
from autograder.values.formulas import comparable
from autograder.values.freedoms import SOME_ROW, renumbered, stray_row, with_signs_of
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


@dataclass(frozen=True)
class Rule:
    rtol: float
    atol: float
    exact_shape: bool = False
    any_order: bool = False
    any_numbering: bool = False
    """Only which items have equal values counts, as with the numbers of clusters."""
    any_sign: bool = False
    """Each column, or else each row, may have the other sign, as a principal component may."""
    in_order: bool = False
    """What is sorted in the reference must be sorted alike, even where labels would align it."""

    def scaled(self, factor: float) -> "Rule":
        return replace(self, rtol=self.rtol * factor, atol=self.atol * factor)

    def close(self, got: Array | complex, want: Array | complex) -> Array:
        """The one tolerance formula. NaN matches only NaN, and an infinity only itself."""
        with np.errstate(all="ignore"):
            near = (np.abs(got - want) <= self.atol + self.rtol * np.abs(want)) & np.isfinite(want)
        return np.asarray(near | (got == want) | (np.isnan(got) & np.isnan(want)))


EXACT = Rule(rtol=1e-12, atol=0)
_MAX_PAIRED = 200


@dataclass(frozen=True)
class Difference:
    """The first stage that fails."""

    stage: Literal["type", "shape", "label", "finite", "value", "stray"]
    got: object
    want: object
    """The two values (`type`), shapes (`shape`), or differing items. For `label`, the missing
    label is in `want` or the unexpected one in `got`. For `stray`, `got` is a row or item that
    has no partner when order does not count."""
    place: str = ""
    """As Python would index it: `["mae"][3]`."""
    wrong: int = 1
    total: int = 1

    def within(self, key: object) -> "Difference":
        return replace(self, place=f"[{key!r}]{self.place}")


def same(got: Value, want: Value, rule: Rule) -> bool:
    if (
        rule.any_order
        and not (rule.any_sign or rule.any_numbering)
        and _totals_differ(got, want, rule)
    ):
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
        return compare(got, want, rule) or _unsorted(got, want, rule)
    if isinstance(got, Sparse) or isinstance(want, Sparse):
        return _sparse(got, want, rule)
    if isinstance(got, Formula) or isinstance(want, Formula):
        return _formulas(got, want, rule)
    if isinstance(got, Series | Frame) and isinstance(want, Series | Frame):
        if rule.exact_shape and type(got) is not type(want):
            return Difference("shape", _shape(got), _shape(want))
        if not rule.exact_shape:
            got, want = _labelled_like(got, want), _labelled_like(want, got)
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
        return _arrays(left, right, rule)
    return _items(rows_of(got), rows_of(want), rule, Difference("type", got, want))


def _shape(table: Series | Frame) -> tuple[int, ...]:
    return (len(table.index), *([len(table.columns)] if isinstance(table, Frame) else []))


def _labelled_like(table: Series | Frame, other: Series | Frame) -> Series | Frame:
    """The keys of groups are an index in pandas, but a column in polars or after `reset_index`."""
    if isinstance(table, Frame) and len(table.columns) == 1 + (*_shape(other), 1)[1]:
        return labelled_by_column(table, other.index)
    return table


def _sparse(got: Value, want: Value, rule: Rule) -> Difference | None:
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
    if not (difference := _arrays(cells[0], cells[1], Rule(rule.rtol, rule.atol))):
        return None
    index = np.unravel_index(places[int(difference.place[1:-1] or 0)], right.shape)
    return replace(difference, place=_place(index), total=math.prod(right.shape))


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


def _unsorted(got: Value, want: Value, rule: Rule) -> Difference | None:
    """For two values that agree by label. Rows that tie may come in any order."""
    if isinstance(got, dict) and isinstance(want, dict | Series):
        wanted = labelled(want)
        got = {label: item for label, item in got.items() if label in wanted}
    got, want = _as_series(got), _as_series(want)
    if not isinstance(got, Series | Frame) or not isinstance(want, Series | Frame):
        return None
    got, want = _labelled_like(got, want), _labelled_like(want, got)
    rows = _alignment(want.index, got.index)
    if not isinstance(rows, list):
        return None
    columns = want.data if isinstance(want, Frame) else [want.values]
    keys = list(filter(_is_sorted, columns)) or filter(_is_sorted, [np.array(want.index, object)])
    return next(filter(None, (_arrays(key[rows], key, rule) for key in keys)), None)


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


def _items(
    got: list[Value] | None, want: list[Value] | None, rule: Rule, mismatch: Difference
) -> Difference | None:
    if got is None or want is None:
        return mismatch
    if len(got) != len(want):
        if not rule.exact_shape and any(
            isinstance(_unwrapped(s), list) and len(s) == 1 for s in (got, want)
        ):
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
        order = _alignment(got.index, want.index)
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


def _alignment(got: list[Scalar], want: list[Scalar]) -> list[int] | slice | Difference:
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
    if isinstance(rows := _alignment(got.index, want.index), list):
        if isinstance(got, Series):
            return Series(want.index, got.values[rows])
        got = Frame(want.index, got.columns, [column[rows] for column in got.data])
    if isinstance(got, Series) or isinstance(want, Series):
        return got
    if isinstance(order := _alignment(got.columns, want.columns), list):
        return Frame(got.index, want.columns, [got.data[at] for at in order])
    return got


def _frames(got: Frame, want: Frame, rule: Rule) -> Difference | None:
    shapes = _shape(got), _shape(want)
    if all(isinstance(label, str) for label in got.columns + want.columns):
        for label in got.columns:
            if label not in want.columns:
                return Difference("label", label, None)
        for label in want.columns:
            if label not in got.columns:
                return Difference("label", None, label)
    columns = _alignment(got.columns, want.columns)
    if shapes[0] != shapes[1] or isinstance(columns, Difference):
        return Difference("shape", shapes[0], shapes[1])
    data = got.data if isinstance(columns, slice) else [got.data[index] for index in columns]
    if rule.any_order:
        return _unordered(Frame(got.index, want.columns, data), want, rule)
    rows = _alignment(got.index, want.index)
    if isinstance(rows, Difference):
        return rows
    if rule.any_sign and data and all(map(is_numeric, data + want.data)):
        ours, theirs = np.column_stack(data), np.column_stack(want.data)
        data, rows = list(with_signs_of(ours[rows], theirs, rule.close).T), slice(None)
        rule = replace(rule, any_sign=False)
    for label, left, right in zip(want.columns, data, want.data, strict=True):
        if difference := _arrays(left[rows], right, rule):
            return difference.within(label)
    return None


def _arrays(got: Array, want: Array, rule: Rule) -> Difference | None:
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
