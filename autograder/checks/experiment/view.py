"""What the report shows of an experiment: each result before and after, and the lesson's curve."""

import math
from collections.abc import Iterable

from autograder.checks.experiment.facts import AGREES, Outcome, numbers_in
from autograder.checks.experiment.knobs import title_of
from autograder.checks.experiment.order import Order
from autograder.checks.experiment.outcomes import Comparison
from autograder.messages import Language
from autograder.results import ExperimentResult, ExperimentRow
from autograder.runs import Observation, Probe
from autograder.values.codec import encode
from autograder.values.forms import preview
from autograder.values.model import Value

_MULTIPLES = (0.25, 0.5, 2, 4)
"""Of the knob's original value. They are the same for every student, so a class shares the runs."""
_CLEAR_SPREAD = 0.02


def view_of(comparison: Comparison, order: Order, language: Language) -> ExperimentResult:
    (turn,) = comparison.turns
    knob = _row(title_of(turn.knob).text(language), turn.old.value, turn.new.value)
    if len(turn.changes) == 1:
        old, new = map(_number, turn.changes[0])
        knob = knob.model_copy(update={"before_number": old, "after_number": new})
    shown: dict[str, Outcome] = {}
    for outcome in comparison.own:
        label = title_of(outcome.quantity).text(language)
        if label not in shown or outcome.changed:
            shown[label] = outcome
    charted = _most_telling(shown.values())
    rows = []
    for label, outcome in shown.items():
        curve = _curve(comparison, outcome) if outcome is charted else ()
        row = _row(label, outcome.before, outcome.after).model_copy(update={"curve": curve})
        if sizes := _sizes(outcome):
            row = row.model_copy(update={"before_number": sizes[0], "after_number": sizes[1]})
        rows.append(row)
    return ExperimentResult(
        knob=knob,
        results=tuple(rows),
        prediction=comparison.prediction,
        record=comparison.record,
        order=order,
    )


def _most_telling(outcomes: Iterable[Outcome]) -> Outcome | None:
    """The first number that moved about as far for its size as any other.

    A measure that moved clearly comes before any count: a tree's accuracy before its leaves.
    """
    spreads = {
        outcome: _spread(*outcome.moves[0])
        for outcome in outcomes
        if outcome.moves and _number(outcome.before) is not None
    }
    measures = {
        outcome: spread
        for outcome, spread in spreads.items()
        if spread >= _CLEAR_SPREAD and any(number % 1 for number in outcome.moves[0])
    }
    spreads = measures or spreads
    return next((o for o, spread in spreads.items() if 2 * spread >= max(spreads.values())), None)


def _sizes(outcome: Outcome) -> tuple[float, float] | None:
    """Of a list of things that were found, such as lines. It can be drawn only by its length."""
    before, after = outcome.before, outcome.after
    if outcome.quantity.items or not (isinstance(before, list) and isinstance(after, list)):
        return None
    has_measures = any(isinstance(item, float) and item % 1 for item in before + after)
    return None if has_measures else (float(len(before)), float(len(after)))


def _curve(comparison: Comparison, outcome: Outcome) -> tuple[tuple[float, float], ...]:
    """Empty in self-check, and where it would give the answer to a student whose own is wrong."""
    evidence, (turn,) = comparison.evidence, comparison.turns
    original = evidence.original_knobs[turn.knob.probe].value
    if isinstance(original, bool) or not isinstance(original, int | float):
        return ()

    def point(setting: Observation) -> tuple[float, float] | None:
        if (x := _number(setting.value)) is None or not turn.knob.allows(setting.value):
            return None
        pins = () if x == original else (turn.pin(setting),)
        run = evidence.solution_run(evidence.public_data.pinning(*pins))
        seen = run.last(Probe(outcome.quantity.probe)) if run else None
        return (x, y) if seen and (y := _number(seen.value)) is not None else None

    points = [point(turn.old), point(turn.new)]
    rtol = max(outcome.quantity.rtol, AGREES.rtol)
    for right, own in zip(points, outcome.moves[0], strict=True):
        if not (right and math.isclose(right[1], own, rel_tol=rtol)):
            return ()
    kind = round if isinstance(original, int) else float
    others = {kind(original * multiple) for multiple in _MULTIPLES} - {0}
    points += [point(Observation(0, encode(other))) for other in sorted(others)]
    return tuple(sorted(set(filter(None, points))))


def _spread(old: float, new: float) -> float:
    """From 0 to 1, which a number reaches by vanishing, changing its sign or diverging."""
    return min(1, abs(new - old) / max(abs(old), abs(new))) if math.isfinite(new) else 1


def _row(label: str, before: Value, after: Value) -> ExperimentRow:
    return ExperimentRow(
        label=label[:1].upper() + label[1:],
        before=preview(before),
        after=preview(after),
        before_number=_number(before),
        after_number=_number(after),
    )


def _number(value: Value) -> float | None:
    numbers = [] if isinstance(value, list) else numbers_in(value)
    return numbers[0] if len(numbers) == 1 and math.isfinite(numbers[0]) else None
