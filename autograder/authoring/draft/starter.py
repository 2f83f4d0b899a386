"""Takes the work out of a solved notebook, and leaves what a student needs to know to do it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from autograder.authoring.draft.answers import Lesson
from autograder.authoring.draft.markers import CODE_STUB, TEXT_STUB
from autograder.authoring.draft.record import Record
from autograder.authoring.draft.source import Source
from autograder.authoring.draft.steps import Step, name_of
from autograder.authoring.draft.wording import Task
from autograder.authoring.secrets import code_lines, squeezed
from autograder.grading.slips.edits import called
from autograder.messages import Language, Message
from autograder.notebook import Cell, Notebook
from autograder.source import parse, syntax_tree

_UNGUESSABLE = ("random_state", "stratify", "seed")
_PLUMBING = {"axis", "inplace", "keepdims", "drop", "dtype", "ascending", "reverse", "index"}
_YOUR_CODE = CODE_STUB.partition("\n")[0]
_ANCHOR_CHARS = 5, 70


def starter_of(
    source: Source, lesson: Lesson, record: Record | None, probed: set[str], language: Language
) -> Notebook:
    """`probed` are the names that checks read."""
    cells, markup = [], source.markup
    working = {step.cell for step in lesson.work}
    for cell in source.shown.cells:
        number, text = cell.number, cell.source
        if number in markup.written:
            label = markup.label(number, language)
            slot = (
                TEXT_STUB if markup.questions else Message("draft-slot", label=label).text(language)
            )
            cell, text = replace(cell, kind="markdown"), f"{text.strip()}\n\n{slot}".strip()
        elif number in markup.solved:
            text = _with_names(cell, lesson)
        elif number in working and (lesson.given is None or number < 1):
            text = _blanked(replace(cell, source=markup.solution[number]), lesson, probed)
        if record and number in record.cells:
            text = record.emptied(text, language)
        if number < 1:  # As a cell, it would overwrite the module that the student writes.
            first, _, code = text.partition("\n")
            asked = Message("draft-module", file=first.split()[-1]).text(language)
            cell, text = (
                replace(cell, kind="markdown"),
                f"{asked}\n\n```python\n{code.strip()}\n```",
            )
        if text.strip():
            cells.append(replace(cell, source=text))
    return Notebook(tuple(cells))


def _blanked(cell: Cell, lesson: Lesson, probed: set[str]) -> str:
    """For a notebook with no markers. Settings, data, comments and printing stay."""
    work = [step for step in lesson.work if step.cell == cell.number]
    needed = probed | {name_of(answer.subject) for answer in lesson.answers}
    for step in lesson.steps:
        if step.cell > cell.number or (step.cell == cell.number and step not in work):
            needed |= step.reads
    # A name gets its stub where it is last assigned, or else where it is last changed.
    last = {subject: step for step in work for subject in step.subjects}
    last |= {s: step for step in work for s in step.subjects if not isinstance(step.node, ast.Expr)}
    gone = {at for step in work for at in step.lines}
    secret = [text for _, text in code_lines(cell.source)]
    lines = [
        [] if at in gone or _is_old_code(line, secret) else [line]
        for at, line in enumerate(cell.source.split("\n"))
    ]
    for step in (step for step in lesson.steps if step.cell == cell.number):
        if step in work:
            wanted = [s for s in step.subjects if last[s] is step and name_of(s) in needed]
            lines[step.lines[0]] += _stub(step, wanted)
        elif step.lines[0] in gone:  # After a semicolon.
            lines[step.lines[0]].append(step.text)
    text = "\n".join(chain.from_iterable(lines)).strip("\n")
    return text if "..." in text or _YOUR_CODE in text else f"{text}\n{_YOUR_CODE}".strip("\n")


def _with_names(cell: Cell, lesson: Lesson) -> str:
    """For a cell with markers: its stub names the answers that neither it nor the text names."""
    said = set(re.findall(r"\w+", f"{cell.source} {lesson.tasks.get(cell.number, Task()).text}"))
    own = (a.subject for a in lesson.answers if a.step.cell == cell.number and a.form != "plot")
    unsaid = ", ".join(name for name in own if name.isidentifier() and name not in said)
    return cell.source.replace(_YOUR_CODE, f"{_YOUR_CODE}: {unsaid}", 1) if unsaid else cell.source


def _stub(step: Step, wanted: list[str]) -> Iterator[str]:
    # No student could guess the seed, the share of test rows, or the settings of a model.
    calls = [part for part in ast.walk(step.node) if isinstance(part, ast.Call)]
    settings = [
        ast.unparse(part)
        for call in calls
        for part in call.keywords
        if part.arg in _UNGUESSABLE
        or (isinstance(part.value, ast.Constant) and part.arg not in _PLUMBING)
    ]
    settings += [ast.unparse(call) for call in calls if called(call) in ("seed", "default_rng")]
    texts = (part.value for call in calls for part in call.args if isinstance(part, ast.Constant))
    settings += [repr(text) for text in texts if step.facts.get("loads") and "." in str(text)]
    if settings and not step.facts.get("plots"):
        yield f"# {', '.join(dict.fromkeys(settings))}"
    if isinstance(step.node, ast.FunctionDef | ast.ClassDef):
        yield _signatures(step.node)
    elif isinstance(step.node, ast.Expr) and wanted:
        yield f"{_YOUR_CODE}: {step.text.partition('(')[0]}"
    else:
        yield from (f"{subject} = ..." for subject in wanted)


def _signatures(node: ast.FunctionDef | ast.ClassDef) -> str:
    copy = syntax_tree(ast.unparse(node)).body[0]
    for part in ast.walk(copy):
        if isinstance(part, ast.FunctionDef):
            docstring = part.body[:1] if ast.get_docstring(part) else []
            part.body = docstring + syntax_tree(CODE_STUB).body
    return re.sub(r"( +)raise NotImplementedError", rf"\1{_YOUR_CODE}\n\g<0>", ast.unparse(copy))


def _is_old_code(line: str, secret: list[str]) -> bool:
    """A line that was commented out may be another solution."""
    if not line.startswith("#"):
        return False
    tree = parse(line.lstrip("# "))
    is_code = bool(tree and tree.body and isinstance(tree.body[0], ast.Assign) and "(" in line)
    return is_code or any(text in squeezed(line) for text in secret)


def anchor(cells: list[Cell], starter: Notebook, solution: Notebook) -> str:
    """A line by which the first of these cells that has one is found in a student's notebook."""
    for cell in cells:
        # In the solution, the lines of a test are commented out.
        lines = (line.strip() for line in cell.source.split("\n"))
        for line in (line.removeprefix("# ") if cell.kind == "code" else line for line in lines):
            for text in (line[: _ANCHOR_CHARS[1]].rstrip(), line):
                holders = [c.number for c in solution.cells if text in c.source]
                is_unique = (
                    holders == [cell.number] and sum(text in c.source for c in starter.cells) == 1
                )
                if (
                    is_unique
                    and len(text) >= _ANCHOR_CHARS[0]
                    and not re.search("YOUR |NotImpl", text)
                ):
                    return text
    return ""
