"""TeX as Jupyter accepts it, turned into MathML, which a browser shows without any script."""

import re
import secrets
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from html import escape, unescape
from itertools import pairwise
from string import ascii_lowercase
from xml.etree.ElementTree import Element, SubElement, tostring

_FORMULA_CHARS = 2_000
# A macro can make a short formula expand without limit.
_MACRO = re.compile(r"\\(?:def|(?:re)?new(?:command|environment))")
_FORMULA = re.compile(
    r"```.*?(?:```|$)|`[^`\n]*+`|\\\$"
    rf"|\$\$(?P<block>.{{1,{_FORMULA_CHARS}}}?)\$\$"
    # A formula within a line ends with its paragraph, and "$5 or $6" holds none. What `Math` shows
    # begins with \displaystyle, and may hold blank lines.
    r"|\$(?P<inline>(?P<shown>\\displaystyle)?(?:\\text\{[^{}\n]{0,200}\}|\\.|[^$\\\n`]"
    r"|\n(?(shown)|(?![ >]*\n)))++)\$(?!\d)"
    # Two words in a row, before any sign of TeX, are prose between escaped brackets.
    r"|\\\\?\((?![^\\=^_{]{0,200}?[^\W\d_]{2} [^\W\d_]{2})"
    rf"(?P<round>(?:(?!\n[ >]*\n|\\\().){{1,{_FORMULA_CHARS}}}?)\\\\?\)"
    # With no sign of TeX in it, "\[1\]" is a pair of escaped brackets.
    rf"|\\\\?\[(?=[^\]]{{0,200}}?(?:[=^]|\\[a-z]))(?P<square>.{{1,{_FORMULA_CHARS}}}?)\\\\?\]"
    rf"|(?P<bare>\\begin\{{(?P<name>\w+\*?)\}}.{{0,{_FORMULA_CHARS}}}?\\end\{{(?P=name)\}})",
    re.DOTALL,
)
_DISPLAYS = {
    "inline": "inline",
    "round": "inline",
    "block": "block",
    "square": "block",
    "bare": "block",
}
"""How the formula in each group of that pattern is set."""
# Letters alone pass through Markdown unchanged, and a student cannot guess these.
_MARK = "".join(secrets.choice(ascii_lowercase) for _ in range(16))
_STAND_IN = re.compile(rf"{_MARK}(\d+){_MARK}")
_STAND_IN_OR_LITERAL = re.compile(rf"(<code[^<>]*+>[^<]*+|<[^<>]*+>)|{_MARK}(\d+){_MARK}")
_RESPELLINGS = {
    r"(\\(?:begin|end))\{(?:aligned(?:at)?|alignat|flalign)\*?\}(?:\[[tcb]\])?(?:\{\d\})?": (
        r"\1{align*}"
    ),
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{array}",
    r"\\\\\[ *-?[\d.]+ *[a-z]{2} *\]": r"\\\\",
    r"(?<=\d)%": r"\\%",  # A percentage, and no comment that hides the rest of the line.
    r"\\label\{[^{}]*\}": "",
    r"\\tag(?![a-z])": r"\\qquad\\tag",
    r"\\arg(?![a-z])": r"\\operatorname{arg}",
    r"\\[lr]vert(?![a-z])": "|",
    r"\\[lr]Vert(?![a-z])": r"\\|",
    r"\\text(?=\{[^{}\\]*\$)": r"\\hbox",
}
"""What the converter would show as typed or get wrong, and the same in TeX that it knows."""
_NOT = "\N{BIG SOLIDUS}"


def with_formulas(source: str, render: Callable[[str], str]) -> str:
    """Renders Markdown as Jupyter does: with the formulas taken out first, and put back after.

    So they work inside HTML too, and no blank line, `*` or `-` in one is read as Markdown.
    """
    formulas: list[re.Match[str]] = []

    def taken_out(found: re.Match[str]) -> str:
        if found.lastgroup is None:
            return found[0]
        formulas.append(found)
        return f"{_MARK}{len(formulas) - 1}{_MARK}"

    def put_back(place: re.Match[str]) -> str:
        if place[1]:  # In code or in a tag, dollars are just dollars.
            return _STAND_IN.sub(lambda inner: escape(formulas[int(inner[1])][0]), place[1])
        found = formulas[int(place[2])]
        group = next(group for group in _DISPLAYS if found[group])
        tex = found[group]
        if source[source.rfind("\n", 0, found.start()) + 1 :].lstrip(" ").startswith(">"):
            tex = re.sub(r"\n[> ]*", "\n", tex)  # Each line of a quotation begins with its sign.
        return _mathml(tex, _DISPLAYS[group])

    return _STAND_IN_OR_LITERAL.sub(put_back, render(_FORMULA.sub(taken_out, source)))


def _mathml(tex: str, display: str) -> str:
    from latex2mathml.converter import convert_to_element

    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > _FORMULA_CHARS or _MACRO.search(tex):
        return as_typed
    for pattern, known in _RESPELLINGS.items():
        tex = re.sub(pattern, known, tex)
    try:
        math = convert_to_element(tex, display=display)
        # The converter writes MathML 3. Browsers know only its core, and pass over the rest.
        for element in reversed(list(math.iter())):
            _spell_out(element)
            _strike_negated(element)
            _stack_lines(element)
        return tostring(math, encoding="unicode", short_empty_elements=False)
    except Exception:  # The library's errors for bad TeX share no narrower base.
        return as_typed


def _spell_out(element: Element) -> None:
    """The converter leaves character references, TeX's escapes and the font to the reader."""
    text = unescape(element.text or "")
    if element.tag == "mtext":
        text = re.sub(r"\\([%$&#_{}])", r"\1", text)
    elif element.tag == "mi" and re.fullmatch(r"[A-Za-z]{2,}", text):
        element.tag = "mo"  # A function's name, which needs room: "log y" and not "logy".
    if (font := element.get("mathvariant", "normal")) != "normal":
        text = "".join(_in_font(letter, font) for letter in text)
    element.text = text


def _in_font(letter: str, font: str) -> str:
    """Unicode has each font's letters: most in one block, and the oldest outside it."""
    name = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    for block in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{block}{font.replace('bold-', 'bold ')} {name}")
    return letter


def _strike_negated(row: Element) -> None:
    for slash, sign in pairwise(list(row)):
        if slash.tag == "mpadded" and slash.findtext("mtext") == _NOT and sign.text:
            row.remove(slash)
            sign.text = unicodedata.normalize(
                "NFC", sign.text + "\N{COMBINING LONG SOLIDUS OVERLAY}"
            )


def _stack_lines(row: Element) -> None:
    if row.find("mspace[@linebreak='newline']") is None:
        return
    table = Element("mtable", displaystyle="true")
    line = SubElement(SubElement(table, "mtr"), "mtd")
    for child in row:
        if child.get("linebreak") == "newline":
            line = SubElement(SubElement(table, "mtr"), "mtd")
        else:
            line.append(child)
    row[:] = [table]
