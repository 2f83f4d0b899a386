"""Whole-process time of the other commands, and of large inputs.

    python benchmarks/commands.py [commands] [large] [chain] [scale] [fresh]

Linux only. With no argument it runs all parts.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import lesson
import numpy as np
import psutil
from peers import compile_bytecode
from throughput import ROOT, SHIPPED, empty_folder, make_class, prepare

from autograder.grading.batch import grade_class
from autograder.grading.options import Options
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import load_assignment

FIRST = "fitness-outlier"


def run(*arguments, program="autograder", codes=(0,)):
    """Seconds, and the peak memory of the process itself in MB."""
    command = [Path(sys.executable).with_name(program), *arguments]
    with tempfile.TemporaryFile() as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=log, stderr=log)
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) for line in lines if "VmHWM" in line)])
            time.sleep(0.01)
        log.seek(0)
        assert process.returncode in codes, log.read().decode()
        return time.perf_counter() - start, peak / 1024


def typical_s(*arguments, **options):
    return median(run(*arguments, **options)[0] for _ in range(5))


def scale():
    assignment = prepare(FIRST, 0)
    for size in (300, 3000):
        make_class(assignment, size, Path(str(size)))
        seconds, peak_mb = run("grade", assignment.folder, f"{size}/class", "--out", f"out{size}")
        print(f"{size}: {1000 * seconds / size:.0f} ms each, grader's peak {peak_mb:.0f} MB")


def commands():
    folder = prepare(FIRST, 30).folder
    examples = shutil.copytree(ROOT / "submissions_example" / FIRST, f"submissions_example/{FIRST}")
    print(f"--help   {typical_s('--help'):.2f} s")
    print(f"release  {run('release', folder, '--out', 'pack')[0]:.1f} s")
    mine = shutil.copy(f"{examples}/correct-a.ipynb", "pack")
    ours, plain = typical_s("check", mine), typical_s("execute", mine, program="jupyter")
    print(f"check    {ours:.2f} s, {ours / plain:.2f}× jupyter execute ({plain:.2f} s)")
    print(f"verify   {run('verify', folder)[0]:.1f} s")
    solved = shutil.copy(ROOT / "reference" / FIRST / "solution.ipynb", "pack/solved.ipynb")
    print(f"new      {run('new', solved)[0]:.1f} s")
    print(f"new      {run('new', lesson.solved(Path('plain')))[0]:.1f} s for `{lesson.NAME}`")
    print(f"demo     {run('demo')[0]:.1f} s")
    run("grade", folder, "class", "--out", "out")
    Path("sheet.csv").write_text("id,grade\n" + "".join(f"s{n:04},\n" for n in range(30)))
    filling = ("export", "out", "--sheet", "sheet.csv", "--column", "grade", "--include-pending")
    print(f"export   {run(*filling)[0]:.1f} s for 30 students")
    print(f"gradebook {run('gradebook', 'out', '--out', 'term.xlsx')[0]:.1f} s")


def cell(source, **more):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": []} | more


def write(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"nbformat": 4, "nbformat_minor": 4, "cells": cells}))


def chain():
    """What one more student costs where each of 200 checks is made from the one before."""
    load = cell("import numpy as np\nv0 = np.loadtxt('data/v.csv')")
    folder, steps = Path("assignments/chain"), [f"v{n + 1} = v{n} + v0.mean()" for n in range(200)]
    write(folder / "starter.ipynb", [load])
    write(Path("reference/chain/solution.ipynb"), [load, *map(cell, steps)])
    checks = (f'[[check]]\nid = "v{n}"\nprobe = "v{n}"\npoints = 1\n' for n in range(1, 201))
    (folder / "assignment.toml").write_text("format = 1\n" + "".join(checks))
    (folder / "data").mkdir()
    np.savetxt(folder / "data/v.csv", np.random.default_rng(0).uniform(1, 30, 12), "%.2f")
    seconds = {}
    for title, second in (("right", steps[1]), ("slip", "v2 = v1 - v0.mean()")):
        # The first student of each kind pays for the solution's runs, which the class shares.
        for number in range(2):
            work = [f"mine = {number}", steps[0], second, *steps[2:]]
            write(Path(f"{title}{number}/s.ipynb"), [load, *map(cell, work)])
            before, out = sum(os.times()[2:4]), f"out-{title}{number}"
            run("grade", folder, f"{title}{number}", "--out", out, "--min-score", "199")
            seconds[title] = sum(os.times()[2:4]) - before
    print(f"CPU seconds: {seconds['right']:.1f} when right, {seconds['slip']:.1f} with one slip")


def large():
    load = cell("import pandas as pd\ntable = pd.read_csv('data/t.csv')")
    mean = cell("answer = table.mean()")
    saved = cell("", outputs=[{"output_type": "stream", "text": ["x" * 99 + "\n"] * 500_000}])
    cases = {
        "a small lesson": (100, [load, mean]),
        "a 50 MB notebook": (100, [load, saved, mean]),
        "500 cells": (
            100,
            [load, *(cell(f"v{n} = table.a + {n}") for n in range(498)), mean],
        ),
        "a million-row value": (1_000_000, [load, cell("answer = table * 2")]),
        "200 MB of data": (9_600_000, [load, mean]),
    }
    for number, (title, (rows, cells)) in enumerate(cases.items()):
        folder = Path(f"assignments/{number}")
        write(folder / "starter.ipynb", [load])
        write(Path(f"reference/{number}/solution.ipynb"), [load, cells[-1]])
        write(Path(f"class{number}/student.ipynb"), cells)
        rubric = 'format = 1\n[[check]]\nid = "a"\nprobe = "answer"\npoints = 1\n'
        (folder / "assignment.toml").write_text(rubric)
        (folder / "data").mkdir()
        table = np.random.default_rng(0).uniform(10, 99, (min(rows, 100_000), 3))
        block = "".join(f"{a:.3f},{b:.3f},{c:.3f}\n" for a, b, c in table)
        (folder / "data/t.csv").write_text("a,b,c\n" + block * max(1, rows // 100_000))
        command = ("grade", folder, f"class{number}", "--min-score", "1")
        (seconds, peak_mb), again_s = run(*command), run(*command)[0]
        print(f"{title:20} {seconds:.1f} s, again {again_s:.1f} s, grader's peak {peak_mb:.0f} MB")


def fresh():
    """Forked and freshly started kernels give every example the same result, word for word."""
    for name in SHIPPED:
        results, seconds = [], []
        for is_fresh in (False, True):
            start, options = time.perf_counter(), Options(Path(f"{name}-{is_fresh}"), "en")
            with LocalRunner(fresh=is_fresh) as host:
                assignment = load_assignment(ROOT / "assignments" / name)
                graded = grade_class(assignment, assignment.examples_folder, options, host)
            results.append(graded.submissions)
            seconds.append(time.perf_counter() - start)
        differing = [a.student for a, b in zip(*results, strict=True) if a != b]
        ratio = seconds[1] / seconds[0]
        print(f"{name:18} {len(results[0])} examples, differing: {differing}, fresh {ratio:.1f}×")


if __name__ == "__main__":
    compile_bytecode(ROOT / "autograder")
    parts = {part.__name__: part for part in (commands, large, chain, scale, fresh)}
    for part in sys.argv[1:] or parts:
        with empty_folder():
            print(f"\n{part}")
            parts[part]()
