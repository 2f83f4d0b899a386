from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.serve.queue import FIRST_RETRY_S, SLOW_S, FairQueue, Task


def task(student, number=1, assignment="hw"):
    return Task(Path(assignment, student, f"{number:04}"), Path("pack"), student)


def test_only_a_students_newest_upload_waits():
    queue = FairQueue(2)
    for number in (1, 3, 2):
        queue.add(task("ann", number), 0)
    assert queue.take(0).upload.name == "0003"
    assert len(queue) == 0


def test_one_student_holds_one_place_whatever_they_send():
    queue = FairQueue(2)
    for assignment in "abc":
        queue.add(task("loop", assignment=assignment), 0)
    queue.add(task("ann"), 1)
    assert [queue.take(1).student for _ in range(2)] == ["loop", "ann"]
    assert queue.take(100) is None


def test_endless_loops_in_every_place_give_way():
    queue = FairQueue(2)
    for student in ("a", "b", "ann"):
        queue.add(task(student), 0)
    assert queue.take(0) and queue.take(0) and not queue.take(0)
    assert queue.take(SLOW_S).student == "ann"


def test_whoever_took_long_waits_behind_others_but_not_for_ever():
    queue = FairQueue(1)
    queue.add(task("loop"), 0)
    queue.take(0)
    queue.finish("loop", 60, failed=False)
    for student, time_s in (("loop", 60), ("ann", 70), ("bob", 130)):
        queue.add(task(student, 2), time_s)
    order = []
    while taken := queue.take(130):
        order.append(taken.student)
        queue.finish(taken.student, 130, failed=False)
    assert order == ["ann", "loop", "bob"]


def test_a_check_that_the_server_failed_at_comes_back_later():
    queue = FairQueue(1)
    queue.add(task("ann"), 0)
    queue.take(0)
    queue.fail_running(0)
    assert queue.take(FIRST_RETRY_S / 2) is None
    assert queue.take(FIRST_RETRY_S).failures == 1


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abcdefg"), st.sampled_from("+++.!"), st.integers(0, 4))))
def test_every_newest_upload_is_checked_within_the_limits(events):
    queue, now_s, running, newest, done = FairQueue(2), 0, {}, {}, set()
    ending = [(student, ".", 1000) for student in "abcdefg" * 4]
    for number, (student, what, passed_s) in enumerate(events + ending):
        now_s += passed_s
        if what == "+":
            newest[student] = task(student, number).upload
            queue.add(task(student, number), now_s)
        elif student in running:
            queue.finish(student, now_s, failed=what == "!")
            finished = running.pop(student)
            done |= {finished} if what == "." else set()
        while taken := queue.take(now_s):
            assert taken.student not in running
            running[taken.student] = taken.upload
        assert len(running) <= 4
    assert set(newest.values()) <= done
