import shutil
import sqlite3
from contextlib import closing

import pytest
from downloads import zipped
from lessons import notebook_bytes, write_lesson
from term.school import RIGHT, ROSTER, RUBRIC, WRONG, answered

from autograder.store import current_results

ANN, BOB, CY = "20260001", "20260002", "20260003"
DATA = "assignments/lesson/data/m.csv"
LATE = ("--deadline", "2026-03-08", "--late-penalty", 10)


def attempt(student, day):
    return f"class/HW_{student}_attempt_2026-03-{day:02}-10-00-00_hw.ipynb"


def test_another_source_adds_and_the_same_source_is_read_anew(school):
    school.write({"class/ann.ipynb": RIGHT, "class/bob.ipynb": WRONG, "mail/cy.ipynb": RIGHT})
    assert "changed" not in school.grade("class")
    assert "cy: no row → 100 (new hand-in cy.ipynb)" in school.grade("mail/cy.ipynb")
    assert school.column() == {"ann": "100", "bob": "0", "cy": "100"}
    assert len(list((school.out / "students").iterdir())) == 3

    (school.root / "class/ann.ipynb").unlink()
    school.write({"class/bob.ipynb": RIGHT})
    said = school.grade("class")
    assert school.column() == {"bob": "100", "cy": "100"}
    assert "ann: 100 → no row (ann.ipynb is gone" in said
    assert "bob: 0 → 100 (the notebook changed, other points in: Total)" in said

    school.grade("--forget", "cy.ipynb")
    assert school.column() == {"bob": "100"}
    assert "roster, deadline" in school.grade("--forget", "cy.ipynb", code=2)


def test_a_deleted_download_still_meets_a_new_rubric(school):
    helped = {"a/hw.ipynb": answered("", "__import__('mine').SIX"), "a/mine.py": "SIX = 6"}
    school.write({"class.zip": zipped(helped | {"b/hw.ipynb": WRONG}), "more/c/h.ipynb": RIGHT})
    school.grade("class.zip")
    school.grade("more")
    (school.root / "class.zip").unlink()
    shutil.rmtree(school.root / "more")
    school.set_rubric(points=40)
    assert "a: 100 → 40 (the rubric's points changed" in school.grade()
    assert school.column() == {"a": "40", "b": "0", "c": "40"}


def test_a_moved_source_and_a_notebook_within_one_are_not_second_attempts(school):
    school.write({"class/ann.ipynb": WRONG, "class/bob.ipynb": WRONG})
    school.grade("class")
    (school.root / "class").rename("hw1")
    school.grade("hw1")
    school.write({"hw1/ann.ipynb": RIGHT})
    (school.root / "hw1/bob.ipynb").unlink()
    school.grade("hw1/ann.ipynb")
    assert school.column() == {"ann": "100", "bob": "0"}


def test_a_copied_course_knows_its_own_source(school, tmp_path_factory, monkeypatch):
    school.write({"class/ann.ipynb": WRONG})
    school.grade("class")
    copy = shutil.copytree(school.root, tmp_path_factory.mktemp("copy") / "course")
    monkeypatch.chdir(copy)
    (copy / "class/ann.ipynb").write_bytes(RIGHT)
    school.run("grade", "assignments/lesson", "class")
    assert current_results(copy / "reports/lesson").submissions[0].grade == 100


def test_settings_hold_until_they_are_changed_on_purpose(school):
    layouts = "[[layout]]\npattern = 'x(?P<id>\\d+)y(?P<time>.+)\\.ipynb'"
    files = {f"class/x{ANN}y2026-03-10.ipynb": RIGHT}
    school.write(files | {"roster.csv": ROSTER, "l.toml": layouts})
    school.grade("class", "--roster", "roster.csv", "--layouts", "l.toml", *LATE, "--lang", "zh")
    first = (school.out / "results.json").read_bytes()
    assert school.column() == {ANN: "80", BOB: "", CY: ""}
    for name in ("roster.csv", "l.toml"):
        (school.root / name).unlink()
    school.grade("class")
    assert (school.out / "results.json").read_bytes() == first
    assert "Ann Ash" in school.grade("class", "--dry-run")

    said = school.grade("class", "--late-penalty", 5, "--lang", "en")
    assert "Ann Ash: 80 → 90 (late penalty from 20% to 10%)" in said
    school.grade("class", "--forget", "deadline", "--forget", "roster")
    assert school.column() == {ANN: "100"}


def test_a_refused_command_changes_nothing_that_is_remembered(school):
    school.write({"class/a.ipynb": RIGHT, "bad.csv": "a,b\n", "empty/": ""})
    school.grade("class")
    school.grade("class", "--roster", "bad.csv", code=2)
    school.grade("empty", code=2)
    (school.root / "class/a.ipynb").unlink()
    school.grade("class", code=2)
    school.grade()
    assert school.column() == {"a": "100"}


def test_each_section_may_bring_its_own_roster(school):
    school.write({f"a/{ANN}.ipynb": RIGHT, "a.csv": ROSTER, "b/20269001.ipynb": WRONG})
    school.write({"b.csv": "Student ID,Name\n20269001,Di Elm\n", "new.csv": ROSTER[:-18]})
    school.grade("a", "--roster", "a.csv")
    school.grade("b", "--roster", "b.csv")
    school.grade("--roster", "new.csv")
    assert school.column() == {ANN: "100", BOB: "", "20269001": "0"}


def test_a_jobs_log_counts_changes_and_names_nobody(school, monkeypatch):
    school.write({"class/ann.ipynb": RIGHT})
    school.grade("class")
    school.set_rubric(points=7)
    monkeypatch.setenv("CI", "true")
    said = school.grade("class")
    assert "Grades that changed: 1" in said
    assert "ann" not in said
    assert "100 → <b>7" in school.desk().page()


def test_a_roster_gives_extensions(school):
    roster = f"学号,姓名,截止时间\n{ANN},甲,2026年3月10日\n{BOB},乙,2026/3/9\n{CY},丙,\n"
    school.write({attempt(student, 10): RIGHT for student in (ANN, BOB, CY)} | {"r.csv": roster})
    school.grade("class", "--roster", "r.csv", *LATE)
    assert school.column() == {ANN: "100", BOB: "90", CY: "80"}
    school.write({"r.csv": roster.replace("丙,", "丙,3/4/2026")})
    assert "r.csv, row 4" in school.grade("class", code=2)
    school.write({"r.csv": roster.replace("丙,", "丙,2026-04-03")})
    school.grade("class")
    assert school.column()[CY] == "100"


@pytest.fixture
def marked(school):
    school.set_rubric(written=True)
    school.write({"class/ann.ipynb": answered("Mine.")})
    school.grade("class")
    school.desk().mark("ann", 7)
    return school


@pytest.mark.parametrize("loss", ["emptied", "deleted", "rows deleted"])
def test_lost_marks_are_noticed_and_can_be_had_back(marked, loss):
    path = marked.out / "marks.sqlite"
    if loss == "rows deleted":
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("DELETE FROM decisions")
    else:
        path.write_bytes(b"") if loss == "emptied" else path.unlink()
    for said in (marked.grade("class", code=2), marked.run("export", marked.out, code=2)):
        assert "marks-copy.sqlite" in said
    shutil.copy(marked.out / ".autograder/marks-copy.sqlite", path)
    marked.grade("class")
    assert marked.column() == {"ann": "107"}


@pytest.mark.parametrize("options", [(), ("--out", "reports/lesson")])
def test_marks_stay_with_a_renamed_assignment(marked, options):
    for folder in ("assignments", "reference"):
        (marked.root / folder / "lesson").rename(f"{folder}/lab1")
    marked.run("grade", "assignments/lab1", "class", *options)
    (out,) = (marked.root / "reports").iterdir()
    assert out.name == ("lesson" if options else "lab1")
    assert current_results(out).submissions[0].grade == 107


def test_a_copy_of_an_assignment_does_not_take_its_marks(marked):
    for folder in ("assignments", "reference"):
        shutil.copytree(marked.root / folder / "lesson", f"{folder}/lab2")
    marked.run("grade", "assignments/lab2", "class", "--out", marked.out, code=2)
    marked.run("grade", "assignments/lab2", "class")
    assert current_results(marked.out).submissions[0].grade == 107


def test_marks_and_decisions_follow_a_student_onto_a_roster_even_by_a_detour(marked):
    marked.desk().adjust("ann", "bonus", "2")
    marked.write({"wrong.csv": "ID,Name\n1,Nobody\n", "r.csv": "Student ID,Name\n20260001,Ann\n"})
    marked.grade("class", "--roster", "wrong.csv")
    assert "2 earlier marks are kept" in marked.desk().page()
    marked.grade("class", "--roster", "r.csv")
    assert marked.column() == {ANN: "109"}
    assert "earlier mark" not in marked.desk().page()


def test_many_downloads_of_one_file_are_one_attempt(school):
    for number in range(8):
        school.write({f"{number}/a.ipynb": RIGHT if number else WRONG})
        school.grade(number)
    teacher = school.desk()
    assert [a.result.score for a in teacher.find("a").attempts.all] == [100, 0]


def test_checks_that_hidden_data_cannot_test_are_named(school):
    load = "import numpy as np\nmass = np.loadtxt('data/m.csv', skiprows=1)\ntotal = mass.size"
    write_lesson(school.root, RUBRIC.format(points=5), [load], files={DATA: "m\n1\n2\n4\n"})
    school.write({"class/a.ipynb": notebook_bytes(load)})
    assert "a pasted value would pass: Total." in school.grade("class")


def test_a_folder_that_lost_its_hidden_part_drops_nobody_unsaid(school):
    school.write({"class/a.ipynb": RIGHT, "class/b.ipynb": RIGHT, "c.ipynb": RIGHT})
    school.grade("class")
    school.grade("c.ipynb")
    shutil.rmtree(school.out / ".autograder")
    assert "would be lost" in school.grade("c.ipynb", code=2)
    assert "c: 100 → no row" in school.grade("class")
