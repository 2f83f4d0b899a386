"""Points need evidence from whole runs: no guess earns one, and no shortcut loses one."""

from typing import Literal

import pytest
from lessons import notebook_bytes
from tabular import DATA, Tabular, values

from autograder.checks.base import Check
from autograder.flow import flow_of
from autograder.grading.clock import seeds_from_the_clock
from autograder.kernel.reader import read_notebook


def test_a_cell_that_draws_is_run_like_any_other(make_lesson):
    clean = "df.drop(df[df.y > CUT].index, inplace=True)\ndf.y.plot()"
    rubric = 'knob = [{ probe = "CUT" }]\n' + values("mean")
    lesson = Tabular(make_lesson, rubric, "CUT = 99", clean, "mean = df.y.mean()")
    assert lesson.statuses("CUT = 12", clean, "mean = df.y.mean()") == ["passed"]
    assert lesson.statuses("CUT = 12", "mean = df.y.mean()") == ["failed"]


def test_an_alternative_is_run_with_the_students_knob(make_lesson):
    rubric = 'knob = [{ probe = "TOP" }]\n' + values("level")
    other = 'alternative = [{ id = "mean", edits = [["np.median", "np.mean"]] }]'
    solution = "TOP = 300", "level = np.median([*df.y, TOP])"
    lesson = Tabular(make_lesson, rubric, *solution, mistakes=other)
    assert lesson.statuses("TOP = 700", "level = np.mean([*df.y, TOP])") == ["passed"]


def test_guesses_in_several_cells_earn_nothing(make_lesson):
    rubric = """check = [
      { id = "row", probe = "row", points = 1 },
      { id = "kind", probe = "kind", constant = true, points = 1 }]"""
    solution = "row = (df.y > df.y.mean()).sum() + round(df.x.mean())", "kind = 'b'"
    lesson = Tabular(make_lesson, rubric, *solution)
    guesses = [f"row = {n}\nkind = {'abc'[n % 3]!r}" for n in range(21, 39)]
    assert lesson.statuses(*guesses) == ["failed", "failed"]
    assert lesson.statuses(*guesses, *solution) == ["passed", "passed"]


def test_a_knob_that_makes_a_part_of_the_answer_zero_earns_a_typed_zero_nothing(make_lesson):
    rubric = 'knob = [{ probe = "RATE" }]\n' + values("pair")
    lesson = Tabular(make_lesson, rubric, "RATE = 0.5", "pair = RATE * df.y.sum(), df.x.mean()")
    assert lesson.statuses("RATE = 1e-30", "pair = RATE * df.y.sum(), df.x.mean()") == ["passed"]
    assert lesson.grade("RATE = 1e-30", "pair = 0.0, df.x.mean()").score == 0


def test_a_knob_that_makes_a_step_needless_does_not_excuse_it(make_lesson):
    rubric = 'knob = [{ probe = "CUT" }]\n' + values("tail")
    tail = "tail = df.y[df.y > CUT].mean()"
    lesson = Tabular(make_lesson, rubric, "CUT = 10", tail, starter=["CUT = 10"])
    assert lesson.statuses("CUT = -1", "tail = df.y.mean()") == ["review"]
    assert lesson.statuses("CUT = -1", tail) == ["passed"]
    assert lesson.statuses("CUT = 7", tail.replace("CUT", "7")) == ["passed"]


def test_a_large_table_is_seen_however_many_versions_came_before(make_lesson):
    table = "X = pd.DataFrame({i: np.resize(df.y + i, 300_000) for i in range(10)})"
    lesson = Tabular(make_lesson, values("X"), f"{table} * 4")
    assert lesson.statuses(table, "X = X + X", "X = X + X / 2", "X = X / 3", "X *= 4") == ["passed"]


def test_a_seed_from_the_clock_gives_one_grade_and_a_flag(make_lesson):
    lesson = Tabular(make_lesson, values("m"), "m = df.y.sample(20, random_state=1).mean()")
    work = (
        "import time\nseed = time.time_ns() % 99991\nm = df.y.sample(20, random_state=seed).mean()"
    )
    first, second = lesson.grade(work), lesson.grade(work)
    assert first == second
    assert (first.checks[0].status, first.flags) == ("failed", ("unsteady",))


@pytest.mark.parametrize(
    "code",
    [
        "def fresh():\n    return int(time.time())\nnp.random.seed(fresh())",
        "def pick(s):\n    return df.sample(random_state=s)\npick(int(time.time()))",
        "from time import time_ns as tick\nSEED: int = tick() % 9\nrandom.seed(SEED)",
        "random.seed(time.strftime('%S'))",
    ],
)
def test_a_seed_from_the_clock_is_found_however_it_is_passed(code):
    assert len(list(seeds_from_the_clock(flow_of(read_notebook(notebook_bytes(code)))))) == 1


def test_a_draw_that_follows_the_data_only_through_its_seed_passes_no_threshold(make_lesson):
    rubric = 'check = [{ id = "r", kind = "threshold", probe = "r", at_least = 1, points = 1 }]'
    lesson = Tabular(make_lesson, rubric, "r = df.y.mean()")
    seed = "s = int(df.y.sum())\nrng = np.random.default_rng(s)"
    assert lesson.statuses(seed, "r = rng.uniform(2, 3)") == ["review"]
    assert lesson.statuses("np.random.seed(int(df.y[3] * 99))", "r = 2 + np.random.rand()") == [
        "review"
    ]
    assert lesson.statuses(seed, "r = rng.choice(df.y, 30).mean()") == ["passed"]


def test_an_answer_that_hidden_data_cannot_move_is_listed(make_lesson):
    lesson = Tabular(make_lesson, values("rows", "mean"), "rows, mean = len(df), df.y.mean()")
    assert lesson.reference.untested == ("rows",)


SPLIT = """from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier as Model
X, y = df[['x', 'y']], df.y > df.x
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)"""
FIT = "model = Model(1).fit(X_train, y_train)"
OWN_NUMBERS = """check = [
  { id = "own", kind = "threshold", probe = "acc", at_least = 0.6, points = 1 },
  { id = "test", kind = "threshold", probe = "model.score(X_test, y_test)", at_least = 0.6, constant = true, points = 1 },
  { id = "new", kind = "score", probe = "model.predict(pd.read_csv('data/new.csv'))", labels = "labels.csv", metric = "accuracy", constant = true, points = 1, tiers = [{ title = "good", limit = 0.7, points = 1 }] },
]"""  # noqa: E501


@pytest.fixture(scope="module")
def model(make_lesson):
    rows = [[float(cell) + 0.5 for cell in row.split(",")[1:]] for row in DATA.split()[1:]]
    files = {
        "assignments/lesson/data/new.csv": "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows),
        "reference/lesson/labels.csv": "up\n" + "".join(f"{int(y > x)}\n" for x, y in rows),
    }
    solution = SPLIT, FIT, "acc = 0.7 + df.y.mean() / 100"
    return Tabular(make_lesson, OWN_NUMBERS, *solution, files=files)


@pytest.mark.parametrize(
    "cell",
    [
        "acc = np.random.uniform(0.7, 1)",
        "import secrets\nacc = 1 + secrets.randbelow(10**9)",
        "accs = [0.1]\naccs.append(0.9)\nacc = max(accs)",
    ],
)
def test_a_threshold_passes_no_number_that_ignores_the_data(model, cell):
    assert model.statuses(SPLIT, FIT, cell) == ["review", "passed", "passed"]


@pytest.mark.parametrize(
    "cell",
    [
        "model = Model(1).fit(X_test, y_test)",
        "model = Model(1).fit(X, y)",
        f"{FIT}\ny_test = model.predict(X_test)",
    ],
)
def test_a_threshold_passes_no_model_that_has_met_its_test_rows(model, cell):
    assert model.statuses(SPLIT, cell)[1] == "review"


def test_a_threshold_passes_work_that_times_itself(model):
    timed = "import time\nfor _ in 'ab':\n    acc = df.y.mean() / 13\n    print(time.time())"
    assert model.statuses(SPLIT, FIT, timed)[0] == "passed"


def test_held_out_labels_cannot_be_overwritten(model):
    cheat = "model = Model(1).fit(X_train, ~y_train)\ny_test = model.predict(X_test)"
    assert model.statuses(SPLIT, cheat)[2] == "failed"


def test_a_kind_of_check_that_lacks_a_part_cannot_be_defined():
    with pytest.raises(TypeError, match="judge"):

        class Unfinished(Check):
            kind: Literal["unfinished"]

            @property
            def probes(self):
                return {}


def test_a_nearly_right_name_is_pointed_out_only_where_the_name_counts(make_lesson):
    found = [
        Tabular(make_lesson, values("centre", exact_name=exact), "centre = df.y.mean()")
        .checks("center = df.y.sum()")["centre"]
        .mistake
        for exact in ("true", "false")
    ]
    assert found == ["near-name", None]
