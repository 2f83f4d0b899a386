"""Finds the function whose missing `return` turned a value into `None`."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.checks.base import Check
from autograder.checks.finding import Cause, Finding
from autograder.flow import Step
from autograder.grading.gaps import is_stub
from autograder.grading.observed import Observed
from autograder.messages import Message
from autograder.source import expression_tree
from autograder.values.contents import holds_none


def without_return(
    check: Check, finding: Finding, observed: Observed, steps: Sequence[Step]
) -> Finding | None:
    """`steps` are the statements that the check's value is made from."""
    if not _met_none(check, observed, steps):
        return None
    probes = [expression_tree(probe.expression) for probe in check.probes.values()]
    used = {name for tree in probes for name in _results_used(tree)}
    used |= {name for step in steps for node in step.nodes for name in _results_used(node)}
    for step in steps:
        match step.nodes:
            case [ast.FunctionDef(name)] if name in used and _is_silent(step, observed):
                reason = Message("slip-no-return", name=name)
                told = Finding(Cause.WRONG, (reason,), step.cell, step.line, slip="no-return")
                return replace(told, rests_on=finding.rests_on, cells=finding.cells)
    return None


def _met_none(check: Check, observed: Observed, steps: Sequence[Step]) -> bool:
    """Whether the value holds `None`, or an error on the way to it is about `None`."""
    run, cells = observed.public, {step.cell for step in steps}
    seen = [last for p in check.probes.values() for last in run.observations.get(p.key, ())[-1:]]
    faults = [last.fault for last in seen] + [c.fault for c in run.cells if c.number in cells]
    is_none = any(last.wire and holds_none(last.value) for last in seen)
    return is_none or any(fault and "NoneType" in fault.text for fault in faults)


def _is_silent(definition: Step, observed: Observed) -> bool:
    gives = (ast.Return, ast.Yield, ast.YieldFrom)
    results = [node for node in _own_nodes(definition.nodes[0]) if isinstance(node, gives)]
    is_written = observed.is_own(definition) and not is_stub(definition)
    raises = any(isinstance(node, ast.Raise) for node in ast.iter_child_nodes(definition.nodes[0]))
    return is_written and not raises and not any(node.value for node in results)


def _own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    """All that a function holds, apart from the functions inside it."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.stmt | ast.ExceptHandler | ast.match_case):
            if not isinstance(node, ast.FunctionDef):
                yield node
                yield from _own_nodes(node)
        else:
            yield from ast.walk(node)


def _results_used(tree: ast.AST) -> Iterator[str]:
    """The functions that are called for their result, and not as a statement."""
    alone = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name)) if id(node) not in alone:
                yield name
