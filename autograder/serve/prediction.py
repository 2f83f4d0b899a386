"""Whether a version of a notebook can later show that its prediction came before the change."""

from autograder.checks.experiment.order import settings_of
from autograder.checks.experiment.prediction import find_prediction
from autograder.grading.pack import Pack
from autograder.notebook import Notebook
from autograder.records.prediction import Stance
from autograder.values.compare import EXACT, same


def locked_prediction(notebook: Notebook, pack: Pack) -> str:
    """The prediction, if it says something and every knob is as the lesson sets it."""
    assignment = pack.assignment
    if (experiment := assignment.rubric.experiment) is None:
        return ""
    for knob in assignment.rubric.knobs:
        original = pack.original_knobs[knob.probe].value
        given = [original, *settings_of(assignment.starter, knob.probe)]
        settings = list(settings_of(notebook, knob.probe))
        if not settings or not same(settings[0], original, EXACT):
            return ""
        if not all(any(same(setting, value, EXACT) for value in given) for setting in settings):
            return ""
    found = find_prediction(experiment.prediction, notebook, assignment.lesson)
    return found.text if found.stance is Stance.PREDICTS else ""
