"""The last finished grading, before any mark, and how marks apply to it."""

import sys
from contextlib import suppress
from typing import Literal

from pydantic import ValidationError

from autograder.errors import UserError
from autograder.messages import Language, Message
from autograder.results import CheckResult, ClassResults, Mark, Record, Status, SubmissionResult
from autograder.store.layout import Layout, digest, disk_errors
from autograder.store.marks import Decision, Decisions
from autograder.store.notebooks import Summary


class Entry(Record):
    """One attempt as it was graded. A student's first holds the others."""

    result: SubmissionResult
    notebook: str
    """Its name in `Notebooks`."""
    text: str
    """A digest of the whole notebook's text."""
    files: str = ""
    """A digest of the student's other files."""
    bases: dict[str, str]
    """By check: a digest of the work that a teacher would judge, then one of any verdict on it."""
    others: tuple["Entry", ...] = ()

    @property
    def id(self) -> str:
        """Tells it from the student's other attempts, and outlasts a change of the rubric."""
        return digest(self.result.file, self.text, self.files, repr(self.result.origin.order))[:12]

    @classmethod
    def of(cls, result: SubmissionResult, notebook: str, summary: Summary, files: str) -> "Entry":
        bases = {check.id: sys.intern(_basis(check, summary)) for check in result.checks}
        text = digest(summary.code, summary.prose)
        return cls(result=result, notebook=notebook, text=text, files=files, bases=bases)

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
        """The last decision on the work as it is now; failing that, the last, as stale."""
        latest, earlier = self._mark(check, decision), decision.before
        while latest.stale and earlier:
            if earlier.basis == self.bases[check.id]:
                found = self._mark(check, earlier)
                return latest if found.stale else found
            earlier = earlier.before
        return latest

    def _mark(self, check: CheckResult, decision: Decision) -> Mark:
        points = decision.out_of(check.max_points)
        # Nought out of nought says nothing about a check that has since been given points.
        unscalable = decision.max_points == 0 < check.max_points
        work, _, verdict = self.bases[check.id].partition(" ")
        work_then, _, verdict_then = decision.basis.partition(" ")
        # A mended rubric that now gives the same points leaves nothing to decide.
        agrees = check.status != Status.REVIEW and check.points == points
        stale = unscalable or work != work_then or not (verdict == verdict_then or agrees)
        return Mark(points=points, comment=decision.comment, stale=stale, author=decision.author)


class Snapshot(Record):
    format: Literal[1, 2] = 2
    header: ClassResults
    """Without submissions."""
    entries: tuple[Entry, ...]
    departed: tuple[Entry, ...] = ()
    """Marked work of earlier gradings that has no owner now, and may return under another id."""

    @classmethod
    def load(cls, layout: Layout) -> "Snapshot":
        if layout.assignment() is None:
            raise UserError(Message("store-no-results", path=layout.root))
        try:
            return cls.model_validate_json(layout.snapshot.read_bytes())
        except (FileNotFoundError, ValidationError):
            key = "store-unfinished" if layout.unfinished.exists() else "store-grade-again"
            raise UserError(Message(key, path=layout.root)) from None

    @classmethod
    def last(cls, layout: Layout) -> "Snapshot | None":
        with suppress(UserError), disk_errors(layout.root):
            return cls.load(layout)
        return None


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
