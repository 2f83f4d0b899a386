"""Decides who is charged, who follows, and who awaits the teacher, so that one slip costs once.

Checks are taken in the order in which the student's values are made from each other. The first of
`_RULES` that applies to a check gives its verdict.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from autograder.checks.base import Check
from autograder.checks.experiment import PAST_LIMIT
from autograder.checks.finding import Cause, Finding
from autograder.flow import Flow, Step
from autograder.grading.fixes import Fix
from autograder.grading.judge import judge
from autograder.grading.mistakes import (
    HABITS,
    OLD_KNOB,
    habit,
    is_unstable,
    known_mistake,
    shows,
    solution_follows_the_knobs,
    student_follows_the_knobs,
)
from autograder.grading.observed import Observed
from autograder.grading.repair import Repairs
from autograder.grading.twins import thrown_away

_SLIPS = (Cause.WRONG, Cause.RAISED, Cause.LIMIT)
_NOT_ATTEMPTED = (Cause.MISSING, Cause.UNWRITTEN)


class Ruling(Enum):
    AS_FOUND = auto()
    STILL_WRONG = auto()
    """It fails even once the slip in the check that it follows is put right."""
    FOLLOWS = auto()
    """It keeps its points, since its only fault was charged to the check that it follows."""
    MAY_FOLLOW = auto()
    RESTS_ON_PASTED = auto()


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    ruling: Ruling = Ruling.AS_FOUND
    follows: str | None = None
    mistake: str | None = None


def credit(observed: Observed, findings: dict[str, Finding]) -> dict[str, Verdict]:
    ledger = _Ledger(observed, findings)
    # Only a slip in a check that is worth something can be a root cause, so those come first.
    for check in sorted(ledger.order, key=lambda check: not ledger.can_be_root(check)):
        if check.id not in ledger.verdicts:
            ledger.verdicts[check.id] = next(v for rule in _RULES if (v := rule(ledger, check)))
    for check in ledger.credited_by_repair:
        # A pasted number times a real one is right on public data too.
        if judge(check, ledger.repairs.repaired).cause is not Cause.RIGHT:
            ledger.verdicts[check.id] = replace(ledger.verdicts[check.id], ruling=Ruling.MAY_FOLLOW)
    if ledger.past_limit and not observed.trial.key.solution:
        # Self-check judges under the original knobs. It cannot tell whether an answer that the
        # forbidden value changes was meant to depend on that knob.
        for check in observed.lesson.checks:
            is_right = check.on_code and findings[check.id].cause is Cause.RIGHT
            if is_right and student_follows_the_knobs(check, ledger.repairs):
                doubt = ledger.following(check, ledger.past_limit, Ruling.MAY_FOLLOW)
                ledger.verdicts[check.id] = doubt
    return ledger.verdicts


class _Ledger:
    def __init__(self, observed: Observed, findings: dict[str, Finding]) -> None:
        self.observed, self.findings = observed, findings
        self.repairs = Repairs(observed, findings)
        self.steps = {name: frozenset(steps) for name, steps in self.repairs.feeders.items()}
        self.verdicts: dict[str, Verdict] = {}
        self.credited_by_repair: list[Check] = []
        self.past_limit: str | None = None
        """The check that is charged for a knob value which the rubric forbids."""
        waiting = []
        for check in observed.lesson.checks:
            finding = findings[check.id]
            if check.on_code and finding.cause is Cause.RIGHT:
                self.verdicts[check.id] = Verdict(finding)
            elif finding.slip == PAST_LIMIT and check.points and not self.past_limit:
                self.verdicts[check.id] = Verdict(finding, mistake=PAST_LIMIT)
                self.past_limit = check.id
            elif check.on_code:
                waiting.append(check)
        # An exception is charged to a check that needs its statement, not to one merely below it.
        waiting.sort(
            key=lambda check: len(self.steps[check.id]) > len(self.repairs.made_from[check.id])
        )
        self.order: list[Check] = []
        """The rubric's order, except that a value comes before those that are made from it.

        A constant keeps its place: self-check could not tell whether it
        takes the charge, and would have to leave open all that is made from it.
        """
        still = {c.id for c in waiting if c.proves_values and not c.should_move}
        while waiting:
            steps = self.steps[waiting[0].id]
            first = {c.id: c for c in waiting if self.steps[c.id] < steps and c.id not in still}
            self.order += [*sorted(first.values(), key=lambda c: len(self.steps[c.id])), waiting[0]]
            waiting = [other for other in waiting[1:] if other.id not in first]
        self.order += [check for check in observed.lesson.checks if not check.on_code]

    def can_be_root(self, check: Check) -> bool:
        return bool(check.on_code and check.points) and self.findings[check.id].cause in _SLIPS

    def before(self, check: Check) -> list[Check]:
        earlier = self.order[: [other.id for other in self.order].index(check.id)]
        return [other for other in earlier if other.on_code]

    def upstream(self, check: Check, *causes: Cause) -> str | None:
        """The first check with one of these causes whose value this one is made from."""
        for other in self.before(check):
            own = self.repairs.feeders[other.id][-1:]
            if self.findings[other.id].cause in causes and self.steps[check.id] & set(own):
                return other.id
        return None

    def root_of(self, check_id: str) -> str:
        verdict = self.verdicts.get(check_id)
        return (verdict and verdict.follows) or check_id

    def charged_for(self, mistake: str | None) -> str | None:
        charged = (c.id for c in self.order if c.id in self.verdicts and self.can_be_root(c))
        roots = (name for name in charged if self.verdicts[name].ruling is not Ruling.FOLLOWS)
        return next(
            (name for name in roots if mistake and self.verdicts[name].mistake == mistake), None
        )

    def following(self, check: Check, root: str, ruling: Ruling = Ruling.FOLLOWS) -> Verdict:
        root = self.root_of(root) if root in self.verdicts else root
        mistake = self.verdicts[root].mistake if ruling is Ruling.FOLLOWS else None
        return Verdict(self.findings[check.id], ruling, root, mistake)

    def as_found(self, check: Check, follows: str | None = None) -> Verdict:
        finding = self.findings[check.id]
        follows = follows or self.first_stopped(check) or finding.follows
        return Verdict(finding, follows=follows, mistake=finding.slip)

    def first_stopped(self, check: Check) -> str | None:
        """Checks that one fault stopped all point to the first of them."""
        finding = self.findings[check.id]
        for other in self.before(check):
            theirs = self.findings[other.id]
            if theirs.cause is finding.cause and finding.stopped_like(theirs):
                return self.root_of(other.id)
        return None

    def suspects(self, check: Check) -> set[Step]:
        """The student's statements that may be at fault, as far as that shows without a repair."""
        steps = self.repairs.feeders[check.id]
        found = {s for s in steps if self.observed.is_own(s) and not self.repairs.is_proved(s)}
        return found if self.findings[check.id].cause is Cause.UNKNOWN else found.union(steps[-1:])


def _found_behind_an_obstacle(ledger: _Ledger, check: Check) -> Verdict | None:
    """The teacher decides on the first answer that it stopped. The others are right without it."""
    is_stopped = ledger.findings[check.id].cause is Cause.OUR_MACHINE
    if not is_stopped or check.id not in ledger.observed.found.repairs:
        return None
    if ledger.repairs.behind(check):
        return _right_once_repaired(ledger, check)
    ledger.repairs.find(check)
    return None


def _not_attempted_or_not_theirs(ledger: _Ledger, check: Check) -> Verdict | None:
    cause = ledger.findings[check.id].cause
    return ledger.as_found(check) if cause in (*_NOT_ATTEMPTED, Cause.OUR_MACHINE) else None


def _record_of_pasted_results(ledger: _Ledger, check: Check) -> Verdict | None:
    if check.on_code or not (root := ledger.upstream(check, Cause.PASTED)):
        return None
    finding = ledger.findings[check.id]
    if finding.cause in (Cause.WRONG, Cause.NO_EFFECT):
        return Verdict(replace(finding, cause=Cause.WRONG), follows=root)
    if finding.cause is Cause.UNKNOWN:
        return None
    return ledger.following(check, root, Ruling.RESTS_ON_PASTED)


def _true_record_of_a_slip(ledger: _Ledger, check: Check) -> Verdict | None:
    cause = ledger.findings[check.id].cause
    if cause in (Cause.OWN_RESULT, Cause.NO_EFFECT) and (slip := ledger.upstream(check, *_SLIPS)):
        root = ledger.root_of(slip)
        if cause is Cause.OWN_RESULT or ledger.verdicts[root].mistake:
            return ledger.following(check, root)
    return None


def _spoilt_by_a_forbidden_value(ledger: _Ledger, check: Check) -> Verdict | None:
    """The experiment is charged for it, so code that is right at the original value is not.

    That holds only if the value affects the solution too. Otherwise the student's code uses the
    knob where it should not, which is a second fault.
    """
    root = ledger.past_limit
    if not root or not ledger.can_be_root(check) or habit(check, ledger.repairs) != OLD_KNOB:
        return None
    affects_the_solution = solution_follows_the_knobs(check, ledger.observed)
    if affects_the_solution is None:
        return ledger.following(check, root, Ruling.MAY_FOLLOW)
    return ledger.following(check, root) if affects_the_solution else None


def _repeats_a_charged_mistake(ledger: _Ledger, check: Check) -> Verdict | None:
    if not check.on_code or not check.can_follow:
        return None
    named = {verdict.mistake for verdict in ledger.verdicts.values()}
    for mistake in sorted(
        name for name in named if name and ledger.observed.trial.key.mistake(name)
    ):
        root = ledger.charged_for(mistake)
        if root and shows(check, mistake, ledger.repairs.repaired, charged=True):
            return ledger.following(check, root)
    root = ledger.charged_for(habit(check, ledger.repairs)) if named & set(HABITS) else None
    return ledger.following(check, root) if root else None


def _right_once_repaired(ledger: _Ledger, check: Check) -> Verdict | None:
    repairs = ledger.repairs
    if not check.on_code or not check.can_follow or repairs.is_filler(check):
        return None
    # A doubt came from hidden data, so only hidden data can lift it.
    slipped = ledger.findings[check.id].cause in _SLIPS
    observed = repairs.on_public_data if slipped else repairs.repaired
    if not (roots := repairs.behind(check)) or judge(check, observed).cause is not Cause.RIGHT:
        return None
    if not repairs.shows_own_work(check):
        return ledger.following(check, roots[0], Ruling.MAY_FOLLOW)
    ledger.credited_by_repair.append(check)
    return ledger.following(check, roots[0])


def _cannot_be_repaired_here(ledger: _Ledger, check: Check) -> Verdict | None:
    """A pack has no solution to repair with, so it leaves a possible shared cause to grading."""
    finding = ledger.findings[check.id]
    if ledger.observed.trial.key.solution or finding.cause not in (*_SLIPS, Cause.PASTED):
        return None
    if not check.can_follow or ledger.repairs.is_filler(check):
        return None
    for other in ledger.before(check):
        theirs = ledger.findings[other.id]
        if not other.can_follow or theirs.cause in (*_NOT_ATTEMPTED, Cause.OUR_MACHINE):
            continue
        if finding.stopped_like(theirs) or ledger.suspects(other) & ledger.steps[check.id]:
            return ledger.following(check, ledger.root_of(other.id), Ruling.MAY_FOLLOW)
    return None


def _doubted_after_a_slip(ledger: _Ledger, check: Check) -> Verdict | None:
    """An answer that the search was unsure of stays in review, but joins an earlier slip's card.

    That slip is the likely reason for the doubt, so the student is shown one thing to fix.
    """
    if check.id not in ledger.observed.found.doubts:
        return None
    names = ledger.observed.names(check)
    stopped_on_its_name = (c.id for c in ledger.order if ledger.findings[c.id].faulty_name in names)
    root = ledger.upstream(check, *_SLIPS) or next(stopped_on_its_name, None)
    return ledger.as_found(check, ledger.root_of(root)) if root else None


def _no_slip(ledger: _Ledger, check: Check) -> Verdict | None:
    if ledger.can_be_root(check):
        return None
    cause = ledger.findings[check.id].cause
    if cause is Cause.UNCONFIRMED and (root := ledger.upstream(check, Cause.PASTED)):
        return ledger.following(check, root, Ruling.RESTS_ON_PASTED)
    # A record cannot be checked until the code behind its results works.
    unchecked = cause in (Cause.UNKNOWN, Cause.UNCLEAR, Cause.NO_EFFECT)
    stopped = (*_SLIPS, *_NOT_ATTEMPTED, Cause.OUR_MACHINE) if unchecked else (Cause.UNWRITTEN,)
    root = None if check.on_code else ledger.upstream(check, *stopped)
    return ledger.as_found(check, root and ledger.root_of(root))


def _rests_on_a_gap(ledger: _Ledger, check: Check) -> Verdict | None:
    root = ledger.upstream(check, Cause.UNWRITTEN)
    return ledger.as_found(check, ledger.root_of(root)) if root else None


def _earned_on_its_own(ledger: _Ledger, check: Check) -> Verdict | None:
    """It is charged whatever caused it, but the report still names the cause."""
    if check.can_follow:
        return None
    finding, repairs = ledger.findings[check.id], ledger.repairs
    mistake = known_mistake(check, repairs) or finding.slip
    roots = repairs.behind(check)
    helped = roots and judge(check, repairs.on_public_data).share > finding.share
    root = ledger.charged_for(mistake) or (roots[0] if helped else ledger.first_stopped(check))
    return Verdict(finding, follows=root, mistake=mistake)


def _named_mistake(ledger: _Ledger, check: Check) -> Verdict | None:
    repairs = ledger.repairs
    if not (mistake := known_mistake(check, repairs) or habit(check, repairs)):
        return None
    ledger.verdicts[check.id] = Verdict(ledger.findings[check.id], mistake=mistake)
    # One idea may stand in several statements. After the repair it would show in only some.
    for other in ledger.order:
        if other.id not in ledger.verdicts and other.on_code:
            settled = _not_attempted_or_not_theirs(ledger, other)
            if not settled and (verdict := _repeats_a_charged_mistake(ledger, other)):
                ledger.verdicts[other.id] = verdict
    return _charged(ledger, check, mistake)


def _may_share_a_cause(ledger: _Ledger, check: Check) -> Verdict | None:
    repairs = ledger.repairs
    if not repairs.made or repairs.is_filler(check) or not (root := repairs.may_have_misled(check)):
        return None
    repairs.find(check)  # So that what is made from this value can be judged by itself.
    return ledger.following(check, root, Ruling.MAY_FOLLOW)


def _charged(ledger: _Ledger, check: Check, mistake: str | None = None) -> Verdict:
    finding, repairs = ledger.findings[check.id], ledger.repairs
    roots = repairs.behind(check)
    if not (mistake or roots or finding.slip) and finding.cause is Cause.WRONG:
        mistake = "unstable" if is_unstable(check, repairs) else None
    already_right = judge(check, repairs.on_public_data).cause is Cause.RIGHT
    if already_right and (in_full := judge(check, repairs.repaired)).cause is Cause.PASTED:
        # An error above it, or a changed knob, had hidden that the number is pasted.
        return Verdict(replace(in_full, answer=finding.answer))
    if not already_right and (fixes := repairs.find(check)):
        finding = _placed(finding, fixes[-1], ledger.observed, own_fault=not roots)
    elif not finding.line and not finding.cells and ledger.observed.trial.key.solution:
        own = [step for step in repairs.feeders[check.id] if ledger.observed.is_own(step)]
        finding = replace(finding, cell=own[-1].cell) if own else finding
    if not roots and (solution := ledger.observed.trial.key.solution):
        finding = _at_a_lost_result(finding, ledger.observed.flow, solution.feeders(check))
    if roots and already_right:
        # Only a typed-in constant is right after a repair and yet gets here. It earns no points
        # that way, but has no fault of its own either, so it joins the card of the earlier slip.
        return Verdict(finding, follows=ledger.root_of(roots[0]), mistake=mistake)
    if roots and not mistake:
        return Verdict(finding, Ruling.STILL_WRONG)
    return Verdict(finding, mistake=mistake or finding.slip)


def _at_a_lost_result(finding: Finding, flow: Flow, theirs: tuple[Step, ...]) -> Finding:
    """A statement whose result was not kept feeds nothing, so the repair lands on a right one."""
    blamed = flow.at(finding.cell, finding.line) if finding.cell and finding.line else None
    is_right = blamed and blamed.text in {step.text for step in theirs}
    if is_right and finding.cause is Cause.WRONG and (lost := thrown_away(flow, theirs)):
        return replace(finding, cell=lost.cell, line=lost.line)
    return finding


def _placed(finding: Finding, fix: Fix, observed: Observed, *, own_fault: bool) -> Finding:
    """Points to the repaired statement, unless an exception in it or before it says more."""
    if fix.deleted:  # The finding points to the placeholder already.
        return finding
    step, flow = fix.step, observed.flow
    if fix.replaced and not observed.is_own(step):  # A step is missing after this given one.
        step = next(filter(observed.is_own, flow.after({step})), step)
    raised = flow.at(finding.cell, finding.line) if finding.cell and finding.line else None
    if own_fault and raised and (raised == step or not raised.is_definition):
        failure = observed.failures.stopped.get(raised)
        if raised == step or (failure and flow.position(raised) < flow.position(step)):
            return finding
    return replace(finding, cell=step.cell, line=step.line)


_RULES: tuple[Callable[[_Ledger, Check], Verdict | None], ...] = (
    _found_behind_an_obstacle,
    _not_attempted_or_not_theirs,
    _record_of_pasted_results,
    _true_record_of_a_slip,
    _spoilt_by_a_forbidden_value,
    _repeats_a_charged_mistake,
    _right_once_repaired,
    _cannot_be_repaired_here,
    _doubted_after_a_slip,
    _no_slip,
    _rests_on_a_gap,
    _earned_on_its_own,
    _named_mistake,
    _may_share_a_cause,
    _charged,
)
