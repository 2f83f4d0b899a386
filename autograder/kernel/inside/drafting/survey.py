"""Notes what each top-level statement of a solution does, and how its functions are called."""

import builtins
import functools
import inspect
import json
import os
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from autograder.kernel.inside.drafting.inputs import calls_like
from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import replace
from autograder.kernel.inside.uses import Snapshot
from autograder.values.contents import is_plain
from autograder.values.forms import as_numbers
from autograder.values.model import Frame
from autograder.values.plain import plain
from autograder.values.vary import is_measured

_MAX_CALLS = 12
_MAX_INNER_CALLS = 2
_MIN_DATA_SIZE = 4
_GENERATORS = np.random.Generator, np.random.RandomState, random.Random


class Survey:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._steps: dict[int, dict[str, Any]] = {}
        self._calls: dict[int, list[dict[str, Any]]] = defaultdict(list)
        self._digests: dict[str, object] = {}
        self._files: list[tuple[bool, str]] = []
        self._depth = 0
        self._before = self._traces()
        sys.addaudithook(self._note_file)
        # A module that the notebook writes has no other way to reach it.
        replace(builtins, _survey=self)

    def _note_file(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike) and journal.folder:
            path = Path(os.path.abspath(arguments[0]))  # noqa: PTH100
            if path.is_relative_to(journal.folder) and ".py" not in path.suffix:
                writes = bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
                self._files.append((writes, path.relative_to(journal.folder).as_posix()))

    def _traces(self) -> tuple[object, object, int]:
        figures = sys.modules.get("matplotlib._pylab_helpers")
        managers = figures.Gcf.figs.values() if figures else ()
        drawn = sum(len(each.canvas.figure.findobj()) for each in managers)
        state: Any = np.random.get_state()
        return (random.getstate(), state[1].tobytes(), state[2]), drawn, len(self._files)

    def _effects(self, before: tuple[object, object, int]) -> dict[str, Any]:
        after, files = self._traces(), self._files[before[2] :]
        return {
            "draws": after[0] != before[0],
            "plots": after[1] != before[1],
            "loads": any(not writes for writes, _ in files),
            "writes": list(dict.fromkeys(name for writes, name in files if writes)),
        }

    def begin_cell(self) -> None:
        self._before = self._traces()

    def mark(self, step: int, bound: list[str], mentioned: list[str]) -> None:
        """Called after a statement."""
        facts = self._effects(self._before)
        contents = Snapshot(self._namespace).reach(bound + mentioned)
        changed = [n for n, c in contents.items() if self._digests.get(n, c.digest) != c.digest]
        self._digests |= {name: content.digest for name, content in contents.items()}
        facts["draws"] |= any(
            isinstance(self._namespace[n], _GENERATORS) for n in changed if n not in bound
        )
        made = {name: self._namespace[name] for name in bound + changed if name in contents}
        facts["plots"] |= any("matplotlib" in type(self._namespace[n]).__module__ for n in contents)
        facts["values"] = {
            name: _describe(value)
            for name, value in made.items()
            if name in bound
            or not (
                isinstance(value, _GENERATORS) or inspect.isroutine(value) or inspect.isclass(value)
            )
        }
        self._steps[step] = facts
        self._before = self._traces()

    def record(self, step: int, compared: list[str]) -> Callable[[Any], Any]:
        """A decorator. `compared` is what the function compares something with."""

        def decorate(function: Any) -> Any:
            seen = {"outer": 0, "inner": 0}

            @functools.wraps(function)
            def recorded(*args: Any, **kwargs: Any) -> Any:
                place = "inner" if self._depth else "outer"
                seen[place] += 1
                call: dict[str, Any] = {}
                if seen[place] <= (_MAX_INNER_CALLS if self._depth else _MAX_CALLS):
                    call = {"forms": calls_like(function, args, kwargs, compared, self._namespace)}
                    before, passed = self._traces(), _digest([args, kwargs])
                self._depth += 1
                result: object = None
                try:
                    return (result := function(*args, **kwargs))
                except Exception as error:
                    result = error
                    raise
                finally:
                    self._depth -= 1
                    if call:
                        call |= self._effects(before) | {"inner": place == "inner"}
                        call["result"] = _describe(result)
                        call["changes"] = _digest([args, kwargs]) != passed
                        self._calls[step].append(call)

            return recorded

        return decorate

    def report(self) -> str:
        return json.dumps({"steps": self._steps, "calls": self._calls})


def _digest(value: object) -> object:
    return Snapshot({"value": value}).reach(["value"])["value"].digest


def _describe(value: Any) -> dict[str, Any]:
    found: dict[str, Any] = {"type": type(value).__name__}
    if isinstance(value, Exception):
        return found | {"kind": "error"}
    if value is None or isinstance(value, Iterator):
        return found | {"kind": "nothing" if value is None else "iterator"}
    if hasattr(type(value), "fit") and hasattr(type(value), "get_params"):
        uses = ("labels_", "predict_proba", "predict", "transform")
        fitted = any(name.endswith("_") for name in vars(value)) or hasattr(value, "steps")
        use = next((name for name in uses if fitted and hasattr(value, name)), "get_params")
        return found | {"kind": "model", "use": use}
    if not is_plain(copy := plain(value)):
        return found | {"kind": "large" if getattr(copy, "too_large", False) else "object"}
    columns = map(as_numbers, copy.data if isinstance(copy, Frame) else [copy])
    data = [c for c in columns if c is not None and c.ndim and c.size >= _MIN_DATA_SIZE]
    found["rows"] = next((len(column) for column in data if is_measured(column)), 0)
    if type(copy) is bool:
        found["truth"] = copy
    if type(copy) in (int, float) and np.isfinite(float(copy)):  # type: ignore[arg-type]
        found["number"] = copy
    return found | {"kind": "plain"}
