"""From a solved notebook to verdicts, with no edit to the draft."""

import tomllib

import numpy as np
import pytest
from drafts import edited, lost
from lessons import notebook_bytes

from autograder.authoring.draft import draft_with
from autograder.errors import UserError

X = np.random.default_rng(0).uniform(1, 9, 30).round(2)
Y = (2 * X + np.random.default_rng(1).normal(0, 1, 30)).round(2)
CSV = "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))
REUSED = [
    "md:# Two fits",
    "import numpy as np\nfrom helper import centre\nRATE = 0.02\n"
    "x, y = np.loadtxt('../shared/points.csv', delimiter=',').T",
    "md:## Descent\nStore `theta`.",
    "def descend(x, y, theta, rate):\n    for _ in range(5):\n"
    "        theta = theta - rate * np.mean((theta * x - y) * x)\n    return theta",
    "theta = 0.0\ntheta = descend(x, y, theta, RATE)\nprint(f'{theta:.2f}')",
    "md:## Closed form",
    "moved = centre(x)\n# theta = np.polyfit(x, y, 1)[0]\n"
    "theta = moved @ y / (moved @ moved)\nprint(theta)",
    "md:Why do they differ?\n\n**Answer:** One has an intercept.",
]


@pytest.fixture(scope="module")
def reused(new):
    files = {"shared/points.csv": CSV, "work/data/marks.csv": "name,mark\n"}
    return new(REUSED, files | {"work/helper.py": "def centre(v):\n    return v - v.mean()\n"})


def test_a_draft_ties_a_reused_name_to_sections_and_takes_only_the_files_it_needs(reused):
    made, lesson = reused
    rubric = tomllib.loads((made.folder / "assignment.toml").read_text("utf-8"))
    assert [(check["id"], check.get("section")) for check in rubric["check"]] == [
        ("descend", None),
        ("theta", ["Descent"]),
        ("theta-2", ["Closed form"]),
        ("answer", None),
    ]
    assert rubric["knob"] == [{"probe": "RATE", "above": 0}]
    assert made.folder.name == "hw"
    assert {file.name for file in lesson.assignment.files} == {"data/points.csv", "helper.py"}


def test_the_starter_holds_no_solution(reused):
    starter = (reused[0].folder / "starter.ipynb").read_text("utf-8")
    assert not [text for text in ("np.mean", "moved", "polyfit", "intercept") if text in starter]
    assert "'data/points.csv'" in starter


@pytest.mark.parametrize(
    ("edits", "failing"),
    [
        ([("0.02", "0.01"), ("moved @ y / (moved @ moved)", "np.polyfit(x, y, 1)[:1]")], set()),
        ([("np.mean(", "2 * np.mean(")], {"descend"}),
        ([("moved @ y / (moved @ moved)", str(np.polyfit(X, Y, 1)[0]))], {"theta-2"}),
        ([("theta = moved @ y / (moved @ moved)", "")], {"theta-2"}),
    ],
    ids=["honest", "one slip costs once", "pasted", "left from the section before"],
)
def test_a_draft_grades_as_it_stands(reused, edits, failing):
    assert lost(reused[1], edited(REUSED, *edits)) == failing


def test_a_name_reused_under_no_heading_is_still_checked_twice(new):
    cells = [f"x = {X.tolist()}", "md:Task A", "result = sum(x)\nresult"]
    cells += ["md:Task B", "result = max(x) - min(x); print(result)"]
    _, lesson = new(cells)
    assert lost(lesson, cells) == set()
    assert lost(lesson, edited(cells, ("sum(x)", "sum(x) / 2"))) == {"result"}


def test_an_existing_assignment_is_never_overwritten(reused, shared_runner):
    root = reused[0].folder.parents[1]
    with pytest.raises(UserError, match="exists already"):
        draft_with(shared_runner, root / "work/hw solved.ipynb", root, None, "en")


@pytest.mark.parametrize("other", ["../test/x.csv", "data/x.csv"])
def test_two_files_are_never_moved_onto_one_name(new, other):
    files = {"train/x.csv": "1", other.replace("data", "work/data").removeprefix("../"): "2"}
    with pytest.raises(UserError, match=r"both become data/x\.csv"):
        new([f"a = open('../train/x.csv').read() + open('{other}').read()"], files)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["a = 1", "open('gone.csv')"], "cell 2 fails .FileNotFoundError"),
        (["print(1 + 1)"], "Store each answer in a variable"),
        (["import random\nv = [random.random()]", "a = sum(v)"], "`a`.*changes from run to run"),
    ],
)
def test_a_notebook_that_cannot_be_drafted_gets_the_cause_and_no_files(
    shared_runner, tmp_path, cells, cause
):
    (tmp_path / "hw.ipynb").write_bytes(notebook_bytes(*cells))
    with pytest.raises(UserError, match=cause):
        draft_with(shared_runner, tmp_path / "hw.ipynb", tmp_path, None, "en")
    assert [path.name for path in tmp_path.iterdir()] == ["hw.ipynb"]
