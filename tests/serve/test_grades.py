"""Deadlines, extensions, platforms' files and sheets, as the teacher's pages pass them on."""

import io
import re
import zipfile
from datetime import datetime

import openpyxl

from autograder.desk.classroom import ref_of
from autograder.store import current_results

COURSE = "/course/lesson/"
WORK = "/work/lesson/"


def result_of(school, student):
    results = current_results(school.site.course.reports("lesson"))
    return next(result for result in results.submissions if result.student == student.id)


def done(teacher, address, **fields):
    reply = teacher.post(address, **fields)
    assert reply.status == 302, reply.text
    page = teacher.settled(reply.headers["Location"]).text
    assert "It did not work" not in page, page
    return page


def test_lateness_follows_the_servers_clock_the_deadline_and_extensions(school):
    teacher, late, extended = school.teacher, school.student(), school.student()
    for student in (late, extended):
        student.post(f"{WORK}uploads", notebook=("hw.ipynb", school.work()), hand_in="yes")
    teacher.grade("lesson")
    done(teacher, f"{COURSE}publish", deadline="2020-03-01T23:59", late_percent="1")
    teacher.settled(f"{COURSE}grades")
    assert result_of(school, late).late_penalty_percent == 100
    assert result_of(school, late).deadline.isoformat() == "2020-03-01T23:59:59+08:00"
    assert "deadline has passed" in late.get(WORK).text

    page = teacher.get(f"{COURSE}marking/student?at={ref_of(extended.id)}").text
    form = dict(re.findall(r'data-(at|seen)="(\w+)"', page))
    extension = {"kind": "deadline", "value": "2999-01-02 12:00", "reason": "Ill"}
    assert teacher.post_json(f"{COURSE}marking/adjust", **form, **extension).status == 200
    shown = datetime.fromisoformat(extended.get(WORK).find('<time datetime="(.*?)"'))
    assert shown == datetime.fromisoformat("2999-01-02T12:00:59+08:00")
    assert "still running: 1" in done(teacher, f"{COURSE}return", anyway="on")
    assert [student.get(f"{WORK}report").status for student in (late, extended)] == [200, 404]

    teacher.post(f"{COURSE}take-back")
    done(teacher, f"{COURSE}publish")
    teacher.settled(f"{COURSE}grades")
    assert result_of(school, late).late_penalty_percent == 0


def test_no_grade_of_a_rubric_that_has_been_changed_leaves_the_site(school):
    teacher, student = school.teacher, school.student()
    student.post(f"{WORK}uploads", notebook=("hw.ipynb", school.work()), hand_in="yes")
    teacher.grade("lesson")
    for points in (7, 5):
        seen = teacher.get(f"{COURSE}rubric").find('name="seen" value="(.*?)"')
        saved = teacher.post(f"{COURSE}rubric", seen=seen, **{"total:points": str(points)})
        assert saved.status == 302
        assert "is being graded" in teacher.post(f"{COURSE}return", anyway="on").text
        teacher.settled(f"{COURSE}grades")
        assert result_of(school, student).score == points


def test_a_platforms_zip_adds_to_the_class_and_can_be_taken_out(school):
    teacher, here, there = school.teacher, school.student(), school.student()
    # In a download, both names would be litter.
    files = {"notebook": ("hw-checkpoint.ipynb", school.work()), "helpers": ("pyvenv.cfg", b"")}
    here.post(f"{WORK}uploads", **files, hand_in="yes")
    teacher.grade("lesson")
    with zipfile.ZipFile(download := io.BytesIO(), "w") as archive:
        archive.writestr(f"{there.id}.ipynb", school.work())
    page = done(teacher, f"{COURSE}downloads", download=("class.zip", download.getvalue()))
    assert "came after the last grading" not in page
    assert [result_of(school, student).score for student in (here, there)] == [5, 5]

    sheet = ("sheet.csv", f"Student ID,Grade\n{there.id},\n".encode())
    done(teacher, f"{COURSE}filled", sheet=sheet, column="Grade", **{"include-pending": "on"})
    assert f"{there.id},5" in teacher.get(f"{COURSE}filled").text
    done(teacher, "/course/term")
    workbook = openpyxl.load_workbook(io.BytesIO(teacher.get("/course/term.xlsx").body))
    assert there.id in [row[0] for row in workbook.active.values]

    done(teacher, f"{COURSE}downloads/forget", label="class.zip")
    assert [result_of(school, student).score for student in (here, there)] == [5, None]


def test_a_roster_cannot_carry_one_assignments_deadlines_into_all(school):
    roster = ("class.csv", b"Student ID,Name,Deadline\ns00,Student 0,2027-03-01\n")
    assert "cannot hold deadlines" in school.teacher.post("/people/roster", roster=roster).text
    assert school.site.course.roster().read_bytes().count(b"\n") == len(school.roster)
