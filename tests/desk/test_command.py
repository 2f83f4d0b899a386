"""A teacher's whole round, with the real commands, kernels and browser."""

import csv
import subprocess
import sys
import time
from contextlib import contextmanager

from browser import chromium, press, tab  # noqa: F401
from click.testing import CliRunner
from downloads import write_tree
from lessons import notebook_bytes, write_lesson

from autograder.cli import main

RUBRIC = """
title = "Sum"

[[check]]
id = "total"
title = "Total"
probe = "total"
points = 5

[[check]]
id = "why"
kind = "written"
title = "Why"
labels = ["Reason"]
criteria = "Says what is added."
points = {}
"""


def work(total, reason):
    return notebook_bytes(f"total = sum({total})", f"md:Reason: {reason}")


def autograder(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--lang", "en"])
    assert result.exit_code == 0, result.output


def column(path, title):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[title] for row in csv.DictReader(file)]


@contextmanager
def reviewing(out):
    command = [sys.executable, "-m", "autograder", "review", out]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


def test_marks_last_through_reloads_regrades_and_export(tab, tmp_path):  # noqa: F811
    page, out = tab.page, tmp_path / "out"

    def grade(points, *options):
        lesson = write_lesson(
            tmp_path, RUBRIC.format(points), ["total = sum([1, 2, 3])"], ["md:Reason: 【】"]
        )
        autograder("grade", lesson, tmp_path / "in", "--out", out, "--jobs", 1, *options)

    def exported():
        autograder("export", out, "--sheet", tmp_path / "sheet.csv")
        return column(out / "sheet-filled.csv", "Grade")

    def open_check(student, title):
        page.goto(address)
        page.click(f"#students a:has-text('{student}')")
        page.click(f"[href*=alone]:has-text('{title}')")
        page.wait_for_selector("#marking")

    reason = "The three numbers are added one after another."
    files = {"in/ann.ipynb": work([1, 2, 3], reason), "in/bob.ipynb": work([1, 2], reason)}
    write_tree(tmp_path, files | {"sheet.csv": "Username,Grade\nann,\nbob,\n"})
    grade(10)
    assert exported() == ["", ""]

    with reviewing(out) as address:
        page.goto(address)
        press(page, "n")
        assert "Says what is added." in page.inner_text(".criteria")
        press(page, "8", "c", *"Clear", "Enter")
        open_check("bob", "Total")
        press(page, "2", "c", *"Near", "Enter")
        page.reload()
        assert page.inner_text(".total") == "10 / 15"

        # The files follow while the page is still open.
        for _ in range(1200):
            if column(out / "grades.csv", "grade") == ["13", "10"]:
                break
            time.sleep(0.1)
        assert column(out / "grades.csv", "grade") == ["13", "10"]
        assert "Near" in (out / "students/bob.html").read_text("utf-8")

        grade(10, "--no-cache")
        assert exported() == ["13", "10"]
        grade(20)
        assert exported() == ["21", "18"]

        write_tree(tmp_path, {"in/ann.ipynb": work([1, 2, 3], "I have thought again about it.")})
        grade(20)
        assert exported() == ["", "18"]
        open_check("ann", "Why")
        assert "changed since you gave it 16" in page.inner_text("#stale")
        assert page.input_value("#comment") == "Clear"
        press(page, "Enter")

    # The command was killed with no time to write anything but the mark.
    assert exported() == ["21", "18"]
    assert tab.errors == tab.outside_requests == []
