"""Pairs a student's statement with those of the solution that make the same names."""

import ast
import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from autograder.flow import Flow, Step
from autograder.grading.fixes import Fix, Source

_ALIKE = 0.6
_NEARLY_THE_SAME = 0.75
_MAX_TOKENS = 2000


def fix_for(
    step: Step,
    last_to_make: frozenset[str],
    student: Flow,
    solution: Flow,
    feeders: tuple[Step, ...],
    aliases: dict[str, str],
) -> Fix | None:
    """What the solution has in a step's place. `feeders` are the solution's, of the same check.

    The student's last statement to make a name stands for the solution's last. An earlier one may
    be at any stage of the work, so it needs a twin at the same stage, or one that looks like it.
    """
    twins: dict[str, Step] = {}
    for name in sorted(name for name in solution.names if name.isidentifier()):
        if (own := aliases.get(name, name)) in step.makes:
            makers = [s for s in feeders if name in s.makes] or [
                s for s in solution.steps if name in s.makes
            ]
            alongside = _at_the_same_stage(
                step, [s for s in student.steps if own in s.makes], makers
            )
            closest = max(reversed(alongside or makers), key=lambda twin: likeness(step, twin))
            if own in last_to_make or alongside or likeness(step, closest) >= _ALIKE:
                twins[name] = makers[-1] if own in last_to_make else closest
    if not twins:
        return None
    needed = _with_what_they_need(twins, student, solution)
    code = [s.text for s in solution.steps if s in needed.values() and _is_code(s)]
    own_names = {name: aliases.get(name, name) if name in twins else name for name in needed}
    code += [f"{own_names[n]} = {n}" for n, s in twins.items() if _is_code(s) and n in aliases]
    sources = (Source(own_names[name], name, s) for name, s in needed.items() if not _is_code(s))
    return Fix(step, tuple(dict.fromkeys(twins.values())), "\n".join(code), tuple(sources))


def _at_the_same_stage(step: Step, mine: list[Step], theirs: list[Step]) -> list[Step]:
    """Of the solution's statements that make a name, those which this one stands in place of.

    Both fill the same part, such as a column, or else the same statement comes next after both.
    """
    written = {each.text for each in mine}
    following = next((after.text for each, after in pairwise(mine) if each == step), None)
    before_the_same = [each for each, after in pairwise(theirs) if after.text == following]
    same_part = [each for each in theirs if _parts_filled(each) & _parts_filled(step)]
    return [each for each in same_part or before_the_same if each.text not in written]


def _parts_filled(step: Step) -> set[str]:
    targets = (t for node in step.nodes if isinstance(node, ast.Assign) for t in node.targets)
    return {ast.unparse(t) for t in targets if isinstance(t, ast.Subscript | ast.Attribute)}


def _is_code(step: Step) -> bool:
    return step.is_definition or step.is_import


def _with_what_they_need(twins: dict[str, Step], student: Flow, solution: Flow) -> dict[str, Step]:
    """Adds the imports, helpers and variables that a function uses, and the student lacks."""
    needed, pending = dict(twins), [step for step in twins.values() if _is_code(step)]
    while pending:
        for name in sorted(pending.pop().reads & solution.names - student.names - needed.keys()):
            needed[name] = maker = [step for step in solution.steps if name in step.makes][-1]
            pending += [maker] if _is_code(maker) else []
    return {name: step for name, step in needed.items() if name.isidentifier()}


def thrown_away(student: Flow, feeders: tuple[Step, ...]) -> Step | None:
    """A statement that computes what one of the solution's does, but does not keep the result."""
    lacking = {_computed(twin) for twin in feeders if twin.text not in student.texts}
    lacking -= {_computed(step) for step in student.steps if step.makes}
    return next((s for s in student.steps if not s.makes and s.text in lacking), None)


def _computed(step: Step) -> str | None:
    match step.nodes:
        case [ast.Assign(value=value) | ast.Expr(value=value)]:
            return re.sub(r"(, )?inplace=True", "", ast.unparse(value))
    return None


def is_small_slip(fix: Fix) -> bool:
    """Whether the student's statement is the solution's but for a few words."""
    return all(likeness(fix.step, twin) >= _NEARLY_THE_SAME for twin in fix.replaced)


@lru_cache(maxsize=4096)
def likeness(first: Step, second: Step) -> float:
    """Of what they compute, from 0 to 1. The names that they assign do not count."""
    return SequenceMatcher(None, _words(first), _words(second), autojunk=False).ratio()


def _words(step: Step) -> list[str]:
    parts: list[ast.AST] = []
    for node in step.nodes:
        if isinstance(node, ast.FunctionDef):
            parts += node.body[bool(ast.get_docstring(node)) :]
        else:
            parts.append(node.value if isinstance(node, ast.Assign) else node)
    text = "\n".join(map(ast.unparse, parts)) or step.text
    return re.findall(r"\w+|[^\w\s]", text)[:_MAX_TOKENS]
