"""Runs a web application under waitress, in threads of this process."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server

from autograder.errors import UserError
from autograder.messages import Message


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = Message("desk-cannot-listen", host=host, port=str(port), cause=error.strerror)
        raise UserError(cause) from None


@contextmanager
def running(
    app: Flask, listener: socket.socket, channel: type[HTTPChannel] = HTTPChannel, **settings: Any
) -> Iterator[None]:
    # It would warn of every request that waits for a thread.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sockets: dict[int, Any] = {}
    server: Any = create_server(
        app, sockets, sockets=[listener], ident="autograder", asyncore_use_poll=True, **settings
    )
    server.channel_class = channel
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        # The loop ends once it has no socket left, and only its own thread may close them.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join()
