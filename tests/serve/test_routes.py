"""Every route, as every role and as nobody. A route that is not listed here fails the test."""

import io
import re
import zipfile

import pytest
from serve.visitors import Visitor

from autograder.desk.classroom import ref_of

EVERYBODY = {"nobody", "student", "assistant", "teacher"}
ROUTES = {
    "static door.home door.link door.enter door.leave": EVERYBODY,
    """student.home student.assignment student.pack student.upload student.hand_in
    student.notebook student.check student.report student.appeal""": {"student"},
    """staff.home staff.appeals staff.reply desk.home desk.question desk.student desk.status
    desk.script desk.files desk.mark desk.take desk.undo desk.redo desk.adjust""": {
        "assistant",
        "teacher",
    },
    """authoring.draft authoring.take_shipped authoring.assignment authoring.starter
    authoring.download_starter authoring.replace_starter authoring.rubric authoring.save_rubric
    authoring.test authoring.publish authoring.pack authoring.hide authoring.discard
    grades.handins grades.notebook grades.accept grades.home grades.grade grades.bring
    grades.forget grades.give_back grades.take_back grades.sheet grades.feedback grades.fill
    grades.filled grades.make_term_sheet grades.term_sheet
    members.home members.roster members.add members.print_links members.export_links members.link
    members.revoke members.remove""": {"teacher"},
}
ALLOWED = {endpoint: roles for names, roles in ROUTES.items() for endpoint in names.split()}
MARKING = "/course/lesson/marking/"
WORK = "/work/lesson/"


@pytest.fixture(scope="module")
def people(school):
    """Two students have handed in, and both are graded and marked. Nothing is returned."""
    student, other = school.student(), school.student()
    for visitor, word in ((other, "OTHERS-WORK"), (other, "OTHERS-WORK"), (student, "OWN-WORK")):
        work = school.work(reason=f"{word} adds each step.")
        visitor.post(f"{WORK}uploads", notebook=("hw.ipynb", work), hand_in="yes")
        visitor.settled(WORK)
    school.teacher.grade("lesson")
    assistant = Visitor(school.base, school.teacher.add_assistant("Walker"))
    for visitor, word in ((other, "OTHERS-MARK"), (student, "OWN-MARK")):
        mark(assistant, visitor, 3.25, word)
    yield {
        "nobody": Visitor(school.base),
        "student": student,
        "assistant": assistant,
        "teacher": school.teacher,
        "other": other,
    }
    school.teacher.post("/course/lesson/take-back")


def mark(marker, student, points, comment):
    page = marker.get(f"{MARKING}question?check=why&at={ref_of(student.id)}").text
    form = dict(re.findall(r'data-(check|at|seen)="(\w+)"', page))
    assert marker.post_json(f"{MARKING}mark", **form, points=points, comment=comment).status == 200


def addresses(school, other):
    """Each route, pointed at the other student wherever it can be."""
    for rule in school.rules:
        for number in (1, 2) if "number" in rule.arguments else (1,):
            values = {
                "name": "lesson",
                "number": other.number if rule.endpoint.startswith("members") else number,
                "person": other.number,
                "kind": "csv",
                "file": f"students/{other.id}.html",
                "filename": "site.js",
            }
            path = rule.build({name: values[name] for name in rule.arguments})[1]
            query = f"?check=why&at={ref_of(other.id)}&student={other.id}"
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield rule.endpoint, method, path + query


def seen_by(visitor, school, other):
    """All that the visitor can read."""
    replies = [visitor.get(path) for _, verb, path in addresses(school, other) if verb == "GET"]
    texts = [reply.text for reply in replies]
    for reply in replies:
        if reply.body.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(reply.body))
            texts += [archive.read(name).decode(errors="replace") for name in archive.namelist()]
    return "\n".join(texts)


def test_every_route_is_listed(school):
    assert {rule.endpoint for rule in school.rules} == ALLOWED.keys()


@pytest.mark.parametrize("role", sorted(EVERYBODY))
def test_each_route_admits_its_roles_and_no_others(school, people, role):
    visitor = people[role]
    for endpoint, method, path in addresses(school, people["other"]):
        if role not in ALLOWED[endpoint]:
            reply = visitor.get(path) if method == "GET" else visitor.post(path)
            assert reply.status == (401 if role == "nobody" else 403), endpoint
        elif method == "GET":
            reply = visitor.get(path)
            assert reply.status in (200, 302, 404), endpoint
        else:
            # It passes the gate, and then changes nothing, as it lacks the form's token.
            reply = visitor.send(method, path, "{}", {"Content-Type": "application/json"})
            assert reply.status == 400 and "out of date" in reply.text, endpoint
        assert reply.headers["Cache-Control"] == "no-store"
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


def test_an_assistant_makes_no_decision_on_a_whole_student(people):
    form = {"at": ref_of(people["other"].id), "seen": "", "kind": "excuse", "reason": "Ill"}
    assert people["assistant"].post_json(f"{MARKING}adjust", **form).status == 403


def test_a_student_reads_only_their_own_and_a_grade_only_as_returned(school, people):
    student, other, teacher = people["student"], people["other"], people["teacher"]
    never = re.compile(rf"OTHERS-|SOLUTION_SECRET|\b{other.id}\b")
    staff = seen_by(teacher, school, other)
    assert "OTHERS-WORK" in staff and "OTHERS-MARK" in staff

    before = seen_by(student, school, other)
    assert "OWN-WORK" in before and "OWN-MARK" not in before and "8.25" not in before
    assert not never.search(before + seen_by(people["nobody"], school, other))
    assert student.post(f"{WORK}appeals", check="why", reason="Early").status == 404
    assert student.post(f"{WORK}uploads/2/receipt").status == 404

    assert teacher.post("/course/lesson/return", anyway="on").status == 302
    other.post(f"{WORK}appeals", check="why", reason="OTHERS-APPEAL")
    mark(teacher, student, 1.75, "LATER-MARK")
    after = seen_by(student, school, other)
    assert "OWN-MARK" in after and "8.25" in after and "LATER-MARK" not in after
    assert not never.search(after)
    late = student.post(f"{WORK}uploads", notebook=("hw.ipynb", school.work()), hand_in="yes")
    assert "no more uploads" in late.text

    teacher.post("/course/lesson/take-back")
    assert "OWN-MARK" not in seen_by(student, school, other)


def test_an_assignment_that_is_hidden_or_unknown_has_no_pages(school, people):
    school.teacher.post("/course/lesson/hide")
    try:
        assert "OWN-WORK" not in seen_by(people["student"], school, people["other"])
        assert people["student"].get(f"{WORK}pack.zip").status == 404
    finally:
        school.site.postings.show("lesson", None, 0)
    for path in ("/course/%2e%2e/rubric", "/course/%2e%2e/marking/", "/course/none/grades"):
        assert school.teacher.get(path).status == 404
