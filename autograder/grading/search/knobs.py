"""Reads a knob that the notebook does not name from the call that the solution passes it to."""

import ast
from collections.abc import Iterator, Mapping

from autograder.flow import Flow
from autograder.grading.search.progress import Progress, Way


def find_knobs(progress: Progress) -> bool:
    observed, solution = progress.observed, progress.key.solution
    for knob in sorted(progress.lacking & observed.original_knobs.keys()):
        if solution and (given := _in_call(knob, solution.flow(), observed.flow, progress.ways)):
            progress.names[knob] = given
    return bool(progress.names.keys() & observed.original_knobs.keys())


def _in_call(knob: str, solution: Flow, student: Flow, ways: Mapping[str, Way]) -> str | None:
    """The student's variable or number. `ways` are the functions found, by the solution's name."""
    for theirs in _calls(solution):
        function = _name_of(theirs)
        slots: list[int | str] = [at for at, arg in enumerate(theirs.args) if _is(arg, knob)]
        slots += [keyword.arg or "" for keyword in theirs.keywords if _is(keyword.value, knob)]
        way = ways.get(function)
        for own in _calls(student) if slots else ():
            if _name_of(own) == (way.function if way else function):
                slot = way.order.index(slots[0]) if way and slots[0] in way.order else slots[0]
                if isinstance(given := _argument(own, slot, student), ast.Constant):
                    return ast.unparse(given)
                if isinstance(given, ast.Name) and given.id in student.names:
                    return given.id
    return None


def _argument(call: ast.Call, slot: int | str, flow: Flow) -> ast.expr | None:
    if isinstance(slot, int):
        if slot < len(call.args):
            return call.args[slot]
        nodes = (node for step in flow.steps for node in step.nodes)
        for node in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            if node.name == _name_of(call) and slot < len(node.args.args):
                return _argument(call, node.args.args[slot].arg, flow)
    return next((keyword.value for keyword in call.keywords if keyword.arg == slot), None)


def _calls(flow: Flow) -> Iterator[ast.Call]:
    steps = (step for step in flow.steps if not step.is_definition)
    return (node for step in steps for node in step.walk() if isinstance(node, ast.Call))


def _name_of(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def _is(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name
