"""A warm interpreter that forks kernels, and other templates with more libraries in them.

It never sees a request: each kernel reads its own after the fork. When the grader goes, however it
goes, the template waits for its children and clears the scratch folders away.
"""

import gc
import os
import socket
import sys
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, cast

from autograder.kernel import inside, preload
from autograder.kernel.protocol import read_order
from autograder.kernel.server import Server
from autograder.sandbox import confine

_MAX_ORDER_BYTES = 1 << 15


def main() -> None:
    start = read_order(sys.stdin.buffer)
    control = socket.socket(fileno=int(sys.argv[1]))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    server = Server(start.policy)
    channel = _fork_on_demand(control)
    try:
        if channel is not None:
            stream = cast(IO[bytes], channel.makefile("rwb"))
            # Otherwise a worker would hold the channel open after the kernel had died.
            os.register_at_fork(after_in_child=lambda: _hang_up(channel))
            server.serve(partial(read_order, stream), stream)
        elif os.getpid() == os.getpgrp():
            from autograder.sandbox.scratch import sweep

            sweep(Path(start.root))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def _fork_on_demand(control: socket.socket) -> socket.socket | None:
    """Returns in each new kernel, with its channel, and in a template once the grader has gone."""
    kernels: set[int] = set()
    _settle()
    with suppress(OSError):
        while (order := socket.recv_fds(control, _MAX_ORDER_BYTES, 1))[0]:
            verb, _, argument = order[0].decode().partition(" ")
            if verb == "end":
                kernels.discard(int(argument))
                control.send(argument.encode())
            else:
                connection = socket.socket(fileno=order[1][0])
                connection.set_inheritable(False)
                if (pid := os.fork()) == 0:
                    control.close()
                    if verb == "kernel":
                        confine.die_with_parent()
                        os.setsid()
                        return connection
                    preload.load(argument)
                    inside.warm_imports()
                    return _fork_on_demand(connection)
                connection.close()
                if verb == "kernel":
                    kernels.add(pid)
                    control.send(str(pid).encode())
            _reap(kernels)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return None


def _settle() -> None:
    confine.adopt_orphans()
    # A collection in a kernel would otherwise touch, and so copy, every page of the template.
    gc.freeze()


def _reap(kernels: set[int]) -> None:
    """Leaves the kernels in use, so that their process ids cannot pass to a stranger."""
    with suppress(ChildProcessError):
        while dead := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            if dead.si_pid in kernels:
                return
            os.waitpid(dead.si_pid, 0)


def _hang_up(channel: socket.socket) -> None:
    if channel.fileno() >= 0:
        os.close(channel.detach())
