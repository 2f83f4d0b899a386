"""What a record's words claim about its numbers: which came first, and which way things went."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, pairwise

from autograder.records.names import COMMON
from autograder.records.numerals import Numeral, numerals_in, readable


class Side(Enum):
    """The run that a number is said to come from. The value is its place in a pair."""

    OLD = 0
    NEW = 1


class Way(Enum):
    SAME = auto()
    UP = auto()
    DOWN = auto()
    BETTER = auto()
    WORSE = auto()
    FASTER = auto()
    SLOWER = auto()
    ALIKE = auto()
    """Almost the same."""
    UNKNOWN = auto()
    """A word such as "steeper", which only a person can hold against the numbers."""


HEARSAY = re.compile(
    r"说(?!明)|预计|预期|估计|猜|以为|(?:我|ai)的?预测|预测的|手算"
    r"|\b(?:said|says|expected|guess|thought|by hand|(?:i|ai|it) (?:had )?predicted)"
)
NEGATION = re.compile(r"[不没未无]|n't|\b(?:not?|nothing|none)\b")
_SAYS_NOTHING = re.compile(
    r"\bas (?:i )?(?:expected|predicted|guessed|thought|well)|\bend(?:s|ed)? up|不[升降增减]反"
    r"|(?:正?如|[和与跟])我?所?(?:预[测期计]|猜测?)的?(?:一[样致]|相同|那样)?"
)
_NO_CLAIM = re.compile(
    r"[不没未越只仍若]|如果|应该|n't"
    r"|\b(?:not|no|never|if|would|should|could|only|still)\b"
)
_NEARLY = re.compile(r"几乎|基本|差不多|[怎什]么|太|不大|\b(?:about|much|[a-z]+ly|almost)\b")
_DENIAL = re.compile(r"(?:没有?|并未|(?:did not|didn't)(?: go| get)? )$")
_EVERY = re.compile(r"都|\b(?:both|all)\b(?! rows)")
_CLAUSE_END = re.compile(
    r"[。;,!?\n()|]|\.(?!\d)|但|(?<!反)而|因为|所以"
    r"|\b(?:(?<!before )(?<!old )and|but|while|whereas|so|because|when)\b"
)
_TIME = re.compile(
    r"(?P<OLD>原[来先本始值为是]|^ ?原[来先本始]?|旧|本来|起初|最初|一开始|默认"
    r"|[之以先此改动验]前(?!后)"
    r"|\b(?:before|old|original(?:ly)?|previous(?:ly)?|earlier|initial(?:ly)?|used to|default)\b)"
    r"|(?P<NEW>(?<!重)新|现在|现[为是]|如今|[之以改动验]后|还是|仍|依然"
    r"|\b(?:after(?:wards)?|new|now|still|stay(?:s|ed)|remain(?:s|ed))\b)"
)
_DRESS = r"(?:[\W_]|约|大约|了|about|around|roughly|only|just|the ){0,8}+"
_SOURCE_OR_GOAL = re.compile(
    r"(?:(?P<OLD>[从由]|\bfrom|replaced|instead of|rather than|in place of|^ ?was)"
    r"|(?P<NEW>(?<![不得看找])[到至]|[变改降升增减][为成]|只剩"
    r"|(?<!compared )(?<!close )\bto|became))"
    rf"{_DRESS}$"
)
_TIME_AFTER = re.compile(
    r" ?(?:[a-z%]{1,8} )?(?:(?P<OLD>before|originally|previously|earlier|initially|with the or)"
    r"|(?P<NEW>after|now))"
)
_WAYS = re.compile(
    r"(?P<SAME>[不没未]有?(?:[怎什]么|太大|发生|改|受到?)?(?:变化?|差别|区别|动|影响)"
    r"|(?:变化|差别|影响)不大|持平|差不多(?! ?[\d\w])|一样|相同"
    r"|\b(?:(?:un|not |no |hardly |barely )(?:change|move|budge|affecte|touche)d?"
    r"|(?:did not|didn't) (?:change|move|budge)|the same|identical|stayed put)\b)"
    r"|(?P<UP>[上提回]?升[高]?|上?涨|增[大加多长幅]?|提高|[变更][大高多]|多(?=了)|[大高]|"
    r"翻了?(?:一?[倍番])?|跳(?=[到至])|↑"
    r"|\b(?:increas\w{1,3}|r[io]s(?:e[sn]?)|raise[sd]|gr[eo]w[sn]?|jumped|climbed|up|higher|larger"
    r"|bigger|more(?! than| accurate)|doubled|tripled|soared|surged|spiked|ballooned)\b)"
    r"|(?P<DOWN>下?[降跌][低幅]?|回落|下滑|掉(?=[到了])|减[小少半]?|缩[小短]|[变更][小低少]"
    r"|少(?=了)|[小低]|↓"
    r"|\b(?:decreas\w{1,3}|f[ae]ll(?:s|en)?|drop(?:s|ped)?|shr[aiu]nk|reduc\w{2,5}|declined|cut"
    r"|down|lower(?:ed)?|smaller|fewer|less(?! than| accurate)|halved"
    r"|plunged|plummeted|slipped|dipped|collapsed|sank)\b)"
    r"|(?P<BETTER>[变更][好准]|改善|\b(?:improv\w{1,5}|better|more accurate)\b)"
    r"|(?P<WORSE>[变更]差|恶化|\b(?:wors(?:e|ened)|less accurate)\b)"
    r"|(?P<FASTER>[变更加]快|快(?=了)|\bfaster\b)|(?P<SLOWER>[变更减]慢|慢(?=了)|\bslower\b)"
    r"|(?P<UNKNOWN>[变更][^\W\da-z了化动为成到至量更]了?(?!\w)"
    r"|(?:(?<=got )|(?<=gets )|(?<=became )|(?<=is )|(?<=was ))"
    r"(?!over|under|never|after|rather)[a-z]+er\b(?! to)"
    r"|\b(?:is|are|was|much) (?:more|less) (?!than|accurate)[a-z]+)"
)
_FACTORS = {"翻": 2, "doubled": 2, "tripled": 3, "减半": 2, "halved": 2}
_ADJECTIVE = re.compile(r"[a-z]+(?:er|ing)|more|less|worse|the same")
_COMPARISON = re.compile(r"比(?!例|较)|\bthan\b|\bas \w+ as\b")
_FILLER = (
    r"(?:[\W_]|[也都就还又则却反而倒是明显大幅略微稍有所会了很多些点一确实果然直接要到至为成从由约只]"
    r"|基本上?|几乎|完全"
    r"|\b(?:the|an?|it|that|this|which|is|was|are|were|ha[sd]|went|got|became|also|even|much|far"
    r"|lot|bit|little|just|about|around|[a-z]{2,12}ly|by|of|to|from|at|now|s|more than)\b)"
)
# Words that may stand beside a result because they claim nothing. Any other needs a person.
_NEUTRAL = (
    r"运行|结果|分别|保持|维持|打印|输出|显示|左右|[将接]近|超过|差不多|同时|随之|重新"
    r"|收敛|绝对|同学|学生|厘米|[条行人名朵片例步天层次米率①-⑩]|\\[a-z]+|.?部分"
    r"|[变改调换跑得用在时后前中里上下和跟对比其这那它我个各两每数值量达停剩仍需能可以已经最终而把被才于远不没再回]"
    r"|\b(?:(?:chang|mov|reach|stay|remain|end|print|show|need|tak|giv|go|get|leav|com|us|add)"
    r"(?:e?[sd]?|ing)|converg\w{1,4}|be|been|have|gone|gave|took|came|left|hit|did|didn't|not"
    r"|i|my|we|its|their|they|there|both|each|with|for|in|on|as|than|rather|instead|vs|versus"
    r"|compared|against|above|below|then|only|almost|too|way|run|times|where"
    r"|cm|kg|np|float|rate|student|some|split|along)\b"
)
_ONLY_FILLER = re.compile(f"{_FILLER}*+")
_FILLER_AT_END = re.compile(f"{_FILLER}{{0,12}}$")
_OBJECT = re.compile(r"(?: [a-z_`]{1,20}){1,4} (?:to|from) [\W_]{0,3}")
_UNIT = re.compile(r" ?(?:个?百分点|percentage points?|[a-z%]{1,8}\b|%|[^\W\da-z](?=[\W\d]|$))?")
_BY = re.compile(r"[了 ]{0,2}(?:by|of)? ?(?:大?约|近|about|around|roughly|nearly)? ?")
_COUNTED = {
    False: (
        re.compile(r"错[了误]?的?[有是]? ?$|(?:missed|misclassified) $"),
        re.compile(
            r" ?[个朵条张例]?(?:[分判]?错(?!了?\d))"
            r"| (?:(?:out )?of \d+ )?(?:\w+ ){0,2}(?:wrong|errors?|mis)"
        ),
    ),
    True: (
        re.compile(r"对了? ?$"),
        re.compile(r" ?[个朵条张例]?正确| (?:(?:out )?of \d+ )?(?:\w+ ){0,2}(?:right|correct)"),
    ),
}
_YARDSTICK = re.compile(r"比(?!例)|\b(?:than|against|compared|versus|below|above)\b")
_CONDITION = re.compile(r" ?(?:[a-z%]{1,8} )?(?:with|for|at|using) (?:[a-z_`]{1,20} ?){0,2}=? ?")
_MINUS = re.compile(r"(?:[为成到至是=:→>]|\b(?:to|from|is)) ?-$")
_ANY_MINUS = re.compile(r"(?:[-–—负]|minus|negative)\W{0,3}$")
_SIZE = re.compile(r"绝对值|大小|\b(?:absolute|magnitude|size of|in size)")
_TOTAL = re.compile(r"\bof (?:the )?$")
_TABLE_RULE = re.compile(r"[ |:]*+-[ |:-]*+")
_MAX_CLAUSES = 1000
_MAX_CLAUSE_CHARS = 400


@dataclass(frozen=True)
class Mention:
    numeral: Numeral
    lead: str
    """The words of its clause since the numeral before it."""
    side: Side | None = None
    counts_right: bool | None = None
    """True if it counts right answers, and False if it counts wrong ones."""
    is_condition: bool = False
    """Whether it tells what the number before it came from, as in "38.6 with 900"."""

    @property
    def is_negative(self) -> bool:
        """A dash is a minus sign only where it can be neither a range nor a pause."""
        return _MINUS.search(self.lead) is not None

    @property
    def may_be_negative(self) -> bool:
        return _ANY_MINUS.search(self.lead) is not None

    @property
    def is_yardstick(self) -> bool:
        """Whether another number is held against it, so that the older may come second."""
        return _YARDSTICK.search(self.lead) is not None


@dataclass(frozen=True)
class Trend:
    """A word such as "rose", with all that may show what it is about."""

    way: Way
    factor: float
    """Two for "doubled" and "halved"."""
    subject: str | None
    """The words that should name what moved. Empty for "it", and None if they cannot be found."""
    beside: Mention | None
    """The number that it rose from, to or by."""
    is_amount: bool
    denied: bool
    """Whether the record says that it did not go this way."""
    of_all: bool
    """Whether it is said of "both" or of "all"."""


@dataclass(frozen=True)
class Clause:
    text: str
    mentions: tuple[Mention, ...]
    trends: tuple[Trend, ...]
    side: Side | None
    """The run that its words speak of."""
    bracketed: bool
    tail: str
    """Its words after the last numeral."""

    @property
    def is_about_size(self) -> bool:
        return _SIZE.search(self.text) is not None


def clauses_of(record: str, is_known: Callable[[Numeral], bool]) -> list[Clause]:
    record = _tables_in_words(record)
    text, numerals = readable(record), numerals_in(record, is_known)
    text = _SAYS_NOTHING.sub(lambda found: " " * len(found[0]), text)
    inside = {at for numeral in numerals for at in range(*numeral.span)}
    ends = [end for end in _CLAUSE_END.finditer(text) if end.start() not in inside][:_MAX_CLAUSES]
    sources = {id(first) for first, second in pairwise(numerals) if second.linked}
    clauses = []
    bracketed = False
    for start, end in zip([0, *(end.end() for end in ends)], [*ends, None], strict=True):
        stop = end.start() if end else len(text)
        if text[start:stop].strip():
            own = [numeral for numeral in numerals if start <= numeral.span[0] < stop]
            mentions = tuple(_mentions(text, start, stop, own, sources))
            trends = tuple(_trends(text, start, stop, mentions))
            words = text[start:stop]
            tail = text[own[-1].span[1] if own else start : stop][-_MAX_CLAUSE_CHARS:]
            side = _time_in(words)
            clauses.append(Clause(words.strip(), mentions, trends, side, bracketed, tail))
        if end and end[0] in "()\n":
            bracketed = end[0] == "("
    return clauses


def last_unpaired(sides: Sequence[Side]) -> Side | None:
    """ "Before and after" speaks of neither run, and "before and after; before" of the old one."""
    turns = [side for side, _ in groupby(sides)]
    return turns[-1] if len(turns) % 2 else None


def subject_of(words: str) -> str:
    """The words without those at their end that name nothing: "the error is now" is "the error"."""
    return _FILLER_AT_END.sub("", _TIME.sub("", words[-80:]).replace("比", ""))


def unread(words: str) -> str:
    """What is left without the words of direction and of time, and those that claim nothing."""
    for known in (_WAYS, _TIME, COMMON, f"{_NEUTRAL}|{_FILLER}"):
        words = re.sub(known, " ", words)
    return words.strip()


def _tables_in_words(record: str) -> str:
    """Each box of a table becomes a line that says its row, its column and its content."""
    lines: list[str] = []
    heads: list[str] = []
    for line, following in pairwise([*record.split("\n"), ""]):
        boxes = line.strip().removeprefix("|").removesuffix("|").split("|")
        if "|" in following and _TABLE_RULE.fullmatch(following):
            heads = [box[:40] for box in boxes]
        elif not (heads and "|" in line):
            heads = []
            lines.append(line)
        elif not _TABLE_RULE.fullmatch(line):
            row = zip(heads[1:], boxes[1:], strict=False)
            lines += [f"{boxes[0][:40]} : {head} : {box}" for head, box in row if box.strip()]
    return "\n".join(lines[:_MAX_CLAUSES])


def _side(found: re.Match[str] | None) -> Side | None:
    return Side[found.lastgroup] if found and found.lastgroup else None


def _time_in(words: str) -> Side | None:
    return last_unpaired([side for found in _TIME.finditer(words) if (side := _side(found))])


def _mentions(
    text: str, start: int, stop: int, numerals: list[Numeral], sources: set[int]
) -> Iterator[Mention]:
    """`sources` has the ids of the numerals that an arrow, or the like, leads away from."""
    for numeral in numerals:
        begin, end = numeral.span
        lead = text[max(start, begin - 80) : begin]
        start = end
        side = Side.OLD if id(numeral) in sources else Side.NEW if numeral.linked else None
        place, time = _side(_SOURCE_OR_GOAL.search(lead)), _time_in(lead)
        # "Before, it fell to 48" is about the course of the old run.
        side = side or (time if time is Side.OLD else place or time)
        if not side and (trailing := _TIME_AFTER.match(text, end, stop)):
            side, start = _side(trailing), trailing.end()
        is_condition = not side and numeral is not numerals[0] and bool(_CONDITION.fullmatch(lead))
        mention = Mention(numeral, lead, side, is_condition=is_condition)
        if numeral.step >= 1 and not (numeral.percent or _TOTAL.search(lead)):
            for right, (before, after) in _COUNTED.items():
                if before.search(lead) or after.match(text, end, min(stop, end + 60)):
                    mention = replace(mention, counts_right=right)
        yield mention


def _trends(text: str, start: int, stop: int, mentions: Sequence[Mention]) -> Iterator[Trend]:
    clause = text[start:stop]
    compares = _COMPARISON.search(clause) is not None
    # "Higher than the clean model" compares two results, and says nothing of the change.
    if HEARSAY.search(clause) or (compares and _time_in(clause) is not Side.OLD):
        return
    for found in _WAYS.finditer(text, start, min(stop, start + _MAX_CLAUSE_CHARS)):
        word, way, opening = found[0], Way[found.lastgroup or ""], text[start : found.start()]
        earlier = next((m for m in mentions[::-1] if m.numeral.span[1] <= found.start()), None)
        later = next((m for m in mentions if m.numeral.span[0] >= found.end()), None)
        before = text[earlier.numeral.span[1] if earlier else start : found.start()]
        after = text[found.end() : later.numeral.span[0] if later else stop][:80]
        denied = _DENIAL.search(opening) is not None and not (after.strip() or later)
        within_old_run = _time_in(opening) is Side.OLD and not (compares or earlier)
        is_adjective = word in "大高小低" and not (compares or after.startswith("了"))
        is_manner = after.startswith("得")
        if (
            is_manner
            or (_NO_CLAIM.search(opening) and not denied)
            or within_old_run
            or is_adjective
        ):
            continue
        beside, is_amount = None, False
        if later and (_is_filler(after) or _OBJECT.fullmatch(after)):
            beside, is_amount = later, bool(_BY.fullmatch(after))
        elif earlier and _is_filler(_UNIT.sub("", before, count=1), after.split(" than")[0]):
            beside, is_amount = earlier, word.isascii() and bool(_UNIT.fullmatch(before[:-1]))
        # In "from 90 down to 38", the subject stands before the first number.
        words = earlier.lead if beside and earlier and _is_filler(before) else before
        yield Trend(
            Way.ALIKE if way is Way.SAME and _NEARLY.search(clause) else way,
            factor=next((n for begins, n in _FACTORS.items() if word.startswith(begins)), 1),
            subject=_subject(word, _DENIAL.sub("", words), after),
            beside=beside,
            is_amount=is_amount and way is not Way.SAME,
            denied=denied,
            of_all=_EVERY.search(opening) is not None,
        )


def _is_filler(*texts: str) -> bool:
    return all(map(_ONLY_FILLER.fullmatch, texts))


def _subject(word: str, before: str, after: str) -> str | None:
    before = subject_of(before)
    if _is_filler(after):
        return before
    if not word.isascii():
        # A verb that has an object, as in 减小异常值, tells what the student did.
        return before or None
    named = re.split(r"\b(?:to|from|by|than|with|in|on|for)\b|:", after)[0]
    if not unread(named):
        return before
    named = " ".join(named.split()[:4])
    # It may have an object, as in "it reduced the error", or none, as in "the error dropped too".
    return f"{before} {named}" if "ed" in word or _ADJECTIVE.fullmatch(word) else before
