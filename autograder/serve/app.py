"""The web application: its pages, the gate before them, and what a refusal looks like."""

import sqlite3

from flask import Flask, Response, current_app, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError, generate_csrf
from werkzeug.exceptions import HTTPException, SecurityError

from autograder.desk.app import Seat, mount
from autograder.desk.guard import HEADERS, POLICY
from autograder.errors import UserError
from autograder.messages import Message, Translatable
from autograder.serve import context
from autograder.serve.address import Address
from autograder.serve.context import known, language, me, page
from autograder.serve.gate import guard, largest_mb
from autograder.serve.marking import StoredClaims
from autograder.serve.pages import authoring, door, grades, members, staff, student
from autograder.serve.people import Role
from autograder.serve.site import Site

_POLICY = POLICY.replace("form-action 'none'", "form-action 'self'")


def create_app(site: Site, address: Address) -> Flask:
    app = Flask(__name__)
    app.extensions.update(site=site, address=address)
    guard(app, site, address)
    for module in (door, student, staff, authoring, grades, members):
        app.register_blueprint(module.pages)
    mount(app, "/course/<name>/marking", _seat)
    app.after_request(_restrict)
    app.register_error_handler(UserError, lambda error: _problem(error, 422))
    app.register_error_handler(HTTPException, _refuse)
    for trouble in (OSError, sqlite3.OperationalError):
        app.register_error_handler(trouble, _disk_trouble)
    return app


def _seat(name: str) -> Seat:
    is_teacher = me().role is Role.TEACHER
    return Seat(
        context.site().desks.of(known(name)),
        me().name,
        may_adjust=is_teacher,
        home=url_for("grades.home", name=name) if is_teacher else url_for("staff.home"),
        csrf_token=generate_csrf(),
        language=language(),
        claims=StoredClaims(context.site().database, name),
    )


def _restrict(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    return response


def _refuse(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if isinstance(error, SecurityError):  # No link can be made for a name that is not ours.
        text = Message("serve-wrong-host").text(language())
        return text, status, {"Content-Type": "text/plain; charset=utf-8"}
    kinds = {401: "stranger", 403: "forbidden", 404: "absent", 413: "large", 429: "often"}
    kind = "stale" if isinstance(error, CSRFError) else kinds.get(status, "other")
    cause = Message("serve-refused", kind=kind, status=str(status), mb=str(largest_mb()))
    return _problem(cause, status)


def _disk_trouble(error: Exception) -> ResponseReturnValue:
    cause = getattr(error, "strerror", None) or str(error)
    current_app.logger.error("%s: %s", request.endpoint, error)
    return _problem(Message("serve-disk-trouble", cause=cause), 507)


def _problem(cause: Translatable, status: int) -> ResponseReturnValue:
    if request.is_json:
        return {"problem": cause.text(language())}, status
    return page("problem", problem=cause.text(language())), status
