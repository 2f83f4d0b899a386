"""Hands in without pause while the server is killed, and holds it to its receipts afterwards."""

import http.client
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import psutil
from lessons import notebook_bytes
from serve.visitors import server

WORK = "/work/ice-cream/"
_numbers = count()


def hand_in(student, padding=0):
    """The notebook, if the server said that it has it. No two are alike."""
    notebook = notebook_bytes(f"mine = {next(_numbers)}", "md:" + "x" * padding)
    with suppress(OSError, http.client.HTTPException):
        reply = student.post(f"{WORK}uploads", notebook=("a.ipynb", notebook), hand_in="yes")
        return notebook if reply.status == 302 else None
    return None


def killed_while_busy(course, students, kept, after_s):
    """Adds each acknowledged notebook to `kept`. Gives the processes that outlived the server."""
    dead = threading.Event()

    def keep_handing_in(student):
        for _ in range(8):
            if notebook := hand_in(student, padding=100_000):
                kept[student].append(notebook)
            if dead.wait(0.02):
                break

    with server(course) as site, ThreadPoolExecutor(len(students)) as pool:
        for student in students:
            student.base = site.base
        busy = [pool.submit(keep_handing_in, student) for student in students]
        time.sleep(after_s)
        family = psutil.Process(site.process.pid).children(recursive=True)
        site.process.kill()
        dead.set()
        for future in busy:
            future.result()
    deadline = time.monotonic() + 5
    while (living := list(filter(_is_alive, family))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return living


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def lost(site, kept):
    """How many acknowledged hand-ins are gone. Each student's newest must get its self-check."""
    missing = 0
    for student, notebooks in kept.items():
        student.base = site.base
        page = student.settled(WORK).text
        assert not notebooks or 'id="score"' in page
        versions = re.findall(r'href="([^"]*/notebook)">[^\n]*\n[^\n]*Receipt', page)
        missing += len(set(notebooks) - {student.get(address).body for address in versions})
    return missing
