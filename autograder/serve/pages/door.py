"""Coming in and going out."""

from flask import Blueprint, current_app, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_user, logout_user

from autograder.errors import UserError
from autograder.messages import Message
from autograder.serve import limits
from autograder.serve.context import page, site, visitor
from autograder.serve.gate import ROLE_KEY, Visit, rates
from autograder.serve.people import Role

pages = Blueprint("door", __name__)


@pages.get("/")
def home() -> ResponseReturnValue:
    if (member := visitor()) is None:
        return page("door")
    return redirect(url_for("student.home" if member.role is Role.STUDENT else "staff.home"))


@pages.get("/link")
def link() -> str:
    return page("door")


@pages.post("/link")
def enter() -> ResponseReturnValue:
    # Even a wrong link ends the last session, or one student might upload as another.
    _sign_out()
    if not sign_in(request.form.get("key", "").rpartition("#")[2]):
        # Only wrong links are counted, so that nobody can lock their classmates out.
        with rates(current_app).limit(limits.WRONG_LINK_RATE, key_func=_caller):
            raise UserError(Message("serve-wrong-link"))
    return redirect(url_for(".home"))


@pages.post("/leave")
def leave() -> ResponseReturnValue:
    _sign_out()
    return redirect(url_for(".home"))


def sign_in(link_key: str) -> bool:
    if (opened := site().people.open_session(link_key)) is None:
        return False
    member, key = opened
    login_user(Visit(member, key))
    session.pop("csrf_token", None)  # A form that somebody else left open must not work.
    session.permanent = member.role is not Role.STUDENT
    session[ROLE_KEY] = member.role.value
    return True


def _sign_out() -> None:
    if visitor():
        site().people.close_session(current_user.id)
    logout_user()
    session.pop(ROLE_KEY, None)


def _caller() -> str:
    return request.remote_addr or ""
