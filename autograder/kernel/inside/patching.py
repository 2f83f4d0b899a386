"""Ways to adapt a library without importing it."""

import functools
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from autograder.kernel.preload import PRELOADED

_waiting: dict[str, list[Callable[[Any], object]]] = {}
unsupported: list[str] = []
"""The modules that lack something which we adapt. A run that uses one is no evidence."""


def wrap(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """Has `owner.name(...)` call `wrapper(original, ...)`."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, wrapped)


def replace(owner: object, **attributes: object) -> None:
    for name, value in attributes.items():
        setattr(owner, name, value)


@contextmanager
def replaced(owner: object, **attributes: object) -> Iterator[None]:
    before = {name: getattr(owner, name) for name in attributes}
    replace(owner, **attributes)
    try:
        yield
    finally:
        replace(owner, **before)


def nothing(*args: object, **kwargs: object) -> None:
    pass


def when_imported(name: str, adapt: Callable[[Any], object]) -> None:
    if name in sys.modules:
        _adapt(name, adapt, sys.modules[name])
        return
    _waiting.setdefault(name, []).append(adapt)
    if _Watcher not in sys.meta_path:
        sys.meta_path.insert(0, _Watcher)


def _adapt(name: str, adapt: Callable[[Any], object], module: ModuleType) -> None:
    try:
        adapt(module)
    except Exception:  # Raised in the notebook's `import`, this would count as its own mistake.
        unsupported.append(name)


class _Watcher:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        watched = name in _waiting or name.partition(".")[0] in PRELOADED
        if not watched or (spec := PathFinder.find_spec(name, path)) is None:
            return None

        def execute(original: Callable[[ModuleType], None], module: ModuleType) -> None:
            # An import may draw random numbers, which a preloaded library would not have done.
            state = random.getstate()
            original(module)
            random.setstate(state)
            for adapt in _waiting.pop(name, ()):
                _adapt(name, adapt, module)

        if isinstance(spec.loader, SourceFileLoader):
            wrap(spec.loader, "exec_module", execute)
        return spec
