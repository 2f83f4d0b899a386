"""What students and teachers can count on, over HTTP against one running site."""

import io
import os
import signal
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from serve.visitors import Visitor

from autograder.intake import collect
from autograder.serve import limits

WORK = "/work/lesson/"
PREDICTION = "I expect the total to rise."
EVIDENCE = "STEP from 2 to 3. The total went from 20 to 30."


def send(student, content, name="hw.ipynb", **fields):
    return student.post(f"{WORK}uploads", notebook=(name, content), **fields)


def check(student, content, **fields):
    assert (reply := send(student, content, **fields)).status == 302, reply.text
    return student.settled(WORK).text


def uploads(school, student):
    return school.site.handins.of("lesson", student.id)


def test_a_prediction_sent_before_the_change_is_confirmed(school):
    student = school.student()
    assert 'id="locked"' not in check(student, school.work())
    assert 'id="locked"' in check(student, school.work(2, PREDICTION))
    assert 'class="confirmed"' in check(student, school.work(3, PREDICTION, EVIDENCE))


def test_a_change_sent_first_cannot_be_covered_up(school):
    student = school.student()
    send(student, school.work(3))
    send(student, school.work(2, PREDICTION))
    assert 'class="contradicted"' in check(student, school.work(3, PREDICTION, EVIDENCE))


def test_only_what_has_a_receipt_is_graded_and_a_teacher_can_accept_the_rest(school, tmp_path):
    student = school.student()

    def graded():
        handins = collect(school.site.course.handins("lesson"), tmp_path).handins
        (own,) = (handin for handin in handins if handin.student == student.id)
        return own.candidates[0].path.read_bytes() if own.candidates else None

    send(student, school.work(reason="first"))
    assert graded() is None
    student.post(f"{WORK}uploads/1/receipt")
    receipt = uploads(school, student)[0].receipt
    student.post(f"{WORK}uploads/1/receipt")
    assert receipt.code in student.get(WORK).text
    send(student, school.work(reason="second"))
    assert graded() == school.work(reason="first")
    school.teacher.post(f"/course/lesson/handins/{student.number}/2")
    assert graded() == school.work(reason="second")


def test_helper_files_reach_the_notebook_under_safe_names(school):
    student = school.student()
    helper = ("..\\..\\mine.py", b"ONE = 1")
    work = school.work(code="from mine import ONE; print(ONE * 'ab' * 3)")
    check(student, work, name="../a", helpers=helper)
    assert "ababab" in student.get(f"{WORK}uploads/1/check").text
    kept = uploads(school, student)[0].notebook.parent
    assert sorted(path.name for path in kept.iterdir()) == ["a", "mine.py"]


def test_a_notebook_reads_nothing_of_the_course_and_stays_text(school):
    student, course = school.student(), school.site.course
    canary = course.server / "canary.txt"
    canary.write_text("CANARY-CONTENT")
    code = f"""
for path in {[str(canary), str(course.reference("lesson") / "solution.ipynb")]}:
    try: print(open(path).read())
    except OSError: print("refused", "here")"""
    markup = "<img src=x onerror=alert(1)>"
    page = check(student, school.work(2, f"{PREDICTION} {markup}", code=code))
    report = student.get(f"{WORK}uploads/1/check")
    assert report.text.count("refused here") == 2
    assert "CANARY-CONTENT" not in report.text and "SOLUTION_SECRET" not in report.text
    assert markup not in page and markup not in report.text
    assert report.headers["Content-Security-Policy"].startswith("sandbox ")
    assert "allow-same-origin" not in report.headers["Content-Security-Policy"]
    own = student.get(f"{WORK}uploads/1/notebook").headers
    assert own["Content-Type"] == "application/octet-stream"
    assert own["Content-Disposition"].startswith("attachment")


def test_the_pack_holds_the_starter_and_no_solution(school):
    content = school.student().get(f"{WORK}pack.zip").body
    assert content == school.teacher.get("/course/lesson/pack.zip").body
    pack = zipfile.ZipFile(io.BytesIO(content))
    assert "lesson/starter.ipynb" in pack.namelist()
    assert not any(b"SOLUTION_SECRET" in pack.read(name) for name in pack.namelist())


def test_what_cannot_be_graded_is_refused_at_once_and_gets_no_receipt(school):
    student = school.student()
    assert "PDF" in send(student, b"%PDF-1.7", hand_in="yes").text
    assert "Choose a file" in student.post(f"{WORK}uploads").text
    twice = send(student, school.work(), helpers=("HW.ipynb", b""))
    assert "both called" in twice.text
    large = send(student, bytes(limits.STUDENT_UPLOAD_MB * limits.MB + 1))
    assert large.status == 413 and "20 MB" in large.text
    assert uploads(school, student) == []


def test_code_and_text_are_bounded_but_a_pasted_picture_is_not_counted(school, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_CHARS", 1000)
    student, long = school.student(), "x = 1\n" * 200
    assert "1,000 characters" in send(student, school.work(code=long)).text
    assert "1,000 characters" in send(student, school.work(), helpers=("m.py", long.encode())).text
    picture = f"![](data:image/png;base64,{'iVBO' * 500})"
    assert send(student, school.work(reason=picture)).status == 302


def test_only_a_teacher_may_begin_to_send_a_very_large_body(school):
    announced = {"Content-Length": str(100 * limits.MB)}
    assert school.student().send("POST", "/course/drafts", None, announced).status == 413
    announced = {"Content-Length": str(2 * limits.MB)}
    assert Visitor(school.base).send("POST", f"{WORK}uploads", None, announced).status == 413
    reply = school.teacher.post("/course/drafts", files=("big", bytes(45 * limits.MB)))
    assert "Choose a file" in reply.text


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("UPLOAD_RATE", "1/minute", "too often"),
        ("ROOM_TO_CHECK", limits.Room(1, 1), "used up"),
        ("WAITING_CHECKS", 0, "Too many checks"),
        ("FREE_MB_TO_CHECK", 2**60, "nearly full"),
    ],
)
def test_a_limit_on_checks_leaves_room_to_hand_in(school, monkeypatch, limit, value, words):
    student = school.student()
    monkeypatch.setattr(limits, limit, value)
    send(student, school.work())
    assert words in send(student, school.work()).text
    assert send(student, school.work(), hand_in="yes").status == 302


def test_uploads_at_one_moment_all_get_a_number(school):
    student = school.student()
    notebooks = [school.work(reason=f"Try {n}") for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda content: send(student, content, hand_in="yes"), notebooks))
    assert {upload.notebook.read_bytes() for upload in uploads(school, student)} == {*notebooks}
    assert 'id="score"' in student.settled(WORK).text


def test_a_check_survives_the_death_of_the_checker(school):
    (checker,) = (
        p for p in psutil.Process().children() if "autograder.serve.checker" in p.cmdline()
    )
    os.kill(checker.pid, signal.SIGKILL)
    assert 'id="score"' in check(school.student(), school.work())


def test_revoking_ends_links_and_sessions_and_signing_out_ends_a_copied_cookie(school):
    student = school.student()
    school.teacher.post(f"/people/{student.number}/revoke")
    assert student.get(WORK).status == 401
    assert student.enter(student.link).status == 422
    link = school.teacher.post(f"/people/{student.number}/link").find('class="link">(.*?)<')
    assert student.enter(f" {link.upper()} ").status == 302
    cookie = student.cookie
    student.post("/leave")
    student.cookie = cookie
    assert student.get(WORK).status == 401


def test_wrong_links_lock_nobody_out(school):
    stranger, student = Visitor(school.base), school.student()
    assert [stranger.enter("wrong").status for _ in range(21)][-1] == 429
    assert stranger.enter(student.link).status == 302


def test_a_roster_replaces_the_last_and_a_bad_one_changes_nothing(school):
    student, teacher = school.student(), school.teacher
    refused = teacher.post("/people/roster", roster=("list.csv", b"\x00\x01"))
    assert refused.status == 422 and str(school.site.course.root) not in refused.text
    assert student.get(WORK).status == 200
    teacher.enrol({"other": "=HYPERLINK(1)"})
    assert "'=HYPERLINK" in teacher.post("/people/links.csv").text
    assert student.get(WORK).status == 401
    teacher.enrol(school.roster)
    assert student.get(WORK).status == 200


def test_a_recipe_for_hidden_data_cannot_be_uploaded(school, tmp_path):
    recipe = ("Hidden.py", f"open({str(tmp_path / 'ran')!r}, 'w')".encode())
    solved = ("a.ipynb", school.work())
    reply = school.teacher.post("/course/drafts", name="new", notebook=solved, files=recipe)
    assert "outside the sandbox" in reply.text
    assert school.site.jobs.latest("new") == {}


def test_a_rubric_with_errors_or_from_a_stale_form_is_not_saved(school):
    teacher, address = school.teacher, "/course/lesson/rubric"
    path = school.site.course.assignment("lesson") / "assignment.toml"
    before, seen = path.read_text("utf-8"), teacher.get(address).find('name="seen" value="(.*?)"')
    wrong = teacher.post(address, seen=seen, **{"why:points": "-1", "total:hint": "Typed"})
    assert "must be 0 or more" in wrong.find('id="edit-why"(.*)')
    assert ">Typed</textarea>" in wrong.text
    assert "line 2" in teacher.post(address, seen=seen, text="format = 1\n= 2").text
    assert "has changed" in teacher.post(address, seen="old", text=before + "# More").text
    assert path.read_text("utf-8") == before


def test_another_sites_name_is_not_answered(school):
    assert school.teacher.get("/course/", Host="other.example").status == 400
