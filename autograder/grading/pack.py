"""The answer key of self-check: what a released pack knows, which is only about practice data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from propcache import cached_property
from pydantic import ValidationError

from autograder.checks.base import Check
from autograder.checks.finding import Variant
from autograder.errors import UserError
from autograder.flow import Link
from autograder.messages import Message
from autograder.results import Record
from autograder.rubric.assignment import Assignment, file_at
from autograder.runs import Limits, Observation, Pin, Probe, Scenario, Variation
from autograder.tables import Text

PACK_FOLDER = "selfcheck"
KEY_FILE = f"{PACK_FOLDER}/key.json"
PRACTICE_FOLDER = f"{PACK_FOLDER}/practice"


class PackedMistake(Record):
    id: str
    title: Text
    message: Text
    breaks: tuple[str, ...]


class PackedKey(Record):
    """`key.json`."""

    format: Literal[1] = 1
    assignment: str
    versions: dict[str, str]
    limits: Limits
    seed: int
    variables: tuple[Pin, ...]
    variation: Variation | None
    practice_files: tuple[str, ...]
    original_knobs: dict[str, Observation]
    mistakes: tuple[PackedMistake, ...]
    common_mistakes: tuple[PackedMistake, ...] = ()
    alternatives: tuple[str, ...]
    upstream: dict[str, tuple[str, ...]]
    links: dict[str, tuple[Link, ...]] = {}
    parameters: dict[str, tuple[str, ...]] = {}
    moving: tuple[str, ...]
    answers: dict[str, dict[str, tuple[Observation, ...]]]
    """On practice data: by variant (its ids, joined by spaces), then by check."""


def read_key(folder: Path) -> PackedKey:
    try:
        return PackedKey.model_validate_json((folder / KEY_FILE).read_bytes())
    except (OSError, ValidationError):
        raise UserError(Message("pack-unreadable", path=folder / KEY_FILE)) from None


@dataclass(frozen=True)
class Pack:
    assignment: Assignment
    packed: PackedKey
    solution = None
    more_varied = ()

    @cached_property
    def public(self) -> Scenario:
        return Scenario(self.assignment.files)

    @cached_property
    def varied(self) -> Scenario:
        packed, folder = self.packed, self.assignment.folder / PRACTICE_FOLDER
        files = {file.name: file for file in self.assignment.files}
        for name in packed.practice_files:
            if name not in files or not (folder / name).is_file():
                raise UserError(
                    Message("pack-incomplete", name=name, folder=self.assignment.folder)
                )
            files[name] = file_at(name, folder / name)
        return Scenario(tuple(files.values()), 0, packed.seed, packed.variables, packed.variation)

    def reshaped(self, check: Check) -> tuple[Scenario, ...]:
        return ()

    @property
    def limits(self) -> Limits:
        return self.packed.limits

    @property
    def original_knobs(self) -> dict[str, Observation]:
        return self.packed.original_knobs

    @property
    def mistakes(self) -> tuple[PackedMistake, ...]:
        return self.packed.mistakes

    @property
    def all_mistakes(self) -> tuple[PackedMistake, ...]:
        """Under the ids that results give them."""
        names = (mistake.id for mistake in (*self.packed.common_mistakes, *self.mistakes))
        return tuple(filter(None, map(self.mistake, names)))

    def common_mistakes(self, check: Check) -> tuple[PackedMistake, ...]:
        return self.packed.common_mistakes

    def mistake(self, name: str) -> PackedMistake | None:
        if common := next((m for m in self.packed.common_mistakes if m.id == name), None):
            return common.model_copy(update={"id": name.partition(".")[0]})
        return next((mistake for mistake in self.mistakes if mistake.id == name), None)

    @property
    def alternatives(self) -> tuple[str, ...]:
        return self.packed.alternatives

    @property
    def upstream(self) -> dict[str, tuple[str, ...]]:
        return self.packed.upstream

    @cached_property
    def links(self) -> dict[str, frozenset[Link]]:
        return {check: frozenset(links) for check, links in self.packed.links.items()}

    @property
    def parameters(self) -> dict[str, tuple[str, ...]]:
        return self.packed.parameters

    @cached_property
    def moving(self) -> frozenset[str]:
        return frozenset(self.packed.moving)

    def run(
        self, scenario: Scenario, variant: Variant = (), probes: tuple[Probe, ...] = ()
    ) -> None:
        return None

    def answers(
        self, check: Check, scenario: Scenario, variant: Variant = ()
    ) -> tuple[Observation, ...]:
        known = self.packed.answers.get(" ".join(variant), {}) if scenario == self.varied else {}
        return known.get(check.id, ())

    def breaks(self, mistake: str, check: Check) -> bool:
        return any(m.id == mistake and check.id in m.breaks for m in self.packed.mistakes)

    def private_file(self, name: str) -> None:
        return None
