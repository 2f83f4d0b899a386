"""Every loop here is bounded, so that a broken limit fails a test and harms nothing."""

import os
import shutil
import subprocess
import sys
import time

import pytest
from kernel.support import (
    SPIN_AND_FORK,
    X,
    endings,
    is_gone,
    last_x,
    linux_only,
    request,
    wait_until,
)

from autograder.errors import GraderError
from autograder.kernel import client
from autograder.runs import Event
from autograder.sandbox.meter import Meter

pytestmark = linux_only

START = f"""{SPIN_AND_FORK}
import ctypes, mmap, os, signal, subprocess, threading, time
def wait(count):
    for _ in range(count): os.wait()
def hold(megabytes):
    block = b"x" * (megabytes << 20)
    time.sleep(0.4)
def hold_without_first_thread():
    threading.Thread(target=lambda: (time.sleep(0.05), hold(60), os._exit(0))).start()
    ctypes.CDLL(None).syscall(60 if os.uname().machine == "x86_64" else 93, 0)
def deleted(name):
    file = open(name, "w+b")
    os.unlink(name)
    file.write(bytes(3 << 20))
    file.flush()
    return file
x = 1"""

CASES = {
    "loop": ("spin(0.5)", "cpu_limit", {"cell_cpu_s": 0.2}),
    "busy children": ("fork(3, lambda: spin(0.2)); wait(3)", "cpu_limit", {"cell_cpu_s": 0.3}),
    "short-lived children": (
        "for _ in range(30): fork(1, lambda: spin(0.015)); wait(1)",
        "cpu_limit",
        {"cell_cpu_s": 0.2},
    ),
    "sleep": ("time.sleep(0.8)", "idle_limit", {"cell_idle_s": 0.2}),
    "shell sleep": ("!sleep 0.8", "idle_limit", {"cell_idle_s": 0.2}),
    "one allocation": ("hold(150)", "memory_limit", {"memory_mb": 100}),
    "growing list": (
        "heap = []\nfor _ in range(150_000): heap.append(b'x' * 1000 + bytes(1))",
        "memory_limit",
        {"memory_mb": 100},
    ),
    "memory in children": (
        "fork(4, lambda: hold(60)); wait(4)",
        "memory_limit",
        {"memory_mb": 100},
    ),
    "memory behind a dead thread": (
        "fork(4, hold_without_first_thread); wait(4)",
        "memory_limit",
        {"memory_mb": 100},
    ),
    "one file": ("open('a', 'wb').write(bytes(20 << 20))", "disk_limit", {"disk_mb": 8}),
    "several files": (
        "for n in range(20): open(f'{n}', 'wb').write(bytes(1 << 20)); time.sleep(0.002)",
        "disk_limit",
        {"disk_mb": 8},
    ),
    "empty files": (
        "for n in range(1000): open(f'{n}', 'w').close()",
        "disk_limit",
        {"disk_mb": 1},
    ),
    "deleted files": (
        "kept = [deleted('a') for _ in range(6)]; time.sleep(0.05)",
        "disk_limit",
        {"disk_mb": 8},
    ),
    "processes": ("fork(12, lambda: time.sleep(0.4)); wait(12)", "process_limit", {"processes": 6}),
    "threads": (
        "for _ in range(60): threading.Timer(60, int).start()\ntime.sleep(0.1)",
        "process_limit",
        {"processes": 4},
    ),
}


@pytest.mark.parametrize(("source", "ending", "limits"), CASES.values(), ids=CASES)
def test_a_limit_costs_only_its_cell(runner, source, ending, limits):
    result = runner.run(request(START, source, "x += 1", **limits))
    assert endings(result) == ["ok", ending, "ok"]
    assert last_x(result) == 2
    assert endings(runner.run(request(START, source))) == ["ok", "ok"]


@pytest.mark.parametrize(
    ("source", "ending"),
    [
        ("ctypes.string_at(0)", "crashed"),
        ("os._exit(0)", "crashed"),
        ("fork(1, lambda: time.sleep(30)); os.kill(os.getpid(), 9)", "crashed"),
        ("for _ in range(5):\n    try: spin(5)\n    except BaseException: pass", "cpu_limit"),
        ("signal.signal(2, signal.SIG_IGN); time.sleep(30)", "idle_limit"),
        ("os.kill(0, signal.SIGSTOP)", "idle_limit"),
        ("kept = [open(os.devnull) for _ in range(900)]", "process_limit"),
    ],
)
def test_a_lost_kernel_is_replaced_and_its_cells_replayed(runner, source, ending):
    cells = START, "x = 2\nprint(x)", f"x = 100\n{source}", "x += 1"
    result = runner.run(request(*cells, shown=True, cell_cpu_s=0.2, cell_idle_s=0.2))
    assert endings(result) == ["ok", "ok", ending, "ok"]
    assert [(seen.cell, seen.value) for seen in result.values(X)] == [(1, 1), (2, 2), (4, 3)]
    assert len(result.cells[1].outputs) == 1


@pytest.mark.parametrize("rest", ["spin(5)", "bytes(1 << 40)"])
def test_what_a_stopped_cell_had_done_is_kept_even_through_a_replay(runner, rest):
    cells = START, f"x = 5\n{rest}", "os._exit(0)", "x += 1"
    assert last_x(runner.run(request(*cells, cell_cpu_s=0.2))) == 6


def test_deleted_files_that_are_only_mapped_count(runner):
    source = """
libc = ctypes.CDLL(None)
for _ in range(30):
    with deleted("a") as file:
        libc.mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), ctypes.c_long())
time.sleep(0.1)"""
    assert endings(runner.run(request(START, source, disk_mb=8))) == ["ok", "disk_limit"]


def test_folders_too_deep_to_measure_count_and_are_removed(runner):
    source = "for _ in range(2500):\n    os.mkdir('aa', 0o700)\n    os.chdir('aa')"
    result = runner.run(request(START, "x = os.getcwd()", source))
    assert endings(result)[2] == "disk_limit"
    assert not os.path.exists(last_x(result))  # noqa: PTH110


def test_cells_after_the_notebooks_time_is_up_do_not_run(runner):
    result = runner.run(request(START, *["spin(5)"] * 3, cell_cpu_s=0.3, total_cpu_s=0.5))
    assert endings(result) == ["ok", "cpu_limit", "cpu_limit", "not_run"]


def test_sleeping_in_every_cell_ends_too(runner):
    result = runner.run(request(START, *["time.sleep(5)"] * 8, cell_idle_s=0.1))
    assert endings(result)[-1] == "not_run"


def test_waiting_for_a_busy_core_is_not_idle(runner):
    core = str(min(os.sched_getaffinity(0)))
    hog = f"import os, time\nos.sched_setaffinity(0, [{core}])\nwhile time.process_time() < 3: pass"
    with type(runner)() as crowded:
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [int(core)])
        try:
            crowded.run(request("x = 1"))
        finally:
            os.sched_setaffinity(0, cores)
        command = [sys.executable, "-c", hog]
        hogs = [subprocess.Popen(command, start_new_session=True) for _ in range(3)]
        try:
            result = crowded.run(request(START, "spin(0.3)", cell_cpu_s=0.5, cell_idle_s=0.2))
        finally:
            for process in hogs:
                process.kill()
                process.wait()
    assert endings(result) == ["ok", "ok"]


def test_waiting_for_a_slow_grader_is_not_idle(runner, monkeypatch):
    read = Meter.read
    monkeypatch.setattr(Meter, "read", lambda *given: (time.sleep(0.2), read(*given))[1])
    result = runner.run(request(START, *["spin(0.05)"] * 5, cell_idle_s=0.1))
    assert endings(result) == ["ok"] * 6


def test_an_overrun_between_two_readings_counts(runner, monkeypatch):
    monkeypatch.setattr("autograder.kernel.link._READING_INTERVAL_S", 60)
    assert endings(runner.run(request(START, "spin(0.3)", cell_cpu_s=0.2))) == ["ok", "cpu_limit"]


def test_a_cell_that_fools_the_meter_ends_by_the_clock(runner, monkeypatch):
    monkeypatch.setattr("autograder.sandbox.meter._is_runnable", lambda _: True)
    monkeypatch.setattr("autograder.kernel.link.BACKSTOP_FACTOR", 0.3)
    result = runner.run(request("import time; time.sleep(30)", cell_cpu_s=0.2, cell_idle_s=0.2))
    assert endings(result) == ["idle_limit"]


def test_new_kernels_bring_no_new_room_in_the_graders_memory(runner, monkeypatch):
    monkeypatch.setattr(client, "MAX_RUN_WIRE_BYTES", 25_000)
    monkeypatch.setattr(client, "message_room_bytes", lambda _: 0)
    cells = "x = 'a' * 10_000", "import os; os._exit(0)", "x += 'b'", "x += 'c'", "x = 1"
    result = runner.run(request(*cells))
    assert endings(result) == ["ok", "crashed", "ok", "memory_limit", "ok"]
    assert last_x(result) == 1


@pytest.mark.parametrize(
    ("free_mb", "source"), [(0, "x = 1"), (5, "raise OSError(28, 'No space left on device')")]
)
def test_a_full_disk_is_not_charged_to_the_notebook(runner, monkeypatch, free_mb, source):
    usage = shutil.disk_usage(".")._replace(free=free_mb << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(GraderError, match="No space left"):
        runner.run(request(source))


def test_a_false_claim_of_a_full_disk_costs_its_cell(runner):
    result = runner.run(request("raise OSError(28, '')", "x = 1", disk_mb=1))
    assert endings(result) == ["crashed", "ok"]


def test_floods_of_output_are_cut_and_hide_no_value(runner):
    cells = (
        "for _ in range(30_000): print('x' * 100)\nx = 1",
        "for n in range(600): display(n)",
        "for n in range(30): display('y' * 100_000)\nx = 2",
    )
    result = runner.run(request(*cells, shown=True, output_mb=1))
    assert endings(result) == ["ok"] * 3
    assert all(cell.events == (Event("output_cut"),) for cell in result.cells)
    assert sum(len(output.data) for cell in result.cells for output in cell.outputs) <= 1 << 20
    assert last_x(result) == 2


def test_a_run_has_only_so_many_outputs(runner, monkeypatch):
    monkeypatch.setattr("autograder.kernel.outputs.MAX_RUN_OUTPUTS", 5)
    first, second = runner.run(request(*["display(1, 2, 3)"] * 2, shown=True)).cells
    assert (len(first.outputs), len(second.outputs)) == (3, 2)
    assert (first.events, second.events) == ((), (Event("output_cut"),))


def test_no_child_outlives_its_run(runner):
    source = """
read, write = os.pipe()
def daemon():
    os.setsid()
    fork(1, lambda: (os.write(write, b"%d" % os.getpid()), time.sleep(30)))
fork(1, daemon)
x = [int(os.read(read, 20)), subprocess.Popen(["sleep", "30"], process_group=0).pid]"""
    pids = last_x(runner.run(request(START, source)))
    assert wait_until(lambda: all(map(is_gone, pids)))
