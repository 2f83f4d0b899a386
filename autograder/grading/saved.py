"""Whether a cell's saved output contradicts what its code prints here.

Another version of a library shows more rows, wraps a table elsewhere or adds a warning. So only
lines that both outputs have, apart from their numbers, are compared.
"""

import html
import re
from collections.abc import Iterable

from autograder.notebook import Cell
from autograder.runs import Output

_NUMBER = re.compile(r"(?<![\w.])-?\d{1,15}(?:\.(\d{1,17}))?(?![\w.])")
_ROW_LABEL = re.compile(r"\d+ (?=.)")
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_STYLE_OR_TAG = re.compile(r"<style[^<]*</style>|<[^<>]*>")
_TIMED = re.compile(r"%time|time\(\)|perf_counter|tqdm|pip |version")
_MAX_CHARS = 20_000
_MAX_OUTPUTS = 50
_RTOL = 1e-3


def differs(cell: Cell, outputs: tuple[Output, ...]) -> bool:
    if not cell.saved_text or _TIMED.search(cell.source):
        return False
    text = "\n".join(map(_text, outputs[:_MAX_OUTPUTS]))[:_MAX_CHARS]
    printed = _numbers_by_line(text.splitlines())
    found = []
    # The last line may have been cut short when the notebook was read.
    for line, numbers in _numbers_by_line(cell.saved_text.split("\n")[:-1]).items():
        if ours := {float(match[0]) for match in printed.get(line, ())}:
            for saved in (match for match in numbers if len(match[1] or "") >= 2):
                slack = max(10.0 ** -len(saved[1]), _RTOL * abs(float(saved[0])))
                found.append(any(abs(float(saved[0]) - number) <= slack for number in ours))
    return 2 * sum(found) < len(found)


def _text(output: Output) -> str:
    data = output.data[:_MAX_CHARS]
    if output.kind == "html":
        rows = data.replace("\n", " ").replace("</tr>", "\n")
        return html.unescape(_STYLE_OR_TAG.sub(" ", rows))
    return data if output.kind in ("stdout", "text") else ""


def _numbers_by_line(lines: Iterable[str]) -> dict[str, list[re.Match[str]]]:
    """By what a line says besides its numbers. A row of a table keeps its label."""
    found: dict[str, list[re.Match[str]]] = {}
    for raw in lines:
        line = " ".join(_NUMPY_SCALAR.sub(r"\1", raw).split())
        start = label.end() if (label := _ROW_LABEL.match(line)) else 0
        words = line[:start] + _NUMBER.sub("#", line[start:])
        found.setdefault(words, []).extend(_NUMBER.finditer(line, start))
    return found
