"""Each number that a record may speak of, and which of them a few names mean."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations

from propcache import cached_property

from autograder.checks.experiment import derived
from autograder.checks.experiment.facts import Facts, Outcome, numbers_in
from autograder.checks.experiment.measure import PARTS, UNITS, Measure, Role, best_named
from autograder.records.context import label_of
from autograder.records.kinds import Kind
from autograder.records.numerals import Numeral, numerals_in
from autograder.records.statements import PEAK, Names
from autograder.records.text import fold
from autograder.records.vocabulary import Vocabulary, vocabulary_of
from autograder.records.words import counted, gains, measures
from autograder.tables import Quantity, Text
from autograder.values.forms import rows_of

_ALSO = {"loss": "error", "error": "wrong", "wrong": "error", "rows": "size"}
"""What else students call a result of each kind, unless another result is that."""
_LOSSES = {"loss", "cost", "error"}
_ERRORS = {"mae", "rmse", "mape"}
_RETOLD = {"right", "wrong", "error", "accuracy"}
_UNIT = re.compile(r"\([^()]*\)$")


@dataclass(frozen=True)
class Measures:
    facts: Facts
    numerals: Sequence[Numeral]
    """The record's."""
    _meant: dict[Names, list[Measure]] = field(default_factory=dict)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        facts = self.facts
        quantities = (outcome.quantity for outcome in (*facts.outcomes, *facts.unmoved))
        titles = (title for quantity in quantities for title in _all_titles(quantity))
        return vocabulary_of((*facts.knob.titles, *titles), facts.starter)

    def _names(self, *titles: str) -> Names:
        return frozenset(name for title in titles for name in _names(self.vocabulary, title))

    @cached_property
    def knob_names(self) -> Names:
        return self._names(*self.facts.knob.titles)

    @cached_property
    def knob(self) -> list[Measure]:
        return [Measure(*move, self.knob_names, role=Role.KNOB) for move in self.facts.knob.moves]

    @cached_property
    def results(self) -> list[Measure]:
        found = [m for outcome in self.facts.outcomes for m in self._of(outcome, Role.RESULT)]
        taken = {head for measure in found for head in measure.heads}

        def also(measure: Measure) -> set[str]:
            names = {_ALSO[head] for head in measure.heads if head in _ALSO} - taken
            return names | {"score"} if measure.gain > 0 else names

        return [replace(measure, names=measure.names | also(measure)) for measure in found]

    @cached_property
    def unmoved(self) -> list[Measure]:
        return [
            replace(measure, is_tally=False)
            for outcome in self.facts.unmoved
            for measure in list(self._of(outcome, Role.FIXED)) or [self._whole(outcome, Role.FIXED)]
        ]

    @cached_property
    def asserts(self) -> list[Measure]:
        head, places = frozenset({"assert"}), {0: "first", 1: "second"}
        return [
            Measure(old, new, head | {places.get(place, "")}, head, is_tally=True)
            for place, (old, new) in enumerate(self.facts.asserts)
        ]

    def _whole(self, outcome: Outcome, role: Role) -> Measure:
        """With its names and its unit, but no numbers yet."""
        quantity = outcome.quantity
        titles = [fold(title) for title in (quantity.title.en, quantity.title.zh) if title]
        metres = max((_metres(self.vocabulary, title) for title in titles), default=0)
        titles = [_UNIT.sub("", title) for title in titles] or [quantity.probe]
        code = {name for name in self._names(quantity.probe) if name[0] != "#"}
        heads = _heads(self.vocabulary, titles)
        ends = [*numbers_in(outcome.before), *numbers_in(outcome.after)] if quantity.rtol else []
        # Where one number is exact, the student's processor ends where ours does.
        exact = (n for end in ends for n in self.numerals if n.digits > 2 and n.states(end))
        others = [number for other, number in self.facts.results if other is not outcome]
        is_exact = any(not any(map(numeral.states, others)) for numeral in exact)
        names = self._names(*titles, *quantity.also) | code
        rtol = 0 if is_exact else quantity.rtol
        return Measure(0, 0, names, heads, outcome, role, metres, rtol)

    def _of(self, outcome: Outcome, role: Role) -> Iterator[Measure]:
        whole, items = self._whole(outcome, role), outcome.quantity.items
        before, after = numbers_in(outcome.before), numbers_in(outcome.after)
        old_rows, new_rows = rows_of(outcome.before), rows_of(outcome.after)
        if isinstance(outcome.after, bool):
            yield replace(whole, old=sum(before), new=sum(after), heads=frozenset(), is_tally=True)
        elif old_rows is None or new_rows is None:
            yield from (replace(whole, old=a, new=b) for a, b in zip(before, after, strict=False))
        elif not items and all(float(number).is_integer() for number in (*before, *after)):
            whole = replace(
                whole, heads=whole.names & {"flag"} or whole.heads or frozenset({"flag"})
            )
            yield replace(whole, old=len(old_rows), new=len(new_rows), is_tally=True)
            for number in dict.fromkeys((*before, *after)):
                old, new = (number if number in side else math.nan for side in (before, after))
                yield replace(whole, old=old, new=new, is_item=True)
        else:
            owns = [self._names(item.en, item.zh) for item in (*items, *[Text()] * len(before))]
            shared = whole.names.difference(*owns) | whole.names & self._names(
                outcome.quantity.probe
            )
            for old, new, own in zip(before, after, owns, strict=False):
                heads = (whole.heads | own & measures()) & (shared | own)
                yield replace(whole, old=old, new=new, names=shared | own, heads=heads)

    @cached_property
    def heads(self) -> Names:
        return frozenset(head for measure in self.results for head in measure.heads)

    @cached_property
    def labels(self) -> set[str]:
        """The numbers that are part of a title."""
        return {name for measure in self.results for name in measure.names if name[0] == "#"}

    def siblings(self, measure: Measure, without: Names = frozenset()) -> list[Measure]:
        """The other results of its kind that are most like it, but have not all of `without`."""
        like = [m for m in self.results if m.heads & measure.heads and not m.is_item]
        others = [m for m in like if m is not measure and not (without and without <= m.names)]
        return others if len(others) < 3 else best_named(others, measure.names)

    @cached_property
    def _siblings(self) -> dict[Measure, list[Measure]]:
        return {measure: self.siblings(measure) for measure in self.results}

    def are_alike(self, a: Measure, b: Measure) -> bool:
        return b in self._siblings[a] or a in self._siblings[b]

    @cached_property
    def gaps(self) -> list[Measure]:
        """Between results of one kind, and between any two that the record quotes."""
        exact = [numeral for numeral in self.numerals if numeral.digits > 2]
        quoted = {m for m in self.results if any(n.states(m.new) for n in exact)}
        return [
            derived.gap_between(a, b)
            for a, b in combinations(self.results, 2)
            if self.are_alike(a, b) or {a, b} <= quoted
        ]

    @cached_property
    def peaks(self) -> list[Measure]:
        lists = ([m for m in self.results if m.outcome is own] for own in self.facts.outcomes)
        return [peak for items in lists for peak in derived.peaks_of(items)]

    @cached_property
    def _totals(self) -> dict[Measure, derived.Totals]:
        shares = filter(derived.is_hit_rate, self.results)
        return {share: derived.totals_of(share, self.results, self.numerals) for share in shares}

    @cached_property
    def totals(self) -> set[float]:
        """Those that an accuracy may be a share of."""
        return {total for ends in self._totals.values() for total in ends}

    @cached_property
    def retold(self) -> list[Measure]:
        found = [m for pair in self._totals.items() for m in derived.retold(*pair)]
        return found + derived.all_wrong(self.results)

    def retellings(self, measures: Iterable[Measure]) -> list[Measure]:
        """A share as a count, or a count as a share."""
        kinds = {(m.outcome, m.gain) for m in measures}
        return [m for m in (*self._totals, *self.retold) if (m.outcome, m.gain) in kinds]

    def meant(self, names: Names) -> list[Measure]:
        """Those that no other fits better. A name that none of them has is passed over."""
        if names not in self._meant:
            is_assert = "assert" in names
            self._meant[names] = best_named(self.asserts, names) if is_assert else self._find(names)
        return self._meant[names]

    def is_open(self, names: Names) -> bool:
        """Whether all that tells several results apart here is a name that none of them has."""
        others = names - UNITS - PARTS - measures()
        kinds = {m.names - PARTS for m in self.meant(names) if m.role is Role.RESULT}
        return bool(others) and len(kinds) > 1 and not self.meant(others)

    def lacks(self, names: Names) -> bool:
        """Whether they speak of a measure that the lesson has not, such as a recall."""
        if names.isdisjoint(gains()):
            return False
        own = {name for measure in (*self.results, *self.retold) for name in measure.names}
        # "It cost some accuracy" speaks of no loss.
        own |= _LOSSES if self.heads & _LOSSES or "cost" in names else set()
        own |= _ERRORS if "error" in self.heads and not own & _ERRORS else set()
        return bool(names.intersection(gains()) - own - {"score", "right", "wrong"})

    @cached_property
    def _contrasts(self) -> set[tuple[Names, Names]]:
        """What tells two results of one kind apart, such as "deep" and "shallow"."""
        pairs = ((a, b) for a, others in self._siblings.items() for b in others)
        shared = UNITS | PARTS | measures()
        return {(a.names - b.names - shared, b.names - a.names - shared) for a, b in pairs}

    def is_ruled_out(self, measure: Measure, names: Names) -> bool:
        """What is said of the training rows, or of one model, is not of the others."""
        said, parts = names & PARTS, measure.names & PARTS
        if said and parts and not said & parts and "train" in said | parts:
            return True
        return measure.role is Role.RESULT and any(
            measure.names & own and names & other and not (measure.names & other or names & own)
            for own, other in self._contrasts
        )

    def _find(self, names: Names) -> list[Measure]:
        pool = [*self.results, *self.knob, *self.unmoved]
        pool += self.peaks if PEAK in names else []
        pool += derived.rankings(self.results) if "rank" in names else []
        pool += self.gaps if "gap" in names else []
        pool += [m for m in self.retold if m.names & names & _RETOLD] if names & _RETOLD else []
        found = best_named((m for m in pool if not self.is_ruled_out(m, names)), names)
        if own := names - UNITS:
            found += [m for m in self.unmoved if own <= m.names and m not in found]
        # The "cost" is the final cost, and not the steps that it takes to reach the final cost.
        kinds = {head for m in found if m.role is Role.RESULT for head in m.heads & own}
        if kinds - counted() - self.knob_names:  # The "best loss" is no "best epoch".
            return [m for m in found if m.heads & names or m.is_setting]
        return [m for m in found if m.heads & names or m.is_setting or not m.names & kinds]


def _all_titles(quantity: Quantity) -> Iterator[str]:
    for title in (quantity.title, *quantity.items):
        yield from (title.en, title.zh)
    yield from quantity.also
    if "(" not in quantity.probe or not quantity.title.text("en"):
        yield quantity.probe


@lru_cache(maxsize=4096)
def _names(vocabulary: Vocabulary, title: str) -> tuple[str, ...]:
    words = vocabulary.read(title, numerals_in(title))
    return tuple(
        label_of(words[at - 1].name, word.numeral) if word.numeral else word.name
        for at, word in enumerate(words)
        if word.kind is Kind.NAME or (word.numeral and word.numeral.text[0].isdigit())
    )


@lru_cache(maxsize=4096)
def _metres(vocabulary: Vocabulary, title: str) -> float:
    return next((word.size for word in vocabulary.read(title, ()) if word.kind is Kind.LENGTH), 0)


def _heads(vocabulary: Vocabulary, titles: Sequence[str]) -> Names:
    """English names its measure first, as in "mean of all rows", and Chinese last."""
    heads: list[str] = []
    for title in titles:
        kinds = [name for name in _names(vocabulary, title) if name in measures()]
        heads += kinds[:1] if title.isascii() else kinds[-1:]
    return frozenset(heads or [name for title in titles for name in _names(vocabulary, title)[-1:]])
