"""A knob that went from one value to another."""

import re
from dataclasses import dataclass

from propcache import cached_property

from autograder.checks.experiment.facts import Setting, numbers_in
from autograder.messages import Translatable
from autograder.records.numerals import Spellings
from autograder.records.text import fold
from autograder.runs import Observation, Pin
from autograder.tables import Knob, Quantity, Text
from autograder.values.forms import preview
from autograder.values.model import Value

NO_LIMIT = re.compile(
    r"(?<![a-z])(?:none(?! of)|unlimited|unrestricted|no (?:\w{1,9} )?limit)"
    r"|[不无]限|不设|没有?限制"
)
_STAND_INS = 7e17, 9e17


def title_of(thing: Knob | Quantity) -> Translatable:
    return thing.title if thing.title.text("en") else Text(en=f"`{thing.probe}`")


def _spelling(value: Value) -> str:
    """The pattern of a value that is a word."""
    if value is None:
        return NO_LIMIT.pattern
    word = fold(str(value)) if isinstance(value, str | bool) else ""
    return rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word[:1].isalpha() else ""


@dataclass(frozen=True)
class Turn:
    knob: Knob
    old: Observation
    new: Observation

    @cached_property
    def changes(self) -> list[tuple[Value, Value]]:
        """Old and new: of the value, or of each item that differs in a range or the like."""
        old, new = self.old.value, self.new.value
        before, after = numbers_in(old), numbers_in(new)
        if before and len(before) == len(after) and not isinstance(old, bool):
            return [(a, b) for a, b in zip(before, after, strict=True) if a != b]
        return [(old, new)]

    @cached_property
    def spellings(self) -> Spellings:
        """Of its values that are words."""
        values = zip((self.old.value, self.new.value), _STAND_INS, strict=True)
        return tuple((word, number) for value, number in values if (word := _spelling(value)))

    @cached_property
    def ends(self) -> list[tuple[Value, Value]]:
        """The changes, with a number standing in for each word."""
        before, after = _STAND_INS
        return [
            (before if _spelling(old) else old, after if _spelling(new) else new)
            for old, new in self.changes
        ]

    @cached_property
    def numbers(self) -> list[float]:
        values = (value for value in (self.old.value, self.new.value) if not _spelling(value))
        numbers = [number for value in values for number in numbers_in(value)]
        return list(dict.fromkeys(numbers + [number for _, number in self.spellings]))

    @cached_property
    def setting(self) -> Setting:
        ends = (zip(numbers_in(old), numbers_in(new), strict=False) for old, new in self.ends)
        moves = [move for each in ends for move in each]
        titles = self.knob.title.en, self.knob.title.zh, self.knob.probe
        return Setting(self.numbers, moves, titles, self.spellings)

    @property
    def allowed(self) -> bool:
        return all(self.knob.allows(new) for _, new in self.changes)

    @property
    def words(self) -> dict[str, object]:
        """Arguments for a message."""
        old, new = preview(self.old.value), preview(self.new.value)
        return {"knob": title_of(self.knob), "old": old, "new": new}

    def pin(self, setting: Observation) -> Pin:
        return Pin(self.knob.probe, setting.wire or "")
