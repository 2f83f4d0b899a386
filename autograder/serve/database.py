"""The site's own records. Uploads and marks are not among them: each has files of its own."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from autograder.errors import UserError
from autograder.messages import Message

FORMAT = 1
SCHEMA = """
CREATE TABLE site (secret TEXT NOT NULL);
CREATE TABLE people (
    id INTEGER PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL, student TEXT UNIQUE,
    active INTEGER NOT NULL DEFAULT 1, last_seen TEXT
);
CREATE TABLE keys (digest TEXT PRIMARY KEY, person INTEGER NOT NULL, kind TEXT, expires TEXT);
CREATE INDEX keys_by_person ON keys (person);
CREATE TABLE postings (
    assignment TEXT PRIMARY KEY, visible INTEGER, deadline TEXT, late_percent REAL
);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY, assignment TEXT, kind TEXT, arguments TEXT, product TEXT,
    exit_code INTEGER, output TEXT NOT NULL DEFAULT ''
);
CREATE TABLE returned (
    assignment TEXT, student TEXT, result TEXT, PRIMARY KEY (assignment, student)
);
CREATE TABLE appeals (
    id INTEGER PRIMARY KEY, assignment TEXT, student TEXT, check_id TEXT, reason TEXT, time TEXT,
    reply TEXT, replied_by TEXT
);
CREATE TABLE claims (
    assignment TEXT, check_id TEXT, author TEXT, PRIMARY KEY (assignment, check_id)
);
"""


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Database:
    """Safe across threads and processes.

    It keeps SQLite's plain journal: one file then holds everything, and reads need no free space.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._prepare()
            self.secret: str = self.rows("SELECT secret FROM site")[0]["secret"]
            """Signs cookies. It opens nobody's account, which takes a key from `keys`."""
        except sqlite3.OperationalError as error:
            raise UserError(Message("store-disk-error", path=path, cause=str(error))) from error
        except sqlite3.DatabaseError as error:
            raise UserError(Message("serve-damaged", path=path)) from error

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.transaction() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            database.row_factory = sqlite3.Row
            yield database

    def _prepare(self) -> None:
        with self.transaction() as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise UserError(Message("store-newer-format", path=self._path))
            if version == 0:
                database.executescript(f"BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {FORMAT};")
                database.execute("INSERT INTO site VALUES (?)", [secrets.token_hex(32)])
