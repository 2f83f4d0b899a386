"""A count that hidden data keeps is proved on tables of another shape."""

import csv

import pytest
from tabular import DATA, FIRST, Tabular, values

from autograder.authoring.release import release
from autograder.datafiles.reshape import LEVELS, reshaped
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack

TABLE = "zone,x,y,kind,gappy\n" + "".join(
    f"{row},{'uvw'[n % 7 % 3]},{n / 7 if n % 9 else ''}\n" for n, row in enumerate(DATA.split()[1:])
)
ROWS, ZONES, GAPPY = "len(df)", "df.zone.nunique()", "df.isna().any().sum()"


@pytest.fixture(scope="module")
def counts(make_lesson):
    solution = f"rows = {ROWS}", f"zones = {ZONES}", f"gappy = {GAPPY}"
    rubric = values("rows", "zones", "gappy", constant="true")
    return Tabular(make_lesson, rubric, *solution, files={"assignments/lesson/data/d.csv": TABLE})


def test_computed_counts_pass_under_any_name(counts):
    cells = "df.shape", "k = len(df.zone.unique())", f"print('with gaps:', {GAPPY})"
    assert counts.statuses(*cells) == ["passed"] * 3


@pytest.mark.parametrize(
    "cell",
    [
        "a, b, c = 40, 3, 1\nprint(40, 3, 1)",
        "a = list(range(10))\nfor n in range(50):\n    print(n)",
        "a = df.kind.nunique()\nb = df.x.count() // 40\nc = 40 + 0 * len(df)",
        "a = [len(df) % k for k in range(2, 12)]\nb = [len(df) // k for k in range(8, 18)]",
        f"assert len(df) == 40\nx = df.iloc[39]\na, b, c = {ROWS}, {ZONES}, {GAPPY}",
    ],
    ids=["pasted", "guesses", "other counts", "sweeps", "code that needs the shape"],
)
def test_what_does_not_follow_the_shape_stays_with_the_teacher(counts, cell):
    assert counts.statuses(cell) == ["review"] * 3


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["df.zone.value_counts()", "md:There are three zones."], "passed"),
        (["df.zone.unique()  # Answer to question 2: 3 of them"], "passed"),
        (["md:How many?\n- 2\n- 3\n\n**Answer: 3**", "df.zone.unique()"], "passed"),
        (["df.zone.unique()"], "review"),
        (["md:### Q3", "df.zone.unique()  # task 3", "md:3. Are there 3 gaps?"], "review"),
        (["df.zone.unique()", "md:There are 2.\nOr 3."], "review"),
        (["df.zone.unique()", "md:It lists 3, but c is rare, so there are 2."], "review"),
        (["df.kind.unique()", "md:There are 3."], "review"),
    ],
)
def test_a_count_that_is_read_off_passes_if_the_student_says_it(counts, cells, status):
    assert counts.statuses(ROWS, *cells)[:2] == ["passed", status]


def test_the_word_one_is_no_sure_answer(counts):
    assert counts.statuses("df.isna().sum()  # the columns, one by one")[2] == "review"


def test_a_count_that_a_library_prints_unasked_has_to_be_stated(make_lesson):
    files = {"assignments/lesson/data/d.csv": TABLE + TABLE.partition("\n")[2] * 29}
    lesson = Tabular(make_lesson, values("rows", constant="true"), f"rows = {ROWS}", files=files)
    assert lesson.statuses("df.info()") == ["review"]
    assert lesson.statuses("df.info()", "md:It has 1,200 rows.") == ["passed"]


def test_a_teacher_can_accept_the_table_that_a_count_is_read_off(make_lesson):
    rubric = values("gappy", constant="true", accept='["df.isna().sum()"]')
    files = {"assignments/lesson/data/d.csv": TABLE}
    lesson = Tabular(make_lesson, rubric, f"gappy = {GAPPY}", files=files)
    assert lesson.statuses("df.isnull().sum()") == ["passed"]
    assert lesson.statuses("import pandas\npandas.Series([0, 0, 0, 0, 5], df.columns)") == [
        "review"
    ]


def test_self_check_defers_it(counts, tmp_path):
    key = counts.reference
    release(Reference(key.solution, key.runner, key.workspace, practice=True), {}, tmp_path)
    result = counts.lesson.grade(FIRST, f"n = {ROWS}", key=open_pack(tmp_path))
    assert result.checks[0].status == "deferred"


def test_a_solution_that_takes_no_gaps_gets_a_milder_table(make_lesson):
    solution = "df.y.astype(int), df.x.astype(int)\nrows = len(df)"
    lesson = Tabular(make_lesson, values("rows", constant="true"), solution.replace("\n", "; "))
    assert lesson.statuses("df.y.astype(int), df.x.astype(int)\nn = len(df)") == ["passed"]


def test_one_count_does_not_pass_for_two_checks(make_lesson):
    lesson = Tabular(make_lesson, values("a", "b", constant="true"), "a = b = len(df)")
    assert lesson.statuses("n = len(df)") == ["review"] * 2


def test_a_table_keeps_its_header_and_the_columns_that_the_rubric_keeps(tmp_path):
    (path := tmp_path / "d.csv").write_text(TABLE.replace(",", ";"))
    content = reshaped("d.csv", path, "seed", LEVELS[0], ["zone", "x"])
    rows = list(csv.DictReader(content.decode().splitlines(), delimiter=";"))
    assert {row["zone"] for row in rows} == set("abc") and all(row["x"] for row in rows)
    assert len(rows) < 40 and len({row["kind"] for row in rows}) > 3
    assert not all(row["y"] for row in rows)
    assert reshaped("d.xlsx", path, "seed", LEVELS[0], []) is None
