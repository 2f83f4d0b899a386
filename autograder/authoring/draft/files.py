"""Finds the data files and helper modules that a solved notebook may need."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from autograder.authoring.draft.markers import versions_of
from autograder.authoring.draft.markup import Markup
from autograder.authoring.draft.wording import Task
from autograder.errors import UserError
from autograder.files import decode_text, write_atomic
from autograder.grading.slips.edits import called
from autograder.kernel.inside.graders import KEYBOARD_FILE
from autograder.messages import Message
from autograder.notebook import Cell, Notebook
from autograder.rubric.assignment import file_at, files_under
from autograder.runs import File, RunResult
from autograder.source import parse, statements

_COURSE_FOLDERS = {"assignments", "reference", "reports", "submissions_example"}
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


def _named_in(files: list[File], sources: list[str]) -> list[File]:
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
    orders = Task("\n".join(cell.source for cell in notebook.prose)).orders_for_code.text
    nodes = (node for cell in notebook.code for node in statements(cell.source))
    asked = set(
        re.findall(
            r"(?i:write|implement|complete|define|编写|实现|补全)[^`,，]{0,30}`(\w+)", orders
        )
    )
    asked -= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}

    def is_solved(file: File) -> bool:
        text = text_of(file)
        defined = set(re.findall(r"(?m)^(?:def|class) (\w+)", text))
        is_marked = versions_of(Cell(0, "code", text)).is_solved
        return is_marked or file.name in orders or bool(defined & asked)

    return [file for file in files if re.fullmatch(r"\w+\.py", file.name) and is_solved(file)]


def sorted_files(
    offered: list[File],
    markup: Markup,
    solution: Notebook,
    survey: RunResult,
    runs_with: Callable[[Notebook, list[File]], bool],
) -> tuple[list[File], list[File]]:
    """Those that students get, and those that only hidden tests use."""
    visible = [test.visible for test in markup.tests]
    cells = [c for c in solution.cells if c.kind == "code"]
    shown = [text for cell in cells for text in (cell.source, markup.starter.get(cell.number, ""))]
    named, hidden = _named_in(offered, shown), _named_in(offered, [t.code for t in markup.tests])
    sure = [file for file in named if file.name.endswith(".py")] + _named_in(offered, visible)
    public = [f for f in offered if f.name in (*survey.reached, KEYBOARD_FILE) or f in sure]
    # A library's own C code opens files unseen.
    for more in (named, [file for file in offered if file not in hidden]):
        if not runs_with(solution, public):
            public = [file for file in offered if file in public or file in more]
    return public, [replace(file, is_data=False) for file in hidden if file not in public]


def keyboard_file(notebook: Notebook, folder: Path, workspace: Path) -> list[File]:
    """The teacher's own, or else one of what they typed, as far as the saved outputs show it."""
    calls = {
        cell: [
            node for node in ast.walk(parse(cell.source) or ast.Pass()) if called(node) == "input"
        ]
        for cell in notebook.code
    }
    if not any(calls.values()):
        return []
    if (own := folder / KEYBOARD_FILE).is_file() and not own.is_symlink():
        return [file_at(KEYBOARD_FILE, own)]
    parts = (
        part for each in calls.values() for call in each for part in ast.iter_child_nodes(call)
    )
    prompts = {str(part.value) for part in parts if isinstance(part, ast.Constant) and part.value}
    pattern = "|".join(map(re.escape, sorted(prompts, reverse=True))) or "(?!)"
    lines: list[str] = []
    for cell, each in calls.items():
        typed = re.findall(rf"(?m)^(?:{pattern})(.*)$", cell.saved_text)
        lines += [line.strip() for line in typed] or [_ANY_LINE] * len(each)
    write_atomic(
        made := workspace / KEYBOARD_FILE, "\n".join([*lines, *[_ANY_LINE] * _SPARE_LINES, ""])
    )
    return [file_at(KEYBOARD_FILE, made)]


def _modules(node: ast.AST, folder: Path) -> Iterator[File]:
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        names = [node.module]
    for top in (name.partition(".")[0] for name in names):
        for path in (folder / f"{top}.py", *sorted((folder / top).rglob("*.py"))):
            if path.is_file():
                yield from files_under(path, folder)
