"""ipykernel's kernel and shell, built without threads, sockets or a history file."""

# mypy: allow-untyped-calls

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Coroutine
from typing import Any, NamedTuple

from ipykernel.compiler import XCachingCompiler
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.inputtransformer2 import TransformerManager
from traitlets.config import Config

from autograder.kernel.inside.libraries import library_lacks
from autograder.kernel.outbox import Outbox
from autograder.kernel.protocol import MAX_TEXT_CHARS
from autograder.runs import Fault

_IPYTHON_SYNTAX = re.compile(r"^[^\S\n]*[%!,;/]|=[^\S\n]*[%!]|\?", re.MULTILINE)
_MAX_FAULT_FRAMES = 16
_MAX_TRACEBACK_FRAMES = 8
_MAX_LINE_CHARS = 200


class _Place(NamedTuple):
    cell: int
    line: int
    code: str


class Compiler(XCachingCompiler):
    """Names code after its cell, and maps lines back to those that the student sees."""

    def __init__(self) -> None:
        super().__init__()
        self._origins: dict[str, tuple[int, int, list[str]]] = {}
        self.begin(0, "")

    def begin(self, number: int, source: str) -> None:
        self.number, self._source, self._pieces = number, source, 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        # A magic such as %%capture runs the rest of its cell as a piece of its own.
        name = f"<cell {self.number}{f'.{self._pieces}' if self._pieces else ''}>"
        self._pieces += 1
        # IPython drops leading blank lines.
        skipped = self._source.count("\n", 0, max(self._source.rfind(raw_code.strip()), 0))
        self._origins[name] = self.number, skipped, self._source.split("\n")
        return name

    def places(self, error: BaseException) -> list[_Place]:
        """Where the error passed through the notebook's own code, outermost first."""
        stack = traceback.walk_tb(error.__traceback__)
        frames: list[Any] = [(frame.f_code.co_filename, line) for frame, line in stack]
        if isinstance(error, SyntaxError):
            frames.append((error.filename, error.lineno))
        places = []
        for name, line in frames:
            if isinstance(name, str) and name in self._origins and isinstance(line, int):
                cell, skipped, lines = self._origins[name]
                line += skipped
                places.append(_Place(cell, line, "".join(lines[line - 1 : line]).strip()))
        return places


class _Transformers(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Tokenising is most of what IPython adds to a cell, and only its own syntax needs it."""
        if _IPYTHON_SYNTAX.search("".join(lines)):
            return super().do_token_transforms(lines)
        return lines


class Shell(ZMQInteractiveShell):
    compile: Compiler
    error: BaseException | None = None

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """The original finds out by compiling the cell an extra time."""
        maybe = "await" in raw_cell or "async" in raw_cell
        return maybe and super().should_run_async(raw_cell, **options)

    def fault_of(self, error: BaseException) -> Fault:
        places = self.compile.places(error)
        here = [place for place in places if place.cell == self.compile.number]
        kept = places[:1] + places[1:][1 - _MAX_FAULT_FRAMES :]
        return Fault(
            type(error).__name__,
            _text(error),
            here[-1].line if here else None,
            frames=tuple((place.cell, place.line) for place in kept),
            library_lacks=library_lacks(error, self.user_ns),
        )

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Only the notebook's own lines: quick to make, and no path of this machine shows."""
        error = (exc_tuple or sys.exc_info())[1]
        if error is not None:
            lines = [
                f"<cell {place.cell}>:{place.line}  {place.code[:_MAX_LINE_CHARS]}"
                for place in self.compile.places(error)[-_MAX_TRACEBACK_FRAMES:]
            ]
            lines.append(f"{type(error).__name__}: {_text(error)}")
            self._showtraceback(type(error), "", lines)

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        """IPython would format a second, dearer traceback for a history that nobody reads."""
        return {}

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    def run_cell(self, *args: Any, **kwargs: Any) -> Any:
        result = super().run_cell(*args, **kwargs)
        self.error = (
            result.error_before_exec if result.error_in_exec is None else result.error_in_exec
        )
        return result

    def system_piped(self, cmd: str) -> None:
        """The original wants a terminal, which a confined process cannot open."""
        command = self.var_expand(cmd, depth=1)
        self.user_ns["_exit_code"] = subprocess.call(command, shell=True)
        self.kernel.session.collect_spill()

    system = system_piped

    def execute(self, code: str) -> BaseException | None:
        """Runs a cell and gives what it raised. The kernel's own way would transform it twice."""
        self.error = None
        try:
            self.run_cell(code, store_history=True)
        except BaseException as error:
            return error if self.error is None else self.error
        return self.error


def build(outbox: Outbox) -> Shell:
    # Marks the debugger as missing: importing it takes longer than most notebooks run.
    sys.modules["debugpy"] = None  # type: ignore[assignment]
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor"
    kernel = IPythonKernel.instance(
        session=outbox, config=config, shell_class=Shell, compiler_class=Compiler
    )
    assert isinstance(kernel.shell, Shell)
    kernel.shell.loop_runner = _run_to_end
    kernel.shell.input_transformer_manager = _Transformers()
    vars(warnings)["formatwarning"] = _format_warning
    return kernel.shell


def _run_to_end(cell: Coroutine[Any, Any, Any]) -> Any:
    """For a cell with `await` at its top level."""
    return asyncio.new_event_loop().run_until_complete(cell)


def _text(error: BaseException) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        return ""
    return _without_paths(text[:MAX_TEXT_CHARS])


def _format_warning(text: object, category: type, filename: str, lineno: int, *_: Any) -> str:
    return _without_paths(f"{filename}:{lineno}: {category.__name__}: {text}\n")


def _without_paths(text: str) -> str:
    for folder in sorted(filter(None, [*sys.path, tempfile.tempdir]), key=len, reverse=True):
        text = text.replace(f"{folder}{os.sep}", "")
    return text
