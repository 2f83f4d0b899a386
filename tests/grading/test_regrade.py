"""What a second grading into the same folder reuses, and what it must not."""

from datetime import date
from types import SimpleNamespace

import pytest
from lessons import notebook_bytes, write_lesson

from autograder.grading import cache
from autograder.grading.batch import grade_class
from autograder.grading.options import Options
from autograder.kernel import environment
from autograder.rubric.assignment import load_assignment

LOAD = "import numpy as np\nmass = np.loadtxt('data/m.csv', skiprows=1)"
RUBRIC = '[[check]]\nid = "centre"\nprobe = "centre"\npoints = 2\nrtol = 1e-4'
DATA = "mass\n" + "".join(f"{10 + n * 7 % 23 + n / 10:.1f}\n" for n in range(20))


class Counting:
    def __init__(self, host):
        self.host, self.runs = host, 0

    def __getattr__(self, name):
        return getattr(self.host, name)

    def run(self, request):
        self.runs += 1
        return self.host.run(request)


class Course:
    def __init__(self, root, host):
        self.root, self.host = root, Counting(host)
        files = {"assignments/lesson/data/m.csv": DATA}
        self.folder = write_lesson(root, RUBRIC, [LOAD, "centre = mass.mean()"], files=files)
        self.hand_in("exact", "centre = mass.sum() / 20")
        self.hand_in("near", "from mine import FACTOR\ncentre = mass.mean() * FACTOR")
        (root / "class/near/mine.py").write_text("FACTOR = 1.001")

    def hand_in(self, student, source):
        (self.root / "class" / student).mkdir(parents=True, exist_ok=True)
        (self.root / "class" / student / "work.ipynb").write_bytes(notebook_bytes(LOAD, source))

    def edit(self, name, old, new):
        path = self.root / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def grade(self, **settings):
        self.host.runs = 0
        options = Options(self.root / "out", "en", **settings)
        results = grade_class(load_assignment(self.folder), self.root / "class", options, self.host)
        return {result.student: result.score for result in results.submissions}


@pytest.fixture
def course(tmp_path, shared_runner):
    course = Course(tmp_path, shared_runner)
    assert course.grade() == {"exact": 2, "near": 0}
    return course


def test_new_points_run_no_notebook_even_after_a_grading_that_read_no_run(course):
    course.grade()
    course.edit("assignments/lesson/assignment.toml", "points = 2", 'points = 5\nhint = "Add up."')
    assert course.grade() == {"exact": 5, "near": 0}
    assert course.host.runs == 0
    assert "Add up." in (course.root / "out/students/near.html").read_text()


def test_points_that_become_zero_change_what_is_charged(course):
    course.edit("reference/lesson/solution.ipynb", "mass.mean()", "mass.mean(); twice = 2 * centre")
    course.edit("class/near/work.ipynb", "* FACTOR", "* FACTOR; twice = 2 * centre")
    second = '1e-4\n[[check]]\nid = "twice"\nprobe = "twice"\npoints = 7'
    course.edit("assignments/lesson/assignment.toml", "1e-4", second)
    assert course.grade()["near"] == 7
    course.edit("assignments/lesson/assignment.toml", "points = 2", "points = 0")
    assert course.grade()["near"] == 0


def test_a_new_tolerance_runs_no_notebook_again(course):
    course.edit("assignments/lesson/assignment.toml", "1e-4", "0.0012")
    assert course.grade() == {"exact": 2, "near": 2}
    assert course.host.runs == 0


def test_a_figure_of_training_that_diverged_is_read_back_from_the_cache(course):
    drawing = "import matplotlib.pyplot as plt\nplt.plot([1, np.inf, -np.inf, np.nan])"
    course.hand_in("diverged", f"centre = np.mean(mass)\n{drawing}")
    assert course.grade()["diverged"] == 2
    course.edit("assignments/lesson/assignment.toml", "1e-4", "2e-4")
    assert course.grade()["diverged"] == 2
    assert course.host.runs == 0


def test_the_course_keeps_the_solutions_runs_for_another_folder_unless_they_are_damaged(course):
    def runs_for(out, **settings):
        course.host.runs, options = 0, Options(course.root / out, "en", **settings)
        folder = course.root / "class/exact"
        results = grade_class(load_assignment(course.folder), folder, options, course.host)
        assert [result.score for result in results.submissions] == [2]
        return course.host.runs

    assert runs_for("second") == 2
    assert runs_for("third", reuse_cache=False) == 4
    for path in (course.root / ".autograder/cache").iterdir():
        path.write_bytes(path.read_bytes()[:-3])
    assert runs_for("fourth") == 4


def test_a_large_value_is_stored_once_for_the_class_and_read_back(course):
    wide = "* np.ones(100_000)"
    course.edit("reference/lesson/solution.ipynb", "mass.mean()", f"mass.mean() {wide}")
    for number in range(6):
        course.hand_in(f"s{number}", f"mine = {number}\ncentre = mass.mean() {wide}")
    assert course.grade()["s5"] == 2
    assert (course.root / "out/.autograder/cache.sqlite").stat().st_size < 4 * 2**20
    course.edit("assignments/lesson/assignment.toml", "1e-4", "2e-4")
    assert course.grade()["s5"] == 2
    assert course.host.runs == 0


def test_a_late_hand_in_costs_only_its_own_runs(course):
    course.hand_in("late", "centre = np.mean(mass)")
    assert course.grade() == {"exact": 2, "late": 2, "near": 0}
    assert course.host.runs == 2


@pytest.mark.parametrize(
    ("name", "old", "new", "scores"),
    [
        ("class/near/mine.py", "1.001", "1", {"exact": 2, "near": 2}),
        ("class/exact/work.ipynb", "/ 20", "/ 19", {"exact": 0, "near": 0}),
        ("reference/lesson/solution.ipynb", "mean()", "mean() * 1.001", {"exact": 0, "near": 2}),
        ("assignments/lesson/data/m.csv", "mass\n", "mass\n15.5\n", {"exact": 0, "near": 0}),
    ],
)
def test_a_changed_input_is_never_answered_from_the_cache(course, name, old, new, scores):
    course.edit(name, old, new)
    assert course.grade() == scores


def test_other_software_or_no_cache_runs_everything_again(course):
    runs = course.host.runs
    course.grade(reuse_cache=False)
    assert course.host.runs == runs
    course.host.fingerprint = "another"
    course.grade()
    assert course.host.runs == runs


def test_the_fingerprint_covers_a_package_installed_as_an_egg(monkeypatch, tmp_path):
    monkeypatch.setattr(environment, "library_folders", lambda: [str(tmp_path)])
    (tmp_path / "numpy-1.26.4-py3.11.egg-info").mkdir()
    (tmp_path / "pandas.egg-info").mkdir()
    (tmp_path / "pandas.egg-info/PKG-INFO").write_text("Name: pandas\nVersion: 2.2.3\n")
    assert {("numpy", "1.26.4"), ("pandas", "2.2.3")} < environment.software().items()


def test_the_fingerprint_covers_the_interpreter_and_every_package(monkeypatch):
    seen = {environment.fingerprint()}
    installed = environment._installed()
    monkeypatch.setattr(environment, "_installed", lambda: [("numpy", "0"), *installed])
    seen.add(environment.fingerprint())
    monkeypatch.setattr("platform.python_version", lambda: "3.99.0")
    assert len(seen | {environment.fingerprint()}) == 3


@pytest.mark.parametrize("place", ["work.ipynb", "mine.py"])
def test_work_that_reads_the_date_is_judged_anew_on_another_day(course, place, monkeypatch):
    old = "FACTOR = 1.001" if place == "mine.py" else "centre ="
    course.edit(f"class/near/{place}", old, f"import time; time.localtime(); {old}")
    course.grade()
    course.grade()
    assert course.host.runs == 0
    monkeypatch.setattr(cache, "date", SimpleNamespace(today=lambda: date(2001, 2, 3)))
    assert course.grade() == {"exact": 2, "near": 0}
    assert course.host.runs > 0
