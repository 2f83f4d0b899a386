"""Where experiments fall on a chart. Positions are percentages, so it can stretch."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeGuard

from autograder.results import ExperimentResult, ExperimentRow, SubmissionResult

_LOG_RATIO = 200
_LARGEST = 1e100
_MAIN_RESULTS = 3


@dataclass(frozen=True)
class Axis:
    ticks: list[float]
    is_log: bool

    def percent(self, value: float) -> float:
        scale = math.log10 if self.is_log else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return round(100 * (scale(value) - low) / (high - low), 2)


@dataclass(frozen=True)
class Trial:
    submission: SubmissionResult
    experiment: ExperimentResult
    outcome: ExperimentRow | None


@dataclass(frozen=True)
class Scatter:
    x: Axis
    y: Axis
    points: Counter[tuple[float, float]]
    start: tuple[float, float] | None
    curve: Sequence[tuple[float, float]] = ()
    """What the lesson's own code gives, from the knob's smallest value to its largest."""
    is_length: bool = False
    """The result is a list, and what is drawn is how many items it has."""


@dataclass(frozen=True)
class Picture:
    """All experiments with one knob, against the result that most of their reports draw."""

    knob: str
    outcome: str
    trials: list[Trial]
    scatter: Scatter | None


def experiments(submissions: Iterable[SubmissionResult]) -> list[Picture]:
    by_knob: dict[str, list[tuple[SubmissionResult, ExperimentResult]]] = defaultdict(list)
    for submission in submissions:
        if submission.experiment:
            by_knob[submission.experiment.knob.label].append((submission, submission.experiment))
    pictures = [_picture(knob, done) for knob, done in by_knob.items()]
    return sorted(pictures, key=lambda picture: -len(picture.trials))


def main_results(experiment: ExperimentResult) -> list[ExperimentRow]:
    """The first few that moved, in the lesson's order, and always the one to draw."""
    moved, drawn = list(filter(_has_moved, experiment.results)), _to_draw(experiment)
    return [row for place, row in enumerate(moved) if place < _MAIN_RESULTS or row is drawn]


def own_chart(experiment: ExperimentResult) -> tuple[ExperimentRow, Scatter] | None:
    """One student's two runs. If the result diverged, no other takes its place."""
    knob, row = experiment.knob, _to_draw(experiment)
    if not row or not (end := _point(knob.after_number, row.after_number)):
        return None
    start = _point(knob.before_number, row.before_number)
    curve = sorted(filter(None, (_point(*point) for point in row.curve)))
    xs, ys = zip(end, *curve, *([start] if start else []), strict=True)
    return row, Scatter(axis(xs), axis(ys), Counter([end]), start, curve, _is_list(row))


def _to_draw(experiment: ExperimentResult) -> ExperimentRow | None:
    """The result that has a curve, or else the first number that moved."""
    numbers = (r for r in experiment.results if _has_moved(r) and r.before_number is not None)
    return max(numbers, key=lambda row: bool(row.curve), default=None)


def _has_moved(row: ExperimentRow) -> bool:
    return row.before != row.after


def _is_list(row: ExperimentRow) -> bool:
    return row.before.startswith("[") and row.before_number is not None


def _picture(knob: str, done: list[tuple[SubmissionResult, ExperimentResult]]) -> Picture:
    rows = [row for _, experiment in done for row in experiment.results]
    moved = Counter(row.label for row in rows if _has_moved(row))
    curved = Counter(row.label for row in rows if row.curve)
    drawn = Counter(row.label for _, experiment in done if (row := _to_draw(experiment)))
    # A result that one student's slip moved is not what the knob moves.
    usual = [label for label, count in moved.items() if 2 * count > max(moved.values())]
    outcome = max(
        [*curved, *usual],
        key=lambda label: (drawn[label], curved[label], moved[label]),
        default="",
    )
    trials = [
        Trial(s, e, next((row for row in e.results if row.label == outcome), None)) for s, e in done
    ]
    trials.sort(key=lambda t: x if _is_drawable(x := t.experiment.knob.after_number) else math.inf)
    return Picture(knob, outcome, trials, _scatter(trials))


def _scatter(trials: list[Trial]) -> Scatter | None:
    moves = [
        (
            _dot(trial.experiment.knob.before_number, trial.outcome.before_number),
            _dot(trial.experiment.knob.after_number, trial.outcome.after_number),
        )
        for trial in trials
        if trial.outcome
    ]
    starts = Counter(before for before, _ in moves if before)
    start = next((point for point, count in starts.items() if 2 * count > len(moves)), None)
    # Where most of the class set out from one point, a result that set out from another comes of a
    # slip, and would only stretch the axes.
    points = Counter(after for before, after in moves if after and start in (None, before))
    if not points:
        return None
    xs, ys = zip(*points, *([start] if start else []), strict=True)
    is_length = any(_is_list(trial.outcome) for trial in trials if trial.outcome)
    return Scatter(axis(xs), axis(ys), points, start, is_length=is_length)


def _dot(x: float | None, y: float | None) -> tuple[float, float] | None:
    """Rounded, so that results that differ only by floating-point noise share a dot."""
    return _point(x, y and float(f"{y:.4g}"))


def _point(x: float | None, y: float | None) -> tuple[float, float] | None:
    return (x, y) if _is_drawable(x) and _is_drawable(y) else None


def _is_drawable(value: float | None) -> TypeGuard[float]:
    return value is not None and (value == 0 or 1 / _LARGEST < abs(value) < _LARGEST)


def axis(values: Sequence[float]) -> Axis:
    """Round ticks that span the values; logarithmic where one bold value would flatten the rest."""
    low, high = min(values), max(values)
    if low > 0 and high / low > _LOG_RATIO:
        first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
        stride = math.ceil((last - first) / 5)
        return Axis([10.0**power for power in range(first, last + stride, stride)], is_log=True)
    if math.isclose(low, high, rel_tol=1e-4):
        margin = abs(low) / 2 or 1
        low, high = low - margin, high + margin
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * size for size in (1, 2, 5, 10, 20) if (high - low) / (unit * size) <= 5)
    if all(value % 1 == 0 for value in values):
        step = max(step, 1)  # No tick stands between two counts.
    steps = range(math.floor(low / step), math.ceil(high / step) + 1)
    return Axis([count * step for count in steps], is_log=False)
