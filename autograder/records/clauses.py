"""Parts a record into clauses, and tells reports from reasons and from guesses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from autograder.records.context import IsSetting
from autograder.records.kinds import (
    DEGREES,
    DIRECTIONS,
    EXTREMES,
    FOREIGN,
    JOINS,
    LIKENESSES,
    NOUNS,
    TIMES,
    WAYS,
    Word,
    kind_at,
    skip,
)
from autograder.records.kinds import Kind as K

_BREAKS = {K.STOP, K.BUT, K.WHEN, K.OPEN, K.CLOSE_BRACKET, K.BECAUSE, K.SO}
_WITHIN_CLAUSE = set(K) - _BREAKS - JOINS
_SUBJECTS = NOUNS | {K.IT, K.ME, K.ALL, K.UNKNOWN}
_SAYS = WAYS | {K.NOT, K.NUMBER, K.STILL}
_ALIKE = {K.EQUAL, K.CLOSE, K.AGREES}


class Mood(Enum):
    REPORT = auto()
    CONCLUSION = auto()
    EXPLANATION = auto()
    GUESS = auto()
    """What was expected, or what would happen in some other run."""


@dataclass(frozen=True)
class Clause:
    words: list[Word]
    mood: Mood
    opener: K
    """What parts it from the one before."""
    bracketed: bool


def clauses_of(words: list[Word], is_setting: IsSetting) -> Iterator[Clause]:
    """A reason or a conclusion lasts to the end of its sentence, and a guess for one clause."""
    clause: list[Word] = []
    opener, mood, outer, bracketed = K.STOP, Mood.REPORT, Mood.REPORT, False
    for at, word in enumerate([*words, Word(K.STOP)]):
        kind = word.kind
        if (kind is K.SO or (kind is K.BUT and not word.is_english)) and _is_subject(
            clause
        ):  # 断言因此失败
            continue
        if _runs_on(clause, words, at, is_setting):
            yield Clause(_with_rivals(clause), mood, opener, bracketed)
            clause, opener = [], K.WHEN
        if not (
            kind in _BREAKS
            or (kind is K.COLON and _is_complete(clause, is_setting))
            or (kind in JOINS and not _is_in_list(clause, words, at, is_setting))
        ):
            clause.append(word)
            continue
        for part, own in zip(_apart_from_guess(clause), (mood, Mood.GUESS), strict=True):
            if part:
                yield Clause(_with_rivals(part), own, opener, bracketed)
        if clause or kind in (K.STOP, K.OPEN) or opener is not K.STOP:
            opener = kind
        clause = []
        if kind is K.OPEN and not bracketed:
            outer, bracketed = mood, True
        elif kind is K.CLOSE_BRACKET and bracketed:
            mood, bracketed = outer, False
        elif kind in (K.STOP, K.BUT):
            mood = Mood.REPORT
        mood = {K.BECAUSE: Mood.EXPLANATION, K.SO: Mood.CONCLUSION}.get(kind, mood)


def _runs_on(clause: list[Word], words: list[Word], at: int, is_setting: IsSetting) -> bool:
    """Whether something has gone from A to B, and the next thing is said with no comma."""
    said = [word for word in clause if not _trails(word)]
    kinds = [word.kind for word in said]
    if kinds[-2:] != [K.TO, K.NUMBER] or K.GUESS in kinds or at == len(words) or _trails(words[at]):
        return False
    numerals = [word.numeral for word in said if word.numeral and not word.numeral.is_factor]
    rest = [word.kind for word in words[at : skip(words, at, _WITHIN_CLAUSE)]]
    if len(numerals) < 2 or len(rest) < 2:
        return False
    if all(map(is_setting, numerals)) and K.NAME in rest and not _SAYS.isdisjoint(rest):
        return True  # The change is the subject: "3 to 5 cut the error".
    return rest[0] in _SUBJECTS and not (_SAYS | {K.UNKNOWN, K.TO}).isdisjoint(rest[1:])


def _trails(word: Word) -> bool:
    """Whether it may belong to the number beside it."""
    return word.kind in (K.NEW, K.LENGTH, K.BY, K.POINTS, K.MINUS) or word.name == "rows"


def _is_subject(clause: list[Word]) -> bool:
    return bool(clause) and all(word.kind in NOUNS or word.kind is K.LIKEWISE for word in clause)


def _is_complete(clause: list[Word], is_setting: IsSetting) -> bool:
    """Whether the words before a colon say something, and are not just a heading."""
    said = {word.kind for word in clause if not (word.numeral and is_setting(word.numeral))}
    if K.GUESS in said or (K.NUMBER in said and clause[-1].kind not in TIMES):
        return True
    return (
        bool(said & (WAYS - EXTREMES)) if K.NAME in said else K.UNKNOWN in said and not said & WAYS
    )


def _is_in_list(clause: list[Word], words: list[Word], at: int, is_setting: IsSetting) -> bool:
    """Whether "and" or a comma stands between two names or two numbers, and not two clauses."""
    join = words[at].kind
    kinds = [word.kind for word in clause]
    if kinds[:2] == [K.NOT, K.ALL] and join is K.AND and WAYS.isdisjoint(kinds):
        return True  # "Neither the mean (6.5) nor the spread moved"
    beyond = skip(words, at + 1, NOUNS | TIMES | DEGREES | {K.NUMBER, K.GUESS, K.ME, K.DEED, K.NOT})
    if join is K.WITH and kind_at(words, beyond) in _ALIKE | {K.VERSUS}:
        return True
    if kind_at(clause, len(clause) - 1) in NOUNS and kind_at(words, at + 1) in NOUNS:
        said = [word.kind for word in clause if word.kind not in NOUNS | JOINS]
        if join is K.SLASH and all(is_setting(word.numeral) for word in clause if word.numeral):
            said = [kind for kind in said if kind is not K.NUMBER]  # "With 7, train/test"
        leads = {K.COLON} if join is K.COMMA else {K.COLON, K.NEW, K.EQUAL, K.THAN}
        return not set(said) & (WAYS | {K.NUMBER}) or said[-1] in leads
    left = next((word.numeral for word in clause[:-3:-1] if word.kind is not K.LENGTH), None)
    place = skip(words, at + 1, {K.MINUS, K.AND})
    right = words[place].numeral if place < len(words) else None
    if not (left and right) or left.casual or right.casual or left.percent != right.percent:
        return False
    if words[at + 1].span[0] > words[at].span[1] + 1:  # An idle word was between them.
        return False
    if is_setting(left) or is_setting(right):
        return is_setting(left) and is_setting(right)
    after = kind_at(words, skip(words, place + 1, {K.LENGTH}))
    if after is K.TO:
        return not any(word.kind is K.TO for word in clause[-3:])
    return join is not K.COMMA or after in JOINS | _BREAKS


def _apart_from_guess(clause: list[Word]) -> tuple[list[Word], list[Word]]:
    """In "as I expected the error fell" all is a report, and in "I expected it to fall" nothing."""
    kinds = [word.kind for word in clause]
    if K.GUESS not in kinds:
        return clause, []
    start = at = kinds.index(K.GUESS)
    while kind_at(clause, start - 1) in TIMES | {K.ME, K.DEED}:
        start -= 1
    while clause[at].is_english and kind_at(clause, start - 1) in (K.NUMBER, K.SLASH):
        start -= 1  # "The 500 I guessed"
    before, end = kind_at(clause, start - 1), skip(clause, at + 1, DEGREES | {K.NOT})
    if before is K.THAN and start == at and kind_at(clause, at + 1) in NOUNS:
        return clause, []  # 比猜平均值还差 is about a way to predict.
    if before is K.FROM:
        start -= 1
    elif before is K.THAN:  # "Less than I expected" is about the guess.
        start -= 1
        while kind_at(clause, start - 1) in WAYS | DEGREES | {K.NOT, K.MOST, K.THAN}:
            start -= 1
    elif kind_at(clause, end) in _ALIKE:  # 和我想的一样
        start -= before in (K.WITH, K.AS, K.AGREES)
        return clause[:start] + clause[skip(clause, end, _ALIKE) :], []
    elif before in (K.AS, K.AGREES):
        return clause[: start - 1] + clause[at + 1 :], []
    said = any(kind in WAYS or kind is K.NUMBER for kind in kinds[:start])
    return (clause[:start], clause[start:]) if said else ([], clause)


def _with_rivals(clause: list[Word]) -> list[Word]:
    """Every way to bring in the other side of a comparison becomes `THAN`."""
    words: list[Word] = []
    for at, word in enumerate(clause):
        before = words[-1] if words else Word(K.STOP)
        is_verb = len(words) > 1 and words[-2].span == before.span  # "Doubled"
        is_verb &= not any(own.kind is K.IS for own in words[-4:-2])  # "It is about double"
        follows_factor = before.numeral and before.numeral.is_factor and not is_verb
        if follows_factor and word.is_english and word.kind in (K.ABOUT, K.EQUAL):
            continue  # "Twice as large as"
        is_share_of_unknown = (
            follows_factor and before.numeral and before.numeral.percent and word.kind in FOREIGN
        )
        following = kind_at(clause, skip(clause, at, TIMES | {K.IDLE, K.OF}))
        if _means_than(clause, at):
            word = replace(word, kind=K.THAN)
        elif word.kind is K.AS or (word.kind is K.TO and not _leads_to_number(clause, at)):
            continue
        elif is_share_of_unknown or (follows_factor and following in (K.NAME, K.NUMBER)):
            # "3 times the clean error"
            has_rival = any(w.kind is K.THAN for w in words[:-2])
            words += [] if has_rival else [Word(K.THAN, span=word.span)]
        words.append(word)
        if word.kind is K.NOT and _falls_short(clause, at):
            words.append(Word(K.THAN, span=word.span))
    return words or clause


def _falls_short(clause: list[Word], at: int) -> bool:
    """As in 没有原来好, which ends in an adjective of one character."""
    end = skip(clause, at + 1, NOUNS | TIMES)
    if end == at + 1 or kind_at(clause, end) not in DIRECTIONS or clause[end].is_english:
        return False
    return clause[end].span[1] - clause[end].span[0] == 1


def _means_than(clause: list[Word], at: int) -> bool:
    word = clause[at]
    end = skip(clause, at + 1, NOUNS | TIMES | DEGREES | {K.NUMBER, K.IDLE, K.OF, K.LENGTH, K.NOT})
    if word.kind is K.WITH:  # 和原来一样
        return kind_at(clause, end) in LIKENESSES
    if word.kind is K.VERSUS and kind_at(clause, at + 1) in NOUNS | TIMES:  # "Compared to it"
        kinds = {other.kind for other in clause}
        return bool(kinds & DIRECTIONS) and kinds.isdisjoint({K.NUMBER, K.THAN})
    if word.kind is K.AS and any(other.kind is K.EQUAL for other in clause[:at]):
        return True  # "The same error as"
    if word.kind in (K.AS, K.TO, K.FROM) and kind_at(clause, at - 1) in LIKENESSES:
        return True
    is_copula = word.kind in (K.IS, K.TO, K.ONLY, K.STILL) and not word.is_english  # 是原来的3倍
    has_factor = any(other.numeral and other.numeral.is_factor for other in clause[at:end])
    return is_copula and has_factor and kind_at(clause, at + 1) in NOUNS | TIMES


def _leads_to_number(clause: list[Word], at: int) -> bool:
    """Unlike the "to" in "steps to come within 1%"."""
    if kind_at(clause, at - 1) in NOUNS and kind_at(clause, at + 1) in NOUNS | TIMES:
        return False
    end = skip(clause, at + 1, NOUNS | TIMES | DEGREES | {K.NOT})
    return any(word.numeral for word in clause[at : end + 3])
