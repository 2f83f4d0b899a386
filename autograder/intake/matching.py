"""Deciding which person on the roster a name stands for, without guessing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.intake.late import own_deadline
from autograder.intake.layouts import Label, split_copy_number
from autograder.messages import Message
from autograder.roster import Person, Roster, name_keys, read_people, words
from autograder.sheets import read_sheets

_LONGEST_WORDS = 8
_DATE = re.compile(r"20\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?")
_COURSE_CODE = r"(?<![A-Za-z])(?!(?i:hw|id|no|lab)[-_ ])(?:[A-Z]{2,4}|[a-z]{2})[-_ ]"
_ABOUT_WORK = re.compile(
    r"[a-z]|hw|ps|ex|homework|assignment|lab|exercise|project|task|week|notebook|report|answers?"
    r"|solutions?|(re)?submi(t|ssion)|final|draft|copy|late|new|old|fixed|updated|revised|by|ml"
)
# What may touch a two-character name without making it part of a longer one.
_BEFORE_NAME = "班级业验告名生系院"
AFTER_NAME = "作业|实验|练习|报告|同学|机器|课|第|的|副本|最终|修改|补交|提交|期[中末]"


def load_roster(path: Path) -> Roster:
    people: dict[str, Person] = {}
    for sheet in read_sheets(path):
        for person in read_people(sheet):
            if person.deadline and not own_deadline(person):
                cause = Message("intake-bad-deadline", text=person.deadline)
                raise UserError(
                    Message("intake-in-row", file=path, row=person.row + 1, cause=cause)
                )
            earlier = people.setdefault(person.id.casefold(), person)
            nameless_twin = earlier is not person and person.id == person.name
            if nameless_twin or (person.name and words(earlier.name) != words(person.name)):
                rows = [earlier.row + 1, person.row + 1]
                raise UserError(Message("intake-roster-twice", file=path, id=person.id, rows=rows))
    if not people:
        raise UserError(Message("intake-roster-empty", file=path))
    return Roster(people.values())


def stem(name: str) -> str:
    return re.sub(r"(\.ipynb|\.tar)?\.(7z|[a-z]\w{0,4})$", "", name, flags=re.IGNORECASE) or name


def student_numbers(name: str) -> list[str]:
    """The runs of digits that are long enough for an id, and are no date."""
    return [run for run in re.findall(r"\d{6,}", name) if not _DATE.fullmatch(run)]


class Match:
    """The people whom a name may stand for. It is `sure` only of exactly one."""

    def __init__(self, people: Sequence[Person] = (), *, doubt: bool = False) -> None:
        self.people = tuple(dict.fromkeys(people))
        self.sure = self.people[0] if len(self.people) == 1 and not doubt else None


def match_label(roster: Roster, label: Label) -> Match:
    people = roster.with_account(
        label.platform, label.platform_id, (label.id, label.email), label.name
    )
    if len(people) != 1:
        return Match(people)
    (person,) = people
    # Every class has a number 7, so a short id needs the name as well.
    is_short = 0 < min(len(label.id), len(person.id)) < 4
    renamed = bool(label.name and person.name) and not name_keys(label.name) & name_keys(
        person.name
    )
    return Match(people, doubt=(is_short and renamed) or _is_namesake(roster, person, label.id))


def match_name(roster: Roster, name: str, common: Collection[str] = ()) -> Match:
    """By the ids and names in a file's or a folder's name, given the words that most have."""
    text = stem(split_copy_number(name)[0])
    if whole := roster.with_id(name) or roster.with_id(text):
        return Match(whole)
    parts = words(text)
    numbered: list[Person] = []
    briefly: list[Person] = []
    named: list[Person] = []
    perhaps: list[Person] = []
    faintly: list[Person] = []
    for start, end in _longest_spans(roster, parts):
        span = " ".join(parts[start:end])
        people = roster.with_name(span)
        if end - start == 1 and _may_be_chance(
            text, parts, start, common, people or roster.with_id(span)
        ):
            (faintly if people else briefly).extend(people or roster.with_id(span))
        elif people:
            (named if _stands_alone(text, span.replace(" ", "")) else perhaps).extend(people)
        else:
            # The 1 of "hw1" is not student 1.
            (numbered if len(span.lstrip("0")) > 2 else briefly).extend(roster.with_id(span))
    if len(set(numbered)) > 1:
        return Match(numbered)
    agreed = [person for person in numbered or briefly if person in named + perhaps + faintly]
    if agreed:
        others = [person for person in named if words(person.name) != words(agreed[0].name)]
        return Match(agreed + others)
    if numbered:
        return Match(numbered + named)
    namesake = any(_is_namesake(roster, p, n) for p in named for n in student_numbers(text))
    return Match(named or perhaps, doubt=namesake or not named)


def common_words(names: Sequence[str]) -> set[str]:
    """Those in most of a folder's names: they say which course or assignment it is."""
    counts = Counter(word for name in names for word in set(words(stem(name))))
    return {word for word, count in counts.items() if count > max(2, len(names) / 2)}


def _may_be_chance(
    text: str, parts: list[str], at: int, common: Collection[str], people: Sequence[Person]
) -> bool:
    """Whether one word is as likely part of something else, as in `CS101` and `max_depth`."""
    word = parts[at]
    if word.isdecimal():
        joined = rf"(?:[A-Za-z]|{_COURSE_CODE}){word}(?!\d)|(?<!\d){word}[A-Za-z班级]"
        plain = unicodedata.normalize("NFKC", text)
        return len(word) < 5 and (word in common or bool(re.search(joined, plain)))
    # A login such as `jroe` is nobody's word, but a first name may be anybody's.
    is_name = all(not person.name or word in words(person.name) for person in people)
    beside = parts[max(0, at - 1) : at] + parts[at + 1 : at + 2]
    strange = (w for w in beside if w.isascii() and w.isalpha() and w not in common)
    return word.isascii() and is_name and not all(map(_ABOUT_WORK.fullmatch, strange))


def _longest_spans(roster: Roster, parts: list[str]) -> Iterator[tuple[int, int]]:
    covered = 0
    for start in range(len(parts)):
        for end in range(min(len(parts), start + _LONGEST_WORDS), max(start, covered), -1):
            if roster.knows(parts[start:end]):
                covered = end
                yield start, end
                break


def _stands_alone(text: str, name: str) -> bool:
    """林峰 is not in 王林峰 or 林峰宇, who may be missing from the roster."""
    if len(name) > 2 or name.isascii():
        return True
    han = r"[\u3400-\u9fff]"
    spaced = r"\s*".join(name)
    return bool(
        re.search(f"((?<!{han})|(?<=[{_BEFORE_NAME}])){spaced}((?!{han})|{AFTER_NAME})", text)
    )


def _is_namesake(roster: Roster, person: Person, given_id: str) -> bool:
    """The name is right, but comes with what looks like another student's id."""
    same_form = (
        given_id.isdecimal() and person.id.isdecimal() and len(given_id) >= len(person.id) - 1
    )
    return same_form and len(person.id) > 3 and person not in roster.with_id(given_id)
