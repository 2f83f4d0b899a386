"""Where a student's answers were found, when not under the names that the rubric uses."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from autograder.grading.fixes import Fix
from autograder.messages import Message, Translatable
from autograder.runs import INLINE, CellRun, Observation, Probe, RunResult
from autograder.source import expression_tree, notebook_names
from autograder.values.codec import encode

_NUMBER = re.compile(
    r"(?<![\w.])-?(\d{1,20})(?:\.(\d{0,20}))?(?:[eE]([-+]?\d{1,3}))?(?![\d.]*[a-df-zA-DF-Z_]\w*\()",
    re.ASCII,
)
_MAX_OUTPUT_CHARS = 50_000


@dataclass(frozen=True)
class Printed:
    """A number in a cell's output."""

    value: float
    rounding: float
    digits: int


@dataclass(frozen=True)
class Place:
    """An expression, or else some numbers in a row that a cell printed or showed."""

    cell: int
    probe: Probe | None = None
    first: int = 0
    """Which of the cell's numbers; from the end if it is negative."""
    count: int = 1
    every: int = 1
    """Takes only every second of the numbers, or every third."""
    name: str = field(default="", compare=False)
    """What the student would call it."""
    is_named: bool = field(default=False, compare=False)
    """It has the rubric's own name, as a key does, so it is surely meant as this answer."""

    @property
    def is_output(self) -> bool:
        return not self.probe or bool(self.probe.after and self.probe.setup)

    @property
    def is_inline(self) -> bool:
        return self.is_output and INLINE in self.name

    def values(self, run: RunResult) -> list[Observation]:
        if self.probe:
            return run.values(self.probe)
        outputs = (printed_in(cell) for cell in run.cells if cell.number == self.cell)
        numbers = next(outputs, ())[self.first :: self.every][: self.count]
        if len(numbers) < self.count:
            return []
        wire = encode([number.value for number in numbers] if self.count > 1 else numbers[0].value)
        return [Observation(self.cell, wire, rounding=max(number.rounding for number in numbers))]

    @property
    def words(self) -> Message:
        if not self.is_output:
            return Message("search-in-variable", name=self.name, cell=self.cell)
        if self.is_inline:
            return Message("search-in-code", cell=self.cell)
        return Message("search-in-output", cell=self.cell)


@dataclass(frozen=True, eq=False)
class Found:
    names: Mapping[str, str] = field(default_factory=dict)
    """For a name of the rubric's, the student's expression."""
    places: Mapping[str, Place] = field(default_factory=dict)
    """By check id, as are the doubts."""
    doubts: Mapping[str, tuple[Translatable, ...]] = field(default_factory=dict)
    """Why the teacher has to decide."""
    repairs: Mapping[str, tuple[Fix, ...]] = field(default_factory=dict)
    """What had to be put right, in a step that no check covers, for the answer to be found."""

    def translated(self, probe: Probe) -> Probe:
        return renamed(probe, self.names)

    @property
    def aliases(self) -> dict[str, str]:
        """Those of `names` that are just another name."""
        return {name: other for name, other in self.names.items() if other.isidentifier()}


def renamed(probe: Probe, names: Mapping[str, str]) -> Probe:
    used = notebook_names(probe.expression, probe.setup) & names.keys() if names else None
    return _renamed(probe, tuple((name, names[name]) for name in sorted(used))) if used else probe


@lru_cache(maxsize=4096)
def _renamed(probe: Probe, pairs: tuple[tuple[str, str], ...]) -> Probe:
    names = dict(pairs)

    class Rename(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return expression_tree(names[node.id]).body if node.id in names else node

    tree = Rename().visit(expression_tree(probe.expression))
    return probe._replace(expression=ast.unparse(tree))


def printed_in(cell: CellRun) -> tuple[Printed, ...]:
    """A table is shown as HTML, and so is left out: it is no answer to any one question."""
    texts = (output.data for output in cell.outputs if output.kind in ("stdout", "text"))
    return numbers_in("\n".join(texts)[-_MAX_OUTPUT_CHARS:])


@lru_cache(maxsize=256)
def numbers_in(text: str) -> tuple[Printed, ...]:
    numbers = []
    for match in _NUMBER.finditer(text):
        whole, fraction, exponent = match[1], match[2] or "", min(int(match[3] or 0), 300)
        rounding = 0.5 * 10.0 ** (exponent - len(fraction)) if fraction or match[3] else 0
        numbers.append(Printed(float(match[0]), rounding, len((whole + fraction).lstrip("0"))))
    return tuple(numbers)
