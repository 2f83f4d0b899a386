"""Whether a word of direction, of degree or of amount is true of two numbers."""

import math
from dataclasses import dataclass, replace

from autograder.checks.experiment.measure import Measure
from autograder.records.kinds import RISES
from autograder.records.kinds import Kind as K
from autograder.records.statements import Value, Way

# How far apart two numbers may or must be, as a share of the larger, for each word to be true.
_ALIKE, _CLOSE, _SLIGHT, _CLEAR, _MUCH = 0.05, 0.1, 0.3, 0.05, 0.12
_SHARE_WEIGHT = 3
"""An accuracy that moves by ten points has moved as far as an error that moves by 30%."""
_ROUGH = 0.15
_ONE = 0.4
"""How far off an amount such as "an hour" may be."""


@dataclass(frozen=True)
class Pair:
    """Two numbers that are compared: a result after and before, or a result and its rival."""

    own: float
    other: float
    measure: Measure
    is_change: bool = False

    @classmethod
    def change(cls, measure: Measure) -> "Pair":
        return cls(measure.new, measure.old, measure, is_change=True)

    @property
    def reversed(self) -> "Pair":
        return replace(self, own=self.other, other=self.own)

    def distance(self, scale: float = 0) -> float:
        gap = abs(self.own - self.other)
        if self.measure.is_share and self.measure.gain > 0:
            return gap * _SHARE_WEIGHT
        return gap / max(abs(self.own), abs(self.other), scale, 1e-12)


def went(pair: Pair, way: Way, is_shown: bool = False) -> bool:
    """A move in the sixth digit counts only if it `is_shown`."""
    own, other, kind, measure = pair.own, pair.other, way.kind, pair.measure
    kinds = way.degree
    if K.MAGNITUDE in kinds:
        own, other = abs(own), abs(other)
    differs = measure.moved if pair.is_change else pair.distance() > 1e-3
    # An error that fell from 90 to 4.9 has come close to 3.2.
    distance = pair.distance(0 if pair.is_change else abs(measure.old - measure.new) / 4)
    if kind in (K.SAME, K.EQUAL, K.CLOSE):
        is_loose = kind is K.CLOSE or K.ABOUT in kinds
        alike = distance <= (_ALIKE if pair.is_change else _CLOSE) if is_loose else not differs
        is_small = is_loose and not other and abs(own) <= _CLOSE * max(abs(measure.old), 1)
        return (alike or is_small) != way.negated
    if way.negated and kinds & {K.MUCH, K.CLEARLY, K.ABOUT}:
        return distance <= (_ALIKE if kind is K.CHANGED else _CLOSE) and (
            kind is K.CHANGED or pair.is_change or went(pair, Way(way.at, kind))
        )
    moved = differs or (is_shown and not way.negated and own != other)
    if kind in (K.CLOSER, K.FURTHER):
        moved = (abs(measure.new - other) < abs(measure.old - other)) == (kind is K.CLOSER)
        return (moved and measure.old != measure.new) != way.negated
    # A negative number that grew in value shrank in size.
    goes_both_ways = kind in (K.BIGGER, K.SMALLER) and own < 0 and other < 0
    if kind is not K.CHANGED and not goes_both_ways:
        gains = {K.BETTER: 1, K.BEST: 1, K.WORSE: -1, K.WORST: -1}
        rises = kind in RISES or kind in (K.SLOWER, K.HIGHEST)
        sign = gains[kind] * measure.gain if kind in gains else 1 if rises else -1
        moved = moved and ((own - other) * sign > 0 or math.isnan(own))
    if way.negated or not moved:
        return moved != way.negated
    if K.SLIGHTLY in kinds:
        return distance <= _SLIGHT
    return pair.distance() >= (_MUCH if K.MUCH in kinds else _CLEAR if K.CLEARLY in kinds else 0)


def is_amount(value: Value, pair: Pair, is_directed: bool) -> bool:
    """Whether it is their difference, their ratio, or the difference as a share of the other."""
    numeral, marks, measure = value.numeral, value.marks, pair.measure
    own, other, gap = abs(pair.own), abs(pair.other), abs(pair.own - pair.other)
    signs = marks & {K.PLUS, K.MINUS}
    if not gap or (signs and (pair.own < pair.other) != (K.MINUS in signs)):
        return False
    ratio, growth = (own / other, gap / other) if other else (math.inf, math.inf)
    points = (
        [100 * gap] if measure.is_share else [gap] * (measure.may_be_percent and measure.gain > 0)
    )
    if numeral.times:  # 涨了一倍 is "doubled", and 涨了三倍 either "tripled" or "quadrupled".
        factor = 1 / ratio if is_directed and 0 < ratio < 1 else ratio
        numbers = [growth] * (K.BY in marks) + [factor] * (numeral.value != 1 or K.BY not in marks)
    elif K.POINTS in marks:
        numbers = points or [gap]
    elif numeral.percent:
        is_by = (is_directed or signs or K.BY in marks) and K.TO not in marks
        numbers = [100 * growth, *points] if is_by else [100 * ratio]
        numbers += [] if is_directed or numeral.casual or K.TO in marks else [100 * growth]
    else:
        numbers = [gap * (measure.metres / value.metres if measure.metres and value.metres else 1)]
        numbers += points if measure.gain > 0 else []
    if value.bound:
        numbers = [n for n in numbers if n <= 100 or not (numeral.percent and numeral.casual)]
        return any((n >= numeral.value) == (value.bound is K.UP) for n in numbers)
    is_rough = numeral.rough or K.ABOUT in marks or (numeral.times and numeral.value % 10 == 0)
    # Two rounded numbers differ by up to one more unit than the true ones.
    slack = numeral.step * (1.001 if numeral.step < 1 and numeral.digits > 1 else 0.75)
    if numeral.times and numeral.step >= 1:
        slack = min(slack, _ROUGH * numeral.value)
    elif numeral.casual and numeral.value == 1:  # "An hour"
        slack = _ONE
    slack = max(slack, _ROUGH * numeral.value * is_rough)
    return any(abs(number - numeral.value) <= slack for number in numbers)


def number_of(value: Value) -> float:
    number = value.numeral.value / (100 if value.numeral.percent else 1)
    return -number if K.MINUS in value.marks else number
