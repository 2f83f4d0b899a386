"""A student's pages. No address names a student: the work is always the visitor's own."""

import re
from datetime import datetime
from pathlib import Path

from flask import Blueprint, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from autograder.errors import UserError
from autograder.intake.uploads import Upload
from autograder.kernel.reader import read_notebook
from autograder.messages import Message
from autograder.serve import limits
from autograder.serve.checks import checked
from autograder.serve.context import language, me, page, say, site, title_in, typed
from autograder.serve.course import check_of, rubric_in
from autograder.serve.database import now
from autograder.serve.gate import rates
from autograder.serve.pages import files
from autograder.serve.postings import Posting
from autograder.store import deadline_for

_PASTED_PICTURE = re.compile(r";base64,[A-Za-z0-9+/=]+")

pages = Blueprint("student", __name__, url_prefix="/work")


@pages.get("/")
def home() -> str:
    rows = [
        {
            "name": posting.name,
            "title": title_in(posting.pack, posting.name),
            "deadline": _deadline(posting),
            "uploads": _uploads(posting.name),
            "returned": site().postings.returned(posting.name, me().student),
        }
        for posting in site().postings.all()
        if posting.visible and posting.pack
    ]
    return page("student_home", rows=rows)


@pages.get("/<name>/")
def assignment(name: str) -> str:
    posting, pack = _posted(name)
    site().checks.warm(pack)
    uploads, rubric, deadline = _uploads(name), rubric_in(pack), _deadline(posting)
    newest = uploads[-1] if uploads else None
    return page(
        "student_work",
        name=name,
        title=title_in(pack, name),
        posting=posting,
        deadline=deadline,
        is_late=bool(deadline and now() > deadline),
        has_experiment=bool(rubric and rubric.experiment),
        uploads=uploads,
        newest=newest,
        checked=newest and checked(newest.folder),
        wait=newest and site().checks.wait_for(newest.folder),
        returned=site().postings.returned(name, me().student),
        appeals=site().appeals.of(name, me().student),
    )


@pages.get("/<name>/pack.zip")
def pack(name: str) -> Response:
    return files.pack(_posted(name)[1], name)


@pages.post("/<name>/uploads")
def upload(name: str) -> ResponseReturnValue:
    posting, pack = _posted(name)
    time, hand_in = _time(posting), "hand_in" in request.form
    _refuse_if_returned(name)
    # A hand-in is never refused for the queue's sake, nor for the checks that came before it.
    if not hand_in and len(site().checks) >= limits.WAITING_CHECKS:
        raise UserError(Message("serve-queue-full"))
    with rates(current_app).limit(limits.UPLOAD_RATE, key_func=_rate_key):
        kept = site().handins.add(name, me(), _sent(), time, language(), hand_in=hand_in)
    site().checks.add(kept.folder, pack, me().student)
    return _back(name)


@pages.post("/<name>/uploads/<int:number>/receipt")
def hand_in(name: str, number: int) -> ResponseReturnValue:
    posting = _posted(name)[0]
    _refuse_if_returned(name)
    if (chosen := _upload(name, number)) != _uploads(name)[-1]:
        raise UserError(Message("serve-not-newest"))
    site().handins.hand_in(chosen, _time(posting))
    return _back(name)


@pages.get("/<name>/uploads/<int:number>/notebook")
def notebook(name: str, number: int) -> Response:
    _posted(name)
    return files.download(_upload(name, number).notebook)


@pages.get("/<name>/uploads/<int:number>/check")
def check(name: str, number: int) -> Response:
    _posted(name)
    return files.report(check_of(_upload(name, number).folder, ".html"))


@pages.get("/<name>/report")
def report(name: str) -> Response:
    _posted(name)
    if site().postings.returned(name, me().student) is None:
        abort(404)
    return files.report(site().course.returned(name, me().student))


@pages.post("/<name>/appeals")
def appeal(name: str) -> ResponseReturnValue:
    _posted(name)
    returned = site().postings.returned(name, me().student) or abort(404)
    check_id = request.form.get("check", "")
    if check_id not in (check.id for check in returned.checks):
        abort(404)
    site().appeals.add(name, me().student, check_id, typed("reason"))
    say("serve-appeal-sent")
    return _back(name)


def _posted(name: str) -> tuple[Posting, Path]:
    posting = site().postings.get(name)
    return (posting, posting.pack) if posting.visible and posting.pack else abort(404)


def _deadline(posting: Posting) -> datetime | None:
    extension = deadline_for(site().course.reports(posting.name), me().student)
    return extension.astimezone() if extension else posting.deadline


def _time(posting: Posting) -> datetime:
    """In the deadline's zone, so that a report shows both alike."""
    return now().astimezone(posting.deadline.tzinfo if posting.deadline else None)


def _rate_key() -> str:
    """Checks and hand-ins are counted apart."""
    return f"{me().id} {'hand_in' in request.form}"


def _uploads(name: str) -> list[Upload]:
    return site().handins.of(name, me().student)


def _upload(name: str, number: int) -> Upload:
    return next((upload for upload in _uploads(name) if upload.number == number), None) or abort(
        404
    )


def _refuse_if_returned(name: str) -> None:
    if site().postings.returned(name, me().student):
        raise UserError(Message("serve-closed"))


def _sent() -> dict[str, bytes]:
    """The notebook first. One that cannot be read is refused now, while the student is looking."""
    chosen = [files.one_sent("notebook"), *files.sent("helpers")]
    if len(chosen) > limits.STUDENT_FILES:
        raise UserError(Message("serve-many-files", most=str(limits.STUDENT_FILES)))
    contents: dict[str, bytes] = {}
    for file in chosen:
        if (name := files.name_of(file)).casefold() in map(str.casefold, contents):
            raise UserError(Message("serve-same-name", name=name))
        contents[name] = file.read()
    cells = read_notebook(next(iter(contents.values()))).cells
    chars = sum(len(_PASTED_PICTURE.sub("", cell.source)) for cell in cells)
    chars += sum(len(content) for name, content in contents.items() if name.endswith(".py"))
    if chars > limits.SOURCE_CHARS:
        raise UserError(Message("serve-too-long", most=f"{limits.SOURCE_CHARS:,}"))
    return contents


def _back(name: str) -> ResponseReturnValue:
    return redirect(url_for(".assignment", name=name))
