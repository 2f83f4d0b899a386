"""Checks on what a notebook's code did. Each is a function from a `Trial` to a `Verdict`."""

from dataclasses import replace

from autograder.grading.agreement import agree
from autograder.grading.checks.absence import from_cause
from autograder.grading.checks.blame import (
    charged_upstream,
    credit,
    is_charged,
    repeat_of,
    root_check,
    title_of,
)
from autograder.grading.checks.figure import judge_figure
from autograder.grading.checks.leakage import judge_leakage
from autograder.grading.checks.relation import judge_relation, judge_threshold
from autograder.grading.checks.score import judge_score
from autograder.grading.checks.sightings import may_be, rule_of
from autograder.grading.checks.value import judge_value
from autograder.grading.key import KnownMistake
from autograder.grading.trial import Trial
from autograder.grading.verdict import Verdict
from autograder.messages import Message
from autograder.results import Status
from autograder.rubric.assignment import probes_of
from autograder.rubric.schema import (
    Check,
    FigureCheck,
    LeakageCheck,
    RelationCheck,
    ScoreCheck,
    ThresholdCheck,
    ValueCheck,
)


def judge_code(check: Check, trial: Trial) -> Verdict:
    verdict = _judge(check, trial)
    # A cell that our libraries cut short leaves half-made values and figures behind.
    cause = trial.causes.get(verdict.cell or 0) if verdict.status.is_failure else None
    return from_cause(cause) if cause and cause.our_libraries else verdict


def _judge(check: Check, trial: Trial) -> Verdict:
    if isinstance(check, ValueCheck):
        return judge_value(check, trial)
    verdict = judge_structure(check, trial)
    if verdict.status not in (Status.FAILED, Status.PARTIAL) or verdict.flags:
        return verdict
    return verdict if isinstance(check, FigureCheck) else _blamed(check, trial, verdict)


def judge_structure(check: Check, trial: Trial) -> Verdict:
    """The verdict of a check that needs no expected value, before any mistake is named."""
    match check:
        case ThresholdCheck():
            return judge_threshold(check, trial)
        case RelationCheck():
            return judge_relation(check, trial)
        case LeakageCheck():
            return judge_leakage(check, trial)
        case ScoreCheck():
            return judge_score(check, trial)
        case FigureCheck():
            return judge_figure(check, trial)
    raise TypeError(check.kind)


def _blamed(check: Check, trial: Trial, verdict: Verdict) -> Verdict:
    """Names the known mistake behind a failure, or credits one that was charged already."""
    if not isinstance(check, ScoreCheck) and (root := _charged_cause(check, trial)):
        return replace(credit(root, trial, verdict.cell), answer=verdict.answer)
    shown = [mistake for mistake in trial.key.mistakes if _shows(mistake, check, trial)]
    if len(shown) != 1:
        return verdict
    # A generic slip's message comes last, and gives way to the teacher's own.
    reasons = verdict.reasons[:-1] if verdict.mistake else verdict.reasons
    # A tier has to be earned: another slip explains a poor model, but is no excuse for it.
    if isinstance(check, ScoreCheck) and (root := repeat_of(shown[0].id, trial)):
        cause = Message("check-score-after-slip", root=title_of(root, trial))
        return replace(verdict, reasons=(*reasons, cause), mistake=shown[0].id, follows=root)
    return replace(verdict, reasons=(*reasons, shown[0].message), mistake=shown[0].id)


def _charged_cause(check: Check, trial: Trial) -> str | None:
    """An earlier check, charged for a slip that is enough to fail this one."""
    declared = {mistake.id for mistake in trial.key.mistakes}
    for root, earlier in trial.verdicts.items():
        known = earlier.status.is_failure and earlier.mistake in declared
        if known and is_charged(root, trial) and trial.key.breaks(earlier.mistake or "", check):
            return root
    # What is made from leaked or unpaired rows is leaked or unpaired too.
    slipped = charged_upstream(check, trial)
    for other in trial.assignment.rubric.checks:
        if other.id in slipped and _is_same_test(check, other):
            return root_check(other.id, trial)
    return None


def _is_same_test(check: Check, other: Check) -> bool:
    if isinstance(check, RelationCheck) and isinstance(other, RelationCheck):
        return check.relation == other.relation
    return isinstance(check, LeakageCheck) and isinstance(other, LeakageCheck)


def _shows(mistake: KnownMistake, check: Check, trial: Trial) -> bool:
    """Whether the mistake fails this check, and with the student's very values."""
    seen = [trial.primary_run.last(probe) for probe in probes_of(check)]
    variant = (*trial.style, mistake.id)
    if not seen[0] or not may_be(check, trial, variant) or not trial.key.breaks(mistake.id, check):
        return False
    knobs = trial.knob_settings(trial.primary_run, seen[0].cell)[0]
    answers = trial.key.answers(check, trial.primary.pinning(*knobs), variant)
    pairs = zip(seen, answers, strict=False)
    return bool(answers) and all(s and agree(s, a, rule_of(check)) for s, a in pairs)
