"""The results before and after a change, and whether the record's numerals are those."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from propcache import cached_property

from autograder.grading.agreement import agree
from autograder.grading.experiment.fixed import real_values
from autograder.grading.experiment.knobs import Turn, title_of
from autograder.grading.experiment.quotes import (
    AGREES,
    Facts,
    Finding,
    Outcome,
    Tally,
    numbers_in,
    tally,
)
from autograder.grading.key import Scenario
from autograder.grading.trial import Trial
from autograder.grading.verdict import Verdict, verdict
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.records.numerals import numerals_in
from autograder.records.prediction import describes_outcome
from autograder.results import Flag, Status
from autograder.rubric.assignment import probes_of
from autograder.rubric.schema import Experiment, FigureCheck, Quantity
from autograder.runs import Observation, Probe, RunResult
from autograder.source import ancestors, data_flow, names_read
from autograder.values.forms import as_array

_MAX_PRINTED = 400
_MAX_VALUES = 6
_NUMBER = re.compile(r"(?<![\w.])\d{1,15}(?:\.\d{1,17})?(?:e[-+]?\d{1,3})?", re.ASCII)


@dataclass
class Comparison:
    """Makes only the runs that a question needs."""

    trial: Trial
    experiment: Experiment
    turns: list[Turn]
    prediction: str
    record: str

    @cached_property
    def before(self) -> Scenario:
        original = self.trial.original_knobs
        pins = [t.pin(t.old) for t in self.turns if t.old is not original[t.knob.probe]]
        return self.trial.key.public.pinning(*pins)

    @cached_property
    def after(self) -> Scenario:
        turns = sorted(self.turns, key=lambda turn: turn.knob.probe)
        return self.trial.key.public.pinning(*(turn.pin(turn.new) for turn in turns))

    @cached_property
    def expected(self) -> list[Outcome]:
        """The reference's. Empty in self-check, and for a value that the rubric forbids."""
        if not all(turn.allowed for turn in self.turns):
            return []
        before, after = self.trial.reference(self.before), self.trial.reference(self.after)
        return self._paired(before, after) if before and after else []

    @cached_property
    def own(self) -> list[Outcome]:
        """The student's. Sound code that keeps to the reference needs no further run."""
        trial = self.trial
        sound = all(v.status is Status.PASSED and not v.follows for v in self._upstream)
        # A knob that the run never turned, or that moves nothing, proves nothing by agreeing.
        turned = all(turn.new.cell for turn in self.turns)
        alike = sound and turned and self.expected and all(map(self._keeps_to, self.expected))
        # This shortcut may only confirm: a numeral is doubted only after the student's own runs.
        if alike and not self.tally(self.expected).unmatched:
            return self.expected
        old = trial.key.public.pinning(*(turn.pin(turn.old) for turn in self.turns))
        in_place = all(
            {seen.wire for seen in trial.public.values(Probe(turn.knob.probe))} == {turn.new.wire}
            for turn in self.turns
        )
        return self._paired(trial.run(old), trial.public if in_place else trial.run(self.after))

    def _keeps_to(self, expected: Outcome) -> bool:
        """The notebook made the new value from the knob, or the old one before it turned it."""
        seen = _seen(self.trial.public, expected.quantity)
        sources = ancestors(names_read(expected.quantity.probe), self._flow)
        from_knob = all(names_read(turn.knob.probe) & sources for turn in self.turns)
        if any(agree(each, expected.new, AGREES) for each in seen):
            return from_knob or not expected.changed
        was_old = any(agree(each, expected.old, AGREES) for each in seen)
        return from_knob and was_old and all(seen[-1].cell < turn.new.cell for turn in self.turns)

    @cached_property
    def _flow(self) -> dict[str, set[str]]:
        return data_flow(cell.source for cell in self.trial.notebook.code)

    def _paired(self, before: RunResult, after: RunResult) -> list[Outcome]:
        outcomes = []
        for quantity in self.experiment.results:
            old, new = _seen(before, quantity), _seen(after, quantity)
            if old and new:
                # A name may be reused, so each of its values is paired with its counterpart.
                pairs = zip(old, new, strict=True) if len(old) == len(new) else [(old[-1], new[-1])]
                outcomes += [Outcome(quantity, *pair) for pair in pairs]
        return outcomes

    @cached_property
    def _upstream(self) -> list[Verdict]:
        """The verdicts on the code that the results are made from."""
        trial = self.trial
        names = {
            name for quantity in self.experiment.results for name in names_read(quantity.probe)
        }
        sources = ancestors(names, self._flow)
        return [
            trial.verdicts[check.id]
            for check in trial.assignment.rubric.checks
            if check.id in trial.verdicts and not isinstance(check, FigureCheck)
            if any(names_read(probe.expression) & sources for probe in probes_of(check)[:1])
        ]

    def tally(self, outcomes: list[Outcome]) -> Tally:
        knobs = [number for turn in self.turns for number in turn.numbers]
        guessed = [numeral.value for numeral in numerals_in(self.prediction)]
        constants = [*_numbers_of(self.trial.assignment.starter), *guessed]
        return tally(self.record, Facts(outcomes, knobs, constants, lambda: self._printed))

    @cached_property
    def _printed(self) -> list[float]:
        """Other numbers of the notebook's: values, sizes, and what it printed."""
        trial = self.trial
        numbers: list[float] = []
        for run in filter(None, (trial.public, trial.reference(self.before))):
            for probe in (probe for probe in trial.assignment.probes if not probe.setup):
                if (seen := run.last(probe)) and (array := as_array(seen.value)) is not None:
                    numbers += [*array.shape, *numbers_in(seen.value)]
        outputs = (output for cell in trial.public.cells for output in cell.outputs)
        text = " ".join(o.data[:2000] for o in outputs if o.kind in ("stdout", "text"))
        printed = dict.fromkeys(_NUMBER.findall(text[-50_000:]))
        # Whole numbers are left out: a printed table holds most of the small ones.
        return numbers + [float(n) for n in printed if not n.isdigit()][-_MAX_PRINTED:]

    def judge(self) -> Verdict:
        found = self.tally(self.own)
        statuses = {v.status for v in self._upstream}
        pasted = any(Flag.FIXED_VALUES in v.flags for v in self._upstream)
        inert = not any(outcome.changed for outcome in self.own)
        if pasted:
            return verdict(
                Status.FAILED if inert else Status.REVIEW, Message("experiment-results-pasted")
            )
        if not self.own or (inert and statuses & {Status.MISSING, Status.ERROR}):
            return self._without_results(statuses)
        if found.finding is not Finding.REAL:
            return self._objection(found, statuses)
        if inert and any(outcome.changed for outcome in self.expected):
            return self._inert(found)
        if not found.quoted and not (found.has_real or describes_outcome(self.record)):
            return verdict(Status.REVIEW, Message("experiment-results-no-outcome"))
        if self.trial.key.provisional:
            return self._provisional(found, inert, statuses)
        return self._against_reference(found, statuses)

    def _without_results(self, statuses: set[Status]) -> Verdict:
        """Code that broke only here may have run for the student; code never written did not."""
        absent = Message("experiment-results-absent")
        if Status.ERROR not in statuses:
            return verdict(Status.FAILED, absent)
        if self.trial.key.provisional:
            return verdict(Status.DEFERRED, absent)
        if self.tally(self.expected).finding is Finding.INVENTED:
            return verdict(Status.FAILED, absent)
        return verdict(Status.REVIEW, absent, Message("experiment-teacher-decides"))

    def _objection(self, found: Tally, statuses: set[Status]) -> Verdict:
        numerals = list(found.unmatched[:8])
        reason = Message(f"experiment-results-{found.finding.name.lower()}", numerals=numerals)
        if found.finding is Finding.INVENTED:
            # The student's code may have been right when the record was written.
            if self.trial.key.provisional and statuses & {Status.FAILED, Status.ERROR}:
                return verdict(Status.DEFERRED, reason)
            if not self.expected or not self.tally(self.expected).quoted:
                return verdict(Status.FAILED, reason)
        return verdict(Status.REVIEW, reason, Message("experiment-teacher-decides"))

    def _inert(self, found: Tally) -> Verdict:
        """The knob should move something, and in this notebook does not."""
        root = self._charged()
        if root and found.has_real and self.trial.verdicts[root].mistake:
            return Verdict(Status.PASSED, (Message("experiment-results-follow"),), follows=root)
        return verdict(Status.REVIEW, Message("experiment-results-inert"))

    def _provisional(self, found: Tally, inert: bool, statuses: set[Status]) -> Verdict:
        recomputed = any(
            other.quantity is quoted.quantity and not agree(other.new, quoted.new, AGREES)
            for quoted in found.quoted
            for other in self.own
        )
        unfinished = statuses & {Status.MISSING, Status.ERROR}
        if recomputed or unfinished or (inert and statuses - {Status.PASSED}):
            return verdict(Status.DEFERRED, Message("experiment-results-deferred"))
        return _agrees(found)

    def _against_reference(self, found: Tally, statuses: set[Status]) -> Verdict:
        passed = _agrees(found)
        if not found.quoted and any(outcome.moves for outcome in self.expected):
            return self._inert(found)
        unfinished = statuses & {Status.MISSING, Status.ERROR}
        wrong = [o for o in found.quoted if self._differs(o.quantity, [o.new], after=True)]
        right = {o.quantity for o in found.quoted if o not in wrong}
        wrong = [outcome for outcome in wrong if outcome.quantity not in right]
        if not wrong:
            return passed
        if (root := self._charged()) and not unfinished:
            return replace(passed, reasons=(Message("experiment-results-follow"),), follows=root)
        for outcome in wrong:
            # A model of the student's own design never matched the reference, and need not now.
            olds = [own.old for own in self.own if own.quantity is outcome.quantity]
            if unfinished or not self._differs(outcome.quantity, olds, after=False):
                reason = Message("experiment-results-differ", what=title_of(outcome.quantity))
                return verdict(Status.REVIEW, reason, Message("experiment-teacher-decides"))
        return passed

    def _differs(self, quantity: Quantity, values: list[Observation], *, after: bool) -> bool:
        right = [o.new if after else o.old for o in self.expected if o.quantity is quantity]
        return bool(right) and not any(agree(v, r, AGREES) for v in values for r in right)

    def _charged(self) -> str | None:
        """The first check that lost points for a slip behind the results."""
        for name, earlier in self.trial.verdicts.items():
            if earlier in self._upstream and (earlier.status is Status.FAILED or earlier.follows):
                return earlier.follows or name
        return None


def _agrees(found: Tally) -> Verdict:
    """Words alone are not held against the run, and the message must not say that they were."""
    key = "experiment-results-real" if found.has_real or found.quoted else "experiment-results-told"
    return verdict(Status.PASSED, Message(key))


def _seen(run: RunResult, quantity: Quantity) -> list[Observation]:
    return real_values(run, Probe(quantity.probe))[-_MAX_VALUES:]


@lru_cache(maxsize=8)
def _numbers_of(starter: Notebook) -> tuple[float, ...]:
    code = {float(n) for cell in starter.code for n in _NUMBER.findall(cell.source)}
    return tuple(code | {f.value for cell in starter.prose for f in numerals_in(cell.source)})
