"""Why a host cannot confine a notebook, and the one step that would change that."""

import platform
import sys
from enum import StrEnum
from pathlib import Path

from autograder.errors import NoSandbox
from autograder.messages import Message

_CONTAINER_MARKS = ("/.dockerenv", "/run/.containerenv")


class Cause(StrEnum):
    NOT_LINUX = "sandbox-not-linux"
    NO_LANDLOCK = "sandbox-no-landlock"
    LANDLOCK_OFF = "sandbox-landlock-off"
    NO_SECCOMP = "sandbox-no-seccomp"
    BREACH = "sandbox-breach"
    UNREADABLE = "sandbox-unreadable"
    UNWRITABLE = "sandbox-unwritable"


class Refusal(Exception):
    def __init__(self, cause: Cause, detail: str = "") -> None:
        self.cause, self.detail = cause, detail

    def explained(self) -> NoSandbox:
        reason = Message(self.cause, detail=self.detail)
        return NoSandbox(Message("sandbox-unavailable", reason=reason, step=self._next_step()))

    def _next_step(self) -> Message:
        release = platform.release()
        if self.cause is Cause.NOT_LINUX:
            key = "sandbox-step-windows" if sys.platform == "win32" else "sandbox-step-machine"
        elif self.cause is Cause.UNREADABLE:
            key = "sandbox-step-move-python"
        elif self.cause is Cause.UNWRITABLE:
            key = "sandbox-step-move-scratch"
        elif "Microsoft" in release:  # WSL2 spells it in lower case.
            key = "sandbox-step-wsl1"
        elif "microsoft" in release:
            key = "sandbox-step-wsl2"
        elif self.cause is Cause.LANDLOCK_OFF:
            key = "sandbox-step-boot"
        elif any(Path(mark).exists() for mark in _CONTAINER_MARKS):
            key = "sandbox-step-container"
        else:
            key = "sandbox-step-kernel"
        return Message(key, release=release)
