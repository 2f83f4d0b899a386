"""A notebook as it ran, within limits on how much of it is shown."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from autograder.messages import Language
from autograder.render import markup
from autograder.render.tables import with_bands
from autograder.render.wording import printable, say
from autograder.results import ShownCell, Transcript
from autograder.runs import Ending, Output

_CELLS = 2_000
_PIECE_CHARS = 20_000
_HTML_CHARS = 200_000
_NOTEBOOK_CHARS = 600_000
_OUTPUTS = 200
_OUTPUT_LINES = 200
PICTURES = {"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml"}
_PASTED_CHARS = 20_000_000
_PASTED_IN_A_CELL = 50
_PASTED = re.compile(
    r"data:image/(?:png|jpe?g|gif|webp|bmp|svg\+xml);base64,"
    # Between quotes or brackets, it may be wrapped over many lines.
    r"""(?:[A-Za-z0-9+/=\r\n]++(?=["')>])|[A-Za-z0-9+/=]++)"""
)
_NEEDS_JUPYTER = re.compile(r"<(?:audio|canvas|iframe|script|svg|video)\b", re.IGNORECASE)
_STAND_IN = "data:image/png;,"
# scikit-learn's diagram is a jumble without its style sheet, but carries a plain form of itself.
_ESTIMATOR_TEXT = re.compile(r'"sk-text-repr-fallback">(<pre>[^<]*</pre>)')


def render_transcript(transcript: Transcript, language: Language) -> str:
    writer = _Writer(language)
    cells = [writer.cell(cell) for cell in transcript.cells[:_CELLS] if cell.source.strip()]
    if (left_out := len(transcript.cells) - _CELLS) > 0:
        cells.append(f'<p class="cut">{say(language, "page-cells-cut", count=left_out)}</p>')
    return "\n".join(cells)


def source_line(notebook: str, cell: int | None, line: int | None) -> str:
    """One line of code, highlighted, out of what `render_transcript` made. Empty if absent."""
    _, _, rest = notebook.partition(f'<section class="cell code" id="cell-{cell}">')
    if not rest:
        _, _, rest = notebook.partition(f'<section class="cell code stopped" id="cell-{cell}">')
    lines = re.findall(r"<span[^>]*>(.*)\n</span>", rest[: rest.find("</pre>")])
    return str(lines[line - 1]).strip() if line and line <= len(lines) else ""


def picture_address(output: Output) -> str:
    data = output.data
    if output.kind == "svg":
        # As an image, an SVG can neither run script nor fetch anything.
        data = base64.b64encode(data.encode(errors="replace")).decode()
    return f"data:{PICTURES[output.kind]};base64,{data}"


def _without_pictures(
    source: str, attached: Sequence[tuple[str, str]] = ()
) -> tuple[str, list[str]]:
    """The text with a short address in place of each picture, and the pictures' own addresses.

    A picture would use up the cell's room, and hide the words after it.
    """
    pictures: list[str] = []

    def stand_in(address: str) -> str:
        pictures.append("".join(address.split()))
        return f"{_STAND_IN}{len(pictures) - 1}"

    source = _PASTED.sub(lambda found: stand_in(found[0]), source)
    for name, address in sorted(attached[:_PASTED_IN_A_CELL], key=lambda pair: -len(pair[0])):
        short = stand_in(address)
        for spelling in (name, quote(name), name.replace(" ", "%20")):
            source = source.replace(f"attachment:{spelling}", short)
    return source, pictures


@dataclass
class _Writer:
    language: Language
    room_chars: int = _NOTEBOOK_CHARS
    pasted_room_chars: int = _PASTED_CHARS

    def cell(self, cell: ShownCell) -> str:
        if cell.kind == "code":
            body = self._code(cell) + "".join(map(self._output, cell.outputs[:_OUTPUTS]))
            body += self._cut_notice() if len(cell.outputs) > _OUTPUTS else ""
        elif cell.kind == "markdown":
            body = self._markdown(cell.source, cell.pictures)
        else:
            body = self._text(cell.source, "raw")
        classes = f"cell {cell.kind}"
        if cell.ending is not Ending.OK:
            classes += " stopped"
            key = f"page-ending-{cell.ending}"
            ending = say(self.language, key, line=str(cell.error_line or "none"))
            body += f'<p class="ending">{ending}</p>'
        label = say(self.language, "page-cell", number=str(cell.number))
        return (
            f'<section class="{classes}" id="cell-{cell.number}">'
            f'<a class="number" href="#cell-{cell.number}" aria-label="{label}">{cell.number}</a>'
            f'<div class="content">{body}</div></section>'
        )

    def _code(self, cell: ShownCell) -> str:
        source, cut = self._take(cell.source.rstrip())
        lines = "".join(
            f'<span class="failing">{line}\n</span>'
            if place == cell.error_line
            else f"<span>{line}\n</span>"
            for place, line in enumerate(markup.code_lines(source), 1)
        )
        return f'<pre class="source">{lines}</pre>{cut}'

    def _output(self, output: Output) -> str:
        if output.kind in PICTURES:
            address = escape(picture_address(output))
            return f'<img class="figure" alt="{say(self.language, "page-figure")}" src="{address}">'
        if output.kind == "markdown":
            return self._markdown(output.data)
        if output.kind == "html":
            return self._html(output.data)
        return self._text(output.data, output.kind)

    def _markdown(self, source: str, attached: Sequence[tuple[str, str]] = ()) -> str:
        source, pictures = _without_pictures(source, attached)
        source, cut = self._take(source)
        html = self._rich(markup.markdown(source), "rich", pictures)
        return (html or self._text(source, "raw")) + cut

    def _pasted(self, address: str) -> str:
        if len(address) > self.pasted_room_chars or not _PASTED.fullmatch(address):
            return self._no_picture()
        self.pasted_room_chars -= len(address)
        return f'<img alt="{say(self.language, "page-pasted")}" src="{address}">'

    def _no_picture(self) -> str:
        return f"<small>{say(self.language, 'page-image-omitted')}</small>"

    def _html(self, source: str) -> str:
        if estimator := _ESTIMATOR_TEXT.search(source):
            source = estimator[1]
        source, pictures = _without_pictures(source)
        source, cut = self._take(source, _HTML_CHARS)
        html = self._rich(markup.sanitised(source), "rich output", pictures)
        if _NEEDS_JUPYTER.search(source):
            cut += f'<p class="cut">{say(self.language, "page-needs-jupyter")}</p>'
        return html + cut if html else self._cut_notice()

    def _rich(self, html: str | None, classes: str, pictures: Sequence[str]) -> str:
        # Markdown can grow manyfold, and that work counts too, even when it came to nothing.
        cost = _HTML_CHARS // 2 if html is None else len(html) // 4
        self.room_chars = max(0, self.room_chars - cost)
        if html is None:
            return ""
        html = re.sub(
            rf'<img src="{_STAND_IN}(\d{{1,9}})">',
            lambda found: self._pasted("".join(pictures[int(found[1]) : int(found[1]) + 1])),
            with_bands(html).replace("<img>", self._no_picture()),
        )
        return f'<div class="{classes}">{html}</div>'

    def _text(self, text: str, kind: str) -> str:
        # The end of a long log or traceback says most, so the middle goes.
        if len(text) > _PIECE_CHARS:
            text = f"{text[: _PIECE_CHARS // 3]}\n⋯\n{text[-_PIECE_CHARS // 3 :]}"
        # A progress bar redraws its line after each carriage return.
        lines = [line.rstrip("\r").rpartition("\r")[2] for line in text.rstrip().split("\n")]
        if len(lines) > _OUTPUT_LINES:
            lines[_OUTPUT_LINES // 2 : -_OUTPUT_LINES // 2] = ["⋯"]
        text, cut = self._take("\n".join(lines))
        # Lines of one length are a table, which print shrinks to fit before it wraps them.
        widths = [len(line) for line in lines]
        fit = f' style="--chars:{max(widths)}"' if widths.count(max(widths)) > 1 else ""
        return f'<pre class="output {kind}"{fit}>\n{escape(text, quote=False)}</pre>{cut}'

    def _take(self, text: str, limit: int = _PIECE_CHARS) -> tuple[str, str]:
        """As much of the text as there is room for, and a notice if that is not all."""
        shown = text[: min(limit, self.room_chars)]
        self.room_chars -= len(shown)
        return printable(shown), self._cut_notice() if len(shown) < len(text) else ""

    def _cut_notice(self) -> str:
        return f'<p class="cut">{say(self.language, "page-cut")}</p>'
