"""Where the CPU time of grading a class goes, in milliseconds a submission.

    python benchmarks/costs.py [ASSIGNMENT...]

Linux only. The class is that of `throughput.py`. "Repeated" is the time of the leading cells that
an earlier run had been through in the same way: all that forking at a shared prefix could save,
if forks were free and probes made no difference.
"""

import gc
import os
import re
import sys

from throughput import LARGEST, NAMES, empty_folder, prepare

from autograder.grading.batch import grade_class
from autograder.grading.options import Options
from autograder.kernel.runner import LocalRunner
from autograder.source import names_bound

KINDS = ("report's", "student's other", "solution's")


class Metered(LocalRunner):
    def __init__(self):
        super().__init__()
        self.cells_s = {kind: [] for kind in KINDS}
        self.prefixes, self.repeated_s = set(), 0

    def run(self, request):
        result = super().run(request)
        kind = KINDS[2 if request.shared else 0 if request.shown and request.pictures else 1]
        self.cells_s[kind].append(sum(cell.cpu_s for cell in result.cells))
        for prefix, cell in zip(prefixes_of(request), result.cells, strict=True):
            self.repeated_s += cell.cpu_s * (prefix in self.prefixes)
            self.prefixes.add(prefix)
        return result


def prefixes_of(request):
    state = hash((request.files, request.seed, request.input_seed, request.variation))
    for number, source in request.cells:
        pins = (p for p in request.pins if re.match(r"\w+", p.target)[0] in names_bound(source))
        repairs = (repair for repair in request.repairs if repair.cell == number)
        yield (state := hash((state, source, *pins, *repairs)))


def measure(assignment, size, folder):
    before = os.times()
    with Metered() as host:
        host.warm([assignment.solution_path.read_text()])
        grade_class(assignment, folder / "class", Options(folder / "out", "zh"), host)
        workers_s = sum(os.times()[2:4]) - sum(before[2:4])  # The kernels' comes in on closing.
    spent = [end - start for start, end in zip(before, os.times(), strict=True)]
    seconds = {kind: sum(times) for kind, times in host.cells_s.items()}
    seconds["outside cells"] = sum(spent[2:4]) - workers_s - sum(seconds.values())
    seconds["grader"] = sum(spent[:2]) + workers_s
    seconds["all"] = sum(spent[:4])
    seconds["repeated"] = host.repeated_s
    runs = sum(map(len, host.cells_s.values())) / size
    parts = ", ".join(f"{part} {1000 * s / size:.0f}" for part, s in seconds.items())
    busy = sum(spent[:4]) / spent[4]
    print(f"{assignment.name:18} {runs:.1f} runs; {parts}; {busy:.2f} cores busy", flush=True)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # As the command does.
    for name in sys.argv[1:] or NAMES:
        with empty_folder() as scratch:
            measure(prepare(name, LARGEST), LARGEST, scratch)
