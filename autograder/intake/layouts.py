"""Reading who handed in what, and when, from the names that a platform gives to files."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.intake.late import parse_time
from autograder.messages import Message
from autograder.sheets import PARTICIPANT

_WHO_GROUPS = {"id", "name", "platform_id"}
_GROUPS = _WHO_GROUPS | {"prefix", "time", "attempt", "upload", "late", "file"}
_COPY = re.compile(r"(?:\s*[(（](\d{1,3})[)）]|[-_ ]v(\d{1,3}))(?=(\.[a-z7]\w*)*$)", re.IGNORECASE)


class Layout(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    platform: str = ""
    pattern: re.Pattern[str]
    time_format: str | None = None
    loose: bool = False
    """Students' own file names can look like this by chance."""


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    layout: tuple[Layout, ...]


@dataclass(frozen=True)
class Label:
    """What a platform says about one file or folder."""

    platform: str
    id: str = ""
    name: str = ""
    platform_id: str = ""
    email: str = ""
    prefix: str = ""
    file: str = ""
    """The name that the student gave it."""
    time: datetime | None = None
    time_text: str = ""
    attempt: int = 0
    upload: int = 0
    """The platform's number for this one file. It tells which of two downloads is the newer."""
    late: bool = False

    @property
    def who(self) -> tuple[str, ...]:
        return self.platform, self.prefix, self.id, self.name, self.platform_id


def load_layouts(extra: Path | None) -> tuple[Layout, ...]:
    """The teacher's patterns, then the built-in ones."""
    return (_read(extra) if extra else ()) + _read(Path(__file__).with_name("layouts.toml"))


def _read(path: Path) -> tuple[Layout, ...]:
    try:
        layouts = _Table.model_validate(tomllib.loads(decode_text(path.read_bytes()) or "")).layout
    except ValidationError as error:
        causes = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
        raise UserError(Message("intake-bad-layouts", file=path, cause=causes)) from error
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise UserError(Message("intake-bad-layouts", file=path, cause=error)) from error
    for number, layout in enumerate(layouts, 1):
        groups = set(layout.pattern.groupindex)
        if groups - _GROUPS or not groups & _WHO_GROUPS:
            raise UserError(
                Message("intake-layout-groups", file=path, number=number, groups=sorted(_GROUPS))
            )
    return layouts


def split_copy_number(name: str) -> tuple[str, int]:
    """`a (2).zip` and `a_v2.zip` are copy 2 of `a.zip`."""
    match = _COPY.search(name)
    if not match:
        return name, 0
    return name[: match.start()] + name[match.end() :], int(match[1] or match[2])


def match_layout(name: str, layouts: Sequence[Layout]) -> tuple[Layout, Label] | None:
    for layout in layouts:
        match = layout.pattern.fullmatch(name)
        if not (match and match.groupdict().get("file")):
            # A copy number is no part of who the student is.
            match = layout.pattern.fullmatch(split_copy_number(name)[0]) or match
        if match is None:
            continue
        groups = {key: text.strip() for key, text in match.groupdict("").items()}
        if not any(groups.get(key) for key in _WHO_GROUPS):
            continue
        time, attempt = groups.pop("time", ""), groups.pop("attempt", "")
        late, upload = bool(groups.pop("late", "")), groups.pop("upload", "")
        return layout, Label(
            layout.platform,
            time=parse_time(time, layout.time_format) if time else None,
            time_text=time,
            attempt=int(attempt) if attempt.isdecimal() else 0,
            upload=int(upload) if upload.isdecimal() else 0,
            late=late,
            **groups,
        )
    return None


def label_folder(names: Sequence[str], works: int, layouts: Sequence[Layout]) -> list[Label | None]:
    """A label for each name in a folder, of which `works` are notebooks, archives or folders."""
    matches = [match_layout(name, layouts) for name in names]
    files = Counter(match[0] for match in matches if match)
    people = Counter(layout for layout, _ in {(m[0], m[1].who) for m in matches if m})
    # Read as Canvas, `hw_1_20260001_a.ipynb` and its like would merge a class into user 1.
    # So most works must fit a loose layout, and must not all fall to a few people.
    by_chance = {
        layout
        for layout, count in files.items()
        if layout.loose and (2 * count < works or works > people[layout] ** 2)
    }
    labels = [match[1] if match and match[0] not in by_chance else None for match in matches]
    labels = _without_placeholders(labels)
    prefixes = [label.prefix.split("_") for label in labels if label and label.prefix]
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, zip(*prefixes, strict=False))))
    return [_without_prefix(label, shared) if label and label.prefix else label for label in labels]


def _without_placeholders(labels: list[Label | None]) -> list[Label | None]:
    """With blind marking, Moodle puts its word for a participant where the name would be."""
    moodle = {label.who: label.name for label in labels if label and label.platform == "Moodle"}
    is_shared = len(moodle) > 3 and len(set(moodle.values())) == 1
    return [
        replace(label, name="")
        if label
        and label.who in moodle
        and label.platform_id
        and (is_shared or PARTICIPANT.fullmatch(label.name))
        else label
        for label in labels
    ]


def _without_prefix(label: Label, shared_words: int) -> Label:
    """What not everyone has in their prefix is the start of an id with underscores."""
    words = [*label.prefix.split("_"), label.id]
    return replace(label, prefix="_".join(words[:shared_words]), id="_".join(words[shared_words:]))
