"""TeX as Jupyter accepts it, turned into MathML, which a browser shows without any script."""

import re
import secrets
from collections.abc import Callable
from html import escape
from string import ascii_lowercase

_FORMULA_CHARS = 2_000
# A macro can make a short formula expand without limit.
_MACRO = re.compile(r"\\(?:def|(?:re)?new(?:command|environment))")
_FORMULA = re.compile(
    r"```.*?(?:```|$)|`[^`\n]*+`|\\\$"
    rf"|\$\$(?P<block>.{{1,{_FORMULA_CHARS}}}?)\$\$"
    # A formula within a line ends with its paragraph, and "$5 or $6" holds none.
    r"|\$(?P<inline>(?:\\.|[^$\\\n`]|\n(?![ >]*\n))++)\$(?!\d)"
    rf"|(?P<bare>\\begin\{{(?P<name>\w+\*?)\}}.{{0,{_FORMULA_CHARS}}}?\\end\{{(?P=name)\}})",
    re.DOTALL,
)
# Letters alone pass through Markdown unchanged, and a student cannot guess these.
_MARK = "".join(secrets.choice(ascii_lowercase) for _ in range(16))
_STAND_IN = re.compile(rf"{_MARK}(\d+){_MARK}")
_STAND_IN_OR_LITERAL = re.compile(rf"(<code[^<>]*+>[^<]*+|<[^<>]*+>)|{_MARK}(\d+){_MARK}")
# The converter knows few environments, so the others borrow the one that is laid out alike.
_ALIGNED = re.compile(
    r"(\\(?:begin|end))\{(?:aligned(?:at)?|alignat|flalign|eqnarray)\*?\}(?:\{\d\})?"
)
_CENTRED = re.compile(r"(\\(?:begin|end))\{(?:gather(?:ed)?|multline)\*?\}")


def with_formulas(source: str, render: Callable[[str], str]) -> str:
    """Renders Markdown as Jupyter does: with the formulas taken out first, and put back after.

    So they work inside HTML too, and no blank line, `*` or `-` in one is read as Markdown.
    """
    formulas: list[re.Match[str]] = []

    def taken_out(found: re.Match[str]) -> str:
        if not (found["block"] or found["inline"] or found["bare"]):
            return found[0]
        formulas.append(found)
        return f"{_MARK}{len(formulas) - 1}{_MARK}"

    def put_back(place: re.Match[str]) -> str:
        if place[1]:  # In code or in a tag, dollars are just dollars.
            return _STAND_IN.sub(lambda inner: escape(formulas[int(inner[1])][0]), place[1])
        found = formulas[int(place[2])]
        tex = re.sub(r"\n[> ]*", " ", found["block"] or found["inline"] or found["bare"])
        return _mathml(tex, "inline" if found["inline"] else "block")

    return _STAND_IN_OR_LITERAL.sub(put_back, render(_FORMULA.sub(taken_out, source)))


def _mathml(tex: str, display: str) -> str:
    from latex2mathml.converter import convert

    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > _FORMULA_CHARS or _MACRO.search(tex):
        return as_typed
    tex = _CENTRED.sub(r"\1{matrix}", _ALIGNED.sub(r"\1{align*}", tex))
    tex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", tex)
    if "\\\\" in tex and "\\begin" not in tex and "\\substack" not in tex:
        tex = f"\\begin{{matrix}}{tex}\\end{{matrix}}"
    try:
        return convert(tex, display=display)
    except Exception:  # The library's errors for bad TeX share no narrower base.
        return as_typed
