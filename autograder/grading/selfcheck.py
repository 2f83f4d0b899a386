"""A student's check before handing in: grading, with a pack in place of the reference."""

import io
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import UserError
from autograder.grading.cache import CachingRunner
from autograder.grading.handins import trial_for
from autograder.grading.pack import KEY_FILE, PACK_FOLDER, Pack, read_key
from autograder.grading.remarks import fit
from autograder.grading.submission import grade_trial, header_for
from autograder.grading.transcript import transcript_of
from autograder.intake import Candidate, Repository
from autograder.kernel.runner import LocalRunner
from autograder.messages import Language, Message
from autograder.notebook import Notebook
from autograder.results import ClassResults, Note, SubmissionResult, Transcript
from autograder.rubric.assignment import STARTER_FILE, load_assignment

_SEARCH_LEVELS = 3
_MAX_HELPERS = 200
_MAX_HELPER_BYTES = 20 * 2**20


@dataclass(frozen=True)
class SelfCheck:
    results: ClassResults
    """With the one submission."""
    transcript: Transcript

    @property
    def submission(self) -> SubmissionResult:
        return self.results.submissions[0]

    @property
    def failed(self) -> bool:
        return self.submission.status != "graded" or any(
            c.status.is_failure for c in self.submission.checks
        )

    def text(self) -> str:
        from rich.console import Console

        from autograder.render.terminal import print_submission

        stream = io.StringIO()
        console = Console(file=stream, force_jupyter=False, color_system=None)
        print_submission(self.submission, self.results, console)
        return stream.getvalue()

    def html(self) -> str:
        from autograder import render

        notebook = render.notebook_html(self.transcript, self.results.language)
        return render.student_page(self.submission, self.results, notebook)


def open_pack(folder: Path) -> Pack:
    if not (folder / KEY_FILE).exists():
        raise UserError(Message("pack-not-released", folder=folder))
    packed = read_key(folder)
    # Students work in the pack's own starter, so self-check has a copy apart.
    assignment = load_assignment(folder, f"{PACK_FOLDER}/{STARTER_FILE}")
    return Pack(replace(assignment, name=packed.assignment), packed)


def find_pack(path: Path, notebook: Notebook | None) -> Pack:
    """The nearest pack in or beside the notebook's folder; of several, the one that it fits."""
    for folder in path.resolve().parents[:_SEARCH_LEVELS]:
        keys = list(folder.glob(KEY_FILE)) or sorted(folder.glob(f"*/{KEY_FILE}"))
        packs = [open_pack(key.parent.parent) for key in keys]
        fits = [fit(notebook, pack.assignment)[0] if notebook else 0 for pack in packs]
        if packs and fits.count(max(fits)) == 1:
            return packs[fits.index(max(fits))]
        if packs:
            raise UserError(
                Message("pack-several", folders=[pack.assignment.folder for pack in packs])
            )
    raise UserError(Message("pack-not-found", path=path))


def self_check(
    path: Path,
    notebook: Notebook | UserError,
    pack: Pack,
    runner: LocalRunner,
    language: Language,
    candidate: Candidate | None = None,
) -> SelfCheck:
    """`notebook` is the file's content, or why it could not be read.

    Without a `candidate`, the notebook's own files and earlier versions are looked for near it.
    """
    assignment = pack.assignment
    header = header_for(assignment, pack.all_mistakes, runner, language)
    differing = [
        Message("pack-version", name=name, yours=runner.versions.get(name, "-"), course=version)
        for name, version in pack.packed.versions.items()
        if runner.versions.get(name, "").split(".")[:2] != version.split(".")[:2]
    ]
    notes = (
        [Note(message=Message("pack-versions", differing=differing).text(language))]
        if differing
        else []
    )
    if isinstance(notebook, UserError):
        notes = [Note(message=notebook.text(language), level="problem")]
    result = SubmissionResult(
        student=path.stem,
        file=path.name,
        status="unreadable",
        score=None,
        max_score=assignment.max_score,
        notes=tuple(notes),
        provisional=True,
    )
    transcript = Transcript()
    if isinstance(notebook, Notebook):
        candidate = candidate or Candidate(
            path.name, path, dict(_helpers(path, notebook)), _repository(path)
        )
        with tempfile.TemporaryDirectory(prefix="autograder-") as workspace:
            trial = trial_for(
                candidate, notebook, assignment, pack, CachingRunner(runner), Path(workspace)
            )
            result, transcript = grade_trial(trial, result, language), transcript_of(trial)
    return SelfCheck(header.model_copy(update={"submissions": (result,)}), transcript)


def _helpers(path: Path, notebook: Notebook) -> Iterator[tuple[str, Path]]:
    """Files near the notebook that it, or a module that it uses, mentions by name.

    The folder may be a whole Downloads folder, so not everything in it is taken.
    """
    folder = path.resolve().parent
    text = "\n".join(cell.source for cell in notebook.code)
    spare, taken = sorted(folder.iterdir()), 0
    while taken < _MAX_HELPERS and (found := next((p for p in spare if p.stem in text), None)):
        spare.remove(found)
        if found.name.startswith(".") or found.name == PACK_FOLDER or found.is_symlink():
            continue
        if found.is_dir():
            spare += sorted(found.iterdir())
            text += " __init__"
        elif found.suffix not in (".ipynb", ".html") and found.stat().st_size <= _MAX_HELPER_BYTES:
            text += found.read_text("latin-1") if found.suffix == ".py" else ""
            taken += 1
            yield found.relative_to(folder).as_posix(), found


def _repository(path: Path) -> Repository | None:
    path = path.resolve()
    top = next((folder for folder in path.parents if (folder / ".git").is_dir()), None)
    return Repository(top, path.relative_to(top).as_posix()) if top else None
