"""Where the right answers come from."""

from pathlib import Path
from typing import Protocol

from autograder.checks.base import Check
from autograder.checks.finding import Variant
from autograder.flow import Link
from autograder.grading.solution import Solution
from autograder.runs import Limits, Observation, Probe, RunResult, Scenario
from autograder.tables import Text


class KnownMistake(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def title(self) -> Text: ...

    @property
    def message(self) -> Text: ...


class AnswerKey(Protocol):
    """The teacher's `Reference` when grading; a released `Pack` in self-check.

    A pack knows the answers only on its practice data, with the original knobs.
    """

    @property
    def solution(self) -> Solution | None: ...

    @property
    def public(self) -> Scenario: ...

    @property
    def varied(self) -> Scenario | None:
        """The hidden data, or a pack's practice data."""

    @property
    def more_varied(self) -> tuple[Scenario, ...]: ...

    def reshaped(self, check: Check) -> tuple[Scenario, ...]:
        """Tables of another shape, on each of which a constant answer is another, if any."""

    @property
    def limits(self) -> Limits: ...

    @property
    def original_knobs(self) -> dict[str, Observation]:
        """By `Knob.probe`."""

    @property
    def mistakes(self) -> tuple[KnownMistake, ...]: ...

    def common_mistakes(self, check: Check) -> tuple[KnownMistake, ...]:
        """Those that nobody declared, and that could be made in the code behind a check."""

    def mistake(self, name: str) -> KnownMistake | None: ...

    @property
    def alternatives(self) -> tuple[str, ...]: ...

    @property
    def upstream(self) -> dict[str, tuple[str, ...]]:
        """For each check, the others whose subject its own is made from in the solution."""

    @property
    def links(self) -> dict[str, frozenset[Link]]:
        """For each check, how the names in its subject depend on each other in the solution."""

    @property
    def parameters(self) -> dict[str, tuple[str, ...]]:
        """Of each function of the solution's that a probe calls."""

    @property
    def moving(self) -> frozenset[str]:
        """The checks whose right answer differs between `public` and `varied`."""

    def run(
        self, scenario: Scenario, variant: Variant = (), probes: tuple[Probe, ...] = ()
    ) -> RunResult | None:
        """The solution's run, shared by the class."""

    def answers(
        self, check: Check, scenario: Scenario, variant: Variant = ()
    ) -> tuple[Observation, ...]:
        """The solution's values of `Check.answer_probes`; empty where they are unknown."""

    def breaks(self, mistake: str, check: Check) -> bool:
        """Whether the solution with that mistake fails a check that has no one right value."""

    def private_file(self, name: str) -> Path | None: ...
