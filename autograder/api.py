"""The Python interface. Each function does what the command of its name does."""

import os
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import NoSandbox, UserError
from autograder.messages import Language, Message, choose_language

if TYPE_CHECKING:
    from autograder.grading.selfcheck import SelfCheck
    from autograder.kernel.runner import LocalRunner
    from autograder.results import ClassResults

StrPath = str | os.PathLike[str]


def is_being_graded() -> bool:
    """Whether this code is part of a notebook that the grader is running."""
    return "AUTOGRADER_KERNEL" in os.environ


def grade(
    assignment: StrPath,
    submissions: StrPath,
    out: StrPath,
    *,
    language: Language | None = None,
    jobs: int | None = None,
    roster: StrPath | None = None,
    sandbox: bool = True,
    cluster: str | None = None,
) -> "ClassResults":
    from autograder.grading.options import Options, host_for, language_for
    from autograder.rubric.assignment import load_assignment

    loaded = load_assignment(Path(assignment))
    language = language_for(Path(out), language, loaded)
    listed = Path(roster) if roster else None
    options = Options(Path(out), language, jobs, listed, sandbox=sandbox, cluster=cluster)
    with host_for(loaded, Path(submissions), options) as host:
        from autograder.grading.batch import grade_class

        return grade_class(loaded, Path(submissions), options, host)


def check(
    notebook: StrPath | None = None,
    assignment: StrPath | None = None,
    *,
    language: Language | None = None,
) -> None:
    """In a notebook cell: checks the notebook as last saved, and shows the report.

    Under grading the call does nothing, so the cell can be handed in.
    """
    if is_being_graded():
        return
    from autograder.kernel.frontend import current_notebook, saved_note, show_page

    try:
        if not (path := notebook or current_notebook()):
            raise UserError(Message("pack-which-notebook"))
        checked = check_notebook(path, assignment, language=language)
    except UserError as error:
        print(error.text(choose_language(language)), file=sys.stderr)
    else:
        show_page(checked.html(), checked.text(), saved_note(Path(path), checked.results.language))


def check_notebook(
    notebook: StrPath, assignment: StrPath | None = None, *, language: Language | None = None
) -> "SelfCheck":
    """Self-check. `assignment` is a released pack; by default, the one near the notebook."""
    from autograder.kernel.runner import LocalRunner

    try:
        with LocalRunner() as runner:
            return _check(Path(notebook), assignment, runner, language)
    except NoSandbox:  # It is the student's own code on their own machine.
        with LocalRunner(sandbox=False) as runner:
            return _check(Path(notebook), assignment, runner, language)


def _check(
    path: Path, folder: StrPath | None, runner: "LocalRunner", language: Language | None
) -> "SelfCheck":
    from autograder.kernel.reader import read_notebook

    try:
        content = path.read_bytes()
    except OSError:
        raise UserError(Message("rubric-no-file", path=path)) from None
    # The kernel starts while the rest is imported; the raw text shows the imports well enough.
    runner.warm([content.decode("latin-1")])
    from autograder.grading.selfcheck import find_pack, open_pack, self_check
    from autograder.notebook import Notebook

    notebook: Notebook | UserError
    try:
        notebook = read_notebook(content)
    except UserError as error:
        notebook = error
    readable = notebook if isinstance(notebook, Notebook) else None
    pack = open_pack(Path(folder)) if folder else find_pack(path, readable)
    return self_check(
        path, notebook, pack, runner, choose_language(language, pack.assignment.rubric.language)
    )


def verify(
    assignment: StrPath, *, language: Language = "en", jobs: int | None = None, sandbox: bool = True
) -> list[str]:
    """What is wrong with the rubric; empty if nothing."""
    from autograder.authoring.verify import verify

    report = verify(Path(assignment), language, jobs=jobs, sandbox=sandbox)
    return [problem.text(language) for problem in report.problems]


def release(assignment: StrPath, out: StrPath, *, sandbox: bool = True) -> None:
    from autograder.authoring.release import release
    from autograder.grading.cache import CachingRunner
    from autograder.grading.reference import Reference
    from autograder.grading.solution import load_solution
    from autograder.kernel.runner import LocalRunner
    from autograder.rubric.assignment import load_assignment

    solution = load_solution(load_assignment(Path(assignment)))
    with (
        LocalRunner(sandbox=sandbox, private=solution.assignment.private_paths) as runner,
        tempfile.TemporaryDirectory(prefix="autograder-") as workspace,
    ):
        reference = Reference(solution, CachingRunner(runner), Path(workspace), practice=True)
        release(reference, runner.versions, Path(out))
