"""The check that a number of the student's own lies within limits."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from autograder.checks.agreement import preview_of
from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.finding import Cause, Finding, found, missing
from autograder.checks.movement import is_unanswered, unless_it_ever_moves, with_original_knobs
from autograder.messages import Message
from autograder.runs import Observation, Probe, RunResult
from autograder.source import notebook_names
from autograder.tables import Expression, Statements, Text
from autograder.values.forms import as_numbers


class ThresholdCheck(Check):
    kind: Literal["threshold"]
    probe: Expression
    setup: Statements = ""
    measures: Text = Text()
    """What feedback calls the number, in place of the probe."""
    at_least: float | None = None
    at_most: float | None = None
    constant: bool = False

    @property
    def probes(self) -> dict[str, Probe]:
        return {"subject": Probe(self.probe, self.setup)}

    @property
    def should_move(self) -> bool:
        return not self.constant

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        if self.at_least is None and self.at_most is None:
            yield Message("rubric-no-limit")

    def judge(self, evidence: Evidence) -> Finding:
        if not (seen := evidence.values(self, evidence.public)):
            return missing(self.probes["subject"])
        # An honest experiment may well make things worse.
        within = self._within(evidence, evidence.public) or self._within(
            evidence, with_original_knobs(evidence, evidence.public_data)
        )
        if within and (name := self._held_out_but_used(evidence)):
            return found(Cause.UNCLEAR, Message("check-held-out", name=name), cell=within.cell)
        if within:
            right = Finding(Cause.RIGHT, cell=within.cell, answer=preview_of(within))
            return unless_it_ever_moves(self, evidence, within) or right
        if is_unanswered(self, evidence, seen[-1]):
            return missing(self.probes["subject"])
        limits = (("≥", self.at_least), ("≤", self.at_most))
        bounds = [f"{sign} {limit:g}" for sign, limit in limits if limit is not None]
        subject = self.measures if self.measures.text("en") else f"`{self.probe}`"
        answer = preview_of(seen[-1])
        reasons = (Message("check-outside-limits", subject=subject, value=answer, bounds=bounds),)
        return Finding(Cause.WRONG, reasons, seen[-1].cell, answer=answer, lead=reasons)

    def _within(self, evidence: Evidence, run: RunResult) -> Observation | None:
        """The latest value within the limits. An earlier one counts if hidden data can test it."""
        seen = evidence.values(self, run)
        for each in reversed(seen if evidence.moves(self) else seen[-1:]):
            number = as_numbers(each.value)
            if number is None or number.ndim or not np.isfinite(number):
                continue
            too_low = self.at_least is not None and number < self.at_least
            too_high = self.at_most is not None and number > self.at_most
            if not (too_low or too_high or is_unanswered(self, evidence, each)):
                return each
        return None

    def _held_out_but_used(self, evidence: Evidence) -> str | None:
        """Test rows that the solution keeps apart from the model, and the student does not."""
        if (solution := evidence.solution_links(self)) is None:
            return None
        flow = evidence.flow
        links = flow.links(notebook_names(self.probe, self.setup))
        for name, how, other in sorted(links):
            if how == "uses" and not {(name, how, other), (other, how, name)} & solution:
                return other
        for name, how, other in sorted(solution - links):
            was_split = any(other in step.makes and len(step.replaces) > 1 for step in flow.steps)
            if how == "beside" and was_split and name in flow.names:
                return other
        return None
