"""Drafts an assignment from a solved notebook, by experiments on it, and then tests the draft.

source.py    the markup is read, and one run surveys what each statement does
answers.py   which statements are work, and which values are answers
values.py    a probe and a fair rule for each answer; tests.py, the teacher's own tests
checks.py    the checks, with their points
plan.py      takes those steps in order, and writing.py writes the result
"""

import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.draft.plan import Planner
from autograder.authoring.draft.writing import Writer
from autograder.authoring.report import Progress, Report
from autograder.authoring.verify import Verifier
from autograder.errors import UserError
from autograder.grading.cache import CachingRunner
from autograder.grading.kept import kept_runs
from autograder.kernel.runner import LocalRunner
from autograder.messages import Language, Message, choose_language
from autograder.rubric.assignment import load_notebook
from autograder.runs import Runner

_SOLVED = re.compile(r"(?i)[\W_]*(?:solved|solutions?|master|参考答案|答案)[\W_]*$")


@dataclass(frozen=True)
class Draft:
    folder: Path
    language: Language
    notes: list[Message]
    """What was written, then what the teacher should know about it."""
    report: Report

    @property
    def summary(self) -> str:
        first, *others = (note.text(self.language) for note in self.notes)
        return "\n".join(
            [first, *(f"! {text}" for text in others), self.report.text(self.language)]
        )


def draft(
    path: Path,
    course: Path,
    name: str | None = None,
    language: Language | None = None,
    *,
    handout: Path | None = None,
    confined: bool = False,
    sandbox: bool = True,
    progress: Progress = lambda *_: None,
) -> Draft:
    """If `confined`, no file is taken from outside the notebook's folder."""
    private = [course / ".autograder", course / "reference"]
    with LocalRunner(sandbox=sandbox, private=private) as host:
        with suppress(OSError):  # Reading the notebook will say what is wrong with it.
            host.warm([path.read_text("latin-1")])
        return draft_with(
            CachingRunner(host, kept=kept_runs(course, host)),
            path,
            course,
            name,
            language,
            handout=handout,
            confined=confined,
            jobs=host.jobs,
            progress=progress,
        )


def draft_with(
    runner: Runner,
    path: Path,
    course: Path,
    name: str | None,
    language: Language | None,
    *,
    handout: Path | None = None,
    confined: bool = False,
    jobs: int = 1,
    slips: int | None = None,
    progress: Progress = lambda *_: None,
) -> Draft:
    name = name or re.sub(r"\W+", "-", _SOLVED.sub("", path.stem)).strip("-") or "assignment"
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UserError(Message("draft-bad-name", name=name))
    folders = course / "assignments" / name, course / "reference" / name
    if taken := [place for place in folders if place.exists()]:
        raise UserError(Message("draft-exists", path=taken[0]))
    notebook = load_notebook(path)
    prose = "".join(cell.source for cell in notebook.prose)
    is_chinese = 10 * len(re.findall("[\u4e00-\u9fff]", prose)) > len(prose)
    language = choose_language(language, "zh" if is_chinese else None)
    with tempfile.TemporaryDirectory(prefix="autograder-") as workspace:
        planner = Planner(runner, language, Path(workspace), progress)
        plan = planner.plan(path, notebook, load_notebook(handout) if handout else None, confined)
        writer = Writer(plan, *folders, runner, Path(workspace))
        try:
            reference = writer.write(handout)
            report = Verifier(reference, language).report(jobs, slips, progress)
        except BaseException:  # Half a draft would only be in the way of the next attempt.
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):
                    folder.parent.rmdir()
            raise
    return Draft(folders[0], language, writer.notes(), report)
