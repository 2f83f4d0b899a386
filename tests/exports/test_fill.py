import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font

from autograder.errors import UserError
from autograder.exports.fill import Choices, fill_sheet
from autograder.results import Note, Origin

PLAIN = """学号,姓名,成绩
00001,张三,{}
00002,李四,{}
00003,王五,{}
00004,赵六,{}
00005,孙七,{}
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (77),Homework 1.1 (78),Total
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,100.00,(read only)
"Wang, Wei",101,00001,ww1,A,{},,0
"Wang, Wei",102,00002,ww2,A,{},EX,0
"""


@pytest.fixture
def fill(tmp_path, results):
    def run(sheet, *, encoding="utf-8", changes=None, **choices):
        path = tmp_path / "sheet"
        if isinstance(sheet, Workbook):
            sheet.save(path)
        else:
            path.write_bytes(sheet.encode(encoding))
        filled = fill_sheet(path, results.model_copy(update=changes), Choices(**choices))
        assert all(message.text("zh") for message in filled.report)
        return filled.content, "\n".join(message.text("en") for message in filled.report)

    return run


def plain(*grades):
    return PLAIN.format(*grades, *[""] * 5)


def test_a_grade_for_what_may_be_the_wrong_file_is_pointed_out(fill, submission):
    blank = submission("00001", "张三", 0, flags=("untouched_starter",))
    content, report = fill(plain(), changes={"submissions": (blank,)})
    assert content.decode() == plain(0)
    assert "another assignment (1): 00001 张三" in report


def test_spaces_after_titles_do_not_hide_the_column(fill):
    spaced = CANVAS.replace("(77),", "(77) ,")
    assert fill(spaced.format("", ""), out_of=10)[0].decode() == spaced.format(7.25, 7.2)


def test_only_final_grades_are_exported(fill):
    content, report = fill(plain())
    assert content.decode() == plain(72.5, 72)
    assert "2 of 5" in report
    assert all(name in report for name in ("王五", "赵六", "孙七"))


def test_the_teacher_can_say_otherwise_but_not_for_unreadable_work(fill):
    content, _ = fill(plain(), include_pending=True, zero_missing=True)
    assert content.decode() == plain(72.5, 72, 60, 0, "")


def test_no_zeros_while_work_has_no_owner(fill):
    with pytest.raises(UserError, match="matched nobody"):
        fill(plain(), zero_missing=True, changes={"unmatched": (Note(message="hw.ipynb"),)})


def test_grades_in_the_sheet_stay_unless_replaced(fill):
    content, report = fill(plain(90, "EX"))
    assert content.decode() == plain(90, "EX")
    assert "90 in the sheet, 72.5 here" in report
    assert fill(plain(90, "EX"), replace=True)[0].decode() == plain(72.5, "EX")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_every_other_byte_stays(fill, encoding):
    sheet = '成绩表\r\n"学号";备注;分数\r\n\r\n="00001";"a;""b""\nc";{}\r\n2; x{}'
    content, _ = fill(sheet.format("", ""), encoding=encoding)
    assert content == sheet.format("72,5", ";72").encode(encoding)


@settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.text('a,;"\r\n张', max_size=6), min_size=2, max_size=2))
def test_any_neighbouring_cells_survive(fill, remarks):
    def sheet(grade):
        text = io.StringIO()
        csv.writer(text).writerows(
            [("id", "x", "grade", "y"), ("00001", remarks[0], grade, remarks[1])]
        )
        return text.getvalue()

    assert fill(sheet(""))[0].decode() == sheet(72.5)


def test_a_plain_sheet_gets_a_new_column(fill):
    content, report = fill("ID,Quiz\n00001,5\n9,6\n")
    assert content.decode() == "ID,Quiz,Homework 1\n00001,5,72.5\n9,6,\n"
    assert "no row in the sheet (4)" in report


@pytest.mark.parametrize(
    "sheet", ['学号,"Score (max 10, late 0)"\n00001,\n', "学号,成绩\n满分,10分\n00001,\n"]
)
def test_a_maximum_is_read_among_words(fill, sheet):
    with pytest.raises(UserError, match="--out-of 10 to scale"):
        fill(sheet)


def test_another_maximum_needs_a_decision(fill):
    with pytest.raises(UserError, match="--out-of 10 to scale"):
        fill(CANVAS.format("", ""))
    with pytest.raises(UserError, match="--out-of 20 to scale"):
        fill("学号,作业（满分20）\n00001,\n", column="作业")
    assert fill(CANVAS.format("", ""), out_of=10)[0].decode() == CANVAS.format(7.25, 7.2)


@pytest.mark.parametrize(
    ("column", "cause"), [("Homework 11", "which of these"), ("ID", "who the")]
)
def test_a_wrong_column_is_refused(fill, column, cause):
    with pytest.raises(UserError, match=cause):
        fill(CANVAS.format("", ""), column=column)


def test_canvas_namesakes_are_matched_by_account(fill, submission):
    origin = Origin(platform="Canvas", platform_id="102")
    changes = {"submissions": (submission("102", "wangwei", 50, origin=origin),)}
    assert fill(CANVAS.format("", ""), changes=changes, out_of=10)[0].decode() == CANVAS.format(
        "", 5
    )


@pytest.mark.parametrize(
    ("header", "prefix"),
    [
        ("Identifier,Full name,Grade,Maximum grade", "Participant "),
        ("标识符,全名,成绩,最高分", "参与人"),
    ],
)
def test_moodle_worksheet(fill, submission, header, prefix):
    sheet = f'{header}\n"{prefix}7",王伟,{{}},100.00\n"{prefix}8",王伟,{{}},100.00\n'
    origin = Origin(platform="Moodle", platform_id="8")
    changes = {"submissions": (submission("8", "王伟", 50, origin=origin),)}
    assert fill(sheet.format("", ""), changes=changes)[0].decode() == sheet.format("", 50)


def test_stems_find_their_rows_but_two_never_share_one(fill, submission):
    stems = ["00001_张三_hw", "00002", "李四 (1)"]
    changes = {"submissions": tuple(submission(stem, "", 50) for stem in stems)}
    content, report = fill(plain(), changes=changes)
    assert content.decode() == plain(50)
    assert "in doubt (2)" in report


@pytest.mark.parametrize("row", ["90001,张三", "1,周八"])
def test_the_same_name_or_seat_in_another_class_gets_nothing(fill, row):
    with pytest.raises(UserError, match="this class's sheet"):
        fill(f"学号,姓名\n{row}\n")


def test_a_workbook_keeps_its_formulas_styles_and_other_tabs(fill):
    book = Workbook()
    book.active["A1"] = "Read me"
    for student in ("00001", "00002"):
        tab = book.create_sheet(student)
        for row in (["点名册"], ["学号", "作业1", "总评"], [student, None, "=B3*0.4"]):
            tab.append(row)
        tab["B3"].font = Font(bold=True)
    content, report = fill(book, column="作业 1")
    first, *tabs = load_workbook(io.BytesIO(content))
    assert [list(tab.values)[2] for tab in tabs] == [
        ("00001", 72.5, "=B3*0.4"),
        ("00002", 72, "=B3*0.4"),
    ]
    assert (first["A1"].value, tabs[0]["B3"].font.bold) == ("Read me", True)
    assert "has formulas" in report
    with pytest.raises(UserError, match="C3 holds a formula"):
        fill(book, column="总评")
