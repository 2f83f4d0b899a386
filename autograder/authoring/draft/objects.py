"""Probes for answers that have no plain value of their own: classes, models, files and plots."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from autograder.authoring.draft.answers import Answer, Lesson
from autograder.authoring.draft.flow import ancestors
from autograder.authoring.draft.steps import Step, printed
from autograder.grading.slips.edits import called
from autograder.runs import Probe
from autograder.source import expression_tree, read_by

_READERS = {
    "csv": ("pd.read_csv({!r}).filter(regex='^(?!Unnamed)')", ""),
    "npy": ("np.load({!r})", ""),
    "json": ("json.load(open({!r}, 'rb'))", "import json"),
    "xlsx": ("pd.read_excel({!r}).filter(regex='^(?!Unnamed)')", ""),
}
_NUMBERS = "np.loadtxt({!r})", ""
_ANY_TEXT = "open({!r}, encoding='utf-8').read().split()", ""
_PARTS_OF_A_PLOT = {
    "title": "title|标题",
    "xlabel": "label|轴",
    "ylabel": "label|轴",
    "legend": "legend|图例",
}
_MAX_USES = 12


def file_probes(answer: Answer) -> list[Probe]:
    known = _READERS.get(answer.subject.rpartition(".")[2].lower())
    readers = [known] if known else [_NUMBERS, _ANY_TEXT]
    return [Probe(expression.format(answer.subject), setup) for expression, setup in readers]


def model_probes(answer: Answer, lesson: Lesson) -> Iterator[Probe]:
    """What it makes of the rows that it was fitted on; if it is not fitted, its settings."""
    name, use = answer.subject, answer.step.value(answer.subject)["use"]
    steps = [step for step in (*lesson.before(answer.step), answer.step) if name in step.names]
    calls = [node for step in steps for node in ast.walk(step.node) if isinstance(node, ast.Call)]
    if use == "labels_":
        yield Probe(f"{name}.labels_")
    elif use == "get_params":
        own = [k.arg for call in calls for k in call.keywords if isinstance(k.value, ast.Constant)]
        settings = "".join(f", {name}.{setting}" for setting in own)
        yield Probe(f"[type({name}).__name__{settings}]")
    for call in reversed(calls):
        if called(call).startswith("fit") and call.args:
            yield Probe(f"{name}.{use}({ast.unparse(call.args[0])})")


def steps_using(answer: Answer, lesson: Lesson) -> Iterator[Step]:
    """The starter's statements that try a class or a function, or what they made with it."""
    names = {answer.subject}
    for step in lesson.steps[lesson.steps.index(answer.step) + 1 :]:
        is_given = not (step in lesson.work or step.is_definition or step.facts.get("plots"))
        if is_given and step.reads & names:
            yield step
            names |= step.names if isinstance(step.node, ast.Assign) else set()


def uses_of(answer: Answer, lesson: Lesson) -> list[str]:
    """Those statements as expressions."""
    names, uses = {answer.subject}, []
    for step in steps_using(answer, lesson):
        match step.node:
            case ast.Assign([ast.Name(name)], value):
                names.add(name)
                uses.append(f"({name} := {ast.unparse(value)})")
            case ast.Assign(_, value):
                uses.append(f"({ast.unparse(value)})")
            case ast.For(target, items, body) if all(isinstance(s, ast.Expr) for s in body):
                uses.append(_loop(ast.unparse(target), ast.unparse(items), body))
            case ast.Expr():
                uses += [
                    f"({ast.unparse(part)})" for part in printed(step.node) if read_by(part) & names
                ]
    return uses[:_MAX_USES]


def _loop(target: str, items: str, body: list[ast.stmt]) -> str:
    """What the loop prints. What its other calls return is nobody's concern."""
    prints = [called(getattr(node, "value", node)) == "print" for node in body]
    parts = [
        ast.unparse(part) if is_print else f"({ast.unparse(part)}, None)[1]"
        for node, is_print in zip(body, prints, strict=True)
        for part in printed(node)
    ]
    loop = f"[({', '.join(parts)}) for {target} in {items}]"
    return loop if any(prints) else f"({loop}, None)[1]"


def probe_of_uses(uses: list[str], kept: list[int]) -> Probe:
    """The values of those that are kept. The others still run, since they change the object."""
    starts = [0, *(place + 1 for place in kept)]
    groups = [uses[start : place + 1] for start, place in zip(starts, kept, strict=False)]
    items = [group[0] if len(group) == 1 else f"({', '.join(group)})[-1]" for group in groups]
    text = items[0] if len(items) == 1 else f"[{', '.join(items)}]"
    return Probe(ast.unparse(expression_tree(text)))


def later_values(answer: Answer, lesson: Lesson) -> list[Answer]:
    """The plain values that the starter's code first gets out of it."""
    found: list[Answer] = []
    for step in lesson.steps[lesson.steps.index(answer.step) + 1 :]:
        if step not in lesson.work and answer.subject in ancestors(step.reads, lesson.flow):
            plain = [name for name in step.subjects if step.value(name).get("kind") == "plain"]
            if isinstance(step.node, ast.Assign) and (not found or found[0].step.cell == step.cell):
                found += [Answer(name, step, "value") for name in plain]
    return found


def figure_table(answer: Answer, lesson: Lesson, known: set[str]) -> dict[str, Any] | None:
    """None if what it draws cannot be told in the `known` names, which every student has."""
    steps: list[Step] = [
        s for s in lesson.work if s.cell == answer.step.cell and s.facts.get("plots")
    ]
    calls = [node for step in steps for node in ast.walk(step.node) if isinstance(node, ast.Call)]
    series = []
    for call in (call for call in calls if called(call) in ("plot", "scatter")):
        data = [part for part in call.args if not isinstance(part, ast.Constant)]
        if len(data) not in (1, 2) or any(read_by(part) - known for part in data):
            return None
        texts = list(map(ast.unparse, data))
        series.append({"title": texts[-1], **dict(zip(("y", "x"), reversed(texts), strict=False))})
    names, text = (
        {called(call).removeprefix("set_") for call in calls},
        lesson.tasks[answer.step.cell].text,
    )
    needs = [
        p for p, words in _PARTS_OF_A_PLOT.items() if p in names and re.search(words, text, re.I)
    ]
    return {"kind": "figure", "series": series, "needs": needs} if series else None
