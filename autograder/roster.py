"""The people on a class list or a grade sheet, and finding them by id or name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from autograder import sheets
from autograder.errors import UserError
from autograder.messages import Message
from autograder.sheets import Sheet

_NOT_A_STUDENT = re.compile(
    r"(points possible|student, test|test student|(grand )?totals?|average|mean|count)\W*$"
    r"|(合计|总计|总人数|平均分?|满分|人数|备注|说明|注|制表人?|打印\w\w|\w{0,4}签[名字]|\w\w教师)\s*([:：\d]|$)"
    r"|共\s*\d+",
    re.IGNORECASE,
)
_NO_DEADLINE = ("", "-", "—", "/", "无")
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|NULL|NUM|REF|SPILL|VALUE)!)")


@dataclass(frozen=True, eq=False)
class Person:
    id: str
    name: str
    row: int
    aliases: tuple[str, ...] = ()
    """Logins, e-mail addresses and further ids."""
    platform: str = ""
    platform_id: str = ""
    deadline: str = ""
    """Their own, as the sheet spells it."""

    def __str__(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.id} {self.name}"


def words(text: str) -> list[str]:
    """Runs of digits, runs of letters and single Chinese characters, without case or accents."""
    plain = text.casefold()
    if not text.isascii():
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
        # The vowel signs of Thai and Devanagari are no letters to Python, but tell names apart.
        plain = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return re.findall(r"\d+|[\u3400-\u9fff]|(?:[a-z]|[^\x00-\x7f\d\u3400-\u9fff])+", plain)


def name_keys(name: str) -> set[str]:
    """A name with its parts in each order that platforms use."""
    parts = ["".join(words(part)) for part in re.split(r"[\s,，]+", name)]
    return {"".join(parts[turn:] + parts[:turn]) for turn in range(len(parts))} - {""}


class Roster:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = tuple(people)
        self._index: defaultdict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in self.people:
            keys = {("id", " ".join(words(person.id))), ("number", _number(person.id))}
            keys |= {("alias", " ".join(words(alias))) for alias in person.aliases}
            keys |= {("name", key) for key in name_keys(person.name)}
            keys.add((f"on {person.platform}", person.platform_id))
            for key in keys:
                if key[1]:
                    self._index[key].append(person)

    def knows(self, parts: Sequence[str]) -> bool:
        """Whether these `words` are someone's id or name."""
        spaced = " ".join(parts)
        keys = ("id", spaced), ("alias", spaced), ("number", _number(spaced))
        return any(key in self._index for key in (*keys, ("name", "".join(parts))))

    def with_id(self, text: str) -> Sequence[Person]:
        key = " ".join(words(text))
        found = self._find("id", key) or self._find("alias", key)
        # Spreadsheets drop leading zeros.
        found = found or self._find("number", _number(text))
        return [person for person in found if person.id == text] or found

    def with_name(self, name: str) -> Sequence[Person]:
        return self._find("name", "".join(words(name)))

    def with_account(
        self, platform: str, platform_id: str, ids: Iterable[str], name: str
    ) -> Sequence[Person]:
        """Who a platform's account may be: nobody, one person, or several if it is unclear."""
        named = list(dict.fromkeys(p for key in name_keys(name) for p in self._find("name", key)))
        numbered = self._find(f"on {platform}", platform_id)
        if platform == "Moodle" and name:
            # A team's folder bears a group's number, which can equal a participant's.
            numbered = [person for person in numbered if person in named or not person.name]
        numbered = numbered or next(filter(None, map(self.with_id, ids)), [])
        if numbered and named:
            return [person for person in numbered if person in named] or [*numbered, *named]
        return numbered or named

    def _find(self, kind: str, key: str) -> Sequence[Person]:
        return self._index.get((kind, key), [])


def _number(text: str) -> str:
    return text.lstrip("0") if text.isdecimal() else ""


def read_people(sheet: Sheet) -> Iterator[Person]:
    id_columns = sheet.columns(sheets.ID_HEADERS + sheets.EMAIL_HEADERS)
    platform, platform_column = platform_of(sheet)
    name_columns = sheet.columns(sheets.NAME_HEADERS)[:1] or [
        *sheet.columns(sheets.GIVEN_HEADERS)[:1],
        *sheet.columns(sheets.FAMILY_HEADERS)[:1],
    ]
    if platform == "Moodle":
        id_columns, name_columns = _moodle_columns(sheet, id_columns, name_columns)
    # Moodle's own column of due dates is in the teacher's language, which may be any.
    due_dates = () if platform == "Moodle" else sheets.DUE_DATE_HEADERS
    deadline_columns = sheet.columns(sheets.DEADLINE_HEADERS + due_dates)
    # Beside a real student number, a bare "ID" column only counts the rows.
    counters = set(sheet.columns(("id", "编号"))) - {*id_columns[:1]} - {platform_column}
    for row in sheet.body():
        ids = {c: _clean_id(sheet, row, c) for c in id_columns if c not in counters}
        parts = (part for column in name_columns for part in sheet.cell(row, column).split())
        name = _printable(unicodedata.normalize("NFC", " ".join(parts)))
        if len(name_columns) == 2 and re.fullmatch(r"[\u3400-\u9fff]+ [\u3400-\u9fff]+", name):
            name = "".join(reversed(name.split()))
        # Lists pad a two-character name to the width of three.
        name = re.sub(r"^([\u3400-\u9fff]) (?=[\u3400-\u9fff]$)", r"\1", name)
        first = next(filter(None, ids.values()), name)
        if not words(first) or _NOT_A_STUDENT.match(first) or _NOT_A_STUDENT.match(name):
            continue
        if id_columns and _FORMULA_ERROR.fullmatch(text := sheet.cell(row, id_columns[0])):
            raise UserError(
                Message("intake-sheet-formula", file=sheet.path, row=row + 1, text=text)
            )
        platform_id = re.sub(r"\D", "", ids.pop(platform_column, ""))
        aliases = {alias for text in ids.values() for alias in (text, text.partition("@")[0])}
        student = next(filter(None, ids.values()), platform_id or name)
        deadlines = (sheet.cell(row, column) for column in deadline_columns)
        deadline = next((text for text in deadlines if text not in _NO_DEADLINE), "")
        known_as = tuple(sorted(aliases - {""}))
        yield Person(student, name, row, known_as, platform, platform_id, deadline)


def _moodle_columns(sheet: Sheet, ids: list[int], names: list[int]) -> tuple[list[int], list[int]]:
    """In a language whose headers we do not know, a worksheet's columns show by what they hold."""
    second, third = ([sheet.cell(row, column) for row in sheet.body()] for column in (1, 2))
    has_mail = all("@" in text for text in third)
    # With blind marking there are no names, and the second column repeats a status.
    has_names = has_mail or 2 * len(set(second)) > len(second) + 1
    return [*dict.fromkeys([*ids, 0, *[2] * has_mail])], names or [1] * has_names


def platform_of(sheet: Sheet) -> tuple[str, int]:
    """Whose sheet this is, and the column of the number that its downloads carry."""
    if sheet.columns(("id",)) and sheet.columns(("section",)):
        first = sheets.header_key(sheet.header[0])
        if first in ("student", "lastname") or sheet.columns(("sisuserid", "sisloginid")):
            return "Canvas", sheet.columns(("id",))[0]
    # The header is in the teacher's language, but each row starts with "Participant 123".
    rows = [sheet.rows[row] for row in sheet.body()]
    has_own_ids = 0 in sheet.columns(("学号", "studentid", "studentnumber", "username", "login"))
    if rows and not has_own_ids and all(map(sheets.is_participant, rows)):
        return "Moodle", 0
    return "", -1


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip()


def _clean_id(sheet: Sheet, row: int, column: int) -> str:
    text = _printable(unicodedata.normalize("NFKC", sheet.cell(row, column)))
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.IGNORECASE):
        raise UserError(Message("intake-sheet-rounded", file=sheet.path, row=row + 1, text=text))
    if _FORMULA_ERROR.fullmatch(text):
        return ""
    if re.fullmatch(r"\d{1,3}([,. ']\d{3})+", text):
        return re.sub(r"\D", "", text)
    # The ways to make a spreadsheet keep an id as text, and the trace of one that did not.
    return re.sub(r"""^="(.*)"$|^['#](.*)$|^(\d+)[.,]00?$""", r"\1\2\3", text)
