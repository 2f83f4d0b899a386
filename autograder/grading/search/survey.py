"""One more run of the notebook, which looks at all that the student's own statements make."""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from propcache import cached_property

from autograder.checks.value import ValueCheck
from autograder.flow import Step, flow_of
from autograder.grading.fixes import Fix
from autograder.grading.found import Place
from autograder.grading.observed import Observed
from autograder.runs import Observation, Probe, RunResult, Scenario
from autograder.source import notebook_names, parse
from autograder.values.codec import encode
from autograder.values.forms import as_array, rows_of
from autograder.values.model import Scalar, Sparse, Value

_SURVEY = "from autograder.kernel.inside.survey import"
_SHOWN = f"{_SURVEY} last_shown\nshown = last_shown()"
_SITE = re.compile(r"shown\['(\d{1,9}):(\d{1,9}):")
_READ_OFF = re.compile(r"\b(ravel|len|count_nonzero|transpose|select_dtypes)\(")
MAX_PARTS = 10
_MAX_VARIABLES = 1000
_MAX_PATH_CHARS = 200


class Form(NamedTuple):
    type_name: str
    shape: tuple[int, ...]


class Held(NamedTuple):
    """A value, and where it is."""

    place: Place
    seen: Observation
    variable: str
    is_read_off: bool = False
    """It is a part or a count of a table that is shown, or that table turned over."""
    is_given: bool = False
    """The starter shows it, perhaps as a library's result for the student to compare with."""


@dataclass(frozen=True, eq=False)
class Survey:
    observed: Observed
    data: Scenario
    """That on which the key knows the answers."""
    sizes: frozenset[int]
    calls: tuple[tuple[ValueCheck, ast.Call], ...]
    """How the rubric calls the functions that are looked for."""

    @cached_property
    def own_steps(self) -> list[Step]:
        return written_by_student(self.observed)

    @cached_property
    def functions(self) -> dict[str, ast.arguments]:
        """The student's own, each with the parameters of its last definition."""
        found: dict[str, ast.arguments] = {}
        for step in (step for step in self.own_steps if step.is_definition):
            node = getattr(step.nodes[-1], "value", step.nodes[-1])
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                found |= dict.fromkeys(step.makes, node.args)
        return found

    @cached_property
    def iterators(self) -> list[str]:
        """The variables that are made by a generator expression or function, or as one is."""
        steps = (s for s in self.own_steps if s.is_definition)
        lazy = {"map", "filter", "zip", "iter"}.union(
            *(s.makes for s in steps if any(isinstance(n, ast.Yield) for n in s.walk()))
        )
        found = []
        for step in self.own_steps:
            match step.nodes:
                case [ast.Assign([ast.Name(name)], ast.GeneratorExp())]:
                    found.append(name)
                case [ast.Assign([ast.Name(name)], ast.Call(ast.Name(maker)))] if maker in lazy:
                    found.append(name)
        return [name for name in found if name not in self.observed.lesson.names][:MAX_PARTS]

    @cached_property
    def _lookups(self) -> dict[Probe, tuple[int, str]]:
        steps = (step for step in self.own_steps if not step.is_definition)
        made = ((step.cell, name) for step in steps for name in sorted(step.makes))
        names = [
            (c, n)
            for c, n in dict.fromkeys(made)
            if n.isidentifier() and n not in ("np", "pd", "rng", "places")
        ]
        sizes = tuple(sorted(self.sizes))
        return {
            Probe(f"places({name}, {sizes})", f"{_SURVEY} places", (cell, 0)): (cell, name)
            for cell, name in names[:_MAX_VARIABLES]
        }

    @cached_property
    def _outputs(self) -> dict[Probe, int]:
        """For each cell that the student has written in."""
        sizes, setup = tuple(sorted(self.sizes)), f"{_SHOWN}\n{_SURVEY} places_shown"
        cells = (step.cell for step in self.own_steps if not step.is_definition)
        return {Probe(f"places_shown(shown, {sizes})", setup, (cell, 0)): cell for cell in cells}

    @cached_property
    def _first_calls(self) -> Probe:
        last_cell = self.observed.notebook.code[-1].number
        return Probe("first_calls()", f"{_SURVEY} first_calls", (last_cell, 0))

    def _arguments(self, check: ValueCheck, call: ast.Call) -> Probe:
        forms = ", ".join(f"form_of({ast.unparse(argument)})" for argument in call.args)
        return Probe(f"[{forms}]", f"{check.setup}\n{_SURVEY} form_of", self._first_calls.after)

    @cached_property
    def run(self) -> RunResult:
        record = f"{_SURVEY} recording as __recording\n{{0}} = __recording({{0}})"
        fixes = tuple(
            Fix(step, code=record.format(name))
            for step in self.own_steps
            for name in step.makes & self.functions.keys()
            if self.calls and step.is_definition
        )
        arguments = (self._arguments(check, call) for check, call in self.calls)
        probes = (*self._lookups, *self._outputs, self._first_calls, *arguments)
        observed = self.observed
        pins = observed.pins if self.data == observed.public_data else observed.original_pins
        watching = replace(observed, fixes=(*observed.fixes, *fixes), pins=pins)
        return watching.run_request(replace(watching.request_for(self.data, probes), shown=True))

    @cached_property
    def held(self) -> list[Held]:
        return [
            Held(Place(cell, Probe(path), name=path.replace(f"np.ravel({name})", name)), seen, name)
            for probe, (cell, name) in self._lookups.items()
            for path, seen in self._parts(probe, cell, name)
        ]

    @cached_property
    def shown(self) -> list[Held]:
        """The values that the student's cells print or end in, and their parts."""
        return [each for each in self._in_cells if not each.place.is_inline]

    @cached_property
    def inline(self) -> list[Held]:
        """The numbers that their statements compute only to pass them to a function."""
        return [each for each in self._in_cells if each.place.is_inline and not each.is_given]

    @cached_property
    def _in_cells(self) -> list[Held]:
        return [
            Held(place, seen, "", bool(_READ_OFF.search(path)), self._is_given(cell, path))
            for probe, cell in self._outputs.items()
            for path, seen in self._parts(probe, cell, "shown")
            for place in [Place(cell, Probe(path, _SHOWN, (cell, 0)), name=path)]
        ]

    def _is_given(self, cell: int, path: str) -> bool:
        flow, site = self.observed.flow, _SITE.search(path)
        step = flow.at(int(site[1]), int(site[2])) if site else flow.in_cell(cell)[-1]
        return step not in self.own_steps

    def _parts(self, probe: Probe, cell: int, name: str) -> Iterator[tuple[str, Observation]]:
        seen = self.run.last(probe)
        for item in seen.value if seen and isinstance(seen.value, list) else ():
            match item:
                case [str(path), value] if expression := _expression(path, name):
                    yield expression, Observation(cell, encode(value))

    @cached_property
    def variables(self) -> dict[str, int]:
        """The last cell that makes each of the student's own."""
        return {name: cell for cell, name in self._lookups.values() if name in self.run.names}

    def own_call(self, function: str) -> dict[str, Form]:
        """What the student passes to a function, by parameter; empty if they never call it."""
        seen = self.run.last(self._first_calls)
        call = seen.value.get(function) if seen and isinstance(seen.value, dict) else None
        return (
            {str(name): _form(form) for name, form in call.items()}
            if isinstance(call, dict)
            else {}
        )

    def rubric_call(self, check: ValueCheck, call: ast.Call) -> list[Form]:
        seen = self.run.last(self._arguments(check, call))
        forms = list(map(_form, seen.value)) if seen and isinstance(seen.value, list) else []
        return forms if len(forms) == len(call.args) else []


def written_by_student(observed: Observed) -> list[Step]:
    """Their own statements, and those of the starter's that they have used once more."""
    steps, given = observed.flow.steps, flow_of(observed.lesson.starter).steps
    more = Counter(s.text for s in steps) - Counter(s.text for s in given)
    again = more.keys() & {step.text for step in given if not step.is_import}
    return [step for step in steps if observed.is_own(step) or step.text in again]


def sizes_of(value: Value) -> set[int]:
    """What `kernel.inside.survey` may count for a value that is equal to this one."""
    if isinstance(value, dict):
        return {len(value)}
    if isinstance(value, Sparse):
        return {math.prod(value.shape)}
    array, rows = as_array(value), rows_of(value)
    return {1 if array is None else array.size, 1 if rows is None else len(rows)}


def parts_of(value: Value) -> dict[Scalar, Value]:
    """The items of a short tuple, vector or dict."""
    if isinstance(value, np.ndarray) and value.size <= MAX_PARTS:
        value = value.ravel().tolist()
    if not isinstance(value, dict | list) or not 1 < len(value) <= MAX_PARTS:
        return {}
    return value if isinstance(value, dict) else dict(enumerate(value))


def _expression(path: str, name: str) -> str | None:
    """The path is a claim by the student's kernel, so it has to be about this variable alone."""
    expression = path.replace("{}", name)
    tree = parse(expression) if len(path) < _MAX_PATH_CHARS and "\n" not in path else None
    match tree and tree.body:
        case [ast.Expr(value)] if notebook_names(ast.unparse(value)) <= {name}:
            return ast.unparse(value)
    return None


def _form(value: Value) -> Form:
    match value:
        case [str(type_name), list(shape)] if all(type(length) is int for length in shape):
            return Form(type_name, tuple(length for length in shape if isinstance(length, int)))
    return Form("", ())
