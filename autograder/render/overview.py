"""A class, counted and grouped: what to reteach, and whom to look at."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from propcache import cached_property

from autograder.messages import Message
from autograder.render.advice import Fix, fixes
from autograder.render.wording import number, say
from autograder.results import (
    WRONG_FILE,
    CheckResult,
    ClassResults,
    Flag,
    Note,
    Status,
    SubmissionResult,
)

_BINS = 10
_BRACKETED = re.compile(r"(.+?) ?([(（].+[)）])")


@dataclass(frozen=True)
class Tally:
    """How the class did on one check."""

    id: str
    title: str
    max_points: float
    counts: Counter[Status]

    @property
    def passed(self) -> int:
        return self.counts[Status.PASSED]

    @property
    def passed_percent(self) -> int:
        """Rounded down, so that 100 means everyone."""
        return 100 * self.passed // self.counts.total()

    @property
    def partial(self) -> int:
        return self.counts[Status.PARTIAL]

    @property
    def failed(self) -> int:
        return sum(count for status, count in self.counts.items() if status.is_failure)

    @property
    def waiting(self) -> int:
        return self.counts.total() - self.passed - self.failed


@dataclass(frozen=True)
class Entry:
    submission: SubmissionResult
    detail: str = ""
    check_id: str = ""


@dataclass(frozen=True)
class Group:
    title: str
    entries: list[Entry]
    detail: str = ""


class Overview:
    def __init__(self, results: ClassResults) -> None:
        self.results = results
        self.graded = [s for s in results.submissions if s.status == "graded" and not s.excused]
        self.scores = [s.score or 0.0 for s in self.graded]
        self.max_score = max((s.max_score for s in results.submissions), default=0.0)
        self.pending = any(s.pending for s in self.graded)
        self.names = {s.student: s.name for s in results.submissions}
        self.statuses = Counter(s.status for s in results.submissions)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @cached_property
    def distribution(self) -> list[tuple[str, str, int]]:
        """Lower edge, upper edge and count of each bin. Full marks fall in the last."""
        width = self.max_score / _BINS or 1
        counts = Counter(min(int(round(score / width, 6)), _BINS - 1) for score in self.scores)
        return [(number(i * width), number((i + 1) * width), counts[i]) for i in range(_BINS)]

    @cached_property
    def tallies(self) -> list[Tally]:
        found: dict[str, Tally] = {}
        for _, check in self._checks():
            if check.id not in found:
                found[check.id] = Tally(check.id, check.title, check.max_points, Counter())
            found[check.id].counts[check.status] += 1
        return list(found.values())

    @cached_property
    def mistakes(self) -> list[Group]:
        """By title, since one mistake may be declared once for each way to spell it.

        A title that only adds brackets to another, as "No intercept (two terms)" does, joins it.
        """
        titles = self.results.mistakes
        found: dict[str, dict[str, Entry]] = defaultdict(dict)
        for submission, check in self._checks():
            if check.mistake:
                title, variant = titles.get(check.mistake, check.mistake), ""
                if (parts := _BRACKETED.fullmatch(title)) and parts[1] in titles.values():
                    title, variant = parts.groups()
                found[title].setdefault(submission.student, Entry(submission, variant, check.id))
        for submission, fix in self._fixes:
            root = fix.root
            if root.cause in ("raised", "limit") and not root.mistake:
                entry = Entry(submission, root.message, root.id)
                found[fix.title(self.results.language)].setdefault(submission.student, entry)
        return _largest_first([Group(title, [*e.values()]) for title, e in found.items()])

    @cached_property
    def untested(self) -> str:
        """A warning that names the checks on which a pasted answer would pass, if there are any."""
        titles = {check.id: check.title for check in self.results.checks}
        names = [titles.get(check, check) for check in self.results.untested]
        return Message("page-untested", checks=names).text(self.results.language) if names else ""

    @property
    def has_final_scores(self) -> bool:
        return any(s.late_penalty_percent or s.bonus for s in self.results.submissions)

    @cached_property
    def shared_values(self) -> list[Group]:
        """Students with the same wrong value that nothing explains: perhaps the rubric's fault."""
        found: dict[tuple[str, str, str], list[Entry]] = defaultdict(list)
        for submission, check in self._checks():
            explained = check.mistake or check.follows or check.manual
            if check.status is Status.FAILED and check.answer and not explained:
                entry = Entry(submission, check_id=check.id)
                found[check.id, check.title, check.answer].append(entry)
        return _largest_first(
            [Group(title, e, answer) for (_, title, answer), e in found.items() if len(e) > 1]
        )

    @cached_property
    def to_mark(self) -> int:
        """Answers that a person marks as a matter of course."""
        return sum(c.manual and c.status is Status.REVIEW for _, c in self._checks())

    @cached_property
    def attention(self) -> list[Group]:
        """What needs a person, apart from routine marking. Titles name nobody."""
        language = self.results.language
        groups = [
            Group(
                say(language, f"page-state-{status}"),
                [
                    Entry(s, "" if status == "not_submitted" else _joined(s.notes))
                    for s in self.results.submissions
                    if s.status == status and not s.excused
                ],
            )
            for status in ("grader_error", "unreadable", "not_submitted")
        ]
        groups += [
            Group(
                say(language, f"page-flag-{flag}"),
                [_flagged(s, flag) for s in self.results.submissions if flag in _flags(s)],
                say(language, f"page-flag-{flag}-help"),
            )
            for flag in Flag
        ]
        choices = [Entry(s, _joined(s.notes)) for s in self.graded if s.attempt_undecided]
        groups.append(Group(say(language, "page-attempt-undecided"), choices))
        stale = [Entry(s, c.title, c.id) for s, c in self._checks() if c.mark and c.mark.stale]
        undecided: dict[str, list[Entry]] = defaultdict(list)
        for submission, fix in self._fixes:
            waiting = [c for c in fix.affected if c.status is Status.REVIEW and not c.mark]
            flagged = fix.root.cause == "our_machine" and Flag.MISSING_LIBRARY in submission.flags
            if waiting and not (flagged or submission.attempt_undecided):
                entry = Entry(submission, waiting[0].message, waiting[0].id)
                title = fix.title(language) if waiting[0] is fix.root else waiting[0].title
                undecided[title].append(entry)
        groups += [
            Group(say(language, "page-undecided", check=title), entries)
            for title, entries in undecided.items()
        ]
        groups.append(Group(say(language, "page-stale-marks"), stale))
        told = say(language, "cell-not-attempted")  # Its flag has a row already.
        remarks = [
            Entry(s, text)
            for s in self.graded
            if not s.attempt_undecided
            if (
                text := _joined(n for n in s.notes if n.audience == "teacher" and n.message != told)
            )
        ]
        groups.append(Group(say(language, "page-remarks"), remarks))
        return [group for group in groups if group.entries]

    @cached_property
    def needing_attention(self) -> int:
        return len({e.submission.student for group in self.attention for e in group.entries})

    @cached_property
    def _fixes(self) -> list[tuple[SubmissionResult, Fix]]:
        return [(submission, fix) for submission in self.graded for fix in fixes(submission)]

    def _checks(self) -> Iterator[tuple[SubmissionResult, CheckResult]]:
        return ((submission, check) for submission in self.graded for check in submission.checks)


def _flags(submission: SubmissionResult) -> set[Flag]:
    """The wrong file is the cause of all that was not attempted in it."""
    flags = set(submission.flags)
    return flags - {Flag.NOT_ATTEMPTED} if flags & WRONG_FILE else flags


def _flagged(submission: SubmissionResult, flag: Flag) -> Entry:
    """What is missing is said once, however many checks it stopped."""
    stopped = [check for check in submission.checks if check.cause == "our_machine"]
    if flag is Flag.MISSING_LIBRARY and stopped:
        return Entry(submission, stopped[0].message, stopped[0].id)
    return Entry(submission)


def _joined(notes: Iterable[Note]) -> str:
    return "\n".join(note.message for note in notes)


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.entries))
