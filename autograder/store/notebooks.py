"""Each student's notebook as it ran, on disk under a name that changes whenever it does.

The last finished grading therefore keeps its own notebooks while the next one is under way.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from autograder import render
from autograder.files import write_atomic
from autograder.messages import Language
from autograder.results import Record, Transcript
from autograder.revision import revision
from autograder.similarity import Fingerprint, fingerprint
from autograder.store.layout import digest


class Summary(Record):
    """Digests of a notebook's text: all that a regrade needs to know of it."""

    cells: dict[int, str]
    code: str
    prose: str
    fingerprint: Fingerprint


class Notebooks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(
        self, student: str, key: str, language: Language, load: Callable[[], Transcript]
    ) -> tuple[str, Summary]:
        """The notebook's name here, and its summary. Loads and renders it only if it is new."""
        name = digest(student, key, language, source_version())
        summary_path = self._folder / f"{name}.summary"
        with suppress(FileNotFoundError, ValidationError):
            if all((self._folder / f"{name}.{kind}").stat().st_size for kind in ("json", "html")):
                return name, Summary.model_validate_json(summary_path.read_bytes())
        transcript = load()
        summary = _summarise(transcript)
        html = render.notebook_html(transcript, language)
        write_atomic(self._folder / f"{name}.html", f"{html}\n")
        write_atomic(self._folder / f"{name}.json", transcript.model_dump_json())
        write_atomic(summary_path, summary.model_dump_json())
        return name, summary

    def html(self, name: str) -> str:
        return (self._folder / f"{name}.html").read_bytes().decode()[:-1]

    def transcript(self, name: str) -> Transcript:
        return Transcript.model_validate_json((self._folder / f"{name}.json").read_bytes())

    def fingerprint(self, name: str) -> Fingerprint:
        with suppress(FileNotFoundError, ValidationError):  # An earlier release may have kept it.
            summary = (self._folder / f"{name}.summary").read_bytes()
            return Summary.model_validate_json(summary).fingerprint
        return fingerprint(self.transcript(name))

    def prune(self, keep: Collection[str]) -> None:
        for path in self._folder.glob("*"):
            if path.stem not in keep:
                path.unlink()


def _summarise(transcript: Transcript) -> Summary:
    def text_of(code: bool) -> str:
        return digest(*(c.source.strip() for c in transcript.cells if (c.kind == "code") == code))

    return Summary(
        cells={cell.number: digest(cell.source.strip())[:12] for cell in transcript.cells},
        code=text_of(code=True),
        prose=text_of(code=False),
        fingerprint=fingerprint(transcript),
    )


def source_version() -> str:
    """Covers the code, templates and catalogues that stored pages and summaries are made with."""
    pages = ("render/*.py", "render/static/*", "render/templates/*", "locales/**/*.ftl")
    return revision(*pages, "similarity.py", "store/notebooks.py")
