"""An assignment's private half, loaded from its reference folder."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.datafiles import Table, numbers_in
from autograder.errors import UserError
from autograder.grading.key import Variant
from autograder.grading.sections import section_cells
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.rubric.assignment import RUBRIC_FILE, Assignment, load_notebook, probes_of
from autograder.rubric.problems import problem, read_toml
from autograder.rubric.schema import Check, ScoreCheck, ValueCheck, Variants
from autograder.source import ancestors, bound_by, data_flow, notebook_names, parse
from autograder.values.model import Value

MISTAKES_FILE = "mistakes.toml"


@dataclass(frozen=True)
class Solution:
    assignment: Assignment
    notebook: Notebook
    variants: Variants

    @property
    def path(self) -> Path:
        return self.assignment.solution_path

    def edited(self, variant: Variant) -> Notebook:
        edits = {e.id: e.edits for e in self.variants.mistakes + self.variants.alternatives}
        cells = self.notebook.cells
        for old, new in (edit for name in variant for edit in edits[name]):
            cells = tuple(
                replace(c, source=c.source.replace(old, new)) if c.kind == "code" else c
                for c in cells
            )
        return replace(self.notebook, cells=cells)

    def section(self, check: Check) -> set[int] | None:
        if isinstance(check, ValueCheck) and check.section:
            return section_cells(self.notebook, self.assignment.starter, check.section)
        return None

    def labels(self, check: ScoreCheck) -> Value:
        table = Table((self.assignment.reference_folder / check.labels).read_bytes(), "\t;,")
        cells = [cell.strip() for cell in table.column(-1)]
        numbers = numbers_in(cells)
        return numbers if all(numbers == numbers) else list[Value](cells)

    def upstream(self) -> dict[str, tuple[str, ...]]:
        """For each check, the earlier checks on something that its value is made from."""
        flow = data_flow(cell.source for cell in self.notebook.code)
        for together in self._made_together():
            for name in together:
                flow.setdefault(name, set()).update(together)
        subjects: dict[str, frozenset[str]] = {}
        found = {}
        for check in self.assignment.rubric.checks:
            probes = probes_of(check)
            names = [notebook_names(p.expression, p.setup) for p in probes]
            made_from = ancestors(frozenset().union(*names), flow)
            found[check.id] = tuple(i for i, subject in subjects.items() if subject & made_from)
            if names:
                subjects[check.id] = names[0] & flow.keys()
        return found

    def _made_together(self) -> Iterator[frozenset[str]]:
        """The results of one call: if a split's test part is wrong, so is the rest."""
        for tree in filter(None, (parse(cell.source) for cell in self.notebook.code)):
            for statement in tree.body:
                if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Call):
                    yield bound_by(statement)

    def problem(self, check: Check | str, cause: Message) -> Message:
        place = check if isinstance(check, str) else f'check "{check.id}"'
        return problem(self.assignment.folder / RUBRIC_FILE, place, cause)

    def _problems(self) -> Iterator[Message]:
        path = self.assignment.reference_folder / MISTAKES_FILE
        ids: set[str] = set()
        for edited in self.variants.mistakes + self.variants.alternatives:
            if edited.id in ids:
                yield problem(path, f'"{edited.id}"', Message("rubric-repeated-id"))
            ids.add(edited.id)
            code = "\0".join(cell.source for cell in self.notebook.code)
            for old, new in edited.edits:
                if not old or old not in code:
                    yield problem(
                        path, f'"{edited.id}"', Message("rubric-edit-not-found", text=old)
                    )
                code = code.replace(old, new)
        for check in self.assignment.rubric.checks:
            if self.section(check) == set():
                yield self.problem(check, Message("rubric-no-section"))
            if isinstance(check, ScoreCheck) and not (path.parent / check.labels).is_file():
                yield self.problem(
                    check, Message("rubric-no-file", path=path.parent / check.labels)
                )


def load_solution(assignment: Assignment) -> Solution:
    path = assignment.solution_path
    if not path.is_file():
        raise UserError(Message("rubric-no-solution", path=path))
    declared = assignment.reference_folder / MISTAKES_FILE
    variants = read_toml(declared, Variants) if declared.exists() else Variants(format=1)
    solution = Solution(assignment, load_notebook(path), variants)
    if problems := list(solution._problems()):
        raise UserError(*problems)
    return solution
