"""The markup of nbgrader, of both of Otter's formats, and of plain handouts."""

import json
import random

import pytest
from drafts import teachers_notebook

from autograder.authoring.draft.markers import CODE_STUB
from autograder.authoring.draft.markup import Question, TeachersTest, read_markup
from autograder.authoring.draft.points import points_of_tests, shares
from autograder.errors import UserError
from autograder.kernel.reader import read_notebook


def markup_of(*cells):
    document = teachers_notebook(*cells)
    notebook = read_notebook(json.dumps(document).encode())
    return read_markup(notebook, [cell["metadata"] for cell in document["cells"]])


def test_otter_blocks_and_line_markers():
    markup = markup_of(
        "raw:# BEGIN QUESTION\nname: q1\npoints: [1, 2]",
        "raw:# BEGIN SOLUTION",
        "t = 1 # SOLUTION NO PROMPT\nseed(1) # SEED\nr = f(t,\n      2) # SOLUTION\nr",
        '# BEGIN SOLUTION NO PROMPT\na = 1\n# END SOLUTION\n""" # BEGIN PROMPT\na = ...\n'
        '"""; # END PROMPT',
        "raw:# END SOLUTION",
        "md:```otter\n# BEGIN TESTS\n```",
        "# HIDDEN\nr == 3",
        '""" # BEGIN TEST CONFIG\nfailure_message: Look again.\n""" # END TEST CONFIG\nr > 0',
        "raw:# END TESTS",
        "raw:# END QUESTION",
    )
    assert markup.starter == {3: "r = ...\nr", 4: "a = ..."}
    assert markup.solved == {3, 4}
    assert [(t.code, t.visible, t.hint) for t in markup.tests] == [
        ("r == 3", "", ""),
        ("r > 0", "r > 0", "Look again."),
    ]
    assert points_of_tests(markup.questions[0]) == [1, 2]
    assert "seed(1)" in markup.seeding


OLD_QUESTION = "md:Why?\n```\nBEGIN QUESTION\nname: q\npoints: 2\nmanual: true\n```"


@pytest.mark.parametrize(
    "cells",
    [
        ["# IGNORE\nSECRET"],
        ["## Ignore ##\nSECRET"],
        ["md:# ignore\nSECRET"],
        ["raw:# IGNORE - staff\nSECRET"],
        ["# ignore this cell\nSECRET", "raw:# BEGIN QUESTION\nname: q", "raw:# END QUESTION"],
        ["a = 1\nSECRET = 2 # IGNORE"],
        ["md:Text\n# BEGIN IGNORE\nSECRET\n# END IGNORE"],
        ["a = SECRET # SOLUTION: note"],
        ["a = 1 # SOLUTION: SECRET"],
        ["# SECRET # SOLUTION NO PROMPT\na = 1"],
        ["for SECRET in b: # SOLUTION\n    a = SECRET"],
        ["a = f(1,\n  SECRET) # SOLUTION"],
        ["a = [\n  ### BEGIN SOLUTION\n  SECRET\n  ### END SOLUTION\n]"],
        ["md:```otter\n# BEGIN SOLUTION\n```\nSECRET\n```otter\n# END SOLUTION\n```\nNext"],
        ["md:```\nBEGIN ASSIGNMENT\nseed: SECRET\n```"],
        [OLD_QUESTION, "md:**SOLUTION:** SECRET"],
        [OLD_QUESTION, "a = 1 # SOLUTION", "## Test ##\na", "# HIDDEN TEST\na == SECRET"],
        [("md:SECRET", {"solution": True})],
        [("SECRET = 1", {"solution": True})],
        [("md:Task\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===", {"task": True})],
        [("### HASHED AUTOTEST f(SECRET)", {"grade": True})],
        ["### START CODE HERE ### (1 line)\na = SECRET\n### END CODE HERE ###\nprint(a)"],
        ["def f(x):\n    # YOUR CODE HERE\n    return SECRET\n\nb = f(1)"],
        ["a = SECRET  # your code here"],
        ["# SOLUTION\na = SECRET"],
        ["def f():\n    ### SOLUTION\n    return SECRET\n    ### END SOLUTION"],
        ["md:<!--\nBEGIN QUESTION\nname: q\n-->", "a = 1 # SOLUTION", "# HIDDEN TEST\na == SECRET"],
        ["# 请在此处编写代码\na = SECRET\n# 代码结束"],
        ["%%writefile m.py\ndef f():\n    return SECRET # SOLUTION"],
    ],
    ids=str,
)
def test_no_secret_stays_in_the_starter(cells):
    markup = markup_of(*cells)
    assert "SECRET" not in str([markup.starter, [test.visible for test in markup.tests]])


def test_what_is_no_secret_stays():
    cells = [
        "# Ignore the warnings\nimport os",
        "def f(x):\n    # YOUR CODE HERE\n    return 1\nb = 2",
    ]
    stub = CODE_STUB.replace("\n", "\n    ")
    assert markup_of(*cells).starter == {1: cells[0], 2: f"def f(x):\n    {stub}\nb = 2"}


def test_an_ignored_cell_leaves_its_generator_without_the_seed():
    markup = markup_of("# IGNORE\nrng = np.random.default_rng(5)\nkey = 1")
    assert markup.starter == {1: "rng = np.random.default_rng()"}


def test_the_older_format_ends_a_question_at_the_first_cell_that_is_no_test():
    question = "md:Add.\n```\nBEGIN QUESTION\nname: q\n```"
    markup = markup_of(question, "a = 1 # SOLUTION", "# TEST\na", "md:More", "# test it\nb = a")
    assert [(q.cells, len(q.tests)) for q in markup.questions] == [([2, 3], 1)]
    assert markup.starter == {1: "Add.\n", 2: "a = ...", 4: "More", 5: "# test it\nb = a"}


def test_a_seed_variable_is_the_students_in_the_starter_and_the_graders_in_tests():
    settings = "seed:\n  variable: s\n  autograder_value: 42\n  student_value: 7"
    markup = markup_of(f"raw:# ASSIGNMENT CONFIG\n{settings}", "s = 42")
    assert (markup.starter, markup.seeding) == ({2: "s = 7"}, "s = 42")


@pytest.mark.parametrize(
    "line", ["! pip install x", "!./fetch.sh", "names = !ls", "if x:\n    %matplotlib inline "]
)
def test_a_marked_line_is_taken_out_beside_a_shell_command(line):
    assert markup_of(f"{line}\nr = f(2) # SOLUTION").starter == {1: f"{line}\nr = ..."}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["t = %timeit -o f(2)\nr = f(2) # SOLUTION"], r"Cell 1.*# SOLUTION"),
        (["a = 1", "### BEGIN SOLUTION\nb = 2"], r"Cell 2.*BEGIN SOLUTION"),
        (["# BEGIN IGNORE\nb = 2"], r"Cell 1.*BEGIN IGNORE"),
        (["raw:# END TESTS"], r"Cell 1.*END TESTS"),
        (["raw:# BEGIN QUESTION\npoints: many", "raw:# END QUESTION"], r"Cell 1.*points"),
    ],
)
def test_markup_that_cannot_be_followed_is_refused(cells, cause):
    with pytest.raises(UserError, match=cause):
        markup_of(*cells)


@pytest.mark.parametrize(
    ("total", "stated", "points"),
    [
        (None, [None, None], [0.5, 0.5]),
        (6, [1, None, None], [1, 2.5, 2.5]),
        (None, [2, None], [2, 0]),
        (None, [0, None], [0, 1]),
        (None, [0, 0], [0, 0]),
        ({"each": 2}, [None, None], [2, 2]),
        (4, [1, 1], [2, 2]),
    ],
)
def test_otters_points_for_each_test(total, stated, points):
    question = Question("q", total, tests=[TeachersTest(1, "", "", points=n) for n in stated])
    assert (points_of_tests(question), question.total) == (points, sum(points))


def test_shares_add_up_exactly():
    rng = random.Random(0)
    for _ in range(200):
        total, count = rng.randint(1, 40) / 4, rng.randint(1, 13)
        assert round(sum(shares(total, [rng.randint(0, 3) for _ in range(count)])), 9) == total
