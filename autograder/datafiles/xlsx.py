"""Excel workbooks, through openpyxl. A formula becomes its last value."""

import io
import re
import zipfile

import openpyxl

from autograder.datafiles.columns import Editor, heading_of


def rewrite(data: bytes, editor: Editor) -> bytes:
    workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    for sheet in workbook:
        for index, cells in enumerate(sheet.iter_cols()):
            values = [cell.value for cell in cells]
            for at, new in editor.cells(index, heading_of(values), values):
                cells[at].value = new  # type: ignore[assignment]
    saved, stable = io.BytesIO(), io.BytesIO()
    workbook.save(saved)
    # The time of saving is left out.
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(stable, "w") as target:
        for name in source.namelist():
            part = re.sub(rb"<dcterms:modified.*?</dcterms:modified>", b"", source.read(name))
            target.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return stable.getvalue()
