"""A solved notebook as a sequence of top-level statements, and what each is for."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.authoring.draft.flow import data_flow
from autograder.notebook import Cell, Notebook
from autograder.source import bound_by, read_by, root_of, statements

DRAWS = re.compile(r"\b(?:random|rng|rs)\.\w+\(|\b(?:default_rng|RandomState|manual_seed)\(")
_CHORES = re.compile(r"\b(?:read_\w+|load\w*|fetch_\w+|genfromtxt|open)\(|\b(?:plt|time)\.")
_CHANGES = {"append", "extend", "update", "fit", "partial_fit", "sort", "step"}
_SHOWS = {"print", "display", "round", "format", "float", "int", "str", "tolist", "item"}


@dataclass(eq=False)
class Step:
    cell: int
    node: ast.stmt
    text: str
    reads: frozenset[str]
    subjects: list[str]
    """What it makes or changes: names, and `table['column']`."""
    is_given: bool
    """An import, a setting or the data: nothing that a student could work out."""
    shown: set[str] = field(default_factory=set)
    """The subjects that are printed as it leaves them."""
    used: set[str] = field(default_factory=set)
    """Those that something else is made from, or that are changed further."""

    @property
    def names(self) -> set[str]:
        return {name_of(subject) for subject in self.subjects}

    @property
    def lines(self) -> range:
        """Counted from 0."""
        first = min(part.lineno for part in [self.node, *getattr(self.node, "decorator_list", ())])
        return range(first - 1, self.node.end_lineno or first)


def name_of(subject: str) -> str:
    return subject.partition("[")[0]


def python_cells(notebook: Notebook) -> list[Cell]:
    """Not those of `%%bash` or `%%writefile`."""
    return [c for c in notebook.code if not re.match(r"\s*%%(?!time\b|capture\b)", c.source)]


def steps_of(notebook: Notebook) -> list[Step]:
    steps: list[Step] = []
    makers: dict[str, Step] = {}
    for cell in python_cells(notebook):
        for node in statements(cell.source):
            text, subjects = ast.unparse(node), list(dict.fromkeys(_subjects(node)))
            reads = _reads(node, text)
            inputs = [maker for subject, maker in makers.items() if name_of(subject) in reads]
            step = Step(cell.number, node, text, reads, subjects, _is_given(node, text, inputs))
            for subject, maker in makers.items():
                if name_of(subject) in reads and (step.subjects or "plt." in text):
                    maker.used.add(subject)
            for subject in _shown(node.value) if isinstance(node, ast.Expr) else ():
                if subject in makers:
                    makers[subject].shown.add(subject)
            makers |= dict.fromkeys(subjects, step)
            steps.append(step)
    return steps


def _reads(node: ast.stmt, text: str) -> frozenset[str]:
    if isinstance(node, ast.FunctionDef):
        return frozenset(data_flow([text]).get(node.name, ()))
    return read_by(node.value if isinstance(node, ast.Assign) and _is_plain(node) else node)


def _is_plain(node: ast.Assign) -> bool:
    return not any(isinstance(n, ast.Subscript) for t in node.targets for n in ast.walk(t))


def _subjects(node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.Assign([ast.Subscript(ast.Name(), ast.Constant(str())) as column]):
            yield ast.unparse(column)
        case ast.FunctionDef() | ast.ClassDef():
            yield node.name
        case _:
            changed = {
                root_of(part.value.func)
                for part in ast.walk(node)
                if isinstance(part, ast.Expr) and isinstance(part.value, ast.Call)
                if isinstance(part.value.func, ast.Attribute)
                if part.value.func.attr in _CHANGES or "inplace=True" in ast.unparse(part)
            }
            names = bound_by(node) | set(filter(None, changed))
            order = re.findall(r"\w+", ast.unparse(node))
            yield from sorted(names, key=lambda name: order.index(name) if name in order else 0)


def _is_given(node: ast.stmt, text: str, inputs: list[Step]) -> bool:
    if isinstance(node, ast.FunctionDef):
        gives = any(isinstance(part, ast.Return) and part.value for part in ast.walk(node))
        loads = re.match("load|read|get|fetch", node.name) and _CHORES.search(text)
        return not gives or bool(loads or re.search(r"\bplt\.", text))
    if isinstance(node, ast.ClassDef):
        return False
    is_short = isinstance(node, ast.Assign | ast.Expr | ast.With)
    if is_short and (DRAWS.search(text) or _CHORES.search(text)):
        return True
    return all(
        isinstance(maker.node, ast.Import | ast.ImportFrom) or is_setting(maker) for maker in inputs
    ) and not (isinstance(node, ast.For | ast.While) or _is_arithmetic(node, inputs))


def _is_arithmetic(node: ast.stmt, inputs: list[Step]) -> bool:
    """A formula over settings alone, such as `area = math.pi * RADIUS**2`."""
    formula = isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp)
    return formula and any(map(is_setting, inputs)) and "'" not in ast.unparse(node)


def is_setting(step: Step) -> bool:
    """A number or text written out in the code."""
    if not isinstance(step.node, ast.Assign | ast.AnnAssign) or step.node.value is None:
        return False
    parts = (ast.Constant, ast.UnaryOp, ast.USub, ast.Tuple, ast.Load)
    return all(isinstance(part, parts) for part in ast.walk(step.node.value))


def _shown(node: ast.expr) -> Iterator[str]:
    """What an expression displays whole: `mae` in `print(f"{mae:.2f}")`, not `X` in `X.shape`."""
    parts: list[ast.expr] = []
    match node:
        case ast.Name() | ast.Subscript(ast.Name(), ast.Constant(str())):
            yield ast.unparse(node)
        case ast.Call(ast.Name(name), arguments) if name in _SHOWS:
            parts = arguments
        case ast.Call(ast.Attribute(owner, name), arguments) if name in _SHOWS | {"ravel"}:
            parts = arguments if name == "format" or root_of(owner) == "np" else [owner]
        case ast.JoinedStr(parts) | ast.Tuple(parts):
            pass
        case ast.FormattedValue(value) | ast.Starred(value) | ast.BinOp(ast.Constant(), _, value):
            parts = [value]
        case ast.BinOp(value, _, ast.Constant()) | ast.Subscript(value, ast.Constant(int())):
            parts = [value]
    for part in parts:
        yield from _shown(part)
