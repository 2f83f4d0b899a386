"""Telling a student's attempts apart, so that the files of two are never mixed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from autograder.intake.contents import read_attempt
from autograder.intake.handin import HandIn
from autograder.intake.layouts import split_copy_number
from autograder.intake.sorting import Piece
from autograder.intake.tree import Kind, Unpacker
from autograder.messages import Message
from autograder.results import Origin

_LIKE_A_CLASS_NOTEBOOKS = 4
_OTHERS_LISTED = 20


def hand_in(unpacker: Unpacker, student: str, name: str, pieces: Sequence[Piece]) -> HandIn:
    attempts = _latest_first(pieces)
    with unpacker.for_student() as own:
        read = [_attempt(own, student, name, attempt) for attempt in attempts]
    for index, attempt in enumerate(read):
        others = (p.node.where for other in attempts if other is not attempts[index] for p in other)
        listed = tuple(islice(others, _OTHERS_LISTED))
        origin = attempt.origin.model_copy(update={"other_attempts": listed})
        read[index] = replace(attempt, origin=origin)
    handin = as_one(read)
    if unread := [p.label.time_text for p in pieces if p.label and _time_is_unread(p)]:
        return replace(handin, notes=(*handin.notes, Message("intake-time-unread", text=unread[0])))
    return handin


def as_one(attempts: Sequence[HandIn]) -> HandIn:
    """The first attempt that holds a notebook, with the others that do; failing that, the first."""
    usable = [attempt for attempt in attempts if attempt.candidates]
    main = usable[0] if usable else next((a for a in attempts if a.file), attempts[0])
    notes = list(main.notes)
    for attempt in (a for a in attempts if a is not main):
        if attempt is attempts[0] and attempt.origin.path:
            reason = attempt.problem or Message("intake-empty", file=attempt.origin.path)
            notes.append(Message("intake-earlier-attempt", reason=reason))
        elif attempt.problem and attempt.origin.order == (0, 0):
            notes.append(Message("intake-passed-over", reason=attempt.problem))
        elif attempt.candidates or not attempt.origin.path:
            notes += attempt.notes
    return replace(main, notes=tuple(notes), others=tuple(usable[1:]))


def _attempt(unpacker: Unpacker, student: str, name: str, pieces: Sequence[Piece]) -> HandIn:
    contents = read_attempt(unpacker, pieces)
    main = min(pieces, key=lambda piece: piece.node.kind is Kind.FILE)
    labels = [piece.label for piece in pieces if piece.label]
    origin = Origin(
        platform=labels[0].platform if labels else "",
        platform_id=labels[0].platform_id if labels else "",
        path=main.node.where,
        attempt=max((label.attempt or label.upload for label in labels), default=0),
        submitted_at=labels[0].time if labels else None,
        late=any(label.late for label in labels),
    )
    notes = list(contents.notes)
    if main.team:
        notes.append(Message("intake-team", names=main.team))
    is_known = main.match.sure or origin.platform_id or origin.submitted_at
    if not is_known and len(contents.candidates) >= _LIKE_A_CLASS_NOTEBOOKS:
        notes.append(Message("intake-like-class", file=origin.path, count=len(contents.candidates)))
    file = contents.candidates[0].name if contents.candidates else origin.path
    submitted = contents.candidates or contents.problem
    if not submitted:
        notes.append(Message("intake-empty", file=origin.path))
    return HandIn(
        student,
        name,
        file if submitted else None,
        contents.candidates,
        origin,
        contents.problem,
        tuple(notes),
    )


def _time_is_unread(piece: Piece) -> bool:
    return bool(piece.label and piece.label.time_text and not piece.label.time)


def _latest_first(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """By the platform's number, time and late mark, then by copy number. Ties are one attempt."""
    copies: defaultdict[str, set[int]] = defaultdict(set)
    for piece in pieces:
        original, number = split_copy_number(piece.node.where)
        copies[original].add(number)
    attempts: defaultdict[tuple[int, float, bool, int], list[Piece]] = defaultdict(list)
    for piece in pieces:
        label = piece.label
        original, number = split_copy_number(piece.node.where)
        # Files that were uploaded together are one attempt, whatever their names.
        newer_copies = 0 if label and label.file else sum(n > number for n in copies[original])
        time = label.time.timestamp() if label and label.time else 0
        late = bool(label and label.late)
        attempts[label.attempt if label else 0, time, late, -newer_copies].append(piece)
    return [attempts[key] for key in sorted(attempts, reverse=True)]
