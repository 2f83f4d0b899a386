"""A notebook as a list of statements, and which of them each value is made from.

This is read from the code, so it can miss a change that is made through another name. It chooses
what to try and where to point, and a run has the last word on whether a value is right.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, groupby, permutations
from typing import Literal

from propcache import cached_property

from autograder.notebook import Notebook
from autograder.source import (
    bound_by,
    is_typed_in,
    names_bound,
    names_read,
    parse,
    parse_or_error,
    root_of,
)

_CHANGING_METHODS = re.compile(
    r"(partial_)?fit\w*|append|extend|insert|update|setdefault|add|pop|remove|clear|sort|reverse"
    r"|fill|resize|set_params|compile|train|load_state_dict|execute\w*"
)
_RANDOM_CALLS = re.compile(
    r"(?i)random|shuffle|split|sample|permutation|choice|normal|uniform|integers|rng|torch|fold"
    r"|Regressor|Classifier|KMeans"
)
_FILE_NAME = re.compile(r"[\w ./\\-]+\.[A-Za-z]\w{1,7}")
_GOES_ON = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
_RETURN = re.compile(r"\s*return\b")
_STRAY_RETURN = "'return' outside function"
_PROSE = re.compile(r"[^=(\[]*(?:[^\x00-\x7f]|\w+ \w+ \w+)[^=(\[]*")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_IMPORTS = (ast.Import, ast.ImportFrom)
_MAX_SYNTAX_ERRORS = 30

Link = tuple[str, Literal["uses", "beside"], str]
"""The first name is made from the second, or from another result of the second's statement."""


@dataclass(frozen=True)
class Step:
    """A statement at the top level of a cell. Statements that share a line are one step."""

    cell: int
    line: int
    end: int
    text: str
    """In one spelling, without comments, so that equal statements have equal text."""
    makes: frozenset[str] = field(compare=False)
    """The names that it assigns or changes, and the files that it may write."""
    reads: frozenset[str] = field(compare=False)
    nodes: tuple[ast.stmt, ...] = field(default=(), compare=False)
    error: SyntaxError | None = field(default=None, compare=False)
    """Why these lines are not Python."""

    @cached_property
    def is_definition(self) -> bool:
        nodes = [node.value if isinstance(node, ast.Assign) else node for node in self.nodes]
        return bool(nodes) and all(isinstance(node, _DEFINITIONS) for node in nodes)

    @property
    def is_import(self) -> bool:
        return bool(self.nodes) and all(isinstance(node, _IMPORTS) for node in self.nodes)

    @property
    def is_loop(self) -> bool:
        return any(isinstance(node, ast.For | ast.While) for node in self.nodes)

    @property
    def is_typed_in(self) -> bool:
        return bool(self.nodes) and all(map(is_typed_in, self.nodes))

    @cached_property
    def is_random(self) -> bool:
        """Whether it may draw random numbers."""
        calls = (node.func for node in self.walk() if isinstance(node, ast.Call))
        return any(map(_may_draw, calls))

    @cached_property
    def replaces(self) -> frozenset[str]:
        """The names whose earlier value is surely gone."""
        if self.is_definition or self.is_import:
            return self.makes
        targets = [t for n in self.nodes if isinstance(n, ast.Assign) for t in n.targets]
        parts = [part for target in targets for part in getattr(target, "elts", [target])]
        return frozenset(part.id for part in parts if isinstance(part, ast.Name))

    def walk(self) -> Iterator[ast.AST]:
        return chain.from_iterable(map(_nodes_in, self.nodes))


@lru_cache(maxsize=4096)
def _nodes_in(statement: ast.AST) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(statement))


class Flow:
    def __init__(self, notebook: Notebook) -> None:
        self.steps: list[Step] = []
        definitions: dict[str, Step] = {}
        for cell in notebook.code:
            for step in _steps(cell.number, cell.source):
                if step.is_definition:
                    definitions |= dict.fromkeys(step.makes, step)
                else:
                    step = _through_calls(step, definitions)
                self.steps.append(step)
        self._definitions = definitions
        self._position = {step: at for at, step in enumerate(self.steps)}
        self._slices: dict[tuple[frozenset[str], int], tuple[Step, ...]] = {}
        self.texts = frozenset(step.text for step in self.steps)
        self.names = frozenset(name for step in self.steps for name in step.makes)

    def in_cell(self, cell: int) -> list[Step]:
        return [step for step in self.steps if step.cell == cell]

    def at(self, cell: int, line: int) -> Step | None:
        return next((step for step in self.in_cell(cell) if line <= step.end), None)

    def position(self, step: Step) -> int:
        return self._position[step]

    def feeders(self, names: Iterable[str], last_cell: int | None = None) -> tuple[Step, ...]:
        """The steps that these names are made from, at the end or after a cell, in order."""
        count = sum(last_cell is None or step.cell <= last_cell for step in self.steps)
        return self._slice(frozenset(_with_their_uses(names, self._definitions)), count)

    def before(self, step: Step) -> tuple[Step, ...]:
        """The steps that a step's inputs are made from."""
        return self._slice(step.reads, self._position[step])

    def overwritten_by(self, step: Step) -> tuple[Step, ...]:
        """The steps that had made the values which a step replaces."""
        return self._slice(step.replaces, self._position[step])

    def after(self, steps: Iterable[Step]) -> list[Step]:
        """These steps, and all that is made from them."""
        first, found, changed = set(steps), [], set[str]()
        for step in self.steps:
            if step in first or step.reads & changed:
                found.append(step)
                changed |= step.makes
            else:
                changed -= step.replaces
        return found

    def links(self, names: Iterable[str]) -> frozenset[Link]:
        """How these names depend on each other. A loop may only watch a name, so it is left out."""
        found: set[Link] = set()
        for name, other in permutations(sorted(set(names) & self.names), 2):
            feeders = self.feeders([name])
            if any(other in s.reads for s in feeders if not s.is_loop):
                found.add((name, "uses", other))
            elif next(s for s in reversed(self.steps) if other in s.makes) in feeders:
                found.add((name, "beside", other))
        return frozenset(found)

    def _slice(self, names: frozenset[str], count: int) -> tuple[Step, ...]:
        if (names, count) not in self._slices:
            needed, found = set(names), []
            for step in reversed(self.steps[:count]):
                if step.makes & needed:
                    found.append(step)
                    needed -= step.replaces
                    needed |= set() if step.is_definition else step.reads
            self._slices[names, count] = tuple(reversed(found))
        return self._slices[names, count]


@lru_cache(maxsize=16)
def flow_of(notebook: Notebook) -> Flow:
    return Flow(notebook)


def files_named(node: ast.AST) -> frozenset[str]:
    texts = (n.value for n in _nodes_in(node) if isinstance(n, ast.Constant))
    names = (t for t in texts if isinstance(t, str) and len(t) < 200 and _FILE_NAME.fullmatch(t))
    return frozenset(re.split(r"[\\/]", name)[-1] for name in names)


@lru_cache(maxsize=4096)
def _may_draw(function: ast.expr) -> bool:
    return bool(_RANDOM_CALLS.search(ast.unparse(function)))


def _with_their_uses(names: Iterable[str], definitions: dict[str, Step]) -> set[str]:
    """A function reads its global names when it is called, not when it is defined."""
    found: set[str] = set()
    pending = set(names)
    while pending:
        found |= pending
        pending = {n for name in pending & definitions.keys() for n in definitions[name].reads}
        pending -= found
    return found


def _through_calls(step: Step, definitions: dict[str, Step]) -> Step:
    """Adds what the notebook's own functions read and change when the step calls them."""
    reads, makes = _with_their_uses(step.reads, definitions), set(step.makes)
    for call in (node for node in step.walk() if isinstance(node, ast.Call)):
        if isinstance(call.func, ast.Name) and (called := definitions.get(call.func.id)):
            changed = {name for node in called.nodes for name in _changed_in_place(node)}
            makes |= changed & called.reads
            makes |= {n for g in called.walk() if isinstance(g, ast.Global) for n in g.names}
            parameters = [node.arg for node in called.walk() if isinstance(node, ast.arg)]
            passed = zip(parameters, call.args, strict=False)
            makes |= {a.id for name, a in passed if name in changed and isinstance(a, ast.Name)}
    return replace(step, reads=frozenset(reads), makes=frozenset(makes))


def _changed_in_place(statement: ast.AST) -> Iterator[str]:
    for node in _nodes_in(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield root_of(node) or ""
            case ast.AugAssign(ast.Name(name)):
                yield name
            case ast.Expr(ast.Call(ast.Attribute(_, "shuffle") | ast.Name("shuffle"), [first, *_])):
                yield root_of(first) or ""
            case ast.Call(ast.Attribute(owner, method), _, keywords):
                in_place = any(keyword.arg == "inplace" for keyword in keywords)
                if (in_place or _CHANGING_METHODS.fullmatch(method)) and root_of(owner) != "np":
                    yield root_of(owner) or ""


def _free_names(node: ast.AST) -> frozenset[str]:
    """The names that code reads from outside itself."""
    if isinstance(node, ast.Name):
        return frozenset() if isinstance(node.ctx, ast.Store) else frozenset([node.id])
    inner = frozenset().union(*map(_free_names, ast.iter_child_nodes(node)))
    if isinstance(node, ast.AugAssign):
        return inner | {root_of(node.target) or ""}
    if isinstance(node, ast.FunctionDef | ast.Lambda | ast.expr):
        scope = isinstance(node, ast.FunctionDef | ast.Lambda) or hasattr(node, "generators")
        for part in _nodes_in(node) if scope else ():
            match part:
                case ast.arg(name) | ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                    inner -= {name}
    return inner


@lru_cache(maxsize=2048)
def _steps(cell: int, source: str) -> tuple[Step, ...]:
    lines, steps = source.split("\n"), []
    for _ in range(_MAX_SYNTAX_ERRORS):
        if isinstance(tree := _tree_or_error("\n".join(lines)), ast.Module):
            break
        steps.append(broken := _broken_step(cell, lines, tree))
        lines[broken.line - 1 : broken.end] = [""] * (broken.end - broken.line + 1)
    else:
        return (Step(cell, 1, len(lines), source, names_bound(source), names_read(source)),)
    try:
        steps += [_step(cell, tuple(nodes)) for _, nodes in groupby(tree.body, lambda n: n.lineno)]
    except RecursionError:
        return (Step(cell, 1, len(lines), source, names_bound(source), names_read(source)),)
    return tuple(sorted(steps, key=lambda step: step.line))


def _tree_or_error(source: str) -> ast.Module | SyntaxError:
    """A `return` that has lost its indentation parses, and is only refused when it is compiled."""
    tree = parse_or_error(source)
    for node in tree.body if isinstance(tree, ast.Module) else ():
        if isinstance(node, ast.Return):
            return SyntaxError(_STRAY_RETURN, ("", node.lineno, 0, ""))
    return tree


def _step(cell: int, nodes: tuple[ast.stmt, ...]) -> Step:
    makes, reads, texts = set[str](), set[str](), [ast.unparse(node) for node in nodes]
    for node, text in zip(nodes, texts, strict=True):
        files = files_named(node)
        makes |= bound_by(node)
        reads |= _free_names(node) | files
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            makes.update(_changed_in_place(node))
        if isinstance(node, ast.Expr | ast.With) and "read" not in text:
            makes |= files
    text, end = "; ".join(texts), nodes[-1].end_lineno or nodes[0].lineno
    return Step(cell, nodes[0].lineno, end, text, frozenset(makes - {""}), frozenset(reads), nodes)


def _broken_step(cell: int, lines: list[str], error: SyntaxError) -> Step:
    """The statement that holds the error, or just that line if it is a sentence."""
    line = first = last = min(error.lineno or 1, len(lines))
    without = "\n".join([*lines[: line - 1], "", *lines[line:]])
    is_sentence = _PROSE.fullmatch(lines[line - 1].strip()[:300]) and error.msg != _STRAY_RETURN
    if not (is_sentence and parse(without)):
        if "expected an indented block" in error.msg and not _GOES_ON.match(lines[line - 1]):
            first = last = max(line - 1, 1)
        while first > 1 and _GOES_ON.match(lines[first - 1]):
            first -= 1
        while last < len(lines) and _GOES_ON.match(lines[last]):
            last += 1
        if any(map(_RETURN.match, lines[first - 1 : last])):
            first = _function_cut_short(lines, first) or first
    text = "\n".join(lines[first - 1 : last])
    return Step(cell, first, last, text, names_bound(text), names_read(text), error=error)


def _function_cut_short(lines: list[str], line: int) -> int | None:
    """Where the function starts that this line would end, if it were indented.

    None if the line is just the `return`, and the function has other code. That one can still run,
    and is reported as a function with no `return`.
    """
    above = (n for n in range(line - 1, 0, -1) if not _GOES_ON.match(lines[n - 1]))
    start = next(above, line)
    if _RETURN.match(lines[line - 1]) and _has_code("\n".join(lines[start - 1 : line - 1])):
        return None
    is_next = lines[start - 1].startswith("def ") and not lines[line - 1].startswith("def ")
    return start if is_next and not any(map(_RETURN.match, lines[start : line - 1])) else None


def _has_code(function: str) -> bool:
    match parse(function):
        case ast.Module([ast.FunctionDef() as node]):
            return len(node.body) > (ast.get_docstring(node) is not None)
    return False
