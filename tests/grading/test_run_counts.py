"""Which runs of a student's notebook a verdict costs. Their number decides the speed of a class."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from records import small

from autograder.grading.cache import CachingRunner
from autograder.runs import RunRequest, RunResult

RUBRIC = small.RUBRIC.replace(
    '[[check]]\nid = "error"\nprobe = "error"\n',
    '[[check]]\nid = "base"\nprobe = "base"\npoints = 1\n'
    '[[check]]\nid = "error"\nprobe = "error"\n',
)
WORK = """
base = train.sum()
centre = (base + EXTRA) / 8
error = np.abs(test - centre).mean()
flagged = EXTRA > LIMIT
"""
MISTAKES = """
[[mistake]]
id = "last-row"
title = "A row short"
message = "The last row is left out."
edits = [["train.sum()", "train[:-1].sum()"]]
[[mistake]]
id = "seven"
title = "A row not counted"
message = "There are eight rows."
edits = [["/ 8", "/ 7"]]
"""
AFTER_A_PICTURE = """
import matplotlib.pyplot as plt
plt.plot(train)
plt.savefig("train.png")
plt.imread("train.png")[50, 50]
"""
SHORT = WORK.replace("train.sum()", "train[:-1].sum()")


@pytest.fixture(scope="module")
def lesson(make_lesson):
    files = {"assignments/lesson/data/jumps.csv": small.DATA}
    starter = small.untouched(work="base = None")
    return make_lesson(RUBRIC, small.untouched(work=WORK), starter, files, MISTAKES)


@pytest.fixture
def own_runs(lesson, monkeypatch):
    requests, run = [], lesson.reference.runner.run

    def recorded(request):
        if not request.shared:
            requests.append(request)
        return run(request)

    monkeypatch.setattr(lesson.reference.runner, "run", recorded)
    return requests


def test_right_work_takes_one_run_on_each_data_and_one_for_the_experiment(lesson, own_runs):
    assert set(lesson.statuses(*small.cells(work=WORK)).values()) == {"passed"}
    assert [request.shown for request in own_runs] == [True, False, False]
    assert len({request.cells for request in own_runs}) == 1


def test_a_known_mistake_takes_one_more_run_to_find_its_cell(lesson, own_runs):
    checks = lesson.checks(*small.cells(work=SHORT, evidence="1800 → 900, error 203.1 → 90.6"))
    assert (checks["base"].mistake, checks["error"].follows) == ("last-row", "base")
    assert checks["results"].status == "passed"
    assert [bool(request.repairs) for request in own_runs] == [False, False, False, True]


def test_the_solution_does_not_stand_in_for_a_notebook_that_never_uses_the_knob(lesson):
    result = lesson.grade(*small.cells(work=WORK.replace("base + EXTRA", "base + 900")))
    assert {check.id: check.status for check in result.checks}["results"] == "review"
    assert result.experiment.results[0].before == result.experiment.results[0].after


def test_a_mistake_is_named_though_the_knob_was_typed_in_again(lesson):
    work = WORK.replace("(base + EXTRA) / 8", "(base + 900) / 7")
    assert lesson.checks(*small.cells(work=work))["error"].mistake == "seven"


@pytest.mark.parametrize("work", [WORK, AFTER_A_PICTURE + WORK])
def test_an_unknown_slip_is_followed_through_even_past_a_picture_that_is_read_back(lesson, work):
    checks = lesson.checks(*small.cells(work=work.replace("train.sum()", "train[2:].sum()")))
    assert (checks["error"].status, checks["error"].follows) == ("passed", "base")


def test_no_more_than_jobs_runs_are_under_way():
    running, most = set(), []

    class Slow:
        fingerprint = ""

        def run(self, request):
            running.add(threading.get_ident())
            most.append(len(running))
            time.sleep(0.01)
            running.remove(threading.get_ident())
            return RunResult()

    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(CachingRunner(Slow(), jobs=2).run, (RunRequest((), seed=n) for n in range(9)))
        )
    assert len(most) == 9
    assert max(most) <= 2
