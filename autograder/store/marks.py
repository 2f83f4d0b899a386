"""The teacher's decisions: a history that only grows, in a file that grading never replaces.

An action is one press of Save. It holds marks for one check, or one adjustment. Every change is
also written to a copy, by which an emptied, deleted or outdated file is noticed and can be mended.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.messages import Message
from autograder.results import Adjustment, AdjustmentKind
from autograder.store.layout import Layout, disk_errors

# Each step takes a file from one format to the next, and a new file takes them all.
_STEPS = (
    """CREATE TABLE assignment (name TEXT PRIMARY KEY);
    CREATE TABLE actions (
        id INTEGER PRIMARY KEY, made_at TEXT DEFAULT CURRENT_TIMESTAMP, undone INTEGER DEFAULT 0
    );
    CREATE TABLE decisions (
        action INTEGER, student TEXT, check_id TEXT,
        points REAL, max_points REAL, comment TEXT, basis TEXT,
        PRIMARY KEY (check_id, student, action)
    );
    CREATE INDEX decisions_by_action ON decisions (action)""",
    """ALTER TABLE actions ADD author TEXT DEFAULT '';
    ALTER TABLE actions ADD tab TEXT DEFAULT '';
    ALTER TABLE decisions ADD moved INTEGER DEFAULT 0;
    CREATE TABLE adjustments (
        action INTEGER, student TEXT, kind TEXT, value TEXT, reason TEXT, basis TEXT,
        moved INTEGER DEFAULT 0, PRIMARY KEY (student, action)
    );
    CREATE TABLE undos (
        id INTEGER PRIMARY KEY, made_at TEXT DEFAULT CURRENT_TIMESTAMP,
        action INTEGER, undone INTEGER, author TEXT, tab TEXT, last_action INTEGER
    )""",
)
FORMAT = len(_STEPS)
_DECISION = "student, check_id, points, max_points, comment, basis"
_RULING = "student, kind, value, reason, basis"


class Decision(NamedTuple):
    student: str
    check_id: str
    points: float | None
    """None takes earlier marks away."""
    max_points: float
    comment: str
    basis: str
    """A digest of what the teacher saw."""
    author: str = ""
    before: "Decision | None" = None
    """The last mark on other work by this student, which applies again if that work does."""

    def out_of(self, max_points: float) -> float:
        """The points, as the same share of a new maximum."""
        if self.max_points in (0, max_points):
            return self.points or 0.0
        return round((self.points or 0.0) / self.max_points * max_points, 4)


class Ruling(NamedTuple):
    """An adjustment as it is saved."""

    student: str
    kind: AdjustmentKind
    value: str | None
    """None takes an earlier one of this kind away."""
    reason: str
    basis: str = ""


class Marker(NamedTuple):
    """Whose action it is. Undo and redo reach only one's own."""

    name: str = ""
    tab: str = ""
    """Tells apart people who gave no name, and so all go by the computer's login."""
    inherited: int = 0
    """Actions up to this one are from an earlier sitting, whose tabs are gone."""


Decisions = dict[tuple[str, str], Decision]
"""By student and check."""
Adjustments = dict[str, dict[AdjustmentKind, Adjustment]]
"""By student."""
_ANYBODY = Marker()


class Marks:
    """Safe across threads and processes. The file appears with the first action."""

    def __init__(self, path: Path, assignment: str) -> None:
        self._path = path
        self._layout = Layout(path.parent)
        self._assignment = assignment

    def current(self, check_id: str | None = None) -> Decisions:
        latest: Decisions = {}
        with self._open() as database:
            for row in database.execute(
                f"SELECT {_DECISION}, author FROM decisions JOIN actions ON action = id"
                " WHERE NOT undone AND (:check IS NULL OR check_id = :check) ORDER BY action",
                {"check": check_id},
            ):
                made, last = Decision(*row), latest.pop(row[:2], None)
                if made.points is not None:
                    before = last.before if last and last.basis == made.basis else last
                    latest[row[:2]] = made._replace(before=before) if before else made
        return latest

    def adjustments(self) -> Adjustments:
        latest: Adjustments = defaultdict(dict)
        with self._open() as database:
            for student, kind, value, reason, basis, author, time in database.execute(
                f"SELECT {_RULING}, author, made_at || 'Z' FROM adjustments"
                " JOIN actions ON action = id WHERE NOT undone ORDER BY action"
            ):
                latest[student].pop(kind, None)
                if value is not None:
                    made = {"reason": reason, "author": author, "made_at": time, "basis": basis}
                    latest[student][kind] = Adjustment(kind=kind, value=value, **made)
        return {student: own for student, own in latest.items() if own}

    def comments(self, check_id: str) -> list[Decision]:
        """The first use of each comment, in the order of those, undone or not."""
        with self._open() as database:
            rows = database.execute(
                f"SELECT {_DECISION}, min(action) AS first FROM decisions WHERE check_id = ?"
                " AND comment != '' AND points NOT NULL GROUP BY comment ORDER BY first",
                [check_id],
            )
            return [Decision(*row[:-1]) for row in rows]

    def students(self) -> set[str]:
        """Everybody in the history. What is undone counts, since it can be redone."""
        with self._open() as database:
            query = "SELECT student FROM decisions UNION SELECT student FROM adjustments"
            return {student for (student,) in database.execute(query)}

    def moved(self) -> set[tuple[str, str]]:
        """Each student id, with a check or a kind of adjustment, that another id has taken on."""
        with self._open() as database:
            return set(
                database.execute(
                    "SELECT student, check_id FROM decisions GROUP BY 1, 2 HAVING min(moved) UNION"
                    " SELECT student, kind FROM adjustments GROUP BY 1, 2 HAVING min(moved)"
                )
            )

    def revision(self) -> int:
        """Grows with every action, undo and redo."""
        with self._open() as database:
            return _revision(database)

    def last_action(self) -> int:
        with self._open() as database:
            return int(database.execute("SELECT max(id) FROM actions").fetchone()[0] or 0)

    def record(self, decisions: Iterable[Decision], by: Marker = _ANYBODY) -> None:
        """One action, on disk when this returns."""
        with self._action(by) as (database, action):
            database.executemany(
                f"INSERT INTO decisions (action, {_DECISION}) VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(action, *decision[:6]) for decision in decisions],
            )

    def adjust(self, ruling: Ruling, by: Marker = _ANYBODY) -> None:
        with self._action(by) as (database, action):
            database.execute(
                f"INSERT INTO adjustments (action, {_RULING}) VALUES (?, ?, ?, ?, ?, ?)",
                (action, *ruling),
            )

    def undo(self, by: Marker = _ANYBODY) -> list[Decision | Ruling]:
        """Takes back the marker's last action that still stands, and gives what it had decided."""
        return self._switch(
            "SELECT max(id) FROM actions WHERE NOT undone AND (author = :name AND tab = :tab"
            " OR id <= :inherited AND author IN (:name, ''))",
            by,
            undone=True,
        )

    def redo(self, by: Marker = _ANYBODY) -> list[Decision | Ruling]:
        """Brings back what the marker last undid, unless they have saved something since."""
        return self._switch(
            "SELECT action FROM undos JOIN actions ON action = actions.id WHERE actions.undone"
            " AND undos.undone AND undos.author = :name AND undos.tab = :tab AND NOT EXISTS (SELECT"
            " 1 FROM actions WHERE id > last_action AND author = :name AND tab = :tab)"
            " ORDER BY undos.id DESC",
            by,
            undone=False,
        )

    def follow(self, old: str, new: str, checks: Collection[str] | None, *, person: bool) -> None:
        """The new id takes on the old one's history. The old keeps it, in case of a way back.

        With no `checks` all marks follow, and with `person` the adjustments too.
        """
        parts = [("decisions", _DECISION, "check_id = ?", [check]) for check in checks or ()]
        parts += [("decisions", _DECISION, "true", [])] if checks is None else []
        parts += [("adjustments", _RULING, "true", [])] if person else []
        with self._open(write=True) as database:
            for table, columns, condition, values in parts:
                where = f"WHERE student = ? AND {condition}"
                database.execute(
                    f"REPLACE INTO {table} (action, {columns})"
                    f" SELECT action, {columns.replace('student', '?')} FROM {table} {where}",
                    [new, old, *values],
                )
                database.execute(f"UPDATE {table} SET moved = 1 {where}", [old, *values])

    def answer_to(self, assignment: str) -> None:
        """The assignment has a new name. The old one holds too, as the grading may not finish."""
        with self._open(write=True) as database:
            database.execute("INSERT OR IGNORE INTO assignment VALUES (?)", [assignment])

    def _switch(self, query: str, by: Marker, *, undone: bool) -> list[Decision | Ruling]:
        with self._open(write=True) as database:
            (action,) = database.execute(query, by._asdict()).fetchone() or [None]
            if action is None:
                return []
            database.execute("UPDATE actions SET undone = ? WHERE id = ?", [undone, action])
            database.execute(
                "INSERT INTO undos (action, undone, author, tab, last_action)"
                " SELECT ?, ?, ?, ?, max(id) FROM actions",
                [action, undone, by.name, by.tab],
            )
            where = "WHERE action = ? AND NOT moved"
            marks = database.execute(f"SELECT {_DECISION} FROM decisions {where}", [action])
            rulings = database.execute(f"SELECT {_RULING} FROM adjustments {where}", [action])
            return [*(Decision(*row) for row in marks), *(Ruling(*row) for row in rulings)]

    @contextmanager
    def _action(self, by: Marker) -> Iterator[tuple[sqlite3.Connection, int | None]]:
        if not self._path.exists():
            # It appears whole, so an empty file is always a damaged one.
            with self._open() as empty, self._layout.lock("marks", 30):
                if not self._path.exists():
                    write_atomic(self._path, empty.serialize())
        with self._open(write=True) as database:
            made = database.execute("INSERT INTO actions (author, tab) VALUES (?, ?)", by[:2])
            yield database, made.lastrowid

    @contextmanager
    def _open(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        # The copy is read first, since another process may add to both meanwhile.
        expected, exists = self._copied_revision(), self._path.exists()
        target = self._path if exists else ":memory:"
        try:
            with disk_errors(self._path), closing(sqlite3.connect(target, timeout=30)) as database:
                upgraded = self._prepare(database, is_new=not exists)
                if expected and _revision(database) < expected:
                    raise self._damage()
                with database:
                    if write:
                        database.execute("BEGIN IMMEDIATE")
                    yield database
                if exists and (write or upgraded):
                    with suppress(OSError):  # The mark itself is saved.
                        write_atomic(self._layout.marks_copy, database.serialize())
        except sqlite3.DatabaseError as error:
            raise self._damage() from error

    def _prepare(self, database: sqlite3.Connection, *, is_new: bool) -> bool:
        """Whether the file had to be brought up to the present format."""
        version = _version(database)
        if version > FORMAT:
            raise UserError(Message("store-newer-format", path=self._path))
        if version == 0 and not is_new:
            raise self._damage()
        if version:
            names = [name for (name,) in database.execute("SELECT name FROM assignment")]
            if self._assignment not in names:
                found = {"found": names, "wanted": self._assignment}
                raise UserError(Message("store-other-assignment", path=self._path, **found))
        if version < FORMAT:
            with database:
                database.execute("BEGIN IMMEDIATE")
                for statement in ";".join(_STEPS[_version(database) :]).split(";"):
                    database.execute(statement)
                database.execute("INSERT OR IGNORE INTO assignment VALUES (?)", [self._assignment])
                database.execute(f"PRAGMA user_version = {FORMAT}")
        return version < FORMAT

    def _copied_revision(self) -> int:
        address = f"{self._layout.marks_copy.absolute().as_uri()}?mode=ro&immutable=1"
        try:
            with closing(sqlite3.connect(address, uri=True)) as copy:
                return _revision(copy)
        except sqlite3.Error:
            return 0

    def _damage(self) -> UserError:
        if self._copied_revision():
            copy = self._layout.marks_copy
            return UserError(Message("store-marks-lost", path=self._path, copy=copy))
        return UserError(Message("store-marks-damaged", path=self._path))


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _revision(database: sqlite3.Connection) -> int:
    tables = ("actions", "undos", "decisions", "adjustments")
    counts = " + ".join(f"(SELECT count(*) FROM {table})" for table in tables)
    return int(database.execute(f"SELECT {counts}").fetchone()[0])
