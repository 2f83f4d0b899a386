"""Kills the course site at random moments: python benchmarks/serve_crashes.py [KILLS] [FOLDER]

FOLDER, if given, must be on a disk of its own of at most 100 MB, such as a tmpfs. The course is
then kept there, and the trial goes on to fill that disk.
"""

import random
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from serve.crashes import hand_in, killed_while_busy, lost
from serve.visitors import Visitor, server

STUDENTS = 4
MOST_KILLS = 12
"""More would use up each student's uploads."""
MOST_DISK_BYTES = 100 * 2**20


def fill_disk(course, kept):
    with server(course) as site:
        ballast = course.parent / "ballast"
        ballast.write_bytes(bytes(shutil.disk_usage(course).free - 400_000))
        refused = 0
        for round_number in range(4):
            for student, notebooks in kept.items():
                student.base = site.base
                if notebook := hand_in(student, padding=60_000):
                    notebooks.append(notebook)
                refused += not notebook
            if round_number == 2:
                with suppress(OSError), ballast.open("ab", buffering=0) as file:
                    for _ in range(200):
                        file.write(bytes(4096))
        pages = [student.get("/work/ice-cream/").status for student in kept]
        ballast.unlink()
        print(f"Full disk: {refused} refused, pages answered {pages}, {lost(site, kept)} lost")


def main(kills, disk):
    assert disk is None or shutil.disk_usage(disk).total <= MOST_DISK_BYTES
    rng = random.Random(0)
    with tempfile.TemporaryDirectory(dir=disk) as folder:
        course = Path(folder, "course")
        with server(course) as site:
            teacher = Visitor(site.base, site.link)
            teacher.post("/course/shipped", name="ice-cream")
            teacher.publish("ice-cream")
            links = teacher.enrol({f"s{n}": f"Student {n}" for n in range(STUDENTS)})
            kept = {Visitor(site.base, link): [] for link in links.values()}
        survivors = [
            process
            for _ in range(kills)
            for process in killed_while_busy(course, list(kept), kept, rng.uniform(0.02, 0.5))
        ]
        with server(course) as site:
            receipts = sum(map(len, kept.values()))
            print(f"{kills} kills: {receipts} receipts, {lost(site, kept)} lost,", end=" ")
            print(f"{len(survivors)} processes left behind")
        if disk:
            fill_disk(course, kept)


if __name__ == "__main__":
    arguments = [*sys.argv[1:], None, None]
    main(min(int(arguments[0] or 10), MOST_KILLS), arguments[1])
