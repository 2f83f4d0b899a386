"""What teachers and assistants share: the list of assignments, and students' requests."""

from flask import Blueprint, abort, redirect, url_for
from flask.typing import ResponseReturnValue

from autograder.serve.context import known, me, page, say, site, title_in, typed
from autograder.serve.jobs import Kind
from autograder.serve.people import Role
from autograder.serve.postings import returnable
from autograder.serve.shipped import DEMO, shipped

pages = Blueprint("staff", __name__)


@pages.get("/course/")
def home() -> str:
    course, is_teacher = site().course, me().role is Role.TEACHER
    names = course.names()
    rows = [
        {
            "name": name,
            "title": title_in(course.assignment(name), name),
            "posting": site().postings.get(name),
            "results": course.results(name),
            "appeals": sum(appeal.reply is None for appeal in site().appeals.of(name)),
        }
        for name in sorted({*names, *(site().jobs.named() if is_teacher else ())})
    ]
    offered = {
        name: title_in(source.assignment(name), name)
        for name, source in shipped().items()
        if name not in names
    }
    return page(
        "course",
        rows=rows,
        offered=offered,
        demo=DEMO.names(),
        has_students=bool(site().people.all(Role.STUDENT)),
        term=site().jobs.latest("").get(Kind.GRADEBOOK),
    )


@pages.get("/course/<name>/requests")
def appeals(name: str) -> str:
    results = site().course.results(known(name))
    return page(
        "appeals",
        name=name,
        title=title_in(site().course.assignment(name), name),
        appeals=site().appeals.of(name),
        graded={result.student: result for result in (results.submissions if results else ())},
    )


@pages.post("/course/<name>/requests/<int:number>")
def reply(name: str, number: int) -> ResponseReturnValue:
    """The student gets their grade as it now stands, with the reply."""
    appeal = next((a for a in site().appeals.of(known(name)) if a.id == number), None) or abort(404)
    text = typed("reply")
    if appeal.reply is None and site().postings.returned(name, appeal.student):
        results = returnable(site().current_results(name))
        site().postings.give_back(name, [r for r in results if r.student == appeal.student])
    site().appeals.reply(appeal, text, me().name)
    say("serve-replied")
    return redirect(url_for(".appeals", name=name))
