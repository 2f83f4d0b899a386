"""A value must follow the data: what the run on hidden data says about it.

No message from here names a cell, an error or a value of that run.
"""

from autograder.checks.agreement import agree
from autograder.checks.base import Check, Evidence
from autograder.checks.finding import Cause, Finding, found
from autograder.messages import Message
from autograder.runs import Ending, Observation, RunResult, Scenario
from autograder.values.codec import encode
from autograder.values.compare import EXACT

_BLANKS = (None, encode(None), encode(...))


def is_blank(seen: Observation) -> bool:
    """`None` or `...`, as a starter leaves an answer."""
    return seen.wire in _BLANKS


def is_unanswered(check: Check, evidence: Evidence, seen: Observation) -> bool:
    """Whether the value is blank, or one that the untouched starter gives too."""
    if is_blank(seen) or not check.subject:
        return True
    return any(agree(seen, given, EXACT) for given in evidence.starter_run.values(check.subject))


def with_original_knobs(evidence: Evidence, data: Scenario) -> RunResult:
    return evidence.run(data.pinning(*evidence.original_pins))


def as_of(seen: list[Observation], cell: int) -> Observation | None:
    return next((each for each in reversed(seen) if each.cell <= cell), None)


def moved(check: Check, evidence: Evidence, seen: Observation, data: Scenario) -> bool | None:
    """Whether the value after the same cell is another on other data; None if it is not there."""
    there = with_original_knobs(evidence, data)
    fine = {cell.number for cell in evidence.public.cells if cell.ending is Ending.OK}
    broke = (c for c in there.cells if c.number <= seen.cell and c.ending is not Ending.OK)
    other = as_of(evidence.values(check, there), seen.cell)
    if not other or any(cell.number in fine for cell in broke):
        return None
    here = evidence.values(check, with_original_knobs(evidence, evidence.public_data))
    return not agree(other, as_of(here, seen.cell) or seen, check.rule)


def unless_it_moves(check: Check, evidence: Evidence, seen: Observation) -> Finding | None:
    """None if a value that was seen on public data is another on hidden data, or need not be."""
    data = evidence.hidden_data
    if not data or not evidence.moves(check) or (change := moved(check, evidence, seen, data)):
        return None
    if change is None:
        return found(Cause.UNCONFIRMED, Message("value-raises-on-other-data"), cell=seen.cell)
    run = with_original_knobs(evidence, data)
    own_data = {file.name for file in evidence.own_files if not file.name.endswith((".py", "ynb"))}
    reached = (check.subject and check.subject.setup) or evidence.read_hidden_data(run)
    if not reached or (
        own_data & evidence.files_read(run) and not evidence.is_typed_in(check, seen)
    ):
        return found(Cause.UNCONFIRMED, Message("value-data-not-read"), cell=seen.cell)
    return found(Cause.PASTED, Message("value-fixed"), cell=seen.cell)


def unless_it_ever_moves(check: Check, evidence: Evidence, seen: Observation) -> Finding | None:
    """The same for the student's own model, whose accuracy may well come out the same twice."""
    if evidence.comes_by_chance(check, seen):
        return found(Cause.UNCONFIRMED, Message("value-by-chance"), cell=seen.cell)
    # A random draw moves too, if its seed is made from the data.
    evidence = evidence.with_seeds_held(check, seen)
    doubt = unless_it_moves(check, evidence, seen)
    if not doubt or doubt.cause is not Cause.PASTED or evidence.is_typed_in(check, seen):
        return doubt
    if any(moved(check, evidence, seen, data) for data in evidence.more_hidden_data):
        return None
    return found(Cause.UNCONFIRMED, Message("value-never-moves"), cell=seen.cell)
