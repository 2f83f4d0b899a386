"""TeX as Jupyter accepts it, turned into MathML, which a browser shows without any script."""

import re
from html import escape
from typing import Any

_FORMULA_CHARS = 2_000
# A macro can make a short formula expand without limit.
_MACRO = re.compile(r"\\(?:def|(?:re)?new(?:command|environment))")
_DISPLAYED = re.compile(
    r"(?P<kept>```.*?(?:```|$)|`[^`\n]*+`|(?<!\$)\$[^$\n]++\$(?!\$))"
    rf"|\$\$(?P<dollars>.{{1,{_FORMULA_CHARS}}}?)\$\$"
    rf"|(?P<bare>\\begin\{{(?P<name>\w+\*?)\}}.{{0,{_FORMULA_CHARS}}}?\\end\{{(?P=name)\}})",
    re.DOTALL,
)
# The converter knows few environments, so the others borrow the one that is laid out alike.
_ALIGNED = re.compile(
    r"(\\(?:begin|end))\{(?:aligned(?:at)?|alignat|flalign|eqnarray)\*?\}(?:\{\d\})?"
)
_CENTRED = re.compile(r"(\\(?:begin|end))\{(?:gather(?:ed)?|multline)\*?\}")


def on_single_lines(markdown: str) -> str:
    """Jupyter finds displayed formulas before it reads the Markdown, so no blank line ends one."""

    def joined(found: re.Match[str]) -> str:
        tex = found["dollars"] or found["bare"]
        return "$$" + re.sub(r"\n[> ]*", " ", tex) + "$$" if tex else found["kept"]

    return _DISPLAYED.sub(joined, markdown)


def mathml(tex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert

    as_typed = f"<code>{escape(tex)}</code>"
    if len(tex) > _FORMULA_CHARS or _MACRO.search(tex):
        return as_typed
    tex = _CENTRED.sub(r"\1{matrix}", _ALIGNED.sub(r"\1{align*}", tex))
    if "\\\\" in tex and "\\begin" not in tex and "\\substack" not in tex:
        tex = f"\\begin{{matrix}}{tex}\\end{{matrix}}"
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The library's errors for bad TeX share no narrower base.
        return as_typed
