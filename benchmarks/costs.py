"""Where the CPU time of grading a class goes, in milliseconds a submission.

    python benchmarks/costs.py [ASSIGNMENT...]

Linux only. The class is that of `throughput.py`.
"""

import gc
import os
import sys

from throughput import LARGEST, NAMES, empty_folder, prepare

from autograder.grading.batch import grade_class
from autograder.grading.options import Options
from autograder.kernel.runner import LocalRunner

KINDS = ("report's", "student's other", "solution's")


class Metered(LocalRunner):
    def __init__(self):
        super().__init__()
        self.cells_s = {kind: [] for kind in KINDS}

    def run(self, request):
        result = super().run(request)
        kind = KINDS[2 if request.shared else 0 if request.shown and request.pictures else 1]
        self.cells_s[kind].append(sum(cell.cpu_s for cell in result.cells))
        return result


def measure(assignment, size, folder):
    before = os.times()
    with Metered() as host:
        host.warm([assignment.solution_path.read_text()])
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
    for name in sys.argv[1:] or NAMES:
        with empty_folder() as scratch:
            measure(prepare(name, LARGEST), LARGEST, scratch)
