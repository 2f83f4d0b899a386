"""`format-1.zip` is an output folder that commit e21f88e wrote and marked, less its run cache.

It graded `CLASS` with `OPTIONS`. Ann then got 8 and Bob 5 for "why", and Bob's "total" was
overridden with 40. A last mark, of 1 for Ann, was undone.
"""

import zipfile
from pathlib import Path

import pytest
from term.school import ROSTER, answered

from autograder.store import current_results

ANN, BOB, CY = "20260001", "20260002", "20260003"
CLASS = {
    f"class/HW_{ANN}_attempt_2026-03-09-10-00-00_h.ipynb": answered("Ann's."),
    f"class/HW_{BOB}_attempt_2026-03-01-10-00-00_h.ipynb": answered("Bob's.", "1 + 3"),
    "roster.csv": ROSTER,
}
OPTIONS = ("--roster", "roster.csv", "--deadline", "2026-03-08", "--late-penalty", "10")
GRADES = {ANN: "97.2", BOB: "45", CY: ""}


@pytest.fixture
def old(school):
    school.set_rubric(written=True)
    school.write(CLASS)
    with zipfile.ZipFile(Path(__file__).with_name("format-1.zip")) as archive:
        archive.extractall(school.out)
    return school


def test_it_opens_whole_and_can_be_marked_on(old):
    before = old.results()
    (old.out / "grades.csv").unlink()
    old.run("export", old.out, "--feedback-zip")
    assert old.column() == GRADES
    for student, result in old.results().items():
        for was, now in zip(before[student]["checks"], result["checks"], strict=True):
            assert was["points"] == now["points"]
            assert (was["mark"] or {}).items() <= (now["mark"] or {}).items()
    teacher = old.desk()
    assert "Bob's." in teacher.page(f"student?at={teacher.find(BOB).ref}")
    teacher.adjust(ANN, "waiver")
    assert current_results(old.out).submissions[0].grade == 108
    teacher.post("undo")
    assert "40 for “Total”, Bob Birch" in teacher.post("undo")["said"]


def test_grading_again_asks_once_for_what_it_never_kept(old):
    assert "--roster, --late-penalty, --deadline" in old.grade("class", code=2)
    assert old.column() == GRADES
    assert "changed" not in old.grade("class", *OPTIONS)
    old.grade()
    assert old.column() == GRADES


def test_a_late_notebook_joins_results_whose_files_were_never_kept(old):
    old.write({f"{CY}.ipynb": answered("Cy's.")})
    assert "no copy of their hand-ins: 2" in old.grade(f"{CY}.ipynb", *OPTIONS)
    assert old.column() == GRADES
    assert old.column("score")[CY] == "100"
    old.set_rubric(points=50, written=True)
    assert "First grade the class's own download" in old.grade(code=2)
    old.grade("class")
    assert old.column("score") == {ANN: "58", BOB: "25", CY: "50"}
