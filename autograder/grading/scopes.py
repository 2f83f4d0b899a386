"""The least that a run needs to observe and to execute. Probes cost as much as small cells do."""

from collections.abc import Iterable, Set

from autograder.rubric.assignment import Assignment, probes_of
from autograder.rubric.schema import Check, FigureCheck, LeakageCheck, ValueCheck
from autograder.runs import Probe, RunResult
from autograder.source import names_bound, names_read

Cells = tuple[tuple[int, str], ...]
Probes = tuple[Probe, ...]


def shown_probes(assignment: Assignment) -> Probes:
    """All but each `given`, which may train a model again and matters only after a slip."""
    return _without_givens(assignment, assignment.rubric.checks)


def answer_probes(assignment: Assignment) -> Probes:
    """All but those that only serve follow-through credit or a figure."""
    checks = (check for check in assignment.rubric.checks if not isinstance(check, FigureCheck))
    return _without_givens(assignment, checks)


def _without_givens(assignment: Assignment, checks: Iterable[Check]) -> Probes:
    needed = set(assignment.other_probes)
    for check in checks:
        needed.update(probes_of(check)[: 1 if isinstance(check, ValueCheck) else None])
    return tuple(probe for probe in assignment.probes if probe in needed)


def subject_probes(assignment: Assignment, moving: Set[str]) -> Probes:
    """Those whose values have to follow the data."""
    checks = (check for check in assignment.rubric.checks if check.id in moving)
    return tuple(dict.fromkeys(probe for check in checks for probe in probes_of(check)[:1]))


def leakage_probes(assignment: Assignment) -> Probes:
    checks = (check for check in assignment.rubric.checks if isinstance(check, LeakageCheck))
    return tuple(dict.fromkeys(probe for check in checks for probe in probes_of(check)))


def essential(cells: Cells, shown: RunResult, probes: Probes) -> Cells:
    """The cells up to the last that these probes saw in a shown run, less those that only drew."""
    observed = {seen.cell for probe in probes for seen in shown.observations.get(probe.key, ())}
    drew = {cell.number for cell in shown.cells if cell.plots}
    kept: list[tuple[int, str]] = []
    needed: set[str] = set()
    for number, source in reversed(cells):
        if number in observed or (kept and (number not in drew or names_bound(source) & needed)):
            kept.append((number, source))
            needed |= names_read(source)
    return tuple(reversed(kept))
