"""Serves the review page on loopback for as long as a `with` block lasts."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from autograder.desk.app import create_app
from autograder.desk.listener import listen, running
from autograder.desk.state import Desk
from autograder.errors import UserError
from autograder.messages import Message
from autograder.store import current_results

HOST = "127.0.0.1"


@contextmanager
def serving(desk: Desk, port: int = 0, author: str = "") -> Iterator[str]:
    """Gives the page's address. On the way out, brings the folder's files up to date."""
    token = secrets.token_urlsafe(24)
    app = create_app(desk, token, author)
    with listen(HOST, port) as listener, running(app, listener, max_request_body_size=2**20):
        desk.publisher.start()
        try:
            yield f"http://{HOST}:{listener.getsockname()[1]}/{token}/"
        finally:
            desk.publisher.stop()
    try:
        current_results(desk.layout.root, wait_s=5)
    except UserError as error:
        raise UserError(Message("desk-behind"), *error.problems) from error
