import shutil

import pytest
from store.made import add, grade, hand_in, header, mark, unreadable

from autograder.errors import UserError
from autograder.results import Status
from autograder.store import OutputFolder, current_results
from autograder.store.marks import Marks


def totals(results):
    return [(result.score, result.pending) for result in results.submissions]


@pytest.fixture
def out(tmp_path):
    """Ann has 8 of 10 for her answer, and an override to 5 of 5."""
    grade(tmp_path, hand_in("ann"))
    mark(tmp_path, "ann", "why", 8, "Well argued")
    mark(tmp_path, "ann", "mae", 5, "Another valid method")
    return tmp_path


def test_marks_reach_every_file(out):
    assert totals(current_results(out)) == [(13, 0)]
    report = (out / "students/ann.html").read_text("utf-8")
    assert "Well argued" in report
    assert "Too high." not in report
    assert ",13," in (out / "grades.csv").read_text("utf-8")
    assert "Well argued" in (out / "results.json").read_text("utf-8")


def test_undo_and_removal_bring_back_what_was_there(out):
    marks = Marks(out / "marks.sqlite", "lesson")
    mark(out, "ann", "why", None)
    assert totals(current_results(out)) == [(5, 10)]
    for expected in [(13, 0), (8, 0), (0, 10)]:
        assert marks.undo()
        assert totals(current_results(out)) == [expected]
    assert marks.undo() == []
    assert "Well argued" not in (out / "students/ann.html").read_text("utf-8")


def test_marks_outlive_the_working_files_and_a_change_of_language(out):
    shutil.rmtree(out / ".autograder")
    assert totals(grade(out, hand_in("ann", message="偏高。"), language="zh")) == [(13, 0)]


def test_changed_points_keep_the_share(out):
    assert totals(grade(out, hand_in("ann", out_of=20))) == [(21, 0)]
    assert totals(grade(out, hand_in("ann", out_of=0))) == [(5, 0)]
    assert totals(grade(out, hand_in("ann"))) == [(13, 0)]


def test_a_mark_out_of_nothing_does_not_decide_a_check_that_gains_points(tmp_path):
    grade(tmp_path, hand_in("ann", out_of=0))
    mark(tmp_path, "ann", "why", 0)
    assert totals(grade(tmp_path, hand_in("ann"))) == [(0, 10)]


@pytest.mark.parametrize(("points", "expected"), [(5, (13, 0)), (2, (8, 5))])
def test_a_new_verdict_asks_for_another_look_unless_it_agrees(out, points, expected):
    mark(out, "ann", "mae", points, "The rubric is too strict.")
    result, transcript = hand_in("ann")
    passed = result.checks[0].model_copy(update={"status": Status.PASSED, "points": 5})
    mended = result.with_checks((passed, result.checks[1]))
    assert totals(grade(out, (mended, transcript))) == [expected]


def test_marks_wait_for_a_check_or_a_student_to_return(out):
    result, transcript = hand_in("ann")
    assert totals(grade(out, (result.with_checks(result.checks[:1]), transcript))) == [(5, 0)]
    assert totals(grade(out, unreadable("ann"))) == [(None, 0)]
    assert totals(grade(out, hand_in("bob", "Mine."))) == [(0, 10)]
    assert totals(grade(out, hand_in("ann"))) == [(13, 0)]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"answer": "Something else."}, (5, 10)),
        ({"answer": ""}, (5, 10)),
        ({"value": "9.9"}, (8, 5)),
        ({"code": "x = 2"}, (8, 5)),
        ({"answer": " Because.\n", "prose": "An unrelated note."}, (13, 0)),
    ],
)
def test_a_changed_answer_keeps_its_mark_as_pending(out, change, expected):
    results = grade(out, hand_in("ann", **change))
    assert totals(results) == [expected]
    for check, points in zip(results.submissions[0].checks, (5, 8), strict=True):
        assert check.mark.points == points
        assert check.mark.stale == (check.status == "review")
    assert totals(grade(out, hand_in("ann"))) == [(13, 0)]


def test_a_mark_for_an_answer_written_elsewhere_follows_that_text(tmp_path):
    grade(tmp_path, hand_in("ann", "", prose="Here it is."))
    mark(tmp_path, "ann", "why", 6)
    assert totals(grade(tmp_path, hand_in("ann", "", prose="Here it is.", code="y"))) == [(6, 0)]
    assert totals(grade(tmp_path, hand_in("ann", "", prose="Rewritten."))) == [(0, 10)]


def test_marks_follow_a_file_when_a_roster_gives_it_another_id(out):
    assert totals(grade(out, hand_in("2026001", file="ann.ipynb"))) == [(13, 0)]
    mark(out, "2026001", "why", 9)
    assert totals(grade(out, hand_in("ann"))) == [(14, 0)]


def test_only_written_marks_follow_the_same_text_in_another_file(out):
    assert totals(grade(out, hand_in("renamed"))) == [(8, 0)]


def test_marks_do_not_follow_where_two_students_could_claim_them(out):
    twins = [hand_in(student, file="ann.ipynb") for student in ("1", "2")]
    assert totals(grade(out, *twins)) == [(0, 10), (0, 10)]


def test_a_mark_made_during_a_regrade_is_in_its_results(out):
    with OutputFolder.for_grading(out, header()) as folder:
        add(folder, *hand_in("ann"))
        mark(out, "ann", "why", 2, "Second thoughts")
        assert totals(folder.finish()) == [(7, 0)]
    assert "Second thoughts" in (out / "students/ann.html").read_text("utf-8")


def test_damaged_marks_stop_grading_and_are_not_replaced(out):
    (out / "marks.sqlite").write_bytes(b"junk" * 999)
    with pytest.raises(UserError, match="damaged"):
        grade(out, hand_in("ann"))
    assert (out / "marks.sqlite").read_bytes() == b"junk" * 999


def test_what_is_undone_or_unused_follows_a_new_id_too(out):
    marks = Marks(out / "marks.sqlite", "lesson")
    marks.undo()
    marks.undo()
    for student in ("ann", "2026001"):
        result, transcript = hand_in(student, file="ann.ipynb")
        grade(out, (result.with_checks(result.checks[:1]), transcript))
    marks.redo()
    assert totals(grade(out, hand_in("2026001", file="ann.ipynb"))) == [(8, 0)]
