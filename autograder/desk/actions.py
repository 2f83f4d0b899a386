"""What the review page saves. Each reply says what happened, and which page comes next."""

from collections.abc import Sequence
from typing import TypeVar

from flask import abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from autograder.desk.classroom import Student
from autograder.desk.seat import (
    address_of,
    marker,
    masked,
    names_hidden,
    say,
    seat,
    typed_deadline,
    url,
)
from autograder.errors import UserError
from autograder.exports.columns import read_number
from autograder.exports.gradebook import plain_number
from autograder.messages import Message
from autograder.render.wording import number
from autograder.results import AdjustmentKind
from autograder.store.final import described
from autograder.store.marks import Decision, Ruling

COMMENT_CHARS = 5000

Form = TypeVar("Form", bound=BaseModel)


class Marking(BaseModel):
    check: str
    at: str
    seen: str
    together: bool = False
    points: str | float | None
    """As typed. None removes the mark."""
    comment: str = ""


class Adjusting(BaseModel):
    at: str
    seen: str
    kind: AdjustmentKind
    value: str | None = ""
    """As typed. None removes the adjustment."""
    reason: str = ""


def mark() -> ResponseReturnValue:
    marking, desk = _read(Marking), seat().desk
    with desk.deciding():
        classroom = desk.classroom()
        asked = desk.question(classroom, marking.check) or abort(404)
        answer = asked.find(marking.at) or abort(404)
        if marking.seen != asked.seen(answer):
            return {"problem": say("desk-changed"), "go": address_of(answer)}, 409
        points, comment = None, ""
        if marking.points is not None:
            points = _points(str(marking.points), answer.check.max_points)
            comment = _comment(marking.comment, required=answer.needs_reason)
        chosen = asked.equal_to(answer) if marking.together else [answer]
        desk.marks.record((a.decide(points, comment) for a in chosen), marker())
    desk.publisher.request()
    if points is None:
        return {"said": say("desk-removed"), "go": address_of(answer)}
    said = say("desk-saved", points=number(points), count=len(chosen))
    if "alone" in request.args:
        return {"said": said, "go": url("desk.student", at=marking.at)}
    if not answer.waiting:
        return {"said": said, "go": address_of(answer)}
    asked = desk.question(classroom, marking.check) or abort(404)
    following = asked.next_waiting(asked.find(marking.at))
    return {"said": said, "go": address_of(following) if following else url("desk.home")}


def take() -> ResponseReturnValue:
    """Takes a question, or gives it up. `holder` is whom the page showed as having it."""
    claims, check_id, author = seat().claims, request.args.get("check", ""), seat().author
    desk = seat().desk
    if claims is None or check_id not in desk.classroom().checks:
        abort(404)
    back = url("desk.question", check=check_id, at=request.args.get("at"))
    with desk.deciding():
        if (holder := claims.holders().get(check_id, "")) != request.args.get("holder", ""):
            return {"problem": say("desk-taken-meanwhile"), "go": back}, 409
        claims.give(check_id, "" if holder == author else author)
    return {"said": say("desk-given-up" if holder == author else "desk-is-yours"), "go": back}


def adjust() -> ResponseReturnValue:
    form, desk = _read(Adjusting), seat().desk
    if not seat().may_adjust:
        abort(403)
    here = url("desk.student", at=form.at)
    with desk.deciding():
        student = desk.classroom().students.get(form.at) or abort(404)
        if form.seen != student.seen(form.kind):
            return {"problem": say("desk-changed"), "go": here}, 409
        ruling = Ruling(student.result.student, form.kind, None, "")
        if form.value is not None:
            value, basis = _value(form.kind, form.value, student)
            reason = _comment(form.reason, required=True)
            ruling = ruling._replace(value=value, reason=reason, basis=basis)
        desk.marks.adjust(ruling, marker())
    desk.publisher.request()
    return {"said": say("desk-done", what=_in_words(ruling, student)), "go": here}


def undo() -> ResponseReturnValue:
    with seat().desk.deciding():
        return _switched(seat().desk.marks.undo(marker()), "undo")


def redo() -> ResponseReturnValue:
    with seat().desk.deciding():
        return _switched(seat().desk.marks.redo(marker()), "redo")


def _switched(action: Sequence[Decision | Ruling], way: str) -> ResponseReturnValue:
    """Names the action that was undone or redone, and leads to it."""
    if not action:
        return {"said": say(f"desk-nothing-to-{way}")}
    desk, first = seat().desk, action[0]
    desk.publisher.request()
    classroom, ids = desk.classroom(), {made.student for made in action}
    student = next((s for s in classroom.students.values() if s.result.student in ids), None)
    reply: dict[str, object] = {"go": url("desk.home")}
    what: object = Message("desk-action-unused")
    if student and isinstance(first, Ruling):
        what, reply["go"] = _in_words(first, student), url("desk.student", at=student.ref)
    elif student and isinstance(first, Decision) and first.check_id in student.checks:
        what = Message(
            "desk-action-unmark" if first.points is None else "desk-action-mark",
            points=number(first.points or 0),
            check=student.checks[first.check_id].title,
            who=Message("desk-count-students", count=len(ids))
            if ids - {first.student}
            else _who(student),
        )
        reply["go"] = url("desk.question", check=first.check_id, at=student.ref)
        reply["together"] = len(ids) > 1
        if way == "undo" and first.points is not None:
            reply["undone"] = {"points": plain_number(first.points), "comment": first.comment}
    return reply | {"said": say(f"desk-after-{way}", what=what)}


def _in_words(ruling: Ruling, student: Student) -> Message:
    if ruling.value is None:
        kind = Message(f"desk-adjust-{ruling.kind}")
        return Message("desk-action-unadjust", kind=kind, who=_who(student))
    what = described(ruling.kind, ruling.value, ruling.basis, student.attempts.all)
    text = masked(seat().desk.classroom(), student, say(what.key, **what.arguments))
    return Message("desk-action-adjust", what=text, who=_who(student))


def _who(student: Student) -> str:
    if names_hidden():
        return say("desk-student-number", number=str(student.number))
    return student.result.name or student.result.student


def _read(form: type[Form]) -> Form:
    try:
        return form.model_validate_json(request.get_data())
    except ValidationError:
        abort(400)


def _value(kind: AdjustmentKind, text: str, student: Student) -> tuple[str, str]:
    """An adjustment's value as it is kept, and its basis."""
    most = student.result.max_score
    if kind == "deadline":
        return typed_deadline(text).isoformat(), ""
    if kind == "attempt":
        ids = [attempt.id for attempt in student.attempts.all]
        if text not in ids:
            raise UserError(Message("desk-which-attempt"))
        return text, " ".join(ids)
    if kind in ("grade", "bonus"):
        return plain_number(_points(text, most)), plain_number(most)
    return "", ""


def _points(text: str, most: float) -> float:
    points = read_number(text)
    if points is None or points > most:
        raise UserError(Message("desk-bad-points", most=number(most)))
    return points


def _comment(text: str, *, required: bool) -> str:
    if required and not text.strip():
        raise UserError(Message("desk-needs-reason"))
    if len(text) > COMMENT_CHARS:
        raise UserError(Message("desk-long-comment", most=str(COMMENT_CHARS)))
    return text.strip()
