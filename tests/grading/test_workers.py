"""Workers fork only from a process with one thread, so each test starts an interpreter."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has workers")

START = """
import os
from autograder.grading.workers import Workers
grader, workers = os.getpid(), Workers()
"""


def printed_by(script):
    command = [sys.executable, "-c", f"{START}{script}\nworkers.close()"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


def test_work_is_done_elsewhere_and_what_is_shared_stays_here():
    script = """
seen = []
shared = workers.share(seen)
do = workers.start(lambda task: shared.append(task) or os.getpid(), 2, 2)
print(len({do(task) for task in range(4)} - {grader}), seen)
"""
    assert printed_by(script) == "2 [0, 1, 2, 3]\n"


def test_an_error_travels_both_ways():
    script = """
shared = workers.share({})
try:
    workers.start(lambda task: shared.pop(task), 2, 2)(7)
except KeyError as error:
    print(error)
"""
    assert printed_by(script) == "7\n"


def test_the_grader_does_what_a_dead_worker_left():
    script = """
do = workers.start(lambda task: task if os.getpid() == grader else os._exit(1), 2, 2)
print([do(task) for task in range(4)])
"""
    assert printed_by(script) == "[0, 1, 2, 3]\n"


def test_nothing_is_forked_beside_another_thread():
    script = """
import threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
print(workers.start(lambda task: os.getpid(), 2, 2)(0) == grader)
"""
    assert printed_by(script) == "True\n"
