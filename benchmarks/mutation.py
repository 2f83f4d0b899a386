"""How many result-changing slips in each reference solution lose points.

    python benchmarks/mutation.py [--per-assignment N] [ASSIGNMENT...]

A mutant is the solution with one operator, number, pair of arguments or variable changed. It is
*result-changing* if it runs without error and some variable ends with another value. Statements
that the starter provides, and cells that only draw, are left alone.
"""

import argparse
import ast
import copy
import os
import random
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

from autograder.authoring.verify import Verifier
from autograder.grading.cache import CachingRunner
from autograder.grading.reference import Reference
from autograder.grading.running import code_of, request_for
from autograder.grading.solution import load_solution
from autograder.kernel.environment import cores
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import load_assignment
from autograder.runs import Ending, Probe
from autograder.source import parse
from autograder.values.compare import Rule, same

ROOT = Path(__file__).parent.parent
OPERATORS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult,
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.And: ast.Or, ast.Or: ast.And,
    ast.BitAnd: ast.BitOr, ast.BitOr: ast.BitAnd,
}  # fmt: skip
NOISE = Rule(rtol=1e-7, atol=1e-9)


def changes(node, names):
    """Each is a field of the node and its new value."""
    if type(getattr(node, "op", None)) in OPERATORS:
        yield "op", OPERATORS[type(node.op)]()
    if isinstance(node, ast.Compare) and type(node.ops[0]) in OPERATORS:
        yield "ops", [OPERATORS[type(node.ops[0])](), *node.ops[1:]]
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield "value", node.value + 1 if type(node.value) is int else node.value * 2
    if isinstance(node, ast.Call) and len(node.args) >= 2:
        yield "args", [node.args[1], node.args[0], *node.args[2:]]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
        parts = set(node.id.split("_"))
        for other in names:
            alike = parts & set(other.split("_")) or len(other) == len(node.id) <= 2
            if other != node.id and alike:
                yield "id", other


def mutants(reference, rng):
    """The changed line and the notebook, in random order."""
    notebook, starter = reference.solution.notebook, reference.assignment.starter
    given = {line.strip() for cell in starter.code for line in cell.source.splitlines()}
    drawn = {cell.number for cell in reference.shown.cells if cell.plots}
    sites = []
    for cell in notebook.code:
        tree, lines = parse(cell.source), cell.source.splitlines()
        if cell.number in drawn or not tree:
            continue
        local = {n.arg for n in ast.walk(tree) if isinstance(n, ast.arg)}
        names = sorted(local | set(reference.shown.names))
        for at, node in enumerate(ast.walk(tree)):
            if hasattr(node, "lineno") and lines[node.lineno - 1].strip() not in given:
                options = list(changes(node, names))
                sites += [(cell, at, c) for c in rng.sample(options, min(2, len(options)))]
    rng.shuffle(sites)
    for cell, at, (field, value) in sites:
        tree = copy.deepcopy(parse(cell.source))
        before = ast.unparse(tree).splitlines()
        setattr(list(ast.walk(tree))[at], field, value)
        source = ast.unparse(tree)
        line = next((new for new in source.splitlines() if new not in before), None)
        cells = tuple(replace(c, source=source) if c is cell else c for c in notebook.cells)
        if line:
            yield f"cell {cell.number}: {line.strip()}", replace(notebook, cells=cells)


def study(folder, runner, workspace, count):
    reference = Reference(load_solution(load_assignment(folder)), CachingRunner(runner), workspace)
    reference.limits = replace(reference.limits, cell_cpu_s=2)
    probes = tuple(Probe(name) for name in reference.shown.names)

    def run(notebook):
        request = request_for(code_of(notebook), probes, reference.public)
        return runner.run(replace(request, limits=reference.limits))

    original = run(reference.solution.notebook)
    plain = [p for p in probes if original.last(p) and "Opaque" not in repr(original.last(p).value)]

    def outcome(mutant):
        result = run(mutant[1])
        if any(cell.ending is not Ending.OK for cell in result.cells):
            return "raises", []
        ends = [(result.last(probe), original.last(probe)) for probe in plain]
        if all(new and same(new.value, old.value, NOISE) for new, old in ends):
            return "same", []
        checks = Verifier(reference, "en").grade(mutant[1])
        if lost := [c.id for c in checks if c.status.is_failure]:
            return "charged once" if len(lost) == 1 else "charged again", lost
        undecided = [c.id for c in checks if c.points < c.max_points]
        return "review" if undecided else "survives", undecided

    supply, chosen, outcomes = mutants(reference, random.Random(1)), [], []
    with ThreadPoolExecutor(cores()) as pool:
        # A mutant that raises says nothing about the rubric, so another takes its place.
        while batch := list(islice(supply, count - sum(r != "raises" for r, _ in outcomes))):
            chosen += batch
            outcomes += pool.map(outcome, batch)
    tally = Counter(result for result, _ in outcomes)
    caught = tally["charged once"] + tally["charged again"]
    print(
        f"{folder.name}: {len(chosen)} mutants, {tally['raises']} raise, "
        f"{tally['same']} change nothing; of the {caught + tally['review'] + tally['survives']} "
        f"others, {caught} lose points ({tally['charged once']} on one check) "
        f"and {tally['review']} go to review"
    )
    for (line, _), (result, checks) in zip(chosen, outcomes, strict=True):
        if result in ("survives", "review", "charged again"):
            print(f"  {result}: {line}", *checks, sep="  ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assignments", nargs="*", type=Path)
    parser.add_argument("--per-assignment", type=int, default=60, help="mutants that run")
    options = parser.parse_args()
    os.environ.setdefault("AUTOGRADER_SECRET", "mutation")
    with LocalRunner() as runner, tempfile.TemporaryDirectory() as workspace:
        for folder in options.assignments or sorted((ROOT / "assignments").iterdir()):
            study(folder, runner, Path(workspace), options.per_assignment)


if __name__ == "__main__":
    main()
