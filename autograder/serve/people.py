"""Who may come in. A link is a random key, and so is the session that it opens.

Only digests of keys are stored, so a link can be shown just once. Printing or exporting therefore
makes further links, and the earlier ones keep working until they are revoked.
"""

import base64
import hashlib
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from sqlite3 import Connection, Row

from autograder.errors import UserError
from autograder.messages import Message
from autograder.roster import Roster
from autograder.serve.database import Database, now

FIRST_LINK_LASTS = timedelta(days=1)
STAFF_SESSION_LASTS = timedelta(days=90)
STUDENT_SESSION_LASTS = timedelta(hours=12)
"""Short, since many students work at a shared computer."""
SESSIONS_EACH = 20


class Role(StrEnum):
    TEACHER = "teacher"
    ASSISTANT = "assistant"
    STUDENT = "student"


@dataclass(frozen=True)
class Member:
    id: int
    role: Role
    name: str
    student: str
    """The roster's id; empty for staff."""
    last_seen: datetime | None


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self, *roles: Role) -> list[Member]:
        rows = self._database.rows("SELECT * FROM people WHERE active ORDER BY student, id")
        return [_member(row) for row in rows if row["role"] in roles]

    def find(self, number: int) -> Member | None:
        rows = self._database.rows("SELECT * FROM people WHERE active AND id = ?", number)
        return _member(rows[0]) if rows else None

    def add_staff(self, role: Role, name: str) -> Member:
        # Marks are signed with the name, so two people cannot share one.
        if any(other.name == name for other in self.all(Role.TEACHER, Role.ASSISTANT)):
            raise UserError(Message("serve-name-taken", name=name))
        query = "INSERT INTO people (role, name) VALUES (?, ?) RETURNING *"
        return _member(self._database.rows(query, role, name)[0])

    def follow(self, roster: Roster) -> None:
        """Whoever is no longer listed cannot come in, but keeps their links in case they return."""
        with self._database.transaction() as database:
            database.execute("UPDATE people SET active = 0 WHERE role = ?", [Role.STUDENT])
            database.executemany(
                "INSERT INTO people (role, name, student) VALUES (?, ?, ?)"
                " ON CONFLICT (student) DO UPDATE SET name = excluded.name, active = 1",
                [(Role.STUDENT, person.name, person.id) for person in roster.people],
            )

    def remove(self, member: Member) -> None:
        self._database.rows("UPDATE people SET active = 0 WHERE id = ?", member.id)

    def new_links(self, members: Iterable[Member]) -> list[str]:
        with self._database.transaction() as database:
            return [_new_key(database, member.id, "link", None) for member in members]

    def new_first_link(self, member: Member) -> str:
        """For the terminal, whose output may be kept in a log: it works once, and not for long."""
        with self._database.transaction() as database:
            return _new_key(database, member.id, "once", FIRST_LINK_LASTS)

    def revoke(self, member: Member) -> None:
        """Every link and every session."""
        self._database.rows("DELETE FROM keys WHERE person = ?", member.id)

    def open_session(self, link: str) -> tuple[Member, str] | None:
        if (row := self._holder(link)) is None or row["kind"] == "session":
            return None
        member = _member(row)
        lasts = STUDENT_SESSION_LASTS if member.role is Role.STUDENT else STAFF_SESSION_LASTS
        with self._database.transaction() as database:
            # Of two requests with a link that works once, only one can delete it.
            spend = "DELETE FROM keys WHERE digest = ?"
            if row["kind"] == "once" and not database.execute(spend, [_digest(link)]).rowcount:
                return None
            database.execute(
                "DELETE FROM keys WHERE rowid IN (SELECT rowid FROM keys WHERE person = ?"
                " AND kind = 'session' ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                [member.id, SESSIONS_EACH - 1],
            )
            seen = "UPDATE people SET last_seen = ? WHERE id = ?"
            database.execute(seen, [now().isoformat(), member.id])
            return member, _new_key(database, member.id, "session", lasts)

    def in_session(self, key: str) -> Member | None:
        row = self._holder(key)
        return _member(row) if row and row["kind"] == "session" else None

    def close_session(self, key: str) -> None:
        self._database.rows("DELETE FROM keys WHERE digest = ?", _digest(key))

    def _holder(self, key: str) -> Row | None:
        rows = self._database.rows(
            "SELECT people.*, kind FROM keys JOIN people ON person = id"
            " WHERE digest = ? AND active AND (expires IS NULL OR expires > ?)",
            _digest(key),
            now().isoformat(),
        )
        return next(iter(rows), None)


def _member(row: Row) -> Member:
    seen = datetime.fromisoformat(row["last_seen"]) if row["last_seen"] else None
    return Member(row["id"], Role(row["role"]), row["name"], row["student"] or "", seen)


def _new_key(database: Connection, person: int, kind: str, lasts: timedelta | None) -> str:
    """120 random bits, in groups that can be typed from paper."""
    key = "-".join(re.findall("....", base64.b32encode(secrets.token_bytes(15)).decode().lower()))
    expires = (now() + lasts).isoformat() if lasts else None
    database.execute("INSERT INTO keys VALUES (?, ?, ?, ?)", [_digest(key), person, kind, expires])
    return key


def _digest(key: str) -> str:
    # Keys hold no 0 or 1, so whoever types one has read an o or an l.
    plain = re.sub(r"[^a-z\d]", "", key.lower()).replace("0", "o").replace("1", "l")
    return hashlib.sha256(plain.encode()).hexdigest()
