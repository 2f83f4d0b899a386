"""Where things are in a course folder. All that the site adds lies in `server/`."""

from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.render import report_name
from autograder.results import ClassResults
from autograder.rubric.assignment import RUBRIC_FILE
from autograder.rubric.problems import read_toml
from autograder.rubric.schema import Rubric
from autograder.store.layout import Layout


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.server = self.root / "server"
        self.database = self.server / "site.sqlite"
        self.rosters = self.server / "roster"
        self.work = self.server / "work"
        """What a teacher's command is given, and what it makes."""

    def create(self) -> None:
        self.server.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (ignore := self.server / ".gitignore").exists():
            write_atomic(ignore, "# Students' work stays out of git.\n*\n")

    def names(self) -> list[str]:
        """Read anew each time, as commands may add assignments while the site runs."""
        rubrics = self.root.glob(f"assignments/[!.]*/{RUBRIC_FILE}")
        return sorted(path.parent.name for path in rubrics)

    def assignment(self, name: str) -> Path:
        return self.root / "assignments" / name

    def reference(self, name: str) -> Path:
        return self.root / "reference" / name

    def reports(self, name: str) -> Path:
        return self.root / "reports" / name

    def handins(self, name: str) -> Path:
        return self.server / "handins" / name

    def downloads(self, name: str) -> Path:
        """What the teacher brought from a course platform."""
        return self.server / "downloads" / name

    def packs(self, name: str) -> Path:
        return self.server / "packs" / name

    def returned(self, name: str, student: str) -> Path:
        return self.server / "returned" / name / report_name(student)

    def roster(self) -> Path | None:
        """The newest, under the name that it came with."""
        kept = self.rosters.glob("[0-9]*/*")
        return max(kept, key=lambda path: int(path.parent.name), default=None)

    def results(self, name: str) -> ClassResults | None:
        """As last written. It takes no lock, so it is at hand during a grading too."""
        path = Layout(self.reports(name)).results
        return _results(path, _version(path))


def check_of(upload: Path, suffix: str) -> Path:
    """An upload's self-check. It lies apart, so that the uploads' own folder only ever grows."""
    *_, assignment, student, number = upload.parts
    return upload.parents[3] / "checks" / assignment / student / f"{number}{suffix}"


def rubric_in(folder: Path) -> Rubric | None:
    """None if it has errors."""
    return _rubric(folder / RUBRIC_FILE, _version(folder / RUBRIC_FILE))


def _version(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


@lru_cache(maxsize=16)
def _results(path: Path, version: object) -> ClassResults | None:
    try:
        return ClassResults.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None


@lru_cache(maxsize=128)
def _rubric(path: Path, version: object) -> Rubric | None:
    try:
        return read_toml(path, Rubric)
    except UserError:
        return None
