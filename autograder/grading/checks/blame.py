"""Names the known mistake behind a wrong value, and sees that one slip costs once."""

from collections.abc import Iterator
from functools import partial

from autograder.grading.agreement import agree
from autograder.grading.checks.sightings import (
    find_match,
    is_turned,
    may_be,
    rule_of,
    sightings,
    styles,
)
from autograder.grading.key import KnownMistake, Variant
from autograder.grading.trial import Trial
from autograder.grading.verdict import Verdict
from autograder.messages import Message
from autograder.results import Status
from autograder.rubric.assignment import probes_of
from autograder.rubric.schema import Check, LeakageCheck, RelationCheck, Text, ValueCheck
from autograder.runs import Observation, Pin, RunResult
from autograder.source import is_target, notebook_names


def known_mistake(
    check: ValueCheck, trial: Trial, seen: list[Observation]
) -> tuple[KnownMistake, Observation] | None:
    """The mistake that the evidence singles out, and the value that shows it."""
    mistakes, shows = trial.key.mistakes, partial(_shows, check=check, trial=trial, seen=seen)
    for mistake in charged_mistakes(trial):
        if shown := shows(mistake, sift=False):
            return mistake, shown
    found = [(m, shown) for m in mistakes if (shown := shows(m))]
    if not found and _cannot_be_turned_back(check, trial, seen):
        found = [(m, shown) for m in mistakes if (shown := shows(m, sift=False))]
    if len(found) < 2:
        return found[0] if found else None
    scores = [_agreement(mistake, trial) for mistake, _ in found]
    return found[scores.index(max(scores))] if scores.count(max(scores)) == 1 else None


def _cannot_be_turned_back(check: ValueCheck, trial: Trial, seen: list[Observation]) -> bool:
    """As when the knob's new value is typed in again. Sifting then rules out every mistake."""
    if not is_turned(check, trial, seen):
        return False
    return sightings(check, trial, trial.baseline) == sightings(check, trial, trial.public)


def _alters(mistake: KnownMistake, check: ValueCheck, trial: Trial) -> bool:
    right = trial.key.answers(check, trial.primary)
    wrong = trial.key.answers(check, trial.primary, (mistake.id,))
    return bool(wrong) and not any(agree(wrong[0], r, rule_of(check)) for r in right)


def _shows(
    mistake: KnownMistake,
    check: ValueCheck,
    trial: Trial,
    seen: list[Observation],
    *,
    sift: bool = True,
) -> Observation | None:
    if not _alters(mistake, check, trial):
        return None
    # Styles that agree on this check need no run of their own with each mistake.
    distinct: dict[object, Variant] = {}
    for style in styles(trial):
        distinct.setdefault(trial.key.answers(check, trial.primary, style), style)
    # Sifting takes a run of the notebook, and pays only if it spares runs with the student's knob.
    sift = sift and is_turned(check, trial, seen)
    for style in distinct.values():
        variant = (*style, mistake.id)
        possible = not sift or may_be(check, trial, variant)
        if possible and (match := find_match(check, trial, seen, variant)):
            return match.seen
    return None


def _agreement(mistake: KnownMistake, trial: Trial) -> int:
    """Checks on which the student is wrong as this mistake is, less those where they are not."""
    return sum(
        1 if _shows(mistake, check, trial, sightings(check, trial, trial.primary_run)) else -1
        for check in trial.assignment.rubric.checks
        if isinstance(check, ValueCheck) and _alters(mistake, check, trial)
    )


def repeat_of(mistake: str, trial: Trial) -> str | None:
    """The earlier check that was already charged for this mistake."""
    declared = any(known.id == mistake for known in trial.key.mistakes)
    for check in trial.assignment.rubric.checks:
        earlier = trial.verdicts.get(check.id)
        if not earlier or not earlier.status.is_failure or not check.points:
            continue
        if earlier.mistake == mistake:
            return check.id
        unnamed = earlier.status is Status.FAILED and not earlier.mistake and not earlier.flags
        if (
            declared
            and unnamed
            and isinstance(check, LeakageCheck | RelationCheck)
            and trial.key.breaks(mistake, check)
        ):
            return check.id
    return None


def charged_mistakes(trial: Trial) -> Iterator[KnownMistake]:
    return (mistake for mistake in trial.key.mistakes if repeat_of(mistake.id, trial))


def charged_upstream(check: Check, trial: Trial) -> list[str]:
    """Earlier checks on this value's ingredients that an attempt got wrong."""
    earlier = [(name, trial.verdicts.get(name)) for name in trial.key.upstream[check.id]]
    return [n for n, verdict in earlier if verdict and _slipped(verdict) and is_charged(n, trial)]


def _slipped_checks(check: Check, trial: Trial) -> list[Check]:
    slipped = charged_upstream(check, trial)
    return [other for other in trial.assignment.rubric.checks if other.id in slipped]


def is_charged(check_id: str, trial: Trial) -> bool:
    """A slip in a check that is worth nothing has not been paid for yet."""
    root = root_check(check_id, trial)
    return any(check.id == root and check.points for check in trial.assignment.rubric.checks)


def _slipped(verdict: Verdict) -> bool:
    if verdict.status is Status.FAILED:
        return not verdict.flags
    return verdict.status is Status.PASSED and verdict.follows is not None


def follow_through(
    check: ValueCheck, trial: Trial, seen: Observation, knobs: tuple[Pin, ...]
) -> str | None:
    """The charged check, if the value is right given the student's earlier wrong work."""
    if user := _charged_user(check, trial):
        return user
    if not (checks := _slipped_checks(check, trial)):
        return None
    rule = rule_of(check)
    if check.given:
        used = notebook_names(check.given, check.setup)
        sources = [c for c in checks if used & notebook_names(probes_of(c)[0].expression)]
        if is_as_given(check, trial, trial.given_run):
            return root_check((sources or checks)[0].id, trial)
    pinned = [(c.id, pin) for c in checks if (pin := _pin(c, check, trial))]
    if pinned:
        scenario = trial.primary.pinning(*knobs, *(pin for _, pin in pinned))
        if any(agree(seen, a, rule) for a in trial.key.answers(check, scenario, trial.style)):
            return root_check(pinned[0][0], trial)
    return None


def untested_cause(check: ValueCheck, trial: Trial, knobs: tuple[Pin, ...]) -> str | None:
    """A charged slip behind this value whose effect could not be worked out.

    A faulty function cannot be put into the reference, nor can a value of another size.
    """
    checks = [] if check.given else _slipped_checks(check, trial)
    pins = {c.id: _pin(c, check, trial) for c in checks}
    run = checks and trial.reference(trial.primary.pinning(*knobs, *filter(None, pins.values())))
    for other in checks:
        pin = pins[other.id]
        applied = pin and run and pin.target in run.reached
        if isinstance(other, ValueCheck) and not applied:
            return root_check(other.id, trial)
    return None


def is_as_given(check: ValueCheck, trial: Trial, run: RunResult) -> bool:
    derived = run.values(probes_of(check)[1])
    last = sightings(check, trial, run)[-1:]
    return any(agree(seen, d, rule_of(check)) for seen in last for d in derived)


def _charged_user(check: ValueCheck, trial: Trial) -> str | None:
    """An earlier check that was charged although it only used a faulty function correctly.

    `check` tests that function, or is another correct use of it.
    """
    values = [c for c in trial.assignment.rubric.checks if isinstance(c, ValueCheck)]
    tests = {c.id: notebook_names(c.probe, c.setup) for c in values if c.setup}
    if check.setup:
        functions = [tests[check.id]]
    elif check.given:
        functions = [names for names in tests.values() if names <= notebook_names(check.given)]
    else:
        return None
    # One charge excuses one faulty function.
    spent = {v.follows for name, v in trial.verdicts.items() if check.setup and name in tests}
    for user in values:
        earlier = trial.verdicts.get(user.id)
        if not (user.given and user.points and earlier) or user.id in spent:
            continue
        uses = any(names <= notebook_names(user.given, user.setup) for names in functions)
        charged = earlier.status is Status.FAILED and _slipped(earlier)
        correct_uses = [user] if check.setup else [user, check]
        if charged and uses and all(is_as_given(c, trial, trial.given_run) for c in correct_uses):
            return user.id
    return None


def _pin(slipped: Check, check: ValueCheck, trial: Trial) -> Pin | None:
    """Puts the student's wrong value where the reference finishes its own."""
    if not isinstance(slipped, ValueCheck | LeakageCheck) or not is_target(slipped.probe):
        return None
    seen = sightings(slipped, trial, trial.primary_run)
    theirs, own = (trial.key.answers(c, trial.primary) for c in (slipped, check))
    if not (seen and seen[-1].wire and theirs and own):
        return None
    if slipped.probe == check.probe and theirs[0].cell == own[0].cell:
        return None  # The value would only be compared with itself.
    return Pin(slipped.probe, seen[-1].wire, theirs[0].cell)


def root_check(check_id: str, trial: Trial) -> str:
    return trial.verdicts[check_id].follows or check_id


def title_of(check_id: str, trial: Trial) -> Text | str:
    check = next(check for check in trial.assignment.rubric.checks if check.id == check_id)
    return check.title if check.title.text("en") else check.id


def credit(root: str, trial: Trial, cell: int | None) -> Verdict:
    reason = Message("value-follows", root=title_of(root, trial))
    return Verdict(
        Status.PASSED, (reason,), cell=cell, follows=root, mistake=trial.verdicts[root].mistake
    )
