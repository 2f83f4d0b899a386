"""An output folder while one grader writes to it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import Timeout
from pydantic_core import to_json

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.messages import Message
from autograder.results import CheckResult, ClassResults, SubmissionResult, Transcript
from autograder.similarity import similar_pairs
from autograder.store.cache import Cache
from autograder.store.changes import Grade, Rename, changes, grades, renames
from autograder.store.final import Decided
from autograder.store.layout import Layout, disk_errors
from autograder.store.marks import Marks
from autograder.store.notebooks import Notebooks
from autograder.store.publish import Reports, publish
from autograder.store.settings import published_results
from autograder.store.snapshot import Entry, Snapshot

# How long a review page or an export may take to finish writing the folder.
WRITER_WAIT_S = 120


class OutputFolder:
    def __init__(self, layout: Layout, header: ClassResults, previous: Snapshot | None) -> None:
        self.previous = previous
        self.cache = Cache(layout.cache)
        self._layout = layout
        self._header = header
        self._marks = Marks(layout.marks, header.assignment)
        self._decided = Decided(self._marks, header)
        self._notebooks = Notebooks(layout.notebooks)
        self._reports = Reports(layout, header)
        self._entries: dict[str, Entry] = {}
        self._checks: dict[CheckResult, CheckResult] = {}

    @classmethod
    @contextmanager
    def for_grading(
        cls, path: Path, header: ClassResults, former_name: str | None = None
    ) -> Iterator["OutputFolder"]:
        layout = Layout(path)
        with ExitStack() as stack:
            with disk_errors(path):
                # Once before the lock, so that a folder that we refuse is left untouched.
                layout.check_free_for(header.assignment, former_name)
                layout.work.mkdir(parents=True, exist_ok=True)
                try:
                    stack.enter_context(layout.lock("grading", 0))
                    stack.enter_context(layout.lock("writing", WRITER_WAIT_S))
                except Timeout:
                    raise UserError(Message("store-busy", path=path)) from None
                layout.check_free_for(header.assignment, former_name)
                if former_name:
                    Marks(layout.marks, former_name).answer_to(header.assignment)
                folder = cls(layout, header, Snapshot.last(layout))
                stack.callback(folder.cache.close)
                layout.claim(header.assignment)
                layout.remove_leftovers()
            yield folder

    def add(
        self, result: SubmissionResult, transcript_key: str, transcript: Callable[[], Transcript]
    ) -> None:
        """Takes the automatic result of a student who has one attempt."""
        self.take(self.reported([self.attempt(result, transcript_key, transcript)]))

    def attempt(
        self,
        result: SubmissionResult,
        transcript_key: str,
        transcript: Callable[[], Transcript],
        files: str = "",
    ) -> Entry:
        with disk_errors(self._layout.root):
            name, summary = self._notebooks.keep(
                result.student, transcript_key, self._header.language, transcript
            )
        return Entry.of(result, name, summary, files)

    def reported(self, attempts: Sequence[Entry]) -> Entry:
        """Writes the report on one student's attempts, likeliest first. A fork may call this."""
        entry = attempts[0].model_copy(update={"others": tuple(attempts[1:])})
        with disk_errors(self._layout.root):
            # From here until `finish`, the reports and the gradebook may disagree.
            self._layout.unfinished.touch()
        self._reports.write(*self._decided.result(entry))
        return entry

    def take(self, entry: Entry) -> None:
        """Makes a reported student one of the class. Thread-safe."""
        # Most of a class's checks are alike to the letter, so one copy of each is kept.
        checks = tuple(self._checks.setdefault(check, check) for check in entry.result.checks)
        result = entry.result.model_copy(update={"checks": checks})
        self._entries[result.student] = entry.model_copy(update={"result": result})

    def finish(self, untested: tuple[str, ...] = ()) -> ClassResults:
        """Makes the added students the class, in order of id, and writes the class's files."""
        layout = self._layout
        entries = tuple(entry for _, entry in sorted(self._entries.items()))
        with disk_errors(layout.root):
            prints = {e.result.student: self._notebooks.fingerprint(e.notebook) for e in entries}
            found = {"similar": similar_pairs(prints), "untested": untested}
            header = self._header.model_copy(update=found)
            snapshot = Snapshot(header=header, entries=entries)
            if self.previous:
                snapshot = self._after(self.previous, snapshot)
            elif published := published_results(layout):  # The hidden part of the folder was lost.
                before = {result.student: Grade(result) for result in published.submissions}
                snapshot = self._with_changes(snapshot, before, [])
            layout.published.unlink(missing_ok=True)
            write_atomic(layout.snapshot, to_json(snapshot))
            layout.unfinished.unlink(missing_ok=True)
            self._notebooks.prune({a.notebook for e in entries for a in (e, *e.others)})
            self.cache.prune()
            return publish(layout, snapshot)

    def _after(self, previous: Snapshot, snapshot: Snapshot) -> Snapshot:
        """Lets marks follow students whose id changed, and notes whose grade did."""
        before = grades(previous.entries, Decided(self._marks, previous.header))
        marked = self._marks.students()
        known = {
            e.result.student: e for e in (*previous.departed, *previous.entries) if e.result.file
        }
        renamed = renames(list(known.values()), snapshot.entries)
        for old, new, checks in renamed:
            if old in marked:
                # A decision on a person follows only if the old id no longer stands for anybody.
                is_same_person = checks is None and old not in self._entries
                self._marks.follow(old, new, checks, person=is_same_person)
        marked -= {student for student, entry in self._entries.items() if entry.result.file}
        marked -= {rename.old for rename in renamed if rename.only_checks is None}
        departed = tuple(entry for student, entry in known.items() if student in marked)
        return self._with_changes(snapshot, before, renamed).model_copy(
            update={"departed": departed}
        )

    def _with_changes(
        self, snapshot: Snapshot, before: dict[str, Grade], renamed: list[Rename]
    ) -> Snapshot:
        header = snapshot.header
        now = grades(snapshot.entries, Decided(self._marks, header))
        changed = tuple(changes(before, now, renamed, header.language))
        return snapshot.model_copy(
            update={"header": header.model_copy(update={"changes": changed})}
        )
