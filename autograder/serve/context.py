"""What every page needs to know of the request: the site, the visitor, and their language."""

from datetime import datetime
from pathlib import Path

from flask import abort, current_app, flash, get_flashed_messages, request, session, url_for
from flask_login import current_user
from flask_wtf.csrf import generate_csrf
from markupsafe import Markup

from autograder.desk.classroom import ref_of
from autograder.errors import UserError
from autograder.messages import Language, Message
from autograder.render.environment import environment
from autograder.serve import limits
from autograder.serve.address import Address
from autograder.serve.course import rubric_in
from autograder.serve.people import Member
from autograder.serve.site import Site

_TEMPLATES = Path(__file__).parent / "templates", Path(__file__).parents[1] / "desk" / "templates"
_LANGUAGES: dict[str | None, Language] = {"en": "en", "zh": "zh"}


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def visitor() -> Member | None:
    return current_user.member if current_user.is_authenticated else None


def me() -> Member:
    return visitor() or abort(401)


def language() -> Language:
    """The one last chosen, else the browser's, else the site's."""
    if (asked := request.args.get("lang")) in _LANGUAGES:
        session["language"] = asked
    preferred = (name.partition("-")[0].lower() for name, _ in request.accept_languages)
    choices = (session.get("language"), *preferred)
    return next((_LANGUAGES[name] for name in choices if name in _LANGUAGES), site().language)


def form_language() -> Language:
    """The one that a form names. Another tab may have changed the page's since it was shown."""
    return _LANGUAGES.get(request.form.get("language"), language())


def say(key: str, **arguments: object) -> None:
    """Shows a message at the top of the next page."""
    flash(Message(key, **arguments).text(language()))


def link_to(key: str) -> str:
    """The key follows a `#`, which browsers never send: no server or proxy can log it."""
    return f"{base_url()}{url_for('door.link')}#{key}"


def base_url() -> str:
    address: Address = current_app.extensions["address"]
    return address.url or request.host_url.removesuffix("/")


def known(name: str) -> str:
    """Only the name of one of the course's assignments may become part of a path."""
    return name if name in site().course.names() else abort(404)


def title_in(folder: Path, name: str) -> str:
    rubric = rubric_in(folder)
    return (rubric.title.text(language()) if rubric else "") or name


def typed(field: str, most_chars: int = limits.TEXT_CHARS) -> str:
    text = request.form.get(field, "").replace("\r\n", "\n").strip()
    if not 0 < len(text) <= most_chars:
        raise UserError(Message("serve-text-length", most=str(most_chars)))
    return text


def page(template: str, **context: object) -> str:
    return (
        environment(language(), *_TEMPLATES)
        .get_template(f"{template}.html")
        .render(
            context,
            me=visitor(),
            url=url_for,
            csrf_token=generate_csrf,
            said=get_flashed_messages(),
            limits=limits,
            when=_when,
            ref_of=ref_of,
        )
    )


def _when(time: datetime) -> Markup:
    """The page's script writes it again in the reader's own time zone."""
    return Markup('<time datetime="{}">{}</time>').format(
        time.astimezone().isoformat(), f"{time.astimezone():%Y-%m-%d %H:%M:%S %z}"
    )
