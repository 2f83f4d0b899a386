"""Searches all that students will get for lines of the solution and of hidden tests."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import tomlkit

from autograder.checks.test import TESTS_FOLDER
from autograder.checks.test.runs import statements_of
from autograder.files import decode_text
from autograder.grading.solution import Solution
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.rubric.assignment import RUBRIC_FILE, STARTER_FILE
from autograder.rubric.schema import RETIRED_KEYS
from autograder.source import parse

PUBLIC = "# public"
"""At the end of a line of the solution or of a hidden test, it says that students may see it."""

_MIN_CHARS = 16
"""Shorter lines, such as `return x + 1`, turn up by chance."""
_TEXT_FILES = frozenset({".py", ".ipynb", ".md", ".txt", ".toml", ".sql", ".html"})
_MAX_FILE_BYTES = 20 * 2**20
_MARKED = re.compile(
    r"^[ \t]*#+[ \t]*BEGIN (?:SOLUTION|HIDDEN TESTS)\b.*\n\s*(?!#|\.\.\.|pass\b|raise NotImpl)\S"
    r"|^[^#\n]*\w.*#[ \t]?SOLUTION(?: NO PROMPT)?[ \t]*$",
    re.MULTILINE,
)


def squeezed(text: str) -> str:
    return re.sub(r"[\s\\]+", "", text).replace('"', "'")


def code_lines(source: str) -> Iterator[tuple[int, str]]:
    """The lines that work something out, by their place from 0, squeezed and without comments."""
    lines = source.split("\n")
    for node in ast.walk(parse(source) or ast.Pass()):
        kinds = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return | ast.Assert | ast.Expr
        if not isinstance(node, kinds) or not node.end_lineno or _says_nothing(node):
            continue
        if not any(
            line.rstrip().endswith(PUBLIC) for line in lines[node.lineno - 1 : node.end_lineno]
        ):
            written = ast.get_source_segment(source, node) or ""
            for text in {squeezed(written), squeezed(ast.unparse(node))}:
                if len(text) >= _MIN_CHARS:
                    yield node.end_lineno - 1, text


def _says_nothing(node: ast.stmt) -> bool:
    """A docstring, a setting, or a line that prints or labels."""
    value = getattr(node, "value", None)
    shows = isinstance(node, ast.Expr) and re.match(
        r"print|display|plt\.|ax\w*\.", ast.unparse(node)
    )
    return bool(shows) or isinstance(value, ast.Constant | ast.Name)


def given_lines(sources: Iterable[str]) -> set[str]:
    return {text for source in sources for _, text in code_lines(source)}


def leaks(solution: Solution) -> Iterator[Message]:
    assignment = solution.assignment
    visible = (statements_of(getattr(check, "code", "")) for check in assignment.rubric.checks)
    given = given_lines([*(cell.source for cell in assignment.starter.code), *visible])
    private = [(solution.path.name, cell.source) for cell in solution.notebook.code]
    for path in sorted((assignment.reference_folder / TESTS_FOLDER).glob("[!_]*.py")):
        private.append((f"{TESTS_FOLDER}/{path.name}", statements_of(_text(path))))
    secret = {
        text: (name, source.split("\n")[at].strip())
        for name, source in private
        for at, text in code_lines(source)
        if text not in given
    }
    public = {
        STARTER_FILE: _whole(assignment.starter),
        RUBRIC_FILE: without_retired_keys(assignment.folder / RUBRIC_FILE),
    }
    public |= {f.name: _text(f.source) for f in assignment.files if f.source.suffix in _TEXT_FILES}
    for file, content in public.items():
        if marked := _MARKED.search(content):
            yield Message("verify-marked", file=file, line=marked[0].strip().partition("\n")[0])
        # In a notebook file or in TOML, a line break is spelled out.
        flat = squeezed(content.replace("\\n", "\n")), squeezed(content)
        found = (place for text, place in secret.items() if any(text in each for each in flat))
        for name, line in dict.fromkeys(found):
            yield Message("verify-secret", file=file, source=name, line=line, mark=PUBLIC)


def without_retired_keys(rubric: Path) -> str:
    document = tomlkit.parse(decode_text(rubric.read_bytes()) or "")
    for check in document.get("check", ()):
        for key in check.keys() & RETIRED_KEYS:
            del check[key]
    return tomlkit.dumps(document)


def _whole(notebook: Notebook) -> str:
    return "\n".join(cell.source for cell in notebook.cells)


def _text(path: Path) -> str:
    return (path.stat().st_size < _MAX_FILE_BYTES and decode_text(path.read_bytes())) or ""


def marked_public(source: str, starter: Notebook) -> str:
    """With a mark on each line that the starter's own text or comments quote."""
    lines, quoted = source.split("\n"), squeezed(_whole(starter))
    given = given_lines(cell.source for cell in starter.code)
    for at in {at for at, text in code_lines(source) if text in quoted and text not in given}:
        lines[at] += f"  {PUBLIC}"
    return "\n".join(lines)
