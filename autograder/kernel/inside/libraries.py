"""Tells code that was written for another version of a library from code that is wrong."""

import re
import sys
import traceback
from difflib import get_close_matches
from types import ModuleType

_UNKNOWN_KEYWORD = re.compile(r"(?:([\w.]+)\(\) )?got an unexpected keyword argument")
"""Python's own wording, which is all that tells such a `TypeError` from any other."""


def library_lacks(error: BaseException, namespace: dict[str, object]) -> bool:
    """Whether the error is about a module, attribute or keyword that a library does not have."""
    try:
        if isinstance(error, AttributeError):
            return _lacks_attribute(error)
        if isinstance(error, TypeError) and (call := _UNKNOWN_KEYWORD.match(str(error))):
            callee = (call[1] or "").partition(".")[0]
            return callee not in namespace or _is_from_library(namespace[callee])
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
    known = [name.casefold() for name in dir(error.obj) if not name.startswith("_")]
    similar = [name for name in known if abs(len(name) - len(error.name)) <= 1]
    return not get_close_matches(error.name.casefold(), similar, cutoff=0.75)


def _is_from_library(obj: object) -> bool:
    """An array does not count: what it lacks was nearly always meant for a table or a list."""
    module = obj.__name__ if isinstance(obj, ModuleType) else getattr(obj, "__module__", "builtins")
    return module.partition(".")[0] not in {"__main__", *sys.stdlib_module_names}
