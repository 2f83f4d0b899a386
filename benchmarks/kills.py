"""Stops a grading at random moments and resumes it: python benchmarks/kills.py [KILLS] [SEED]"""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from sandbox.classes import command, grades, survivors, write_class

STUDENTS = 40  # Enough for two workers.
BLOWS = [
    (victim, kind)
    for victim in ("grader", "worker", "template", "kernel")
    for kind in (signal.SIGKILL, signal.SIGINT)
]


def start(course: Path, out: Path) -> psutil.Popen:
    environment = os.environ | {"TMPDIR": str(course / "tmp")}
    grade = command(course, out, "--jobs", "2")
    return psutil.Popen(grade, cwd=course / "tmp", env=environment, stdout=subprocess.DEVNULL)


def candidates(grader: psutil.Popen, victim: str) -> list[psutil.Process]:
    if victim == "grader":
        return [grader]
    workers = [child for child in grader.children() if child.cmdline() == grader.cmdline()]
    if victim == "worker":
        return workers
    templates = [child for child in grader.children() if child not in workers]
    return templates if victim == "template" else [k for t in templates for k in t.children()]


def strike(grader: psutil.Popen, victim: str, kind: int, rng: random.Random) -> bool:
    """False if the grading was over first."""
    while grader.poll() is None:
        with suppress(psutil.NoSuchProcess):
            if living := [p for p in candidates(grader, victim) if p.status() != "zombie"]:
                rng.choice(living).send_signal(kind)
                return True
        time.sleep(0.01)
    return False


def check_whole(out: Path, clean: Path) -> None:
    for path in [*out.rglob("*.html"), *out.glob("*.csv")]:
        data = path.read_bytes()
        # A page may hold the time of its making.
        is_same = data == (clean / path.relative_to(out)).read_bytes()
        assert is_same or data.rstrip().endswith(b"</html>"), path
    for path in out.rglob("*.json"):
        json.loads(path.read_bytes())


def listing(out: Path) -> list[Path]:
    return sorted(path.relative_to(out) for path in out.rglob("*"))


def main(kills: int = 20, seed: int = 0) -> None:
    # A shell's background jobs ignore it, and would pass that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as temporary:
        course = Path(temporary).resolve()
        (course / "tmp").mkdir()
        write_class(course, STUDENTS, extra="import time; time.sleep(0.02)")
        clean, began = course / "clean", time.monotonic()
        assert start(course, clean).wait() == 0
        whole_s = time.monotonic() - began
        for number, (victim, kind) in zip(range(1, kills + 1), itertools.cycle(BLOWS)):
            for attempt in itertools.count():
                out, moment_s = course / f"out-{number}-{attempt}", rng.uniform(0, whole_s)
                grader = start(course, out)
                time.sleep(moment_s)
                if strike(grader, victim, kind, rng):
                    break
            reports, code = len(list(out.glob("students/*.html"))), int(grader.wait())
            assert not survivors(course / "tmp")
            check_whole(out, clean)
            if victim != "grader":
                assert (code, grades(out)) == (0, grades(clean))
            assert start(course, out).wait() == 0
            assert grades(out) == grades(clean)
            assert listing(out) == listing(clean)
            check_whole(out, clean)
            blow = f"{kind.name:<7} to the {victim:<8} at {moment_s:4.1f} s"
            print(f"{number:>2}  {blow}, {reports:>2} reports done, exit {code}", flush=True)
        left = len(list((course / "tmp").iterdir()))
        print(f"{kills} kills: the same grades, no half-written file, no process left")
        print(f"Temporary folders left: {left}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
