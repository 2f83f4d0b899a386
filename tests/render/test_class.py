import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from render.samples import check, classroom, experiment, graded, row, ungraded

from autograder.messages import Message
from autograder.render import charts, class_page
from autograder.render.overview import Overview
from autograder.results import ExperimentResult, Flag, Mark, Note


def members(groups):
    return [(group.title, [e.submission.student for e in group.entries]) for group in groups]


def test_an_ungraded_student_is_no_zero():
    scores = [graded(str(n), check("a", "partial", points=n)) for n in (0, 3, 9, 10)]
    overview = Overview(classroom(*scores, ungraded("x", "grader_error")))
    assert (overview.mean, overview.median) == (5.5, 6)
    assert [count for *_, count in overview.distribution] == [1, 0, 0, 1, 0, 0, 0, 0, 0, 2]


def test_students_are_grouped_by_mistake_and_by_unexplained_value():
    def wrong(student, **fields):
        return graded(student, check("a", "failed", **fields))

    results = classroom(
        wrong("same-1", answer="3.5"),
        wrong("same-2", answer="3.5"),
        wrong("alone", answer="4"),
        wrong("follows", answer="3.5", follows="b"),
        wrong("blank-1"),
        wrong("blank-2"),
        graded("named", *(check(id, "failed", answer="3.5", mistake="m") for id in "ab")),
        mistakes={"m": "Wrong rows"},
    )
    assert members(Overview(results).shared_values) == [("Title a", ["same-1", "same-2"])]
    assert members(Overview(results).mistakes) == [("Wrong rows", ["named"])]


def test_the_class_is_grouped_by_cause():
    def stopped(student, status, cause, **fields):
        checks = (
            check(str(n), status, cause=cause, cell=2, line=1, message="why") for n in range(12)
        )
        return graded(student, *checks, **fields)

    overview = Overview(
        classroom(
            graded("one", check("a", "failed", mistake="m1")),
            graded("other", check("a", "failed", mistake="m2")),
            stopped("crash", "error", "raised"),
            stopped("torch", "review", "our_machine", flags=(Flag.MISSING_LIBRARY,)),
            mistakes={"m1": "No absolute value", "m2": "No absolute value"},
        )
    )
    assert members(overview.mistakes) == [
        ("No absolute value", ["one", "other"]),
        ("The code stops with an error", ["crash"]),
    ]
    assert members(overview.attention) == [("Library not installed", ["torch"])]
    assert overview.attention[0].entries[0].detail == "why"


def test_an_undecided_row_names_the_check_that_waits_and_not_its_cause():
    slip = check("slip", "failed")
    waiting = check("record", "review", follows="slip")
    (row,) = Overview(classroom(graded("s", slip, waiting))).attention
    assert row.title.endswith(waiting.title)
    assert not row.title.endswith(slip.title)


def test_routine_marking_is_counted_and_not_listed():
    essay = check("essay", "review", manual=True)
    overview = Overview(
        classroom(
            graded("routine", essay),
            graded("unclear", essay, check("a", "review")),
            graded("stale", check("essay", manual=True, mark=Mark(points=10, stale=True))),
            graded("flagged", essay, flags=(Flag.STALE_OUTPUTS,)),
            ungraded("absent", "not_submitted"),
        )
    )
    listed = [students for _, students in members(overview.attention)]
    assert listed == [["absent"], ["flagged"], ["unclear"], ["stale"]]
    assert (overview.to_mark, overview.needing_attention) == (3, 4)


def test_each_knob_is_drawn_against_the_result_that_it_moved():
    done = [experiment(900, 45), experiment(300, 15), experiment(900, 45), experiment(5, math.nan)]
    done.append(experiment(1, 2, knob="Limit"))
    outlier, limit = charts.experiments(graded("s", experiment=e) for e in done)
    assert (outlier.outcome, len(outlier.trials), limit.knob) == ("Polluted MAE", 4, "Limit")
    assert outlier.scatter.points == {(900, 45): 2, (300, 15): 1}
    assert outlier.scatter.start == (1800, 90)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.floats(), min_size=1, max_size=4))
def test_any_values_fall_inside_the_chart(values):
    (picture,) = charts.experiments(graded("s", experiment=experiment(v, v)) for v in values)
    if chart := picture.scatter:
        assert 2 <= len(chart.x.ticks) <= 8
        assert all(0 <= chart.x.percent(x) <= 100 for x, _ in chart.points)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_flag_and_warning_is_shown(language):
    plain = class_page(classroom(language=language))
    page = class_page(
        classroom(
            graded("a#1", check("a"), flags=tuple(Flag)),
            unmatched=(Note(message="stray.ipynb"),),
            sandboxed=False,
            language=language,
        )
    )
    assert page.count('class="badge partial"') == len(Flag)
    assert 'href="students/a%231.html"' in page
    assert "stray.ipynb" in page
    assert "notice bad" in page
    assert "notice bad" not in plain


@pytest.mark.parametrize("variant", ["No root (squared)", "No root（平方）"])
def test_a_variant_of_a_mistake_joins_its_row(variant):
    titles = {"a": "No root", "b": variant, "c": "Wrong rows (train)", "d": "Wrong rows (test)"}
    students = (graded(id, check("x", "failed", mistake=id)) for id in titles)
    groups = Overview(classroom(*students, mistakes=titles)).mistakes
    assert members(groups) == [("No root", ["a", "b"]), (titles["c"], ["c"]), (titles["d"], ["d"])]
    assert variant.endswith(groups[0].entries[1].detail)


def test_a_blank_notebook_is_in_one_row():
    notes = (Note(message=Message("cell-not-attempted").text("en"), audience="teacher"),)
    results = classroom(
        graded("blank", notes=notes, flags=(Flag.NOT_ATTEMPTED,)),
        graded("starter", notes=notes, flags=(Flag.NOT_ATTEMPTED, Flag.UNTOUCHED_STARTER)),
    )
    assert [students for _, students in members(Overview(results).attention)] == [
        ["blank"],
        ["starter"],
    ]


def test_the_class_sees_the_result_that_the_reports_draw():
    error = row("Error", 80, 60).model_copy(update={"curve": ((7, 80), (14, 60))})
    done = ExperimentResult(knob=row("Window", 7, 14), results=(row("Rows", 273, 266), error))
    crashed = done.model_copy(update={"results": done.results[:1]})
    students = graded("a", experiment=done), graded("b", experiment=crashed)
    assert [picture.outcome for picture in charts.experiments(students)] == ["Error"]
    assert "Not computed" in class_page(classroom(*students))
