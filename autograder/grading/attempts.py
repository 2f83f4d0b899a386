"""Grades each of a student's notebooks that may be the one to count."""

import hashlib
import traceback
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Literal

from autograder.errors import UserError
from autograder.grading.handins import Reading, choose, readings, trial_for
from autograder.grading.memo import Memo
from autograder.grading.options import Options
from autograder.grading.reference import Reference
from autograder.grading.submission import judge_trial, weighed
from autograder.grading.transcript import transcript_of
from autograder.grading.trial import Trial
from autograder.intake import HandIn
from autograder.intake.late import days_late, with_deadline
from autograder.messages import Message, Translatable
from autograder.notebook import Notebook
from autograder.results import WRONG_FILE, ClassResults, Note, SubmissionResult, Transcript
from autograder.rubric.assignment import file_at
from autograder.store import OutputFolder
from autograder.store.layout import digest
from autograder.store.snapshot import Entry

MAX_ATTEMPTS = 6
_FEW_UNLIKELY = 2
_ARRIVAL = ("origin", "deadline", "late_penalty_percent")

Found = list[tuple[HandIn, Reading]]
"""A student's notebooks, each with the attempt that it came in."""


@dataclass
class Batch:
    reference: Reference
    memo: Memo
    folder: OutputFolder
    options: Options
    header: ClassResults
    earlier: dict[str, HandIn]
    carried: dict[str, Entry]
    stopping: bool = False

    def graded(self, handin: HandIn) -> Entry:
        attempts = self._attempts_or_error(handin)
        if carried := self.carried.get(handin.student):
            attempts = [*(attempts if handin.file else ()), carried]
        # Two that differ only in their saved outputs are one attempt.
        unique: dict[str, Entry] = {}
        for attempt in attempts:
            unique.setdefault(attempt.id, attempt)
        return self.folder.reported(list(unique.values()))

    def _attempts_or_error(self, handin: HandIn, retries_left: int = 1) -> list[Entry]:
        try:
            return self._attempts(handin)
        except UserError:
            raise
        except Exception:
            if self.stopping:
                raise
            if retries_left:
                return self._attempts_or_error(handin, retries_left - 1)
            detail = Message("cell-grader-error-detail", error=traceback.format_exc(-3)[-2000:])
            notes = (
                note_of(Message("cell-grader-error"), self.options),
                note_of(detail, self.options, "teacher"),
            )
            return [self._ungraded(self._blank(handin, handin), "grader_error", *notes)]

    def _attempts(self, handin: HandIn) -> list[Entry]:
        """Each notebook that may be the one to count. Which does is decided with the marks."""
        if handin.problem:
            note = note_of(handin.problem, self.options)
            return [self._ungraded(self._blank(handin, handin), "unreadable", note)]
        if not handin.candidates:
            return [self._ungraded(self._blank(handin, handin), "not_submitted")]
        found = self._notebooks(handin)
        likely = [pair for pair in found if pair[1].likely]
        graded = [self._grade(handin, *pair, found) for pair in self._within_limit(handin, likely)]
        # The work may also be in a notebook that gives everything other names. Many such notebooks
        # are other weeks' work, as in a repository, and are run only if nothing else earns a point.
        has_points = any(map(_has_points, graded))
        rest = [(a, r) for a, r in found if not r.likely and isinstance(r.notebook, Notebook)]
        if not has_points or len(rest) <= _FEW_UNLIKELY:
            tried = [
                self._grade(handin, *pair, found) for pair in rest[: MAX_ATTEMPTS - len(graded)]
            ]
            graded += filter(_has_points, tried) if has_points else tried
        return graded

    def _notebooks(self, handin: HandIn) -> Found:
        """Each once, however many downloads it came in."""
        found: dict[object, tuple[HandIn, Reading]] = {}
        for attempt in (handin, *handin.others):
            for reading in readings(attempt.candidates, self.reference.assignment):
                name, files = reading.candidate.name, reading.candidate.files.items()
                code = [file_at(n, path).digest for n, path in files if n.endswith(".py")]
                key = name, reading.notebook, attempt.origin.order, *code
                found.setdefault(key, (attempt, reading))
        return list(found.values())

    def _within_limit(self, handin: HandIn, found: Found) -> Found:
        """The first few, and among them the last that was on time."""
        if len(found) <= MAX_ATTEMPTS:
            return found
        deadline = handin.deadline or self.header.deadline
        on_time = min(found, key=lambda pair: days_late(pair[0].origin, deadline))
        first = found[:MAX_ATTEMPTS]
        return first if any(pair is on_time for pair in first) else [*first[:-1], on_time]

    def _blank(self, handin: HandIn, attempt: HandIn) -> SubmissionResult:
        blank = SubmissionResult(
            student=handin.student,
            name=handin.name,
            file=attempt.file,
            status="not_submitted",
            score=None,
            max_score=self.reference.assignment.max_score,
            notes=tuple(note_of(note, self.options, "teacher") for note in handin.notes),
            origin=attempt.origin,
        )
        return with_deadline(blank, handin.deadline, self.header)

    def _ungraded(self, blank: SubmissionResult, status: str, *notes: Note) -> Entry:
        result = blank.model_copy(update={"status": status, "notes": blank.notes + notes})
        return self.folder.attempt(result, "", Transcript)

    def _grade(self, handin: HandIn, attempt: HandIn, reading: Reading, found: Found) -> Entry:
        reference, (candidate, notebook, _) = self.reference, reading
        blank = self._blank(handin, attempt)
        beside = [r.candidate.name for a, r in found if a is attempt and r is not reading]
        others = {"other_attempts": (*blank.origin.other_attempts, *beside[:10])}
        update = {"file": candidate.name, "origin": blank.origin.model_copy(update=others)}
        if (count := sum(r.likely for _, r in found)) > MAX_ATTEMPTS:
            many = Message("intake-many-attempts", count=count, limit=MAX_ATTEMPTS)
            update["notes"] = (*blank.notes, note_of(many, self.options, "teacher"))
        blank = blank.model_copy(update=update)
        if isinstance(notebook, UserError):
            return self._ungraded(blank, "unreadable", note_of(notebook, self.options))
        trial = trial_for(
            candidate,
            notebook,
            reference.assignment,
            reference,
            reference.runner,
            reference.workspace,
            self._earlier(handin),
        )
        return self._judged(blank, trial)

    def _judged(self, blank: SubmissionResult, trial: Trial) -> Entry:
        # How and when the work arrived has no part in the verdicts, so it stays out of their key.
        arrival = {name: getattr(blank, name) for name in _ARRIVAL}
        bare = SubmissionResult(**blank.model_dump(exclude={*_ARRIVAL, "notes"}))
        key, transcript = self.memo.key(bare, trial), cache(lambda: transcript_of(trial))
        if not (known := self.options.reuse_cache and self.memo.get(key)):
            result = judge_trial(trial, bare, self.options.language)
            shown = transcript().model_dump_json().encode()
            known = result, hashlib.sha256(shown).hexdigest()
            self.memo.put(key, *known)
        result = weighed(known[0], trial.assignment, self.options.language)
        result = result.model_copy(update={**arrival, "notes": blank.notes + result.notes})
        files = digest(*(file.digest for file in trial.own_files))
        return self.folder.attempt(result, known[1], transcript, files)

    def _earlier(self, handin: HandIn) -> list[Notebook]:
        """Oldest first."""
        notebooks = []
        if earlier := self.earlier.get(handin.student):
            for attempt in (a for a in (earlier, *earlier.others) if a.candidates):
                with suppress(UserError):
                    notebooks.append(choose(attempt.candidates, self.reference.assignment)[1])
        return notebooks[::-1]


def _has_points(attempt: Entry) -> bool:
    return bool(attempt.result.score) and not WRONG_FILE.intersection(attempt.result.flags)


def note_of(
    message: Translatable, options: Options, audience: Literal["student", "teacher"] = "student"
) -> Note:
    level: Literal["info", "problem"] = "problem" if audience == "student" else "info"
    return Note(message=message.text(options.language), level=level, audience=audience)
