"""Says where and by how much a value is off, without giving the right one away."""

import ast
import math
import re
from collections.abc import Set

import numpy as np

from autograder.messages import Message
from autograder.runs import Probe
from autograder.source import expression_tree, notebook_names
from autograder.values.compare import Difference, Rule
from autograder.values.forms import preview
from autograder.values.model import Formula, Frame, Opaque, Series, Sparse, Unordered

_CONVERSIONS = re.compile(
    r"(?:np\.(?:asarray|array)|pd\.(?:Series|DataFrame)|list|tuple|float|int)"
)


def name_of(expression: str, setup: str = "") -> str:
    """A probe as feedback shows it. The teacher's own code in it may be a part of the solution."""
    own = notebook_names(expression, setup) - {"np", "pd"}
    plain = _plain(expression_tree(expression).body, own)
    return plain or ", ".join(sorted(own) or files_in(expression)) or "…"


def is_plain(probe: Probe) -> bool:
    """Whether it gives one of the student's own values, and not something that we made of them."""
    own = notebook_names(probe.expression, probe.setup)
    return _plain(expression_tree(probe.expression).body, own) is not None


def _plain(node: ast.expr, own: Set[str]) -> str | None:
    """`result['mae']` or `model.predict(…)`. None for anything that is worked out from such."""
    match node:
        case ast.Name(name) if name in own and name not in ("np", "pd"):
            return name
        case ast.Attribute(owner, name) if text := _plain(owner, own):
            return f"{text}.{name}"
        case ast.Subscript(owner, ast.Constant() | ast.UnaryOp() as key) if text := _plain(
            owner, own
        ):
            return f"{text}[{ast.unparse(key)}]"
        case ast.Subscript(ast.Call() as call, ast.Slice(None, _, None)):
            return _plain(call, own)
        case ast.Call(function, [value]) if _CONVERSIONS.fullmatch(ast.unparse(function)):
            return _plain(value, own)
        case ast.Call(ast.Name("len"), [value]) if text := _plain(value, own):
            return f"len({text})"
        case ast.Call(function, arguments, keywords) if text := _plain(function, own):
            return f"{text}(…)" if arguments or keywords else f"{text}()"
    return None


def files_in(expression: str) -> list[str]:
    return re.findall(r"'([^']+\.\w+)'", expression)


def _part_at(probe: Probe, rule: Rule, place: str) -> tuple[Probe, str]:
    """`b` and `[3]`, for `{"a": a, "b": b}` at `["b"][3]`."""
    items: list[tuple[str, ast.expr]] = []
    match expression_tree(probe.expression).body:
        case ast.Dict(keys=keys, values=values):
            items = [(ast.unparse(k), v) for k, v in zip(keys, values, strict=True) if k]
        case ast.List(elts=elements) | ast.Tuple(elts=elements) if not rule.any_order:
            items = [(str(at), element) for at, element in enumerate(elements)]
    for key, item in items:
        if place.startswith(f"[{key}]"):
            return Probe(ast.unparse(item), probe.setup), place.removeprefix(f"[{key}]")
    return probe, place


def _indirectly(difference: Difference, where: str, size: Message) -> Message:
    """The student never made this value, so its shape and its places would mean nothing."""
    got, want = difference.got, difference.want
    match difference.stage, got, want:
        case "shape", (int(rows), *_), (int(wanted), *_) if rows != wanted:
            return Message("value-too-many" if rows > wanted else "value-too-few", where=where)
        case "stray", _, _:
            parts = got if isinstance(got, list) else [got]
            return Message("value-stray-parts", where=where, parts=[*map(preview, parts[:8])])
        case "finite", _, _:
            return Message("value-gives-not-finite", where=where)
    size = size if difference.total == 1 else Message("value-size-other")
    return Message("value-made-from", where=where, size=size)


def describe(
    difference: Difference, probe: Probe, rule: Rule, *, by_how_much: bool = True
) -> Message:
    size = _size(difference.got, difference.want, by_how_much=by_how_much)
    part, place = _part_at(probe, rule, difference.place)
    if not is_plain(part):
        return _indirectly(difference, name_of(part.expression, part.setup), size)
    where, got, want = name_of(part.expression, part.setup) + place, difference.got, difference.want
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
    return Message(
        "value-differs",
        where=where,
        got=preview(got),
        size=size,
        count=count if difference.total > 1 else "",
    )


def _size(got: object, want: object, *, by_how_much: bool) -> Message:
    if not (isinstance(got, float) and isinstance(want, float)) or not math.isfinite(want):
        return Message("value-size-other")
    direction = "high" if got > want else "low"
    ratio = abs(got - want) / abs(want) if want else math.inf
    # Whole numbers are mostly counts and labels, for which a percentage would be the answer.
    if not by_how_much or ratio >= 0.95 or want.is_integer():
        return Message(f"value-size-{direction}")
    return Message(f"value-size-{direction}-by", percent=f"{float(f'{100 * ratio:.1g}'):g}")


def _kind(value: object) -> Message | str:
    if isinstance(value, Opaque):
        return Message("value-kind-object", type=value.type_name[:60])
    if isinstance(value, np.ndarray | list | Series | Sparse | Unordered):
        return Message("value-kind-sequence")
    kinds = {type(None): "none", str: "text", dict: "dict", Frame: "table", Formula: "formula"}
    return Message(f"value-kind-{kinds.get(type(value), 'number')}")
