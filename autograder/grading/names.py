"""What is behind an error about a name: nothing defines it, or a value has taken its place."""

import ast
import builtins
import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.flow import Flow, Step
from autograder.runs import Fault
from autograder.source import a_typing_slip_from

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
    close = a_typing_slip_from(name, known, cutoff=0.8)
    # `y_val` beside `X_val` is another variable, and no slip.
    close = [other for other in close if other[0] == name[0].casefold()]
    return known[close[0]] if len(close) == 1 else None


def _locals_of(step: Step) -> Iterator[Binding]:
    """Those of a function or a loop. An assignment cannot read what it is about to make."""
    for node in step.walk() if step.is_definition or step.is_loop else ():
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                yield Binding(name, step.cell, node.lineno)


def stands_for_the_work(name: str, line: int, step: Step) -> bool:
    """Whether the name is all that this line returns or assigns, as in `return TODO`."""
    for node in step.walk():
        if isinstance(node, ast.Return | ast.Assign) and node.value and node.lineno == line:
            parts = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
            return {ast.unparse(part) for part in parts} == {name}
    return False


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
