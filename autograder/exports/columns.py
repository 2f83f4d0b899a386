"""Which column of a teacher's sheet takes the grades, and what they are out of there."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.errors import UserError
from autograder.messages import Message
from autograder.results import ClassResults
from autograder.roster import platform_of
from autograder.sheets import PERSON_HEADERS, Sheet, header_key

_GRADE_HEADERS = ("grade", "score", "mark", "points", "成绩", "成績", "分数", "得分", "评分")
_MAXIMUM_HEADERS = ("maximumgrade", "maxscore", "maxpoints", "满分", "最高成绩", "最高分")
_MAXIMUM_ROW = re.compile(r"points possible|满分", re.IGNORECASE)
_MAXIMUM_IN_TITLE = re.compile(
    r"(?:满分|out of|total pts|max ?points|max\b)\W*(\d[\d.,]*)"
    r"|[(（](\d[\d.,]*) ?(?:分|pts|points)",
    re.IGNORECASE,
)
_CANVAS_ASSIGNMENT = re.compile(r".* \(\d+\)\s*", re.DOTALL)


@dataclass(frozen=True)
class Column:
    sheet: Sheet
    index: int
    title: str
    is_new: bool = False

    @property
    def maximum_text(self) -> str:
        """The number as the sheet spells it; empty if it does not say."""
        found = re.search(r"\d+([.,]\d+)*", self._stated_maximum())
        return found[0] if found else ""

    def _stated_maximum(self) -> str:
        sheet = self.sheet
        for row in sheet.body():
            if _MAXIMUM_ROW.fullmatch(sheet.cell(row, 0)):
                return sheet.cell(row, self.index)
        if found := _MAXIMUM_IN_TITLE.search(self.title):
            return found[1] or found[2]
        cells = (
            sheet.cell(row, c) for c in sheet.columns(_MAXIMUM_HEADERS) for row in sheet.body()
        )
        return next(filter(None, cells), "")

    @property
    def decimal_mark(self) -> str:
        numbers = [self.maximum_text, *(self.sheet.cell(r, self.index) for r in self.sheet.body())]
        marks = (found[1] for text in numbers if (found := re.fullmatch(r"\d+([.,])\d\d?", text)))
        return next(marks, "," if self.sheet.delimiter == ";" else ".")


def read_number(text: str) -> float | None:
    """With a decimal point or comma, also as a Chinese input method types them."""
    text = unicodedata.normalize("NFKC", text).strip().replace("。", ".")
    plain = re.sub(r"[.,](?=\d{3}[.,])", "", text).replace(",", ".")
    return float(plain) if re.fullmatch(r"\d+\.?\d*|\.\d+", plain) else None


def choose_columns(
    sheets: Sequence[Sheet], results: ClassResults, name: str | None
) -> list[Column]:
    """One for each table that has the column. If none has, a plain sheet gets a new one."""
    chosen = []
    for sheet in sheets:
        found = _titled(sheet, name) if name else _likely(sheet, results)
        if len(found) > 1:
            titles = [sheet.header[index] for index in found]
            raise UserError(Message("export-which-column", file=sheet.path, columns=titles))
        if found and found[0] in (*sheet.columns(tuple(PERSON_HEADERS)), platform_of(sheet)[1]):
            raise UserError(Message("export-person-column", file=sheet.path, column=name))
        chosen += [Column(sheet, index, " ".join(sheet.header[index].split())) for index in found]
    if chosen:
        return chosen
    if platform_of(sheets[0])[0]:
        # Canvas would take an unknown title for a new assignment, and Moodle would ignore it.
        header = sheets[0].header
        titles = [t for t in header if _CANVAS_ASSIGNMENT.fullmatch(t)] or list(header)
        raise UserError(Message("export-which-column", file=sheets[0].path, columns=titles))
    title = name or results.title or results.assignment
    return [Column(sheet, max(map(len, sheet.rows)), title, is_new=True) for sheet in sheets]


def _titled(sheet: Sheet, name: str) -> list[int]:
    def loosely(title: str) -> tuple[str, list[str]]:
        # "Homework 1.1" is not "Homework 11".
        return header_key(title), [str(int(digits)) for digits in re.findall(r"\d+", title)]

    titles = list(enumerate(sheet.header))
    return (
        [i for i, title in titles if title.strip() == name.strip()]
        or [i for i, title in titles if title and loosely(title) == loosely(name)]
        or [i for i, title in titles if title and loosely(_bare(title)) == loosely(name)]
    )


def _bare(title: str) -> str:
    """Without the number or the maximum that platforms append."""
    return re.sub(r"\s*([(（][^(（]*[)）]|\[.*|(Points Grade )?<.*)$", "", title.strip())


def _likely(sheet: Sheet, results: ClassResults) -> list[int]:
    for name in (results.title, results.assignment):
        if name and (found := _titled(sheet, name)):
            return found
    if platform_of(sheet)[0] == "Canvas":
        return [i for i, title in enumerate(sheet.header) if _CANVAS_ASSIGNMENT.fullmatch(title)]
    return sheet.columns(_GRADE_HEADERS)
