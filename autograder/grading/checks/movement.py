"""A value must follow the data: what the run on hidden data says about it.

Only the verdict leaves this module. No message names a cell, an error or a value of that run.
"""

from autograder.grading.agreement import agree
from autograder.grading.checks.blame import title_of
from autograder.grading.checks.sightings import Match, rule_of, sightings
from autograder.grading.hidden import was_reached
from autograder.grading.trial import Trial
from autograder.grading.verdict import Verdict, verdict
from autograder.messages import Message
from autograder.results import Flag, Status
from autograder.rubric.assignment import probes_of
from autograder.rubric.schema import Check
from autograder.runs import Ending, Observation, RunResult
from autograder.source import is_typed_in, notebook_names


def confirm(check: Check, trial: Trial, match: Match) -> Verdict | None:
    """None if a value that matches on public data matches on hidden data too."""
    key, rule = trial.key, rule_of(check)
    if key.provisional or not key.varied or check.id not in key.moving:
        return None
    answers = key.answers(check, key.varied.pinning(*match.knobs), match.variant)
    if not answers:
        return verdict(Status.REVIEW, Message("value-no-answer"), cell=match.seen.cell)
    if any(agree(match.answer, answer, rule) for answer in answers):
        return None  # Under this knob value the answer does not depend on the data.
    for run in trial.varied_runs():
        if any(agree(s, a, rule) for s in sightings(check, trial, run) for a in answers):
            return None
    if doubt := standstill(check, trial, match.seen):
        return doubt
    for root in key.upstream[check.id]:
        if root in trial.verdicts and Flag.FIXED_VALUES in trial.verdicts[root].flags:
            reason = Message("value-rests-on-fixed", root=title_of(root, trial))
            return Verdict(Status.REVIEW, (reason,), cell=match.seen.cell, follows=root)
    return verdict(Status.REVIEW, Message("value-wrong-on-other-data"), cell=match.seen.cell)


def standstill(check: Check, trial: Trial, seen: Observation) -> Verdict | None:
    """None if a value seen on public data is another on varied data, or need not be."""
    key, rule = trial.key, rule_of(check)
    if not key.varied or check.id not in key.moving:
        return None
    if key.provisional and trial.original_pins:  # The practice run has the original knobs.
        seen = next(
            (s for s in sightings(check, trial, trial.baseline) if s.cell == seen.cell), seen
        )
    for run in trial.varied_runs():
        there = _counterpart(check, trial, run, seen)
        if there and not agree(there, seen, rule):
            return None
    unclear = Status.DEFERRED if key.provisional else Status.REVIEW
    if not there:
        return verdict(unclear, Message("value-raises-on-other-data"), cell=seen.cell)
    own_data = {file.name for file in trial.own_files if not file.name.endswith(".py")}
    reached = probes_of(check)[0].setup or was_reached(key.varied, key.public, trial.reached(run))
    if not reached or (own_data.intersection(run.reached) and not typed_in(check, trial, seen)):
        return verdict(unclear, Message("value-data-not-read"), cell=seen.cell)
    return Verdict(
        Status.FAILED, (Message("value-fixed"),), cell=seen.cell, flags=(Flag.FIXED_VALUES,)
    )


def tie(check: Check, trial: Trial, seen: Observation) -> Verdict | None:
    """`standstill` for the student's own model, whose accuracy may well come out the same twice."""
    doubt = standstill(check, trial, seen)
    if not doubt or doubt.status is not Status.FAILED or typed_in(check, trial, seen):
        return doubt
    for scenario in trial.key.spares:
        run = next(trial.narrowing(scenario, trial.subject_probes))
        there = _counterpart(check, trial, run, seen)
        if there and not agree(there, seen, rule_of(check)):
            return None
    if trial.key.provisional:
        return verdict(Status.DEFERRED, Message("value-deferred"), cell=seen.cell)
    return verdict(Status.REVIEW, Message("value-never-moves"), cell=seen.cell)


def typed_in(check: Check, trial: Trial, seen: Observation) -> bool:
    probe = probes_of(check)[0]
    source = dict(trial.affordable_cells).get(seen.cell, "")
    return not probe.setup and is_typed_in(notebook_names(probe.expression), source)


def _counterpart(
    check: Check, trial: Trial, run: RunResult, seen: Observation
) -> Observation | None:
    """The value as of the same cell on other data; None if that run did not get there cleanly."""
    there = [s for s in sightings(check, trial, run) if s.cell <= seen.cell]
    return there[-1] if there and not _newly_raised(trial, run, seen.cell) else None


def _newly_raised(trial: Trial, run: RunResult, up_to_cell: int) -> bool:
    fine = {cell.number for cell in trial.public.cells if cell.ending is Ending.OK}
    return any(
        c.number in fine and c.number <= up_to_cell and c.ending is not Ending.OK for c in run.cells
    )
