"""The numbers in a record, each with the precision it was written to and the words around it."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice

from propcache import cached_property

from autograder.records.spelled import SPELLED, SPELLED_SHARE, spelled_share, spelled_value
from autograder.records.text import fold

MAX_NUMERALS = 200
"""Reading stops here. A record that is this long needs a person anyway."""

BLOWN_UP = 1e200
"""The value of "nan" and of "inf"."""

Spellings = tuple[tuple[str, float], ...]
"""A pattern for each word that is to be read as a number, with that number."""

_ARROW = r"[-=—–~]{0,3}+>|[→⟶⇒⟹➡➔➜⮕↦]\ufe0f?|\\(?:to|(?:long)?rightarrow)\b|&rarr;"
_BECOMES = (
    r"(?:大幅|明显|略微|直接)?[上下回]?"
    r"[改变降升调增减涨跌换设缩扩放提掉落][^\W\da-z]{0,3}?[为成到至]了?"
)
_MONTH = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct"
    r"|nov|dec|(?:septem|octo|novem|decem)ber)\b\.?"
)
_YEAR = r"20[2-4]\d(?![\d.]?\d)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?![\d.]?\d)"
_SMALL = rf"\d{{1,2}}(?!\.?\d| ?(?:{_ARROW}|{_BECOMES}|%))"
_PLACE = r"(?:代码)?(?:单元格?|cell|格|节|小节|章|部分|步骤|页|题|张图|幅图|段|块)"
_DATES_AND_MARKUP = re.compile(
    "|".join(
        [
            r"https?://[!-~]++|(?:!\[[^\]\n]{0,99})?\]\([^()\n]{0,300}\)|data:image/[!-~]++|&#\d{1,6};",
            r"</?[a-z][a-z0-9]{0,9}(?: [a-z-]{1,20}=[^<>\n]{0,300})? ?/?>",
            rf"(?<![\d.]){_YEAR} ?年|(?<![\d.])[01]?\d ?月(?: ?[0-3]?\d ?[日号])?",
            r"(?<![\d.])20[2-4]\d([-/.])[01]?\d\1[0-3]?\d(?!\d)",
            r"(?<![\d.])20[2-4]\d[01]\d[0-3]\d\b",
            r"(?<![\d.])[0-3]?\d([-/.])[0-3]?\d\2(?:20)?[2-4]\d(?![\d.]?\d)",
            rf"(?<![\d.])(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? {_YEAR})?",
            rf"{_MONTH} {_YEAR}",
            r"(?<![\d.])(?:[1-9]|1[0-2])[./-][0-3]?\d(?= ?(?:[日号]|[上下]午|晚|运行))",
            r"(?<![\d.])[0-2]?\d:[0-5]\d(?::[0-5]\d)?(?![\d.]?\d)",
        ]
    )
)
_PLACES_AND_VERSIONS = re.compile(
    "|".join(
        [
            rf"第 ?\d{{1,3}}(?: ?[-~、,和与到至—–] ?第?\d{{1,3}}){{0,6}} ?个? ?(?:{_PLACE}|[行次])",
            rf"(?<![\d.])\d{{1,3}}(?: ?号 ?{_PLACE}|单元|(?:st|nd|rd|th)\b)",
            r"\b(?:in|out) ?\[ ?\d{1,4} ?\]|\[\d\]",
            r"(?:gpt|glm|qwen|claude|gemini|python|numpy|pandas|learn|torch|版本|version)"
            r"[- ]?v?\d(?:\.\d{1,2}){0,2}(?!\d)",
            r"(?:单元格?|(?<![a-z])(?:cells?|sections?|lines?|fig(?:ure)?\.?|table|part"
            r"|experiment|(?:run|trial)(?= ?\d ?:))"
            rf"|§|图|表|实验|步骤)[ :#*|]{{0,5}}+\[?(?:\d\.\d(?![\d.])|{_SMALL})"
            rf"(?:(?: ?[-~、和与—–&/] ?|,? and |, ?){_SMALL}(?! to )){{0,6}}",
            r"(?m:^[ >#*-]{0,9}+\d{1,2}(?:\.(?!\d)|[)、]))|(?<![\d.])(?<![\d.] )\([1-9]\)",
        ]
    )
)
_NUMBER = re.compile(
    r"(?P<power>(?:(?P<factor>\d{1,9}(?:\.\d{1,20})?) ?(?:[×x*]|\\times) ?)?"
    r"10 ?(?:\^|\*\*(?=-?\d)) ?[{(]?(?P<raised>[-+]?\d{1,3})[})]?)"
    r"|(?P<fraction>(?<!\d/)\d{1,3}/\d{1,3}(?![\d/]|\.\d))"
    r"|(?P<digits>[1-9]\d{0,2}(?:[, _]\d{3}(?!\d)){1,5}(?:\.\d++)?"
    r"|(?P<comma>(?:\d{1,4},\d{1,2}|0,\d{3,6})(?![.,]?\d))|\d++(?:\.\d++)?|(?<![\w.])\.\d++)"
    r"(?:\.?e(?P<exponent>[-+]?\d{1,3})(?!\d))?"
    r"(?P<scale>[kw](?![a-z])| ?[千万亿])?"
    r"|(?P<blown>(?<![a-z])(?:nan|inf(?:inity)?)(?![a-z])|∞)"
    rf"|(?P<share>{SPELLED_SHARE})|(?P<spelled>{SPELLED})",
    re.ASCII,
)
_SUPERSCRIPT = re.compile("(?<=10)[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]{1,4}")
_R_SQUARED = re.compile(r"(?<![a-z])r(?:²|\^\{?2\}?|[- ]squared|方|2(?![\d.]))")
_WRAPPED = re.compile(r"(?:np\.(?:float|int)\d\d|tensor)\((-?[\d.e+-]{1,30})(?:,[^()]{0,80})?\)")
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_SCALES = {"k": 1e3, "w": 1e4, "千": 1e3, "万": 1e4, "亿": 1e8}
_DRESS = r"[ *_`$\"'“”「」【】()\[\]{},]{0,6}+"
_UNIT = r"(?:[a-z%]{1,10}(?<!to)(?<!compared)(?<!close)|厘米|[条行个步天层次倍朵片])?"
_ROUGHLY = (
    r"约|大概|大致|近|差不多|超过|不到"
    r"|about|around|roughly|approx\w{0,7}\.?|nearly|almost|over|[~≈]"
)
_LINK = re.compile(
    rf"(?!, ?[a-z]{{3}}){_DRESS}{_UNIT}(?:左右|多)?{_DRESS}"
    rf"(?:{_ARROW}|{_BECOMES}|[到至]|(?:down |up )?to|became)"
    rf"{_DRESS}(?:{_ROUGHLY})?{_DRESS}-?"
)
_NEW = re.compile(
    r"(?:[改设调换][^\W\da-z]{0,2}[为成到至]了?|(?<!旧值)(?<!旧值.)新值[为是]?"
    r"|(?<!old.)(?<!old and )(?<!value.)new(?: value)?(?: is)?"
    rf"|(?:set|changed) (?:\w{{1,30}} ){{0,3}}to)[:=|]? ?{_DRESS}$"
)
_OLD = re.compile(rf"(?:[旧原]值[为是]?|old(?: value)?(?: was)?)[:=|]? ?{_DRESS}$")
_AMOUNT = re.compile(rf"(?:\bby|[涨降升增加减少多高低掉跌]了) ?(?:{_ROUGHLY})? ?$")
_ROUGH_BEFORE = re.compile(rf"(?:{_ROUGHLY})[为是]?{_DRESS}-?$")
_ROUGH_AFTER = re.compile(r" ?(?:[a-z%]{1,3}|厘米|倍)? ?(?:多|左右|上下|余|来|ish|or so)")
_PERCENT = re.compile(r" ?(?:\\?%|个?百分点|个点|per ?cent|pp\b|(?:percentage )?points?\b)")
_TIMES = re.compile(r" ?[来多]? ?(?:倍|[x×](?![a-z])|times|-?fold(?!s))")
_FACTOR = re.compile(r"[来多]?倍|-?fold(?!s)| times (?:as|the|more|less|\w+er)\b")
_FACTOR_OF = re.compile(rf"(?:×|factor of (?:(?:{_ROUGHLY}) ?)?)$")
_COUNTER = re.compile(
    r" ?(?:[条行个名人列项位朵片张例]|(?:[a-z]{1,12} )?(?:row|record|sample|student|point)s?\b)"
)
_METRES = re.compile(r" ?(?:米|m(?:et(?:re|er)s?)?(?![a-z]))")


@dataclass(frozen=True)
class Numeral:
    """Signs are dropped: a dash is as often a range, an arrow or "down by"."""

    text: str
    value: float
    step: float = 1
    """The unit of its last digit."""
    percent: bool = False
    times: bool = False
    """Written as a factor: 2.4×."""
    count: bool = False
    """Of rows, records or people."""
    rough: bool = False
    metres: bool = False
    casual: bool = False
    """Spelled out, or part of a name (`depth3`, `F1`): it may be no claim at all."""
    linked: bool = False
    """The numeral before it turned into this one: `→`, `to`, `改为`, "old … new"."""
    called_old: bool = False
    called_new: bool = False
    parts: tuple["Numeral", ...] = ()
    """Its other reading: `50,350` and `3/5` may each be two numbers."""
    span: tuple[int, int] = field(default=(0, 0), compare=False)
    """Where it stands in the `readable` text."""

    @property
    def is_factor(self) -> bool:
        """As "2.4×", "doubled" and "half" are."""
        return self.times or (self.casual and self.percent and self.rough)

    @property
    def is_whole(self) -> bool:
        return self.step >= 1 and not self.percent

    @cached_property
    def digits(self) -> int:
        """How many are significant."""
        if self.value < self.step:
            return 0
        return int(math.log10(self.value) - math.log10(self._step) + 1e-9) + 1

    @cached_property
    def _step(self) -> float:
        """In "about 400", the zeros only hold places."""
        step = self.step
        while self.rough and step >= 1 and self.value and self.value % (10 * step) == 0:
            step *= 10
        return step

    def _scales(self) -> tuple[float, ...]:
        return (1, 100) if self.percent else (1, 0.01) if self.metres else (1,)

    def equals(self, number: float) -> bool:
        return self.is_near(number, 1e-7)

    def is_near(self, number: float, rtol: float) -> bool:
        return any(math.isclose(self.value, abs(number) * s, rel_tol=rtol) for s in self._scales())

    def states(self, number: float) -> bool:
        """Whether the number, rounded or cut off at the written precision, is this numeral."""
        step = max(self.step, min(self._step, self.value / 5))
        bare_percent = abs(number) <= 1 and self.digits > 1 and not (self.times or self.count)
        for scale in (1, 100) if bare_percent else self._scales():
            excess, noise = abs(number) * scale - self.value, self.value * 1e-6
            # A little over half a step, since people round what was already printed rounded.
            if -0.55 * step - noise <= excess < 0.999 * step + noise:
                return True
        return False


def numerals_in(
    text: str, is_known: Callable[[Numeral], bool] = lambda _: False, spellings: Spellings = ()
) -> list[Numeral]:
    """Dates, times, and the numbers of cells, sections and list items are left out.

    Where digits can be read as one number or as several, `is_known` decides.
    """
    numerals: list[Numeral] = []
    for numeral in _first_numerals(text, spellings):
        thousands = re.fullmatch(r"\d{1,3}(?:,000)+|\d,\d{3}(?:\.\d+)?|0,\d+", numeral.text)
        pair = "/" in numeral.text and numeral.value >= 1  # Nobody writes 3 as 3/1.
        # 5改1，540张
        is_two = thousands and all(part.value and is_known(part) for part in numeral.parts)
        whole = (thousands and not is_two) or not numeral.parts or (is_known(numeral) and not pair)
        date = re.fullmatch(
            r"(?:0?[1-9]|1[0-2])/[0-3]?\d|[0-3]?\d/(?:0?[1-9]|1[0-2])", numeral.text
        )
        numerals += [numeral] if whole else [replace(p, casual=bool(date)) for p in numeral.parts]
    return numerals


@lru_cache(maxsize=32)
def _first_numerals(text: str, spellings: Spellings) -> tuple[Numeral, ...]:
    return tuple(islice(_scan(text, spellings), MAX_NUMERALS))


@lru_cache(maxsize=32)
def readable(text: str) -> str:
    """Folded, and without the dates, places and markup whose digits say nothing about a run."""
    folded = _SUPERSCRIPT.sub(lambda m: "^" + m[0].translate(_RAISED), fold(text))
    folded = _WRAPPED.sub(r"\1", _R_SQUARED.sub("rsq", folded))
    # Dates go first, or "cell 14, 12 Oct" would be a list of cells.
    folded = _DATES_AND_MARKUP.sub(" ", folded.replace("&gt;", ">"))
    return _PLACES_AND_VERSIONS.sub(" ", folded)


def _scan(text: str, spellings: Spellings) -> Iterator[Numeral]:
    folded = readable(text)
    end, follows_old, follows_amount = None, False, False
    pattern = "|".join([*(f"(?:{word})" for word, _ in spellings), _NUMBER.pattern])
    for found in re.finditer(pattern, folded, re.ASCII):
        before = folded[max(end or 0, found.start() - 60) : found.start()]
        after = folded[found.end() : found.end() + 24]
        named = (Numeral(found[0], n) for word, n in spellings if re.fullmatch(word, found[0]))
        numeral = next(named, None) or _read(found)
        if numeral is None:
            continue
        glued = re.search(r"[a-z]_?$", before) and re.fullmatch(r"\d{1,2}", found[0])
        # "Ten times as much" is a claim, if a loose one, and "I ran it ten times" is none.
        factor = bool(found["spelled"] and _FACTOR.match(after))
        called_new = _NEW.search(before) is not None
        # In "up by 104 to 194", the 104 did not turn into anything.
        joined = end is not None and not follows_amount and _LINK.fullmatch(before) is not None
        numeral = replace(
            numeral,
            percent=bool(numeral.percent or _PERCENT.match(after)) or before.endswith("百分之"),
            times=_TIMES.match(after) is not None or _FACTOR_OF.search(before) is not None,
            count=_COUNTER.match(after) is not None,
            rough=bool(
                numeral.rough or factor or _ROUGH_BEFORE.search(before) or _ROUGH_AFTER.match(after)
            ),
            metres=_METRES.match(after) is not None,
            casual=(numeral.casual and not factor) or bool(glued),
            linked=joined or (follows_old and called_new),
            called_old=_OLD.search(before) is not None,
            called_new=called_new,
            span=found.span(),
        )
        yield replace(numeral, parts=tuple(_parts(numeral))) if not found["power"] else numeral
        end, follows_old = found.end(), numeral.called_old
        follows_amount = _AMOUNT.search(before) is not None


def _read(found: re.Match[str]) -> Numeral | None:
    text = found[0][:40]
    if found["blown"]:
        return Numeral(text, BLOWN_UP)
    if found["share"]:
        share = spelled_share(text)
        return Numeral(text, share, min(share, 1) or 1, percent=True, rough=True, casual=True)
    if found["spelled"]:
        return Numeral(text, float(spelled_value(found[0])), casual=True)
    if found["fraction"]:
        above, below = map(int, text.split("/"))
        return Numeral(text, above / max(below, 1), step=0.01)
    digits = found["digits"] or found["factor"] or "1"
    digits = re.sub("[, _]", "." if found["comma"] else "", digits)
    scale = float(f"1e{found['exponent'] or found['raised'] or 0}")
    scale *= _SCALES.get((found["scale"] or "").strip(), 1)
    value, step = float(digits) * scale, float(f"1e-{len(digits.partition('.')[2])}") * scale
    return Numeral(text, value, step) if math.isfinite(value) and 0 < step < math.inf else None


def _parts(whole: Numeral) -> Iterator[Numeral]:
    texts = re.split("[, /]", whole.text)
    if len(texts) < 2 or not whole.text[0].isdigit():
        return
    for place, text in enumerate(texts):
        if (found := _NUMBER.fullmatch(text)) and (part := _read(found)):
            first = replace(whole, text=text, value=part.value, step=part.step)
            yield (
                replace(first, linked=False, called_old=False, called_new=False) if place else first
            )
