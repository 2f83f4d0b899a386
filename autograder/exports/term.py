"""One row for each student across a term's assignments, with a weighted total."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from autograder.errors import UserError
from autograder.exports.fill import match_rows
from autograder.exports.gradebook import plain_number, status_of
from autograder.exports.workbook import Cell, workbook
from autograder.messages import Language, Message
from autograder.results import ClassResults, SubmissionResult
from autograder.roster import Roster, name_keys


@dataclass(frozen=True)
class Policy:
    weights: Mapping[str, float] = field(default_factory=dict)
    """By assignment. With none, all count alike."""
    drop_lowest: int = 0
    zero_missing: bool = False


@dataclass(eq=False)
class Row:
    student: str
    name: str
    is_listed: bool = False
    """On the roster, so having no result means having handed in nothing."""
    results: dict[str, SubmissionResult] = field(default_factory=dict)


@dataclass(frozen=True)
class Total:
    percent: float | None = None
    dropped: Sequence[str] = ()
    unknown: Sequence[str] = ()


class Term:
    def __init__(
        self, classes: Sequence[ClassResults], policy: Policy, roster: Roster | None = None
    ) -> None:
        _check(classes, policy)
        self._classes = {results.assignment: results for results in classes}
        self._policy = policy
        self.weights = {name: policy.weights.get(name, 1) for name in self._classes}
        self.rows = _rows(classes, roster)

    def total(self, row: Row) -> Total:
        """Excused work is left out. Anything else that has no grade leaves the total unknown."""
        shares: dict[str, float] = {}
        unknown = []
        for name, weight in self.weights.items():
            result, grade = row.results.get(name), self._grade(row, name)
            if not weight or (result and (result.excused or not result.max_score)):
                continue
            if grade is None:
                unknown.append(name)
            else:
                shares[name] = grade / result.max_score if result else 0
        if unknown or not shares:
            return Total(unknown=unknown)
        ranked = sorted(shares, key=lambda name: (shares[name], -self.weights[name]))
        count = min(self._policy.drop_lowest, len(ranked) - 1)
        kept = {name: self.weights[name] for name in ranked[count:]}
        earned = sum(shares[name] * weight for name, weight in kept.items())
        return Total(round(100 * earned / sum(kept.values()), 2), ranked[:count])

    def xlsx(self, language: Language) -> bytes:
        def say(*keys: str) -> list[Cell]:
            return [Message(f"export-{key}").text(language) for key in keys]

        who = say("column-student", "column-name")
        titles = [f"{name} ({plain_number(_out_of(c))})" for name, c in self._classes.items()]
        weights: list[list[Cell]] = [
            [name, c.title, _out_of(c), self.weights[name]] for name, c in self._classes.items()
        ]
        tables: list[list[list[Cell]]] = [
            [
                [*who, *titles, *say("column-total", "column-dropped", "column-unknown")],
                *(self._cells(row, language) for row in self.rows),
            ],
            [
                who + say(*(f"column-{key}" for key in _COMMENT_COLUMNS)),
                *chain.from_iterable(_comments(row, language) for row in self.rows),
            ],
            [
                say("column-assignment", "column-title", "column-max-score", "column-weight"),
                *weights,
            ],
        ]
        tabs = map(str, say("tab-term", "tab-comments", "tab-weights"))
        return workbook(dict(zip(tabs, tables, strict=True)))

    def _grade(self, row: Row, assignment: str) -> float | None:
        result = row.results.get(assignment)
        is_missing = (
            result.status == "not_submitted" and not result.excused if result else row.is_listed
        )
        if is_missing and self._policy.zero_missing:
            return 0
        return result.grade if result else None

    def _cells(self, row: Row, language: Language) -> list[Cell]:
        cells: list[Cell] = [row.student, row.name]
        for name in self._classes:
            grade, result = self._grade(row, name), row.results.get(name)
            why_none = status_of(result) if result else Message("export-status-no-row")
            cells.append(why_none.text(language) if grade is None else grade)
        total = self.total(row)
        return [*cells, total.percent, ", ".join(total.dropped), ", ".join(total.unknown)]


_COMMENT_COLUMNS = ("assignment", "about", "points", "comment", "author")


def _comments(row: Row, language: Language) -> Iterator[list[Cell]]:
    for assignment, result in row.results.items():
        start: list[Cell] = [row.student, row.name, assignment]
        for check in result.checks:
            if (mark := check.mark) and mark.comment:
                points = None if mark.stale else mark.points
                yield [*start, check.title, points, mark.comment, mark.author]
        for made in (made for made in result.adjustments if not made.stale):
            points = float(made.value) if made.kind in ("grade", "bonus") else None
            about = Message(f"desk-adjust-{made.kind}").text(language)
            yield [*start, about, points, made.reason, made.author]


def _out_of(results: ClassResults) -> float:
    return max((result.max_score for result in results.submissions), default=0)


def _check(classes: Sequence[ClassResults], policy: Policy) -> None:
    names = Counter(results.assignment for results in classes)
    if twice := [name for name, count in names.items() if count > 1]:
        raise UserError(Message("export-term-twice", names=twice))
    if policy.weights and (
        policy.weights.keys() != names.keys() or not any(policy.weights.values())
    ):
        raise UserError(
            Message("export-term-weights", given=list(policy.weights), names=list(names))
        )
    if policy.drop_lowest >= len(names):
        raise UserError(Message("export-term-drop", count=len(names)))
    for results in classes:
        if policy.zero_missing and results.unmatched:
            problem = Message("export-unmatched", count=len(results.unmatched))
            raise UserError(Message("export-term-in", name=results.assignment, problem=problem))


def _rows(classes: Sequence[ClassResults], roster: Roster | None) -> list[Row]:
    listed = {p: Row(p.id, p.name, is_listed=True) for p in (roster.people if roster else ())}
    others: dict[object, list[Row]] = {}
    for results in classes:
        owners = match_rows(roster, results.submissions)[0] if roster else {}
        for person, result in owners.items():
            listed[person].results[results.assignment] = result
        placed = {result.student for result in owners.values()}
        uses = Counter(map(_key, results.submissions))
        for result in (r for r in results.submissions if r.student not in placed):
            # Two students of one class who look alike cannot be told apart in the next.
            key = _key(result) if uses[_key(result)] == 1 else (results.assignment, result.student)
            rows = others.setdefault(key, [])
            row = next((row for row in rows if _may_be_one(row.name, result.name)), None)
            if row is None:
                rows.append(row := Row(result.student, result.name))
            row.name = row.name or result.name
            row.results[results.assignment] = result
    strays = [row for rows in others.values() for row in rows]
    for row in listed.values():
        # Work that found no row may be the work of a student who seems to have handed in nothing.
        row.is_listed = not any(stray.results.keys() - row.results.keys() for stray in strays)
    return sorted([*listed.values(), *strays], key=lambda row: row.student)


def _key(result: SubmissionResult) -> object:
    origin = result.origin
    if origin.platform == "Moodle" and result.student == origin.platform_id:
        # Moodle numbers its participants anew for each assignment.
        return frozenset(name_keys(result.name)) or id(result)
    return result.student.casefold()


def _may_be_one(name: str, other: str) -> bool:
    return not (name and other) or bool(name_keys(name) & name_keys(other))
