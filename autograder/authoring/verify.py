"""Tests a rubric: it must reward the solution, refuse the starter, and catch each mistake."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from propcache import cached_property

from autograder.authoring.completion import completed
from autograder.authoring.examples import EXPECTED_FILE, Expectations, Expected
from autograder.authoring.harmless import harmless_changes
from autograder.authoring.measure import Measurer
from autograder.authoring.report import Progress, Report
from autograder.authoring.secrets import leaks
from autograder.checks.finding import Cause
from autograder.checks.test import TestCheck
from autograder.checks.value import ValueCheck
from autograder.checks.written import form_of, slots_of
from autograder.datafiles import column_names
from autograder.errors import UserError
from autograder.grading.cache import CachingRunner
from autograder.grading.handins import choose, trial_for
from autograder.grading.kept import kept_runs
from autograder.grading.reference import Reference
from autograder.grading.running import names_in
from autograder.grading.solution import load_solution
from autograder.grading.submission import grade_trial
from autograder.grading.trial import Trial
from autograder.intake import HandIn, collect
from autograder.kernel.runner import LocalRunner
from autograder.messages import Language, Message
from autograder.notebook import Notebook
from autograder.results import CheckResult, Status, SubmissionResult
from autograder.rubric.assignment import load_assignment
from autograder.rubric.problems import read_toml, suggestion
from autograder.rubric.schema import Mistake
from autograder.values.compare import Rule, same
from autograder.values.forms import as_numbers

_NOISE = Rule(rtol=1e-7, atol=1e-9)
_FLOAT32_STEPS = 8
"""A short calculation in float32 is off by about this many of its rounding steps."""


def verify(
    folder: Path,
    language: Language,
    *,
    jobs: int | None = None,
    slips: int | None = None,
    sandbox: bool = True,
    progress: Progress = lambda *_: None,
) -> Report:
    solution = load_solution(load_assignment(folder))
    with (
        LocalRunner(sandbox=sandbox, private=solution.assignment.private_paths) as host,
        tempfile.TemporaryDirectory(prefix="autograder-") as workspace,
    ):
        host.warm(cell.source for cell in solution.notebook.code)
        kept = kept_runs(solution.assignment.course, host)
        reference = Reference(solution, CachingRunner(host, kept=kept), Path(workspace), kept)
        return Verifier(reference, language).report(jobs or host.jobs, slips, progress)


@dataclass
class Verifier:
    reference: Reference
    language: Language

    def report(
        self, jobs: int, slips: int | None = None, progress: Progress = lambda *_: None
    ) -> Report:
        """`slips` is how many to try, beside emptying each function."""
        measurer, solution = Measurer(self.reference), self.reference.solution
        tests, edits = (
            self._tests(),
            measurer.edits(measurer.affordable if slips is None else slips),
        )
        changes = list(harmless_changes(solution.notebook))
        with ThreadPoolExecutor(jobs) as pool:
            found = [pool.submit(list, test()) for test in tests]
            tried = [pool.submit(measurer.slip, edit) for edit in edits]
            lost = [pool.submit(measurer.losses, change) for change in changes]
            every: list[Future[Any]] = [*found, *tried, *lost]
            try:
                for done, _ in enumerate(as_completed(every), 1):
                    progress(Message("verify-step"), done, len(every))
            finally:
                pool.shutdown(cancel_futures=True)
        unfair = {
            c.kind: each.result() for c, each in zip(changes, lost, strict=True) if each.result()
        }
        findings = [finding for each in found for finding in each.result()]
        return Report(findings, [each.result() for each in tried], unfair, list(self._remarks()))

    def findings(self, jobs: int) -> list[Message]:
        """Without the slips and the harmless changes, which take most of the time."""
        with ThreadPoolExecutor(jobs) as pool:
            return list(chain.from_iterable(pool.map(lambda test: list(test()), self._tests())))

    def _tests(self) -> list[Callable[[], Iterator[Message]]]:
        variants = self.reference.solution.variants
        return [
            self._solution,
            self._repeatable,
            self._starter,
            self._completion,
            partial(leaks, self.reference.solution),
            self._movement,
            self._float32,
            self._labels,
            self._kept_columns,
            *(partial(self._solution, (alternative.id,)) for alternative in variants.alternatives),
            *(partial(self._mistake, mistake) for mistake in variants.mistakes),
            *self._examples(),
        ]

    def _remarks(self) -> Iterator[Message]:
        tests = [c for c in self.reference.assignment.rubric.checks if isinstance(c, TestCheck)]
        if exposed := [check.id for check in tests if check.in_notebook and check.hidden]:
            yield Message("verify-exposed", checks=exposed)
        if free := [check.id for check in tests if check.id in self._free]:
            yield Message("verify-free-tests", checks=free)

    @cached_property
    def _free(self) -> list[str]:
        """The checks on which the untouched starter earns points."""
        causes = Measurer(self.reference).findings(self.reference.assignment.starter)
        return [name for name, found in causes if found.cause is Cause.RIGHT or found.share]

    def _completion(self) -> Iterator[Message]:
        assignment, solution = self.reference.assignment, self.reference.solution.notebook
        answers = names_in(check.subject for check in assignment.rubric.checks if check.subject)
        if (notebook := completed(assignment.starter, solution, answers)) != solution:
            for check in self.grade(notebook):
                if check.status is not Status.PASSED and not check.follows:
                    yield Message("verify-unwinnable", check=check.id, why=check.message)

    def grade(self, notebook: Notebook) -> list[CheckResult]:
        """The results of the checks on code."""
        reference = self.reference
        trial = Trial(
            reference.assignment, reference, reference.runner, notebook, reference.workspace
        )
        results = grade_trial(trial, self._blank(""), self.language).checks
        pairs = zip(reference.assignment.rubric.checks, results, strict=True)
        return [result for check, result in pairs if check.on_code]

    def _blank(self, file: str) -> SubmissionResult:
        points = self.reference.assignment.max_score
        return SubmissionResult(
            student=Path(file).stem, file=file, status="unreadable", score=None, max_score=points
        )

    @property
    def _values(self) -> list[ValueCheck]:
        return [c for c in self.reference.assignment.rubric.checks if isinstance(c, ValueCheck)]

    def _solution(self, variant: tuple[str, ...] = ()) -> Iterator[Message]:
        for check in self.grade(self.reference.solution.edited(variant)):
            if check.status is not Status.PASSED or check.follows:
                name = variant[0] if variant else self.reference.solution.path.name
                yield Message(
                    "verify-solution",
                    name=name,
                    check=check.id,
                    status=check.status,
                    why=check.message,
                )

    def _repeatable(self) -> Iterator[Message]:
        """Twice alike, and under another seed for whatever the solution leaves unseeded."""
        reference = self.reference
        again = reference.run(replace(reference.public, seed=1), ())
        for check in self._values:
            first, second = (reference.answers_in(run, check) for run in (reference.shown, again))
            if not check.setup and not (
                second and same(second[0].value, first[0].value, check.rule)
            ):
                yield Message("verify-unstable", check=check.id)

    def _starter(self) -> Iterator[Message]:
        """A teacher's test is worth what they made it worth, so there it is only remarked on."""
        for check in self.reference.assignment.rubric.checks:
            is_meant = isinstance(check, TestCheck) or getattr(check, "provided", False)
            if check.id in self._free and not is_meant:
                yield Message("verify-starter", check=check.id)

    def _movement(self) -> Iterator[Message]:
        for check in self.reference.should_move if self.reference.varied else ():
            if check.id not in self.reference.moving:
                yield Message("verify-still", check=check.id)

    def _float32(self) -> Iterator[Message]:
        for check in self._values:
            numbers = as_numbers(self.reference.answers(check, self.reference.public)[0].value)
            if numbers is None:
                continue
            fractions = numbers[np.isfinite(numbers) & (numbers != np.round(numbers))]
            error = 1 + _FLOAT32_STEPS * float(np.finfo(np.float32).eps)
            if not check.rule.close(fractions * error, fractions).all():
                yield Message("verify-tight", check=check.id)

    def _labels(self) -> Iterator[Message]:
        assignment = self.reference.assignment
        form = form_of(assignment.starter, assignment.lesson)
        for slot in slots_of(assignment.lesson):
            if not form.answer(slot):
                yield Message("verify-label", label=slot.labels[0])

    def _kept_columns(self) -> Iterator[Message]:
        assignment = self.reference.assignment
        if keep := assignment.rubric.hidden.keep:
            known = {name for file in assignment.files for name in column_names(file.source)}
            for name in (name for name in keep if name not in known):
                yield Message("verify-keep", name=name, suggestion=suggestion(name, known))

    def _mistake(self, mistake: Mistake) -> Iterator[Message]:
        reference = self.reference
        results = self.grade(reference.solution.edited((mistake.id,)))
        for check in self._values:
            right, wrong = (
                reference.answers(check, reference.public, v) for v in ((), (mistake.id,))
            )
            strict = replace(_NOISE, any_order=check.any_order)
            differs = wrong and not any(same(wrong[0].value, r.value, strict) for r in right)
            passes = differs and any(same(wrong[0].value, r.value, check.rule) for r in right)
            if passes and not any(result.status.is_failure for result in results):
                yield Message("verify-loose", check=check.id, mistake=mistake.id)
                return
        lost = [check for check in results if check.status.is_failure]
        if not lost:
            yield Message("verify-uncaught", mistake=mistake.id)
        elif all(check.mistake != mistake.id for check in lost):
            yield Message(
                "verify-unnamed", mistake=mistake.id, check=lost[0].id, why=lost[0].message
            )

    def _examples(self) -> Iterator[Callable[[], Iterator[Message]]]:
        folder = self.reference.assignment.examples_folder
        if not (folder / EXPECTED_FILE).exists():
            return
        expected = read_toml(folder / EXPECTED_FILE, Expectations).files
        handins = collect(folder, self.reference.workspace / "examples").handins
        if absent := sorted(expected.keys() - {handin.file for handin in handins}):
            yield lambda: iter([Message("verify-no-example", files=absent, folder=folder)])
        for handin in handins:
            yield partial(self._example, handin, expected.get(handin.file or "", Expected()))

    def _example(self, handin: HandIn, expected: Expected) -> Iterator[Message]:
        reference, result = self.reference, self._blank(handin.file or "")
        try:
            chosen = choose(handin.candidates, reference.assignment) if handin.candidates else None
        except UserError:
            chosen = None
        if chosen:
            trial = trial_for(
                *chosen, reference.assignment, reference, reference.runner, reference.workspace
            )
            result = grade_trial(trial, result, self.language)
        return expected.surprises(result)
