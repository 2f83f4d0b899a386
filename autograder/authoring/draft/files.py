"""Finds the data files and helper modules that a solved notebook may need."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.authoring.draft.markers import versions_of
from autograder.errors import UserError
from autograder.files import decode_text
from autograder.grading.slips.edits import called
from autograder.messages import Message
from autograder.notebook import Cell, Notebook
from autograder.rubric.assignment import file_at, files_under
from autograder.runs import File
from autograder.source import parse

_COURSE_FOLDERS = {"assignments", "reference", "reports", "submissions_example"}
_WRITES = re.compile(
    r"(?i)\b(?:write|implement|complete|fill in|define|create|edit)\b|编写|实现|补全|完成"
)
_ANY_LINE = "3"
"""It will do as a number and as a text."""
_SPARE_LINES = 10


def nearby_files(
    notebook: Notebook, folder: Path, *, confined: bool
) -> tuple[Notebook, list[File]]:
    """What its code names, and the notebook with paths that lead out of `folder` put in data/.

    If `confined`, nothing outside the folder is taken, by a path or by a link.
    """
    files: dict[str, File] = {}
    moved: dict[str, str] = {}
    texts: set[str] = set()
    sources = [cell.source for cell in notebook.code]
    for source in sources:  # It grows by each module found.
        for node in ast.walk(parse(source) or ast.Pass()):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts.add(node.value)
            for file in _modules(node, folder):
                if files.setdefault(file.name, file) is file:
                    sources.append(text_of(file))
    texts = {text for text in texts if 0 < len(text) < 250 and text.isprintable()}
    for text in sorted(texts):
        path = (folder / text.replace("\\", "/")).resolve()
        if confined and not path.is_relative_to(folder):
            continue
        if path.is_file() and not path.is_relative_to(folder):
            moved[text] = name = f"data/{path.name}"
            file = files.setdefault(name, file_at(name, path))
            for twin in (file.source, folder / name):
                if twin.is_file() and not twin.samefile(path):
                    raise UserError(Message("draft-same-name", files=[twin, path], name=name))
        elif path.is_file():
            files |= {file.name: file for file in files_under(path, folder)}
    # A path may be put together from parts, or be a URL or another computer's.
    parts = {part for text in texts for part in text.replace("\\", "/").split("/")}
    for path in sorted(folder.iterdir()):
        named = path.name in parts or (path.name == "data" and path.is_dir())
        if named and path.name not in _COURSE_FOLDERS and not path.name.startswith("."):
            files = {file.name: file for file in files_under(path, folder)} | files
    for old, new in moved.items():
        for spelling in (old, old.replace("\\", "\\\\")):
            cells = [replace(c, source=c.source.replace(spelling, new)) for c in notebook.cells]
            notebook = replace(notebook, cells=tuple(cells))
    inside = (
        f for f in files.values() if not confined or f.source.resolve().is_relative_to(folder)
    )
    return notebook, [file for file in inside if not file.name.endswith(".ipynb")]


def named_in(files: list[File], sources: list[str]) -> list[File]:
    """The files that this code names, or that a module names which it imports."""
    found: list[File] = []
    sources = list(sources)
    for source in sources:  # It grows by each module found.
        for file in (file for file in files if file not in found):
            is_module = file.name.endswith(".py")
            word = re.escape(
                file.name.partition("/")[0].removesuffix(".py")
                if is_module
                else Path(file.name).name
            )
            if re.search(
                rf"\b(?:import|from|run) .*\b{word}\b|{word}\.py" if is_module else rf"\b{word}\b",
                source,
            ):
                found.append(file)
                sources += [text_of(file)] * is_module
    return found


def text_of(file: File) -> str:
    return (decode_text(file.source.read_bytes()) or "").replace("\r\n", "\n")


def solved_modules(files: list[File], notebook: Notebook) -> list[File]:
    """Those with a marked solution in them, and those that the text asks students to write."""
    sentences = [s for cell in notebook.prose for s in re.split(r"(?<=[.。])\s|\n", cell.source)]
    return [
        file
        for file in files
        if re.fullmatch(r"\w+\.py", file.name)
        if versions_of(Cell(0, "code", text_of(file))).is_solved
        or any(file.name in each and _WRITES.search(each) for each in sentences)
    ]


def typed_lines(notebook: Notebook) -> list[str]:
    """What the teacher typed for `input()`, as far as the saved outputs show it."""
    calls = {
        cell: [n for n in ast.walk(parse(cell.source) or ast.Pass()) if called(n) == "input"]
        for cell in notebook.code
    }
    prompts = [ast.unparse(call) for each in calls.values() for call in each]
    texts = {
        n.args[0].value
        for each in calls.values()
        for n in each
        if isinstance(n, ast.Call) and n.args and isinstance(n.args[0], ast.Constant)
    }
    pattern = (
        "|".join(re.escape(str(text)) for text in sorted(texts, key=lambda t: -len(str(t))) if text)
        or "(?!)"
    )
    lines: list[str] = []
    for cell, own in calls.items():
        typed = [line.strip() for line in re.findall(rf"(?m)^(?:{pattern})(.*)$", cell.saved_text)]
        lines += typed or [_ANY_LINE] * len(own)
    return lines + [_ANY_LINE] * _SPARE_LINES if prompts else []


def _modules(node: ast.AST, folder: Path) -> Iterator[File]:
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        names = [node.module]
    for top in (name.partition(".")[0] for name in names):
        for path in (folder / f"{top}.py", *sorted((folder / top).rglob("*.py"))):
            if path.is_file():
                yield from files_under(path, folder)
