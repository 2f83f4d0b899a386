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
    r"\b(?:(?:pick|choose|try|use) (?:any|a|your|some)|of your|you like)\b|任[意选]|自[选行己]",
    re.I,
)


@dataclass(frozen=True)
class Task:
    text: str = ""

    @property
    def names(self) -> set[str]:
        """The words that it sets off as code."""
        return set(re.findall(r"\w+", " ".join(map("".join, _CODE_SPAN.findall(self.text)))))

    @property
    def asks(self) -> bool:
        return bool(_ORDER.search(self.text))

    @property
    def asks_for_plot(self) -> bool:
        return self.asks and bool(_PLOT.search(self.text))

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
