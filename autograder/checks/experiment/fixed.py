"""Whether the experiment left alone what it had to: the model, the test set, the sample."""

from autograder.checks.agreement import agree
from autograder.checks.base import Evidence
from autograder.checks.experiment.knobs import Turn, title_of
from autograder.checks.finding import Cause, Finding, found
from autograder.checks.movement import with_original_knobs
from autograder.messages import Message
from autograder.runs import Observation, Probe, RunResult, Scenario
from autograder.source import names_read
from autograder.tables import Experiment, Quantity
from autograder.values.compare import Rule
from autograder.values.forms import as_array
from autograder.values.model import Opaque, Value

_UNCHANGED = Rule(rtol=1e-3, atol=1e-6)
_REORDERED = Rule(rtol=1e-3, atol=1e-6, any_order=True)


def disturbance(
    evidence: Evidence, experiment: Experiment, turn: Turn, after: Scenario
) -> Finding | None:
    """The gravest objection, if there is one."""
    raised = [_judge(quantity, evidence, experiment, turn, after) for quantity in experiment.fixed]
    return min(filter(None, raised), key=lambda v: v.cause is not Cause.WRONG, default=None)


def _judge(
    quantity: Quantity, evidence: Evidence, experiment: Experiment, turn: Turn, after: Scenario
) -> Finding | None:
    probe = Probe(quantity.probe)
    knobs = evidence.lesson.knobs
    is_setting = any(names_read(quantity.probe) & names_read(knob.probe) for knob in knobs)
    # One knob may rightly move what another must leave alone, so like is compared with like.
    scenario = evidence.public_data if is_setting else after
    reference = evidence.solution_run(scenario)
    run = (
        evidence.public
        if reference or is_setting
        else with_original_knobs(evidence, evidence.public_data)
    )
    seen = real_values(run, probe)
    right = real_values(reference or evidence.starter_run, probe) or ([] if reference else seen[:1])
    if not seen or not right:
        return None
    first_cell, last_cell = _span(evidence.public, experiment, turn)
    at_first, at_last = _as_of(seen, first_cell), _as_of(seen, last_cell)
    changed = seen[-1] if is_setting and _holds(at_first, right) else at_first
    name = title_of(quantity)
    if _holds(changed, right):
        if _holds(at_last, right):
            return None
        return found(Cause.UNCLEAR, Message("experiment-fixed-later", what=name), cell=at_last.cell)

    rests_on = (probe, *(Probe(result.probe) for result in experiment.results))
    moved = (Message("experiment-fixed-changed", what=name),)
    if is_setting:
        return Finding(Cause.WRONG, moved, changed.cell)
    unclear = Finding(
        Cause.OWN_RESULT,
        (Message("experiment-fixed-unclear", what=name),),
        changed.cell,
        rests_on=rests_on,
    )
    runs = (evidence.solution_run(scenario, (mistake,)) for mistake in evidence.mistakes)
    if any(run and _holds(changed, real_values(run, probe)) for run in runs):
        return unclear
    if not _holds(seen[0], right):
        if _size(changed.value) != _size(right[-1].value):
            return None  # The same thing in a layout of the student's own.
        if not any(_holds(given, right) for given in real_values(evidence.starter_run, probe)):
            return unclear  # The student's own work, which the checks on code judge.
    return Finding(Cause.WRONG, moved, changed.cell, rests_on=rests_on)


def real_values(run: RunResult, probe: Probe) -> list[Observation]:
    return [s for s in run.values(probe) if s.value is not None and not isinstance(s.value, Opaque)]


def _span(run: RunResult, experiment: Experiment, turn: Turn) -> tuple[int, int]:
    """The cells after which the results of the change were first, and last, all there."""
    observed = (run.values(Probe(quantity.probe)) for quantity in experiment.results)
    cells = [
        [s.cell for s in seen if s.cell >= turn.new.cell] or [turn.new.cell] for seen in observed
    ]
    return max(each[0] for each in cells), max(each[-1] for each in cells)


def _as_of(seen: list[Observation], cell: int) -> Observation:
    return next((s for s in reversed(seen) if s.cell <= cell), seen[0])


def _holds(seen: Observation, right: list[Observation]) -> bool:
    return any(agree(seen, r, rule) for rule in (_UNCHANGED, _REORDERED) for r in right)


def _size(value: Value) -> int | None:
    return None if (array := as_array(value)) is None else array.size
