"""From a student's files to a trial: which notebook, with which files and which history."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.grading.history import earlier_versions
from autograder.grading.key import AnswerKey
from autograder.grading.remarks import fit
from autograder.grading.trial import Trial
from autograder.intake import Candidate
from autograder.kernel.reader import read_notebook
from autograder.notebook import Notebook
from autograder.rubric.assignment import Assignment, file_at
from autograder.runs import File, Runner


def choose(candidates: Sequence[Candidate], assignment: Assignment) -> tuple[Candidate, Notebook]:
    """Of the notebooks that define most of the rubric's names, the one with most own work."""
    read, errors = [], []
    for candidate in candidates:
        try:
            read.append((candidate, read_notebook(candidate.path.read_bytes())))
        except UserError as error:
            errors.append(error)
    if len(read) == 1 and not errors:
        return read[0]
    fits = [fit(notebook, assignment) for _, notebook in read]
    best = max((share for share, written in fits if written), default=0)
    if errors and best < 0.25:  # The work is in the file that cannot be read.
        raise errors[0]
    ranks = [(share >= 0.8 * best, written) for share, written in fits]
    return read[ranks.index(max(ranks))]


def trial_for(
    candidate: Candidate,
    notebook: Notebook,
    assignment: Assignment,
    key: AnswerKey,
    runner: Runner,
    workspace: Path,
    earlier: Sequence[Notebook] = (),
) -> Trial:
    own, copies = _sort_files(candidate.files, assignment)
    for path in candidate.earlier if assignment.rubric.experiment else ():
        with suppress(UserError):
            earlier = [*earlier, read_notebook(path.read_bytes())]
    if candidate.repository and assignment.rubric.experiment:
        repository = candidate.repository
        earlier = [
            *earlier,
            *earlier_versions(repository.path / repository.notebook, repository.path),
        ]
    return Trial(assignment, key, runner, notebook, workspace, own, copies, tuple(earlier))


def _sort_files(
    files: Mapping[str, Path], assignment: Assignment
) -> tuple[tuple[File, ...], tuple[tuple[str, str], ...]]:
    """The student's own files, and their copies of the assignment's data, by name or content.

    A copy is replaced by the scenario's file, or hidden data would never reach the notebook. A
    module that came with the assignment is the student's to edit.
    """
    given = {file.name: file for file in assignment.files}
    own, copies = [], []
    for name, path in sorted(files.items()):
        if name.endswith(".py"):
            own.append(file_at(name, path, is_data=False))
        elif name not in given:
            original = next((f for f in given.values() if _is_copy(name, path, f)), None)
            if original:
                copies.append((name, original.name))
            else:
                own.append(file_at(name, path, is_data=False))
    return tuple(own), tuple(copies)


def _is_copy(name: str, path: Path, original: File) -> bool:
    if PurePosixPath(name).name.casefold() == PurePosixPath(original.name).name.casefold():
        return True
    if not 0.6 < path.stat().st_size / (original.source.stat().st_size or 1) < 1.6:
        return False
    ours, theirs = (p.read_bytes() for p in (original.source, path))
    return (
        ours == theirs or (decode_text(ours) or "?").split() == (decode_text(theirs) or "").split()
    )
