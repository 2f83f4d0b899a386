"""Spares a run that nobody sees the formatting of tables, which nothing could tell it from."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import wrap

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def install(shell: "InteractiveShell") -> None:
    wrap(shell.display_formatter, "format", partial(_format, shell))


def are_captured(shell: "InteractiveShell") -> bool:
    """Whether what is displayed now goes to the notebook's own `%%capture`."""
    return type(shell.display_pub) is not shell.display_pub_class


def _format(
    shell: "InteractiveShell", original: Callable[..., Any], obj: object, *args: Any, **kw: Any
) -> Any:
    if not (journal.request.shown or are_captured(shell)) and _is_plain_table(obj):
        return {}, {}
    return original(obj, *args, **kw)


def _is_plain_table(table: Any) -> bool:
    """Formatting anything else may call the notebook's code, such as a `__repr__` of its own."""
    pandas = sys.modules.get("pandas")
    if pandas is None or type(table) not in (pandas.DataFrame, pandas.Series):
        return False
    dtypes = [table.dtype] if table.ndim == 1 else list(table.dtypes)
    return all(dtype != "object" for dtype in [*dtypes, *(axis.dtype for axis in table.axes)])
