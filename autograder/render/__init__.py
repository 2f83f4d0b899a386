"""Pages, terminal text and CI formats, made from `results` records alone.

The page functions import on first use: Jinja, Pygments and Markdown are slow to load, and a command
that only prints needs none of them.
"""

import hashlib
import re
import unicodedata

from autograder.messages import Language
from autograder.results import ClassResults, SubmissionResult, Transcript

_UNPORTABLE = re.compile(
    r'[<>:"/\\|?*~]|^[. ]|^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)', re.I
)
_NAME_BYTES = 100
_NOTEBOOK_PLACE = "<!-- notebook -->"


def report_name(student: str) -> str:
    """The file name of a student's report, valid on every system.

    An id that cannot be a file name gets a digest after a `~`, which no plain name holds.
    """
    if (
        student.isprintable()
        and 0 < len(student.encode()) <= _NAME_BYTES
        and unicodedata.is_normalized("NFC", student)
        and not _UNPORTABLE.search(student)
    ):
        return f"{student}.html"
    readable = re.sub(r"[^\w-]+", "_", student)[:24]
    digest = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()[:16]
    return f"{readable}~{digest}.html"


def notebook_html(transcript: Transcript, language: Language) -> str:
    """The notebook as it ran: the costly part of a student's page, and worth keeping."""
    from autograder.render.transcript import render_transcript

    return render_transcript(transcript, language)


def student_page(result: SubmissionResult, header: ClassResults, notebook: str) -> str:
    """One student's report. `notebook` is trusted: it comes from `notebook_html`, or is empty."""
    from autograder.render.environment import render
    from autograder.render.transcript import source_line

    # The template is given no more of the class than one student may see.
    page = render(
        "student.html",
        header.language,
        title=header.title or header.assignment,
        versions=header.versions,
        mistakes=header.mistakes,
        result=result,
        code={c.id: source_line(notebook, c.cell, c.line) for c in result.checks if c.line},
        notes=[note for note in result.notes if note.audience == "student"],
        notebook=notebook and _NOTEBOOK_PLACE,
    )
    # What Jinja is given lives on in a reference cycle, and a notebook has megabytes of figures.
    return page.replace(_NOTEBOOK_PLACE, notebook, 1)


def class_page(results: ClassResults) -> str:
    from autograder.render import charts
    from autograder.render.environment import render
    from autograder.render.overview import Overview

    return render(
        "class.html",
        results.language,
        results=results,
        overview=Overview(results),
        experiments=charts.experiments(results.submissions),
    )
