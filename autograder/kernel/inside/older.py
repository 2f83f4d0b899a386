"""Does what older libraries did.

A keyword that now raises is accepted in every run. What pandas 3 does differently without an error
is done the old way only at the expressions that `grading/older.py` passes through here.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.kernel.inside.patching import when_imported, wrap
from autograder.source import INDEXERS
from autograder.values.plain import is_from

Call = Callable[..., Any]


def install() -> None:
    when_imported("sklearn.metrics", _adapt_metrics)
    when_imported("sklearn.preprocessing", lambda m: wrap(m.OneHotEncoder, "__init__", _sparse))
    when_imported("pandas", lambda pandas: wrap(pandas.DataFrame, "drop", _drop))


def _adapt_metrics(metrics: Any) -> None:
    for name in ("mean_squared_error", "mean_squared_log_error"):
        if root := getattr(metrics, f"root_{name}", None):
            wrap(metrics, name, partial(_squared, root))
            getattr(metrics, name).__module__ = metrics.__name__  # Where pickle finds it.


def _squared(root: Call, original: Call, /, *args: Any, squared: bool = True, **kwargs: Any) -> Any:
    return (original if squared else root)(*args, **kwargs)


def _sparse(original: Call, /, *args: Any, **kwargs: Any) -> Any:
    if "sparse" in kwargs:
        kwargs["sparse_output"] = kwargs.pop("sparse")
    return original(*args, **kwargs)


def _drop(original: Call, /, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("columns") is not None or kwargs.get("index") is not None:
        kwargs.pop("axis", None)  # It then said nothing.
    return original(*args, **kwargs)


def writable(table: Any) -> Any:
    """A change to one of its columns is a change to the table."""
    return _Table(table) if is_from(table, "pandas", "DataFrame") else table


def positional(series: Any) -> Any:
    """A whole number is a position, unless the labels are numbers themselves."""
    if not is_from(series, "pandas", "Series") or series.index.dtype.kind in "iuf":
        return series
    is_numbered = series.index.nlevels > 1 and series.index.levels[0].dtype.kind in "iuf"
    return series if is_numbered else series.iloc


def untyped(dtypes: Any) -> Any:
    """Text has the dtype `object`."""
    if is_from(dtypes, "pandas", "Series"):
        return dtypes.map(untyped)
    return np.dtype(object) if is_from(dtypes, "pandas", "StringDtype") else dtypes


class _Table:
    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, name: Any) -> Any:
        return self._column(name, self._table[name])

    def __getattr__(self, name: str) -> Any:
        return self._column(name, getattr(self._table, name))

    def _column(self, name: Any, part: Any) -> Any:
        is_column = is_from(part, "pandas", "Series") and name in self._table.columns
        return _Column(self._table, name) if is_column else part


class _Column:
    def __init__(self, table: Any, name: Any, indexer: str = "") -> None:
        self._table, self._name, self._indexer = table, name, indexer

    def _through(self, column: Any) -> Any:
        return getattr(column, self._indexer) if self._indexer else column

    def __getitem__(self, key: Any) -> Any:
        return self._through(self._table[self._name])[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        column = self._table[self._name].copy()
        try:
            self._through(column)[key] = value
        except TypeError:  # The column used to take whichever dtype the value needed.
            column = column.astype(object)
            self._through(column)[key] = value
        self._table[self._name] = column.infer_objects()

    def __getattr__(self, name: str) -> "_Column | Callable[..., None]":
        if name in INDEXERS:
            return _Column(self._table, self._name, name)

        def in_place(*args: Any, inplace: bool, **kwargs: Any) -> None:
            changed = getattr(self._table[self._name], name)(*args, **kwargs)
            self._table[self._name] = changed.infer_objects()

        return in_place
