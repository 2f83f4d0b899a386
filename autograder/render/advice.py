"""What one student should fix: each cause once, in the order of the lesson."""

import math
from collections import defaultdict
from dataclasses import dataclass

from autograder.messages import Language
from autograder.render.wording import say
from autograder.results import CheckResult, Note, Status, SubmissionResult

STOPPED = ("raised", "limit", "unwritten", "our_machine")
"""Causes that lie in a statement. Which check met one first is an accident."""


@dataclass(frozen=True)
class Fix:
    root: CheckResult
    followers: tuple[CheckResult, ...]

    @property
    def affected(self) -> list[CheckResult]:
        """The checks whose points depend on it."""
        return [
            check for check in (self.root, *self.followers) if check.status is not Status.PASSED
        ]

    @property
    def also_affected(self) -> list[CheckResult]:
        """Those of them that its title does not name."""
        return self.affected if self.root.cause in STOPPED else self.affected[1:]

    @property
    def not_charged(self) -> list[CheckResult]:
        return [check for check in self.followers if check.status is Status.PASSED]

    @property
    def lost_points(self) -> float:
        return sum(c.max_points - c.points for c in self.affected if c.status.is_failure)

    @property
    def pending_points(self) -> float:
        return sum(c.max_points - c.points for c in self.affected if not c.status.is_failure)

    def title(self, language: Language) -> str:
        cause = self.root.cause
        if cause == "unwritten" and self.root.kind == "experiment":
            return say(language, "page-cause-no-experiment")
        return say(language, f"page-cause-{cause}") if cause in STOPPED else self.root.title


def fixes(result: SubmissionResult) -> list[Fix]:
    """All that lost points or made the grader doubt, but for answers that are not filled in."""
    troubled = {check.id: check for check in result.checks if _is_troubled(check)}
    groups: dict[object, list[CheckResult]] = defaultdict(list)
    for check in troubled.values():
        if _root(check, troubled) is check:
            groups[_cause(check)].append(check)
    for check in result.checks:
        if (root := _root(check, troubled)) is not check and not _is_unfilled(check):
            groups[_cause(root)].append(check)
    found = [Fix(root, tuple(rest)) for root, *rest in groups.values()]
    return sorted(found, key=lambda fix: _place(fix.root, result))


def hint(check: CheckResult) -> str:
    """A hint is about the answer. It would lead away from a named mistake, or from an error."""
    is_known = check.mistake or check.follows or check.cause in ("raised", "limit", "unwritten")
    return check.hint if check.status.is_failure and not is_known else ""


def unfilled(result: SubmissionResult) -> list[CheckResult]:
    return [check for check in result.checks if _is_unfilled(check)]


def problems(result: SubmissionResult) -> list[Note]:
    """Without those that a fix tells already."""
    told = [fix.root.message for fix in fixes(result)]
    notes = (n for n in result.notes if n.audience == "student" and n.level == "problem")
    return [note for note in notes if not any(note.message in message for message in told)]


def problems_around(result: SubmissionResult) -> tuple[list[Note], list[Note]]:
    """Those to read before the fixes, and those further down, which the first fix may clear up."""
    first = next((fix.root.cell for fix in fixes(result) if fix.root.kind != "experiment"), None)
    later = [note for note in problems(result) if first and note.cell and note.cell >= first]
    return [note for note in problems(result) if note not in later], later


def lost_points(result: SubmissionResult) -> float:
    return max(0.0, round(result.max_score - (result.score or 0) - result.pending, 2))


def _is_unfilled(check: CheckResult) -> bool:
    return check.manual and check.status is Status.MISSING and check.mark is None


def _is_troubled(check: CheckResult) -> bool:
    doubted = check.status is Status.REVIEW and not (check.manual or check.mark)
    return doubted or (check.status.is_failure and not _is_unfilled(check))


def _root(check: CheckResult, troubled: dict[str, CheckResult]) -> CheckResult:
    root = check
    for _ in range(len(troubled) + 1):
        if root.follows not in troubled:
            return root
        root = troubled[root.follows]
    # Checks that blame each other have no root, and none of them may drop out of sight.
    return check


def _cause(root: CheckResult) -> object:
    """Equal for two checks that one edit would put right. A cell's gaps are filled together."""
    if root.cause in STOPPED and root.cell:
        return root.cause, root.cell, root.cause != "unwritten" and root.line
    return root.id


def _place(check: CheckResult, result: SubmissionResult) -> tuple[bool, bool, float, float]:
    """The experiment comes after the code, though its knob may stand near the top.

    An answer that is in no cell comes after the code that the rubric lists before it, if any.
    """
    before = result.checks[: result.checks.index(check)]
    cells = (c.cell for c in before if c.cell and not c.manual and c.kind != "experiment")
    cell = check.cell or max(cells, default=math.inf)
    return check.manual, check.kind == "experiment", cell, check.line or math.inf
