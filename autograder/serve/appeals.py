"""A student's request for another look at a check, and the reply."""

from datetime import datetime

from autograder.errors import UserError
from autograder.messages import Message
from autograder.results import Record
from autograder.serve.database import Database, now
from autograder.serve.limits import APPEALS_PER_CHECK


class Appeal(Record):
    id: int
    assignment: str
    student: str
    check_id: str
    reason: str
    time: datetime
    reply: str | None
    replied_by: str | None


class Appeals:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, name: str, student: str | None = None) -> list[Appeal]:
        """Those that await a reply come first."""
        rows = self._database.rows(
            "SELECT * FROM appeals WHERE assignment = ?1 AND (?2 IS NULL OR student = ?2)"
            " ORDER BY reply NOT NULL, id",
            *(name, student),
        )
        return [Appeal(**row) for row in rows]

    def add(self, name: str, student: str, check_id: str, reason: str) -> None:
        added = self._database.rows(
            "INSERT INTO appeals (assignment, student, check_id, reason, time)"
            " SELECT ?1, ?2, ?3, ?4, ?5 WHERE (SELECT count(*) = count(reply) AND count(*) < ?6"
            " FROM appeals WHERE assignment = ?1 AND student = ?2 AND check_id = ?3) RETURNING id",
            *(name, student, check_id, reason, now().isoformat(), APPEALS_PER_CHECK),
        )
        if not added:
            raise UserError(Message("serve-appeal-again", most=str(APPEALS_PER_CHECK)))

    def reply(self, appeal: Appeal, text: str, author: str) -> None:
        query = "UPDATE appeals SET reply = ?, replied_by = ? WHERE id = ? AND reply IS NULL"
        if not self._database.rows(f"{query} RETURNING id", text, author, appeal.id):
            raise UserError(Message("serve-appeal-answered"))
