"""The teacher's notebook made into a solution that runs, and a survey of its statements."""

import ast
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.authoring.draft.answers import Lesson
from autograder.authoring.draft.markers import versions_of
from autograder.authoring.draft.markup import Markup, read_markup
from autograder.authoring.draft.steps import REPORT, Step, printed, read_survey, steps_of, surveying
from autograder.authoring.draft.tests import asserted_in, free_names, without_checks
from autograder.authoring.draft.wording import Task, tasks_in
from autograder.errors import UserError
from autograder.files import decode_text
from autograder.grading.running import code_of
from autograder.grading.slips.edits import Site, called, edited
from autograder.kernel.reader import without_outputs
from autograder.messages import Message
from autograder.notebook import Cell, Notebook
from autograder.rubric.problems import problem
from autograder.runs import CellRun, Ending, RunResult
from autograder.source import bound_by, names_bound, read_by, statements

_OUTDATED = ("TypeError", "AttributeError", "ValueError", "KeyError", "InvalidParameterError")
_PEEKS = {"head", "tail", "info", "sample", "show", "help", "dir", "type"}


def read_source(
    path: Path, notebook: Notebook, handout: Notebook | None, run: Callable[..., RunResult]
) -> "Source":
    cells = json.loads(without_outputs(content := path.read_bytes()))["cells"]
    originals = {n: cell if isinstance(cell, dict) else {} for n, cell in enumerate(cells, 1)}
    markup = read_markup(notebook, [cell.get("metadata") for cell in originals.values()])
    saved = json.loads(decode_text(content) or "", strict=False).get("cells") or ()
    raising = {n for n, cell in enumerate(saved, 1) if "'output_type': 'error'" in str(cell)}
    return Source(path, notebook, markup, handout, originals, raising, run)


@dataclass
class Source:
    path: Path
    notebook: Notebook
    markup: Markup
    handout: Notebook | None
    originals: dict[int, Any]
    """The cells as the file has them."""
    raising: set[int]
    """The cells whose saved output is an error."""
    run: Callable[..., RunResult]
    notes: list[Message] = field(default_factory=list)
    only_tests: set[int] = field(default_factory=set)
    """The cells that hold nothing but a test."""
    cut: set[int] = field(default_factory=set)
    """The cells that were cut short where they fail."""

    def version(self, texts: dict[int, str]) -> Notebook:
        cells = (
            replace(c, source=texts[c.number]) for c in self.notebook.cells if c.number in texts
        )
        return replace(self.notebook, cells=tuple(cells))

    @property
    def shown(self) -> Notebook:
        """What the markup leaves for students."""
        return self.version(self.markup.starter)

    @property
    def given(self) -> set[str] | None:
        """The starter's statements. None if the draft has to decide what those are."""
        is_marked = self.markup.questions or any(number > 0 for number in self.markup.solved)
        if not (self.handout or is_marked):
            return None
        cells = (self.handout or self.shown).code
        return {ast.unparse(node) for cell in cells for node in statements(cell.source)}

    def add_module(self, name: str, text: str) -> None:
        """A module that students write goes into the solution as a cell, above all the others."""
        number = min(cell.number for cell in self.notebook.cells) - 1
        cell = Cell(number, "code", f"%%writefile {name}\n{text}")
        versions = versions_of(cell)
        self.notebook = replace(self.notebook, cells=(cell, *self.notebook.cells))
        self.markup.solution[number], self.markup.starter[number] = (
            versions.teachers,
            versions.students,
        )
        self.markup.solved |= {number} if versions.is_solved else set()

    def survey(self) -> tuple[Lesson, RunResult]:
        markup = self.markup
        self.only_tests = markup.test_cells
        if self.given is None:
            self._cut_outdated_cells()
        texts = {cell.number: cell.source for cell in self.shown.prose}
        tasks = {n: task for n, task, _ in tasks_in(self.version(markup.solution | texts))}
        orders = Task("\n".join(texts.values())).orders_for_code
        for cell in (cell for cell in self.notebook.cells if cell.number < 1):
            tasks[cell.number] = Task(f"Write `{cell.source.split()[1]}`.\n{orders.text}")
        if self.given is None:
            self._define_lambdas(tasks)
        if not markup.questions:
            rest = {n: text for n, text in markup.solution.items() if n not in self.only_tests}
            for test, is_alone in asserted_in(self.version(rest), self.given, tasks):
                markup.loose_tests.append(test)
                self.only_tests |= {test.cell} if is_alone else set()
        unnamed = dict(markup.solution)
        named = self._name_shown_values(tasks)
        steps, run = self._surveyed()
        plain = {number for number, name in named.items() if _is_plain_answer(steps, name)}
        if plain != named.keys():
            markup.solution = unnamed
            named = self._name_shown_values({number: tasks[number] for number in plain})
            steps, run = self._surveyed()
        tasks |= {number: Task(f"{tasks[number].text} `{name}`") for number, name in named.items()}
        asked = {number: task for number, task in tasks.items() if number not in self.only_tests}
        return Lesson(steps, asked, self.given), run

    def _cut_outdated_cells(self) -> None:
        """One call that a library has since changed is no reason to refuse a whole lesson."""
        solution = self.version(self.markup.solution)
        tasks = {number: task for number, task, _ in tasks_in(solution)}
        failed = [
            run
            for run in self.run(code_of(solution), []).cells
            if run.fault and run.fault.name != "AssertionError" and run.number not in self.raising
        ]
        if failed and failed[0].fault and failed[0].fault.name in _OUTDATED:
            for run in (run for run in failed if run.number not in self.only_tests):
                kept = _before_failure(run, self.markup.solution[run.number])
                kept += "\n# YOUR CODE HERE" * tasks[run.number].asks
                self.markup.solution[run.number] = self.markup.starter[run.number] = kept.strip()
                self.cut.add(run.number)
                self.notes.append(Message("draft-cell-cut", cell=run.number, error=_error(run)))

    def _define_lambdas(self, tasks: dict[int, Task]) -> None:
        """So that one which the text asks for is tried as any function is."""
        solution, edits = self.version(self.markup.solution), []
        for cell in solution.code:
            for node in statements(cell.source):
                match node:
                    case ast.Assign([ast.Name(name)], ast.Lambda(parameters, body)) if (
                        name in tasks[cell.number].orders.names and not node.col_offset
                    ):
                        text = f"def {name}({ast.unparse(parameters)}):\n    return "
                        site = Site(cell, node, node, node)
                        edits.append(site.becomes("", text + ast.unparse(body)))
        self.markup.solution |= {c.number: c.source for c in edited(solution, *edits).cells}

    def _name_shown_values(self, tasks: dict[int, Task]) -> dict[int, str]:
        """An answer that the cell only shows gets a variable, which the starter then names."""
        solution, named = self.version(self.markup.solution), dict[int, str]()
        firsts = {number for number, _, is_first in tasks_in(solution) if is_first}
        defined = {n for s in steps_of(solution) if s.is_definition for n in bound_by(s.node)}
        queries = {n for s in steps_of(solution) if s.is_query for n in bound_by(s.node)}
        for cell in solution.code if self.given is None else ():
            task = tasks.get(cell.number, Task())
            made = names_bound(cell.source) - queries
            if cell.number not in firsts - self.only_tests or made & task.names:
                continue
            if task.asks and (value := _last_shown(cell)) and not read_by(value) & defined:
                named[cell.number] = name = f"answer_{len(named) + 1}"
                last = statements(cell.source)[-1]
                edit = Site(cell, last, last, last).becomes(
                    "", f"{name} = {ast.unparse(value)}\n{name}"
                )
                self.markup.solution[cell.number] = edited(Notebook((cell,)), edit).cells[0].source
        return named

    def _surveyed(self) -> tuple[list[Step], RunResult]:
        """The visible tests run too, since they may be all that calls a function."""
        markup = self.markup
        visible = {n: markup.starter.get(n, "") for n in self.only_tests}
        notebook = self.version(markup.solution | visible)
        steps = steps_of(notebook)
        run = self.run(surveying(notebook, steps), [REPORT])
        read_survey(steps, run)
        return steps, run

    def solution(self) -> Notebook:
        """It has no test that fixed values decide, and no cell that fails."""
        texts, tested = dict(self.markup.solution), {test.cell for test in self.markup.tests}
        needed: set[str] = set()
        for cell in reversed(self.version(texts).code):
            if cell.number in self.only_tests:
                shown = replace(cell, source=self.markup.starter.get(cell.number, ""))
                texts[cell.number] = without_checks(shown, needed)
            elif cell.number in tested or "assert" in cell.source:
                texts[cell.number] = without_checks(cell, None)
            needed = (needed - _assigned(texts[cell.number])) | free_names(
                statements(texts[cell.number])
            )
        solution = self.version(texts)
        for run in self.run(code_of(solution), []).cells:
            if run.ending is not Ending.OK:
                texts[run.number] = self._up_to_failure(run, texts[run.number])
        return self.version(texts)

    def _up_to_failure(self, run: CellRun, source: str) -> str:
        """A lesson may show an error on purpose, and nbgrader and Otter go on after any."""
        number, error = run.number, _error(run)
        is_meant = number in self.raising | self.only_tests
        if number in self.markup.solved or not (is_meant or self.markup.questions):
            raise UserError(
                problem(self.path, "", Message("draft-fails", cell=number, error=error))
            )
        if not is_meant:
            self.notes.append(Message("draft-cell-fails", cell=number, error=error))
        kept = _before_failure(run, source)
        return kept + re.sub(r"(?m)^(?=.)", "# ", source[len(kept) :])


def _error(run: CellRun) -> str:
    error = f"{run.fault.name}: {run.fault.text}" if run.fault else run.ending.value
    return error.partition("\n")[0]


def _before_failure(run: CellRun, source: str) -> str:
    line = (run.fault and run.fault.line) or 0
    ends = [node.end_lineno or 0 for node in statements(source)]
    return "\n".join(source.split("\n")[: max((n for n in ends if n < line), default=0)])


def _last_shown(cell: Cell) -> ast.expr | None:
    """The one value that a cell works out and shows at its end."""
    nodes = [] if cell.source.lstrip().startswith("%") else statements(cell.source)
    if not nodes or len(shown := printed(nodes[-1])) != 1 or nodes[-1].col_offset:
        return None
    # The first rows of a table are a look at it, but those of a ranking are an answer.
    is_peek = called(shown[0]) in _PEEKS and "sort" not in ast.unparse(shown[0])
    return None if is_peek or isinstance(shown[0], ast.Name) else shown[0]


def _assigned(source: str) -> set[str]:
    nodes = [node for node in statements(source) if isinstance(node, ast.Assign)]
    return {target.id for node in nodes for target in node.targets if isinstance(target, ast.Name)}


def _is_plain_answer(steps: list[Step], name: str) -> bool:
    step = next((step for step in steps if name in step.names), None)
    return bool(
        step
        and step.value(name).get("kind") == "plain"
        and step.subjects == [name]
        and not any(step.facts[k] for k in ("plots", "writes", "draws"))
    )
