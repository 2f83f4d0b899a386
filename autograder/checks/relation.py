"""The check that several of the student's own values stand in a relation."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Literal

from pydantic import Field

from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.differences import name_of
from autograder.checks.finding import Cause, Finding, found, missing
from autograder.messages import Message
from autograder.runs import Observation, Probe
from autograder.tables import Expression
from autograder.values.forms import rows_of, sort_key

Keys = list[tuple[object, ...]]


class RelationCheck(Check):
    """`disjoint`: no item is in two of them. `ordered`: each rises, and ends before the next.

    `paired`: X and y of a part, then of the whole; each row keeps its own label.
    """

    kind: Literal["relation"]
    relation: Literal["disjoint", "ordered", "paired"]
    expressions: tuple[Expression, ...] = Field(alias="probes", min_length=1)

    @property
    def probes(self) -> dict[str, Probe]:
        return {expression: Probe(expression) for expression in self.expressions}

    @property
    def answer_probes(self) -> tuple[Probe, ...]:
        return tuple(map(Probe, self.expressions))

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        if self.relation == "paired" and len(self.expressions) != 4:
            yield Message("rubric-paired-probes")
        if self.relation == "disjoint" and len(self.expressions) < 2:
            yield Message("rubric-disjoint-probes")

    def judge(self, evidence: Evidence) -> Finding:
        timelines = []
        for probe in self.answer_probes:
            if not (filled := [s for s in evidence.public.values(probe) if rows_of(s.value)]):
                return missing(probe)
            timelines.append(filled)
        # Names get reused, so the relation counts if it held after any cell.
        complete = max(seen[0].cell for seen in timelines)
        breaches = []
        for cell in sorted({s.cell for seen in timelines for s in seen if s.cell >= complete}):
            state = [[s for s in seen if s.cell <= cell][-1] for seen in timelines]
            if not (breach := _breach(self, state)):
                return found(Cause.RIGHT, cell=cell)
            breaches.append(Finding(Cause.WRONG, (breach,), cell, lead=(breach,)))
        return breaches[0]


def _breach(check: RelationCheck, state: list[Observation]) -> Message | None:
    keys = [[sort_key(row) for row in rows_of(seen.value) or ()] for seen in state]
    names = tuple(map(name_of, check.expressions))
    named = list(zip(names, keys, strict=True))
    if check.relation == "paired":
        return _unpaired(names, keys)
    if check.relation == "disjoint":
        for (first, left), (second, right) in combinations(named, 2):
            if shared := set(left) & set(right):
                return Message("check-overlap", first=first, second=second, count=len(shared))
        return None
    for name, items in named:
        if any(a > b for a, b in pairwise(items)):
            return Message("check-not-rising", name=name)
    for (first, left), (second, right) in pairwise(named):
        if left[-1] >= right[0]:
            return Message("check-not-before", first=first, second=second)
    return None


def _unpaired(names: tuple[str, ...], keys: list[Keys]) -> Message | None:
    inputs, labels, all_inputs, all_labels = keys
    for at in (0, 2):
        if len(keys[at]) != len(keys[at + 1]):
            counts = {"rows": len(keys[at]), "labels": len(keys[at + 1])}
            return Message("check-lengths", first=names[at], second=names[at + 1], **counts)
    whole = Counter(zip(all_inputs, all_labels, strict=True))
    strays = Counter(zip(inputs, labels, strict=True)) - whole
    if not strays:
        return None
    return Message("check-unpaired", first=names[0], second=names[1], count=strays.total())
