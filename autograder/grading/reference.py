"""The answer key of grading: the teacher's solution, run under whatever scenario is asked for."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from propcache import cached_property

from autograder.checks.base import Check
from autograder.checks.finding import Cause, Variant
from autograder.datafiles.reshape import LEVELS
from autograder.errors import UserError
from autograder.grading.cache import Store, size_bytes
from autograder.grading.failures import stopped_steps
from autograder.grading.hidden import FURTHER_ATTEMPTS, course_secret, draws, reshaped_draw
from autograder.grading.observed import Observed
from autograder.grading.running import code_of, request_for, run_in_full
from autograder.grading.solution import Solution
from autograder.grading.trial import Trial
from autograder.messages import Message
from autograder.rubric.problems import problem, suggestion
from autograder.rubric.schema import Mistake
from autograder.runs import Ending, Limits, Observation, Probe, Runner, RunResult, Scenario
from autograder.source import notebook_names
from autograder.values.compare import same
from autograder.values.forms import as_numbers
from autograder.values.model import Opaque

PATIENT = Limits(cell_cpu_s=1800.0, total_cpu_s=3600.0, cell_idle_s=300.0)
"""For a teacher's own notebook, before its time is known."""
_KEPT_BYTES = 32 * 2**20
_MOVE_TOLERANCES = 10
_SANE_GROWTH = 1000
_RESHAPED_DRAWS = 4


class Reference:
    """Construction runs the solution, and raises `UserError` if the rubric does not fit it.

    With `practice`, `varied` is the public variant that goes into a pack, not the hidden data.
    """

    def __init__(
        self,
        solution: Solution,
        runner: Runner,
        workspace: Path,
        store: Store | None = None,
        *,
        practice: bool = False,
    ) -> None:
        self.solution = solution
        self.assignment = assignment = solution.assignment
        self.workspace = workspace
        self.runner = runner
        self._store = store
        self.public = Scenario(assignment.files)
        self.mistakes = solution.variants.mistakes
        self.alternatives = tuple(a.id for a in solution.variants.alternatives)
        self.upstream, self.links = solution.upstream, solution.links
        self.parameters = solution.parameters
        self._checks = {check.id: check for check in assignment.rubric.checks}
        self._sections = {check.id: solution.section(check) for check in assignment.rubric.checks}
        self._texts = cache(lambda mistake: solution.flow((mistake,)).texts)
        self._broken = cache(self._find_broken)
        self._reshaped = cache(self._draw_reshaped)

        settings = assignment.rubric.limits.model_dump(exclude_none=True)
        patient = replace(PATIENT, **{k: v for k, v in settings.items() if not k.endswith("_s")})
        private = (probe for check in assignment.rubric.checks for probe in check.private_probes)
        self._probes = tuple(dict.fromkeys((*assignment.probes, *private)))
        request = request_for(code_of(solution.notebook), self._probes, self.public)
        request = replace(request, shown=True, pictures=False, shared=True, limits=patient)
        self.shown = run_in_full(runner, request)
        runs_kept = min(max(_KEPT_BYTES // (size_bytes(self.shown) + 1), 4), 256)
        self._runs = lru_cache(maxsize=runs_kept)(self._run)
        self._answers = lru_cache(maxsize=runs_kept * len(self._checks))(self._find_answers)
        if problems := list(self._problems()):
            raise UserError(*problems)
        self.limits = replace(_scaled_limits(self.shown, settings.get("cell_cpu_s")), **settings)
        self.original_knobs = {
            knob.probe: self.shown.values(Probe(knob.probe))[0] for knob in assignment.rubric.knobs
        }
        self.varied: Scenario | None = None
        self.moving: frozenset[str] = frozenset()
        if practice or assignment.rubric.hidden.enabled:
            self._draw_varied_data(practice)

    def run(
        self, scenario: Scenario, variant: Variant = (), probes: tuple[Probe, ...] = ()
    ) -> RunResult:
        if scenario == self.public and not variant and not probes:
            return self.shown
        return self._runs(scenario, variant, probes or self._probes)

    def _run(self, scenario: Scenario, variant: Variant, probes: tuple[Probe, ...]) -> RunResult:
        request = request_for(code_of(self.solution.edited(variant)), probes, scenario)
        return run_in_full(self.runner, replace(request, limits=self.limits, shared=True))

    def answers(
        self, check: Check, scenario: Scenario, variant: Variant = ()
    ) -> tuple[Observation, ...]:
        return self._answers(check.id, scenario, variant)

    def _find_answers(
        self, check_id: str, scenario: Scenario, variant: Variant
    ) -> tuple[Observation, ...]:
        check, run = self._checks[check_id], self.run(scenario, variant)
        # A known mistake may raise on purpose, and then does so for the student too.
        if set(variant) <= set(self.alternatives) and self._is_unfinished(check, run, variant):
            return ()
        return self.answers_in(run, check)

    def _is_unfinished(self, check: Check, run: RunResult, variant: Variant) -> bool:
        """Whether the solution broke, as under an odd knob value, before it had the answer.

        What a name held until then, such as a parameter's start value, is no answer.
        """
        if not (failed := [cell for cell in run.cells if cell.ending is not Ending.OK]):
            return False
        flow, feeders = self.solution.flow(variant), self.solution.feeders(check, variant)
        return any(step in feeders for cell in failed for step in stopped_steps(flow, cell))

    def answers_in(self, run: RunResult, check: Check) -> tuple[Observation, ...]:
        section = self._sections[check.id]
        found = [
            [seen for seen in run.values(probe) if not section or seen.cell in section]
            for probe in check.answer_probes
        ]
        return tuple(seen[-1] for seen in found) if all(found) else ()

    def common_mistakes(self, check: Check) -> tuple[Mistake, ...]:
        solution, steps = self.solution, self.solution.feeders(check)
        return tuple(
            mistake
            for name, mistake in solution.common_mistakes.items()
            if any(step.text not in self._texts(name) for step in steps)
        )

    def mistake(self, name: str) -> Mistake | None:
        declared = next((mistake for mistake in self.mistakes if mistake.id == name), None)
        if not declared and name in self.solution.common_mistakes:
            return self.solution.common_mistake(name)
        return declared

    def breaks(self, mistake: str, check: Check) -> bool:
        return check.id in self._broken(mistake)

    def _find_broken(self, mistake: str) -> frozenset[str]:
        notebook = self.solution.edited((mistake,))
        trial = Trial(self.assignment, self, self.runner, notebook, self.workspace, shown=False)
        evidence = Observed(trial, with_hidden=False)
        checks = (c for c in self._checks.values() if c.answer_probes and not c.proves_values)
        return frozenset(c.id for c in checks if c.judge(evidence).cause is Cause.WRONG)

    def private_file(self, name: str) -> Path:
        return self.assignment.reference_folder / name

    @property
    def should_move(self) -> list[Check]:
        return [check for check in self.assignment.rubric.checks if check.should_move]

    @property
    def untested(self) -> tuple[str, ...]:
        """The checks on which hidden data cannot tell a pasted answer from a computed one."""
        return tuple(check.id for check in self.should_move if check.id not in self.moving)

    @cached_property
    def more_varied(self) -> tuple[Scenario, ...]:
        return tuple(self._draws(attempts=FURTHER_ATTEMPTS))

    def reshaped(self, check: Check) -> tuple[Scenario, ...]:
        for datas in map(self._reshaped, LEVELS):
            if datas and all(
                self.answers(check, data) and self._moved(check, self.run(data)) for data in datas
            ):
                return datas
        return ()

    def _draw_reshaped(self, changes: tuple[str, ...]) -> tuple[Scenario, ...]:
        if not (varied := self.varied):
            return ()
        seeds = (f"{self._secret}/{self.assignment.name}/{n}" for n in range(_RESHAPED_DRAWS))
        datas = (reshaped_draw(self.assignment, varied, s, changes, self.workspace) for s in seeds)
        return tuple(data for data in datas if data != varied)

    def _draw_varied_data(self, practice: bool) -> None:
        self._secret = "practice" if practice else course_secret(self.assignment.course)
        self._draws = partial(
            draws,
            self.assignment,
            self.shown,
            self._secret,
            self.workspace,
            self._store,
            practice=practice,
        )
        wanted = {check.id for check in self.should_move}
        for scenario in self._draws():
            run = self.run(scenario)
            if not self._is_sane(run):
                continue
            moved = frozenset(c.id for c in self.should_move if self._moved(c, run))
            if self.varied is None or len(moved) > len(self.moving):
                self.varied, self.moving = scenario, moved
            if moved == wanted:
                return
        if self.varied is None and self.assignment.rubric.hidden.enabled:
            raise UserError(self.solution.problem("[hidden]", Message("rubric-no-sane-data")))
        # Nothing moves then, so the pack holds no answer and leaves each value to grading.
        self.varied = self.varied or self.public

    def _moved(self, check: Check, run: RunResult) -> bool:
        rule = check.rule.scaled(_MOVE_TOLERANCES)
        before, after = self.answers_in(self.shown, check), self.answers_in(run, check)
        return not any(same(old.value, new.value, rule) for old in before for new in after)

    def _is_sane(self, run: RunResult) -> bool:
        if any(cell.ending is not Ending.OK for cell in run.cells):
            return False
        for check in self.should_move:
            if not (answers := self.answers_in(run, check)):
                return False
            old, new = (
                as_numbers(self.answers_in(self.shown, check)[0].value),
                as_numbers(answers[0].value),
            )
            if old is None or new is None or not np.isfinite(old).all():
                continue
            largest = max(1.0, np.abs(old).max(initial=0))
            if not np.abs(new).max(initial=0) <= _SANE_GROWTH * largest:
                return False
        return True

    def _problems(self) -> Iterator[Message]:
        failed = [cell for cell in self.shown.cells if cell.ending is not Ending.OK]
        for cell in failed[:1]:
            error = f"{cell.fault.name}: {cell.fault.text}" if cell.fault else cell.ending.value
            yield problem(
                self.solution.path,
                "",
                Message("rubric-solution-fails", cell=cell.number, error=error),
            )
            return
        places: dict[Probe, Check | str] = {probe: probe.expression for probe in self._probes}
        for check in reversed(self.assignment.rubric.checks):
            places |= dict.fromkeys((*check.probes.values(), *check.private_probes), check)
            if self._sections[check.id] and not self.answers_in(self.shown, check):
                yield self.solution.problem(check, Message("rubric-not-in-section"))
            for cause in check.misfits(self.shown, self.assignment.reference_folder):
                yield self.solution.problem(check, cause)
        for probe, place in places.items():
            if unobserved := self._unobserved(probe):
                yield self.solution.problem(place, unobserved)

    def _unobserved(self, probe: Probe) -> Message | None:
        if last := self.shown.last(probe):
            if not isinstance(last.value, Opaque):
                return None
            key = "rubric-too-large" if last.value.too_large else "rubric-not-plain"
            return Message(key, probe=probe.expression, type=last.value.type_name)
        for seen in self.shown.observations.get(probe.key, ())[-1:]:
            assert seen.fault
            return Message(
                "rubric-probe-fails",
                probe=probe.expression,
                error=f"{seen.fault.name}: {seen.fault.text}",
            )
        unknown = notebook_names(probe.expression, probe.setup) - set(self.shown.names)
        name = min(unknown, default=probe.expression)
        return Message("rubric-undefined", name=name, suggestion=suggestion(name, self.shown.names))


def _scaled_limits(run: RunResult, cell_cpu_s: float | None) -> Limits:
    """Ten times the reference's time, in doublings, so that timing noise seldom changes a limit."""

    def at_least(default: float, needed: float) -> float:
        return default * 2.0 ** math.ceil(math.log2(max(1.0, needed / default)))

    times = [cell.cpu_s for cell in run.cells]
    cell_cpu_s = cell_cpu_s or at_least(Limits.cell_cpu_s, 10 * max(times, default=0))
    total_cpu_s = at_least(Limits.total_cpu_s, 10 * sum(times) + 3 * cell_cpu_s)
    return Limits(cell_cpu_s=cell_cpu_s, total_cpu_s=total_cpu_s)
