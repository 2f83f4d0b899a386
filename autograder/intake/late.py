"""Lateness, judged only by what the platform says. File times change with every copy."""

import math
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from dateutil import parser

from autograder.errors import UserError
from autograder.messages import Message
from autograder.results import ClassResults, Note, Origin, SubmissionResult
from autograder.roster import Person, Roster

_DAY = timedelta(days=1)
_SPELLINGS = (
    (r"(\d{4})\s*[年.]\s*(\d\d?)\s*[月.]\s*(\d\d?)\s*[日号]?", r"\1-\2-\3 "),
    (r"\(?(星期|周)[一二三四五六日天]\)?", " "),
    (r"(\d)\s*[点时]\s*(\d\d?)\s*分?", r"\1:\2"),
    (r"(\d)\s*[点时]", r"\1:00"),
    # Brightspace leaves out the colon, which file names cannot hold.
    (r"(?<=[ 午])(\d\d?)(\d\d)(?= ?[AP]M$)", r"\1:\2"),
    (r"(\d{4}\b.*[ 午])(\d\d?)(\d\d)$", r"\1\2:\3"),
    (r"晚上?\s*12:", "24:"),
    (r"(?:下午|晚上?|中午(?=\s*[12]:))\s*([\d:]+)", r" \1 PM"),
    (r"(?:上午|早上|凌晨)\s*([\d:]+)", r" \1 AM"),
    (r"中午", " "),
    (r"(?<![\d:])24:00(:00)?", "23:59:59"),
    # dateutil reads "UTC+8" the POSIX way, as eight hours west.
    (r"(?:UTC|GMT)\s*(?=[+-])", ""),
    (r"\(?北京时间\)?(.*)", r"\1 +08:00"),
)


def parse_time(text: str, time_format: str | None = None) -> datetime | None:
    """None unless `text` names one day beyond doubt. What it leaves out is as late as can be."""
    try:
        if time_format:
            return datetime.strptime(text, time_format)
        text = unicodedata.normalize("NFKC", text).strip()
        for spelling, plain in _SPELLINGS:
            text = re.sub(spelling, plain, text)
        # "5pm" means 17:00, not 17:59.
        minute = 0 if re.search(r"\d ?[ap]\.?m", text, re.IGNORECASE) else 59
        day_first = not re.match(r"\D*\d{4}", text)
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            one = parser.parse(text, default=datetime(2001, 1, 1, 23, minute, 59))
            other = parser.parse(
                text, default=datetime(2002, 3, 3, 23, minute, 59), dayfirst=day_first
            )
        return one if one == other and 1971 < one.year < 3000 else None
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        return None


def parse_deadline(text: str) -> datetime:
    deadline = parse_time(text)
    if deadline is None:
        raise UserError(Message("intake-bad-deadline", text=text))
    return deadline


def days_late(origin: Origin, deadline: datetime | None) -> int:
    """Days begun since the deadline. A bare late mark counts as one, the least it can be."""
    if deadline is None or origin.submitted_at is None:
        return int(origin.late)
    # A time without a zone is taken to be in this computer's.
    overdue = origin.submitted_at.replace(microsecond=0).astimezone() - deadline.astimezone()
    return max(0, math.ceil(overdue / _DAY))


def penalty_percent(origin: Origin, deadline: datetime | None, percent_per_day: float) -> float:
    return min(100.0, days_late(origin, deadline) * percent_per_day)


def is_extension(own: datetime | None, usual: datetime | None) -> bool:
    return own is not None and (usual is None or own.astimezone() > usual.astimezone())


def with_deadline(
    result: SubmissionResult, own: datetime | None, header: ClassResults
) -> SubmissionResult:
    """The result under the student's own deadline, or else the class's."""
    origin, deadline, notes = result.origin, own or header.deadline, result.notes
    if origin.late and not origin.submitted_at and is_extension(own, header.deadline):
        # The platform's mark is about the class's deadline, and says nothing of a later one.
        origin = origin.model_copy(update={"late": False})
        text = Message("intake-extension-undated").text(header.language)
        notes += (Note(message=text, audience="teacher"),)
    late = days_late(origin, deadline) > 0
    percent = penalty_percent(origin, deadline, header.late_percent_per_day)
    if late and not header.late_percent_per_day:
        percent = result.late_penalty_percent  # A folder of format 1 did not keep the rate.
    update = {"origin": origin.model_copy(update={"late": late}), "deadline": deadline}
    return result.model_copy(update={**update, "late_penalty_percent": percent, "notes": notes})


def own_deadline(person: Person) -> datetime | None:
    return parse_time(person.deadline) if person.deadline else None


def usual_deadline(roster: Roster | None) -> datetime | None:
    """The commonest in a roster that gives everybody one."""
    counts = Counter(person.deadline for person in roster.people) if roster else Counter([""])
    return None if "" in counts else parse_time(counts.most_common(1)[0][0])


def late_warnings(
    origins: Iterable[Origin], deadline: datetime | None, percent_per_day: float
) -> list[Message]:
    """For a teacher whose deadline or penalty cannot do all that they will expect of it."""
    if deadline is None:
        return [Message("intake-no-deadline")] if percent_per_day else []
    undated = sum(bool(origin.path) and not origin.submitted_at for origin in origins)
    return [Message("intake-undated", count=undated)] if undated else []
