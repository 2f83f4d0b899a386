"""Scores open-ended predictions on labels that no kernel ever holds."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat

from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.differences import files_in, name_of
from autograder.checks.finding import Cause, Finding, found, missing
from autograder.checks.movement import (
    is_unanswered,
    unless_it_ever_moves,
    unless_it_moves,
    with_original_knobs,
)
from autograder.datafiles import Table as DataTable
from autograder.datafiles import numbers_in
from autograder.messages import Message
from autograder.runs import Probe, RunResult
from autograder.tables import Expression, Table, Text
from autograder.values.contents import numbers_within
from autograder.values.forms import as_numbers, preview, rows_of, sort_key
from autograder.values.model import Value

_MARGIN = 0.01
"""A baseline must be beaten by more than rounding could do for a copy of it."""


class Tier(Table):
    title: Text
    points: NonNegativeFloat
    """Earned in all on reaching this tier."""
    beat: Expression | None = None
    """A baseline's predictions, evaluated in the solution."""
    limit: float | None = None
    """Or a fixed number for the metric."""


class ScoreCheck(Check):
    kind: Literal["score"]
    probe: Expression
    labels: str
    """A CSV in the reference folder; its last column holds the labels."""
    metric: Literal["mae", "rmse", "accuracy"]
    tiers: tuple[Tier, ...] = Field(min_length=1)
    constant: bool = False
    """The predictions need not be made by the notebook: a handed-in file will do."""

    # A tier has to be earned: another slip explains a poor model, but is no excuse for it.
    can_follow: ClassVar[bool] = False

    @property
    def probes(self) -> dict[str, Probe]:
        return {"subject": Probe(self.probe)}

    @property
    def private_probes(self) -> tuple[Probe, ...]:
        return tuple(Probe(tier.beat) for tier in self.tiers if tier.beat)

    @property
    def private_files(self) -> tuple[str, ...]:
        return (self.labels,)

    @property
    def should_move(self) -> bool:
        return not self.constant

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        if any((tier.beat is None) == (tier.limit is None) for tier in self.tiers):
            yield Message("rubric-tier-bar")
        elif max(tier.points for tier in self.tiers) != self.points:
            yield Message("rubric-tier-points")

    def misfits(self, solution: RunResult, reference_folder: Path) -> Iterator[Message]:
        labels = _labels_in(reference_folder / self.labels)
        for probe in (Probe(self.probe), *self.private_probes):
            if (seen := solution.last(probe)) and _measure(self.metric, seen.value, labels) is None:
                yield Message("rubric-labels-differ", probe=probe.expression, labels=self.labels)

    def judge(self, evidence: Evidence) -> Finding:
        result = self._score(evidence, evidence.public)
        seen = evidence.public.last(Probe(self.probe))
        scored = result.cause in (Cause.RIGHT, Cause.UNKNOWN) or result.share
        # Predicted classes can stay the same on other data; predicted numbers cannot.
        test = unless_it_ever_moves if self.metric == "accuracy" else unless_it_moves
        if seen and scored and (doubt := test(self, evidence, seen)):
            if {file.name for file in evidence.own_files}.isdisjoint(files_in(self.probe)):
                return doubt
            reasons = (*result.reasons[:1], Message("check-score-handed-in"))
            return Finding(Cause.UNCONFIRMED, reasons, answer=result.answer)
        if result.cause is Cause.WRONG:  # An honest experiment may well make the model worse.
            original = self._score(evidence, with_original_knobs(evidence, evidence.public_data))
            if original.share > result.share:
                reasons_now = (Message("check-original-knobs"), *original.reasons)
                return replace(original, reasons=reasons_now)
        return result

    def _score(self, evidence: Evidence, run: RunResult) -> Finding:
        # Only the last value counts: the best of many would be a way to search the labels.
        seen = run.last(Probe(self.probe))
        if not seen or is_unanswered(self, evidence, seen):
            return missing(Probe(self.probe))
        path = evidence.private_file(self.labels)
        if not path or not (solution := evidence.solution_run(evidence.public_data)):
            if not all(np.isfinite(part).all() for part in numbers_within(seen.value)):
                reason = Message("value-gives-not-finite", where=name_of(self.probe))
                return found(Cause.WRONG, reason, cell=seen.cell)
            return found(Cause.UNKNOWN, Message("check-score-deferred"), cell=seen.cell)
        labels = _labels_in(path)
        if (score := _measure(self.metric, seen.value, labels)) is None:
            count = len(rows_of(labels) or ())
            reason = Message("check-score-unusable", probe=name_of(self.probe), count=count)
            return Finding(Cause.WRONG, (reason,), seen.cell, answer=preview(seen.value))

        tiers = sorted(self.tiers, key=lambda tier: tier.points)
        reached = [tier for tier in tiers if self._reaches(score, tier, solution, labels)]
        points = reached[-1].points if reached else 0
        said = [Message("check-score", metric=self.metric.upper(), score=f"{score:.3g}")]
        said += [Message("check-tier-reached", tier=tier.title) for tier in reached[-1:]]
        said += [Message("check-tier-next", tier=t.title) for t in tiers if t.points > points][:1]
        slip = None if reached else _slip(seen.value, labels)
        return Finding(
            Cause.RIGHT if reached and points == self.points else Cause.WRONG,
            (*said, Message(f"slip-{slip}")) if slip else tuple(said),
            seen.cell,
            share=points / (self.points or 1),
            answer=f"{score:.3g}",
            lead=tuple(said),
            slip=slip,
        )

    def _reaches(self, score: float, tier: Tier, solution: RunResult, labels: Value) -> bool:
        baseline = solution.last(Probe(tier.beat or ""))
        bar = _measure(self.metric, baseline.value, labels) if baseline else tier.limit
        assert bar is not None
        sign, margin = -1 if self.metric == "accuracy" else 1, _MARGIN * abs(bar) + 1e-12
        return sign * score <= sign * bar - (margin if baseline else 0)


def _labels_in(path: Path) -> Value:
    cells = [cell.strip() for cell in DataTable(path.read_bytes(), "\t;,").column(-1)]
    numbers = numbers_in(cells)
    return numbers if all(numbers == numbers) else list[Value](cells)


def _measure(metric: str, predictions: Value, labels: Value) -> float | None:
    """None unless there is one usable prediction for each label."""
    if metric == "accuracy":
        got, want = rows_of(predictions) or [], rows_of(labels) or []
        if not want or len(got) != len(want):
            return None
        return sum(sort_key(a) == sort_key(b) for a, b in zip(got, want, strict=True)) / len(want)
    left, right = as_numbers(predictions), as_numbers(labels)
    if left is None or right is None or left.shape != right.shape or not np.isfinite(left).all():
        return None
    with np.errstate(over="ignore"):
        errors = np.abs(left - right)
        return float(errors.mean() if metric == "mae" else np.sqrt((errors**2).mean()))


def _slip(predictions: Value, labels: Value) -> str | None:
    got, want = as_numbers(predictions), as_numbers(labels)
    if got is None or want is None or not np.isfinite(got).all():
        return None
    if np.abs(got).max() < 5 and np.abs(want).mean() > 20:
        return "scaled"
    return "flat" if np.ptp(got) < 0.01 * np.ptp(want) else None
