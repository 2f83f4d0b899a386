"""An assignment's public half, loaded from its folder."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from propcache import cached_property

from autograder.checks.base import Lesson
from autograder.errors import UserError
from autograder.kernel.reader import read_notebook
from autograder.messages import Message, Translatable
from autograder.notebook import Notebook
from autograder.rubric.problems import cross_check, problem, read_toml
from autograder.rubric.schema import Rubric
from autograder.runs import File, Probe

RUBRIC_FILE = "assignment.toml"
STARTER_FILE = "starter.ipynb"
SOLUTION_FILE = "solution.ipynb"


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    rubric: Rubric
    starter: Notebook
    files: tuple[File, ...]

    @property
    def course(self) -> Path:
        return self.folder.resolve().parent.parent

    @property
    def reference_folder(self) -> Path:
        return self.course / "reference" / self.name

    @property
    def solution_path(self) -> Path:
        return self.reference_folder / SOLUTION_FILE

    @property
    def examples_folder(self) -> Path:
        return self.course / "submissions_example" / self.name

    @property
    def private_paths(self) -> list[Path]:
        """What no kernel may read, wherever the Python environment lies."""
        return [
            self.course / name
            for name in ("reference", "submissions_example", ".autograder", ".git")
        ]

    @property
    def max_score(self) -> float:
        return round(sum(check.points for check in self.rubric.checks), 4)

    @cached_property
    def probes(self) -> tuple[Probe, ...]:
        """All that is observed in a student's notebook."""
        rubric = self.rubric
        probes = [probe for check in rubric.checks for probe in check.probes.values()]
        expressions = [knob.probe for knob in rubric.knobs] + list(rubric.hidden.variables)
        if rubric.experiment:
            expressions += [q.probe for q in rubric.experiment.results + rubric.experiment.fixed]
        return tuple(dict.fromkeys([*probes, *map(Probe, expressions)]))

    @cached_property
    def lesson(self) -> Lesson:
        rubric = self.rubric
        return Lesson(
            self.starter,
            rubric.checks,
            rubric.knobs,
            rubric.experiment,
            rubric.hidden.keep,
            self.files,
            self.probes,
        )


def file_at(name: str, source: Path, *, is_data: bool = True) -> File:
    with source.open("rb") as stream:
        return File(name, source, hashlib.file_digest(stream, "sha256").hexdigest(), is_data)


def files_under(folder: Path, root: Path) -> list[File]:
    paths = [folder] if folder.is_file() else sorted(folder.rglob("*"))
    return [
        file_at(path.relative_to(root).as_posix(), path)
        for path in paths
        if path.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(root).parts)
    ]


def load_notebook(path: Path) -> Notebook:
    """A teacher's notebook, with its path in any error."""
    if not path.is_file():
        raise UserError(Message("rubric-no-file", path=path))
    try:
        return read_notebook(path.read_bytes())
    except UserError as error:
        raise UserError(*(problem(path, "", cause) for cause in error.problems)) from None


def load_assignment(folder: Path, starter_file: str = STARTER_FILE) -> Assignment:
    if folder.name == RUBRIC_FILE:
        folder = folder.parent
    problems: list[Translatable] = []
    try:
        has_starter = (folder / starter_file).exists()
        starter = load_notebook(folder / starter_file) if has_starter else Notebook(())
    except UserError as error:
        problems += error.problems
    try:
        rubric = read_toml(folder / RUBRIC_FILE, Rubric)
    except UserError as error:
        raise UserError(*error.problems, *problems) from None
    problems += cross_check(rubric, folder / RUBRIC_FILE)
    if problems:
        raise UserError(*problems)
    files = {
        f.name: f for name in ("data", *rubric.files) for f in files_under(folder / name, folder)
    }
    assignment = Assignment(folder.resolve().name, folder, rubric, starter, tuple(files.values()))
    for check in rubric.checks:
        found = check.problems(assignment.lesson)
        problems += [problem(folder / RUBRIC_FILE, f'check "{check.id}"', cause) for cause in found]
    if problems:
        raise UserError(*problems)
    return assignment
