"""One draft in the making: its notebooks, files and checks."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.authoring.draft.answers import Answer
from autograder.authoring.draft.checks import Checks, Proposal
from autograder.authoring.draft.files import (
    named_in,
    nearby_files,
    solved_modules,
    text_of,
    typed_lines,
)
from autograder.authoring.draft.flow import ancestors
from autograder.authoring.draft.markers import TEXT_STUB
from autograder.authoring.draft.markup import TeachersTest, read_markup
from autograder.authoring.draft.record import find_record
from autograder.authoring.draft.source import Source
from autograder.authoring.draft.starter import anchor, blanked, with_names
from autograder.authoring.draft.steps import name_of, python_cells
from autograder.authoring.draft.tests import (
    ReadyTest,
    Tests,
    leaves_open,
    printing_tests,
    raising_tests,
)
from autograder.authoring.draft.text import notebook_text, rubric_text
from autograder.authoring.draft.values import Values, without_heading
from autograder.authoring.measure import Measurer
from autograder.authoring.report import Progress
from autograder.authoring.secrets import marked_public
from autograder.checks.finding import Cause
from autograder.checks.test import FILES_FOLDER, SEEDING_FILE, TESTS_FOLDER
from autograder.checks.test.runs import Subject
from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.grading.reference import PATIENT, Reference
from autograder.grading.running import code_of
from autograder.grading.solution import load_solution
from autograder.kernel.inside.graders import KEYBOARD_FILE
from autograder.kernel.reader import without_outputs
from autograder.messages import Language, Message
from autograder.notebook import Notebook
from autograder.rubric.assignment import (
    RUBRIC_FILE,
    SOLUTION_FILE,
    STARTER_FILE,
    file_at,
    load_assignment,
)
from autograder.rubric.problems import problem
from autograder.runs import Cells, Ending, File, Probe, Runner, RunRequest, RunResult
from autograder.source import names_read, parse

_MAX_RESULTS = 6
_MAX_LISTED = 10


@dataclass
class Drafter:
    runner: Runner
    path: Path
    folders: tuple[Path, Path]
    """The assignment's, and the reference's."""
    language: Language
    workspace: Path
    progress: Progress
    files: list[File] = field(default_factory=list)
    private_files: list[File] = field(default_factory=list)
    hidden: dict[str, Any] = field(default_factory=dict)

    def study(self, notebook: Notebook, handout: Notebook | None, *, confined: bool) -> None:
        self.progress(Message("draft-step-reading"), 0, 3)
        self._read(notebook, handout, confined)
        self.lesson, survey = self.source.survey()
        self.solution = self.source.solution()
        self._keep_needed_files(survey)
        self.progress(Message("draft-step-answers"), 1, 3)
        values = self._values()
        self.progress(Message("draft-step-tests"), 2, 3)
        self.checks = Checks(
            self.markup,
            self.solution,
            self.starter,
            values,
            self._tests(),
            self.language,
            not handout,
        )
        self.checks.find()
        self._add_experiment()
        if not self.checks.made:
            raise UserError(problem(self.path, "", Message("draft-nothing")), *self._remarks())

    def _read(self, notebook: Notebook, handout: Notebook | None, confined: bool) -> None:
        folder = self.path.resolve().parent
        notebook, self.files = nearby_files(notebook, folder, confined=confined)
        cells = json.loads(without_outputs(self.path.read_bytes()))["cells"]
        originals = {n: cell if isinstance(cell, dict) else {} for n, cell in enumerate(cells, 1)}
        self.markup = read_markup(notebook, [cell.get("metadata") for cell in originals.values()])
        self.source = Source(self.path, notebook, self.markup, handout, originals, self._run)
        for module in solved_modules(self.files, notebook):
            self.files.remove(module)
            self.source.add_module(module.name, text_of(module))
        if lines := typed_lines(self.source.version(self.markup.solution)):
            own = folder / KEYBOARD_FILE
            write_atomic(
                typed := self.workspace / KEYBOARD_FILE,
                own.read_bytes() if own.is_file() else "\n".join(lines) + "\n",
            )
            self.files = [f for f in self.files if f.name != KEYBOARD_FILE] + [
                file_at(KEYBOARD_FILE, typed)
            ]

    def _request(self, cells: Cells, probes: Sequence[Probe] = (), seed: int = 0) -> RunRequest:
        return RunRequest(
            cells, tuple(probes), tuple(self.files), seed=seed, limits=PATIENT, shared=True
        )

    def _run(self, cells: Cells, probes: Sequence[Probe], seed: int = 0) -> RunResult:
        return self.runner.run(self._request(cells, probes, seed))

    def _keep_needed_files(self, survey: RunResult) -> None:
        """Students get what the solution and the visible tests use. Hidden tests keep their own."""
        tests, offered = self.markup.tests, self.files
        shown = [cell.source for cell in self.solution.code] + [test.visible for test in tests]
        shown += [self.markup.starter.get(cell.number, "") for cell in self.source.notebook.code]
        named = named_in(offered, shown)
        modules = [file for file in named if file.name.endswith(".py")]
        visible = named_in(offered, [test.visible for test in tests])
        needed = {*survey.reached, KEYBOARD_FILE, *(file.name for file in modules + visible)}
        self.files = [file for file in offered if file.name in needed]
        hidden = named_in(offered, [test.code for test in tests])
        # A library's own C code opens files unseen.
        for more in (named, [file for file in offered if file not in hidden]):
            if any(
                cell.ending is not Ending.OK for cell in self._run(code_of(self.solution), []).cells
            ):
                self.files += [file for file in more if file not in self.files]
        self.private_files = [replace(f, is_data=False) for f in hidden if f not in self.files]

    def _values(self) -> Values:
        lesson, markup = self.lesson, self.markup
        # Where there are tests or marks for a question, they alone decide it.
        open_cells = {c for q in markup.questions if not (q.tests or q.is_manual) for c in q.cells}
        wanted = [a for a in lesson.answers if a.step.cell in open_cells or not markup.questions]
        self._all_answers, lesson.answers = (
            lesson.answers,
            [a for a in wanted if not self._is_left_to_tests(a)],
        )
        if not self.source.handout:
            for number in without_heading(self.source.version(markup.starter), lesson):
                markup.starter[number] = markup.solution[number] = (
                    f"#### {markup.starter[number].lstrip()}"
                )
            prose = {cell.number: markup.solution[cell.number] for cell in self.solution.prose}
            self.solution = self.source.version(
                {c.number: c.source for c in self.solution.cells} | prose
            )
        self.record = find_record(self.source.version(markup.starter))
        values = Values(lesson, self.solution, self._starter(set()), self._run)
        if lesson.answers:
            values.find()
        lesson.answers = [*self._all_answers]
        probes = (
            text for table in values.tables.values() for text in re.findall(r"\w+", str(table))
        )
        self.starter = self._starter(set(probes))
        if not markup.questions:
            markup.loose_tests += [
                *printing_tests(lesson, values.unchecked),
                *raising_tests(lesson),
            ]
        return values

    def _is_left_to_tests(self, answer: Answer) -> bool:
        """A test that allows many answers outranks the solution's one value."""
        tests = [test for test in self.markup.loose_tests if test.cell >= answer.step.cell]
        name = name_of(answer.subject)
        is_tested = any(name in names_read(test.code) for test in tests)
        is_typed_in = not answer.step.is_definition and not answer.step.reads - {"np"}
        return is_tested and (is_typed_in or answer.form == "class" or leaves_open(name, tests))

    def _starter(self, probed: set[str]) -> Notebook:
        if self.source.handout:
            return self.source.handout
        cells, markup, lesson = [], self.markup, self.lesson
        working = {step.cell for step in lesson.work}
        for cell in self.source.version(markup.starter).cells:
            text = cell.source
            if cell.number in markup.written:
                label = Message("draft-label", number=markup.written.index(cell.number) + 1)
                slot = Message("draft-slot", label=label).text(self.language)
                slot = TEXT_STUB if markup.questions else slot
                cell, text = replace(cell, kind="markdown"), f"{text.strip()}\n\n{slot}".strip()
            elif cell.number in markup.solved:
                own = [
                    a.subject
                    for a in self._all_answers
                    if a.step.cell == cell.number and a.subject.isidentifier() and a.form != "plot"
                ]
                text = with_names(
                    text, own, lesson.tasks[cell.number].text if cell.number in lesson.tasks else ""
                )
            elif cell.number in working and (lesson.given is None or cell.number < 1):
                text = blanked(replace(cell, source=markup.solution[cell.number]), lesson, probed)
            if self.record and cell.number in self.record.cells:
                text = self.record.emptied(text, self.language)
            if cell.number < 1:  # As a cell, it would overwrite the file that the student writes.
                first, _, code = text.partition("\n")
                asked = Message("draft-module", file=first.split()[-1]).text(self.language)
                cell, text = (
                    replace(cell, kind="markdown"),
                    f"{asked}\n\n```python\n{code.strip()}\n```",
                )
            if text.strip():
                cells.append(replace(cell, source=text))
        return Notebook(tuple(cells))

    def _tests(self) -> dict[TeachersTest, ReadyTest]:
        anchors = {}
        for test in self.markup.tests:
            first = test.cell + (test.cell not in self.source.only_tests)
            below = [cell for cell in self.solution.cells if cell.number >= first]
            anchors[test.cell] = anchor(below, self.starter, self.solution)
        subject = Subject(
            self.solution,
            self._request(code_of(self.solution)),
            self.runner.run,
            self.markup.seeding,
        )
        ready = Tests(
            self.markup, subject, self.starter, tuple(self.private_files), anchors
        ).ready()
        return dict(zip(self.markup.tests, ready, strict=True))

    def _add_experiment(self) -> None:
        lesson, self.experiment = self.lesson, {}
        answers = [proposal.answer for proposal in self.checks.made if proposal.answer]
        reads_data = any(
            step.facts.get("loads") or re.search(r"\b(?:load|fetch|make)_\w+\(", step.text)
            for step in lesson.steps
        )
        self.data = [] if reads_data else lesson.made_data(answers)
        self.knobs = lesson.knobs(answers, self.data)
        if not self.record:
            return
        texts = " ".join(
            c.source for c in self.starter.prose if 0 <= self.record.cells[1] - c.number <= 4
        )
        offered = [name for name in self.knobs if re.search(rf"\b{name}\b", texts)] or list(
            self.knobs
        )
        numbers = {
            n: None
            for step in lesson.steps
            for n in step.subjects
            if "number" in step.value(n) and (n in step.shown or n in {a.subject for a in answers})
        }
        results = [
            n for n in numbers if n not in self.knobs and ancestors([n], lesson.flow) & set(offered)
        ]
        if not results:
            self.checks.notes.append(Message("draft-no-knob", cell=self.record.cells[0]))
            return
        self.knobs = {name: self.knobs[name] for name in offered}
        self.experiment = self.record.table(results[-_MAX_RESULTS:])
        for table in self.record.checks(self.language):
            points = 0 if self.markup.questions else table["points"]
            self.checks.made.append(
                Proposal(self.record.cells[1], f"experiment {table['part']}", table, points)
            )

    def write(self, handout: Path | None) -> Reference:
        """Writes the draft, and corrects it by what grading makes of it."""
        folder, private = self.folders
        originals, starter = self.source.originals, self.starter
        write_atomic(private / SOLUTION_FILE, notebook_text(self._with_public_lines(), originals))
        write_atomic(
            folder / STARTER_FILE,
            without_outputs(handout.read_bytes()) if handout else notebook_text(starter, originals),
        )
        for place, files in ((folder, self.files), (private / FILES_FOLDER, self.private_files)):
            for file in files:
                write_atomic(place / file.name, file.source.read_bytes())
        if self.markup.seeding and self.markup.tests:
            write_atomic(private / SEEDING_FILE, self.markup.seeding + "\n")
        if not any(proposal.answer for proposal in self.checks.made):
            self.hidden = {"enabled": False}
        try:
            reference = self._reference()
        except UserError:  # If hidden data was not the trouble, this raises again.
            self.hidden = {"enabled": False}
            reference = self._reference()
        measurer, made = Measurer(reference), self.checks.made
        free = {
            name
            for name, found in measurer.findings(reference.assignment.starter)
            if found.cause is Cause.RIGHT
        }
        for proposal in made:
            if (
                proposal.answer
                and "probe" in proposal.table
                and proposal.id not in reference.moving
            ):
                proposal.table["constant"] = True
        # What the starter provides earns nothing, unless the teacher gave points for it.
        if not self.markup.questions and len(free) < len(made):
            made[:] = [proposal for proposal in made if proposal.id not in free]
        return self._reference()

    def _with_public_lines(self) -> Notebook:
        cells = (
            replace(c, source=marked_public(c.source, self.starter)) if c.kind == "code" else c
            for c in self.solution.cells
        )
        return replace(self.solution, cells=tuple(cells))

    def _reference(self) -> Reference:
        folder, private = self.folders
        title = re.match(
            r"\s*# +(.+)", next((c.source for c in self.starter.prose if c.number > 0), "")
        )
        rubric = {
            "format": 1,
            "title": title[1].strip() if title else folder.name,
            "language": self.language,
            "files": [file.name for file in self.files if not file.name.startswith("data/")],
            "hidden": self.hidden or {"variables": self.data},
            "experiment": self.experiment,
            "check": list(self.checks.tables()),
            "knob": [
                {"probe": name} | ({"above": 0} if least > 0 else {})
                for name, least in self.knobs.items()
            ],
        }
        write_atomic(folder / RUBRIC_FILE, rubric_text(rubric, [], self.language))
        for old in (private / TESTS_FOLDER).glob("[!_]*.py"):
            old.unlink()
        for proposal in (proposal for proposal in self.checks.made if proposal.hidden_code):
            write_atomic(
                private / TESTS_FOLDER / f"{proposal.id}.py",
                marked_public(proposal.hidden_code, self.starter) + "\n",
            )
        return Reference(load_solution(load_assignment(folder)), self.runner, self.workspace)

    def _remarks(self) -> list[Message]:
        markup, checks = self.markup, self.checks
        tested = {name for test in markup.tests for name in names_read(test.code)}
        covered = ancestors(tested, self.lesson.flow)
        notes = [
            why for answer, why in checks.values.unchecked.items() if answer.subject not in covered
        ]
        in_questions = {cell for question in markup.questions for cell in question.cells}
        for cell in sorted(markup.solved - in_questions) if markup.questions else ():
            if not any(step.names & covered for step in self.lesson.work if step.cell == cell):
                notes.append(Message("draft-no-points", cell=cell))
        cells = python_cells(self.solution)
        notes += [
            Message("draft-unparsed", cell=c.number) for c in cells if parse(c.source) is None
        ]
        return [*self.source.notes, *notes, *checks.notes]

    def notes(self) -> list[Message]:
        def listed(names: list[str]) -> list[str] | str:
            return names[:_MAX_LISTED] + ["…"] * (len(names) > _MAX_LISTED) or "-"

        made = self.checks.made
        written = Message(
            "draft-written",
            folder=self.folders[0],
            private=self.folders[1],
            points=f"{round(sum(proposal.points for proposal in made), 4):g}",
            checks=[proposal.id for proposal in made],
            knobs=listed(list(self.knobs)),
            files=listed([file.name for file in self.files]),
        )
        fixed = [
            proposal.id
            for proposal in made
            if proposal.table.get("constant")
            and proposal.answer
            and proposal.answer.form == "value"
        ]
        return [
            written,
            *self._remarks(),
            *([Message("draft-constant", checks=fixed)] if fixed else []),
        ]
