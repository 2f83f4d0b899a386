"""Starts the processes that do the site's heavy work."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.sandbox.lifetime import kill_family, tethered


@contextmanager
def child(
    module: str, arguments: list[str], folder: Path, *, niceness: int, stderr: int | None
) -> Iterator["subprocess.Popen[str]"]:
    """It ends with the block, or with this process, however that dies."""
    process = subprocess.Popen(
        # -P: the working directory may hold Python files that somebody uploaded.
        [sys.executable, "-P", "-u", "-m", module, *arguments],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8", "COLUMNS": "110", "NO_COLOR": "1"},
        start_new_session=True,
    )
    with suppress(BrokenPipeError), process, tethered(process.pid):
        try:
            with suppress(OSError):  # Pages come first, but nothing depends on it.
                own = os.getpriority(os.PRIO_PROCESS, 0)
                os.setpriority(os.PRIO_PROCESS, process.pid, own + niceness)
            yield process
        finally:
            if process.returncode is None:
                kill_family(process.pid)
