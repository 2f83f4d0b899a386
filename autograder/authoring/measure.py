"""Measures a rubric: slips in the solution should lose points, and harmless changes should not."""

import copy
import difflib
import math
import random
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from typing import Literal

from propcache import cached_property

from autograder.authoring.harmless import Harmless
from autograder.checks.finding import Cause, Finding
from autograder.checks.manual import ManualCheck
from autograder.checks.test import TestCheck
from autograder.grading.judge import judge
from autograder.grading.observed import Observed
from autograder.grading.reference import Reference
from autograder.grading.running import code_of, request_for
from autograder.grading.slips.common import common_edits
from autograder.grading.slips.edits import Edit, edited, work_in
from autograder.grading.slips.plain import EMPTIED, plain_edits
from autograder.grading.trial import Trial
from autograder.notebook import Notebook
from autograder.runs import Ending, Probe, RunResult
from autograder.values.compare import Rule, same
from autograder.values.contents import is_plain
from autograder.values.model import Value

Fate = Literal["caught", "review", "survives", "raises", "no effect"]

_UNCHANGED = Rule(rtol=1e-7, atol=0)
_LOSES = (Cause.WRONG, Cause.PASTED, Cause.MISSING, Cause.UNWRITTEN, Cause.RAISED, Cause.LIMIT)
_FEWEST_SLIPS, _MOST_SLIPS = 6, 24
_QUICK_S = 0.75
_LEAST_CPU_S = 2.0


@dataclass(frozen=True)
class Slip:
    kind: str
    fate: Fate
    cell: int
    diff: tuple[str, ...]
    """The lines that go, after `-`, and those that come, after `+`."""


@dataclass
class Measurer:
    reference: Reference

    @property
    def affordable(self) -> int:
        """How many slips to try unless told: half as many for each doubling of a slow solution."""
        runs = 3 if self._tests else 1
        times = max(1.0, runs * sum(cell.cpu_s for cell in self.reference.shown.cells) / _QUICK_S)
        return max(_FEWEST_SLIPS, _MOST_SLIPS >> int(math.log2(times)))

    @property
    def _tests(self) -> set[str]:
        return {c.id for c in self.reference.assignment.rubric.checks if isinstance(c, TestCheck)}

    def edits(self, count: int) -> list[Edit]:
        """Each function emptied, and a sample of the other slips that is the same every time."""
        solution, assignment = self.reference.solution.notebook, self.reference.assignment
        by_hand = {
            cell.number
            for check in assignment.rubric.checks
            if isinstance(check, ManualCheck)
            for cell in check.cells_in(solution) or ()
        }
        work = [s for s in work_in(solution, assignment.starter) if s.cell.number not in by_hand]
        every = list(
            {e.changes: e for e in (*plain_edits(work), *common_edits(solution, work))}.values()
        )
        others = [edit for edit in every if edit.kind != EMPTIED]
        sample = random.Random(0).sample(others, min(count, len(others)))
        return [edit for edit in every if edit.kind == EMPTIED and count] + sample

    def slip(self, edit: Edit) -> Slip:
        solution = self.reference.solution.notebook
        notebook = edited(solution, edit)
        pairs = [(a, b) for a, b in zip(solution.cells, notebook.cells, strict=True) if a != b]
        lines = (difflib.ndiff(a.source.split("\n"), b.source.split("\n")) for a, b in pairs)
        diff = tuple(
            f"{line[0]} {line[1:].strip()}" for each in lines for line in each if line[0] in "+-"
        )
        return Slip(edit.kind, self._fate(notebook, edit), edit.changes[0].cell, diff)

    def _fate(self, notebook: Notebook, edit: Edit) -> Fate:
        observed = self._observed(notebook, self._impatient)
        failed = (cell.ending is not Ending.OK for cell in observed.public.cells)
        # It shows itself to the student, and says nothing about the rubric.
        if edit.kind != EMPTIED and (observed.trial.mending.passed_over or any(failed)):
            return "raises"
        causes = set()
        for _, finding in self._judged(observed):
            if finding.cause in _LOSES:
                return "caught"
            causes.add(finding.cause)
        if causes - {Cause.RIGHT}:
            return "review"
        if edit.kind == EMPTIED:
            return "survives"
        run = self._run(notebook)
        ends = ((run.last(probe), seen) for probe, seen in self._results.items())
        is_same = all(new and same(new.value, old, _UNCHANGED) for new, old in ends)
        is_same &= self._printed <= _printed_in(run)
        return "no effect" if is_same else "survives"

    def findings(self, notebook: Notebook) -> Iterator[tuple[str, Finding]]:
        """What each check on code finds. Who is charged for it does not matter here."""
        return self._judged(self._observed(notebook, self.reference))

    def _observed(self, notebook: Notebook, key: Reference) -> Observed:
        return Observed(
            Trial(key.assignment, key, key.runner, notebook, key.workspace, shown=False)
        )

    def _judged(
        self, observed: Observed, without: Set[str] = frozenset()
    ) -> Iterator[tuple[str, Finding]]:
        every = [c for c in observed.lesson.checks if c.on_code and c.id not in without]
        checks = [check for check in every if check.points] or every
        # Drawing is slow, and is left until no other check has settled the matter.
        drawing = replace(observed, needs_outputs=True)
        for check in sorted(checks, key=lambda check: check.reads_outputs):
            yield check.id, judge(check, drawing if check.reads_outputs else observed)

    @cached_property
    def _impatient(self) -> Reference:
        """A slip that never ends is not worth the wait that a student's notebook gets."""
        key, limits = copy.copy(self.reference), self.reference.limits
        key.limits = replace(limits, cell_cpu_s=max(_LEAST_CPU_S, limits.cell_cpu_s / 4))
        return key

    def losses(self, change: Harmless) -> list[str]:
        """A teacher's own test is as strict as they made it, and no key loosens it."""
        findings = self._judged(self._observed(change.notebook, self.reference), self._tests)
        return [name for name, found in findings if found.cause in _LOSES]

    def _run(self, notebook: Notebook, seed: int = 0) -> RunResult:
        reference = self.reference
        probes = tuple(Probe(name) for name in reference.shown.names if name.isidentifier())
        request = request_for(code_of(notebook), probes, replace(reference.public, seed=seed))
        request = replace(request, limits=reference.limits, shown=True, pictures=False)
        return reference.runner.run(request)

    @cached_property
    def _under_two_seeds(self) -> tuple[RunResult, RunResult]:
        solution = self.reference.solution.notebook
        return self._run(solution, 0), self._run(solution, 1)

    @cached_property
    def _printed(self) -> set[tuple[int, str]]:
        """What the solution prints in every run. A function's result may be nowhere else."""
        first, second = self._under_two_seeds
        return _printed_in(first) & _printed_in(second)

    @cached_property
    def _results(self) -> dict[Probe, Value]:
        """The solution's variables that have a plain value, and the same one in every run."""
        first, second = self._under_two_seeds
        ends = ((p, first.last(p), second.last(p)) for p in map(Probe, first.names))
        return {
            p: a.value for p, a, b in ends if a and b and a.wire == b.wire and is_plain(a.value)
        }


def _printed_in(run: RunResult) -> set[tuple[int, str]]:
    return {
        (cell.number, "".join(each.data for each in cell.outputs if each.kind == "stdout"))
        for cell in run.cells
    }
