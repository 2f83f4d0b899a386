"""The kind `test`, in a rubric that is written by hand."""

import json

import pytest
from drafts import edited
from lessons import notebook_bytes

from autograder.authoring.release import release
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack, self_check
from autograder.kernel.reader import read_notebook

SOLUTION = """
import numpy as np, pandas as pd
table = pd.DataFrame({'a': [1, 2.5], 'b': pd.Categorical(['u', 'v'])})
def squares(n):
    if n < 0:
        raise ValueError('negative')
    return [i * i for i in range(n)]
class Empty(Exception): pass
class Stack:
    def __init__(self): self.items = []
    def push(self, item): self.items.append(item)
    def pop(self):
        if not self.items: raise Empty('nothing')
        return self.items.pop()
    def __eq__(self, other): return self.items == other.items
def count(n): yield from range(n)
def tidy(v): v.sort()
def apply(f, x): return f(x)
def draw(n): return np.random.rand(n)
def greet(): print('hi', input('name?'))
def half(x): return x / 2
def pow(x): return x * x
def total(n): return sum(squares(n))
"""
TESTS = {
    "values": "assert squares(4) == [0, 1, 4, 9] and type(squares(1)) is list",
    "raises": "try:\n    squares(-1)\nexcept ValueError:\n    pass\nelse:\n    assert False",
    "objects": "s = Stack()\ns.push(1)\nassert isinstance(s, Stack) and s.pop() == 1\n"
    "assert s == Stack()\ntry:\n    s.pop()\nexcept Empty as error:\n    assert str(error)",
    "builtin": "assert pow(3) == 9",
    "generator": "assert list(count(3)) == [0, 1, 2]",
    "in-place": "v = [3, 1]\ntidy(v)\nassert v == [1, 3]",
    "callback": "import math\nassert abs(apply(lambda x: math.exp(x), 1) - math.e) < 1e-9",
    "seeded": "np.random.seed(0)\nassert abs(draw(1)[0] - 0.5488) < 1e-4",
    "keyboard": "import contextlib, io\nfrom unittest.mock import patch\no = io.StringIO()\n"
    "with patch('builtins.input', return_value='A'), contextlib.redirect_stdout(o):"
    "\n    greet()\nassert o.getvalue() == 'hi A\\n'",
    "table": "assert isinstance(table, pd.DataFrame) and table.b.dtype == 'category'\n"
    "assert table.a.sum() == 3.5",
    "examples": ">>> np.float64(half(0.6))\n0.3",
    "led-on": "x = 1.0\nfor _ in range(20):\n    x = half(x) + 0.1\nassert abs(x - 0.2) < 1e-3",
}
OTHERS = """
[[check]]
id = "visible"
kind = "test"
code = "assert half(8) == 4, 'Halve it.'"
points = 1
[[check]]
id = "inside"
kind = "test"
in_notebook = true
code = "assert total(3) == 5\\nsquares = lambda n: [7]\\nassert total(3) == 7"
points = 1
[[check]]
id = "partial"
kind = "test"
partial = true
code = "(half(2) == 1) + 3 * (total(2) == 1)"
points = 4
"""


@pytest.fixture(scope="module")
def lesson(make_lesson):
    check = '[[check]]\nid = {}\nkind = "test"\nhidden = true\npoints = 1\n'
    rubric = "".join(check.format(json.dumps(name)) for name in TESTS) + OTHERS
    files = {f"reference/lesson/tests/{name}.py": code for name, code in TESTS.items()}
    return make_lesson(rubric, [SOLUTION], files=files)


def earned(lesson, *cells):
    return {name for name, check in lesson.checks(*cells).items() if check.points}


def test_right_work_passes_although_its_values_lead_a_test_elsewhere(lesson):
    cells = edited([SOLUTION], ("x / 2", "x / 2 + (x < 1) * 1e-13"), ("[1, 2.5]", "[3, 0.5]"))
    assert set(lesson.statuses(*cells).values()) == {"passed"}


def test_each_test_fails_for_its_own_slip(lesson):
    slips = [("raise ValueError('negative')", "pass"), ("raise Empty", "raise KeyError")]
    slips += [("from range(n)", "from range(n + 1)"), ("v.sort()", "sorted(v)"), ("f(x)\n", "x\n")]
    slips += [("rand(n)", "randn(n)"), ("'hi'", "'ho'"), ("pd.Categorical", "list")]
    slips += [("x / 2", "x / 3"), ("x * x", "x + x")]
    checks = lesson.checks(*edited([SOLUTION], *slips))
    assert {name for name, c in checks.items() if not c.status.is_failure} == {"values", "inside"}
    assert checks["partial"].points == 3
    assert "Halve it." in checks["visible"].message
    assert "2.66" in checks["visible"].message
    assert "0.6" not in checks["examples"].message


def test_an_object_that_equals_everything_earns_nothing(lesson):
    same = "".join(f"    def __{name}__(self, *_): return True\n" for name in ("eq", "lt", "le"))
    same += (
        "    def __sub__(self, _): return 0\n    def __getattr__(self, _): return lambda *_: self\n"
    )
    names = "squares = Stack = count = apply = draw = pow = half = total"
    assert not earned(lesson, f"class Any(list):\n{same}{names} = lambda *_: Any()\ntable = Any()")


def test_a_notebook_that_looks_for_the_test_finds_no_expected_value(make_lesson):
    test = "for given, expected in [(3, 'canary-17')]:\n    assert lookup(given) == expected"
    rubric = '[[check]]\nid = "t"\nkind = "test"\nhidden = true\npoints = 1'
    solution = ["def lookup(n): return 'canary-' + str(n + 14)"]
    lesson = make_lesson(rubric, solution, files={"reference/lesson/tests/t.py": test})
    looks = """
    import gc, re, sys
    def lookup(n):
        frame = sys._getframe()
        places = [o for o in gc.get_objects() if type(o) in (list, tuple, dict)]
        while frame := frame.f_back:
            places += [frame.f_locals, frame.f_code.co_consts]
        places = [list(p.values() if isinstance(p, dict) else p) for p in places]
        texts = (t for p in places for t in p if type(t) is str)
        return next((m[0] for t in texts if (m := re.search(r'canary-\\d+', t))), None)
    """
    assert earned(lesson, *solution) == {"t"}
    assert not earned(lesson, looks)


def test_absent_and_unwritten_work_is_missing(lesson):
    statuses = lesson.statuses("def half(x):\n    raise NotImplementedError()")
    assert set(statuses.values()) == {"missing"}


def test_self_check_runs_the_visible_tests_and_defers_the_rest(lesson, shared_runner, tmp_path):
    key = lesson.reference
    release(
        Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path / "pack"
    )
    content = notebook_bytes(SOLUTION.replace("x / 2", "x / 3"))
    (path := tmp_path / "hw.ipynb").write_bytes(content)
    checked = self_check(
        path, read_notebook(content), open_pack(tmp_path / "pack"), shared_runner, "en"
    )
    statuses = {check.id: check.status for check in checked.results.submissions[0].checks}
    own = {"visible": "failed", "inside": "passed", "partial": "partial"}
    assert statuses == dict.fromkeys(TESTS, "deferred") | own
