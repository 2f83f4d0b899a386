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


@dataclass(frozen=True, eq=False)
class Person:
    id: str
    name: str
    row: int
    aliases: tuple[str, ...] = ()
    """Logins, e-mail addresses and further ids."""
    platform: str = ""
    platform_id: str = ""

    def __str__(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.id} {self.name}"


def words(text: str) -> list[str]:
    """Runs of digits, runs of letters and single Chinese characters, without case or accents."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\d+|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+", plain.casefold())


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
        if platform == "Moodle":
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
        platform_id = re.sub(r"\D", "", ids.pop(platform_column, ""))
        aliases = {alias for text in ids.values() for alias in (text, text.partition("@")[0])}
        student = next(filter(None, ids.values()), platform_id or name)
        yield Person(student, name, row, tuple(sorted(aliases - {""})), platform, platform_id)


def platform_of(sheet: Sheet) -> tuple[str, int]:
    """Whose sheet this is, and the column of the number that its downloads carry."""
    if sheet.columns(("id",)) and sheet.columns(("section",)):
        first = sheets.header_key(sheet.header[0])
        if first in ("student", "lastname") or sheet.columns(("sisuserid", "sisloginid")):
            return "Canvas", sheet.columns(("id",))[0]
    # The header is in the teacher's language, but each row starts with "Participant 123".
    starts = [sheet.cell(row, 0) for row in sheet.body()]
    if starts and all(re.fullmatch(r"(Participant|参与者|参与人|參與者) ?\d+", s) for s in starts):
        return "Moodle", 0
    return "", -1


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip()


def _clean_id(sheet: Sheet, row: int, column: int) -> str:
    text = _printable(unicodedata.normalize("NFKC", sheet.cell(row, column)))
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.IGNORECASE):
        raise UserError(Message("intake-sheet-rounded", file=sheet.path, row=row + 1, text=text))
    if re.fullmatch(r"\d{1,3}([,. ']\d{3})+", text):
        return re.sub(r"\D", "", text)
    # The ways to make a spreadsheet keep an id as text, and the trace of one that did not.
    return re.sub(r"""^="(.*)"$|^['#](.*)$|^(\d+)[.,]00?$""", r"\1\2\3", text)
