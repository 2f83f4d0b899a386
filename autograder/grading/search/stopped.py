"""Whether an answer may be in statements that our machine kept from running."""

import ast

import numpy as np

from autograder.checks.finding import Cause
from autograder.checks.value import ValueCheck
from autograder.flow import Step
from autograder.grading.failures import Failure
from autograder.grading.found import numbers_in
from autograder.grading.observed import Observed
from autograder.grading.search.survey import written_by_student
from autograder.notebook import Cell
from autograder.values.forms import as_numbers

_MAX_SHOWN = 500
_FEW_STATEMENTS = 5


def may_hide(check: ValueCheck, observed: Observed) -> Failure | None:
    """A search sees only what ran, so its finding nothing there proves nothing."""
    own = written_by_student(observed)
    stopped = {
        step: failure
        for step, failure in observed.failures.stopped.items()
        if failure.cause is Cause.OUR_MACHINE and step in own
    }
    working = [step for step in own if _gives_a_value(step)]
    # Where most of the work was stopped, as when the data did not load, any answer may be in it.
    if 2 * len(stopped.keys() & working) > max(len(working), _FEW_STATEMENTS):
        return next(iter(stopped.values()))
    cells = {cell.number: cell for cell in observed.notebook.code}
    for step, failure in stopped.items():
        # Most notebooks that ran out of order have some such cell, so that alone is too little.
        # And of a statement that only prints, the saved output tells all.
        if failure.by_saved_run or (cells[step.cell].saved == "ok" and not step.makes):
            affected = {later.cell for later in observed.flow.after([step])}
            if any(_saved_shows(check, cells[number], observed) for number in affected):
                return failure
        elif _gives_a_value(step):
            return failure
    return None


def _gives_a_value(step: Step) -> bool:
    """Drawing does not, so a missing library for plots casts no doubt on any number."""
    drawing = step.reads & {"plt", "sns", "px", "ax"}
    is_prose = step.error and "(" not in step.text
    has_effect = step.makes or step.error or any(isinstance(n, ast.Expr) for n in step.nodes)
    return bool(has_effect and not drawing and not is_prose)


def _saved_shows(check: ValueCheck, cell: Cell, observed: Observed) -> bool:
    """Half of a table's numbers will do, since a wide one is shown without its middle."""
    saved = [number for number in numbers_in(cell.saved_text) if number.digits >= 2]
    values, rounding = np.array([(n.value, n.rounding) for n in saved]).reshape(-1, 2).T
    for answer in observed.answers(check, observed.public_data):
        if (numbers := as_numbers(answer.value)) is not None and 0 < numbers.size <= _MAX_SHOWN:
            wanted = numbers.reshape(-1, 1)
            room = check.rule.atol + check.rule.rtol * abs(wanted) + rounding
            if (abs(values - wanted) <= room).any(axis=1).mean() >= 0.5:
                return True
    return False
