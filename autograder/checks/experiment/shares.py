"""An accuracy told in other ways: as an error rate, or as so many right out of so many."""

from collections.abc import Iterator
from dataclasses import dataclass

from propcache import cached_property

from autograder.checks.experiment.reading import Reading
from autograder.records.claims import Clause
from autograder.records.numerals import Numeral

_SMALLEST_TOTAL = 5


@dataclass(frozen=True)
class Shares:
    reading: Reading

    def explain(self, numeral: Numeral) -> bool:
        """Whether it is an error rate, a count or a total that goes with one of the accuracies."""
        if numeral.percent or numeral.step < 1:
            return numeral.digits > 1 and any(numeral.states(1 - share) for share in self._shares)
        totals = {total for total, _ in self._splits}
        counts = {n for total, right in self._splits for n in (right, total - right)}
        return numeral.value in counts or (numeral.value in totals and bool(self._written & counts))

    def miscounted(self) -> Iterator[Clause]:
        for clause in self.reading.clauses if self._shares else ():
            numbers = {m.numeral.value for m in clause.mentions if m.counts_right is None}
            splits = [split for split in self._splits if split[0] in numbers] or self._splits
            for mention in () if clause.trends else clause.mentions:
                counts = {r if mention.counts_right else total - r for total, r in splits}
                if mention.counts_right is not None and mention.numeral.value not in counts:
                    yield clause

    @cached_property
    def _shares(self) -> list[float]:
        """Those that the record quotes, or else all."""
        numerals = [quote.mention.numeral for quote in self.reading.quotes if not quote.is_knob]
        shares = [(o, n) for o, n in self.reading.facts.results if 0 < n <= 1 and o.name.gain > 0]
        quoted = {o for o, n in shares if any(f.digits > 1 and f.states(n) for f in numerals)}
        return [n for outcome, n in shares if outcome in quoted or not quoted]

    @cached_property
    def _written(self) -> set[float]:
        numerals = (
            mention.numeral for clause in self.reading.clauses for mention in clause.mentions
        )
        return {numeral.value for numeral in numerals if numeral.step >= 1 and not numeral.percent}

    @cached_property
    def _splits(self) -> set[tuple[float, float]]:
        """Each total, with how many of it are right, that makes exactly one of the shares."""
        totals = self._written | {n for _, n in self.reading.facts.results if float(n).is_integer()}
        return {
            (total, round(share * total))
            for total in totals
            for share in self._shares
            if _SMALLEST_TOTAL <= total < 1e6 and abs(share * total - round(share * total)) < 1e-4
        }
