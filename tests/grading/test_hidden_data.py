import io

import numpy as np
import pandas as pd
import pytest
from tabular import Tabular, values

from autograder.datafiles import rewritten
from autograder.errors import UserError
from autograder.grading.hidden import course_secret

TABLE = pd.DataFrame(
    {
        "学号": [20270001 + 3 * n for n in range(12)],
        "地区": ["北, 东", "南"] * 6,
        "year": [1990 + n * n for n in range(12)],
        "passed": [0, 1, 1] * 4,
        "时长": [round(1.5 + n * 7 % 11 + n / 10, 1) for n in range(12)],
    }
)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"encoding": "gbk"},
        {"encoding": "utf-8-sig"},
        {"sep": "\t"},
        {"sep": ";", "decimal": ","},
    ],
)
def test_only_measured_columns_change_however_the_file_is_saved(tmp_path, options):
    TABLE.to_csv(tmp_path / "t.csv", index=False, **options)
    content = rewritten(tmp_path / "t.csv", lambda _, column: column + 1, ())
    table = pd.read_csv(io.BytesIO(content), **options)
    pd.testing.assert_frame_equal(table, TABLE.assign(时长=TABLE["时长"] + 1))
    assert rewritten(tmp_path / "t.csv", lambda _, column: column + 1, ["时长"]) is None


def test_workbooks_and_arrays_vary_too(tmp_path):
    TABLE.to_excel(tmp_path / "t.xlsx", index=False)
    np.save(tmp_path / "t.npy", TABLE[["passed", "时长"]].to_numpy())
    sheet, array = (
        io.BytesIO(rewritten(tmp_path / n, lambda _, c: c + 1, ())) for n in ("t.xlsx", "t.npy")
    )
    pd.testing.assert_frame_equal(pd.read_excel(sheet), TABLE.assign(时长=TABLE["时长"] + 1))
    assert np.allclose(np.load(array), TABLE[["passed", "时长"]] + [0, 1])


def test_the_secret_is_made_once_and_kept_out_of_git(tmp_path, monkeypatch):
    monkeypatch.delenv("AUTOGRADER_SECRET")
    assert (
        course_secret(tmp_path / "a")
        == course_secret(tmp_path / "a")
        != course_secret(tmp_path / "b")
    )
    assert (tmp_path / "a/.autograder/.gitignore").read_text() == "*\n"


RUBRIC = '[[check]]\nid = "total"\nprobe = "total"\npoints = 1'
SUM = "import json\ntotal = sum(json.load(open('data/n.json')))"
PUBLIC = {"assignments/lesson/data/n.json": "[1, 2]"}


@pytest.mark.parametrize(
    "own",
    [
        {"reference/lesson/hidden/data/n.json": "[5, 6]"},
        {"reference/lesson/hidden.py": "def make(seed):\n    return {'data/n.json': '[5, 9]'}"},
    ],
)
def test_a_teacher_may_supply_files_or_a_recipe(make_lesson, own):
    lesson = make_lesson(RUBRIC, [SUM], files=PUBLIC | own)
    assert lesson.statuses(SUM) == {"total": "passed"}
    assert lesson.statuses(SUM + "\ntotal = 3") == {"total": "failed"}


def test_a_misnamed_hidden_file_is_an_error(make_lesson):
    with pytest.raises(UserError, match=r"n\.json would replace none"):
        make_lesson(RUBRIC, [SUM], files=PUBLIC | {"reference/lesson/hidden/n.json": "[5]"})


def test_a_computed_value_that_stands_still_once_is_not_called_pasted(make_lesson):
    lesson = Tabular(make_lesson, values("m"), "m = df.y.mean()")
    key = lesson.reference
    check = key.assignment.rubric.checks[0]
    public, hidden = (key.answers(check, data)[0].value for data in (key.public, key.varied))
    coarse = f"m = df.y.mean()\nm = {public} if abs(m - {hidden}) < 1e-9 else m"
    assert lesson.statuses(coarse) == ["review"]
    assert lesson.statuses(f"m = {public} + 0 * len(df)") == ["failed"]
