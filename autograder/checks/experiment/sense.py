"""Whether a record that quotes real numbers also says true things with them.

Each number must belong to the result and to the run that its words give it, and each "rose" or
"fell" must be the way that the result went. Unknown words about a result need a person.
"""

import re
from collections.abc import Iterator, Sequence

from autograder.checks.experiment.facts import derives
from autograder.checks.experiment.reading import Move, Quote, Reading
from autograder.checks.experiment.shares import Shares
from autograder.records.claims import (
    HEARSAY,
    NEGATION,
    Clause,
    Side,
    Trend,
    Way,
    subject_of,
    unread,
)
from autograder.records.names import ACCURACY, ERROR, around_names, words_of
from autograder.records.numerals import readable
from autograder.values.forms import rows_of

_QUOTED_CHARS = 120
_RESPECTIVELY = re.compile("分别|respectively")
_SENTENCE_END = re.compile(r"[。;\n]|\. ")
_STILL = re.compile(r"仍|还是|依然|照样|\bstill\b")


def first_untrue(reading: Reading) -> str | None:
    """The words of a claim that the runs contradict, or that is not understood."""
    checks = (
        _misplaced,
        _reversed,
        _out_of_turn,
        _made_up,
        _borrowed,
        _misdirected,
        _not_gone,
        _unread,
    )
    untrue = [
        *(clause for check in checks for clause in check(reading)),
        *Shares(reading).miscounted(),
    ]
    return untrue[0].text[:_QUOTED_CHARS] if untrue else None


def swapped_values(reading: Reading) -> str | None:
    """The words that call the knob's old value the new one, or its new value the old one."""
    said = [
        q for q in reading.quotes if q.is_knob and q.mention.side and not q.mention.numeral.count
    ]
    swapped = [quote for quote in said if quote.mention.side not in quote.sides]
    return swapped[0].clause.text[:_QUOTED_CHARS] if swapped and swapped == said else None


def _misplaced(reading: Reading) -> Iterator[Clause]:
    """Numbers under the name of another result, or given to the other run."""
    for before, quote in zip([None, *reading.quotes], reading.quotes, strict=False):
        said, numeral = quote.mention.side, quote.mention.numeral
        if not quote.moves or (quote.is_telling and quote.has_wrong_sign):
            yield quote.clause
        elif said and said not in quote.sides and not quote.is_knob:
            # "From the clean 3.2 to 90.6" compares two results of one run.
            compares = before and numeral.linked and len(before.sides) == 2
            paired = before and before.mention.side not in (None, said, *before.sides)
            if paired or (quote.is_telling and not compares):
                yield quote.clause


def _reversed(reading: Reading) -> Iterator[Clause]:
    """Numbers with no word for their run go by their context, or else by their order."""
    knobs = [quote for quote in reading.quotes if quote.is_knob]
    new_first = bool(knobs) and knobs[0].sides == {Side.NEW}
    telling = [quote for quote in reading.quotes if quote.is_telling]
    for move in reading.moves:
        own = [quote for quote in telling if move in quote.moves and len(quote.sides) == 1]
        old, new = (next((q for q in own if side in q.sides), None) for side in Side)
        if new is None:
            if old and not old.mention.side and old.context is Side.NEW and old.opens_context:
                yield old.clause
            continue
        if new.mention.side:
            continue
        if old is None or old.mention.side:
            wrong = new.context is Side.OLD and new.opens_context
        elif old.context is not new.context:
            wrong = old.context is Side.NEW or new.context is Side.OLD
        else:
            wrong = own[0] is new and not (new_first or old.mention.is_yardstick)
        if wrong:
            yield new.clause


def _out_of_turn(reading: Reading) -> Iterator[Clause]:
    """Results that are listed "respectively" must come in the order of their names."""
    for sentence in filter(_RESPECTIVELY.search, _SENTENCE_END.split(readable(reading.record))):
        quotes = [q for q in reading.quotes if q.is_telling and q.clause.text in sentence]
        outcomes = (q.moves[0].outcome for q in quotes if len(q.moves) == 1)
        names = list(dict.fromkeys(outcome.name for outcome in outcomes if outcome))
        words, places = words_of(sentence), []
        for name in names:
            own = name.words.difference(*(other.words for other in names if other != name))
            places += [at for at, word in enumerate(words) if word in own][:1]
        if places != sorted(places):
            yield quotes[0].clause


def _misdirected(reading: Reading) -> Iterator[Clause]:
    topic: list[Move] = []
    for clause in reading.clauses:
        quotes = {id(q.mention): q for q in reading.quotes if q.clause is clause}
        for trend in clause.trends:
            named = topic if trend.subject == "" else reading.named(trend.subject or "")
            quote, last = quotes.get(id(trend.beside)), words_of(trend.subject or "")[-1:]
            if quote and quote.is_knob and reading.facts.knob.words.intersection(last):
                named = []
            if not _holds(reading, trend, named, quote):
                yield clause
        if quotes:
            topic = [move for quote in quotes.values() for move in quote.moves]
        elif not clause.bracketed:
            topic = []


def _holds(reading: Reading, trend: Trend, named: Sequence[Move], quote: Quote | None) -> bool:
    if trend.way in (Way.FASTER, Way.SLOWER):
        moves = [m for m in reading.moves if m.outcome and m.outcome.name.is_duration]
        if not moves:
            return False
    elif trend.beside and trend.is_amount:
        amount = trend.beside.numeral
        fitting = [move for move in named or reading.moves if derives(amount, move.old, move.new)]
        # A small count, such as "2 fewer", may be of rows that the result is only a share of.
        if named and not fitting and (amount.digits > 1 or amount.times):
            return quote is not None and any(m.went(trend.way, 1) for m in quote.moves)
        moves = fitting if named or amount.digits > 2 else []
    elif trend.beside and not (quote and quote.is_knob and named and trend.subject):
        # A rise from a result that never moves leads to another result of the same run.
        compares = quote and trend.beside.side is Side.OLD and len(quote.sides) == 2
        moves = quote.moves if quote and not compares else []
    elif not named and trend.way in (Way.BETTER, Way.WORSE, Way.UNKNOWN):
        moves = [m for m in reading.moves if m.outcome in reading.quoted and m.gain and m.moved]
    else:
        moves = list(named)
    # A move in the sixth digit is no fall, unless the record gives the numbers.
    is_exact = trend.beside or trend.way in (Way.SAME, Way.ALIKE)
    went = [
        m.went(trend.way, trend.factor) and (is_exact or not m.outcome or m.outcome.changed)
        for m in moves
    ]
    if trend.denied:
        return not (moves and all(went) and all(move.moved for move in moves))
    if trend.of_all and any(m.moved and m.is_single and not m.went(trend.way, 1) for m in moves):
        return False
    return not moves or any(went)


def _unread(reading: Reading) -> Iterator[Clause]:
    """Words that are not understood, where they may say which result it is or how it went."""
    names = [outcome.name for outcome in reading.facts.outcomes]
    knob = reading.facts.knob
    heads = {ERROR, ACCURACY}.union(*(name.heads for name in names)) - knob.heads
    known = heads.union(knob.words, *(name.words for name in names))
    known |= {word[:4] for word in known}  # "pred"
    telling = {id(quote.mention): quote for quote in reading.quotes if quote.is_telling}
    for clause in reading.clauses:
        for mention in (*clause.mentions, None):
            words = mention.lead if mention else clause.tail
            said, quote = set(words_of(words)), telling.get(id(mention))
            *before, after = map(unread, around_names(words, known))
            # In "the cost shot up", the direction is known although the verb is not.
            has_way = before and mention and any(t.beside is mention for t in clause.trends)
            own = [move.outcome.name for move in quote.moves if move.outcome] if quote else []
            rivals = [name.words & said for name in names if name not in own]
            is_vague = any(name.words & said <= rival for name in own for rival in rivals)
            if (after and not has_way and (quote or said & heads)) or (
                is_vague and any(len(rest) > 1 for rest in before)
            ):
                yield clause


def _made_up(reading: Reading) -> Iterator[Clause]:
    """A number given as a result is not excused by standing in the lesson or in the prediction."""
    facts = reading.facts
    for clause in reading.clauses:
        for mention in () if clause.trends or HEARSAY.search(clause.text) else clause.mentions:
            numeral = mention.numeral
            is_plain = not (numeral.casual or numeral.count or numeral.times or numeral.rough)
            is_real = facts.is_result(numeral) or facts.is_knob(numeral)
            if is_plain and not is_real and numeral.digits > 1 and not facts.is_printed(numeral):
                last = words_of(subject_of(mention.lead))[-2:]
                named = (m.outcome for m in reading.moves if m.outcome and m.is_single)
                is_named = any(o.name.heads.intersection(last) - facts.knob.heads for o in named)
                if is_named and any(map(numeral.equals, facts.constants)):
                    yield clause


def _borrowed(reading: Reading) -> Iterator[Clause]:
    """A result that never moves, under words that also fit one that moved and is left out."""
    given = {move for quote in reading.quotes if Side.NEW in quote.sides for move in quote.moves}
    absent = [
        m.outcome for m in reading.moves if m.outcome and m.is_single and m.moved and m not in given
    ]
    for quote in reading.quotes:
        still = [move.outcome for move in quote.moves if move.outcome and move.old == move.new]
        if quote.is_telling and quote.mention.side is Side.NEW and len(still) == len(quote.moves):
            said = set(quote.words)
            fits = {word for outcome in still for word in outcome.name.words & said}
            if any(fits & other.name.heads and fits <= other.name.words for other in absent):
                yield quote.clause


def _not_gone(reading: Reading) -> Iterator[Clause]:
    """A list became empty, and the record says that it "still" has something."""
    emptied = [o for o in reading.facts.outcomes if o.changed and rows_of(o.after) == []]
    for clause in reading.clauses if emptied else ():
        is_named = any(
            outcome.name.words.intersection(words_of(clause.text)) for outcome in emptied
        )
        if is_named and _STILL.search(clause.text) and not NEGATION.search(clause.text):
            yield clause
