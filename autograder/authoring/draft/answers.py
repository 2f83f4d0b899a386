"""Decides which of a solved notebook's values are answers, and which of its cells are work."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from autograder.authoring.draft.flow import ancestors, data_flow
from autograder.authoring.draft.markup import Markup
from autograder.authoring.draft.steps import Step, is_setting, name_of
from autograder.notebook import Notebook
from autograder.runs import Probe, RunResult
from autograder.source import names_read, statements
from autograder.values.forms import as_numbers
from autograder.values.model import Frame, Opaque, Value
from autograder.values.vary import is_measured

HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]*(\S.*?)[ #]*$", re.MULTILINE)
_CODE_SPAN = re.compile(r"`+([^`]+)`+|\*([A-Za-z_]\w*)(?:\(\))?\*|([A-Za-z]\w*_\w+)", re.ASCII)
_MODELLING = re.compile(r"^class |\.fit\(")
_MIN_DATA_SIZE = 4


@dataclass(frozen=True)
class Answer:
    subject: str
    step: Step


@dataclass
class Lesson:
    notebook: Notebook
    markup: Markup
    steps: list[Step]
    survey: RunResult
    """A run that observed every step's subjects."""

    def __post_init__(self) -> None:
        self.flow = data_flow(cell.source for cell in self.notebook.code)
        self.answers: list[Answer] = []
        self.work: list[Step] = []
        """The steps that are the student's to write."""
        for number, named in self._asked():
            steps = [step for step in self.steps if step.cell == number]
            if self.markup.solutions:
                self._read_marked(number, steps, named)
            else:
                self._read_unmarked(steps, named)

    @property
    def functions(self) -> set[str]:
        """Those that the student writes."""
        return {step.node.name for step in self.work if isinstance(step.node, ast.FunctionDef)}

    def value(self, subject: str, cell: int) -> Value:
        seen = [s for s in self.survey.values(Probe(subject)) if s.cell <= cell]
        return seen[-1].value if seen else None

    def _asked(self) -> Iterator[tuple[int, set[str]]]:
        """Each code cell, with the names that the latest text before it has."""
        named: set[str] = set()
        after_code = False
        for cell in self.notebook.cells:
            if cell.kind != "code":
                spans = _CODE_SPAN.findall(self.markup.starter.get(cell.number, ""))
                words = set(re.findall(r"\w+", " ".join(map("".join, spans))))
                named = words if after_code else named | words
            elif cell.number not in self.markup.tests:
                yield cell.number, named
            after_code = cell.kind == "code"

    def _read_unmarked(self, steps: list[Step], named: set[str]) -> None:
        own = [step for step in steps if step.subjects and not step.is_given]
        answers = self._choose(own, named)
        if answers or any(_MODELLING.search(s.text) or s.names & named for s in own):
            self.work += own
            self.answers += answers

    def _read_marked(self, number: int, steps: list[Step], named: set[str]) -> None:
        given = set(map(ast.unparse, statements(self.markup.starter.get(number, ""))))
        own = [step for step in steps if step.subjects and step.text not in given]
        own = own if number in self.markup.solutions else []
        tested = {
            name
            for cell in self.notebook.code
            if cell.number in self.markup.tests and cell.number > number
            for name in names_read(cell.source)
        }
        # A model has no value of its own, so it is judged by what given code gets out of it.
        models = {
            name
            for step in self.work + own
            if isinstance(step.node, ast.ClassDef | ast.Assign | ast.Expr)
            for name in step.names
            if isinstance(self.value(name, step.cell), Opaque)
        }
        judged = ancestors({name_of(answer.subject) for answer in self.answers}, self.flow)
        later = [s for s in steps if ancestors(s.reads, self.flow) & (models - judged)]
        self.work += own
        self.answers += self._choose(own, named | tested, any_will_do=True) or self._choose(
            [step for step in later if not step.is_given], named | tested
        )

    def _choose(
        self, steps: list[Step], named: set[str], any_will_do: bool = False
    ) -> list[Answer]:
        """What the text asks for; else functions, and what is printed or else left at the end."""
        last = {subject: step for step in steps for subject in step.subjects}
        found = [Answer(s, step) for s, step in last.items() if self._is_checkable(s, step)]
        asked = [a for a in found if re.findall(r"\w+", a.subject)[-1] in named]
        functions = [a for a in found if isinstance(a.step.node, ast.FunctionDef)]
        shown = [a for a in found if a.subject in a.step.shown]
        plain = [a for a in found if isinstance(a.step.node, ast.Assign)]
        left = [a for a in plain if a.subject not in a.step.used]
        chosen = asked or functions + (shown or left) or (plain if any_will_do else [])
        # A column says enough of its table, to which a student may have added others.
        tables = {name_of(a.subject) for a in chosen if "[" in a.subject}
        return [answer for answer in chosen if answer.subject not in tables]

    def _is_checkable(self, subject: str, step: Step) -> bool:
        if isinstance(step.node, ast.FunctionDef):
            return True
        if subject.startswith("_") or {"time", "datetime"} & ancestors(step.reads, self.flow):
            return False
        value = self.value(subject, step.cell)
        numbers = as_numbers(value)
        is_start = numbers is not None and re.search(r"\b(zeros|ones)(_like)?\(", step.text)
        return is_plain(value) and not (is_start and np.ptp(np.asarray(numbers)) == 0)

    def head_reused_names(self) -> None:
        """Where no heading parts two answers of one name, makes one of the text above each."""
        cells = list(self.notebook.cells)
        for first, second in combinations(self.answers, 2):
            between = cells[first.step.cell : second.step.cell]
            texts = [cell.source for cell in between if cell.kind == "markdown"]
            if first.subject != second.subject or not texts or any(map(HEADING.search, texts)):
                continue
            for answer in (first, second):
                above = [c for c in cells[: answer.step.cell] if c.kind == "markdown"]
                for cell in above[-1:]:
                    text = self.markup.starter.get(cell.number)
                    if text == cell.source and not HEADING.search(text):
                        self.markup.starter[cell.number] = text = f"#### {text.lstrip()}"
                        cells[cell.number - 1] = replace(cell, source=text)
        self.notebook = replace(self.notebook, cells=tuple(cells))

    def made_data(self, answers: list[Answer]) -> list[str]:
        """The longest columns of measurements that the notebook types in or draws."""
        needed, rows = self._behind(answers), dict[str, int]()
        for step in self.steps:
            is_given = step not in self.work and isinstance(step.node, ast.Assign)
            for name in sorted(step.names & needed) if is_given else ():
                value = self.value(name, step.cell)
                table = value.data if isinstance(value, Frame) else [value]
                columns = [c for c in map(as_numbers, table) if c is not None and c.ndim]
                columns = [c for c in columns if c.size >= _MIN_DATA_SIZE and is_measured(c)]
                if columns and not ancestors(step.reads, self.flow) & rows.keys():
                    rows[name] = len(columns[0])
        return [name for name, count in rows.items() if count == max(rows.values())]

    def knobs(self, answers: list[Answer], data: list[str]) -> dict[str, float]:
        """Numbers that are set once, and that answers depend on but the data does not."""
        sources = [s for s in self.steps if s.is_given and not is_setting(s) and s.names]
        drawn = {name for s in sources if s.names & ancestors(data, self.flow) for name in s.reads}
        drawn |= {n for s in self.steps if re.search(r"make_\w+\(|seed\(", s.text) for n in s.reads}
        made = [name for step in self.steps for name in step.names]
        values = {
            name: self.value(name, step.cell)
            for step in self.steps
            if is_setting(step) and step not in self.work
            for name in sorted(step.names & (self._behind(answers) - drawn))
            if made.count(name) == 1
        }
        return {n: v for n, v in values.items() if type(v) is int or type(v) is float}

    def _behind(self, answers: list[Answer]) -> set[str]:
        return ancestors({name_of(answer.subject) for answer in answers}, self.flow)


def is_plain(value: Value) -> bool:
    """Whether two right notebooks can give values that compare equal."""
    if isinstance(value, list | dict):
        items = list(value.values() if isinstance(value, dict) else value)
        return bool(items) and all(item is None or is_plain(item) for item in items)
    return value is not None and not isinstance(value, Opaque)
