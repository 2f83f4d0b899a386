"""What the text above a cell asks of the student, in English or Chinese."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.notebook import Notebook

HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]*(\S.*?)[ #]*$", re.MULTILINE)
_CODE_SPAN = re.compile(r"`+([^`]+)`+|\*([A-Za-z_]\w*)(?:\(\))?\*|([A-Za-z]\w*_\w+)", re.ASCII)
_VERBS = (
    "store|save|assign|write|implement|complete|fill|define|create|make|build|compute|calculate"
    "|find|count|fit|train|select|query|set|get|give|sort|convert|draw|plot|print|show|choose|pick"
    "|load|read|split|estimate|predict|evaluate|report|determine|put|use|return"
    "|generate|visuali[sz]e|add|drop|remove|delete|keep|filter|replace|rename|merge|join|group|clean"
    "|encode|scale|normali[sz]e|standardi[sz]e|transform|reshape|extract|apply|solve|construct|list"
    "|cluster|classify|simulate|sample|change|modify|update|turn|take|obtain|derive|measure|ask"
    "|present|display|slice|combine|concatenate|identify|retrieve|summari[sz]e|rank|iterate"
    "|multiply|divide|subtract|append|insert|reverse|export|parse"
)
_ORDER = re.compile(
    rf"(?:^[\W\d]*|[.:,;)*] +|\b(?:please|then|now|and|first|next|finally|should|must) )"
    rf"(?:{_VERBS})\b"
    r"|\b(?:exercise|task|question|todo)\b|[?？]\W*$"
    r"|请|计算|求|实现|编写|完成|补全|保存|存入|存到|存为|赋值|定义|创建|训练|统计|绘制|画|练习|任务"
    r"|删除|筛选|添加|划分|排序|转换|找出|构造|生成|拟合",
    re.IGNORECASE | re.MULTILINE,
)
_PLOT = re.compile(r"\b(?:plot|chart|graph|histogram|visuali[sz]e|scatter)|绘|画|可视化|作图", re.I)
_FREE = re.compile(
    r"\b(?:(?:pick|choose|try|use) (?:any|a|your|some|either|one of|between)|of your|you like)\b"
    r"|任[意选]|自[选行己]",
    re.I,
)
_PROVIDED = re.compile(
    r"\b(?:provided?|(?:given|done|written) (?:to|for) you|do not (?:change|modify|edit)|just run"
    r"|run (?:this|the) (?:\w+ )?cell)\b|已(?:提供|给出)|运行|(?:不要|无需|请勿)修改",
    re.I,
)
ANY_ORDER = re.compile(
    r"\b(?:any|no particular|arbitrary) order|order (?:does not|doesn't) matter"
    r"|order is (?:not important|irrelevant|free)"
    r"|顺序(?:不限|任意|无关|不重要)|任意顺序|不(?:要求|考虑)顺序",
    re.I,
)
AN_ORDER = re.compile(
    r"\bsort(?:ed)?\b|\b(?:as|de)scending|creasing order|\b(?:ordered|ranked)\b|alphabetical"
    r"|(?:est|\b(?:most|least) \w+) first|est to \w+est\b|order (?:of|in which).{,20}appear"
    r"|排序|[升降]序|从[大小高低多少]到",
    re.I,
)
_WRITES = re.compile(
    r"(?i)\b(?:write|implement|complete|fill in|define|create|edit|finish|put|your (?:own )?"
    r"(?:function|class|code|module|implementation))\b|编写|实现|补全|完成"
)
_SENTENCE_END = re.compile(r"(?<=[.;?])\s|[。；？\n]")


@dataclass(frozen=True)
class Task:
    text: str = ""

    @property
    def names(self) -> set[str]:
        """The words that it sets off as code, without a function's parameters."""
        spans = (re.sub(r"(?<=\w)\(.*\)", "", "".join(s)) for s in _CODE_SPAN.findall(self.text))
        return set(re.findall(r"\w+", " ".join(spans)))

    @property
    def asks(self) -> bool:
        return bool(_ORDER.search(self.text))

    @property
    def asks_for_plot(self) -> bool:
        return self.asks and bool(_PLOT.search(self.text))

    @property
    def provides(self) -> bool:
        """It says that the code below is ready to run."""
        return not self.asks and bool(_PROVIDED.search(self.text))

    @property
    def orders(self) -> "Task":
        """Its sentences that tell the student to make something."""
        own = (Task(text) for text in _SENTENCE_END.split(self.text) if not _PROVIDED.search(text))
        return Task("\n".join(task.text for task in own if task.asks))

    @property
    def orders_for_code(self) -> "Task":
        return Task("\n".join(filter(_WRITES.search, _SENTENCE_END.split(self.text))))

    def says(self, phrase: re.Pattern[str], name: str, names: set[str]) -> bool:
        """Whether it has the phrase nearer to `name` than to any other of the `names`."""
        spans = [
            (span, names & Task(span[0]).names)
            for span in _CODE_SPAN.finditer(self.text)
            if names & Task(span[0]).names
        ]

        def distance(found: re.Match[str], span: re.Match[str]) -> tuple[int, int]:
            between = self.text[min(found.end(), span.end()) : max(found.start(), span.start())]
            return len(_SENTENCE_END.findall(between)), len(between)

        return any(
            not spans or name in min(spans, key=lambda each: distance(found, each[0]))[1]
            for found in phrase.finditer(self.text)
        )

    @property
    def leaves_a_choice(self) -> bool:
        return bool(_FREE.search(self.text))


def tasks_in(notebook: Notebook) -> Iterator[tuple[int, Task, bool]]:
    """Each code cell's number, the latest text before it, and whether it is the first below."""
    text, after_code = "", False
    for cell in notebook.cells:
        if not cell.source.strip():
            continue
        if cell.kind == "code":
            yield cell.number, Task(text), not after_code
        else:
            text = cell.source if after_code else f"{text}\n{cell.source}"
        after_code = cell.kind == "code"
