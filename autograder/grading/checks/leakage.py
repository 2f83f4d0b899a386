"""Finds leakage by behaviour: when only test rows change, what was learned must not."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from autograder.datafiles import Table
from autograder.grading.agreement import agree, preview_of
from autograder.grading.checks.absence import explain_absence
from autograder.grading.checks.differences import name_of
from autograder.grading.checks.movement import standstill
from autograder.grading.checks.sightings import is_blank, is_starters, rule_of
from autograder.grading.hidden import store_file
from autograder.grading.key import Scenario
from autograder.grading.scopes import leakage_probes
from autograder.grading.trial import Trial
from autograder.grading.verdict import Verdict, verdict
from autograder.messages import Message
from autograder.results import Status
from autograder.rubric.assignment import probes_of
from autograder.rubric.schema import LeakageCheck
from autograder.runs import File, Observation
from autograder.values.compare import EXACT
from autograder.values.forms import rows_of
from autograder.values.model import Opaque, Value
from autograder.values.vary import push_out


def judge_leakage(check: LeakageCheck, trial: Trial) -> Verdict:
    learned_probe, rows_probe = probes_of(check)
    learned, rows = trial.public.last(learned_probe), trial.public.last(rows_probe)
    if (
        not learned
        or is_blank(learned)
        or rows_of(learned.value) == []
        or is_starters(check, trial, learned)
    ):
        return explain_absence(check, trial, learned)
    unclear = verdict(
        Status.REVIEW,
        Message("check-leak-unclear", rows=name_of(check.test_rows)),
        cell=learned.cell,
    )
    if not rows and rows_probe.key in trial.public.observations:
        return unclear  # The split is there, but not in the form that tells its rows.
    if not rows or is_blank(rows):
        return explain_absence(check, trial, rows, rows_probe)
    scenario = _with_rows_changed(check, trial, rows)
    if not scenario or isinstance(learned.value, Opaque):
        return unclear

    for run in trial.narrowing(scenario, leakage_probes(trial.assignment)):
        again, rows_again = run.last(learned_probe), run.last(rows_probe)
        same_split = rows_again and agree(rows_again, rows, EXACT)
        stayed = again and agree(again, learned, rule_of(check))
        if same_split and stayed:
            break
    if not again or not same_split or check.file not in trial.reached(run):
        return unclear
    answer = preview_of(learned)
    if not stayed:
        reason = Message("check-leak", probe=name_of(check.probe))
        return Verdict(Status.FAILED, (reason,), cell=learned.cell, answer=answer)
    return standstill(check, trial, learned) or Verdict(
        Status.PASSED, cell=learned.cell, answer=answer
    )


def _with_rows_changed(check: LeakageCheck, trial: Trial, rows: Observation) -> Scenario | None:
    public = trial.key.public
    file = next(file for file in public.files if file.name == check.file)
    keep = (*trial.assignment.rubric.hidden.keep, check.key or "\0")
    changed = _pushed_out(file, check.key, replace(rows, cell=0), keep, trial.workspace)
    if changed is None:
        return None
    return replace(public, files=tuple(changed if f is file else f for f in public.files))


@lru_cache(maxsize=32)
def _pushed_out(
    file: File, key: str | None, rows: Observation, keep: tuple[str, ...], workspace: Path
) -> File | None:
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
    content = table.rewritten(lambda _, column: push_out(column, positions), keep)
    return None if content is None else store_file(file.name, content, workspace)


def _label(item: Value) -> str:
    """One spelling for an id or a date, whether it was read as text, a number or a timestamp."""
    text = str(item).strip()
    for ending in ("T00:00:00", " 00:00:00", ".0"):
        text = text.removesuffix(ending)
    return text.lstrip("0")
