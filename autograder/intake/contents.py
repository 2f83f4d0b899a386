"""The notebooks in one attempt, each with the student's files that lie beside and below it."""

import re
import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.intake.handin import Candidate, Repository
from autograder.intake.sorting import Piece
from autograder.intake.tree import Found, Kind, Node, Refused, Unpacker, walk
from autograder.kernel.reader import MAX_NOTEBOOK_MB
from autograder.messages import Message

MAX_NOTEBOOKS = 200
MAX_HELPER_FILES = 500
MAX_HELPER_MB = 100

_FLAT_KINDS = (Kind.FILE, Kind.ARCHIVE, Kind.NOTEBOOK)
_NO_HELPER = re.compile(r'\.(pdf|docx?|pptx?|mp4|exe)$|[\\:*?"<>|]|[^/]{81}|.{200}', re.IGNORECASE)
# History only: configuration, hooks and alternates could point outside the hand-in.
_GIT_HISTORY = re.compile(
    r"HEAD|packed-refs|shallow|refs/heads(/\w[\w.-]*)+"
    r"|objects/([0-9a-f]{2}/[0-9a-f]+|pack/pack-[0-9a-f]+\.(pack|idx))"
)


@dataclass(frozen=True)
class Contents:
    candidates: tuple[Candidate, ...] = ()
    problem: Message | None = None
    notes: tuple[Message, ...] = ()


def read_attempt(unpacker: Unpacker, pieces: Sequence[Piece]) -> Contents:
    found = [file for piece in pieces for file in walk(unpacker, piece.node)]
    refusals = [file.refusal for file in found if file.refusal]
    found = [file for file in found if not file.refusal]
    notebooks = sorted((f for f in found if f.is_work), key=lambda f: len(f.trail))
    if len(notebooks) > MAX_NOTEBOOKS:
        where = pieces[0].node.where
        return Contents(problem=Message("intake-many-notebooks", file=where, limit=MAX_NOTEBOOKS))
    files = _Files(unpacker, pieces, found)
    candidates = []
    for notebook in notebooks:
        try:
            candidates.append(files.candidate(notebook))
        except Refused as refused:
            refusals.insert(0, refused.reason)
    if candidates:
        passed_over = [Message("intake-passed-over", reason=reason) for reason in refusals[:3]]
        return Contents(tuple(candidates), notes=(*passed_over, *files.notes[:3]))
    if refusals:
        return Contents(problem=refusals[0])
    if found:
        names = [file.node.name for file in found if file.node.kind is not Kind.ARCHIVE]
        return Contents(
            problem=Message("intake-no-notebook", files=names[:5] or found[0].node.name)
        )
    return Contents()


class _Files:
    def __init__(self, unpacker: Unpacker, pieces: Sequence[Piece], found: Sequence[Found]) -> None:
        self.notes: list[Message] = []
        self._unpacker = unpacker
        self._helpers: dict[Node | None, dict[str, Path]] = {}
        self._repositories: dict[Node, Path] = {}
        self._git: dict[Node, Node] = {}
        # By folder. None stands for the files that a platform laid flat for this student.
        self._below: defaultdict[Node | None, dict[str, Node]] = defaultdict(dict)
        for piece in pieces:
            if piece.label and piece.label.file and piece.node.kind in _FLAT_KINDS:
                self._below[None][piece.label.file] = piece.node
                if piece.label.platform == "Canvas":
                    # Canvas renames a second upload of helper.py to helper-1.py.
                    first_name = re.sub(r"-\d+(?=\.\w+$)", "", piece.label.file)
                    self._below[None].setdefault(first_name, piece.node)
        for file in found:
            if file.node.name == ".git":
                if file.node.kind is Kind.FOLDER:
                    self._git[file.trail[-2]] = file.node
            else:
                for folder in _folders(file):
                    self._below[folder][_relative(file.node, folder)] = file.node

    def candidate(self, notebook: Found) -> Candidate:
        node = notebook.node
        if node.size > MAX_NOTEBOOK_MB << 20:
            raise Refused(Message("intake-big-notebook", file=node.where, mb=MAX_NOTEBOOK_MB))
        path = self._unpacker.on_disk(node)
        folders = _folders(notebook)
        folder = folders[0] if folders else None
        if folder not in self._helpers:
            self._helpers[folder] = self._unpack_helpers(self._below[folder])
        top = next((folder for folder in folders if folder in self._git), None)
        repository = Repository(self._repository(top), _relative(node, top)) if top else None
        # The other notebooks are among a notebook's files, since it may `%run` them.
        files = {name: file for name, file in self._helpers[folder].items() if file != path}
        return Candidate(node.where, path, files, repository)

    def _unpack_helpers(self, nodes: dict[str, Node]) -> dict[str, Path]:
        helpers: dict[str, Path] = {}
        left_out = []
        room = MAX_HELPER_MB << 20
        folders = {name[: slash.start()] for name in nodes for slash in re.finditer("/", name)}

        def place(name: str) -> tuple[bool, bool, int, int]:
            """Code, then the nearest and smallest, so that a data set cannot crowd them out."""
            is_notebook = nodes[name].kind is Kind.NOTEBOOK
            return not name.endswith(".py"), is_notebook, name.count("/"), nodes[name].size

        for name in sorted(nodes, key=place):
            node = nodes[name]
            if _NO_HELPER.search(name) or name in folders or not name.strip(". "):
                continue
            if len(helpers) >= MAX_HELPER_FILES or node.size > room:
                left_out += [node.where] if node.kind is not Kind.NOTEBOOK else []
                continue
            try:
                helpers[name] = self._unpacker.on_disk(node)
                room -= node.size
            except Refused as refused:
                self.notes.append(Message("intake-passed-over", reason=refused.reason))
        if left_out:
            limits = {"limit": MAX_HELPER_FILES, "mb": MAX_HELPER_MB}
            self.notes.append(
                Message("intake-helpers-left-out", count=len(left_out), file=left_out[0], **limits)
            )
        return helpers

    def _repository(self, top: Node) -> Path:
        git = self._git[top]
        if git.path:
            return git.path.parent
        if top not in self._repositories:
            self._repositories[top] = self._unpacker.workspace / uuid.uuid4().hex
            copy = self._repositories[top] / ".git"
            (copy / "refs").mkdir(parents=True)
            try:
                for file in (f for entry in git.entries for f in walk(self._unpacker, entry)):
                    name = _relative(file.node, git)
                    if not file.refusal and _GIT_HISTORY.fullmatch(name):
                        (copy / name).parent.mkdir(parents=True, exist_ok=True)
                        self._unpacker.unpack(file.node, copy / name)
            except (Refused, OSError):
                self.notes.append(Message("intake-history-unreadable", file=git.where))
        return self._repositories[top]


def _folders(file: Found) -> list[Node]:
    """Those around a file, from the nearest out to the archive that holds it."""
    folders = []
    for folder in reversed(file.trail[:-1]):
        folders.append(folder)
        if folder.kind is Kind.ARCHIVE:
            break
    return folders


def _relative(node: Node, folder: Node) -> str:
    return node.where[len(folder.where) + 1 :]
