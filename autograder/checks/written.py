"""Written answers. Only a person can mark one; the grader finds it and measures it."""

from typing import ClassVar, Literal

from pydantic import PositiveInt

from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.finding import Cause, Finding, found
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.records.form import MAX_CHARS, Form, read_form
from autograder.records.text import CHARS_PER_WORD, length_of
from autograder.runs import Probe
from autograder.tables import Slot, Text

TOO_LONG = found(Cause.UNCLEAR, Message("written-too-much", limit=MAX_CHARS))


class WrittenCheck(Check, Slot):
    kind: Literal["written"]
    min_chars: PositiveInt | None = None
    max_chars: PositiveInt | None = None
    criteria: Text = Text()

    manual: ClassVar[bool] = True
    on_code: ClassVar[bool] = False

    @property
    def probes(self) -> dict[str, Probe]:
        return {}

    @property
    def guidance(self) -> Text:
        return self.criteria

    def judge(self, evidence: Evidence) -> Finding:
        form = form_of(evidence.notebook, evidence.lesson)
        if form.too_long:
            return TOO_LONG
        answer, label = form.answer(self), self.labels[0]
        if answer is None and form.loose and not form.blank_handout:
            loose = "\n".join(line.text for line in form.loose)
            return Finding(Cause.UNCLEAR, (Message("written-no-label", label=label),), answer=loose)
        if answer is None:
            return found(Cause.MISSING, Message("written-absent", label=label))
        if not answer.text:
            return found(Cause.UNWRITTEN, Message("written-unfilled"), cell=answer.cell)
        remarks = _length_remarks(self, answer.text) if answer.sure else [Message("written-unsure")]
        reasons = (Message("written-awaits"), *remarks)
        return Finding(Cause.UNCLEAR, reasons, answer.cell, answer=answer.text)


def slots_of(lesson: Lesson) -> tuple[Slot, ...]:
    written = tuple(check for check in lesson.checks if isinstance(check, WrittenCheck))
    record = lesson.experiment
    return (record.prediction, record.evidence, *written) if record else written


def form_of(notebook: Notebook, lesson: Lesson) -> Form:
    return read_form(notebook, lesson.starter, slots_of(lesson))


def _length_remarks(check: WrittenCheck, text: str) -> list[Message]:
    length = length_of(text)
    unit, size = ("words", CHARS_PER_WORD) if length.in_words else ("characters", 1)
    if check.min_chars and length.most < (least := check.min_chars // size):
        return [Message("written-short", unit=unit, length=length.most, limit=least)]
    if check.max_chars and length.least > (most := check.max_chars // size):
        return [Message("written-long", unit=unit, length=length.least, limit=most)]
    return []
