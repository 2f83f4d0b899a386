"""Turns answers into checks, and says of each that cannot be graded fairly why not."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.authoring.draft import objects
from autograder.authoring.draft.answers import Answer, Lesson
from autograder.authoring.draft.fairness import is_chance, rule_keys
from autograder.authoring.draft.functions import function_probes
from autograder.authoring.draft.steps import name_of
from autograder.authoring.draft.wording import AN_ORDER, ANY_ORDER, HEADING, Task
from autograder.authoring.harmless import harmless_changes
from autograder.grading.running import code_of
from autograder.grading.sections import section_cells
from autograder.grading.slips.common import common_edits
from autograder.grading.slips.edits import edited, sites_in
from autograder.messages import Message
from autograder.notebook import Notebook
from autograder.runs import Observation, Probe, RunResult
from autograder.values.compare import Rule, same
from autograder.values.contents import is_plain
from autograder.values.model import Frame, Series, Value

_REPEATS = Rule(rtol=1e-6, atol=0)
_EACH_SORTED = "[sorted(each, key=str) for each in {}]"
_PROBABILITIES_ATOL = 0.01
"""Solvers stop at slightly different places."""


@dataclass
class Values:
    lesson: Lesson
    answers: list[Answer]
    """Those that no test decides."""
    solution: Notebook
    starter: Notebook
    run: Callable[..., RunResult]
    """Takes cells, probes and a seed."""
    tables: dict[Answer, dict[str, Any]] = field(default_factory=dict)
    """The rubric's keys for each answer that is checked."""
    unchecked: dict[Answer, Message] = field(default_factory=dict)

    def find(self) -> None:
        if not (answers := self.answers):
            return
        cells = code_of(self.solution)
        functions = function_probes(answers, self.lesson, cells, self.run)
        options = {a: [functions[a]] if a in functions else self._options(a) for a in answers}
        stand_ins = {
            answer: objects.later_values(answer, self.lesson)
            for answer in answers
            if answer.form not in ("value", "file", "plot") and answer not in functions
        }
        options |= {a: self._options(a) for each in stand_ins.values() for a in each}
        figures = {a: self._figure(a) for a in answers if a.form == "plot"}
        probes = [probe for each in options.values() for probe in each]
        probes += [probe for table in figures.values() for probe in _plotted(table)]
        runs = self.run(cells, probes, 0), self.run(cells, probes, 1)
        chosen: dict[Answer, Probe] = {}
        for answer in (answer for answer in answers if answer.form != "plot"):
            if probe := self._usable(answer, options[answer], runs, answer in functions):
                chosen[answer] = probe
        for answer, others in stand_ins.items():
            if answer not in chosen and not self.lesson.is_covered(answer, list(chosen)):
                usable = {other: self._usable(other, options[other], runs) for other in others}
                chosen |= {other: probe for other, probe in usable.items() if probe}
        self._add_tables(chosen)
        for answer, table in figures.items():
            if table and all(_is_usable(runs[0].values(probe)) for probe in _plotted(table)):
                self.tables[answer] = table
        self.unchecked = {
            answer: why
            for answer, why in self.unchecked.items()
            if answer in answers and answer not in self.tables
            if answer.form == "value" or not self.lesson.is_covered(answer, list(self.tables))
        }

    def _figure(self, answer: Answer) -> dict[str, Any] | None:
        given = {
            name
            for step in self.lesson.steps
            if step not in self.lesson.work
            for name in step.names
        }
        known = given | {name_of(other.subject) for other in self.lesson.answers} | {"range", "len"}
        return objects.figure_table(answer, self.lesson, known)

    def _options(self, answer: Answer) -> list[Probe]:
        match answer.form:
            case "value":
                return [Probe(answer.subject)]
            case "file":
                return objects.file_probes(answer)
            case "model":
                return list(objects.model_probes(answer, self.lesson))
            case "plot":
                return []
        if answer.step.value(answer.subject).get("kind") == "iterator":  # It is used up by now.
            return []
        uses = objects.uses_of(answer, self.lesson)
        return [objects.probe_of_uses(uses, [place]) for place in range(len(uses))]

    def _usable(
        self,
        answer: Answer,
        options: list[Probe],
        runs: tuple[RunResult, RunResult],
        is_tried: bool = False,
    ) -> Probe | None:
        usable = [probe for probe in options if all(_is_usable(run.values(probe)) for run in runs)]
        values = {p: [self._value(answer, p, run) for run in runs] for p in usable}
        steady = [p for p, (one, other) in values.items() if is_tried or same(one, other, _REPEATS)]
        if not steady:
            self._skip(answer, "unstable" if usable else _reason(answer))
            return None
        if answer.form in ("value", "file", "model") or is_tried:
            return steady[0]
        uses = objects.uses_of(answer, self.lesson)
        return objects.probe_of_uses(uses, [options.index(probe) for probe in steady])

    def _skip(self, answer: Answer, reason: str) -> None:
        why = Message(f"draft-why-{reason}", type=answer.step.value(answer.subject).get("type", ""))
        self.unchecked[answer] = Message(
            "draft-unchecked", name=answer.subject, cell=answer.step.cell, why=why
        )

    def _value(self, answer: Answer, probe: Probe, run: RunResult) -> Value:
        seen = run.values(probe)
        return _as_of(answer, seen).value if seen else None

    def _add_tables(self, chosen: dict[Answer, Probe]) -> None:
        probes = list(chosen.values())
        base = self.run(code_of(self.solution), probes, 0)
        changed = [
            (h.kind, self.run(code_of(h.notebook), probes, 0))
            for h in harmless_changes(self.solution)
        ]
        sites = list(sites_in(self.solution))
        sorts = [edit for edit in common_edits(self.solution, sites) if edit.kind == "wrong-order"]
        reordered = [self.run(code_of(edited(self.solution, *sorts)), probes, 0)] if sorts else []
        for answer, probe in chosen.items():
            if not base.values(probe):
                self._skip(answer, _reason(answer))
            elif (section := self._section(answer, probe, base)) is None:
                self._skip(answer, "reused")
            else:
                others = [(kind, self._value(answer, probe, run)) for kind, run in changed]
                sorted_wrongly = [self._value(answer, probe, run) for run in reordered]
                own = self._value(answer, probe, base)
                keys = rule_keys(own, others, sorted_wrongly)
                is_free = self._is_said(ANY_ORDER, answer)
                if is_free:
                    keys.pop("in_order", None)
                    keys["any_order"] = True
                elif self._is_said(AN_ORDER, answer) and _is_labelled(own):
                    keys["in_order"] = "any_numbering" not in keys and "any_order" not in keys
                has_calls = answer.form == "function" and probe.expression.startswith("[")
                if has_calls and _each_in_any_order(own, others, is_free):
                    keys.pop("any_order", None)
                    probe = probe._replace(expression=_EACH_SORTED.format(probe.expression))
                elif is_chance(own, others, keys):
                    self._skip(answer, "chance")
                    continue
                if ".predict_proba(" in probe.expression:
                    keys["atol"] = _PROBABILITIES_ATOL
                table = {
                    "setup": probe.setup,
                    "probe": probe.expression,
                    "section": section,
                    **keys,
                }
                if table not in self.tables.values():
                    self.tables[answer] = table

    def _is_said(self, phrase: re.Pattern[str], answer: Answer) -> bool:
        task = self.lesson.tasks.get(answer.step.cell, Task())
        own = (a for a in self.lesson.answers if self.lesson.tasks[a.step.cell] == task)
        return task.says(phrase, name_of(answer.subject), {name_of(a.subject) for a in own})

    def _section(self, answer: Answer, probe: Probe, run: RunResult) -> list[str] | None:
        """The heading to tie it to: none if it needs none, and None if none would do."""
        seen, cell = run.values(probe), answer.step.cell
        twins = [a for a in self.lesson.answers if a.subject == answer.subject]
        own = _as_of(answer, seen)
        is_last = own.wire == seen[-1].wire
        goes_on = not self.lesson.overwriting(answer)
        if len(twins) <= 1 and (is_last or goes_on or answer.step.is_definition):
            return []
        above = [c.source for c in self.solution.prose if c.number < cell]
        for heading in HEADING.findall("".join("\n".join(above).split("```")[::2]))[-1:]:
            cells = section_cells(self.solution, self.starter, (heading,))
            inside = [observation for observation in seen if observation.cell in cells]
            is_shown = any(heading in text.source for text in self.starter.prose)
            if is_shown and cell in cells and inside and inside[-1].wire == own.wire:
                return [heading]
        return [] if is_last else None


def without_heading(notebook: Notebook, lesson: Lesson, answers: list[Answer]) -> set[int]:
    """The text cells that must become headings, to part an answer from what takes its name."""
    texts, found = [cell for cell in notebook.prose if cell.source.strip()], set[int]()
    for answer in answers:
        for later in lesson.overwriting(answer)[:1]:
            above = [cell for cell in texts if cell.number < answer.step.cell]
            between = [cell for cell in texts if answer.step.cell < cell.number < later.cell]
            for cells in (above, between) if between else ():
                if not any(HEADING.search(cell.source) for cell in cells):
                    found.update(cell.number for cell in cells[-1:])
    return found


def _is_labelled(value: Value) -> bool:
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, Series | Frame | dict) for item in items)


def _each_in_any_order(results: Value, changed: list[tuple[str, Value]], is_free: bool) -> bool:
    """Whether each of these results of several calls may come in any order."""
    if is_free and isinstance(results, list):
        return all(isinstance(each, list) or getattr(each, "ndim", 0) == 1 for each in results)
    loosely = replace(_REPEATS, any_order=True)
    return any(
        isinstance(results, list)
        and isinstance(other, list)
        and not same(other, results, _REPEATS)
        and all(
            isinstance(a, list) and same(a, b, loosely)
            for a, b in zip(other, results, strict=False)
        )
        for kind, other in changed
        if kind == "set"
    )


def _plotted(table: dict[str, Any] | None) -> list[Probe]:
    series = table["series"] if table else ()
    return [Probe(each[axis]) for each in series for axis in ("x", "y") if axis in each]


def _reason(answer: Answer) -> str:
    calls = answer.step.calls
    if answer.form == "class":
        return "no-result"
    if answer.form == "function":
        if not calls:
            return "unused"
        if any(call["draws"] for call in calls):
            return "draws"
        if "print" in answer.step.reads and all(c["result"]["kind"] == "nothing" for c in calls):
            return "wording"
        kinds = {call["result"]["kind"] for call in calls}
        return (
            "returns-nothing"
            if kinds == {"nothing"}
            else "no-inputs"
            if "plain" in kinds
            else "returns-object"
        )
    kind = answer.step.value(answer.subject).get("kind")
    return (
        str(kind)
        if kind in ("iterator", "large")
        else "file"
        if answer.form == "file"
        else "object"
    )


def _as_of(answer: Answer, seen: list[Observation]) -> Observation:
    """A function may first give a value later, once all that it uses is there."""
    return next((s for s in reversed(seen) if s.cell <= answer.step.cell), seen[0])


def _is_usable(seen: list[Observation]) -> bool:
    return any(each.value is not None and is_plain(each.value) for each in seen)
