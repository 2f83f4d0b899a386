"""The Chinese has one word for a cell, and one for a notebook."""

import re
from pathlib import Path

import pytest

from autograder.messages import LOCALES

ROOT = Path(__file__).parents[2]
TEXTS = sorted([*(LOCALES / "zh").glob("*.ftl"), *(ROOT / "docs/zh").glob("*.md")])
NOT_PROSE = re.compile(
    r"```.*?```|`[^`\n]*`|[\w-]+\.md|"
    r"\]\([^)]*\)|\$\w+|^#[^\n]*|^[\w-]+ =|\[[\w-]+\]|Jupyter Notebook",
    re.DOTALL | re.MULTILINE,
)
OTHER_WORDS = re.compile(
    r"单元(?!格|测试)|格子|代码块|第[^，。\n]{1,14}[ 个]格(?!式)|记事本|\b(?:cell|notebook)s?\b",
    re.IGNORECASE | re.ASCII,
)


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: path.name)
def test_a_cell_and_a_notebook_have_one_word_each(path):
    assert OTHER_WORDS.findall(NOT_PROSE.sub("", path.read_text("utf-8"))) == []
