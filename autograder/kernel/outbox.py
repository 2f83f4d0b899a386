"""A kernel's side of the channel: what a cell shows is kept, within bounds, until it ends."""

import base64
import io
import json
import os
import threading
from typing import IO, Any

from jupyter_client.session import Session

from autograder.kernel.protocol import (
    MAX_CELL_MESSAGES,
    MAX_MESSAGE_BYTES,
    MB,
    MEDIA,
    Kind,
    frame,
    weight_bytes,
)
from autograder.runs import RunRequest

MAX_CELL_TEXT_CHARS = 100_000
_SHOWN = ("display_data", "execute_result", "error")
_UPDATE = "update_display_data"


def message(kind: str, content: object) -> bytes:
    text = json.dumps([kind, content], ensure_ascii=False, default=vars)
    return frame(Kind.MESSAGE, text.encode(errors="replace"))


class Outbox(Session):
    """Stands where ipykernel expects a ZeroMQ session. Unopened, it discards everything."""

    pid = 0
    _shown = False
    _stream_name = "stdout"

    def open(self, request: RunRequest, spill: IO[bytes]) -> None:
        """`spill` is the file behind descriptors 1 and 2, where other processes print."""
        self.pid = os.getpid()
        self._shown = request.shown
        self._spill = spill
        self._room_bytes = request.limits.output_mb * MB
        self._lock = threading.RLock()
        self._start_cell()

    def msg(self, msg_type: str, content: Any = None, *_: Any, **__: Any) -> dict[str, Any]:
        return {"msg_type": msg_type, "content": content}

    def send(self, stream: Any, msg_or_type: Any, content: Any = None, *_: Any, **__: Any) -> Any:
        sent = self.msg(msg_or_type, content) if isinstance(msg_or_type, str) else msg_or_type
        if self._shown and os.getpid() == self.pid:
            with self._lock:
                if sent["msg_type"] == "clear_output":
                    self._clear_due = True
                    if not sent["content"]["wait"]:
                        self._clear_if_due()
                elif sent["msg_type"] == _UPDATE:
                    self._show(_UPDATE, sent["content"])
                elif sent["msg_type"] in _SHOWN:
                    self._clear_if_due()
                    self.collect_spill()
                    self._end_text()
                    self._show(sent["msg_type"], sent["content"])
        return sent

    def print(self, name: str, text: str) -> None:
        if not self._shown or not text:
            return
        if os.getpid() != self.pid:
            os.write(1, text.encode(errors="replace"))
            return
        with self._lock:
            self._clear_if_due()
            if len(text) > self._room_chars:
                text, self._cut = text[: self._room_chars], True
            if text:
                if name != self._stream_name:
                    self._end_text()
                self._stream_name = name
                self._text.append(text)
                self._room_chars -= len(text)

    def collect_spill(self) -> None:
        if self._spill.seek(0, os.SEEK_END):
            self._spill.seek(0)
            self.print("stdout", self._spill.read(4 * MAX_CELL_TEXT_CHARS).decode(errors="replace"))
            self._spill.seek(0)
            self._spill.truncate()

    def take(self) -> tuple[list[bytes], bool]:
        """The cell's frames, and whether any output was left out."""
        with self._lock:
            self.collect_spill()
            self._end_text()
            taken = list(self._frames.values()), self._cut
            self._room_bytes -= self._kept_bytes
            self._start_cell()
        return taken

    def _start_cell(self) -> None:
        self._frames: dict[object, bytes] = {}
        self._text: list[str] = []
        self._kept_bytes = 0
        self._room_chars: int = MAX_CELL_TEXT_CHARS
        self._cut = self._clear_due = False

    def _clear_if_due(self) -> None:
        if self._clear_due:
            # An update may be meant for an earlier cell, which is not cleared.
            updates = {name: data for name, data in self._frames.items() if isinstance(name, str)}
            self._start_cell()
            for name, data in updates.items():
                self._keep(data, name)

    def _show(self, kind: str, content: dict[str, Any]) -> None:
        if kind == "error":
            self._keep(message(kind, {"traceback": "\n".join(map(str, content["traceback"]))}))
            return
        media, data = _best(content["data"])
        name = str((content.get("transient") or {}).get("display_id") or "")
        shown = {"media": media, "data": data, "display_id": name}
        if kind != _UPDATE:
            self._keep(message("display_data", shown))
        elif name:
            # Of an animation's many updates, only the last could be seen.
            if name in self._frames:
                self._kept_bytes -= weight_bytes(self._frames.pop(name))
            self._keep(message(_UPDATE, shown), name)

    def _end_text(self) -> None:
        if self._text:
            self._keep(message("stream", {"name": self._stream_name, "text": "".join(self._text)}))
            self._text = []

    def _keep(self, data: bytes, name: str = "") -> None:
        size = weight_bytes(data)
        room_bytes = min(self._room_bytes - self._kept_bytes, MAX_MESSAGE_BYTES)
        if size > room_bytes or len(self._frames) >= MAX_CELL_MESSAGES:
            self._cut = True
        else:
            self._frames[name or object()] = data
            self._kept_bytes += size


def _best(bundle: dict[str, Any]) -> tuple[str, str]:
    for media in MEDIA:
        match bundle.get(media):
            case str(text):
                return media, text
            case bytes(picture) if media in ("image/png", "image/jpeg"):
                return media, base64.b64encode(picture).decode()
    return "text/plain", ""


class Stream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, outbox: Outbox, name: str, descriptor: int) -> None:
        self.name = name
        self._outbox = outbox
        self._descriptor = descriptor

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._outbox.print(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """Stays open for the later cells."""
