from datetime import UTC, datetime, timedelta

import pytest

from autograder.errors import UserError
from autograder.intake.late import late_warnings, parse_deadline, penalty_percent
from autograder.results import Origin

SPELLINGS = {
    "2026-03-08 23:59:59": [
        *("2026-03-08", "2026/3/8", "2026.3.8", "20260308", "2026年3月8日", "8 March 2026"),
        *("2026-03-08 23:59", "２０２６－０３－０８ ２３：５９", "2026-03-08 24:00"),
        *("Mar 8, 2026 11:59pm", "2026年3月8日（周日）晚上12点", "2026年3月8日23点59分"),
        "2026年3月8日晚12点",
    ],
    "2026-03-08 13:00:59": ["2026年3月8日中午1点"],
    "2026-03-08 17:00:59": ["2026-03-08T17:00", "March 8 2026 5pm", "2026年3月8日下午5点"],
    "2026-03-18 23:59:59": ["18/3/2026", "3/18/2026", "18.03.2026"],
    "2026-03-08 23:59:59+08:00": [
        *("2026-03-08 23:59 +08:00", "2026-03-08 23:59 UTC+8", "北京时间 2026-03-08 23:59"),
    ],
}


@pytest.mark.parametrize(
    ("text", "meant"), [(t, m) for m, texts in SPELLINGS.items() for t in texts]
)
def test_deadlines_as_people_type_them(text, meant):
    assert parse_deadline(text) == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    "text",
    [
        *("", "friday", "3/8/2026", "March 8", "23:59", "2026-02-30", "2026-03-08 12:00 XYZ"),
        "2026年3月8日晚上12:30",
    ],
)
def test_a_doubtful_deadline_is_refused(text):
    with pytest.raises(UserError, match="year first"):
        parse_deadline(text)


@pytest.mark.parametrize(
    ("seconds", "percent"), [(-9e5, 0), (0.5, 0), (1, 10), (86_400, 10), (86_401, 20), (9e6, 100)]
)
def test_each_day_begun_costs(seconds, percent):
    last_moment = datetime(2026, 3, 8, 15, 59, 59, tzinfo=UTC)
    origin = Origin(submitted_at=last_moment + timedelta(seconds=seconds))
    assert penalty_percent(origin, parse_deadline("2026-03-08 23:59 +08:00"), 10) == percent


def test_without_a_time_only_the_platforms_mark_counts():
    deadline = parse_deadline("2001-01-01")
    assert penalty_percent(Origin(), deadline, 10) == 0
    assert penalty_percent(Origin(late=True), deadline, 10) == 10


def test_a_deadline_or_penalty_that_cannot_apply_is_pointed_out():
    deadline = parse_deadline("2001-01-01")
    undated, dated, absent = Origin(path="a"), Origin(path="b", submitted_at=deadline), Origin()
    assert "not give: 1." in late_warnings([undated, dated, absent], deadline, 0)[0].text("en")
    assert "Without --deadline" in late_warnings([dated], None, 10)[0].text("en")
    assert late_warnings([dated, absent], deadline, 10) == late_warnings([undated], None, 0) == []
