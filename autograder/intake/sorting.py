"""Splitting a download into the files and folders that each come from one student."""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from autograder.intake import gradescope
from autograder.intake.layouts import Label, Layout, label_folder, match_layout
from autograder.intake.matching import (
    Match,
    common_words,
    match_label,
    match_name,
    stem,
    student_numbers,
)
from autograder.intake.tree import MAX_NESTING, Found, Kind, Node, Refused, Unpacker, walk
from autograder.roster import Roster, words

_SAMPLE_WORKS = 50
_DOCUMENT = re.compile(r"(?!readme|index\.html).*\.(pdf|docx?|html?|wps|py)", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    """A file or folder from one student, who may have several."""

    node: Node
    label: Label | None = None
    match: Match = field(default_factory=Match)
    team: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sorter:
    unpacker: Unpacker
    layouts: Sequence[Layout]
    roster: Roster | None

    def split_source(self, source: Node) -> list[Piece]:
        if source.kind is Kind.FOLDER:
            return list(self._split(self.unpacker.children(source), 0))
        named = Node(source.name, source.name, source.mode, source.size, source.path)
        piece = self._identify(named, label_folder([named.name], 1, self.layouts)[0])
        if source.kind is not Kind.ARCHIVE or self._is_one_student(piece):
            return [piece]
        return list(self._split(self.unpacker.children(source), 0))

    def _split(self, nodes: list[Node], nesting: int) -> Iterator[Piece]:
        nodes = [node for node in nodes if node.name != ".git"]
        works = [node for node in nodes if node.kind is not Kind.FILE]
        labels = label_folder([node.name for node in nodes], len(works), self.layouts)
        metadata = next((node for node in nodes if node.name == gradescope.METADATA), None)
        submitters = gradescope.read_submitters(metadata) if metadata else {}
        has_loose_notebooks = any(node.kind is Kind.NOTEBOOK for node in works)
        stems = {stem(node.name) for node in works}
        common = common_words([node.name for node in works])
        for node, label in zip(nodes, labels, strict=True):
            if team := submitters.get(node.name):
                names = tuple(member.name for member in team) if len(team) > 1 else ()
                yield from (self._identify(node, member, names) for member in team)
                continue
            piece = self._identify(node, label, common=common)
            known = bool(label or piece.match.people)
            if node.kind is Kind.FILE:
                if known or (_DOCUMENT.fullmatch(node.name) and stem(node.name) not in stems):
                    yield piece
            elif not node.is_container:
                yield self._identify_by_content(piece)
            elif inside := self._class_inside(piece, nesting, alone=len(works) == 1):
                yield from self._split(inside, nesting + (node.kind is Kind.ARCHIVE))
            elif known or not (has_loose_notebooks and self._is_material(node)):
                yield self._identify_by_content(piece)

    def _identify(
        self,
        node: Node,
        label: Label | None,
        team: tuple[str, ...] = (),
        common: Collection[str] = (),
    ) -> Piece:
        if self.roster is None:
            return Piece(node, label, team=team)
        match = match_label(self.roster, label) if label else Match()
        if match.people or team:
            return Piece(node, label, match, team)
        if label is None:
            return Piece(node, match=match_name(self.roster, node.name, common))
        ids_and_file = f"{label.prefix} {label.id} {label.file}"
        match = match_name(self.roster, f"{label.name} {ids_and_file}")
        # An account's name must be a person's whole name, not merely contain one.
        if match.sure and not match_name(self.roster, ids_and_file).sure:
            match = Match(match.people, doubt=not student_numbers(label.name))
        return Piece(node, label, match)

    def _identify_by_content(self, piece: Piece) -> Piece:
        """Where a folder's or an account's name settles nothing, the notebooks' names may."""
        if self.roster is None or piece.match.sure:
            return piece
        with self.unpacker.for_student() as unpacker:
            steps = [step for found in _works(unpacker, piece.node) for step in found.trail[1:]]
        names = {step.name for step in steps} | {piece.label.file if piece.label else ""}
        matches = [match_name(self.roster, name) for name in names]
        inside = Match([match.sure for match in matches if match.sure])
        # Inner names may choose among namesakes, but cannot overrule a contradiction.
        namesakes = len(piece.match.people) != 1 and len({p.name for p in piece.match.people}) < 2
        if inside.sure and namesakes and inside.sure in (piece.match.people or inside.people):
            # A folder under a stranger's id may hold a copy of this student's file.
            numbers = [] if piece.label else student_numbers(piece.node.name)
            own = inside.sure.id
            doubt = own.isdecimal() and any(len(n) == len(own) and n != own for n in numbers)
            return Piece(piece.node, piece.label, Match(inside.people, doubt=doubt))
        return piece

    def _is_one_student(self, piece: Piece) -> bool:
        """For a container that stands alone, and so may as well be a wrapper round the class."""
        if not (piece.label or piece.match.sure):
            return False
        with self.unpacker.for_student() as unpacker:
            works = list(islice(_works(unpacker, piece.node), _SAMPLE_WORKS))
        layout = match_layout(piece.node.name, self.layouts)
        if piece.match.sure or (layout and not layout[0].loose):
            owners = {self._first_owner(found) for found in works}
            return len(owners - {None, self._owner(piece.node)}) < 2
        inner = (step.name for found in works for step in found.trail[1:])
        return len(works) < 2 and not any(match_layout(name, self.layouts) for name in inner)

    def _class_inside(self, piece: Piece, nesting: int, *, alone: bool) -> list[Node]:
        """The content of a container that holds several students; else nothing."""
        node = piece.node
        if self._is_one_student(piece) if alone else (piece.label or piece.match.people):
            return []
        if node.kind is Kind.ARCHIVE and nesting >= MAX_NESTING:
            return []
        with self.unpacker.for_student() as unpacker:
            if not self._holds_class(_works(unpacker, node), alone=alone):
                return []
        try:
            return self.unpacker.children(node)
        except Refused:
            return []

    def _holds_class(self, works: Iterator[Found], *, alone: bool) -> bool:
        owners = set()
        for count, found in enumerate(works, 1):
            owners.add(self._first_owner(found))
            if alone and (count > 1 or len(found.trail) != 2 or owners != {None}):
                return True
            layouts = (match_layout(step.name, self.layouts) for step in found.trail[1:])
            if any(match and not match[0].loose for match in layouts):
                return True
            # With a roster, a stranger's notebook beside a student's is not theirs.
            if len(owners if self.roster else owners - {None}) > 1:
                return True
        return False

    def _first_owner(self, found: Found) -> Hashable:
        return next(filter(None, map(self._owner, found.trail[1:])), None)

    def _owner(self, node: Node) -> Hashable:
        """Something that differs between students, if the name has it."""
        # Here a first name counts beside any word: this only tells a class from a student.
        usual = [word for word in words(node.name) if word.isalpha()]
        if self.roster and (people := match_name(self.roster, node.name, usual).people):
            return people
        if match := match_layout(node.name, self.layouts):
            return match[1].who
        return tuple(student_numbers(node.name))

    def _is_material(self, node: Node) -> bool:
        """Whether this is a folder such as `data/`, in which nobody handed anything in."""
        with self.unpacker.for_student() as unpacker:
            files = list(walk(unpacker, node))
            return bool(files) and not any(
                found.is_work or _DOCUMENT.fullmatch(found.node.name) for found in files
            )


def _works(unpacker: Unpacker, node: Node) -> Iterator[Found]:
    return (found for found in walk(unpacker, node) if found.is_work)
