"""Drafts an assignment from a solved notebook.

One run surveys every value and notes how each function is called. Those that look like answers
become checks, and the rubric is then tried as grading will use it. Nothing is written before that.
"""

import json
import re
import tempfile
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.authoring.draft import calls
from autograder.authoring.draft.answers import Lesson
from autograder.authoring.draft.checks import Proposals
from autograder.authoring.draft.files import for_tests_only, nearby_files
from autograder.authoring.draft.markup import Markup, read_markup, without_tests
from autograder.authoring.draft.starter import blanked
from autograder.authoring.draft.steps import python_cells, steps_of
from autograder.authoring.draft.text import notebook_text, rubric_text
from autograder.authoring.verify import Verifier
from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.grading.cache import CachingRunner
from autograder.grading.reference import PATIENT, Reference
from autograder.grading.running import code_of
from autograder.grading.solution import Solution
from autograder.kernel.reader import without_outputs
from autograder.kernel.runner import LocalRunner
from autograder.messages import Language, Message, choose_language
from autograder.notebook import Notebook
from autograder.rubric.assignment import (
    RUBRIC_FILE,
    SOLUTION_FILE,
    STARTER_FILE,
    Assignment,
    load_notebook,
)
from autograder.rubric.problems import problem
from autograder.rubric.schema import Rubric, Variants
from autograder.runs import Cells, Ending, File, Probe, Runner, RunRequest, RunResult
from autograder.source import parse

_SOLVED = re.compile(r"(?i)[\W_]*(?:solved|solutions?|master|参考答案|答案)[\W_]*$")


@dataclass(frozen=True)
class Draft:
    folder: Path
    summary: str
    verified: bool


def draft(
    path: Path,
    course: Path,
    name: str | None = None,
    language: Language | None = None,
    *,
    sandbox: bool = True,
) -> Draft:
    with LocalRunner(sandbox=sandbox, private=[course / ".autograder"]) as runner:
        return draft_with(CachingRunner(runner), path, course, name, language)


def draft_with(
    runner: Runner, path: Path, course: Path, name: str | None, language: Language | None
) -> Draft:
    name = name or re.sub(r"\W+", "-", _SOLVED.sub("", path.stem)).strip("-") or "assignment"
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UserError(Message("draft-bad-name", name=name))
    folder, private = course / "assignments" / name, course / "reference" / name
    if taken := [place for place in (folder, private) if place.exists()]:
        raise UserError(Message("draft-exists", path=taken[0]))
    notebook, files = nearby_files(load_notebook(path), path.resolve().parent)
    originals = json.loads(without_outputs(path.read_bytes()))["cells"]
    originals = [cell if isinstance(cell, dict) else {} for cell in originals]
    markup = read_markup(notebook, [cell.get("metadata") for cell in originals])
    prose = "".join(cell.source for cell in notebook.prose)
    is_chinese = 10 * len(re.findall("[\u4e00-\u9fff]", prose)) > len(prose)
    language = choose_language(language, "zh" if is_chinese else None)

    drafter = _Drafter(runner, path, folder, notebook, files, markup, language)
    with tempfile.TemporaryDirectory(prefix="autograder-") as workspace:
        reference = drafter.settle(Path(workspace))
        findings = Verifier(reference, language).findings(1)
    rubric, notes = drafter.rubric(), [*drafter.proposals.notes, *drafter.proposals.unassigned()]
    write_atomic(private / SOLUTION_FILE, notebook_text(drafter.solution, originals))
    write_atomic(folder / STARTER_FILE, notebook_text(drafter.starter, originals))
    for file in drafter.files:
        write_atomic(folder / file.name, file.source.read_bytes())
    write_atomic(folder / RUBRIC_FILE, rubric_text(rubric, notes, language))

    if fixed := [check["id"] for check in rubric["check"] if check.get("constant")]:
        notes.append(Message("draft-constant", checks=fixed))
    if exposed := for_tests_only(drafter.files, notebook, markup):
        notes.append(Message("draft-test-files", files=exposed))
    written = Message(
        "draft-written",
        folder=folder,
        private=private,
        checks=[check["id"] for check in rubric["check"]],
        knobs=[knob["probe"] for knob in rubric["knob"]] or "-",
        files=[file.name for file in drafter.files[:10]] + ["…"] * (len(drafter.files) > 10) or "-",
    )
    shown = f'"{folder}"' if " " in str(folder) else folder
    lines = [written.text(language), *(f"! {note.text(language)}" for note in notes + findings)]
    lines.append(Message("draft-next", folder=shown).text(language))
    return Draft(folder, "\n".join(lines), not findings)


@dataclass
class _Drafter:
    runner: Runner
    path: Path
    folder: Path
    notebook: Notebook
    files: list[File]
    markup: Markup
    language: Language

    def __post_init__(self) -> None:
        self.solution = without_tests(self.notebook, self.markup)
        self.lesson = self._survey()
        self.lesson.head_reused_names()
        self.solution = without_tests(self.lesson.notebook, self.markup)
        self.starter = self._starter()
        self.hidden: dict[str, Any] = {}
        self.proposals = Proposals(self.lesson, self.starter)
        self.proposals.add_answers(
            lambda probes, seed: self._run(code_of(self.solution), probes, seed)
        )
        self.proposals.add_written(self.language)
        self.proposals.notes += [
            Message("draft-unparsed", cell=cell.number)
            for cell in python_cells(self.notebook)
            if parse(cell.source) is None
        ]

    def _run(self, cells: Cells, probes: list[Probe], seed: int = 0) -> RunResult:
        request = RunRequest(cells, tuple(probes), tuple(self.files), seed=seed, limits=PATIENT)
        return self.runner.run(request)

    def _survey(self) -> Lesson:
        steps = [step for step in steps_of(self.solution) if step.cell not in self.markup.tests]
        subjects = list(dict.fromkeys(subject for step in steps for subject in step.subjects))
        # With the teacher's tests, which may be all that calls a function.
        python = python_cells(self.notebook)
        cells = [
            (c.number, calls.recording(c) if c in python else c.source) for c in self.notebook.code
        ]
        survey = self._run(
            ((0, calls.RECORDER), *cells, (len(self.notebook.cells) + 1, calls.ASK)),
            [*map(Probe, subjects), *map(calls.recorded, filter(str.isidentifier, subjects))],
        )
        for cell in survey.cells:
            if cell.ending is not Ending.OK and cell.number not in self.markup.tests:
                error = f"{cell.fault.name}: {cell.fault.text}" if cell.fault else cell.ending
                cause = Message("draft-fails", cell=cell.number, error=error)
                raise UserError(problem(self.path, "", cause))
        # An import, or a library's own C code, opens files unseen.
        offered, self.files = (
            self.files,
            [f for f in self.files if f.name in survey.reached or f.name.endswith(".py")],
        )
        if self.files != offered and any(
            cell.ending is not Ending.OK for cell in self._run(code_of(self.solution), []).cells
        ):
            self.files = offered
        return Lesson(self.notebook, self.markup, steps, survey)

    def _starter(self) -> Notebook:
        cells, markup = [], self.markup
        for cell in (cell for cell in self.notebook.cells if cell.number in markup.starter):
            source = markup.starter[cell.number]
            if cell.number in markup.written:
                label = Message("draft-label", number=markup.written.index(cell.number) + 1)
                slot = Message("draft-slot", label=label).text(self.language)
                cell, source = replace(cell, kind="markdown"), f"{source.strip()}\n\n{slot}".strip()
            elif not markup.solutions and any(s.cell == cell.number for s in self.lesson.work):
                source = blanked(cell, self.lesson)
            if source.strip():
                cells.append(replace(cell, source=source))
        return Notebook(tuple(cells))

    def rubric(self) -> dict[str, Any]:
        answers = [proposal.answer for proposal in self.proposals.made if proposal.answer]
        if not answers:
            nothing = problem(self.path, "", Message("draft-nothing"))
            raise UserError(nothing, *self.proposals.notes)
        reads_data = any(not name.endswith(".py") for name in self.lesson.survey.reached)
        data = [] if reads_data else self.lesson.made_data(answers)
        title = re.match(r"\s*# +(.+)", next((cell.source for cell in self.starter.prose), ""))
        return {
            "format": 1,
            "title": title[1].strip() if title else self.folder.name,
            "language": self.language,
            "files": [file.name for file in self.files if not file.name.startswith("data/")],
            "hidden": self.hidden or {"variables": data},
            "check": list(self.proposals.tables()),
            "knob": [
                {"probe": name} | ({"above": 0} if value > 0 else {})
                for name, value in self.lesson.knobs(answers, data).items()
            ],
        }

    def _reference(self, workspace: Path) -> Reference:
        rubric = Rubric.model_validate(tomllib.loads(rubric_text(self.rubric(), [], "en")))
        assignment = Assignment(
            self.folder.name, self.folder, rubric, self.starter, tuple(self.files)
        )
        solution = Solution(assignment, self.solution, Variants(format=1))
        return Reference(solution, self.runner, workspace)

    def settle(self, workspace: Path) -> Reference:
        """Drops what the starter gives away, and marks what hidden data does not move."""
        try:
            reference = self._reference(workspace)
        except UserError:  # If hidden data was not the trouble, this raises again.
            self.hidden = {"enabled": False}
            reference = self._reference(workspace)
        earned = Verifier(reference, "en").grade(self.starter)
        free = {check.id for check in earned if not check.status.is_failure}
        proposals = sorted(self.proposals.made, key=lambda proposal: proposal.cell)
        for proposal, check in zip(proposals, reference.assignment.rubric.checks, strict=True):
            if proposal.answer and check.id in free:
                self.proposals.made.remove(proposal)
            elif proposal.answer and check.id not in reference.moving:
                proposal.table["constant"] = True
        return self._reference(workspace)
