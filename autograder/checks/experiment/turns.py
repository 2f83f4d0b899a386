"""Which knobs a student turned: by the run, or else by the record."""

from collections.abc import Iterator

from autograder.checks.agreement import agree
from autograder.checks.base import Evidence
from autograder.checks.experiment.facts import numbers_in
from autograder.checks.experiment.knobs import NO_LIMIT, Turn
from autograder.checks.experiment.recorded import Recorded
from autograder.records.numerals import Numeral, numerals_in
from autograder.records.text import fold
from autograder.runs import Observation, Probe
from autograder.values.codec import encode
from autograder.values.compare import EXACT
from autograder.values.model import Value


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
            recorded = (t for t in options if Recorded.of(t, record).is_complete)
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
    elif NO_LIMIT.search(fold(record)) and any(f.equals(items[0]) for f in numerals):
        yield 1, None


def _with_item(value: Value, place: int, numeral: Numeral) -> object:
    number = numeral.value / 100 if numeral.percent else numeral.value
    whole = number.is_integer() and not isinstance(value, float) and number < 1e15
    item = int(number) if whole else number
    return [*value[:place], item, *value[place + 1 :]] if isinstance(value, list) else item
