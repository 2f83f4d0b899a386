"""One submission being graded: its runs, made on demand, and the verdicts so far."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from propcache import cached_property

from autograder.grading.agreement import agree
from autograder.grading.faults import Cause, causes
from autograder.grading.key import AnswerKey, Scenario, Variant
from autograder.grading.scopes import (
    Cells,
    Probes,
    answer_probes,
    essential,
    shown_probes,
    subject_probes,
)
from autograder.grading.verdict import Verdict
from autograder.notebook import Notebook
from autograder.rubric.assignment import Assignment
from autograder.rubric.schema import Knob
from autograder.runs import Ending, File, Observation, Pin, Probe, Runner, RunRequest, RunResult
from autograder.source import before_line
from autograder.values.compare import EXACT
from autograder.values.model import Opaque, Value


def code_of(notebook: Notebook) -> Cells:
    return tuple((cell.number, cell.source) for cell in notebook.code)


def request_for(cells: Cells, probes: Probes, scenario: Scenario) -> RunRequest:
    pins = scenario.variables + scenario.pins
    return RunRequest(cells, probes, scenario.files, pins, scenario.variation, scenario.seed)


def is_allowed(knob: Knob, value: Value) -> bool:
    """Whether the rubric lets a student choose this value."""
    if isinstance(value, int | float):
        too_low = knob.above is not None and not value > knob.above
        return not too_low and (knob.at_most is None or value <= knob.at_most)
    return not isinstance(value, Opaque)


@dataclass
class Trial:
    assignment: Assignment
    key: AnswerKey
    runner: Runner
    notebook: Notebook
    workspace: Path
    """For data files that its scenarios need."""
    own_files: tuple[File, ...] = ()
    copies: tuple[tuple[str, str], ...] = ()
    """Where the student keeps a copy of an assignment file, and that file's name."""
    earlier: tuple[Notebook, ...] = ()
    """Earlier versions of the notebook, oldest first."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """By check id. Checks on code are decided first, in the rubric's order."""
    style: Variant = ()
    """The accepted alternative that the student's answers have followed."""
    _runs: dict[tuple[Scenario, Cells, Probes], RunResult] = field(default_factory=dict)
    _essential: dict[Probes, Cells] = field(default_factory=dict)

    @cached_property
    def public(self) -> RunResult:
        """The notebook as submitted, on public data: the only run that a report may quote."""
        return self._shown(shown_probes(self.assignment))

    def _shown(self, probes: Probes) -> RunResult:
        request = self._request(self.key.public, code_of(self.notebook), probes)
        return self.runner.run(replace(request, shown=True))

    @cached_property
    def causes(self) -> dict[int, Cause]:
        """Why each failed cell of the public run failed."""
        return causes(self.notebook, self.assignment.starter, self.public, self.key.limits)

    @cached_property
    def baseline(self) -> RunResult:
        """The notebook on public data, with every knob at its original value."""
        return self.run(self.key.public.pinning(*self.original_pins))

    @cached_property
    def starter(self) -> RunResult:
        """The untouched starter on public data."""
        cells, probes = code_of(self.assignment.starter), shown_probes(self.assignment)
        request = request_for(cells, probes, self.key.public)
        return self.runner.run(replace(request, limits=self.key.limits, shared=True))

    @property
    def original_knobs(self) -> dict[str, Observation]:
        return self.key.original_knobs

    @cached_property
    def original_pins(self) -> tuple[Pin, ...]:
        """Pins that undo the student's changes to knobs."""
        return tuple(
            Pin(name, original.wire)
            for name, original in self.original_knobs.items()
            if original.wire
            and not all(agree(seen, original, EXACT) for seen in self.public.values(Probe(name)))
        )

    def run(self, scenario: Scenario, cells: Cells | None = None, probes: Probes = ()) -> RunResult:
        """The notebook, or some of its `cells`, under a scenario; by default with answer probes."""
        if cells is None and scenario == self.key.public:
            return self.public
        key = (scenario, self.affordable_cells if cells is None else cells, probes)
        if key not in self._runs:
            scenario = replace(scenario, variables=self._wherever_made(scenario.variables))
            self._runs[key] = self.runner.run(
                self._request(scenario, key[1], probes or answer_probes(self.assignment))
            )
        return self._runs[key]

    def narrowing(self, scenario: Scenario, probes: Probes) -> Iterator[RunResult]:
        """First a run of only the cells that seem to matter to these probes, then the whole.

        The short run may only confirm. Whatever it leaves in doubt is decided by the last.
        """
        yield self.run(scenario, self.essential_cells(probes), probes)
        yield self.run(scenario, probes=self.assignment.probes)

    @cached_property
    def primary(self) -> Scenario:
        """Where values are compared with the key's: public data, or a pack's practice data."""
        return self.key.varied if self.key.provisional and self.key.varied else self.key.public

    @cached_property
    def primary_run(self) -> RunResult:
        if self.key.provisional:
            scenario = self.primary.pinning(*self.original_pins)
            return self.run(scenario, probes=self.assignment.probes)
        return self.public

    @cached_property
    def given_run(self) -> RunResult:
        """The primary run with every probe, each check's `given` among them."""
        probes = self.assignment.probes
        if self.primary_run is not self.public:
            return self.primary_run
        # With no figure drawn and no runaway repeated it is quicker, but may lack a value.
        quick = self.run(self.key.public, self.affordable_cells, probes)
        alike = self.public.observations.items() <= quick.observations.items()
        return quick if alike else self._shown(probes)

    def varied_runs(self) -> Iterator[RunResult]:
        """The notebook on hidden data; the last run decides."""
        if self.key.provisional:
            yield self.primary_run
        elif self.key.varied:
            yield from self.narrowing(self.key.varied, self.subject_probes)

    @cached_property
    def subject_probes(self) -> Probes:
        return subject_probes(self.assignment, self.key.moving)

    def essential_cells(self, probes: Probes) -> Cells:
        if probes not in self._essential:
            self._essential[probes] = essential(self.affordable_cells, self.public, probes)
        return self._essential[probes]

    def reached(self, run: RunResult) -> list[str]:
        """The data that a run took in; a student's copy of a file counts as the file."""
        originals = dict(self.copies)
        return [originals.get(name, name) for name in run.reached]

    def reference(self, scenario: Scenario) -> RunResult | None:
        """The reference's run, in the student's accepted style. None in self-check."""
        return self.key.run(scenario, self.style)

    def knob_settings(self, run: RunResult, cell: int) -> list[tuple[Pin, ...]]:
        """Each setting of the knobs that was in force up to a cell, the latest first.

        A setting is the pins that turn the reference's knobs to it. Earlier ones count because a
        value may be finished from parts that were made before a knob changed.
        """
        changes = [
            (seen, knob)
            for knob in self.assignment.rubric.knobs
            for seen in run.values(Probe(knob.probe))
            if seen.cell <= cell
        ]
        pins: dict[str, Pin] = {}
        settings: dict[int, tuple[Pin, ...]] = {}
        for seen, knob in sorted(changes, key=lambda change: change[0].cell):
            pins.pop(knob.probe, None)
            changed = not agree(seen, self.original_knobs[knob.probe], EXACT)
            if changed and seen.wire and is_allowed(knob, seen.value):
                pins[knob.probe] = Pin(knob.probe, seen.wire)
            settings[seen.cell] = tuple(pins[name] for name in sorted(pins))
        return list(dict.fromkeys(reversed(settings.values()))) or [()]

    @cached_property
    def affordable_cells(self) -> Cells:
        """The code, less the statements that hit a limit: a runaway is paid for once."""
        ran = {cell.number: cell for cell in self.public.cells}
        cells = []
        for number, source in code_of(self.notebook):
            cell = ran[number]
            if cell.ending not in (Ending.OK, Ending.RAISED):
                source = before_line(source, cell.fault.line if cell.fault else None)
            if source.strip():
                cells.append((number, source))
        return tuple(cells)

    def _request(self, scenario: Scenario, cells: Cells, probes: Probes) -> RunRequest:
        given = {file.name: file for file in scenario.files}
        copies = tuple(replace(given[original], name=name) for name, original in self.copies)
        files = {file.name: file for file in scenario.files + copies + self.own_files}
        request = request_for(cells, probes, scenario)
        return replace(request, files=tuple(files.values()), limits=self.key.limits)

    def _wherever_made(self, variables: tuple[Pin, ...]) -> tuple[Pin, ...]:
        """Also pins data in each later cell that makes it again, such as a duplicated cell."""
        pins = list(variables)
        for pin in variables:
            seen = self.public.values(Probe(pin.target))
            pins += [
                replace(pin, when=again.cell) for again in seen[1:] if agree(again, seen[0], EXACT)
            ]
        return tuple(pins)
