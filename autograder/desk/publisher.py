"""Keeps reports and the gradebook in step with the marks while the review page is open.

The writing happens in a process of its own. In a thread it would share the interpreter with the
page, and a large class's gradebook would hold up every mark.
"""

import os
import subprocess
import sys
import threading
from pathlib import Path

from autograder.errors import UserError
from autograder.messages import Language
from autograder.store import current_results

GATHER_S = 0.5
RETRY_S = 5


class Publisher:
    def __init__(self, path: Path, language: Language) -> None:
        self.problem = ""
        """Why the files are behind the marks, if they are."""
        # -P: the working directory may hold students' Python files.
        self._command = [sys.executable, "-P", "-m", __name__, str(path.absolute()), language]
        self._wanted = threading.Event()
        self._writing = False
        self._stopping = threading.Event()
        self._child: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self, gather_s: float = GATHER_S) -> None:
        """Begins by catching up, in case the last session was killed."""
        self._gather_s = gather_s
        self._wanted.set()
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._wanted.is_set() or self._writing

    def request(self) -> None:
        self._wanted.set()

    def stop(self) -> None:
        self._stopping.set()
        self._wanted.set()
        while self._thread.is_alive():
            if self._child:
                self._child.kill()
            self._thread.join(0.05)

    def _work(self) -> None:
        while self._wanted.wait() and not self._stopping.wait(self._gather_s):
            self._writing = True
            self._wanted.clear()
            self._child = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            )
            complaint = self._child.communicate()[1].decode(errors="replace").strip()
            self.problem = complaint if self._child.returncode else ""
            if self._child.returncode:
                self._stopping.wait(RETRY_S)
                self._wanted.set()
            self._writing = False


if __name__ == "__main__":
    try:
        current_results(Path(sys.argv[1]))
    except UserError as error:
        sys.exit(error.text("zh" if sys.argv[2] == "zh" else "en"))
