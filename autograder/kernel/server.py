"""The life of one kernel: take a setup, confine itself, then run cells until it is killed."""

import errno
import gc
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

from autograder.kernel import inside, shell
from autograder.kernel.drawing import drawing_time
from autograder.kernel.inside import patching
from autograder.kernel.outbox import Outbox, Stream, message
from autograder.kernel.protocol import (
    MAX_ITEMS,
    MAX_MESSAGE_BYTES,
    MAX_RUN_PLOT_BYTES,
    MAX_RUN_WIRE_BYTES,
    MB,
    TOO_LARGE,
    WORKING_FOLDER,
    Kind,
    Setup,
    frame,
    weight_bytes,
)
from autograder.runs import Ending, Event, Plot, RunRequest
from autograder.sandbox.policy import Policy
from autograder.sandbox.refusal import Refusal

if sys.platform == "linux" or TYPE_CHECKING:
    from autograder.sandbox import confine

_DISK_FULL = "disk_full"
_EXHAUSTED: dict[int, str] = {
    errno.ENOSPC: _DISK_FULL,
    errno.EDQUOT: _DISK_FULL,
    errno.EFBIG: Ending.DISK_LIMIT,
    errno.EMFILE: Ending.PROCESS_LIMIT,
    errno.ENOMEM: Ending.MEMORY_LIMIT,
}
# Made beforehand, since there may be no memory to make them in.
_LAST_WORDS = {ending: message("exhausted", ending) for ending in _EXHAUSTED.values()}
_SMALL_VALUE_BYTES = 10_000
_REHEARSAL = ("import numpy as np\nx = np.arange(3)\nprint(x)\nx", "x[3]", "%matplotlib inline")
"""Run once in the template, so that no fork pays for IPython's first calls."""


class Server:
    """Built ahead of need. `serve` is called once, in this process or in a fork of it."""

    def __init__(self, policy: Policy | None) -> None:
        self._outbox = Outbox()
        self._shell = cast(Any, shell.build(self._outbox))
        self._interruptible = False
        self._names_sent = 0
        self._wire_room_bytes = MAX_RUN_WIRE_BYTES * 3 // 4
        self._plot_room_bytes = MAX_RUN_PLOT_BYTES
        self._confinement: confine.Confinement | None = None
        self._refusal: Refusal | None = None
        try:
            self._confinement = confine.Confinement(policy) if policy else None
        except Refusal as refusal:
            self._refusal = refusal
        inside.warm(self._shell)
        sys.stdout = Stream(self._outbox, "stdout", 1)
        for source in _REHEARSAL:
            self._shell.execute(source)
        self._shell.reset()

    def serve(self, next_order: Callable[[], Any], channel: IO[bytes]) -> None:
        self._channel = channel
        self._sending = threading.Lock()
        setup: Setup | None = next_order()
        if setup is None:
            return
        try:
            if self._refusal:
                raise self._refusal
            self._move_in(setup)
            self._limits = setup.request.limits
            drawing_time.claim = self._claim_drawing_time
            self._observer = inside.Observer(self._shell, setup.request, setup.probes)
        except Refusal as refusal:
            self._send(message("refused", [refusal.cause, refusal.detail]))
            return
        except Exception:
            self._send(message("failed", traceback.format_exc()))
            return
        signal.signal(signal.SIGINT, self._interrupt)
        gc.enable()
        self._send(message("ready", None))
        while order := next_order():
            self._run_cell(*order)

    def _move_in(self, setup: Setup) -> None:
        scratch, limits = setup.scratch, setup.request.limits
        os.chdir(f"{scratch}/{WORKING_FOLDER}")
        for name in ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "JOBLIB_TEMP_FOLDER"):
            os.environ[name] = scratch
        tempfile.tempdir = scratch
        self._capture_output(setup.request, scratch)
        if sys.platform == "linux":
            confine.adopt_orphans()
            confine.set_ceilings(limits.memory_mb * MB, limits.disk_mb * MB)
        if self._confinement:
            self._confinement.enter(scratch, Path(setup.canary) if setup.canary else None)
            if not self._confinement.can_signal_children:
                self._relay_signals()

    def _capture_output(self, request: RunRequest, scratch: str) -> None:
        spill = open(f"{scratch}/.output", "a+b", buffering=0)  # noqa: PTH123, SIM115
        os.dup2(spill.fileno(), 1)
        os.dup2(spill.fileno(), 2)
        self._outbox.open(request, spill)
        sys.stderr = Stream(self._outbox, "stderr", 2)

    def _relay_signals(self) -> None:
        """`Pool.terminate` needs them. The grader sends one only to a process of this run."""
        send_directly = os.kill

        def kill(pid: int, number: int, /) -> None:
            try:
                send_directly(pid, number)
            except PermissionError:
                if os.getpid() != self._outbox.pid or os.getpgid(pid) != os.getpid():
                    raise
                self._send(message("signal", [pid, number]))

        os.kill = kill

    def _claim_drawing_time(self, cpu_s: float) -> None:
        if os.getpid() == self._outbox.pid:
            self._send(message("drawing", cpu_s))

    def _interrupt(self, *_: object) -> None:
        if self._interruptible:
            self._interrupted = True
            raise KeyboardInterrupt

    def _run_cell(self, number: int, source: str) -> None:
        self._shell.compile.begin(number, source)
        self._observer.before_cell(number)
        self._interrupted = False
        self._interruptible = True
        error = self._shell.execute(source)
        if os.getpid() != self._outbox.pid:
            os._exit(0)  # The cell forked, and this is the copy.
        ending = _ending(error)
        if ending not in (Ending.OK, Ending.RAISED) and not self._can_go_on(ending):
            self._send(_LAST_WORDS[ending])
            return
        seen = self._observer.after_cell()
        self._interruptible = False
        frames, cut = self._outbox.take()
        frames += [self._wire(found.wire) for found in seen.observations.values() if found.wire]
        frames += [message("interrupted", None)] * self._interrupted
        reply = {
            "status": "ok",
            "ending": ending,
            "fault": None if error is None else self._shell.fault_of(error),
            "observations": {key: found.fault for key, found in seen.observations.items()},
            "plots": self._fitting(seen.plots),
            "events": [*seen.events[: MAX_ITEMS - 1], *[Event("output_cut")] * cut],
            "tripped_asserts": seen.tripped_asserts[:MAX_ITEMS],
            "names": seen.names[self._names_sent :][:MAX_ITEMS],
            "reached": seen.reached[:MAX_ITEMS],
            "unsupported": patching.unsupported,
        }
        self._names_sent = len(seen.names)
        self._send(b"".join([*frames, message("execute_reply", reply)]))

    def _can_go_on(self, ending: str) -> bool:
        """One absurd allocation, refused, leaves the kernel as good as it was."""
        with suppress(MemoryError):
            return ending is Ending.MEMORY_LIMIT and bool(bytes(self._limits.memory_mb * MB // 2))
        return False

    def _wire(self, wire: str) -> bytes:
        """A large value that changes in every cell must not crowd out the small ones."""
        body = wire.encode()
        if weight_bytes(body) > max(self._wire_room_bytes, _SMALL_VALUE_BYTES):
            body = TOO_LARGE.encode()
        self._wire_room_bytes -= weight_bytes(body)
        return frame(Kind.WIRE, body)

    def _fitting(self, plots: tuple[Plot, ...]) -> list[Plot]:
        kept, room_bytes = [], MAX_MESSAGE_BYTES * 3 // 4
        for plot in plots[:MAX_ITEMS]:
            size = weight_bytes(message("", plot))
            if size <= min(room_bytes, self._plot_room_bytes):
                kept.append(plot)
                room_bytes -= size
                self._plot_room_bytes -= size
        return kept

    def _send(self, data: bytes) -> None:
        with self._sending:
            self._channel.write(data)
            self._channel.flush()


def _ending(error: BaseException | None) -> str:
    if error is None:
        return Ending.OK
    if isinstance(error, MemoryError):
        return Ending.MEMORY_LIMIT
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return _EXHAUSTED.get(error.errno, Ending.RAISED)
    return Ending.RAISED
