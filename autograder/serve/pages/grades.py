"""From hand-ins to grades: grading, returning, and the files to take away."""

import io
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from autograder.errors import UserError
from autograder.exports.feedback import feedback_zip
from autograder.intake.uploads import Upload, is_store
from autograder.messages import Message
from autograder.results import ClassResults
from autograder.serve.context import form_language, known, language, me, page, say, site, title_in
from autograder.serve.database import now
from autograder.serve.jobs import Kind
from autograder.serve.pages import files
from autograder.serve.people import Member, Role
from autograder.serve.postings import returnable
from autograder.store import current_results
from autograder.store.layout import Layout
from autograder.store.settings import Settings

pages = Blueprint("grades", __name__, url_prefix="/course")


@pages.get("/<name>/handins")
def handins(name: str) -> str:
    return page(
        "handins",
        name=known(name),
        title=title_in(site().course.assignment(name), name),
        sent=_sent(name),
        deadline=site().postings.get(name).deadline,
    )


@pages.get("/<name>/handins/<int:person>/<int:number>")
def notebook(name: str, person: int, number: int) -> Response:
    upload = _upload(name, person, number)
    return files.download(upload.notebook, f"{upload.folder.parent.name}-{number}.ipynb")


@pages.post("/<name>/handins/<int:person>/<int:number>")
def accept(name: str, person: int, number: int) -> ResponseReturnValue:
    """For a student who forgot to hand in. It counts from when the notebook arrived."""
    upload = _upload(name, person, number)
    site().handins.hand_in(upload, upload.arrival.time, me().name)
    return redirect(url_for(".handins", name=name))


@pages.get("/<name>/grades")
def home(name: str) -> str:
    jobs = site().jobs.latest(known(name))
    if not any(job.busy for job in jobs.values()):
        with suppress(UserError):  # The figures are then those last written.
            current_results(site().course.reports(name), wait_s=0)
    results = site().course.results(name)
    handed_in = list(_handed_in(name))
    returned = site().postings.returned_scores(name)
    graded = returnable(results) if results else []
    return page(
        "grades",
        name=name,
        title=title_in(site().course.assignment(name), name),
        handed_in=len(handed_in),
        ungraded=_ungraded(handed_in, results),
        graded=graded,
        results=results,
        brought=_brought(name),
        grading=jobs.get(Kind.GRADE),
        filling=jobs.get(Kind.EXPORT),
        returned=len(returned),
        changed=sum(returned.get(r.student, r.final_score) != r.final_score for r in graded),
        is_open=site().postings.get(name).is_open,
    )


@pages.post("/<name>/grade")
def grade(name: str) -> ResponseReturnValue:
    course = site().course
    # With only a roster, everybody gets a row, on which an extension can be given beforehand.
    if is_store(course.handins(known(name))) or course.roster():
        site().grade(name, site().handins.store(name), language=form_language())
    elif course.results(name):
        site().grade(name, language=form_language())
    else:
        raise UserError(Message("serve-nothing-to-grade"))
    return _back(name)


@pages.post("/<name>/downloads")
def bring(name: str) -> ResponseReturnValue:
    """A file with the name of an earlier one replaces it; any other adds to the class."""
    folder = site().course.downloads(known(name))
    download = files.keep(files.one_sent("download"), folder)
    site().grade(name, download, language=None if site().course.results(name) else language())
    return _back(name)


@pages.post("/<name>/downloads/forget")
def forget(name: str) -> ResponseReturnValue:
    if (label := request.form.get("label", "")) not in _brought(known(name)):
        abort(404)
    site().grade(name, site().handins.store(name), f"--forget={label}")
    return _back(name)


@pages.post("/<name>/return")
def give_back(name: str) -> ResponseReturnValue:
    results = site().current_results(known(name))
    # A returned grade ends a student's uploads, which must not cut an extension short.
    deadline = max(filter(None, (now(), results.deadline and results.deadline.astimezone())))
    extended = [r for r in returnable(results) if r.deadline and r.deadline.astimezone() > deadline]
    graded = [result for result in returnable(results) if result not in extended]
    pending = sum(bool(result.pending) for result in graded)
    ungraded = _ungraded(_handed_in(name), results)
    if (pending or ungraded) and "anyway" not in request.form:
        raise UserError(Message("serve-not-ready", pending=pending, ungraded=ungraded))
    if not site().postings.get(name).is_open:
        raise UserError(Message("serve-return-unpublished"))
    site().postings.give_back(name, graded)
    say("serve-returned", count=len(graded))
    if extended:
        say("serve-not-returned", count=len(extended))
    return _back(name)


@pages.post("/<name>/take-back")
def take_back(name: str) -> ResponseReturnValue:
    site().postings.take_back(known(name))
    return _back(name)


@pages.get("/<name>/grades.<any(csv, xlsx):kind>")
def sheet(name: str, kind: str) -> Response:
    site().current_results(known(name))
    return files.download(site().course.reports(name) / f"grades.{kind}", f"{name}.{kind}")


@pages.get("/<name>/feedback.zip")
def feedback(name: str) -> Response:
    archive, _ = feedback_zip(
        site().current_results(known(name)), Layout(site().course.reports(name)).reports
    )
    return send_file(io.BytesIO(archive), "application/zip", True, f"{name}-feedback.zip")


@pages.post("/<name>/filled")
def fill(name: str) -> ResponseReturnValue:
    course = site().course
    command: list[str | Path] = [course.reports(known(name)), "--lang", language()]
    given = files.keep(files.one_sent("sheet"), course.work / uuid.uuid4().hex)
    filled = given.with_stem(f"{given.stem}-filled")
    command += ["--sheet", given, "--out", filled]
    if column := "".join(filter(str.isprintable, request.form.get("column", ""))).strip():
        command.append(f"--column={column}")
    flags = ("include-pending", "zero-missing", "replace")
    command += [f"--{flag}" for flag in flags if flag in request.form]
    site().jobs.add(name, Kind.EXPORT, command, product=filled)
    return _back(name)


@pages.get("/<name>/filled")
def filled(name: str) -> Response:
    return files.download(site().jobs.product(known(name), Kind.EXPORT))


@pages.post("/term")
def make_term_sheet() -> ResponseReturnValue:
    course = site().course
    if not (graded := [name for name in course.names() if course.results(name)]):
        raise UserError(Message("serve-nothing-to-grade"))
    sheet = course.work / uuid.uuid4().hex / "term.xlsx"
    command: list[str | Path] = [*map(course.reports, graded), "--out", sheet, "--lang", language()]
    command += [f"--weight={n}={request.form.get(f'weight:{n}', 1.0, float)}" for n in graded]
    command.append(f"--drop-lowest={max(0, request.form.get('drop', 0, int))}")
    command += ["--zero-missing"] if "zero-missing" in request.form else []
    site().jobs.add("", Kind.GRADEBOOK, command, product=sheet)
    return redirect(url_for("staff.home"))


@pages.get("/term.xlsx")
def term_sheet() -> Response:
    return files.download(site().jobs.product("", Kind.GRADEBOOK))


def _brought(name: str) -> list[str]:
    """The labels of the sources that gradings have kept, but for the site's own uploads."""
    layout, store = Layout(site().course.reports(name)), site().course.handins(name)
    sources = settings.sources if (settings := Settings.load(layout)) else ()
    return [source.label for source in sources if store not in source.places(layout)]


def _sent(name: str) -> list[tuple[Member, list[Upload]]]:
    students = site().people.all(Role.STUDENT)
    return [(member, site().handins.of(name, member.student)) for member in students]


def _handed_in(name: str) -> Iterable[Upload]:
    """Each student's last."""
    for _, uploads in _sent(name):
        yield from [upload for upload in uploads if upload.receipt][-1:]


def _ungraded(handed_in: Iterable[Upload], results: ClassResults | None) -> int:
    origins = [result.origin for result in (results.submissions if results else ())]
    seen = {path for origin in origins for path in (origin.path, *origin.other_attempts)}
    return sum(upload.where not in seen for upload in handed_in)


def _upload(name: str, person: int, number: int) -> Upload:
    member = site().people.find(person) or abort(404)
    uploads = site().handins.of(known(name), member.student)
    return next((upload for upload in uploads if upload.number == number), None) or abort(404)


def _back(name: str) -> ResponseReturnValue:
    return redirect(url_for(".home", name=name))
