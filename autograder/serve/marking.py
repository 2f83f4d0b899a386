"""What the review page needs to serve a whole course, and several markers at once."""

import threading
from dataclasses import dataclass

from autograder.desk.state import Desk
from autograder.messages import Language
from autograder.serve.course import Course
from autograder.serve.database import Database

GATHER_S = 5.0
"""Files are written less often than under `review`, since students share the machine."""


class Desks:
    """One for each assignment, opened when it is first marked."""

    def __init__(self, course: Course, language: Language) -> None:
        self._course = course
        self._language = language
        self._open: dict[str, Desk] = {}
        self._turn = threading.Lock()

    def of(self, name: str) -> Desk:
        with self._turn:
            if name not in self._open:
                self._open[name] = desk = Desk(self._course.reports(name), self._language)
                desk.publisher.start(GATHER_S)
            return self._open[name]

    def close(self) -> None:
        for desk in self._open.values():
            desk.publisher.stop()


@dataclass(frozen=True)
class StoredClaims:
    database: Database
    assignment: str

    def holders(self) -> dict[str, str]:
        query = "SELECT check_id, author FROM claims WHERE assignment = ?"
        return dict(self.database.rows(query, self.assignment))

    def give(self, check_id: str, author: str) -> None:
        query = "INSERT OR REPLACE INTO claims VALUES (?, ?, ?)"
        self.database.rows(query, self.assignment, check_id, author)
