"""Chooses the inputs on which a function is checked: the teacher's, then those that show slips."""

import ast
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.authoring.draft.answers import Answer, Lesson
from autograder.grading.slips.common import common_edits
from autograder.grading.slips.edits import edited, sites_in
from autograder.grading.slips.plain import UNTIDIED, plain_edits
from autograder.notebook import Cell, Notebook
from autograder.runs import Cells, Probe, RunResult

_ALWAYS = ("own", "fresh", "size", "ties", "part")
_SETTINGS = ("setting", "default")
_MAX_SETTINGS = 4
_VARIED_CALLS = 2
_PROMISES = re.compile(
    r"\b(?:assum|guarantee|(?:will|is|are) (?:always|never)|every \w+ will)|保证|假[设定]", re.I
)
_MINDS_TIES = re.compile(r"[<>]|sort|unique|set\(|rank|count", re.IGNORECASE)
_BREAKS_TIES = re.compile(
    r"arg(?:sort|m|part)|idxm|key=|sort_values|nlargest|nsmallest|most_common|mode\(|value_counts"
    r"|\.index\(|(?:sorted\(|sort\(\)).*(?:zip|enumerate)|heapq"
    r"|if .*[<>]=? (\w+)\b.*:\n(?:.*\n){0,2}? *\(?(?:\w+, )*\1\b[\w, )]* = "
)
_MAX_SLIPS = 60
_MAX_YIELDED = 50
_IMPORT = "from autograder.kernel.inside.drafting.trials import try_calls as _try_calls"
_FOUND = Probe("_calls_found")
_FIRST_ADDED_CELL = 100_000


@dataclass(frozen=True)
class _Call:
    purpose: str
    arguments: tuple[tuple[str, bool, str], ...]
    """Each has a name, whether the call spells it, and its code."""
    template: str

    def probe(self, function: str, suffix: str = "") -> Probe:
        setup, passed, values = [], [], []
        for name, is_spelled, code in self.arguments:
            if "rng." in code or ("{values}" in self.template and code[0] in "[{n"):
                setup.append(f"{name}{suffix} = {code}")
                values.append(code := name + suffix)
            passed.append(f"{name}={code}" if is_spelled else code)
        call = f"{function}({', '.join(passed)})"
        return Probe(self.template.format(call=call, values=", ".join(values)), "\n".join(setup))


def function_probes(
    answers: list[Answer],
    lesson: Lesson,
    solution: Cells,
    run: Callable[[Cells, list[Probe]], RunResult],
) -> dict[Answer, Probe]:
    """For each function that can be tried. One run tries them all."""
    functions = [answer for answer in answers if answer.form == "function"]
    calls = {answer: _calls(answer, lesson) for answer in functions}
    slips = {answer: _slips(answer) for answer in functions}
    cells = [(number, 0, number, code) for number, code in solution]
    for number, answer in enumerate(functions, _FIRST_ADDED_CELL):
        probes = [call.probe(_spelling(answer, lesson)) for call in calls[answer]]
        arguments = (
            _spelling(answer, lesson),
            [(p.setup, p.expression) for p in probes],
            [code for _, code in slips[answer]],
        )
        code = f"{_IMPORT}\n{_FOUND.expression} = _try_calls{arguments!r}"
        if calls[answer]:
            cells.append((_last_cell(answer, lesson), 1, number, code))
    if not any(calls.values()):
        return {}
    result = run(tuple((number, code) for *_, number, code in sorted(cells)), [_FOUND])
    found = {seen.cell: json.loads(str(seen.value)) for seen in result.values(_FOUND)}
    chosen = {
        answer: _choose(calls[answer], found.get(number, []), [kind for kind, _ in slips[answer]])
        for number, answer in enumerate(functions, _FIRST_ADDED_CELL)
    }
    return {a: _joined(_spelling(a, lesson), each) for a, each in chosen.items() if each}


def _spelling(answer: Answer, lesson: Lesson) -> str:
    """A module's function goes by the name under which the notebook imports it."""
    if answer.step.module:
        for step in lesson.steps:
            for alias in step.node.names if isinstance(step.node, ast.Import) else ():
                if alias.name == answer.step.module:
                    return f"{alias.asname or alias.name}.{answer.subject}"
    return answer.subject


def _last_cell(answer: Answer, lesson: Lesson) -> int:
    """The last in which its name still means this function."""
    later = (s for s in lesson.steps if s.cell > answer.step.cell and not s.is_import)
    return next((s.cell - 1 for s in later if answer.subject in s.names), lesson.steps[-1].cell)


def _calls(answer: Answer, lesson: Lesson) -> list[_Call]:
    recorded = [call for call in answer.step.calls if call["result"]["kind"] != "error"]
    # An honest version may draw its numbers in another order.
    if any(call["draws"] for call in recorded):
        return []
    made = {name for step in lesson.work for name in step.names if not step.is_definition}
    found: dict[_Call, None] = {}
    own = [form["arguments"] for call in recorded for form in call["forms"][:1]]
    for number, call in enumerate(sorted(recorded, key=lambda call: call["inner"])):
        template = "{call}"
        if call["result"]["kind"] == "iterator":
            template = f"[item for item, _ in zip({{call}}, range({_MAX_YIELDED}))]"
        elif call["result"]["kind"] == "nothing" and call["changes"]:
            template = "({call}, {values})[1:]"
        for form in call["forms"]:
            arguments = tuple((name, spelled, code) for name, spelled, code in form["arguments"])
            is_fair = not made & {code for *_, code in arguments}
            is_fair &= _is_specified(answer, form, lesson.tasks[answer.step.cell].text)
            is_new = all(arguments != other.arguments for other in found)
            is_new &= form is call["forms"][0] or form["arguments"] not in own
            if is_fair and is_new and (form["purpose"] == "own" or number < _VARIED_CALLS):
                found[_Call(form["purpose"], arguments, template)] = None
    return list(found)


def _is_specified(answer: Answer, form: dict[str, Any], text: str) -> bool:
    """Whether every right version gives the same for such a call."""
    node, code = answer.step.node, answer.step.text
    assert isinstance(node, ast.FunctionDef)
    text = f"{text} {ast.get_docstring(node)}"
    match form["purpose"]:
        case "size":
            return not _has_one_size(answer, form["rows"])
        case "signs" | "ties" | "limit" | "words" if _PROMISES.search(text):
            return form["purpose"] == "limit" and not form["rows"]
        case "signs":
            return not re.search(r"(?i)\b(?:positive|non-?negative)\b|正整?数|非负", text)
        case "ties" if _BREAKS_TIES.search(code):
            return bool(re.search(r"(?i)\bties?\b|并列|平局", text))
        case "ties":
            return bool(_MINDS_TIES.search(code)) and not _has_one_size(answer, form["rows"])
        case "part":  # So that a yes-or-no question about a text is also answered the other way.
            is_question = all(call["result"]["type"] == "bool" for call in answer.step.calls)
            return (
                is_question
                and len({call["result"].get("truth") for call in answer.step.calls}) == 1
            )
        case "default":
            return form["arguments"][-1][0] in re.findall(r"\w+", text, re.ASCII)
    return True


def _has_one_size(answer: Answer, rows: int) -> bool:
    """Whether so few items may each mean something, as a point's coordinates do."""
    picks_items = re.search(r"\w\[\d(?:, \d)?\]", answer.step.text.replace("shape[", ""))
    return rows in (1, 2) or (rows in (3, 4) and bool(picks_items))


def _slips(answer: Answer) -> list[tuple[str, str]]:
    """The kind of each, and the function's code with it."""
    if answer.step.module:
        return []
    alone = Notebook((Cell(1, "code", answer.step.text),))
    sites = list(sites_in(alone))
    edits = [*common_edits(alone, sites), *plain_edits(sites)]
    edits = edits[:: len(edits) // _MAX_SLIPS + 1]
    return [(edit.kind, edited(alone, edit).cells[0].source) for edit in edits]


def _choose(calls: list[_Call], found: list[list[int] | None], kinds: list[str]) -> list[_Call]:
    usable = {
        call: set(shows) for call, shows in zip(calls, found, strict=False) if shows is not None
    }
    for call, shows in usable.items():
        if call.purpose == "case":  # Only where the solution itself sees to it.
            shows &= {number for number, kind in enumerate(kinds) if kind == UNTIDIED}
    first = {call.purpose: call for call in reversed(usable)}
    chosen = [
        c for c in usable if c.purpose == "own" or (c.purpose in _ALWAYS and first[c.purpose] == c)
    ]
    # No edit of the solution stands for a setting that a student typed in.
    chosen += [call for call in usable if call.purpose in _SETTINGS][:_MAX_SETTINGS]
    while usable:
        shown = {number for call in chosen for number in usable[call]}
        best = max(usable, key=lambda call: len(usable[call] - shown))
        if not usable[best] - shown:
            break
        chosen.append(best)
    return chosen


def _joined(function: str, calls: list[_Call]) -> Probe:
    if len(calls) == 1:
        return calls[0].probe(function)
    probes = [call.probe(function, f"_{number}") for number, call in enumerate(calls, 1)]
    setup = "\n".join(probe.setup for probe in probes if probe.setup)
    return Probe(f"[{', '.join(probe.expression for probe in probes)}]", setup)
