"""Whose self-check runs next. It only decides, and is told the time."""

from dataclasses import dataclass, replace
from pathlib import Path

SLOW_S = 3.0
"""A check that has run this long gives up its place to the next, and runs on beside it."""
FIRST_RETRY_S = 2.0
LAST_RETRY_S = 300.0


@dataclass(frozen=True)
class Task:
    upload: Path
    pack: Path
    student: str
    not_before_s: float = 0
    failures: int = 0


class FairQueue:
    """A student has one check running at most, and only their newest upload waits.

    Whoever's last check took long waits that much longer, but only if others are waiting.
    """

    def __init__(self, places: int) -> None:
        self._places = places
        self._waiting: dict[Path, Task] = {}
        """By the student's folder for the assignment."""
        self._running: dict[str, tuple[Task, float]] = {}
        self._last_took_s: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, task: Task, now_s: float) -> None:
        # Two uploads that arrive together may get here in either order.
        waiting = self._waiting.get(task.upload.parent)
        if waiting is None or waiting.upload < task.upload:
            self._waiting[task.upload.parent] = replace(task, not_before_s=now_s)

    def take(self, now_s: float) -> Task | None:
        quick = sum(now_s - started_s < SLOW_S for _, started_s in self._running.values())
        if quick >= self._places or len(self._running) >= 2 * self._places:
            return None
        ready = (
            task
            for task in self._waiting.values()
            if task.student not in self._running and task.not_before_s <= now_s
        )
        if task := min(ready, key=self._turn, default=None):
            del self._waiting[task.upload.parent]
            self._running[task.student] = task, now_s
        return task

    def finish(self, student: str, now_s: float, *, failed: bool) -> None:
        """A failure is the server's, such as a full disk, so the check is tried again later."""
        task, started_s = self._running.pop(student)
        self._last_took_s[student] = now_s - started_s
        if failed:
            wait_s = min(FIRST_RETRY_S * 2 ** min(task.failures, 10), LAST_RETRY_S)
            self.add(replace(task, failures=task.failures + 1), now_s + wait_s)

    def fail_running(self, now_s: float) -> None:
        for student in list(self._running):
            self.finish(student, now_s, failed=True)

    def waiting_for(self, upload: Path) -> Task | None:
        return self._waiting.get(upload.parent)

    def ahead_of(self, task: Task) -> int:
        return sum(self._turn(other) < self._turn(task) for other in self._waiting.values())

    def _turn(self, task: Task) -> float:
        return task.not_before_s + self._last_took_s.get(task.student, 0)
