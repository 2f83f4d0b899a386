"""Leakage, relations, thresholds, tiers and figures."""

import pytest
from lessons import notebook_bytes

from autograder.authoring.release import release
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack
from autograder.kernel.reader import read_notebook
from autograder.rubric.assignment import file_at

DATA = "id,size,label\n" + "".join(
    f"s{n},{5 + n * 7 % 23 + n / 10:.1f},{n % 2}\n" for n in range(20)
)
LOAD = """import numpy as np, matplotlib.pyplot as plt
rows = np.loadtxt('data/d.csv', delimiter=',', skiprows=1, usecols=(1, 2))
X, y = rows.T"""
SPLIT = "train, test = np.arange(15), np.arange(15, 20)\nX_train, y_train = X[train], y[train]"
LEARN = "top = X_train.max()"
PREDICT = "guess = np.array([1.0, 2, 3])"
PLOT = "plt.plot(X_train, y_train, 'o'); plt.title('t'); plt.xlabel('x')"
RUBRIC = """
check = [
  { id = "disjoint", kind = "relation", relation = "disjoint", probes = ["train", "test"], points = 1 },
  { id = "ordered", kind = "relation", relation = "ordered", probes = ["train", "test"], points = 1 },
  { id = "paired", kind = "relation", relation = "paired", probes = ["X_train", "y_train", "X", "y"], points = 1 },
  { id = "leak", kind = "leakage", probe = "top", file = "data/d.csv", test_rows = "test", points = 1 },
  { id = "limit", kind = "threshold", probe = "top", at_least = 10, points = 1 },
  { id = "figure", kind = "figure", series = [{ title = "data", x = "X_train", y = "y_train" }], needs = ["title", "xlabel"], points = 3 },
  { id = "score", kind = "score", probe = "guess", labels = "labels.csv", metric = "mae", constant = true, points = 4, tiers = [
    { title = "zeros", beat = "np.zeros(3)", points = 1 }, { title = "close", limit = 0.5, points = 4 }] },
]
"""  # noqa: E501


@pytest.fixture(scope="module")
def lesson(make_lesson):
    files = {"assignments/lesson/data/d.csv": DATA, "reference/lesson/labels.csv": "y\n1\n2\n3\n"}
    return make_lesson(RUBRIC, [LOAD, SPLIT, LEARN, PREDICT, PLOT], files=files)


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("X_train.max()", "np.mean(X_train) + 10", {}),
        ("X_train.max()", "X.max()", {"leak": 0}),
        ("X_train.max()", "X.mean()", {"leak": 0}),
        ("X_train.max()", "27.3", {"leak": 0, "limit": 0}),
        ("X_train.max()", "X_train.min()", {"limit": 0}),
        ("np.arange(15, 20)", "np.array([17, 16])", {"ordered": 0}),
        ("np.arange(15, 20)", "np.array([0, 16])", {"disjoint": 0}),
        ("y[train]", "y[train + 1]", {"paired": 0}),
        ("[1.0, 2, 3]", "[1.0, 1, 1]", {"score": 1}),
        ("[1.0, 2, 3]", "[0.001, 0, 0]", {"score": 0}),
        ("[1.0, 2, 3]", "[1.0, 2]", {"score": 0}),
        ("plot(X_train, y_train, 'o')", "scatter(y_train[::-1], X_train[::-1])", {}),
        ("plt.title('t'); ", "", {"figure": 2}),
        ("plot(X_train, y_train", "plot(X_train, X_train", {"figure": 0}),
    ],
)
def test_each_change_costs_only_its_checks(lesson, old, new, lost):
    checks = lesson.grade(
        *(c.replace(old, new) for c in (LOAD, SPLIT, LEARN, PREDICT, PLOT))
    ).checks
    assert {c.id: c.points for c in checks if c.points < c.max_points} == lost


def test_a_figure_cut_short_by_a_missing_library_is_no_loss(lesson):
    plot = PLOT.replace("plt.title", "import not_installed; plt.title")
    assert lesson.statuses(LOAD, SPLIT, LEARN, PREDICT, plot)["figure"] == "review"


WRITE = "np.savetxt('out.csv', X[:3])"
CHAIN = """
check = [
  { id = "top", kind = "leakage", probe = "top", file = "data/d.csv", test_rows = "test", points = 1 },
  { id = "scaled", kind = "leakage", probe = "scaled", file = "data/d.csv", test_rows = "test", points = 1 },
  { id = "score", kind = "score", probe = "np.loadtxt('out.csv')", labels = "labels.csv", metric = "mae", points = 1, tiers = [
    { title = "close", limit = 0.5, points = 1 }] },
]
"""  # noqa: E501


@pytest.fixture(scope="module")
def chain(make_lesson):
    labels = "y\n5\n12.1\n19.2\n"
    files = {"assignments/lesson/data/d.csv": DATA, "reference/lesson/labels.csv": labels}
    return make_lesson(CHAIN, [LOAD, SPLIT, LEARN, "scaled = X_train / top", WRITE], files=files)


def test_one_leak_costs_once(chain):
    checks = chain.checks(LOAD, SPLIT, "top = X.max()", "scaled = X_train / top", WRITE)
    assert (checks["top"].status, checks["scaled"].status) == ("failed", "passed")
    assert checks["scaled"].follows == "top"


def test_self_check_says_that_predictions_are_nan_and_not_that_they_are_typed_in(chain, tmp_path):
    graded, pack = chain.reference, tmp_path / "pack"
    release(Reference(graded.solution, graded.runner, tmp_path / "work", practice=True), {}, pack)
    cells = LOAD, SPLIT, LEARN, "np.savetxt('out.csv', X[:3] * np.nan)"
    result = chain.grade_notebook(read_notebook(notebook_bytes(*cells)), key=open_pack(pack))
    assert "gives NaN" in result.checks[2].message


def test_predictions_that_are_typed_in_or_handed_in_earn_no_tier(chain, tmp_path):
    typed = chain.grade(LOAD, SPLIT, LEARN, "np.savetxt('out.csv', [5, 12.1, 19.2])")
    assert (typed.checks[2].status, typed.flags) == ("failed", ("fixed_values",))

    (tmp_path / "out.csv").write_text("5\n12.1\n19.2\n")
    own = file_at("out.csv", tmp_path / "out.csv", is_data=False)
    handed_in = chain.grade(LOAD, files=(own,))
    assert handed_in.checks[2].status == "review"
    assert "fixed_values" not in handed_in.flags
