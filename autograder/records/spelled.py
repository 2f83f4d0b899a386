"""Small numbers that are spelled out: `three`, `十四`, `一千八`."""

_ENGLISH = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}

# Chinese numerals are part of many ordinary words, so one counts only after a word of change,
# or before a unit.
SPELLED = (
    rf"\b(?:{'|'.join(_ENGLISH)})\b"
    rf"|(?<=[从由为成到至→>])[{''.join(_DIGITS)}十]"
    rf"[{''.join(_DIGITS | _UNITS)}]{{0,8}}+(?![半些点样直致])"
    rf"|(?<![这那每第同哪后前外另])(?:(?<=[了剩有报错出])|(?!一[个条]))"
    rf"[{''.join(_DIGITS | _UNITS)}]{{1,4}}+"
    r"(?=[来多]?(?:[倍个条朵行片步天例人层米]|厘米|小时))"
)


def spelled_value(text: str) -> int:
    if text in _ENGLISH:
        return _ENGLISH.index(text)
    total, digit, unit = 0, 0, 10
    for character in text:
        if character in _UNITS:
            unit = _UNITS[character]
            total = (total + digit) * unit if character == "万" else total + (digit or 1) * unit
            digit = 0
        else:
            digit = _DIGITS[character]
            unit = unit if digit else 10
    return total + digit * unit // 10  # 一千八 is 1800, and 一千零八 is 1008.
