"""The Jinja environment that all pages share.

A page extends `base.html` and may import the macros of `parts.html`. It can use `t(key, **args)`
for catalogue text, `asset(name)` for a file of `static/`, and the filters `prose` (text in which
backticks mark code), `headline`, `number`, `clip`, `marked` and `report_url`.
"""

import base64
import hashlib
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.messages import Language
from autograder.render import advice, charts, lines, report_name
from autograder.render.wording import SIGNS, clip, headline, marked, number, say, spans

_HERE = Path(__file__).parent


def render(template: str, language: Language, **context: object) -> str:
    return environment(language).get_template(template).render(context)


@cache
def environment(language: Language, *more_templates: Path) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader([*more_templates, _HERE / "templates"]),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals.update(
        language=language,
        t=partial(say, language),
        asset=_asset,
        script_hash=_script_hash,
        signs=SIGNS,
        advice=advice,
        charts=charts,
        lines=lines,
    )
    jinja.filters.update(
        prose=_prose,
        headline=headline,
        number=number,
        clip=clip,
        marked=marked,
        report_url=_report_url,
    )
    return jinja


@cache
def _asset(name: str) -> Markup:
    return Markup((_HERE / "static" / name).read_text("utf-8"))


def _script_hash(name: str) -> str:
    """What a content security policy must list for that script to run inline."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()}'"


def _prose(text: str) -> Markup:
    return Markup(
        "".join(f"<code>{escape(s)}</code>" if is_code else escape(s) for s, is_code in spans(text))
    )


def _report_url(student: str) -> str:
    return f"students/{quote(report_name(student))}"
