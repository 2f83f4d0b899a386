"""What the guards and the runner's faults come to in `autograder grade`."""

import json
import os
import shutil
import signal
import subprocess
import venv
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from kernel.support import is_gone, linux_only, wait_until
from sandbox.classes import CENTRE, LOAD, SCALE, arguments, command, grades, hand_in, write_class

import autograder
from autograder.cli import main
from autograder.errors import GraderError
from autograder.kernel.runner import LocalRunner
from autograder.sandbox.policy import library_folders

pytestmark = linux_only


def scores(out):
    return [submission["score"] for submission in grades(out).values()]


@pytest.mark.parametrize("kind", [signal.SIGINT, 9], ids=["interrupt", "kill"])
def test_a_stopped_grading_leaves_no_process_and_resumes(tmp_path, kind):
    write_class(tmp_path, 5, extra="import time; time.sleep(0.1)")
    out = tmp_path / "out"
    # A shell's background jobs ignore it, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command(tmp_path, out, "--jobs", "1")) as grader:
        try:
            wait_until(lambda: list(out.glob("students/*.html")))
            family = psutil.Process(grader.pid).children(recursive=True)
        finally:
            grader.send_signal(kind)
    assert grader.returncode in (130, -9)
    assert wait_until(lambda: all(is_gone(process.pid) for process in family))
    assert not (out / "results.json").exists()
    assert CliRunner().invoke(main, arguments(tmp_path, out)).exit_code == 0
    assert scores(out) == [7, 5, 2, 7, 5]


def test_our_fault_is_retried_once_and_is_never_a_zero(tmp_path, monkeypatch):
    write_class(tmp_path, 3)
    faults_left = {"me = 1": 1, "me = 2": 3}
    run = LocalRunner.run

    def faulty(self, request):
        for mark, left in faults_left.items():
            if left and mark in request.cells[0][1]:
                faults_left[mark] -= 1
                raise GraderError("a fault for the test")
        return run(self, request)

    out = tmp_path / "out"
    monkeypatch.setattr(LocalRunner, "run", faulty)
    assert CliRunner().invoke(main, arguments(tmp_path, out)).exit_code == 3
    assert faults_left == {"me = 1": 0, "me = 2": 1}
    assert (scores(out), grades(out)["s002"]["status"]) == ([7, 5, None], "grader_error")
    assert CliRunner().invoke(main, arguments(tmp_path, out)).exit_code == 0
    assert scores(out) == [7, 5, 2]


def install(course, layout):
    """Makes an environment inside the course folder, with a copy of the package."""
    prefix = course if layout == "checkout" else course / ".venv"
    venv.create(prefix, symlinks=True)
    (site,) = prefix.glob("lib/python*/site-packages")
    home = site if layout == "wheel" else course
    shutil.copytree(Path(autograder.__file__).parent, home / "autograder")
    (site / "autograder-0.dist-info").mkdir()
    paths = [str(course)] * (layout == "editable") + library_folders()
    (site / "paths.pth").write_text("\n".join(paths))
    return prefix / "bin" / "python"


@pytest.mark.parametrize(
    ("layout", "options"),
    [("wheel", ()), ("editable", ()), ("checkout", ()), ("wheel", ("--no-sandbox",))],
)
def test_no_way_of_installing_shows_the_course_to_a_notebook(tmp_path, layout, options):
    write_class(tmp_path, 1)
    out = tmp_path / "out"
    secrets = [
        "reference/lesson/solution.ipynb",
        "class/s000.ipynb",
        "out/.autograder/folder.json",
        "teacher.txt",
    ]
    (tmp_path / "teacher.txt").touch()
    for number, secret in enumerate(secrets):
        attempt = f"open('{tmp_path / secret}').close()\n    {CENTRE}"
        cell = f"try:\n    {attempt}\nexcept PermissionError:\n    centre = mass.max()"
        hand_in(tmp_path, f"t{number}", LOAD, cell, SCALE)
    done = subprocess.run(
        command(tmp_path, out, *options, python=install(tmp_path, layout)),
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": ""},
        check=False,
    )
    assert done.returncode == 0
    assert scores(out) == [7] + [7 if options else 5] * len(secrets)
    assert json.loads((out / "results.json").read_bytes())["sandboxed"] == (not options)
