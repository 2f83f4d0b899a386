"""A notebook of nbgrader's or Otter's keeps its tests, its points and its secrets."""

import pytest
from drafts import edited, lost

from autograder.authoring.release import release
from autograder.grading.reference import Reference

SOLVED = {"solution": True}


def worth(points, **more):
    return {"grade": True, "points": points} | more


def hidden(code):
    return f"### BEGIN HIDDEN TESTS\n{code}\n### END HIDDEN TESTS"


def pack_text(lesson, out):
    key = lesson.reference
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, out)
    files = (path for path in out.rglob("*") if path.is_file() and path.suffix != ".pyz")
    return "".join(path.read_text("utf-8") for path in files)


NBGRADER = [
    "from nose.tools import assert_equal\nage = int(input('Age? '))",
    (
        "def double(v):\n    # BEGIN SOLUTION\n    return [2 * x for x in v]\n    # END SOLUTION",
        SOLVED,
    ),
    (f"some = [1, 2]\nassert_equal(double(some), [2, 4])\n{hidden('odd = [987]')}", worth(1)),
    (hidden("from key import RIGHT\nassert double(odd + some) == RIGHT"), worth(2)),
    ("### BEGIN SOLUTION\nresult = age + 1\n### END SOLUTION", SOLVED),
    ("assert result == 4  # next year", worth(0.5)),
    ("### BEGIN SOLUTION\nresult = sum(double([age]))\n### END SOLUTION", SOLVED),
    ("### AUTOTEST result", worth(3)),
    "md:## Draw it",
    ("### BEGIN SOLUTION\nprint('*' * age)\n### END SOLUTION", worth(4, solution=True)),
    "md:## Explain",
    ("md:Because of 987.", worth(5, solution=True)),
    ("md:Keep your code tidy.", {"task": True, "points": 6}),
]
ANSWERS = [
    cell if isinstance(cell, str) else cell[0] for cell in NBGRADER if "HIDDEN" not in cell[0]
]


@pytest.fixture(scope="module")
def nbgrader(new):
    return new(NBGRADER, {"work/key.py": "RIGHT = [1974, 2, 4]\n"})[1]


def test_points_carry_over(nbgrader):
    checks = nbgrader.assignment.rubric.checks
    assert [(check.kind, check.points) for check in checks] == [
        *(("test", points) for points in (1, 2, 0.5, 3)),
        *(("manual", 4), ("manual", 5), ("manual", 6)),
    ]


def test_hidden_tests_and_their_files_stay_out_of_the_pack(nbgrader, tmp_path):
    text = pack_text(nbgrader, tmp_path)
    assert "assert_equal(double(some)" in text
    assert not [secret for secret in ("987", "1974", "2 * x", "age + 1") if secret in text]


def test_each_test_runs_at_its_own_place(nbgrader):
    assert lost(nbgrader, ANSWERS) == set()
    assert lost(nbgrader, edited(ANSWERS, ("age + 1", "age"))) == {"result-test"}


def test_the_teacher_is_shown_the_cell_to_mark(nbgrader):
    check = nbgrader.checks(*ANSWERS)["task"]
    assert (check.status, check.manual) == ("review", True)
    assert "print('*' * age)" in check.answer
    untouched = edited(ANSWERS, (ANSWERS[7], "# YOUR CODE HERE\nraise NotImplementedError()"))
    assert nbgrader.checks(*untouched)["task"].status == "missing"


def test_a_written_file_is_tested_apart_and_one_that_the_test_writes_in_the_notebook(new):
    save = "def save(name, n):\n    open(name, 'w').write(str(n * 7))"
    size = "def size(name):\n    return len(open(name).read())"
    _, lesson = new(
        [
            (save, SOLVED),
            (hidden("save('n.txt', 3)\nassert open('n.txt').read() == '21'"), worth(1)),
            (size, SOLVED),
            (hidden("open('in', 'w').write('abc')\nassert size('in') == 3"), worth(1)),
        ]
    )
    assert [check.in_notebook for check in lesson.assignment.rubric.checks] == [False, True]
    assert lost(lesson, [save.replace("n * 7", "7 * n"), size]) == set()
    assert lost(lesson, [save.replace("n * 7", "n"), size]) == {"save-test"}
    assert lost(lesson, ["def save(name, n):\n    pass", size]) == {"save-test"}


def test_a_test_reads_the_students_source_from_outside_the_notebook(new):
    total = "def total(v):\n    return sum(v)"
    test = "import inspect\nassert 'for' not in inspect.getsource(total)"
    _, lesson = new([(total, SOLVED), (hidden(test), worth(1))])
    assert not lesson.assignment.rubric.checks[0].in_notebook
    assert lost(lesson, [total.replace("sum(v)", "sum(n for n in v)")]) == {"total-test"}


def question(settings, solution, *tests):
    blocks = ["raw:# BEGIN SOLUTION", solution, "raw:# END SOLUTION"]
    blocks += ["raw:# BEGIN TESTS", *tests, "raw:# END TESTS"]
    return [f"raw:# BEGIN QUESTION\n{settings}", *blocks, "raw:# END QUESTION"]


def test_otters_tests_go_by_their_output_and_its_seed(new):
    start = "import otter, numpy as np\ngrader = otter.Notebook('hw.ipynb')"
    drawn = "np.random.seed(3) # SEED\nz = np.random.rand(2) # SOLUTION"
    both = "name: q2\npoints: 5\nall_or_nothing: true"
    _, lesson = new(
        [
            start,
            *question(
                "name: q1\npoints: 3", drawn, "len(z)", "# HIDDEN\nbool(abs(z[0] - 0.5508) < 1e-4)"
            ),
            *question(both, "n = 7 # SOLUTION", "n > 0", "def test_n(n):\n    assert n == 7"),
        ]
    )
    points = {check.id: check.points for check in lesson.assignment.rubric.checks}
    assert points == {"q1": 1.5, "q1-2": 1.5, "q2": 5}
    cells = [start, "z = np.random.rand(2)\ngrader.check('q1')", "n = 7"]
    assert lost(lesson, cells) == set()
    assert lost(lesson, edited(cells, ("rand(", "randn("), ("7", "8"))) == {"q1-2", "q2"}
