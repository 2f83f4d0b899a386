"""One submission being graded. This is the only place that starts runs of a student's code."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from pathlib import Path

from propcache import cached_property

from autograder.flow import Step
from autograder.grading.failures import Failures
from autograder.grading.key import AnswerKey
from autograder.grading.obstacles import Mending, Wrap, mended
from autograder.grading.running import request_for, run_in_full
from autograder.notebook import Notebook
from autograder.rubric.assignment import Assignment
from autograder.runs import CellRun, File, Probe, Repair, Runner, RunRequest, RunResult, Scenario


@dataclass(eq=False)
class Trial:
    assignment: Assignment
    key: AnswerKey
    runner: Runner
    notebook: Notebook
    workspace: Path
    """For data files that its scenarios need."""
    own_files: tuple[File, ...] = ()
    copies: tuple[tuple[str, str], ...] = ()
    """Where the student keeps a copy of an assignment file, and that file's name."""
    earlier: tuple[Notebook, ...] = ()
    """Earlier versions of the notebook, oldest first."""
    shown: bool = True
    """A report will show its run on public data."""
    wraps: tuple[Wrap, ...] = ()
    """Expressions that are to behave as they did on an older library."""
    _runs: dict[RunRequest, RunResult] = field(default_factory=dict)

    @cached_property
    def mending(self) -> Mending:
        def attempt(mending: Mending) -> tuple[RunResult, Failures]:
            result = self._public(mending)
            return result, self.failures_in(result, mending.passed_over)

        return mended(self.notebook, attempt, self.wraps)

    @property
    def public(self) -> RunResult:
        """The notebook on public data: the only run that a report may quote."""
        return self._public(self.mending)

    def _public(self, mending: Mending) -> RunResult:
        probes = self.assignment.probes
        return self.run(self.request(mending, self.key.public, probes, shown=self.shown))

    def run(self, request: RunRequest) -> RunResult:
        if request not in self._runs:
            self._runs[request] = run_in_full(self.runner, request)
        return self._runs[request]

    def failures_in(self, run: RunResult, passed_over: dict[Step, CellRun]) -> Failures:
        return Failures(self.notebook, self.assignment.lesson, self.key.limits, run, passed_over)

    def request(
        self,
        mending: Mending,
        scenario: Scenario,
        probes: tuple[Probe, ...],
        *,
        shown: bool,
        repairs: tuple[Repair, ...] = (),
        restored: Set[Step] = frozenset(),
    ) -> RunRequest:
        """`restored` are statements that ran away, and get another turn after a repair."""
        given = {file.name: file for file in scenario.files}
        copies = tuple(replace(given[original], name=name) for name, original in self.copies)
        files = {file.name: file for file in scenario.files + copies + self.own_files}
        passes = (Repair(step.cell, step.line) for step in mending.passable)
        by_place = {(repair.cell, repair.line): repair for repair in (*passes, *repairs)}
        for_the_report = self.key.public, self.assignment.probes
        return replace(
            request_for(mending.cells(restored), probes, scenario),
            files=tuple(files.values()),
            shown=shown,
            pictures=self.shown and not repairs and (scenario, probes) == for_the_report,
            limits=self.key.limits,
            repairs=tuple(by_place[place] for place in sorted(by_place)),
        )
