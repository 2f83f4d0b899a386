"""Lessons that exist only as their knob and their results, so that no kernel has to run."""

from records.small import seen

from autograder.checks.experiment.facts import Facts, Outcome
from autograder.checks.experiment.knobs import Turn
from autograder.checks.experiment.quotes import Quoting, tally
from autograder.checks.experiment.recorded import judge_values
from autograder.checks.finding import Cause
from autograder.tables import Knob, Quantity


def result(probe, en, zh, old, new, **more):
    return Outcome(Quantity(probe=probe, title={"en": en, "zh": zh}, **more), seen(old), seen(new))


def lesson(knob, old, new, *outcomes, unmoved=()):
    turn = Turn(Knob(probe=knob), seen(old), seen(new))
    return turn, Facts(outcomes, turn.setting, constants=[60, 90, 250], unmoved=unmoved)


def passes(record, lesson):
    turn, facts = lesson
    values = judge_values(turn, record, "", facts.outcomes)
    return values.cause is Cause.RIGHT and tally(record, facts).quoting is Quoting.REAL


NEIGHBOURS = lesson(
    *("K", 3, 9),
    result("test_acc", "Test accuracy", "测试准确率", 231 / 250, 219 / 250),
    result("train_acc", "Training accuracy", "训练准确率", 0.9875, 0.9125),
    result("n_train", "Training rows", "训练行数", 80, 80),
)
