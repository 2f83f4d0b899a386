"""What a piece of code depends on, and whether any of that has changed.

Change is told by content, so it shows however it came about: through an alias, a view or a
function. Objects are pickled straight into a hash, and nothing is ever unpickled.
"""

import hashlib
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from autograder.kernel.expressions import names_read

_IMMUTABLE = frozenset({int, float, str, bool, bytes, type(None)})
_NUMBERS = frozenset({np.float64, np.float32, np.int64})

_serials: dict[CodeType, int] = {}
"""A code object's own hash is the same for `x[-1]` and `x[-2]`."""


@dataclass(frozen=True)
class Content:
    digest: object
    """Equal for as long as the content is."""
    functions: tuple[FunctionType, ...] = ()
    """The notebook's own, wherever they lie within it."""
    changes_when_read: bool = False


class Snapshot:
    """The notebook's variables at one moment. Each is examined once at most."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._contents: dict[str, Content] = {}

    def reach(self, names: Iterable[str]) -> dict[str, Content]:
        """Those of these variables that exist, and all that their functions use in turn."""
        reached: dict[str, Content] = {}
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name in reached or name not in self._namespace:
                continue
            if name not in self._contents:
                self._contents[name] = _content(self._namespace[name], self._namespace)
            reached[name] = self._contents[name]
            for function in reached[name].functions:
                read = names_read(function.__code__)
                waiting += read
                if "globals" in read:
                    waiting += (text for text in function.__code__.co_consts if type(text) is str)
        return reached


def _content(obj: object, namespace: dict[str, Any]) -> Content:
    if type(obj) in _IMMUTABLE:
        return Content((type(obj), obj))
    if isinstance(obj, ModuleType):
        return Content(obj)
    if type(obj) is list and set(map(type, obj)) == {np.float64}:  # A training loop's history.
        obj = _part, np.array(obj)
    hasher = _Hasher(namespace)
    try:
        hasher.dump(obj)
        digest: object = hasher.hash.digest()
    except Exception:  # A student's `__getstate__` may raise anything: assume that it changed.
        digest = object()
    return Content(digest, tuple(hasher.functions), hasher.changes_when_read)


class _Hasher(pickle.Pickler):
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.hash = hashlib.sha1(usedforsecurity=False)
        self.functions: list[FunctionType] = []
        self.changes_when_read = False
        self._namespace = namespace
        super().__init__(SimpleNamespace(write=self.hash.update), 5, buffer_callback=self._buffer)

    def _buffer(self, buffer: pickle.PickleBuffer) -> None:
        self.hash.update(buffer.raw())

    def reducer_override(self, obj: Any) -> Any:
        kind: type = type(obj)
        if obj is _part:
            return NotImplemented
        if kind is np.ndarray and obj.dtype == object:
            return _part, (obj.shape,), obj.ravel().tolist()
        if kind is np.ndarray and not obj.dtype.hasobject:
            self.hash.update(np.ascontiguousarray(obj).reshape(-1).view(np.uint8).data)
            return _part, (obj.dtype.str, obj.shape)
        if kind in _NUMBERS:  # A training loop leaves thousands of them in a list.
            return _part, (obj.item(),)
        if parts := _pandas_parts(kind):
            return _part, (kind.__name__,), parts(obj)
        if kind is FunctionType and obj.__globals__ is self._namespace:
            self.functions.append(obj)
            cells = [cell.cell_contents for cell in obj.__closure__ or ()]
            state = [obj.__defaults__, obj.__kwdefaults__, cells, vars(obj)]
            return _part, (_serials.setdefault(obj.__code__, len(_serials)),), state
        if isinstance(obj, type) and obj.__module__ == "__main__":
            self.changes_when_read = True  # It may have properties.
            members = {key: item for key, item in vars(obj).items() if key != "__slotnames__"}
            return _part, (id(obj),), [obj.__bases__, members]
        if kind in (staticmethod, classmethod, property):
            return _part, (), [obj.fget if kind is property else obj.__func__]
        if _counts_by_identity(kind):
            return _part, (id(obj),), getattr(obj, "__dict__", {}).get("__wrapped__")
        if _is_a(kind, "torch", "Tensor"):  # Its pickle leaves out the gradient.
            return _part, obj.__reduce_ex__(5)[:2], [obj.grad if obj.is_leaf else None]
        self.changes_when_read |= isinstance(obj, defaultdict)
        try:
            reduced = obj.__reduce_ex__(5)
        except TypeError:  # A generator, a lock or an open file.
            reduced = ""
        if isinstance(reduced, str):
            return _part, (id(obj),), getattr(obj, "__wrapped__", None)
        return _part, reduced[:2], *reduced[2:5]


def _table_parts(table: Any) -> list[object]:
    blocks = [(block.mgr_locs.as_array.tobytes(), block.values) for block in table._mgr.blocks]
    return [blocks, table.axes, table.attrs, vars(table).get("_name")]


@cache
def _pandas_parts(kind: type) -> Callable[[Any], object] | None:
    """What holds the content of pandas' commonest objects. Their pickles take thrice as long."""
    parts: dict[str, Callable[[Any], object]] = {
        "DataFrame": _table_parts,
        "Series": _table_parts,
        "Index": attrgetter("_data", "name"),
        "RangeIndex": attrgetter("start", "stop", "step", "name"),
        "StringArray": attrgetter("_ndarray"),
    }
    return parts.get(kind.__name__) if kind.__module__.partition(".")[0] == "pandas" else None


@cache
def _is_a(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


@cache
def _counts_by_identity(kind: type) -> bool:
    drawn = _is_a(kind, "matplotlib.artist", "Artist")
    return drawn or issubclass(kind, type | FunctionType | ModuleType)


def _part() -> None:
    """Stands for every constructor in the stream."""
