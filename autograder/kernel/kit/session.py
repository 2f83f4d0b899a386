"""The Jupyter or Colab session that a student runs self-check from."""

import html
import importlib
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any

from . import Problem

_STARTER = Path("selfcheck/starter.ipynb")
_LIVE_COPY = Path(".colab-notebook.ipynb")
_COLAB_TIMEOUT_S = 60


def shell() -> Any:
    """IPython's, or None outside a notebook."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def current_notebook() -> Path | None:
    """As JupyterLab, Notebook 7 and VS Code name it, or else the only candidate in the folder."""
    if "google.colab" in sys.modules:
        return _copy_from_colab()
    here = [path for path in Path().glob("[!.]*.ipynb") if _may_be_this_one(path)]
    variables = shell().user_ns if shell() else {}
    for name in (variables.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")):
        for path in (Path(name), Path(Path(name).name)) if name else ():
            # After "Save As", the kernel still goes by the starter's name.
            if path.is_file() and not (here and _is_untouched(path)):
                return path
    return here[0] if len(here) == 1 else None


def what_was_checked(path: Path) -> tuple[str, dict[str, str]]:
    """A message's key and arguments. Unsaved edits are why a fix may seem to change nothing."""
    if path == _LIVE_COPY:
        return "frontend-live", {}
    saved = time.strftime("%m-%d %H:%M:%S", time.localtime(path.stat().st_mtime))
    return "frontend-saved", {"file": path.name, "time": saved}


def show_page(page: str, text: str, note: str = "") -> None:
    """In a frame, so that the page's style and the notebook's leave each other alone."""
    from IPython.display import display

    style = "width:100%;height:40rem;border:1px solid #ccc;border-radius:8px;background:#fff"
    # A bare fragment would lead to the address of the page around the frame.
    page = re.sub(r'(<a [^<>]*?href=")#', r"\1about:srcdoc#", page)
    frame = f'<iframe sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'
    shown = {"text/html": f"<p>{html.escape(note)}</p>{frame}", "text/plain": f"{note}\n{text}"}
    display(shown, raw=True)


def _copy_from_colab() -> Path:
    """Colab keeps the notebook in the browser. A file on its disk is some other version."""
    try:
        messages = importlib.import_module("google.colab._message")
        notebook = messages.blocking_request("get_ipynb", timeout_sec=_COLAB_TIMEOUT_S)["ipynb"]
        _LIVE_COPY.write_text(json.dumps(notebook), "utf-8")
    except Exception:  # The request is not a public one, so it may fail in any way.
        raise Problem("frontend-colab-silent") from None
    return _LIVE_COPY


def _may_be_this_one(path: Path) -> bool:
    return path.is_file() and b"autograder" in path.read_bytes() and not _is_untouched(path)


def _is_untouched(path: Path) -> bool:
    try:
        return _sources(path) == _sources(path.parent / _STARTER)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _sources(path: Path) -> list[str]:
    return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
