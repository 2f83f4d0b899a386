"""What a kind of check must have, and the evidence that it may read."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from propcache import cached_property
from pydantic import NonNegativeFloat

from autograder.checks.agreement import agree
from autograder.checks.finding import Cause, Finding, Variant
from autograder.flow import Flow, Link
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.runs import File, Observation, Pin, Probe, RunRequest, RunResult, Scenario
from autograder.source import notebook_names
from autograder.tables import Experiment, Id, Knob, Table, Text
from autograder.values.compare import Rule

T = TypeVar("T")
DEFAULT_RULE = Rule(rtol=1e-4, atol=1e-6)


class Check(Table):
    """A subclass has a `kind`, its own rubric keys, `probes` and `judge`. The rest is optional."""

    id: Id
    title: Text = Text()
    points: NonNegativeFloat
    hint: Text = Text()
    """Shown when points are lost."""

    manual: ClassVar[bool] = False
    """Only a person can mark it."""
    on_code: ClassVar[bool] = True
    """It is about what the code did, and not about what the student wrote."""
    can_follow: ClassVar[bool] = True
    """It keeps its points if it fails only through a slip that another check was charged for."""
    proves_values: ClassVar[bool] = False
    """If it passes, the code that its subject is made from is right."""
    reads_outputs: ClassVar[bool] = False
    """It needs the outputs or the figures of the public run."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "kind" not in cls.model_fields or inspect.isabstract(cls):
            raise TypeError(f"{cls.__name__} needs a `kind`, `probes` and `judge`")

    @property
    @abstractmethod
    def probes(self) -> dict[str, Probe]:
        """What is observed in a student's notebook, by name. `subject` is the answer itself."""

    @abstractmethod
    def judge(self, evidence: "Evidence") -> Finding: ...

    @property
    def subject(self) -> Probe | None:
        return self.probes.get("subject")

    @property
    def answer_probes(self) -> tuple[Probe, ...]:
        """What `Evidence.answers` gives the solution's values of."""
        return (self.subject,) if self.subject else ()

    @property
    def private_probes(self) -> tuple[Probe, ...]:
        """What is observed in the solution alone."""
        return ()

    @property
    def private_files(self) -> tuple[str, ...]:
        """The files of the reference folder that it reads."""
        return ()

    @property
    def rule(self) -> Rule:
        """When two of its values count as the same."""
        return DEFAULT_RULE

    @property
    def should_move(self) -> bool:
        """Whether its subject depends on the data, so that hidden data has to change it."""
        return False

    @property
    def headings(self) -> tuple[str, ...]:
        """Spellings of the heading under which its subject has to be assigned."""
        return ()

    @property
    def guidance(self) -> Text:
        """Shown to the teacher while marking."""
        return Text()

    def problems(self, lesson: "Lesson") -> Iterable[Message]:
        """What is wrong with its keys, taken together."""
        return ()

    def misfits(self, solution: RunResult, reference_folder: Path) -> Iterable[Message]:
        """What is wrong with it, given the solution's run."""
        return ()

    def shows(self, mistake: str, evidence: "Evidence", *, charged: bool = False) -> bool:
        """Whether a known mistake is why it fails.

        Answers to an open task differ, so a mistake that was `charged` only has to be enough to
        fail it, provided that the student's answer is computed and merely wrong. To be named here
        first, the mistake has to give the student's very values.
        """
        if not self.answer_probes:
            return False
        if charged:
            last = evidence.values(self, evidence.public)[-1:]
            if any(evidence.is_typed_in(self, seen) for seen in last):
                return False
            return evidence.breaks(mistake, self) and self.judge(evidence).cause is Cause.WRONG
        for data in filter(None, (evidence.public_data, evidence.hidden_data)):
            if answers := evidence.answers(self, data, (mistake,)):
                run = evidence.run(data.pinning(*evidence.original_pins))
                pairs = zip(map(run.last, self.answer_probes), answers, strict=False)
                alike = all(seen and agree(seen, answer, self.rule) for seen, answer in pairs)
                return alike and evidence.breaks(mistake, self)
        return False


@dataclass(frozen=True, eq=False)
class Lesson:
    """The public half of an assignment, as far as a check needs it."""

    starter: Notebook
    checks: Sequence[Check]
    knobs: tuple[Knob, ...]
    experiment: Experiment | None
    kept_columns: tuple[str, ...]
    files: tuple[File, ...]
    probes: tuple[Probe, ...]

    @cached_property
    def names(self) -> frozenset[str]:
        """The notebook's names that any probe uses."""
        return frozenset().union(*(notebook_names(p.expression, p.setup) for p in self.probes))


class Evidence(Protocol):
    """One student's whole runs, and the answer key. What the key cannot tell is empty or None."""

    @property
    def lesson(self) -> Lesson: ...

    @property
    def notebook(self) -> Notebook: ...

    @property
    def earlier(self) -> tuple[Notebook, ...]:
        """Earlier versions of the notebook, oldest first."""

    @property
    def own_files(self) -> tuple[File, ...]: ...

    @property
    def flow(self) -> Flow: ...

    @property
    def public_data(self) -> Scenario: ...

    @property
    def hidden_data(self) -> Scenario | None: ...

    @property
    def more_hidden_data(self) -> tuple[Scenario, ...]:
        """Further draws, for a coarse value that may come out the same twice by chance."""

    @property
    def public(self) -> RunResult:
        """The notebook on public data: the only run that a report may quote."""

    @property
    def starter_run(self) -> RunResult:
        """The untouched starter on public data."""

    @property
    def original_knobs(self) -> dict[str, Observation]:
        """By `Knob.probe`."""

    @property
    def original_pins(self) -> tuple[Pin, ...]:
        """Pins that undo the student's changes to knobs."""

    @property
    def versions(self) -> tuple[Variant, ...]:
        """The solution and its accepted alternatives."""

    @property
    def mistakes(self) -> dict[str, Text]:
        """The title of each known mistake, by id."""

    def run(self, scenario: Scenario, probes: tuple[Probe, ...] = ()) -> RunResult:
        """The whole notebook, with the rubric's probes or else with these."""

    def request(self, *, of_solution: bool = False) -> RunRequest | None:
        """The notebook on public data, unshown, for a check that adds cells of its own."""

    def run_request(self, request: RunRequest) -> RunResult: ...

    def values(self, check: Check, run: RunResult) -> list[Observation]:
        """What a run gave for the check's subject, in order, within its section."""

    def lacks_section(self, check: Check) -> bool:
        """Whether the check has a section that cannot be found in the notebook."""

    def knob_settings(self, run: RunResult, cell: int) -> list[tuple[Pin, ...]]:
        """Each setting of the knobs that was in force up to a cell, the latest first."""

    def is_typed_in(self, check: Check, seen: Observation) -> bool: ...

    def has_written_in(self, check: Check, seen: Observation, knobs: tuple[Pin, ...]) -> bool:
        """Whether the code behind a value reads one of these knobs, or spells out its setting."""

    def comes_by_chance(self, check: Check, seen: Observation) -> bool:
        """Whether a value is another on the same data, as one made from the clock is."""

    def with_seeds_held(self, check: Check, seen: Observation) -> "Evidence":
        """Runs in which the seeds behind a value are the same whatever the data."""

    def failed_before(self, probes: Iterable[Probe]) -> bool:
        """Whether code that these values are made from was written, but did not run to its end."""

    def read_hidden_data(self, run: RunResult) -> bool:
        """Whether a run took in any of the data that differs from the public data."""

    def files_read(self, run: RunResult) -> set[str]:
        """A student's copy of one of the assignment's files counts as that file."""

    def with_file(self, name: str, content: bytes) -> Scenario:
        """The public data, with one file replaced."""

    def remembered(self, compute: "Callable[[Evidence], T]") -> T:
        """Works something out once, for several checks."""

    def answers(
        self, check: Check, scenario: Scenario, variant: Variant = ()
    ) -> tuple[Observation, ...]:
        """The solution's values of `Check.answer_probes`."""

    def moves(self, check: Check) -> bool:
        """Whether the right answer on hidden data is another than on public data."""

    def breaks(self, mistake: str, check: Check) -> bool:
        """Whether the solution with that mistake fails the check."""

    def solution_run(
        self, scenario: Scenario, variant: Variant = (), probes: tuple[Probe, ...] = ()
    ) -> RunResult | None: ...

    def solution_links(self, check: Check) -> frozenset[Link] | None:
        """How the names in the check's probes depend on each other in the solution."""

    @property
    def solution(self) -> Notebook | None: ...

    def private_file(self, name: str) -> Path | None: ...

    def private_files_in(self, folder: str) -> tuple[File, ...]:
        """Named as from within that folder of the reference's."""
