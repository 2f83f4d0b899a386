"""What a check finds, before anyone is charged for it."""

from dataclasses import dataclass
from enum import StrEnum

from autograder.messages import Translatable
from autograder.runs import Probe

Variant = tuple[str, ...]
"""Ids of the alternative and the mistake edited into the solution; empty for the solution."""


class Cause(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    PASTED = "pasted"
    """It stays the same on hidden data, where the right answer moves."""
    MISSING = "missing"
    """A probe gave nothing. Grading then looks for one of the next four reasons."""
    UNWRITTEN = "unwritten"
    RAISED = "raised"
    LIMIT = "limit"
    OUR_MACHINE = "our_machine"
    """The code failed here for want of a library, a path or an editor's variable."""
    UNCONFIRMED = "unconfirmed"
    """It is right on public data, but hidden data does not bear that out."""
    UNKNOWN = "unknown"
    """The answer key cannot tell."""
    UNCLEAR = "unclear"
    """Only a person can tell."""
    OWN_RESULT = "own_result"
    """A record is true to the student's notebook, which gives another result than the solution."""
    NO_EFFECT = "no_effect"
    """The knob moves the solution's results, but none of the student's."""


@dataclass(frozen=True)
class Finding:
    cause: Cause
    reasons: tuple[Translatable, ...] = ()
    """Whole sentences. None may depend on a value or an output of a hidden-data run."""
    cell: int | None = None
    line: int | None = None
    share: float = 0
    """Of the check's points, earned although the cause is not `RIGHT`."""
    answer: str = ""
    lead: tuple[Translatable, ...] = ()
    """What is still worth saying when a named mistake takes the place of `reasons`."""
    practice_reasons: tuple[Translatable, ...] = ()
    """Reasons that quote the run on varied data. Only self-check shows them."""
    slip: str | None = None
    """One of `values.slips.SLIPS`."""
    version: Variant = ()
    """The accepted alternative that the answer follows."""
    rests_on: tuple[Probe, ...] = ()
    """The values that it is about, where those are not simply the check's probes."""
    cells: tuple[int, ...] = ()
    """More cells that it rests on, such as those that draw a figure."""
    follows: str | None = None
    """Another check that this one cannot be earned without."""
    faulty_name: str = ""
    """The name that stopped the code: nothing defines it, or it no longer holds its function."""

    def stopped_like(self, other: "Finding") -> bool:
        """Whether one statement, or one name, is at fault in both."""
        same_place = self.line and (self.cell, self.line) == (other.cell, other.line)
        return bool(same_place or (self.faulty_name and self.faulty_name == other.faulty_name))


def found(cause: Cause, *reasons: Translatable, cell: int | None = None) -> Finding:
    return Finding(cause, reasons, cell)


def missing(probe: Probe) -> Finding:
    return Finding(Cause.MISSING, rests_on=(probe,))
