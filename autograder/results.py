"""What grading decided: the content of `results.json`, and all that renderers see.

Texts here are already in the language of the run, and are plain text, in which `backticks` mark
code. Any of them may quote a student.
"""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict

from autograder.messages import Language
from autograder.runs import Ending, Output


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Status(StrEnum):
    PASSED = "passed"
    PARTIAL = "partial"
    FAILED = "failed"
    MISSING = "missing"
    ERROR = "error"
    REVIEW = "review"
    DEFERRED = "deferred"

    @property
    def is_failure(self) -> bool:
        return self in (Status.PARTIAL, Status.FAILED, Status.MISSING, Status.ERROR)


class Flag(StrEnum):
    """Why a submission needs a person's look."""

    NOT_ATTEMPTED = "not_attempted"
    UNTOUCHED_STARTER = "untouched_starter"
    OTHER_ASSIGNMENT = "other_assignment"
    FIXED_VALUES = "fixed_values"
    LIMIT_REACHED = "limit_reached"
    STALE_OUTPUTS = "stale_outputs"
    MISSING_LIBRARY = "missing_library"
    UNSTEADY = "unsteady"
    """Two runs of the notebook on the same data give different values."""


WRONG_FILE = frozenset((Flag.UNTOUCHED_STARTER, Flag.OTHER_ASSIGNMENT))


class Mark(Record):
    """A teacher's decision on one check."""

    points: float
    comment: str = ""
    stale: bool = False
    """The answer has changed since it was marked."""
    author: str = ""


AdjustmentKind = Literal["deadline", "waiver", "attempt", "excuse", "grade", "bonus"]


class Adjustment(Record):
    """A teacher's decision on one student's hand-in as a whole."""

    kind: AdjustmentKind
    value: str = ""
    """The deadline in ISO form, the attempt's id, or the points."""
    reason: str = ""
    author: str = ""
    made_at: datetime | None = None
    basis: str = ""
    """What the teacher saw: the ids of all attempts, or the points that a grade was out of."""
    stale: bool = False
    """A later hand-in has overtaken it, so it does not count."""


class CheckResult(Record):
    id: str
    title: str
    status: Status
    manual: bool = False
    kind: str = ""
    """As in the rubric: `value`, `figure`, `experiment` and so on."""
    points: float
    max_points: float
    message: str = ""
    hint: str = ""
    cell: int | None = None
    line: int | None = None
    """Within that cell, where the fault can be placed so exactly."""
    cause: str = ""
    """The kind of thing that was found, such as `wrong`, `raised` or `unwritten`."""
    mistake: str | None = None
    """Id of the named mistake; `ClassResults.mistakes` has its title."""
    follows: str | None = None
    """Id of the check that holds the root cause. If this one passed, that is follow-through."""
    answer: str = ""
    """What was judged: the written answer, or a short form of the value on public data."""
    mark: Mark | None = None


class Note(Record):
    """A remark on the submission as a whole, or on a cell."""

    message: str
    cell: int | None = None
    level: Literal["info", "problem"] = "info"
    audience: Literal["student", "teacher"] = "student"


class ExperimentRow(Record):
    label: str
    before: str
    after: str
    before_number: float | None = None
    after_number: float | None = None
    curve: tuple[tuple[float, float], ...] = ()
    """The lesson's own result at several values of the knob, for the report's chart."""


class ExperimentResult(Record):
    """What really ran, from the student's own notebook on public data."""

    knob: ExperimentRow
    results: tuple[ExperimentRow, ...] = ()
    prediction: str = ""
    record: str = ""
    order: Literal["confirmed", "contradicted", "not shown"] = "not shown"


class Origin(Record):
    """How a hand-in arrived."""

    platform: str = ""
    platform_id: str = ""
    source: str = ""
    """The name of the download."""
    path: str = ""
    """Within the download."""
    attempt: int = 0
    """The platform's number for it, which is higher for a later one."""
    submitted_at: datetime | None = None
    late: bool = False
    other_attempts: tuple[str, ...] = ()

    @property
    def order(self) -> tuple[int, float]:
        """Higher for a later attempt on the same platform. Zeros if the platform does not say."""
        return self.attempt, self.submitted_at.timestamp() if self.submitted_at else 0


class SubmissionResult(Record):
    student: str
    name: str = ""
    file: str | None
    status: Literal["graded", "unreadable", "not_submitted", "grader_error"]
    score: float | None
    """Points earned, before any late penalty. None unless graded."""
    max_score: float
    pending: float = 0
    """Points that await the teacher (`review`) or grading (`deferred`)."""
    late_penalty_percent: float = 0
    """Share of the score that the final grade loses."""
    deadline: datetime | None = None
    """This student's, with any extension."""
    bonus: float = 0
    """Points added after the late penalty."""
    excused: bool = False
    attempt_undecided: bool = False
    """The teacher has yet to choose among attempts. The checks that differ await review."""
    adjustments: tuple[Adjustment, ...] = ()
    flags: tuple[Flag, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    notes: tuple[Note, ...] = ()
    experiment: ExperimentResult | None = None
    origin: Origin = Origin()
    provisional: bool = False
    """From self-check."""

    @property
    def final_score(self) -> float | None:
        if self.score is None:
            return None
        return round(self.score * (1 - self.late_penalty_percent / 100) + self.bonus, 2)

    @property
    def grade(self) -> float | None:
        """What goes in a gradebook. None if it is unknown, not final, or excused."""
        return None if self.pending or self.excused else self.final_score

    def can_reach(self, points: float) -> bool:
        """Whether the score gets there if all that is undecided is earned."""
        return self.score is not None and self.score + self.pending >= points

    def with_checks(self, checks: tuple[CheckResult, ...]) -> "SubmissionResult":
        """A graded copy whose totals follow from `checks`."""
        undecided = [c for c in checks if c.status in (Status.REVIEW, Status.DEFERRED)]
        return self.model_copy(
            update={
                "checks": checks,
                "score": round(sum((c.points for c in checks), 0.0), 4),
                "pending": round(sum((c.max_points - c.points for c in undecided), 0.0), 4),
            }
        )


class CheckInfo(Record):
    id: str
    title: str
    max_points: float
    manual: bool = False
    criteria: str = ""


class Place(Record):
    """Where a passage stands, and which of its characters the other student has too."""

    cell: int
    shared: tuple[tuple[int, int], ...] = ()
    """Start and end offsets in the passage."""


class Similarity(Record):
    """Two submissions that are unusually alike. For the teacher alone."""

    students: tuple[str, str]
    score: float
    passages: tuple[tuple[str, str], ...] = ()
    places: tuple[tuple[Place, Place], ...] = ()
    """One pair for each pair of `passages`."""


class Change(Record):
    """How one student's grade differs from the grading before. For the teacher alone."""

    student: str
    name: str = ""
    before: str
    after: str
    reason: str


class ClassResults(Record):
    format: Literal[1] = 1
    assignment: str
    title: str = ""
    language: Language = "en"
    sandboxed: bool = True
    versions: dict[str, str] = {}
    checks: tuple[CheckInfo, ...] = ()
    mistakes: dict[str, str] = {}
    """Title of each named mistake, by id."""
    untested: tuple[str, ...] = ()
    """Ids of the checks whose answer hidden data does not move, so that a pasted one passes."""
    unmatched: tuple[Note, ...] = ()
    """Files that belong to nobody, each with the reason."""
    similar: tuple[Similarity, ...] = ()
    deadline: datetime | None = None
    late_percent_per_day: float = 0
    changes: tuple[Change, ...] = ()
    submissions: tuple[SubmissionResult, ...] = ()


class ShownCell(Record):
    number: int
    kind: Literal["code", "markdown", "raw"]
    source: str
    own_text: str = ""
    """The lines of `source` that the starter does not have."""
    outputs: tuple[Output, ...] = ()
    ending: Ending = Ending.OK
    error_line: int | None = None
    pictures: tuple[tuple[str, str], ...] = ()
    """Pasted into a Markdown cell: each one's name, and its `data:` address."""


class Transcript(Record):
    """A student's notebook as it ran on public data. Too large for `results.json`."""

    cells: tuple[ShownCell, ...] = ()
