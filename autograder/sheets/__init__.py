"""Class lists and grade sheets, as schools and platforms save them in CSV, XLSX or XLS."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import TYPE_CHECKING

from propcache import cached_property

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.messages import Message
from autograder.sheets.markup import tables_in

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet

MAX_SHEET_MB = 200
HEADER_SEARCH_ROWS = 30

# Headers as `header_key` spells them, the surest first.
ID_HEADERS = (
    *("学号", "学生学号", "学号工号", "学工号", "學號", "学籍号", "学生编号", "学生id", "考号"),
    *("studentid", "studentnumber", "studentno", "sisuserid", "idnumber", "orgdefinedid", "sid"),
    *("matriculationnumber", "rollnumber", "rollno", "username", "用户名", "账号", "sisloginid"),
    *("netid", "userid", "login", "id", "identifier", "标识符", "识别码", "编号", "githubusername"),
)
EMAIL_HEADERS = (
    "email",
    "emailaddress",
    "邮箱",
    "电子邮箱",
    "电子邮件",
    "电子邮件地址",
    "email地址",
)
NAME_HEADERS = ("姓名", "学生姓名", "全名", "fullname", "studentname", "name", "student", "学生")
GIVEN_HEADERS = ("firstname", "givenname", "名字", "名")
FAMILY_HEADERS = ("lastname", "surname", "familyname", "姓氏", "姓")
PERSON_HEADERS = frozenset(
    ID_HEADERS + EMAIL_HEADERS + NAME_HEADERS + GIVEN_HEADERS + FAMILY_HEADERS
)
DEADLINE_HEADERS = ("extension", "extendeddeadline", "延期至", "deadline", "截止时间", "截止時間")
DUE_DATE_HEADERS = ("duedate", "截止日期")
# How Moodle's word for a participant starts, in its larger languages.
PARTICIPANT = re.compile(
    r"(parti[ck]ip|partecip|teilnehm|deelnem|delta[gk]|osallistuj|uczestni|účastní|résztvev|katılım"
    r"|peserta|участни|учасни|συμμετ|参与|參與|参加者|참여자|참가자|ผู้เข้าร่วม|مشارك|المشارك|משתת)"
    r"\S*",
    re.IGNORECASE,
)
_DELIMITERS = ",;\t|，"


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table of people. Rows and columns count from 0, as they lie in the file."""

    path: Path
    rows: Sequence[Sequence[str]]
    header_row: int
    tab: str | None = None
    """The worksheet's title. None in a CSV file, which has a `delimiter`."""
    delimiter: str = ","
    writable: bool = True
    """Whether a filled copy can be written in the same format."""

    @property
    def header(self) -> Sequence[str]:
        return self.rows[self.header_row]

    @cached_property
    def _keys(self) -> list[set[str]]:
        return [_spellings(title) for title in self.header]

    def columns(self, headers: Sequence[str]) -> list[int]:
        found = (i for header in headers for i, keys in enumerate(self._keys) if header in keys)
        return list(dict.fromkeys(found))

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column].strip() if column < len(self.rows[row]) else ""

    def body(self) -> Iterator[int]:
        """The rows below the header, but for its repeats on later pages."""
        header = [title.strip() for title in self.header if title.strip()]
        for row in range(self.header_row + 1, len(self.rows)):
            if [text.strip() for text in self.rows[row] if text.strip()] not in (header, []):
                yield row


def is_participant(row: Sequence[str]) -> bool:
    """Whether this is a row of Moodle's worksheet, which starts like "Participant 123"."""
    found = re.fullmatch(r"(\D+?)\s?\d+", row[0].strip())
    # In any language it is wide, and states the maximum with two decimals.
    has_shape = len(row) > 5 and any(re.fullmatch(r"\d+[.,]00", cell) for cell in row)
    return bool(found and (PARTICIPANT.fullmatch(found[1]) or (has_shape and len(found[1]) > 4)))


def header_key(title: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title)).casefold()


def _spellings(title: str) -> set[str]:
    """`学号 (必填)` and `学号 Student ID` both answer to 学号."""
    key = header_key(re.sub(r"(?<=\S)\s*[(（].*", "", title, flags=re.DOTALL))
    bilingual = re.fullmatch(r"([^a-z]+)([a-z]{3,})|([a-z]{3,})([^a-z]+)", key)
    halves = {half for half in bilingual.groups() if half} if bilingual else set()
    return {key} | (halves if halves <= PERSON_HEADERS.union(DEADLINE_HEADERS) else set())


def read_sheets(path: Path) -> list[Sheet]:
    """Every table in the file that has an id, name or e-mail column; at least one."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(Message("intake-sheet-unreadable", file=path, cause=error)) from error
    read = {b"PK\3\4": _read_xlsx, b"\xd0\xcf\x11\xe0": _read_xls}.get(data[:4], _read_text)
    sheets = read(path, data)
    if not sheets:
        raise UserError(Message("intake-sheet-no-header", file=path))
    return sheets


def _find_header(rows: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The most columns about people that any early row names, and the first such row."""
    counts = [
        len({key for title in row for key in _spellings(title[:100])} & PERSON_HEADERS)
        for row in rows[:HEADER_SEARCH_ROWS]
    ]
    if len(rows) > 1 and len(rows[0]) > 1 and rows[1] and is_participant(rows[1]):
        counts[0] += 1  # A Moodle worksheet, whose header may be in any language.
    return (max(counts), counts.index(max(counts))) if counts else (0, 0)


def csv_records(text: str, delimiter: str) -> Iterator[tuple[list[str], str]]:
    """Each record's cells, with the text that they were read from."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    start = 0
    for cells in reader:
        yield cells, "".join(lines[start : reader.line_num])
        start = reader.line_num


def _read_text(path: Path, data: bytes) -> list[Sheet]:
    text = decode_text(data)
    if text is None or "\0" in text:
        raise UserError(Message("intake-sheet-format", file=path))
    if text.lstrip().startswith("<"):
        if not any(found := tables_in(text)):
            raise UserError(Message("intake-sheet-format", file=path))
        return _read_only(path, found)
    # Moodle's worksheet can hold a whole essay in one cell.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    tables = {
        d: [cells for cells, _ in csv_records(text, d)] for d in _DELIMITERS if d in text + ","
    }
    headers = {delimiter: _find_header(rows) for delimiter, rows in tables.items()}
    delimiter = max(headers, key=lambda d: headers[d][0])
    count, header_row = headers[delimiter]
    _check_quotes(path, text, delimiter)
    return [Sheet(path, tables[delimiter], header_row, None, delimiter)] if count else []


def _check_quotes(path: Path, text: str, delimiter: str) -> None:
    """An open quote swallows the rows below it, and their students with them."""
    line = 1
    for _, record in csv_records(text, delimiter):
        lines = io.StringIO(record, newline="").readlines()
        try:
            list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error as error:
            if len(lines) > 1 or "end of data" in str(error):
                raise UserError(Message("intake-sheet-quote", file=path, line=line)) from None
        line += len(lines)


def _read_xls(path: Path, data: bytes) -> list[Sheet]:
    import xlrd

    def shown(cell: "xlrd.sheet.Cell") -> str:
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        is_date = cell.ctype == xlrd.XL_CELL_DATE
        value = xlrd.xldate_as_datetime(cell.value, book.datemode) if is_date else cell.value
        return _shown(value, (style and style.format_str) or "General")

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        visible = (tab for tab in book.sheets() if not tab.visibility)
        tables = [[list(map(shown, row)) for row in tab.get_rows()] for tab in visible]
    except Exception as error:  # A damaged workbook fails in any of xlrd's parsers.
        raise UserError(Message("intake-sheet-format", file=path)) from error
    return _read_only(path, tables)


def _read_only(path: Path, tables: list[list[list[str]]]) -> list[Sheet]:
    headers = ((rows, *_find_header(rows)) for rows in tables)
    return [Sheet(path, rows, row, writable=False) for rows, count, row in headers if count]


def open_workbook(path: Path, data: bytes, *, values_only: bool) -> "Workbook":
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_SHEET_MB << 20:
            # openpyxl warns of every style and extension that it does not know.
            with warnings.catch_warnings(action="ignore"):
                return load_workbook(
                    io.BytesIO(data),
                    data_only=values_only,
                    rich_text=not values_only,
                    keep_vba=path.suffix.lower() == ".xlsm",
                )
    except Exception as error:  # A damaged workbook fails in any of openpyxl's parsers.
        raise UserError(Message("intake-sheet-format", file=path)) from error
    raise UserError(Message("intake-sheet-too-large", file=path, mb=MAX_SHEET_MB))


def used_cells(tab: "Worksheet") -> Iterator["Cell"]:
    """In reading order. `iter_rows` would create every cell up to a stray format far below."""
    cells = sorted(tab._cells.items())
    return (cell for _, cell in cells if cell.value is not None)


def _read_xlsx(path: Path, data: bytes) -> list[Sheet]:
    sheets = []
    for tab in open_workbook(path, data, values_only=True).worksheets:
        if tab.sheet_state != "visible":
            continue
        rows: list[list[str]] = []
        for cell in used_cells(tab):
            rows.extend([] for _ in range(cell.row - len(rows)))
            rows[-1].extend([""] * (cell.column - 1 - len(rows[-1])))
            rows[-1].append(_shown(cell.value, cell.number_format))
        count, header_row = _find_header(rows)
        if count:
            sheets.append(Sheet(path, rows, header_row, tab.title))
    return sheets


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime):
        # A cell that holds only a date reads as midnight, but means the whole day.
        is_day = value.time() == time() and "h" not in number_format.lower()
        return f"{value:%Y-%m-%d}" if is_day else f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, int | float) and abs(value) >= 1e15:
        # Excel keeps 15 digits, so the rest of such an id is already lost.
        return f"{value:E}"
    if isinstance(value, int | float) and value == int(value):
        return str(int(value)).zfill(len(number_format) if not number_format.strip("0") else 0)
    return str(value)
