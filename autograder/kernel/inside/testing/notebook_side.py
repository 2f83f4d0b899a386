"""Does what a test asks of a notebook: looks up a name, calls a function, reads an attribute."""

import base64
import builtins
import inspect
import io
import json
import operator
import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any, TypedDict

import numpy as np

from autograder.kernel.inside.patching import replaced
from autograder.kernel.inside.testing.copies import pack

_MAX_FILE_BYTES = 8 * 2**20


def content_of(name: str) -> bytes | None:
    if not (path := Path(name)).is_file():
        return None
    with path.open("rb") as file:
        return file.read(_MAX_FILE_BYTES)


CONVERSIONS: dict[str, Callable[..., Any]] = {
    "iter": iter, "next": next, "len": len, "bool": bool, "int": int, "float": float, "str": str,
    "repr": repr, "hash": hash, "abs": abs, "round": round, "format": format, "dir": dir,
    "reversed": reversed, "neg": operator.neg, "invert": operator.invert, "index": operator.index,
    "getitem": operator.getitem, "setitem": operator.setitem, "delitem": operator.delitem,
}  # fmt: skip
"""What a test may ask of any object, since it gives no expected value away."""
ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
)
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge", "contains")
_VERBS: dict[str, Callable[..., Any]] = {
    **CONVERSIONS,
    **{name: getattr(operator, f"__{name}__") for name in ARITHMETIC + COMPARISONS},
    "call": operator.call,
    "getattr": getattr,
    "setattr": setattr,
    "type": type,
    "file": content_of,
    "source": inspect.getsource,
    "array": np.asarray,
    "isinstance": isinstance,
    "issubclass": issubclass,
}
_MAX_PRINTED_CHARS = 100_000
MAX_UNPACKED = 10
"""The items of a tuple up to this length can be handed back to the notebook as they are."""


class Setting(TypedDict, total=False):
    """What a call depended on beside its arguments, as noted in the solution's run."""

    typed: list[str]
    random_before: str
    random_after: str


def random_state() -> str:
    return base64.b64encode(pickle.dumps((random.getstate(), np.random.get_state()))).decode()


def set_random_state(state: str) -> None:
    own, numpys = pickle.loads(base64.b64decode(state))
    random.setstate(own)
    np.random.set_state(numpys)


def parts_of(value: object, number: int) -> Iterator[tuple[str, object]]:
    """Both sides call the copied results by these names."""
    yield f"{number}", value
    if type(value) is tuple and len(value) <= MAX_UNPACKED:
        yield from ((f"{number}.{place}", item) for place, item in enumerate(value))


def is_mutable(value: object) -> bool:
    return isinstance(value, list | dict | set | np.ndarray) or hasattr(type(value), "iloc")


class NotebookSide:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._objects: dict[str, object] = {}
        self._kept: dict[int, list[Any]] = {}
        self._number = -1

    def answer(self, request: str) -> str:
        """A request is a pickle. It comes from the teacher's test, which this side may trust."""
        self._number += 1
        answer: dict[str, object] = {}
        before: dict[int, tuple[object, Any]] = {}
        with redirect_stdout(io.StringIO()) as printed:
            try:
                reader = _Reader(io.BytesIO(base64.b64decode(request)))
                reader.objects = self._objects
                verb, arguments, keywords = reader.load()
                passed = [*arguments, *keywords.values()] if verb == "call" else []
                before = {n: (a, self._pack(a)) for n, a in enumerate(passed) if is_mutable(a)}
                value = self._do(verb, arguments, keywords)
                self._objects |= parts_of(value, self._number)
                same = [place for place, (argument, _) in before.items() if argument is value]
                answer = {"argument": same[0]} if same else {"value": self._pack(value)}
            except (Exception, SystemExit) as error:
                plain = all(type(part) in (str, int, float) for part in error.args)
                answer = {
                    "raised": self._pack(type(error)),
                    "with": error.args if plain else [str(error)],
                }
        after = {place: self._pack(argument) for place, (argument, _) in before.items()}
        answer["changed"] = [[n, new] for n, new in after.items() if str(new) != str(before[n][1])]
        answer["printed"] = printed.getvalue()[:_MAX_PRINTED_CHARS]
        return json.dumps(
            {key: part for key, part in answer.items() if key == "value" or part not in ("", [])}
        )

    def answer_in(self, setting: Setting, request: str) -> str:
        if "random_before" in setting:
            set_random_state(setting["random_before"])
        lines, refuse = list(setting.get("typed", ())), input
        with replaced(builtins, input=lambda prompt="": lines.pop(0) if lines else refuse(prompt)):
            return self.answer(request)

    def _do(self, verb: str, arguments: list[Any], keywords: dict[str, Any]) -> object:
        if verb == "has":
            return arguments[0] in self._namespace
        if verb != "name":
            return _VERBS[verb](*arguments, **keywords)
        name = arguments[0]
        # A test must import its own modules: `math.isclose` in the student's hands proves nothing.
        if name not in self._namespace or isinstance(self._namespace[name], ModuleType):
            raise NameError(f"name {name!r} is not defined")
        return self._namespace[name]

    def _pack(self, value: object) -> Any:
        return pack(value, self._keep)

    def _keep(self, obj: object) -> list[Any]:
        if id(obj) not in self._kept:
            name = f"#{len(self._kept)}"
            self._objects[name] = obj
            # The notebook's own classes mean nothing on the other side.
            bases = [
                [b.__module__, b.__name__] for b in type(obj).__mro__ if b.__module__ != "__main__"
            ]
            self._kept[id(obj)] = ["kept", name, bases, callable(obj)]
        return self._kept[id(obj)]


class _Reader(pickle.Unpickler):
    objects: dict[str, object]

    def persistent_load(self, name: str) -> object:
        return self.objects[name]
