"""Settles the words whose meaning depends on their neighbours, and drops the idle ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from autograder.records.kinds import (
    DEGREES,
    DIRECTIONS,
    EXTREMES,
    FALLS,
    JOINS,
    NOUNS,
    RISES,
    TIMES,
    WAYS,
    Word,
    kind_at,
    skip,
)
from autograder.records.kinds import Kind as K
from autograder.records.numerals import Numeral
from autograder.records.words import counted

IsSetting = Callable[[Numeral], bool]
"""Whether a number is a value of the knob."""

_ANY = set(K)
_ENDS = JOINS | {K.STOP}
_MOVES = DIRECTIONS | {K.CHANGED}
_AMOUNTS = {K.NUMBER, K.LENGTH, K.POINTS}
_MAX_DETERMINER = 9


@dataclass(frozen=True)
class _Rule:
    """Between these neighbours, a word of one kind is of another."""

    before: set[K]
    after: set[K]
    becomes: K
    english: bool | None = None
    """None for both languages."""


_NO_DEGREE = [_Rule({K.MOST}, _ANY, K.IDLE), _Rule(_ANY - WAYS, {K.TOPIC}, K.IDLE)]
_RULES = {  # The first that fits counts.
    K.EVEN: [
        _Rule(_MOVES, DEGREES | {K.MORE, K.BIGGER}, K.MOST, english=False),  # 涨得更多
        _Rule(_MOVES, {K.SMALLER}, K.LEAST, english=False),
        _Rule(_ANY, WAYS | {K.MORE}, K.IDLE, english=False),  # 更好
        _Rule(_ANY, _ANY, K.OTHERWISE, english=False),
        _Rule(DEGREES, _ANY, K.OTHERWISE),  # "A bit wiser"
        _Rule(_ANY, {K.THAN}, K.OTHERWISE),
        _Rule({K.NAME, K.IT, K.IS, K.WAS}, _ENDS, K.OTHERWISE),
        _Rule(_ANY, _ANY, K.UNKNOWN),
    ],
    K.MORE: [
        _Rule({K.MOST}, _ANY, K.IDLE),
        _Rule(_ANY - {K.NUMBER}, DIRECTIONS, K.IDLE, english=True),  # "More compact"
        _Rule(_ANY - {K.NUMBER, K.ALL}, {K.UNKNOWN}, K.OTHERWISE, english=True),  # "More ornate"
        # "It fell more"
        _Rule({K.BY}, _ENDS, K.MOST, english=True),
        _Rule(_MOVES | {K.MUCH}, _ANY - {K.NAME, K.NUMBER}, K.MOST, english=True),
        _Rule(DIRECTIONS, {K.BY}, K.MUCH, english=False),  # 小多了
        _Rule(_AMOUNTS, _ANY - {K.BY, K.NUMBER}, K.MORE, english=False),  # 两倍多
        _Rule(_ANY, _ANY, K.UP),
    ],
    K.LESS: [_Rule(_MOVES | {K.BY}, _ENDS | {K.THAN}, K.LEAST), _Rule(_ANY, _ANY, K.DOWN)],
    K.AS: [_Rule(_ENDS | _MOVES | {K.OPEN, K.SAME}, NOUNS | {K.UNKNOWN}, K.BECAUSE)],
    K.FACING: [_Rule({K.NUMBER, K.LENGTH}, {K.NUMBER}, K.VERSUS), _Rule(_ANY, _ANY, K.IDLE)],
    K.UNKNOWN: [_Rule({K.MUCH}, _ANY, K.OTHERWISE, english=True)],  # "Far too steep"
    K.SMALLER: [_Rule({K.LEAST}, _ANY, K.IDLE, english=False)],
    K.LOWEST: [_Rule({K.NUMBER}, _ANY, K.TOPIC, english=True)],  # "8 min"
    **{
        kind: [_Rule(_ANY, {K.NUMBER, K.ABOUT, K.ONLY}, way), _Rule(_ANY, _ANY, K.DEED)]
        for kind, way in ((K.ADDS, K.UP), (K.REMOVES, K.DOWN))
    },
    K.FURTHER: [_Rule(DIRECTIONS, _ANY, K.MOST, english=True)],
    K.WORSE: [_Rule(_ANY, {K.CLOSE, K.NOT}, K.IDLE, english=False)],
    K.BIGGER: [
        _Rule({K.MOST}, _ANY, K.IDLE, english=False),
        _Rule(_ANY, _MOVES, K.MOST, english=True),  # "A bigger drop"
    ],
    K.HIGHEST: [_Rule(_ANY, _MOVES, K.MOST, english=True)],  # "The largest drop"
    K.UNSTABLE: [_Rule(_ANY, {K.FROM}, K.UP, english=True)],  # "It blew up from 2 to 6"
    K.CHANGED: [
        _Rule(_ANY, DIRECTIONS, K.IDLE),  # 变差
        _Rule(_ANY, {K.MORE}, K.IDLE, english=False),
        _Rule({K.NUMBER}, {K.NUMBER}, K.TO, english=False),  # 9个变13个
        _Rule(_ANY - {K.NOT, K.ME}, {K.UNKNOWN, K.TOPIC}, K.OTHERWISE, english=False),  # 变重了
    ],
    K.CLOSE: [
        _Rule(_ANY, DIRECTIONS | {K.NUMBER, K.IS, K.EQUAL}, K.ABOUT, english=False)
    ],  # 差不多70
    # 快6米了
    K.FASTER: [_Rule(_ANY, {K.NUMBER, K.WITH, K.BIGGER, K.TO, K.UNKNOWN}, K.ABOUT, english=False)],
    K.LIKEWISE: [_Rule(_ANY - {K.AND}, _ANY - _ENDS, K.IDLE)],
    K.TRUE: [_Rule(_ANY, NOUNS | {K.NUMBER}, K.IDLE)],  # "The true slope"
    **dict.fromkeys(DEGREES - {K.SLIGHTLY}, _NO_DEGREE),
    K.SLIGHTLY: [
        *_NO_DEGREE,
        _Rule({K.NAME}, _ANY - WAYS - {K.MORE}, K.IDLE, english=False),  # 噪声点
    ],
}


def settled(words: list[Word], labels: set[str], is_setting: IsSetting) -> list[Word]:
    """`labels` has the numbers that are part of a title, as in "within 1%" or "at depth 3"."""
    kept: list[Word] = []
    for step in (_with_parts, _with_moods, _with_merits, _without_brackets):
        words = list(step(words))
    for at, word in enumerate(words):
        before = kept[-1] if kept else Word(K.STOP)
        following = words[(start := skip(words, at + 1, {K.IDLE})) : start + 3]
        word = _in_context(word, before, following)
        if word.numeral and not is_setting(word.numeral):
            label = label_of(before.name, word.numeral)
            is_reached = [own.kind for own in kept[-2:]] == [K.TO, K.BY]  # 到了1%以内
            is_amount = before.kind in DIRECTIONS | {K.BY, K.ABOUT, K.THAN} and not is_reached
            if label in labels and not is_amount:
                word = Word(K.NAME, label, span=word.span)
        if word.name == "right" and _says_all(kept):
            word = Word(
                K.NUMBER, numeral=Numeral("100%", 100, percent=True, casual=True), span=word.span
            )
        if before.kind is word.kind is K.NOT and kind_at(following, 0) in (K.FOUND, K.CLOSE):
            kept.pop()  # 不成立 is "not not tripped", and "not far" is "not not close".
        elif word.kind is not K.IDLE or before.kind is K.NUMBER is kind_at(following, 0):
            kept.append(word)  # An idle word is kept to show that "15 gave 45" is no list.
    return kept


def _says_all(kept: list[Word]) -> bool:
    """As "gets every flower" does, before "right"."""
    kinds = [word.kind for word in kept if word.kind not in NOUNS | {K.UNKNOWN, K.IT, K.IS}]
    return kinds[-1:] == [K.ALL] and kinds[-2:-1] != [K.NOT]


def label_of(before: str, numeral: Numeral) -> str:
    return f"#{numeral.value:g}%" if numeral.percent else f"#{before} {numeral.value:g}"


def _in_context(word: Word, before: Word, following: list[Word]) -> Word:
    after = kind_at(following, 0)
    if word.kind in (K.MORE, K.LESS) and (after, kind_at(following, 1)) == (K.THAN, K.NUMBER):
        return replace(word, kind=K.UP if word.kind is K.MORE else K.DOWN)
    for rule in _RULES.get(word.kind, ()):
        if (
            before.kind in rule.before
            and after in rule.after
            and rule.english in (None, word.is_english)
        ):
            return replace(word, kind=rule.becomes)
    if word.kind in (K.TRUE, K.FALSE):
        numeral = Numeral(word.kind.name.lower(), float(word.kind is K.TRUE), casual=True)
        return Word(K.NUMBER, numeral=numeral, span=word.span)
    if word.name == "model" and K.NAME in (before.kind, after):
        return replace(word, kind=K.IDLE)
    if word.numeral and _is_determiner(word.numeral, before.kind, following):
        size = word.numeral.value
        return Word(K.ALL if size > 1 else K.IDLE, span=word.span, size=size)
    return word


def _is_determiner(numeral: Numeral, before: K, following: list[Word]) -> bool:
    """As in "the two models" and "the deep one", and unlike "two leaves" or "up by two"."""
    is_spelled = numeral.casual and not (numeral.times or numeral.percent or numeral.text.isdigit())
    if not (is_spelled and 0 < numeral.value <= _MAX_DETERMINER):
        return False
    names = [word.name for word in following[: skip(following, 0, NOUNS)] if word.name]
    if names and names[-1] in counted():
        return False
    after = kind_at(following, 0)
    if before in EXTREMES or after in EXTREMES | {K.ALL}:  # "The worst of the three"
        return True
    if before in (K.ALL, K.SOME) and after not in DIRECTIONS - {K.DOWN, K.UP}:
        return True
    leads = WAYS | {K.FROM, K.TO, K.BY, K.IS, K.WAS, K.STILL, K.ONLY, K.ABOUT, K.NEW}
    is_level = before in leads or (before is K.NAME and numeral.value > 1)
    return after is K.NAME or not (
        is_level or after in DIRECTIONS | {K.MORE, K.TO, K.FROM, K.POINTS, K.LENGTH}
    )


def _with_parts(words: list[Word]) -> Iterator[Word]:
    """The number in "two of them" only picks some, and that in "every one of them" nothing."""
    for at, word in enumerate(words):
        is_few = word.numeral and word.numeral.casual and word.numeral.value in range(1, 4)
        if word.numeral and is_few and kind_at(words, at + 1) is K.OF:
            if K.ALL not in (kind_at(words, at - 1), kind_at(words, at - 2)):
                yield Word(K.SOME, span=word.span)
            elif word.numeral.value > 1:
                yield Word(K.ALL, span=word.span, size=word.numeral.value)
        elif word.kind is K.OF:
            after = kind_at(words, skip(words, at + 1, {K.IDLE}))
            has_total = kind_at(words, at - 1) is K.NUMBER is after  # "15 of the 45"
            is_amount = kind_at(words, at - 1) in _MOVES and after in (K.NUMBER, K.ABOUT)
            yield word if has_total else replace(word, kind=K.BY if is_amount else K.IDLE)
        else:
            yield word


def _with_moods(words: list[Word]) -> Iterator[Word]:
    """ "Would" supposes only after an "if". "Actually" ends a guess, with or without a comma."""
    supposes = guesses = has_guessed = False
    for word in words:
        kind = word.kind
        supposes = kind is K.IF or (supposes and kind is not K.STOP)
        if kind in (K.IF, K.WOULD):
            kind = K.GUESS if supposes or guesses else K.SO if word.is_english else K.IDLE
        elif kind is K.ACTUALLY:
            kind = K.BUT if guesses else K.IDLE
        elif kind is K.CAME_TRUE:
            kind = K.LIKEWISE if has_guessed else K.AGREES
        has_guessed = kind is K.GUESS or (has_guessed and kind is not K.STOP)
        guesses = kind is K.GUESS or (guesses and kind not in (K.STOP, K.COMMA, K.BUT))
        yield word if kind is word.kind else replace(word, kind=kind)


def _with_merits(words: list[Word]) -> Iterator[Word]:
    """ "Performance dropped" and "a drop in performance" say that it got worse."""
    between = DEGREES | {K.IDLE, K.BY, K.AT, K.NOT, K.WAS, K.IS, K.LIKEWISE, K.ONLY}
    merits = [at for at, word in enumerate(words) if word.kind is K.MERIT]
    after = {skip(words, at + 2, between) for at in merits}
    for at, word in enumerate(words):
        if word.kind in RISES | FALLS and (at in after or skip(words, at + 1, between) in merits):
            yield replace(word, kind=K.BETTER if word.kind in RISES else K.WORSE)
        elif word.kind is not K.MERIT:
            yield word


def _without_brackets(words: list[Word]) -> Iterator[Word]:
    """Brackets that hold only names, or only a subject's numbers, part no clauses."""
    end, before = -1, K.STOP
    for at, word in enumerate(words):
        if word.kind is K.OPEN:
            names = skip(words, at + 1, NOUNS | JOINS | {K.IDLE, K.LENGTH})
            numbers = skip(words, at + 1, JOINS | {K.NUMBER, K.MINUS, K.LENGTH})
            follows = before in NOUNS | TIMES | {K.TO, K.FROM, K.COLON, K.IS, K.WAS, K.STILL}
            leads = kind_at(words, numbers + 1) is K.TO and before is not K.NUMBER
            last = max(names, numbers if follows or leads else 0)
            if kind_at(words, last) is K.CLOSE_BRACKET:
                end = last
                continue
        if at != end:
            yield replace(word, kind=K.SLASH) if word.kind is K.COMMA and at < end else word
        before = before if word.kind is K.IDLE else word.kind
