"""A student who has only the pack. This Python lacks nothing, so pip needs no network."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import autograder
from autograder.authoring.kit import TEACHERS_LIBRARIES, kit, with_check_cell
from autograder.kernel.kit import KIT_FILE, session
from autograder.kernel.reader import read_notebook

DEMO = Path(autograder.__file__).parent / "demo"
CORRECT = (DEMO / "submissions_example/ice-cream/correct.ipynb").read_text("utf-8")
COLAB = """
import json, sys, types
sys.modules["google.colab"] = types.ModuleType("google.colab")
sys.modules["google.colab._message"] = types.SimpleNamespace(blocking_request=lambda *_, **__: {})
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    autograder.release(DEMO / "assignments/ice-cream", folder / "pack")
    return folder


@pytest.fixture
def pack(released, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(released / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.chdir(shutil.copytree(released / "pack", tmp_path / "作业 1"))
    return Path.cwd()


def outputs_of_the_cell(*before):
    """What the starter's last cell shows, each time after one of these sources has run."""
    cell = nbformat.read("starter.ipynb", 4).cells[-1].source
    cells = [nbformat.v4.new_code_cell(source) for first in before for source in (first, cell)]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=300).execute()
    return [cell.outputs[-1].get("text") or cell.outputs[-1].data for cell in cells[1::2]]


def test_in_a_terminal(pack, released):
    Path("mine.ipynb").write_text(with_check_cell(CORRECT, "en"), "utf-8")
    Path("random.py").write_text("raise SystemExit(9)")
    command = [sys.executable, KIT_FILE, "mine.ipynb", "--json"]
    variables = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    first, second = (
        subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
        for _ in range(2)
    )
    assert (first.returncode, second.returncode) == (0, 0), first.stderr[-2000:]
    assert {check["status"] for check in json.loads(first.stdout)["checks"]} == {"passed", "review"}
    assert "Setting self-check up" not in second.stderr
    imported = {line.rpartition("|")[2].strip() for line in second.stderr.splitlines()}
    assert "chardet" in imported
    assert not [name for name in imported if name.startswith(TEACHERS_LIBRARIES)]
    assert list(released.glob("cache/autograder/kits/*/autograder/api.py"))


def test_the_cell_checks_the_open_notebook_or_says_that_it_cannot(pack):
    live = {"ipynb": json.loads(CORRECT)}
    save = (
        f"_ = open('mine.ipynb', 'w', encoding='utf-8').write({with_check_cell(CORRECT, 'en')!r})"
    )
    unknown, saved, silent, answered = outputs_of_the_cell(
        "pass", save, COLAB.format(None), "import os; os.remove('mine.ipynb')" + COLAB.format(live)
    )
    assert "Cannot tell which notebook" in unknown
    assert "Colab did not hand over" in silent
    assert "Checked mine.ipynb as saved" in saved["text/plain"]
    assert "open in Colab" in answered["text/plain"]
    for shown in (saved, answered):
        assert "4 of 5 checks passed" in shown["text/plain"]
        assert "<iframe sandbox" in shown["text/html"]


def test_an_untouched_starter_is_checked_only_if_the_session_names_it(pack, monkeypatch):
    assert session.current_notebook() is None
    monkeypatch.setenv("JPY_SESSION_NAME", "starter.ipynb")
    assert session.current_notebook() == Path("starter.ipynb")


def test_a_failed_installation_says_why_and_leaves_nothing(pack, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with zipfile.ZipFile(KIT_FILE) as old, zipfile.ZipFile("selfcheck/new.pyz", "w") as new:
        for name in old.namelist():
            new.writestr(name, "pytest>9999" if name == "requirements.txt" else old.read(name))
    command = [sys.executable, "selfcheck/new.pyz", "starter.ipynb"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 2
    assert all(words in done.stderr for words in ("could not be set up", "pytest>9999"))
    assert not list(tmp_path.glob("cache/autograder/kits/*"))


def test_the_kit_is_repeatable_and_holds_no_solution(pack):
    assert kit(None) == kit(None)
    with zipfile.ZipFile(KIT_FILE) as content:
        assert not [name for name in content.namelist() if "demo/" in name]


def test_the_cell_is_no_part_of_the_work_until_code_is_added():
    text = with_check_cell(with_check_cell(CORRECT, "en"), None)
    nbformat.validate(json.loads(text))
    plain, released = read_notebook(CORRECT.encode()), read_notebook(text.encode())
    assert (released.code, len(released.cells)) == (plain.code, len(plain.cells) + 1)
    edited = text.replace("import os, runpy", "answer = 1\\nimport os, runpy")
    assert "answer = 1" in read_notebook(edited.encode()).code[-1].source
