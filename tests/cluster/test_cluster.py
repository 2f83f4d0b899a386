"""A real scheduler and real workers, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from lessons import notebook_bytes, write_lesson

LOAD = "import numpy as np, time\nmass = np.loadtxt('data/m.csv', skiprows=1)"
RUBRIC = '[[check]]\nid = "centre"\nprobe = "centre"\npoints = 2'
DATA = "mass\n" + "".join(f"{10 + n * 7 % 23 + n / 10:.1f}\n" for n in range(20))


class Cluster:
    def __init__(self, root, stack):
        self.root, self.stack = root, stack
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.address = f"tcp://127.0.0.1:{port}"
        self.dask("scheduler", "Scheduler at", f"--port={port}")

    def worker(self, name, **variables):
        options = (self.address, "--no-nanny", "--nthreads=1", f"--name={name}")
        return self.dask("worker", "Registered to", *options, **variables)

    def dask(self, role, ready, *options, **variables):
        loopback = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", role, *loopback, *options],
            cwd=self.root,
            env=os.environ | {"TMPDIR": str(self.root)} | variables,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        assert any(ready in line for line in process.stderr)
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def grade(tmp_path):
    files = {
        "assignments/lesson/data/m.csv": DATA,
        "assignments/lesson/data/large.bin": bytes(300_000),
        "canary": "secret",
    }
    folder = write_lesson(tmp_path, RUBRIC, [LOAD, "centre = mass.mean()"], files=files)
    answers = [
        "assert len(open('data/large.bin', 'rb').read()) == 300_000 or 1 / 0\ncentre = mass.mean()",
        "centre = np.median(mass)",
        "centre = 22.1",
        f"try:\n    open({str(tmp_path / 'canary')!r}).close()\n    centre = mass.mean()\n"
        "except PermissionError:\n    centre = mass.max()",
    ]
    (tmp_path / "class").mkdir()
    for number in range(12):
        cells = LOAD, f"time.sleep(0.2 + {number} / 1000)", answers[number % 4]
        (tmp_path / f"class/s{number:02}.ipynb").write_bytes(notebook_bytes(*cells))

    def start(out, *options):
        command = ["grade", folder, tmp_path / "class", "--out", tmp_path / out, "--lang=en"]
        return subprocess.Popen(
            [sys.executable, "-m", "autograder", *command, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    return start


def finish(grader):
    return grader.communicate(timeout=240)[0], grader.returncode


def test_a_worker_killed_midway_changes_no_grade(cluster, grade, tmp_path):
    local = grade("local", "--jobs=4")
    doomed, _ = cluster.worker("one"), cluster.worker("two")
    remote = grade("remote", "--cluster", cluster.address)
    while remote.poll() is None and not list(tmp_path.glob("remote/students/*.html")):
        time.sleep(0.02)
    doomed.kill()
    assert len(list(tmp_path.glob("remote/students/*.html"))) < 12
    for grader in (local, remote):
        printed, code = finish(grader)
        assert code == 0, printed
    here, there = (
        json.loads((tmp_path / out / "results.json").read_text()) for out in ("local", "remote")
    )
    assert there == here
    assert [result["score"] for result in there["submissions"]] == [2, 0, 0, 0] * 3


def test_a_worker_with_other_packages_is_refused_by_name(cluster, grade, tmp_path):
    extra = tmp_path / "site-packages"
    (extra / "seaborn-0.1.dist-info").mkdir(parents=True)
    cluster.worker("odd-one", PYTHONPATH=str(extra))
    printed, code = finish(grade("out", "--cluster", cluster.address))
    assert code == 2
    assert "odd-one" in printed
    assert "seaborn" in printed
