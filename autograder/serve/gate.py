"""Who may reach which pages, how often, and with how large a request."""

import hashlib
from dataclasses import dataclass

from flask import Flask, abort, request
from flask.sessions import SecureCookieSessionInterface
from flask_limiter import Limiter
from flask_login import LoginManager, UserMixin
from flask_wtf.csrf import CSRFProtect
from itsdangerous import BadSignature
from werkzeug.http import parse_cookie

from autograder.serve import limits
from autograder.serve.address import Address
from autograder.serve.context import me, visitor
from autograder.serve.people import STAFF_SESSION_LASTS, Member, Role
from autograder.serve.site import Site

_STAFF = (Role.TEACHER, Role.ASSISTANT)
_OPEN = ("door", None)
_ROLES: dict[str | None, tuple[Role, ...]] = {
    "student": (Role.STUDENT,),
    "staff": _STAFF,
    "desk": _STAFF,
    "authoring": (Role.TEACHER,),
    "grades": (Role.TEACHER,),
    "members": (Role.TEACHER,),
}
"""By blueprint. One that is in neither table is closed to everybody."""
_LARGE_MB = {
    "student.upload": limits.STUDENT_UPLOAD_MB,
    "authoring.draft": limits.TEACHER_UPLOAD_MB,
    "grades.bring": limits.TEACHER_UPLOAD_MB,
    "authoring.replace_starter": limits.STUDENT_UPLOAD_MB,
    "grades.fill": limits.STUDENT_UPLOAD_MB,
    "members.roster": limits.STUDENT_UPLOAD_MB,
}
ROLE_KEY = "role"


@dataclass(eq=False)
class Visit(UserMixin):  # type: ignore[misc]
    member: Member
    id: str
    """The session's key, which Flask-Login keeps in the cookie."""


def guard(app: Flask, site: Site, address: Address) -> None:
    # Browsers send a host's cookies to all of its ports, and so to another course's site.
    cookie = f"autograder-{hashlib.sha256(site.database.secret.encode()).hexdigest()[:8]}"
    app.config.update(
        SECRET_KEY=site.database.secret,
        SESSION_COOKIE_NAME=f"__Host-{cookie}" if address.is_https else cookie,
        SESSION_COOKIE_SECURE=address.is_https,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=STAFF_SESSION_LASTS,
        TRUSTED_HOSTS=address.names,
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,  # It wants a Referer, which our pages never send.
    )
    logins = LoginManager(app)
    logins.session_protection = None  # A phone changes its address on the way to class.
    logins.user_loader(lambda key: (found := site.people.in_session(key)) and Visit(found, key))

    @app.before_request
    def admit() -> None:
        request.max_content_length = largest_mb() * limits.MB
        if request.blueprint not in _OPEN and me().role not in _ROLES.get(request.blueprint, ()):
            abort(403)

    # A whole school may share one address, so rates are counted by person.
    limiter = app.extensions["rates"] = Limiter(
        lambda: str(me().id),
        storage_uri="memory://",
        strategy="moving-window",
        application_limits=[limits.REQUEST_RATE],
        application_limits_exempt_when=lambda: visitor() is None,
    )
    limiter.init_app(app)
    CSRFProtect(app)


def rates(app: Flask) -> Limiter:
    limiter: Limiter = app.extensions["rates"]
    return limiter


def largest_mb() -> int:
    return _LARGE_MB.get(request.endpoint or "", limits.FORM_MB)


def body_limit_mb(app: Flask, cookies: str) -> int:
    """By the cookie's signature alone, which is quick. Whether it still admits is asked later."""
    signer = SecureCookieSessionInterface().get_signing_serializer(app)
    assert signer
    try:
        signed = signer.loads(parse_cookie(cookies)[app.config["SESSION_COOKIE_NAME"]])
    except (KeyError, BadSignature):
        return limits.FORM_MB
    # A little too much from a student still reaches the page, which can refuse it in words.
    by_role = {Role.TEACHER: limits.TEACHER_UPLOAD_MB, Role.STUDENT: 2 * limits.STUDENT_UPLOAD_MB}
    return by_role.get(signed.get(ROLE_KEY), limits.FORM_MB)
