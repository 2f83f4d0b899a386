"""Verdicts, kept by all that they were made from: a late hand-in or new points cost little."""

from dataclasses import replace

from autograder.checks.test import TESTS_FOLDER
from autograder.grading.cache import day_read_by, key_of
from autograder.grading.reference import Reference
from autograder.grading.submission import unweighed
from autograder.grading.trial import Trial
from autograder.messages import Language
from autograder.results import SubmissionResult
from autograder.revision import revision
from autograder.rubric.assignment import file_at, files_under
from autograder.runs import placeless
from autograder.store.cache import Cache


class Memo:
    def __init__(self, cache: Cache, reference: Reference, language: Language) -> None:
        self._cache = cache
        assignment, solution, varied = reference.assignment, reference.solution, reference.varied
        private = tuple(
            file_at(name, reference.private_file(name))
            for check in assignment.rubric.checks
            for name in check.private_files
        )
        tests = reference.private_file(TESTS_FOLDER)
        private += tuple(files_under(tests, tests))
        self._basis = key_of(
            revision(),
            (reference.runner.fingerprint, reference.limits, language),
            (
                unweighed(assignment.rubric),
                assignment.starter,
                solution.notebook,
                solution.variants,
            ),
            placeless(assignment.files + private),
            day_read_by(
                (cell.source for cell in solution.notebook.code), assignment.files + private
            ),
            varied and replace(varied, files=placeless(varied.files)),
        )

    def key(self, blank: SubmissionResult, trial: Trial) -> str:
        own = trial.notebook, placeless(trial.own_files), trial.copies, trial.earlier
        day = day_read_by((cell.source for cell in trial.notebook.code), trial.own_files)
        return key_of(self._basis, day, blank.model_dump_json(exclude={"max_score"}), own)

    def get(self, key: str) -> tuple[SubmissionResult, str] | None:
        """A result, and the digest of its transcript."""
        if not (stored := self._cache.get(key)):
            return None
        self._cache.keep_all()  # The runs behind it go unread, and a changed rubric needs them.
        transcript, _, result = stored.partition(b" ")
        return SubmissionResult.model_validate_json(result), transcript.decode()

    def put(self, key: str, result: SubmissionResult, transcript: str) -> None:
        self._cache.put(key, f"{transcript} {result.model_dump_json()}".encode())
