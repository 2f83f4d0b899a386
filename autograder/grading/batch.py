"""Grades a class into an output folder."""

import hashlib
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Literal

from autograder.errors import UserError
from autograder.grading.cache import CachingRunner
from autograder.grading.handins import choose, trial_for
from autograder.grading.memo import Memo
from autograder.grading.options import Options
from autograder.grading.reference import Reference
from autograder.grading.solution import load_solution
from autograder.grading.submission import header_for, judge_trial, transcript_of, weighed
from autograder.grading.trial import Trial
from autograder.intake import HandIn, Intake, collect
from autograder.intake.late import days_late, penalty_percent
from autograder.messages import Message, Translatable
from autograder.notebook import Notebook
from autograder.results import ClassResults, Note, SubmissionResult, Transcript
from autograder.rubric.assignment import Assignment
from autograder.runs import Host
from autograder.sandbox.scratch import ScratchRoot
from autograder.store import OutputFolder

Track = Callable[[Iterator[object], int], Iterable[object]]
"""Passes on an item for each finished student, given their number; a progress bar."""


def sort_out(submissions: Path, workspace: Path, options: Options) -> Intake:
    return collect(
        submissions, workspace, roster=options.roster, layouts=options.layouts, ignore=[options.out]
    )


def grade_class(
    assignment: Assignment,
    submissions: Path,
    options: Options,
    host: Host,
    track: Track = lambda finished, _: finished,
) -> ClassResults:
    solution = load_solution(assignment)
    with ExitStack() as stack:
        workspace = stack.enter_context(closing(ScratchRoot())).new_folder()
        intake = sort_out(submissions, workspace / "in", options)
        earlier = (
            sort_out(options.earlier, workspace / "earlier", options).handins
            if options.earlier
            else ()
        )
        header = header_for(assignment, solution.variants.mistakes, host, options.language)
        unmatched = tuple(_note(reason, options, "teacher") for reason in intake.unmatched)
        header = header.model_copy(update={"unmatched": unmatched})
        folder = stack.enter_context(OutputFolder.for_grading(options.out, header))
        jobs = options.jobs or host.jobs
        caching = CachingRunner(host, folder.cache, reuse=options.reuse_cache, jobs=jobs)
        store = folder.cache if options.reuse_cache else None
        reference = Reference(solution, caching, workspace, store)
        memo = Memo(folder.cache, reference, options.language)
        batch = _Batch(reference, memo, folder, options, {h.student: h for h in earlier})

        alone = Lock()

        def add(handin: HandIn) -> None:
            # While every run is in the cache, more threads would only fight over the interpreter.
            with alone:
                if not caching.has_missed:
                    return batch.add(handin)
            return batch.add(handin)

        # More students than kernels are under way, as several may wait for one shared run.
        pool = stack.enter_context(ThreadPoolExecutor(2 * jobs))
        try:
            futures = [pool.submit(add, handin) for handin in intake.handins]
            for _ in track((future.result() for future in as_completed(futures)), len(futures)):
                pass
        except BaseException:
            batch.stopping = True
            pool.shutdown(wait=False, cancel_futures=True)
            host.close()
            raise
        return folder.finish()


@dataclass
class _Batch:
    reference: Reference
    memo: Memo
    folder: OutputFolder
    options: Options
    earlier: dict[str, HandIn]
    stopping: bool = False

    def add(self, handin: HandIn) -> None:
        blank = self._blank(handin)
        for retries_left in (1, 0):
            try:
                return self._grade(handin, blank)
            except UserError:
                raise
            except Exception:
                if self.stopping:
                    raise
                if not retries_left:
                    detail = Message(
                        "cell-grader-error-detail", error=traceback.format_exc(-3)[-2000:]
                    )
                    notes = (
                        _note(Message("cell-grader-error"), self.options),
                        _note(detail, self.options, "teacher"),
                    )
                    self._add_ungraded(blank, "grader_error", *notes)
        return None

    def _add_ungraded(self, blank: SubmissionResult, status: str, *notes: Note) -> None:
        result = blank.model_copy(update={"status": status, "notes": blank.notes + notes})
        self.folder.add(result, "", Transcript)

    def _add_graded(self, blank: SubmissionResult, trial: Trial) -> None:
        key, transcript = self.memo.key(blank, trial), cache(lambda: transcript_of(trial))
        if not (known := self.options.reuse_cache and self.memo.get(key)):
            result = judge_trial(trial, blank, self.options.language)
            shown = transcript().model_dump_json().encode()
            known = result, hashlib.sha256(shown).hexdigest()
            self.memo.put(key, *known)
        result = weighed(known[0], trial.assignment, self.options.language)
        self.folder.add(result, known[1], transcript)

    def _blank(self, handin: HandIn) -> SubmissionResult:
        options, origin = self.options, handin.origin
        return SubmissionResult(
            student=handin.student,
            name=handin.name,
            file=handin.file,
            status="not_submitted",
            score=None,
            max_score=self.reference.assignment.max_score,
            late_penalty_percent=penalty_percent(
                origin, options.deadline, options.late_percent_per_day
            ),
            notes=tuple(_note(note, options, "teacher") for note in handin.notes),
            origin=origin.model_copy(update={"late": days_late(origin, options.deadline) > 0}),
        )

    def _grade(self, handin: HandIn, blank: SubmissionResult) -> None:
        reference, assignment = self.reference, self.reference.assignment
        try:
            if handin.problem:
                raise UserError(handin.problem)
            if not handin.candidates:
                return self._add_ungraded(blank, "not_submitted")
            candidate, notebook = choose(handin.candidates, assignment)
        except UserError as error:
            return self._add_ungraded(blank, "unreadable", _note(error, self.options))
        notes = blank.notes
        if others := [other.name for other in handin.candidates if other is not candidate]:
            chosen = Message("cell-chosen", file=candidate.name, others=others[:10])
            notes += (Note(message=chosen.text(self.options.language)),)
        blank = blank.model_copy(update={"file": candidate.name, "notes": notes})
        trial = trial_for(
            candidate,
            notebook,
            assignment,
            reference,
            reference.runner,
            reference.workspace,
            self._earlier(handin),
        )
        return self._add_graded(blank, trial)

    def _earlier(self, handin: HandIn) -> list[Notebook]:
        if (earlier := self.earlier.get(handin.student)) and earlier.candidates:
            with suppress(UserError):
                return [choose(earlier.candidates, self.reference.assignment)[1]]
        return []


def _note(
    message: Translatable, options: Options, audience: Literal["student", "teacher"] = "student"
) -> Note:
    level: Literal["info", "problem"] = "problem" if audience == "student" else "info"
    return Note(message=message.text(options.language), level=level, audience=audience)
