"""Drafts teachers' notebooks with no edits, and holds each draft against the notebook itself.

    python benchmarks/drafts.py [--slips N] [--keep DIR] NOTEBOOK...

The points and the secrets are read from the file here, apart from the code under test. A slip is
*rejected* if the notebook's own test cells, run in its own kernel, react to it.
"""

import argparse
import json
import os
import re
import resource
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import yaml

from autograder.authoring.draft import draft_with
from autograder.authoring.draft.markup import read_markup
from autograder.authoring.measure import Measurer
from autograder.authoring.release import release
from autograder.authoring.secrets import squeezed
from autograder.authoring.verify import Verifier
from autograder.errors import UserError
from autograder.grading.cache import CachingRunner
from autograder.grading.reference import Reference
from autograder.grading.running import code_of, request_for
from autograder.grading.slips.edits import edited
from autograder.grading.solution import load_solution
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import files_under, load_assignment, load_notebook

REGION = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS).*?\n(.*?)^[^\n]*END \1", re.S | re.M)


def stated_points(cells):
    """None where Otter would have to work them out."""
    roles = [cell.get("metadata", {}).get("nbgrader", {}) for cell in cells]
    points = [role.get("points", 0) for role in roles if role.get("grade") or role.get("task")]
    for cell in cells:
        if block := re.search(r"BEGIN QUESTION\n(.*?)(?:```|\Z)", "".join(cell["source"]), re.S):
            points.append(yaml.safe_load(block[1]).get("points"))
    return sum(points) if points and all(isinstance(n, int | float) for n in points) else None


def leaked(cells, pack):
    texts = ["".join(cell["source"]) for cell in cells]
    # Otter's raw cells open and close a block, which is no region.
    text = "\n".join(text for text in texts if len(text.strip().split("\n")) > 1 or "=" in text)
    secret = [line for region in REGION.finditer(text) for line in region[2].split("\n")]
    secret += re.findall(r"^(.*)# SOLUTION.*$", text, re.M)
    rest = squeezed(re.sub(r"(?m)^.*# SOLUTION.*$", "", REGION.sub("", text)))
    files = [path for path in pack.rglob("*") if path.is_file() and path.suffix != ".pyz"]
    public = squeezed("".join(path.read_text("utf-8", "replace") for path in files))
    lines = {squeezed(line) for line in secret if "import " not in line}
    return [line for line in lines if len(line) > 12 and line in public and line not in rest]


def reactions(reference, notebook, tests, files):
    request = request_for(code_of(notebook), (), reference.public)
    limits = replace(reference.limits, cell_cpu_s=reference.limits.cell_cpu_s / 4)
    run = reference.runner.run(replace(request, shown=True, limits=limits, files=files))
    return [
        (cell.ending, cell.tripped_asserts, [o.data for o in cell.outputs] * tests[cell.number])
        for cell in run.cells
        if cell.number in tests
    ]


def cpu_s():
    own, others = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in (own, others))


def study(path, course, count):
    start_s, start_cpu_s = time.perf_counter(), cpu_s()
    with LocalRunner() as host:
        made = draft_with(CachingRunner(host), path, course, "hw", "en", jobs=1)
    times = f"{time.perf_counter() - start_s:.0f} s, {cpu_s() - start_cpu_s:.0f} s of CPU"
    cells, tally = json.loads(path.read_bytes())["cells"], Counter(drafted=1)
    original, solution = load_notebook(path), load_solution(load_assignment(made.folder))
    markup = read_markup(original, [cell.get("metadata") for cell in cells])
    with LocalRunner() as host:
        runner = CachingRunner(host)
        reference = Reference(solution, runner, course / "work")
        release(Reference(solution, runner, course / "work", practice=True), {}, course / "pack")
        right = Verifier(reference, "en").grade(original)
        lost = {check.id: check.status.value for check in right if check.status != "passed"}
        secrets, points = leaked(cells, course / "pack"), stated_points(cells)
        kept = points is None or abs(points - solution.assignment.max_score) < 1e-9
        tally.update(
            points=kept, secrets=not secrets, full=not lost, sound=not made.report.findings
        )
        print(f"{path}: {times}; points {points}, leaks {secrets}, the teacher loses {lost}")
        print(made.summary)
        measurer, files = Measurer(reference), tuple(files_under(path.parent, path.parent))
        tests = {test.cell: test.by_output for q in markup.questions for test in q.tests}
        if not tests:
            for slip in (slip for slip in made.report.slips if slip.fate == "no effect"):
                print("  not counted:", *slip.diff)
            return tally + Counter(f"plain: {slip.fate}" for slip in made.report.slips)

        def with_tests(notebook):
            own = (
                c if c.number not in tests else original.cells[c.number - 1] for c in notebook.cells
            )
            return replace(notebook, cells=tuple(own))

        usual = reactions(reference, with_tests(solution.notebook), tests, files)
        for edit in measurer.edits(count):
            notebook = edited(solution.notebook, edit)
            if reactions(reference, with_tests(notebook), tests, files) != usual:
                is_caught = any(
                    c.status.is_failure for c in Verifier(reference, "en").grade(notebook)
                )
                tally.update(rejected=1, caught=is_caught)
                if not is_caught:
                    print("  missed:", edit)
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--slips", type=int, default=24, help="for a notebook with tests")
    parser.add_argument("--keep", type=Path, help="a new folder for the drafts")
    options, total = parser.parse_args(), Counter()
    os.environ.setdefault("AUTOGRADER_SECRET", "drafts")
    with tempfile.TemporaryDirectory() as scratch:
        for path in options.notebooks:
            course = (options.keep or Path(scratch)) / f"{path.parent.name}-{path.stem}"
            try:
                total += (tally := study(path, course, options.slips))
                print(dict(tally), end="\n\n", flush=True)
            except UserError as error:
                print(f"{path}: refused: {error}", end="\n\n", flush=True)
    print(f"of {len(options.notebooks)} notebooks:", dict(total))


if __name__ == "__main__":
    main()
