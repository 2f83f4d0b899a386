"""The class's grades as one table, in CSV and XLSX."""

import csv
import io
import re

from autograder.exports.workbook import Cell, workbook
from autograder.messages import Message
from autograder.results import ClassResults, Status, SubmissionResult

_COLUMNS = ("student", "name", "status", "grade", "score", "pending", "late_penalty_percent")
_LAST_COLUMNS = ("max_score", "late", "flags", "file", "bonus_points")


def grades_csv(results: ClassResults) -> bytes:
    """For programs as well as people: headers and statuses are the same in every language."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_COLUMNS, *_LAST_COLUMNS, *(check.id for check in results.checks)])
    for submission in results.submissions:
        status = "excused" if submission.excused else submission.status
        row = _row(results, submission, status)
        writer.writerow(map(csv_cell, row))
    # Without a BOM, Excel on Chinese Windows reads the file as GBK.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def grades_xlsx(results: ClassResults) -> bytes:
    language = results.language
    keys = (column.replace("_", "-") for column in (*_COLUMNS, *_LAST_COLUMNS))
    titles: list[Cell] = [Message(f"export-column-{key}").text(language) for key in keys]
    titles += [f"{check.title} ({check.max_points:g})" for check in results.checks]
    rows = [_row(results, s, status_of(s).text(language)) for s in results.submissions]
    return workbook({Message("export-tab").text(language): [titles, *rows]})


def status_of(submission: SubmissionResult) -> Message:
    status = "pending" if submission.pending else submission.status.replace("_", "-")
    return Message(f"export-status-{'excused' if submission.excused else status}")


def _row(results: ClassResults, submission: SubmissionResult, status: str) -> list[Cell]:
    graded = submission.score is not None
    points = {c.id: c.points for c in submission.checks if c.status is not Status.REVIEW}
    return [
        submission.student,
        submission.name,
        status,
        submission.grade,
        submission.score,
        submission.pending if graded else None,
        submission.late_penalty_percent if graded else None,
        submission.max_score,
        1 if submission.origin.late else None,
        " ".join(submission.flags),
        submission.file,
        submission.bonus or None,
        *(points.get(check.id) if graded else None for check in results.checks),
    ]


def plain_number(value: float) -> str:
    return f"{value:.4f}".rstrip("0").rstrip(".")


def csv_cell(value: Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None else plain_number(value)
    # A spreadsheet would run such text as a formula, also after splitting it at a semicolon.
    return re.sub(r"(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])", r"\1'", value)
