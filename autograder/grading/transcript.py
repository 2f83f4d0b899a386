"""A student's notebook as it ran on public data, for the report to show."""

from dataclasses import replace

from autograder.grading.remarks import own_text
from autograder.grading.trial import Trial
from autograder.results import ShownCell, Transcript
from autograder.runs import CellRun, Ending


def transcript_of(trial: Trial) -> Transcript:
    ran = {cell.number: cell for cell in trial.public.cells}
    for met in trial.mending.passed_over.values():
        if (run := ran[met.number]).ending is Ending.OK:
            errors = tuple(output for output in met.outputs if output.kind == "traceback")
            ran[met.number] = replace(met, outputs=errors + run.outputs)
    cells = []
    for cell in trial.notebook.cells:
        run = ran.get(cell.number, CellRun(cell.number))
        shown = ShownCell(
            number=cell.number,
            kind=cell.kind,
            source=cell.source,
            own_text=own_text(cell, trial.assignment.starter),
            outputs=run.outputs,
            pictures=cell.pictures,
            ending=run.ending,
            error_line=run.fault.line if run.fault else None,
        )
        cells.append(shown)
    return Transcript(cells=tuple(cells))
