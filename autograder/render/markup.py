"""Students' code, Markdown and HTML, as fragments that can do nothing but be read.

Whatever a student wrote leaves through `escape` or `sanitised`. No class, id or style survives, so
it cannot borrow the look of the report. A class repeats its starter, hence the caches.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from autograder.render.maths import with_formulas

_HIGHLIGHT_CHARS = 2_000
_CLEAN_CHARS = 400_000
_TAGS = 10_000
# An HTML parser reopens each unclosed formatting tag in every later block.
_REOPENED_TAGS = 200_000
_FORMATTING_TAG = re.compile(r"<(?:[abisu]|big|code|em|font|nobr|small|strike|strong|tt)\b")
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml)[;,]")

_HTML_TAGS = """a b blockquote br caption code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i
img ins kbd li mark ol p pre s small span strong sub summary sup table tbody td tfoot th thead tr u
ul"""
_MATH_TAGS = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts
mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_LAYOUT_TAGS = "abbr big center cite col colgroup figcaption figure font section strike style tt"
"""Students use these in Markdown for its looks, which the report leaves out."""
_KNOWN_TAGS = "|".join(f"{_HTML_TAGS} {_MATH_TAGS} {_LAYOUT_TAGS}".split())
_NO_TAG = re.compile(rf"<(?!!--|/?(?:{_KNOWN_TAGS})(?: open)?\s*(?:/?>|\s[\w-]+\s*=))", re.I)
_ATTRIBUTES = {
    "a": {"href"},
    "img": {"src"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "math": {"display"},
    "menclose": {"notation"},
    "mfrac": {"linethickness"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form", "accent", "movablelimits"},
    "mover": {"accent"},
    "mspace": {"width"},
    "mstyle": {"displaystyle"},
    "mtable": {"displaystyle"},
    "mtd": {"columnalign"},
}
_TOKEN_CLASSES = (
    (Comment, "c"),
    (String, "s"),
    (Number, "m"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Name.Builtin, "f"),
)
_LEXER = PythonLexer()


def code_lines(source: str) -> list[str]:
    return [
        line
        for piece in _pieces(source)
        for line in (
            _highlighted(piece) if len(piece) <= _HIGHLIGHT_CHARS else escape(piece).split("\n")
        )
    ]


def _pieces(source: str) -> Iterator[str]:
    """Single lines, but for triple-quoted text: lines repeat across a class where cells do not."""
    lines: list[str] = []
    quotes = 0
    for line in source.split("\n"):
        lines.append(line)
        quotes += line.count('"""') + line.count("'''")
        if quotes % 2 == 0:
            yield "\n".join(lines)
            lines = []
    if lines:
        yield "\n".join(lines)


@lru_cache(maxsize=4096)
def _highlighted(piece: str) -> tuple[str, ...]:
    html = []
    for _, token, text in _LEXER.get_tokens_unprocessed(piece + "\n"):
        name = _token_class(token)
        lines = escape(text, quote=False).split("\n")
        html.append("\n".join(f'<i class="{name}">{s}</i>' if name and s else s for s in lines))
    return tuple("".join(html).split("\n")[:-1])


@cache
def _token_class(token: Any) -> str:
    return next((name for family, name in _TOKEN_CLASSES if token in family), "")


@lru_cache(maxsize=256)
def markdown(source: str) -> str | None:
    return sanitised(with_formulas(source, _MARKDOWN.render), typed=source)


def sanitised(html: str, typed: str | None = None) -> str | None:
    """None where it would cost too much to parse. `typed` is the Markdown that it came from."""
    tags = html.count("<") - html.count("</")
    by_hand = (typed or html).lower()
    # An address is copied each time that its link is reopened, so it weighs as much as many tags.
    formatting = len(_FORMATTING_TAG.findall(by_hand)) + 50 * by_hand.count("href")
    if len(html) > _CLEAN_CHARS or tags > _TAGS or tags * formatting > _REOPENED_TAGS:
        return None
    clean = _CLEANER.clean(html)
    if len(clean) > _CLEAN_CHARS:
        return None
    # The report's own headings are the first two levels.
    return re.sub(r"<(/?)h([1-6])>", lambda h: f"<{h[1]}h{min(int(h[2]) + 2, 6)}>", clean)


def _attribute(_tag: str, name: str, value: str) -> str | None:
    # The result is searched for tags afterwards, so no value may look like one.
    value = value.replace("<", "%3C").replace(">", "%3E")
    if name == "src":
        return value if _INLINE_IMAGE.match(value) else None
    if name == "href" and not value.startswith(("http://", "https://")):
        return None
    return value if len(value) <= 500 else None


def _typed_html(_renderer: object, tokens: Sequence[Token], place: int, *_: object) -> str:
    """What only looks like a tag, as in "List<int>" or "a<b and c>d", stays text."""
    return _NO_TAG.sub("&lt;", tokens[place].content)


_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_MARKDOWN.add_render_rule("html_inline", _typed_html)
_MARKDOWN.add_render_rule("html_block", _typed_html)
# The parser compiles its rules on first use, which is not safe from two threads at once.
_MARKDOWN.render("*a*")
_CLEANER = nh3.Cleaner(
    tags={*_HTML_TAGS.split(), *_MATH_TAGS.split()},
    clean_content_tags={"audio", "iframe", "script", "style", "svg", "title", "video"},
    attributes=_ATTRIBUTES | {"*": set()},
    attribute_filter=_attribute,
    url_schemes={"http", "https", "data"},
)
