"""The roster, the staff, and everybody's links."""

import csv
import io
from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from autograder.errors import UserError
from autograder.exports.gradebook import csv_cell
from autograder.intake.matching import load_roster
from autograder.messages import Message
from autograder.serve.address import is_loopback
from autograder.serve.context import base_url, language, link_to, me, page, say, site, typed
from autograder.serve.disk import whole
from autograder.serve.pages import files
from autograder.serve.pages.door import sign_in
from autograder.serve.people import Member, Role

NAME_CHARS = 60

pages = Blueprint("members", __name__, url_prefix="/people")


@pages.get("/")
def home() -> str:
    return page(
        "members",
        staff=site().people.all(Role.TEACHER, Role.ASSISTANT),
        students=site().people.all(Role.STUDENT),
        roster=site().course.roster(),
        is_local=is_loopback(urlsplit(base_url()).hostname or ""),
    )


@pages.post("/roster")
def roster() -> ResponseReturnValue:
    course, file = site().course, files.one_sent("roster")
    before = {member.student for member in site().people.all(Role.STUDENT)}
    number = int(last.parent.name) + 1 if (last := course.roster()) else 1
    with whole(course.rosters / str(number)) as partial:
        try:
            listed = load_roster(files.keep(file, partial))
        except UserError as error:
            cause = error.text(language()).replace(f"{partial}/", "")
            raise UserError(Message("serve-roster-refused", cause=cause)) from None
        # An extension for one assignment would make its student late for every later one.
        if any(person.deadline for person in listed.people):
            raise UserError(Message("serve-roster-deadlines"))
    site().people.follow(listed)
    after = {person.id for person in listed.people}
    say("serve-roster-read", count=len(after), new=len(after - before), gone=len(before - after))
    return redirect(url_for(".home"))


@pages.post("/staff")
def add() -> str:
    role = Role.TEACHER if request.form.get("role") == Role.TEACHER else Role.ASSISTANT
    return _slips([site().people.add_staff(role, " ".join(typed("name", NAME_CHARS).split()))])


@pages.post("/links")
def print_links() -> str:
    return _slips(site().people.all(Role.STUDENT))


@pages.post("/links.csv")
def export_links() -> Response:
    students = site().people.all(Role.STUDENT)
    text = io.StringIO()
    titles = (Message(f"serve-column-{key}").text(language()) for key in ("id", "name", "link"))
    rows = (
        (csv_cell(member.student), csv_cell(member.name), link_to(key))
        for member, key in zip(students, site().people.new_links(students), strict=True)
    )
    csv.writer(text).writerows([titles, *rows])
    return send_file(io.BytesIO(text.getvalue().encode("utf-8-sig")), "text/csv", True, "links.csv")


@pages.post("/<int:number>/link")
def link(number: int) -> str:
    return _slips([_member(number)])


@pages.post("/<int:number>/revoke")
def revoke(number: int) -> ResponseReturnValue:
    member = _member(number)
    site().people.revoke(member)
    if member.id != me().id:
        say("serve-revoked", name=member.name or member.student)
        return redirect(url_for(".home"))
    # A teacher who revoked their own links would otherwise be locked out.
    sign_in(site().people.new_first_link(member))
    return _slips([member])


@pages.post("/<int:number>/remove")
def remove(number: int) -> ResponseReturnValue:
    member = _member(number)
    if member.role is Role.STUDENT or member.id == me().id:
        abort(403)
    site().people.remove(member)
    return redirect(url_for(".home"))


def _member(number: int) -> Member:
    return site().people.find(number) or abort(404)


def _slips(members: list[Member]) -> str:
    links = map(link_to, site().people.new_links(members))
    slips = [
        # Choosing the best of the eight masks would take most of the time, and any will scan.
        (member, link, segno.make_qr(link, mask=2).png_data_uri(scale=4, border=4))
        for member, link in zip(members, links, strict=True)
    ]
    return page("slips", slips=slips)
