"""The last finished grading, before any mark, and how marks apply to it."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Literal

from pydantic import ValidationError

from autograder.errors import UserError
from autograder.messages import Language, Message
from autograder.results import CheckResult, ClassResults, Mark, Record, Status, SubmissionResult
from autograder.store.layout import Layout, digest
from autograder.store.marks import Decision, Decisions
from autograder.store.notebooks import Summary


class Entry(Record):
    result: SubmissionResult
    notebook: str
    """Its name in `Notebooks`."""
    text: str
    """A digest of the whole notebook's text."""
    bases: dict[str, str]
    """By check: a digest of the work that a teacher would judge, then one of any verdict on it."""

    @classmethod
    def of(cls, result: SubmissionResult, notebook: str, summary: Summary) -> "Entry":
        bases = {check.id: sys.intern(_basis(check, summary)) for check in result.checks}
        text = digest(summary.code, summary.prose)
        return cls(result=result, notebook=notebook, text=text, bases=bases)

    def marked(self, decisions: Decisions, language: Language) -> SubmissionResult:
        result = self.result
        made = [decisions.get((result.student, check.id)) for check in result.checks]
        if result.status != "graded" or not any(made):
            return result
        return result.with_checks(
            tuple(
                _with_mark(check, self.mark(check, decision), language) if decision else check
                for check, decision in zip(result.checks, made, strict=True)
            )
        )

    def mark(self, check: CheckResult, decision: Decision) -> Mark:
        """The decision in the check's present points."""
        points, was_out_of = decision.points or 0.0, decision.max_points
        if was_out_of and was_out_of != check.max_points:
            points = round(points / was_out_of * check.max_points, 4)
        # Nought out of nought says nothing about a check that has since been given points.
        unscalable = was_out_of == 0 < check.max_points
        work, _, verdict = self.bases[check.id].partition(" ")
        work_then, _, verdict_then = decision.basis.partition(" ")
        # A mended rubric that now gives the same points leaves nothing to decide.
        agrees = check.status != Status.REVIEW and check.points == points
        stale = unscalable or work != work_then or not (verdict == verdict_then or agrees)
        return Mark(points=points, comment=decision.comment, stale=stale)


class Snapshot(Record):
    format: Literal[1] = 1
    header: ClassResults
    """Without submissions."""
    entries: tuple[Entry, ...]

    @classmethod
    def load(cls, layout: Layout) -> "Snapshot":
        if layout.assignment() is None:
            raise UserError(Message("store-no-results", path=layout.root))
        try:
            return cls.model_validate_json(layout.snapshot.read_bytes())
        except (FileNotFoundError, ValidationError):
            key = "store-unfinished" if layout.unfinished.exists() else "store-grade-again"
            raise UserError(Message(key, path=layout.root)) from None

    def renamed_since(self, earlier: "Snapshot") -> Iterator[tuple[str, str, list[str]]]:
        """Old id, new id and the checks whose marks follow, for each student whose id changed.

        The same file is the same student, as when a roster is added. The same text in another file
        may be somebody's copy, so only marks for written answers, which judge text alone, follow.
        """
        before = {e.result.student for e in earlier.entries if e.result.status == "graded"}
        now = {e.result.student for e in self.entries}
        gone = [e for e in earlier.entries if e.result.student in before - now]
        new = [e for e in self.entries if e.result.file and e.result.student not in before]
        for old, entry in _pairs(gone, new, lambda e: e.result.origin.path or e.result.file):
            yield old.result.student, entry.result.student, list(old.bases)
        for old, entry in _pairs(gone, new, lambda e: e.text):
            written = [check.id for check in old.result.checks if check.manual]
            yield old.result.student, entry.result.student, written


def _pairs(
    gone: list[Entry], new: list[Entry], key: Callable[[Entry], str | None]
) -> list[tuple[Entry, Entry]]:
    sides: dict[str | None, tuple[list[Entry], list[Entry]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((gone, new)):
        for entry in entries:
            sides[key(entry)][side].append(entry)
    return [(left[0], right[0]) for left, right in sides.values() if len(left) == len(right) == 1]


def _basis(check: CheckResult, summary: Summary) -> str:
    """Holds no message, cell number or points: those change while the student's work does not."""
    answer = " ".join(check.answer.split())
    if check.manual:
        # A teacher who marks an answer that was not found has read it elsewhere in the notebook.
        found = answer and check.status != Status.MISSING
        return digest(answer, None if found else summary.prose)
    work = summary.cells.get(check.cell or 0) or (None if answer else summary.code + summary.prose)
    return f"{digest(answer, work)} {digest(check.status, check.mistake)}"


def _with_mark(check: CheckResult, mark: Mark, language: Language) -> CheckResult:
    if mark.stale:
        message = Message("store-mark-stale").text(language)
        update = {"status": Status.REVIEW, "points": 0.0, "message": message, "hint": ""}
    elif mark.points >= check.max_points:
        update = {"status": Status.PASSED, "points": mark.points, "message": "", "hint": ""}
        update |= {"mistake": None, "follows": None}
    else:
        update = {"status": Status.PARTIAL if mark.points else Status.FAILED, "points": mark.points}
        # The automatic reason stays only where it still explains why points were lost.
        explains = check.status.is_failure and not (check.manual and mark.points)
        if not explains:
            update |= {"message": "", "follows": None}
    return check.model_copy(update=update | {"mark": mark})
