"""The grading rules, on a lesson that shares nothing with the shipped course."""

import pytest

DATA = "id,kind,mass\n" + "".join(
    f"{n},{n % 2},{10 + n * 7 % 23 + n / 10:.1f}\n" for n in range(1, 21)
)
LOAD = """import numpy as np
mass = np.loadtxt('data/m.csv', delimiter=',', skiprows=1)[:, 2]
POWER = 2"""
CENTRE = "centre = mass.mean()"
SPREAD = "spread = (np.abs(mass - centre) ** POWER).mean()"
SCALE = "def scale(values):\n    return values / values.max()"
RUBRIC = """
[[knob]]
probe = "POWER"
above = 0
[[check]]
id = "centre"
probe = "centre"
points = 2
[[check]]
id = "spread"
probe = "spread"
points = 3
[[check]]
id = "scale"
probe = "scale(v)"
setup = "v = rng.uniform(1, 9, 5)"
points = 5
"""
MISTAKES = """
[[mistake]]
id = "median"
title = "Median"
message = "That is the median."
edits = [["mass.mean()", "np.median(mass)"]]
[[alternative]]
id = "sample"
edits = [["** POWER).mean()", "** POWER).sum() / 19"]]
"""
ALL_PASS = {"centre": "passed", "spread": "passed", "scale": "passed"}


@pytest.fixture(scope="module")
def lesson(make_lesson):
    starter = [
        LOAD,
        "centre = 0",
        "spread = None",
        "def scale(values):\n    raise NotImplementedError",
    ]
    files = {"assignments/lesson/data/m.csv": DATA}
    return make_lesson(RUBRIC, [LOAD, CENTRE, SPREAD, SCALE], starter, files, MISTAKES)


def right(lesson, name):
    check = next(c for c in lesson.assignment.rubric.checks if c.id == name)
    return lesson.reference.answers(check, lesson.reference.public)[0].value


@pytest.mark.parametrize(
    "cells",
    [
        [LOAD, "centre = [sum(mass[i] for i in range(20)) / 20]", SPREAD, SCALE],
        [LOAD + "\nPOWER = 3", CENTRE, SPREAD, SCALE],
        [LOAD, CENTRE, SPREAD, "POWER = 3", SCALE],
        [LOAD, CENTRE, SPREAD.replace(".mean()", ".sum() / 19"), SCALE],
        [LOAD, "1 / 0", CENTRE, SPREAD, SCALE, "centre = 'reused'"],
        [LOAD, "centre = 1", CENTRE, SPREAD, SCALE],
    ],
)
def test_right_work_passes(lesson, cells):
    assert lesson.statuses(*cells) == ALL_PASS


def test_a_pasted_number_fails_with_a_flag(lesson):
    result = lesson.grade(LOAD, CENTRE, f"spread = {right(lesson, 'spread')}", SCALE)
    assert [c.status for c in result.checks] == ["passed", "failed", "passed"]
    assert result.flags == ("fixed_values",)


def test_unclear_evidence_goes_to_review(lesson):
    masses = [float(row.split(",")[2]) for row in DATA.split()[1:]]
    typed_in = f"import numpy as np\nPOWER = 2\nmass = np.array({masses})"
    result = lesson.grade(typed_in, CENTRE, SPREAD, SCALE)
    assert [c.status for c in result.checks] == ["review", "review", "passed"]
    assert (result.flags, result.pending) == ((), 5)
    half_pasted = SPREAD.replace("centre", str(right(lesson, "centre")))
    assert lesson.statuses(LOAD, CENTRE, half_pasted, SCALE)["spread"] == "review"


def test_a_right_value_replaced_by_a_known_mistake_goes_to_review(lesson):
    assert lesson.statuses(LOAD, CENTRE, SPREAD, "centre = np.median(mass)")["centre"] == "review"


@pytest.mark.parametrize(
    ("slip", "name"), [("np.median(mass)", "median"), ("mass[1:].mean()", None)]
)
def test_one_slip_costs_once(lesson, slip, name):
    checks = lesson.checks(LOAD, f"centre = {slip}", SPREAD, SCALE)
    assert (checks["centre"].status, checks["centre"].mistake, checks["centre"].cell) == (
        "failed",
        name,
        2,
    )
    assert (checks["spread"].points, checks["spread"].follows) == (3, "centre")


def test_a_second_slip_is_charged(lesson):
    statuses = lesson.statuses(LOAD, "centre = mass[1:].mean()", SPREAD + " + 1", SCALE)
    assert statuses == ALL_PASS | {"centre": "failed", "spread": "failed"}


def test_no_credit_follows_from_an_unattempted_step(lesson):
    statuses = lesson.statuses(LOAD, "centre = 0", SPREAD, SCALE)
    assert statuses == ALL_PASS | {"centre": "missing", "spread": "failed"}


@pytest.mark.parametrize(
    ("cells", "check", "name"),
    [
        (["md:centre = mass.mean()"], "centre", "in-markdown"),
        (["centre = mass.mean（）"], "centre", "full-width"),
        ([SPREAD, CENTRE], "spread", "out-of-order"),
        (
            ["def scale(values):\n    raise NotImplementedError\n    return values / values.max()"],
            "scale",
            "stub",
        ),
        (["centre = np.random.choice(mass, 9).mean()"], "centre", "unstable"),
        (["centre = round(mass.mean(), 0)"], "centre", "rounded"),
    ],
)
def test_common_slips_are_named_without_being_declared(lesson, cells, check, name):
    result = lesson.checks(LOAD, *cells)[check]
    assert (result.points, result.mistake) == (0, name)


def test_an_error_is_traced_to_its_first_cell(lesson):
    checks = lesson.checks(LOAD, "centre = mas.mean()", SPREAD, SCALE)
    assert [(c.status, c.cell) for c in checks.values()] == [
        ("error", 2),
        ("passed", 2),
        ("passed", 4),
    ]
    assert checks["spread"].follows == "centre"


def test_a_library_that_the_grader_lacks_is_no_zero(lesson):
    result = lesson.grade(
        LOAD, "import not_installed\ncentre = not_installed.mean(mass)", SPREAD, SCALE
    )
    assert [c.status for c in result.checks] == ["review", "review", "passed"]
    assert "missing_library" in result.flags


def test_the_starter_and_another_assignment_are_named(lesson):
    starter = lesson.grade(*(cell.source for cell in lesson.assignment.starter.cells))
    assert ({c.status for c in starter.checks}, starter.flags) == (
        {"missing"},
        ("untouched_starter",),
    )
    assert lesson.grade("words = 'a b'.split()").flags == ("other_assignment",)


def test_nothing_of_the_hidden_run_is_in_the_result(lesson):
    hidden = lesson.reference.answers(lesson.assignment.rubric.checks[0], lesson.reference.varied)[
        0
    ]
    leak = f"if mass.mean() != {right(lesson, 'centre')}:\n    raise ValueError(mass.mean())\n"
    result = lesson.grade(LOAD, leak + CENTRE + "\nprint(mass.mean())", SPREAD, SCALE)
    assert result.checks[0].status == "review"
    assert f"{hidden.value:.2f}"[:-1] not in result.model_dump_json()


SECTIONS = """
[hidden]
variables = ["x"]
[[check]]
id = "first"
probe = "theta"
section = ["Part 1"]
points = 1
[[check]]
id = "second"
probe = "theta"
section = ["Part 10"]
points = 1
"""
MAKE = "import numpy as np\nx = np.random.default_rng(42).uniform(0, 9, 30)"
FIRST, SECOND = "# the average of the sample\ntheta = ", "# now how widely it spreads\ntheta = "


@pytest.fixture(scope="module")
def reused(make_lesson):
    def cells(first, second):
        return [MAKE, "md:## Part 1", FIRST + first, "md:## Part 10", SECOND + second]

    return make_lesson(SECTIONS, cells("x.mean()", "x.std()"), cells("None", "None"))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["md:# PART 1", "theta = x.mean()", "md:# part 10：", "theta = x.std()"],
            ["passed", "passed"],
        ),
        (
            ["md:# Part 1", "theta = x.std()", "md:# Part 10", "theta = x.mean()"],
            ["failed", "failed"],
        ),
        (["md:# Part 1", "theta = x.std()", "md:# Part 10", "print(theta)"], ["failed", "missing"]),
        ([FIRST + "x.mean()", MAKE, SECOND + "x.std()"], ["passed", "passed"]),
        (["theta = np.sum(x) / len(x)"], ["passed", "failed"]),
    ],
)
def test_a_reused_name_counts_only_in_its_section(reused, cells, expected):
    assert list(reused.statuses(MAKE, *cells).values()) == expected


USES = """
hidden.variables = ["x"]
check = [
  { id = "low", probe = "low", points = 1 },
  { id = "high", probe = "high", points = 1 },
  { id = "function", probe = "spread(v)", setup = "v = rng.uniform(0, 9, 15)", points = 1 },
]
"""


def test_a_faulty_function_costs_once_however_often_it_is_used(make_lesson):
    define, use = "def spread(v):\n    return v.std()", "low, high = spread(x[:15]), spread(x[15:])"
    lesson = make_lesson(USES, [MAKE, define, use])
    faulty = define + " + v.min()"
    assert list(lesson.statuses(MAKE, faulty, use).values()) == ["passed", "passed", "failed"]
    misused = use.replace("x[15:]", "x")
    assert list(lesson.statuses(MAKE, faulty, misused).values()) == ["passed", "failed", "failed"]


def test_a_knobs_old_value_typed_into_two_answers_costs_once(make_lesson):
    rubric = RUBRIC + '[[check]]\nid = "moment"\nprobe = "moment"\npoints = 1'
    moment = "moment = (mass ** POWER).mean()"
    files = {"assignments/lesson/data/m.csv": DATA}
    lesson = make_lesson(rubric, [LOAD, CENTRE, SPREAD, SCALE, moment], [LOAD], files)
    start = [LOAD + "\nPOWER = 3", CENTRE, SPREAD.replace("POWER", "2"), SCALE]
    checks = lesson.checks(*start, moment.replace("POWER", "2"))
    assert (checks["spread"].status, checks["moment"].status) == ("failed", "passed")
    assert checks["moment"].follows == "spread"
    pasted = lesson.statuses(*start, f"moment = {right(lesson, 'moment')}")
    assert pasted["moment"] == "failed"
