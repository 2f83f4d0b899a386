"""Writes the files that people read, from a snapshot and the marks."""

import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from filelock import Timeout
from pydantic_core import to_json

from autograder import render
from autograder.errors import UserError
from autograder.exports.gradebook import grades_csv, grades_xlsx
from autograder.files import write_atomic
from autograder.messages import Message, Translatable
from autograder.results import ClassResults, SubmissionResult
from autograder.store.final import Decided
from autograder.store.layout import PUBLISHED, Layout, digest, disk_errors
from autograder.store.marks import Marks
from autograder.store.notebooks import Notebooks, source_version
from autograder.store.settings import published_results
from autograder.store.snapshot import Snapshot

# A report's last line says what it was made from, so no index can fall out of step with it.
STAMP = "\n<!-- autograder {} -->\n"
STAMP_BYTES = len(STAMP.format(digest()))
_FOR_TEACHER = ("similar", "unmatched", "changes", "untested")


class Reports:
    def __init__(self, layout: Layout, header: ClassResults) -> None:
        self._folder = layout.reports
        self._notebooks = Notebooks(layout.notebooks)
        # What is for the teacher alone never reaches the renderer of a student's page.
        self._header = header.model_copy(update=dict.fromkeys(_FOR_TEACHER, ()))
        self._version = digest(self._header.model_dump_json(), source_version())

    def write(self, result: SubmissionResult, notebook: str) -> None:
        """Unless the file is up to date."""
        path = self._folder / render.report_name(result.student)
        stamp = STAMP.format(digest(self._version, notebook, result.model_dump_json()))
        with disk_errors(path):
            if _stamp_of(path) != stamp:
                page = render.student_page(result, self._header, self._notebooks.html(notebook))
                write_atomic(path, page + stamp)

    def prune(self, students: list[str]) -> None:
        """Removes other students' reports, but no file that somebody else put there."""
        keep = {render.report_name(student) for student in students}
        for path in self._folder.glob("*.html"):
            if path.name not in keep and _stamp_of(path).startswith(STAMP.partition("{")[0]):
                path.unlink()


def _stamp_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - STAMP_BYTES))
            return file.read().decode("latin-1")
    except FileNotFoundError:
        return ""


def publish(layout: Layout, snapshot: Snapshot) -> ClassResults:
    """Brings every derived file up to date. The caller holds the writing lock."""
    header = snapshot.header
    marks = Marks(layout.marks, header.assignment)
    # Read first: a mark that arrives in between then counts as not yet published.
    state = _state(layout, marks)
    marked = list(map(Decided(marks, header).result, snapshot.entries))
    results = header.model_copy(update={"submissions": tuple(result for result, _ in marked)})
    if _published(layout) == state:
        return results

    layout.published.unlink(missing_ok=True)
    reports = Reports(layout, header)
    reports.prune([result.student for result in results.submissions])
    for result, notebook in marked:
        reports.write(result, notebook)
    makers: dict[str, Callable[[ClassResults], str | bytes]] = {
        "results.json": partial(to_json, indent=1),
        "index.html": render.class_page,
        "grades.csv": grades_csv,
        "grades.xlsx": grades_xlsx,
    }
    problems: list[Translatable] = []
    for name, make in makers.items():
        try:
            with disk_errors(layout.root / name):
                write_atomic(layout.root / name, make(results))
        except UserError as error:  # One file that is open in Excel must not hold up the others.
            problems += error.problems
    if problems:
        raise UserError(*problems)
    write_atomic(layout.published, state)
    return results


def _state(layout: Layout, marks: Marks) -> str:
    # The file's time tells a restored or deleted marks file from one with as many actions.
    changed_ns = layout.marks.stat().st_mtime_ns if layout.marks.exists() else 0
    return f"{marks.revision()} {changed_ns}"


def _published(layout: Layout) -> str | None:
    paths = [layout.published, *(layout.root / name for name in PUBLISHED)]
    return layout.published.read_text("latin-1") if all(map(Path.exists, paths)) else None


def current_results(path: Path, wait_s: float = 15) -> ClassResults:
    """The last grading with every mark applied. The folder's files are brought up to date too."""
    layout = Layout(path)
    with disk_errors(path):
        if layout.assignment() is None:
            raise UserError(Message("store-no-results", path=path))
        if not layout.work.exists():
            return _copied_results(layout)
        try:
            with layout.lock("writing", wait_s):
                if layout.unfinished.exists():
                    raise UserError(Message("store-unfinished", path=path))
                layout.remove_leftovers()
                return publish(layout, Snapshot.load(layout))
        except Timeout:
            raise UserError(Message("store-busy", path=path)) from None


def _copied_results(layout: Layout) -> ClassResults:
    """Of a folder that was copied without its hidden part, as CI artifacts are."""
    if not layout.marks.exists() and (results := published_results(layout)):
        return results
    raise UserError(Message("store-grade-again", path=layout.root))


def deadline_for(path: Path, student: str) -> datetime | None:
    """The student's own deadline, if one was set on the review page."""
    layout = Layout(path)
    assignment = layout.assignment()
    own = Marks(layout.marks, assignment).adjustments().get(student, {}) if assignment else {}
    return datetime.fromisoformat(own["deadline"].value) if "deadline" in own else None
