"""A notebook reduced to what may affect a grade: the kind and text of its cells."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Cell:
    number: int
    """Its place among all the notebook's cells, from 1. Every "cell N" in the product is this."""
    kind: Literal["code", "markdown", "raw"]
    source: str
    saved_text: str = ""
    """The start of its saved text output. A hint for the teacher; never affects a score."""
    saved: Literal["not run", "ok", "raised"] = "not run"
    """How it ended in the notebook's own saved run. May lead to a review; never earns a point."""
    pictures: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)
    """Pasted into a Markdown cell: each one's name, and its `data:` address. Only ever shown."""


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    python_version: str = ""
    """As its metadata claims."""

    @property
    def code(self) -> tuple[Cell, ...]:
        return tuple(cell for cell in self.cells if cell.kind == "code" and cell.source.strip())

    @property
    def prose(self) -> tuple[Cell, ...]:
        return tuple(cell for cell in self.cells if cell.kind != "code")
