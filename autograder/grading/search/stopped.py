"""Whether an answer may be in statements that our machine kept from running."""

import ast

from autograder.checks.agreement import agree
from autograder.checks.finding import Cause
from autograder.checks.value import ValueCheck
from autograder.flow import Step
from autograder.grading.failures import Failure
from autograder.grading.found import numbers_in
from autograder.grading.observed import Observed
from autograder.notebook import Cell
from autograder.runs import Observation
from autograder.values.codec import encode


def may_hide(check: ValueCheck, observed: Observed) -> Failure | None:
    """A search sees only what ran, so its finding nothing there proves nothing."""
    for step, failure in observed.failures.stopped.items():
        if failure.cause is not Cause.OUR_MACHINE or not observed.is_own(step):
            continue
        cell = next(cell for cell in observed.notebook.code if cell.number == step.cell)
        # Most notebooks that ran out of order have some such cell, so that alone is too little.
        # And of a statement that only prints, the saved output tells all.
        was_seen = failure.by_saved_run or (cell.saved == "ok" and not step.makes)
        if _saved_shows(check, cell, observed) if was_seen else _gives_a_value(step):
            return failure
    return None


def _gives_a_value(step: Step) -> bool:
    """Drawing does not, so a missing library for plots casts no doubt on any number."""
    drawing = step.reads & {"plt", "sns", "px", "ax"}
    is_prose = step.error and "(" not in step.text
    has_effect = step.makes or step.error or any(isinstance(n, ast.Expr) for n in step.nodes)
    return bool(has_effect and not drawing and not is_prose)


def _saved_shows(check: ValueCheck, cell: Cell, observed: Observed) -> bool:
    saved = (
        Observation(cell.number, encode(number.value), rounding=number.rounding)
        for number in numbers_in(cell.saved_text)
        if number.digits >= 2
    )
    answers = observed.answers(check, observed.public_data)
    return any(agree(seen, answer, check.rule) for seen in saved for answer in answers)
