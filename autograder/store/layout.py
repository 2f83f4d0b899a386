"""Where things are in an output folder, and whether a folder is ours to write to."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock
from pydantic import BaseModel, ValidationError

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.messages import Message

FORMAT = 2
RESULTS_FORMAT = 1
PUBLISHED = ("results.json", "grades.csv", "grades.xlsx", "index.html", "students")


class Identity(BaseModel):
    """The two fields that every version of `folder.json` and `results.json` has."""

    format: int
    assignment: str


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.results = root / "results.json"
        self.reports = root / "students"
        self.marks = root / "marks.sqlite"
        self.work = root / ".autograder"
        self.identity = self.work / "folder.json"
        self.settings = self.work / "settings.json"
        self.given = self.work / "given"
        self.marks_copy = self.work / "marks-copy.sqlite"
        self.cache = self.work / "cache.sqlite"
        self.notebooks = self.work / "notebooks"
        self.snapshot = self.work / "automatic.json"
        self.published = self.work / "published"
        self.unfinished = self.work / "unfinished"

    def lock(self, name: str, timeout_s: float) -> BaseFileLock:
        return FileLock(self.work / f"{name}.lock", timeout=timeout_s, thread_local=False)

    def assignment(self) -> str | None:
        """Whose results the folder holds. Refuses a format that this version cannot read."""
        for path, newest in ((self.identity, FORMAT), (self.results, RESULTS_FORMAT)):
            try:
                found = Identity.model_validate_json(path.read_bytes())
            except (FileNotFoundError, NotADirectoryError, ValidationError):
                continue
            if found.format > newest:
                raise UserError(Message("store-newer-format", path=path))
            return found.assignment
        return None

    def check_free_for(self, assignment: str, former_name: str | None = None) -> None:
        owner = self.assignment()
        if owner is None:
            if taken := [name for name in PUBLISHED if _has_content(self.root / name)]:
                raise UserError(Message("store-foreign-files", path=self.root, names=taken))
        elif owner not in (assignment, former_name):
            raise UserError(
                Message("store-other-assignment", path=self.root, found=owner, wanted=assignment)
            )

    def claim(self, assignment: str) -> None:
        write_atomic(
            self.identity, Identity(format=FORMAT, assignment=assignment).model_dump_json()
        )
        # Our files by name, not `*`: the folder may hold the teacher's own work too.
        ignore = self.root / ".gitignore"
        present = ignore.read_bytes() if ignore.exists() else b""
        names = (*PUBLISHED, f"{self.marks.name}*", self.work.name, "feedback.zip", "*-filled.*")
        lines = [f"/{name}".encode() for name in names]
        if absent := [line for line in lines if line not in present.splitlines()]:
            heading = present.rstrip() or b"# Named grades stay out of git."
            write_atomic(ignore, b"\n".join([heading, *absent, b""]))

    def remove_leftovers(self) -> None:
        """Of writes that a kill cut short. Only the holder of the writing lock may call this."""
        for folder in (self.root, self.reports, self.work, self.notebooks):
            for path in folder.glob(f".{'[0-9a-f]' * 32}.partial"):
                path.unlink()


def _has_content(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists()


@contextmanager
def disk_errors(path: Path) -> Iterator[None]:
    """Turns a full disk, or a file that may not be written, into a message."""
    try:
        yield
    except PermissionError as error:
        raise UserError(Message("store-denied", path=error.filename2 or path)) from error
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise UserError(Message("store-disk-error", path=path, cause=cause)) from error


def digest(*parts: str | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]
