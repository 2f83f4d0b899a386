"""What the grader and a kernel say to each other, over one stream of length-prefixed frames.

The grader sends pickles: a `Setup`, then one request per cell. A kernel sends only JSON messages
and values in wire form, and nothing that it sends is trusted.
"""

import pickle
import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import IO, Any

from autograder.kernel.expressions import Compiled
from autograder.runs import Limits, RunRequest
from autograder.sandbox.policy import Policy
from autograder.values.codec import encode
from autograder.values.model import Opaque

HEADER = struct.Struct("!BI")
MB = 1 << 20
MAX_MESSAGE_BYTES = 8 * MB
MAX_RUN_WIRE_BYTES = 128 * MB
MAX_RUN_PLOT_BYTES = 32 * MB
MAX_CELL_MESSAGES = 500
MAX_ITEMS = 1000
"""In each list of a reply."""
MAX_TEXT_CHARS = 2000
WORKING_FOLDER = "course/lessons/work"
"""Deep enough in the scratch folder that `../../figure.png` stays inside it."""
INTERRUPT = "interrupt"
TOO_LARGE = encode(Opaque("value", too_large=True))
MEDIA: dict[str, Any] = {
    "image/png": "png",
    "image/jpeg": "jpeg",
    "image/svg+xml": "svg",
    "text/html": "html",
    "text/markdown": "markdown",
    "text/latex": "markdown",
    "text/plain": "text",
}
"""The kind of `Output` for each media type, best first."""


class Kind(IntEnum):
    MESSAGE = 1
    WIRE = 2


@dataclass(frozen=True)
class Setup:
    request: RunRequest
    probes: tuple[Compiled, ...]
    scratch: str
    given_bytes: int
    """The size of the request's files, which the disk limit leaves out."""
    canary: str | None
    """A file to test the confinement against, until some kernel has passed that test."""


@dataclass(frozen=True)
class Start:
    """What a new interpreter is told."""

    policy: Policy | None
    root: str


def frame(kind: Kind, body: bytes) -> bytes:
    return HEADER.pack(kind, len(body)) + body


def message_room_bytes(limits: Limits) -> int:
    """For all of a run's messages."""
    return limits.output_mb * MB + MAX_RUN_PLOT_BYTES + 4 * MAX_MESSAGE_BYTES


def weight_bytes(body: bytes) -> int:
    """What the limits count: parsed, a few characters of JSON can become a far larger object."""
    return 100 + len(body) + 20 * (len(body) - len(body.translate(None, b",[{")))


def read_order(stream: IO[bytes]) -> Any:
    """The grader's next word, or None once it has gone."""
    try:
        return pickle.load(stream)
    except (EOFError, OSError, pickle.UnpicklingError):
        return None
