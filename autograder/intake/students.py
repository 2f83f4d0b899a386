"""Gathering pieces under one unique id for each student."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from autograder.intake.attempts import as_one, hand_in
from autograder.intake.handin import HandIn, Intake
from autograder.intake.late import own_deadline
from autograder.intake.layouts import split_copy_number
from autograder.intake.matching import stem, student_numbers
from autograder.intake.sorting import Piece
from autograder.intake.tree import Kind, Unpacker
from autograder.messages import Message
from autograder.roster import Person, Roster, name_keys

_MOST_TWINS = 4


def without_roster(unpacker: Unpacker, pieces: Sequence[Piece]) -> Intake:
    scripts = [piece for piece in pieces if _is_stray_script(piece)]
    groups = _by_account([piece for piece in pieces if not _is_stray_script(piece)])
    choices = [_id_choices(group[0]) for group in groups]
    # Reports are named by id, and Windows does not tell letter case apart.
    uses = Counter(key for ids in choices for key in {choice.casefold() for choice in ids})
    handins: dict[str, HandIn] = {}
    for number, (group, ids) in enumerate(zip(groups, choices, strict=True), 1):
        student = next((c for c in ids if uses[c.casefold()] == 1), f"{ids[0]}#{number}")
        label = group[0].label
        handins[student] = hand_in(unpacker, student, label.name if label else "", group)
    _point_out_twins(handins)
    unmatched = tuple(Message("intake-script", file=piece.node.where) for piece in scripts)
    return Intake(tuple(handins[student] for student in sorted(handins)), unmatched)


def _point_out_twins(handins: dict[str, HandIn]) -> None:
    """Without a roster each file is a student, though two may well be one student's."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for student in handins:
        alike[" ".join(student_numbers(student)) or split_copy_number(student)[0]].append(student)
    for students in (found for found in alike.values() if 1 < len(found) <= _MOST_TWINS):
        for student in students:
            note = Message("intake-twins", others=[other for other in students if other != student])
            handins[student] = replace(handins[student], notes=(*handins[student].notes, note))


def _is_stray_script(piece: Piece) -> bool:
    name = piece.node.name
    return name.endswith(".py") and not (piece.label or student_numbers(name))


def _by_account(pieces: Sequence[Piece]) -> list[list[Piece]]:
    groups: defaultdict[Hashable, list[Piece]] = defaultdict(list)
    for piece in pieces:
        groups[piece.label.who if piece.label else piece.node].append(piece)
    folders = {piece.node.where: piece.node for piece in pieces if piece.node.kind is Kind.FOLDER}
    for piece in pieces:
        # An archive beside a folder of its name was unpacked there, or is a later version of it.
        is_archive = piece.node.kind in (Kind.ARCHIVE, Kind.OTHER_ARCHIVE) and not piece.label
        if is_archive and (folder := folders.get(stem(piece.node.where))) in groups:
            groups[folder] += groups.pop(piece.node)
    return list(groups.values())


def _id_choices(piece: Piece) -> list[str]:
    """From the plainest to the least likely to be shared with someone else."""
    node, label = piece.node, piece.label
    if label:
        known = [text for text in (label.id, label.platform_id, label.name) if text]
        return [*known[:1], "-".join(known), node.where]
    if node.kind is Kind.FOLDER:
        return [node.name, node.where, f"{node.where}/"]
    return [stem(node.name), stem(node.where), node.where]


def with_roster(unpacker: Unpacker, pieces: Sequence[Piece], roster: Roster) -> Intake:
    owned: defaultdict[Person, list[Piece]] = defaultdict(list)
    doubts: defaultdict[Person, list[Message]] = defaultdict(list)
    unmatched: list[Message] = []

    def set_aside(group: Sequence[Piece], people: Sequence[Person], key: str) -> None:
        files = [piece.node.where for piece in group]
        unmatched.append(Message(key, files=files, people=people))
        for person in people:
            doubts[person].append(Message("intake-perhaps-theirs", files=files))

    for group in _by_account(pieces):
        sure = list(dict.fromkeys(piece.match.sure for piece in group if piece.match.sure))
        people = sure or list(dict.fromkeys(p for piece in group for p in piece.match.people))
        if len(sure) == 1:
            owned[sure[0]] += group
        elif people:
            set_aside(group, people, "intake-ambiguous" if len(people) > 1 else "intake-unsure")
        else:
            set_aside(group, (), "intake-nobody")
    handins = []
    for person in sorted(roster.people, key=lambda person: person.id):
        own = owned[person]
        accounts = {(p.label.platform, p.label.platform_id or p.label.id) for p in own if p.label}
        if len({account for account in accounts if account[1]}) > 1:
            set_aside(own, [person], "intake-two-accounts")
            own = []
        empty = HandIn(person.id, person.name)
        handin = hand_in(unpacker, person.id, person.name, own) if own else empty
        handins.append(replace(handin, notes=(*handin.notes, *doubts[person][:5])))
    return Intake(tuple(handins), tuple(unmatched))


def joined(intakes: Mapping[str, Intake], roster: Roster | None) -> Intake:
    """One class from several downloads, oldest first. The same id in two is one student."""
    students: dict[str, list[HandIn]] = {}
    for source, intake in intakes.items():
        for handin in intake.handins:
            known = students.get(handin.student.casefold(), [])
            names = [name_keys(attempt.name) for attempt in known if attempt.name]
            if handin.name and names and not names[0] & name_keys(handin.name):
                # Two platforms, or two sections, have given one number to different people.
                handin = replace(handin, student=f"{handin.student}-{handin.name}")
            others = (replace(a, student=handin.student, notes=()) for a in handin.others)
            attempts = [_from(source, attempt) for attempt in (handin, *others)]
            students.setdefault(handin.student.casefold(), [])[:0] = attempts
    handins = []
    deadlines = {person.id: own_deadline(person) for person in (roster.people if roster else ())}
    for attempts in students.values():
        name = next(filter(None, (attempt.name for attempt in attempts)), "")
        deadline = deadlines.get(attempts[-1].student)
        handins.append(
            replace(as_one(attempts), student=attempts[-1].student, name=name, deadline=deadline)
        )
    unmatched = tuple(reason for intake in intakes.values() for reason in intake.unmatched)
    return Intake(tuple(sorted(handins, key=lambda handin: handin.student)), unmatched)


def _from(source: str, attempt: HandIn) -> HandIn:
    if not attempt.origin.path:
        return attempt
    return replace(attempt, origin=attempt.origin.model_copy(update={"source": source}), others=())
