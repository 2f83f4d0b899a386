"""Deciding which grade goes in which cell of the teacher's own sheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.exports.columns import Column, choose_columns, read_number
from autograder.exports.gradebook import plain_number
from autograder.exports.rewrite import rewrite
from autograder.intake.layouts import Label
from autograder.intake.matching import match_label, match_name
from autograder.messages import Message
from autograder.results import WRONG_FILE, ClassResults, SubmissionResult
from autograder.roster import Person, Roster, read_people
from autograder.sheets import read_sheets

_EMPTY = ("", "-", "—", "Needs Grading")
_NAMED_STUDENTS = 20


@dataclass(frozen=True)
class Choices:
    """What only the teacher may decide."""

    column: str | None = None
    out_of: float | None = None
    include_pending: bool = False
    zero_missing: bool = False
    replace: bool = False


@dataclass(frozen=True)
class Filled:
    content: bytes
    report: tuple[Message, ...]


def fill_sheet(path: Path, results: ClassResults, choices: Choices) -> Filled:
    if choices.zero_missing and results.unmatched:
        # Any of those files may be the work of a student who seems to have handed in nothing.
        raise UserError(Message("export-unmatched", count=len(results.unmatched)))
    columns = choose_columns(read_sheets(path), results, choices.column)
    column_of = {person: column for column in columns for person in read_people(column.sheet)}
    owners, strays = match_rows(Roster(column_of), results.submissions)
    if not owners:
        example = [submission.student for submission in results.submissions[:3]]
        raise UserError(Message("export-no-students", file=path, students=example))
    out_of = {column: choices.out_of or _maximum(column, results) for column in columns}
    grades: dict[Column, dict[int, float]] = {column: {} for column in columns}
    left: defaultdict[str, list[object]] = defaultdict(list, strays)
    unchanged = 0
    for person, column in column_of.items():
        submission = owners.get(person)
        if submission is None:
            left["absent"].append(person)
            continue
        if reason := _why_unknown(submission, choices):
            left[reason].append(person)
            continue
        if WRONG_FILE.intersection(submission.flags):
            left["wrong-file"].append(person)
        scale = out_of[column] / submission.max_score if submission.max_score else 0
        grade = round((submission.final_score or 0) * scale, 2)
        old = column.sheet.cell(person.row, column.index)
        if read_number(old) == grade:
            unchanged += 1
        elif old in _EMPTY or (choices.replace and read_number(old) is not None):
            grades[column][person.row] = grade
        else:
            change = Message("export-change", student=person, old=old, new=plain_number(grade))
            left["text" if read_number(old) is None else "differs"].append(change)
    content, warnings = rewrite(path, grades)
    first = columns[0]
    report = [
        Message(
            "export-filled-new" if first.is_new else "export-filled",
            count=unchanged + sum(map(len, grades.values())),
            rows=len(column_of),
            column=first.title,
            maximum=plain_number(out_of[first]),
        ),
        *(_listing(reason, students) for reason, students in left.items()),
    ]
    return Filled(content, (*report, *warnings))


def match_rows(
    roster: Roster, submissions: Sequence[SubmissionResult]
) -> tuple[dict[Person, SubmissionResult], dict[str, list[object]]]:
    claims: defaultdict[Person, list[SubmissionResult]] = defaultdict(list)
    strays: defaultdict[str, list[object]] = defaultdict(list)
    for submission in submissions:
        origin = submission.origin
        # Graded without a roster, a student may be known only by the platform's own number.
        own_id = "" if submission.student == origin.platform_id else submission.student
        label = Label(origin.platform, own_id, submission.name, origin.platform_id)
        match = match_label(roster, label)
        if not match.people and not submission.name:
            match = match_name(roster, own_id)
        if match.sure:
            claims[match.sure].append(submission)
        else:
            strays["ambiguous" if match.people else "no-row"].append(submission.student)
    for rivals in claims.values():
        if len(rivals) > 1:
            strays["ambiguous"] += [submission.student for submission in rivals]
    return {person: found[0] for person, found in claims.items() if len(found) == 1}, strays


def _maximum(column: Column, results: ClassResults) -> float:
    ours = results.submissions[0].max_score
    theirs = read_number(column.maximum_text)
    if theirs is not None and theirs != ours:
        maxima = {"theirs": plain_number(theirs), "ours": plain_number(ours)}
        raise UserError(
            Message("export-maximum", file=column.sheet.path, column=column.title, **maxima)
        )
    return ours


def _why_unknown(submission: SubmissionResult, choices: Choices) -> str | None:
    if submission.excused:
        return "excused"
    if submission.status == "not_submitted":
        return None if choices.zero_missing else "not-submitted"
    if submission.score is None:
        return "not-graded"
    return "pending" if submission.pending and not choices.include_pending else None


def _listing(reason: str, students: Sequence[object]) -> Message:
    named = [*students[:_NAMED_STUDENTS], *(["…"] if len(students) > _NAMED_STUDENTS else [])]
    return Message(f"export-left-{reason}", count=len(students), students=named)
