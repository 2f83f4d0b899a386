"""With every cache and shortcut switched off, generated lessons get the same results."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from lessons import notebook_bytes, write_lesson

from autograder.checks import agreement
from autograder.grading import batch
from autograder.grading.options import Options
from autograder.grading.running import run_in_full
from autograder.grading.trial import Trial
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import load_assignment

LOAD = "import numpy as np\nv0 = np.loadtxt('data/v.csv')\nK = {}"
STEPS = [
    "{new} = {old} * K + {old}[::-1]",
    "{new} = np.sqrt({old} ** 2 + K)",
    "{new} = {old} - np.median({old})",
    "{new} = {old}.copy()\nview = {new}[::2]\nview += {old}.mean()",
    "def f_{new}(v):\n    return np.cumsum(v) / K\n{new} = f_{new}({old})",
    "{new} = {old} + np.random.default_rng(1).normal(size=12)",
]
DRAW = "import matplotlib.pyplot as plt\nv1 = v1 + plt.hist(v1, 12)[0]"
ALWAYS_PROBE = """
from autograder.kernel.inside.probes import Probes as _Probes
def _refresh(self, watch, used, once=_Probes._refresh):
    watch.digests = None
    once(self, watch, used)
_Probes._refresh = _refresh
"""


def write_class(root, rng, size):
    steps = [rng.choice(STEPS).format(new=f"v{n + 1}", old=f"v{n}") for n in range(3)]
    steps[1:1] = [DRAW] * (size > 2 and rng.random() < 0.5)
    checks = (f'[[check]]\nid = "v{n}"\nprobe = "v{n}"\npoints = {n}\n' for n in (1, 2, 3))
    data = "".join(f"{rng.uniform(1, 30):.2f}\n" for _ in range(12))
    rubric = 'knob = [{ probe = "K" }]\n' + "".join(checks)
    files = {"assignments/lesson/data/v.csv": data}
    folder = write_lesson(root, rubric, [LOAD.format(2), *steps], [LOAD.format(2)], files)
    slips = [("v1", "mine"), ("v0", "v0[::-1]"), ("v1", "v1_"), ("v2 =", "v2 = 2 *"), ("K", "2")]
    (root / "class").mkdir()
    for number, (old, new) in enumerate(rng.sample(slips, size)):
        count = -1 if new == "mine" else 1
        cells = [
            LOAD.format(rng.choice([2, 3])),
            *"\f".join(steps).replace(old, new, count).split("\f"),
        ]
        (root / "class" / f"s{number}.ipynb").write_bytes(notebook_bytes(*cells))
    return folder


class Unhurried:
    """Draws every figure, and evaluates every probe after every cell."""

    def __init__(self, host):
        self.host = host

    def __getattr__(self, name):
        return getattr(self.host, name)

    def run(self, request):
        cells = ((0, ALWAYS_PROBE), *request.cells)
        result = self.host.run(replace(request, cells=cells, shown=True, pictures=True))
        return replace(result, cells=result.cells[1:])


class Forgetful(dict):
    def __setitem__(self, key, value):
        pass


@pytest.mark.parametrize(("seed", "size", "fresh"), [(1, 3, False), (2, 3, False), (3, 1, True)])
def test_no_result_depends_on_an_optimisation(
    seed, size, fresh, shared_runner, tmp_path, monkeypatch
):
    assignment = load_assignment(write_class(tmp_path, random.Random(seed), size))

    def grade(out, host, **options):
        options = Options(tmp_path / out, "en", **options)
        results = batch.grade_class(assignment, tmp_path / "class", options, host).submissions
        assert {result.status for result in results} == {"graded"}
        return [(result.score, result.flags, result.checks, result.notes) for result in results]

    first, again = grade("on", shared_runner), grade("on", shared_runner)

    monkeypatch.setattr(batch, "CachingRunner", lambda host, *_, **__: Unhurried(host))
    monkeypatch.setattr(Trial, "run", lambda trial, request: run_in_full(trial.runner, request))
    monkeypatch.setattr(agreement, "_known", Forgetful())
    with LocalRunner(fresh=True) as unforked:
        host = unforked if fresh else shared_runner
        assert first == again == grade("off", host, reuse_cache=False, jobs=1)


def test_workers_give_the_same_results_and_reports_as_one_process(tmp_path):
    folder = write_class(tmp_path, random.Random(4), 3)
    for copy in range(40):
        shutil.copy(tmp_path / f"class/s{copy % 3}.ipynb", tmp_path / f"class/t{copy}.ipynb")

    def grade(jobs):
        out = tmp_path / f"out{jobs}"
        command = ["grade", folder, tmp_path / "class", "--out", out, "--jobs", str(jobs)]
        subprocess.run([sys.executable, "-m", "autograder", *command], check=True)
        pages = {page.name: page.read_text() for page in (out / "students").iterdir()}
        results = json.loads((out / "results.json").read_text())
        return results["submissions"], results["similar"], pages

    assert grade(2) == grade(1)
