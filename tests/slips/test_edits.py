"""Edits of a solution: each is valid Python, touches only students' work, and has its words."""

import ast
from pathlib import Path

import pytest
from lessons import notebook_bytes

from autograder.grading.slips import common_mistakes
from autograder.grading.slips.edits import edited, work_in
from autograder.grading.slips.plain import plain_edits
from autograder.kernel.reader import read_notebook
from autograder.source import parse

ROOT = Path(__file__).parents[2]


def notebook(*cells):
    return read_notebook(notebook_bytes(*cells))


def made(*cells, starter=()):
    mistakes = common_mistakes(notebook(*cells), notebook(*starter))
    return {(m.id.partition(".")[0], ast.unparse(ast.parse(m.edits[-1][1]))) for m in mistakes}


@pytest.mark.parametrize(
    ("right", "kind", "wrong"),
    [
        ("误差 = 2 * np.sqrt(a + b)", "no-root", "误差 = 2 * (a + b)"),
        ("e = (a - b).abs().mean()", "no-absolute-value", "e = (a - b).mean()"),
        ("e = sum(d) / len(d)", "sum-for-mean", "e = sum(d)"),
        ("s = x.std(axis=0)", "ddof", "s = x.std(axis=0, ddof=1)"),
        ("s = x.std(\n  axis=0)", "wrong-axis", "s = x.std(axis=1)"),
        ("s = x.sum(0)", "wrong-axis", "s = x.sum(1)"),
        ("d = np.linalg.norm(a)", "no-root", "d = np.linalg.norm(a) ** 2"),
        ("r = recall_score(y, p)", "arguments-swapped", "r = recall_score(p, y)"),
        ("s = m.score(X_test, y_test)", "training-rows", "s = m.score(X_train, y_train)"),
        ("m.fit(X_train, y_train)", "fitted-on-test", "m.fit(X_test, y_test)"),
    ],
)
def test_a_common_mistake_is_made_in_any_solution(right, kind, wrong):
    assert (kind, wrong) in made("X_train, X_test, y_train, y_test = parts", right)


def test_what_the_starter_gives_or_only_shows_is_left_alone():
    cells = ["a = np.sqrt(x)", "print(np.sqrt(x))\nplt.plot(x ** 2)"]
    assert made(*cells, starter=["a = np.sqrt( x )"]) == set()


@pytest.mark.parametrize("name", ["first-classifier", "gradient-descent", "case-forecast"])
def test_every_edit_of_a_real_solution_is_python(name):
    solution = read_notebook((ROOT / "reference" / name / "solution.ipynb").read_bytes())
    starter = read_notebook((ROOT / "assignments" / name / "starter.ipynb").read_bytes())
    sources = [new for m in common_mistakes(solution, starter) for _, new in m.edits]
    for edit in plain_edits(work_in(solution, starter)):
        sources.append(edited(solution, edit).cells[edit.changes[0].cell - 1].source)
    assert len(sources) > 10
    assert [source for source in sources if parse(source) is None] == []
