"""Finds random seeds that come from the clock or the data, which would leave a grade to chance."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator

from autograder.flow import Flow, Step
from autograder.source import bound_by, read_by

_CLOCKS = re.compile(
    r"(time|perf_counter|monotonic|process_time)(_ns)?|(utc)?now|today|localtime|gmtime"
    r"|urandom|getpid|uuid[14]|token_\w+|randbits|randbelow|getrandom|SystemRandom"
)
_TAKES_A_SEED = re.compile(r"\w*seed|default_rng|RandomState|Random|SeedSequence|PCG64|MT19937")


def seeds_from_the_clock(flow: Flow) -> Iterator[tuple[int, ast.expr]]:
    if any(_CLOCKS.search(step.text) for step in flow.steps):
        yield from _seeds(flow, _reads_a_clock)


def computed_seeds(flow: Flow) -> list[ast.expr]:
    """Those that are more than arithmetic on typed-in numbers, and so may depend on the data."""
    return [seed for _, seed in _seeds(flow, _is_computed)]


def _is_computed(node: ast.AST) -> bool:
    parts = [part for part in ast.walk(node) if isinstance(part, ast.Call | ast.Subscript)]
    makes_a_generator = (
        isinstance(p, ast.Call) and _TAKES_A_SEED.fullmatch(_name_of(p)) for p in parts
    )
    return bool(parts) and not any(makes_a_generator)


def _seeds(flow: Flow, is_source: Callable[[ast.AST], bool]) -> Iterator[tuple[int, ast.expr]]:
    """Each cell and expression: a seed itself, or what is assigned to a name used as one."""
    nodes = [(step.cell, node) for step in flow.steps for node in step.walk()]
    seeds = [(cell, seed) for cell, node in nodes for seed in _seeds_in(node)]
    seeds += _passed_on(nodes)
    names = {seed.id for _, seed in seeds if isinstance(seed, ast.Name)}
    timed: set[str] = set()

    def is_timed(value: ast.AST) -> bool:
        return is_source(value) or bool(read_by(value) & timed)

    for cell, node in nodes:
        match node:
            case ast.alias(name, str(alias)) if _CLOCKS.fullmatch(name) and name != "time":
                timed.add(alias)
            case ast.FunctionDef(name):
                returns = (inner for inner in ast.walk(node) if isinstance(inner, ast.Return))
                timed |= {name} if any(map(is_source, returns)) else set()
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value) if is_timed(
                value
            ):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                timed |= {t.id for t in targets if isinstance(t, ast.Name)}
                if bound_by(node) & names:
                    yield cell, value
    yield from ((c, seed) for c, seed in seeds if not isinstance(seed, ast.Name) and is_timed(seed))


def _passed_on(nodes: list[tuple[int, ast.AST]]) -> Iterator[tuple[int, ast.expr]]:
    """What the notebook gives its own functions, and they use as a seed."""
    functions = {node.name: node for _, node in nodes if isinstance(node, ast.FunctionDef)}
    for cell, node in nodes:
        match node:
            case ast.Call(ast.Name(name), arguments) if function := functions.get(name):
                used = {ast.unparse(s) for inner in ast.walk(function) for s in _seeds_in(inner)}
                for parameter, argument in zip(function.args.args, arguments, strict=False):
                    if parameter.arg in used and not isinstance(argument, ast.Starred):
                        yield cell, argument


def read_a_clock(steps: Iterable[Step]) -> bool:
    """Or another source of chance that no seed governs."""
    return any(_reads_a_clock(node) for step in steps for node in step.nodes)


def _seeds_in(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.Call):
        yield from (k.value for k in node.keywords if k.arg in ("random_state", "seed"))
        yield from node.args[:1] if _TAKES_A_SEED.fullmatch(_name_of(node)) else ()


def _reads_a_clock(node: ast.AST) -> bool:
    calls = (inner for inner in ast.walk(node) if isinstance(inner, ast.Call))
    return any(map(_is_a_clock, calls))


def _is_a_clock(call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(ast.Name("time"), "strftime"):
            return True
    return bool(_CLOCKS.fullmatch(_name_of(call)))


def _name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))
