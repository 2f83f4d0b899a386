"""Knowing an assignment again after its folder was renamed, so that its marks stay with it."""

from contextlib import suppress
from pathlib import Path

from autograder.errors import UserError
from autograder.rubric.assignment import Assignment
from autograder.store.layout import Layout, digest
from autograder.store.settings import Settings, published_results


def starter_digest(assignment: Assignment) -> str:
    return digest(*(cell.source for cell in assignment.starter.cells))


def former_name(out: Path, assignment: Assignment) -> str | None:
    """The name that the folder's results bear, if that assignment is gone and this is like it."""
    layout = Layout(out)
    name = layout.assignment()
    if name in (None, assignment.name) or (assignment.folder.resolve().parent / str(name)).exists():
        return None
    settings, results = Settings.load(layout), published_results(layout)
    if not results or (settings and settings.assignment and settings.assignment.original(layout)):
        return None
    rubric = assignment.rubric
    old, new = ({check.id for check in checks} for checks in (results.checks, rubric.checks))
    if settings and settings.starter == starter_digest(assignment):
        return name if 2 * len(old & new) >= len(old) else None
    same_title = results.title == (rubric.title.text(results.language) or name)
    return name if same_title and old == new else None


def left_behind(out: Path, assignment: Assignment) -> Path | None:
    """The one folder beside `out` that holds this assignment's results under its former name."""
    found = []
    for folder in out.parent.glob("*/") if not out.exists() else ():
        with suppress(UserError, OSError):
            if former_name(folder, assignment) == folder.name:
                found.append(folder)
    return found[0] if len(found) == 1 else None
