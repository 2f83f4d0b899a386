"""What runs beside the notebook, in its kernel.

`warm` adapts the interpreter once, before any request is known. Each library is adapted when it is
first imported, so it makes no difference whether the template or the notebook imports it. An
`Observer` then follows one run. A process never serves a second one.

Nothing here is a guard. The notebook can undo all of it, and gains only the right to submit values.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from autograder.kernel.expressions import Compiled
from autograder.kernel.inside import datasets, figures, graders, habits, older, paths, randomness
from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import wrap
from autograder.kernel.inside.probes import Probes
from autograder.kernel.inside.statements import Statements
from autograder.runs import Event, Observation, Plot, RunRequest

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


@dataclass(frozen=True)
class Seen:
    observations: dict[str, Observation]
    plots: tuple[Plot, ...]
    events: tuple[Event, ...]
    tripped_asserts: tuple[int, ...]
    names: tuple[str, ...]
    """So far in the run, as is `reached`."""
    reached: tuple[str, ...]


@cache
def warm(shell: "InteractiveShell") -> None:
    randomness.install()
    paths.install()
    datasets.install()
    habits.install(shell)
    graders.install()
    older.install()
    figures.install(shell)


def warm_imports() -> None:
    """Fills the caches of the libraries imported so far, for every fork to share."""
    if "matplotlib.pyplot" in sys.modules:
        figures.rehearse()


class Observer:
    def __init__(
        self, shell: "InteractiveShell", request: RunRequest, probes: Sequence[Compiled]
    ) -> None:
        warm(shell)
        journal.request, journal.folder = request, Path.cwd()
        randomness.start(request.seed)
        habits.find_helpers()
        self._shell = shell
        self._sources = dict(request.cells)
        self._probes = Probes(shell, request, probes)
        self._statements = Statements(shell.user_ns, request, self._probes)
        # As one of `ast_transformers`, it would have IPython walk each whole tree once more.
        wrap(shell, "transform_ast", lambda others, tree: others(self._statements.visit(tree)))
        self._names: dict[str, None] = {}
        self._cell = 0

    def before_cell(self, number: int) -> None:
        self._cell = number
        self._probes.begin()
        self._statements.begin(number, self._sources.get(number, ""))

    def after_cell(self) -> Seen:
        plots = figures.take_plots()
        observations = self._probes.observe(self._cell, self._statements.stored)
        hidden = self._shell.user_ns_hidden
        for name, value in list(self._shell.user_ns.items()):
            if name in self._names or not isinstance(name, str) or name.startswith("_"):
                continue
            if not isinstance(value, ModuleType) and hidden.get(name, hidden) is not value:
                self._names[name] = None
        return Seen(
            observations,
            plots,
            journal.take_events(),
            tuple(sorted(self._statements.tripped)),
            tuple(self._names),
            tuple(sorted(journal.reached)),
        )
