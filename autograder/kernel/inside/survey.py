"""Lists where a notebook holds values, and how it calls its functions. Probes call these.

The kernel is told only how large an answer is. Whether a value is right is decided elsewhere.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np

from autograder.values.plain import is_from

_MAX_ITEMS = 10
_MAX_DEPTH = 3
_MAX_PLACES = 200

_first_calls: dict[str, dict[str, object]] = {}


def places(value: object, sizes: tuple[int, ...]) -> list[tuple[str, object]]:
    """An expression for each part of a variable that has one of these sizes, with `{}` for it."""
    found = [(path, part) for path, part in _parts("{}", value, 0) if _fits(part, sizes)]
    return found[:_MAX_PLACES]


def _fits(value: Any, sizes: tuple[int, ...]) -> bool:
    if isinstance(value, Mapping):  # It may have more keys than the answer.
        return len(value) <= _MAX_ITEMS or len(value) in sizes
    with suppress(Exception):
        if hasattr(value, "shape"):
            return int(np.prod(value.shape)) in sizes
        if isinstance(value, list | tuple | set):
            return len(value) in sizes or int(np.size(list(value))) in sizes
    return isinstance(value, int | float | complex | str) and 1 in sizes


def _parts(path: str, value: Any, depth: int) -> Iterator[tuple[str, object]]:
    yield path, value
    with suppress(Exception):
        for step, item in _items(value) if depth < _MAX_DEPTH else ():
            yield from _parts(step.replace("{}", path), item, depth + 1)


def _items(value: Any) -> list[tuple[str, object]]:
    if isinstance(value, str) or inspect.isroutine(value) or inspect.isclass(value):
        return []
    if is_from(value, "pandas", "DataFrame"):
        value = dict(value.items())
    if isinstance(value, Mapping):
        plain_keys = (key for key in value if type(key) in (str, int, float))
        return [(f"{{}}[{key!r}]", value[key]) for key in plain_keys if len(value) <= _MAX_ITEMS]
    if isinstance(value, list | tuple):
        return [(f"{{}}[{at}]", item) for at, item in enumerate(value)][: _few(value)]
    if hasattr(value, "shape"):
        if not 1 < np.prod(value.shape) <= _MAX_ITEMS:
            return []
        return [(f"np.ravel({{}})[{at}]", item) for at, item in enumerate(np.ravel(value))]
    names = [name for name in vars(value) if name.endswith("_") and not name.startswith("_")]
    if type(value).__module__ == "__main__":  # A student's own model names them as it likes.
        names = [name for name in vars(value) if not name.startswith("_")]
    names += [name for name in ("params", "x", "fun") if "Result" in type(value).__name__]
    items = [(f"{{}}.{name}", getattr(value, name)) for name in names if hasattr(value, name)]
    if {"intercept_", "coef_"} <= set(names):
        items.append(
            ("np.append({}.intercept_, {}.coef_)", np.append(value.intercept_, value.coef_))
        )
        items.append(
            ("np.append({}.coef_, {}.intercept_)", np.append(value.coef_, value.intercept_))
        )
    return items


def _few(container: Sized) -> int:
    return len(container) if len(container) <= _MAX_ITEMS else 0


def recording(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function, which notes the forms of its arguments the first time that it returns."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if function.__name__ in _first_calls:
            return function(*args, **kwargs)
        given = inspect.signature(function).bind(*args, **kwargs).arguments
        forms: dict[str, object] = {name: form_of(value) for name, value in given.items()}
        result = function(*args, **kwargs)
        _first_calls[function.__name__] = forms
        return result

    return call


def first_calls() -> dict[str, dict[str, object]]:
    return _first_calls


def form_of(value: Any) -> tuple[str, list[int]]:
    """The name of its type, and its shape."""
    with suppress(Exception):
        return type(value).__name__, list(np.shape(value))
    return type(value).__name__, []
