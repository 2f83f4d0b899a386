"""What intake hands to grading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from autograder.messages import Message
from autograder.results import Origin


@dataclass(frozen=True)
class Repository:
    """A student's git repository. Its content, configuration included, is untrusted."""

    path: Path
    """The folder that holds `.git`."""
    notebook: str
    """The notebook's path within it."""


@dataclass(frozen=True)
class Candidate:
    """A notebook that may be the one to grade."""

    name: str
    """Its path within the download, for people. `path` may be a meaningless name."""
    path: Path
    files: Mapping[str, Path] = field(default_factory=dict)
    """The student's own helper files, by safe POSIX path relative to the notebook."""
    repository: Repository | None = None
    earlier: tuple[Path, ...] = ()
    """Earlier versions of it that a server kept, oldest first."""


@dataclass(frozen=True)
class HandIn:
    """One student's last attempt. With no candidates and no problem, it was not submitted."""

    student: str
    name: str = ""
    file: str | None = None
    """What to call the hand-in until a candidate is chosen."""
    candidates: tuple[Candidate, ...] = ()
    origin: Origin = field(default_factory=Origin)
    problem: Message | None = None
    """Why there is nothing to grade. Never set together with candidates."""
    notes: tuple[Message, ...] = ()
    """For the teacher alone: they may name other students."""
    others: tuple["HandIn", ...] = ()
    """The student's other attempts that hold a notebook, latest first."""
    deadline: datetime | None = None
    """Their own, from the roster."""


@dataclass(frozen=True)
class Intake:
    handins: tuple[HandIn, ...]
    unmatched: tuple[Message, ...] = ()
