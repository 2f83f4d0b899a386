"""The starter as a student would complete it: its own code, with the solution's work filled in."""

import ast
import re
from collections.abc import Set
from dataclasses import replace
from difflib import SequenceMatcher

from autograder.flow import Step, flow_of
from autograder.notebook import Notebook

_STUB = re.compile(r"\.\.\.|NotImplementedError|= (?:None|0|0\.0|\[\]|\{\}|'')$|\b_{3,}\b")
_TO_DO = re.compile(r"#.*(?:todo|fix ?me|your|replace|你的|替换|待)", re.IGNORECASE)


def completed(starter: Notebook, solution: Notebook, answers: Set[str]) -> Notebook:
    """Where both make a name that is none of the `answers`, the starter's statement is used."""
    given, solved = flow_of(starter).steps, flow_of(solution).steps
    sources = {cell.number: cell.source.split("\n") for cell in starter.cells}
    own_texts = flow_of(solution).texts

    def is_given(step: Step) -> bool:
        lines = "\n".join(sources[step.cell][max(step.line - 2, 0) : step.end])
        is_stub = step.error or _STUB.search(step.text) or _TO_DO.search(lines)
        assigns = all(isinstance(node, ast.Assign) for node in step.nodes)
        return assigns and not (is_stub or step.makes & answers or step.text in own_texts)

    swapped: dict[Step, str] = {}
    matcher = SequenceMatcher(None, [s.text for s in given], [s.text for s in solved], False)
    for tag, start, end, first, last in matcher.get_opcodes():
        for step in filter(is_given, given[start:end]) if tag == "replace" else ():
            twins = (s for s in solved[first:last] if s.makes == step.makes and s not in swapped)
            if twin := next(twins, None):
                swapped[twin] = step.text
    cells = []
    for cell in solution.cells:
        lines = cell.source.split("\n")
        for step in sorted((s for s in swapped if s.cell == cell.number), key=lambda s: -s.line):
            lines[step.line - 1 : step.end] = [swapped[step]]
        cells.append(replace(cell, source="\n".join(lines)))
    return replace(solution, cells=tuple(cells))
