"""From a download as it arrives to one hand-in for each student.

`tree` lists folders and archives alike; `sorting` splits them into pieces from one student each, by
`layouts` and by `matching` the roster; `students` gathers the pieces under ids; `attempts` puts
each student's in order, and `contents` unpacks its notebooks and helper files.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import uploads
from autograder.intake.handin import Candidate, HandIn, Intake, Repository
from autograder.intake.late import days_late
from autograder.intake.layouts import load_layouts
from autograder.intake.matching import load_roster
from autograder.intake.sorting import Sorter
from autograder.intake.students import joined, with_roster, without_roster
from autograder.intake.tree import Refused, Unpacker, root_of
from autograder.messages import Language, Message
from autograder.roster import Roster

__all__ = ["Candidate", "HandIn", "Intake", "Repository", "collect", "collect_all", "describe"]


def collect(
    source: Path,
    workspace: Path,
    *,
    roster: Path | None = None,
    layouts: Path | None = None,
    ignore: Sequence[Path] = (),
) -> Intake:
    """Sort out a folder, an archive or one notebook. The result points into `workspace`."""
    people = load_roster(roster) if roster else None
    ignored = [*ignore, *filter(None, (roster, layouts))]
    return collect_all({source.name: source}, workspace, people, layouts, ignored)


def collect_all(
    sources: Mapping[str, Path],
    workspace: Path,
    roster: Roster | None,
    layouts: Path | None,
    ignore: Sequence[Path],
) -> Intake:
    """Sort out several downloads, given by name and oldest first, into one class."""
    skipped = frozenset(path.resolve() for path in (*ignore, workspace))
    patterns = load_layouts(layouts)
    workspace.mkdir(parents=True, exist_ok=True)
    intakes = {}
    for name, source in sources.items():
        if not source.exists():
            raise UserError(Message("intake-no-source", file=source))
        if uploads.is_store(source):
            intakes[name] = uploads.collect_uploads(source, roster)
            continue
        with Unpacker(workspace, skipped, limited=False) as unpacker:
            try:
                pieces = Sorter(unpacker, patterns, roster).split_source(root_of(source))
            except Refused as refused:
                raise UserError(refused.reason) from refused
            if not pieces:
                raise UserError(Message("intake-nothing", file=source))
            intakes[name] = (
                with_roster(unpacker, pieces, roster)
                if roster
                else without_roster(unpacker, pieces)
            )
    return joined(intakes, roster)


def describe(
    intake: Intake, language: Language, deadline: datetime | None = None
) -> list[tuple[str, str, str, str]]:
    """A header, then each student's id, name, notebooks and remarks. Cells are plain lines."""
    titles = [Message(f"intake-column-{key}") for key in ("student", "name", "file", "remarks")]
    student, name, file, remarks = (title.text(language) for title in titles)
    rows = [(student, name, file, remarks)]
    for handin in intake.handins:
        files = "\n".join(_notebooks(handin)) or handin.file or ""
        remarks = "\n".join(remark.text(language) for remark in _remarks(handin, deadline))
        rows.append((handin.student, handin.name, files, remarks))
    return rows


def _notebooks(handin: HandIn) -> list[str]:
    return [c.name for attempt in (handin, *handin.others) for c in attempt.candidates]


def _remarks(handin: HandIn, deadline: datetime | None) -> list[Message]:
    origin = handin.origin
    remarks = [handin.problem] if handin.problem else []
    if handin.file is None:
        remarks.append(Message("intake-not-submitted"))
    if origin.submitted_at:
        remarks.append(
            Message("intake-submitted-at", time=f"{origin.submitted_at:%Y-%m-%d %H:%M %Z}")
        )
    if days := days_late(origin, handin.deadline or deadline):
        remarks.append(Message("intake-late", days=days))
    if len(_notebooks(handin)) > 1:
        remarks.append(Message("intake-several-notebooks"))
    return [*remarks, *handin.notes]
