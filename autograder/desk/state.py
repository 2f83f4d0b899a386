"""An output folder as the review page sees it, following any regrade that happens meanwhile."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.desk.classroom import Classroom, Question
from autograder.desk.publisher import Publisher
from autograder.messages import Language
from autograder.results import Transcript
from autograder.store.layout import Layout, disk_errors
from autograder.store.marks import Marks
from autograder.store.notebooks import Notebooks
from autograder.store.snapshot import Entry, Snapshot


class Desk:
    def __init__(self, path: Path, language: Language | None = None) -> None:
        self.layout = Layout(path)
        self._turn = threading.Lock()
        self._version = self._snapshot_version()
        self._snapshot = self._load()
        header = self._snapshot.header
        self.language = language or header.language
        self.marks = Marks(self.layout.marks, header.assignment)
        self.inherited = self.marks.last_action()
        """The last action before this sitting."""
        self._classroom = Classroom(self._snapshot, self.marks.adjustments())
        self.publisher = Publisher(path, self.language)

    @contextmanager
    def deciding(self) -> Iterator[None]:
        """Held from checking that work is as the teacher saw it until the decision is saved."""
        with self._turn, disk_errors(self.layout.work), self.layout.lock("deciding", 30):
            yield

    def classroom(self) -> Classroom:
        if (version := self._snapshot_version()) != self._version:
            self._snapshot, self._version = self._load(), version
        classroom, adjustments = self._classroom, self.marks.adjustments()
        if classroom.snapshot is not self._snapshot or classroom.adjustments != adjustments:
            self._classroom = classroom = Classroom(self._snapshot, adjustments)
        return classroom

    def question(self, classroom: Classroom, check_id: str) -> Question | None:
        """None if nobody has a result for such a check."""
        if check_id not in classroom.checks:
            return None
        asked = classroom.question(classroom.checks[check_id], self.marks.current(check_id))
        return asked if asked.answers else None

    def transcript(self, attempt: Entry) -> Transcript:
        with disk_errors(self.layout.notebooks):
            return Notebooks(self.layout.notebooks).transcript(attempt.notebook)

    def _load(self) -> Snapshot:
        with disk_errors(self.layout.root):
            snapshot = Snapshot.load(self.layout)
        gc.freeze()  # Scanning a large class for cycles would stall one mark in every few.
        return snapshot

    def _snapshot_version(self) -> tuple[int, int] | None:
        try:
            found = self.layout.snapshot.stat()
        except OSError:
            return None
        return found.st_ino, found.st_mtime_ns
