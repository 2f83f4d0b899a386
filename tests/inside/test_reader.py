import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.kernel import reader
from autograder.kernel.reader import read_notebook, without_outputs, write_notebook
from autograder.notebook import Cell, Notebook

NOTEBOOK = Notebook(
    (Cell(1, "markdown", "# 立定跳远"), Cell(2, "code", "x = 1\ny = '身高'")), "3.12.1"
)
TEXT = write_notebook(NOTEBOOK)


def read(document):
    return read_notebook(json.dumps(document).encode())


def test_what_is_written_is_valid_and_repeatable():
    document = json.loads(TEXT)
    nbformat.validate(document)
    assert (document["nbformat_minor"], document["metadata"]["kernelspec"]["name"]) == (
        5,
        "python3",
    )
    assert write_notebook(NOTEBOOK) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_encodings(encoding, newline):
    assert read_notebook(TEXT.replace("\n", newline).encode(encoding)) == NOTEBOOK


def test_without_outputs_keeps_all_else():
    clean = json.loads(TEXT)
    clean["cells"][0]["attachments"] = {"a.png": {"image/png": "AAAA"}}
    clean["cells"][1]["metadata"]["tags"] = ["kept"]
    used = json.loads(json.dumps(clean))
    used["metadata"]["widgets"] = {}
    used["cells"][1] |= {"execution_count": 3, "outputs": [{"text": "answer"}]}
    used["cells"][1]["metadata"]["executionInfo"] = {"user": "teacher"}
    assert json.loads(without_outputs(json.dumps(used).encode())) == clean


def test_format_3():
    result = {"output_type": "pyout", "text": ["3"], "prompt_number": 1}
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Part"]},
        {"cell_type": "code", "input": ["a\n", "b"], "outputs": [result]},
    ]
    notebook = read({"nbformat": 3, "worksheets": [{"cells": cells}]})
    assert notebook.cells == (Cell(1, "markdown", "## Part"), Cell(2, "code", "a\nb", "3\n", "ok"))
    old = json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()
    nbformat.validate(json.loads(without_outputs(old)))
    assert without_outputs(old) == without_outputs(old)


def test_format_2_kept_its_lines_without_their_endings():
    cell = {"cell_type": "code", "input": ["a", "b"], "outputs": [{"output_type": "pyerr"}]}
    (cell,) = read({"nbformat": 2, "worksheets": [{"cells": [cell]}]}).cells
    assert (cell.source, cell.saved) == ("a\nb", "raised")


def test_an_old_notebook_with_broken_parts_still_reads():
    cells = [
        {"cell_type": "heading", "level": 10**12, "source": "T", "metadata": None},
        None,
        {"cell_type": "code", "input": "a", "outputs": [7, {"output_type": "pyout", "json": "{"}]},
    ]
    notebook = read({"metadata": 3, "worksheets": [{"cells": cells}, None]})
    assert [cell.source for cell in notebook.cells] == ["###### T", "", "a"]


@pytest.mark.parametrize(
    ("cell", "saved"),
    [
        ({"execution_count": None, "outputs": []}, "not run"),
        ({"execution_count": 4, "outputs": []}, "ok"),
        ({"execution_count": None, "outputs": [{"output_type": "stream", "text": "1"}]}, "ok"),
        ({"execution_count": 4, "outputs": [{"text": "1"}, {"output_type": "error"}]}, "raised"),
        ({"metadata": {"executionInfo": {"status": "ok"}}}, "ok"),
        ({"metadata": {"executionInfo": {"status": "error"}}}, "raised"),
    ],
)
def test_how_a_cell_ended_when_it_was_saved(cell, saved):
    assert read({"cells": [{"cell_type": "code", **cell}]}).cells[0].saved == saved


def test_pasted_pictures():
    attachments = {"a.png": {"text/plain": "a", "image/png": ["AA\n", "AA"]}, "b": 3, "c": {}}
    (cell,) = read({"cells": [{"cell_type": "markdown", "attachments": attachments}]}).cells
    assert cell.pictures == (("a.png", "data:image/png;base64,AAAA"),)


def test_only_the_cells_matter():
    cells = [
        {"cell_type": "code", "source": None, "metadata": 3, "outputs": None},
        None,
        {"cell_type": "code", "source": ["a\r\n", None, "'\ud800'"], "id": []},
        {"cell_type": "code", "source": "b", "outputs": [7, {"data": {"text/plain": "x" * 10**5}}]},
    ]
    notebook = read({"cells": cells, "metadata": {"widgets": {}, "language_info": "python"}})
    assert [(cell.number, cell.source) for cell in notebook.code] == [(3, "a\n'\ufffd'"), (4, "b")]
    assert notebook.cells[3].saved_text == "x" * 2000


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"\0" * 64, "empty"),
        (b"%PDF-1.7", "pdf"),
        (b"PK\x03\x04....word/document.xml", "word"),
        (b"PK\x03\x04....work.ipynb", "archive"),
        (b"\x89PNG\r\n", "image"),
        (b"\n<!DOCTYPE html><html>", "web-page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "lfs"),
        ("# 作业\nimport numpy as np\n".encode("gbk"), "script"),
        (b"see attachment", "text"),
        (bytes(range(255, 0, -1)), "binary"),
        (b"[1]", "other-json"),
        (b'{"name": 1}', "other-json"),
        (TEXT.encode()[:-40], "truncated"),
        (TEXT.encode().partition("跳".encode())[0] + b"\xe8", "truncated"),
        (TEXT.replace('"code",', '"code"').encode(), "damaged"),
        (TEXT.replace(' "cells"', '<<<<<<< HEAD\n "cells"').encode(), "conflict"),
        (json.dumps({"cells": [0] * 10_001}).encode(), "too-many-cells"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_a_file_that_is_no_notebook_is_named_for_what_it_is(data, kind):
    with pytest.raises(UserError) as caught:
        read_notebook(data)
    assert [problem.key for problem in caught.value.problems] == [f"notebook-{kind}"]
    assert caught.value.text("zh") != caught.value.text("en")


def test_the_size_limit(monkeypatch):
    monkeypatch.setattr(reader, "MAX_NOTEBOOK_MB", 1)
    with pytest.raises(UserError, match="larger than 1 MB"):
        read_notebook(TEXT.encode() + b" " * 2**20)


words = st.sampled_from(["cell_type", "code", "heading", "level", "source", "outputs", "data"])
junk = st.recursive(
    st.none() | st.integers() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=5),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(junk, max_size=3), junk)
def test_any_cells_can_be_read(cells, metadata):
    notebook = read({"cells": cells, "metadata": metadata})
    assert [type(cell.source) for cell in notebook.cells] == [str] * len(cells)
