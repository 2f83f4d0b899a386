"""Where the CPU time of grading a class goes, in milliseconds a submission.

    python benchmarks/costs.py [SIZE]

Linux only. The class is that of `throughput.py`, of 300 by default.
"""

import gc
import os
import sys
import tempfile
from pathlib import Path

from throughput import ROOT, make_class

from autograder.grading.batch import grade_class
from autograder.grading.options import Options
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import load_assignment

KINDS = ("shown", "student's other", "solution's")


class Metered(LocalRunner):
    def __init__(self):
        super().__init__()
        self.cells_s = {kind: [] for kind in KINDS}

    def run(self, request):
        result = super().run(request)
        kind = KINDS[0 if request.shown else 2 if request.shared else 1]
        self.cells_s[kind].append(sum(cell.cpu_s for cell in result.cells))
        return result


def measure(assignment, size, folder):
    make_class(assignment, size, folder / "class")
    before = os.times()
    with Metered() as host:
        grade_class(assignment, folder / "class", Options(folder / "out", "zh"), host)
    spent = [end - start for start, end in zip(before, os.times(), strict=True)]
    seconds = {kind: sum(times) for kind, times in host.cells_s.items()}
    seconds["outside cells"] = sum(spent[2:4]) - sum(seconds.values())
    seconds["grader"] = sum(spent[:2])
    runs = sum(map(len, host.cells_s.values())) / size
    parts = ", ".join(f"{part} {1000 * s / size:.0f}" for part, s in seconds.items())
    busy = sum(spent[:4]) / spent[4]
    print(f"{assignment.name:18} {runs:.1f} runs; {parts}; {busy:.2f} cores busy", flush=True)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # As the command does.
    for path in sorted(path for path in (ROOT / "assignments").iterdir() if path.is_dir()):
        with tempfile.TemporaryDirectory() as scratch:
            measure(load_assignment(path), int(*sys.argv[1:] or [300]), Path(scratch))
