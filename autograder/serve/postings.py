"""What students can see of an assignment: its pack and deadline, and later their grade."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.render import report_name
from autograder.results import ClassResults, SubmissionResult
from autograder.serve.course import Course
from autograder.serve.database import Database
from autograder.serve.disk import remove, whole
from autograder.serve.jobs import Jobs, Kind
from autograder.store.layout import Layout


@dataclass(frozen=True)
class Posting:
    name: str
    pack: Path | None
    visible: bool = False
    deadline: datetime | None = None
    late_percent: float = 0

    @property
    def is_open(self) -> bool:
        return self.visible and self.pack is not None


class Postings:
    def __init__(self, course: Course, database: Database, jobs: Jobs) -> None:
        self._course = course
        self._database = database
        self._jobs = jobs

    def get(self, name: str) -> Posting:
        pack = self._jobs.product(name, Kind.RELEASE)
        for row in self._database.rows("SELECT * FROM postings WHERE assignment = ?", name):
            deadline = datetime.fromisoformat(row["deadline"]) if row["deadline"] else None
            return Posting(name, pack, bool(row["visible"]), deadline, row["late_percent"])
        return Posting(name, pack)

    def all(self) -> list[Posting]:
        rows = self._database.rows("SELECT assignment FROM postings ORDER BY deadline, assignment")
        return [self.get(row["assignment"]) for row in rows]

    def show(self, name: str, deadline: datetime | None, late_percent: float) -> None:
        self._database.rows(
            "INSERT OR REPLACE INTO postings VALUES (?, 1, ?, ?)",
            *(name, deadline.isoformat() if deadline else None, late_percent),
        )

    def hide(self, name: str) -> None:
        self._database.rows("UPDATE postings SET visible = 0 WHERE assignment = ?", name)

    def remove_old_packs(self) -> None:
        """Only while no check runs, as one may be using the pack that was there when it came."""
        for posting in self.all():
            for path in self._course.packs(posting.name).glob("*"):
                if path.with_suffix("") != posting.pack:
                    remove(path)

    def give_back(self, name: str, results: Collection[SubmissionResult]) -> None:
        """Students get copies, so that a later grading or mark shows only when it is returned."""
        reports = Layout(self._course.reports(name)).reports
        for result in results:
            with whole(self._course.returned(name, result.student)) as partial:
                shutil.copyfile(reports / report_name(result.student), partial)
        with self._database.transaction() as database:
            database.executemany(
                "INSERT OR REPLACE INTO returned VALUES (?, ?, ?)",
                [(name, result.student, result.model_dump_json()) for result in results],
            )

    def take_back(self, name: str) -> None:
        self._database.rows("DELETE FROM returned WHERE assignment = ?", name)

    def returned(self, name: str, student: str) -> SubmissionResult | None:
        query = "SELECT result FROM returned WHERE assignment = ? AND student = ?"
        rows = self._database.rows(query, name, student)
        return SubmissionResult.model_validate_json(rows[0]["result"]) if rows else None

    def returned_scores(self, name: str) -> dict[str, float | None]:
        rows = self._database.rows("SELECT result FROM returned WHERE assignment = ?", name)
        results = (SubmissionResult.model_validate_json(row["result"]) for row in rows)
        return {result.student: result.final_score for result in results}


def returnable(results: ClassResults) -> list[SubmissionResult]:
    """Whoever has no grade can still hand in, or be graded again."""
    return [result for result in results.submissions if result.final_score is not None]
