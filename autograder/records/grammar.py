"""Reads a clause from left to right, and makes a statement of it."""

import re

from autograder.records.clauses import Clause
from autograder.records.kinds import (
    DEGREES,
    DIRECTIONS,
    FALLS,
    FOREIGN,
    JOINS,
    NOUNS,
    RANKS,
    RISES,
    STATES,
    TIMES,
    WAYS,
    kind_at,
    skip,
)
from autograder.records.kinds import Kind as K
from autograder.records.numerals import Numeral
from autograder.records.statements import PEAK, Phrase, Rival, Statement, Value, Way

_PARTS_SUBJECTS = WAYS | {K.NUMBER, K.THAN, K.NOT, K.DEED}
_LINE_END = re.compile(r"[^\n.,;!。]*\n")
_MANY_POINTS = 100
"""From here on, "points" are rows of data."""


def statement_of(clause: Clause, text: str) -> Statement:
    words = clause.words
    said = text[words[0].span[0] : words[-1].span[1]]
    statement = Statement(words, said, clause.mood, clause.opener, clause.bracketed)
    statement.ends_line = _LINE_END.match(text, words[-1].span[1]) is not None
    _Reader(statement).read()
    return statement


class _Reader:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.words = statement, statement.words
        self.marks: set[K] = set()
        """Words that wait for the next number."""
        self.negated = False
        """Whether a "not" waits for the next way."""
        self.bounds: dict[int, K] = {}
        """By the place of the number that "more than" or "less than" belongs to."""

    def read(self) -> None:
        at = 0
        while at < len(self.words):
            at = self._word(at)
        ways = self.statement.ways
        if self.negated and ways and ways[-1].kind in (K.FOUND, K.CHANGED):
            ways[-1].negated, self.negated = True, False  # "It finds nothing"
        self.statement.negated = self.negated
        for value in self.statement.values:
            value.is_distance = self._is_distance(value)

    def _is_distance(self, value: Value) -> bool:
        statement, words, marks, numeral = self.statement, self.words, value.marks, value.numeral
        if numeral.is_factor:  # 从三成改成两成 gives two shares.
            is_end = value.is_source or (K.FROM in statement.kinds and K.TO in marks)
            return numeral.times or not is_end or marks & {K.BY, K.FROM, K.TO} == {K.BY}
        if value.rival or marks & {K.FROM, K.TO}:
            return False
        before = value.at - 1
        while kind_at(words, before) in (K.ABOUT, K.THAN, K.ONLY) or (
            value.bound and kind_at(words, before + 1) is K.THAN
        ):
            before -= 1
        if kind_at(words, before) is K.BY and (
            marks & (WAYS - STATES)
            or statement.rivals
            or (kind_at(words, before - 1) in (K.NAME, K.STOP) and words[before].is_english)
        ):
            return True
        if kind_at(words, before) in DIRECTIONS and not (value.is_source or value.peers[1:]):
            is_share = numeral.percent and words[before].kind in RISES | FALLS and not value.bound
            if is_share or not words[before].is_english:
                return True  # "A drop of 5%", or 增加17个
        if K.POINTS in marks and (
            statement.ways or statement.rivals or K.VERSUS not in statement.kinds
        ):
            return numeral.value < _MANY_POINTS and not any(word.name == "gap" for word in words)
        after = skip(words, value.at + 1, {K.LENGTH})
        is_more = kind_at(words, after) in (K.UP, K.DOWN) and words[after].is_english
        goes_on = value.is_source or statement.kinds_in(after, after + 3) & {K.FROM, K.TO}
        return is_more and not goes_on

    def _word(self, at: int) -> int:
        """Returns the place of the next word."""
        word, values = self.words[at], self.statement.values
        kind, last = word.kind, values[-1] if values else None
        if kind is K.NAME:
            return self._phrase(at)
        if kind in WAYS:
            return self._way(at)
        if word.numeral:
            self._value(at, word.numeral)
        elif kind is K.THAN:
            self._rival(at)
        elif last and kind is K.MORE:
            last.bound = K.UP
        elif last and kind is K.LENGTH:
            last.metres = word.size
        elif last and self._trails(at, last):
            is_total = kind_at(self.words, last.at - 1) is K.OF  # "11 of 540 before"
            for value in values[-2:] if is_total and kind in TIMES else [last]:
                value.marks.add(kind)
                value.trailed_by = at if kind in TIMES else value.trailed_by
        else:
            self.marks -= {K.FROM} if kind is K.TO else set()
            self.marks.add(kind)
            self.negated |= kind is K.NOT
        return at + 1

    def _phrase(self, at: int) -> int:
        words = self.words
        end = skip(words, at, NOUNS | JOINS | {K.LENGTH})
        while words[end - 1].kind is not K.NAME:
            end -= 1
        subjects: list[set[str]] = [
            {PEAK} if kind_at(words, at - 1) in (K.BEST, K.HIGHEST) else set()
        ]
        # A comma parts no subjects in "wine, deep tree", but does in "unchanged: mean, spread".
        is_list = self.statement.ways and kind_at(words, at - 1) is K.COLON
        joins = JOINS if is_list else JOINS - {K.COMMA}
        joins = set() if "gap" in self.statement.names_in(at, end) else joins
        for word in words[at:end]:
            if word.name:
                subjects[-1].add(word.name)
            elif word.kind in joins and subjects[-1]:
                subjects.append(set())
        statement = self.statement
        if statement.phrases:  # "On wine: the deep tree" is one subject.
            last = statement.phrases[-1]
            between = statement.kinds_in(last.end, at)
            if not (statement.value_before(last) or between & _PARTS_SUBJECTS):
                subjects = [own | last.names for own in subjects]
        if not self.statement.rival_at(at):
            self.statement.phrases.append(Phrase(at, end, list(map(frozenset, subjects))))
        is_verb = all(word.name == "wrong" for word in words[at:end])  # 变成错5朵
        self.marks -= {K.AT, K.NOT} if is_verb else {K.TO, K.AT, K.NOT}
        return end

    def _rival(self, at: int) -> None:
        """It ends where its own way or amount begins: 比它高出32, "beats it by 32"."""
        words = self.words
        end = at + 1 + (kind_at(words, at + 1) is K.BY)  # 输给了它
        while end < len(words) and words[end].kind not in WAYS | {K.BY, K.THAN}:
            is_scope = (words[end].kind, kind_at(words, end + 1)) == (K.AT, K.ALL)
            if is_scope or ((numeral := words[end].numeral) and numeral.is_factor):
                break
            end += 1
        if not self.statement.rivals or skip(words, at + 1, {K.BY}) < end:  # 连基线都不如
            self.statement.rivals.append(Rival(at, end, self.statement.names_in(at, end)))
        self.marks = set()

    def _trails(self, at: int, last: Value) -> bool:
        """Whether the word belongs to the number before it: "90.6 before", "9 points"."""
        words, kind = self.words, self.words[at].kind
        if kind not in (K.POINTS, K.ABOUT) and (kind not in TIMES or last.marks & TIMES):
            return False
        after = kind_at(words, skip(words, at + 1, {K.COLON, K.IT, K.IS, K.ONLY, K.MINUS, K.ABOUT}))
        leads = kind is not K.POINTS and after in (K.NUMBER, K.NAME, K.FROM, K.WAS)
        end = skip(words, at + 1, TIMES | {K.NUMBER, K.MINUS, K.LENGTH})
        if words[at].is_english and end > at + 1 and words[end - 1].kind in TIMES - {kind}:
            leads = False  # "90.6 before 38.6 after"
        return skip(words, last.at + 1, NOUNS | {K.LENGTH, K.AT, K.UNKNOWN}) == at and not leads

    def _value(self, at: int, numeral: Numeral) -> None:
        words, values, marks = self.words, self.statement.values, self.marks
        value = Value(at, numeral, marks, self.statement.rival_at(at), self.bounds.get(at))
        value.peers = [value]
        if values:
            last = values[-1]
            between = self.statement.kinds_in(last.at + 1, at)
            if K.TO in marks and K.TO not in last.peers[0].marks:
                for peer in last.peers:
                    peer.is_source = True
            if between <= JOINS | {K.MINUS, K.LENGTH} and last.numeral.percent == numeral.percent:
                value.peers = last.peers
                value.peers.append(value)
        ways = self.statement.ways
        is_denied = ways and ways[-1].negated and ways[-1].kind in marks
        if is_denied and value.bound is K.DOWN and K.TO in marks:
            ways.pop()  # "It did not fall below 40"
            value.bound = K.UP
        elif is_denied and kind_at(words, at - 1) is K.TO and K.FROM not in self.statement.kinds:
            ways.pop()  # "It did not fall to 40"
            marks.add(K.NOT)
        values.append(value)
        self.negated &= K.NOT not in marks
        self.marks = marks & {K.MAGNITUDE}

    def _way(self, at: int) -> int:
        words, kind, negated = self.words, self.words[at].kind, self.negated
        self.marks -= {K.NOT}
        # "Not worse or better" denies both.
        self.negated = negated and words[at].is_english and kind_at(words, at + 1) in DIRECTIONS
        values = self.statement.values
        is_last = skip(words, at + 1, {K.THAN, K.BY}) == len(words) > at + 1
        if is_last and kind in RISES | FALLS and values and values[-1].numeral.is_factor:
            values[-1].bound = K.UP if kind in RISES else K.DOWN  # 连一半都不到
            return len(words)
        if kind in RISES | FALLS | {K.CLOSE} and (place := self._bounded(at)):
            if kind is K.CLOSE:
                self.marks |= {K.ABOUT, K.NOT} if negated else {K.ABOUT}
            else:
                self.bounds[place] = K.UP if (kind in RISES) != negated else K.DOWN
            has_rival = self.statement.kinds_in(at, place) & (FOREIGN | {K.NAME, K.OLD})
            return at + 1 if has_rival else at + 2
        ways, rivals = self.statement.ways, self.statement.rivals
        is_second = ways and rivals and (rivals[-1].at - 1, rivals[-1].end) == (ways[-1].at, at)
        if is_second and kind in RISES | FALLS:
            ways[-1].degree.add(K.MOST if kind in RISES else K.LEAST)  # 涨得比它多
            return at + 1
        start, end = at, skip(words, at + 1, DEGREES | RANKS | {K.BY})
        while kind_at(words, start - 1) in DEGREES | RANKS | {K.NOT, K.ONLY, K.BY, K.IS, K.WAS}:
            start -= 1
        if kind_at(words, end) is K.NUMBER and kind_at(words, end - 1) is K.ABOUT:
            end -= 1
        degree = self.statement.kinds_in(start, end) & (DEGREES | RANKS)
        degree |= self.statement.kinds & {K.MAGNITUDE}
        degree |= self.statement.kinds_in(0, at) & {K.ABOUT} if kind is K.EQUAL else set()
        self.statement.ways.append(Way(at, kind, negated, degree))
        self.marks.add(kind)
        return at + 1

    def _bounded(self, at: int) -> int | None:
        """The place of the number in "more than doubled", "fell to below 60" or "under 1% more"."""
        words = self.words
        if kind_at(words, at + 1) is not K.THAN:
            return None
        if not (words[at].is_english or words[at].span == words[at + 1].span):  # 缩小到原来的一半
            return None
        for place in range(at + 2, len(words)):
            if (numeral := words[place].numeral) and numeral.is_factor:
                return place
        place = skip(words, at + 2, {K.ABOUT})
        has_way = any(word.kind in DIRECTIONS for word in words[:at] + words[at + 1 :])
        is_bound = has_way or kind_at(words, place + 1) is K.POINTS or self.marks & {K.TO, K.BY}
        return place if is_bound and kind_at(words, place) is K.NUMBER else None
