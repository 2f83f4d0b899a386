"""Puts the rubric's checks together, each with a short id, a title and its points."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from autograder.authoring.draft.answers import Answer
from autograder.authoring.draft.markup import Markup, Question, TeachersTest
from autograder.authoring.draft.points import DEFAULT_POINTS, points_of_tests, shares
from autograder.authoring.draft.starter import anchor
from autograder.authoring.draft.tests import ReadyTest
from autograder.authoring.draft.values import Values
from autograder.authoring.draft.wording import HEADING
from autograder.checks.test.runs import statements_of
from autograder.messages import Language, Message
from autograder.notebook import Notebook
from autograder.source import names_bound, names_read

_TITLE = re.compile(rf"{HEADING.pattern}|^\*\*(.+?)\*\*", re.MULTILINE)
_MADE_UP_ID = re.compile(r"(?:cell|test)?[-_]?[0-9a-f-]{6,}|.{0,1}")
_MAX_ID_CHARS, _MAX_TITLE_CHARS = 30, 50


@dataclass(eq=False)
class Proposal:
    """A `[[check]]` table in the making."""

    cell: int
    name: str
    table: dict[str, Any]
    points: float
    answer: Answer | None = None
    hidden_code: str = ""
    id: str = ""


@dataclass
class Checks:
    markup: Markup
    solution: Notebook
    starter: Notebook
    values: Values
    tests: dict[TeachersTest, ReadyTest]
    language: Language
    has_labels: bool
    """The starter is the draft's own, with a label for each written answer."""
    made: list[Proposal] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)

    def find(self) -> None:
        markup = self.markup
        for question in markup.questions:
            self._add_question(question)
        if markup.questions:
            return
        for answer in dict.fromkeys([*self.values.answers, *self.values.tables]):
            if answer in self.values.tables:
                self._add_value(answer, DEFAULT_POINTS)
            elif answer.form == "plot":
                self._add_manual(answer.step.cell, answer.step.cell, "plot", DEFAULT_POINTS)
        for test in markup.loose_tests:
            self._add_test(test, "", DEFAULT_POINTS)
        for cell in markup.written:
            self._add_written(cell, "answer", DEFAULT_POINTS)

    def _add_question(self, question: Question) -> None:
        total, markup = question.total, self.markup
        name = "" if _MADE_UP_ID.fullmatch(question.name) else question.name
        if question.tests:
            points = points_of_tests(question)
            for test, share in zip(question.tests, points, strict=True):
                self._add_test(test, name, share)
            if (total := round(total - sum(points), 4)) <= 0:
                return
        own = [cell for cell in question.cells if cell not in markup.test_cells]
        answers = [answer for answer in self.values.tables if answer.step.cell in own]
        written = [cell for cell in own if cell in markup.written]
        solved = [cell for cell in own if cell in markup.solved]
        if answers and not question.is_manual:
            for answer, share in zip(answers, shares(total, [1] * len(answers)), strict=True):
                self._add_value(answer, share)
        elif own:
            cells = sorted(written + solved)
            # A task has no cell of its own to fill in, so the work is what comes straight after it.
            first, last = (cells[0], cells[-1]) if cells else (own[-1] + 1, own[-1])
            self._add_manual(first, last, name or ("answer" if written else "task"), total)

    def _add_value(self, answer: Answer, points: float) -> None:
        table = self.values.tables[answer]
        section = "".join(
            f" ({heading[:_MAX_TITLE_CHARS]})" for heading in table.get("section", ())
        )
        is_nameless = answer.form == "plot" or re.fullmatch(r"answer_\d+", answer.subject)
        title = (is_nameless and self._heading(answer.step.cell)) or answer.subject + section
        self.made.append(
            Proposal(answer.step.cell, answer.subject, {"title": title, **table}, points, answer)
        )

    def _add_test(self, test: TeachersTest, name: str, points: float) -> None:
        ready = self.tests[test]
        code = statements_of(ready.code)
        work = [n for s in self.values.lesson.work if s.cell <= test.cell for n in sorted(s.names)]
        tested = [n for n in reversed(work) if n in names_read(code) - names_bound(code)][:1]
        name = name or "-".join([*tested, "test"])
        if not ready.outcome.passed:
            error = (
                f"{ready.outcome.error} {ready.outcome.text}".strip().partition("\n")[0]
                or ready.outcome.got
            )
            self.notes.append(
                Message("draft-test-fails", cell=test.cell, line=ready.outcome.line, error=error)
            )
            cell = max((n for n in self.markup.solved if n <= test.cell), default=test.cell)
            if self.markup.questions:
                self._add_manual(cell, cell, name, points)
            return
        is_hidden = ready.code != ready.visible
        key = "draft-hidden-test" if is_hidden else "draft-test"
        subject = tested[0] if tested else self._heading(test.cell) or name
        table = {
            "kind": "test",
            "title": Message(key, name=subject).text(self.language),
            "before": ready.before,
            "code": ready.visible,
            "hidden": is_hidden,
            "in_notebook": ready.in_notebook,
            # nbgrader takes a number that a test shows for the points that it gives.
            "partial": bool(points) and ready.outcome.number == points and not test.by_output,
            "hint": "" if is_hidden else test.hint,
        }
        self.made.append(
            Proposal(test.cell, name, table, points, hidden_code=ready.code * is_hidden)
        )

    def _add_written(self, cell: int, name: str, points: float) -> None:
        if not self.has_labels:
            self._add_manual(cell, cell, name, points)
            return
        label = self.markup.label(cell, self.language)
        table = {"kind": "written", "title": label, "labels": [label]}
        self.made.append(Proposal(cell, name, table, points))

    def _add_manual(self, first: int, last: int, name: str, points: float) -> None:
        above = [cell for cell in reversed(self.solution.cells) if cell.number < first]
        below = [cell for cell in self.solution.cells if cell.number > last]
        table = {
            "kind": "manual",
            "title": self._heading(last) or name,
            "after": anchor(above, self.starter, self.solution),
            "before": anchor(below, self.starter, self.solution),
        }
        self.made.append(Proposal(last, name, table, points))

    def _heading(self, cell: int) -> str:
        texts = (text for n, text in self.markup.starter.items() if n <= cell and n in self._prose)
        titles = _TITLE.findall("\n".join(texts))
        title = re.sub(r"<[^>]*>|[*`]", "", "".join(titles[-1]) if titles else "").strip(" .:：")
        return title if len(title) <= _MAX_TITLE_CHARS else title[: _MAX_TITLE_CHARS - 1] + "…"

    @property
    def _prose(self) -> set[int]:
        return {cell.number for cell in self.solution.prose}

    def tables(self) -> Iterator[dict[str, Any]]:
        """In the lesson's order. A name or a title that is used again gets a number."""
        self.made.sort(key=lambda proposal: proposal.cell)
        ids, titles = set[str](), set[str]()
        for proposal in self.made:
            stem = (
                "-".join(re.findall(r"\w+", proposal.name))[:_MAX_ID_CHARS].strip("-_") or "check"
            )
            proposal.id = _unused(ids, lambda n, stem=stem: f"{stem}-{n}" if n > 1 else stem)
            text = proposal.table["title"] or stem
            title = _unused(titles, lambda n, text=text: f"{text} ({n})" if n > 1 else text)
            yield {"id": proposal.id, **proposal.table, "title": title, "points": proposal.points}


def _unused(taken: set[str], numbered: Callable[..., str]) -> str:
    """Letter case does not tell two files apart on Windows."""
    free = next(
        text for n in range(1, len(taken) + 2) if (text := numbered(n)).lower() not in taken
    )
    taken.add(free.lower())
    return free
