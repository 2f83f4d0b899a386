"""What students work out from the results: gaps, the best of a list, and shares as counts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import attrgetter

from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role
from autograder.records.numerals import Numeral
from autograder.records.statements import PEAK, Side

_TOTALS = range(5, 20_000)
"""How many rows a share may be of."""

Totals = tuple[float, float]


def gap_between(a: Measure, b: Measure) -> Measure:
    old, new, head = abs(a.old - b.old), abs(a.new - b.new), frozenset({"gap"})
    names = a.names | b.names | head
    return replace(a, old=old, new=new, names=names, heads=head, role=Role.DERIVED, ends=(a, b))


def peaks_of(items: Sequence[Measure]) -> list[Measure]:
    """Among items such as "depth 2" and "depth 3": which is the best, and how good that is."""
    labelled = {name: m for m in items if m.gain for name in sorted(m.names) if name[0] == "#"}
    if len(labelled) < 2:
        return []
    old, new = (max(labelled, key=lambda n: labelled[n].gain * labelled[n].at(s)) for s in Side)
    names = (labelled[old].names & labelled[new].names).difference(labelled) | {PEAK}
    before, after = (float(label.strip("#%").split()[-1]) for label in (old, new))
    return [Measure(before, after, names), Measure(labelled[old].old, labelled[new].new, names)]


def rankings(results: Sequence[Measure]) -> Iterator[Measure]:
    """For the results of each kind, a number that moves if their order did."""
    kinds = dict.fromkeys((m.heads, m.names & PARTS) for m in results if m.gain)
    for kind in kinds:
        like = [m for m in results if (m.heads, m.names & PARTS) == kind]
        old, new = (sorted(like, key=attrgetter(side)) for side in ("old", "new"))
        if like[1:]:
            yield Measure(0, old != new, frozenset({"rank"}))


def is_hit_rate(measure: Measure) -> bool:
    is_rate = measure.heads & {"accuracy", "error"} and not measure.names & {"mae", "rmse"}
    return measure.is_share and bool(is_rate)


def retold(share: Measure, totals: Totals) -> Iterator[Measure]:
    """An accuracy or an error rate as the other, and as so many right or wrong."""
    right = (share.old, share.new) if share.gain > 0 else (1 - share.old, 1 - share.new)
    counts = round(right[0] * totals[0], 3), round(right[1] * totals[1], 3)
    names = share.names - {"accuracy", "score", "error", "wrong"}
    for head, others, ends in (
        ("error", {"rate", "wrong"}, (1 - right[0], 1 - right[1])),
        ("accuracy", set[str](), right),
        ("right", {"rows"}, counts),
        ("wrong", {"error", "rows"}, (totals[0] - counts[0], totals[1] - counts[1])),
    ):
        if head not in share.heads:
            yield Measure(*ends, names | {head, *others}, frozenset({head}), share.outcome)


def all_wrong(results: Sequence[Measure]) -> list[Measure]:
    """The false negatives and the false positives together."""
    kinds = [measure for measure in results if measure.heads & {"fn", "fp"}]
    old, new = (sum(measure.at(side) for measure in kinds) for side in Side)
    whole = Measure(old, new, frozenset({"wrong", "error"}), frozenset({"wrong"}))
    return [whole] if len(kinds) == 2 else []


def totals_of(share: Measure, results: Sequence[Measure], numerals: Sequence[Numeral]) -> Totals:
    """By a result that counts the rows, or by the record, or else by the fractions themselves."""
    for rows in results:
        if "rows" in rows.heads and rows.names - UNITS <= share.names:
            return rows.old, rows.new
    old, new = (_denominator(share.at(side)) for side in Side)
    whole = (int(n.value) for n in numerals if n.is_whole)
    given, common = [number for number in whole if number in _TOTALS], math.lcm(old, new)
    both, before, after = (
        min((number for number in given if own > 1 and number % own == 0), default=math.nan)
        for own in (common, old, new)
    )
    if not math.isnan(both):
        return both, both
    return (common, common) if math.isnan(after) and common in _TOTALS else (before, after)


def _denominator(share: float) -> int:
    fraction = Fraction(share).limit_denominator(_TOTALS.stop)
    return fraction.denominator if abs(fraction - share) < 1e-12 else _TOTALS.stop
