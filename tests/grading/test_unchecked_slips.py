"""One slip costs once, even in a step that no check covers and under the student's own names."""

import pytest
from tabular import FIRST, Tabular, values

from autograder.authoring.release import release
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack

REST = "c = rows.x.mean()", "print(40 * rows.y.std())"


@pytest.fixture(scope="module")
def part(make_lesson):
    work = "part = df.iloc[:30]", "centre = part.x.mean()", "spread = 40 * part.y.std()"
    return Tabular(make_lesson, values("centre", "spread"), *work)


@pytest.mark.parametrize(
    "slip",
    ["rows = df.iloc[:29]", "rows = df.head(30)[['x', 'y']].clip(2, 15)", "rows = df.iloc[:30, 9]"],
    ids=["another statement", "an extra operation", "an exception"],
)
def test_the_first_answer_is_charged_at_the_faulty_cell(part, slip):
    assert part.losses(slip, *REST) == {"centre": 2}


def test_a_slip_in_a_helper_of_another_name(make_lesson):
    helper = "def size(v):\n    return np.sqrt((v ** 2).mean())"
    lesson = Tabular(make_lesson, values("a", "b"), helper, "a = size(df.x)", "b = size(df.y)")
    own = "def f(v):\n    return np.sqrt((v ** 2).median())"
    assert lesson.losses(own, "p = f(df.x)", "print(f(df.y))") == {"a": 2}


def test_what_a_repair_does_not_explain_earns_nothing(part):
    slip = "rows = df.iloc[:29]"
    far = "print(rows.x.mean() ** 3)", "print(rows.y.std() / 7)"
    assert part.statuses(slip, *far) == ["missing", "review"]
    assert part.statuses("c = df.x[:29].mean()", "s = 40 * df.y[:28].std()") == ["missing"] * 2
    assert part.statuses(slip, REST[0], "s = 41 * rows.y.std()") == ["failed", "missing"]


def test_a_repair_that_holds_the_answers_earns_nothing(make_lesson):
    work = "lo, hi = df.y.min(), df.y.max()", "low = lo", "high = hi"
    lesson = Tabular(make_lesson, values("low", "high"), *work)
    statuses = lesson.statuses("lo, hi = df.y.min() * 1.1, df.y.max() * 1.1", "print(lo, hi)")
    assert "passed" not in statuses


@pytest.mark.parametrize(
    "slip",
    [
        "rows = df.iloc[:29]",
        "rows = df.iloc[:30, 99]",
        "rows = df.iloc[:30].assign(x=lambda t: np.log(t.x), y=lambda t: t.y * 1.02)",
    ],
    ids=["near misses", "an exception", "one near miss"],
)
def test_self_check_leaves_it_to_grading(part, tmp_path, slip):
    key = part.reference
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path)
    result = part.lesson.grade(FIRST, slip, *REST, key=open_pack(tmp_path))
    assert [check.status for check in result.checks] == ["deferred"] * 2
