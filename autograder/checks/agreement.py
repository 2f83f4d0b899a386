"""Questions about observations, remembered: a class gives the same few values over and over."""

from dataclasses import replace

from autograder.runs import Observation
from autograder.values.compare import Rule, same
from autograder.values.forms import preview

_MAX_KEPT = 50_000
_known: dict[tuple[bytes, bytes, Rule], bool] = {}
_previews: dict[bytes, str] = {}


def agree(got: Observation, want: Observation, rule: Rule) -> bool:
    if got.rounding:
        rule = replace(rule, atol=rule.atol + got.rounding)
    pair = got.digest, want.digest, rule
    if (known := _known.get(pair)) is None:
        if len(_known) >= _MAX_KEPT:
            _known.clear()
        known = _known[pair] = same(got.value, want.value, rule)
    return known


def preview_of(seen: Observation) -> str:
    if (known := _previews.get(seen.digest)) is None:
        if len(_previews) >= _MAX_KEPT:
            _previews.clear()
        known = _previews[seen.digest] = preview(seen.value)
    return known
