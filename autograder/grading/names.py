"""What is behind an error about a name: nothing defines it, or a value has taken its place."""

import ast
import builtins
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import groupby
from typing import NamedTuple

from autograder.flow import Flow, Step, flow_of
from autograder.notebook import Notebook
from autograder.runs import Fault

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


class Binding(NamedTuple):
    """A name, and where it gets its value."""

    name: str
    cell: int
    line: int


def undefined_name(fault: Fault) -> str | None:
    return match[1] if (match := _UNDEFINED.search(fault.text)) else None


def spelt_alike(name: str, step: Step, flow: Flow) -> Binding | None:
    """The one name within a statement's reach that is a typing slip away from this one."""
    above = flow.steps[: flow.position(step)]
    bindings = [Binding(made, s.cell, s.line) for s in above for made in s.makes]
    bindings += _locals_of(step)
    known = {b.name.casefold(): b for b in reversed(bindings) if b.name != name}
    similar = [other for other in known if abs(len(other) - len(name)) <= 1]
    close = get_close_matches(name.casefold(), similar, n=2, cutoff=0.8)
    # `y_val` beside `X_val` is another variable, and no slip.
    close = [other for other in close if other[0] == name[0].casefold()]
    return known[close[0]] if len(close) == 1 else None


def _locals_of(step: Step) -> Iterator[Binding]:
    """Those of a function or a loop. An assignment cannot read what it is about to make."""
    for node in step.walk() if step.is_definition or step.is_loop else ():
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                yield Binding(name, step.cell, node.lineno)


def unbound_in(step: Step) -> list[ast.Name]:
    """Each use of a name that is not built in, and that the statement does not bind itself."""
    bound = {
        getattr(node, field, None)
        for node in step.walk()
        for field in ("name", "asname", "arg")
        if not isinstance(node, ast.keyword)
    }
    names = [node for node in step.walk() if isinstance(node, ast.Name)]
    bound |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return [node for node in names if node.id not in bound and not hasattr(builtins, node.id)]


def overwritten_function(fault: Fault, line: int, step: Step, flow: Flow) -> Binding | None:
    """A function that this line of a statement calls, but whose name was given to a value."""
    if not fault.text.endswith("object is not callable"):
        return None
    calls = (node for node in step.walk() if isinstance(node, ast.Call) and node.lineno == line)
    caller = flow.at(*fault.frames[0]) if fault.frames else None
    above = flow.steps[: flow.position(caller or step)]
    for name in (call.func.id for call in calls if isinstance(call.func, ast.Name)):
        is_function = [s.is_definition or s.is_import for s in above if name in s.replaces]
        if is_function[-1:] == [False] and (hasattr(builtins, name) or any(is_function)):
            last = next(s for s in reversed(above) if name in s.replaces)
            return Binding(name, last.cell, last.line)
    return None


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
            is_gap = (not steps and cell.source in sources) or any(
                s.text.startswith("raise NotImplemented") for s in steps
            )
            if is_gap and (mentions(cell.source) or (mentions(text) and not own)):
                return cell.number
        if own and mentions(text):
            return None
    return None
