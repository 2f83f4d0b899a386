"""What a student wrote under each label, told apart from prompts and placeholders.

A notebook need not come from the starter: it may be a handout with prompts that we have never seen.
Text that could be such a prompt counts only once the student has surely written something.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from autograder.notebook import Notebook
from autograder.records.labels import Labels, Piece, pieces_of
from autograder.records.text import TABLE_RULE, fold, plain, wording
from autograder.source import parse
from autograder.tables import Slot

MAX_CHARS = 300_000
"""Of a notebook's text, without its pictures. Beyond it, a person does the reading."""
_MAX_CODE_CHARS = 20_000
_MIN_LOOSE_CHARS = 20
_BULK = re.compile(r"data:image/[!-(*-~]++|(?<=\n\n)\n++")
_BRACKETS = re.compile(r"【([^【】]{0,200})】|\[([^\[\]]{1,200})\]")
_STOCK = re.compile(
    r"(?:请?在(?:此|这里)处?|请|待)?(?:填写|作答|填|补充)|todo|tbd|x{2,9}|fillin(?:here)?"
    r"|(?:write|type)?youranswer(?:here)?|writehere"
)
_LENGTH_ASKED = re.compile(r"\d ?[-—–~到至]{1,2} ?\d{2,4} ?(?:个?字|words|char)")
_ORDER = re.compile(r"[\W\d]{0,9}+(?:请|提示|要求\W|注意:|please\b|hint\b|write\b|replace\b)")
_ADDRESSES_READER = re.compile(r"[:?]$|[。,]请|\. please ")
_TEMPLATE = re.compile("模板|提示词|template|prompt")


@dataclass(frozen=True)
class Answer:
    text: str
    """Empty where the slot is unfilled."""
    cell: int
    sure: bool = True
    """False if the text may be a handout's own prompt."""


@dataclass(frozen=True)
class Form:
    answers: dict[tuple[str, ...], Answer]
    """By `Slot.labels`, for the slots whose label is in the notebook."""
    loose: tuple[Answer, ...]
    """Lines that are not the starter's, and have no label in their cell."""
    from_starter: bool
    too_long: bool = False
    blank_handout: bool = False
    """No slot is filled and the prompts are unknown, so the loose lines may all be prompts."""

    def answer(self, slot: Slot) -> Answer | None:
        return self.answers.get(slot.labels)

    def text(self, slot: Slot) -> str:
        return found.text if (found := self.answer(slot)) else ""


@dataclass(frozen=True)
class _Given:
    """What was there before the student wrote."""

    lines: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    placeholders: tuple[str, ...] = ()

    def strip(self, text: str) -> tuple[str, bool]:
        """The text without placeholders, and whether it had one."""
        known = set(map(wording, self.placeholders))

        def is_placeholder(words: str) -> bool:
            return words in known or _STOCK.fullmatch(words) is not None

        def emptied(found: re.Match[str]) -> str:
            inside = found[1] or found[2] or ""
            blank = found[1] is not None and not wording(inside)
            asks = _LENGTH_ASKED.search(fold(inside))
            return "" if blank or asks or is_placeholder(wording(inside)) else found[0]

        rest = _BRACKETS.sub(emptied, text)
        for placeholder in self.placeholders:
            rest = rest.replace(placeholder, "") if len(wording(placeholder)) > 5 else rest
        if (words := wording(plain(rest))) and is_placeholder(words):
            rest = ""
        return rest, rest != text


@dataclass
class _Entry:
    """One occurrence of a label, with the lines that follow it."""

    head: Piece
    cell: int
    lines: list[tuple[int, str]] = field(default_factory=list)
    closed: bool = False
    """Another label follows in the same cell, so all between belongs to this one."""

    def add_mention(self, cell: int, piece: Piece) -> None:
        """Puts back words that were cut off for looking like another slot's label."""
        words = piece.label + piece.text
        if piece.gap is None:
            self.lines.append((cell, words))
        elif self.lines:
            self.lines[-1] = (cell, self.lines[-1][1] + piece.gap + words)
        else:
            self.head = replace(self.head, text=self.head.text + piece.gap + words)


@lru_cache(maxsize=16)
def read_form(notebook: Notebook, starter: Notebook, slots: tuple[Slot, ...]) -> Form:
    notebook = _without_bulk(notebook)
    if sum(len(cell.source) for cell in notebook.cells) > MAX_CHARS:
        return Form({}, (), from_starter=False, too_long=True)
    labels = tuple(dict.fromkeys(slot.labels for slot in slots))
    given = _given(starter, labels, tuple(text for slot in slots for text in slot.placeholders))
    # The first reading finds each slot's own place, so that the second can tell a label from a
    # mention of it inside another answer.
    entries, loose = _entries(notebook, labels, given, _entries(notebook, labels, given)[0])
    own_lines = {wording(line) for cell in notebook.prose for line in cell.source.splitlines()}
    from_starter = 2 * len(own_lines & given.lines) > len(given.lines)
    found: dict[tuple[str, ...], list[Answer]] = {}
    for entry in _without_templates(entries, notebook):
        answer = _answer(entry, given, from_starter=from_starter)
        found.setdefault(labels[entry.head.slot or 0], []).append(answer)
    blank = bool(found) and not any(a.text and a.sure for each in found.values() for a in each)
    if sum(len(plain(line.text)) for line in loose) < _MIN_LOOSE_CHARS:
        loose = []
    if blank and not from_starter:
        unfilled = {key: Answer("", each[0].cell) for key, each in found.items()}
        return Form(unfilled, tuple(loose), from_starter=False, blank_handout=True)
    return Form({key: _joined(each) for key, each in found.items()}, tuple(loose), from_starter)


def _without_bulk(notebook: Notebook) -> Notebook:
    """Pasted pictures, runs of blank lines, and code cells so long that they must be data."""
    cells = (c for c in notebook.cells if c.kind != "code" or len(c.source) <= _MAX_CODE_CHARS)
    return Notebook(tuple(replace(cell, source=_BULK.sub("", cell.source)) for cell in cells))


@lru_cache(maxsize=8)
def _given(starter: Notebook, labels: Labels, placeholders: tuple[str, ...]) -> _Given:
    heads = [entry.head for entry in _entries(starter, labels, _Given())[0]]
    own = [head.text.strip() for head in heads if wording(head.text)]
    return _Given(
        frozenset(wording(line) for c in starter.prose for line in c.source.splitlines()) - {""},
        frozenset(head.label for head in heads),
        tuple(dict.fromkeys([*placeholders, *own])),
    )


def _entries(
    notebook: Notebook, labels: Labels, given: _Given, known: Sequence[_Entry] = ()
) -> tuple[list[_Entry], list[Answer]]:
    placed = {entry.head.slot for entry in known if not entry.head.within_line}
    filled = {e.head.slot for e in known if e.head.label in given.labels and _answer(e, given).text}
    entries: list[_Entry] = []
    loose: list[Answer] = []
    current: _Entry | None = None
    for cell in notebook.cells:
        # An answer runs on into the next cell only if it has not begun.
        if current and (cell.kind == "code" or _answer(current, given).text):
            current = None
        carried = current
        for piece in _pieces(cell.source, cell.kind == "code", labels):
            is_mention = piece.slot in (placed if piece.within_line else filled)
            if current and is_mention and not (piece.heading or piece.label in given.labels):
                current.add_mention(cell.number, piece)
            elif piece.slot is not None:
                if current and current.cell == cell.number:
                    current.closed = True
                entries.append(_Entry(piece, cell.number))
                current = None if piece.boxed else entries[-1]
            elif piece.heading and not (current and 0 < current.head.heading < piece.heading):
                current = None
            else:
                if current:
                    current.lines.append((cell.number, piece.text))
                # A cell below an unfilled slot may be its answer, or the whole record.
                unlabelled = current is None or current is carried
                if unlabelled and cell.kind != "code" and _is_remark(piece, given):
                    loose.append(Answer(piece.text.strip(), cell.number, sure=False))
        if cell.kind == "code" or current is carried:
            current = None
    return entries, loose


@lru_cache(maxsize=512)  # Most cells are the starter's.
def _pieces(source: str, is_code: bool, labels: Labels) -> tuple[Piece, ...]:
    return tuple(_pieces_in_code(source, labels)) if is_code else pieces_of(source, labels)


def _pieces_in_code(source: str, labels: Labels) -> Iterator[Piece]:
    """A record is sometimes typed into a code cell: as comments, as a string, or as it is."""
    if (tree := parse(source)) is None:
        if "=" not in source.partition("\n")[0]:
            yield from pieces_of(source, labels)
    else:
        comments = re.findall(r"^ *+#++(.*)|^.", source, re.MULTILINE)
        texts = ["\n".join(comment or "---" for comment in comments)] + [
            statement.value.value
            for statement in tree.body
            if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if isinstance(statement.value.value, str)
        ]
        for text in texts:
            pieces = pieces_of(text, labels)
            # One label alone is more likely an ordinary comment, such as "# prediction: y = wx".
            if len({piece.slot for piece in pieces} - {None}) > 1:
                yield from pieces


def _without_templates(entries: list[_Entry], notebook: Notebook) -> Iterator[_Entry]:
    """Drops a label that stands alone in a prompt for an AI, if the record has it too."""
    slots_in: dict[int, set[int | None]] = {}
    for entry in entries:
        slots_in.setdefault(entry.cell, set()).add(entry.head.slot)
    in_records = {slot for slots in slots_in.values() if len(slots) > 1 for slot in slots}
    labelled = (cell for cell in notebook.prose if cell.number in slots_in)
    prompts = {cell.number for cell in labelled if _TEMPLATE.search(fold(cell.source))}
    for entry in entries:
        alone = len(slots_in[entry.cell]) == 1 and entry.head.slot in in_records
        if not (alone and (entry.head.quoted or entry.cell in prompts)):
            yield entry


def _is_own(line: str, given: _Given, *, orders_too: bool = False) -> bool:
    if wording(line) in given.lines or not (words := wording(plain(given.strip(line)[0]))):
        return False
    folded = fold(line)
    is_order = not orders_too and _ORDER.match(folded)
    return not (is_order or (len(words) < 80 and _LENGTH_ASKED.search(folded)))


def _is_remark(piece: Piece, given: _Given) -> bool:
    own = piece.text and not piece.quoted and _is_own(piece.text, given)
    return bool(own) and not _ADDRESSES_READER.search(fold(piece.text).rstrip(" *"))


def _answer(entry: _Entry, given: _Given, *, from_starter: bool = False) -> Answer:
    first, unfilled = given.strip(entry.head.text)
    sure = [first] if wording(plain(first)) else []
    unsure: list[str] = []
    trusted = entry.head.label in given.labels
    apart = False
    orders = 0
    for cell, line in entry.lines:
        rest, had_placeholder = given.strip(line)
        apart = apart or cell != entry.cell or not (line.strip() or entry.closed)
        if _is_own(line, given):
            doubtful = (unfilled and apart and not sure) or "【填写" in rest
            (unsure if doubtful and not trusted else sure).append(rest)
        elif sure and TABLE_RULE.fullmatch(line):
            sure.append(line)
        elif had_placeholder:
            if not (trusted or unfilled or wording(first)):
                sure, unsure = [], unsure + sure  # What precedes a placeholder introduces it.
            unfilled, apart = True, False
        elif from_starter and trusted and _is_own(line, given, orders_too=True):
            # The starter's prompts are known, so "Replace the outlier" is likely the student's.
            sure.append(rest)
            orders += 1
    is_sure = len(sure) > orders or not (sure or unsure)
    return Answer(_unwrapped("\n".join(sure or unsure)), entry.cell, is_sure)


def _unwrapped(text: str) -> str:
    text = text.strip()
    if text.startswith("【") and text.endswith("】") and text.count("【") == 1:
        return text[1:-1].removeprefix("填写").lstrip("：: ").strip()
    return text


def _joined(answers: Sequence[Answer]) -> Answer:
    """A label may occur twice: a copied cell, or a heading above the slot."""
    filled = [a for a in answers if a.text and a.sure] or [a for a in answers if a.text]
    if not filled:
        return answers[-1]
    text = "\n".join(dict.fromkeys(answer.text for answer in filled))
    return Answer(text, filled[0].cell, filled[0].sure)
