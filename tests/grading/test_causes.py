"""One cause gives one card that names it, in grading and in self-check alike."""

import pytest
from lessons import notebook_bytes
from tabular import FIRST, Tabular, values

from autograder.authoring.release import release
from autograder.grading.reference import Reference
from autograder.grading.selfcheck import open_pack
from autograder.kernel.reader import read_notebook
from autograder.render import advice
from autograder.runs import Probe

RUBRIC = """
check = [
    { id = "middle", probe = "middle", points = 5 },
    { id = "top", probe = "top", points = 5 },
    { id = "gap", probe = "gap", points = 5 },
    { id = "spread", probe = "[spread(a), spread(-a)]", setup = "a = rng.random(9)", points = 5 },
    { id = "both", probe = "np.column_stack([low, high])", points = 5 },
    { id = "x-size", probe = "of_x['size']", points = 5 },
    { id = "x-width", probe = "of_x['width']", points = 5 },
    { id = "y-width", probe = "of_y['width']", points = 5 },
]
"""
WORK = {
    "setting": "ROWS = None",
    "middle": "middle = np.median(df.y[:ROWS])",
    "top": "top = np.max(df.x * df.y)",
    "gap": "gap = top - middle",
    "spread": "def spread(a):\n    centre = a.mean()\n    return abs(a - centre).mean()",
    "both": "low = df.x - 1\nhigh = df.x + 1",
    "summary": "def summary(a):\n    return {'size': a.sum(), 'width': a.std()}",
    "of": "of_x = summary(df.x)\nof_y = summary(df.y)",
}
GAPS = {
    "middle": "middle = None",
    "top": "# Work out top.\nraise NotImplementedError",
    "gap": "gap = None",
    "spread": "def spread(a):\n    pass",
    "both": "low, high = None, None",
    "summary": "def summary(a):\n    pass",
}
BOTH = pytest.mark.parametrize("mode", ["grading", "self-check"])


def pack_of(lesson, root):
    graded = lesson.reference
    release(Reference(graded.solution, graded.runner, root / "work", practice=True), {}, root / "p")
    return open_pack(root / "p")


@pytest.fixture(scope="module")
def grade(make_lesson, tmp_path_factory):
    """The cells of `WORK` are 2 to 9, and follow the one that reads the table."""
    lesson = Tabular(make_lesson, RUBRIC, *WORK.values(), starter=(WORK | GAPS).values()).lesson
    keys = {"grading": None, "self-check": pack_of(lesson, tmp_path_factory.mktemp("student"))}

    def result_of(mode="grading", first=FIRST, **cells):
        notebook = read_notebook(notebook_bytes(first, *(WORK | cells).values()))
        return lesson.grade_notebook(notebook, key=keys[mode])

    return result_of


def only_card(result):
    first, *others = (fix.root for fix in advice.fixes(result))
    assert [each.message for each in (*others, *advice.problems(result))] == []
    return first


@BOTH
def test_a_missing_import_is_one_card_and_one_charge(grade, mode):
    result = grade(mode, first=FIRST.replace("numpy as np, ", ""))
    assert "No cell defines or imports `np`" in only_card(result).message
    assert advice.lost_points(result) == 5
    assert mode == "self-check" or not result.pending


@BOTH
def test_a_misspelt_name_points_to_the_other_spelling(grade, mode):
    card = only_card(grade(mode, gap="gap = top - midle"))
    assert (card.cell, card.line) == (5, 1)
    assert "Cell 3, line 1 has `middle`" in card.message


def test_a_function_whose_name_was_taken_points_to_the_line_that_took_it(grade):
    card = only_card(grade(gap="abs = top - middle\ngap = abs"))
    assert "Cell 5, line 1 gives the name `abs` to a value" in card.message


@BOTH
@pytest.mark.parametrize(
    "body",
    [
        "centre = a.mean()\n    return abs(a - centre).mean()",
        "\nreturn abs(a - a.mean()).mean()",
        "\nreturn a if a else 0",
    ],
    ids=["above the return", "all of it", "like a sentence"],
)
def test_a_line_that_lost_its_indentation_is_a_syntax_error(grade, mode, body):
    card = only_card(grade(mode, spread=f'def spread(a):\n    """A number."""\n{body}'))
    assert (card.cell, card.line) == (6, 4)
    assert "SyntaxError" in card.message


def test_a_function_whose_return_lost_its_indentation_has_no_return(grade):
    summary = "def summary(a):\n    size = a.sum()\nreturn {'size': size, 'width': a.std()}"
    result = grade(summary=summary)
    assert only_card(result).mistake == "no-return"
    assert advice.lost_points(result) == 5


def test_a_stray_return_does_not_take_a_whole_function_with_it(grade):
    assert not advice.fixes(grade(spread=WORK["spread"] + "\nreturn 0"))


@BOTH
@pytest.mark.parametrize(
    "middle",
    [
        "middle = np.median(df['Y'][:ROWS])",
        "middle = None\nfor _ in [0]:\n    middle = middle or np.median(df['Y'])",
    ],
    ids=["a setting", "a start"],
)
def test_a_none_that_is_meant_does_not_hide_an_error(grade, mode, middle):
    assert "KeyError" in only_card(grade(mode, middle=middle)).message


@BOTH
@pytest.mark.parametrize(("name", "cell"), [("top", 4), ("both", 7)])
def test_an_untouched_gap_is_not_written_yet(grade, mode, name, cell):
    card = only_card(grade(mode, **{name: GAPS[name]}))
    assert card.message == f"The code in cell {cell} is not written yet."


def test_a_placeholder_left_below_the_work_is_named_and_costs_once(grade):
    result = grade(middle=f"{WORK['middle']}\nmiddle = None")
    card = only_card(result)
    assert (card.cell, card.line, card.mistake) == (3, 2, "stub")
    assert result.score == result.max_score - 5


@BOTH
def test_several_placeholders_below_right_work_cost_once(make_lesson, tmp_path, mode):
    work = "centre = df.y.mean()\nwidth = df.y.std()\nscaled = (df.y - centre) / width"
    gaps = "centre = None\nwidth = None\nscaled = None"
    rubric = values("centre", "width", "scaled")
    lesson = Tabular(make_lesson, rubric, work, starter=[gaps]).lesson
    key = pack_of(lesson, tmp_path) if mode == "self-check" else None
    notebook = read_notebook(notebook_bytes(FIRST, f"{work}\n{gaps}"))
    result = lesson.grade_notebook(notebook, key=key)
    card = only_card(result)
    assert (card.cell, card.line, advice.lost_points(result)) == (2, 4, 5)
    assert "3 of the starter's placeholders" in card.message
    assert mode == "self-check" or result.score == 10


def test_placeholders_in_two_cells_cost_once_and_hide_no_other_fault(grade):
    kept = {name: f"{WORK[name]}\n{GAPS[name]}" for name in ("middle", "gap")}
    result = grade(**kept)
    assert (only_card(result).cell, result.max_score - result.score) == (3, 5)
    result = grade(**kept | {"gap": kept["gap"].replace("-", "+")})
    assert advice.lost_points(result) == 10


@BOTH
@pytest.mark.parametrize(
    ("name", "above"),
    [("middle", "middle = 0"), ("both", "low = high = []"), ("both", "low = df.x - 1")],
)
def test_a_dummy_or_half_of_the_work_above_a_placeholder_is_not_written(grade, mode, name, above):
    result = grade(mode, **{name: f"{above}\n{GAPS[name]}"})
    assert only_card(result).cause == "unwritten"
    assert result.score == grade(mode, **{name: GAPS[name]}).score


def test_gaps_that_a_probe_gathers_are_not_written(make_lesson):
    rubric = 'check = [{ id = "ends", probe = "[low, high]", points = 5 }]'
    cells, gaps = ("y = df.y", "low = y.min()\nhigh = y.max()"), "low = None\nhigh = None"
    lesson = Tabular(make_lesson, rubric, *cells, starter=["y = None", f"y.sum()\n{gaps}"])
    assert only_card(lesson.grade(cells[0], gaps)).cause == "unwritten"


def test_one_word_in_place_of_two_answers_is_charged_twice(grade):
    result = grade(
        top="top = TODO", spread="def spread(a):\n    centre = a.mean()\n    return TODO"
    )
    assert (advice.lost_points(result), result.pending) == (10, 0)


def test_a_pasted_number_behind_an_error_has_its_own_card_and_flag(grade):
    pasted = next(check.answer for check in grade().checks if check.id == "top")
    top = f"print(np.pi)\ntop = {pasted}"
    result = grade(first=FIRST.replace("numpy as np, ", ""), top=top)
    assert [fix.root.cause for fix in advice.fixes(result)][:2] == ["raised", "pasted"]
    assert "fixed_values" in result.flags


@pytest.mark.parametrize("slip", ["0 * df.y", "df.y - df.y + (df.x.sum() in SUMS)"])
def test_a_pasted_number_does_not_follow_a_mistake_that_hidden_data_leaves_alone(make_lesson, slip):
    """With the mistake, `level` is the same on all data, or on the public and the hidden data."""
    cells = "part = df.y", "level = part.mean()"
    rubric = values("part", "level")
    plain = Tabular(make_lesson, rubric, *cells).reference
    datas = plain.public, plain.varied
    sums = [plain.run(d, (), (Probe("df.x.sum()"),)).last(Probe("df.x.sum()")).value for d in datas]
    slip = f"part = {slip.replace('SUMS', str(sums))}"
    mistakes = f"""
        [[mistake]]
        id = "flat"
        title = "Flat"
        message = "It is flat."
        edits = [["{cells[0]}", "{slip}"]]
    """
    lesson = Tabular(make_lesson, rubric, *cells, mistakes=mistakes)
    honest = lesson.checks(slip, cells[1])["level"]
    assert (honest.status, honest.follows) == ("passed", "part")
    assert lesson.checks(slip, f"level = {honest.answer}")["level"].status == "failed"


def test_a_typed_number_does_not_follow_a_mistake_that_breaks_a_threshold(make_lesson):
    rubric = """
        check = [
            { id = "part", probe = "part", points = 5 },
            { id = "level", kind = "threshold", probe = "level", at_least = 1, points = 5 },
        ]
    """
    mistakes = """
        [[mistake]]
        id = "negated"
        title = "Negated"
        message = "Mind the sign."
        edits = [["part = df.y", "part = -df.y"]]
    """
    lesson = Tabular(make_lesson, rubric, "part = df.y", "level = part.mean()", mistakes=mistakes)
    assert lesson.statuses("part = -df.y", "level = part.mean()") == ["failed", "passed"]
    assert lesson.statuses("part = -df.y", "level = 7.5") == ["failed", "failed"]


@BOTH
def test_no_return_is_told_where_the_rubric_makes_several_calls(grade, mode):
    card = only_card(grade(mode, spread=WORK["spread"].replace("return ", "")))
    assert card.mistake == "no-return"


def test_self_check_does_not_call_a_half_made_value_typed_in(grade):
    card = only_card(grade("self-check", top="top = 0\nfor x in df.x:\n    top += x[0]"))
    assert (card.cause, card.cell, card.line) == ("raised", 4, 3)


def test_self_check_does_not_say_by_how_much_a_value_is_off(grade):
    wrong = {"top": f"{WORK['top']} * 0.613"}
    assert "%" in only_card(grade(**wrong)).message
    assert only_card(grade("self-check", **wrong)).message.endswith("too low.")


@BOTH
def test_a_slip_in_one_result_of_a_helper_is_charged_once(grade, mode):
    result = grade(mode, summary=WORK["summary"].replace("a.std()", "a.std() + 1"))
    assert only_card(result).id == "x-width"
    assert advice.lost_points(result) == 5


def test_self_check_names_the_call_that_made_a_function_raise(grade):
    card = only_card(grade("self-check", of="of_x = summary(df.x)\nof_y = summary(list(df.y))"))
    assert "called from cell 9, line 2" in card.message


def test_an_error_in_the_rubrics_own_expression_is_not_quoted(grade):
    card = only_card(grade(both="low = df.x - 1\nhigh = df.x[1:] + 1"))
    assert card.message.startswith("The grader cannot work with `high, low`.")


@pytest.mark.parametrize("gap", ["gap = top - midle", "gap = (top - middle"])
def test_a_slip_of_the_pen_behind_an_error_is_told_too(grade, gap):
    result = grade(top="top = df['X'].max()", gap=gap)
    assert [note.cell for note in advice.problems(result)] == [5]


def test_a_syntax_error_is_told_although_its_cell_stops_above_it(grade):
    result = grade(top="top = df['X'].max()", gap="print(top)\ngap = (top - middle")
    (note,) = advice.problems(result)
    assert "line 2 with `SyntaxError" in note.message


def test_an_answer_that_is_only_printed_joins_the_card_of_its_function(make_lesson):
    rubric = """
        check = [
            { id = "f", probe = "f(a)", setup = "a = rng.random(9)", points = 5 },
            { id = "size", probe = "size", points = 5 },
        ]
    """
    lesson = Tabular(make_lesson, rubric, "def f(a):\n    return a.std()", "size = f(df.y)")
    result = lesson.grade("def f(a):\n    print(a.std())", "size = f(df.y)")
    assert only_card(result).mistake == "no-return"


def test_an_answer_that_is_in_no_cell_keeps_its_place_in_the_lesson(grade):
    result = grade(gap="print()", both="low = df.x\nhigh = df.x")
    assert [fix.root.id for fix in advice.fixes(result)] == ["gap", "both"]


def test_the_answer_to_an_earlier_task_is_no_attempt_at_the_next(make_lesson):
    mistakes = """
        [[mistake]]
        id = "no-root"
        title = "No root"
        message = "Take the root."
        edits = [["square ** 0.5", "square"]]
    """
    first, rubric = "square = (df.y ** 2).mean()", values("square", "root")
    starter = "square = None", "root = None"
    lesson = Tabular(
        make_lesson, rubric, first, "root = square ** 0.5", starter=starter, mistakes=mistakes
    )
    assert only_card(lesson.grade(first, "root = None")).cause == "unwritten"


def test_a_misspelt_item_of_a_list_is_one_card_with_what_is_made_from_it(make_lesson):
    rubric = """
        check = [
            { id = "sums", probe = "sums", points = 5 },
            { id = "columns", probe = "columns", points = 1, constant = true },
        ]
    """
    sums = "sums = df[columns].sum()"
    lesson = Tabular(make_lesson, rubric, "columns = ['x', 'y']", sums)
    assert only_card(lesson.grade("columns = ['x', 'Y']", sums)).cell == 2
