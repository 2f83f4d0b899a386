"""Recognises common slips from a wrong value and the right one alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from autograder.messages import Message
from autograder.values.compare import Rule, same
from autograder.values.forms import as_numbers
from autograder.values.labels import aligned
from autograder.values.model import Array, Frame, Series, Value
from autograder.values.vary import decimals_of

SLIPS = (
    *("sign", "factor", "percent", "rounded", "order", "labels", "transposed", "broadcast"),
    *("unstable", "near-name", "stub", "in-markdown", "full-width", "out-of-order"),
    *("flat", "scaled", "no-return", "old-knob", "past-limit"),
)
"""Ids of every mistake that is named without being declared. `slip-<id>-title` has its title."""


@dataclass(frozen=True)
class Slip:
    name: str
    message: Message

    @property
    def hint(self) -> Message:
        """For self-check: the message without a number from which the answer would follow."""
        return Message("slip-factor-hint") if self.name == "factor" else self.message


def recognise(got: Value, want: Value, rule: Rule) -> Slip | None:
    """The slip, if exactly one explains the value."""
    if rule.in_order and same(got, want, replace(rule, in_order=False)):
        return _slip("order")
    left, right = as_numbers(aligned(got, want)), as_numbers(want)
    if left is None or right is None or not left.size or not right.size:
        return None
    if not (np.isfinite(left).all() and np.isfinite(right).all()):
        return None
    with np.errstate(all="ignore"):
        found = list(_explanations(left, right, rule))
    if len(found) != 1:
        return None
    if found[0].name == "order" and _labels_are_swapped(got, want, rule):
        return _slip("labels")
    return found[0]


def _labels_are_swapped(got: Value, want: Value, rule: Rule) -> bool:
    """Given the right numbers in the wrong places, whether sorting the rows would not help."""
    if not isinstance(got, Series | Frame) or not isinstance(want, Series | Frame):
        return False
    if all(isinstance(label, str) for label in got.index + want.index):
        return True
    return isinstance(want, Frame) and not same(got, want, replace(rule, any_order=True))


def _slip(name: str, **arguments: object) -> Slip:
    return Slip(name, Message(f"slip-{name}", **arguments))


def _explanations(got: Array, want: Array, rule: Rule) -> Iterator[Slip]:
    def matches(left: Array, right: Array = want) -> bool:
        return left.shape == right.shape and bool(rule.close(left, right).all())

    if got.ndim == 2 and matches(got.T):
        yield _slip("transposed")
    elif got.shape == (want.size, want.size) and matches(np.diagonal(got)):
        yield _slip("broadcast", n=str(want.size))
    elif got.shape == want.shape and want.any() and got.any():
        # Small whole numbers stand in simple ratios by chance.
        counts = decimals_of(want) == 0 and want.size == 1 and abs(want) < 1000
        factor = float((got * want).sum() / (want * want).sum())
        if matches(-got):
            yield _slip("sign")
        elif matches(got / 100) and np.abs(want).max() <= 1:
            yield _slip("percent")
        elif (
            not counts
            and (text := _simple(factor, want.size))
            and matches(got / float(Fraction(text)))
        ):
            yield _slip("factor", factor=text, whole="no" if "." in text else "yes")
        if want.size > 1 and matches(np.sort(got, axis=None), np.sort(want, axis=None)):
            yield _slip("order")
        places = decimals_of(got)
        if places is not None and places < (decimals_of(want) or 9) and decimals_of(want) != 0:
            precise = np.abs(want).max() >= 10.0 ** (1 - places)
            if precise and np.allclose(got, np.round(want, places), rtol=1e-9, atol=0):
                yield _slip("rounded", places=places)


def _simple(factor: float, values: int) -> str | None:
    """A factor as text, if it is evidence: any for several values, a round one for a single one."""
    if not np.isfinite(factor) or not 1e-9 < abs(factor) < 1e9 or abs(factor - 1) < 0.002:
        return None
    whole = round(max(abs(factor), 1 / abs(factor)))
    near = whole if abs(factor) > 1 else 1 / whole
    if factor > 0 and 2 <= whole <= 1000 and abs(factor / near - 1) < 1e-5:
        return str(whole) if factor > 1 else f"1/{whole}"
    return f"{factor:.6g}" if values >= 3 else None
