import gc
import re
import sys

import pytest
from render.samples import check, classroom, experiment, graded, transcript, ungraded

from autograder.render import advice, notebook_html, student_page
from autograder.results import CheckInfo, Flag, Mark, Note, Similarity


def words(result, header=None):
    html = student_page(result, header or classroom(), "").partition("<body>")[2]
    return " ".join(re.sub("<[^>]+>", " ", html).split())


def test_a_page_holds_its_notebook_once_and_lets_go_of_it():
    notebook = "<p>figures</p>" * 2
    result = graded("s", check("a", "failed", message="<!-- notebook -->"))
    gc.disable()
    try:
        before = sys.getrefcount(notebook)
        page = student_page(result, classroom(), notebook)
        assert sys.getrefcount(notebook) == before
    finally:
        gc.enable()
    assert page.count(notebook) == page.partition('id="notebook"')[2].count(notebook) == 1


def test_root_causes_lead_and_hold_what_follows_them():
    result = graded(
        "s",
        check("big", "failed", max_points=30, cell=9),
        check("root", "failed", cell=4),
        check("child", "error", follows="root"),
        check("grandchild", "missing", follows="child"),
        check("credited", follows="root"),
        check("essay", "missing", manual=True),
    )
    first, second = advice.fixes(result)
    assert (first.root.id, first.lost_points, second.root.id) == ("root", 30, "big")
    assert [c.id for c in first.also_affected] == ["child", "grandchild"]
    assert [c.id for c in first.not_charged] == ["credited"]
    assert [c.id for c in advice.unfilled(result)] == ["essay"]


def test_causes_come_in_the_lessons_order_with_the_experiment_last():
    result = graded(
        "s",
        check("knob", "failed", kind="experiment", cell=1, max_points=50),
        check("nowhere", "missing"),
        check("lower", "failed", cell=3, line=8, max_points=40),
        check("upper", "review", cell=3, line=2),
    )
    assert [fix.root.id for fix in advice.fixes(result)] == ["upper", "lower", "nowhere", "knob"]


def test_one_error_is_one_card_with_its_line_and_its_whole_cost():
    stopped = {"cause": "raised", "cell": 1, "line": 2, "message": "NameError", "hint": "legend"}
    result = graded("s", check("plot", "error", **stopped), check("mae", "error", **stopped))
    ran = notebook_html(transcript({"kind": "code", "source": "a = 1\n  b < c"}), "en")
    cards = (
        student_page(result, classroom(), ran).partition('class="fixes"')[2].partition("</ol>")[0]
    )
    assert " ".join(re.sub("<[^>]+>", " ", cards).split()) == (
        "> The code stops with an error cell 1, line 2 −20 b &lt; c NameError "
        "This affects: Title plot , Title mae"
    )


def test_an_error_further_down_comes_after_the_fix_that_may_clear_it_up():
    notes = tuple(Note(message=f"at-{cell}", cell=cell, level="problem") for cell in (9, 2))
    text = words(graded("s", check("a", "failed", cell=5, message="at-5"), notes=notes))
    assert re.findall(r"at-\d", text)[:3] == ["at-2", "at-5", "at-9"]


def test_a_failure_is_listed_even_when_its_cause_is_not():
    result = graded(
        "s",
        check("overridden"),
        check("a", "failed", follows="overridden"),
        check("b", "failed", follows="c"),
        check("c", "failed", follows="b"),
        check("d", "failed", follows="gone"),
    )
    assert [fix.root.id for fix in advice.fixes(result)] == ["a", "b", "c", "d"]


def test_waiting_points_and_the_late_penalty_stand_apart_from_lost_points():
    checks = check("a"), check("b", "failed"), check("c", "review", max_points=25)
    text = words(graded("s", *checks, late_penalty_percent=10))
    assert "Earned 10 Awaiting your teacher 25 Lost 10" in text
    assert "10% comes off the points earned. The final score is 9." in text


def test_a_bonus_an_excuse_and_a_grade_given_by_hand_are_said():
    assert "added 2. The final score is 12." in words(graded("s", check("a"), bonus=2))
    assert "Nothing handed in" not in words(ungraded("s", "not_submitted", excused=True))
    assert "Nothing to fix" not in words(graded("s"))


def test_a_self_check_says_that_it_is_provisional():
    assert "provisional" in words(graded("s", check("a", "deferred"), provisional=True))
    assert "provisional" not in words(graded("s", check("a")))


def test_hints_come_only_with_lost_points_and_comments_always():
    marked = check("a", hint="needless", mark=Mark(points=10, comment="Well put"))
    text = words(graded("s", marked, check("b", "failed", hint="helpful")))
    assert "helpful" in text
    assert "Well put" in text
    assert "needless" not in text


def test_a_named_mistakes_advice_replaces_the_general_hint():
    text = words(graded("s", check("a", "failed", mistake="m", message="exact", hint="general")))
    assert "exact" in text
    assert "general" not in text


def test_nothing_meant_for_the_teacher_reaches_the_student():
    notes = tuple(Note(message="SECRET", audience="teacher", level=x) for x in ("info", "problem"))
    result = graded("s", check("a", "failed"), notes=notes)
    header = classroom(
        result,
        graded("SECRET", check("a")),
        checks=(CheckInfo(id="a", title="A", max_points=10, criteria="SECRET"),),
        mistakes={"other": "SECRET"},
        similar=(Similarity(students=("s", "SECRET"), score=1),),
        unmatched=(Note(message="SECRET"),),
    )
    page = student_page(result, header, "")
    assert "SECRET" not in page
    assert page == student_page(result.model_copy(update={"flags": tuple(Flag)}), header, "")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("status", ["unreadable", "not_submitted", "grader_error"])
def test_an_ungraded_page_gives_the_reason_and_no_score(status, language):
    result = ungraded("s", status, notes=(Note(message="the reason", level="problem"),))
    text = words(result, classroom(language=language))
    assert "the reason" in text
    assert "/ 10" not in text
    assert not re.search(r"\b0\b", text)


@pytest.mark.parametrize(
    ("order", "said"),
    [("confirmed", "Yes."), ("contradicted", "teacher to judge"), ("not shown", "Not shown.")],
)
def test_the_experiment_is_a_before_and_after_table(order, said):
    done = experiment(900, 45, prediction="It doubles", order=order)
    text = words(graded("s", check("a"), experiment=done))
    assert "What happened Outlier: 1800 → 900 Polluted MAE: 90 → 45" in text
    assert "1800 900 Clean MAE No change 5 5 Polluted MAE 90 45" in text
    assert "It doubles A prediction that turns out wrong costs nothing" in text
    assert said in text
