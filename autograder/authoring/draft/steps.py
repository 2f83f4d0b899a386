"""A solved notebook as top-level statements, with what each was seen to do in a run."""

import ast
import doctest
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from autograder.authoring.draft.flow import data_flow
from autograder.grading.slips.edits import Change, Edit, edited
from autograder.notebook import Cell, Notebook
from autograder.runs import Probe, RunResult
from autograder.source import bound_by, read_by, root_of, statements

REPORT = Probe("_survey_report")
_START = (
    "from autograder.kernel.inside.drafting.survey import Survey as _Survey\n_Survey(globals())"
)
_SHOWS = {"print", "display", "round", "format", "float", "int", "str", "tolist", "item"}
_QUERY = re.compile(r"""(?i)\w+ = f?['"]+(?:\\n|\s)*(?:select|with)\b.*(?:\b|\\n)from\b""")
_MODULE = re.compile(r"\s*%%(?:writefile|file)\s+(?:-\w+\s+)?(\S+)\.py\b")


@dataclass(eq=False)
class Step:
    cell: int
    node: ast.stmt
    text: str
    reads: frozenset[str]
    module: str = ""
    """The module that its cell writes, if it does not run in the notebook itself."""
    subjects: list[str] = field(default_factory=list)
    """What it makes or changes: names, and `table['column']`."""
    facts: dict[str, Any] = field(default_factory=dict)
    """Whether it `draws` random numbers, `plots`, `loads` or `writes` files, and its `values`."""
    calls: list[dict[str, Any]] = field(default_factory=list)
    """For a function, the like of each call."""
    shown: set[str] = field(default_factory=set)
    """The subjects that are printed as it leaves them."""
    used: set[str] = field(default_factory=set)
    """Those that something else is made from, or that are changed further."""

    @property
    def names(self) -> set[str]:
        return {name_of(subject) for subject in self.subjects}

    @property
    def counters(self) -> set[str]:
        """The variables of its loops and `with` blocks."""
        parts = [
            node.target if isinstance(node, ast.For) else node.optional_vars
            for node in ast.walk(self.node)
            if isinstance(node, ast.For | ast.withitem) and not self.is_definition
        ]
        return {name for part in parts if part for name in bound_by(part)}

    @property
    def lines(self) -> range:
        """Counted from 0."""
        first = min(part.lineno for part in [self.node, *getattr(self.node, "decorator_list", ())])
        return range(first - 1, self.node.end_lineno or first)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @property
    def is_query(self) -> bool:
        """SQL in a text. It is code, and can be written in many ways."""
        return bool(_QUERY.match(self.text))

    @property
    def is_setting(self) -> bool:
        """A number or text written out in the code."""
        if not isinstance(self.node, ast.Assign | ast.AnnAssign) or self.node.value is None:
            return False
        parts = (ast.Constant, ast.UnaryOp, ast.USub, ast.Tuple, ast.Load)
        return all(isinstance(part, parts) for part in ast.walk(self.node.value))

    def value(self, subject: str) -> dict[str, Any]:
        """Its `kind` and `type`, and for some kinds more."""
        found: dict[str, Any] = self.facts.get("values", {}).get(name_of(subject), {})
        return found


def name_of(subject: str) -> str:
    return subject.partition("[")[0]


def module_of(cell: Cell) -> str:
    return found[1] if (found := _MODULE.match(cell.source)) else ""


def python_cells(notebook: Notebook) -> list[Cell]:
    """Not those of `%%bash`, nor of `%%writefile` unless it writes a module."""
    magic = re.compile(r"\s*%%(?!time\b|capture\b)")
    return [cell for cell in notebook.code if module_of(cell) or not magic.match(cell.source)]


def steps_of(notebook: Notebook) -> list[Step]:
    return [
        Step(cell.number, node, ast.unparse(node), _reads(node), module_of(cell))
        for cell in python_cells(notebook)
        for node in statements(cell.source)
        if not isinstance(node, ast.Pass)
    ]


def surveying(notebook: Notebook, steps: list[Step]) -> tuple[tuple[int, str], ...]:
    """The cells to run, which report after each statement and at each call of a function."""
    changes, lines = [], {cell.number: cell.source.split("\n") for cell in notebook.code}
    for number, (step, following) in enumerate(zip(steps, [*steps[1:], None], strict=False)):
        node, last = step.node, step.lines[-1] + 1
        if isinstance(node, ast.FunctionDef):
            start = node.lineno, 0
            record = f"@_survey.record({number}, {_compared(node)})\n"
            changes.append(Change(step.cell, start, start, record))
        if not step.module:
            mark = f"_survey.mark({number}, {sorted(bound_by(node))}, {sorted(step.reads)})"
            if following and following.cell == step.cell and following.node.lineno == last:
                end, mark = (last, node.end_col_offset or 0), f"; {mark}"
            else:
                end, mark = (last, len(lines[step.cell][last - 1].encode())), f"\n{mark}"
            changes.append(Change(step.cell, end, end, mark))
    marked = edited(notebook, Edit("", tuple(changes)))
    numbers = [cell.number for cell in notebook.cells]
    cells = [(min(numbers) - 1, _START)]
    for cell in marked.code:
        start_code = "" if cell.source.lstrip().startswith("%%") else "_survey.begin_cell()\n"
        cells.append((cell.number, start_code + cell.source))
    last_cells = [*_untried_calls(steps), f"{REPORT.expression} = _survey.report()"]
    return (*cells, *enumerate(last_cells, max(numbers) + 1))


def _untried_calls(steps: list[Step]) -> Iterator[str]:
    """A docstring's examples; and for a function that nothing calls, the variables that its
    parameters are named for."""
    for node in (step.node for step in steps if isinstance(step.node, ast.FunctionDef)):
        with suppress(ValueError):
            examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
            yield from (example.source for example in examples)
        if not any(node.name in s.reads for s in steps):
            required = node.args.args[: len(node.args.args) - len(node.args.defaults)]
            yield f"{node.name}({', '.join(parameter.arg for parameter in required)})"


def _compared(function: ast.FunctionDef) -> list[str]:
    """The numbers and texts, then the names."""
    comparisons = (node for node in ast.walk(function) if isinstance(node, ast.Compare))
    parts = [part for node in comparisons for part in (node.left, *node.comparators)]
    parts = [item for part in parts for item in getattr(part, "elts", [part])]
    written = [
        part
        for part in parts
        if isinstance(part, ast.Constant) or re.fullmatch(r"-[\d.]+", ast.unparse(part))
    ]
    names = [part for part in parts if isinstance(part, ast.Name)]
    return list(dict.fromkeys(map(ast.unparse, written + names)))


def read_survey(steps: list[Step], run: RunResult) -> None:
    seen = run.last(REPORT)
    report = json.loads(str(seen.value)) if seen else {"steps": {}, "calls": {}}
    makers: dict[str, Step] = {}
    for number, step in enumerate(steps):
        step.facts = report["steps"].get(str(number), {})
        step.calls = report["calls"].get(str(number), [])
        step.subjects = _subjects(step)
        for subject, maker in makers.items():
            if name_of(subject) in step.reads and (step.subjects or step.facts.get("plots")):
                maker.used.add(subject)
        for subject in _shown(step.node.value) if isinstance(step.node, ast.Expr) else ():
            if subject in makers:
                makers[subject].shown.add(subject)
        makers |= dict.fromkeys(step.subjects, step)


def _reads(node: ast.stmt) -> frozenset[str]:
    if isinstance(node, ast.FunctionDef):
        return frozenset(data_flow([ast.unparse(node)]).get(node.name, ()))
    stores = (
        isinstance(n, ast.Subscript | ast.Attribute)
        for t in getattr(node, "targets", ())
        for n in ast.walk(t)
    )
    return read_by(node.value if isinstance(node, ast.Assign) and not any(stores) else node)


def _subjects(step: Step) -> list[str]:
    match step.node:
        case ast.Assign([ast.Subscript(ast.Name(), ast.Constant(str())) as column]):
            return [ast.unparse(column)]
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
    names = bound_by(step.node) | step.facts.get("values", {}).keys()
    order = re.findall(r"\w+", step.text)
    return sorted(names, key=lambda name: (order.index(name) if name in order else 0, name))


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


def printed(node: ast.stmt) -> list[ast.expr]:
    """The expressions whose values a statement shows, without the text and rounding around them."""

    def within(part: ast.expr) -> Iterator[ast.expr]:
        match part:
            case ast.Call(
                ast.Name("print" | "display") | ast.Attribute(ast.Constant(), "format"), inner
            ):
                pass
            case ast.JoinedStr(inner) | ast.Tuple(inner):
                pass
            case ast.FormattedValue(value) | ast.BinOp(ast.Constant(str()), _, value):
                inner = [value]
            case ast.Call(ast.Name("round" | "str"), [value, *_]):
                inner = [value]
            case _:
                inner = []
                yield from [part] * (not isinstance(part, ast.Constant))
        for each in inner:
            yield from within(each)

    return list(within(node.value)) if isinstance(node, ast.Expr) else []
