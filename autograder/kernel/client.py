"""Runs cells on kernels, and turns what they claim into checked, plain records."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field

from autograder.kernel.link import REPLY, KernelLost, Link
from autograder.kernel.outputs import ExecutedNotebook
from autograder.kernel.protocol import (
    MAX_ITEMS,
    MAX_RUN_WIRE_BYTES,
    MAX_TEXT_CHARS,
    MB,
    TOO_LARGE,
    message_room_bytes,
)
from autograder.runs import CellRun, Ending, Event, Fault, Observation, Output, Plot, RunRequest
from autograder.values.codec import LARGE_WIRE_CHARS, decode, decoded_once
from autograder.values.model import Frame, Series, Unordered, Value

_MAX_RUN_LABELS = 10_000_000
"""A few characters of a wire can stand for millions of row labels, so these are counted apart."""
_FEW_LABELS = 1000
_SMALL_WIRE_CHARS = 20_000
_MAX_NAME_CHARS = 200
_MAX_FRAMES = 16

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
    unsupported: _Items[Annotated[str, Field(pattern=r"^[a-zA-Z_][a-zA-Z_0-9.]{0,99}$")]] = ()
    """The modules that could not be adapted."""


@dataclass(frozen=True)
class Step:
    """All that one cell gave, but for its outputs."""

    cell: CellRun
    observations: dict[str, Observation]
    names: tuple[str, ...]
    reached: tuple[str, ...]
    unsupported: tuple[str, ...] = ()


class Client:
    """Its bounds on what is kept cover the whole run, however many kernels that takes."""

    def __init__(self, request: RunRequest) -> None:
        self._room_bytes = MAX_RUN_WIRE_BYTES + message_room_bytes(request.limits)
        self._keys = {probe.key for probe in request.probes}
        self._output_room_chars = request.limits.output_mb * MB
        self._label_room = _MAX_RUN_LABELS
        self._notebook = ExecutedNotebook() if request.shown else None

    def close(self) -> None:
        if self._notebook:
            self._notebook.close()

    def run_cell(self, link: Link, number: int, source: str, cpu_s: float, idle_s: float) -> Step:
        cpu_before_s = link.cpu_s
        try:
            if self._notebook:
                content, is_cut = self._notebook.run_cell(link, number, source, cpu_s, idle_s)
            else:
                content, is_cut = self.run_unseen(link, number, source, cpu_s, idle_s), False
            if link.received_bytes > self._room_bytes:
                raise KernelLost(Ending.MEMORY_LIMIT)
            self._room_bytes -= link.received_bytes
            reply = _Reply.model_validate(content)
            observations = self._observations(number, reply, link.wires)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise KernelLost(link.overrun or Ending.CRASHED) from error
        events = [replace(event, detail=event.detail[:MAX_TEXT_CHARS]) for event in reply.events]
        ran = CellRun(
            number,
            link.overrun or reply.ending,
            _clipped(reply.fault),
            max(link.cpu_s - cpu_before_s, 0),
            plots=reply.plots,
            events=tuple(dict.fromkeys([*events, *[Event("output_cut")] * is_cut])),
            tripped_asserts=reply.tripped_asserts,
        )
        names = tuple(name for name in reply.names if len(name) <= _MAX_NAME_CHARS)
        return Step(ran, observations, names, reply.reached, reply.unsupported)

    def with_outputs(self, cell: CellRun) -> CellRun:
        """Called once for each cell, in order, when the run is over."""
        if not self._notebook:
            return cell
        outputs = filter(self._has_room, self._notebook.outputs(cell.number))
        return replace(cell, outputs=tuple(outputs))

    def run_unseen(self, link: Link, number: int, source: str, cpu_s: float, idle_s: float) -> Any:
        """Drops the cell's outputs, and gives the kernel's reply."""
        try:
            link.start_cell(source, number, cpu_s, idle_s)
            while (message := link.next_message())[0] != REPLY:
                pass
            return message[1]
        except ValueError as error:
            raise KernelLost(link.overrun or Ending.CRASHED) from error

    def _observations(self, number: int, reply: _Reply, sent: list[str]) -> dict[str, Observation]:
        if not self._keys.issuperset(reply.observations):
            raise ValueError("no such probe")
        valued = [key for key, fault in reply.observations.items() if fault is None]
        wires = dict(zip(valued, sent, strict=True))
        sent.clear()
        for key, wire in wires.items():
            if len(wire) > LARGE_WIRE_CHARS:
                wires[key], value = decoded_once(wire)
                labels = _count_labels(value)
            else:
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
    return fault and replace(
        fault,
        name=fault.name[:_MAX_NAME_CHARS],
        text=fault.text[:MAX_TEXT_CHARS],
        frames=fault.frames[:_MAX_FRAMES],
    )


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
