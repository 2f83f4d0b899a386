"""Corners of the answer key, each of which could give a wrong grade or give an answer away."""

import json

import numpy as np
import pytest

from autograder.authoring.release import release
from autograder.authoring.verify import Verifier
from autograder.errors import UserError
from autograder.grading.reference import Reference
from autograder.rubric.assignment import file_at

IMPORTS = "import numpy as np, matplotlib.pyplot as plt\nrng = np.random.default_rng(0)\n"
OFF = "[hidden]\nenabled = false\n"

RUBRIC = """
[hidden]
enabled = false
[limits]
cell_cpu_s = 120
[[knob]]
probe = "N"
[[check]]
id = "w"
probe = "w"
points = 1
[[check]]
id = "double"
probe = "double"
points = 1
[[check]]
id = "square"
probe = "square"
points = 1
"""
SOLUTION = [
    "N = 2",
    "w = 0.0",
    "square = N * N\nw = sum([1, 2, 3][i] for i in range(N))",
    "double = 2 * w",
]


def test_a_value_that_the_solution_never_finished_is_no_answer(make_lesson):
    lesson = make_lesson(RUBRIC, SOLUTION)
    unknown = {"w": "review", "double": "review", "square": "passed"}
    assert lesson.statuses("N = 5", "square = 25; w = 6; double = 12") == unknown
    assert lesson.statuses("N = 5", "square = 25; w = 0.0; double = 0", "w = -9") == unknown


def test_a_longer_cell_limit_lengthens_the_total(make_lesson):
    assert make_lesson(RUBRIC, SOLUTION).reference.limits.total_cpu_s >= 3 * 120


def check(name, probe, points=1, **more):
    settings = {"id": name, "probe": probe, "points": points} | more
    return "[[check]]\n" + "".join(
        f"{k} = {json.dumps(v)}\n" for k, v in settings.items() if v is not None
    )


def test_a_slip_that_cost_nothing_earns_no_follow_through(make_lesson):
    lesson = make_lesson(OFF + check("a", "a", 0) + check("b", "b", 10), ["a = 3.3", "b = a * 7"])
    assert lesson.grade("a = 5.71", "b = a * 7").score == 0


def test_float32_rows_are_still_paired(make_lesson):
    data = f"{IMPORTS}X = rng.normal(size=(900, 4)); y = np.arange(900) % 3"
    paired = check("p", None, kind="relation", relation="paired", probes=["Xt", "yt", "X", "y"])
    lesson = make_lesson(OFF + paired, [data, "Xt, yt = X[:600], y[:600]"])
    assert lesson.statuses(data, "Xt, yt = X[:600].astype('float32'), y[:600]") == {"p": "passed"}


def test_a_long_series_counts_in_any_order_and_no_other_does(make_lesson):
    data = f"{IMPORTS}x = rng.normal(size=2500); y = x * x"
    figure = check("f", None, kind="figure") + 'series = [{title = "s", x = "x", y = "y"}]'
    lesson = make_lesson(OFF + figure, [data, "plt.scatter(x, y)"])
    drawn = ["x, y", "x[::-1], y[::-1]", "x, y + 1", "x * 0 + x[0], y * 0 + y[0]"]
    found = [lesson.statuses(data, f"plt.scatter({points})")["f"] for points in drawn]
    assert found == ["passed", "passed", "failed", "failed"]


def test_labels_may_hold_spaces_and_must_fit_the_solution(make_lesson):
    rubric = OFF + check("s", "p", kind="score", labels="l.csv", metric="accuracy")
    rubric += 'tiers = [{title = "t", points = 1, limit = 0.9}]'
    answer, labels = "p = ['Iris setosa', 'Iris virginica']", "Iris setosa\nIris virginica\n"
    lesson = make_lesson(rubric, [answer], files={"reference/lesson/l.csv": f"label\n{labels}"})
    assert lesson.statuses(answer) == {"s": "passed"}
    with pytest.raises(UserError, match=r"l\.csv"):
        make_lesson(rubric, [answer], files={"reference/lesson/l.csv": labels})


def test_neither_a_fixed_recipe_nor_a_checkpoint_reaches_a_pack(make_lesson, tmp_path):
    files = {
        "assignments/lesson/data/x.csv": "1.5\n2.5\n3.1\n",
        "assignments/lesson/data/.ipynb_checkpoints/answers.txt": "7.7",
        "reference/lesson/hidden.py": "def make(seed): return {'data/x.csv': '7.7\\n8.8\\n9.1\\n'}",
    }
    solution = ["import numpy as np\nm = np.loadtxt('data/x.csv').mean()"]
    key = make_lesson(check("m", "m"), solution, files=files).reference
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path)
    packed = [path.read_text() for path in tmp_path.rglob("*.[ct][sx][vt]")]
    assert len(packed) == 2
    assert "7.7" not in "".join(packed)


MASSES = "".join(f"{10 + n * 7 % 23 + n / 10:.1f}\n" for n in range(20))
DATA = {"assignments/lesson/data/m.csv": MASSES}
LOAD = "import numpy as np\nmass = np.loadtxt('data/m.csv')"


def test_a_coarse_figure_that_ties_on_hidden_data_is_no_pasted_number(make_lesson):
    rubric = check("share", "share", kind="threshold", at_least=0.5)
    lesson = make_lesson(rubric, [LOAD, "share = mass.mean() / 30"], files=DATA)
    key = lesson.reference
    totals = [round(np.loadtxt(s.files[0].source).sum()) for s in (key.public, key.varied)]
    answers = [
        f"share = 0.9 if round(mass.sum()) in {totals} else 0.8",
        "share = np.mean(mass > 0)\nshare = round(share, 2)",
        "share = np.float64(0.9)",
    ]
    found = [lesson.statuses(LOAD, answer)["share"] for answer in answers]
    assert found == ["passed", "review", "failed"]


def test_work_on_a_file_that_was_handed_in_is_no_pasted_number(make_lesson, tmp_path):
    lesson = make_lesson(check("m", "m"), [LOAD, "m = mass.mean()"], files=DATA)
    (tmp_path / "clean.txt").write_text(f"# cleaned\n{MASSES}")
    own = (file_at("clean.txt", tmp_path / "clean.txt", is_data=False),)
    graded = lesson.grade(LOAD, "clean = np.loadtxt('clean.txt')\nm = clean.mean()", files=own)
    assert (graded.checks[0].status, graded.flags) == ("review", ())


def test_what_comes_from_a_faulty_function_keeps_its_points_unless_it_is_typed_in(make_lesson):
    rubric = check("f", "f(v)", setup="v = rng.uniform(1, 9, 5)") + check("m", "m")
    lesson = make_lesson(
        rubric, [LOAD, "def f(v): return v**2 + 1", "m = f(mass).mean()"], files=DATA
    )
    faulty = "def f(v): return v**2 - v"
    assert lesson.statuses(LOAD, faulty, "m = f(mass).mean()") == {"f": "failed", "m": "passed"}
    assert lesson.statuses(LOAD, faulty, "m = 3.5") == {"f": "failed", "m": "failed"}


def test_verify_reports_an_absent_label_and_an_unknown_column(make_lesson):
    rubric = '[hidden]\nkeep = ["Hours"]\n' + check("m", "m")
    rubric += check("why", None, kind="written", labels=["Reason"])
    key = make_lesson(rubric, [LOAD, "m = mass.mean()"], files=DATA).reference
    found = {finding.key for finding in Verifier(key, "en").findings(2)}
    assert found == {"verify-label", "verify-keep"}
