"""What a value holds, at any depth."""

from collections.abc import Iterator

from autograder.values.forms import as_numbers
from autograder.values.model import Array, Frame, Opaque, Unordered, Value


def _parts(value: Value) -> list[Value]:
    match value:
        case list(items) | Unordered(items):
            return items
        case dict():
            return list(value.values())
        case Frame():
            return list(value.data)
    return []


def is_plain(value: Value) -> bool:
    """Whether two right notebooks can give values that compare equal."""
    return not isinstance(value, Opaque) and all(map(is_plain, _parts(value)))


def holds_none(value: Value) -> bool:
    return value is None or any(map(holds_none, _parts(value)))


def numbers_within(value: Value) -> Iterator[Array]:
    if not isinstance(value, Frame) and (numbers := as_numbers(value)) is not None:
        yield numbers
    else:
        for part in _parts(value):
            yield from numbers_within(part)
