"""Whole-process time to grade a class, beside nbgrader, Otter and a bare nbclient loop.

    python benchmarks/throughput.py

We run with default settings and a cold cache. The peers are installed on first use, and run as one
shard a core. Linux only; the full run takes about 90 minutes on two cores.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean

import classes
import lesson
import peers

from autograder.grading.cache import CachingRunner
from autograder.grading.reference import Reference
from autograder.grading.solution import load_solution
from autograder.kernel.environment import cores
from autograder.kernel.reader import write_notebook
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import load_assignment

ROOT = Path(__file__).resolve().parents[1]
SHIPPED = sorted(path.name for path in (ROOT / "assignments").iterdir() if path.is_dir())
NAMES = (*SHIPPED, lesson.NAME)
OTHERS = ("nbclient", "nbgrader", "otter")


def timed(commands, folder, python=Path(sys.executable)):
    """Runs shell commands side by side. Gives the wall time and what they printed."""
    env = peers.environment_of(python)
    with ExitStack() as stack:
        logs = [stack.enter_context(tempfile.TemporaryFile("a+")) for _ in commands]
        start = time.perf_counter()
        running = [
            subprocess.Popen(command, shell=True, cwd=folder, env=env, stdout=log, stderr=log)
            for command, log in zip(commands, logs, strict=True)
        ]
        codes = [process.wait() for process in running]
        elapsed_s, printed = time.perf_counter() - start, ""
        for code, log in zip(codes, logs, strict=True):
            log.seek(0)
            printed += log.read()
            if code:
                sys.exit(printed[-3000:])
        return elapsed_s, printed


def grade_command(assignment, submissions, out):
    return shlex.join(["autograder", "grade", *map(str, (assignment, submissions, "--out", out))])


def assignment_in(course, name):
    """A copy in a course of its own, which holds nothing from an earlier grading."""
    if name == lesson.NAME:
        lesson.drafted(course)
        shutil.rmtree(course / ".autograder")
    else:
        for part in ("assignments", "reference"):
            shutil.copytree(ROOT / part / name, course / part / name)
    return load_assignment(course / "assignments" / name)


def make_class(assignment, size, folder):
    """Writes the notebooks, and gives the solution and the peers' tests."""
    folder.mkdir(parents=True)
    with LocalRunner() as runner, tempfile.TemporaryDirectory() as workspace:
        reference = Reference(load_solution(assignment), CachingRunner(runner), Path(workspace))
        for number, notebook in enumerate(classes.notebooks(reference, size)):
            text = peers.with_test_cell(write_notebook(notebook))
            (folder / f"s{number:04}.ipynb").write_text(text)
        return write_notebook(reference.solution.notebook), peers.tests_for(reference)


def measure(name, size, pythons, folder):
    assignment, handed_in = assignment_in(folder / "course", name), folder / "class"
    solution, tests = make_class(assignment, size, handed_in)
    seconds = {"ours": timed([grade_command(assignment.folder, handed_in, "out")], folder)[0]}
    graded = json.loads((folder / "out" / "results.json").read_text())["submissions"]
    for number, result in enumerate(graded):
        fine = ("passed", "review") if classes.has_own_names(number) else ("passed",)
        lost = [c["id"] for c in result["checks"] if not c["manual"] and c["status"] not in fine]
        assert result["status"] == "graded", result
        assert classes.makes_a_slip(number) or not lost, (name, result["student"], lost)

    paths, jobs = sorted(handed_in.iterdir()), cores()
    shards = [paths[shard::jobs] for shard in range(jobs)]
    for peer, python in pythons.items():
        commands = getattr(peers, peer)(python, folder / peer, shards, assignment, solution, tests)
        seconds[peer], printed = timed(commands, folder / peer, python)
        assert printed.count("SCORE ") == size, printed[-3000:]
        assert peer == "nbclient" or "SCORE 10" in printed, printed[-3000:]
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--assignments", nargs="+", default=NAMES, choices=NAMES)
    parser.add_argument("--sizes", nargs="+", type=int, default=[30, 300])
    parser.add_argument("--against", nargs="*", default=OTHERS, choices=OTHERS)
    parser.add_argument("--environments", type=Path, default=ROOT / ".autograder" / "peers")
    options = parser.parse_args()
    peers.compile_bytecode(ROOT / "autograder")
    peers.compile_bytecode(Path(sys.prefix, "lib"))
    pythons = dict.fromkeys(options.against, Path(sys.executable))
    for peer in pythons.keys() & peers.PACKAGES.keys():
        pythons[peer], version = peers.install(peer, options.environments.resolve())
        print(peer, version)
    for size in options.sizes:
        print(f"\n{size} submissions on {cores()} cores: seconds (and times ours)")
        ratios = []
        for name in options.assignments:
            with tempfile.TemporaryDirectory() as folder:
                seconds = measure(name, size, pythons, Path(folder))
            ours = seconds.pop("ours")
            others = "".join(f"  {p} {s:.1f} ({s / ours:.1f}×)" for p, s in seconds.items())
            print(f"{name:18} ours {ours:.1f}{others}", flush=True)
            if times := [s for peer, s in seconds.items() if peer in peers.PACKAGES]:
                ratios.append(min(times) / ours)
        if ratios:
            print(
                f"Against the faster peer: {geometric_mean(ratios):.1f}×, worst {min(ratios):.1f}×"
            )


if __name__ == "__main__":
    main()
