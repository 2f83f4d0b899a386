"""Tables as the tabs of an XLSX workbook, in which text stays text."""

import io
import re
from collections.abc import Mapping, Sequence

Cell = str | float | None
Table = Sequence[Sequence[Cell]]
"""Its first row is the header."""

_ILLEGAL_IN_XML = re.compile(r"[\x00-\x09\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def workbook(tables: Mapping[str, Table]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    def text_cell(text: str, *, header: bool = False) -> object:
        cell = WriteOnlyCell(tab, _ILLEGAL_IN_XML.sub(" ", text))
        # As text, "=1+1" is no formula and 007 keeps its zeros, even after editing.
        cell.data_type, cell.number_format = "s", "@"
        if header:
            cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        return cell

    book = Workbook(write_only=True)
    for title, (header, *rows) in tables.items():
        tab = book.create_sheet(title)
        for index in range(len(header)):
            longest = max((len(str(row[index] or "")) for row in rows), default=0)
            tab.column_dimensions[get_column_letter(index + 1)].width = min(max(16, longest), 60)
        tab.freeze_panes = "C2"
        tab.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
        tab.append([text_cell(str(text), header=True) for text in header])
        for row in rows:
            tab.append([(text_cell(v) if v else None) if isinstance(v, str) else v for v in row])
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
