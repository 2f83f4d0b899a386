"""What fails only here costs no point without a person's look."""

from dataclasses import replace

import pytest
from lessons import notebook_bytes
from tabular import FIRST, Tabular, values

from autograder.kernel.reader import read_notebook

WORK = "top = df.y.nlargest(5).mean()"


@pytest.fixture(scope="module")
def lesson(make_lesson):
    return Tabular(make_lesson, values("top"), WORK)


@pytest.mark.parametrize(
    "cell",
    [
        f"import not_installed, also_not\nnot_installed.start()\n{WORK}",
        f"Now I take the five largest.\n{WORK}",
        f"取最大的五个\n{WORK}",
        "def f():\n    下面，求平均。\n    return df.y.nlargest(5).mean()\ntop = f()",
        f"notes = open('/home/someone/notes.txt').read()\n{WORK}",
        f"print(__file__)\n{WORK}",
        "top = np.zeros(1)\nfor i in [0]:\n    top[i] = np.full((1, 5), 0.2) @ df.y.nlargest(5)",
    ],
)
def test_right_work_below_an_obstacle_passes(lesson, cell):
    assert lesson.statuses(cell) == ["passed"]


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("top = np.float(df.y.nlargest(5).mean())", "review"),
        ("top = df.y[:0].append(df.y.nlargest(5)).mean()", "review"),
        ("top = df.y.nlargest(5).meen()", "error"),
        ("top = 0\ntop = df.y.nlargest(5).mean(", "error"),
    ],
)
def test_a_name_that_a_library_lacks_is_told_from_a_typing_slip(lesson, cell, status):
    assert lesson.statuses(cell) == [status]


def test_a_saved_run_sends_a_failure_to_the_teacher_and_earns_nothing(lesson):
    notebook = read_notebook(notebook_bytes(FIRST, f"print(df.mean())\n{WORK}"))
    statuses = []
    for saved in ("not run", "ok"):
        cells = tuple(replace(cell, saved=saved) for cell in notebook.cells)
        result = lesson.lesson.grade_notebook(replace(notebook, cells=cells))
        statuses.append((result.checks[0].status, result.score))
        assert "TypeError" in result.checks[0].message
    assert statuses == [("error", 0), ("review", 0)]


@pytest.mark.parametrize("source", ["np.random", "rng"])
def test_an_extra_random_draw_does_not_spoil_data_that_the_starter_makes(make_lesson, source):
    seeded = "np.random.seed(3)\nrng = np.random.default_rng(3)"
    noisy = f"noisy = df.y + {source}.normal(size=40)"
    solution = seeded, noisy, "top = noisy.max()"
    lesson = Tabular(make_lesson, values("top"), *solution, starter=solution[:2])
    extra = f"print({source}.normal())"
    assert lesson.statuses(seeded, extra, noisy, "top = noisy.max()") == ["passed"]
    assert lesson.statuses(seeded, extra, noisy, "top = noisy.min()") == ["failed"]
