"""Finds the prediction: in the record, beside the knob, or loose in the student's text."""

from dataclasses import dataclass

from autograder.checks.base import Lesson
from autograder.checks.written import form_of
from autograder.notebook import Notebook
from autograder.records.form import Answer
from autograder.records.prediction import (
    Stance,
    comments_beside,
    is_announced,
    looks_ahead,
    stance_of,
)
from autograder.source import names_read
from autograder.tables import Slot


@dataclass(frozen=True)
class Prediction:
    stance: Stance = Stance.NOTHING
    text: str = ""
    cell: int | None = None


def find_prediction(slot: Slot, notebook: Notebook, lesson: Lesson) -> Prediction:
    """The clearest one, and of equals the record's."""
    form = form_of(notebook, lesson)
    if form.too_long:
        return Prediction(Stance.UNCLEAR)
    written = form.answer(slot)
    found = [_rated(written, sure=written.sure)] if written else []
    if found and found[0].stance is Stance.PREDICTS:
        return found[0]
    names = frozenset(n for knob in lesson.knobs for n in names_read(knob.probe))
    for comment in comments_beside(names, notebook, lesson.starter):
        if is_announced(comment.text):
            found.append(_rated(comment, sure=True))
        elif looks_ahead(comment.text):
            # In a handout that we have not seen, it may be the author's remark.
            found.append(_rated(comment, sure=form.from_starter))
    loose = [line for line in form.loose if is_announced(line.text)]
    if not written:
        loose += [line for line in form.loose if looks_ahead(line.text)]
    found += [_rated(line, sure=False) for line in loose[:3]]
    return max(found, key=lambda prediction: prediction.stance, default=Prediction())


def _rated(answer: Answer, *, sure: bool) -> Prediction:
    stance = min(stance_of(answer.text), Stance.PREDICTS if sure else Stance.UNCLEAR)
    return Prediction(stance, answer.text if stance else "", answer.cell)
