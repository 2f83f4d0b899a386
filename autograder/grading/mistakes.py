"""Puts a name to the mistake behind a failed check."""

from dataclasses import replace
from functools import partial

from autograder.checks.agreement import agree
from autograder.checks.base import Check
from autograder.checks.finding import Cause
from autograder.checks.movement import unless_it_moves
from autograder.grading.judge import judge
from autograder.grading.observed import Observed
from autograder.grading.repair import Repairs
from autograder.runs import Pin, Probe
from autograder.values.slips import recognise

OLD_KNOB = "old-knob"
HABITS = ("percent", "rounded", OLD_KNOB)
"""Ways of working, each of which is one slip however often it shows."""


def known_mistake(check: Check, repairs: Repairs) -> str | None:
    found = _best_fit(check, repairs.repaired if check.can_follow else repairs.unrepaired)
    if not found and _has_knob_typed_in(check, repairs):
        return _best_fit(check, repairs.submitted)
    return found


def shows(check: Check, mistake: str, observed: Observed, *, charged: bool = False) -> bool:
    """A value that is right agrees with every mistake that leaves it alone, and shows none."""
    if not check.shows(mistake, observed, charged=charged):
        return False
    return check.judge(observed).cause is not Cause.RIGHT


def _has_knob_typed_in(check: Check, repairs: Repairs) -> bool:
    """Whether turning the knobs back changes the right answer, but not the student's."""
    submitted, turned_back = repairs.submitted, repairs.unrepaired
    seen = submitted.values(check, submitted.public)
    if not turned_back.pins or not seen or student_follows_the_knobs(check, repairs):
        return False
    data, knobs = submitted.public_data, submitted.knob_settings(submitted.public, seen[-1].cell)
    return submitted.answers(check, data) != submitted.answers(check, data.pinning(*knobs[0]))


def _best_fit(check: Check, observed: Observed) -> str | None:
    """The one that explains the check; of several, the one that explains most of the others too."""
    shown = [mistake for mistake in observed.mistakes if shows(check, mistake, observed)]
    if not shown and check.proves_values:
        common = observed.trial.key.common_mistakes(check)
        shown = [mistake.id for mistake in common if shows(check, mistake.id, observed)]
    if len(shown) < 2:
        return shown[0] if shown else None
    others = [other for other in observed.lesson.checks if other.proves_values]
    fits = [sum(other.shows(mistake, observed) for other in others) for mistake in shown]
    best = [mistake for mistake, fit in zip(shown, fits, strict=True) if fit == max(fits)]
    titles = {known.title for name in best if (known := observed.trial.key.mistake(name))}
    return best[0] if len(titles) == 1 else None


def habit(check: Check, repairs: Repairs) -> str | None:
    if repairs.unrepaired.pins and judge(check, repairs.unrepaired).cause is Cause.RIGHT:
        return OLD_KNOB
    observed = repairs.repaired
    if (slip := judge(check, observed).slip) not in HABITS:
        return None
    seen = observed.values(check, observed.public)[-1]
    if not unless_it_moves(check, observed, seen):
        return slip
    # Two answers can well round to the same number.
    answers = observed.answers(check, observed.hidden_data or observed.public_data)[:1]
    again = (recognise(seen.value, answer.value, check.rule) for answer in answers)
    fits = any(found and found.name == slip for found in again)
    return slip if fits and not observed.is_typed_in(check, seen) else None


def solution_follows_the_knobs(check: Check, observed: Observed) -> bool | None:
    """Whether the student's forbidden knob values change the solution's answer, or stop it.

    None if the key cannot tell, as a pack cannot.
    """
    if not (original := observed.answers(check, observed.public_data)):
        return None
    pins = {
        knob.probe: Pin(knob.probe, seen.wire)
        for knob in observed.lesson.knobs
        for seen in observed.public.values(Probe(knob.probe))
        if seen.wire and not knob.allows(seen.value)
    }
    turned = observed.answers(check, observed.public_data.pinning(*pins.values()))
    return not turned or not all(map(partial(agree, rule=check.rule), turned, original))


def student_follows_the_knobs(check: Check, repairs: Repairs) -> bool:
    """Whether turning the knobs back changes the student's own answer."""
    submitted, back = repairs.submitted, repairs.unrepaired
    return submitted.values(check, submitted.public) != back.values(check, back.public)


def is_unstable(check: Check, repairs: Repairs) -> bool:
    """Whether the value changes when only what the notebook leaves unseeded does."""
    observed, probe = repairs.unrepaired, check.subject
    if not probe or probe.setup or not any(step.is_random for step in repairs.feeders[check.id]):
        return False
    again = observed.run(replace(observed.public_data, seed=1))
    first, second = observed.public.last(probe), again.last(probe)
    return bool(
        first and second and first.wire != second.wire and not agree(second, first, check.rule)
    )
