"""What a student's runs and the solution's have in common."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from autograder.flow import files_named
from autograder.kernel.protocol import TOO_LARGE
from autograder.notebook import Notebook
from autograder.runs import Cells, Probe, Runner, RunRequest, RunResult, Scenario
from autograder.source import expression_tree, notebook_names


def code_of(notebook: Notebook) -> Cells:
    return tuple((cell.number, cell.source) for cell in notebook.code)


def names_in(probes: Iterable[Probe]) -> frozenset[str]:
    """The notebook's variables and files that these probes read."""
    return frozenset().union(*map(_names_in, probes))


@lru_cache(maxsize=2048)
def _names_in(probe: Probe) -> frozenset[str]:
    files = files_named(expression_tree(probe.expression))
    return notebook_names(probe.expression, probe.setup) | files


def request_for(cells: Cells, probes: tuple[Probe, ...], scenario: Scenario) -> RunRequest:
    return RunRequest(
        cells,
        probes,
        scenario.files,
        scenario.variables + scenario.pins,
        scenario.variation,
        scenario.seed,
        input_seed=scenario.input_seed,
    )


def run_in_full(runner: Runner, request: RunRequest) -> RunResult:
    """Runs again for each last value that did not fit, as earlier versions had used up the room."""
    result = runner.run(request)
    dropped = {
        probe: probe._replace(after=(last.cell, 0))
        for probe in request.probes
        if not probe.after and (last := result.last(probe)) and last.wire == TOO_LARGE
    }
    if not dropped:
        return result
    again = runner.run(replace(request, probes=tuple(dropped.values()), shown=False))
    observations = dict(result.observations)
    for probe, once in dropped.items():
        if last := again.last(once):
            seen = observations[probe.key]
            observations[probe.key] = tuple(last if s.cell == last.cell else s for s in seen)
    return replace(result, observations=observations)
