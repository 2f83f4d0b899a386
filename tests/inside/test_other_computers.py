"""Folders, listings and archives as they were on Colab, Kaggle or the student's own computer."""

import json

import pytest

FILES = {"data/d.csv": "v\n4\n", "data/pets/cat/1.txt": "cat", "data/pets/dog/1.txt": "dog"}
IMPORTS = "import glob, os, shutil, tarfile, zipfile, pandas as pd\nfrom pathlib import Path"
DRIVE = "/content/drive/MyDrive"
ROUTES = {
    "second upload": "p = '/content/d (1).csv'",
    "copy": r"p = 'C:\\Users\\me\\d - 副本 (2).csv'",
    "listed": f"[p] = [f'{DRIVE}/hw/' + n for n in os.listdir('{DRIVE}/hw') if '.csv' in n]",
    "walked": "[p] = [f'{d}/{n}' for d, _, ns in os.walk('/kaggle/input') for n in ns if 'v' in n]",
    "globbed": "[p] = glob.glob('/kaggle/input/*/d.csv')",
    "globbed on Windows": r"[p] = glob.glob('D:\\ml\\*.csv')",
    "globbed here": "[p] = glob.glob('*.csv')\nos.remove(p)",
    "pathlib": "[p] = Path('/Users/me/hw').rglob('*.csv')",
    "iterdir": "[p] = [f for f in Path('/kaggle/input/set').iterdir() if f.suffix and f.is_file()]",
    "unzipped": "zipfile.ZipFile('/content/pack.zip').extractall()\np = 'data/d.csv'",
    "unpacked": f"shutil.unpack_archive('{DRIVE}/a.zip', '/content/x')\np = '/content/x/hw/d.csv'",
    "untarred": "tarfile.open('/home/me/d.tar.gz').extractall('t')\np = 't/d.csv'",
    "zipped": "p = 'd.csv.zip'",
    "copied": f"p = shutil.copy('{DRIVE}/d.csv', '/content')",
    "copied onto itself": f"p = shutil.copyfile('{DRIVE}/d.csv', 'data/d.csv')",
    "moved": f"shutil.move('{DRIVE}/d.csv', 'data')\nos.rename('d (1).csv', p := 'mine.csv')",
    "entered": f"os.chdir('{DRIVE}/hw/data')\n[p] = [n for n in os.listdir() if '.' in n]",
    "uploaded": "from google.colab import files\nimport io\n"
    "p = io.BytesIO(files.upload()['d (1).csv'])",
}


@pytest.mark.parametrize("route", ROUTES)
def test_each_route_leads_to_the_data(run, route):
    seen = run(IMPORTS, ROUTES[route], "v = pd.read_csv(p).v[0]", probes=["v"], files=FILES)
    assert (seen.faults, seen["v"]) == ({}, 4)
    assert "data/d.csv" in seen.reached


def test_a_name_may_differ_in_its_separators_only(run):
    files = {"data/shop.sales.csv": "4"}
    seen = run("v = open('Shop_Sales.csv').read()", "open('sales.csv')", probes=["v"], files=files)
    assert (seen["v"], list(seen.faults)) == ("4", [2])


def test_a_tree_of_data_is_found_by_its_folders(run):
    seen = run(
        IMPORTS,
        f"top = '{DRIVE}/pets'",
        "kinds = sorted(n for n in os.listdir(top) if os.path.isdir(f'{top}/{n}'))",
        "texts = [open(p).read() for p in sorted(glob.glob(top + '/*/*.txt'))]",
        "other = [open(p).read() for p in sorted(glob.glob('/kaggle/input/*/*/*/*.txt'))]",
        probes=["kinds", "texts", "other"],
        files=FILES,
    )
    assert seen["kinds"] == seen["texts"] == seen["other"] == ["cat", "dog"]


@pytest.mark.parametrize("top", ["/content", f"{DRIVE}/hw", "/home/me/hw", "E:/作业", "new"])
def test_the_notebooks_own_files_and_folders_behave_as_at_home(run, top):
    seen = run(
        f"{IMPORTS}\ntop = {top!r}\nbefore = os.path.exists(top + '/a')",
        "os.makedirs(top + '/a')\nPath(top, 'empty').mkdir(parents=True, exist_ok=True)",
        "for part in 'ab':\n    Path(top, part, 'part.csv').write_text(part)",
        "texts = [open(f'{top}/{part}/part.csv').read() for part in 'ab']",
        "os.rename(top + '/a/part.csv', top + '/a/kept.csv')\nshutil.rmtree(top + '/b')",
        "left = [os.listdir(top + '/a'), glob.glob(top + '/empty/*'), os.path.exists(top + '/b')]",
        "os.chdir(top + '/a')\nentered = open('kept.csv').read()",
        probes=["[before, texts, left, entered]"],
        files=FILES,
    )
    assert seen["[before, texts, left, entered]"] == [
        False,
        ["a", "b"],
        [["kept.csv"], [], False],
        "a",
    ]
    assert (seen.faults, seen.events("redirect"), seen.reached) == ({}, [], set())


def test_their_working_folder_is_this_one(run):
    seen = run(
        f"{IMPORTS}\nPath('a.txt').write_text('a')\nPath('{DRIVE}/b.txt').write_text('b')",
        "!mkdir /content/made && echo c > /kaggle/working/made/c.txt",
        "os.chdir('/home/me/hw')\nPath('/home/me/hw/d.txt').write_text('d')",
        "paths = ['C:/hw/a.txt', 'b.txt', 'made/c.txt', 'd.txt']",
        "got = [open(p).read()[0] for p in paths] + ['d.txt' in os.listdir()]",
        probes=["got"],
    )
    assert (seen["got"], seen.events("redirect")) == ([*"abcd", True], [])


@pytest.mark.parametrize(
    ("library", "read"),
    [("polars", "polars.read_csv(p)"), ("pyarrow.csv", "pyarrow.csv.read_csv(p)")],
)
def test_libraries_that_open_files_themselves(run, library, read):
    pytest.importorskip(library)
    seen = run(f"import {library}\np = '{DRIVE}/d.csv'\nt = {read}", probes=["t['v']"], files=FILES)
    assert (seen["t['v']"], seen.reached) == ([4], {"data/d.csv"})


def test_a_second_notebook_can_be_run(run):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"source": "def twice(v):\n    return 2 * v"}]
    other = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    for line in ["%run part1.ipynb", f'%run "{DRIVE}/Colab Notebooks/part1.ipynb"']:
        assert run(line, probes=["twice(2)"], files={"part1.ipynb": other})["twice(2)"] == 4
