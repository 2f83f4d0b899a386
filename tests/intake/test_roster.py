import csv
import io
from datetime import datetime

import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from autograder.errors import UserError
from autograder.intake.matching import load_roster

PEOPLE = [("0012", "张三"), ("20260002", "李四")]
CLEAN = "学号,姓名\n0012,张三\n20260002,李四\n"


def read(folder, content):
    path = folder / "roster"
    if isinstance(content, Workbook):
        content.save(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(person.id, person.name) for person in load_roster(path).people]


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "gbk", "utf-16")),
        *(CLEAN.replace(",", delimiter) for delimiter in (";", "\t", ", ", "，")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n,\n\n")),
        f"机器学习 学生名单\n课程,机器学习\n\n{CLEAN}合计,2\n任课教师：,\n",
        f"{CLEAN}满分,\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + CLEAN,
        CLEAN.replace("张三", "张三\x1b\u200b"),
        CLEAN.replace("张三", "张\u3000三").replace("李四", "李  四"),
        'ID,姓　名,学号（必填）\n1,张三,="0012"\n2,李四,20260002.0\n',
        "STUDENT_ID,Name\n'0012,张三\n ２０２６０００２\u200b,李四\n",
        "学号 Student ID,姓,名\n0012,张,三\n20260002,李,四\n",
    ],
)
def test_saved_forms_read_alike(tmp_path, content):
    assert read(tmp_path, content) == PEOPLE


def test_a_workbook_with_titles_formats_and_a_tab_per_class(tmp_path):
    book = Workbook()
    book.active.append(["说明"])
    for student, name in ((12, "张三"), (20260002.0, "李四")):
        tab = book.create_sheet()
        for row in (["点名册"], [], [None, "学号", "姓名"], [None, student, name]):
            tab.append(row)
        tab.merge_cells("A1:C1")
        tab["B4"].number_format = tab["XFD1048576"].number_format = "0000"
    assert read(tmp_path, book) == PEOPLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no row that names its columns"),
        ("a,b\n1,2\n", "no row that names its columns"),
        ("学号,姓名\n", "no students"),
        ("学号,姓名\n2.02601E+11,张三\n", "row 2: a spreadsheet has rounded"),
        ("学号,姓名\n0012,张三\n#N/A,李四\n", "row 3: the id is #N/A"),
        (CLEAN + "0012,王五\n", "rows 2, 4"),
        ("姓名\n王伟\n王伟\n", "rows 2, 3"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "save it as .xlsx"),
        (CLEAN.replace("张三", '"张三'), "line 2: a quote"),
        (CLEAN.replace("张三", '"张三').replace("李四", '"李四"'), "line 2: a quote"),
        ("<html><table>", "save it as .xlsx"),
        (b"PK\3\4broken", "save it as .xlsx"),
    ],
)
def test_a_bad_roster_names_the_cause(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause) as caught:
        read(tmp_path, content)
    assert "roster" in caught.value.text("zh")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.text('ab,;|"\n\t 张', max_size=8), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "gbk"])
)
def test_other_columns_do_not_matter(tmp_path_factory, remark, delimiter, encoding):
    text = io.StringIO()
    rows = [("备注", "学号", "姓名"), *((remark, *person) for person in PEOPLE)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    assert read(tmp_path_factory.mktemp("csv"), text.getvalue().encode(encoding)) == PEOPLE


def test_an_xls_workbook_with_formats_and_deadlines(tmp_path):
    book = xlwt.Workbook()
    tab = book.add_sheet("名单")
    tab.write(0, 0, "点名册")
    for row, cells in enumerate(
        (("学号", "姓名", "截止时间"), (None, "张三"), (20260002, "李四")), 1
    ):
        for column, value in enumerate(cells):
            if value:
                tab.write(row, column, value)
    tab.write(2, 0, 12, xlwt.easyxf(num_format_str="0000"))
    tab.write(2, 2, datetime(2026, 3, 9), xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    tab.write(3, 2, datetime(2026, 3, 9, 17), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm"))
    stream = io.BytesIO()
    book.save(stream)
    assert read(tmp_path, stream.getvalue()) == PEOPLE
    deadlines = [person.deadline for person in load_roster(tmp_path / "roster").people]
    assert deadlines == ["2026-03-09", "2026-03-09 17:00"]


@pytest.mark.parametrize(("row", "cell"), [("tr", "td"), ("Row", "Cell")])
def test_an_xls_file_that_is_really_markup(tmp_path, row, cell):
    rows = (("学号", "姓名"), *PEOPLE)
    text = "".join(
        f"<{row}><{cell}>{a}</{cell}><{cell}><b>{b}</b></{cell}></{row}>" for a, b in rows
    )
    assert read(tmp_path, f"<html><table>{text}</table>".encode("gbk")) == PEOPLE
