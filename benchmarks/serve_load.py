"""A class at its deadline: python benchmarks/serve_load.py [STUDENTS [SECONDS [CLASS]]]

Each student uploads a different `fitness-outlier` notebook at a random moment, and waits for the
self-check as the page does. One more student's notebook never ends, and an assistant marks all
the while. Then the rest of the class hands in, and each page is timed. The defaults are 200
students, 60 seconds and a class of 300. The visitors are on loopback, and share the server's cores.
"""

import random
import re
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import classes
import psutil

from autograder.grading.cache import CachingRunner
from autograder.grading.reference import Reference
from autograder.grading.solution import load_solution
from autograder.kernel.reader import write_notebook
from autograder.kernel.runner import LocalRunner
from autograder.rubric.assignment import load_assignment

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from serve.visitors import Visitor, server  # noqa: E402

NAME = "fitness-outlier"
WORK = f"/work/{NAME}/"
COURSE = f"/course/{NAME}/"
ALONE = 10
PAGE_REPEATS = 5
MOST_STUDENTS = 1000


def notebooks(course, size):
    solution = load_solution(load_assignment(course / "assignments" / NAME))
    with LocalRunner() as runner, tempfile.TemporaryDirectory() as workspace:
        reference = Reference(solution, CachingRunner(runner), Path(workspace))
        return [write_notebook(n).encode() for n in classes.notebooks(reference, size)]


def upload(student, notebook):
    """Seconds from pressing the button to seeing the result."""
    start = time.monotonic()
    reply = student.post(f"{WORK}uploads", notebook=("work.ipynb", notebook), hand_in="yes")
    assert reply.status == 302, reply.text
    assert 'id="score"' in student.settled(WORK, timeout_s=100).text
    return time.monotonic() - start


def mark_until(done, assistant):
    """Seconds to save a mark and load the answer again."""
    address = f"{COURSE}marking/question?check=conclusion"
    address = assistant.get(address).headers["Location"]
    page, times = assistant.get(address), []
    while not done.wait(0.5):
        start = time.monotonic()
        form = dict(re.findall(r'data-(check|at|seen)="([\w-]+)"', page.text))
        saved = assistant.post_json(f"{COURSE}marking/mark", **form, points=len(times) % 9)
        assert saved.status == 200, saved.text
        page = assistant.get(address)
        times.append(time.monotonic() - start)
    return times


def cpu_s(process):
    """Of the web process, of the checker, and of the whole machine."""
    (checker,) = (p for p in process.children() if "autograder.serve.checker" in p.cmdline())
    machine = psutil.cpu_times()
    own = [sum(member.cpu_times()[:2]) for member in (process, checker)]
    return [*own, machine.user + machine.nice + machine.system]


def show(what, times):
    times = sorted(times)
    most = times[min(len(times) - 1, int(0.95 * len(times)))]
    median = statistics.median(times)
    print(f"{what}: {len(times)}; median {median:.2f} s, 95% {most:.2f} s, worst {times[-1]:.2f} s")


def show_page(visitor, address, **form):
    """With a form it is posted. The first time may fill a cache, so it is shown apart."""
    times = []
    for _ in range(1 + PAGE_REPEATS):
        start = time.monotonic()
        reply = visitor.post(address, **form) if form else visitor.get(address)
        times.append(1000 * (time.monotonic() - start))
        assert reply.status == (302 if address.endswith("/return") else 200), reply.text
    first, *later = times
    print(f"{first:8.0f} {statistics.median(later):8.0f} {len(reply.body) / 1024:8.0f}  {address}")


def show_pages(teacher, student):
    print("first ms  then ms       KB  page")
    question = teacher.get(f"{COURSE}marking/question?check=conclusion").headers["Location"]
    whole = f"{COURSE}marking/student?at={re.search(r'at=([0-9a-f]+)', question)[1]}"
    tabs = ("", "starter", "rubric", "handins", "grades", "requests", "marking/")
    files = ("marking/files/index.html", "grades.csv", "grades.xlsx", "feedback.zip")
    for address in ("/course/", "/people/", *(COURSE + p for p in tabs + files), question, whole):
        show_page(teacher, address)
    for address in ("/work/", WORK, f"{WORK}pack.zip", f"{WORK}uploads/1/check"):
        show_page(student, address)
    for address in ("/people/links", "/people/links.csv", f"{COURSE}return"):
        show_page(teacher, address, anyway="on")
    show_page(student, f"{WORK}report")


def main(size=200, within_s=60, class_size=300):
    size, rng = min(size, MOST_STUDENTS), random.Random(0)
    class_size = max(min(class_size, MOST_STUDENTS), size + ALONE + 1)
    with tempfile.TemporaryDirectory() as folder, server(folder) as site:
        teacher = Visitor(site.base, site.link)
        teacher.post("/course/shipped", name=NAME)
        teacher.publish(NAME)
        links = teacher.enrol({str(20260000 + n): f"Student {n}" for n in range(class_size)})
        looper, *students = (Visitor(site.base, link) for link in links.values())
        work = list(zip(students, notebooks(Path(folder), class_size - 1), strict=True))
        looper.get(WORK)
        time.sleep(4)  # As long as it takes to choose a file.
        show("Self-checks, one at a time", [upload(*pair) for pair in work[:ALONE]])
        teacher.grade(NAME)
        assistant = Visitor(site.base, teacher.add_assistant("Assistant"))
        endless = (ROOT / "submissions_example" / NAME / "endless-loop.ipynb").read_bytes()
        process, done = psutil.Process(site.process.pid), threading.Event()
        before_s, start = cpu_s(process), time.monotonic()
        looper.post(f"{WORK}uploads", notebook=("loop.ipynb", endless))

        def arrive(pair, at_s):
            time.sleep(max(0, start + at_s - time.monotonic()))
            return upload(*pair)

        with ThreadPoolExecutor(size + 1) as pool:
            marking = pool.submit(mark_until, done, assistant)
            try:
                moments = [rng.uniform(0, within_s) for _ in range(size)]
                times = list(pool.map(arrive, work[ALONE : ALONE + size], moments))
            finally:
                done.set()
        show(f"Self-checks, within {within_s} s", times)
        show("Marks meanwhile", marking.result())
        pages, checker, all_s = (b - a for a, b in zip(before_s, cpu_s(process), strict=True))
        print(f"CPU time: pages {pages:.1f} s, checker {checker:.1f} s, machine {all_s:.1f} s")

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda pair: upload(*pair), work[ALONE + size :]))
        start = time.monotonic()
        teacher.grade(NAME)
        print(f"Grading a class of {class_size}: {time.monotonic() - start:.1f} s")
        show_pages(teacher, students[0])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
