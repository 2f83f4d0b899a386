"""What differs between two gradings: who has a new id, and whose grade changed, and why."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from autograder.messages import Language, Message
from autograder.render.wording import number
from autograder.results import Change, CheckResult, SubmissionResult
from autograder.store.final import Decided, in_words
from autograder.store.snapshot import Entry

_CHECKS_NAMED = 3


class Rename(NamedTuple):
    old: str
    new: str
    only_checks: list[str] | None
    """Those whose marks follow, unless it is the same file, when all do."""


def renames(before: Sequence[Entry], now: Sequence[Entry]) -> list[Rename]:
    """The same file is the same student, as when a roster is added.

    The same text in another file may be somebody's copy, so only marks for written answers, which
    judge text alone, follow.
    """
    present = {entry.result.student for entry in now if entry.result.file}
    held = {(a.result.student, a.result.file) for a in _attempts(before)}
    gone = [a for a in _attempts(before) if a.result.student not in present]
    new = [a for a in _attempts(now) if (a.result.student, a.result.file) not in held]
    found: dict[str, Rename] = {}
    for key in (_file, _path, _text):
        for old, entry in _pairs(gone, new, key):
            only = [c.id for c in old.result.checks if c.manual] if key is _text else None
            rename = Rename(old.result.student, entry.result.student, only)
            found.setdefault(rename.old, rename)
    return list(found.values())


def _attempts(entries: Sequence[Entry]) -> Iterator[Entry]:
    return (a for entry in entries for a in (entry, *entry.others) if a.result.file)


def _file(attempt: Entry) -> str | None:
    return attempt.result.file


def _path(attempt: Entry) -> str | None:
    return attempt.result.origin.path


def _text(attempt: Entry) -> str | None:
    return attempt.text if attempt.result.checks else None


def _pairs(
    gone: list[Entry], new: list[Entry], key: Callable[[Entry], str | None]
) -> Iterator[tuple[Entry, Entry]]:
    """Those whose key only one student has on each side."""
    sides: dict[str | None, tuple[dict[str, Entry], ...]] = defaultdict(lambda: ({}, {}))
    for side, entries in enumerate((gone, new)):
        for entry in entries:
            sides[key(entry)][side].setdefault(entry.result.student, entry)
    for shared, (left, right) in sides.items():
        if shared and len(left) == len(right) == 1:
            yield left.popitem()[1], right.popitem()[1]


class Grade(NamedTuple):
    result: SubmissionResult
    texts: frozenset[str] | None = None
    """Of all the student's attempts, if they are known."""


def grades(entries: Sequence[Entry], decided: Decided) -> dict[str, Grade]:
    return {
        entry.result.student: Grade(
            decided.result(entry)[0], frozenset(a.text for a in (entry, *entry.others))
        )
        for entry in entries
    }


def changes(
    before: Mapping[str, Grade],
    now: Mapping[str, Grade],
    renamed: Sequence[Rename],
    language: Language,
) -> Iterator[Change]:
    earlier = dict(before)
    for rename in renamed:
        if rename.old in earlier and rename.old not in now and rename.new not in earlier:
            earlier[rename.new] = earlier.pop(rename.old)
    new_ids = {rename.old: rename.new for rename in renamed}
    for student in sorted(earlier.keys() | now.keys()):
        old, new = earlier.get(student), now.get(student)
        if old and new and _summary(old.result) == _summary(new.result):
            continue
        reasons = _reasons(old, new)
        if student in new_ids and not (new and new.result.file):
            reasons = iter([Message("store-change-moved", student=new_ids[student])])
        yield Change(
            student=student,
            name=(new or earlier[student]).result.name,
            before=in_words(old.result if old else None).text(language),
            after=in_words(new.result if new else None).text(language),
            reason=Message("store-change-reasons", reasons=list(reasons)).text(language),
        )


def _summary(result: SubmissionResult) -> object:
    return result.status, result.final_score, result.pending, result.max_score


def _reasons(old: Grade | None, new: Grade | None) -> Iterator[Message]:
    was, now = (grade.result if grade and grade.result.file else None for grade in (old, new))
    if not (old and new and was and now):
        if now:
            yield Message("store-change-arrived", file=now.file)
        elif was:
            yield Message("store-change-gone", file=was.file)
        else:
            yield Message("store-change-rubric" if old and new else "store-change-roster")
        return
    same_work = old.texts in (None, new.texts) and was.file == now.file
    if now.attempt_undecided and not was.attempt_undecided:
        yield Message("store-change-attempts")
    elif was.file != now.file:
        yield Message("store-change-file", old=was.file, new=now.file)
    elif not same_work:
        yield Message("store-change-work")
    elif was.max_score != now.max_score:
        yield Message("store-change-rubric")
    if was.late_penalty_percent != now.late_penalty_percent:
        percents = [number(result.late_penalty_percent) for result in (was, now)]
        yield Message("store-change-penalty", old=percents[0], new=percents[1])
    had = {check.id: _points(check) for check in was.checks}
    if differ := [check.title for check in now.checks if had.get(check.id) != _points(check)]:
        titles = differ[:_CHECKS_NAMED] + ["…"] * (len(differ) > _CHECKS_NAMED)
        yield Message("store-change-judged" if same_work else "store-change-checks", checks=titles)
    elif was.status != now.status:
        yield in_words(now)
    if any(check.mark and check.mark.stale for check in now.checks):
        yield Message("store-change-stale")


def _points(check: CheckResult) -> object:
    return check.points, check.max_points, check.status
