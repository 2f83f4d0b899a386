"""Writes a planned assignment, and corrects it by what grading makes of it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.authoring.draft.plan import Plan
from autograder.authoring.draft.text import notebook_text, rubric_text
from autograder.authoring.harmless import harmless_changes
from autograder.authoring.measure import Measurer
from autograder.authoring.secrets import marked_public
from autograder.checks.finding import Cause
from autograder.checks.test import FILES_FOLDER, SEEDING_FILE, TESTS_FOLDER
from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.grading.reference import Reference
from autograder.grading.solution import load_solution
from autograder.kernel.reader import without_outputs
from autograder.messages import Message
from autograder.rubric.assignment import RUBRIC_FILE, SOLUTION_FILE, STARTER_FILE, load_assignment
from autograder.runs import Runner

_MAX_LISTED = 10


@dataclass(frozen=True)
class Writer:
    plan: Plan
    folder: Path
    private: Path
    """The reference folder."""
    runner: Runner
    workspace: Path

    def write(self, handout: Path | None) -> Reference:
        self._write_files(handout)
        made, unvaried = self.plan.checks.made, {"enabled": False}
        values = [proposal for proposal in made if "probe" in proposal.table]
        hidden: dict[str, Any] = {"variables": self.plan.data} if values else unvaried
        try:
            reference = self._write_rubric(hidden)
        except UserError:  # If hidden data was not the trouble, this raises again.
            reference = self._write_rubric(hidden := unvaried)
        # On hidden data the clusters may not be clear, so that another seed finds others.
        changes = (
            c for c in harmless_changes(reference.solution.notebook) if c.kind == "numbering"
        )
        unsteady = {
            name
            for change in changes
            for name, found in Measurer(reference).findings(change.notebook)
            if found.cause in (Cause.PASTED, Cause.UNCONFIRMED)
        }
        for proposal in values:
            proposal.table["constant"] = (
                proposal.id in unsteady or proposal.id not in reference.moving
            )
        # What the starter provides earns nothing, unless the teacher gave points for it.
        if not self.plan.source.markup.questions:
            findings = Measurer(reference).findings(reference.assignment.starter)
            free = {name for name, found in findings if found.cause is Cause.RIGHT}
            made[:] = [proposal for proposal in made if proposal.id not in free] or made
        return self._write_rubric(hidden)

    def _write_files(self, handout: Path | None) -> None:
        plan, starter = self.plan, self.plan.checks.starter
        markup, originals, solution = (
            plan.source.markup,
            plan.source.originals,
            plan.checks.solution,
        )
        cells = (
            replace(cell, source=marked_public(cell.source, starter))
            if cell.kind == "code"
            else cell
            for cell in solution.cells
        )
        write_atomic(
            self.private / SOLUTION_FILE,
            notebook_text(replace(solution, cells=tuple(cells)), originals),
        )
        text = (
            without_outputs(handout.read_bytes()) if handout else notebook_text(starter, originals)
        )
        write_atomic(self.folder / STARTER_FILE, text)
        for place, files in (
            (self.folder, plan.files),
            (self.private / FILES_FOLDER, plan.private_files),
        ):
            for file in files:
                write_atomic(place / file.name, file.source.read_bytes())
        if markup.seeding and markup.tests:
            write_atomic(self.private / SEEDING_FILE, markup.seeding + "\n")

    def _write_rubric(self, hidden: dict[str, Any]) -> Reference:
        plan, checks = self.plan, self.plan.checks
        first = next((cell.source for cell in checks.starter.prose if cell.number > 0), "")
        title = re.match(r"\s*# +(.+)", first)
        rubric = {
            "format": 1,
            "title": title[1].strip() if title else self.folder.name,
            "language": checks.language,
            "files": [file.name for file in plan.files if not file.name.startswith("data/")],
            "hidden": hidden,
            "experiment": plan.experiment,
            "check": list(checks.tables()),
            "knob": [
                {"probe": name, "above": 0} if least > 0 else {"probe": name}
                for name, least in plan.knobs.items()
            ],
        }
        write_atomic(self.folder / RUBRIC_FILE, rubric_text(rubric, checks.language))
        for old in (self.private / TESTS_FOLDER).glob("[!_]*.py"):
            old.unlink()
        for proposal in (proposal for proposal in checks.made if proposal.hidden_code):
            code = marked_public(proposal.hidden_code, checks.starter)
            write_atomic(self.private / TESTS_FOLDER / f"{proposal.id}.py", code + "\n")
        return Reference(load_solution(load_assignment(self.folder)), self.runner, self.workspace)

    def notes(self) -> list[Message]:
        def listed(names: list[str]) -> list[str] | str:
            return names[:_MAX_LISTED] + ["…"] * (len(names) > _MAX_LISTED) or "-"

        made = self.plan.checks.made
        written = Message(
            "draft-written",
            folder=self.folder,
            private=self.private,
            points=f"{round(sum(proposal.points for proposal in made), 4):g}",
            checks=[proposal.id for proposal in made],
            knobs=listed(list(self.plan.knobs)),
            files=listed([file.name for file in self.plan.files]),
        )
        fixed = [
            p.id for p in made if p.table.get("constant") and p.answer and p.answer.form == "value"
        ]
        return [
            written,
            *self.plan.remarks,
            *[Message("draft-constant", checks=fixed)] * bool(fixed),
        ]
