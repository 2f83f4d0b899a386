"""The check that a test of the teacher's own passes on the student's notebook."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal

from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.finding import Cause, Finding, found
from autograder.checks.test.runs import (
    Key,
    Outcome,
    Subject,
    Test,
    keys_for,
    run_openly,
    run_tests,
    shadowed_builtins,
    statements_of,
)
from autograder.files import decode_text
from autograder.flow import flow_of
from autograder.messages import Message
from autograder.runs import Probe, RunResult
from autograder.source import names_bound, syntax_tree

TESTS_FOLDER = "tests"
"""In the reference folder. It holds `<check id>.py` for each hidden test, and these two."""
SEEDING_FILE = f"{TESTS_FOLDER}/_before_each_cell.py"
FILES_FOLDER = f"{TESTS_FOLDER}/files"
_SELF_CHECK_LIMIT_S = 32.0


class TestCheck(Check):
    kind: Literal["test"]
    code: str = ""
    """Statements, or examples as doctest has them. Students can read it, and self-check runs it."""
    hidden: bool = False
    """Grading runs the check's file in place of `code`."""
    before: str = ""
    """A line of the cell before which it runs."""
    in_notebook: bool = False
    partial: bool = False
    """Its last expression is the points earned."""

    # Two tests of one function are worth what the teacher made them worth.
    can_follow: ClassVar[bool] = False

    @property
    def probes(self) -> dict[str, Probe]:
        return {}

    @property
    def private_files(self) -> tuple[str, ...]:
        return (f"{TESTS_FOLDER}/{self.id}.py",) if self.hidden else ()

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        if not (self.code.strip() or self.hidden):
            yield Message("test-empty")
        yield from _syntax_problems(self.code)
        holders = sum(self.before in cell.source for cell in lesson.starter.cells)
        if self.before and holders != 1:
            yield Message("test-no-place", text=self.before, count=holders)

    def misfits(self, solution: RunResult, reference_folder: Path) -> Iterator[Message]:
        for name in self.private_files:
            yield from _syntax_problems(_text(reference_folder / name))

    def judge(self, evidence: Evidence) -> Finding:
        visible = self._test(self.code, evidence)
        if not (graded := evidence.remembered(_graded)):
            outcome = evidence.remembered(_visible).get(visible)
            if outcome and not (outcome.passed and (self.hidden or self._share(outcome) == 1)):
                return self._failed(evidence, visible, outcome, outcome)
            return (
                found(Cause.UNKNOWN, Message("test-deferred"))
                if self.hidden
                else Finding(Cause.RIGHT)
            )
        test, key, outcome = graded[self.id]
        if not key.solution.passed:
            return found(Cause.UNCLEAR, Message("test-solution-fails"))
        if outcome.astray:
            return found(Cause.UNCLEAR, Message("test-astray"))
        if outcome.passed and self._share(outcome) == 1:
            return Finding(Cause.RIGHT, cell=_cell_of(_subjects(test, evidence), evidence))
        # What the student's code said in a run that held hidden inputs is not shown.
        shown = evidence.remembered(_visible).get(visible) if self.code else None
        return self._failed(evidence, test, outcome, shown)

    def _test(self, code: str, evidence: Evidence) -> Test:
        return Test(
            code,
            self.before,
            self.in_notebook,
            shadowed_builtins(code, evidence.solution or evidence.notebook),
        )

    def _share(self, outcome: Outcome) -> float:
        if not (self.partial and self.points):
            return float(outcome.passed)
        earned = outcome.number if outcome.passed and outcome.number == outcome.number else 0
        return min(max((earned or 0) / self.points, 0.0), 1.0)

    def _failed(
        self, evidence: Evidence, test: Test, outcome: Outcome, shown: Outcome | None
    ) -> Finding:
        names = _subjects(test, evidence)
        rests_on, cell = tuple(map(Probe, names)), _cell_of(names, evidence)
        absent = [name for name in names if name in outcome.absent]
        if absent and outcome.error == "NameError":
            return Finding(Cause.MISSING, rests_on=tuple(map(Probe, absent)))
        given, steps = flow_of(evidence.lesson.starter).texts, evidence.flow.feeders(names)
        if outcome.error == "NotImplementedError" or (
            steps and all(s.text in given for s in steps)
        ):
            return Finding(Cause.UNWRITTEN, (Message("test-unwritten"),), cell, rests_on=rests_on)
        if outcome.passed:
            reasons = [Message("test-partial")]
        elif shown and not shown.passed:
            outcome, reasons = shown, list(_details(shown))
        else:
            # The name of a class of their own could spell out an input.
            known = (
                outcome.error
                if outcome.error != "AssertionError" and hasattr(builtins, outcome.error)
                else ""
            )
            reasons = [
                Message("test-hidden-raises", error=known)
                if known
                else Message("test-hidden-fails")
            ]
        causes = {"": Cause.WRONG, "AssertionError": Cause.WRONG, "TimeoutError": Cause.LIMIT}
        cause = Cause.WRONG if absent else causes.get(outcome.error, Cause.RAISED)
        # Grading looks for a failed statement only behind what is wrong or missing.
        cause = Cause.WRONG if evidence.failed_before(rests_on) else cause
        return Finding(cause, tuple(reasons), cell, share=self._share(outcome), rests_on=rests_on)


def _details(outcome: Outcome) -> Iterator[Message]:
    if outcome.error == "TimeoutError":
        yield Message("test-too-slow")
        return
    yield Message("test-fails", line=outcome.line)
    if outcome.error not in ("", "AssertionError"):
        yield Message("test-raises", error=f"{outcome.error}: {outcome.text}".strip(": "))
    elif outcome.want:
        yield Message("test-shows", got=outcome.got, want=outcome.want)
    elif outcome.text:
        yield Message("test-says", text=" ".join(outcome.text.split()))
    if outcome.got not in ("", "False") and not outcome.want:
        yield Message("test-got", got=outcome.got)


def _subjects(test: Test, evidence: Evidence) -> list[str]:
    """The notebook's variables that a test is about."""
    code = statements_of(test.code)
    own = names_bound(code) | {"np", "pd", *vars(builtins)}
    local = {n.arg for n in ast.walk(syntax_tree(code)) if isinstance(n, ast.arg)}
    return [name for name in test.reads if name in test.shadowing or name not in own | local]


def _cell_of(names: list[str], evidence: Evidence) -> int | None:
    makers = [step for step in evidence.flow.feeders(names) if step.makes & set(names)]
    own = [step for step in makers if step.text not in flow_of(evidence.lesson.starter).texts]
    return (own or makers)[-1].cell if makers else None


def _syntax_problems(code: str) -> Iterator[Message]:
    try:
        syntax_tree(statements_of(code))
    except (SyntaxError, ValueError) as error:
        yield Message("test-not-python", error=str(error))


def _text(path: Path | None) -> str:
    return (
        (decode_text(path.read_bytes()) or "").replace("\r\n", "\n")
        if path and path.is_file()
        else ""
    )


def _checks(evidence: Evidence) -> list[TestCheck]:
    return [check for check in evidence.lesson.checks if isinstance(check, TestCheck)]


def _subject(evidence: Evidence) -> Subject:
    request = evidence.request()
    assert request
    return Subject(
        evidence.notebook, request, evidence.run_request, _text(evidence.private_file(SEEDING_FILE))
    )


def _visible(evidence: Evidence) -> dict[Test, Outcome]:
    tests = [check._test(check.code, evidence) for check in _checks(evidence) if check.code]
    limits_s = (key.limit_s for _, key, _ in evidence.remembered(_graded).values())
    limit_s = max(limits_s, default=_SELF_CHECK_LIMIT_S)
    return run_openly(tests, _subject(evidence), limit_s=limit_s)


def _graded(evidence: Evidence) -> dict[str, tuple[Test, Key, Outcome]]:
    """By check id. Empty in self-check."""
    if not (evidence.solution and (request := evidence.request(of_solution=True))):
        return {}
    tests = {
        c.id: c._test(
            _text(evidence.private_file(c.private_files[0])) if c.hidden else c.code, evidence
        )
        for c in _checks(evidence)
    }
    files = tuple(replace(file, is_data=False) for file in evidence.private_files_in(FILES_FOLDER))
    student = _subject(evidence)
    solution = replace(student, notebook=evidence.solution, request=request)
    keys = keys_for(list(tests.values()), solution, files)
    outcomes = run_tests(
        {t: k for t, k in keys.items() if k.solution.passed}, student, solution, files
    )
    return {name: (test, keys[test], outcomes.get(test, Outcome())) for name, test in tests.items()}
