"""The check that a value is the solution's, on public data and on hidden data alike."""

from collections.abc import Iterator
from dataclasses import fields, replace
from functools import cache
from operator import attrgetter
from typing import ClassVar, Literal, NamedTuple

from pydantic import NonNegativeFloat

from autograder.checks.agreement import agree, preview_of
from autograder.checks.base import DEFAULT_RULE, Check, Evidence
from autograder.checks.differences import describe, is_plain
from autograder.checks.finding import Cause, Finding, Variant, found, missing
from autograder.checks.movement import (
    as_of,
    is_blank,
    is_unanswered,
    unless_it_moves,
    with_original_knobs,
)
from autograder.messages import Message
from autograder.runs import Observation, Pin, Probe, RunResult
from autograder.tables import Expression, Statements
from autograder.values.compare import Rule, compare, same
from autograder.values.model import Opaque, Value
from autograder.values.slips import recognise

_MAX_PARTS = 10
_RULE_KEYS = attrgetter(*(option.name for option in fields(Rule)))
_rule_of = cache(Rule)


class _Match(NamedTuple):
    seen: Observation
    variant: Variant
    confirmed: bool
    """Hidden data bears it out at the same place, or has nothing to say about it."""


class ValueCheck(Check):
    kind: Literal["value"] = "value"
    probe: Expression
    setup: Statements = ""
    """Makes fresh inputs for a function call, from `rng`, `np` and `pd`."""
    rtol: NonNegativeFloat = DEFAULT_RULE.rtol
    atol: NonNegativeFloat = DEFAULT_RULE.atol
    exact_shape: bool = False
    any_order: bool = False
    """The rows (or items) may come in any order."""
    in_order: bool = False
    """Labelled rows have to come in the solution's order too."""
    any_numbering: bool = False
    """The values are the numbers of groups, such as clusters, and only the grouping counts."""
    any_sign: bool = False
    """Each component may point either way."""
    accept: tuple[Expression, ...] = ()
    """Other right answers, evaluated in the solution."""
    section: tuple[str, ...] = ()
    exact_name: bool = False
    """The answer is not looked for under any other name."""
    constant: bool = False
    """The answer does not depend on the data."""
    provided: bool = False
    """The starter already computes it; the student only has to keep it right."""

    proves_values: ClassVar[bool] = True

    @property
    def probes(self) -> dict[str, Probe]:
        return {"subject": Probe(self.probe, self.setup)}

    @property
    def private_probes(self) -> tuple[Probe, ...]:
        return tuple(Probe(expression, self.setup) for expression in self.accept)

    @property
    def answer_probes(self) -> tuple[Probe, ...]:
        return (self.probes["subject"], *self.private_probes)

    @property
    def rule(self) -> Rule:
        return _rule_of(*_RULE_KEYS(self))

    @property
    def should_move(self) -> bool:
        return not self.constant

    @property
    def headings(self) -> tuple[str, ...]:
        return self.section

    def judge(self, evidence: Evidence) -> Finding:
        if not (seen := evidence.values(self, evidence.public)):
            return missing(self.probes["subject"])
        unconfirmed = None
        for match in self._matches(evidence, seen, evidence.versions):
            if match.confirmed:
                finding = self._right(evidence, match, seen[-1])
                return replace(finding, answer=preview_of(match.seen), version=match.variant)
            unconfirmed = unconfirmed or match.seen
        if unconfirmed:
            doubt = unless_it_moves(self, evidence, unconfirmed) or found(
                Cause.UNCONFIRMED, Message("value-wrong-on-other-data"), cell=unconfirmed.cell
            )
            return replace(doubt, answer=preview_of(unconfirmed))
        if is_blank(seen[-1]) or (not self.provided and is_unanswered(self, evidence, seen[-1])):
            return missing(self.probes["subject"])
        return replace(self._wrong(evidence, seen), cell=seen[-1].cell, answer=preview_of(seen[-1]))

    def shows(self, mistake: str, evidence: Evidence, *, charged: bool = False) -> bool:
        return self._has_mistake(mistake, evidence, evidence.values(self, evidence.public))

    def _has_mistake(self, mistake: str, evidence: Evidence, seen: list[Observation]) -> bool:
        variants = tuple((*version, mistake) for version in evidence.versions)
        return any(match.confirmed for match in self._matches(evidence, seen, variants))

    def _matches(
        self, evidence: Evidence, seen: list[Observation], variants: tuple[Variant, ...]
    ) -> Iterator[_Match]:
        """The values that a variant of the solution gives too, the latest first.

        Students reuse names, so an earlier value counts, but only where hidden data can tell it
        from one of several guesses.
        """
        any_cell = evidence.moves(self) or evidence.lacks_section(self)
        for value in reversed(seen if any_cell else seen[-1:]):
            for variant in variants:
                for knobs in evidence.knob_settings(evidence.public, value.cell):
                    answers = evidence.answers(self, evidence.public_data.pinning(*knobs), variant)
                    if any(agree(value, answer, self.rule) for answer in answers):
                        yield _Match(value, variant, self._holds(evidence, value, variant, knobs))
                    elif not answers and self._holds_unseen(evidence, value, variant):
                        yield _Match(value, variant, True)

    def _holds(
        self, evidence: Evidence, seen: Observation, variant: Variant, knobs: tuple[Pin, ...]
    ) -> bool:
        """Whether a value that is right on public data is right on hidden data too."""
        public, hidden = evidence.public_data, evidence.hidden_data
        if not hidden or not evidence.moves(self):
            return True
        answers = evidence.answers(self, hidden, variant)
        if self._is_among(evidence, with_original_knobs(evidence, hidden), seen.cell, answers):
            is_unmoved = any(agree(seen, answer, self.rule) for answer in answers)
            return not is_unmoved or self._holds_on_further_data(evidence, seen, variant)
        if not evidence.has_written_in(self, seen, knobs):
            return False
        # The knob's new value may be typed into the code, where it cannot be turned back. That is
        # as good, unless this value makes a part of the answer the same for any data.
        turned = evidence.answers(self, hidden.pinning(*knobs), variant)
        here = evidence.answers(self, public.pinning(*knobs), variant)
        at_first = evidence.answers(self, public, variant)
        if not self._moving_parts(at_first, answers) <= self._moving_parts(here, turned):
            return False
        return self._is_among(evidence, evidence.run(hidden), seen.cell, turned)

    def _holds_on_further_data(
        self, evidence: Evidence, seen: Observation, variant: Variant
    ) -> bool:
        """For a value that is the answer on hidden data too, so that a pasted one would pass.

        Hidden data is chosen to move the solution's answer, and may leave a variant's as it was.
        If no further draw moves it either, only the code can show that it was computed.
        """
        for data in evidence.more_hidden_data:
            answers = evidence.answers(self, data, variant)
            if answers and not any(agree(seen, answer, self.rule) for answer in answers):
                run = with_original_knobs(evidence, data)
                return self._is_among(evidence, run, seen.cell, answers)
        return not evidence.is_typed_in(self, seen)

    def _holds_unseen(self, evidence: Evidence, seen: Observation, variant: Variant) -> bool:
        """Where the public answer is unknown: whether the value moves to the hidden one."""
        if not (hidden := evidence.hidden_data) or not evidence.moves(self):
            return False
        answers = evidence.answers(self, hidden, variant)
        if not self._is_among(evidence, with_original_knobs(evidence, hidden), seen.cell, answers):
            return False
        guessed = any(agree(seen, answer, self.rule) for answer in answers)
        return not (guessed and evidence.is_typed_in(self, seen))

    def _is_among(
        self, evidence: Evidence, run: RunResult, cell: int, answers: tuple[Observation, ...]
    ) -> bool:
        there = as_of(evidence.values(self, run), cell)
        return bool(there and any(agree(there, answer, self.rule) for answer in answers))

    def _moving_parts(self, old: tuple[Observation, ...], new: tuple[Observation, ...]) -> set[int]:
        pairs = zip(*(_parts(side[0].value) if side else [] for side in (old, new)), strict=False)
        return {at for at, (was, now) in enumerate(pairs) if not same(was, now, self.rule)}

    def _right(self, evidence: Evidence, match: _Match, last: Observation) -> Finding:
        cell = match.seen.cell
        if evidence.lacks_section(self) and not evidence.moves(self):
            reason = Message("value-no-section", section=self.section[0])
            return found(Cause.UNCLEAR, reason, cell=cell)
        if last is match.seen or evidence.lacks_section(self):
            return found(Cause.RIGHT, cell=cell)
        for mistake, title in evidence.mistakes.items():
            if not agree(last, match.seen, self.rule) and self._has_mistake(
                mistake, evidence, [last]
            ):
                reason = Message(
                    "value-replaced-by-mistake", first=cell, later=last.cell, title=title
                )
                return found(Cause.UNCLEAR, reason, cell=last.cell)
        return found(
            Cause.RIGHT, Message("value-overwritten", first=cell, later=last.cell), cell=cell
        )

    def _wrong(self, evidence: Evidence, seen: list[Observation]) -> Finding:
        last, hidden = seen[-1], evidence.hidden_data
        if any(isinstance(each.value, Opaque) and each.value.too_large for each in seen[:-1]):
            return found(Cause.UNKNOWN, Message("value-not-all-seen"))
        knobs = evidence.knob_settings(evidence.public, last.cell)[0]
        if answers := evidence.answers(self, evidence.public_data.pinning(*knobs)):
            return self._difference(evidence, last, answers[0])
        answers = evidence.answers(self, hidden) if hidden and evidence.moves(self) else ()
        if not hidden or not answers:
            return found(Cause.UNKNOWN)
        if doubt := unless_it_moves(self, evidence, last):
            return doubt
        there = as_of(evidence.values(self, with_original_knobs(evidence, hidden)), last.cell)
        wrong = self._difference(evidence, there or last, answers[0])
        reasons = (Message("value-wrong-with-original-knobs"),)
        return replace(
            wrong, reasons=reasons, practice_reasons=wrong.reasons, lead=self._lead(last)
        )

    def _difference(self, evidence: Evidence, seen: Observation, answer: Observation) -> Finding:
        difference = compare(seen.value, answer.value, self.rule)
        assert difference
        # Before grading, a ratio would turn the student's own number into the course's answer.
        by_how_much = evidence.solution is not None
        place = (describe(difference, self.probes["subject"], self.rule, by_how_much=by_how_much),)
        # A place would hold numbers from inputs that the student never saw, or be no one place.
        shown = self._lead(seen) or (() if self.setup or self.any_order else place)
        if slip := recognise(seen.value, answer.value, self.rule):
            said = slip.message if by_how_much else slip.hint
            return Finding(Cause.WRONG, (*shown, said), lead=shown, slip=slip.name)
        return Finding(Cause.WRONG, place, lead=shown)

    def _lead(self, seen: Observation) -> tuple[Message, ...]:
        text = preview_of(seen)
        is_own = is_plain(self.probes["subject"]) and not self.setup
        return () if not is_own or "…" in text else (Message("value-yours", value=text),)


def _parts(value: Value) -> list[Value]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) and len(value) <= _MAX_PARTS else [value]
