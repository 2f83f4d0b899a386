"""Small synthetic lessons, written to disk and graded on real kernels."""

import json
import textwrap

from autograder.grading.cache import CachingRunner
from autograder.grading.reference import Reference
from autograder.grading.solution import load_solution
from autograder.grading.submission import grade_trial
from autograder.grading.trial import Trial
from autograder.kernel.reader import read_notebook
from autograder.results import SubmissionResult
from autograder.rubric.assignment import load_assignment


def notebook_bytes(*cells):
    """A cell that starts with `md:` is Markdown."""
    made = [
        {"cell_type": "markdown", "source": cell[3:]}
        if cell.startswith("md:")
        else {"cell_type": "code", "source": textwrap.dedent(cell).strip()}
        for cell in cells
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "cells": made}).encode()


def write_lesson(root, rubric, solution, starter=("md:Do the work.",), files=None, mistakes=None):
    """Gives the assignment's folder. `files` are relative to the course."""
    content = {
        "assignments/lesson/assignment.toml": "format = 1\n" + textwrap.dedent(rubric),
        "assignments/lesson/starter.ipynb": notebook_bytes(*starter),
        "reference/lesson/solution.ipynb": notebook_bytes(*solution),
        **(files or {}),
    }
    if mistakes:
        content["reference/lesson/mistakes.toml"] = "format = 1\n" + textwrap.dedent(mistakes)
    for name, data in content.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return root / "assignments/lesson"


class Lesson:
    def __init__(self, folder, runner, workspace):
        self.assignment = load_assignment(folder)
        self.reference = Reference(load_solution(self.assignment), CachingRunner(runner), workspace)

    def grade(self, *cells, **options):
        return self.grade_notebook(read_notebook(notebook_bytes(*cells)), **options)

    def grade_notebook(self, notebook, language="en", files=(), key=None):
        """A pack as the `key` makes it a self-check."""
        key, runner = key or self.reference, self.reference.runner
        trial = Trial(key.assignment, key, runner, notebook, self.reference.workspace, files)
        blank = SubmissionResult(student="s", file="s", status="graded", score=0, max_score=0)
        return grade_trial(trial, blank, language)

    def checks(self, *cells):
        return {check.id: check for check in self.grade(*cells).checks}

    def statuses(self, *cells):
        return {name: check.status.value for name, check in self.checks(*cells).items()}
