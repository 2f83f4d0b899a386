"""Whole-process time to grade a class, beside nbgrader, Otter and a bare nbclient loop.

    python benchmarks/throughput.py

We run with default settings and a cold cache. The peers are installed on first use, and run as one
shard a core. Linux only. The full run takes over two hours on two cores. With `--sample 30`, a
peer grades only that many and one a core, and its time for the class is on the line through both.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, chdir, contextmanager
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
WORK = ROOT / ".autograder"
LARGEST = 300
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


def prepare(name, size):
    """Copies a course that has never graded anything, and its `class`, to the working folder."""
    made = WORK / "classes" / name
    if not (made / "tests.txt").exists():
        shutil.rmtree(made, ignore_errors=True)
        if name == lesson.NAME:
            lesson.drafted(made)
        else:
            for part in ("assignments", "reference"):
                shutil.copytree(ROOT / part / name, made / part / name)
        make_class(load_assignment(made / "assignments" / name), LARGEST, made)
    for part in ("assignments", "reference"):
        shutil.copytree(made / part, part, dirs_exist_ok=True)
    Path("class").mkdir()
    for path in sorted((made / "class").iterdir())[:size]:
        shutil.copy(path, "class")
    shutil.copy(made / "tests.txt", ".")
    return load_assignment(Path("assignments", name).resolve())


def make_class(assignment, size, folder):
    """Writes the notebooks to `class`, and the peers' tests beside it."""
    (folder / "class").mkdir(parents=True)
    with LocalRunner() as runner, tempfile.TemporaryDirectory() as workspace:
        solution = load_solution(assignment)
        runner.warm(cell.source for cell in solution.notebook.code)
        reference = Reference(solution, CachingRunner(runner), Path(workspace))
        for number, notebook in enumerate(classes.notebooks(reference, size)):
            text = peers.with_test_cell(write_notebook(notebook))
            (folder / "class" / f"s{number:04}.ipynb").write_text(text)
        (folder / "tests.txt").write_text(peers.tests_for(reference))


@contextmanager
def empty_folder():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield Path(folder)


def ours(assignment, out="out"):
    elapsed_s = timed([grade_command(assignment.folder, "class", out)], ".")[0]
    graded = json.loads(Path(out, "results.json").read_text())["submissions"]
    for number, result in enumerate(graded):
        fine = ("passed", "review") if classes.has_own_names(number) else ("passed",)
        lost = [c["id"] for c in result["checks"] if not c["manual"] and c["status"] not in fine]
        assert result["status"] == "graded", result
        assert classes.makes_a_slip(number) or not lost, (assignment.name, result["student"], lost)
    return elapsed_s


def theirs(peer, python, assignment, size):
    paths, folder = (
        sorted(Path("class").resolve().iterdir())[:size],
        Path(f"{peer}{size}").resolve(),
    )
    shards = [paths[shard :: cores()] for shard in range(cores())]
    solution = write_notebook(load_solution(assignment).notebook)
    tests = Path("tests.txt").read_text()
    commands = getattr(peers, peer)(python, folder, shards, assignment, solution, tests)
    elapsed_s, printed = timed(commands, folder, python)
    assert printed.count("SCORE ") == size, printed[-3000:]
    assert peer == "nbclient" or "SCORE 10" in printed, printed[-3000:]
    return elapsed_s


def regrades(assignment):
    rubric, seconds = assignment.folder / "assignment.toml", {}
    for title, new in (("points", "\npoints = 1"), ("tolerance", "\nrtol = 2e-4\npoints = ")):
        rubric.write_text(rubric.read_text().replace("\npoints = ", new, 1))
        seconds[title] = ours(assignment)
    return ", ".join(f"new {title} {s:.1f}" for title, s in seconds.items())


def measure(name, size, pythons, sample):
    """Prints a line, and gives the ratio to each peer."""
    assignment = prepare(name, size)
    ours_s, seconds = ours(assignment), {}
    for peer, python in pythons.items():
        if sample < size:
            few_s, more_s = (theirs(peer, python, assignment, n) for n in (cores(), sample))
            seconds[peer] = few_s + (more_s - few_s) * (size - cores()) / (sample - cores())
        else:
            seconds[peer] = theirs(peer, python, assignment, size)
    others = "".join(f"  {peer} {s:.1f} ({s / ours_s:.1f}×)" for peer, s in seconds.items())
    # For a small class, also with the solution's runs kept, as after `verify` or an earlier class.
    again = regrades(assignment) if size > 100 else f"kept {ours(assignment, 'again'):.1f}"
    print(f"{name:18} ours {ours_s:.1f}{others}; {again}", flush=True)
    return {peer: s / ours_s for peer, s in seconds.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--assignments", nargs="+", default=NAMES, choices=NAMES)
    parser.add_argument("--sizes", nargs="+", type=int, default=[15, LARGEST])
    parser.add_argument("--sample", type=int, default=LARGEST)
    parser.add_argument("--against", nargs="*", default=OTHERS, choices=OTHERS)
    parser.add_argument("--environments", type=Path, default=WORK / "peers")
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
            with empty_folder():
                against = measure(name, size, pythons, options.sample)
            if graders := [ratio for peer, ratio in against.items() if peer in peers.PACKAGES]:
                ratios.append(min(graders))
        if ratios:
            print(
                f"Against the faster peer: {geometric_mean(ratios):.1f}×, worst {min(ratios):.1f}×"
            )


if __name__ == "__main__":
    main()
