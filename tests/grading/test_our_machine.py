"""What fails only here costs no point without a person's look."""

from dataclasses import replace
from importlib.metadata import version

import pytest
from lessons import notebook_bytes
from tabular import FIRST, Tabular, values

from autograder.kernel.reader import read_notebook

WORK = "top = df.y.nlargest(5).mean()"


@pytest.fixture(scope="module")
def lesson(make_lesson):
    return Tabular(make_lesson, values("top"), WORK)


@pytest.mark.parametrize(
    "cell",
    [
        f"import not_installed, also_not\nnot_installed.start()\n{WORK}",
        f"Now I take the five largest.\n{WORK}",
        f"取最大的五个\n{WORK}",
        "def f():\n    下面，求平均。\n    return df.y.nlargest(5).mean()\ntop = f()",
        f"notes = open('/home/someone/notes.txt').read()\n{WORK}",
        f"print(__file__)\n{WORK}",
        "top = np.zeros(1)\nfor i in [0]:\n    top[i] = np.full((1, 5), 0.2) @ df.y.nlargest(5)",
    ],
)
def test_right_work_below_an_obstacle_passes(lesson, cell):
    assert lesson.statuses(cell) == ["passed"]


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("top = np.float(df.y.nlargest(5).mean())", "review"),
        ("top = df.y[:0].append(df.y.nlargest(5)).mean()", "review"),
        ("top = df.y.nlargest(5).meen()", "error"),
        ("top = df.nlargest(5, colums='y').y.mean()", "error"),
        ("top = df.y.nlargest(5, strategy='first').mean()", "review"),
        ("top = 0\ntop = df.y.nlargest(5).mean(", "error"),
    ],
)
def test_a_name_that_a_library_lacks_is_told_from_a_typing_slip(lesson, cell, status):
    assert lesson.statuses(cell) == [status]


@pytest.mark.parametrize(
    "cell",
    [
        "from sklearn.metrics import mean_squared_error as e\n"
        "__import__('pickle').dumps(e)\n"
        "top = e([df.y.nlargest(5).mean()], [0], squared=False)",
        "from sklearn.preprocessing import OneHotEncoder as Hot\n"
        f"np.hstack([df[['x']], Hot(sparse=False).fit_transform(df[['zone']])]); {WORK}",
        f"df = df.drop(columns='x', axis=1); {WORK}",
        f"df = df.drop('x', axis=1, columns=None); {WORK}",
    ],
)
def test_a_keyword_that_was_removed_does_what_it_did(lesson, cell):
    assert lesson.statuses(cell) == ["passed"]


def test_a_saved_run_sends_a_failure_to_the_teacher_and_earns_nothing(lesson):
    notebook = read_notebook(notebook_bytes(FIRST, f"print(df.mean())\n{WORK}"))
    statuses = []
    for saved in ("not run", "ok"):
        cells = tuple(replace(cell, saved=saved) for cell in notebook.cells)
        result = lesson.lesson.grade_notebook(replace(notebook, cells=cells))
        statuses.append((result.checks[0].status, result.score))
        assert "TypeError" in result.checks[0].message
    assert statuses == [("error", 0), ("review", 0)]


@pytest.mark.parametrize("source", ["np.random", "rng"])
def test_an_extra_random_draw_does_not_spoil_data_that_the_starter_makes(make_lesson, source):
    seeded = "np.random.seed(3)\nrng = np.random.default_rng(3)"
    noisy = f"noisy = df.y + {source}.normal(size=40)"
    solution = seeded, noisy, "top = noisy.max()"
    lesson = Tabular(make_lesson, values("top"), *solution, starter=solution[:2])
    extra = f"print({source}.normal())"
    assert lesson.statuses(seeded, extra, noisy, "top = noisy.max()") == ["passed"]
    assert lesson.statuses(seeded, extra, noisy, "top = noisy.min()") == ["failed"]


GAPS = "df['y'] = df.y.where(df.y > 5)"


@pytest.fixture(scope="module")
def filled(make_lesson):
    return Tabular(make_lesson, values("m"), GAPS, "m = df.y.fillna(1).mean()")


@pytest.mark.parametrize(
    "cell",
    [
        "df['y'].fillna(1, inplace=True)\nm = df.y.mean()",
        "df.y[df.y.isna()] = 1\nprint(df.y.mean())",
        "for c in df.columns[1:]:\n    df[c].loc[df[c].isna()] = 1\nm = df.y.mean()",
        "m = df.loc[:, ~(df.dtypes == 'object')].fillna(1).mean()[1]",
    ],
)
def test_what_is_right_on_pandas_2_passes(filled, cell):
    assert filled.statuses(GAPS, cell) == ["passed"]
    assert filled.statuses(GAPS, cell.replace("(1", "(2").replace("= 1", "= 2")) != ["passed"]


def test_an_attempt_that_pandas_3_ignored_stays_without_effect(filled):
    if int(version("pandas").partition(".")[0]) < 3:
        pytest.skip("it does have an effect on pandas 2")
    result = filled.grade(GAPS, "df['y'].fillna(0, inplace=True)", "m = df.y.fillna(1).mean()")
    assert (result.score, result.notes) == (5, ())


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["mine = pd.read_csv('/home/me/renamed.csv')", "t = mine.y.nlargest(5).mean()"], "review"),
        (["import not_installed as sns", "ax = sns.plot(df.y)", "t = df.y.max()"], "missing"),
    ],
)
def test_a_search_cannot_rule_out_what_did_not_run_here(lesson, cells, status):
    assert lesson.statuses(*cells) == [status]


def test_quotes_that_need_a_newer_python_cost_nothing(lesson):
    assert lesson.statuses('print(f"{df["y"].nlargest(5).mean()}")') in (["review"], ["passed"])


def test_a_stopped_cell_counts_if_its_saved_output_shows_the_answer(lesson):
    key = lesson.reference
    right = key.answers(key.assignment.rubric.checks[0], key.public)[0].value
    notebook = read_notebook(notebook_bytes(FIRST, "best.mean()", "best = df.y.nlargest(5)"))
    statuses = []
    for number in (right, right + 1):
        cells = (replace(cell, saved="ok", saved_text=f"{number:.3f}\n") for cell in notebook.cells)
        result = lesson.lesson.grade_notebook(replace(notebook, cells=tuple(cells)))
        statuses.append(result.checks[0].status)
    assert statuses == ["review", "missing"]


def test_a_notebook_from_jupyterlite_downloads_the_data(lesson):
    cell = """
        import piplite
        await piplite.install(['seaborn'])
        from pyodide.http import open_url, pyfetch
        reply = await pyfetch('https://example.invalid/course/d.csv')
        if reply.status == 200:
            with open('mine.csv', 'wb') as file:
                file.write(await reply.bytes())
    """
    for source in ("'mine.csv'", "open_url('https://example.invalid/d.csv')"):
        assert lesson.statuses(cell, f"df = pd.read_csv({source})\n{WORK}") == ["passed"]


def test_an_import_that_an_async_function_needs_is_not_their_mistake(lesson):
    define = "from not_installed import get\nasync def load():\n    return await get()"
    assert lesson.statuses(define, "mine = await load()", "top = mine.y.max()") == ["review"]


def test_nothing_is_ruled_out_where_most_of_a_saved_run_stops_here(lesson):
    cells = "t = df.mean()", "a = t.y", "b = a + 1", "c = b * 2", "print(c)"
    notebook = read_notebook(notebook_bytes(FIRST, *cells))
    saved = tuple(replace(cell, saved="ok") for cell in notebook.cells)
    assert lesson.lesson.grade_notebook(replace(notebook, cells=saved)).checks[0].status == "review"


def test_a_saved_table_counts_below_the_statement_that_stopped(make_lesson):
    lesson = Tabular(make_lesson, values("means"), "means = df[df.y > 5][['x', 'y']].mean()")
    key = lesson.reference
    right = key.answers(key.assignment.rubric.checks[0], key.public)[0].value.values
    cells = "df = df[df.y > df.mean().y * 0 + 5]", "df[['x', 'y']].mean()"
    notebook = read_notebook(notebook_bytes(FIRST, *cells))
    texts = "", "", "x {:.4f}\ny {:.4f}\n".format(*right)
    saved = (
        replace(c, saved="ok", saved_text=t) for c, t in zip(notebook.cells, texts, strict=True)
    )
    result = lesson.lesson.grade_notebook(replace(notebook, cells=tuple(saved)))
    assert result.checks[0].status == "review"
