"""What lets a student start from the pack alone: autograder in one file, and a cell to run it."""

import importlib.metadata
import io
import json
import re
import zipfile
from collections.abc import Iterator

from autograder.kernel.kit import CHECK_CELL, is_check_cell
from autograder.messages import Language, Message
from autograder.revision import PACKAGE

_KIT = PACKAGE / "kernel" / "kit"
_LEFT_OUT = {"demo", "__pycache__"}
"""The demo's folder holds a solution."""
TEACHERS_LIBRARIES = ("flask", "libarchive", "py7zr", "segno", "waitress", "werkzeug")
"""Self-check imports none of these, so students are spared them."""
_TEXTS = {
    "frontend-colab-silent": (),
    "frontend-installing": ("folder",),
    "frontend-live": (),
    "frontend-newer-libraries": ("names",),
    "frontend-not-installed": ("cause",),
    "frontend-old-python": ("version",),
    "frontend-saved": ("file", "time"),
    "frontend-which-notebook": ("python",),
}


def kit(language: Language | None) -> bytes:
    """The content of `KIT_FILE`. The same code gives the same bytes, so students install once."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as content:
        for name, data in sorted(_files(language)):
            content.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def with_check_cell(starter: str, language: Language | None) -> str:
    """The cell comes last, so that every other keeps its number."""
    document = json.loads(starter)
    comments = [f"# {line}" for line in _text("frontend-cell", language).splitlines()]
    source = "\n".join([*comments, CHECK_CELL]).splitlines(keepends=True)
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [],
    }
    if any(isinstance(other, dict) and "id" in other for other in document["cells"]):
        cell["id"] = "self-check"
    # The teacher may have made this starter from a released one.
    others = [other for other in document["cells"] if not _is_ours(other)]
    document["cells"] = [*others, cell | {"source": source}]
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def _is_ours(cell: object) -> bool:
    return isinstance(cell, dict) and is_check_cell("".join(map(str, cell.get("source") or ())))


def _files(language: Language | None) -> Iterator[tuple[str, bytes | str]]:
    yield "__main__.py", (_KIT / "start.py").read_bytes()
    for path in _KIT.glob("*.py"):
        yield f"autograder_kit/{path.name}", path.read_bytes()
    for path in PACKAGE.rglob("*"):
        name = path.relative_to(PACKAGE)
        if path.is_file() and _LEFT_OUT.isdisjoint(name.parts):
            yield f"autograder/{name.as_posix()}", path.read_bytes()
    own = importlib.metadata.distribution("autograder")
    metadata = f"Metadata-Version: 2.1\nName: autograder\nVersion: {own.version}\n"
    yield f"autograder-{own.version}.dist-info/METADATA", metadata
    needed = (line for line in own.requires or () if not re.search(r"\bextra\b", line))
    yield "requirements.txt", "\n".join(n for n in needed if not n.startswith(TEACHERS_LIBRARIES))
    yield "texts.json", json.dumps({key: _text(key, language, *_TEXTS[key]) for key in _TEXTS})


def _text(key: str, language: Language | None, *arguments: str) -> str:
    """In both languages, unless the assignment names one."""
    message = Message(key, **{name: f"{{{name}}}" for name in arguments})
    languages: list[Language] = [language] if language else ["en", "zh"]
    return "\n".join(map(message.text, languages))
