"""Reads a notebook's questions, tests and points, as nbgrader or any version of Otter has them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from autograder.authoring.draft.markers import CODE_STUB, REGION, Versions, versions_of
from autograder.errors import UserError
from autograder.messages import Language, Message
from autograder.notebook import Cell, Notebook
from autograder.source import statements

_BLOCK = re.compile(
    r"\s*#\s*(?:(BEGIN|END)\s+(QUESTION|SOLUTION|TESTS|PROMPT)|ASSIGNMENT\s+CONFIG)\b.*", re.I
)
_FENCE = re.compile(
    r"^[ \t]*(?:```otter[ \t]*\n(.*?)|(?:```|<!--)\s*BEGIN (QUESTION|ASSIGNMENT)[ \t]*\n(.*?))"
    r"^[ \t]*(?:```|-->)[ \t]*$",
    re.MULTILINE | re.DOTALL,
)
_IGNORED = re.compile(r"\s*(?:##\s*ignore\s*##|#\s*ignore)", re.IGNORECASE)
_PLAINLY_IGNORED = re.compile(r"\s*##?\s*(?:IGNORE\b|(?i:ignore)[ \t]*(?:$|[-:#]))", re.MULTILINE)
_OTTER = re.compile(r"BEGIN\s+(?:QUESTION|ASSIGNMENT)|ASSIGNMENT\s+CONFIG", re.IGNORECASE)
_OLD_TEST = re.compile(r"\s*(?:##?\s*(?:hidden\s*)?test\b|\W*#\s*BEGIN\s*TEST\s*CONFIG)", re.I)
_TEST_CONFIG = re.compile(
    r"\A.*#\s*BEGIN\s*TEST\s*CONFIG.*\n((?:.*\n)*?).*#\s*END\s*TEST\s*CONFIG.*\n?", re.IGNORECASE
)
_AUTOTEST = re.compile(r"^([ \t]*)#+\s*(HASHED\s+)?AUTOTEST\b(.*)$", re.MULTILINE)
_ANSWER = re.compile(
    r"^[>*_ ]*(?:answer|答案?|参考答案|回答)[*_ ]*[:：]"
    r"|^[> ]*(?:<strong>|\*\*)solution:?(?:</strong>|\*\*)",
    re.IGNORECASE | re.MULTILINE,
)
_SEEDING = re.compile(r"^[\w.]*seed\(\d+\)", re.MULTILINE)
_GENERATOR = re.compile(r"^\w+ = (?:np|numpy)\.random\.(?:default_rng|RandomState)\b", re.M)


@dataclass(eq=False)
class TeachersTest:
    cell: int
    code: str
    visible: str
    """The part of it that students may see."""
    by_output: bool = False
    """What it shows must be what it shows for the solution."""
    points: float | None = None
    hint: str = ""
    saved_text: str = ""


@dataclass
class Question:
    name: str
    points: Any
    """A number, or in Otter also nothing, a list, or `{each: n}`."""
    cells: list[int] = field(default_factory=list)
    tests: list[TeachersTest] = field(default_factory=list)
    is_manual: bool = False
    all_or_nothing: bool = False

    @property
    def total(self) -> float:
        match self.points:
            case list(each):
                return float(sum(filter(None, each)))
            case dict(settings):
                return float(settings.get("each", 1) * len(self.tests))
            case None:
                stated = [test.points for test in self.tests]
                return float(sum(filter(None, stated))) or float(None in stated or not stated)
        return float(self.points)


@dataclass
class Markup:
    """Cells are named by their numbers in the teacher's notebook."""

    solution: dict[int, str] = field(default_factory=dict)
    """The teacher's version of each cell."""
    starter: dict[int, str] = field(default_factory=dict)
    """What students get of each cell that they get."""
    solved: set[int] = field(default_factory=set)
    """Code cells that had a solution taken out."""
    written: list[int] = field(default_factory=list)
    """Text cells that had an answer taken out."""
    labels: dict[int, str] = field(default_factory=dict)
    """The word that stood before each of those answers."""
    questions: list[Question] = field(default_factory=list)
    loose_tests: list[TeachersTest] = field(default_factory=list)
    """Tests that are worth no stated points."""
    seeding: str = ""
    """What Otter would run before each cell while it grades."""

    @property
    def tests(self) -> list[TeachersTest]:
        found = [test for question in self.questions for test in question.tests]
        return sorted(found + self.loose_tests, key=lambda test: test.cell)

    def label(self, cell: int, language: Language) -> str:
        """Of a written answer. The teacher's own stays where it is the only one."""
        own = self.labels.get(cell, "")
        if len(self.written) == 1 and own.lower() in ("answer", "答", "答案", "回答"):
            return own
        return Message("draft-label", number=self.written.index(cell) + 1).text(language)

    @property
    def test_cells(self) -> set[int]:
        return {test.cell for test in self.tests}


def read_markup(notebook: Notebook, metadata: list[Any]) -> Markup:
    """`metadata` is each cell's own."""
    reader = _Reader(is_otters=any(_OTTER.search(cell.source) for cell in notebook.prose))
    for cell, own in zip(notebook.cells, metadata, strict=True):
        role = own.get("nbgrader") if isinstance(own, dict) else None
        reader.read(cell, role if isinstance(role, dict) else {})
    return reader.finish(notebook)


class _Reader:
    def __init__(self, *, is_otters: bool) -> None:
        # Otter drops a cell that begins with "# Ignore warnings". Elsewhere that is a comment.
        self._ignored = _IGNORED if is_otters else _PLAINLY_IGNORED
        self.markup = Markup()
        self._blocks: set[str] = set()
        self._old_question: Question | None = None
        """Otter's first format has no end marks: an answer and its tests follow the question."""
        self._awaits_answer = False
        self._seeds: dict[int, tuple[str, ...]] = {}
        self._ignored_seeds: set[int] = set()
        self._seed_settings: dict[str, Any] = {}

    def read(self, cell: Cell, role: dict[str, Any]) -> None:
        self.markup.solution[cell.number] = ""
        if self._ignored.match(cell.source):
            if seeds := tuple(_SEEDING.findall(cell.source)):
                self._seeds[cell.number] = seeds
                self._ignored_seeds.add(cell.number)
            # Nothing that draws from a generator runs without it, so only its seed is left out.
            made = "\n".join(f"{start}()" for start in _GENERATOR.findall(cell.source))
            if made and cell.kind == "code":
                self.markup.solution[cell.number] = self.markup.starter[cell.number] = made
        elif cell.kind == "code":
            self._read_code(cell, role)
        else:
            for text in self._texts(cell):
                self._read_text(replace(cell, source=text), role)

    def _texts(self, cell: Cell) -> Iterator[str]:
        """The cell's text around Otter's blocks, which take effect as they are passed."""
        # nbgrader's region in a text cell begins as Otter's raw cell does, but ends there too.
        if _BLOCK.match(cell.source) and len(REGION.findall(cell.source)) < 2:
            self._read_block(cell, cell.source)
            return
        start, old = 0, None
        for fence in _FENCE.finditer(cell.source):
            yield from filter(str.strip, [cell.source[start : fence.start()]])
            start = fence.end()
            if fence[2] == "QUESTION":
                old = self._old_question = self._question(cell, fence[3])
                self._awaits_answer = False
            else:
                self._read_block(cell, f"# ASSIGNMENT CONFIG\n{fence[3]}" if fence[2] else fence[1])
        rest = cell.source[start:]
        if rest.strip() or not start:
            yield rest
        self._awaits_answer |= old is not None

    def _read_block(self, cell: Cell, text: str) -> None:
        if not (block := _BLOCK.match(text)):
            return
        name, settings = (block[2] or "").upper(), text[block.end() :]
        if not name:
            self._seed_settings = _settings(cell, settings)
        elif (block[1].upper() == "BEGIN") == (name in self._blocks):
            raise UserError(Message("draft-bad-block", cell=cell.number, marker=block[0].strip()))
        else:
            self._blocks ^= {name}
            if name == "QUESTION" and name in self._blocks:
                self._question(cell, settings)

    def _question(self, cell: Cell, text: str) -> Question:
        settings = _settings(cell, text)
        question = Question(
            str(settings.get("name", "")),
            settings.get("points"),
            is_manual=bool(settings.get("manual")),
            all_or_nothing=bool(settings.get("all_or_nothing")),
        )
        points = question.points
        listed = (
            points.values()
            if isinstance(points, dict)
            else points
            if isinstance(points, list)
            else [points]
        )
        if not all(n is None or (isinstance(n, int | float) and n >= 0) for n in listed):
            raise UserError(Message("draft-bad-question", cell=cell.number))
        self.markup.questions.append(question)
        return question

    def _join_question(self, cell: Cell, role: dict[str, Any]) -> Question | None:
        if role.get("grade") or role.get("task"):
            is_manual = bool(role.get("solution") or role.get("task") or cell.kind != "code")
            name, points = str(role.get("grade_id", "")), float(role.get("points") or 0)
            self.markup.questions.append(Question(name, points, is_manual=is_manual))
        elif "QUESTION" not in self._blocks and not self._old_question:
            return None
        self.markup.questions[-1].cells.append(cell.number)
        return self.markup.questions[-1]

    def _read_text(self, cell: Cell, role: dict[str, Any]) -> None:
        markup, versions = self.markup, versions_of(cell)
        text, is_answer = versions.students, versions.is_solved
        if (role.get("solution") and not is_answer) or "SOLUTION" in self._blocks:
            text, is_answer = "", True
        elif not role.get("task") and (label := _ANSWER.search(text)):
            text, is_answer = text[: label.start()], True
            markup.labels[cell.number] = label[0].strip(">*_ :：")
        old = self._old_question
        is_prompt = self._awaits_answer and old and old.is_manual
        if old and old.cells and old.cells[-1] != cell.number and not (is_answer or is_prompt):
            self._old_question = None
        self._awaits_answer &= not is_answer
        self._join_question(cell, role)
        if is_answer and cell.number not in markup.written:
            markup.written.append(cell.number)
        for version, part in ((markup.solution, versions.teachers), (markup.starter, text)):
            version[cell.number] = "\n\n".join(filter(None, (version.get(cell.number), part)))

    def _read_code(self, cell: Cell, role: dict[str, Any]) -> None:
        markup, versions = self.markup, versions_of(cell)
        is_old_test = self._old_question and _OLD_TEST.match(cell.source)
        if not (is_old_test or self._awaits_answer):
            self._old_question = None
        self._awaits_answer = False
        question = self._join_question(cell, role)
        markup.solution[cell.number] = versions.teachers
        if "TESTS" in self._blocks or is_old_test:
            test = _otter_test(replace(cell, source=versions.teachers))
            (question.tests if question else markup.loose_tests).append(test)
            return
        markup.starter[cell.number] = versions.students
        has_tests = "BEGIN HIDDEN TESTS" in cell.source or _AUTOTEST.search(cell.source)
        if role.get("solution") or versions.is_solved:
            markup.solved.add(cell.number)
            markup.starter[cell.number] = versions.students if versions.is_solved else CODE_STUB
            self._seeds[cell.number] = versions.seeds
        if question and role.get("grade") and not question.is_manual:
            question.tests.append(_nbgrader_test(cell, versions))
        elif has_tests and cell.number not in markup.solved:
            markup.loose_tests.append(_nbgrader_test(cell, versions))
        if _AUTOTEST.search(cell.source):
            markup.starter[cell.number] = _AUTOTEST.sub("", markup.starter[cell.number])

    def finish(self, notebook: Notebook) -> Markup:
        markup = self.markup
        if self._blocks:
            marker = f"BEGIN {min(self._blocks)}"
            raise UserError(Message("draft-bad-block", cell=len(notebook.cells), marker=marker))
        for number in self._ignored_seeds:
            after = (
                c.number for c in notebook.code if c.number > number and markup.solution[c.number]
            )
            if markup.solved and next(after, 0) not in markup.solved:
                # It seeds code that students are given, so they need it to get the same data.
                lines = filter(None, (*self._seeds.pop(number), markup.solution[number]))
                markup.solution[number] = markup.starter[number] = "\n".join(lines)
        for question in (q for q in markup.questions if q.all_or_nothing and q.tests):
            markup.solution |= {test.cell: "" for test in question.tests}
            question.points, question.tests = question.total, [_as_one(question.tests)]
        markup.seeding = self._seeding()
        return markup

    def _seeding(self) -> str:
        settings = self._seed_settings
        own, general = (
            s if isinstance(s := settings.get(key), dict) else {} for key in ("seed", "generate")
        )
        variable = own.get("variable") or general.get("seed_variable")
        value = own.get("autograder_value", general.get("seed", settings.get("seed")))
        if variable and isinstance(value, int):
            line = re.compile(rf"^([ \t]*{re.escape(variable)}\s*=).*", re.MULTILINE)
            shown = own.get("student_value", value)
            for version in (self.markup.starter, self.markup.solution):
                version |= {n: line.sub(rf"\1 {shown}", text) for n, text in version.items()}
            return f"{variable} = {value}"
        numbers = re.findall(
            r"\((\d+)\)", " ".join(s for each in self._seeds.values() for s in each)
        )
        seed = value if isinstance(value, int) else next(iter(numbers), None)
        if seed is None:
            return ""
        return f"__import__('numpy').random.seed({seed})\n__import__('random').seed({seed})"


def _as_one(tests: list[TeachersTest]) -> TeachersTest:
    code, visible = (
        "\n".join(each) for each in zip(*((t.code, t.visible) for t in tests), strict=True)
    )
    return replace(tests[-1], code=code, visible=visible.strip(), points=None)


def _settings(cell: Cell, text: str) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, ValueError, TypeError):
        raise UserError(Message("draft-bad-question", cell=cell.number)) from None


def _otter_test(cell: Cell) -> TeachersTest:
    code, settings = cell.source.strip(), {}
    first, _, rest = code.partition("\n")
    if config := _TEST_CONFIG.match(code):
        code, settings = code[config.end() :], _settings(cell, config[1])
    elif first.startswith("#"):
        code, settings = rest, {"hidden": bool(re.search(r"\bhidden\b", first, re.IGNORECASE))}
    points, hint = settings.get("points"), str(settings.get("failure_message") or "")
    if not isinstance(points, int | float | None):
        raise UserError(Message("draft-bad-question", cell=cell.number))
    match statements(code):
        # Otter calls a test function itself, with the notebook's variables that it names.
        case [ast.FunctionDef(name, parameters)]:
            passed = ("globals()" if each.arg == "env" else each.arg for each in parameters.args)
            code += f"\n{name}({', '.join(passed)})"
    visible = "" if settings.get("hidden") else code
    return TeachersTest(cell.number, code, visible, True, points, hint, cell.saved_text)


def _nbgrader_test(cell: Cell, versions: Versions) -> TeachersTest:
    def expand(code: str, *, hashed: bool) -> str:
        def expressions(line: re.Match[str]) -> str:
            parts = line[3].split(";") if hashed or not line[2] else []
            return "\n".join(line[1] + part.strip() for part in parts if part.strip())

        return _AUTOTEST.sub(expressions, code)

    whole = "\n".join(line for line in versions.teachers.split("\n") if not REGION.search(line))
    by_output = bool(_AUTOTEST.search(whole))
    visible = expand(versions.students, hashed=False)
    return TeachersTest(cell.number, expand(whole, hashed=True), visible, by_output)
