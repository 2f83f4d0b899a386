"""Forces a value into the notebook's variables, in the form of the one that it replaces."""

import ast
import copy
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.kernel.inside.journal import journal
from autograder.runs import Pin
from autograder.values.codec import decode
from autograder.values.model import Formula, Frame, Opaque, Scalar, Series, Sparse, Unordered, Value
from autograder.values.plain import is_from, plain

_Step = ast.Subscript | ast.Attribute


@dataclass(eq=False)
class _Target:
    pin: Pin
    name: str
    steps: list[_Step]
    value: Value
    applied: bool = False


class Pins:
    def __init__(self, namespace: dict[str, Any], pins: Sequence[Pin]) -> None:
        self._namespace = namespace
        self._targets = [_parse(pin) for pin in pins]
        self.names = {target.name for target in self._targets}

    def apply(self, name: str, cell: int) -> None:
        for target in self._targets:
            when = target.pin.when
            due = when in ("always", cell) or (when == "first" and not target.applied)
            if target.name == name and due:
                # The path may not exist yet, or hold a value of another size.
                with suppress(Exception):
                    self._namespace[name] = _put(self._namespace[name], target.steps, target.value)
                    target.applied = True
                    journal.reached.add(target.pin.target)


def _parse(pin: Pin) -> _Target:
    node = ast.parse(pin.target.strip(), mode="eval").body
    steps: list[_Step] = []
    while isinstance(node, _Step):
        steps.insert(0, node)
        node = node.value
    return _Target(pin, ast.unparse(node), steps, decode(pin.wire))


def _put(holder: Any, steps: list[_Step], value: Value) -> Any:
    """Stores in place where it can, and returns what now stands for `holder`."""
    if not steps:
        return conform(value, holder)
    step, *rest = steps
    if isinstance(step, ast.Attribute):
        old = getattr(holder, step.attr)
        if (new := _put(old, rest, value)) is not old:
            setattr(holder, step.attr, new)
        return holder
    key = eval(f"index[{ast.unparse(step.slice)}]", {"index": np.s_})
    new = _put(holder[key], rest, value)
    if isinstance(holder, tuple):
        items = list(holder)
        items[key] = new
        return _sequence_like(holder, items)
    if isinstance(holder, np.ndarray) and holder.dtype.kind in "iu" and np.any(np.mod(new, 1)):
        holder = holder.astype(float)
    holder[key] = new
    return holder


def conform(new: Value, old: Any) -> Any:
    """Raises where the two differ in size or kind."""
    if isinstance(new, Opaque | Formula | Sparse):
        raise TypeError("nothing to pin")
    if isinstance(old, dict) and isinstance(new, dict | Series):
        fields = new if isinstance(new, dict) else dict(zip(new.index, new.values, strict=True))
        _require(len(fields) == len(old))
        merged = copy.copy(old)
        for key in old:
            if not isinstance(field := fields[key], Opaque):
                merged[key] = conform(field, old[key])
        return merged
    if isinstance(old, set | frozenset) and isinstance(new, Unordered | list):
        items = _natural(new)
        _require(len(items) == len(old))
        return type(old)(items)
    if hasattr(old, "iloc"):
        return _conform_table(new, old)
    if isinstance(old, np.ndarray):
        array = _shaped(new, old.shape)
        exact = array.dtype.kind in "if" and old.dtype.kind in "iu" and not np.mod(array, 1).any()
        like = exact or (old.dtype.kind == "f" and array.dtype.kind in "bif")
        return array.astype(old.dtype if like else array.dtype).view(type(old))
    if is_from(old, "torch", "Tensor"):
        return old.new_tensor(_shaped(new, tuple(old.shape)), requires_grad=old.requires_grad)
    if isinstance(old, list | tuple):
        if isinstance(new, list) and all(isinstance(item, str) for item in (*old, *new)):
            return _sequence_like(old, list(new))  # A choice of columns may have any length.
        fits = isinstance(new, list) and len(new) == len(old)
        parts: Any = new if fits else _shaped(new, np.shape(old)).tolist()
        return _sequence_like(old, [conform(*pair) for pair in zip(parts, old, strict=True)])
    if old is None:
        return _natural(new)
    _require(isinstance(plain(old), Scalar))
    return _conform_scalar(_shaped(new, ()).item(), old)


def _conform_scalar(new: Any, old: Any) -> Any:
    if isinstance(new, bool) or not isinstance(new, int | float) or isinstance(old, bool):
        return new
    if isinstance(old, int | np.integer) and float(new).is_integer():
        return type(old)(new)
    # `test_size=0.25` and `test_size=9` both make sense, but `test_size=9.0` does not.
    if isinstance(old, float | np.floating) and not (type(old) is float and 0 < old < 1):
        return type(old)(new)
    return new


def _conform_table(new: Value, old: Any) -> Any:
    values = _shaped(new, old.shape)
    axes = list(old.axes)
    if isinstance(new, Series | Frame):
        axes[0] = _axis(new.index, old.index)
    if old.ndim == 1:
        return _conform_column(type(old)(values, axes[0], name=old.name), old)
    if isinstance(new, Frame):
        axes[1] = _axis(new.columns, old.columns)
    table = type(old)(values, *axes)
    for place, (name, column) in enumerate(table.items()):
        known = name in old.columns
        table.isetitem(place, _conform_column(column, old[name] if known else old.iloc[:, place]))
    return table


def _conform_column(column: Any, old: Any) -> Any:
    column = column.infer_objects()
    with suppress(TypeError, ValueError):
        converted = column.astype(old.dtype)
        if old.dtype.kind in "fM" or converted.astype(object).equals(column.astype(object)):
            return converted
    return column


def _axis(labels: list[Scalar], old: Any) -> Any:
    """The old labels (they may be dates), unless the new ones say something else."""
    same = labels in (list(range(len(labels))), np.asarray(plain(old)).tolist())
    return old if same else labels


def _shaped(new: Value, shape: tuple[int, ...]) -> Any:
    if isinstance(new, Frame):
        mixed = len({column.dtype for column in new.data}) > 1
        array = np.array(new.data, dtype=object if mixed else None).T
        if all(column.dtype.kind in "if" for column in new.data):
            array = array.astype(float) if mixed else array
    else:
        array = np.array(new.values if isinstance(new, Series) else new)
    _require([n for n in array.shape if n != 1] == [n for n in shape if n != 1])
    _require(array.dtype != object or all(isinstance(item, Scalar) for item in array.flat))
    return array.reshape(shape)


def _natural(new: Value) -> Any:
    """For a value that has no model to follow."""
    if isinstance(new, list):
        return [_natural(item) for item in new]
    if isinstance(new, dict):
        return {key: _natural(item) for key, item in new.items()}
    if isinstance(new, Unordered):
        return set(new.items)
    _require(not isinstance(new, Opaque | Frame | Series))
    return copy.copy(new)


def _sequence_like(old: Any, items: list[Any]) -> Any:
    return old._make(items) if hasattr(old, "_make") else type(old)(items)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the pinned value does not fit")
