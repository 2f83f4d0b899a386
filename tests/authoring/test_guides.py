"""The examples that the guides offer for copying."""

import re
import tomllib
from pathlib import Path

import pytest

from autograder.rubric.schema import Rubric, Variants

DOCS = Path(__file__).parents[2] / "docs"
ANY_CHECK = {"check": [{"id": "a", "probe": "a", "points": 1}]}


@pytest.mark.parametrize("page", ["rubric.md", "teachers.md", "zh/teachers.md"])
def test_each_example_of_a_rubric_is_valid(page):
    text = (DOCS / page).read_text("utf-8").partition("## expected.toml")[0]
    examples = [tomllib.loads(block) for block in re.findall(r"(?s)```toml\n(.*?)```", text)]
    assert examples
    for example in examples:
        if example.keys() & {"mistake", "alternative"}:
            Variants.model_validate({"format": 1} | example)
        else:
            Rubric.model_validate({"format": 1} | ANY_CHECK | example)
