"""A small synthetic course, run through the real commands on real kernels."""

import csv
import html
import json
import re

from click.testing import CliRunner
from downloads import write_tree
from lessons import notebook_bytes, write_lesson

from autograder.cli import main
from autograder.desk.app import create_app
from autograder.desk.state import Desk

RUBRIC = """
title = "Sum"

[[check]]
id = "total"
title = "Total"
probe = "total"
points = {points}
"""
WRITTEN = """
[[check]]
id = "why"
kind = "written"
title = "Why"
labels = ["Reason"]
points = 10
"""
ROSTER = "Student ID,Name\n20260001,Ann Ash\n20260002,Bob Birch\n20260003,Cy Cedar\n"
RIGHT = notebook_bytes("total = 1 + 2 + 3")
WRONG = notebook_bytes("# A first try, with more text in it than the last.\ntotal = 1 + 3")


def answered(reason, total="1 + 2 + 3"):
    return notebook_bytes(f"total = {total}", f"md:Reason: {reason} It adds the numbers up.")


class School:
    def __init__(self, root):
        self.root, self.out = root, root / "reports/lesson"
        self.set_rubric()

    def set_rubric(self, points=100, written=False):
        rubric = RUBRIC.format(points=points) + WRITTEN * written
        self.lesson = write_lesson(
            self.root, rubric, ["total = sum([1, 2, 3])"], ["md:Reason: 【】"]
        )

    def write(self, files):
        write_tree(self.root, files)

    def run(self, *arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), env={"COLUMNS": "500"})
        assert result.exit_code == code, result.output
        return result.output

    def grade(self, *arguments, code=0):
        return self.run("grade", self.lesson, *arguments, code=code)

    def column(self, title="grade"):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row[title] for row in csv.DictReader(file)}

    def results(self):
        found = json.loads((self.out / "results.json").read_bytes())["submissions"]
        return {result["student"]: result for result in found}

    def desk(self, author="Teacher"):
        return Teacher(self.out, author)


class Teacher:
    """Sends what the review page's script would, from the forms that the page shows."""

    def __init__(self, out, author):
        self.desk = Desk(out)
        self._client = create_app(self.desk, "t", author).test_client()

    def page(self, path=""):
        return html.unescape(self._client.get(f"/t/{path}").text)

    def post(self, path, **body):
        reply = self._client.post(f"/t/{path}", json=body)
        assert reply.status_code == 200, reply.json
        return reply.json

    def find(self, student):
        return next(
            s for s in self.desk.classroom().students.values() if s.result.student == student
        )

    def mark(self, student, points, check="why", comment="Seen."):
        at = self.find(student).ref
        seen = re.search(r'data-seen="(\w+)"', self.page(f"question?check={check}&at={at}"))[1]
        self.post("mark", check=check, at=at, seen=seen, points=str(points), comment=comment)

    def adjust(self, student, kind, value="", reason="Agreed."):
        found = self.find(student)
        if kind == "attempt":
            value = next(a.id for a in found.attempts.all if value in a.result.file)
        self.post(
            "adjust", at=found.ref, seen=found.seen(kind), kind=kind, value=value, reason=reason
        )
