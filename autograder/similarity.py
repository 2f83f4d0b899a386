"""Finds pairs of submissions that are unusually alike.

A student's own text is cut into overlapping shingles: a few words of prose, or a few tokens of code
with the names taken out. A shingle that two students share is evidence only in so far as the rest
of the class lacks it, and only within a passage that is largely shared. A group that copied from
one source does not count as "the rest of the class" for its own members.
"""

import builtins
import keyword
import re
import sys
import unicodedata
import zlib
from base64 import b64decode, b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator

from autograder.results import Place, Record, ShownCell, Similarity, Transcript

Integers = NDArray[np.int64]
Span = tuple[int, int]
Shingle = tuple[int, Span]
"""Its hash, and where it stands in its passage."""

# The kinds of shingle, kept in a hash's two lowest bits, with the tokens in one and its weight.
# A word says more than a Chinese character, and code can be written in fewer ways than either.
CHINESE, WORDS, CODE = range(3)
WIDTHS = (5, 3, 8)
WEIGHTS = np.array([1, 1.6, 0.35])

PAIR_EVIDENCE = 20
"""About one long sentence, or six lines of code, that nobody else has."""
PAIR_SHARE = 0.15
STRONG_EVIDENCE = 45
"""Enough however much else the two wrote, and enough to make a group."""
LARGEST_GROUP = 12
"""What more students than this have is taken to come from the lesson."""
ALIKE_SHARE = 0.3
PARTNERS_LISTED = 3
PASSAGES_SHOWN = 3
PASSAGE_EVIDENCE = 2
"""Less is a turn of phrase that two passages share by chance, and is not shown."""
PASSAGE_CHARS = 1500
CONTEXT_CHARS = 100
GAP = "\n⋯\n"
NOTEBOOK_CHARS = 100_000

HAN = "\u3400-\u9fff"
WORD = re.compile(rf"[{HAN}]|\d[\d.,]*|[^\W\d_{HAN}]+")
TOKEN = re.compile(r"""(#.*)|("[^"\n]*"|'[^'\n]*')|(\.?[^\W\d]\w*)|\d[\w.]*|\S""")
PICTURE = re.compile(r"data:image/[!-(*-~]++")
FIXED_NAMES = frozenset([*keyword.kwlist, *vars(builtins)])


class Passage(Record):
    cell: int
    text: str
    is_code: bool

    def shingles(self) -> tuple[Shingle, ...]:
        return _code_shingles(self.text) if self.is_code else _prose_shingles(self.text)


class Fingerprint(Record):
    """Shingles are 32-bit hashes in base64."""

    passages: tuple[Passage, ...] = ()
    sizes: tuple[int, ...] = ()
    """How many of the shingles in `own` each passage has."""
    own: str = ""
    given: Annotated[str, AfterValidator(sys.intern)] = ""
    """The starter's, which are no evidence even where a student retyped or renamed them."""


def fingerprint(transcript: Transcript) -> Fingerprint:
    passages: list[Passage] = []
    sizes: list[int] = []
    own: dict[int, None] = {}
    given: dict[int, None] = {}
    room = NOTEBOOK_CHARS
    for cell in transcript.cells:
        for is_own, run in _runs(cell):
            text, room = run[:room], max(0, room - len(run))
            is_code = cell.kind == "code"
            for piece in [text] if is_code else text.splitlines():
                passage = Passage(cell=cell.number, text=piece, is_code=is_code)
                hashes = dict.fromkeys(shingle for shingle, _ in passage.shingles())
                before = len(own)
                (own if is_own else given).update(hashes)
                if len(own) > before:
                    passages.append(passage)
                    sizes.append(len(own) - before)
    return Fingerprint(
        passages=tuple(passages), sizes=tuple(sizes), own=_pack(own), given=_pack(sorted(given))
    )


def _runs(cell: ShownCell) -> Iterator[tuple[bool, str]]:
    """Stretches of the cell that are the student's own, and the starter's between them."""
    own = {line.strip() for line in cell.own_text.splitlines()}
    lines = (line for line in cell.source.splitlines() if line.strip())
    for is_own, run in groupby(lines, key=lambda line: line.strip() in own):
        yield is_own, PICTURE.sub("", "\n".join(run))


@lru_cache(maxsize=512)
def _prose_shingles(text: str, start: int = 0) -> tuple[Shingle, ...]:
    """Numbers are masked: honest ones are all alike."""
    found = list(WORD.finditer(text))
    words = [
        "0" if w[0][0].isdigit() else unicodedata.normalize("NFKC", w[0]).casefold() for w in found
    ]
    chinese = 2 * sum(word >= HAN[0] for word in words) > len(words)
    spans = [(start + word.start(), start + word.end()) for word in found]
    return _shingles(words, spans, CHINESE if chinese else WORDS)


@lru_cache(maxsize=128)
def _code_shingles(text: str) -> tuple[Shingle, ...]:
    tokens: list[str] = []
    spans: list[Span] = []
    prose: list[Shingle] = []
    for match in TOKEN.finditer(text):
        comment, string, name = match.groups()
        if comment:
            prose += _prose_shingles(comment, match.start())
            continue
        is_chosen = name and name[0] != "." and name not in FIXED_NAMES
        tokens.append('"' if string else "v" if is_chosen else match[0])
        spans.append(match.span())
    return (*_shingles(tokens, spans, CODE), *prose)


def _shingles(tokens: list[str], spans: list[Span], kind: int) -> tuple[Shingle, ...]:
    width = WIDTHS[kind]
    texts = (
        " ".join(tokens[at : at + width]).encode(errors="replace") for at in range(len(tokens))
    )
    return tuple(
        (zlib.crc32(text) & ~3 | kind, (first[0], last[1]))
        for text, first, last in zip(texts, spans, spans[width - 1 :], strict=False)
    )


def _excerpt(passage: Passage, other: Passage, rare: set[int]) -> tuple[str, Place]:
    """The parts of a passage around the rare shingles that both have, with all they share."""
    theirs, text = {shingle for shingle, _ in other.shingles()}, passage.text
    common = [(shingle, span) for shingle, span in passage.shingles() if shingle in theirs]
    shared = _merged(span for _, span in common)
    parts = _merged(_with_context(text, *span) for shingle, span in common if shingle in rare)
    excerpt, marks = "", []
    # The longest parts get the room, and are then shown in their order.
    room, kept = PASSAGE_CHARS, []
    for start, end in sorted(parts, key=lambda part: part[0] - part[1]):
        if room > CONTEXT_CHARS:
            kept.append((start, min(end, start + room)))
            room -= end - start
    for start, end in sorted(kept):
        excerpt += GAP if excerpt else ""
        shift = len(excerpt) - start
        marks += [
            (max(a, start) + shift, min(b, end) + shift) for a, b in shared if a < end and b > start
        ]
        excerpt += text[start:end]
    if len(kept) < len(parts) or room < 0:
        excerpt += GAP.rstrip()
    return excerpt, Place(cell=passage.cell, shared=tuple(marks))


def _with_context(text: str, start: int, end: int) -> Span:
    """Widened to whole lines, unless they are very long."""
    line_start, line_end = (
        text.rfind("\n", 0, start) + 1,
        f"{text[end : end + CONTEXT_CHARS]}\n".find("\n"),
    )
    return max(line_start, start - CONTEXT_CHARS), end + line_end


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _pack(hashes: Iterable[int]) -> str:
    return b64encode(np.fromiter(hashes, "<u4").tobytes()).decode()


def _unpack(packed: str) -> NDArray[np.uint32]:
    return np.frombuffer(b64decode(packed), "<u4")


def similar_pairs(fingerprints: Mapping[str, Fingerprint]) -> tuple[Similarity, ...]:
    """Most alike first. A class of under four has no norm to compare with, and gets none."""
    students = sorted(student for student, found in fingerprints.items() if found.own)
    if len(students) < 4:
        return ()
    index = _Index([fingerprints[student] for student in students])
    scored = [(score, a, b) for a, b in index.candidates if (score := index.score(a, b))]
    listed = []
    seen: Counter[int] = Counter()
    for score, a, b in sorted(scored, key=lambda pair: (-pair[0], pair[1:])):
        if min(seen[a], seen[b]) < PARTNERS_LISTED:
            seen.update((a, b))
            shown = list(index.excerpts(a, b))
            pair = Similarity(
                students=(students[a], students[b]),
                score=score,
                passages=tuple((mine[0], theirs[0]) for mine, theirs in shown),
                places=tuple((mine[1], theirs[1]) for mine, theirs in shown),
            )
            listed.append(pair)
    return tuple(listed)


class _Index:
    """The class's rare shingles, with one row for each student who has one, in student order."""

    def __init__(self, fingerprints: list[Fingerprint]) -> None:
        self._fingerprints = fingerprints
        size = len(fingerprints)
        largest = min(LARGEST_GROUP, max(3, size // 5), size // 2)
        own = [_unpack(found.own) for found in fingerprints]
        given = np.concatenate([_unpack(packed) for packed in {f.given for f in fingerprints}])
        hashes, counts = np.unique(np.concatenate(own), return_counts=True)
        is_rare = (counts <= largest) & ~np.isin(hashes, given)
        shingles, passages = [], []
        for mine, found in zip(own, fingerprints, strict=True):
            shingle = np.searchsorted(hashes, mine)
            rare = is_rare[shingle]
            shingles.append(shingle[rare])
            passages.append(np.repeat(np.arange(len(found.sizes)), found.sizes)[rare])
        self._shingle = np.concatenate(shingles)
        self._student = np.repeat(np.arange(size), [len(mine) for mine in shingles])
        self._passage = np.concatenate(passages)
        self._hashes = hashes
        self._holders = counts[self._shingle]
        self._weight = WEIGHTS[hashes[self._shingle] & 3]
        self._starts = np.searchsorted(self._student, np.arange(size + 1))

        pairs, shared, exclusive = self._overlaps(size, largest)
        a, b = np.divmod(pairs, size)
        totals = np.bincount(self._student, self._weight, size)
        grouped = shared >= np.maximum(STRONG_EVIDENCE, ALIKE_SHARE * totals[[a, b]].min(axis=0))
        self._group: dict[int, set[int]] = defaultdict(set)
        for left, right in zip(a[grouped].tolist(), b[grouped].tolist(), strict=True):
            self._group[left].add(right)
            self._group[right].add(left)
        likely = grouped | (exclusive >= PAIR_EVIDENCE)
        self.candidates = list(zip(a[likely].tolist(), b[likely].tolist(), strict=True))

    def _overlaps(
        self, size: int, largest: int
    ) -> tuple[Integers, NDArray[np.float64], NDArray[np.float64]]:
        """Each pair that shares anything, the weight shared, and that weight split among holders.

        Shingles are rare, so this grows with the class and not with its square.
        """
        order = np.argsort(self._shingle, kind="stable")
        pairs, shared, exclusive = [], [], []
        for count in range(2, largest + 1):
            rows = order[self._holders[order] == count].reshape(-1, count)
            students = self._student[rows]
            left, right = np.triu_indices(count, 1)
            found, where = np.unique(
                (students[:, left] * size + students[:, right]).ravel(), return_inverse=True
            )
            weight = np.bincount(where, np.repeat(self._weight[rows[:, 0]], len(left)))
            pairs.append(found)
            shared.append(weight)
            exclusive.append(weight / (count - 1))
        found, where = np.unique(np.concatenate(pairs), return_inverse=True)
        sums = [np.bincount(where, np.concatenate(parts)) for parts in (shared, exclusive)]
        return found, sums[0].astype(float), sums[1].astype(float)

    def score(self, a: int, b: int) -> float | None:
        """The share of their distinctive text that is common. None if it is too little."""
        evidence_a, total_a = self._evidence(a, b)
        evidence_b, total_b = self._evidence(b, a)
        score = (evidence_a.sum() + evidence_b.sum()) / (total_a + total_b)
        needed = PAIR_EVIDENCE if score >= PAIR_SHARE else STRONG_EVIDENCE
        return round(float(score), 3) if min(evidence_a.sum(), evidence_b.sum()) >= needed else None

    def excerpts(self, a: int, b: int) -> Iterator[tuple[tuple[str, Place], tuple[str, Place]]]:
        """The pairs of passages that share most. One of a's may be spread over several of b's."""
        evidence, _ = self._evidence(a, b)
        rows, others = self._rows(a), self._rows(b)
        shingles, here, there = np.intersect1d(
            self._shingle[rows], self._shingle[others], assume_unique=True, return_indices=True
        )
        shared: dict[tuple[int, int], set[int]] = defaultdict(set)
        places = zip(self._passage[rows][here], self._passage[others][there], strict=True)
        for place, shingle in zip(places, self._hashes[shingles].tolist(), strict=True):
            if evidence[place[0]]:
                shared[place].add(shingle)
        weights = {place: sum(WEIGHTS[s & 3] for s in rare) for place, rare in shared.items()}
        ranked = sorted(shared, key=lambda place: (-weights[place], place))
        for place in ranked[:PASSAGES_SHOWN]:
            if place == ranked[0] or weights[place] >= PASSAGE_EVIDENCE:
                mine = self._fingerprints[a].passages[place[0]]
                theirs = self._fingerprints[b].passages[place[1]]
                yield _excerpt(mine, theirs, shared[place]), _excerpt(theirs, mine, shared[place])

    def _evidence(self, a: int, b: int) -> tuple[NDArray[np.float64], float]:
        """For each of a's passages, the weight that b has too; and the weight of all a's text."""
        rows, group = self._rows(a), self._group[a] & self._group[b]
        shingles, passage = self._shingle[rows], self._passage[rows]

        def held_by(student: int) -> NDArray[np.bool_]:
            return np.isin(shingles, self._shingle[self._rows(student)], assume_unique=True)

        common = held_by(b)
        outsiders = self._holders[rows] - 1 - common - sum(map(held_by, group))
        weight = self._weight[rows] / (1 + outsiders)
        shared, whole = np.bincount(passage, weight * common), np.bincount(passage, weight)
        return np.where(shared >= ALIKE_SHARE * whole, shared, 0.0), float(whole.sum())

    def _rows(self, student: int) -> slice:
        return slice(self._starts[student], self._starts[student + 1])
