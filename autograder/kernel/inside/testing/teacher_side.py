"""The notebook as a test sees it: copies of its plain values, and stand-ins for all the rest."""

import base64
import builtins
import inspect
import io
import json
import sys
from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from autograder.kernel.inside.testing.copies import find_class, overwrite, pack, unpack
from autograder.kernel.inside.testing.notebook_side import (
    ARITHMETIC,
    COMPARISONS,
    CONVERSIONS,
    content_of,
    parts_of,
)

MAX_REQUESTS = 20_000
_MAX_REREAD_CHARS = 5000
_NOT_ASKED = ("__array", "__cuda", "__wrapped__", "__pandas", "_typ", "_ipython", "_repr_")
_STRANGER = "\0equal to nothing"


class Stop(BaseException):
    """The test cannot go on. It is no `Exception`, so that the test cannot take it for a pass."""


class Link:
    """Sends a test's requests, and turns the answers into values and exceptions."""

    def __init__(self, send: Callable[[str], str], allowed: Collection[str] | None) -> None:
        """`allowed` is what the solution's objects were asked. The student's get no more."""
        self._send, self._allowed = send, allowed
        self.requests: list[str] = []
        self.answers: list[str] = []
        self.verbs: set[str] = set()
        self.calls = 0
        self.files: list[str] = []
        """Those of the notebook's files that the test reads."""
        self.stopped = ""
        """Why the test cannot pass, whatever it goes on to do."""
        self._remotes: dict[str, Remote] = {}
        self._copies: dict[int, tuple[str, object, str]] = {}

    def may(self, verb: str) -> bool:
        self.verbs.add(verb)
        return self._allowed is None or verb in self._allowed

    def ask(self, verb: str, /, *arguments: Any, **keywords: Any) -> Any:
        try:
            value, error = self._exchange(verb, arguments, keywords)
        except (Exception, Stop) as cause:
            self.stopped = self.stopped or str(cause) or type(cause).__name__
            raise Stop from None
        if verb == "call":
            self.fetch_files()
        if error is not None:
            raise error
        return value

    def fetch_files(self) -> None:
        for name in self.files:
            if (content := self.ask("file", name)) == content_of(name):
                continue
            (path := Path(name)).unlink(missing_ok=True)
            if type(content) is bytes:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)

    def _exchange(
        self, verb: str, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Any, BaseException | None]:
        if self.stopped or len(self.requests) >= MAX_REQUESTS:
            raise Stop(f"more than {MAX_REQUESTS} requests")
        # Pickling a function may look up the notebook's names, which are requests too.
        writer = _Writer(stream := io.BytesIO())
        writer.name_of = self._name_of
        writer.dump((verb, arguments, keywords))
        self.requests.append(base64.b64encode(stream.getvalue()).decode())
        self.answers.append(self._send(self.requests[-1]))
        self.calls += verb == "call"
        return self._read(len(self.answers) - 1, [*arguments, *keywords.values()])

    def _read(self, number: int, passed: list[Any]) -> tuple[Any, BaseException | None]:
        answer = json.loads(self.answers[number])
        sys.stdout.write(answer.get("printed", ""))
        for place, node in answer.get("changed", ()):
            if not issubclass(type(passed[place]), Remote):
                overwrite(passed[place], unpack(node, self._remote))
        if "raised" in answer:
            kind = unpack(answer["raised"], self._remote)
            # Its constructor may want other arguments than those that it keeps.
            error = kind.__new__(kind)
            error.args = tuple(answer.get("with", ()))
            return None, error
        if "argument" in answer:
            return passed[answer["argument"]], None
        value = unpack(answer["value"], self._remote)
        for name, part in parts_of(value, number):
            # Python shares these, so one that the test passes need not be the notebook's.
            if type(part) not in (int, str, bool, type(None), np.bool_, type, tuple):
                self._copies[id(part)] = name, part, _content(part)
        return value, None

    def _remote(self, node: list[Any]) -> "Remote":
        _, name, bases, is_callable = node
        if name not in self._remotes:
            self._remotes[name] = (_Callable if is_callable else Remote)(self, str(name), bases)
        return self._remotes[name]

    def _name_of(self, obj: object) -> str | None:
        """What came from the notebook goes back by name, so one request suits every student."""
        if issubclass(type(obj), Remote):
            return vars(obj)["_name"]  # type: ignore[no-any-return]
        if (known := self._copies.get(id(obj))) and _content(obj) == known[2]:
            return known[0]
        return None


def _content(obj: object) -> str:
    return str(pack(obj, lambda part: ["kept", id(part)]))


class _Writer(cloudpickle.Pickler):  # type: ignore[misc]
    name_of: Callable[[object], str | None]

    def persistent_id(self, obj: object) -> str | None:
        return self.name_of(obj)


class Remote:
    """An object that stays in the notebook."""

    _link: Link
    _bases: list[list[str]]
    _takes_arguments: bool

    def __init__(self, link: Link, name: str, bases: list[list[str]]) -> None:
        vars(self).update(_link=link, _name=name, _bases=bases, _takes_arguments=True)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """This is what `isinstance` falls back on."""
        found = (find_class(module, name) for module, name in self._bases)
        return next((kind for kind in found if kind and kind is not type), object)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self._link.ask("getattr", self, "__doc__")

    def __getattr__(self, name: str) -> Any:
        if name.startswith(_NOT_ASKED):
            raise AttributeError(name)
        value = self._link.ask("getattr", self, name)
        if type(value) is _Callable and not self._link.may(f".{name}"):
            vars(value)["_takes_arguments"] = False
        return value

    def __setattr__(self, name: str, value: object) -> None:
        self._link.ask("setattr", self, name, value)

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        array = self._link.ask("array", self)
        if type(array) is not np.ndarray:
            raise TypeError("the array is too large to copy")
        return np.asarray(array, dtype)

    def __instancecheck__(self, obj: object) -> bool:
        return bool(self._link.ask("isinstance", obj, self))

    def __subclasscheck__(self, kind: object) -> bool:
        return bool(self._link.ask("issubclass", kind, self))


class _Callable(Remote):
    __doc__ = vars(Remote)["__doc__"]

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if (arguments or keywords) and not self._takes_arguments:
            raise TypeError("the solution's value is of another type")
        return self._link.ask("call", self, *arguments, **keywords)


def _conversion(verb: str) -> Callable[..., Any]:
    return lambda self, *arguments: self._link.ask(verb, self, *arguments)


def _operator(verb: str, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Remote, other: object) -> Any:
        link = self._link
        if not link.may(verb) or (verb in ("eq", "ne") and _equals_anything(self)):
            return False if verb == "contains" else NotImplemented
        return link.ask(verb, other, self) if reflected else link.ask(verb, self, other)

    return method


def _equals_anything(remote: Remote) -> bool:
    try:
        answer = remote._link.ask("eq", remote, _STRANGER)
        return answer is not False and np.ndim(answer) == 0 and bool(answer)
    except Exception:  # An honest `__eq__` may take for granted that the other is of its class.
        return False


for _verb in CONVERSIONS:
    setattr(Remote, f"__{_verb}__", _conversion(_verb))
for _verb in ARITHMETIC + COMPARISONS:
    setattr(Remote, f"__{_verb}__", _operator(_verb))
for _verb in ARITHMETIC:
    setattr(Remote, f"__r{_verb}__", _operator(_verb, reflected=True))


def type_of(obj: object) -> Any:
    """What `type(obj)` gives in a test."""
    if not issubclass(type(obj), Remote):
        return type(obj)
    link = vars(obj)["_link"]
    if type(own := link.ask("type", obj)) is not _Callable:
        return own
    module, name = (str(link.ask("getattr", own, part)) for part in ("__module__", "__name__"))
    return find_class(module, name) or own


def source_of(obj: Any) -> Any:
    """What `inspect.getsource(obj)` gives in a test."""
    is_remote = issubclass(type(obj), Remote)
    return vars(obj)["_link"].ask("source", obj) if is_remote else inspect.getsource(obj)


class Names(dict[str, Any]):
    """A test's global variables. Those that it has not made itself are the notebook's."""

    def __init__(self, link: Link, shadowing: Collection[str]) -> None:
        """`shadowing` are the names of builtins that students are asked to define."""
        super().__init__(__name__="__test__", __builtins__=builtins)
        self._link, self._shadowing = link, shadowing
        self._read: dict[str, tuple[int, str, object]] = {}

    def __missing__(self, name: str) -> Any:
        if name in ("np", "pd"):
            return import_module("numpy" if name == "np" else "pandas")
        if name.startswith("__") or (hasattr(builtins, name) and name not in self._shadowing):
            raise KeyError(name)
        link = self._link
        calls, answer, value = self._read.get(name, (-1, "", None))
        # A call may have changed it. Reading a table again after every call would be too slow.
        if calls != link.calls and len(answer) < _MAX_REREAD_CHARS and not callable(value):
            fresh = link.ask("name", name)
            value = value if link.answers[-1] == answer else fresh
            self._read[name] = link.calls, link.answers[-1], value
        return value

    def __contains__(self, name: object) -> bool:
        if super().__contains__(name) or name in ("np", "pd"):
            return True
        own = not isinstance(name, str) or name.startswith("__") or hasattr(builtins, name)
        return not own and self._link.ask("has", name) is True

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401
