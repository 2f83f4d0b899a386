"""Forgives a random draw of the student's that shifts data which the starter makes further down."""

from dataclasses import replace

from autograder.checks.finding import Cause, Finding
from autograder.grading.fixes import Fix
from autograder.grading.judge import judge
from autograder.grading.observed import Observed


def without_shifted_draws(observed: Observed, findings: dict[str, Finding]) -> Observed:
    """The same evidence, or that of runs in which such draws are undone, if more is right there."""
    wrong = [c for c in observed.lesson.checks if c.on_code and findings[c.id].cause is Cause.WRONG]
    behind = {step for check in wrong for step in observed.feeders(check, findings[check.id])}
    drawing = [step for step in observed.flow.steps if step.is_random and not step.is_definition]
    given = [at for at, step in enumerate(drawing) if step in behind and not observed.is_own(step)]
    own = [
        s for s in drawing[: max(given, default=0)] if observed.is_own(s) and "seed" not in s.text
    ]
    # The lesson may ask for some of the draws, and then its data comes after those.
    extra = [step for step in own if step not in behind]
    best, most = observed, sum(finding.cause is Cause.RIGHT for finding in findings.values())
    for steps in dict.fromkeys(map(tuple, filter(None, (extra, own)))):
        fixes = tuple(Fix(step, keeps_random_state=True) for step in steps)
        tried = replace(observed, fixes=fixes, needs_outputs=True)
        right = sum(judge(check, tried).cause is Cause.RIGHT for check in observed.lesson.checks)
        if right > most:
            best, most = tried, right
    return best
