"""Writes code for inputs like those of a call, and for others that may tell slips apart."""

import inspect
import math
import re
from ast import literal_eval
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.values.plain import is_from

_MAX_LITERAL_CHARS = 400
_MAX_COLUMNS = 12
_MAX_CHOICES = 12
_MAX_LIMITS = 8
_MAX_ROWS = 300
_MAX_ITEMS = 20_000
_LONG_DECIMAL = re.compile(r"\.0*[1-9]\d{4}")


class _Unlike(Exception):
    """Nothing like this value can be written down."""


@dataclass(frozen=True)
class _Style:
    purpose: str
    """`own` (the call as it was), `fresh`, `size`, `signs`, `ties`, `limit`, `setting`, `default`
    (a setting that the call left out), `words`, `part` or `case`."""
    rows: int = 0
    new_rows: int = 0
    """Each axis as long as `rows` gets this length instead."""
    limit: float = 0
    vary_numbers: bool = False
    changed: tuple[str, object] | None = None
    """A parameter that gets this value instead."""


def calls_like(
    function: Any, args: Any, kwargs: Any, compared: list[str], namespace: dict[str, Any]
) -> list[dict[str, Any]]:
    """Each has its purpose, and for each argument a name, whether that is spelled, and code.

    `compared` are the constants and names that the function compares something with.
    """
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    unnamed = {names[n] if n < len(names) else f"item{n}": a for n, a in enumerate(args)}
    passed = unnamed | kwargs
    defaults = {p.name: p.default for p in parameters if p.name not in passed}
    known = namespace | defaults | passed
    limits = [literal_eval(text) for text in compared if not text.isidentifier()]
    limits += [known[text] for text in compared if type(known.get(text)) in (int, float)]
    found: list[dict[str, Any]] = []
    for style in _styles(passed, defaults, limits):
        try:
            codes = {name: _code(value, style, namespace) for name, value in passed.items()}
        except Exception:  # The value's own methods may raise anything.
            continue
        if style.changed:
            codes[style.changed[0]] = repr(style.changed[1])
        arguments = [[name, name not in unnamed, code] for name, code in codes.items()]
        if all(arguments != other["arguments"] for other in found):
            found.append({"purpose": style.purpose, "arguments": arguments, "rows": style.rows})
    return found


def _styles(
    passed: dict[str, Any], defaults: dict[str, Any], limits: list[Any]
) -> Iterator[_Style]:
    lengths = [
        len(v)
        for v in passed.values()
        if hasattr(v, "__len__") and not isinstance(v, str | dict) and getattr(v, "ndim", None) != 0
    ]
    rows = max(lengths, default=0)
    same = min(rows, _MAX_ROWS)
    # Beside arrays, a number is a setting: a learning rate, or a count of steps.
    vary = not lengths
    yield _Style("own", rows, same)
    yield _Style("fresh", rows, same, vary_numbers=vary)
    yield _Style("size", rows, same + 3, vary_numbers=vary)
    yield _Style("signs", rows, same, vary_numbers=vary)
    yield _Style("ties", rows, same + 3 * (2 < rows < 6))
    numbers = [n for n in limits if type(n) in (int, float) and _literal(n)][:_MAX_LIMITS]
    yield from (_Style("limit", rows, same, limit) for limit in numbers if not vary)
    sizes = {*lengths, *(n for value in passed.values() for n in _sizes(value))}
    options = [limit for limit in limits if isinstance(limit, str)]
    for name, value in (passed | defaults).items():
        purpose = "setting" if name in passed else "default"
        others: list[tuple[str, object]] = []
        if isinstance(value, bool):
            others = [(purpose, not value)]
        elif isinstance(value, str) and value in options:
            others = [(purpose, option) for option in options if option != value]
        elif isinstance(value, str) and name in passed and _literal(value):
            repeated = [("words", f"{value} {value.split()[0]}")] if " " in value.strip() else []
            others = [*repeated, ("case", value.title()), ("case", f" {value} ")]
            others += [("part", value[: len(value) // 2 + 1].strip())] * (len(value) > 3)
        elif type(value) in (int, float) and vary and name in passed:
            whole = (int(n) if n == int(n) and type(value) is int else n for n in numbers)
            others = [("limit", n + step) for n in whole for step in (0, 1, -1)]
        elif type(value) is float and value and math.isfinite(value):
            others = [(purpose, _rough(value * 0.8))]
        elif type(value) is int and value > 1 and value not in sizes:
            others = [(purpose, value + 1)]
        for own_purpose, other in others:
            yield _Style(own_purpose, rows, same, changed=(name, other))


def _sizes(value: Any) -> list[int]:
    """A number that equals one of these may describe the data, and cannot change alone."""
    shape = list(value.shape) if isinstance(getattr(value, "shape", None), tuple) else []
    with suppress(TypeError):
        if isinstance(value, list | tuple) or len(shape) == 1:
            return [len(set(value))]
    return shape


def _code(value: Any, style: _Style, namespace: dict[str, Any]) -> str:
    try:
        return _like(value, style)
    except _Unlike:
        for name, known in namespace.items():
            if known is value and not name.startswith("_"):
                return name
        raise


def _like(value: Any, style: _Style) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in (int, float) and math.isfinite(value):
        return _like_number(value, style)
    written = _literal(value)
    if written and (
        style.purpose == "own" or isinstance(value, str | bool | None) or not len(value)
    ):
        return written
    if isinstance(value, dict) and len(value) <= _MAX_COLUMNS:
        return "{" + ", ".join(f"{key!r}: {_like(v, style)}" for key, v in value.items()) + "}"
    try:
        return _like_data(value, style)
    except _Unlike:
        if written:
            return written
        if type(value) in (list, tuple) and len(value) <= _MAX_COLUMNS:
            items = "".join(f"{_like(item, style)}, " for item in value)
            return f"[{items}]" if type(value) is list else f"({items})"
        raise


def _literal(value: Any) -> str:
    """Not of long decimals: those were computed, and may be an answer. The rubric is public."""

    def is_simple(part: Any) -> bool:
        if type(part) in (list, tuple, set, dict):
            items = [*part, *part.values()] if type(part) is dict else part
            return len(part) < _MAX_LITERAL_CHARS and all(map(is_simple, items))
        return type(part) in (int, str, bool, type(None)) or (
            type(part) is float and math.isfinite(part)
        )

    is_array = type(value) is np.ndarray and 0 < value.size < _MAX_LITERAL_CHARS
    inner = value.tolist() if is_array else value
    if not is_simple(inner) or len(text := repr(inner)) > _MAX_LITERAL_CHARS:
        return ""
    if _LONG_DECIMAL.search(text) and not isinstance(value, str):
        return ""
    return f"np.array({text})" if is_array else text


def _like_number(value: float, style: _Style) -> str:
    if type(value) is int and value == style.rows > 3:  # It is the length of the data.
        return repr(style.new_rows)
    if not style.vary_numbers:
        return repr(value) if _literal(value) else repr(_rough(value))
    sign = "-" * (style.purpose == "signs")
    low, high = sorted((value / 2, value * 1.5 or 1))
    if type(value) is int:
        # A little larger and no more: a plain recursion may be right, and slow.
        low, high = (value + 1, value + 4) if style.purpose == "size" else (low, high)
        return f"{sign}int(rng.integers({math.ceil(low)}, {math.floor(high) + 1}))"
    return f"{sign}rng.uniform({_rough(low)}, {_rough(min(high, 1) if 0 < value < 1 else high)})"


def _like_data(value: Any, style: _Style) -> str:
    if is_from(value, "pandas", "DataFrame") and 0 < value.shape[1] <= _MAX_COLUMNS:
        columns = {name: _like_array(np.asarray(column), style) for name, column in value.items()}
        return "pd.DataFrame({" + ", ".join(f"{n!r}: {c}" for n, c in columns.items()) + "})"
    forms = {
        np.ndarray: "{}",
        np.matrix: "np.matrix({})",
        list: "{}.tolist()",
        tuple: "tuple({}.tolist())",
    }
    form = "pd.Series({})" if is_from(value, "pandas", "Series") else forms.get(type(value))
    if form is None or (
        type(value) in (list, tuple) and len(set(map(type, value)) - {int, float}) > 1
    ):
        raise _Unlike
    try:
        array = np.asarray(value)
    except ValueError:  # Its rows differ in length.
        raise _Unlike from None
    if type(value) in (list, tuple) and array.ndim > 1 and type(value[0]) is not list:
        raise _Unlike
    return form.format(_like_array(array, style))


def _like_array(array: Any, style: _Style) -> str:
    shape = tuple(style.new_rows if n == style.rows else n for n in array.shape)
    if not 0 < math.prod(shape) <= _MAX_ITEMS or not shape:
        raise _Unlike
    size = shape[0] if len(shape) == 1 else shape
    if array.ndim == 2 and 1 < array.shape[1] <= min(_MAX_COLUMNS, len(array) / 2):
        columns = [
            f"np.ones({shape[0]})" if (c == 1).all() else _like_array(c, style) for c in array.T
        ]
        return f"np.column_stack([{', '.join(columns)}])"
    distinct = list(dict.fromkeys(array.ravel()[:_MAX_ITEMS].tolist()))
    if array.dtype.kind not in "biuf":
        labels = sorted(label for label in distinct if isinstance(label, str))[:_MAX_CHOICES]
        if not labels or len(repr(labels)) > _MAX_LITERAL_CHARS:
            raise _Unlike
        return f"rng.choice({labels}, {size})"
    known = array[np.isfinite(array)]
    low, high = (known.min().item(), known.max().item()) if known.size else (0.0, 0.0)
    is_whole = bool((known == np.round(known)).all()) if array.dtype.kind != "b" else True
    is_labels = is_whole and 1 < len(distinct) <= min(_MAX_CHOICES, array.size / 2)
    if (
        array.dtype.kind == "b"
        or is_labels
        or (low, high, len(distinct)) in ((0, 1, 2), (-1, 1, 2))
    ):
        # Every label is there, so that no count of a class is zero by chance.
        code = f"rng.permutation(np.resize({sorted(set(known.tolist()))}, {math.prod(shape)}))"
        return code if len(shape) == 1 else f"{code}.reshape({size})"
    code = _like_measurements(known, low, high, size)
    if style.purpose == "signs" and not (0 <= low <= high <= 1):
        code = f"({code} * rng.choice([-1, 1], {size}))" if low < 0 else f"(-{code})"
    elif style.purpose == "ties":
        few = _like_measurements(known, low, high, 3)
        code = f"rng.permutation(np.resize({few}, {size}))"
    elif style.purpose == "limit":
        code = f"np.where(rng.random({size}) < 0.4, {style.limit}, {code})"
    if known.size < array.size:
        code = f"np.where(rng.random({size}) < 0.2, np.nan, {code})"
    return code


def _like_measurements(known: Any, low: float, high: float, size: object) -> str:
    if known.dtype.kind in "iu" and low < high:
        return f"rng.integers({low}, {high + 1}, {size})"
    if low == high:  # Zeros, as weights start, would hide most slips.
        return f"rng.uniform({_rough(low / 2)}, {_rough(low * 1.5 or 1)}, {size})"
    # A uniform draw over a skewed range would make a training loop diverge.
    half = math.sqrt(3) * known.std()
    least, most = max(low, known.mean() - half), min(high, known.mean() + half)
    return f"rng.uniform({_rough(least, high - low)}, {_rough(most, high - low)}, {size})"


def _rough(number: float, scale: float = 0) -> float:
    """Short, so that the public rubric holds no answer. It stays inside (0, 1) if it was."""
    if abs(number) < 1e-9 * scale:
        return 0.0
    digits = 2 if re.match(r"-?[2-9]", f"{number:e}") else 3
    if scale and abs(number) > 10 * scale:  # A narrow range far from zero must not close up.
        digits += math.ceil(math.log10(abs(number) / scale))
    short = float(f"{number:.{digits}g}")
    return 0.99 if short == 1 > number else short
