"""The runs that decide a teacher's tests. `kernel/inside/testing` says what happens in each."""

import builtins
import doctest
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from autograder.flow import flow_of
from autograder.notebook import Notebook
from autograder.runs import File, Probe, RunRequest, RunResult
from autograder.source import names_bound, names_read

_Key = TypeVar("_Key")
_OUTCOME = Probe("_test_outcome_")
_FIRST_ADDED_CELL = 100_000
_LEAST_LIMIT_S = 4.0
_PATIENT_S = 64.0
"""For a test whose time in the solution is not known."""
_MAX_PLACES = 8
_END = 10**9


@dataclass(frozen=True)
class Test:
    code: str
    before: str = ""
    """A line of the cell before which it runs. Without one, it runs at the end."""
    in_notebook: bool = False
    shadowing: tuple[str, ...] = ()
    """The builtins that it reads and that students are asked to define."""

    @property
    def reads(self) -> list[str]:
        return sorted(names_read(statements_of(self.code)))


def statements_of(code: str) -> str:
    """A test's Python, without the prompts and outputs that it has in the form of doctest."""
    if not code.lstrip().startswith(">>>"):
        return code
    return "".join(example.source for example in doctest.DocTestParser().get_examples(code))


def shadowed_builtins(code: str, solution: Notebook) -> tuple[str, ...]:
    defined = {name for cell in solution.code for name in names_bound(cell.source)}
    return tuple(sorted(names_read(statements_of(code)) & defined & vars(builtins).keys()))


class Outcome(BaseModel):
    """What a kernel says of one test. Only the verdict of a trusted kernel is final."""

    passed: bool = False
    number: float | None = None
    error: str = ""
    text: str = ""
    line: str = ""
    got: str = ""
    want: str = ""
    outputs: list[str] = []
    absent: list[str] = []
    cpu_s: float = 0
    tape: str = ""
    settings: str = ""
    answers: str = ""
    verbs: list[str] = []
    requests: int = 0
    astray: bool = False


@dataclass(frozen=True)
class Subject:
    """A notebook on which tests are run."""

    notebook: Notebook
    request: RunRequest
    run: Callable[[RunRequest], RunResult]
    before_each_cell: str = ""

    def place(self, test: Test) -> int | None:
        """The number of the cell before which a test runs."""
        holders = [c.number for c in self.notebook.cells if test.before and test.before in c.source]
        return holders[0] if len(holders) == 1 else None

    def places(self, test: Test, names: Sequence[str], is_reused: bool) -> list[int]:
        """Its own place, and the end if the names change again: students work out of order."""
        changing = sorted({step.cell for step in flow_of(self.notebook).feeders(names)})
        if (place := self.place(test)) is not None:
            return [place, _END] if max(changing, default=0) >= place else [place]
        making = {step.cell for step in flow_of(self.notebook).steps if step.makes & set(names)}
        earlier = [number + 1 for number in sorted(making)[-_MAX_PLACES:-1]]
        return [_END, *earlier] if is_reused else [_END]

    def call(
        self, calls: dict[_Key, tuple[int, str, tuple[object, ...]]], files: tuple[File, ...] = ()
    ) -> dict[_Key, Outcome]:
        """Each call has its place, a function of the kernel's, and arguments, the last a limit."""
        if not calls:
            return {}
        numbers = {key: _FIRST_ADDED_CELL + n for n, key in enumerate(calls)}
        cells = [(number, 1, number, code) for number, code in self.request.cells]
        if self.before_each_cell:
            cells += [(n, 0, 2 * _FIRST_ADDED_CELL + n, self.before_each_cell) for n, *_ in cells]
        for key, (place, function, arguments) in calls.items():
            module = "__import__('importlib').import_module('autograder.kernel.inside.testing')"
            code = f"{_OUTCOME.expression} = {module}.{function}{arguments!r}"
            cells.append((place, -1, numbers[key], code))
        times = [float(str(arguments[-1])) for _, _, arguments in calls.values()]
        old = self.request.limits
        request = replace(
            self.request,
            cells=tuple((number, code) for _, _, number, code in sorted(cells)),
            probes=(_OUTCOME,),
            files=self.request.files + files,
            limits=replace(
                old,
                cell_cpu_s=max(old.cell_cpu_s, 2 * max(times)),
                total_cpu_s=old.total_cpu_s + 2 * sum(times),
            ),
        )
        seen = {each.cell: each.value for each in self.run(request).values(_OUTCOME)}
        return {key: _outcome(seen.get(number)) for key, number in numbers.items()}


def _outcome(value: object) -> Outcome:
    try:
        return Outcome.model_validate(value)
    except ValidationError:  # The kernel died, or the notebook had used up its time.
        return Outcome(error="TimeoutError")


@dataclass(frozen=True)
class Key:
    """What the solution's run of a test says about running it on other notebooks."""

    solution: Outcome
    is_reused: bool = False
    """The test no longer holds at the end of the solution."""

    @property
    def limit_s(self) -> float:
        """In doublings, so that timing noise seldom changes it."""
        needed = max(1.0, 10 * self.solution.cpu_s / _LEAST_LIMIT_S)
        return _LEAST_LIMIT_S * 2.0 ** math.ceil(math.log2(needed))

    def names(self, test: Test) -> list[str]:
        return [name for name in test.reads if name not in self.solution.absent]


def _openly(
    test: Test, allowed: list[str] | None, limit_s: float
) -> tuple[str, tuple[object, ...]]:
    if test.in_notebook:
        return "run_inside", (test.code, test.reads, limit_s)
    return "record", (test.code, test.reads, list(test.shadowing), allowed, limit_s)


def run_openly(
    tests: Sequence[Test],
    subject: Subject,
    files: tuple[File, ...] = (),
    limit_s: float = _PATIENT_S,
) -> dict[Test, Outcome]:
    """In the notebook's own kernel: for tests that are no secret, or a notebook that is trusted."""
    calls = {
        (test, place): (place, *_openly(test, None, limit_s))
        for test in tests
        for place in subject.places(test, test.reads, is_reused=False)
    }
    return _best(subject.call(calls, files))


def _best(outcomes: dict[tuple[Test, int], Outcome]) -> dict[Test, Outcome]:
    """For each test, a pass at any of its places, or else what happened at the first."""
    best: dict[Test, Outcome] = {}
    for (test, _), outcome in outcomes.items():
        if test not in best or (outcome.passed, outcome.astray) > (
            best[test].passed,
            best[test].astray,
        ):
            best[test] = outcome
    return best


def _replayed(
    subject: Subject, jobs: dict[_Key, tuple[Test, Key, str | None, str]], files: tuple[File, ...]
) -> dict[_Key, Outcome]:
    """Each job has the tape that was answered, if it is to be held to it, and the answers."""
    calls: dict[_Key, tuple[int, str, tuple[object, ...]]] = {}
    for name, (test, key, tape, answers) in jobs.items():
        known, shadowing = key.solution, list(test.shadowing)
        arguments = test.code, tape, known.settings, answers, shadowing, known.verbs, key.limit_s
        calls[name] = _END, "replay", arguments
    # Only the solution's replay is asked for by the whole class.
    is_shared = all(answers == key.solution.answers for _, key, _, answers in jobs.values())
    empty = replace(subject.request, cells=(), shared=is_shared)
    return replace(subject, request=empty).call(calls, files)


def keys_for(tests: Sequence[Test], solution: Subject, files: tuple[File, ...]) -> dict[Test, Key]:
    calls = {
        (test, place): (place, *_openly(test, None, _PATIENT_S))
        for test in tests
        for place in solution.places(test, test.reads, is_reused=False)
    }
    keys: dict[Test, Key] = {}
    for (test, _), outcome in solution.call(calls, files).items():
        known = keys.get(test)
        keys[test] = replace(known, is_reused=not outcome.passed) if known else Key(outcome)
    jobs = {
        test: (test, key, None, key.solution.answers)
        for test, key in keys.items()
        if key.solution.passed and not test.in_notebook
    }
    # The tape that students answer is the one that a replay asks for.
    for test, again in _replayed(solution, dict(jobs), files).items():
        first = keys[test].solution
        kept = {"settings": first.settings, "absent": first.absent, "cpu_s": first.cpu_s}
        keys[test] = replace(keys[test], solution=again.model_copy(update=kept))
    return keys


def run_tests(
    keys: dict[Test, Key], student: Subject, solution: Subject, files: tuple[File, ...]
) -> dict[Test, Outcome]:
    """The student's kernel sees the inputs of a test, and a kernel with no notebook decides it."""
    spots = [(t, at) for t, k in keys.items() for at in student.places(t, k.names(t), k.is_reused)]

    def openly(chosen: list[tuple[Test, int]]) -> dict[tuple[Test, int], Outcome]:
        calls = {
            (t, at): (at, *_openly(t, keys[t].solution.verbs, keys[t].limit_s)) for t, at in chosen
        }
        return student.call(calls, files)

    def apart(tapes: dict[tuple[Test, int], str]) -> dict[tuple[Test, int], Outcome]:
        calls: dict[tuple[Test, int], tuple[int, str, tuple[object, ...]]] = {
            (t, at): (
                at,
                "play",
                (tape, keys[t].solution.settings, keys[t].names(t), keys[t].limit_s),
            )
            for (t, at), tape in tapes.items()
        }
        found, jobs = {}, {}
        for (test, at), played in student.call(calls).items():
            known, absent = keys[test].solution, {"absent": played.absent}
            if not played.answers:
                found[test, at] = Outcome(error="TimeoutError")
            elif (tapes[test, at], played.answers) == (known.tape, known.answers):
                found[test, at] = known
            else:
                found[test, at] = Outcome.model_validate(absent)
                jobs[test, at] = test, keys[test], tapes[test, at], played.answers
        for spot, outcome in _replayed(solution, dict(jobs), files).items():
            found[spot] = outcome.model_copy(update={"absent": found[spot].absent})
        return found

    found = apart({(t, at): keys[t].solution.tape for t, at in spots if not t.in_notebook})
    found |= openly([spot for spot in spots if spot[0].in_notebook])
    passed = {test for (test, _), outcome in found.items() if outcome.passed}
    # The student's values led the test to ask for other things than the solution's did. A run
    # that holds the test finds out which. It is believed only if it fails.
    led = openly([s for s, outcome in found.items() if outcome.astray and s[0] not in passed])
    found |= {s: o.model_copy(update={"astray": False}) for s, o in led.items() if not o.passed}
    jobs = {s: (s[0], keys[s[0]], None, o.answers) for s, o in led.items() if o.passed}
    found |= apart({s: o.tape for s, o in _replayed(solution, dict(jobs), files).items() if o.tape})
    return _best(found)
