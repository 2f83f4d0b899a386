"""Files on their way in and out."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Response, abort, request, send_file
from werkzeug.datastructures import FileStorage

from autograder.desk.guard import REPORT_POLICY
from autograder.errors import UserError
from autograder.messages import Message
from autograder.serve.disk import safe_name, whole


def sent(field: str) -> list[FileStorage]:
    """A browser sends a nameless file where none was chosen."""
    return [file for file in request.files.getlist(field) if file.filename]


def one_sent(field: str) -> FileStorage:
    if not (files := sent(field)):
        raise UserError(Message("serve-choose-file"))
    return files[0]


def name_of(file: FileStorage) -> str:
    return safe_name(file.filename or "")


def keep(file: FileStorage, folder: Path) -> Path:
    with whole(folder / name_of(file)) as partial:
        file.save(partial)
    return folder / name_of(file)


def download(path: Path | None, name: str | None = None) -> Response:
    """Never under its own type, so that no browser shows or runs it as part of the site."""
    if path is None or not path.is_file():
        abort(404)
    return send_file(path, "application/octet-stream", True, name or path.name)


def pack(folder: Path, name: str) -> Response:
    """A published folder never changes, so it is zipped once."""
    if not (archive := folder.with_suffix(".zip")).exists():
        with whole(archive) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as content:
            # In a folder of its own, so that two packs can be unpacked side by side.
            for path in sorted(folder.rglob("*")):
                content.write(path, name / path.relative_to(folder))
    return download(archive, f"{name}.zip")


def report(path: Path) -> Response:
    """It holds what a student wrote, so it gets an origin with none of the site's rights."""
    response = send_file(path, "text/html") if path.is_file() else abort(404)
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response
