"""A place that may hold an answer, perhaps in another unit."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from autograder.checks.agreement import agree
from autograder.grading.found import Place
from autograder.runs import Observation
from autograder.values.codec import encode
from autograder.values.compare import Rule
from autograder.values.forms import as_numbers

MAX_PLACES = 100
"""Among more values of the answer's size, one could be right by trying them all."""
POWERS = (100, 0.01, 10, 0.1, 1e3, 1e-3, 1e4, 1e-4, 1e6, 1e-6)
NEAR_TOLERANCES = 5


class Candidate(NamedTuple):
    place: Place
    sure: bool = True
    """If it is borne out, that is proof enough."""
    scale: float = 1
    """What it has to be divided by."""
    is_one_of_many: bool = False
    """It is an item of a series, such as the scores of a loop, in which others come near too."""


def is_near(ratio: complex, power: float) -> bool:
    """A quick sieve before the real comparison."""
    return abs(ratio / power - 1) < 0.06


def power_of_ten(seen: Observation, answer: Observation, rule: Rule) -> float | None:
    """The factor, if the value is the answer in another unit, such as percent."""
    got, want = as_numbers(seen.value), as_numbers(answer.value)
    if got is None or want is None or got.shape != want.shape or not want.size or not want.any():
        return None
    at = np.abs(np.nan_to_num(want)).argmax()
    with np.errstate(all="ignore"):
        near = (power for power in POWERS if is_near(got.flat[at] / want.flat[at], power))
        return next((power for power in near if agree(scaled(seen, power), answer, rule)), None)


def scaled(seen: Observation, scale: float) -> Observation:
    numbers = as_numbers(seen.value)
    if scale == 1 or numbers is None:
        return seen
    return replace(seen, wire=encode(numbers / scale), rounding=seen.rounding / scale)
