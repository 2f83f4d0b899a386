"""Excel 97 workbooks, through xlrd and xlwt. Of their formatting only dates are kept."""

# mypy: disable-error-code="import-untyped, import-not-found"

import io

import xlrd
import xlwt

from autograder.datafiles.columns import Editor, heading_of


def rewrite(data: bytes, editor: Editor) -> bytes:
    source = xlrd.open_workbook(file_contents=data, logfile=io.StringIO())
    target = xlwt.Workbook()
    target.dates_1904 = source.datemode
    date_style = xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm:ss")
    for sheet in source.sheets():
        copy = target.add_sheet(sheet.name)
        for index in range(sheet.ncols):
            cells = sheet.col(index)
            plain = (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_TEXT)
            values = [cell.value if cell.ctype in plain else None for cell in cells]
            edits = dict(editor.cells(index, heading_of(values), values))
            for at, cell in enumerate(cells):
                if cell.ctype in plain:
                    copy.write(at, index, edits.get(at, cell.value))
                elif cell.ctype == xlrd.XL_CELL_DATE:
                    copy.write(at, index, cell.value, date_style)
                elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                    copy.write(at, index, bool(cell.value))
    written = io.BytesIO()
    target.save(written)
    return written.getvalue()
