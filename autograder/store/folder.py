"""An output folder while one grader writes to it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import Timeout
from pydantic_core import to_json

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.messages import Message
from autograder.results import CheckResult, ClassResults, SubmissionResult, Transcript
from autograder.similarity import Fingerprint, similar_pairs
from autograder.store.cache import Cache
from autograder.store.layout import Layout, disk_errors
from autograder.store.marks import Marks
from autograder.store.notebooks import Notebooks
from autograder.store.publish import Reports, publish
from autograder.store.snapshot import Entry, Snapshot

# How long a review page or an export may take to finish writing the folder.
WRITER_WAIT_S = 120


class OutputFolder:
    def __init__(self, layout: Layout, header: ClassResults) -> None:
        self.cache = Cache(layout.cache)
        self._layout = layout
        self._header = header
        self._marks = Marks(layout.marks, header.assignment)
        self._decisions = self._marks.current()
        self._notebooks = Notebooks(layout.notebooks)
        self._reports = Reports(layout, header)
        self._entries: dict[str, Entry] = {}
        self._checks: dict[CheckResult, CheckResult] = {}
        self._fingerprints: dict[str, Fingerprint] = {}

    @classmethod
    @contextmanager
    def for_grading(cls, path: Path, header: ClassResults) -> Iterator["OutputFolder"]:
        layout = Layout(path)
        with ExitStack() as stack:
            with disk_errors(path):
                # Once before the lock, so that a folder that we refuse is left untouched.
                layout.check_free_for(header.assignment)
                layout.work.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(layout.lock("grading", 0))
                    stack.enter_context(layout.lock("writing", WRITER_WAIT_S))
                except Timeout:
                    raise UserError(Message("store-busy", path=path)) from None
                layout.check_free_for(header.assignment)
                folder = cls(layout, header)
                stack.callback(folder.cache.close)
                layout.claim(header.assignment)
                layout.remove_leftovers()
            yield folder

    def add(
        self, result: SubmissionResult, transcript_key: str, transcript: Callable[[], Transcript]
    ) -> None:
        """Takes one student's automatic result, and writes their report. Thread-safe."""
        language = self._header.language
        with disk_errors(self._layout.root):
            if not self._entries:
                # From here until `finish`, the reports and the gradebook may disagree.
                self._layout.unfinished.touch()
            name, summary = self._notebooks.keep(
                result.student, transcript_key, language, transcript
            )
        # Most of a class's checks are alike to the letter, so one copy of each is kept.
        checks = tuple(self._checks.setdefault(check, check) for check in result.checks)
        entry = Entry.of(result.model_copy(update={"checks": checks}), name, summary)
        self._reports.write(entry.marked(self._decisions, language), name)
        self._entries[result.student] = entry
        self._fingerprints[result.student] = summary.fingerprint

    def finish(self) -> ClassResults:
        """Makes the added students the class, in order of id, and writes the class's files."""
        layout = self._layout
        entries = tuple(entry for _, entry in sorted(self._entries.items()))
        header = self._header.model_copy(update={"similar": similar_pairs(self._fingerprints)})
        snapshot = Snapshot(header=header, entries=entries)
        with disk_errors(layout.root):
            if {student for student, _ in self._marks.current()} - self._entries.keys():
                self._follow_renames(snapshot)
            layout.published.unlink(missing_ok=True)
            write_atomic(layout.snapshot, to_json(snapshot))
            layout.unfinished.unlink(missing_ok=True)
            self._notebooks.prune({entry.notebook for entry in entries})
            self.cache.prune()
            return publish(layout, snapshot)

    def _follow_renames(self, snapshot: Snapshot) -> None:
        try:
            earlier = Snapshot.load(self._layout)
        except UserError:
            return
        self._marks.copy(snapshot.renamed_since(earlier))
