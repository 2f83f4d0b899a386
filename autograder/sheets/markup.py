"""Many a school's ".xls" is a web page, or Excel's XML of 2003."""

from html.parser import HTMLParser


def tables_in(text: str) -> list[list[list[str]]]:
    parser = _Tables()
    parser.feed(text)
    return parser.tables


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[list[str]]] = []
        self._row: list[str] = []
        self._cell: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        counts = {k: min(int(v), 1000) for k, v in attrs if v and v.isdecimal() and len(v) < 9}
        if tag == "table":
            self.tables.append([])
        elif tag in ("tr", "row") and self.tables:
            self._row, self._cell = [], None
            self.tables[-1].append(self._row)
        elif tag in ("td", "th", "cell"):
            self._row += [""] * (counts.get("ss:index", 0) - 1 - len(self._row))
            self._cell = len(self._row)
            self._row += [""] * (counts.get("colspan") or 1 + counts.get("ss:mergeacross", 0))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell", "tr", "table"):
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self._row[self._cell] += data
