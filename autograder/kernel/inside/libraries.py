"""Tells code that was written for another version of a library from code that is wrong."""

import inspect
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import ModuleType

from autograder.source import a_typing_slip_from

_UNKNOWN_KEYWORD = re.compile(r"(?:([\w.]+)\(\) )?got an unexpected keyword argument '?(\w*)")
"""Python's own wording, which is all that tells such a `TypeError` from any other."""


def library_lacks(error: BaseException, namespace: dict[str, object]) -> bool:
    """Whether the error is about a module, attribute or keyword that a library does not have."""
    try:
        if isinstance(error, AttributeError):
            return _lacks_attribute(error)
        if isinstance(error, TypeError) and (call := _UNKNOWN_KEYWORD.match(str(error))):
            callee = (call[1] or "").partition(".")[0]
            is_library = callee not in namespace or _is_from_library(namespace[callee])
            keywords = _keywords_of(call[1] or "", error, namespace)
            return is_library and not _is_mistyped(call[2], keywords)
    except Exception:  # The object may be of a student's own class, which can do anything.
        return False
    return isinstance(error, ImportError)


def _lacks_attribute(error: AttributeError) -> bool:
    if not error.name:  # A module writes an error of its own about a name that it once had.
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        return frame.f_code.co_qualname == "__getattr__"
    # A name such as `coef_` is absent because the model has not been fitted.
    if not _is_from_library(error.obj) or error.name.endswith("_"):
        return False
    return not _is_mistyped(error.name, dir(error.obj))


def _is_mistyped(name: str, known: Iterable[str]) -> bool:
    public = (other for other in known if not other.startswith("_"))
    return bool(a_typing_slip_from(name, public, cutoff=0.75))


def _keywords_of(callee: str, error: TypeError, namespace: dict[str, object]) -> Iterator[str]:
    """The error holds at most the function's name, so it is sought among what the code mentions."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    for frame in [frame for frame in frames if frame.f_globals is namespace][-1:]:
        scope, names = namespace | dict(frame.f_locals), frame.f_code.co_names
        owners = [scope[name] for name in (*names, *frame.f_code.co_varnames) if name in scope]
        parts = [inspect.getattr_static(owner, name, None) for owner in owners for name in names]
        for function in filter(callable, owners + parts):
            if not callee or getattr(function, "__name__", None) in callee.split("."):
                with suppress(TypeError, ValueError):  # Compiled code may have no signature.
                    yield from inspect.signature(function).parameters


def _is_from_library(obj: object) -> bool:
    """An array does not count: what it lacks was nearly always meant for a table or a list."""
    module = obj.__name__ if isinstance(obj, ModuleType) else getattr(obj, "__module__", "builtins")
    return module.partition(".")[0] not in {"__main__", *sys.stdlib_module_names}
