"""The site's limits. docs/serve.md states each, with what happens past it."""

from typing import NamedTuple

MB = 2**20

FORM_MB = 1
STUDENT_UPLOAD_MB = 20
STUDENT_FILES = 20
SOURCE_CHARS = 1_000_000
"""Code and text are analysed in the one checker, where no limit of the sandbox applies."""
TEACHER_UPLOAD_MB = 2048
TEXT_CHARS = 2000

UPLOAD_RATE = "10/minute"
REQUEST_RATE = "600/minute"
WRONG_LINK_RATE = "20/minute"

WAITING_CHECKS = 1000
FREE_MB_TO_CHECK = 200
APPEALS_PER_CHECK = 3


class Room(NamedTuple):
    """For one student and one assignment."""

    uploads: int
    size_mb: int


ROOM_TO_CHECK = Room(100, 200)
ROOM_TO_HAND_IN = Room(120, 300)
