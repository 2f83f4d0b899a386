"""Ties each number of a record to the results that it can be, and to the run it is said of."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from propcache import cached_property

from autograder.checks.experiment.facts import Facts, Outcome
from autograder.records.claims import (
    HEARSAY,
    Clause,
    Mention,
    Side,
    Way,
    clauses_of,
    last_unpaired,
    subject_of,
)
from autograder.records.names import ACCURACY, ERROR, words_of
from autograder.records.numerals import Numeral

_HARDLY_MOVED = 0.02
_ALIKE = 0.1
_MAX_WORDS_AFTER_NAME = 2
_FACTOR_SLACK = 1.35
"""People say "doubled" of anything from one and a half times up."""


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
        if way is Way.ALIKE:
            return math.isclose(self.old, self.new, rel_tol=_ALIKE)
        if way is Way.UNKNOWN:
            return False
        gains = {Way.BETTER: self.gain, Way.WORSE: -self.gain}
        sign = {Way.UP: 1, Way.DOWN: -1, Way.SLOWER: 1, Way.FASTER: -1, **gains}[way]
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
    words: tuple[str, ...]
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
        """A minus sign may be left out of "the size of the intercept", and nowhere added."""
        numeral = self.mention.numeral
        ends = [(m.old, m.new)[side.value] for m in self.moves for side in m.sides(numeral)]
        if max(ends) < 0 and (numeral.step < 1 or numeral.digits > 2):
            return not (self.mention.may_be_negative or self.clause.is_about_size)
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

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.record, self.facts.is_known)

    @cached_property
    def moves(self) -> list[Move]:
        moves = [Move(*pair, o) for o in self.facts.outcomes for pair in o.pairs]
        return [*moves, *(Move(*ends) for ends in self.facts.knob.moves)]

    @cached_property
    def quotes(self) -> list[Quote]:
        quotes: list[Quote] = []
        cues: list[Side] = []
        context = None
        for clause in self.clauses:
            if clause.side and not clause.bracketed and not clause.mentions:
                cues.append(clause.side)
            for quote in _with_conditions(list(self._real_in(clause))):
                opens = False
                if quote.is_knob and quote.mention.numeral.linked:
                    cues = cues[:-1]  # "1800 → 900" speaks of neither run.
                elif quote.is_knob:
                    cues += () if quote.mention.is_condition else quote.sides
                else:
                    if quote.mention.side and not clause.bracketed:
                        cues.append(quote.mention.side)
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
            follows_knob = is_knob
            if not numeral.linked:  # In "98% train / 97% test", the name is the first number's.
                words = () if mention.lead.endswith("/ ") else words_of(subject_of(mention.lead))
            if numeral.casual or numeral.times or mention.counts_right is not None:
                continue
            moves = [m for m in self.moves if m.sides(numeral)]
            named = [m for m in moves if m.outcome and not m.outcome.name.loses_to(rivals, words)]
            # Beside a depth of 3, "3 leaves" or "leaves: 5 → 3" is still a result.
            last = {*words[-1:]} - self.facts.knob.heads
            single = [m.outcome for m in named if m.outcome and m.is_single]
            is_result = numeral.count or any(last & o.name.heads for o in single)
            if is_knob and not is_result:
                named = [move for move in moves if move.outcome is None]
            by_chance = is_knob or numeral.digits < 2 or numeral.rough
            by_chance = by_chance or (numeral.count and not numeral.linked)
            if named or (moves and not by_chance):
                yield Quote(clause, mention, named, words)

    @cached_property
    def quoted(self) -> set[Outcome | None]:
        return {move.outcome for quote in self.quotes for move in quote.moves}

    def named(self, subject: str) -> list[Move]:
        """The moves of the results whose name ends the words, or nearly: "the cost ended"."""
        words, outcomes = words_of(subject), self.facts.outcomes
        rivals, knob = [outcome.name for outcome in outcomes], self.facts.knob.heads
        heads = knob.union((ERROR, ACCURACY), *(name.heads for name in rivals))
        if words and not any(words[-1] in name.words for name in rivals):
            for end in range(len(words), 0, -1)[: _MAX_WORDS_AFTER_NAME + 1]:
                if words[end - 1] in heads:
                    words = words[:end]
                    break
        named = {o for o in outcomes if words and words[-1] in o.name.words - knob}
        named = {outcome for outcome in named if not outcome.name.loses_to(rivals, words)}
        named -= {o for o in named for other in named if o.name.only_mentions(other.name, words)}
        # Of a lesson's many accuracies, "the accuracy" is the one whose numbers are given.
        if named and words[-1] in (ERROR, ACCURACY):
            named = named & self.quoted or named
        return [move for move in self.moves if move.outcome in named]
