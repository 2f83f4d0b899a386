"""Who is at the review page in this request, and how they have chosen to see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from flask import g, request, url_for

from autograder.desk.classroom import Answer, Classroom, Student
from autograder.desk.state import Desk
from autograder.intake.late import parse_deadline
from autograder.messages import Language, Message
from autograder.store.marks import Marker


class Claims(Protocol):
    """Who has taken which question. It tells markers apart, and keeps nobody out."""

    def holders(self) -> dict[str, str]:
        """By the check's id. A question that was given up has the empty name."""

    def give(self, check_id: str, author: str) -> None: ...


@dataclass(frozen=True)
class Seat:
    desk: Desk
    author: str
    may_adjust: bool = True
    """Whether they may decide on a student as a whole, as with an extension."""
    home: str = ""
    """The address of the site around the page."""
    csrf_token: str = ""
    shared: bool = False
    """Several people may go by this name, so each tab undoes only what was done in it."""
    language: Language | None = None
    """Where it is not the folder's."""
    claims: Claims | None = None


def seat() -> Seat:
    found: Seat = g.seat
    return found


def marker() -> Marker:
    if not seat().shared:
        return Marker(seat().author)
    return Marker(seat().author, request.headers.get("X-Tab", "")[:40], seat().desk.inherited)


def url(endpoint: Any, **values: Any) -> str:
    """Carries the choices of language and hidden names from page to page."""
    return url_for(endpoint, **arguments("lang", "names") | values)


def arguments(*names: str) -> dict[str, Any]:
    return {name: request.args.get(name) for name in names}


def address_of(answer: Answer) -> str:
    return url("desk.question", check=answer.check.id, at=answer.student.ref)


def names_hidden() -> bool:
    return request.args.get("names") == "hidden"


def masked(classroom: Classroom, student: Student, text: str) -> str:
    return classroom.names.masked(text, student.result) if names_hidden() else text


def typed_deadline(text: str) -> datetime:
    """One without a zone is in the browser's, which is often not the server's."""
    deadline = parse_deadline(text)
    if deadline.tzinfo:
        return deadline
    try:
        return deadline.replace(tzinfo=ZoneInfo(request.headers.get("X-Time-Zone", "")))
    except (ValueError, OSError, ZoneInfoNotFoundError):
        return deadline.astimezone()


def say(key: str, **values: object) -> str:
    return Message(key, **values).text(language())


def language() -> Language:
    chosen: dict[str | None, Language] = {"en": "en", "zh": "zh"}
    return chosen.get(request.args.get("lang"), seat().language or seat().desk.language)
