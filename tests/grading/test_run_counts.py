"""Which runs of a student's notebook a verdict costs. Their number decides the speed of a class."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from records import small

from autograder.grading.cache import CachingRunner
from autograder.runs import Probe, RunRequest, RunResult

GIVEN = "np.abs(test - centre).mean()"
RUBRIC = small.RUBRIC.replace(
    '[[check]]\nid = "error"\nprobe = "error"\n',
    '[[check]]\nid = "base"\nprobe = "base"\npoints = 1\n'
    f'[[check]]\nid = "error"\nprobe = "error"\ngiven = "{GIVEN}"\n',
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


def test_right_work_takes_two_runs_and_no_given(lesson, own_runs):
    assert set(lesson.statuses(*small.cells(work=WORK)).values()) == {"passed"}
    assert [request.shown for request in own_runs] == [True, False]
    assert not any(Probe(GIVEN) in request.probes for request in own_runs)


def test_a_known_mistake_that_explains_the_record_takes_no_further_run(lesson, own_runs):
    checks = lesson.checks(*small.cells(work=SHORT, evidence="1800 → 900, error 203.1 → 90.6"))
    assert (checks["base"].mistake, checks["error"].follows) == ("last-row", "base")
    assert (checks["results"].status, checks["results"].follows) == ("passed", "base")
    assert len(own_runs) == 2


def test_a_record_that_the_mistake_does_not_explain_is_held_against_the_notebook(lesson, own_runs):
    checks = lesson.checks(*small.cells(work=SHORT, evidence="1800 → 900, error 311.7 → 55.3"))
    assert checks["results"].status == "failed"
    assert any(request.pins for request in own_runs)


def test_an_unknown_slip_is_followed_through_by_its_given(lesson, own_runs):
    checks = lesson.checks(*small.cells(work=WORK.replace("train.sum()", "train[2:].sum()")))
    assert (checks["error"].status, checks["error"].follows) == ("passed", "base")
    assert any(Probe(GIVEN) in request.probes for request in own_runs)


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
