"""Serves a site for as long as a `with` block lasts."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from autograder.desk.listener import listen, running
from autograder.serve import limits
from autograder.serve.address import Address
from autograder.serve.app import create_app
from autograder.serve.gate import body_limit_mb
from autograder.serve.site import Site


@contextmanager
def serving(site: Site, address: Address) -> Iterator[str]:
    """Gives the site's address, without a closing slash."""
    with listen(address.host, address.port) as listener, site.running():
        app = create_app(site, address)
        settings: dict[str, Any] = {
            "threads": 8,
            "connection_limit": 800,
            "channel_timeout": 60,
            "max_request_body_size": limits.FORM_MB * limits.MB,
        }
        if address.is_https:
            settings["url_scheme"] = "https"
        with running(app, listener, _channel_for(app), **settings):
            yield address.base_url(listener.getsockname()[1])


def _channel_for(app: Flask) -> type[HTTPChannel]:
    """Waitress stores a whole body before the application sees it, and has one limit for all.

    Strangers must not fill the disk, so the limit is low, and is raised on sight of a cookie.
    """

    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.chunked or self.content_length >= self.adj.max_request_body_size:
                most_mb = body_limit_mb(app, self.headers.get("COOKIE", ""))
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = most_mb * limits.MB

    return type("Channel", (HTTPChannel,), {"parser_class": Parser})
