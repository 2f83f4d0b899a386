from itertools import count
from types import SimpleNamespace

import pytest
from lessons import notebook_bytes, write_lesson
from serve.visitors import Visitor

from autograder.serve import server
from autograder.serve.address import Address
from autograder.serve.app import create_app
from autograder.serve.site import Site

RUBRIC = """
title = "Steps"

[[knob]]
probe = "STEP"

[experiment]
prediction.labels = ["Prediction"]
evidence.labels = ["Evidence"]
results = [{ probe = "total" }]

[[check]]
id = "total"
probe = "total"
constant = true
points = 5

[[check]]
id = "prediction"
kind = "experiment"
part = "prediction"
points = 1

[[check]]
id = "why"
kind = "written"
labels = ["Reason"]
points = 4
"""
FORM = "md:Prediction: {}\n\nEvidence: {}\n\nReason: {}"


def work(step=2, prediction="【】", evidence="【】", reason="Each step adds.", code="pass"):
    form = FORM.format(prediction, evidence, reason)
    return notebook_bytes(f"STEP = {step}", f"{code}\ntotal = 10 * STEP", form)


@pytest.fixture(scope="package")
def school(tmp_path_factory):
    """One running site with a published lesson. Each test takes students of its own."""
    root = tmp_path_factory.mktemp("course")
    blank = FORM.format(*["【】"] * 3)
    solution = "STEP = 2", "total = sum(STEP for SOLUTION_SECRET in range(10))", blank
    write_lesson(root, RUBRIC, solution, starter=("STEP = 2", "total = ...", blank))
    site = Site(root, "en")
    with server.serving(site, Address(port=0)) as base:
        teacher = Visitor(base, site.people.new_first_link(site.first_teacher()))
        roster = {f"s{n:02}": f"Student {n}" for n in range(40)}
        links = teacher.enrol(roster)
        teacher.publish("lesson")
        numbers = count()

        def student():
            student_id = f"s{next(numbers):02}"
            visitor = Visitor(base, links[student_id])
            visitor.id, visitor.link = student_id, links[student_id]
            (visitor.number,) = (
                m.id for m in site.people.all("student") if m.student == student_id
            )
            return visitor

        yield SimpleNamespace(
            site=site,
            base=base,
            teacher=teacher,
            roster=roster,
            student=student,
            work=work,
            rules=list(create_app(site, Address()).url_map.iter_rules()),
        )
