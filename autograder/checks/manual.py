"""The check that a person marks from the student's cells and what they showed."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.finding import Cause, Finding, found
from autograder.messages import Message
from autograder.notebook import Cell, Notebook
from autograder.runs import Probe
from autograder.tables import Text

_MAX_ANSWER_CHARS = 4000


class ManualCheck(Check):
    kind: Literal["manual"]
    after: str = ""
    """A line of the last cell above the work. Without one, the work starts at the top."""
    before: str = ""
    """A line of the first cell below the work. Without one, the work runs to the end."""
    criteria: Text = Text()

    manual: ClassVar[bool] = True
    on_code: ClassVar[bool] = False

    @property
    def probes(self) -> dict[str, Probe]:
        return {}

    @property
    def guidance(self) -> Text:
        return self.criteria

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        for text in filter(None, (self.after, self.before)):
            if (count := sum(text in cell.source for cell in lesson.starter.cells)) != 1:
                yield Message("test-no-place", text=text, count=count)

    def cells_in(self, notebook: Notebook) -> list[Cell] | None:
        """None if its place cannot be found."""
        places = []
        for text, default in ((self.after, -1), (self.before, len(notebook.cells))):
            holders = [at for at, cell in enumerate(notebook.cells) if text in cell.source]
            if text and len(holders) != 1:
                return None
            places.append(holders[0] if text else default)
        return list(notebook.cells[places[0] + 1 : places[1]]) if places[0] < places[1] else None

    def judge(self, evidence: Evidence) -> Finding:
        starter, notebook = evidence.lesson.starter, evidence.notebook
        given = {_words(cell) for cell in starter.cells} | {""}
        if (cells := self.cells_in(notebook)) is None:
            return found(Cause.UNCLEAR, Message("test-manual-no-place"))
        # An answer is often typed into the cell of the question itself.
        asking = [cell for cell in notebook.prose if self.after and self.after in cell.source]
        if own := [cell for cell in (*asking, *cells) if _words(cell) not in given]:
            text = "\n\n".join(cell.source.strip() for cell in own)[:_MAX_ANSWER_CHARS]
            drawn = {run.number for run in evidence.public.cells if run.plots}
            cell = next((cell for cell in own if cell.number in drawn), own[-1]).number
            return Finding(Cause.UNCLEAR, (Message("test-manual-awaits"),), cell, answer=text)
        is_untouched = all(_words(cell) in given for cell in notebook.cells)
        # A task with no cell of its own may be about any part of the notebook.
        if is_untouched or self.cells_in(starter):
            return found(
                Cause.UNWRITTEN, Message("test-unwritten"), cell=cells[0].number if cells else None
            )
        return found(
            Cause.UNCLEAR, Message("test-manual-awaits"), cell=asking[0].number if asking else None
        )


def _words(cell: Cell) -> str:
    return "".join(cell.source.split())
