"""What counts as the same value, and how two values differ."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from autograder.values.model import (
    Array,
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
