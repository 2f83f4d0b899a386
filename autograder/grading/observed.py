"""The evidence that checks read: a student's runs, with any repairs in force, and the key."""

import ast
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

from propcache import cached_property

from autograder.checks.agreement import agree
from autograder.checks.base import Check, Evidence, Lesson, T
from autograder.checks.finding import Cause, Finding, Variant
from autograder.checks.movement import as_of
from autograder.flow import Flow, Link, Step, flow_of
from autograder.grading.clock import computed_seeds, read_a_clock
from autograder.grading.failures import Failures
from autograder.grading.fixes import Fix
from autograder.grading.found import Found, Place
from autograder.grading.gaps import leftovers
from autograder.grading.hidden import store_file, was_reached
from autograder.grading.obstacles import placed_nodes
from autograder.grading.running import code_of, names_in, request_for
from autograder.grading.sections import section_cells
from autograder.grading.trial import Trial
from autograder.notebook import Notebook
from autograder.rubric.assignment import files_under
from autograder.runs import File, Observation, Pin, Probe, RunRequest, RunResult, Scenario
from autograder.tables import Text
from autograder.values.codec import decode
from autograder.values.compare import EXACT
from autograder.values.contents import numbers_within


@dataclass(frozen=True, eq=False)
class Observed:
    """It is `checks.base.Evidence`, where each method is described."""

    trial: Trial
    pins: tuple[Pin, ...] = ()
    """In force in every run."""
    fixes: tuple[Fix, ...] = ()
    found: Found = field(default_factory=Found)
    watching: tuple[Place, ...] = ()
    """More places to observe, so that evidence about each of them comes from the same runs."""
    with_hidden: bool = True
    needs_outputs: bool = False
    """The public run keeps its outputs and figures, although nobody will see it."""
    _known: dict[object, Any] = field(default_factory=dict, init=False)

    @property
    def lesson(self) -> Lesson:
        return self.trial.assignment.lesson

    @property
    def notebook(self) -> Notebook:
        return self.trial.notebook

    @property
    def earlier(self) -> tuple[Notebook, ...]:
        return self.trial.earlier

    @property
    def own_files(self) -> tuple[File, ...]:
        return self.trial.own_files

    @cached_property
    def flow(self) -> Flow:
        return flow_of(self.notebook)

    @cached_property
    def leftovers(self) -> frozenset[Step]:
        return leftovers(self.notebook, self.lesson)

    @property
    def public_data(self) -> Scenario:
        return self.trial.key.public

    @property
    def hidden_data(self) -> Scenario | None:
        return self.trial.key.varied if self.with_hidden else None

    @property
    def more_hidden_data(self) -> tuple[Scenario, ...]:
        return self.trial.key.more_varied

    @cached_property
    def public(self) -> RunResult:
        return self.run(self.public_data)

    @cached_property
    def starter_run(self) -> RunResult:
        request = request_for(code_of(self.lesson.starter), self.lesson.probes, self.public_data)
        return self.run_request(replace(request, limits=self.trial.key.limits, shared=True))

    @property
    def original_knobs(self) -> dict[str, Observation]:
        return self.trial.key.original_knobs

    @cached_property
    def original_pins(self) -> tuple[Pin, ...]:
        pins = []
        for name, original in self.original_knobs.items():
            seen = self.public.values(Probe(name))
            changed = [each for each in seen if not agree(each, original, EXACT)]
            # The lesson itself may go on to set the knob to other values.
            if changed and changed[0] is not seen[0]:
                given = self.starter_run.values(Probe(name))
                changed = [s for s in changed if not any(agree(s, g, EXACT) for g in given)]
            pins += [Pin(name, original.wire)] if changed and original.wire else []
        return tuple(pins)

    @cached_property
    def versions(self) -> tuple[Variant, ...]:
        return ((), *((name,) for name in self.trial.key.alternatives))

    @cached_property
    def mistakes(self) -> dict[str, Text]:
        return {mistake.id: mistake.title for mistake in self.trial.key.mistakes}

    def run(self, scenario: Scenario, probes: tuple[Probe, ...] = ()) -> RunResult:
        if (scenario, probes) not in self._known:
            result = self.run_request(self.request_for(scenario, probes))
            self._known[scenario, probes] = result if probes else self._in_rubric_terms(result)
        return cast(RunResult, self._known[scenario, probes])

    def _in_rubric_terms(self, result: RunResult) -> RunResult:
        if not self.found.names:
            return result
        own = {probe: self.found.translated(probe) for probe in self.lesson.probes}
        seen = {probe.key: result.observations.get(own[probe].key, ()) for probe in own}
        reached = [probe.expression for probe in own if own[probe].expression in result.reached]
        return replace(
            result,
            observations=result.observations | seen,
            names=(*result.names, *self.found.names),
            reached=(*result.reached, *reached),
        )

    def request_for(self, scenario: Scenario, probes: tuple[Probe, ...]) -> RunRequest:
        places = (*self.watching, *self.found.places.values())
        as_submitted = self.trial.shown and not (self.pins or self.fixes)
        shown = scenario == self.public_data and (as_submitted or self.needs_outputs)
        shown = not probes and (shown or any(not place.probe for place in places))
        every = (*(p.probe for p in places), *map(self.found.translated, self.lesson.probes))
        # The solution has its original knobs anyway, and its unpinned run is shared by the class.
        originals = {Pin(name, seen.wire or "") for name, seen in self.original_knobs.items()}
        unpinned = replace(scenario, pins=tuple(p for p in scenario.pins if p not in originals))
        pins = replace(scenario, pins=()).pinning(*self.pins, *scenario.pins).pins
        variables = self._wherever_made(scenario.variables)
        deleted = {fix.step for fix in self.fixes if fix.deleted}
        mending, wraps = self.trial.mending, tuple(w for fix in self.fixes for w in fix.wraps)
        return self.trial.request(
            replace(mending, wraps=mending.wraps + wraps, left_out=mending.left_out | deleted),
            replace(
                scenario, pins=self._on_own_names(pins), variables=self._on_own_names(variables)
            ),
            probes or tuple(dict.fromkeys(filter(None, every))),
            shown=shown,
            repairs=tuple(fix.repair(self.trial.key, unpinned) for fix in self.fixes),
            restored=self._restored - deleted,
        )

    def request(self, *, of_solution: bool = False) -> RunRequest | None:
        if not of_solution:
            return replace(self.request_for(self.public_data, ()), probes=(), shown=False)
        if not (solution := self.trial.key.solution):
            return None
        request = request_for(code_of(solution.notebook), (), self.public_data)
        return replace(request, limits=self.trial.key.limits, shared=True)

    def run_request(self, request: RunRequest) -> RunResult:
        return self.trial.run(request)

    @cached_property
    def _restored(self) -> frozenset[Step]:
        """A statement that ran away may well end once something that it uses is put right."""
        fixed = {fix.step for fix in self.fixes if fix.replaced}
        return frozenset(step for step in self.flow.after(fixed) if not step.error) - fixed

    def _on_own_names(self, pins: tuple[Pin, ...]) -> tuple[Pin, ...]:
        return tuple(
            replace(p, target=self.found.translated(Probe(p.target)).expression) for p in pins
        )

    def _wherever_made(self, variables: tuple[Pin, ...]) -> tuple[Pin, ...]:
        """Also pins data in each later cell that makes it again, such as a duplicated cell."""
        pins = list(variables)
        for pin in variables:
            seen = self.public.values(Probe(pin.target))
            pins += [replace(pin, when=s.cell) for s in seen[1:] if agree(s, seen[0], EXACT)]
        return tuple(pins)

    def section(self, check: Check) -> set[int] | None:
        """None if the check has no section; empty if it has one that cannot be found."""
        if check.id in self.found.places:
            return None
        if check.headings and check.id not in self._known:
            self._known[check.id] = section_cells(
                self.notebook, self.lesson.starter, check.headings
            )
        return self._known.get(check.id)

    def lacks_section(self, check: Check) -> bool:
        return self.section(check) == set()

    def values(self, check: Check, run: RunResult) -> list[Observation]:
        if place := self.found.places.get(check.id):
            return place.values(run)
        section, seen = self.section(check), run.values(check.subject) if check.subject else []
        return [each for each in seen if not section or each.cell in section]

    def knob_settings(self, run: RunResult, cell: int) -> list[tuple[Pin, ...]]:
        """A setting is the pins that turn the solution's knobs to it.

        Earlier ones count because a value may be finished from parts that were made before a knob
        changed. A value that the rubric forbids is not followed.
        """
        changes = [(s, k) for k in self.lesson.knobs for s in run.values(Probe(k.probe))]
        pins: dict[str, Pin] = {}
        settings: dict[int, tuple[Pin, ...]] = {}
        for seen, knob in sorted(changes, key=lambda change: change[0].cell):
            if seen.cell <= cell:
                pins.pop(knob.probe, None)
                changed = not agree(seen, self.original_knobs[knob.probe], EXACT)
                if changed and seen.wire and knob.allows(seen.value):
                    pins[knob.probe] = Pin(knob.probe, seen.wire)
                settings[seen.cell] = tuple(pins[name] for name in sorted(pins))
        return list(dict.fromkeys(reversed(settings.values()))) or [()]

    @cached_property
    def failures(self) -> Failures:
        mended = self._restored.union(fix.step for fix in self.fixes if fix.replaced)
        passed_over = self.trial.mending.passed_over
        return self.trial.failures_in(
            self.public, {step: cell for step, cell in passed_over.items() if step not in mended}
        )

    def names(self, check: Check, finding: Finding | None = None) -> frozenset[str]:
        """The student's names that a check is about."""
        if place := self.found.places.get(check.id):
            printing = (step.reads for step in self.flow.in_cell(place.cell))
            held = names_in([place.probe] if place.probe else [])
            return held or frozenset().union(*printing)
        probes = (*check.probes.values(), *(finding.rests_on if finding else ()))
        return names_in(map(self.found.translated, probes))

    def feeders(self, check: Check, finding: Finding) -> tuple[Step, ...]:
        """The student's statements that a finding rests on, in order."""
        last_cell = max(self.section(check) or (), default=None)
        steps = set(self.flow.feeders(self.names(check, finding), last_cell))
        for step in reversed(self.flow.steps) if self.leftovers else ():
            if step in steps and step in self.leftovers:
                steps.update(self.flow.overwritten_by(step))
        if fixes := self.found.repairs.get(check.id):
            shows = self.flow.in_cell(self.found.places[check.id].cell)[-1]
            steps.update((shows, *(fix.step for fix in fixes)))
        for step in (step for cell in finding.cells for step in self.flow.in_cell(cell)):
            steps.update((step, *self.flow.before(step)))
        return tuple(sorted(steps, key=self.flow.position))

    def is_own(self, step: Step) -> bool:
        """Whether the student wrote it, leaving aside imports and the setting of a knob.

        A placeholder that they left below their own line is their slip too.
        """
        sets_a_knob = step.is_typed_in and step.makes <= {
            self.found.names.get(k, k) for k in self.original_knobs
        }
        given = step.text in flow_of(self.lesson.starter).texts and step not in self.leftovers
        return not (given or step.is_import or sets_a_knob)

    def is_typed_in(self, check: Check, seen: Observation) -> bool:
        names = self.names(check)
        makers = [step for step in self.flow.feeders(names, seen.cell) if step.makes & names]
        return bool(makers) and makers[-1].is_typed_in

    def has_written_in(self, check: Check, seen: Observation, knobs: tuple[Pin, ...]) -> bool:
        names = names_in(Probe(pin.target) for pin in self._on_own_names(knobs))
        return any(
            step.reads & names or (not step.makes & names and any(_spells(step, k) for k in knobs))
            for step in self.flow.feeders(self.names(check), seen.cell)
        )

    def comes_by_chance(self, check: Check, seen: Observation) -> bool:
        if not check.subject or check.subject.setup:
            return False
        if not read_a_clock(self.flow.feeders(self.names(check), seen.cell)):
            return False
        if (solution := self.trial.key.solution) and read_a_clock(solution.feeders(check)):
            return False
        # Most such code only reports its progress. The notebook cannot tell these two runs apart.
        data = self.public_data.pinning(*self.original_pins)
        runs = self.run(data), self.run(replace(data, input_seed=1))
        first, second = (as_of(self.values(check, run), seen.cell) for run in runs)
        return bool(first and second and not agree(first, second, check.rule))

    def with_seeds_held(self, check: Check, seen: Observation) -> Evidence:
        # A global seed feeds no name, so every seed above the value is held.
        steps = (step for step in self.flow.steps if step.cell <= seen.cell and self.is_own(step))
        computed = set(computed_seeds(self.flow))
        fixes = tuple(
            Fix(step, wraps=tuple((step.cell, seed, "unseeded") for seed in seeds))
            for step in steps
            if (seeds := [node for node in placed_nodes(step) if node in computed])
        )
        return replace(self, fixes=(*fixes, *self.fixes)) if fixes else self

    def failed_before(self, probes: Iterable[Probe]) -> bool:
        failure = self.failures.behind(
            self.flow.feeders(names_in(map(self.found.translated, probes)))
        )
        return bool(failure and failure.cause is not Cause.UNWRITTEN)

    def files_read(self, run: RunResult) -> set[str]:
        originals = dict(self.trial.copies)
        return {originals.get(name, name) for name in run.reached}

    def read_hidden_data(self, run: RunResult) -> bool:
        hidden = self.hidden_data
        return bool(hidden and was_reached(hidden, self.public_data, self.files_read(run)))

    def with_file(self, name: str, content: bytes) -> Scenario:
        changed, public = store_file(name, content, self.trial.workspace), self.public_data
        return replace(public, files=tuple(changed if f.name == name else f for f in public.files))

    def remembered(self, compute: Callable[[Evidence], T]) -> T:
        if compute not in self._known:
            self._known[compute] = compute(self)
        return cast(T, self._known[compute])

    def answers(
        self, check: Check, scenario: Scenario, variant: Variant = ()
    ) -> tuple[Observation, ...]:
        return self.trial.key.answers(check, scenario, variant)

    def moves(self, check: Check) -> bool:
        return check.id in self.trial.key.moving

    def breaks(self, mistake: str, check: Check) -> bool:
        return self.trial.key.breaks(mistake, check)

    def solution_run(
        self, scenario: Scenario, variant: Variant = (), probes: tuple[Probe, ...] = ()
    ) -> RunResult | None:
        return self.trial.key.run(scenario, variant, probes)

    def solution_links(self, check: Check) -> frozenset[Link] | None:
        return self.trial.key.links.get(check.id)

    def private_file(self, name: str) -> Path | None:
        return self.trial.key.private_file(name)

    def private_files_in(self, folder: str) -> tuple[File, ...]:
        path = self.private_file(folder)
        return tuple(files_under(path, path)) if path else ()

    @property
    def solution(self) -> Notebook | None:
        return solution.notebook if (solution := self.trial.key.solution) else None


def _spells(step: Step, knob: Pin) -> bool:
    """Whether a statement holds a number or a text of the knob's setting."""
    numbers = {abs(n) for part in numbers_within(decode(knob.wire)) for n in part.flat}
    return any(
        json.dumps(node.value) in knob.wire
        if isinstance(node.value, str)
        else node.value in numbers
        for node in step.walk()
        if isinstance(node, ast.Constant)
    )
