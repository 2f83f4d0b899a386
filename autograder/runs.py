"""The one path: a notebook under a scenario goes in, observations come out.

A request holds nothing that a student may not know, apart from the data it runs on: no expected
value, tolerance or score. A result is plain data, and all of it is a claim by untrusted code.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Protocol

from propcache import cached_property

from autograder.values.codec import LARGE_WIRE_CHARS, decode, decoded_once
from autograder.values.model import Value

Cells = tuple[tuple[int, str], ...]
"""Number and source of each code cell to run."""
INLINE = ":inline"
"""Ends the name of a place in a cell whose value is computed, but not shown."""


class Probe(NamedTuple):
    """An expression, evaluated after each cell that may have changed it, without side effects.

    `setup` makes fresh inputs in a namespace of its own, which starts with `np`, `pd` and `rng`
    (a Generator seeded by the run's seed and the setup text). The expression sees that namespace
    first, then the real builtins, then the notebook's variables.
    """

    expression: str
    setup: str = ""
    after: tuple[int, int] | None = None
    """Evaluates it only once: after this cell's statement on this line, or its end for line 0."""

    @property
    def key(self) -> str:
        text = f"{self.setup}\n{self.expression}" if self.setup else self.expression
        return f"{self.after}\n{text}" if self.after else text


@dataclass(frozen=True)
class Pin:
    """Forces `target` (a name, then any subscripts or attributes) to a value.

    It is applied straight after a statement that assigns to the target's name or into it, and takes
    the type and shape of what it replaces where it can (tuple, column vector, Series, DataFrame).
    """

    target: str
    wire: str
    when: Literal["always", "first"] | int = "always"
    """After every such statement, the first only, or those of one cell."""


@dataclass(frozen=True)
class Repair:
    """Lets the cell go on if one of its statements raises, and then puts that statement right."""

    cell: int
    line: int
    code: str = ""
    """Definitions to run in the notebook's namespace."""
    values: tuple[tuple[str, str], ...] = ()
    """Variables to set, each with what `kernel.inside.repairs.packed` made of its value."""
    keeps_random_state: bool = False
    """Undoes the statement's random draws, so that later ones are not shifted."""


@dataclass(frozen=True)
class Variation:
    """Has scikit-learn's `load_*`, `make_*` and `fetch_*` return varied data."""

    seed: int
    strength: float


@dataclass(frozen=True)
class File:
    name: str
    """Where it appears, relative to the notebook, with forward slashes."""
    source: Path
    digest: str
    is_data: bool = True
    """The assignment's own: a missing path or a URL that ends in its file name reads it."""


def placeless(files: tuple[File, ...]) -> tuple[File, ...]:
    """A file counts by content, not by where it lies."""
    return tuple(replace(file, source=Path()) for file in files)


@dataclass(frozen=True)
class Scenario:
    """The data and pinned values under which a notebook runs."""

    files: tuple[File, ...]
    seed: int = 0
    input_seed: int = 0
    variables: tuple[Pin, ...] = ()
    """Replacements for data that the notebook makes itself."""
    variation: Variation | None = None
    pins: tuple[Pin, ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.files, self.seed, self.input_seed, self.variables, self.pins))

    def pinning(self, *pins: Pin) -> "Scenario":
        """A new pin replaces an earlier one on the same target."""
        merged = {pin.target: pin for pin in self.pins + pins}
        return replace(self, pins=tuple(merged[name] for name in sorted(merged))) if pins else self


@dataclass(frozen=True)
class Limits:
    cell_cpu_s: float = 10.0
    total_cpu_s: float = 60.0
    cell_idle_s: float = 30.0
    """Wall time that one cell may spend asleep or blocked; waiting for a busy core is not idle."""
    memory_mb: int = 2048
    disk_mb: int = 512
    output_mb: int = 8
    processes: int = 64


@dataclass(frozen=True)
class RunRequest:
    cells: Cells
    probes: tuple[Probe, ...] = ()
    files: tuple[File, ...] = ()
    pins: tuple[Pin, ...] = ()
    variation: Variation | None = None
    seed: int = 0
    """Seeds probe inputs, and every source of randomness that the notebook leaves unseeded."""
    shown: bool = False
    """Keep the outputs, and record the structure of figures."""
    limits: Limits = Limits()
    shared: bool = False
    """The whole class asks for this same run, so it is worth keeping."""
    input_seed: int = 0
    """Added to `seed` for probe inputs, so that they can change while the notebook's draws stay."""
    repairs: tuple[Repair, ...] = ()
    pictures: bool = True
    """Whether a shown run draws its figures too. Without this, each is an empty picture."""


class Ending(StrEnum):
    OK = "ok"
    RAISED = "raised"
    CPU_LIMIT = "cpu_limit"
    IDLE_LIMIT = "idle_limit"
    MEMORY_LIMIT = "memory_limit"
    DISK_LIMIT = "disk_limit"
    PROCESS_LIMIT = "process_limit"
    CRASHED = "crashed"
    NOT_RUN = "not_run"
    """The notebook as a whole had used up its time."""


@dataclass(frozen=True)
class Fault:
    """An exception, in a cell or in a probe."""

    name: str
    text: str
    line: int | None = None
    """Within the cell that was running."""
    frames: tuple[tuple[int, int], ...] = ()
    """Each cell and line of the notebook that it passed through, the outermost first."""
    library_lacks: bool = False
    """The code asks a library for something that this version of it does not have."""


@dataclass(frozen=True)
class Output:
    kind: Literal["stdout", "stderr", "text", "html", "markdown", "svg", "png", "jpeg", "traceback"]
    data: str
    """Base64 for `png` and `jpeg`. A traceback is plain text, with no path of the grader's."""


MAX_POINTS = 2000


@dataclass(frozen=True)
class Trace:
    """One drawn data series, thinned evenly to `MAX_POINTS`."""

    # Training that diverged draws infinities, which the cache would otherwise store as null.
    __pydantic_config__: ClassVar = {"ser_json_inf_nan": "constants"}

    kind: Literal["line", "scatter", "bar", "other"]
    x: tuple[float, ...] = ()
    y: tuple[float, ...] = ()
    label: str = ""


@dataclass(frozen=True)
class Plot:
    """One pair of axes. A figure's own title, labels and legend count for each of its axes."""

    figure: int
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    legend: tuple[str, ...] = ()
    traces: tuple[Trace, ...] = ()


@dataclass(frozen=True)
class Event:
    """Something done on the notebook's behalf, which its report should mention."""

    kind: Literal["redirect", "install", "colab", "input", "exit", "shadow", "output_cut"]
    detail: str = ""


@dataclass(frozen=True)
class CellRun:
    number: int
    ending: Ending = Ending.OK
    fault: Fault | None = None
    cpu_s: float = 0
    outputs: tuple[Output, ...] = ()
    plots: tuple[Plot, ...] = ()
    events: tuple[Event, ...] = ()
    tripped_asserts: tuple[int, ...] = ()
    """Lines of `assert` statements outside any function that were false. The cell went on."""


@dataclass(frozen=True)
class Observation:
    """What a probe gave after a cell: a value in wire form, or else a fault.

    There is one whenever the outcome changed, or the cell assigned to a name in the expression.
    There is none while a name that the expression itself holds is undefined.
    """

    cell: int
    wire: str | None = None
    fault: Fault | None = None
    rounding: float = 0
    """How far the value may be from the one that was computed, if it was read from an output."""

    @cached_property
    def value(self) -> Value:
        if self.wire is None:
            return None
        return decoded_once(self.wire)[1] if self.is_large else decode(self.wire)

    @property
    def is_large(self) -> bool:
        return len(self.wire or "") > LARGE_WIRE_CHARS

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256((self.wire or "").encode()).digest()


@dataclass(frozen=True)
class RunResult:
    cells: tuple[CellRun, ...] = ()
    observations: dict[str, tuple[Observation, ...]] = field(default_factory=dict)
    """By `Probe.key`, in cell order."""
    names: tuple[str, ...] = ()
    """The variables that the notebook defined."""
    reached: tuple[str, ...] = ()
    """Each `File.name` that was opened, `Pin.target` applied, and loader called (`load_iris`)."""

    def values(self, probe: Probe) -> list[Observation]:
        return [seen for seen in self.observations.get(probe.key, ()) if seen.wire is not None]

    def last(self, probe: Probe) -> Observation | None:
        return next(reversed(self.values(probe)), None)


class Runner(Protocol):
    """Runs requests, from any number of threads. Raises `GraderError` for faults of its own."""

    @property
    def fingerprint(self) -> str:
        """Covers all outside a request that can change an observation."""

    def run(self, request: RunRequest) -> RunResult: ...


class Host(Runner, Protocol):
    """Where kernels really run: this machine, or a cluster."""

    sandbox: bool

    @property
    def jobs(self) -> int:
        """How many runs to ask for at once."""

    @property
    def versions(self) -> dict[str, str]: ...

    def warm(self, sources: Iterable[str]) -> None:
        """Starts what such code will need, without waiting for it."""

    def close(self) -> None: ...
