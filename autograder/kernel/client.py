"""Drives kernels through nbclient, and turns what they claim into checked, plain records."""

import asyncio
import logging
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar

from nbclient import NotebookClient
from nbformat import NotebookNode
from pydantic import BaseModel, Field

from autograder.kernel.link import KernelLost, Link, Message
from autograder.kernel.protocol import (
    MAX_ITEMS,
    MAX_RUN_WIRE_BYTES,
    MAX_TEXT_CHARS,
    MB,
    MEDIA,
    TOO_LARGE,
    message_room_bytes,
)
from autograder.runs import CellRun, Ending, Event, Fault, Observation, Output, Plot, RunRequest
from autograder.values.codec import decode
from autograder.values.model import Frame, Series, Unordered, Value

_MAX_RUN_LABELS = 10_000_000
"""A few characters of a wire can stand for millions of row labels, so these are counted apart."""
_FEW_LABELS = 1000
_SMALL_WIRE_CHARS = 20_000
_MAX_NAME_CHARS = 200
_OUTPUTS = ("stream", "display_data", "error")
_QUIET = logging.Logger(__name__, logging.CRITICAL)

_T = TypeVar("_T")
_Items = Annotated[tuple[_T, ...], Field(max_length=MAX_ITEMS, fail_fast=True)]


class _Reply(BaseModel):
    ending: Literal[Ending.OK, Ending.RAISED, Ending.MEMORY_LIMIT]
    fault: Fault | None
    observations: dict[str, Fault | None]
    """A value came before, in a frame of its own, for each probe that has no fault."""
    plots: _Items[Plot]
    events: _Items[Event]
    tripped_asserts: _Items[int]
    names: _Items[str]
    """Those that are new."""
    reached: _Items[str]


@dataclass(frozen=True)
class Step:
    """All that one cell gave."""

    cell: CellRun
    observations: dict[str, Observation]
    names: tuple[str, ...]
    reached: tuple[str, ...]


class _Channel:
    def __init__(self) -> None:
        self.messages: deque[Message] = deque()

    async def get_msg(self, timeout: float | None = None) -> dict[str, Any]:
        kind, content = self.messages.popleft()
        header = {"msg_type": kind, "msg_id": ""}
        return {"header": header, "parent_header": header, "msg_type": kind, "content": content}


class _Connection:
    """What nbclient needs of a kernel client. A cell has ended by the time `execute` returns."""

    def __init__(self, link: Link, number: int, cpu_s: float, idle_s: float) -> None:
        self.shell_channel, self.iopub_channel = _Channel(), _Channel()
        self._link = link
        self._terms = number, cpu_s, idle_s
        self.reply: dict[str, Any] = {}
        self.wires: list[str] = []

    def execute(self, code: str, **_: object) -> str:
        (*outputs, reply), self.wires = self._link.exchange(code, *self._terms)
        self.reply = reply[1]
        self.iopub_channel.messages = deque(output for output in outputs if output[0] in _OUTPUTS)
        self.iopub_channel.messages.append(("status", {"execution_state": "idle"}))
        self.shell_channel.messages.append(reply)
        return ""


class _Notebook(NotebookClient):
    def output(self, outs: list[Any], msg: dict[str, Any], *_: Any, **__: Any) -> None:
        """Keeps plain records. nbformat's own validation would cost more than most cells."""
        match msg["content"]:
            case {"name": "stdout" | "stderr" as name, "text": str(text)}:
                outs.append(Output(name, text))
            case {"traceback": str(text)}:
                outs.append(Output("traceback", text))
            case {"data": dict(bundle)}:
                outs += [Output(MEDIA[media], str(data)) for media, data in bundle.items()]


class Client:
    """Its bounds on what is kept cover the whole run, however many kernels that takes."""

    def __init__(self, request: RunRequest) -> None:
        self._room_bytes = MAX_RUN_WIRE_BYTES + message_room_bytes(request.limits)
        self._keys = {probe.key for probe in request.probes}
        self._output_room_chars = request.limits.output_mb * MB if request.shown else -1
        self._label_room = _MAX_RUN_LABELS
        self._notebook = _Notebook(
            NotebookNode(cells=[None]), allow_errors=True, record_timing=False, log=_QUIET
        )
        self._loop = asyncio.SelectorEventLoop()

    def close(self) -> None:
        self._loop.close()

    def run_cell(self, link: Link, number: int, source: str, cpu_s: float, idle_s: float) -> Step:
        connection = _Connection(link, number, cpu_s, idle_s)
        self._notebook.kc = connection  # type: ignore[assignment]
        cell = NotebookNode(cell_type="code", source=source, metadata={})
        cpu_before_s = link.meter.cpu_s
        try:
            self._drive(cell)
            if link.received_bytes > self._room_bytes:
                raise KernelLost(Ending.MEMORY_LIMIT)
            self._room_bytes -= link.received_bytes
            reply = _Reply.model_validate(connection.reply)
            observations = self._observations(number, reply, connection.wires)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise KernelLost(link.overrun or Ending.CRASHED) from error
        ran = CellRun(
            number,
            link.overrun or reply.ending,
            _clipped(reply.fault),
            link.meter.cpu_s - cpu_before_s,
            tuple(filter(self._has_room, cell.outputs)),
            reply.plots,
            tuple(replace(event, detail=event.detail[:MAX_TEXT_CHARS]) for event in reply.events),
            reply.tripped_asserts,
        )
        names = tuple(name for name in reply.names if len(name) <= _MAX_NAME_CHARS)
        return Step(ran, observations, names, reply.reached)

    def replay(self, link: Link, number: int, source: str, cpu_s: float, idle_s: float) -> None:
        try:
            link.exchange(source, number, cpu_s, idle_s)
        except ValueError as error:
            raise KernelLost(link.overrun or Ending.CRASHED) from error

    def _drive(self, cell: NotebookNode) -> None:
        if asyncio._get_running_loop():  # As in Jupyter. A thread can run only one loop.
            with ThreadPoolExecutor(1) as pool:
                pool.submit(self._drive, cell).result()
            return
        try:
            self._loop.run_until_complete(self._notebook.async_execute_cell(cell, 0))
        finally:
            if left := asyncio.all_tasks(self._loop):
                for task in left:
                    task.cancel()
                self._loop.run_until_complete(asyncio.gather(*left, return_exceptions=True))

    def _observations(self, number: int, reply: _Reply, sent: list[str]) -> dict[str, Observation]:
        if not self._keys.issuperset(reply.observations):
            raise ValueError("no such probe")
        valued = [key for key, fault in reply.observations.items() if fault is None]
        wires = dict(zip(valued, sent, strict=True))
        for key, wire in wires.items():
            labels = (_labels_in if len(wire) > _SMALL_WIRE_CHARS else _labels_in_small)(wire)
            if labels > max(self._label_room, _FEW_LABELS):
                wires[key] = TOO_LARGE
            self._label_room -= labels
            if self._label_room < -10 * _MAX_RUN_LABELS:  # Decoding them takes our time, too.
                raise KernelLost(Ending.MEMORY_LIMIT)
        return {
            key: Observation(number, wires.get(key), _clipped(fault))
            for key, fault in reply.observations.items()
        }

    def _has_room(self, output: Output) -> bool:
        self._output_room_chars -= len(output.data)
        return self._output_room_chars >= 0


def _clipped(fault: Fault | None) -> Fault | None:
    return fault and Fault(fault.name[:_MAX_NAME_CHARS], fault.text[:MAX_TEXT_CHARS], fault.line)


def _labels_in(wire: str) -> int:
    """Raises `ValueError` unless the wire is a value."""
    return _count_labels(decode(wire))


_labels_in_small = lru_cache(maxsize=1024)(_labels_in)  # A class sends the same ones over and over.


def _count_labels(value: Value) -> int:
    match value:
        case Series() | Frame():
            return len(value.index)
        case list(items) | Unordered(items):
            return sum(map(_count_labels, items))
        case dict():
            return sum(map(_count_labels, value.values()))
    return 0
