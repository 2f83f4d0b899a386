"""The review page's routes. Pages are rendered here; the script only swaps them in."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, abort, current_app, g, redirect, request, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from autograder.desk import actions
from autograder.desk.classroom import Classroom, Student
from autograder.desk.evidence import Evidence
from autograder.desk.guard import REPORT_POLICY, guard
from autograder.desk.seat import (
    Seat,
    address_of,
    arguments,
    language,
    masked,
    names_hidden,
    say,
    seat,
    url,
)
from autograder.desk.state import Desk
from autograder.errors import UserError
from autograder.messages import Message
from autograder.render.environment import environment
from autograder.store import current_results
from autograder.store.final import Decided, described
from autograder.store.snapshot import Entry

__all__ = ["Seat", "create_app", "mount"]

HERE = Path(__file__).parent

pages = Blueprint("desk", __name__)
for action in (actions.mark, actions.take, actions.adjust, actions.undo, actions.redo):
    pages.post(f"/{action.__name__}")(action)


def mount(app: Flask, prefix: str, seat_for: Callable[..., Seat]) -> None:
    """Adds the pages to a site, which guards them and words their refusals.

    `seat_for` gets the prefix's variables.
    """
    app.extensions["desk"] = seat_for
    app.register_blueprint(pages, url_prefix=prefix)


def create_app(desk: Desk, token: str, author: str = "") -> Flask:
    """The pages alone, for `autograder review`."""
    app = Flask(__name__, static_folder=None)
    own = Seat(desk, author, shared=True)

    @app.before_request
    def sit_down() -> None:
        g.seat = own  # A refusal is in the folder's language too.

    guard(app, token)
    app.register_error_handler(UserError, refuse)
    app.register_error_handler(HTTPException, fail)
    mount(app, f"/{token}", lambda: own)
    return app


@pages.url_value_preprocessor
def _take_prefix(_: str | None, values: dict[str, Any] | None) -> None:
    g.desk_prefix = {name: values.pop(name) for name in set(values) - {"file"}} if values else {}


@pages.url_defaults
def _give_prefix(_: str, values: dict[str, Any]) -> None:
    values.update(g.get("desk_prefix", {}) | values)


@pages.before_request
def _take_seat() -> None:
    g.seat = current_app.extensions["desk"](**g.desk_prefix)


@pages.get("/")
def home() -> str:
    desk = seat().desk
    classroom = desk.classroom()
    decided = Decided(desk.marks, classroom.header)
    questions = [classroom.question(info, decided.decisions) for info in classroom.checks.values()]
    students = [(s, decided.result(s.whole)[0]) for s in classroom.students.values()]
    if not names_hidden():
        students.sort(key=lambda pair: pair[1].student)
    unused = classroom.unused(decided, desk.marks.moved())
    return _page("home", classroom, questions=questions, students=students, unused=unused)


@pages.get("/question")
def question() -> ResponseReturnValue:
    desk = seat().desk
    classroom = desk.classroom()
    asked = desk.question(classroom, request.args.get("check", "")) or abort(404)
    if "at" not in request.args:
        return redirect(address_of(asked.next_waiting() or asked.answers[0]))
    answer = asked.find(request.args["at"]) or abort(404)
    return _page(
        "question",
        classroom,
        question=asked,
        answer=answer,
        comments=asked.comments(desk.marks.comments(asked.info.id)),
        evidence=_evidence(classroom, answer.student, answer.student.entry),
        alone="alone" in request.args,
    )


@pages.get("/student")
def student() -> str:
    desk = seat().desk
    classroom = desk.classroom()
    decided = Decided(desk.marks, classroom.header)
    found = classroom.students.get(request.args.get("at", "")) or abort(404)
    attempts = found.attempts.all
    shown = next((a for a in attempts if a.id == request.args.get("attempt")), found.entry)
    return _page(
        "one_student",
        classroom,
        student=found,
        result=decided.result(found.whole)[0],
        answers=[classroom.answer(found, c, decided.decisions) for c in found.result.checks],
        attempts=[(a, a.marked(decided.decisions, language())) for a in attempts],
        shown=shown,
        described=lambda a: described(a.kind, a.value, a.basis, attempts).text(language()),
        evidence=_evidence(classroom, found, shown),
    )


@pages.get("/status")
def status() -> ResponseReturnValue:
    """Whether the files that people read are still being written, or could not be."""
    publisher = seat().desk.publisher
    return {"busy": publisher.busy, "problem": publisher.problem}


@pages.get("/desk.js")
def script() -> ResponseReturnValue:
    # The Windows registry may call it plain text, which a browser refuses to run.
    return send_from_directory(HERE / "static", "desk.js", mimetype="text/javascript")


@pages.get("/files/<path:file>")
def files(file: str) -> ResponseReturnValue:
    if not re.fullmatch(r"index\.html|grades\.(xlsx|csv)|students/[^/\\]+\.html", file):
        abort(404)
    root = seat().desk.layout.root.absolute()
    if file.startswith("grades"):
        current_results(root, wait_s=5)  # A gradebook that lacks a mark must not be handed out.
    else:
        with suppress(UserError):  # The publisher meets the same problem, and the page shows it.
            current_results(root, wait_s=5)
    response = send_from_directory(root, file, as_attachment=file.startswith("grades"))
    if file.endswith(".html"):
        response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response


def refuse(error: UserError) -> ResponseReturnValue:
    return _problem(error.text(language()), 422)


def fail(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    kind = {403: "forbidden", 404: "absent"}.get(status, "other")
    return _problem(say("desk-http-error", kind=kind, status=str(status)), status)


def _problem(text: str, status: int) -> ResponseReturnValue:
    # Never a full page: its links would give the token to whoever was refused.
    if request.method == "POST":
        return {"problem": text}, status
    return text, status, {"Content-Type": "text/plain; charset=utf-8"}


def _evidence(classroom: Classroom, student: Student, attempt: Entry) -> Evidence:
    transcript = seat().desk.transcript(attempt)
    return Evidence(transcript, language(), partial(masked, classroom, student))


def _page(name: str, classroom: Classroom, **context: object) -> str:
    template = environment(language(), HERE / "templates").get_template(f"{name}.html")
    claims = seat().claims
    return template.render(
        context,
        classroom=classroom,
        seat=seat(),
        holders=claims.holders() if claims else {},
        hidden=names_hidden(),
        masked=partial(masked, classroom),
        findings=partial(_findings, classroom),
        url=url,
        address_of=address_of,
        here=partial(url, request.endpoint, **arguments("check", "at", "alone", "attempt")),
    )


def _findings(classroom: Classroom, message: str) -> str:
    """What a student is told, less the clauses that only say that their teacher will look."""
    promise = Message("desk-promise-pattern").text(classroom.header.language)
    return re.sub(promise, "", message).strip()
