"""Serves the review page on loopback for as long as a `with` block lasts."""

import logging
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.serving import make_server

from autograder.desk.app import create_app
from autograder.desk.state import Desk
from autograder.errors import UserError
from autograder.messages import Message
from autograder.store import current_results

HOST = "127.0.0.1"


@contextmanager
def serving(desk: Desk, port: int = 0, author: str = "") -> Iterator[str]:
    """Gives the page's address. On the way out, brings the folder's files up to date."""
    token = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Its request log would hold the token.
    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        raise UserError(Message("desk-port-taken", port=str(port))) from None
    with listener:
        server = make_server(
            HOST, port, create_app(desk, token, author), True, fd=listener.fileno()
        )
    threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
    desk.publisher.start()
    try:
        yield f"http://{HOST}:{server.port}/{token}/"
    finally:
        server.shutdown()
        desk.publisher.stop()
    try:
        current_results(desk.layout.root, wait_s=5)
    except UserError as error:
        raise UserError(Message("desk-behind"), *error.problems) from error
