"""The predict-before-change record, on real kernels."""

import re
from pathlib import Path

import pytest
from lessons import Lesson, notebook_bytes, write_lesson
from records.small import BLANK, DATA, EVIDENCE, LOAD, RUBRIC, WORK, cells, untouched

from autograder.grading.submission import grade_trial
from autograder.grading.trial import Trial
from autograder.kernel.reader import read_notebook
from autograder.results import SubmissionResult

LIMIT_RAISED = {"prediction": "it will pass", "evidence": "350 → 2000, and it is no longer flagged"}
SUMMED = WORK.replace("mean()).mean()", "mean()).sum()")
TRIED = "tried = np.abs(test - np.append(train, 900).mean()).mean()\nprint(f'{tried:.2f}')"
PRINTS = f"{WORK}print('lucky number', EXTRA // 7)"
NO_CHANGE = ("change", "values", "results")

CORRECT = {
    "edited in place": cells(),
    "assigned later and recomputed": [*cells("1800"), "EXTRA = 900\n" + WORK],
    "assigned later and rerun by hand": [*cells("1800"), "EXTRA = 900"],
    "a knob that moves no number": cells("1800", "2000", **LIMIT_RAISED),
    "the same, assigned later": [*cells("1800", **LIMIT_RAISED), "LIMIT = 2000"],
    "a number for a prediction": cells(prediction="120"),
    "a wrong prediction": cells(prediction="the error will double"),
    "a prediction in a comment": cells("900  # I expect a smaller error", prediction=""),
    "a difference": cells(evidence="1800 → 900: the error fell by 112.5"),
    "a ratio": cells(evidence="1800 → 900: the error was 1.97 times as large before"),
    "a printed figure that the rubric does not list": cells(
        work=PRINTS, evidence=f"{EVIDENCE}, lucky number 257 → 128"
    ),
    "a tripped assert": cells("300", evidence="1800 → 300, error 228.02 → 40.52, the assert fails"),
}
FLAWED = {
    "nothing done": (untouched(), dict.fromkeys((*NO_CHANGE, "prediction", "order"), "missing")),
    "no knob changed": (cells("1800", evidence="error 228"), dict.fromkeys(NO_CHANGE, "failed")),
    "never run": (
        cells("1800", evidence="1800 → 900, error 228.0 → 99.9"),
        dict.fromkeys(NO_CHANGE, "failed"),
    ),
    "restored afterwards": (cells("1800"), dict.fromkeys(NO_CHANGE, "review")),
    "set back in a cell": ([*cells("1800"), "EXTRA = 900", "EXTRA = 1800"], {"change": "review"}),
    "a printed figure the wrong way round": (
        cells(work=PRINTS, evidence=f"{EVIDENCE}, lucky number 128 → 257"),
        {"results": "review"},
    ),
    "two knobs": (cells("900", "400"), {"change": "failed"}),
    "a forbidden value costs once": (
        cells("0", evidence="1800 → 0, error 228.0 → 3.02"),
        {"change": "failed"},
    ),
    "a forbidden value excuses no slip": (
        cells("0", evidence="1800 → 0, error 456.04 → 6.04", work=SUMMED),
        {"change": "failed", "error": "failed"},
    ),
    "no prediction": (cells(prediction=""), {"prediction": "failed"}),
    "a swapped pair": (cells(evidence="1800 → 900, error 115.5 → 228.0"), {"results": "review"}),
    "an assert that did not trip": (
        cells(evidence="1800 → 900, error 228.0 → 115.5, the assert fails"),
        {"results": "review"},
    ),
    "swapped values": (
        cells(evidence="it is 1800 now (was 900), error 228.0 → 115.5"),
        {"values": "review"},
    ),
    "a value typed into a new cell": ([*cells("1800"), TRIED], {}),
    "a value typed in, and named before the old one": (
        [*cells("1800", evidence="tried 900 (was 1800): error 228.0 → 115.5"), TRIED],
        {},
    ),
    "a restored knob, and a record that gives each run in turn": (
        cells("1800", evidence="With 1800 the error was 228.0. With 900 it is 115.5."),
        dict.fromkeys(NO_CHANGE, "review"),
    ),
    "a restored knob, and values that are spelled out": (
        cells("1800", evidence="从一千八改成九百，误差 228.0 → 115.5"),
        dict.fromkeys(NO_CHANGE, "review"),
    ),
    "a value typed in, and its result too": (
        [*cells("1800"), "print(900, 'gives 115.52')"],
        dict.fromkeys(NO_CHANGE, "review"),
    ),
    "a value typed in, with another test set": (
        [*cells("1800"), TRIED.replace("(test", "(test[:1]")],
        dict.fromkeys(NO_CHANGE, "review"),
    ),
    "no evidence": (cells(evidence=""), {"values": "failed", "results": "failed"}),
    "another value": (cells(evidence="1800 → 700, error 228.0 → 115.5"), {"values": "failed"}),
    "another value's real results": (cells("300"), {"values": "failed", "results": "review"}),
    "invented": (cells(evidence="1800 → 900, error 251.3 → 140.6"), {"results": "failed"}),
    "half invented": (cells(evidence="1800 → 900, error 228.0 → 140.6"), {"results": "review"}),
    "too precise": (cells(evidence="1800 → 900, error 228.02 → 115.59"), {"results": "review"}),
    "only the old result": (cells(evidence="1800 → 900, error 228.0"), {"results": "review"}),
    "a plot": (cells(evidence="1800 → 900, see the plot"), {"results": "review"}),
    "a slip in the code costs once": (
        cells(evidence="1800 → 900, error 456.04 → 231.04", work=SUMMED),
        {"error": "failed"},
    ),
    "a model that agrees with the reference only after the change": (
        cells(evidence="1800 → 900, error 200 → 115.5", work=WORK + "error = min(error, 200)"),
        {},
    ),
    "code that ignores the knob": (
        [*cells("1800", work=WORK.replace("train, EXTRA", "train, 1800")), "EXTRA = 900"],
        {"results": "review"},
    ),
    "the test set changed too": (
        [*cells("1800"), "EXTRA = 900\ntest = test[::-1] + [1, -1]\n" + WORK],
        {"change": "failed"},
    ),
}


def graded(lesson, notebook, key=None):
    key = key or lesson.reference
    notebook = read_notebook(notebook_bytes(*notebook))
    trial = Trial(
        key.assignment, key, lesson.reference.runner, notebook, lesson.reference.workspace
    )
    blank = SubmissionResult(student="s", file="s", status="graded", score=0, max_score=0)
    return grade_trial(trial, blank, "en")


def not_passed(result):
    return {check.id: check.status for check in result.checks if check.status != "passed"}


@pytest.mark.parametrize("notebook", CORRECT.values(), ids=CORRECT)
def test_correct_work_earns_everything(lesson, notebook):
    assert not_passed(graded(lesson, notebook)) == {}


@pytest.mark.parametrize(("notebook", "want"), FLAWED.values(), ids=FLAWED)
def test_flawed_work(lesson, notebook, want):
    assert not_passed(graded(lesson, notebook)) == want


@pytest.mark.parametrize(
    "name",
    ["edited in place", "the same, assigned later", "invented", "restored afterwards", "two knobs"],
)
def test_self_check_needs_no_reference(lesson, pack, name):
    notebook, want = FLAWED.get(name) or (CORRECT[name], {})
    assert not_passed(graded(lesson, notebook, pack)) == want


def test_results_are_shown_before_and_after(lesson):
    shown = graded(lesson, cells()).experiment
    assert (shown.knob.before_number, shown.knob.after_number) == (1800, 900)
    error = shown.results[0]
    assert (error.before_number, error.after_number) == pytest.approx((228.01875, 115.51875))
    assert [x for x, _ in error.curve] == [450, 900, 1800, 3600, 7200]
    assert dict(error.curve)[3600] == pytest.approx(453.01875)


def test_the_lessons_curve_gives_no_answer_away(lesson, pack):
    for result in graded(lesson, cells(work=SUMMED)), graded(lesson, cells(), pack):
        assert [row.curve for row in result.experiment.results] == [(), ()]


@pytest.mark.parametrize("page", ["experiment.md", "zh/experiment.md"])
def test_the_manuals_example_earns_what_it_says(make_lesson, page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    code, blank, rubric, record = re.findall(r"```\w+\n(.*?)```", text, re.DOTALL)
    given = [code, f"md:{blank}"]
    example = make_lesson(rubric.removeprefix("format = 1"), given, given)
    changed = code.replace("= 0.1", "= 0.05")
    assert example.grade(changed, f"md:{record}").score == 10
    untrue = record.replace("rose", "fell").replace("升到", "降到")
    assert example.grade(changed, f"md:{untrue}").pending == 4


@pytest.mark.parametrize(
    "form",
    [
        BLANK + "\n\n## Notes",
        "md:Evidence: 【填写】\n\nPrediction: 【填写】",
        "md:# My own notebook",
    ],
    ids=["starter", "handout", "no form"],
)
def test_a_record_without_its_labels_goes_to_the_teacher(lesson, form):
    loose = "md:I expect less error.\n\nEXTRA went from 1800 to 900, error 228.0 → 115.5."
    doubted = not_passed(graded(lesson, [*cells()[:-1], form, loose]))
    assert set(doubted.values()) == {"review"}
    assert {"values", "results"} <= doubted.keys()


def test_a_knob_whose_value_is_a_word_is_graded_and_has_no_place_on_a_chart(runner, tmp_path):
    rubric = RUBRIC.replace('probe = "LIMIT"', 'probe = "HOW"')
    work = "error = getattr(np, HOW)(np.abs(np.append(train, EXTRA) - test[0]))\nflagged = []"

    def notebook(how, record):
        return [LOAD, f"EXTRA = 1800\nHOW = {how!r}", work, record]

    files = {"assignments/lesson/data/jumps.csv": DATA}
    folder = write_lesson(tmp_path, rubric, notebook("mean", BLANK), notebook("mean", BLANK), files)
    record = "md:- Prediction: less\n- Evidence: 'mean' → 'median', error 230.3 → 33.4"
    result = Lesson(folder, runner, tmp_path / "work").grade(*notebook("median", record))
    assert {check.status for check in result.checks} == {"passed"}
    assert result.experiment.knob.after_number is None
