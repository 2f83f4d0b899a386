"""The results before and after a change, and whether the record's numbers are those."""

from dataclasses import dataclass, replace
from functools import lru_cache

from propcache import cached_property

from autograder.checks.agreement import agree
from autograder.checks.base import Evidence
from autograder.checks.experiment.facts import AGREES, Facts, Outcome, Setting, numbers_in
from autograder.checks.experiment.fixed import real_values
from autograder.checks.experiment.knobs import Turn, title_of
from autograder.checks.experiment.printed import NUMBER, output_of, printed_decimals, printed_moves
from autograder.checks.experiment.quotes import Quoting, Tally, tally
from autograder.checks.finding import Cause, Finding, found
from autograder.flow import Flow, flow_of
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.records.numerals import numerals_in
from autograder.records.prediction import describes_outcome
from autograder.runs import Observation, Probe, RunResult, Scenario
from autograder.tables import Experiment, Quantity
from autograder.values.forms import as_array

_MAX_VALUES = 6


@dataclass
class Comparison:
    """Makes only the runs that a question needs."""

    evidence: Evidence
    experiment: Experiment
    turns: list[Turn]
    prediction: str
    record: str

    @cached_property
    def before(self) -> Scenario:
        original = self.evidence.original_knobs
        pins = [t.pin(t.old) for t in self.turns if t.old is not original[t.knob.probe]]
        return self.evidence.public_data.pinning(*pins)

    @cached_property
    def after(self) -> Scenario:
        turns = sorted(self.turns, key=lambda turn: turn.knob.probe)
        return self.evidence.public_data.pinning(*(turn.pin(turn.new) for turn in turns))

    @cached_property
    def probes(self) -> tuple[Probe, ...]:
        return tuple(Probe(quantity.probe) for quantity in self.experiment.results)

    @cached_property
    def own(self) -> list[Outcome]:
        return self._paired(*self._runs)

    @cached_property
    def _old(self) -> Scenario:
        return self.evidence.public_data.pinning(*(turn.pin(turn.old) for turn in self.turns))

    @cached_property
    def _runs(self) -> tuple[RunResult, RunResult]:
        """The student's, with the knob pinned to each of its values."""
        evidence = self.evidence
        in_place = all(
            {seen.wire for seen in evidence.public.values(Probe(turn.knob.probe))}
            == {turn.new.wire}
            for turn in self.turns
        )
        new = evidence.public if in_place else evidence.run(self.after)
        return evidence.run(self._old), new

    @cached_property
    def expected(self) -> list[Outcome]:
        """The solution's, or those of the accepted alternative that comes closest to the student's.

        Empty where the key cannot tell, and for a value that the rubric forbids.
        """
        best: list[Outcome] = []
        for version in self.evidence.versions if all(turn.allowed for turn in self.turns) else ():
            before = self.evidence.solution_run(self.before, version)
            after = self.evidence.solution_run(self.after, version)
            outcomes = self._paired(before, after) if before and after else []
            best = outcomes if not best or self._shared(outcomes) > self._shared(best) else best
            if self._shared(best) == len(self.own):
                break
        return best

    def _shared(self, outcomes: list[Outcome]) -> int:
        return sum(
            any(o.quantity is own.quantity and agree(own.new, o.new, AGREES) for o in outcomes)
            for own in self.own
        )

    def _paired(self, before: RunResult, after: RunResult) -> list[Outcome]:
        outcomes = []
        for quantity in self.experiment.results:
            old, new = _seen(before, quantity), _seen(after, quantity)
            if old and new:
                # A name may be reused, so each of its values is paired with its counterpart.
                pairs = zip(old, new, strict=True) if len(old) == len(new) else [(old[-1], new[-1])]
                outcomes += [Outcome(quantity, *pair) for pair in pairs]
        return outcomes

    def tally(self, outcomes: list[Outcome]) -> Tally:
        settings = [turn.setting for turn in self.turns]
        knobs = Setting(
            [number for setting in settings for number in setting.numbers],
            [move for setting in settings for move in setting.moves],
            [title for setting in settings for title in setting.titles],
            tuple(pair for setting in settings for pair in setting.spellings),
        )
        starter = self.evidence.lesson.starter
        facts = Facts(
            outcomes,
            knobs,
            _numbers_of(starter),
            lambda: self._printed,
            _text_of(starter),
            self._unmoved,
            self._asserts,
            lambda: self._printed_moves,
            output_of(self.evidence.public),
        )
        return tally(self.record, facts)

    @cached_property
    def _unmoved(self) -> list[Outcome]:
        turned = [turn.knob for turn in self.turns]
        others = [knob for knob in self.evidence.lesson.knobs if knob not in turned]
        quantities = [Quantity(probe=knob.probe, title=knob.title) for knob in others]
        return [
            Outcome(quantity, seen, seen)
            for quantity in (*quantities, *self.experiment.fixed)
            if (seen := self.evidence.public.last(Probe(quantity.probe)))
        ]

    @cached_property
    def _asserts(self) -> list[tuple[bool, bool]]:
        """The solution's, for a student who took out one that tripped. Empty if it cannot tell."""
        evidence = self.evidence
        given = flow_of(evidence.lesson.starter)
        if len(_asserts_in(evidence.flow)) >= len(_asserts_in(given)):
            return _tripped(evidence.flow, *self._runs)
        before, after = evidence.solution_run(self.before), evidence.solution_run(self.after)
        solution = evidence.solution
        return _tripped(flow_of(solution), before, after) if solution and before and after else []

    @cached_property
    def _printed(self) -> list[float]:
        """Other numbers of the notebook's: values, sizes, and what it printed."""
        evidence = self.evidence
        numbers: list[float] = []
        for run in filter(None, (evidence.public, evidence.solution_run(self.before))):
            for probe in (probe for probe in evidence.lesson.probes if not probe.setup):
                if (seen := run.last(probe)) and (array := as_array(seen.value)) is not None:
                    numbers += [*array.shape, *numbers_in(seen.value)]
        return numbers + printed_decimals(evidence.public)

    @cached_property
    def _printed_moves(self) -> list[tuple[float, float]]:
        """It takes two more runs, since the others keep no outputs."""
        if not (request := self.evidence.request()):
            return []
        request = replace(request, shown=True, pictures=False)
        shown = (replace(request, pins=each.pins) for each in (self._old, self.after))
        return printed_moves(*map(self.evidence.run_request, shown))

    def judge(self) -> Finding:
        told = self.tally(self.own)
        inert = not any(outcome.changed for outcome in self.own)
        broken = self.evidence.failed_before(self.probes)
        if not self.own or (inert and broken):
            return self._without_results(broken)
        is_invented = told.quoting is Quoting.INVENTED
        if inert and not is_invented and any(outcome.changed for outcome in self.expected):
            return found(Cause.NO_EFFECT, Message("experiment-results-inert"))
        if told.quoting is not Quoting.REAL:
            return self._objection(told)
        if not told.quoted and not (told.has_real or describes_outcome(self.record)):
            return found(Cause.UNCLEAR, Message("experiment-results-no-outcome"))
        if not self.expected:
            return self._on_its_own(told, inert or broken)
        return self._against_solution(told)

    def _without_results(self, broken: bool) -> Finding:
        """Code that broke only here may have run for the student; code never written did not."""
        absent = Message("experiment-results-absent")
        if not broken or (self.expected and self.tally(self.expected).quoting is Quoting.INVENTED):
            return found(Cause.WRONG, absent)
        return found(Cause.UNKNOWN, absent, Message("experiment-teacher-decides"))

    def _objection(self, told: Tally) -> Finding:
        numerals = list(told.unmatched[:8])
        reason = Message(f"experiment-results-{told.quoting.name.lower()}", numerals=numerals)
        # The student's code may have been right when the record was written.
        right = self.tally(self.expected)
        if right.quoted and right.quoting is Quoting.REAL:
            return found(Cause.UNKNOWN, Message("experiment-results-of-right-code"))
        if told.quoting is Quoting.INVENTED and not right.quoted:
            return found(Cause.WRONG, reason)
        if told.quoting is Quoting.UNCHECKED and not self._asserts:
            return found(Cause.UNKNOWN)
        return found(Cause.UNCLEAR, reason, Message("experiment-teacher-decides"))

    def _on_its_own(self, told: Tally, doubtful: bool) -> Finding:
        """With nothing to compare with, a result has to be the only one of its name."""
        recomputed = any(
            other.quantity is quoted.quantity and not agree(other.new, quoted.new, AGREES)
            for quoted in told.quoted
            for other in self.own
        )
        return found(Cause.UNKNOWN) if doubtful or recomputed else _agrees(told)

    def _against_solution(self, told: Tally) -> Finding:
        if not told.quoted and any(outcome.moves for outcome in self.expected):
            return found(Cause.NO_EFFECT, Message("experiment-results-inert"))
        wrong = [o for o in told.quoted if self._differs(o.quantity, [o.new], after=True)]
        right = {o.quantity for o in told.quoted if o not in wrong}
        for outcome in (outcome for outcome in wrong if outcome.quantity not in right):
            # A model of the student's own design never matched the solution, and need not now.
            olds = [own.old for own in self.own if own.quantity is outcome.quantity]
            if not self._differs(outcome.quantity, olds, after=False):
                reason = Message("experiment-results-differ", what=title_of(outcome.quantity))
                return found(Cause.OWN_RESULT, reason, Message("experiment-teacher-decides"))
        return _agrees(told)

    def _differs(self, quantity: Quantity, values: list[Observation], *, after: bool) -> bool:
        right = [o.new if after else o.old for o in self.expected if o.quantity is quantity]
        return bool(right) and not any(agree(v, r, AGREES) for v in values for r in right)


def _agrees(told: Tally) -> Finding:
    """Words alone are not held against the run, and the message must not say that they were."""
    key = "experiment-results-real" if told.has_real or told.quoted else "experiment-results-told"
    return found(Cause.RIGHT, Message(key))


def _asserts_in(flow: Flow) -> set[tuple[int, int]]:
    return {(step.cell, step.line) for step in flow.steps if step.text.startswith("assert ")}


def _tripped(flow: Flow, before: RunResult, after: RunResult) -> list[tuple[bool, bool]]:
    old, new = (
        {(cell.number, line) for cell in run.cells for line in cell.tripped_asserts}
        for run in (before, after)
    )
    cells = {cell for cell, _ in old | new}
    places = old | new | {place for place in _asserts_in(flow) if place[0] in cells}
    return [(place in old, place in new) for place in sorted(places)] or [(False, False)]


def _seen(run: RunResult, quantity: Quantity) -> list[Observation]:
    return real_values(run, Probe(quantity.probe))[-_MAX_VALUES:]


@lru_cache(maxsize=8)
def _numbers_of(starter: Notebook) -> tuple[float, ...]:
    code = {float(n) for cell in starter.code for n in NUMBER.findall(cell.source)}
    return tuple(code | {f.value for cell in starter.prose for f in numerals_in(cell.source)})


@lru_cache(maxsize=8)
def _text_of(starter: Notebook) -> str:
    return "\n".join(cell.source for cell in starter.cells)
