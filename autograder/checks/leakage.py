"""Finds leakage by behaviour: when only test rows change, what was learned must not."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator

from autograder.checks.agreement import agree, preview_of
from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.differences import name_of
from autograder.checks.finding import Cause, Finding, found, missing
from autograder.checks.movement import is_blank, is_unanswered, unless_it_moves
from autograder.datafiles import Table
from autograder.messages import Message
from autograder.runs import File, Observation, Probe
from autograder.tables import Expression
from autograder.values.compare import EXACT
from autograder.values.forms import rows_of
from autograder.values.model import Opaque, Value
from autograder.values.vary import push_out


class LeakageCheck(Check):
    kind: Literal["leakage"]
    probe: Expression
    file: Annotated[str, AfterValidator(lambda name: PureWindowsPath(name).as_posix())]
    test_rows: Expression
    """The test rows: values of the column `key`, or positions from 0 where there is no key."""
    key: str | None = None

    @property
    def probes(self) -> dict[str, Probe]:
        return {"subject": Probe(self.probe), "test_rows": Probe(self.test_rows)}

    @property
    def should_move(self) -> bool:
        return True

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        if all(file.name != self.file for file in lesson.files):
            yield Message("rubric-leakage-file")

    def judge(self, evidence: Evidence) -> Finding:
        subject, test_rows = self.probes["subject"], self.probes["test_rows"]
        learned, rows = evidence.public.last(subject), evidence.public.last(test_rows)
        if not learned or rows_of(learned.value) == [] or is_unanswered(self, evidence, learned):
            return missing(subject)
        reason = Message("check-leak-unclear", rows=name_of(self.test_rows))
        unclear = found(Cause.UNCLEAR, reason, cell=learned.cell)
        if not rows and test_rows.key in evidence.public.observations:
            return unclear  # The split is there, but not in the form that tells its rows.
        if not rows or is_blank(rows):
            return missing(test_rows)
        file = next(file for file in evidence.lesson.files if file.name == self.file)
        keep = (*evidence.lesson.kept_columns, self.key or "\0")
        content = _pushed_out(file, self.key, replace(rows, cell=0), keep)
        if content is None or isinstance(learned.value, Opaque):
            return unclear

        run = evidence.run(evidence.with_file(self.file, content))
        again, rows_again = run.last(subject), run.last(test_rows)
        same_split = rows_again and agree(rows_again, rows, EXACT)
        if not again or not same_split or self.file not in evidence.files_read(run):
            return unclear
        right = Finding(Cause.RIGHT, cell=learned.cell, answer=preview_of(learned))
        if agree(again, learned, self.rule):
            return unless_it_moves(self, evidence, learned) or right
        reasons = (Message("check-leak", probe=name_of(self.probe)),)
        return replace(right, cause=Cause.WRONG, reasons=reasons, lead=reasons)


@lru_cache(maxsize=2)
def _pushed_out(
    file: File, key: str | None, rows: Observation, keep: tuple[str, ...]
) -> bytes | None:
    """Most of a class has the same test rows."""
    table = Table(file.source.read_bytes())
    if key is None:
        labels = [str(position) for position in range(len(table.column(0)))]
    elif key in table.names:
        labels = table.column(table.names.index(key))
    else:
        return None
    wanted = {_label(item) for item in rows_of(rows.value) or ()}
    positions = np.array([at for at, label in enumerate(labels) if _label(label) in wanted])
    if not 0 < len(positions) < len(labels):
        return None
    return table.rewritten(lambda _, column: push_out(column, positions), keep)


def _label(item: Value) -> str:
    """One spelling for an id or a date, whether it was read as text, a number or a timestamp."""
    text = str(item).strip()
    for ending in ("T00:00:00", " 00:00:00", ".0"):
        text = text.removesuffix(ending)
    return text.lstrip("0")
