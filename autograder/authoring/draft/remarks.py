"""What the teacher must be told of a draft: all that is asked for and not checked, and why."""

import ast
from collections.abc import Iterator

from autograder.authoring.draft.checks import Checks
from autograder.authoring.draft.flow import ancestors
from autograder.authoring.draft.source import Source
from autograder.authoring.draft.steps import python_cells
from autograder.authoring.draft.wording import tasks_in
from autograder.messages import Message
from autograder.source import names_read, parse


def remarks(source: Source, checks: Checks) -> list[Message]:
    markup, lesson, unchecked = source.markup, checks.values.lesson, checks.values.unchecked
    tested = ancestors({n for test in markup.tests for n in names_read(test.code)}, lesson.flow)
    notes = [why for answer, why in unchecked.items() if answer.subject not in tested]
    reached = tested | lesson.behind(list(checks.values.tables))
    settled = source.cut | {cell for question in markup.questions for cell in question.cells}
    settled |= {answer.step.cell for answer in unchecked} | {each.cell for each in checks.made}
    settled |= {step.cell for step in lesson.work if step.names & reached}
    code = " ".join(test.code for test in markup.tests)
    settled |= {s.cell for s in lesson.work for name in s.facts.get("writes", ()) if name in code}
    for cell in sorted((markup.solved | {step.cell for step in lesson.work}) - settled):
        notes.append(
            Message("draft-no-points" if markup.questions else "draft-no-value", cell=cell)
        )
    if given := list(_handed_out(source, checks)):
        notes.append(Message("draft-handed-out", cells=given))
    unparsed = (cell for cell in python_cells(checks.solution) if parse(cell.source) is None)
    notes += [Message("draft-unparsed", cell=cell.number) for cell in unparsed]
    return [*source.notes, *notes, *checks.notes]


def _handed_out(source: Source, checks: Checks) -> Iterator[int]:
    """The cells that stay whole in a starter of the draft's own, although their text asks."""
    lesson = checks.values.lesson
    done = {lesson.tasks[step.cell] for step in lesson.work}
    for number, _, is_first in tasks_in(checks.solution) if source.given is None else ():
        task = lesson.tasks.get(number)
        if is_first and task and task.asks and task not in done:
            steps = (step for step in lesson.steps if step.cell == number)
            if any(
                s.names & task.names
                or (
                    isinstance(s.node, ast.Expr | ast.For)
                    and not s.facts.get("plots")
                    and not s.text.endswith(".head()")
                )
                for s in steps
            ):
                yield number
