"""Lists where a notebook holds values, and how it calls its functions. Probes call these.

The kernel is told only how large an answer is. Whether a value is right is decided elsewhere.
"""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import suppress
from functools import wraps
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

from autograder.kernel.inside.printing import last_printed
from autograder.runs import INLINE
from autograder.values.plain import is_from

_MAX_ITEMS = 10
_MAX_DEPTH = 3
_MAX_PLACES = 200

_first_calls: dict[str, dict[str, object]] = {}
_locals: dict[object, tuple[object, dict[str, object], Exception | None]] = {}
"""For a function's code: the cell after which it was called, its variables, and what it raised."""


def places(value: object, sizes: tuple[int, ...]) -> list[tuple[str, object]]:
    """An expression for each part of a variable that has one of these sizes, with `{}` for it."""
    found = [(path, part) for path, part in _parts("{}", value, 0) if _fits(part, sizes)]
    return found[:_MAX_PLACES]


def places_shown(values: dict[str, object], sizes: tuple[int, ...]) -> list[tuple[str, object]]:
    """The same for all that a cell shows, with what a reader may take from it."""
    found = []
    for site, value in values.items():
        if site.endswith(INLINE) and isinstance(value, list):
            continue
        parts = [*_parts("{}", value, 0), *_read_off(value)]
        found += [(p.replace("{}", f"{{}}[{site!r}]"), v) for p, v in parts if _fits(v, sizes)]
    return found[:_MAX_PLACES]


def _read_off(value: Any) -> Iterator[tuple[str, object]]:
    if isinstance(value, list | set) or getattr(value, "shape", None):
        with suppress(Exception):
            yield "len({})", len(value)
            yield "np.count_nonzero({})", np.count_nonzero(value)
    if is_from(value, "pandas", "DataFrame"):
        with suppress(Exception):
            yield "{}.transpose()", value.transpose()
            numbers = value.select_dtypes("number").dropna(how="all")
            yield "{}.select_dtypes('number').dropna(how='all')", numbers


def _fits(value: Any, sizes: tuple[int, ...]) -> bool:
    if isinstance(value, Mapping):  # It may have more keys than the answer.
        return len(value) <= _MAX_ITEMS or len(value) in sizes
    with suppress(Exception):
        if hasattr(value, "shape"):
            return int(np.prod(value.shape)) in sizes
        if isinstance(value, list | tuple | set):
            return len(value) in sizes or int(np.size(list(value))) in sizes
    is_single = isinstance(value, int | float | complex | str) or is_from(value, "sympy", "Expr")
    return is_single and 1 in sizes


def _parts(path: str, value: Any, depth: int) -> Iterator[tuple[str, object]]:
    yield path, value
    is_gathered = path.startswith("[")  # Its items have been listed in their own places.
    with suppress(Exception):
        for step, item in _items(value) if depth < _MAX_DEPTH and not is_gathered else ():
            yield from _parts(step.replace("{}", path), item, depth + 1)


def _items(value: Any) -> list[tuple[str, object]]:
    if isinstance(value, str) or inspect.isroutine(value) or inspect.isclass(value):
        return []
    if is_from(value, "pandas", "DataFrame"):
        return _by_key(dict(value.items()))
    # A list of scores is often kept as a dict by setting, or as pairs of setting and score.
    if isinstance(value, Mapping):
        return [*_by_key(value), ("[*{}.values()]", [*value.values()])]
    if isinstance(value, list | tuple):
        parts = [(f"{{}}[{at}]", item) for at, item in enumerate(value[: _few(value)])]
        if len(value) > 2 and all(type(row) in (list, tuple) and len(row) == 2 for row in value):
            parts.append(("[_row[1] for _row in {}]", [row[1] for row in value]))
        return parts
    if hasattr(value, "shape"):
        if not 1 < np.prod(value.shape) <= _MAX_ITEMS:
            return []
        return [(f"np.ravel({{}})[{at}]", item) for at, item in enumerate(np.ravel(value))]
    if is_from(value, "sklearn.pipeline", "Pipeline"):
        return [(f"{{}}[{at}]", step) for at, (_, step) in enumerate(value.steps)]
    if isinstance(value, np.poly1d) or type(value).__name__ == "Polynomial":
        return [("{}.coef", value.coef)]
    names = [name for name in vars(value) if name.endswith("_") and not name.startswith("_")]
    # A student's own model names them as it likes.
    if type(value).__module__ == "__main__" or isinstance(value, SimpleNamespace):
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


def _by_key(mapping: Mapping[Any, object]) -> list[tuple[str, object]]:
    keys = [key for key in mapping if type(key) in (str, int, float)] if _few(mapping) else []
    return [(f"{{}}[{key!r}]", mapping[key]) for key in keys]


def _few(container: Sized) -> int:
    return len(container) if len(container) <= _MAX_ITEMS else 0


def _last_cell() -> Any:
    return sys.modules["IPython"].get_ipython().last_execution_result


def last_shown() -> dict[str, object]:
    """The value that the cell which has just run ended in, and those that it printed."""
    return {"result": _last_cell().result} | last_printed()


def local(function: Callable[[], object], name: str) -> object:
    """A variable of a function's, as it is when the function ends."""
    code = inspect.unwrap(function).__code__
    # Every check asks for a variable of its own, and one call serves them all.
    if code not in _locals or _locals[code][0] is not _last_cell():
        _locals[code] = _last_cell(), *_call_and_look(function, code)
    _, variables, error = _locals[code]
    if name not in variables:
        raise error or NameError(f"name {name!r} is not defined")
    return variables[name]


def _call_and_look(
    function: Callable[[], object], code: object
) -> tuple[dict[str, object], Exception | None]:
    frames: list[FrameType] = []

    def keep(frame: FrameType, event: str, argument: object) -> None:
        if frame.f_code is code:
            frames.append(frame)  # A frame that is held on to keeps its variables.
            sys.setprofile(before)

    before, error = sys.getprofile(), None
    sys.setprofile(keep)
    try:
        function()
    except Exception as raised:
        error = raised
    finally:
        sys.setprofile(before)
    return dict(frames[0].f_locals) if frames else {}, error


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
