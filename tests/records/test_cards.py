"""What a student is told to fix first, from real runs of the small lesson, in Chromium."""

import pytest
from browser import chromium, tab  # noqa: F401
from lessons import notebook_bytes
from records.small import BLANK, DATA, LOAD, RUBRIC, cells

from autograder.authoring.release import release
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack
from autograder.grading.submission import grade_trial, header_for
from autograder.grading.transcript import transcript_of
from autograder.grading.trial import Trial
from autograder.kernel.reader import read_notebook
from autograder.render import notebook_html, student_page
from autograder.results import Flag, SubmissionResult

# ruff: noqa: F811

CHECKS = """
[[check]]
id = "spread"
points = 2
probe = "[round(found, 6) for found in [mae(truth, guess)]]"
setup = "truth, guess = rng.uniform(1, 9, (2, 8))"
hint = "Take absolute values."
"""
FUNCTION = "def mae(truth, guess):\n    errors = truth - guess\n    return np.mean(np.abs(errors))"
USE = """
error = mae(test, np.append(train, EXTRA).mean()) + 0
flagged = [name for name, jump in [("extra", EXTRA)] if jump > LIMIT]
"""


def work(function=FUNCTION, use=USE, extra="900", **options):
    """The function is cell 3, and its use cell 4."""
    load, knobs, use, record = cells(extra, work=use, **options)
    return [load, knobs, function, use, record]


@pytest.fixture(scope="module")
def keys(make_lesson, tmp_path_factory):
    solution = [*work(extra="1800")[:-1], BLANK]
    starter = [*solution[:2], "def mae(truth, guess):\n    ...", "error = ...", BLANK]
    files = {"assignments/lesson/data/jumps.csv": DATA}
    graded = make_lesson(RUBRIC + CHECKS, solution, starter, files).reference
    root = tmp_path_factory.mktemp("student")
    release(Reference(graded.solution, graded.runner, root / "work", practice=True), {}, root / "p")
    return {"grading": graded, "self-check": open_pack(root / "p")}


@pytest.fixture
def report(keys, shared_runner, tab, tmp_path):
    def opened(notebook, mode="grading"):
        key, graded = keys[mode], keys["grading"]
        notebook = read_notebook(notebook_bytes(*notebook))
        trial = Trial(key.assignment, key, graded.runner, notebook, graded.workspace)
        blank = SubmissionResult(student="s", file="s", status="graded", score=0, max_score=0)
        result = grade_trial(trial, blank, "en")
        header = header_for(key.assignment, key.mistakes, shared_runner, "en")
        html = student_page(result, header, notebook_html(transcript_of(trial), "en"))
        page = tab.show(html, tmp_path / "report.html")
        return result, page.locator("#fix-first :is(li, .notice)").all_inner_texts()

    return opened


@pytest.mark.parametrize("mode", ["grading", "self-check"])
def test_one_error_is_one_card_with_the_line_that_raised(report, mode):
    _, (card,) = report(work(FUNCTION.replace("abs(errors)", "abs(eror)")), mode)
    assert "cell 3, line 3" in card
    assert "return np.mean(np.abs(eror))" in card
    assert "NameError" in card
    assert "Take absolute values" not in card


def test_the_error_comes_before_the_value_that_it_left_half_made(report):
    use = "error = 0.0\nfor jump in test:\n    error += mae(jump, train[70])\nflagged = []"
    _, (card, *_) = report(work(use=use))
    assert "cell 4, line 3" in card
    assert "IndexError" in card


def test_an_error_in_a_right_function_is_traced_to_the_line_that_misused_it(report):
    use = USE.replace("mae(test, ", "mae(\n    list(map(str, test)), ")
    _, (card,) = report(work(use=use))
    assert "it comes from cell 4, line 1" in card


def test_an_import_that_is_missing_here_costs_nothing_and_gives_no_false_reason(report):
    notebook = work()
    notebook[0] = "import not_installed_anywhere\n" + LOAD
    result, cards = report(notebook)
    assert (result.score, cards) == (result.max_score, [])
    assert not [note for note in result.notes if "NameError" in note.message]


def test_work_in_progress_leads_to_the_next_unwritten_cell(report):
    notebook = [*work(use="error = ...", extra="1800")[:-1], BLANK]
    _, (first, experiment) = report(notebook, "self-check")
    assert "The code in cell 4 is not written yet." in first
    assert "The experiment has not been done." in experiment


def test_a_record_of_code_that_is_not_written_is_no_card_of_its_own(report):
    _, (card,) = report(work(use="error = ..."))
    assert "The code in cell 4 is not written yet." in card


def test_self_check_gives_no_factor_from_which_the_answer_follows(report):
    result, (card,) = report(work(FUNCTION.replace("np.mean", "np.sum")), "self-check")
    assert "cell 3" in card
    assert not [check for check in result.checks if " times " in check.message]


def test_a_restored_knob_is_a_card_although_no_point_is_lost(report):
    _, (card,) = report(work(extra="1800"))
    assert "hand in with 900 in place" in card
    assert "undecided because of this: 3" in card


@pytest.mark.parametrize(
    ("mode", "want"), [("grading", ["passed", "failed"]), ("self-check", ["deferred", "deferred"])]
)
def test_a_forbidden_value_excuses_only_what_it_changes_in_the_solution(report, mode, want):
    function = FUNCTION.replace("truth - guess", "truth - guess + (EXTRA < 0) * (len(truth) > 2)")
    result, _ = report(work(function, extra="-5"), mode)
    statuses = {check.id: check.status for check in result.checks}
    assert [statuses["error"], statuses["spread"]] == want


def test_a_function_with_no_return_is_told_so_and_no_probe_is_shown(report):
    result, (card,) = report(work(FUNCTION.replace("return ", "")))
    assert "mae has no return" in card
    assert not [check for check in result.checks if "round(" in check.message]


@pytest.mark.parametrize("prose", [[BLANK], []], ids=["unfilled", "deleted"])
def test_full_code_with_no_prose_was_attempted(report, prose):
    result, (card,) = report([*work(extra="1800")[:-1], *prose])
    assert "The experiment has not been done." in card
    assert Flag.NOT_ATTEMPTED not in result.flags


def test_a_formula_that_a_cell_displays_is_shown_as_maths(report, tab):
    report([*work(), "from IPython.display import Math, display\ndisplay(Math(r'\\frac{a}{b}'))"])
    assert tab.page.locator("#cell-6 mfrac").is_visible()


@pytest.mark.parametrize(
    ("function", "line"),
    [
        (FUNCTION.replace("np.mean", "np.sum"), 3),
        (FUNCTION.replace("truth - guess", "truth + guess"), 2),
        ('def mae(truth, guess):\n    """Its size."""\n    return np.mean(truth - guess)', 3),
        (FUNCTION.replace("errors", "misses").replace("np.mean", "np.sum"), 1),
        (FUNCTION.replace("np.abs(errors)", "\n        np.square(errors),\n    "), 4),
    ],
    ids=["second statement", "first statement", "only statement", "several differ", "long one"],
)
def test_a_slip_inside_a_function_points_to_the_one_line_that_can_hold_it(report, function, line):
    _, (card, *_) = report(work(function))
    assert f"cell 3, line {line}" in card
    assert function.split("\n")[line - 1].strip() in card
