"""From a student's automatic results to their grade.

The steps are the deadline, the attempt that counts, the marks on it, and last what the teacher
decided for the student as a whole.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from autograder.exports.gradebook import status_of
from autograder.intake.late import days_late, with_deadline
from autograder.messages import Language, Message
from autograder.render.wording import number
from autograder.results import (
    WRONG_FILE,
    Adjustment,
    AdjustmentKind,
    CheckResult,
    ClassResults,
    Note,
    Status,
    SubmissionResult,
)
from autograder.store.marks import Decisions, Marks
from autograder.store.snapshot import Entry

Own = Mapping[AdjustmentKind, Adjustment]


class Attempts(NamedTuple):
    all: list[Entry]
    """With the student's own deadline applied."""
    chosen: Entry
    """The one that counts, or that is shown until the teacher has chosen."""
    rivals: list[Entry]
    """Those that might count in its place, and would give another grade."""


class Decided:
    """All that the teacher has decided so far."""

    def __init__(self, marks: Marks, header: ClassResults) -> None:
        self.header = header
        self.decisions: Decisions = marks.current()
        self.adjustments = marks.adjustments()

    def result(self, entry: Entry) -> tuple[SubmissionResult, str]:
        """The student's result as people see it, and the name of the notebook that goes with it."""
        language = self.header.language
        own = self.adjustments.get(entry.result.student, {})
        attempts = attempts_of(entry, own, self.header)
        result = attempts.chosen.marked(self.decisions, language)
        if entry.others:
            result = _among_attempts(result, attempts, language)
        if own:
            result = _adjusted(result, own, attempts, language)
        return result, attempts.chosen.notebook


def attempts_of(entry: Entry, own: Own, header: ClassResults) -> Attempts:
    attempts = [_timed(attempt, own, header) for attempt in (entry, *entry.others)]
    if not entry.others:
        return Attempts(attempts, attempts[0], [])
    open_ = attempts
    if (choice := own.get("attempt")) and any(a.id == choice.value for a in attempts):
        # An attempt that arrived after the choice opens it again.
        open_ = [a for a in attempts if a.id == choice.value or a.id not in choice.basis.split()]
    if any(map(_is_real, open_)):
        open_ = [a for a in open_ if not WRONG_FILE.intersection(a.result.flags)]
    # A download or an e-mail that came later is how a file that cannot be read gets mended.
    if real := next(filter(_is_real, open_), None):
        source, older = real.result.origin.source, open_[open_.index(real) :]
        mended = [a for a in older if a.result.score is None and a.result.origin.source != source]
        open_ = [a for a in open_ if a not in mended]
    open_ = [a for a in open_ if not any(_replaces(later, a) for later in open_)]
    first = next((a for a in open_ if a.result.score is not None), open_[0])
    alike = [a for a in open_ if _outcome(a) == _outcome(first)]
    # The same work handed in again after the deadline was also there before it.
    chosen = min(alike, key=lambda attempt: _days_late(attempt.result))
    return Attempts(attempts, chosen, [a for a in open_ if _outcome(a) != _outcome(first)])


def _timed(entry: Entry, own: Own, header: ClassResults) -> Entry:
    result = entry.result
    if "deadline" in own:
        result = with_deadline(result, datetime.fromisoformat(own["deadline"].value), header)
    if "waiver" in own:
        result = result.model_copy(update={"late_penalty_percent": 0.0})
    return entry if result is entry.result else entry.model_copy(update={"result": result})


def _is_real(attempt: Entry) -> bool:
    return attempt.result.score is not None and not WRONG_FILE.intersection(attempt.result.flags)


def _days_late(result: SubmissionResult) -> int:
    return days_late(result.origin, result.deadline)


def _replaces(later: Entry, earlier: Entry) -> bool:
    """Only the platform can say which came last."""
    new, old = later.result, earlier.result
    if new.origin.platform != old.origin.platform or not _is_real(later):
        return False
    # A bare late mark does not say how late, and a late attempt must not cost points unseen.
    is_accepted = _days_late(new) <= _days_late(old) or (
        new.origin.submitted_at is not None
        and (
            new.late_penalty_percent == old.late_penalty_percent
            or all(_kept(new, share) >= _kept(old, share) for share in (0, 1))
        )
    )
    return is_accepted and new.origin.order > old.origin.order > (0, 0)


def _kept(result: SubmissionResult, share_of_pending: float) -> float:
    points = (result.score or 0) + share_of_pending * result.pending
    return points * (100 - result.late_penalty_percent)


def _outcome(attempt: Entry) -> object:
    """Two attempts with the same outcome get the same grade, however the teacher marks them."""
    waiting = [check for check in attempt.result.checks if check.status == Status.REVIEW]
    return attempt.result.score, [_standing(attempt, check) for check in waiting]


def _standing(attempt: Entry, check: CheckResult) -> object:
    return check.id, check.points, check.status == Status.REVIEW and attempt.bases[check.id]


def _among_attempts(
    result: SubmissionResult, attempts: Attempts, language: Language
) -> SubmissionResult:
    chosen, origin = attempts.chosen, result.origin
    files = [*(a.result.file for a in attempts.all), *origin.other_attempts]
    others = tuple(dict.fromkeys(f for f in files if f and f not in (result.file, origin.path)))
    update: dict[str, object] = {"origin": origin.model_copy(update={"other_attempts": others})}
    if attempts.rivals:
        theirs = [[_standing(a, check) for check in a.result.checks] for a in attempts.rivals]
        waits = {"status": Status.REVIEW, "points": 0.0, "hint": "", "mark": None}
        waits |= {"mistake": None, "follows": None}
        waits |= {"message": Message("store-attempt-awaited").text(language)}
        checks = (
            check
            if all(_standing(chosen, automatic) in rival for rival in theirs)
            else check.model_copy(update=waits)
            for check, automatic in zip(result.checks, chosen.result.checks, strict=True)
        )
        result = result.with_checks(tuple(checks))
        scores = [
            Message("store-attempt-score", file=a.result.file, score=in_words(a.result))
            for a in (chosen, *attempts.rivals)
        ]
        text = Message("store-attempt-choose", attempts=scores).text(language)
        update["notes"] = (*result.notes, Note(message=text, audience="teacher"))
        update["attempt_undecided"] = True
    return result.model_copy(update=update)


def _adjusted(
    result: SubmissionResult, own: Own, attempts: Attempts, language: Language
) -> SubmissionResult:
    update: dict[str, object] = {"excused": "excuse" in own}
    notes, made = list(result.notes), []
    for kind, adjustment in own.items():
        stale = (kind == "grade" and result.score is not None) or (
            kind == "attempt" and (bool(attempts.rivals) or adjustment.value != attempts.chosen.id)
        )
        if kind == "bonus":
            update["bonus"] = float(adjustment.value)
        elif kind == "grade" and not stale:
            share = float(adjustment.value) / (float(adjustment.basis) or 1)
            update |= {"status": "graded", "score": round(share * result.max_score, 4)}
            # Why the file could not be read no longer explains the grade.
            notes = [note for note in notes if note.level != "problem"]
        made.append(adjustment.model_copy(update={"stale": stale}))
    for adjustment in made:
        what = described(adjustment.kind, adjustment.value, adjustment.basis, attempts.all)
        key = "store-adjustment-stale" if adjustment.stale else "store-adjustment-reason"
        text = Message(key, what=what, reason=adjustment.reason).text(language)
        notes.append(Note(message=text, audience="teacher" if adjustment.stale else "student"))
    return result.model_copy(update=update | {"notes": tuple(notes), "adjustments": tuple(made)})


def described(kind: AdjustmentKind, value: str, basis: str, attempts: Sequence[Entry]) -> Message:
    if kind == "deadline":
        value = f"{datetime.fromisoformat(value):%Y-%m-%d %H:%M %Z}".strip()
    elif kind == "attempt":
        value = next((a.result.file or "" for a in attempts if a.id == value), "?")
    elif kind == "grade":
        value = f"{value} / {basis}"
    return Message(f"store-adjusted-{kind}", value=value)


def in_words(result: SubmissionResult | None) -> Message:
    """A grade, or why there is none."""
    if result is None:
        return Message("store-grade-none")
    if result.excused or result.final_score is None:
        return status_of(result)
    key = "store-grade-pending" if result.pending else "store-grade-final"
    return Message(key, points=number(result.final_score), pending=number(result.pending))
