from dataclasses import fields, replace
from pathlib import Path

import pytest

from autograder.grading.cache import request_key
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
