"""A copy of a sheet in which only the given cells differ."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

from autograder.errors import UserError
from autograder.exports.columns import Column
from autograder.exports.gradebook import csv_cell, plain_number
from autograder.files import decode_text, encoding_of
from autograder.messages import Message
from autograder.sheets import csv_records, open_workbook, used_cells

Grades = Mapping[Column, Mapping[int, float]]


def rewrite(path: Path, grades: Grades) -> tuple[bytes, list[Message]]:
    """The new file, and what the teacher should know before uploading it."""
    first = next(iter(grades))
    if not first.sheet.writable:
        raise UserError(Message("export-old-format", file=path))
    if first.sheet.tab is None:
        return _rewrite_csv(path.read_bytes(), first, grades[first]), []
    return _rewrite_xlsx(path, grades)


def _rewrite_csv(data: bytes, column: Column, grades: Mapping[int, float]) -> bytes:
    text, delimiter, mark = decode_text(data) or "", column.sheet.delimiter, column.decimal_mark
    values = {row: plain_number(grade).replace(".", mark) for row, grade in grades.items()}
    if column.is_new:
        values = dict.fromkeys(column.sheet.body(), "") | values
        values[column.sheet.header_row] = csv_cell(column.title)
    records = (
        _with_cell(record, delimiter, column.index, values[row]) if row in values else record
        for row, (_, record) in enumerate(csv_records(text, delimiter))
    )
    try:
        # The platform reads the file back as it wrote it, so encoding and BOM must stay.
        return "".join(records).encode(encoding_of(data) or "utf-8")
    except UnicodeEncodeError:
        problem = Message("export-title-encoding", file=column.sheet.path, column=column.title)
        raise UserError(problem) from None


def _with_cell(record: str, delimiter: str, index: int, value: str) -> str:
    """Spliced into the text: a CSV writer would change the quoting of the other cells."""
    body = record.rstrip("\r\n")
    separator = re.escape(delimiter)
    cells = re.findall(f'( *(?:"(?:[^"]|"")*+")?[^{separator}]*){separator}', body + delimiter)
    cells += [""] * (index + 1 - len(cells))
    quoted = io.StringIO()
    csv.writer(quoted, delimiter=delimiter).writerow([value] if value else [])
    cells[index] = quoted.getvalue().removesuffix("\r\n")
    return delimiter.join(cells) + record[len(body) :]


def _rewrite_xlsx(path: Path, grades: Grades) -> tuple[bytes, list[Message]]:
    from openpyxl.cell import Cell

    book = open_workbook(path, path.read_bytes(), values_only=False)
    notes = []
    for column, values in grades.items():
        tab = book[str(column.sheet.tab)]
        if column.is_new:
            header = tab.cell(column.sheet.header_row + 1, column.index + 1, column.title)
            header.data_type = "s"
        for row, grade in values.items():
            cell = tab.cell(row + 1, column.index + 1)
            if not isinstance(cell, Cell) or cell.data_type == "f":
                raise UserError(Message("export-not-plain", file=path, cell=cell.coordinate))
            cell.value = grade
    cells = (cell for tab in book.worksheets for cell in used_cells(tab))
    if any(cell.data_type == "f" for cell in cells):
        notes.append(Message("export-formulas"))
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue(), notes
