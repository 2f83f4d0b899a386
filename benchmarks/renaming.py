"""Whether right work keeps its points when every name that the rubric checks is changed.

    python benchmarks/renaming.py [ASSIGNMENT...]

The notebooks are each solution, and its `correct-*` and `independent-*` examples.
"""

import ast
import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from repair import BLANK, ROOT

from autograder.grading.cache import CachingRunner
from autograder.grading.reference import Reference
from autograder.grading.running import names_in
from autograder.grading.solution import load_solution
from autograder.grading.submission import grade_trial
from autograder.grading.trial import Trial
from autograder.kernel.environment import cores
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import load_assignment, load_notebook
from autograder.source import parse, syntax_tree


def with_other_names(notebook, names):
    others = {name: f"mine_{number}" for number, name in enumerate(sorted(names))}
    cells = []
    for cell in notebook.cells:
        if cell.kind == "code" and parse(cell.source):
            tree = syntax_tree(ast.unparse(parse(cell.source)))
            for node in ast.walk(tree):
                for field in ("id", "name") if not isinstance(node, ast.alias) else ():
                    if getattr(node, field, None) in others:
                        setattr(node, field, others[getattr(node, field)])
                if isinstance(node, ast.alias) and (node.asname or node.name) in others:
                    node.asname = others[node.asname or node.name]
                if isinstance(node, ast.arg) and node.arg in others:
                    node.arg = others[node.arg]
                if isinstance(node, ast.Global):
                    node.names = [others.get(name, name) for name in node.names]
            cell = replace(cell, source=ast.unparse(tree))
        cells.append(cell)
    return replace(notebook, cells=tuple(cells))


def study(folder, runner, workspace):
    key = Reference(load_solution(load_assignment(folder)), runner, workspace)
    checks = key.assignment.rubric.checks
    names = names_in(probe for check in checks for probe in check.probes.values())
    paths = sorted(key.assignment.examples_folder.glob("*.ipynb"))
    paths = [path for path in paths if re.match("(correct|independent)-(?!torch)", path.name)]

    def grade(path):
        notebook = with_other_names(load_notebook(path), names)
        return grade_trial(Trial(key.assignment, key, runner, notebook, workspace), BLANK, "en")

    paths.append(key.solution.path)
    with ThreadPoolExecutor(cores()) as pool:
        for path, result in zip(paths, pool.map(grade, paths), strict=True):
            found = [r for check, r in zip(checks, result.checks, strict=True) if check.on_code]
            others = [f"{r.id}:{r.status}" for r in found if r.status != "passed"]
            print(f"  {folder.name}/{path.stem}:", *others, flush=True)
            yield from (r.status.value for r in found)


def report(folders, runner, workspace):
    tally = Counter(status for folder in folders for status in study(folder, runner, workspace))
    print(f"{tally.total()} verdicts:", ", ".join(f"{n} {name}" for name, n in tally.items()))


if __name__ == "__main__":
    os.environ.setdefault("AUTOGRADER_SECRET", "renaming")
    with LocalRunner() as host, tempfile.TemporaryDirectory() as scratch:
        chosen = [*map(Path, sys.argv[1:])] or sorted((ROOT / "assignments").iterdir())
        report(chosen, CachingRunner(host), Path(scratch))
