"""The markers within one cell: nbgrader's, Otter's, and the comments that handouts use."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.errors import UserError
from autograder.messages import Message
from autograder.notebook import Cell
from autograder.source import names_bound, parse

CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "YOUR ANSWER HERE"

REGION = re.compile(r"\b(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)\b")
_IGNORED_REGION = re.compile(r"#\s*(BEGIN|END)\s*(IGNORE)\b", re.IGNORECASE)
_IGNORED_LINE = re.compile(r"#\s?IGNORE\s*$")
_OWN_CODE = r"(?:(?:OF |WRITE |PUT |INSERT |ENTER )?(?:YOUR )?(?:CODE|SOLUTION|ANSWER)\b)"
_STARTS = re.compile(
    rf"\s*#[\W_]*(?:TODO\W*)?(?:(?:START|BEGIN) {_OWN_CODE}"
    rf"|(?:WRITE |PUT |INSERT |ENTER )?YOUR (?:CODE|SOLUTION|ANSWER) "
    r"(?:STARTS |GOES |BEGINS )?(?:HERE|BELOW)"
    r"|(?:开始|请?在(?:此|这里|下方)处?)(?:你的|编写|填写|补充|输入|写)*(?:代码|作答)|(?:你的)?代码开始|你的代码\W*$)",
    re.IGNORECASE,
)
_ENDS = re.compile(
    rf"\s*#[\W_]*(?:END {_OWN_CODE}|YOUR (?:CODE|SOLUTION) (?:ENDS|ABOVE)"
    r"|(?:你的)?代码结束|结束(?:你的|编写)?代码)",
    re.IGNORECASE,
)
SOLUTION_LINE = re.compile(
    r"#\s?SOLUTION\b(?P<bare> NO PROMPT)?|(?<=\S)\s+#\s*(?i:YOUR CODE HERE)\W*$"
)
_HEADED = re.compile(r"\s*#+\s*(?:solution|参考答案|参考解答)\W*", re.IGNORECASE)
_BARE_START = re.compile(r"^([ \t]*#+ ?)SOLUTION[ #]*$", re.MULTILINE)
_SEED_LINE = re.compile(r"#\s?SEED\s*$")
_PROMPT = re.compile(r"#\s?(?:BEGIN|END) PROMPT\s*$")
_KEPT_AFTER_A_START = re.compile(r"(?:assert|print)\b")


@dataclass(frozen=True)
class Versions:
    teachers: str
    """Without the lines that are to be ignored."""
    students: str
    is_solved: bool
    """A solution was taken out."""
    seeds: tuple[str, ...]
    """The lines that seed a solution, which students do not get."""


def versions_of(cell: Cell) -> Versions:
    if "END SOLUTION" in cell.source and "BEGIN SOLUTION" not in cell.source:
        cell = replace(cell, source=_BARE_START.sub(r"\1BEGIN SOLUTION", cell.source))
    lines = [line for line, inside in _regions(cell, _IGNORED_REGION) if not inside]
    lines = [line for line in lines if not _IGNORED_LINE.search(line)]
    is_code = cell.kind == "code"
    if is_code and not REGION.search(cell.source):
        if lines and _HEADED.fullmatch(lines[0]) and not any(map(SOLUTION_LINE.search, lines[1:])):
            lines[0] = CODE_STUB.partition("\n")[0]
        lines = list(_with_regions(lines))
    text = "\n".join(lines)
    is_solved = "BEGIN SOLUTION" in text or (is_code and bool(SOLUTION_LINE.search(text)))
    seeds = [line for line in lines if is_code and is_solved and _is_bare_seed(line)]
    # The line's own indentation may be all that holds a block together.
    own = [f"{_indent(line)}pass" if line in seeds else line for line in lines]
    teachers = Cell(cell.number, cell.kind, "\n".join(own))
    shown = [
        _SEED_LINE.sub("", line).rstrip() if _SEED_LINE.search(line) else line
        for line in lines
        if line not in seeds
    ]
    shown = _without_marked_lines(shown, cell) if is_code else shown
    rest = Cell(cell.number, cell.kind, "\n".join(shown))
    students = "\n".join(_without_regions(rest, CODE_STUB if is_code else ""))
    if is_code and parse(students) is None and parse(text):  # It lay within an expression.
        students = "\n".join(_without_regions(rest, "..."))
    bare = tuple(_SEED_LINE.sub("", line).strip() for line in seeds)
    return Versions(teachers.source, students, is_solved, bare)


def _is_bare_seed(line: str) -> bool:
    """One that makes a generator, as in `rng = default_rng(1)`, is needed by what follows."""
    return bool(
        _SEED_LINE.search(line) and line.strip()[0] != "#" and not names_bound(line.strip())
    )


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _regions(cell: Cell, pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each line, with the name of the region that it lies in, opens or closes."""
    region = ""
    for line in cell.source.split("\n"):
        if not (marker := pattern.search(line)):
            yield line, region
            continue
        opens, name = marker[1].upper() == "BEGIN", marker[2].upper()
        if region != ("" if opens else name):
            raise UserError(Message("draft-bad-marker", cell=cell.number, marker=marker[0]))
        region = name if opens else ""
        yield line, name
    if region:
        raise UserError(Message("draft-bad-marker", cell=cell.number, marker=f"BEGIN {region}"))


def _without_regions(cell: Cell, stub: str) -> Iterator[str]:
    for line, region in _regions(cell, REGION):
        if "BEGIN SOLUTION" in line and "NO PROMPT" not in line and stub:
            yield from (_indent(line) + part for part in stub.split("\n"))
        elif not region and not _PROMPT.search(line):
            yield line


def _with_regions(lines: list[str]) -> Iterator[str]:
    """Turns a handout's comments into regions. One with no end runs to the end of its block."""
    indent: str | None = None
    for at, line in enumerate(lines):
        starts, ends = _STARTS.match(line), _ENDS.match(line)
        if indent is not None:
            rest = (later for later in lines[at:] if _STARTS.match(later) or _ENDS.match(later))
            has_end = bool(_ENDS.match(next(rest, "")))
            is_code = line.strip() and not line.lstrip().startswith("#")
            leaves = len(_indent(line)) < len(indent) or (
                _KEPT_AFTER_A_START.match(line)
                and all(
                    _KEPT_AFTER_A_START.match(later) or not later.strip() for later in lines[at:]
                )
            )
            if ends or starts or (is_code and leaves and not has_end):
                yield f"{indent}### END SOLUTION"
                indent = None
        if starts:
            code = (later for later in lines[at:] if later.strip()[:1] not in ("", "#"))
            indent = _indent(next(code, line))
            yield f"{indent}### BEGIN SOLUTION"
        elif not ends:
            yield line
    if indent is not None:
        yield f"{indent}### END SOLUTION"


def _without_marked_lines(lines: list[str], cell: Cell) -> list[str]:
    """Blanks each statement that has Otter's `# SOLUTION` on one of its lines."""
    marked = {n: found for n, line in enumerate(lines, 1) if (found := SOLUTION_LINE.search(line))}
    if not marked:
        return lines
    if (tree := parse("\n".join(lines))) is None:
        raise UserError(Message("draft-unparsed-marker", cell=cell.number))
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    kept = dict(enumerate(lines, 1))
    for number, found in marked.items():
        around = [s for s in nodes if s.lineno <= number <= (s.end_lineno or 0)]
        if number not in kept or not around or lines[number - 1].lstrip().startswith("#"):
            if not around or lines[number - 1].lstrip().startswith("#"):
                kept.pop(number, None)
            continue
        statement = max(around, key=lambda s: (s.lineno, -s.col_offset))
        for gone in range(statement.lineno, (statement.end_lineno or 0) + 1):
            if not REGION.search(lines[gone - 1]):
                kept.pop(gone, None)
        if not found["bare"]:
            targets = statement.targets if isinstance(statement, ast.Assign) else []
            parts = [part for target in targets for part in getattr(target, "elts", [target])]
            stub = "".join(f"{ast.unparse(part)} = " for part in parts) + "..."
            kept[statement.lineno] = _indent(lines[statement.lineno - 1]) + stub
    return [kept[number] for number in sorted(kept)]
