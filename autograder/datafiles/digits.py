"""Reads and writes the numbers in many cells at once. Unusual ones go one by one."""

import numpy as np

from autograder.datafiles.blocks import Spans
from autograder.datafiles.columns import as_text, numbers_in
from autograder.values.model import Array

_MAX_DIGITS = 15
"""So many fit a float exactly, and one division then rounds as `float` does."""
_POWERS = np.array([10**n for n in range(_MAX_DIGITS + 1)], float)
_ZERO, _MINUS, _POINT = b"0-."
_MAY_BEGIN_A_NUMBER = np.isin(np.arange(256), list(b"0123456789+-. \t\n\r\f\v"))


def read_numbers(cells: Spans) -> Array:
    """What `numbers_in` gives for their texts."""
    first = cells.text.take(cells.starts, mode="clip")
    starts = cells.starts + (first == _MINUS)
    lengths = np.minimum(cells.ends - starts, _MAX_DIGITS + 1).astype(np.int8)
    is_plain = (lengths > 0) & (lengths <= _MAX_DIGITS)
    whole, decimals = np.zeros(starts.shape), np.zeros(starts.shape, np.uint8)
    past_point = is_zero = np.zeros(starts.shape, bool)
    for at in range(_MAX_DIGITS):
        if not (inside := is_plain & (lengths > at)).any():
            break
        character = cells.text[at:].take(starts, mode="clip")
        digit = character - _ZERO
        is_digit = inside & (digit < 10)
        is_point = inside & (character == _POINT) & ~past_point & (at > 0)
        is_plain &= ~inside | is_point | (is_digit & ~is_zero)  # `007` is a code.
        is_zero = (digit == 0) & (at == 0)
        whole *= 1 + is_digit * np.uint8(9)
        whole += digit * is_digit
        decimals += is_digit & past_point
        past_point = past_point | is_point
    whole /= _POWERS.take(decimals)
    np.negative(whole, out=whole, where=first == _MINUS)
    whole[~is_plain] = np.nan
    unusual = ~is_plain & (cells.starts < cells.ends) & _MAY_BEGIN_A_NUMBER.take(first)
    whole[unusual] = numbers_in(cells[unusual].texts())
    return whole


def written_numbers(numbers: Array, decimals: int | None, point: str) -> Spans:
    """What `as_text` gives for each, once it is rounded."""
    if decimals is None or np.abs(numbers).max(initial=0) >= _POWERS[_MAX_DIGITS - decimals]:
        return Spans.of([as_text(n, decimals).replace(".", point) for n in numbers.tolist()])
    left = np.rint(np.abs(numbers) * _POWERS[decimals]).astype(np.int64)
    most = max(len(str(left.max(initial=0))), decimals + 1)
    width = most + 1 + bool(decimals)
    # A row for each number, filled from the right.
    rows = np.full((len(numbers), width), ord(point), np.uint8)
    lengths = np.full(len(numbers), decimals + 1 + bool(decimals))
    for at in range(most):
        if at > decimals:
            lengths += left > 0
        rest = left // 10
        rows[:, width - 1 - at - (0 < decimals <= at)] = left - 10 * rest + _ZERO
        left = rest
    ends, is_negative = width * np.arange(1, len(numbers) + 1), numbers < 0
    starts = ends - lengths - is_negative
    rows.ravel()[starts[is_negative]] = _MINUS
    return Spans(rows.ravel(), starts, ends)
