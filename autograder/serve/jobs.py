"""The teacher's slow work. Each job is the very command that they could have typed."""

import json
import re
import sqlite3
import subprocess
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from autograder.sandbox.lifetime import kill_family
from autograder.serve.children import child
from autograder.serve.database import Database

OUTPUT_LINES = 500
RETRY_S = 5.0


class Kind(StrEnum):
    NEW = "new"
    VERIFY = "verify"
    RELEASE = "release"
    GRADE = "grade"
    EXPORT = "export"
    GRADEBOOK = "gradebook"


@dataclass(frozen=True)
class Job:
    id: int
    assignment: str
    kind: Kind
    product: str
    """What it writes, relative to the course folder, which may be moved."""
    exit_code: int | None
    output: str
    running: bool = False
    progress: tuple[int, int] | None = None

    @property
    def busy(self) -> bool:
        return self.exit_code is None


class Jobs:
    """One at a time. A job that a kill cut short has no exit code, and so runs again."""

    def __init__(self, course: Path, database: Database) -> None:
        self._course = course
        self._database = database
        self._wanted = threading.Event()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._current = 0
        self._process: subprocess.Popen[str] | None = None
        self._lines: deque[str] = deque(maxlen=OUTPUT_LINES)
        self._progress: tuple[int, int] | None = None

    def start(self) -> None:
        self._wanted.set()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._wanted.set()
        while self._thread.is_alive():
            if process := self._process:
                kill_family(process.pid)
            self._thread.join(0.05)

    def add(
        self, name: str, kind: Kind, arguments: Sequence[str | Path], product: Path | None = None
    ) -> None:
        """Asks for `autograder KIND ARGUMENTS`, unless that is the last of its kind, and waits."""
        listed = json.dumps([self._word(word) for word in arguments])
        self._database.rows(
            "INSERT INTO jobs (assignment, kind, arguments, product) SELECT ?1, ?2, ?3, ?4"
            " WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE exit_code IS NULL AND id != ?5"
            " AND arguments = ?3"
            " AND id = (SELECT max(id) FROM jobs WHERE assignment = ?1 AND kind = ?2))",
            *(name, kind, listed, self._word(product or ""), self._current),
        )
        self._wanted.set()

    def latest(self, name: str) -> dict[Kind, Job]:
        rows = self._database.rows(
            "SELECT *, max(id) FROM jobs WHERE assignment = ? GROUP BY kind", name
        )
        return {job.kind: job for job in map(self._job, rows)}

    def named(self) -> set[str]:
        """The assignments that are being drafted, or could not be."""
        rows = self._database.rows("SELECT assignment FROM jobs WHERE kind = ?", Kind.NEW)
        return {row["assignment"] for row in rows}

    def product(self, name: str, kind: Kind) -> Path | None:
        """Of the latest job that succeeded."""
        rows = self._database.rows(
            "SELECT product FROM jobs WHERE assignment = ? AND kind = ? AND exit_code = 0"
            " ORDER BY id DESC LIMIT 1",
            *(name, kind),
        )
        return self._course / rows[0]["product"] if rows else None

    def forget(self, name: str) -> None:
        self._database.rows("DELETE FROM jobs WHERE assignment = ? AND exit_code NOT NULL", name)

    def _word(self, word: str | Path) -> str:
        return str(word.relative_to(self._course)) if isinstance(word, Path) else word

    def _job(self, row: sqlite3.Row) -> Job:
        facts = row["id"], row["assignment"], Kind(row["kind"]), row["product"], row["exit_code"]
        if row["exit_code"] is None and row["id"] == self._current:
            return Job(*facts, "".join(self._lines.copy()), True, self._progress)
        return Job(*facts, row["output"])

    def _work(self) -> None:
        while self._wanted.wait() and not self._stopping.is_set():
            self._wanted.clear()
            try:
                self._run_next()
            except (OSError, sqlite3.OperationalError):  # The disk may have room again soon.
                self._stopping.wait(RETRY_S)
                self._wanted.set()

    def _run_next(self) -> None:
        # Nobody waits for a test as they do for a pack or for grades.
        query = "SELECT * FROM jobs WHERE exit_code IS NULL ORDER BY kind = ?, id LIMIT 1"
        for row in self._database.rows(query, Kind.VERIFY):
            self._lines.clear()
            self._current = row["id"]
            exit_code = self._run([row["kind"], *json.loads(row["arguments"])])
            if not self._stopping.is_set():
                self._database.rows(
                    "UPDATE jobs SET exit_code = ?, output = ? WHERE id = ?",
                    *(exit_code, "".join(self._lines).strip(), row["id"]),
                )
            self._current = 0
            self._wanted.set()

    def _run(self, arguments: list[str]) -> int:
        self._progress = None
        folder = self._course
        # Where the course and the teacher's uploads lie means nothing to somebody in a browser.
        own_folders = rf"{re.escape(str(folder))}/|server/work/\w+/(solved/|handout/)?"
        with child("autograder", arguments, folder, niceness=10, stderr=subprocess.STDOUT) as run:
            assert run.stdin and run.stdout
            self._process = run
            with suppress(OSError):
                run.stdin.close()
            for line in run.stdout:
                if counted := re.fullmatch(r"(\d+)/(\d+)\n", line):
                    self._progress = int(counted[1]), int(counted[2])
                else:
                    self._lines.append(re.sub(own_folders, "", line))
            self._process = None
            # A signal gives a negative code, and is the grader's fault like any other crash.
            return run.wait() if run.wait() >= 0 else 3
