"""What students do at their own keyboard, on Colab or in JupyterLite, made harmless here."""

import builtins
import getpass
import importlib.util
import io
import json
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path, PurePosixPath
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn
from urllib.parse import unquote, urlsplit

from autograder.kernel.inside import paths, places
from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import nothing, replace, when_imported, wrap
from autograder.runs import Event

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

_INSTALLER = re.compile(
    r"""(^|[;&|]|\s-m)\s*(sudo\s+)?["']?(\S*[\\/])?"""
    r"""(pip[\d.]*|conda|mamba|micromamba|uv|apt|apt-get|yum|brew)(\.exe)?["']?(\s|$)"""
)
_WORKER_OPTIONS = (
    "num_workers",
    "prefetch_factor",
    "persistent_workers",
    "multiprocessing_context",
    "timeout",
)
_HOSTED = re.compile(rf"""(?<![^\s"'=>])({"|".join(places.HOSTED_FOLDERS)})(?![^\s"'/;])""")
_DOWNLOADER = re.compile(r"\s*(wget|curl)\s")


def install(shell: "InteractiveShell") -> None:
    _refuse_prompts(shell)
    # `%cd` keeps a history in `db`, which is otherwise a folder out of the notebook's reach.
    replace(shell, ask_exit=sys.exit, db={})
    shell.events.register("post_run_cell", _note_exit)
    warnings.filterwarnings("ignore", "To exit: use")
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(partial(_skip_install, name), "line", name)
    wrap(shell, "system", partial(_command, shell.var_expand, None))
    wrap(shell, "getoutput", partial(_command, shell.var_expand, []))
    wrap(os, "system", partial(_command, None, 0))
    wrap(subprocess.Popen, "__init__", _spawn)
    sys.meta_path.insert(0, _StandIns)
    when_imported("torch.utils.data", lambda data: wrap(data.DataLoader, "__init__", _load_here))


def _load_here(construct: Callable[..., None], *args: Any, **kwargs: Any) -> None:
    """A loader's workers need shared memory, which the sandbox denies. Batches come out alike."""
    for name in _WORKER_OPTIONS:
        kwargs.pop(name, None)
    construct(*args, **kwargs)


def find_helpers() -> None:
    """Lets the notebook import the .py files beside it, though never in place of a library."""
    folder = str(journal.folder)
    sys.path[:] = [entry for entry in sys.path if entry not in ("", ".", folder)]
    for file in journal.request.files:
        name = file.name.removesuffix(".py")
        if name != file.name and name.isidentifier() and _is_library(name):
            journal.note(Event("shadow", file.name))
    sys.path += ["", folder]


def _is_library(name: str) -> bool:
    spec = None if name in sys.modules else importlib.util.find_spec(name)
    return name in sys.modules or (spec is not None and spec.origin is not None)


def _refuse_prompts(shell: "InteractiveShell") -> None:
    def refusal(name: str) -> Callable[..., NoReturn]:
        def refuse(*args: object, **kwargs: object) -> NoReturn:
            journal.note(Event("input", name))
            raise EOFError(f"{name}: no keyboard input")

        return refuse

    replace(builtins, input=refusal("input()"))
    replace(getpass, getpass=refusal("getpass()"))
    replace(sys, breakpointhook=refusal("breakpoint()"))
    when_imported("pdb", lambda module: replace(module.Pdb, __init__=refusal("pdb")))
    shell.register_magic_function(nothing, "line", "pdb")


def _note_exit(result: "ExecutionResult | None") -> None:
    if result is not None and isinstance(result.error_in_exec, SystemExit):
        journal.note(Event("exit"))


def _skip_install(tool: str, line: str) -> None:
    journal.note(Event("install", f"{tool} {line}".strip()))


def _command(
    expand: Callable[..., str] | None,
    when_skipped: object,
    original: Callable[..., Any],
    command: Any,
    **options: Any,
) -> Any:
    if expand is None:
        command = os.fsdecode(command)
        return when_skipped if _handled(command) else original(_here(command))
    # `{name}` is looked up in the caller's frame, which the original would now miss.
    command = expand(command, depth=2 + options.pop("depth", 0))
    if _handled(command):
        return when_skipped
    command = _here(command)
    return original(command.replace("{", "{{").replace("}", "}}").replace("$", "$$"), **options)


def _here(command: str) -> str:
    """The command with the run's working folder for Colab's or Kaggle's."""
    return _HOSTED.sub(lambda _: places.working_folder(), command) if journal.folder else command


def _spawn(
    original: Callable[..., None], process: object, args: Any, *rest: Any, **kw: Any
) -> None:
    words = [args] if isinstance(args, str | bytes | os.PathLike) else list(args)
    if journal.folder and _handled(" ".join(map(str, words))):
        args, kw["shell"] = "exit 0", True
    original(process, args, *rest, **kw)


def _handled(command: str) -> bool:
    if _INSTALLER.search(command):
        journal.note(Event("install", command.strip()))
        return True
    journal.writes += 1
    journal.reached.update(file.name for file in journal.request.files if file.name in command)
    return bool(_DOWNLOADER.match(command)) and _download(command)


def _download(command: str) -> bool:
    tool, *words = (word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", command))
    found = [(word, content) for word in words if (content := paths.fetch(word)) is not None]
    output = r"-\w*O|--output-document|>" if tool == "wget" else r"-\w*o|--output|>"
    target, folder = _option(words, output), _option(words, "-P|--directory-prefix") or "."
    for url, content in found:
        Path(folder, target or unquote(PurePosixPath(urlsplit(url).path).name)).write_bytes(content)
    return bool(found)


def _option(words: list[str], pattern: str) -> str | None:
    for word, following in zip(words, [*words[1:], None], strict=True):
        flag, _, value = word.partition("=")
        if re.fullmatch(pattern, flag):
            return value or following
    return None


class _StandIns:
    """Finds and loads a stand-in for a host's own module, but only for code that imports it."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in _STAND_INS or (name == "google" and PathFinder.find_spec(name) is None):
            return ModuleSpec(name, cls, is_package=True)  # type: ignore[arg-type]
        return None

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        pass

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        if module.__name__ == "google.colab":
            journal.note(Event("colab", module.__name__))
        replace(module, **_STAND_INS.get(module.__name__, {}))


class _Uploads(dict[str, bytes]):
    def __missing__(self, name: str) -> bytes:
        """Colab calls the second upload of a file `d (1).csv`."""
        if (file := places.data_file(name)) is None:
            raise KeyError(name)
        return Path(file).read_bytes()


def _upload(*args: object, **kwargs: object) -> dict[str, bytes]:
    assert journal.folder is not None
    files = [journal.folder / file.name for file in journal.request.files if file.is_data]
    return _Uploads({file.name: file.read_bytes() for file in files})


async def _install_in_browser(packages: object = "", *args: object, **kwargs: object) -> None:
    _skip_install("pip", f"install {packages}")


def _content(url: str) -> bytes:
    if (content := paths.fetch(url)) is None:
        raise ConnectionError(f"no network: {url}")
    return content


async def _pyfetch(url: str, **options: object) -> SimpleNamespace:
    content = _content(url)

    async def read(convert: Callable[[bytes], object]) -> object:
        return convert(content)

    forms: dict[str, Callable[[bytes], object]]
    forms = {"bytes": bytes, "string": bytes.decode, "text": bytes.decode, "json": json.loads}
    readers = {name: partial(read, convert) for name, convert in forms.items()}
    return SimpleNamespace(status=200, ok=True, url=url, raise_for_status=nothing, **readers)


_STAND_INS: dict[str, dict[str, object]] = {
    "google.colab": {},
    "google.colab.drive": {"mount": nothing, "flush_and_unmount": nothing},
    "google.colab.files": {"upload": _upload, "download": nothing, "view": nothing},
    "google.colab.data_table": {"enable_dataframe_formatter": nothing},
    "google.colab.output": {"clear": nothing, "enable_custom_widget_manager": nothing},
    "micropip": {"install": _install_in_browser},
    "piplite": {"install": _install_in_browser},
    "pyodide": {},
    "pyodide.http": {
        "pyfetch": _pyfetch,
        "open_url": lambda url: io.StringIO(_content(url).decode()),
    },
}
