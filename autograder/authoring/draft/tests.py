"""Makes a teacher's tests stand on their own, and finds out how each of them can be run."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from autograder.authoring.draft.answers import Answer, Lesson
from autograder.authoring.draft.flow import data_flow
from autograder.authoring.draft.markup import Markup, TeachersTest
from autograder.authoring.draft.objects import steps_using
from autograder.authoring.draft.steps import Step, steps_of
from autograder.authoring.draft.wording import Task
from autograder.checks.test.runs import (
    Outcome,
    Subject,
    Test,
    keys_for,
    run_openly,
    run_tests,
    shadowed_builtins,
)
from autograder.grading.slips.edits import called
from autograder.notebook import Cell, Notebook
from autograder.runs import File
from autograder.source import bound_by, read_by, root_of, statements

_CHECKING = re.compile(r"assert\w*|(?:test|check)_\w+|\w+_test|ok_|eq_")
_HARMLESS_PATCHES = re.compile(r"builtins\.input|sys\.stdout|'input'|'stdout'")
_MUST_RAISE = "try:\n    {call}\nexcept {error}:\n    pass\nelse:\n    assert False, 'no {error}'"
_PINNING = re.compile(r"==|close|equal|abs\(|\bis\b", re.IGNORECASE)
_OUTER_PROPERTIES = re.compile(
    r"\b(?:len|type|isinstance|callable|hasattr)\(|\.(?:shape|size|ndim|dtype)\b"
)


@dataclass(frozen=True)
class ReadyTest:
    code: str
    visible: str
    before: str
    in_notebook: bool
    outcome: Outcome
    """In the solution."""


def is_check(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return False
    return any(
        isinstance(part, ast.Assert)
        or (isinstance(part, ast.Expr) and _CHECKING.fullmatch(called(part.value)))
        for part in ast.walk(node)
    )


def asserted_in(
    solution: Notebook, given: set[str] | None, tasks: dict[int, Task]
) -> Iterator[tuple[TeachersTest, bool]]:
    """The assertions of a notebook that marks no tests, and whether their cell is nothing else."""
    steps = steps_of(solution)
    defined = {name for step in steps if step.is_definition for name in bound_by(step.node)}
    for cell in dict.fromkeys(step.cell for step in steps):
        own = [step for step in steps if step.cell == cell and not step.module]
        checks = [s for s in own if is_check(s.node) and (given is None or s.text in given)]
        later = {name for step in steps if step.cell > cell for name in step.reads}
        asked = tasks[cell].names if given is None else set()
        only_tests = (given is None or all(step.text in given for step in own)) and all(
            step in checks
            or (_prepares(step, defined) and not bound_by(step.node) & (later | asked))
            for step in own
        )
        # A loop that holds an assertion may well be the work itself.
        chosen = own if only_tests else [step for step in checks if not bound_by(step.node)]
        if (
            checks
            and chosen
            and (only_tests or not any(isinstance(s.node, ast.For) for s in chosen))
        ):
            code = "\n".join(step.text for step in chosen)
            yield TeachersTest(cell, code, code), only_tests


def _prepares(step: Step, defined: set[str]) -> bool:
    """Whether it only prints, writes down inputs, or calls what the notebook defines."""
    if isinstance(step.node, ast.FunctionDef):
        return bool(_CHECKING.fullmatch(step.node.name))
    if not isinstance(step.node, ast.Assign):
        return step.is_import or isinstance(step.node, ast.Expr)
    return called(step.node.value) in defined or step.reads <= {"np", "pd"} | defined


def leaves_open(name: str, tests: list[TeachersTest]) -> bool:
    """Whether the tests set limits on a value, and nowhere say what it is."""
    nodes = [node for test in tests for node in statements(test.code)]
    names = {name}.union(*(bound_by(node) for node in nodes if name in read_by(node)))
    checks = [ast.unparse(node) for node in nodes if is_check(node) and names & read_by(node)]
    own = [text for text in checks if not _OUTER_PROPERTIES.search(text)]
    return bool(own) and not any(map(_PINNING.search, own))


def without_checks(cell: Cell, needed: set[str] | None) -> str:
    """For the solution, since fixed values would not hold on hidden data.

    Of a cell that is all test, only what makes the `needed` names stays.
    """
    lines, wanted = cell.source.split("\n"), set(needed or ())
    for node in reversed(statements(cell.source)):
        made = data_flow([ast.unparse(node)]).keys()
        if made & wanted or (needed is None and (made or not is_check(node))):
            wanted |= read_by(node)
            continue
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        for at in range(first - 1, node.end_lineno or 0):
            lines[at] = f"# {lines[at]}"
    return "\n".join(lines)


@dataclass
class Tests:
    markup: Markup
    solution: Subject
    """With the seeding that grading does."""
    starter: Notebook
    files: tuple[File, ...]
    anchors: dict[int, str]
    """For each test's cell, a line of the cell before which it runs."""

    def ready(self) -> list[ReadyTest]:
        originals = self.markup.tests
        drafts = [self._test(test, self._whole(test, hidden=True)) for test in originals]
        shown = [self._test(test, self._whole(test, hidden=False)) for test in originals]
        drafts, shown = self._with_outputs(drafts), self._with_outputs(shown)
        keys = keys_for(drafts, self.solution, self.files)
        # A test that asks nothing of the notebook must be looking at the process. One that the
        # solution fails as a student would gives it something else than arguments, such as a file.
        asking = {
            t: key for t, key in keys.items() if key.solution.passed and key.solution.requests
        }
        graded = run_tests(asking, self.solution, self.solution, self.files)
        apart = [t.in_notebook or (t in graded and graded[t].passed) for t in drafts]
        drafts = [
            t if fits else replace(t, in_notebook=True)
            for t, fits in zip(drafts, apart, strict=True)
        ]
        keys |= keys_for([test for test in drafts if test not in keys], self.solution, self.files)
        shown = [
            replace(part, in_notebook=test.in_notebook)
            for part, test in zip(shown, drafts, strict=True)
        ]
        # Self-check has neither the seed of grading nor the private files.
        doubtful = [
            p
            for p, t in zip(shown, drafts, strict=True)
            if p.code and (p != t or self.markup.seeding or self.files)
        ]
        tried = run_openly(doubtful, replace(self.solution, before_each_cell=""))
        return [
            ReadyTest(
                test.code,
                part.code if part not in tried or tried[part].passed else "",
                test.before,
                test.in_notebook,
                keys[test].solution,
            )
            for test, part in zip(drafts, shown, strict=True)
        ]

    def _test(self, test: TeachersTest, code: str) -> Test:
        return Test(
            code,
            self.anchors[test.cell],
            _needs_notebook(code),
            shadowed_builtins(code, self.solution.notebook),
        )

    def _with_outputs(self, drafts: list[Test]) -> list[Test]:
        """Otter's tests pass if they show what they show for the solution."""
        pairs = list(zip(drafts, self.markup.tests, strict=True))
        bare = {
            draft: replace(draft, code=_examples(draft.code, []), in_notebook=True)
            for draft, test in pairs
            if test.by_output and draft.code
        }
        seen = {
            t: key.solution.outputs
            for t, key in keys_for(list(bare.values()), self.solution, self.files).items()
        }
        made = []
        for draft, test in pairs:
            outputs = seen[bare[draft]] if draft in bare else []
            # A solution that has come to fail its test must not make failing the right answer.
            if outputs and outputs[-1].strip() == "False" and test.saved_text.strip() != "False":
                outputs = [*outputs[:-1], "True\n"]
            made.append(
                replace(draft, code=_examples(draft.code, outputs)) if any(outputs) else draft
            )
        return made

    def _whole(self, test: TeachersTest, *, hidden: bool) -> str:
        """With the imports, helpers and earlier tests' inputs that it needs."""
        own = [
            n
            for n in statements(test.code if hidden else test.visible)
            if not isinstance(n, ast.Pass)
        ]
        if not own:
            # What is no plain Python, such as a shell command, must not pass for an empty test.
            has_code = re.search(r"(?m)^\s*(?!#|pass\b)\S", test.code)
            if not hidden:
                return ""
            return "raise SyntaxError('not plain Python')" if has_code else "pass"
        needed, found = free_names(own), []
        for node, is_teachers in reversed(list(self._earlier(test, hidden))):
            made = data_flow([ast.unparse(node)]).keys()
            if is_teachers and (made & needed or "*" in made) and not isinstance(node, ast.Assert):
                found.append(_narrowed(node, needed))
                needed = (needed - _replaced(node)) | free_names([node])
            else:
                needed -= bound_by(node)
        return "\n".join(map(ast.unparse, [*reversed(found), *own]))

    def _earlier(self, test: TeachersTest, hidden: bool) -> Iterator[tuple[ast.stmt, bool]]:
        """Each statement before a test, and whether the test may bring a copy of its own."""
        given = {ast.dump(node) for cell in self.starter.code for node in statements(cell.source)}
        tests = {other.cell: other for other in self.markup.tests}
        steps = steps_of(self.solution.notebook)
        modules, local = {step.module for step in steps}, set[str]()
        for cell in (cell for cell in self.solution.notebook.cells if cell.number <= test.cell):
            for node in (s.node for s in steps if s.cell == cell.number and not s.module):
                local -= bound_by(node)
                if isinstance(node, ast.Import | ast.ImportFrom):
                    sources = {getattr(node, "module", None) or alias.name for alias in node.names}
                    yield node, not sources & modules
                else:
                    keeps_state = any(isinstance(part, ast.Global) for part in ast.walk(node))
                    yield (
                        node,
                        isinstance(node, ast.FunctionDef)
                        and ast.dump(node) in given
                        and not keeps_state,
                    )
            if (other := tests.get(cell.number)) and other is not test:
                for node in statements(other.code if hidden else other.visible):
                    # What an earlier test did to the notebook's own values is not done again.
                    local |= _replaced(node)
                    if data_flow([ast.unparse(node)]).keys() & local:
                        yield node, True


def _replaced(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Assign):
        return {
            n.id
            for t in node.targets
            for n in ast.walk(t)
            if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        }
    kinds = (
        ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.With | ast.For | ast.Try
    )
    return set(bound_by(node)) if isinstance(node, kinds) else set()


def free_names(nodes: list[ast.stmt]) -> set[str]:
    free: set[str] = set()
    for node in reversed(nodes):
        loaded = {
            n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
        }
        if isinstance(node, ast.FunctionDef):
            loaded = set(data_flow([ast.unparse(node)]).get(node.name, ()))
        elif isinstance(node, ast.AugAssign):
            loaded |= read_by(node.target)
        elif isinstance(node, ast.For):
            loaded -= read_by(node.target)
        free = (free - _replaced(node)) | loaded
    return free


def _narrowed(node: ast.stmt, needed: set[str]) -> ast.stmt:
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return node
    names = [alias for alias in node.names if bound_by(alias) & (needed | {"*"})]
    return (
        ast.Import(names)
        if isinstance(node, ast.Import)
        else ast.ImportFrom(node.module, names, node.level)
    )


def _needs_notebook(code: str) -> bool:
    """Whether it changes the notebook's surroundings, and so might pass apart without testing."""
    nodes = [node for statement in statements(code) for node in ast.walk(statement)]
    modules = {"np", "pd"}.union(
        *(bound_by(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom))
    ) - {"sys", "builtins"}
    for node in nodes:
        if (
            isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store | ast.Del)
            and root_of(node) in modules
        ):
            return True
        is_patch = called(node) and "patch" in ast.unparse(getattr(node, "func", node))
        if is_patch and not _HARMLESS_PATCHES.search(ast.unparse(node)):
            return True
    return False


def _examples(code: str, outputs: list[str]) -> str:
    lines = []
    for at, node in enumerate(statements(code)):
        first, *rest = ast.unparse(node).split("\n")
        lines += [f">>> {first}", *(f"... {line}" for line in rest)]
        lines += [
            line if line.strip() else "<BLANKLINE>"
            for text in outputs[at : at + 1]
            for line in text.splitlines()
        ]
    return "\n".join(lines)


def printing_tests(lesson: Lesson, unchecked: Collection[Answer]) -> Iterator[TeachersTest]:
    """What gives no value to compare is checked by what the teacher's own calls of it print."""
    for answer in unchecked:
        bare = [step for step in lesson.steps if isinstance(step.node, ast.Expr)]
        calls = [s for s in bare if called(getattr(s.node, "value", s.node)) == answer.subject]
        is_steady = not any(call["draws"] for call in answer.step.calls)
        prints = "print" in answer.step.reads and _states_wording(answer, lesson)
        if calls and is_steady and answer.form == "function" and prints:
            code = "\n".join(call.text for call in calls)
            yield TeachersTest(calls[-1].cell, code, "", by_output=True)
    for answer in (answer for answer in lesson.answers if answer.form == "class"):
        uses = list(steps_using(answer, lesson))
        catches = any(isinstance(step.node, ast.Try) for step in uses)
        prints = any("print" in step.reads for step in uses) and _states_wording(answer, lesson)
        if (
            prints
            and (catches or answer in unchecked)
            and not any(s.facts.get("draws") for s in uses)
        ):
            yield TeachersTest(uses[-1].cell, "\n".join(s.text for s in uses), "", by_output=True)


def _states_wording(answer: Answer, lesson: Lesson) -> bool:
    """Whether the text has every word that it prints. A student could not guess another."""
    shown = [
        n for n in ast.walk(answer.step.node) if called(n) == "print" or isinstance(n, ast.Return)
    ]
    texts = (part for node in shown for part in ast.walk(node) if isinstance(part, ast.Constant))
    words = re.findall(r"[^\W\d]{2,}", " ".join(p.value for p in texts if isinstance(p.value, str)))
    docstrings = (
        ast.get_docstring(node) or ""
        for node in ast.walk(answer.step.node)
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    )
    known = " ".join([lesson.tasks[answer.step.cell].text, *docstrings]).lower()
    return all(word.lower() in known for word in words)


def raising_tests(lesson: Lesson) -> Iterator[TeachersTest]:
    """Where the teacher's own call makes a function raise on purpose, the student's must too."""
    for answer in lesson.answers:
        parts = []
        for call in answer.step.calls:
            error, forms = call["result"]["type"], call["forms"]
            if call["result"]["kind"] == "error" and forms and f"raise {error}" in answer.step.text:
                passed = [
                    f"{name}={code}" if spelled else code
                    for name, spelled, code in forms[0]["arguments"]
                ]
                text = f"{answer.subject}({', '.join(passed)})"
                parts += [_MUST_RAISE.format(call=text, error=error)] * ("rng." not in text)
        if code := "\n".join(dict.fromkeys(parts)):
            yield TeachersTest(lesson.steps[-1].cell, code, code)
