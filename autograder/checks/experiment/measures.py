"""Each number that a record may speak of, and which of them a few names mean."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from propcache import cached_property

from autograder.checks.experiment.facts import Facts, Outcome, numbers_in
from autograder.records.context import label_of
from autograder.records.kinds import Kind
from autograder.records.numerals import Numeral, numerals_in
from autograder.records.statements import Side
from autograder.records.text import fold
from autograder.records.words import Vocabulary, measures, vocabulary_of
from autograder.tables import Quantity, Text
from autograder.values.forms import rows_of

UNITS = frozenset({"rows", "set", "size"})
"""Names that need not be the result's own: "0.93 on the test set" is no number of rows."""

_LOOSE = UNITS | {"first", "second", "tree", "baseline", "limit", "right", "prediction"}
"""Names that are left out if no result has them."""
_GOOD = {"accuracy", "precision", "recall", "f1", "right"}
_BAD = {"error", "mae", "rmse", "loss", "wrong"}
_UNIT = re.compile(r"\([^()]*\)$")
_UNMOVED = 5e-4
_SMALLEST_TOTAL = 5


@dataclass(frozen=True, eq=False)
class Measure:
    """One number before and after the change."""

    old: float
    new: float
    names: frozenset[str]
    heads: frozenset[str] = frozenset()
    """Those of its names that say what kind of thing it is."""
    outcome: Outcome | None = None
    metres: float = 0
    """How long its unit is, if its title gives a length."""
    rtol: float = 0
    is_tally: bool = False
    """Whether it counts what was found: the items of a list, a yes or no, a tripped `assert`."""
    is_item: bool = False
    """Whether it is one of the items that a tally counts."""

    def at(self, side: Side) -> float:
        return self.new if side is Side.NEW else self.old

    @cached_property
    def moved(self) -> bool:
        return not math.isclose(self.old, self.new, rel_tol=_UNMOVED, abs_tol=1e-9)

    @cached_property
    def gain(self) -> int:
        """1 if more is better, -1 if less is, and 0 if its name does not say."""
        return bool(self.heads & _GOOD) - bool(self.heads & _BAD)

    @cached_property
    def is_share(self) -> bool:
        return 0 <= self.old <= 1 and 0 <= self.new <= 1 and "loss" not in self.heads

    @property
    def is_duration(self) -> bool:
        return bool(self.heads & {"steps", "seconds"})

    @property
    def is_retold_count(self) -> bool:
        return bool(self.heads & {"right", "wrong"})


@dataclass(frozen=True)
class Measures:
    facts: Facts
    numerals: Sequence[Numeral]
    """The record's."""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        facts = self.facts
        quantities = (outcome.quantity for outcome in (*facts.outcomes, *facts.unmoved))
        titles = (title for quantity in quantities for title in _all_titles(quantity))
        return vocabulary_of((*facts.knob.titles, *titles), facts.starter)

    def _names(self, *titles: str) -> frozenset[str]:
        return frozenset(name for title in titles for name in _names(self.vocabulary, title))

    @cached_property
    def knob_names(self) -> frozenset[str]:
        return self._names(*self.facts.knob.titles)

    @cached_property
    def knob(self) -> list[Measure]:
        return [Measure(old, new, self.knob_names) for old, new in self.facts.knob.moves]

    @cached_property
    def results(self) -> list[Measure]:
        found = [measure for outcome in self.facts.outcomes for measure in self._of(outcome)]
        if any("error" in measure.names for measure in found):
            return found
        # Students call a loss an error too.
        return [replace(m, names=m.names | {"error"}) if "loss" in m.heads else m for m in found]

    @cached_property
    def unmoved(self) -> list[Measure]:
        return [
            replace(measure, is_tally=False)
            for outcome in self.facts.unmoved
            for measure in list(self._of(outcome)) or [self._whole(outcome)]
        ]

    @cached_property
    def asserts(self) -> list[Measure]:
        head, places = frozenset({"assert"}), {0: "first", 1: "second"}
        return [
            Measure(old, new, head | {places.get(place, "")}, head, is_tally=True)
            for place, (old, new) in enumerate(self.facts.asserts)
        ]

    def _whole(self, outcome: Outcome) -> Measure:
        """With its names and its unit, but no numbers yet."""
        quantity = outcome.quantity
        titles = [fold(title) for title in (quantity.title.en, quantity.title.zh) if title]
        metres = max((_metres(self.vocabulary, title) for title in titles), default=0)
        titles = [_UNIT.sub("", title) for title in titles] or [quantity.probe]
        code = {name for name in self._names(quantity.probe) if name[0] != "#"}
        heads = _heads(self.vocabulary, titles) | (self._names(*quantity.also) & measures())
        ends = [*numbers_in(outcome.before), *numbers_in(outcome.after)] if quantity.rtol else []
        # Where one number is exact, the student's processor ends where ours does.
        exact = (n for end in ends for n in self.numerals if n.digits > 2 and n.states(end))
        others = [number for other, number in self.facts.results if other is not outcome]
        is_exact = any(not any(map(numeral.states, others)) for numeral in exact)
        names = self._names(*titles, *quantity.also) | code
        return Measure(0, 0, names, heads, outcome, metres, 0 if is_exact else quantity.rtol)

    def _of(self, outcome: Outcome) -> Iterator[Measure]:
        whole, items = self._whole(outcome), outcome.quantity.items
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
    def heads(self) -> frozenset[str]:
        return frozenset(head for measure in self.results for head in measure.heads)

    @cached_property
    def labels(self) -> set[str]:
        """The numbers that are part of a title."""
        return {name for measure in self.results for name in measure.names if name[0] == "#"}

    def siblings(self, measure: Measure) -> list[Measure]:
        """The other results of its kind, the most alike first."""
        like = [m for m in self.results if m.heads & measure.heads and not m.is_item]
        others = [m for m in like if m.outcome is not measure.outcome]
        return sorted(others, key=lambda other: len(other.names ^ measure.names))

    @cached_property
    def gaps(self) -> list[Measure]:
        """Between each result and those that are most like it."""

        def is_paired(a: Measure, b: Measure) -> bool:
            like = self.siblings(a)
            return b in like and (
                len(like) < 3 or len(a.names ^ b.names) <= len(a.names ^ like[0].names)
            )

        head = frozenset({"gap"})
        return [
            Measure(
                abs(a.old - b.old),
                abs(a.new - b.new),
                a.names | b.names | head,
                head,
                a.outcome,
                a.metres,
            )
            for a, b in combinations(self.results, 2)
            if is_paired(a, b) or is_paired(b, a)
        ]

    @cached_property
    def retold(self) -> list[Measure]:
        """Each accuracy as an error rate, and as so many right or wrong out of a total."""
        found = []
        for m in (m for m in self.results if "accuracy" in m.heads and m.is_share):
            rows = [r for r in self.results if "rows" in r.heads and r.names - _LOOSE <= m.names]
            old, new = (rows[0].at(side) if rows else self._total(m.at(side)) for side in Side)
            right = round(m.old * old, 3), round(m.new * new, 3)
            for head, other_names, ends in (
                ("error", {"rate", "wrong"}, (1 - m.old, 1 - m.new)),
                ("right", set[str](), right),
                ("wrong", {"error"}, (old - right[0], new - right[1])),
            ):
                names = m.names - {"accuracy"} | {head, "rows", *other_names}
                found.append(Measure(*ends, names, frozenset({head}), m.outcome))
        return found

    @cached_property
    def totals(self) -> set[float]:
        """Those that an accuracy may be a share of."""
        rows = {m.at(side) for m in self.results if "rows" in m.heads for side in Side}
        shares = (m.at(side) for m in self.results if m.gain > 0 and m.is_share for side in Side)
        return rows | set(map(self._total, shares))

    def _total(self, share: float) -> float:
        """The smallest whole number of the record's that makes the share a whole number too."""
        whole = (n.value for n in self.numerals if n.step >= 1 and not n.percent)
        totals = (n for n in whole if _SMALLEST_TOTAL <= n < 1e6 and share % 1)
        return min(
            (n for n in totals if abs(share * n - round(share * n)) < 1e-4), default=math.nan
        )

    def named(self, names: Iterable[str]) -> Iterator[list[Measure]]:
        """The results that have all these names, and then those that have all but the units."""
        said, pool = frozenset(names), self.results
        if said == {"model"}:
            yield [measure for measure in pool if measure.gain] or pool
            return
        if "wrong" in said and "accuracy" not in self.heads:
            said = said - {"wrong"} | {"error"}
        said -= {"model", "mean"} if "error" in said else {"model"}
        if "assert" in said:
            said, pool = said & {"assert", "first", "second"}, self.asserts
        elif "gap" in said:
            pool = self.gaps
        elif said & {"right", "wrong", "error"} and "accuracy" in self.heads:
            pool = [*pool, *self.retold]
        for spare in (frozenset[str](), _LOOSE, self.knob_names, self.knob_names | _LOOSE):
            found = [_having(pool, kept) for kept in (said - spare, said - spare - UNITS)]
            if any(found):
                yield from filter(None, found)
                return

    def subject(self, names: Sequence[str]) -> list[Measure]:
        unmoved = (measure for measure in self.unmoved if set(names) - {"rows"} <= measure.names)
        return next(self.named(names), None) or list(unmoved)

    def fits(self, names: Iterable[str]) -> bool:
        """Whether some result has every one of them."""
        said = frozenset(names) - {"model"}
        return any(said <= m.names for m in (self.gaps if "gap" in said else self.results))


def _having(pool: list[Measure], names: frozenset[str]) -> list[Measure]:
    """The "cost" is the final cost, and not the steps that it takes to reach the final cost."""
    found = [measure for measure in pool if names and names <= measure.names]
    return [measure for measure in found if measure.heads & names] or found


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


def _heads(vocabulary: Vocabulary, titles: Sequence[str]) -> frozenset[str]:
    """English names its measure first, as in "mean of all rows", and Chinese last."""
    heads: list[str] = []
    for title in titles:
        kinds = [name for name in _names(vocabulary, title) if name in measures()]
        heads += kinds[:1] if title.isascii() else kinds[-1:]
    return frozenset(heads or [name for title in titles for name in _names(vocabulary, title)[-1:]])
