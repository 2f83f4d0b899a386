"""Studies a teacher's notebook, and plans the assignment: its notebooks, files and checks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from autograder.authoring.draft.answers import Answer
from autograder.authoring.draft.checks import Checks, Proposal
from autograder.authoring.draft.files import (
    keyboard_file,
    nearby_files,
    solved_modules,
    sorted_files,
    text_of,
)
from autograder.authoring.draft.markup import Markup, TeachersTest
from autograder.authoring.draft.record import Record, find_record
from autograder.authoring.draft.remarks import remarks
from autograder.authoring.draft.source import Source, read_source
from autograder.authoring.draft.starter import anchor, starter_of
from autograder.authoring.draft.steps import name_of
from autograder.authoring.draft.tests import (
    ReadyTest,
    Tests,
    leaves_open,
    printing_tests,
    raising_tests,
)
from autograder.authoring.draft.values import Values, without_heading
from autograder.authoring.report import Progress
from autograder.checks.test.runs import Subject
from autograder.errors import UserError
from autograder.grading.reference import PATIENT
from autograder.grading.running import code_of
from autograder.messages import Language, Message
from autograder.notebook import Notebook
from autograder.rubric.problems import problem
from autograder.runs import Cells, Ending, File, Probe, Runner, RunRequest, RunResult
from autograder.source import names_read

_STAGES = 3


@dataclass(frozen=True)
class Plan:
    source: Source
    checks: Checks
    files: list[File]
    private_files: list[File]
    """Those that only hidden tests use."""
    data: list[str]
    """The variables that hidden data replaces."""
    knobs: dict[str, float]
    """Each with its least value."""
    experiment: dict[str, Any]
    remarks: list[Message]


@dataclass
class Planner:
    runner: Runner
    language: Language
    workspace: Path
    progress: Progress
    files: tuple[File, ...] = ()

    def plan(
        self, path: Path, notebook: Notebook, handout: Notebook | None, confined: bool
    ) -> Plan:
        self.progress(Message("draft-step-reading"), 0, _STAGES)
        source = self._read(path, notebook, handout, confined)
        markup, (lesson, survey) = source.markup, source.survey()
        wanted = [answer for answer in lesson.answers if _needs_a_check(answer, markup)]
        wanted = [a for a in wanted if a.step.cell not in source.cut or a.step.is_definition]
        for number in () if handout else without_heading(source.shown, lesson, wanted):
            heading = f"#### {markup.starter[number].lstrip()}"
            markup.starter[number] = markup.solution[number] = heading
        solution = source.solution()
        public, private = sorted_files(list(self.files), markup, solution, survey, self._runs_with)
        self.files = tuple(public)

        self.progress(Message("draft-step-answers"), 1, _STAGES)
        record = find_record(handout or source.shown)
        starter = handout or starter_of(source, lesson, record, set(), self.language)
        values = Values(lesson, wanted, solution, starter, self._run)
        values.find()
        probed = set(re.findall(r"\w+", str(list(values.tables.values()))))
        starter = handout or starter_of(source, lesson, record, probed, self.language)

        self.progress(Message("draft-step-tests"), 2, _STAGES)
        if not markup.questions:
            markup.loose_tests += [
                *printing_tests(lesson, values.unchecked),
                *raising_tests(lesson),
            ]
        tests = self._tests(source, solution, starter, private)
        checks = Checks(markup, solution, starter, values, tests, self.language, not handout)
        checks.find()
        answers = [proposal.answer for proposal in checks.made if proposal.answer]
        data = lesson.made_data(answers)
        knobs, experiment = self._experiment(record, checks, lesson.knobs(answers, data))
        notes = remarks(source, checks)
        if not checks.made:
            raise UserError(problem(path, "", Message("draft-nothing")), *notes)
        return Plan(source, checks, public, private, data, knobs, experiment, notes)

    def _read(
        self, path: Path, notebook: Notebook, handout: Notebook | None, confined: bool
    ) -> Source:
        folder = path.resolve().parent
        notebook, files = nearby_files(notebook, folder, confined=confined)
        source = read_source(path, notebook, handout, self._run)
        for module in solved_modules(files, notebook):
            files.remove(module)
            source.add_module(module.name, text_of(module))
        typed = keyboard_file(source.version(source.markup.solution), folder, self.workspace)
        self.files = tuple({file.name: file for file in (*files, *typed)}.values())
        return source

    def _request(self, cells: Cells, probes: Sequence[Probe] = (), seed: int = 0) -> RunRequest:
        return RunRequest(cells, tuple(probes), self.files, seed=seed, limits=PATIENT, shared=True)

    def _run(self, cells: Cells, probes: Sequence[Probe], seed: int = 0) -> RunResult:
        return self.runner.run(self._request(cells, probes, seed))

    def _runs_with(self, solution: Notebook, files: list[File]) -> bool:
        run = self.runner.run(replace(self._request(code_of(solution)), files=tuple(files)))
        return all(cell.ending is Ending.OK for cell in run.cells)

    def _tests(
        self, source: Source, solution: Notebook, starter: Notebook, private: list[File]
    ) -> dict[TeachersTest, ReadyTest]:
        markup, anchors = source.markup, {}
        for test in markup.tests:
            first = test.cell + (test.cell not in source.only_tests)
            below = [cell for cell in solution.cells if cell.number >= first]
            anchors[test.cell] = anchor(below, starter, solution)
        subject = Subject(
            solution, self._request(code_of(solution)), self.runner.run, markup.seeding
        )
        ready = Tests(markup, subject, starter, tuple(private), anchors).ready()
        return dict(zip(markup.tests, ready, strict=True))

    def _experiment(
        self, record: Record | None, checks: Checks, knobs: dict[str, float]
    ) -> tuple[dict[str, float], dict[str, Any]]:
        """Adds its checks, and gives the knobs that it offers and its table."""
        if not record:
            return knobs, {}
        offered = record.offered(list(knobs), checks.starter)
        if not (table := record.table(checks.values.lesson, offered)):
            checks.notes.append(Message("draft-no-knob", cell=record.cells[0]))
            return knobs, {}
        last = checks.solution.cells[-1].number
        for check in record.checks(self.language):
            # Where the teacher has stated the points, none are added to them.
            points = 0 if checks.markup.questions else check["points"]
            checks.made.append(Proposal(last, f"experiment {check['part']}", check, points))
        return {name: knobs[name] for name in offered}, table


def _needs_a_check(answer: Answer, markup: Markup) -> bool:
    """A question's tests or marks decide it, and a test that allows many answers outranks one."""
    if markup.questions:
        untested = (q for q in markup.questions if not (q.tests or q.is_manual))
        return any(answer.step.cell in question.cells for question in untested)
    tests = [test for test in markup.loose_tests if test.cell >= answer.step.cell]
    name = name_of(answer.subject)
    if not any(name in names_read(test.code) for test in tests):
        return True
    is_typed_in = not answer.step.is_definition and not answer.step.reads - {"np"}
    return not (is_typed_in or answer.form == "class" or leaves_open(name, tests))
