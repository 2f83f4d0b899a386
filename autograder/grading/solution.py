"""An assignment's private half, loaded from its reference folder."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from propcache import cached_property

from autograder.checks.base import Check
from autograder.checks.finding import Variant
from autograder.errors import UserError
from autograder.flow import Flow, Link, Step, flow_of
from autograder.grading.running import names_in
from autograder.grading.sections import section_cells
from autograder.grading.slips import common_mistakes
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.rubric.assignment import RUBRIC_FILE, Assignment, load_notebook
from autograder.rubric.problems import problem, read_toml
from autograder.rubric.schema import Mistake, Variants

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
        # A common mistake replaces whole cells as the solution has them, so it goes first.
        names = sorted(variant, key=edits.__contains__)
        for old, new in (e for n in names for e in edits.get(n) or self.common_mistakes[n].edits):
            cells = tuple(
                replace(c, source=c.source.replace(old, new)) if c.kind == "code" else c
                for c in cells
            )
        return replace(self.notebook, cells=cells)

    @cached_property
    def common_mistakes(self) -> dict[str, Mistake]:
        made = common_mistakes(self.notebook, self.assignment.starter)
        return {mistake.id: mistake for mistake in made}

    @property
    def all_mistakes(self) -> tuple[Mistake, ...]:
        """The declared ones, and the common ones under the id that results give them."""
        return (*map(self.common_mistake, self.common_mistakes), *self.variants.mistakes)

    def common_mistake(self, name: str) -> Mistake:
        return self.common_mistakes[name].model_copy(update={"id": name.partition(".")[0]})

    def section(self, check: Check) -> set[int] | None:
        if check.headings:
            return section_cells(self.notebook, self.assignment.starter, check.headings)
        return None

    def flow(self, variant: Variant = ()) -> Flow:
        return flow_of(self.edited(variant))

    def feeders(self, check: Check, variant: Variant = ()) -> tuple[Step, ...]:
        last_cell = max(self.section(check) or (), default=None)
        return self.flow(variant).feeders(names_in(check.probes.values()), last_cell)

    @cached_property
    def upstream(self) -> dict[str, tuple[str, ...]]:
        checks = [check for check in self.assignment.rubric.checks if check.subject]
        feeders = {check.id: self.feeders(check) for check in checks}
        last = {name: steps[-1] for name, steps in feeders.items() if steps}
        return {
            name: tuple(other for other, step in last.items() if step in earlier)
            for name, steps in feeders.items()
            for earlier in [set(steps[:-1])]
        }

    @cached_property
    def links(self) -> dict[str, frozenset[Link]]:
        checks, flow = self.assignment.rubric.checks, self.flow()
        return {c.id: flow.links(names_in([c.subject])) for c in checks if c.subject}

    @cached_property
    def parameters(self) -> dict[str, tuple[str, ...]]:
        return {
            node.name: tuple(parameter.arg for parameter in node.args.posonlyargs + node.args.args)
            for step in self.flow().steps
            for node in step.nodes
            if isinstance(node, ast.FunctionDef) and node.name in self.assignment.lesson.names
        }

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
            for file in (path.parent / name for name in check.private_files):
                if not file.is_file():
                    yield self.problem(check, Message("rubric-no-file", path=file))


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
