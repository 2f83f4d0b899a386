"""Finds random seeds that are read from the clock, which would leave a grade to chance."""

import ast
import re
from collections.abc import Iterable, Iterator

from autograder.flow import Flow, Step
from autograder.source import bound_by, read_by

_CLOCKS = re.compile(
    r"(time|perf_counter|monotonic|process_time)(_ns)?|(utc)?now|today"
    r"|urandom|getpid|uuid[14]|token_\w+|randbits|randbelow|getrandom|SystemRandom"
)
_TAKES_A_SEED = re.compile(r"\w*seed|default_rng|RandomState|Random|SeedSequence|PCG64|MT19937")


def seeds_from_the_clock(flow: Flow) -> Iterator[tuple[int, ast.expr]]:
    """Each cell and expression: a seed itself, or what is assigned to a name used as one."""
    nodes = [(step.cell, node) for step in flow.steps for node in step.walk()]
    assignments = [(cell, node) for cell, node in nodes if isinstance(node, ast.Assign)]
    seeds = [(cell, seed) for cell, node in nodes for seed in _seeds_in(node)]
    timed: set[str] = set()
    for _, assignment in assignments:
        if _reads_a_clock(assignment.value) or read_by(assignment.value) & timed:
            timed |= {t.id for t in assignment.targets if isinstance(t, ast.Name)}
    names = {seed.id for _, seed in seeds if isinstance(seed, ast.Name)}
    for cell, seed in seeds:
        if not isinstance(seed, ast.Name) and (_reads_a_clock(seed) or read_by(seed) & timed):
            yield cell, seed
    for cell, assignment in assignments:
        from_clock = _reads_a_clock(assignment.value) or read_by(assignment.value) & timed
        if from_clock and bound_by(assignment) & names:
            yield cell, assignment.value


def read_a_clock(steps: Iterable[Step]) -> bool:
    """Or another source of chance that no seed governs."""
    return any(_reads_a_clock(node) for step in steps for node in step.nodes)


def _seeds_in(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Call):
        yield from (k.value for k in node.keywords if k.arg in ("random_state", "seed"))
        yield from node.args[:1] if _TAKES_A_SEED.fullmatch(_name_of(node)) else ()


def _reads_a_clock(node: ast.AST) -> bool:
    calls = (inner for inner in ast.walk(node) if isinstance(inner, ast.Call))
    return any(_CLOCKS.fullmatch(_name_of(call)) for call in calls)


def _name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))
