"""The class as a marker goes through it: one question at a time, equal answers together."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from propcache import cached_property

from autograder.desk.masking import Names
from autograder.results import (
    AdjustmentKind,
    CheckInfo,
    CheckResult,
    Mark,
    Status,
    SubmissionResult,
)
from autograder.store.final import Attempts, Decided, Own, attempts_of
from autograder.store.layout import digest
from autograder.store.marks import Adjustments, Decision, Decisions
from autograder.store.snapshot import Entry, Snapshot

COMMENTS_WITHOUT_KEY = 6


@dataclass(frozen=True)
class Student:
    ref: str
    """Stands for the id in addresses, which are on screen while names are hidden."""
    number: int
    """A place in an order that says nothing about who they are."""
    whole: Entry
    attempts: Attempts
    adjustments: Own
    checks: dict[str, CheckResult]

    @property
    def entry(self) -> Entry:
        return self.attempts.chosen

    @property
    def result(self) -> SubmissionResult:
        return self.entry.result

    @property
    def outcome(self) -> object:
        """What their run gave, which a written answer may quote."""
        if experiment := self.result.experiment:
            return experiment.knob, experiment.results
        return [check.answer for check in self.result.checks if not check.manual]

    def seen(self, kind: AdjustmentKind) -> str:
        """Changes with anything that an adjustment of this kind rests on or replaces."""
        ids = (attempt.id for attempt in self.attempts.all)
        return digest(repr(self.adjustments.get(kind)), repr(self.result.max_score), *ids)


class Answer(NamedTuple):
    student: Student
    check: CheckResult
    """The automatic result."""
    mark: Mark | None

    @property
    def waiting(self) -> bool:
        if "excuse" in self.student.adjustments:
            return False
        return self.mark.stale if self.mark else self.check.status == Status.REVIEW

    @property
    def basis(self) -> str:
        return self.student.entry.bases[self.check.id]

    @property
    def needs_reason(self) -> bool:
        return not self.check.manual and self.check.status != Status.REVIEW

    def decide(self, points: float | None, comment: str) -> Decision:
        student, check = self.student.result.student, self.check
        return Decision(student, check.id, points, check.max_points, comment, self.basis)


class Question:
    """Everybody's answer to one check."""

    keys = "qwertyasd"
    """For comments."""

    def __init__(self, info: CheckInfo, answers: list[Answer]) -> None:
        self.info = info
        # The order ignores marks, so that nothing jumps about while the teacher works.
        self.answers = sorted(answers, key=lambda answer: _urgency(answer.check))
        self._equal: dict[Hashable, list[Answer]] = defaultdict(list)
        for answer in self.answers:
            self._equal[_likeness(answer)].append(answer)
        # Written answers come up once for all who gave them; an override is one student's affair.
        self.stops = list(self._equal.values()) if info.manual else [[a] for a in self.answers]

    @property
    def waiting(self) -> int:
        return sum(answer.waiting for answer in self.answers)

    def find(self, ref: str) -> Answer | None:
        return next((answer for answer in self.answers if answer.student.ref == ref), None)

    def equal_to(self, answer: Answer) -> list[Answer]:
        return self._equal[_likeness(answer)]

    def place(self, answer: Answer) -> int:
        return next(n for n, stop in enumerate(self.stops) if any(a is answer for a in stop))

    def next_waiting(self, after: Answer | None = None) -> Answer | None:
        start = self.place(after) + 1 if after else 0
        stops = self.stops[start:] + self.stops[:start]
        return next((stop[0] for stop in stops if stop[0].waiting), None)

    def seen(self, answer: Answer) -> str:
        """Changes with anything that a mark on this answer and its equals rests on or replaces."""
        equals = (a.student.ref + a.basis for a in self.equal_to(answer))
        return digest(repr(answer.mark), repr(answer.check.max_points), *equals)

    def comments(self, first_uses: list[Decision]) -> list[Mark]:
        """Those with keys come in the order of first use, so a key never changes its meaning."""
        offered: dict[str, Mark] = {}
        for use in first_uses:
            # Two comments put together by their keys are no new one.
            if not all(line in offered for line in use.comment.splitlines()):
                points = use.out_of(self.info.max_points)
                offered[use.comment] = Mark(points=points, comment=use.comment)
        uses = Counter(answer.mark.comment for answer in self.answers if answer.mark)
        marks = list(offered.values())
        rest = sorted(marks[len(self.keys) :], key=lambda mark: -uses[mark.comment])
        return marks[: len(self.keys)] + rest[:COMMENTS_WITHOUT_KEY]


def _urgency(check: CheckResult) -> int:
    return 0 if check.status == Status.REVIEW else 1 if check.status.is_failure else 2


def _likeness(answer: Answer) -> Hashable:
    """Includes the mark: marking a group must never overwrite one member's own mark unseen."""
    check = answer.check
    if check.manual:
        return answer.basis, answer.mark
    if check.answer:
        return check.status, check.answer, check.message, answer.mark
    return answer.student.ref


def ref_of(student: str) -> str:
    return digest(student)[:12]


class Classroom:
    def __init__(self, snapshot: Snapshot, adjustments: Adjustments) -> None:
        self.snapshot = snapshot
        self.adjustments = adjustments
        self.header = snapshot.header
        self.checks = {info.id: info for info in snapshot.header.checks}
        refs = {ref_of(entry.result.student): entry for entry in snapshot.entries}
        self.students: dict[str, Student] = {}
        for number, (ref, entry) in enumerate(sorted(refs.items()), 1):
            own = adjustments.get(entry.result.student, {})
            attempts = attempts_of(entry, own, self.header)
            checks = {check.id: check for check in attempts.chosen.result.checks}
            self.students[ref] = Student(ref, number, entry, attempts, own, checks)
        self.graded = [s for s in self.students.values() if s.result.status == "graded"]

    @cached_property
    def names(self) -> Names:
        return Names(entry.result for entry in self.snapshot.entries)

    def answer(self, student: Student, check: CheckResult, decisions: Decisions) -> Answer:
        decision = decisions.get((student.result.student, check.id))
        return Answer(student, check, student.entry.mark(check, decision) if decision else None)

    def question(self, info: CheckInfo, decisions: Decisions) -> Question:
        answered = (student for student in self.graded if info.id in student.checks)
        return Question(info, [self.answer(s, s.checks[info.id], decisions) for s in answered])

    def unused(self, decided: Decided, moved: set[tuple[str, str]]) -> int:
        """How many decisions are kept for a student or a check that this grading does not have."""
        checks = {student.result.student: student.checks for student in self.students.values()}
        kept = {key for key in decided.decisions if key[1] not in checks.get(key[0], ())}
        kept |= {(s, k) for s, own in decided.adjustments.items() if s not in checks for k in own}
        return len(kept - moved)
