"""The check that a value is the reference's."""

from dataclasses import replace

from autograder.grading.agreement import agree, preview_of
from autograder.grading.checks.absence import explain_absence
from autograder.grading.checks.blame import (
    charged_mistakes,
    charged_upstream,
    credit,
    follow_through,
    is_as_given,
    is_charged,
    known_mistake,
    repeat_of,
    title_of,
    untested_cause,
)
from autograder.grading.checks.differences import describe
from autograder.grading.checks.movement import confirm, standstill, typed_in
from autograder.grading.checks.sightings import (
    Match,
    find_match,
    is_blank,
    is_starters,
    rule_of,
    section_of,
    sightings,
    styles,
)
from autograder.grading.trial import Trial
from autograder.grading.verdict import Verdict, verdict
from autograder.messages import Message
from autograder.results import Flag, Status
from autograder.rubric.assignment import probes_of
from autograder.rubric.schema import ValueCheck
from autograder.runs import Observation
from autograder.values.compare import compare
from autograder.values.slips import recognise

_RANDOM_WORDS = ("random", "shuffle", "split", "sample", "rng", "torch", "Regressor", "Classifier")


def judge_value(check: ValueCheck, trial: Trial) -> Verdict:
    public = sightings(check, trial, trial.public)
    seen = sightings(check, trial, trial.primary_run)
    if not public:
        return explain_absence(check, trial)
    for style in styles(trial):
        if match := find_match(check, trial, seen, style):
            trial.style = style
            shown = next((s for s in public if s.cell == match.seen.cell), public[-1])
            return replace(_right(check, trial, match, seen[-1]), answer=preview_of(shown))
    last = public[-1]
    if is_blank(last) or (not check.provided and is_starters(check, trial, last)):
        return explain_absence(check, trial, last)
    return replace(_wrong(check, trial, last, seen), answer=preview_of(last))


def _right(check: ValueCheck, trial: Trial, match: Match, last: Observation) -> Verdict:
    cell = match.seen.cell
    doubt = confirm(check, trial, match)
    if doubt and not _right_by_luck(check, trial, match):
        return doubt
    if section_of(check, trial) == set():
        return verdict(
            Status.REVIEW, Message("value-no-section", section=check.section[0]), cell=cell
        )
    if last is match.seen:
        return verdict(Status.PASSED, cell=cell)
    if named := known_mistake(check, trial, [last]):
        reason = Message(
            "value-replaced-by-mistake", first=cell, later=last.cell, title=named[0].title
        )
        return verdict(Status.REVIEW, reason, cell=last.cell)
    return verdict(
        Status.PASSED, Message("value-overwritten", first=cell, later=last.cell), cell=cell
    )


def _right_by_luck(check: ValueCheck, trial: Trial, match: Match) -> bool:
    """Whether a mistake that was charged already shows in this value on hidden data alone."""
    charged = [mistake.id for mistake in charged_mistakes(trial)]
    matches = (find_match(check, trial, [match.seen], (*match.variant, name)) for name in charged)
    return any(again and not confirm(check, trial, again) for again in matches)


def _wrong(check: ValueCheck, trial: Trial, last: Observation, seen: list[Observation]) -> Verdict:
    key = trial.key
    knobs = trial.knob_settings(trial.primary_run, last.cell)[0]
    answers = key.answers(check, trial.primary.pinning(*knobs), trial.style)
    if key.provisional and (not answers or not seen):
        return verdict(Status.DEFERRED, Message("value-deferred"), cell=last.cell)
    if not answers:
        return verdict(Status.REVIEW, Message("value-no-answer"), cell=last.cell)
    named, upstream = known_mistake(check, trial, seen), charged_upstream(check, trial)
    if key.provisional and not (named or upstream) and (still := standstill(check, trial, last)):
        return still

    root = (named and repeat_of(named[0].id, trial)) or follow_through(
        check, trial, seen[-1], knobs
    )
    if root and _follows_the_data(check, trial, last, root):
        return credit(root, trial, last.cell)
    got, want, rule = seen[-1].value, answers[0].value, rule_of(check)
    difference = compare(got, want, rule)
    assert difference
    place = (Message("value-on-practice"),) * key.provisional + (describe(difference, check),)
    yours = _lead(check, last, place)
    if key.provisional and (undecided := _undecided_upstream(check, trial)):
        reasons = (*yours, named[0].message) if named else place
        waits = Message("value-deferred-upstream", root=title_of(undecided, trial))
        return Verdict(Status.DEFERRED, (*reasons, waits), cell=last.cell)
    if named:
        reasons = (*yours, named[0].message)
        return Verdict(Status.FAILED, reasons, cell=named[1].cell, mistake=named[0].id)

    slip = recognise(got, want, rule)
    habit = repeat_of(slip.name, trial) if slip and slip.is_habit else None
    if habit and not standstill(check, trial, last):
        return credit(habit, trial, last.cell)
    if key.provisional and upstream:
        return Verdict(
            Status.DEFERRED,
            (Message("value-deferred-after-slip"),),
            cell=last.cell,
            follows=upstream[0],
        )
    ignores_knob = bool(knobs) and _is_for_old_knobs(check, trial, seen[-1])
    earlier = _charged_for_ignoring(trial) if ignores_knob else None
    if earlier and not standstill(check, trial, last):
        return credit(earlier, trial, last.cell)
    root = root or untested_cause(check, trial, knobs)
    if root and not key.provisional and not typed_in(check, trial, last):
        reason = Message("value-may-follow", root=title_of(root, trial))
        return Verdict(Status.REVIEW, (*place, reason), cell=last.cell, follows=root)
    failed = Verdict(Status.FAILED, cell=last.cell)
    if slip:
        return replace(failed, reasons=(*yours, slip.message), mistake=slip.name)
    if ignores_knob:
        return replace(
            failed, reasons=(*yours, Message("value-ignores-knob", knob=knobs[0].target))
        )
    if _is_unstable(check, trial):
        return replace(failed, reasons=(*yours, Message("slip-unstable")), mistake="unstable")
    return replace(failed, reasons=place)


def _is_for_old_knobs(check: ValueCheck, trial: Trial, seen: Observation) -> bool:
    """Whether it is the answer for the original knobs, with or without a charged mistake."""
    charged = [(*trial.style, mistake.id) for mistake in charged_mistakes(trial)]
    answers = (trial.key.answers(check, trial.primary, v) for v in (trial.style, *charged))
    return any(agree(seen, answer, rule_of(check)) for each in answers for answer in each)


def _charged_for_ignoring(trial: Trial) -> str | None:
    """The check that first lost points for a knob's old value, typed in where the knob belongs."""
    for name, earlier in trial.verdicts.items():
        said = (reason.key for reason in earlier.reasons if isinstance(reason, Message))
        if "value-ignores-knob" in said and is_charged(name, trial):
            return name
    return None


def _undecided_upstream(check: ValueCheck, trial: Trial) -> str | None:
    """In self-check: an ingredient, typed in or not yet judged, that may be what is wrong."""
    run = trial.given_run
    blameless = not check.given or is_as_given(check, trial, run)
    for source in trial.assignment.rubric.checks:
        earlier = trial.verdicts.get(source.id)
        if not earlier or source.id not in trial.key.upstream[check.id]:
            continue
        if Flag.FIXED_VALUES in earlier.flags:
            return source.id
        if earlier.status is Status.DEFERRED and blameless and isinstance(source, ValueCheck):
            vouched_for = source.given and is_as_given(source, trial, run)
            if not vouched_for:
                return source.id
    return None


def _lead(check: ValueCheck, last: Observation, place: tuple[Message, ...]) -> tuple[Message, ...]:
    """What comes before a named slip: a short value in full, or where a long one goes wrong."""
    if check.setup or (check.any_order and "…" in preview_of(last)):
        return ()  # Numbers from inputs that the student never saw, or from no one place.
    text = preview_of(last)
    return place if "…" in text else (Message("value-yours", value=text),)


def _follows_the_data(check: ValueCheck, trial: Trial, last: Observation, root: str) -> bool:
    """Whether the value moves on hidden data, or has a good reason not to.

    Without stratifying, the same rows are drawn from any data; two accuracies may agree by chance.
    """
    key, rule = trial.key, rule_of(check)
    if not key.varied or not standstill(check, trial, last):
        return True
    mistake = trial.verdicts[root].mistake
    if mistake and any(known.id == mistake for known in key.mistakes):
        own = sightings(check, trial, trial.primary_run)[-1]
        knobs = trial.knob_settings(trial.primary_run, own.cell)[0]
        answers = key.answers(check, key.varied.pinning(*knobs), (*trial.style, mistake))
        if any(agree(own, answer, rule) for answer in answers):
            return True
    source = next(c for c in trial.assignment.rubric.checks if c.id == root)
    slipped = sightings(source, trial, trial.public)
    if not check.given or not slipped or standstill(source, trial, slipped[-1]):
        return False
    return any(is_as_given(check, trial, run) for run in trial.varied_runs())


def _is_unstable(check: ValueCheck, trial: Trial) -> bool:
    """Whether the value changes when only what the notebook leaves unseeded does."""
    code = trial.essential_cells(trial.assignment.probes)
    if check.setup or not any(word in source for _, source in code for word in _RANDOM_WORDS):
        return False
    probe, public = probes_of(check)[0], trial.key.public
    first, second = trial.public.last(probe), trial.run(replace(public, seed=1), code).last(probe)
    return bool(
        first and second and first.wire != second.wire and not agree(second, first, rule_of(check))
    )
