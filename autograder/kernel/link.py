"""The grader's end of one kernel's channel: waits for frames, and enforces limits meanwhile."""

import os
import pickle
import signal
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from autograder.kernel.launchers import START_TIMEOUT_S, Process
from autograder.kernel.protocol import (
    HEADER,
    INTERRUPT,
    MAX_CELL_MESSAGES,
    MAX_MESSAGE_BYTES,
    MAX_RUN_WIRE_BYTES,
    MB,
    Kind,
    Setup,
    message_room_bytes,
    weight_bytes,
)
from autograder.runs import Ending
from autograder.sandbox.lifetime import signal_member
from autograder.sandbox.meter import Holdings, Meter

Message = tuple[str, Any]
REPLY = "execute_reply"
"""The last message of a cell."""

_READING_INTERVAL_S = 0.04
_BRIEF_CELL_S = 0.01
"""Too short to use up anything much, so its end is not worth a reading of its own."""
_GRACE_S = 1.0
_SEND_TIMEOUT_S = 10
_LONGEST_GAP_S = 1.0
"""A longer gap between readings is the grader's own stop, such as Ctrl-Z or a closed laptop."""
BACKSTOP_FACTOR = 20
"""Wall time, as a multiple of the time limits, for work that somehow escapes the meter."""


class KernelLost(Exception):
    """The kernel cannot go on. With no `ending` it just died, which may not be its own doing."""

    def __init__(self, ending: Ending | None = None) -> None:
        self.ending = ending


class Link:
    def __init__(self, process: Process, setup: Setup) -> None:
        self._process = process
        self._setup = setup
        self._buffer = bytearray()
        self._watching = False
        self._room_bytes = {
            Kind.MESSAGE: message_room_bytes(setup.request.limits),
            Kind.WIRE: MAX_RUN_WIRE_BYTES,
        }
        self.drawing_room_s = 0.0
        """How much CPU time the kernel may claim for drawing, which no cell is charged with."""
        self.drawing_s = self._claimed_s = 0.0
        """A claim is settled only when its cell ends."""
        # Of the latest cell:
        self.overrun: Ending | None = None
        self.idle_s = self.wall_s = 0.0
        self.received_bytes = 0

    @property
    def cpu_s(self) -> float:
        """A running total, as of the last reading."""
        return self.meter.cpu_s - self.drawing_s

    def greet(self) -> Message:
        """The last message that can be trusted: no code of the notebook's has run yet."""
        self._process.channel.settimeout(START_TIMEOUT_S)
        self._process.channel.sendall(pickle.dumps(self._setup))
        try:
            kind, content = from_json(self._frame()[1])
        except (KernelLost, ValueError):
            raise ConnectionError("the kernel ended before it was ready") from None
        self.meter = Meter(self._process.pid, Path(self._setup.scratch))
        limits = self._setup.request.limits
        self._ceilings = Holdings(
            limits.processes,
            limits.memory_mb * MB + self.meter.base_memory_bytes,
            limits.disk_mb * MB + self._setup.given_bytes,
        )
        self._next_reading_at = time.monotonic() + _READING_INTERVAL_S
        self._watching = True
        return kind, content

    def start_cell(self, source: str, number: int, cpu_s: float, idle_s: float) -> None:
        self._started_at = self._clocked_at = time.monotonic()
        self._cpu_deadline_s = self.cpu_s + cpu_s
        self._idle_deadline_s = idle_s
        self._backstop_s = BACKSTOP_FACTOR * (cpu_s + idle_s + _GRACE_S)
        self.overrun = None
        self.idle_s = self.wall_s = self.received_bytes = 0
        self._send((number, source))
        self.wires: list[str] = []
        self._messages_left = MAX_CELL_MESSAGES + 1

    def next_message(self) -> Message:
        """Waits for the cell's next output, or its reply. Its values gather in `wires`."""
        while True:
            kind, body = self._frame()
            if kind is Kind.WIRE:
                self.wires.append(body.decode())
                continue
            match from_json(body):
                case ["signal", [int(pid), int(signal_number)]]:
                    signal_member(self._process.pid, pid, signal_number)
                case ["exhausted", "memory_limit" | "disk_limit" | "process_limit" as ending]:
                    raise KernelLost(Ending(ending))
                case ["exhausted", "disk_full"]:
                    self._check_holdings()
                    self.meter.disk.require_room(self._ceilings.disk_bytes)
                    self.meter.disk.try_writing()
                    raise KernelLost()  # There is room by now, or there always was.
                case ["drawing", float(cpu_s)] if cpu_s >= 0:
                    self._claimed_s = min(cpu_s, self.drawing_room_s)
                case ["interrupted", None]:
                    if not self.overrun:
                        raise KernelLost()  # Not by us.
                case [str(name), dict(content)] if self._messages_left:
                    self._messages_left -= 1
                    if name == REPLY:
                        self._end_cell()
                    return name, content
                case _:
                    raise ValueError("not a message")

    def _end_cell(self) -> None:
        if self.overrun and sys.platform != "win32":
            self.meter.kill_children()  # Or they would use up the next cell's time as well.
        if time.monotonic() - self._started_at > _BRIEF_CELL_S:
            self._check_holdings()
        else:
            self.meter.read_clock()
        self.meter.disk.require_room()
        self.drawing_s = self._claimed_s
        if self.cpu_s > self._cpu_deadline_s:
            # It ended between two readings, which on a busy machine are far apart.
            self.overrun = self.overrun or Ending.CPU_LIMIT

    def _send(self, order: object) -> None:
        self._process.channel.settimeout(_SEND_TIMEOUT_S)
        try:
            self._process.channel.sendall(pickle.dumps(order))
        except OSError:
            raise KernelLost(self.overrun) from None
        self._process.channel.settimeout(_READING_INTERVAL_S)

    def _frame(self) -> tuple[Kind, bytes]:
        code, size = HEADER.unpack(self._read(HEADER.size))
        kind = Kind(code)
        room_bytes = self._room_bytes[kind]
        if kind is Kind.MESSAGE:
            room_bytes = min(room_bytes, MAX_MESSAGE_BYTES)
        if size > room_bytes or (weight := weight_bytes(body := self._read(size))) > room_bytes:
            raise ValueError("the frame is too large")
        self._room_bytes[kind] -= weight
        self.received_bytes += weight
        return kind, body

    def _read(self, size: int) -> bytes:
        while len(self._buffer) < size:
            if self._watching and time.monotonic() >= self._next_reading_at:
                self._enforce()
            try:
                data = self._process.channel.recv(1 << 16)
            except TimeoutError:
                if self._watching and self.meter.is_alive():
                    continue
                data = b""
            except OSError:
                data = b""
            if not data:
                raise KernelLost(self.overrun)
            self._buffer += data
        taken = bytes(memoryview(self._buffer)[:size])
        del self._buffer[:size]
        return taken

    def _check_holdings(self) -> None:
        held = self.meter.read(self._ceilings)
        self._next_reading_at = time.monotonic() + _READING_INTERVAL_S
        if held.processes > self._ceilings.processes:
            raise KernelLost(Ending.PROCESS_LIMIT)
        if held.memory_bytes > self._ceilings.memory_bytes:
            raise KernelLost(Ending.MEMORY_LIMIT)
        if held.disk_bytes > self._ceilings.disk_bytes:
            raise KernelLost(Ending.DISK_LIMIT)

    def _waits_for_us(self) -> bool:
        self._process.channel.settimeout(0)
        try:
            self._process.channel.recv(1, socket.MSG_PEEK)
        except OSError:
            return False
        finally:
            self._process.channel.settimeout(_READING_INTERVAL_S)
        return True

    def _enforce(self) -> None:
        self._check_holdings()
        now = time.monotonic()
        gap_s, self._clocked_at = min(now - self._clocked_at, _LONGEST_GAP_S), now
        self.wall_s += gap_s
        if not self.meter.is_busy and not self._waits_for_us():
            self.idle_s += gap_s
        cpu_s = self.meter.cpu_s - self._claimed_s
        if cpu_s > self._cpu_deadline_s:
            overrun = Ending.CPU_LIMIT
        elif self.idle_s > self._idle_deadline_s or self.wall_s > self._backstop_s:
            overrun = Ending.IDLE_LIMIT
        else:
            return
        if self.overrun:
            raise KernelLost(self.overrun)
        self.overrun = overrun
        self._cpu_deadline_s = cpu_s + _GRACE_S
        self._idle_deadline_s = self.idle_s + _GRACE_S
        self._backstop_s = self.wall_s + BACKSTOP_FACTOR * _GRACE_S
        if sys.platform == "win32":
            self._send(INTERRUPT)
        else:
            # The whole group, as Jupyter does, so that a shell command stops too.
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGINT)
