"""Decides which statements of a solved notebook are the student's work, and what they must give."""

import ast
import re
from dataclasses import dataclass, field
from typing import Literal

from autograder.authoring.draft.flow import ancestors, data_flow
from autograder.authoring.draft.steps import Step, name_of
from autograder.authoring.draft.wording import Task
from autograder.source import root_of

_LOADERS = re.compile(r"\b(?:load|fetch|make)_(?!pipeline|column)\w+\(")
_CLOCKS = frozenset({"time", "datetime", "timeit", "perf_counter"})


@dataclass(frozen=True)
class Answer:
    subject: str
    step: Step
    form: Literal["value", "function", "class", "model", "file", "plot", "other"]


@dataclass
class Lesson:
    steps: list[Step]
    tasks: dict[int, Task]
    """By cell."""
    given: set[str] | None
    """The statements of the starter, where markers or a handout say what that is."""
    work: list[Step] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.flow = data_flow(step.text for step in self.steps)
        for step in self.steps:
            for name in step.names:
                self.flow.setdefault(name, set()).update(step.reads)
        for number, task in self.tasks.items():
            steps = [step for step in self.steps if step.cell == number and not step.is_import]
            if self.given is None and task.provides and task != self._task_above(number):
                own = []
            elif self.given is None:
                own = [step for step in steps if self._is_work(step, steps, task)]
            else:
                own = [step for step in steps if step.text not in self.given]
            answers = self._choose(own, task)
            models = any(s.value(name).get("kind") == "model" for s in own for name in s.names)
            if (
                self.given is not None
                or answers
                or models
                or any(s.names & task.names for s in own)
            ):
                self.work += own
                self.answers += answers

    def _task_above(self, cell: int) -> Task | None:
        return self.tasks.get(max((n for n in self.tasks if n < cell), default=cell - 1))

    def before(self, step: Step) -> list[Step]:
        return self.steps[: self.steps.index(step)]

    def makers(self, step: Step) -> list[Step]:
        """For each name that it reads, the latest statement that made it."""
        latest = {name: other for other in self.before(step) for name in other.names}
        return [latest[name] for name in sorted(step.reads & latest.keys())]

    def _is_work(self, step: Step, cell: list[Step], task: Task) -> bool:
        asked = task.asks and bool(step.names & task.names)
        if step.module:
            # Beside the functions that the text names, a module may hold tools for the notebook.
            others = any(other.is_definition and other.names & task.names for other in cell)
            code = " ".join(other.text for other in self.steps if not other.module)
            is_tool = others and not asked and step.names & set(re.findall(r"\w+", code))
            return step.is_definition and not is_tool
        if step.is_query and task.asks:
            return True
        if isinstance(step.node, ast.FunctionDef):
            gives = any(
                call["result"]["kind"] != "nothing" or call["changes"] for call in step.calls
            )
            serves = any(call["plots"] or call["loads"] for call in step.calls)
            returns = any(
                isinstance(n, ast.Return | ast.Yield) and n.value for n in ast.walk(step.node)
            )
            is_wanted = re.search(r"(?i)function|函数", task.orders_for_code.text)
            is_only = sum(other.is_definition for other in cell) == 1
            return asked or bool(is_wanted and is_only) or ((gives or returns) and not serves)
        if step.facts.get("plots"):
            return task.asks_for_plot
        if step.facts.get("writes"):
            return task.asks and any(name in task.text for name in step.facts["writes"])
        if not step.subjects:
            return False
        if isinstance(step.node, ast.ClassDef) or not self._is_source(step):
            return asked or not self.is_demonstration(step, cell)
        # Data and settings are given, unless making them is all that the text asks for.
        is_input = any(
            step.names & other.reads and other.subjects for other in cell[cell.index(step) + 1 :]
        )
        is_read = step.facts.get("loads") and not step.names & task.orders.names
        is_read = is_read or "input(" in step.text
        later = (other for other in self.steps if other.cell > step.cell and other.subjects)
        is_input |= step.is_setting and any(step.names & other.reads for other in later)
        tests = (other for other in self.steps if isinstance(other.node, ast.Assert))
        is_free = task.leaves_a_choice and not any(step.names & test.reads for test in tests)
        return asked and not (is_input or is_read or is_free)

    def _is_source(self, step: Step) -> bool:
        """Whether it brings in data or a setting, and works nothing out."""
        inputs = [maker for maker in self.makers(step) if not maker.is_import]
        if any(step.value(name).get("kind") == "model" for name in step.names):
            return False
        if isinstance(step.node, ast.Assign | ast.Expr | ast.With):
            is_drawn = step.facts.get("draws") and not any(maker in self.work for maker in inputs)
            if is_drawn or step.facts.get("loads") or "input" in step.reads or step.reads & _CLOCKS:
                return True
        is_formula = (
            isinstance(getattr(step.node, "value", None), ast.BinOp) and "'" not in step.text
        )
        if isinstance(step.node, ast.For | ast.While) or (is_formula and inputs):
            return False
        return all(maker.is_setting for maker in inputs)

    def is_demonstration(self, step: Step, cell: list[Step]) -> bool:
        """A call of the student's own function or class, with nothing worked out around it."""
        if isinstance(step.node, ast.For):
            own = [maker for maker in self.makers(step) if self._is_own(maker, cell)]
            only_calls = all(isinstance(part, ast.Expr) for part in step.node.body)
            changed = step.names - step.counters
            return bool(own) and only_calls and changed <= {n for m in own for n in m.names}
        if not isinstance(step.node, ast.Assign | ast.Expr) or not isinstance(
            call := step.node.value, ast.Call
        ):
            return False
        inner: ast.expr = call
        while isinstance(inner, ast.Call | ast.Attribute):
            inner = inner.func if isinstance(inner, ast.Call) else inner.value
        maker = next((m for m in self.makers(step) if root_of(inner) in m.names), None)
        return maker is not None and _is_plain_call(call) and self._is_own(maker, cell)

    def _is_own(self, maker: Step, cell: list[Step]) -> bool:
        """Whether it is the student's definition, or gives an object of their class."""
        if maker.is_definition:
            return maker in self.work or maker in cell
        is_object = any(maker.value(name).get("kind") == "object" for name in maker.names)
        return is_object and self.is_demonstration(maker, cell)

    def _choose(self, steps: list[Step], task: Task) -> list[Answer]:
        """Definitions, and what the text names; else what is printed, or else left at the end."""
        last = {subject: step for step in steps for subject in step.subjects}
        found = [
            Answer(s, step, _form(s, step)) for s, step in last.items() if self._may_count(s, step)
        ]
        defined = [a for a in found if a.step.is_definition]
        values = [a for a in found if not a.step.is_definition and not a.step.module]
        asked = [a for a in values if re.findall(r"\w+", a.subject)[-1] in task.names]
        plain = [a for a in values if a.form == "value" and not self._is_start(a)]
        shown = [a for a in plain if a.subject in a.step.shown]
        assigned = [a for a in plain if isinstance(a.step.node, ast.Assign | ast.AnnAssign)]
        left = [a for a in assigned if a.subject not in a.step.used]
        chosen = asked or shown or left
        if not (chosen or defined) and (self.given is not None or task.asks):
            later = {
                name
                for step in self.steps
                if steps and step.cell > steps[0].cell
                for name in step.reads
            }
            made = [a for a in values if a.form in ("value", "model") and not self._is_start(a)]
            chosen = [a for a in made if name_of(a.subject) in later] or made[-1:]
        # A column says enough of its table, to which a student may have added others.
        tables = {name_of(a.subject) for a in chosen if "[" in a.subject}
        files = {
            name: step
            for step in steps
            for name in step.facts.get("writes", ())
            if not step.facts["plots"]
        }
        plots = [step for step in steps if step.facts.get("plots")]
        return [
            *defined,
            *(answer for answer in chosen if answer.subject not in tables),
            *(Answer(name, step, "file") for name, step in files.items()),
            *(
                Answer("plot", step, "plot")
                for step in plots[:1]
                if task.asks_for_plot or self.given is not None
            ),
        ]

    def _may_count(self, subject: str, step: Step) -> bool:
        is_timed = not step.is_definition and _CLOCKS & ancestors(step.reads, self.flow)
        is_means = subject.startswith("_") or subject in step.counters or step.is_query
        return not (is_means or is_timed or step.facts.get("plots"))

    def _is_start(self, answer: Answer) -> bool:
        return bool(re.search(r"= [\w.]*\b(zeros|ones|empty)(_like)?\(", answer.step.text))

    def overwriting(self, answer: Answer) -> list[Step]:
        """The steps in later cells that put another answer, or an unrelated value, in its place."""
        name = name_of(answer.subject)
        twins = [other.step for other in self.answers if other.subject == answer.subject]
        later = (step for step in self.steps if step.cell > answer.step.cell and name in step.names)
        return [s for s in later if s in twins or not (name in s.reads or s.is_import)]

    def is_covered(self, answer: Answer, checked: list[Answer]) -> bool:
        """Whether a checked answer is made from it."""
        return name_of(answer.subject) in self.behind([a for a in checked if a != answer])

    def made_data(self, answers: list[Answer]) -> list[str]:
        """The longest columns of measurements that the notebook types in or draws."""
        loads = (
            s.facts.get("loads") or _LOADERS.search(s.text)
            for s in self.steps
            if "input" not in s.reads
        )
        if any(loads):  # Hidden data varies what is loaded.
            return []
        needed, rows = self.behind(answers), dict[str, int]()
        for step in self.steps:
            is_given = step not in self.work and isinstance(step.node, ast.Assign)
            for name in sorted(step.names & needed) if is_given else ():
                sources = ancestors(step.reads, self.flow)
                is_made = any(other.names & sources for other in self.work)
                if (count := step.value(name).get("rows")) and not (
                    sources & rows.keys() or is_made
                ):
                    rows[name] = count
        return [name for name, count in rows.items() if count == max(rows.values())]

    def knobs(self, answers: list[Answer], data: list[str]) -> dict[str, float]:
        """Numbers that students are given, and that answers depend on but the data does not.

        Where the text leaves a choice, any value that is typed in.
        """
        sources = [s for s in self.steps if s not in self.work and not s.is_setting]
        fixed = {
            name
            for step in sources
            if step.names & ancestors(data, self.flow) or re.search(r"make_\w+\(|seed\(", step.text)
            for name in step.reads
        }
        fixed |= {n for s in self.steps if s in self.work or not s.is_setting for n in s.names}
        found: dict[str, float] = {}
        for step in self.steps:
            for name in sorted(step.names & (self.behind(answers) - fixed)):
                if "number" in step.value(name):
                    found[name] = min(found.get(name, 1), step.value(name)["number"])
            task = self.tasks.get(step.cell, Task())
            is_typed_in = isinstance(step.node, ast.Assign) and not step.reads
            if task.leaves_a_choice and is_typed_in and step not in self.work:
                chosen = sorted(step.names & task.names & self.behind(answers) - set(data))
                found = {**dict.fromkeys(chosen, 0.0), **found}
        return found

    def behind(self, answers: list[Answer]) -> set[str]:
        names = {n for a in answers for n in (name_of(a.subject), *a.step.reads)}
        return ancestors(names, self.flow)


def _form(subject: str, step: Step) -> Literal["value", "function", "class", "model", "other"]:
    if isinstance(step.node, ast.FunctionDef | ast.ClassDef):
        return "function" if isinstance(step.node, ast.FunctionDef) else "class"
    kind = step.value(subject).get("kind")
    return "value" if kind == "plain" or "[" in subject else "model" if kind == "model" else "other"


def _is_plain_call(call: ast.Call) -> bool:
    """With no formula in its arguments."""
    parts = [n for a in (*call.args, *call.keywords) for n in ast.walk(a)]
    return not any(isinstance(part, ast.BinOp | ast.Lambda | ast.comprehension) for part in parts)
