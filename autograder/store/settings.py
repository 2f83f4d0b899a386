"""What an output folder remembers of the commands that filled it."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from autograder.errors import UserError
from autograder.files import write_atomic
from autograder.messages import Language, Message
from autograder.results import ClassResults, Record
from autograder.store.layout import Layout, digest, disk_errors


class Given(Record):
    """A file or folder that the teacher gave. The output folder keeps a copy of it."""

    label: str
    """What people call it. No two sources of a folder have the same."""
    name: str
    absolute: str
    relative: str
    """From the output folder, which still holds after the whole course is moved."""

    @classmethod
    def of(cls, path: Path, layout: Layout, label: str) -> "Given":
        absolute = relative = str(path.resolve())
        with suppress(ValueError):  # There is no way from one Windows drive to another.
            relative = os.path.relpath(absolute, layout.root.resolve())
        return cls(label=label, name=name_of(path), absolute=absolute, relative=relative)

    def places(self, layout: Layout) -> tuple[Path, Path]:
        return (layout.root.resolve() / self.relative).resolve(), Path(self.absolute)

    def original(self, layout: Layout) -> Path | None:
        return next(filter(Path.exists, self.places(layout)), None)

    def kept(self, layout: Layout) -> Path:
        return layout.given / digest(self.label)[:8] / self.name


def name_of(path: Path) -> str:
    return (path.resolve() if path.is_dir() else path).name


class Settings(Record):
    format: Literal[1] = 1
    language: Language
    assignment: Given | None = None
    starter: str = ""
    """A digest by which the assignment is known under a new name."""
    sources: tuple[Given, ...] = ()
    """The downloads, in the order in which they first came."""
    rosters: dict[str, Given] = {}
    """By the label of the source that each came with, since sections have their own."""
    layouts: Given | None = None
    earlier: Given | None = None
    deadline: datetime | None = None
    late_percent_per_day: float = 0

    @classmethod
    def load(cls, layout: Layout) -> "Settings | None":
        layout.assignment()  # A newer format is refused as such, and not as damage.
        with disk_errors(layout.settings):
            try:
                return cls.model_validate_json(layout.settings.read_bytes())
            except (FileNotFoundError, NotADirectoryError):
                return None
            except ValidationError:
                raise UserError(Message("store-settings-damaged", path=layout.settings)) from None

    def save(self, layout: Layout) -> None:
        write_atomic(layout.settings, self.model_dump_json(indent=1))

    @property
    def given(self) -> list[Given]:
        others = filter(None, (self.layouts, self.earlier))
        return [*self.sources, *self.rosters.values(), *others]


def published_results(layout: Layout) -> ClassResults | None:
    try:
        return ClassResults.model_validate_json(layout.results.read_bytes())
    except (OSError, ValidationError):
        return None
