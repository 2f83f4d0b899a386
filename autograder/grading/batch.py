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
from autograder.grading.handins import Reading, choose, readings, trial_for
from autograder.grading.inputs import Inputs
from autograder.grading.memo import Memo
from autograder.grading.oldfolder import carried_over, check_settings
from autograder.grading.options import Options
from autograder.grading.reference import Reference
from autograder.grading.renamed import former_name, starter_digest
from autograder.grading.solution import load_solution
from autograder.grading.submission import header_for, judge_trial, transcript_of, weighed
from autograder.grading.trial import Trial
from autograder.intake import HandIn
from autograder.intake.late import days_late, with_deadline
from autograder.messages import Message, Translatable
from autograder.notebook import Notebook
from autograder.results import WRONG_FILE, ClassResults, Note, SubmissionResult, Transcript
from autograder.rubric.assignment import Assignment
from autograder.runs import Host
from autograder.sandbox.scratch import ScratchRoot
from autograder.store import OutputFolder
from autograder.store.layout import digest
from autograder.store.snapshot import Entry

MAX_ATTEMPTS = 6
_ARRIVAL = ("origin", "deadline", "late_penalty_percent")

Found = list[tuple[HandIn, Reading]]
"""A student's notebooks, each with the attempt that it came in."""
Track = Callable[[Iterator[object], int], Iterable[object]]
"""Passes on an item for each finished student, given their number; a progress bar."""


def grade_class(
    assignment: Assignment,
    submissions: Path | None,
    options: Options,
    host: Host,
    track: Track = lambda finished, _: finished,
) -> ClassResults:
    """Grades `submissions`, and again all that the folder has from other sources."""
    solution = load_solution(assignment)
    with ExitStack() as stack:
        workspace = stack.enter_context(closing(ScratchRoot())).new_folder()
        inputs = Inputs(submissions, options)
        intake, earlier = inputs.hand_ins(workspace), inputs.earlier_hand_ins(workspace).handins
        header = header_for(assignment, solution.variants.mistakes, host, options.language)
        header = header.model_copy(
            update={
                "unmatched": tuple(_note(why, options, "teacher") for why in intake.unmatched),
                "deadline": inputs.deadline,
                "late_percent_per_day": inputs.settings.late_percent_per_day,
            }
        )
        renamed = former_name(options.out, assignment)
        folder = stack.enter_context(OutputFolder.for_grading(options.out, header, renamed))
        if not inputs.remembered:
            check_settings(options, intake, folder.previous)
        carried = carried_over(folder.previous, intake, inputs, header)
        inputs.keep(assignment.folder, starter_digest(assignment))
        jobs = options.jobs or host.jobs
        caching = CachingRunner(host, folder.cache, reuse=options.reuse_cache, jobs=jobs)
        store = folder.cache if options.reuse_cache else None
        reference = Reference(solution, caching, workspace, store)
        memo = Memo(folder.cache, reference, options.language)
        before = {handin.student: handin for handin in earlier}
        batch = _Batch(reference, memo, folder, options, header, before, carried)
        absent = carried.keys() - {handin.student for handin in intake.handins}
        handins = [*intake.handins, *map(HandIn, absent)]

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
            futures = [pool.submit(add, handin) for handin in handins]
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
    header: ClassResults
    earlier: dict[str, HandIn]
    carried: dict[str, Entry]
    stopping: bool = False

    def add(self, handin: HandIn) -> None:
        attempts = self._attempts_or_error(handin)
        if carried := self.carried.get(handin.student):
            attempts = [*(attempts if handin.file else ()), carried]
        # The same file in two downloads is one attempt.
        unique: dict[str, Entry] = {}
        for attempt in attempts:
            unique.setdefault(attempt.id, attempt)
        self.folder.add_attempts(list(unique.values()))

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
                _note(Message("cell-grader-error"), self.options),
                _note(detail, self.options, "teacher"),
            )
            return [self._ungraded(self._blank(handin, handin), "grader_error", *notes)]

    def _attempts(self, handin: HandIn) -> list[Entry]:
        """Each notebook that may be the one to count. Which does is decided with the marks."""
        if handin.problem:
            note = _note(handin.problem, self.options)
            return [self._ungraded(self._blank(handin, handin), "unreadable", note)]
        if not handin.candidates:
            return [self._ungraded(self._blank(handin, handin), "not_submitted")]
        assignment = self.reference.assignment
        found = [
            (attempt, reading)
            for attempt in (handin, *handin.others)
            for reading in readings(attempt.candidates, assignment)
        ]
        likely = [pair for pair in found if pair[1].likely]
        graded = [self._grade(handin, *pair, found) for pair in self._within_limit(handin, likely)]
        if not any(e.result.score and not WRONG_FILE.intersection(e.result.flags) for e in graded):
            # The work may be in a notebook that gives everything other names.
            unlikely = [pair for pair in found if not pair[1].likely]
            readable = [pair for pair in unlikely if isinstance(pair[1].notebook, Notebook)]
            rest = (readable if graded or readable else unlikely)[: MAX_ATTEMPTS - len(graded)]
            graded += [self._grade(handin, *pair, found) for pair in rest]
        return graded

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
            notes=tuple(_note(note, self.options, "teacher") for note in handin.notes),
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
            update["notes"] = (*blank.notes, _note(many, self.options, "teacher"))
        blank = blank.model_copy(update=update)
        if isinstance(notebook, UserError):
            return self._ungraded(blank, "unreadable", _note(notebook, self.options))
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


def _note(
    message: Translatable, options: Options, audience: Literal["student", "teacher"] = "student"
) -> Note:
    level: Literal["info", "problem"] = "problem" if audience == "student" else "info"
    return Note(message=message.text(options.language), level=level, audience=audience)
