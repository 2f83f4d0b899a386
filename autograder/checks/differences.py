"""Says where and by how much a value is off, without giving the right one away."""

import ast
import math
import re

import numpy as np

from autograder.messages import Message
from autograder.runs import Probe
from autograder.source import notebook_names
from autograder.values.compare import Difference, Rule
from autograder.values.forms import preview
from autograder.values.model import Formula, Frame, Opaque, Series, Sparse, Unordered

_READABLE_CHARS = 50


def name_of(expression: str, setup: str = "") -> str:
    """A probe as feedback shows it: a long one by the variables or files that it reads."""
    if len(expression) <= _READABLE_CHARS:
        return expression
    names = sorted(notebook_names(expression, setup) - {"np", "pd"})
    return ", ".join(names or files_in(expression)) or expression


def files_in(expression: str) -> list[str]:
    return re.findall(r"'([^']+\.\w+)'", expression)


def _where(probe: Probe, rule: Rule, place: str) -> str:
    """`b[3]` for `{"a": a, "b": b}["b"][3]`."""
    items: list[tuple[str, ast.expr]] = []
    match ast.parse(probe.expression, mode="eval").body:
        case ast.Dict(keys=keys, values=values):
            items = [(ast.unparse(k), v) for k, v in zip(keys, values, strict=True) if k]
        case ast.List(elts=elements) if not rule.any_order:
            items = [(str(at), element) for at, element in enumerate(elements)]
    for key, item in items:
        if place.startswith(f"[{key}]"):
            return ast.unparse(item) + place.removeprefix(f"[{key}]")
    return (probe.expression if place else name_of(probe.expression, probe.setup)) + place


def describe(difference: Difference, probe: Probe, rule: Rule) -> Message:
    where, got, want = _where(probe, rule, difference.place), difference.got, difference.want
    match difference.stage:
        case "stray":
            return Message("value-stray", where=where, item=preview(got))
        case "value" if rule.any_order:  # The two differing items need not belong together.
            return Message("value-other-items", where=where)
        case "type" if isinstance(got, Opaque) and got.too_large:
            return Message("value-too-large", where=where)
        case "type":
            return Message("value-type", where=where, got=_kind(got), want=_kind(want))
        case "shape":
            return Message("value-shape", where=where, got=repr(got), want=repr(want))
        case "label" if want is None:
            return Message("value-extra-label", where=where, label=preview(got))
        case "label":
            return Message("value-missing-label", where=where, label=preview(want))
        case "finite":
            return Message("value-not-finite", where=where, got=preview(got))
    count = Message("value-count", wrong=difference.wrong, total=difference.total)
    size = _size(got, want)
    return Message(
        "value-differs",
        where=where,
        got=preview(got),
        size=size,
        count=count if difference.total > 1 else "",
    )


def _size(got: object, want: object) -> Message:
    if not (isinstance(got, float) and isinstance(want, float)) or not math.isfinite(want):
        return Message("value-size-other")
    direction = "high" if got > want else "low"
    ratio = abs(got - want) / abs(want) if want else math.inf
    # Whole numbers are mostly counts and labels, for which a percentage would be the answer.
    if ratio >= 0.95 or want.is_integer():
        return Message(f"value-size-{direction}")
    return Message(f"value-size-{direction}-by", percent=f"{float(f'{100 * ratio:.1g}'):g}")


def _kind(value: object) -> Message | str:
    if isinstance(value, Opaque):
        return Message("value-kind-object", type=value.type_name[:60])
    if isinstance(value, np.ndarray | list | Series | Sparse | Unordered):
        return Message("value-kind-sequence")
    kinds = {type(None): "none", str: "text", dict: "dict", Frame: "table", Formula: "formula"}
    return Message(f"value-kind-{kinds.get(type(value), 'number')}")
