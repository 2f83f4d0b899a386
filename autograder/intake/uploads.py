"""Reads the folder in which `autograder serve` keeps one assignment's uploads.

    uploads.json                      says what the folder is
    <student>/<number>/upload.json    whose it is, and when it arrived
                       receipt.json   is there once the upload has been handed in
                       files/         the notebook and its helper files

Plain files are the record, so `autograder grade` needs no server, and any copy is a backup.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import AwareDatetime, ValidationError

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.intake.attempts import as_one
from autograder.intake.handin import Candidate, HandIn, Intake
from autograder.messages import Language, Message
from autograder.results import Origin, Record
from autograder.roster import Roster

MARKER_FILE = "uploads.json"
UPLOAD_FILE = "upload.json"
RECEIPT_FILE = "receipt.json"
FILES_FOLDER = "files"

Stored = TypeVar("Stored", bound=Record)


class Marker(Record):
    format: Literal[1] = 1
    written_by: Literal["autograder serve"]


class Arrival(Record):
    student: str
    name: str
    notebook: str
    """Which of the files it is."""
    sha256: str
    size_bytes: int
    """Of all the files."""
    time: AwareDatetime
    language: Language


class Receipt(Record):
    code: str
    time: AwareDatetime
    accepted_by: str = ""
    """The teacher, where the student sent the notebook but never handed it in."""


@dataclass(frozen=True)
class Upload:
    folder: Path
    arrival: Arrival
    receipt: Receipt | None

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @property
    def notebook(self) -> Path:
        return self.folder / FILES_FOLDER / Path(self.arrival.notebook).name

    @property
    def where(self) -> str:
        return f"{self.folder.parent.name}/{self.number}/{self.arrival.notebook}"


def is_store(folder: Path) -> bool:
    marker = folder / MARKER_FILE
    return marker.is_file() and b'"autograder serve"' in marker.read_bytes()


def read_upload(folder: Path) -> Upload:
    receipt = folder / RECEIPT_FILE
    arrival = _read(folder / UPLOAD_FILE, Arrival)
    return Upload(folder, arrival, _read(receipt, Receipt) if receipt.exists() else None)


def upload_folders(student_folder: Path) -> list[Path]:
    """Oldest first. An upload gets its number only once it is whole."""
    numbered = (path for path in student_folder.glob("*") if path.name.isdecimal())
    return sorted(numbered, key=lambda path: int(path.name))


def uploads_in(student_folder: Path) -> list[Upload]:
    return [read_upload(folder) for folder in upload_folders(student_folder)]


def candidate_of(upload: Upload, uploads: Sequence[Upload]) -> Candidate:
    """Each of the student's uploads before this one counts as an earlier version."""
    helpers = {path.name: path for path in sorted(upload.notebook.parent.iterdir())}
    helpers.pop(upload.notebook.name, None)
    earlier = tuple(other.notebook for other in uploads if other.number < upload.number)
    return Candidate(upload.where, upload.notebook, helpers, earlier=earlier)


def collect_uploads(store: Path, roster: Roster | None) -> Intake:
    _read(store / MARKER_FILE, Marker)
    # The server makes no links, and a folder that only poses as ours must not lead to a solution.
    if link := next((path for path in store.rglob("*") if path.is_symlink()), None):
        raise UserError(Message("intake-link", file=link))
    sent = {own[0].arrival.student: own for own in map(uploads_in, store.glob("*/")) if own}
    # Work keeps its owner even after they have left the roster.
    names = {student: own[-1].arrival.name for student, own in sent.items()}
    names |= {person.id: person.name for person in (roster.people if roster else ())}
    return Intake(tuple(_hand_in(s, names[s], sent.get(s, [])) for s in sorted(names)))


def copy_store(store: Path, target: Path) -> None:
    """Adds what `target` lacks. Nothing in a store ever changes, and nothing in it is litter."""
    for source in sorted(store.iterdir()):
        copy = target / source.name
        if source.name.startswith(".") or source.is_symlink():
            continue  # It is still being written.
        if source.is_dir():
            copy_store(source, copy)
        elif not copy.exists():
            write_atomic(copy, source.read_bytes())


def _hand_in(student: str, name: str, uploads: list[Upload]) -> HandIn:
    notes: tuple[Message, ...] = ()
    if uploads and not uploads[-1].receipt:
        notes = (Message("uploads-not-handed-in", file=uploads[-1].where),)
    attempts = [
        HandIn(
            student,
            name,
            upload.where,
            (candidate_of(upload, uploads),),
            Origin(path=upload.where, attempt=upload.number, submitted_at=upload.receipt.time),
        )
        for upload in reversed(uploads)
        if upload.receipt
    ]
    return replace(as_one(attempts) if attempts else HandIn(student, name), notes=notes)


def _read(path: Path, model: type[Stored]) -> Stored:
    try:
        return model.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        raise UserError(Message("uploads-damaged", file=path)) from None
