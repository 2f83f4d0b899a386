from dataclasses import fields, replace
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from autograder.grading import cache
from autograder.grading.cache import CachingRunner, request_key
from autograder.grading.kept import Kept, kept_runs
from autograder.kernel.runner import LocalRunner
from autograder.runs import File, Limits, Pin, Probe, Repair, RunRequest, Variation

DATA = File("data/a.csv", Path("a"), "1")
REQUEST = RunRequest(((1, "x = 1"),), (Probe("x"),), (DATA,))
CHANGES = [
    {"cells": ((1, "x = 2"),)},
    {"probes": (Probe("x", "y = 1"),)},
    {"files": (replace(DATA, digest="2"),)},
    {"files": (DATA, File("helper.py", Path("b"), "3", is_data=False))},
    {"pins": (Pin("x", "2"),)},
    {"variation": Variation(1, 0)},
    {"seed": 1},
    {"input_seed": 1},
    {"repairs": (Repair(1, 1),)},
    {"shown": True},
    {"pictures": False},
    {"limits": Limits(memory_mb=1)},
]


@pytest.mark.parametrize("change", CHANGES)
def test_all_that_can_change_an_observation_changes_the_key(change):
    assert request_key(replace(REQUEST, **change), "v") != request_key(REQUEST, "v")


def test_no_field_is_left_untried_and_versions_count():
    tried = {name for change in CHANGES for name in change}
    assert tried | {"shared"} == {field.name for field in fields(RunRequest)}
    assert request_key(REQUEST, "v") != request_key(REQUEST, "w")


def test_where_a_file_lies_does_not_count():
    moved = replace(REQUEST, files=(replace(DATA, source=Path("elsewhere")),))
    assert request_key(moved, "v") == request_key(REQUEST, "v")


def test_only_code_that_reads_the_date_is_run_again_on_another_day(monkeypatch):
    dated = replace(REQUEST, cells=((1, "age = pd.Timestamp.now().year - born"),))
    before = request_key(dated, "v"), request_key(REQUEST, "v")
    monkeypatch.setattr(cache, "date", SimpleNamespace(today=lambda: date(2001, 2, 3)))
    assert request_key(dated, "v") != before[0]
    assert request_key(REQUEST, "v") == before[1]


def test_the_course_keeps_no_run_that_the_machine_broke(tmp_path, shared_runner):
    runner = CachingRunner(shared_runner, kept=Kept(tmp_path))
    runner.run(RunRequest(((1, "raise MemoryError"),), shared=True))
    assert not (tmp_path / ".autograder/cache").exists()
    runner.run(RunRequest(((1, "raise KeyError"),), shared=True))
    assert len(list((tmp_path / ".autograder/cache").iterdir())) == 1


def test_the_course_keeps_no_run_that_could_read_any_file(tmp_path):
    outside, seen = tmp_path / "number.txt", []
    request = RunRequest(((1, f"x = open({str(outside)!r}).read()"),), (Probe("x"),), shared=True)
    with LocalRunner(sandbox=False) as host:
        for text in "12":
            outside.write_text(text)
            run = CachingRunner(host, kept=kept_runs(tmp_path, host)).run(request)
            seen.append(run.last(Probe("x")).value)
    assert seen == ["1", "2"]
