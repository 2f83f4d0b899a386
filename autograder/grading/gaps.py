"""Tells the gaps that a starter leaves from the work that fills them, by reading the code."""

import ast
import re
from functools import lru_cache
from itertools import groupby

from autograder.checks.base import Lesson
from autograder.flow import Step, flow_of
from autograder.grading.running import names_in
from autograder.notebook import Notebook


def is_stub(step: Step) -> bool:
    """Whether it looks like a gap, as `x = None`, `f(...)` and an empty function do."""
    match step.nodes:
        case [ast.FunctionDef(body=body)]:
            return all(_is_filler(statement) for statement in body)
        case [ast.Raise()]:
            return step.text.startswith("raise NotImplemented")
    if assigns_none(step):
        return True
    slices = {
        id(n) for node in step.walk() if isinstance(node, ast.Subscript) for n in ast.walk(node)
    }
    return any(getattr(n, "value", None) is ... and id(n) not in slices for n in step.walk())


def is_gap(step: Step, lesson: Lesson) -> bool:
    """Whether it is a stub that stands for work still to be done.

    `None` may also be a setting, as in `max_depth = None`. It is a gap only if a check asks for its
    name, or for the name of another stub in the same cell of the starter.
    """
    if not assigns_none(step):
        return is_stub(step)
    starter = flow_of(lesson.starter)
    asked = names_in(p for check in lesson.checks if check.on_code for p in check.probes.values())
    cells = (s.cell for s in starter.steps if s.text == step.text)
    beside = [step, *(s for cell in cells for s in starter.in_cell(cell))]
    return any(s.makes & asked and is_stub(s) for s in beside)


@lru_cache(maxsize=16)
def leftovers(notebook: Notebook, lesson: Lesson) -> frozenset[Step]:
    """The starter's placeholders that wipe out work which the student wrote above them.

    Each name of the placeholder has to be worked out in its cell. A line such as `x = 0` is no
    work, unless the rubric says that the answer is a constant.
    """
    flow, given = flow_of(notebook), flow_of(lesson.starter).texts
    constants = names_in(c.subject for c in lesson.checks if c.subject and not c.should_move)

    def worked_out_above(stub: Step) -> set[str]:
        above = (s for s in flow.in_cell(stub.cell) if s.line < stub.line)
        own = (s for s in above if s.text not in given and not is_stub(s))
        return {name for s in own for name in s.makes if name in constants or not is_dummy(s)}

    stubs = (s for s in flow.steps if s.text in given and s.replaces and is_stub(s))
    return frozenset(stub for stub in stubs if stub.replaces <= worked_out_above(stub))


def is_dummy(step: Step) -> bool:
    """Whether it computes nothing: it assigns constants, or is a function that uses no argument."""
    parameters = {node.arg for node in step.walk() if isinstance(node, ast.arg)}
    used = {node.id for node in step.walk() if isinstance(node, ast.Name)}
    return step.is_typed_in or (step.is_definition and bool(parameters) and not parameters & used)


def assigns_none(step: Step) -> bool:
    match step.nodes:
        case [ast.Assign(value=value)]:
            parts = value.elts if isinstance(value, ast.Tuple) else [value]
            return {ast.unparse(part) for part in parts} == {"None"}
    return False


def _is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Raise() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)) | ast.Assign(value=ast.Constant(value)):
            return value is None or value is ...
    return False


def untouched_task(name: str, notebook: Notebook, starter: Notebook) -> int | None:
    """The cell that is to define a name, if it is still as the starter has it.

    A gap such as a bare `raise NotImplementedError` assigns nothing. It is known by its comments,
    or by the text above it if that is the first of any task to mention the name.
    """
    flow, given, text = flow_of(notebook), flow_of(starter).texts, ""
    sources = {cell.source for cell in starter.code}
    mentions = re.compile(rf"\b{re.escape(name)}\b", re.ASCII).search
    for is_code, group in groupby(notebook.cells, lambda cell: cell.kind == "code"):
        cells = list(group)
        if not is_code:
            text = "\n".join(cell.source for cell in cells)
            continue
        own = {c for c in cells if any(s.text not in given for s in flow.in_cell(c.number))}
        for cell in (cell for cell in cells if cell not in own):
            steps = flow.in_cell(cell.number)
            is_empty = not steps and cell.source in sources
            is_task = is_empty or any(is_stub(step) and not step.makes for step in steps)
            if is_task and (mentions(cell.source) or (mentions(text) and not own)):
                return cell.number
        if own and mentions(text):
            return None
    return None
