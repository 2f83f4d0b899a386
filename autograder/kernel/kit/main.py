"""Self-check from the pack alone. It runs in a process of its own, with our own libraries."""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import Problem, session
from .install import installed


def main(archive: Path, texts: dict[str, str]) -> None:
    """`texts` are the catalogue's messages, with `{name}` for each argument."""

    def text(key: str, **arguments: str) -> str:
        return texts[key].format(**arguments)

    def say(key: str, **arguments: str) -> None:
        print(text(key, **arguments), file=sys.stderr, flush=True)

    in_cell = session.shell() is not None
    try:
        notebook = session.current_notebook() if in_cell else None
        if in_cell and notebook is None:
            raise Problem("frontend-which-notebook", python=sys.executable)
        folders = [str(installed(archive, say)), os.environ.get("PYTHONPATH")]
    except Problem as problem:
        say(problem.key, **problem.arguments)
        if not in_cell:
            sys.exit(2)
        return
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
    # -P keeps a student's own `random.py` from standing in for the library.
    command = [sys.executable, "-P", "-m", "autograder", "check"]
    command += ["--assignment", str(archive.parents[1])]
    if notebook is None:
        sys.exit(subprocess.call([*command, *sys.argv[1:]], env=variables))
    _check_in_cell(command, variables, notebook, text)


def _check_in_cell(
    command: list[str], variables: dict[str, str], notebook: Path, text: Callable[..., str]
) -> None:
    key, arguments = session.what_was_checked(notebook)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        done = subprocess.run(
            [*command, "--report", report, notebook.resolve()],
            env=variables | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if report.exists():
            summary = "".join(line for line in io.StringIO(done.stdout) if folder not in line)
            session.show_page(report.read_text("utf-8"), summary, text(key, **arguments))
        else:
            print(done.stderr, file=sys.stderr)
