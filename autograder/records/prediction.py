"""Whether words predict or report anything, and the comments that stand beside a knob."""

import re
from collections.abc import Iterator
from enum import IntEnum

from autograder.notebook import Notebook
from autograder.records.form import Answer
from autograder.records.text import fold, length_of, plain, wording
from autograder.source import bound_by, parse


class Stance(IntEnum):
    NOTHING = 0
    UNCLEAR = 1
    """It may be a handout's own text, or something other than the prediction."""
    PREDICTS = 2


_EMPTY = re.compile(
    r"(?:我的?|改前|预测|i(?!dk)|my|prediction|predict)*+"
    r"(?:无|略|暂无|没有|没写|不知道|不清楚|不确定|不会|随便|测试|待定|已?填写|none|na|no|nothing|noidea|idk"
    r"|dontknow|donotknow|notsure|test|todo|asdf\w*+)?"
)
_ANNOUNCED = re.compile(
    r"^\W{0,9}+(?:预测|predict|expect)|(?:预测|猜测|假设|prediction|hypothesis|guess)\W{0,4}:|改前预测"
    r"|我的?预测|预计|预期|估计|我猜|我认为|我觉得"
    r"|\bi (?:\w{1,9} )?(?:predict|expect|think|guess|bet|believe)"
)
_FUTURE = re.compile(
    r"会|将(?![ a-z`\d])|应该?|可能|大概"
    r"|\b(?:will|would|should|won't|might|may|going to|likely)\b|'ll"
)
_OUTCOME = re.compile(
    r"[↑↓]|[变更偏很越][大小好差高低快慢多少准糟坏]|[上提回]升|[下回][降落跌]|升[高到至]|降[低到至]|增[大加多长至到]"
    r"|减[小少半弱轻至到]|缩小|提高|翻[倍一]|一半|[不没][变再受出到了]|没有?(?:影响|变化)|一样|相同|持平|接近|恢复|仍|依然"
    r"|[大小高低]于|收敛|发散|[震振]荡|[过欠]拟合|改善|恶化|消失|为空|漏|放过"
    r"|\b(?:increas|decreas|ris[ei]|fall|drop|grow|shrink|improv|wors|better|higher|lower|larger|smaller"
    r"|bigger|faster|slower|fewer|less|more|halv|half|doubl|same|unchanged|stay|remain|converg|diverg"
    r"|oscillat|overfit|underfit|closer|no longer|no change|empty|disappear|up\b|down\b)"
)
# What the student does, as against what comes of it.
_DEED = re.compile(
    r"(?:把|^ ?我?将|(?<=[要想算划备])将).{0,40}?"
    r"[改调设换减增降提放缩][^\W\d会]{0,3}+ ?[\d.]{0,12}+"
    r"|(?:^\W{0,4}|我想|我要|我将|打算|计划|准备|尝试)(?:减[小少]|增[大加]|降低|提高|缩小|放宽)"
    r"|(?:\bi(?:'ll| will|'d like to| want to| plan to|(?:'m| am) going to) (?!get|see|have|find)"
    r"|\bi (?:changed|raised|lowered|set|edited|made) "
    r"|^ ?(?:lower|increase|decrease|halve|double|make) the )"
    r"(?:(?! (?:and|so|then|because|which|expecting) )[^:]){0,120}+"
    r"|(?:我的)?预测(?:如下|见[上下])|\b(?:my )?prediction is (?:below|above)"
)
_INSTRUCTS = re.compile(r"写下|先写|填写|请|试试|\b(?:write|your|todo)\b")
_CLAUSE = re.compile(r"[^。;,!?\n]++\??")
_REPORTS = re.compile(
    r"不|没|无|仍|空|消失|通过|\b(?:no|not|nothing|none|still|same|empty|unchanged)\b|n't|\[\]"
)
_POINTS = re.compile(r"图|单元|变量|\b(?:plot|figure|graph|chart|cell)\b")
_COMMENT = re.compile(r"""(?:[^#'"]|'[^']*+'|"[^"]*+")*+#++(.*)""")


def stance_of(text: str) -> Stance:
    """Whatever the student wrote in the prediction's place counts, unless it is only a filler."""
    words = wording(plain(text))
    is_filler = _EMPTY.fullmatch(words) or (len(words) > 3 and len(set(words)) == 1)
    return Stance.NOTHING if is_filler else Stance.PREDICTS


def _clauses(text: str) -> list[str]:
    """Folded, and without the words that only say what the student changes."""
    return [_DEED.sub(" ", clause) for clause in _CLAUSE.findall(fold(text).replace(". ", ";"))]


def is_announced(text: str) -> bool:
    """Whether the text calls itself a prediction, as a lesson's own remarks do not."""
    folded = fold(text)
    return _ANNOUNCED.search(folded) is not None and not _INSTRUCTS.search(folded)


def looks_ahead(text: str) -> bool:
    folded = fold(text)
    return bool(
        _FUTURE.search(folded) and _OUTCOME.search(folded) and not _INSTRUCTS.search(folded)
    )


def describes_outcome(record: str) -> bool:
    """Whether some clause does more than give the change or point at a place."""
    for clause in _clauses(fold(record).replace(":", ";")):
        size = length_of(re.sub(r"[\d.]", "", clause))
        sets = re.search(r"[_=]|\d\D{1,12}\d|[改调设][为成到了]|调整了", clause)
        wordy = size.least >= (3 if size.in_words else 5) and not sets
        if _REPORTS.search(clause) or (wordy and not _POINTS.search(clause)):
            return True
    return False


def comments_beside(
    names: frozenset[str], notebook: Notebook, starter: Notebook
) -> Iterator[Answer]:
    """The comments on, above and below each assignment to a name, less the starter's."""
    given = {""} | {wording(_comment(line)) for c in starter.code for line in c.source.split("\n")}
    for cell in notebook.code:
        tree = parse(cell.source) if "#" in cell.source else None
        lines = cell.source.split("\n")
        done = 0
        for statement in tree.body if tree else ():
            if names & bound_by(statement):
                first, last = max(statement.lineno - 1, done), statement.end_lineno or 0
                while first > done and lines[first - 1].lstrip()[:1] in ("#", ""):
                    first -= 1
                while last < len(lines) and lines[last].lstrip().startswith("#"):
                    last += 1
                done = last
                own = [c for c in map(_comment, lines[first:last]) if wording(c) not in given]
                if own:
                    yield Answer("\n".join(own), cell.number)


def _comment(line: str) -> str:
    return found[1].strip() if (found := _COMMENT.match(line)) else ""
