"""Whether a record that quotes real numbers also says true things with them.

Each number must belong to the result and to the run that its words give it, and each "rose" or
"fell" must be the way that the result went. Words that cannot be placed are left alone.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from propcache import cached_property

from autograder.checks.experiment.facts import Facts, Outcome, derives
from autograder.records.claims import (
    HEARSAY,
    Clause,
    Mention,
    Side,
    Trend,
    Way,
    clauses_of,
    last_unpaired,
)
from autograder.records.names import ACCURACY, ERROR, words_of
from autograder.records.numerals import Numeral

_HARDLY_MOVED = 0.02
_FACTOR_SLACK = 1.35
"""People say "doubled" of anything from one and a half times up."""
_SMALLEST_TOTAL = 5


@dataclass(frozen=True)
class Move:
    """One number before and after the change."""

    old: float
    new: float
    outcome: Outcome | None = None
    """None for the knob."""

    def sides(self, numeral: Numeral) -> set[Side]:
        """The runs in which it is this numeral."""
        ends = {Side.OLD: self.old, Side.NEW: self.new}
        if self.outcome is None:
            return {side for side, end in ends.items() if numeral.equals(end)}
        return {side for side, end in ends.items() if self.outcome.is_stated(numeral, end)}

    @property
    def moved(self) -> bool:
        return not math.isclose(self.old, self.new, rel_tol=_HARDLY_MOVED)

    @property
    def gain(self) -> int:
        return self.outcome.name.gain if self.outcome else 0

    @property
    def is_single(self) -> bool:
        """Whether it is a whole result, and not an item of one."""
        return self.outcome is not None and len(self.outcome.pairs) == 1

    def went(self, way: Way, factor: float) -> bool:
        if way is Way.SAME:
            return not self.moved
        sign = {Way.UP: 1, Way.DOWN: -1, Way.BETTER: self.gain, Way.WORSE: -self.gain}.get(way, 0)
        small, large = sorted((abs(self.old), abs(self.new)))
        if factor > 1 and large * _FACTOR_SLACK < small * factor:
            return False
        # A negative number "grows" in size as well as in value, and NaN goes any way.
        unsigned = not sign or not (self.old >= 0 or self.new >= 0) or math.isnan(self.new)
        return unsigned or (self.new - self.old) * sign > 0


@dataclass(frozen=True)
class Quote:
    """A numeral that is a real result or a value of the knob."""

    clause: Clause
    mention: Mention
    moves: list[Move]
    """Those that it is an end of, and that the words before it allow."""
    context: Side | None = None
    """The run that the record was last speaking of."""
    opens_context: bool = False

    @cached_property
    def sides(self) -> set[Side]:
        return {side for move in self.moves for side in move.sides(self.mention.numeral)}

    @property
    def is_knob(self) -> bool:
        return any(move.outcome is None for move in self.moves)

    @property
    def has_wrong_sign(self) -> bool:
        """A minus sign may be left out, as in "the size of the intercept", but not added."""
        numeral = self.mention.numeral
        ends = [(m.old, m.new)[side.value] for m in self.moves for side in m.sides(numeral)]
        return self.mention.is_negative and min(ends) > 0

    @property
    def is_telling(self) -> bool:
        """A small or a counting number may equal a result by chance."""
        return self.mention.numeral.digits > 1 and not self.is_knob


def _with_conditions(quotes: list[Quote]) -> Iterator[Quote]:
    """A result belongs to the run of the knob's value that follows it: "38.6 with 900"."""
    for quote, following in zip_longest(quotes, quotes[1:]):
        if following and following.is_knob and following.mention.is_condition:
            side = quote.mention.side or next(iter(following.sides))
            quote = replace(quote, mention=replace(quote.mention, side=side))
        yield quote


@dataclass(frozen=True)
class Reading:
    record: str
    facts: Facts

    def first_untrue(self) -> str | None:
        """The words of a claim that the runs contradict."""
        untrue = (*self._misplaced(), *self._reversed(), *self._miscounted(), *self._misdirected())
        return untrue[0].text[:120] if untrue else None

    def swapped_values(self) -> str | None:
        """The words that call the knob's old value the new one, or its new value the old one."""
        said = [
            q for q in self._quotes if q.is_knob and q.mention.side and not q.mention.numeral.count
        ]
        swapped = [quote for quote in said if quote.mention.side not in quote.sides]
        return swapped[0].clause.text[:120] if swapped and swapped == said else None

    def restates_a_share(self, numeral: Numeral) -> bool:
        """Whether it gives an accuracy as an error rate, or as a count of right or wrong."""
        if numeral.percent or numeral.step < 1:
            return numeral.digits > 1 and any(numeral.states(1 - share) for share in self._shares)
        totals = {total for total, _ in self._splits}
        counts = {n for total, right in self._splits for n in (right, total - right)}
        return numeral.value in counts or (numeral.value in totals and bool(self._written & counts))

    @cached_property
    def _clauses(self) -> list[Clause]:
        return clauses_of(self.record, self.facts.is_known)

    @cached_property
    def _moves(self) -> list[Move]:
        moves = [Move(*pair, o) for o in self.facts.outcomes for pair in o.pairs]
        return [*moves, *(Move(*ends) for ends in self.facts.knob.moves)]

    @cached_property
    def _quotes(self) -> list[Quote]:
        quotes: list[Quote] = []
        cues: list[Side] = []
        context = None
        for clause in self._clauses:
            if clause.side and not clause.bracketed and not clause.mentions:
                cues.append(clause.side)
            for quote in _with_conditions(list(self._real_in(clause))):
                opens = False
                if quote.is_knob:
                    cues += () if quote.mention.is_condition else quote.sides
                else:
                    cues += (
                        [quote.mention.side] if quote.mention.side and not clause.bracketed else []
                    )
                    context, opens, cues = last_unpaired(cues) if cues else context, bool(cues), []
                quotes.append(replace(quote, context=context, opens_context=opens))
        return quotes

    def _real_in(self, clause: Clause) -> Iterator[Quote]:
        """A numeral is given no moves if the words before it name another result."""
        rivals = [outcome.name for outcome in self.facts.outcomes]
        words: tuple[str, ...] = ()
        follows_knob = False
        for mention in () if HEARSAY.search(clause.text) else clause.mentions:
            numeral, is_knob = mention.numeral, self.facts.is_knob(mention.numeral)
            if follows_knob and numeral.linked and not is_knob:  # "900 → 38.56" means "gave".
                mention = replace(mention, side=None)
            words, follows_knob = words if numeral.linked else words_of(mention.lead), is_knob
            if numeral.casual or numeral.times or mention.counts_right is not None:
                continue
            moves = [m for m in self._moves if m.sides(numeral)]
            named = [m for m in moves if m.outcome and not m.outcome.name.loses_to(rivals, words)]
            # Beside a depth of 3, "3 leaves" or "leaves: 5 → 3" is still a result.
            last = {*words[-1:]} - self.facts.knob.heads
            single = [m.outcome for m in named if m.outcome and m.is_single]
            is_result = numeral.count or any(last & o.name.heads for o in single)
            if is_knob and not is_result:
                named = [move for move in moves if move.outcome is None]
            by_chance = is_knob or numeral.digits < 2 or numeral.count or numeral.rough
            if named or (moves and not by_chance):
                yield Quote(clause, mention, named)

    def _misplaced(self) -> Iterator[Clause]:
        """Numbers under the name of another result, or given to the other run."""
        for before, quote in zip([None, *self._quotes], self._quotes, strict=False):
            said, numeral = quote.mention.side, quote.mention.numeral
            if not quote.moves or (quote.is_telling and quote.has_wrong_sign):
                yield quote.clause
            elif said and said not in quote.sides and not quote.is_knob:
                # "From the clean 3.2 to 90.6" compares two results of one run.
                compares = before and numeral.linked and len(before.sides) == 2
                paired = before and before.mention.side not in (None, said, *before.sides)
                if paired or (quote.is_telling and not compares):
                    yield quote.clause

    def _reversed(self) -> Iterator[Clause]:
        """Numbers with no word for their run go by their context, or else by their order."""
        knobs = [quote for quote in self._quotes if quote.is_knob]
        new_first = bool(knobs) and knobs[0].sides == {Side.NEW}
        telling = [quote for quote in self._quotes if quote.is_telling]
        for move in self._moves:
            own = [quote for quote in telling if move in quote.moves and len(quote.sides) == 1]
            old, new = (next((q for q in own if side in q.sides), None) for side in Side)
            if new is None or new.mention.side:
                continue
            if old is None or old.mention.side:
                wrong = new.context is Side.OLD and new.opens_context
            elif old.context is not new.context:
                wrong = old.context is Side.NEW or new.context is Side.OLD
            else:
                wrong = own[0] is new and not (new_first or old.mention.is_yardstick)
            if wrong:
                yield new.clause

    @cached_property
    def _quoted(self) -> set[Outcome | None]:
        return {move.outcome for quote in self._quotes for move in quote.moves}

    @cached_property
    def _shares(self) -> list[float]:
        """Those that the record quotes, or else all."""
        numerals = [quote.mention.numeral for quote in self._quotes if not quote.is_knob]
        shares = self.facts.shares
        quoted = {o for o, n in shares if any(f.digits > 1 and f.states(n) for f in numerals)}
        return [n for outcome, n in shares if outcome in quoted or not quoted]

    @cached_property
    def _written(self) -> set[float]:
        numerals = (mention.numeral for clause in self._clauses for mention in clause.mentions)
        return {numeral.value for numeral in numerals if numeral.step >= 1 and not numeral.percent}

    @cached_property
    def _splits(self) -> set[tuple[float, float]]:
        """Each total, with how many of it are right, that makes exactly one of the shares."""
        totals = self._written | {n for _, n in self.facts.results if float(n).is_integer()}
        return {
            (total, round(share * total))
            for total in totals
            for share in self._shares
            if _SMALLEST_TOTAL <= total < 1e6 and abs(share * total - round(share * total)) < 1e-4
        }

    def _miscounted(self) -> Iterator[Clause]:
        for clause in self._clauses if self._shares else ():
            numbers = {m.numeral.value for m in clause.mentions if m.counts_right is None}
            splits = [split for split in self._splits if split[0] in numbers] or self._splits
            for mention in () if clause.trends else clause.mentions:
                counts = {r if mention.counts_right else total - r for total, r in splits}
                if mention.counts_right is not None and mention.numeral.value not in counts:
                    yield clause

    def _misdirected(self) -> Iterator[Clause]:
        topic: list[Move] = []
        for clause in self._clauses:
            quotes = {id(q.mention): q for q in self._quotes if q.clause is clause}
            for trend in clause.trends:
                named = topic if trend.subject == "" else self._named(trend.subject or "")
                if not self._holds(trend, named, quotes.get(id(trend.beside))):
                    yield clause
            if quotes:
                topic = [move for quote in quotes.values() for move in quote.moves]
            elif not clause.bracketed:
                topic = []

    def _holds(self, trend: Trend, named: Sequence[Move], quote: Quote | None) -> bool:
        if trend.beside and trend.is_amount:
            amount = trend.beside.numeral
            fitting = [move for move in named or self._moves if derives(amount, move.old, move.new)]
            # A small count, such as "2 fewer", may be of rows that the result is only a share of.
            if named and not fitting and (amount.digits > 1 or amount.times):
                return quote is not None and any(m.went(trend.way, 1) for m in quote.moves)
            moves = fitting if named or amount.digits > 2 else []
        elif trend.beside and not (quote and quote.is_knob and named and trend.subject):
            # A rise from a result that never moves leads to another result of the same run.
            compares = quote and trend.beside.side is Side.OLD and len(quote.sides) == 2
            moves = quote.moves if quote and not compares else []
        elif not named and trend.way in (Way.BETTER, Way.WORSE):
            moves = [m for m in self._moves if m.outcome in self._quoted and m.gain and m.moved]
        else:
            moves = list(named)
        went = [move.went(trend.way, trend.factor) for move in moves]
        if trend.denied:
            return not (moves and all(went) and all(move.moved for move in moves))
        if trend.of_all and any(
            m.moved and m.is_single and not m.went(trend.way, 1) for m in moves
        ):
            return False
        return not moves or any(went)

    def _named(self, subject: str) -> list[Move]:
        """The moves of the results whose name the words end in."""
        words, outcomes = words_of(subject), self.facts.outcomes
        rivals, knob = [outcome.name for outcome in outcomes], self.facts.knob.heads
        named = {o for o in outcomes if words and words[-1] in o.name.words - knob}
        named = {outcome for outcome in named if not outcome.name.loses_to(rivals, words)}
        # Of a lesson's many accuracies, "the accuracy" is the one whose numbers are given.
        if named and words[-1] in (ERROR, ACCURACY):
            named = named & self._quoted or named
        return [move for move in self._moves if move.outcome in named]
