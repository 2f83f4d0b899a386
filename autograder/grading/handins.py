"""From a student's files to a trial: which notebook, with which files and which history."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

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


class Reading(NamedTuple):
    candidate: Candidate
    notebook: Notebook | UserError
    likely: bool
    """It may well be the work for this assignment: it comes first, has the names, or is damaged."""


def readings(candidates: Sequence[Candidate], assignment: Assignment) -> list[Reading]:
    """The notebooks of one attempt, fullest first, without those that another runs as its part."""
    read: dict[int, Notebook] = {}
    unread = []
    for index, candidate in enumerate(candidates):
        try:
            read[index] = read_notebook(candidate.path.read_bytes())
        except UserError as error:
            unread.append(Reading(candidate, error, candidate.path.stat().st_size > 0))
    if len(candidates) == 1:
        return [Reading(candidates[0], unread[0].notebook if unread else read[0], True)]
    parts = {i: _parts(read, candidates, i) for i in read}
    alone = {i: fit(notebook, assignment) for i, notebook in read.items()}
    fits = alone | {
        i: fit(Notebook(sum((read[part].cells for part in own), read[i].cells)), assignment)
        for i, own in parts.items()
        if own
    }
    # A notebook that has all the work itself stays, even if another runs it to try it out.
    dropped = {p for i in read for p in parts[i] if not alone[i][0] < alone[p][0] == fits[i][0]}
    whole = [i for i in read if i not in dropped] or list(read)
    best = max((share for share, written in fits.values() if written), default=0)
    whole.sort(key=lambda i: (fits[i][0] >= 0.8 * best, fits[i][1]), reverse=True)
    found = [Reading(candidates[i], read[i], fits[i][0] >= 0.25 and fits[i][1] > 0) for i in whole]
    # With no likely notebook, the work is in the file that cannot be read.
    first, *rest = (
        unread + found if best < 0.25 and any(r.likely for r in unread) else found + unread
    )
    return [first._replace(likely=True), *rest]


def _parts(read: Mapping[int, Notebook], candidates: Sequence[Candidate], index: int) -> list[int]:
    """The other notebooks that this one runs, or imports through a library for that."""
    code = _code(read[index])
    imports = re.search(r"import_ipynb|ipynb\.fs|nbimporter|importnb", code)
    lines = "\n".join(
        re.findall(rf"(?m)^\s*(?:%run{'|import|from' if imports else ''})\s(.*)", code)
    )
    files = candidates[index].files
    paths = {path for name, path in files.items() if _is_notebook_in(name, lines)}
    return [other for other in read if candidates[other].path in paths]


def _code(notebook: Notebook) -> str:
    return "\n".join(cell.source for cell in notebook.code)


def _is_notebook_in(name: str, code: str) -> bool:
    stem = re.escape(PurePosixPath(name).stem)
    return name.endswith(".ipynb") and bool(re.search(rf"(?<![\w-]){stem}(?![\w-])", code))


def _used_files(candidate: Candidate, notebook: Notebook) -> dict[str, Path]:
    """Without the notebooks that it has no way to run."""
    files = {name: path for name, path in candidate.files.items() if not name.endswith(".ipynb")}
    codes = [_code(notebook)]
    for code in codes:
        for name, path in candidate.files.items():
            if name not in files and _is_notebook_in(name, code):
                files[name] = path
                with suppress(UserError):
                    codes.append(_code(read_notebook(path.read_bytes())))
    return files


def choose(candidates: Sequence[Candidate], assignment: Assignment) -> tuple[Candidate, Notebook]:
    candidate, notebook, _ = readings(candidates, assignment)[0]
    if isinstance(notebook, UserError):
        raise notebook
    return candidate, notebook


def trial_for(
    candidate: Candidate,
    notebook: Notebook,
    assignment: Assignment,
    key: AnswerKey,
    runner: Runner,
    workspace: Path,
    earlier: Sequence[Notebook] = (),
) -> Trial:
    own, copies = _sort_files(_used_files(candidate, notebook), assignment)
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
        if name.endswith((".py", ".ipynb")):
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
