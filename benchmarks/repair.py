"""Whether one slip costs once, and whether the report points at it.

    python benchmarks/repair.py [--per-notebook N] [--seed N] [--no-mistakes] [ASSIGNMENT...]

A mutant is a solution, or one of the `independent-*` examples, with one small edit in a statement
that the starter lacks. One in five has a misspelt name, so that it raises. Only mutants that lose
points or go to review are counted. A score tier is left out, since it is never forgiven.
"""

import argparse
import ast
import os
import random
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from autograder.grading.cache import CachingRunner
from autograder.grading.reference import Reference
from autograder.grading.slips.common import common_edits
from autograder.grading.slips.edits import edited, work_in
from autograder.grading.slips.plain import EMPTIED, plain_edits
from autograder.grading.solution import load_solution
from autograder.grading.submission import grade_trial
from autograder.grading.trial import Trial
from autograder.kernel.environment import cores
from autograder.kernel.runner import LocalRunner
from autograder.results import SubmissionResult
from autograder.rubric.assignment import load_assignment, load_notebook

ROOT = Path(__file__).parent.parent
BLANK = SubmissionResult(student="s", file="s", status="graded", score=0, max_score=0)


def mutants(notebook, starter, count, rng):
    work = work_in(notebook, starter)
    names = [s for s in work if isinstance(s.node, ast.Name) and isinstance(s.node.ctx, ast.Load)]
    typos = [site.becomes("typo", f"{site.node.id}_") for site in names]
    slips = [*plain_edits(work), *common_edits(notebook, work)]
    slips = [e for e in slips if e.kind != EMPTIED and len({c.cell for c in e.changes}) == 1]
    return rng.sample(typos, count // 5) + rng.sample(slips, count - count // 5)


def outcome(reference, notebook, edit):
    key, mutant = reference, edited(notebook, edit)
    result = grade_trial(Trial(key.assignment, key, key.runner, mutant, key.workspace), BLANK, "en")
    pairs = zip(key.assignment.rubric.checks, result.checks, strict=True)
    checks = [found for check, found in pairs if check.on_code and check.can_follow]
    lost = [check for check in checks if check.status.is_failure]
    waiting = [check for check in checks if check.status == "review"]
    change = edit.changes[0]
    line = mutant.cells[change.cell - 1].source.split("\n")[change.start[0] - 1].strip()
    told = " ".join(f"{c.id}:{c.status}@{c.cell}" for c in lost + waiting)
    return {
        "counted": bool(lost or waiting),
        "charged at most once": len(lost) <= 1,
        "once, at the right cell": [check.cell for check in lost] == [change.cell],
        "with a review": bool(waiting),
        "review alone": not lost,
    }, f"cell {change.cell}: {line[:110]}  ->  {told}"


def study(folder, runner, workspace, options):
    solution = load_solution(load_assignment(folder))
    if options.no_mistakes:
        solution = replace(solution, variants=solution.variants.model_copy(update={"mistakes": ()}))
    reference = Reference(solution, runner, workspace)
    reference.limits = replace(reference.limits, cell_cpu_s=3)
    examples = sorted(reference.assignment.examples_folder.glob("independent-*.ipynb"))
    notebooks = {path.stem: load_notebook(path) for path in examples if "torch" not in path.stem}
    for name, notebook in ({"solution": solution.notebook} | notebooks).items():
        count = options.per_notebook * (len(notebooks) if name == "solution" else 1)
        rng = random.Random(f"{options.seed} {name}")
        edits = mutants(notebook, reference.assignment.starter, count, rng)
        with ThreadPoolExecutor(cores()) as pool:
            for marks, text in pool.map(outcome, [reference] * count, [notebook] * count, edits):
                if marks["counted"]:
                    yield name.partition("-")[0], marks
                    if marks["with a review"] or not marks["once, at the right cell"]:
                        print(f"  {folder.name}/{name}, {text}", flush=True)


def report(folders, runner, workspace, options):
    tallies = {"solution": Counter(), "independent": Counter()}
    for folder in folders:
        for group, marks in study(folder, runner, workspace, options):
            tallies[group].update(name for name, holds in marks.items() if holds)
    for group, tally in tallies.items():
        print(f"{group}:", ", ".join(f"{count} {name}" for name, count in tally.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assignments", nargs="*", type=Path)
    parser.add_argument("--per-notebook", type=int, default=10, help="mutants of each example")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-mistakes", action="store_true", help="ignore the declared ones")
    options = parser.parse_args()
    os.environ.setdefault("AUTOGRADER_SECRET", "repair")
    folders = options.assignments or sorted((ROOT / "assignments").iterdir())
    with LocalRunner() as runner, tempfile.TemporaryDirectory() as workspace:
        report(folders, CachingRunner(runner), Path(workspace), options)


if __name__ == "__main__":
    main()
