"""Making an assignment: drafting it, changing its rubric, and publishing it."""

import math
import re
import uuid
from datetime import datetime
from pathlib import Path

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from autograder import render
from autograder.desk.seat import typed_deadline
from autograder.errors import UserError
from autograder.kernel.reader import read_notebook
from autograder.messages import Message
from autograder.results import ShownCell, Transcript
from autograder.rubric.assignment import STARTER_FILE, load_assignment, load_notebook
from autograder.serve import rubrics
from autograder.serve.context import (
    form_language,
    known,
    language,
    page,
    say,
    site,
    title_in,
    typed,
)
from autograder.serve.course import rubric_in
from autograder.serve.disk import safe_name, whole
from autograder.serve.jobs import Kind
from autograder.serve.pages import files
from autograder.serve.shipped import copy_into, shipped

NAME_CHARS = 60

pages = Blueprint("authoring", __name__, url_prefix="/course")


@pages.post("/drafts")
def draft() -> ResponseReturnValue:
    solved, handouts = files.one_sent("notebook"), files.sent("starter")[:1]
    name = re.sub(r"\W+", "-", typed("name", NAME_CHARS)).strip("-") or "assignment"
    course = site().course
    if course.assignment(name).exists() or course.reference(name).exists():
        raise UserError(Message("serve-assignment-exists", name=name))
    notebook = read_notebook(solved.read())
    solved.seek(0)
    code = "\n".join(cell.source for cell in notebook.code)
    placed = {_place(file, code): file for file in (*files.sent("files"), *files.sent("folder"))}
    if any(path.name.casefold() == "hidden.py" for path in placed):
        raise UserError(Message("serve-no-recipe"))
    placed[Path(files.name_of(solved))] = solved
    if clash := next((path for path in placed if placed.keys() & set(path.parents)), None):
        raise UserError(Message("serve-same-name", name=clash.parts[0]))
    folder = course.work / uuid.uuid4().hex
    command: list[str | Path] = [folder / "solved" / files.name_of(solved), "--uploaded"]
    with whole(folder) as partial:
        for path, file in placed.items():
            (partial / "solved" / path).parent.mkdir(parents=True, exist_ok=True)
            file.save(partial / "solved" / path)
        for handout in handouts:
            command += [
                "--starter",
                folder / "handout" / files.keep(handout, partial / "handout").name,
            ]
    site().jobs.add(name, Kind.NEW, [*command, "--name", name, "--lang", language()])
    return _back(name)


@pages.post("/shipped")
def take_shipped() -> ResponseReturnValue:
    sources, names = shipped(), request.form.getlist("name")
    if not names or not sources.keys() >= set(names):
        abort(404)
    for name in names:
        copy_into(site().course, name, sources[name])
    return _back(names[0]) if len(names) == 1 else redirect(url_for("staff.home"))


@pages.get("/<name>/")
def assignment(name: str) -> str:
    course, jobs = site().course, site().jobs.latest(name)
    if Kind.NEW in jobs and (jobs[Kind.NEW].busy or name not in course.names()):
        return page("drafting", name=name, title=name, job=jobs[Kind.NEW])
    folder, posting = course.assignment(known(name)), site().postings.get(name)
    tests = [jobs[kind] for kind in (Kind.NEW, Kind.VERIFY) if kind in jobs]
    return page(
        "assignment",
        name=name,
        title=title_in(folder, name),
        rubric=rubric_in(folder),
        tested=max(tests, key=lambda job: job.id, default=None),
        released=jobs.get(Kind.RELEASE),
        posting=posting,
        is_behind=bool(posting.pack and _differs(posting.pack, folder)),
        can_discard=_is_unused(name),
    )


@pages.get("/<name>/starter")
def starter(name: str) -> str:
    folder = site().course.assignment(known(name))
    cells = load_notebook(folder / STARTER_FILE).cells
    shown = tuple(ShownCell(number=c.number, kind=c.kind, source=c.source) for c in cells)
    notebook = render.notebook_html(Transcript(cells=shown), language())
    return page("starter", name=name, title=title_in(folder, name), notebook=notebook)


@pages.get("/<name>/starter.ipynb")
def download_starter(name: str) -> Response:
    return files.download(site().course.assignment(known(name)) / STARTER_FILE)


@pages.post("/<name>/starter")
def replace_starter(name: str) -> ResponseReturnValue:
    content = files.one_sent("starter").read()
    read_notebook(content)
    with whole(site().course.assignment(known(name)) / STARTER_FILE) as partial:
        partial.write_bytes(content)
    return _changed(name)


@pages.get("/<name>/rubric")
def rubric(name: str) -> str:
    folder = site().course.assignment(known(name))
    text = rubrics.read_text(folder)
    problems = [] if rubric_in(folder) else rubrics.problems_of(folder, text, language())
    return _rubric_page(name, text, problems, rubrics.version_of(text))


@pages.post("/<name>/rubric")
def save_rubric(name: str) -> ResponseReturnValue:
    folder, seen = site().course.assignment(known(name)), request.form.get("seen", "")
    if "text" in request.form:
        text = request.form["text"].replace("\r\n", "\n")
    elif current := rubric_in(folder):
        text = rubrics.with_fields(
            rubrics.read_text(folder), current, request.form, form_language()
        )
    else:
        raise UserError(Message("serve-rubric-changed"))
    if problems := rubrics.problems_of(folder, text, language()):
        return _rubric_page(name, text, problems, seen), 422
    rubrics.save(folder, text, seen)
    say("serve-rubric-saved")
    return _changed(name)


@pages.post("/<name>/test")
def test(name: str) -> ResponseReturnValue:
    site().jobs.add(
        name, Kind.VERIFY, [site().course.assignment(known(name)), "--lang", language()]
    )
    return _back(name)


@pages.post("/<name>/publish")
def publish(name: str) -> ResponseReturnValue:
    course = site().course
    folder, deadline, percent = course.assignment(known(name)), _deadline(), _late_percent()
    load_assignment(folder)
    before = site().postings.get(name)
    site().postings.show(name, deadline, percent)
    # A new folder each time, as checks may be running on the last one.
    out = course.packs(name) / uuid.uuid4().hex
    site().jobs.add(name, Kind.RELEASE, [folder, "--out", out, "--lang", language()], product=out)
    if site().has_grades(name) and (before.deadline, before.late_percent) != (deadline, percent):
        site().grade(name, "--forget=deadline", "--forget=late-penalty")
    return _back(name)


@pages.get("/<name>/pack.zip")
def pack(name: str) -> Response:
    """For a class that gets its work from a course platform."""
    return files.pack(site().postings.get(known(name)).pack or abort(404), name)


@pages.post("/<name>/hide")
def hide(name: str) -> ResponseReturnValue:
    site().postings.hide(known(name))
    return _back(name)


@pages.post("/<name>/discard")
def discard(name: str) -> ResponseReturnValue:
    """Nothing is deleted: the draft's folders are moved out of the way."""
    course = site().course
    if name not in (*course.names(), *site().jobs.named()):
        abort(404)
    if not _is_unused(name):
        raise UserError(Message("serve-in-use"))
    away = course.server / "discarded" / f"{name}-{uuid.uuid4().hex[:8]}"
    for half in filter(Path.exists, (course.assignment(name), course.reference(name))):
        away.mkdir(parents=True, exist_ok=True)
        half.rename(away / half.parent.name)
    site().postings.hide(name)
    site().jobs.forget(name)
    return redirect(url_for("staff.home"))


def _changed(name: str) -> ResponseReturnValue:
    """Grades follow at once, or those of the old rubric might be returned by mistake."""
    if site().has_grades(name):
        site().grade(name)
        say("serve-regrading")
    return test(name)


def _place(file: FileStorage, code: str) -> Path:
    """A file chosen with its folder keeps its path; a single one goes where the code reads it."""
    *folders, name = map(safe_name, (file.filename or "").split("/"))
    if not folders and (
        read := re.search(rf"""["'](?:\./)?((?:\w[\w -]*/)+){re.escape(name)}""", code)
    ):
        folders = [safe_name(folder) for folder in read[1].split("/")[:-1]]
    return Path(*folders, name)


def _differs(pack: Path, folder: Path) -> bool:
    packed, present = (path / STARTER_FILE for path in (pack, folder))
    return rubric_in(pack) != rubric_in(folder) or packed.stat().st_mtime < present.stat().st_mtime


def _is_unused(name: str) -> bool:
    course = site().course
    busy = any(job.busy for job in site().jobs.latest(name).values())
    return not (busy or course.handins(name).exists() or course.reports(name).exists())


def _rubric_page(name: str, text: str, problems: list[str], seen: str) -> str:
    """After a refusal it shows what was typed, with each problem beside its cause."""
    folder = site().course.assignment(name)
    saved = rubric_in(folder)
    as_text = saved is None or "text" in request.values
    checks = () if saved is None or as_text else saved.checks
    return page(
        "rubric",
        name=name,
        title=title_in(folder, name),
        as_text=as_text,
        text=text,
        checks=checks,
        fields=(rubrics.fields_of(saved, language()) if saved else {}) | request.form.to_dict(),
        problems=rubrics.by_check(problems, (check.id for check in checks)),
        seen=seen,
    )


def _deadline() -> datetime | None:
    text = request.form.get("deadline", "").strip()
    return typed_deadline(text) if text else None


def _late_percent() -> float:
    percent = request.form.get("late_percent", math.nan, float)
    if not request.form.get("late_percent", "").strip():
        return 0
    if not 0 <= percent <= 100:
        raise UserError(Message("serve-bad-percent"))
    return percent


def _back(name: str) -> ResponseReturnValue:
    return redirect(url_for(".assignment", name=name))
