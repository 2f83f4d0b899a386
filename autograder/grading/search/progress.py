"""What a search is looking for, and what it has found so far."""

import ast
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from propcache import cached_property

from autograder.checks.finding import Cause, Finding
from autograder.checks.movement import as_of, moved, with_original_knobs
from autograder.checks.value import ValueCheck
from autograder.flow import Step, flow_of
from autograder.grading.fixes import Fix
from autograder.grading.found import Found, Place, renamed
from autograder.grading.gaps import is_stub
from autograder.grading.observed import Observed
from autograder.grading.running import names_in
from autograder.grading.search.survey import Survey, parts_of, sizes_of, written_by_student
from autograder.messages import Translatable
from autograder.runs import Observation, Pin, Probe
from autograder.source import notebook_names, syntax_tree
from autograder.values.forms import as_array
from autograder.values.model import Opaque

_DRAW = re.compile(r"rand|rng|normal|uniform")


class Way(NamedTuple):
    """How to call one of the student's functions with the rubric's inputs."""

    function: str
    expression: str
    """It takes the rubric's arguments in the rubric's order."""
    order: tuple[int, ...]
    """For each of the function's parameters, the rubric's argument that it gets."""
    is_guess: bool
    """It swaps arguments that nothing tells apart, so it may only be undoing a mistake."""


def call_in(check: ValueCheck) -> ast.Call | None:
    """The first call of a function of the notebook's in the check's probe."""
    names = notebook_names(check.probe, check.setup)
    calls = (node for node in ast.walk(syntax_tree(check.probe)) if isinstance(node, ast.Call))
    return next((c for c in calls if isinstance(c.func, ast.Name) and c.func.id in names), None)


class Progress:
    def __init__(self, observed: Observed, findings: dict[str, Finding]) -> None:
        self.observed, self.findings, self.key = observed, findings, observed.trial.key
        self.checks = [check for check in observed.lesson.checks if isinstance(check, ValueCheck)]
        self.starter = flow_of(observed.lesson.starter)
        self.data = self.key.public if self.key.solution else self.key.varied or self.key.public
        """That on which the key knows the answers."""
        self.names: dict[str, str] = {}
        self.places: dict[str, Place] = {}
        self.doubts: dict[str, tuple[Translatable, ...]] = {}
        self.repairs: dict[str, tuple[Fix, ...]] = {}
        self.unproved: set[str] = set()
        self.after_a_slip: set[str] = set()
        """The checks whose places were found with an earlier slip put right, and that slip's."""
        self.ways: dict[str, Way] = {}
        """By the rubric's name for the function."""
        self.tried: dict[str, set[str]] = {}
        """For each check, the student's functions that were tried for it."""
        self._watched: tuple[Place, ...] = ()
        last = {name: step for step in observed.flow.steps for name in step.makes}
        exact = names_in(check.probes["subject"] for check in self.checks if check.exact_name)
        self.lacking = {
            name
            for name in observed.lesson.names - exact
            if (is_stub(last[name]) if name in last else name not in observed.public.names)
        }
        """The rubric's names that the notebook does not have, or has left as a gap."""
        self.wanted = [check for check in self.checks if self._is_wanted(check)]

    def _is_wanted(self, check: ValueCheck) -> bool:
        """A name that the starter asks for, and that holds a computed value, is their answer."""
        finding, names = self.findings[check.id], self.observed.names(check)
        if check.exact_name or not names:
            return False
        if finding.cause in (Cause.MISSING, Cause.UNWRITTEN, Cause.PASTED):
            return True
        if finding.cause is Cause.RAISED:
            return bool(call_in(check) or not finding.line)
        # The work above a leftover placeholder has the rubric's name already.
        if finding.cause is not Cause.WRONG or finding.slip == "stub":
            return False
        return not (self.is_asked_for(check) and (call_in(check) or self.is_answered(check)))

    def is_asked_for(self, check: ValueCheck) -> bool:
        return self.observed.names(check) <= self.starter.names

    def is_answered(self, check: ValueCheck) -> bool:
        """Whether the rubric's name holds something that could be meant as the answer."""
        observed, hidden = self.observed, self.observed.hidden_data
        seen = observed.values(check, observed.public)[-1:]
        if not seen or self.findings[check.id].cause is not Cause.WRONG:
            return False
        if observed.is_typed_in(check, seen[0]) or self.is_opaque(check):
            return False
        if not hidden or not observed.moves(check) or not self._may_be_a_start(check, seen[0]):
            return True
        return moved(check, observed, seen[0], hidden) is not False

    def _may_be_a_start(self, check: ValueCheck, seen: Observation) -> bool:
        """Zeros or a random draw may. Labels stand still on hidden data too, but are a result."""
        items = as_array(seen.value)
        if items is None or len(set(items.ravel().tolist())) <= 1:
            return True
        steps = self.observed.feeders(check, self.findings[check.id])[-2:]
        calls = (node.func for s in steps for node in s.walk() if isinstance(node, ast.Call))
        return any(_DRAW.search(ast.unparse(function)) for function in calls)

    def is_opaque(self, check: ValueCheck) -> bool:
        seen = self.observed.values(check, self.observed.public)[-1:]
        return any(isinstance(each.value, Opaque) for each in seen)

    def made_into(self, check: ValueCheck) -> frozenset[str]:
        """The rubric's names, and what the student's answer was made from: no second answer."""
        steps = self.observed.feeders(check, self.findings[check.id])
        return self.observed.lesson.names.union(*(step.makes for step in steps))

    def _has_no_rival(self, check: ValueCheck, own: list[Step]) -> bool:
        used = self.made_into(check)
        return all(step.makes <= used for step in own) and self.is_answered(check)

    @property
    def is_worth_a_search(self) -> bool:
        """Only if the notebook has something that the rubric has not looked at."""
        observed = self.observed
        own = [step for step in written_by_student(observed) if not is_stub(step)]
        if any(not check.probe.isidentifier() for check in self.wanted):
            return bool(own)
        if any(self.is_opaque(check) for check in self.wanted):
            return True
        if not self.lacking and all(self._has_no_rival(check, own) for check in self.wanted):
            return False
        unseen = any(not step.makes or step.makes - observed.lesson.names for step in own)
        unjudged = (
            c for c in observed.lesson.checks if self.findings[c.id].cause is not Cause.RIGHT
        )
        return unseen and bool(
            self.wanted or any(observed.names(c) & self.lacking for c in unjudged)
        )

    @property
    def claimed(self) -> frozenset[str]:
        """The student's names that something was found in."""
        probes = (place.probe for place in self.places.values() if place.probe)
        return names_in(probes).union(*map(notebook_names, self.names.values()))

    def so_far(self, *watching: Place) -> Observed:
        found = Found(dict(self.names), dict(self.places), dict(self.doubts), self.repairs)
        watching = tuple(dict.fromkeys((*self._watched, *watching)))
        return replace(self.observed, found=found, watching=watching)

    def keep_watching(self, places: Iterable[Place]) -> None:
        """From now on, so that judging what is chosen among them asks for the very same runs."""
        if places := tuple(places):
            probes = (renamed(probe, self.names) for probe in self.observed.lesson.probes)
            self._watched = (*(Place(0, p) for p in probes), *self.places.values(), *places)

    @cached_property
    def settings(self) -> list[tuple[Pin, ...]]:
        """Each setting of the knobs that the notebook had, the last first."""
        knobs = {n: own for n, own in self.names.items() if n in self.observed.original_knobs}
        observed = replace(self.observed, found=Found(knobs))
        last_cell = observed.notebook.code[-1].number
        return observed.knob_settings(observed.public, last_cell) if self.key.solution else [()]

    def answers(self, check: ValueCheck, *, mistaken: bool = False) -> list[Observation]:
        """The right ones, or those of the declared mistakes that change this answer."""
        observed = self.observed
        variants = observed.versions
        if mistaken:
            right = observed.answers(check, self.data)
            every = ((mistake,) for mistake in observed.mistakes)
            variants = tuple(v for v in every if observed.answers(check, self.data, v) != right)
        answers = (
            answer
            for variant in variants
            for knobs in self.settings
            for answer in observed.answers(check, self.data.pinning(*knobs), variant)
        )
        return list({answer.wire: answer for answer in answers}.values())

    @cached_property
    def solution_values(self) -> list[tuple[str, Observation]]:
        """Of the lacking names. All names are asked for, so that the class shares the runs."""
        probes = tuple(map(Probe, sorted(self.observed.lesson.names)))
        replaced_at_once = self.observed.trial.assignment.rubric.hidden.variables
        return [
            (name, seen[0 if name in replaced_at_once else -1])
            for version in (self.observed.versions if self.lacking else ())
            for knobs in self.settings
            if (run := self.key.run(self.data.pinning(*knobs), version, probes))
            for name in sorted(self.lacking)
            if (seen := run.values(Probe(name)))
        ]

    @cached_property
    def survey(self) -> Survey:
        plain = [check for check in self.wanted if not check.setup]
        values = [answer.value for check in plain for answer in self.answers(check)]
        for check, mistake in product(plain, self.observed.mistakes):
            values += [a.value for a in self.observed.answers(check, self.data, (mistake,))]
        values += [seen.value for _, seen in self.solution_values]
        values += [part for value in values for part in parts_of(value).values()]
        calls = tuple((check, call) for check in self.wanted if (call := call_in(check)))
        return Survey(self.observed, self.data, frozenset().union(*map(sizes_of, values)), calls)

    def survey_again(self) -> None:
        for name in ("settings", "solution_values", "survey"):
            vars(self).pop(name, None)

    def accept(self, check: ValueCheck, place: Place, *, sure: bool) -> None:
        self.places[check.id] = place
        self.unproved |= set() if sure else {check.id}


def looking_at(check: ValueCheck, place: Place, observed: Observed) -> Observed:
    return replace(observed, found=replace(observed.found, places={check.id: place}))


def is_right_at(check: ValueCheck, place: Place, observed: Observed) -> bool:
    return check.judge(looking_at(check, place, observed)).cause is Cause.RIGHT


def on_each_data(
    check: ValueCheck, place: Place, observed: Observed
) -> list[tuple[Observation, Observation]]:
    """The value and the answer, wherever the key knows that; nothing if a value is missing."""
    pairs = []
    for data in filter(None, (observed.public_data, observed.hidden_data)):
        if answers := observed.answers(check, data):
            if not (seen := as_of(place.values(with_original_knobs(observed, data)), place.cell)):
                return []
            pairs.append((seen, answers[0]))
    return pairs if observed.moves(check) else []
