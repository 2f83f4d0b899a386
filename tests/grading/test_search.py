"""An answer counts whatever it is called, and nothing but an answer does."""

import pytest
from lessons import Lesson, write_lesson
from tabular import FILES, FIRST, Tabular, values

from autograder.authoring.release import release
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack
from autograder.runs import Probe

RATIO = "df.y.std() / df.x.mean()"
MEDIAN = """
[[mistake]]
id = "median"
title = "Median"
message = "That is the median."
edits = [["df.x.mean()", "df.x.median()"]]
"""


@pytest.fixture(scope="module")
def value(make_lesson):
    return Tabular(make_lesson, values("ratio"), f"ratio = {RATIO}", mistakes=MEDIAN)


@pytest.mark.parametrize(
    ("cell", "where"),
    [
        (f"r = {RATIO}", "`r`, in cell 2"),
        (f"ratio = 0\nmine = {RATIO}", "`mine`"),
        (f"found = {{'n': len(df), 'r': [1, {RATIO}]}}", "`found['r'][1]`"),
        (f"print('rows', len(df), 'ratio', round({RATIO}, 5))", "output of cell 2"),
        (RATIO, "output of cell 2"),
        (f"title = 'ratio {{:.1f}}'.format({RATIO})", "output of cell 2"),
        (f"p = np.poly1d([{RATIO}, 1])", "p.coef"),
        (f"print(f'{{{RATIO}:.1f}}')", "output of cell 2"),
        (f"\n\nprint('%d rows, %.1f' % (len(df), {RATIO}))", "output of cell 2"),
        (f"({RATIO}).round(1), len(df)", "output of cell 2"),
        (f"print(df.y.to_numpy())\nprint('ratio ' + str({RATIO}))", "output of cell 2"),
        (f"def tell(t):\n    print(round({RATIO}, 1))\ntell(df)", "output of cell 2"),
    ],
)
def test_a_value_is_found_and_the_report_says_where(value, cell, where):
    check = value.checks(cell)["ratio"]
    assert check.status == "passed"
    assert where in check.message


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        (f"r = 100 * {RATIO}", "review"),
        (f"r = {RATIO}\nratio = df.y.std()", "review"),
        (f"for k in range(-20, 20):\n    print({RATIO} * (1 + k / 20))", "review"),
        (f"tries = [{RATIO} * k / 20 for k in range(40)]", "missing"),
        (f"r = {RATIO}\nratio = 2 * r", "failed"),
        ("r = df.y.std() / df.x.std()\nprint(r)", "missing"),
    ],
)
def test_what_is_not_proved_earns_no_point(value, cell, status):
    assert value.statuses(cell) == [status]


def test_a_pasted_number_earns_nothing_under_any_name(value):
    key = value.reference
    right = key.answers(key.assignment.rubric.checks[0], key.public)[0].value
    assert value.statuses(f"r = {right}\nprint({right}, [0.1, {right}])") == ["failed"]


def test_a_known_mistake_is_named_under_another_name(value):
    check = value.checks("r = df.y.std() / df.x.median()")["ratio"]
    assert (check.status, check.mistake, check.cell) == ("failed", "median", 2)


def test_self_check_finds_it_too(value, tmp_path):
    key = value.reference
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path)
    pack = open_pack(tmp_path)
    cells = [f"r = {RATIO}", f"print({RATIO})", "r = df.y.std()"]
    found = [value.lesson.grade(FIRST, cell, key=pack).checks[0].status for cell in cells]
    assert found == ["passed", "passed", "missing"]


def test_a_rubric_can_demand_the_name(make_lesson):
    lesson = Tabular(make_lesson, values("ratio", exact_name="true"), f"ratio = {RATIO}")
    assert lesson.statuses(f"r = {RATIO}") == ["missing"]


def test_a_class_needs_no_starter(shared_runner, tmp_path):
    solution = [FIRST, "theta = np.polyfit(df.x, df.y, 1)[::-1]"]
    folder = write_lesson(tmp_path, values("theta"), solution, files=FILES)
    (folder / "starter.ipynb").unlink()
    lesson = Lesson(folder, shared_runner, tmp_path / "work")
    model = "from sklearn.linear_model import LinearRegression as L\nm = L().fit(df[['x']], df.y)"
    apart = "w = df.x.cov(df.y) / df.x.var()\nb = df.y.mean() - w * df.x.mean()"
    piped = model.replace("L()", "__import__('sklearn.pipeline').pipeline.make_pipeline(L())")
    for cell in (model, apart, piped):
        assert lesson.statuses(FIRST, cell) == {"theta": "passed"}


def test_one_value_does_not_pass_for_two_checks(make_lesson):
    solution = "centre = df.y.mean()\nfill = df.y.fillna(df.y.mean()).mean()"
    lesson = Tabular(make_lesson, values("centre", "fill"), solution)
    assert lesson.statuses("centre = df.y.mean()\nprint(centre)") == ["passed", "review"]


def test_no_other_check_passes_on_a_variable_that_is_only_a_guess(make_lesson):
    rubric = values("centre", "fill").replace(
        "]", ', { id = "big", kind = "threshold", probe = "fill", at_least = 1, points = 1 }]'
    )
    lesson = Tabular(make_lesson, rubric, "centre = df.y.mean()\nfill = df.y.mean()")
    statuses = lesson.statuses("centre = df.y.mean()\nother = df.y.mean()")
    assert statuses == ["passed", "review", "review"]


FUNCTION = """
knob = [{ probe = "POWER" }]
check = [
  { id = "loss", probe = "loss(A, w, 3)", setup = "A, w = rng.uniform(1, 9, (6, 2)), rng.uniform(1, 2, 2)", points = 5 },
  { id = "total", probe = "total", points = 5 },
  { id = "half", probe = "half", points = 5 },
]
"""  # noqa: E501
TABLE = "T, v = df[['x', 'y']].to_numpy(), np.array([1.0, 2.0])"


@pytest.fixture(scope="module")
def function(make_lesson):
    define = "def loss(A, w, power):\n    return ((A @ w) ** power).mean()"
    use = "total = loss(T, v, POWER)\nhalf = np.sqrt(total) / 2"
    return Tabular(make_lesson, FUNCTION, "POWER = 2", TABLE, define, use)


@pytest.mark.parametrize(
    ("define", "call"),
    [
        ("def f(M, u, p):\n    return np.mean((M @ u) ** p)", "f(T, v, 2)"),
        ("def loss(p, u, M):\n    return np.mean((M @ u) ** p)", "loss(2, v, T)"),
        (
            "def f(M, u, p):\n    return np.power(M * u.T, p).mean()",
            "f(np.matrix(T), np.matrix(v), 2)",
        ),
        ("def f(p, M, u):\n    return np.mean((M @ u) ** p)", "f(4, T, v)"),
    ],
    ids=["name", "order", "types", "a knob in the call"],
)
def test_a_function_is_called_as_its_author_calls_it(function, define, call):
    use = f"t = {call}\nh = t ** 0.5 / 2"
    assert function.statuses(TABLE, define, use) == ["passed"] * 3


@pytest.mark.parametrize(
    "work",
    [
        "def f(M, u, p):\n    return np.mean((M @ u) ** p), len(M)\nt = f(T, v, 2)[0]",
        "t = np.mean((T @ v) ** 2)\ntotal = t",
        "class M:\n    def loss(self, A, w, p):\n        return np.mean((A @ w) ** p)",
        "def loss(A, w, p, n):\n    return np.sum((A @ w) ** p) / n",
    ],
    ids=[
        "among other things",
        "absent, though its value is right",
        "a method",
        "one more argument",
    ],
)
def test_a_function_that_is_only_plausible_goes_to_the_teacher(function, work):
    assert function.statuses(TABLE, work)[0] == "review"


def test_a_wrong_function_under_another_name_earns_nothing(function):
    wrong = "def f(M, u, p):\n    return np.mean(M @ u) ** p\nt = f(T, v, 2)"
    assert function.statuses(TABLE, wrong)[0] == "failed"


def test_a_slip_beside_a_found_function_is_still_repaired(function):
    define = "def f(M, u, p):\n    return np.mean((M @ u) ** p)"
    use = "total = f(T[3:], v, POWER)\nhalf = np.sqrt(total) / 2"
    assert function.losses("POWER = 2", TABLE, define, use) == {"total": 5}


@pytest.fixture(scope="module")
def survey(make_lesson):
    rubric = """check = [
      { id = "means", probe = "means", points = 5 },
      { id = "scores", probe = "scores", atol = 0.005, points = 5 },
      { id = "ratio", probe = "ratio", atol = 0.005, points = 5 },
      { id = "commonest", probe = "commonest", constant = true, points = 5 },
    ]"""
    return Tabular(make_lesson, rubric, *(f"{name} = {code}" for name, code in ANSWERS.items()))


SCORE = "(df.y ** p).mean()"
LOOP = "for p in (0.5, 1.1, 1.3)"
ANSWERS = {
    "means": "df.groupby('zone').y.mean()",
    "scores": f"[{SCORE} {LOOP}]",
    "ratio": RATIO,
    "commonest": "df.zone.mode()[0]",
}
BODY = "".join(f"    {name} = {code}\n" for name, code in ANSWERS.items())
RESULT = "{" + ", ".join(f"{name!r}: {code}" for name, code in ANSWERS.items()) + "}"


@pytest.mark.parametrize(
    "cell",
    [f"def report(show=True):\n{BODY}", f"def report():\n{BODY}report()", f"r = {RESULT}", RESULT],
    ids=["a function that is never called", "one that returns nothing", "keys", "shown keys"],
)
def test_the_rubrics_name_counts_in_a_function_and_as_a_key(survey, cell):
    assert survey.statuses(cell) == ["passed"] * 4


def test_a_variable_in_a_function_is_judged_like_any_other(survey):
    key = survey.reference
    right = key.answers(key.assignment.rubric.checks[2], key.public)[0].value
    body = BODY.replace(RATIO, str(right)).replace("y.mean()", "y.max()")
    checks = survey.checks(f"def report():\n{body}")
    assert [check.cause for check in checks.values()] == ["wrong", "right", "pasted", "right"]


@pytest.mark.parametrize(
    "scores",
    [
        f"by_power = {{p: {SCORE} {LOOP}}}",
        f"pairs = [(p, {SCORE}) {LOOP}]",
        f"{LOOP}:\n    print(p, round({SCORE}, 2))",
    ],
)
def test_answers_that_are_only_shown_rounded_or_kept_by_setting(survey, scores):
    cells = ANSWERS["means"], scores, f"print(f'{{{RATIO}:.2f}}')", ANSWERS["commonest"]
    assert survey.statuses(*cells)[:3] == ["passed"] * 3


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        (f"r = round({RATIO}, 3)\nprint(r)", "review"),
        (f"pd.DataFrame({{'r': {RATIO} * np.arange(5) / 2}})", "review"),
        (f"[{RATIO} * k / 20 for k in range(40)]", "review"),
    ],
    ids=["fewer digits than the check needs", "one cell of a table", "a sweep"],
)
def test_what_is_only_shown_may_prove_too_little(value, cell, status):
    assert value.statuses(cell) == [status]


def test_tables_and_counts_that_are_only_printed(make_lesson):
    high = "df[df.y > 12]"
    solution = "summary = df.describe()", f"count = len({high})"
    lesson = Tabular(make_lesson, values("summary", "count"), *solution)
    assert lesson.statuses("print(df.describe())", f"print('n', len({high}))") == ["passed"] * 2
    assert lesson.statuses("print(df[1:].describe())", high) == ["missing", "review"]
    for other_layout in ("df.describe().T", "df.assign(note='a').describe(include='all')"):
        assert lesson.statuses(other_layout)[0] == "review"


def test_what_the_starter_prints_for_comparison_is_not_the_students(make_lesson):
    given = "print(df.describe())"
    lesson = Tabular(make_lesson, values("summary"), "summary = df.describe()", starter=[given])
    assert lesson.statuses(f"mine = 3\n{given}\nprint(mine)") == ["review"]
    assert lesson.statuses(given, "print(3)") == ["missing"]


def test_a_number_that_the_starter_prints_earns_nothing(make_lesson):
    given = f"print({RATIO})"
    lesson = Tabular(make_lesson, values("ratio"), f"ratio = {RATIO}", starter=[given])
    assert lesson.grade(f"ratio = 0\n{given}").score == 0


def test_a_statement_of_the_starters_that_is_used_again_is_the_students(make_lesson):
    given = "v = df.x", "v.mean()"
    lesson = Tabular(make_lesson, values("m"), *given, "m = df.y.mean()", starter=given)
    assert lesson.statuses(*given, "v = df.y", "v.mean()") == ["passed"]


def test_an_output_that_is_right_on_public_data_only_goes_to_the_teacher(value):
    mean = value.reference.run(value.reference.public, probes=(Probe("df.x.mean()"),))
    typed = mean.last(Probe("df.x.mean()")).value
    assert value.statuses(f"print(df.y.std() / {typed})") == ["review"]


def test_an_answer_under_another_of_the_rubrics_names_is_a_mix_up(make_lesson):
    solution = "inputs, labels = df.x[:30], df.zone[:30]"
    rubric = """check = [
      { id = "inputs", probe = "inputs", points = 5 },
      { id = "labels", probe = "labels", constant = true, points = 5 },
    ]"""
    lesson = Tabular(make_lesson, rubric, solution)
    swapped = "inputs, labels = df.zone[:30], df.x[:30]", "labels"
    assert lesson.checks(*swapped)["inputs"].status == "failed"
    made_from_it = "mine = df.x[:30]\ninputs = (mine > -1).cumsum()"
    assert lesson.checks(made_from_it)["inputs"].status == "failed"


def test_further_data_tells_apart_two_checks_with_one_answer(make_lesson):
    # On its first draw, as on public data, all values are equal.
    recipe = """
def make(seed):
    import pathlib
    first = pathlib.Path(__file__).with_name("first-seed.txt")
    if not first.exists():
        first.write_text(str(seed))
    step = first.read_text() != str(seed)
    return {"data/e.csv": "v" + "".join(f"\\n{20 + seed % 50 + step * n}.5" for n in range(12))}
"""
    files = {"assignments/lesson/data/e.csv": "v" + "\n3.5" * 12}
    files["reference/lesson/hidden.py"] = recipe
    read = "v = pd.read_csv('data/e.csv').v"
    solution = read, "low = v.min()\nhigh = v.max()"
    lesson = Tabular(make_lesson, values("low", "high"), *solution, files=files)
    assert lesson.statuses(read, "a = v.max()\nprint(v.min())") == ["passed", "passed"]
    assert lesson.statuses(read, "a = v.max()\nprint(a)") == ["missing", "passed"]
    assert lesson.statuses(read, "a = v.min()\nprint(a)") == ["passed", "missing"]


def test_a_constant_may_have_been_read_off_a_table(survey):
    assert survey.statuses(f"r = {RATIO}", "df.head()")[2:] == ["passed", "review"]
    assert survey.statuses(f"ratio = {RATIO}", "helper = 1")[2:] == ["passed", "missing"]


def test_a_wide_tolerance_lets_no_similar_value_pass(make_lesson):
    lesson = Tabular(make_lesson, values("m", atol=0.0005), "m = df.y.mean() / 10")
    key, check = lesson.reference, lesson.reference.assignment.rubric.checks[0]
    right = [key.answers(check, data)[0].value for data in (key.public, key.varied)]
    assert lesson.reference.moving
    # It is near the answer on the public and the hidden data, and on no other.
    lucky = f"s = min({right}, key=lambda v: abs(v - df.y.mean() / 10)) + 0.0004"
    assert lesson.statuses(lucky) == ["review"]
    assert lesson.statuses("s = df.y.mean() / 10 + 0.0004") == ["passed"]
    assert "`mine`" in lesson.checks(lucky, "mine = df.y.mean() / 10")["m"].message


def test_a_number_under_the_name_of_a_function_is_no_attempt_at_it(function):
    own = "def f(M, u, p):\n    return np.mean((M @ u) ** p)\nloss = f(T, v, 2)"
    assert function.statuses(TABLE, own)[:2] == ["passed", "passed"]
    assert function.statuses(TABLE, "loss = T.sum()")[0] == "missing"


@pytest.fixture(scope="module")
def chain(make_lesson):
    solution = "z = df.y / df.y.max()", "total = np.sqrt(z).sum()", "part = total / df.x.sum()"
    return Tabular(make_lesson, values("z", "total", "part"), *solution)


@pytest.mark.parametrize("name", ["z", "scaled"])
def test_one_slip_costs_once_under_the_students_own_names(chain, name):
    slip, rest = f"{name} = df.y / df.y.min()", f"t = ({name} ** 0.5).sum()"
    assert chain.losses(slip, rest, "print(t / df.x.sum())") == {"z": 2}
    assert chain.statuses(slip, f"t = {name}.sum()\nprint({name})").count("passed") == 0


def test_self_check_leaves_open_what_may_follow_a_slip(chain, tmp_path):
    key = chain.reference
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path)
    cells = "s = df.y / df.y.min()", "t = np.sqrt(s).sum()"
    result = chain.lesson.grade(FIRST, *cells, key=open_pack(tmp_path))
    assert [check.status for check in result.checks[:2]] == ["missing", "deferred"]


def test_a_slip_in_a_function_of_another_name_costs_once(function):
    wrong = "def f(M, u, p):\n    return np.sum((M @ u) ** p)"
    use = "t = f(T, v, POWER)\nprint(np.sqrt(t) / 2)"
    assert function.losses("POWER = 2", TABLE, wrong, use) == {"loss": 4}


def test_iterators_and_large_sparse_matrices_are_found(make_lesson):
    sparse = "__import__('scipy.sparse').sparse.diags(np.resize(df.y, 2000))"
    solution = "twice = [2 * v for v in df.y]", f"wide = {sparse}"
    lesson = Tabular(make_lesson, values("twice", "wide"), *solution)
    assert lesson.statuses("twice = (2 * v for v in df.y)", f"w = {sparse}") == ["passed"] * 2
    assert lesson.statuses("twice = iter(int, 1)", f"w = 2 * {sparse}").count("passed") == 0


def test_a_right_value_that_is_made_with_a_faulty_function_is_confirmed_by_repair(function):
    define = "def loss(A, w, power):\n    return np.mean((A @ w) ** 2)"
    use = "t = loss(T, v, POWER)\nh = np.sqrt(t) / 2"
    assert function.losses("POWER = 2", TABLE, define, use) == {"loss": 4}


def test_a_known_mistake_elsewhere_is_not_taken_for_the_answer(value, make_lesson):
    key = value.reference
    right = key.answers(key.assignment.rubric.checks[0], key.public)[0].value
    check = value.checks(f"r = df.y.std() / df.x.median()\nratio = {right}")["ratio"]
    assert (check.cause, check.mistake) == ("pasted", None)
    always_one = MEDIAN.replace("df.x.mean()", "df.y.std()").replace("df.x.median()", "df.x.mean()")
    lesson = Tabular(make_lesson, values("ratio"), f"ratio = {RATIO}", mistakes=always_one)
    assert lesson.statuses("columns = df[['x']].shape[1]") == ["missing"]


def test_an_iterator_is_found_under_another_name(make_lesson):
    lesson = Tabular(make_lesson, values("twice"), "twice = [2 * v for v in df.y]")
    assert lesson.statuses("g = (2 * v for v in df.y)") == ["passed"]
    assert lesson.statuses("def f():\n    for v in df.y:\n        yield 2 * v\ng = f()") == [
        "passed"
    ]
    assert lesson.statuses("g = map(abs, df.y)") == ["missing"]


def test_a_number_that_is_only_passed_on_counts_if_it_is_the_very_one(make_lesson):
    lesson = Tabular(make_lesson, values("fill", atol=0.05), "fill = df.y.median()")
    check = lesson.checks("z = df.x.fillna(df.y.median())")["fill"]
    assert (check.status, "expression in cell 2" in check.message) == ("passed", True)
    assert lesson.statuses("z = df.x.fillna(float(df.y.median() + 0.02))") == ["missing"]
    assert lesson.statuses("print('fill', np.sqrt(float(df.y.median())))") == ["missing"]


def test_an_item_of_a_series_that_further_data_refutes_is_no_answer(make_lesson):
    lesson = Tabular(make_lesson, values("m", atol=0.0005), "m = df.y.mean() / 10")
    key, check = lesson.reference, lesson.reference.assignment.rubric.checks[0]
    right = [key.answers(check, data)[0].value for data in (key.public, key.varied)]
    lucky = f"min({right}, key=lambda v: abs(v - df.y.mean() / 10)) + 0.0004"
    assert lesson.statuses(f"s = [7.5, {lucky}, {lucky} + 0.001]") == ["missing"]
    assert lesson.statuses(f"s = [7.5, {lucky}, 9.5]") == ["review"]


def test_a_lone_value_within_the_tolerance_on_public_data_alone_is_no_zero(make_lesson):
    lesson = Tabular(make_lesson, values("m", atol=0.0005), "m = df.y.mean() / 10")
    key, check = lesson.reference, lesson.reference.assignment.rubric.checks[0]
    shifted = f"2 * df.y.mean() / 10 - {key.answers(check, key.public)[0].value} + 0.0004"
    assert lesson.statuses(f"m = {shifted}") == lesson.statuses(f"k = {shifted}") == ["review"]


def test_what_was_found_is_judged_on_the_runs_that_found_it(value, monkeypatch):
    requests, run = [], value.reference.runner.run
    monkeypatch.setattr(value.reference.runner, "run", lambda r: requests.append(r) or run(r))
    assert value.statuses(f"r = {RATIO}", "print(r)") == ["passed"]
    assert sum(not request.shared for request in requests) == 4
