"""Numbers that are spelled out: `three`, `twenty-one`, `十四`, `一千八`, `三分之一`, `四成`."""

import re

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ENGLISH = {word: value for value, word in enumerate(_SMALL)}
_ENGLISH |= {word: 20 + 10 * place for place, word in enumerate(_TENS)}
_ENGLISH_UNITS = {"hundred": 100, "thousand": 1000}
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_CHINESE = f"[{''.join(_DIGITS | _UNITS)}]"

# Chinese numerals are part of many ordinary words, so one counts only after a word of change,
# or before a unit.
SPELLED = (
    rf"(?<!non-)\b(?:(?:(?:{'|'.join(_SMALL)}) )?(?:hundred|thousand)|{'|'.join(_SMALL)}"
    rf"|(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])}))?)(?=(?:fold)?\b)"
    rf"|{_CHINESE}{{1,8}}+(?=[改调换][为成到]? ?(?:{_CHINESE}|\d))"
    rf"|(?<=[从由为成到至改→>])[{''.join(_DIGITS)}十]{_CHINESE}{{0,8}}+(?![半些点样直致起])"
    rf"|(?<![这那每第同哪后前外另])(?:(?<=[了剩有报错出])|(?!一[个条件份类])){_CHINESE}{{1,4}}+"
    r"(?=[来多]?(?:[倍个条朵行片步天例人层米张棵家笔件封篇份名轮折簇类]|厘米|小时))"
)
_PARTS = {"thirds": 3, "quarters": 4, "fifths": 5}
SPELLED_SHARE = (
    rf"\b(?:two|three|four)[ -](?:{'|'.join(_PARTS)})"
    rf"|{_CHINESE}{{1,3}}分之{_CHINESE}{{1,3}}|[{''.join(_DIGITS)}]成(?![不功])"
)


def spelled_share(text: str) -> float:
    """As a percentage."""
    if text.isascii():
        above, below = re.split("[- ]", text)
        return 100 * _ENGLISH[above] / _PARTS[below]
    below, mark, above = text.partition("分之")
    if not mark:
        return 10 * spelled_value(text[:-1])
    return 100 * spelled_value(above) / max(spelled_value(below), 1)


def spelled_value(text: str) -> int:
    if text.isascii():
        total = 0
        for word in re.split("[- ]", text):
            unit = _ENGLISH_UNITS.get(word)
            total = (total or 1) * unit if unit else total + _ENGLISH[word]
        return total
    total, digit, unit = 0, 0, 10
    for character in text:
        if character in _UNITS:
            unit = _UNITS[character]
            total = (
                ((total + digit) or 1) * unit if character == "万" else total + (digit or 1) * unit
            )
            digit = 0
        else:
            digit = _DIGITS[character]
            unit = unit if digit else 10
    return total + digit * unit // 10  # 一千八 is 1800, and 一千零八 is 1008.
