"""What a notebook that was written for nbgrader or Otter, or for a keyboard, expects to find."""

import builtins
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.machinery import ModuleSpec
from types import ModuleType

from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import nothing, replace, wrap
from autograder.runs import File

KEYBOARD_FILE = "keyboard.txt"
"""Among an assignment's files, it holds a line for each call of `input()`."""


def install() -> None:
    sys.meta_path.insert(0, _StandIns)
    wrap(builtins, "input", _typed)


def _typed(refuse: Callable[..., str], prompt: object = "") -> str:
    for file in journal.request.files:
        if file.name == KEYBOARD_FILE and file.is_data and not journal.probing:
            for line in _lines(file):
                print(f"{prompt}{line}")
                return line
    return refuse(prompt)


@cache
def _lines(file: File) -> Iterator[str]:
    assert journal.folder is not None
    return iter((journal.folder / file.name).read_text("utf-8-sig").splitlines())


class _Grader:
    """Otter's or OK's `Notebook`. The rubric holds the tests now, so its methods do nothing."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        return nothing


def _nose_tools() -> dict[str, object]:
    """They are unittest's assertions under other names. nose no longer runs on new Pythons."""
    import unittest  # Few notebooks need it, and every kernel would pay for it.

    case = unittest.TestCase()
    tools = {
        "".join(f"_{c.lower()}" if c.isupper() else c for c in name): getattr(case, name)
        for name in dir(case)
        if name.startswith("assert") and name[6:7].isupper()
    }
    plurals = ("assert_equal", "assert_not_equal", "assert_almost_equal")
    tools |= {f"{name}s": tools[name] for name in plurals}
    return tools | {"eq_": case.assertEqual, "ok_": case.assertTrue}


_MODULES: dict[str, Callable[[], dict[str, object]]] = {
    "otter": lambda: {"Notebook": _Grader},
    "nose": lambda: {"tools": __import__("nose.tools").tools},
    "nose.tools": _nose_tools,
}


class _StandIns:
    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, cls, is_package=True) if name in _MODULES else None  # type: ignore[arg-type]

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        pass

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        replace(module, **_MODULES[module.__name__]())
