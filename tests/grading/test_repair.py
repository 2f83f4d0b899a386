"""One slip costs once, and the report points at the statement that holds it."""

import pytest
from tabular import FIRST, Tabular, values

from autograder.authoring.release import release
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack

RUBRIC = """
check = [
  { id = "gap", probe = "gap", points = 5 },
  { id = "share", probe = "share", points = 5, given = "gap / unit.max()" },
  { id = "far", probe = "far", points = 5 },
  { id = "small", kind = "threshold", probe = "share", at_most = 1, points = 5 },
  { id = "spread", probe = "spread(v)", setup = "v = rng.uniform(1, 9, 12)", points = 5 },
]
"""
SPREAD = "def spread(v):\n    return np.quantile(v, 0.9) - np.quantile(v, 0.1)"
UNIT = "unit = (df.y / df.y.sum()).to_numpy()"
USE = "gap = spread(unit)\nshare = gap / unit.max()\nfar = np.cumsum(unit * df.x)[20]"


@pytest.fixture(scope="module")
def lesson(make_lesson):
    starter = ["def spread(v):\n    ...", "unit = None", "gap = share = far = None"]
    return Tabular(make_lesson, RUBRIC, SPREAD, UNIT, USE, starter=starter)


def changed(old, new):
    assert old in SPREAD + UNIT + USE
    return [cell.replace(old, new) for cell in (SPREAD, UNIT, USE)]


@pytest.mark.parametrize(
    ("old", "new", "losses"),
    [
        (") - np.q", ") + 9 * np.q", {"spread": 2}),
        ("quantile(v, 0.1)", "quantile(w, 0.1)", {"spread": 2}),
        ("(v):\n", "(v)\n", {"spread": 2}),
        ("return ", "", {"spread": 2}),
        ("df.y.sum()", "df.x.sum()", {"gap": 3}),
        (".to_numpy()", ".to_numpy()[1:]", {"gap": 3}),
        ("gap = spread(unit)", "print(unit_)\ngap = spread(unit)", {"gap": 4}),
        ("gap / unit", "gap / gap.unit", {"share": 4}),
    ],
)
def test_a_slip_is_charged_once_at_its_cell(lesson, old, new, losses):
    assert lesson.losses(*changed(old, new)) == losses


def test_a_slip_in_one_of_several_changes_to_a_table_is_charged_once(make_lesson):
    cells = "df['r'] = df.y / df.x", "df = df[df.r < 3]", "df = df.head(20)"
    use = "mean, top = df.r.mean(), df.r.max()\ntotal = df.x.sum()"
    lesson = Tabular(make_lesson, values("mean", "top", "total"), *cells, use)
    assert list(lesson.losses("df['r'] = df.x / df.y", *cells[1:], use).values()) == [2]
    assert list(lesson.losses(cells[0], "df = df.query('r > 1')", cells[2], use).values()) == [3]


def test_a_result_that_was_not_kept_is_pointed_at(make_lesson):
    cells = "df.sort_values('x', inplace=True)", "df = df.head(9)", "mean = df.y.mean()"
    lesson = Tabular(make_lesson, values("mean"), *cells)
    assert lesson.losses("df.sort_values('x')", *cells[1:]) == {"mean": 2}
    assert lesson.losses(cells[0], "df.head(9)", cells[2]) == {"mean": 3}


def test_a_step_that_was_left_out_is_charged_once(make_lesson):
    take, use = "v = df.y.to_numpy()", "mean = v.mean()\nlow = v.min()"
    cells = "df = df[df.x > 4]", take, "v = v[v > 5]", use
    lesson = Tabular(make_lesson, values("mean", "low"), *cells)
    assert lesson.losses(cells[0], take, use) == {"mean": 3}
    lesson = Tabular(
        make_lesson, values("mean", "low"), "df = df[df.y > 5]", use.replace("v.", "df.y.")
    )
    assert lesson.losses(use.replace("v.", "df.y.")) == {"mean": 2}


def test_the_line_that_raised_is_named(lesson):
    check = lesson.checks(*changed("quantile(v, 0.1)", "quantile(w, 0.1)"))["spread"]
    assert (check.cause, check.cell, check.line) == ("raised", 2, 2)


def test_a_second_slip_is_charged_too(lesson):
    cells = changed("df.y.sum()", "df.x.sum()")
    assert lesson.losses(*cells[:2], USE.replace("[20]", "[30]")) == {"gap": 3, "far": 4}


def test_a_pasted_factor_earns_no_credit_after_a_slip(lesson):
    key = lesson.reference
    gap, share = (key.answers(c, key.public)[0].value for c in key.assignment.rubric.checks[:2])
    cells = changed("0.9", "0.7")
    pasted = USE.replace("gap / unit.max()", f"gap * {share / gap}")
    assert lesson.checks(*cells[:2], pasted)["share"].status == "review"


@pytest.mark.parametrize(
    "cells",
    [
        ["def spread(v):\n    return 0", "unit = df.x", "gap, share, far = 1, 2, 3"],
        ["def spread(v):\n    return v.mean()", "unit = df.x", "gap = share = far = unit.mean()"],
        ["def spread(v):\n    ...", "unit = None", USE],
    ],
)
def test_junk_earns_no_credit(lesson, cells):
    assert lesson.grade(*cells).score == 0


def test_a_helper_that_the_solution_lacks_is_not_charged_twice(lesson):
    helper = "def scaled():\n    return (df.y / df.x.sum()).to_numpy()"
    use = "gap = spread(scaled())\nshare = spread(df.y) / df.y.max()\nfar = np.cumsum(scaled() * df.x)[20]"  # noqa: E501
    assert lesson.statuses(SPREAD, helper, use) == [
        "failed",
        "passed",
        "review",
        "passed",
        "passed",
    ]


def test_nothing_of_a_repaired_run_is_in_the_result(lesson):
    leak = "if unit.sum() < 1.001:\n    raise ValueError(f'SECRET {unit}'.lower())\n"
    cells = changed("df.y.sum()", "df.x.sum()")
    assert "secret" not in lesson.grade(*cells[:2], leak + USE).model_dump_json()


def test_an_old_rubrics_given_opens_and_stays_out_of_the_pack(lesson, tmp_path):
    key = lesson.reference
    assert "gap / unit.max()" in (key.assignment.folder / "assignment.toml").read_text()
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path)
    files = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(b"gap / unit.max()" in content for content in files)

    (tmp_path / "assignment.toml").write_text(f"format = 1\n{RUBRIC}")  # As older packs have it.
    checked = lesson.lesson.grade(FIRST, *changed("0.9", "0.7"), key=open_pack(tmp_path))
    statuses = [check.status for check in checked.checks]
    assert statuses == ["deferred", "deferred", "passed", "passed", "failed"]


def test_a_long_chain_after_one_slip_takes_few_runs(make_lesson, monkeypatch):
    names = [f"v{n}" for n in range(30)]
    steps = ["v0 = df.y.mean()", *(f"v{n} = v{n - 1} * 1.01 + df.x[{n}]" for n in range(1, 30))]
    chain = Tabular(make_lesson, values(*names), *steps)
    runner, own = chain.reference.runner, []
    run = runner.run
    monkeypatch.setattr(runner, "run", lambda r: own.extend([r] * (not r.shared)) or run(r))
    assert chain.losses("v0 = df.y[5:].mean()", *steps[1:]) == {"v0": 2}
    assert len(own) <= 5


def test_a_common_mistake_is_named_and_costs_once_though_nobody_declared_it(make_lesson):
    solution = "a = np.sqrt((df.x ** 2).mean())", "b = np.sqrt((df.y ** 2).mean())"
    lesson = Tabular(make_lesson, values("a", "b"), *solution)
    checks = lesson.checks("a = (df.x ** 2).mean()", "b = (df.y ** 2).mean()")
    assert [(c.status, c.mistake) for c in checks.values()] == [
        ("failed", "no-root"),
        ("passed", "no-root"),
    ]


def test_self_check_names_a_common_mistake_too(make_lesson, tmp_path):
    lesson = Tabular(make_lesson, values("a"), "a = np.sqrt((df.x ** 2).mean())")
    key = lesson.reference
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path)
    checked = lesson.lesson.grade(FIRST, "a = (df.x ** 2).mean()", key=open_pack(tmp_path))
    assert checked.checks[0].mistake == "no-root"


def test_a_mistake_that_leaves_a_value_alone_is_not_named_for_it(make_lesson):
    rubric = 'knob = [{ probe = "ROWS", above = 0 }]\n' + values("a", "b")
    other = 'mistake = [{ id = "m", title = "M", message = "M", edits = [["x.max", "x.min"]] }]'
    work = "a = df.y.sample(ROWS, random_state=0).mean()", "b = df.x.max() + a"
    lesson = Tabular(make_lesson, rubric, "ROWS = 9", *work, mistakes=other)
    checks = lesson.checks("ROWS = -1", *work).values()
    assert [(c.status, c.mistake) for c in checks] == [
        ("error", "old-knob"),
        ("passed", "old-knob"),
    ]


def test_a_repair_of_several_statements_points_to_the_one_that_is_wrong(make_lesson):
    rubric = 'check = [{ id = "gap", probe = "[base, low, high]", points = 5 }]'
    base = "base = df.x.mean()"
    lesson = Tabular(make_lesson, rubric, base, "low = df.y.min()", "high = df.y.max()")
    wrong = "base = df.x.sum() / len(df)", "low = df.x.min()", "high = df.x.max()"
    assert lesson.losses(*wrong) == {"gap": 3}


def test_a_function_that_changes_its_input_costs_once(make_lesson):
    rest = (
        "x = df.x.to_numpy(copy=True)",
        "d = centred(x)",
        "top = x.max() * 2",
        "low = x.min() + 1",
    )
    right = "def centred(a):\n    return a - a.mean()"
    lesson = Tabular(make_lesson, values("d", "top", "low"), right, *rest)
    assert len(lesson.losses("def centred(a):\n    a -= a.mean()\n    return a", *rest)) == 1
