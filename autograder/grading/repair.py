"""Finds the statement at fault, by putting the solution's work in its place and running again.

Repairs are made under the original knobs, and each is kept while the next check is looked at.
Nothing that a repaired run printed, raised or computed may be shown to anyone.
"""

import ast
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from autograder.checks.agreement import agree
from autograder.checks.base import DEFAULT_RULE, Check
from autograder.checks.finding import Cause, Finding, Variant
from autograder.flow import Flow, Step, flow_of
from autograder.grading.fixes import Fix, Source
from autograder.grading.gaps import is_dummy
from autograder.grading.judge import judge
from autograder.grading.names import spelt_alike
from autograder.grading.observed import Observed
from autograder.grading.twins import fix_for, is_small_slip
from autograder.runs import Probe

_MAX_TRIES = 40
"""For one notebook. After that, only a check's own statement is put right, and that untried."""


class Repairs:
    def __init__(self, observed: Observed, findings: dict[str, Finding]) -> None:
        self._findings = findings
        self._solution = observed.trial.key.solution
        checks = [check for check in observed.lesson.checks if check.on_code]
        right = [check for check in checks if findings[check.id].cause is Cause.RIGHT]
        followed = Counter(version for c in right if (version := findings[c.id].version))
        self._version = max(followed, key=followed.__getitem__, default=())
        self.made_from = {c.id: observed.feeders(c, findings[c.id]) for c in observed.lesson.checks}
        self.feeders = {n: observed.failures.with_blockers(s) for n, s in self.made_from.items()}
        """All of the student's statements that could be why a check fails."""
        proving = [check for check in right if check.proves_values]
        self.cleared = frozenset(step for check in proving for step in self.made_from[check.id])
        """The statements behind a value that is right."""
        self._tested = frozenset().union(*map(observed.names, proving))
        blank = (c for c in checks if findings[c.id].cause in (Cause.MISSING, Cause.UNWRITTEN))
        self._unanswered = frozenset().union(*map(observed.names, blank))
        self.submitted = observed
        self.unrepaired = replace(
            observed,
            pins=observed.original_pins,
            needs_outputs=any(c.reads_outputs and c not in right for c in checks),
        )
        self._move_to(self.unrepaired)
        self.made: dict[str, tuple[Fix, ...]] = {}
        """The repairs that made each charged check pass."""
        self._tries = 0

    def is_proved(self, step: Step) -> bool:
        """Whether a passed check shows that the statement is right.

        For a function, that has to be a check of the function itself: a value that is made with it
        can be right although the function is wrong for other inputs.
        """
        return step in self.cleared and (not step.is_definition or bool(step.makes & self._tested))

    def _move_to(self, repaired: Observed) -> None:
        self.repaired = repaired
        self.on_public_data = replace(repaired, with_hidden=False)

    def find(self, check: Check) -> tuple[Fix, ...]:
        """Keeps, and gives, the first repair that makes the check pass."""
        failures, position = self.on_public_data.failures, self.submitted.flow.position
        blockers = {failures.stopped_by[s] for s in self.feeders[check.id] if s in failures.stopped}

        def passes(up_to: float) -> tuple[Fix, ...]:
            stopped = failures.stopped_by.items()
            return tuple(Fix(s) for s, by in stopped if by in blockers and position(by) <= up_to)

        deletions = self._deletions(check)
        for fixes in chain([deletions] if deletions else [], self._candidates(check)):
            self._tries += 1
            # A repair above an exception has to end that exception by itself.
            added = (*deletions, *passes(max(position(fix.step) for fix in fixes)), *fixes)
            tried = _with(self.on_public_data, added)
            if self._tries > _MAX_TRIES or judge(check, tried).cause is Cause.RIGHT:
                self._keep(check, added)
                return fixes
        # The statements that the exception only cut off still deserve their turn.
        self._keep(check, (*deletions, *passes(math.inf)) if self._solution else ())
        return ()

    def _deletions(self, check: Check) -> tuple[Fix, ...]:
        """Takes out all leftover placeholders, as one slip, if any of them affects the check."""
        left = self.submitted.leftovers - {fix.step for fix in self.repaired.fixes if fix.deleted}
        is_affected = self._solution and left.intersection(self.feeders[check.id])
        steps = sorted(left, key=self.submitted.flow.position) if is_affected else ()
        return tuple(Fix(step, deleted=True) for step in steps)

    def _keep(self, check: Check, fixes: tuple[Fix, ...]) -> None:
        if fixes:
            self.made[check.id] = fixes
            self._move_to(_with(self.repaired, fixes))

    def _candidates(self, check: Check) -> Iterator[tuple[Fix, ...]]:
        if not self._solution:
            return
        observed, steps = self.on_public_data, self.feeders[check.id]
        if known := observed.found.repairs.get(check.id):
            yield known
        solution, names = self._solution.flow(self._version), observed.names(check)
        done = {fix.step for fix in observed.fixes if fix.replaced}
        fixes = [fix for fix in self._fixes(check) if fix.step not in done]
        last = {name: step for step in steps for name in step.makes & names}
        own = [fix for fix in fixes if fix.step in last.values()]
        if self._tries >= _MAX_TRIES:
            yield from [tuple(own)] if own else []
            return
        failure = observed.failures.behind(steps, gaps=False)
        if failure and failure.step not in self.made_from[check.id]:
            fixes = [fix for fix in fixes if fix.step != failure.step] + [Fix(failure.step)]
            fixes.sort(key=lambda fix: observed.flow.position(fix.step))
        changed = [
            fix
            for fix in fixes
            if (
                fix.step.text not in solution.texts
                or not fix.replaced
                or _adds_a_step(fix, observed.flow)
            )
            and (fix in own or not (fix.step.is_definition and fix.step.makes & self._tested))
        ]
        suspects = differing(changed, observed, self._version) if len(changed) > 1 else changed
        tried = list(dict.fromkeys([*suspects, *own]))
        yield from ((fix,) for fix in tried)
        if len(tried) > 1:
            # The report points to the last, so that is the first to raise or give other values.
            raised = [fix for fix in tried if failure and fix.step == failure.step]
            blamed = [*raised, *(fix for fix in suspects if not fix.code), tried[-1]][0]
            yield (*(fix for fix in tried if fix != blamed), blamed)

    def _fixes(self, check: Check) -> Iterator[Fix]:
        """For each of the student's own statements behind a check that the solution also has.

        A given one counts where the solution goes on to change its value, and the student does not.
        """
        assert self._solution
        observed, steps = self.unrepaired, self.feeders[check.id]
        solution = self._solution.flow(self._version)
        theirs = self._solution.feeders(check, self._version)
        last = {name: step for step in steps for name in step.makes}
        for step in steps:
            final = frozenset(name for name in step.makes if last[name] == step)
            is_own = observed.is_own(step)
            if not is_own and (step.is_typed_in or step.makes & self._unanswered):
                continue
            fix = fix_for(step, final, observed.flow, solution, theirs, observed.found.aliases)
            if fix and (is_own or _adds_a_step(fix, observed.flow)):
                yield replace(fix, version=self._version, supplied=self._supplied(check, step))

    def _supplied(self, check: Check, step: Step) -> str:
        """Code that defines the name on which a step stopped, so that its other users can run."""
        assert self._solution
        finding, flow = self._findings[check.id], self.submitted.flow
        name, place = finding.faulty_name, (finding.cell or 0, finding.line or 0)
        if not name or name in flow.names or flow.at(*place) != step:
            return ""
        imports = (s for s in self._solution.flow(self._version).steps if s.is_import)
        if wanted := next((s for s in imports if name in s.makes), None):
            return wanted.text
        alike = spelt_alike(name, step, flow)
        return f"{name} = {alike.name}" if alike else ""

    def behind(self, check: Check) -> list[str]:
        """The charged checks whose repair bears on this one, the latest first."""
        steps, name = set(self.feeders[check.id]), self._findings[check.id].faulty_name
        return [
            charged
            for charged, fixes in reversed(self.made.items())
            if any(f.step in steps for f in fixes)
            or (name and name == self._findings[charged].faulty_name)
        ]

    def shows_own_work(self, check: Check) -> bool:
        """Whether passing after the repairs says anything about the student's work on this check.

        It does not if the repair put in the answer itself, or all that comes after it is the
        starter's. The statement that was replaced then has to be a near miss, and no mere filler.
        """
        assert self._solution
        theirs = self._solution.feeders(check, self._version)
        fixes = [fix for fix in self.repaired.fixes if set(fix.replaced) & set(theirs)]
        replaced = {step for fix in fixes for step in fix.replaced}
        given = flow_of(self.unrepaired.lesson.starter).texts
        later = set(self._solution.flow(self._version).after(replaced)) & set(theirs) - replaced
        return any(step.text not in given for step in later) or all(map(is_small_slip, fixes))

    def is_filler(self, check: Check) -> bool:
        """Whether the student's statement for the check's own answer computes nothing."""
        names = self.unrepaired.names(check)
        makers = [step for step in self.feeders[check.id] if step.makes & names]
        if not makers or makers[-1] in self.unrepaired.leftovers:
            return False
        return self.unrepaired.is_own(makers[-1]) and is_dummy(makers[-1])

    def may_have_misled(self, check: Check) -> str | None:
        """A charged check that may be why this one fails, although its repair did not help.

        The two may share a statement that has no twin to compare with. Or the repair may not suit
        the student's later code, as a function with other parameters would not.
        """
        steps, finding = set(self.feeders[check.id]), self._findings[check.id]
        now = judge(check, self.on_public_data)
        newly_fails = now.cause is not Cause.WRONG and now.cause is not finding.cause
        for name in self.behind(check):
            if finding.stopped_like(self._findings[name]) and now.cause is not Cause.WRONG:
                return name
            if newly_fails or any(f.step in steps and _has_other_form(f) for f in self.made[name]):
                return name
        observed, flow = self.unrepaired, self.unrepaired.flow
        twinned = {fix.step for fix in self._fixes(check)}
        # A helper can be wrong in a way that some of its users do not notice.
        doubtful = (s for s in steps - twinned if s.is_definition or s not in self.cleared)
        unchecked = set(filter(observed.is_own, doubtful))
        for name, fixes in self.made.items():
            for fix in (fix for fix in fixes if fix.replaced):
                above = flow.feeders(fix.step.makes) if fix.code else flow.before(fix.step)
                # A statement may also have changed something that the solution has no name for.
                left = fix.step.makes - {source.student_name for source in fix.sources}
                lingers = (
                    not fix.code
                    and fix.step in steps
                    and any(s.reads & left for s in steps if s != fix.step)
                )
                if lingers or unchecked.intersection(above):
                    return name
        return None


def differing(fixes: list[Fix], observed: Observed, version: Variant = ()) -> list[Fix]:
    """Those whose statement gives other values than its twin, or whose values do not tell."""
    solution = observed.trial.key.solution
    assert solution
    mine = {
        (fix, source): Probe(source.student_name, after=(fix.step.cell, fix.step.line))
        for fix in fixes
        for source in fix.sources
        if not fix.code
    }
    if not mine:
        return fixes
    steps = (s for s in solution.flow(version).steps if not s.is_import)
    every = (Source(n, n, s).probe() for s in steps for n in sorted(s.makes) if n.isidentifier())
    right = observed.solution_run(observed.public_data, version, tuple(every))
    run = observed.run(observed.public_data, tuple(dict.fromkeys(mine.values())))

    def is_right(fix: Fix, source: Source) -> bool:
        got, want = run.last(mine[fix, source]), right and right.last(source.probe())
        return bool(got and want and agree(got, want, DEFAULT_RULE))

    return [
        fix
        for fix in fixes
        if fix.code or not fix.sources or not all(is_right(fix, s) for s in fix.sources)
    ]


def _with(observed: Observed, fixes: tuple[Fix, ...]) -> Observed:
    """Of two fixes of one statement, the one that puts something in stays, or else a deletion."""
    merged = sorted(observed.fixes + fixes, key=lambda fix: (bool(fix.replaced), fix.deleted))
    return replace(observed, fixes=tuple({fix.step: fix for fix in merged}.values()))


def _adds_a_step(fix: Fix, flow: Flow) -> bool:
    """Whether it makes up for a later change to the value, which the notebook leaves out."""
    return not fix.code and any(
        twin.text not in flow.texts and twin.reads & twin.makes for twin in fix.replaced
    )


def _has_other_form(fix: Fix) -> bool:
    return any(
        ast.unparse(own.args) != ast.unparse(twin.args)
        for own in fix.step.nodes
        for step in fix.replaced
        for twin in step.nodes
        if isinstance(own, ast.FunctionDef) and isinstance(twin, ast.FunctionDef)
    )
