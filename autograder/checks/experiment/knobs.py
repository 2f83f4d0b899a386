"""Which knobs a run turned, and whether the record gives their real values."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from propcache import cached_property

from autograder.checks.agreement import agree
from autograder.checks.base import Evidence
from autograder.checks.experiment.facts import Facts, Outcome, Setting, numbers_in
from autograder.checks.experiment.reading import Reading, Span
from autograder.checks.finding import Cause, Finding, found
from autograder.messages import Message, Translatable
from autograder.records.numerals import Numeral, Spellings, numerals_in
from autograder.records.text import fold, wording
from autograder.runs import Observation, Pin, Probe
from autograder.tables import Knob, Quantity, Text
from autograder.values.codec import encode
from autograder.values.compare import EXACT
from autograder.values.forms import preview
from autograder.values.model import Value

_NO_LIMIT = re.compile(
    r"(?<![a-z])(?:none(?! of)|unlimited|unrestricted|no (?:\w{1,9} )?limit)"
    r"|[不无]限|不设|没有?限制"
)
_MAX_WHOLE_NUMBERS = 8
_STAND_INS = 7e17, 9e17

IsResult = Callable[[Numeral], bool]


def title_of(thing: Knob | Quantity) -> Translatable:
    return thing.title if thing.title.text("en") else Text(en=f"`{thing.probe}`")


def _spelling(value: Value) -> str:
    """The pattern of a value that is a word."""
    if value is None:
        return _NO_LIMIT.pattern
    word = fold(str(value)) if isinstance(value, str | bool) else ""
    return rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word[:1].isalpha() else ""


@dataclass(frozen=True)
class Turn:
    knob: Knob
    old: Observation
    new: Observation

    @cached_property
    def changes(self) -> list[tuple[Value, Value]]:
        """Old and new: of the value, or of each item that differs in a range or the like."""
        old, new = self.old.value, self.new.value
        before, after = numbers_in(old), numbers_in(new)
        if before and len(before) == len(after) and not isinstance(old, bool):
            return [(a, b) for a, b in zip(before, after, strict=True) if a != b]
        return [(old, new)]

    @cached_property
    def spellings(self) -> Spellings:
        """Of its values that are words."""
        values = zip((self.old.value, self.new.value), _STAND_INS, strict=True)
        return tuple((word, number) for value, number in values if (word := _spelling(value)))

    @cached_property
    def ends(self) -> list[tuple[Value, Value]]:
        """The changes, with a number standing in for each word."""
        before, after = _STAND_INS
        return [
            (before if _spelling(old) else old, after if _spelling(new) else new)
            for old, new in self.changes
        ]

    @cached_property
    def numbers(self) -> list[float]:
        values = (value for value in (self.old.value, self.new.value) if not _spelling(value))
        numbers = [number for value in values for number in numbers_in(value)]
        return list(dict.fromkeys(numbers + [number for _, number in self.spellings]))

    @cached_property
    def setting(self) -> Setting:
        ends = (zip(numbers_in(old), numbers_in(new), strict=False) for old, new in self.ends)
        moves = [move for each in ends for move in each]
        titles = self.knob.title.en, self.knob.title.zh, self.knob.probe
        return Setting(self.numbers, moves, titles, self.spellings)

    @property
    def allowed(self) -> bool:
        return all(self.knob.allows(new) for _, new in self.changes)

    @property
    def words(self) -> dict[str, object]:
        """Arguments for a message."""
        old, new = preview(self.old.value), preview(self.new.value)
        return {"knob": title_of(self.knob), "old": old, "new": new}

    def pin(self, setting: Observation) -> Pin:
        return Pin(self.knob.probe, setting.wire or "")


def turns_in_run(evidence: Evidence, record: str) -> list[Turn]:
    """One for each knob that left its original value. The record picks among several values."""
    turns = []
    for knob in evidence.lesson.knobs:
        probe, original = Probe(knob.probe), evidence.original_knobs[knob.probe]
        seen = evidence.public.values(probe)
        # The lesson itself may go on to set the knob to other values.
        lesson = [original]
        if len({setting.wire for setting in seen}) > 1:
            given = evidence.solution_run(evidence.public_data) or evidence.starter_run
            lesson += given.values(probe)
        own = [
            setting
            for setting in seen
            if not _among(setting, [original] if setting is seen[0] else lesson)
        ]
        own = list({setting.wire: setting for setting in reversed(own)}.values())[:4]
        options = [
            Turn(knob, old, new) for old in (original, *own) for new in own if new is not old
        ]
        if options:
            recorded = (t for t in options if _Values.of(t, record).is_complete)
            turns.append(next(recorded, options[0]))
    return turns


def _among(setting: Observation, others: list[Observation]) -> bool:
    return any(agree(setting, other, EXACT) for other in others)


def was_restored(evidence: Evidence, turn: Turn) -> bool:
    seen = evidence.public.values(Probe(turn.knob.probe))
    back = _among(seen[-1], [evidence.original_knobs[turn.knob.probe]])
    # A copy of the lesson's own cell further down sets the knob back without anyone meaning to.
    return back and turn.new.cell != seen[0].cell


def turns_in_record(evidence: Evidence, record: str) -> list[Turn]:
    """The changes that a record may describe, the likeliest first. Only a run can tell."""
    experiment = evidence.lesson.experiment
    seen = (
        evidence.public.last(Probe(q.probe)) for q in (experiment.results if experiment else ())
    )
    results = [number for result in seen if result for number in numbers_in(result.value)]
    ranked = sorted(
        (
            (doubt, Turn(knob, original, Observation(0, encode(value))))
            for knob in evidence.lesson.knobs
            for original in [evidence.original_knobs[knob.probe]]
            for doubt, value in _new_values(original.value, record, results)
        ),
        key=lambda pair: pair[0],
    )
    return list({(t.knob.probe, t.new.wire): t for _, t in ranked if t.allowed}.values())


def _new_values(original: Value, record: str, results: list[float]) -> Iterator[tuple[int, object]]:
    """Each with its doubt, which grows with its distance from the original value in the record."""
    items = numbers_in(original)
    numerals = numerals_in(record, lambda f: any(map(f.equals, items)))
    numerals = [
        f
        for f in numerals
        if any(map(f.equals, items)) or not (f.digits > 2 and any(map(f.states, results)))
    ]
    for place, item in reversed(list(enumerate(items))):
        rest = [f for f in numerals if f.equals(item) or not any(map(f.equals, items))]
        olds = [at for at, numeral in enumerate(rest) if numeral.equals(item)]
        for at, numeral in enumerate(rest):
            if at - 1 in olds and at not in olds and (numeral.linked or numeral.called_new):
                yield 0, _with_item(original, place, numeral)
            elif at not in olds and (olds or len(items) == 1):
                distance = min((abs(at - old) for old in olds), default=len(rest) + at)
                # A setting is typed, so it has fewer digits than a result.
                digits = len(f"{numeral.value:g}".strip("0.").replace(".", ""))
                yield distance + 2 * digits, _with_item(original, place, numeral)
    if not items:
        yield from [(0, _with_item(0, 0, f)) for f in numerals if f.linked or f.called_new][:1]
    elif _NO_LIMIT.search(fold(record)) and any(f.equals(items[0]) for f in numerals):
        yield 1, None


def _with_item(value: Value, place: int, numeral: Numeral) -> object:
    number = numeral.value / 100 if numeral.percent else numeral.value
    whole = number.is_integer() and not isinstance(value, float) and number < 1e15
    item = int(number) if whole else number
    return [*value[:place], item, *value[place + 1 :]] if isinstance(value, list) else item


@dataclass(frozen=True)
class _Values:
    """A text's numerals, seen as statements about one turn."""

    turn: Turn
    text: str
    numerals: list[Numeral]

    @classmethod
    def of(
        cls,
        turn: Turn,
        text: str,
        is_result: IsResult = lambda _: False,
        others: Container[Span] = (),
    ) -> "_Values":
        """`others` are known to say nothing about the knob."""
        ends = [n for end in turn.ends for value in end for n in numbers_in(value)]
        unchanged = [number for number in turn.numbers if number not in ends]
        numerals: list[Numeral] = []
        linked = after_setting = after_result = False
        for numeral in numerals_in(
            text, lambda f: any(map(f.equals, turn.numbers)), turn.spellings
        ):
            linked = linked or (numeral.linked and not after_result)
            if any(map(numeral.equals, unchanged)):  # The 50 in (50, 350) → (50, 900).
                continue
            is_setting = any(map(numeral.equals, ends))
            # Results have an old and a new value too, and a round setting may resemble one.
            claimed = is_setting or (after_setting and linked and numeral.step >= 1)
            after_result = not claimed and numeral.digits > 1 and is_result(numeral)
            after_result |= numeral.span in others
            if not after_result:
                numerals.append(replace(numeral, linked=linked))
            linked, after_setting = False, is_setting
        return cls(turn, text, numerals)

    def mentions(self, value: Value) -> bool:
        if numbers := numbers_in(value):
            return all(any(_is(numeral, n) for numeral in self.numerals) for n in numbers)
        return wording(str(value)) in wording(self.text)

    def is_old(self, numeral: Numeral) -> bool:
        return any(_is(numeral, n) for old, _ in self.turn.ends for n in numbers_in(old))

    def is_new(self, numeral: Numeral) -> bool:
        return any(_is(numeral, n) for _, new in self.turn.ends for n in numbers_in(new))

    @property
    def has_old(self) -> bool:
        return all(self.mentions(old) for old, _ in self.turn.ends)

    @property
    def has_new(self) -> bool:
        return all(self.mentions(new) for _, new in self.turn.ends)

    @property
    def is_complete(self) -> bool:
        return self.has_old and self.has_new

    @cached_property
    def links(self) -> list[tuple[Numeral, Numeral]]:
        return [(a, b) for a, b in pairwise(self.numerals) if b.linked]

    @property
    def is_explicit(self) -> bool:
        return any(self.is_old(a) and self.is_new(b) for a, b in self.links)

    @property
    def conflict(self) -> str | None:
        """A change that the text states, and that is not this one."""
        for first, second in self.links:
            if self.is_old(first) or self.is_new(second) or first.called_old or second.called_new:
                return f"{first.text} → {second.text}"
            if self.is_new(first) and self.is_old(second):
                return f"{first.text} → {second.text}"
        wrong = (f for f in self.numerals if f.called_new and not (self.is_new(f) or f.casual))
        return next((numeral.text for numeral in wrong), None)


def _is(numeral: Numeral, number: float) -> bool:
    """A setting is typed, not measured, so only one like 1/3 may be rounded."""
    near = numeral.step < 1 and abs(numeral.value - abs(number)) < 0.011 * abs(number)
    return numeral.equals(number) or (near and numeral.states(number))


def judge_values(
    turn: Turn, record: str, elsewhere: str = "", outcomes: Sequence[Outcome] = ()
) -> Finding:
    """`elsewhere` is the rest of the student's record, which may supply an omitted value."""
    facts = Facts(outcomes, turn.setting)
    reading = _Values.of(turn, record, facts.is_result)
    passed = found(Cause.RIGHT, Message("experiment-values-real", **turn.words))
    if reading.is_explicit or (whole := Reading(record, facts)).gives_change:
        return passed
    reading = _Values.of(turn, whole.text, facts.is_result, whole.other_numerals)
    if stated := reading.conflict or whole.swapped_values:
        if reading.is_complete:
            return found(
                Cause.UNCLEAR, Message("experiment-values-mixed", stated=stated, **turn.words)
            )
        return found(Cause.WRONG, Message("experiment-values-wrong", stated=stated, **turn.words))
    # Among many small whole numbers, some are bound to be the right ones.
    strays = {f.value for f in reading.numerals if f.step >= 1 and not (f.linked or f.count)}
    if reading.is_complete and len(strays) <= _MAX_WHOLE_NUMBERS:
        return passed
    # "1800, 600" where 900 ran must not be rescued by a prediction that names 900.
    only_old = reading.has_old and not reading.has_new
    if not reading.is_complete and not only_old and _Values.of(turn, elsewhere).is_explicit:
        return passed
    return found(Cause.UNCLEAR, Message("experiment-values-unclear", **turn.words))
