"""Grades one notebook: every check, then the result in words."""

from collections.abc import Iterable

from autograder.checks.experiment import judge_experiment
from autograder.grading.credit import credit
from autograder.grading.draws import without_shifted_draws
from autograder.grading.explain import explain
from autograder.grading.judge import judge
from autograder.grading.key import KnownMistake
from autograder.grading.observed import Observed
from autograder.grading.older import as_on_older_pandas
from autograder.grading.remarks import flags_of, remarks
from autograder.grading.search import find_answers
from autograder.grading.trial import Trial
from autograder.messages import Language, Message
from autograder.results import (
    CheckInfo,
    ClassResults,
    Note,
    SubmissionResult,
)
from autograder.rubric.assignment import Assignment
from autograder.rubric.schema import Rubric
from autograder.runs import Host
from autograder.values.slips import SLIPS


def grade_trial(trial: Trial, blank: SubmissionResult, language: Language) -> SubmissionResult:
    """Fills in `blank`, which says whose notebook this is."""
    return weighed(judge_trial(trial, blank, language), trial.assignment, language)


def weighed(
    judged: SubmissionResult, assignment: Assignment, language: Language
) -> SubmissionResult:
    """Adds points and hints, which are all of a rubric that no verdict depends on."""
    checks = []
    for check, result in zip(assignment.rubric.checks, judged.checks, strict=True):
        points = round(check.points * result.points, 2) if result.points < 1 else check.points
        hint = check.hint.text(language) if result.status.is_failure else ""
        update = {"points": points, "max_points": check.points, "hint": hint}
        checks.append(result.model_copy(update=update))
    return judged.model_copy(update={"max_score": assignment.max_score}).with_checks(tuple(checks))


def unweighed(rubric: Rubric) -> Rubric:
    """The rubric less what `weighed` adds. Whether a check is worth anything at all does count."""
    checks = [
        check.model_copy(update={"points": bool(check.points), "hint": None})
        for check in rubric.checks
    ]
    return rubric.model_copy(update={"checks": tuple(checks)})


def judge_trial(trial: Trial, blank: SubmissionResult, language: Language) -> SubmissionResult:
    """The result with each check out of one point."""
    checks, observed = trial.assignment.rubric.checks, Observed(trial)
    findings = {check.id: judge(check, observed) for check in checks}
    for look_again in (without_shifted_draws, find_answers, as_on_older_pandas):
        if (wider := look_again(observed, findings)) is not observed:
            observed, findings = wider, {check.id: judge(check, wider) for check in checks}
    verdicts = credit(observed, findings)
    results = tuple(explain(check, verdicts[check.id], observed, language) for check in checks)
    experiment = observed.remembered(judge_experiment)
    told = frozenset(verdict.finding.faulty_name for verdict in verdicts.values())
    found = list(remarks(observed, results, told, attempted_experiment=experiment.attempted))
    notes = [
        Note(message=r.message.text(language), cell=r.cell, level=r.level, audience=r.audience)
        for r in found
    ]
    update = {
        "status": "graded",
        "flags": flags_of(results, found),
        "notes": (*blank.notes, *notes),
        "experiment": experiment.view(language),
        "provisional": trial.key.solution is None,
    }
    return blank.model_copy(update=update).with_checks(results)


def header_for(
    assignment: Assignment,
    mistakes: Iterable[KnownMistake],
    runner: Host,
    language: Language,
) -> ClassResults:
    """All of a class's results but its submissions."""
    checks = tuple(
        CheckInfo(
            id=check.id,
            title=check.title.text(language) or check.id,
            max_points=check.points,
            manual=check.manual,
            criteria=check.guidance.text(language),
        )
        for check in assignment.rubric.checks
    )
    titles = {name: Message(f"slip-{name}-title").text(language) for name in SLIPS}
    return ClassResults(
        assignment=assignment.name,
        title=assignment.rubric.title.text(language) or assignment.name,
        language=language,
        sandboxed=runner.sandbox,
        versions=runner.versions,
        checks=checks,
        mistakes=titles | {mistake.id: mistake.title.text(language) for mistake in mistakes},
    )
