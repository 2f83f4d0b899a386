"""The answer key of grading: the teacher's solution, run under whatever scenario is asked for."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from propcache import cached_property

from autograder.errors import UserError
from autograder.grading.cache import Store, size_bytes
from autograder.grading.checks import judge_structure
from autograder.grading.checks.score import measure
from autograder.grading.checks.sightings import rule_of
from autograder.grading.hidden import SPARE_ATTEMPTS, course_secret, draws
from autograder.grading.key import KnownMistake, Scenario, Variant
from autograder.grading.scopes import Probes, answer_probes, essential
from autograder.grading.solution import Solution
from autograder.grading.trial import Trial, code_of, request_for
from autograder.messages import Message
from autograder.rubric.assignment import probes_of
from autograder.rubric.problems import problem, suggestion
from autograder.rubric.schema import (
    Check,
    FigureCheck,
    LeakageCheck,
    RelationCheck,
    ScoreCheck,
    ThresholdCheck,
    ValueCheck,
)
from autograder.runs import Ending, Limits, Observation, Probe, Runner, RunResult
from autograder.source import ancestors, before_line, data_flow, notebook_names
from autograder.values.compare import same
from autograder.values.forms import as_numbers
from autograder.values.model import Opaque, Value

PATIENT = Limits(cell_cpu_s=1800.0, total_cpu_s=3600.0, cell_idle_s=300.0)
"""For a teacher's own notebook, before its time is known."""
_KEPT_BYTES = 32 * 2**20
_MOVE_TOLERANCES = 10
_SANE_GROWTH = 1000


class Reference:
    """Construction runs the solution, and raises `UserError` if the rubric does not fit it.

    With `practice`, `varied` is the public variant that goes into a pack, not the hidden data.
    """

    provisional = False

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
        self.mistakes = tuple(
            KnownMistake(m.id, m.title, m.message) for m in solution.variants.mistakes
        )
        self.alternatives = tuple(a.id for a in solution.variants.alternatives)
        self.upstream = solution.upstream()
        self._sections = {check.id: solution.section(check) for check in assignment.rubric.checks}
        self._breaks: dict[tuple[str, str], bool] = {}
        self._cells = {cell.number for cell in solution.notebook.code}

        settings = assignment.rubric.limits.model_dump(exclude_none=True)
        patient = replace(PATIENT, **{k: v for k, v in settings.items() if not k.endswith("_s")})
        self._probes = self._with_private(assignment.probes)
        self._answer_probes = self._with_private(answer_probes(assignment))
        request = request_for(code_of(solution.notebook), self._probes, self.public)
        self.shown = runner.run(replace(request, shown=True, limits=patient))
        runs_kept = min(max(_KEPT_BYTES // (size_bytes(self.shown) + 1), 4), 256)
        self.run = lru_cache(maxsize=runs_kept)(self._run)
        self._checks = {check.id: check for check in assignment.rubric.checks}
        self._answers = lru_cache(maxsize=runs_kept * len(self._checks))(self._find_answers)
        if problems := list(self._problems()):
            raise UserError(*problems)
        self.limits = replace(_scaled_limits(self.shown, settings.get("cell_cpu_s")), **settings)
        self.original_knobs = {
            knob.probe: self.shown.values(Probe(knob.probe))[0] for knob in assignment.rubric.knobs
        }
        self._skip_cells_that_only_draw()
        self.varied: Scenario | None = None
        self.moving: frozenset[str] = frozenset()
        if practice or assignment.rubric.hidden.enabled:
            self._draw_varied_data(practice)

    def _with_private(self, probes: Probes) -> Probes:
        extra = [p for check in self.assignment.rubric.checks for p in _private_probes(check)]
        return tuple(dict.fromkeys((*probes, *extra)))

    def _run(self, scenario: Scenario, variant: Variant = ()) -> RunResult:
        cells = code_of(self.solution.edited(variant))
        if not variant:  # An edit may give a skipped cell an effect.
            cells = tuple(cell for cell in cells if cell[0] in self._cells)
        request = request_for(cells, self._answer_probes, scenario)
        return self.runner.run(replace(request, limits=self.limits, shared=True))

    def answers(
        self, check: Check, scenario: Scenario, variant: Variant = ()
    ) -> tuple[Observation, ...]:
        return self._answers(check.id, scenario, variant)

    def _find_answers(
        self, check_id: str, scenario: Scenario, variant: Variant
    ) -> tuple[Observation, ...]:
        check, run = self._checks[check_id], self.run(scenario, variant)
        # A known mistake may raise on purpose, and then does so for the student too.
        if set(variant) <= set(self.alternatives) and self._is_stale(check, run, variant):
            return ()
        return self.answers_in(run, check)

    def _is_stale(self, check: Check, run: RunResult, variant: Variant) -> bool:
        """Whether the solution broke, as under an odd knob value, before it had the answer.

        What a name held until then, such as a parameter's start value, is no answer.
        """
        if not (failed := [cell for cell in run.cells if cell.ending is not Ending.OK]):
            return False
        code = dict(code_of(self.solution.edited(variant)))
        due = max((answer.cell for answer in self.answers_in(self.shown, check)), default=0)
        names = (n for p in probes_of(check)[:1] for n in notebook_names(p.expression, p.setup))
        needed = ancestors(names, data_flow(code.values()))
        for cell in failed:
            source = code[cell.number]
            skipped = source[len(before_line(source, cell.fault.line if cell.fault else None)) :]
            if cell.number <= due and needed & data_flow([skipped]).keys():
                return True
        return False

    def answers_in(self, run: RunResult, check: Check) -> tuple[Observation, ...]:
        probes = probes_of(check)
        if isinstance(check, ValueCheck):
            probes = probes[:1] + _private_probes(check)
        elif not isinstance(check, RelationCheck):
            probes = probes[:1]
        section = self._sections[check.id]
        found = [[s for s in run.values(p) if not section or s.cell in section] for p in probes]
        return tuple(seen[-1] for seen in found) if all(found) else ()

    def breaks(self, mistake: str, check: Check) -> bool:
        if (mistake, check.id) not in self._breaks:
            trial = Trial(
                self.assignment, self, self.runner, self.solution.edited((mistake,)), self.workspace
            )
            if not isinstance(check, FigureCheck):  # The run that naming the mistake needs anyway.
                trial.public = self.run(self.public, (mistake,))
            self._breaks[mistake, check.id] = judge_structure(check, trial).status.is_failure
        return self._breaks[mistake, check.id]

    def bars(self, check: ScoreCheck) -> tuple[Value, list[float]]:
        labels = self.solution.labels(check)
        bars = []
        for tier in check.tiers:
            baseline = self.shown.last(Probe(tier.beat or ""))
            bar = measure(check.metric, baseline.value, labels) if baseline else tier.limit
            if bar is None:
                cause = Message("rubric-labels-differ", probe=tier.beat, labels=check.labels)
                raise UserError(self.solution.problem(check, cause))
            bars.append(bar)
        return labels, bars

    def _skip_cells_that_only_draw(self) -> None:
        """Most of a small lesson's time goes on figures, which no reference run needs."""
        every, probes = self._cells, self._answer_probes
        self._cells = set(dict(essential(code_of(self.solution.notebook), self.shown, probes)))
        short, whole = self.run(self.public, ()).observations, self.shown.observations
        if any(short.get(probe.key) != whole.get(probe.key) for probe in probes):
            self._cells = every
            self.run.cache_clear()

    @property
    def should_move(self) -> list[Check]:
        return [
            check
            for check in self.assignment.rubric.checks
            if isinstance(check, LeakageCheck)
            or (isinstance(check, ValueCheck | ThresholdCheck | ScoreCheck) and not check.constant)
        ]

    @cached_property
    def spares(self) -> tuple[Scenario, ...]:
        return tuple(self._draws(attempts=SPARE_ATTEMPTS))

    def _draw_varied_data(self, practice: bool) -> None:
        secret = "practice" if practice else course_secret(self.assignment.course)
        self._draws = partial(
            draws,
            self.assignment,
            self.shown,
            secret,
            self.workspace,
            self._store,
            practice=practice,
        )
        wanted = {check.id for check in self.should_move}
        for scenario in self._draws():
            run = self.run(scenario, ())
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
        rule = rule_of(check).scaled(_MOVE_TOLERANCES)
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
            places |= dict.fromkeys(probes_of(check) + _private_probes(check), check)
            if self._sections[check.id] and not self.answers_in(self.shown, check):
                yield self.solution.problem(check, Message("rubric-not-in-section"))
            if isinstance(check, ScoreCheck) and self._misfits_labels(check):
                cause = Message("rubric-labels-differ", probe=check.probe, labels=check.labels)
                yield self.solution.problem(check, cause)
        for probe, place in places.items():
            if unobserved := self._unobserved(probe):
                yield self.solution.problem(place, unobserved)

    def _misfits_labels(self, check: ScoreCheck) -> bool:
        own, labels = self.shown.last(Probe(check.probe)), self.solution.labels(check)
        return bool(own and measure(check.metric, own.value, labels) is None)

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


def _private_probes(check: Check) -> list[Probe]:
    """What is observed in the reference alone."""
    if isinstance(check, ValueCheck):
        return [Probe(expression, check.setup) for expression in check.accept]
    if isinstance(check, ScoreCheck):
        return [Probe(tier.beat) for tier in check.tiers if tier.beat]
    return []


def _scaled_limits(run: RunResult, cell_cpu_s: float | None) -> Limits:
    """Ten times the reference's time, in doublings, so that timing noise seldom changes a limit."""

    def at_least(default: float, needed: float) -> float:
        return default * 2.0 ** math.ceil(math.log2(max(1.0, needed / default)))

    times = [cell.cpu_s for cell in run.cells]
    cell_cpu_s = cell_cpu_s or at_least(Limits.cell_cpu_s, 10 * max(times, default=0))
    total_cpu_s = at_least(Limits.total_cpu_s, 10 * sum(times) + 3 * cell_cpu_s)
    return Limits(cell_cpu_s=cell_cpu_s, total_cpu_s=total_cpu_s)
