"""An experiment in the student's own code, with the new value typed in and the knob left alone."""

import ast
import re
from collections.abc import Iterator

from autograder.checks.base import Evidence
from autograder.checks.experiment.facts import Outcome, numbers_in
from autograder.checks.experiment.knobs import Turn
from autograder.flow import flow_of
from autograder.records.numerals import Numeral

_DECIMAL = re.compile(r"(?<![\w.])\d{1,15}(?:\.(\d{1,17}))?(?![\w])", re.ASCII)
_OUTPUT_CHARS = 20_000


def cell_that_tries(turn: Turn, quoted: tuple[Outcome, ...], evidence: Evidence) -> int | None:
    """Where the new value is typed in, if the notebook goes on to print what the knob would give.

    Only the same experiment gives the same result, so nothing else can have been changed. A result
    that also stands in the code may have been typed in too, and shows nothing.
    """
    values = {abs(number) for _, new in turn.changes for number in numbers_in(new)}
    given = flow_of(evidence.lesson.starter).texts
    own = [step for step in evidence.flow.steps if step.text not in given]
    constants = [(s, n.value) for s in own for n in s.walk() if isinstance(n, ast.Constant)]
    texts = (str(value) for _, value in constants if isinstance(value, str | float))
    typed = [n for n in _numerals(" ".join(texts)) if n.digits > 1]
    typed += [Numeral("", v) for _, v in constants if isinstance(v, int) and 9 < v < 1e15]
    results = [
        (old, new)
        for outcome in quoted
        for old, new in outcome.moves
        if not any(numeral.states(new) and numeral.value not in values for numeral in typed)
    ]
    trying = [step for step, value in constants if type(value) in (int, float) and value in values]
    for step in reversed(trying[-20:]):
        cells = {later.cell for later in evidence.flow.after([step])} | {step.cell}
        outputs = (
            o for cell in evidence.public.cells if cell.number in cells for o in cell.outputs
        )
        text = " ".join(
            o.data[:_OUTPUT_CHARS] for o in outputs if o.kind in ("stdout", "text", "html")
        )
        for numeral in _numerals(text[:_OUTPUT_CHARS]):
            new_only = (numeral.states(new) and not numeral.states(old) for old, new in results)
            if numeral.digits > 1 and numeral.value not in values and any(new_only):
                return step.cell
    return None


def _numerals(text: str) -> Iterator[Numeral]:
    for found in _DECIMAL.finditer(text):
        yield Numeral(found[0], float(found[0]), step=10.0 ** -len(found[1] or ""))
