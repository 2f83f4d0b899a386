"""Where, in this run, a path from the student's own computer leads.

`home_of` gives every path one place, so that what is written there can be read back. Colab's and
Kaggle's working folders are the run's own, and the rest of their computer is a folder beside it.
Where nothing lies at that place, `stand_in` finds the file that was meant.
"""

# Every path in the process passes through here, and `Path` would call the patched functions.
# ruff: noqa: PTH100, PTH120, RUF071

import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import unquote

from autograder.kernel.inside.journal import journal

URL = re.compile(r"(https?|ftp)://", re.I)
HOSTED_FOLDERS = ("/content", "/kaggle/working")
_DRIVE = re.compile(r"[A-Za-z]:/")
_COPY_MARK = re.compile(r"^copy of |(\s*[(（]\d+[)）]|\s+-\s+(copy|副本))+(?=\.|$)")
_SHARED_FOLDERS = ("/", "/tmp", "/var/tmp", "/home", "/root", "/mnt", "/media", "/Users")
_SYSTEM = re.compile(
    r"/(usr|etc|proc|sys|dev|lib\w*|s?bin|nix|System|Library)/|.*/(site|dist)-packages/"
)
_real_stat = os.stat

_entered: dict[str, str] = {}
"""The folders of their computer that the notebook changed to, and what they are here."""
_made: dict[str, dict[str, str]] = {}
"""By name, the paths that it wrote to, the latest last, and their homes."""


def exists(path: str) -> bool:
    return os.access(path, os.F_OK)


def is_folder(path: str) -> bool:
    return exists(path) and stat.S_ISDIR(_real_stat(path).st_mode)


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def absolute(path: str) -> str:
    """With forward slashes, whichever system it was written for."""
    path = path.replace("\\", "/")
    on_drive = os.name != "nt" and _DRIVE.match(path)
    return os.path.abspath(f"/{path}" if on_drive else path).replace("\\", "/")


@cache
def working_folder() -> str:
    return absolute(str(journal.folder))


@cache
def scratch_folder() -> str:
    return absolute(tempfile.gettempdir())


@cache
def _installed() -> tuple[str, ...]:
    named = (os.environ.get(name) for name in ("MPLCONFIGDIR", "IPYTHONDIR", "WINDIR"))
    ours = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    return tuple(f"{absolute(f)}/" for f in (sys.prefix, sys.base_prefix, ours, *named) if f)


def _is_installed(path: str) -> bool:
    installed = f"{path}/".startswith(_installed()) or _SYSTEM.match(f"{path}/")
    return bool(installed) and not is_within(path, scratch_folder())


def home_of(path: str) -> str:
    path = absolute(path)
    if is_within(path, scratch_folder()) or _is_installed(path):
        return path
    known = dict.fromkeys(map(absolute, HOSTED_FOLDERS), working_folder()) | _entered
    for theirs in sorted(known, key=len, reverse=True):
        if is_within(path, theirs):
            return known[theirs] + path.removeprefix(theirs)
    parent = os.path.dirname(path)
    if is_folder(path) or (os.name != "nt" and is_folder(parent) and parent not in _SHARED_FOLDERS):
        return path
    return f"{scratch_folder()}/elsewhere/{path.replace(':', '').lstrip('/')}"


def is_theirs(path: str) -> bool:
    """Whether the notebook, rather than a library, is likely to have named this place."""
    home = home_of(path)
    return home != absolute(path) or is_within(home, working_folder())


def prepare(path: str) -> str:
    """Its home, in a folder that exists."""
    home = home_of(path)
    if is_within(home, scratch_folder()) and not exists(parent := os.path.dirname(home)):
        os.makedirs(parent, exist_ok=True)  # noqa: PTH103
    theirs = absolute(path)
    named = _made.setdefault(theirs.rpartition("/")[2], {})
    named.pop(theirs, None)
    named[theirs] = home
    return home


def enter(path: str) -> str | None:
    """The folder to change to. One that is unknown becomes another name for the present one."""
    home, theirs = home_of(path), absolute(path)
    if not is_within(home, scratch_folder()):
        return None
    if is_folder(home) and (home == theirs or os.listdir(home)):  # noqa: PTH208
        above = is_within(working_folder(), home) and home != working_folder()
        return None if above else home
    target = _given_folder(_parts(path))
    if home != theirs:
        _entered[theirs] = target or absolute(".")
    return target


def stand_in(path: str) -> str | None:
    """The file or folder to read for a path; None where we know of none."""
    home, theirs = home_of(path), absolute(path)
    if _is_installed(theirs):
        return None
    if is_within(home, scratch_folder()) and exists(home):
        # A probe of a result file wants the last one, wherever the notebook saved it.
        is_result = journal.probing and theirs in _made.get(theirs.rpartition("/")[2], ())
        return (is_result and _written_elsewhere(home)) or home
    # A copy that does exist elsewhere, as on the student's own computer, is not this run's data.
    if given := data_file(path):
        return given
    if home != theirs:
        # Their working folder was somewhere along this path.
        parts = theirs.split("/")
        tails = ("/".join([working_folder(), *parts[at:]]) for at in range(1, len(parts)))
        if found := next(filter(exists, tails), None):
            return found
    elif not is_within(home, working_folder()):
        return None
    return _written_elsewhere(home) or _given_folder(_parts(path))


def _written_elsewhere(home: str) -> str | None:
    """The file written last to this path, or to one on their computer that ends like it."""
    tail = home.removeprefix(working_folder())
    for theirs, real in reversed(_made.get(home.rpartition("/")[2], {}).items()):
        if (real == home or (real != theirs and theirs.endswith(tail))) and exists(real):
            return real
    return None


def folder_to_list(path: str) -> str | None:
    """A folder that is unknown here is taken for the one in which they kept the data."""
    if found := stand_in(path):
        return found
    # A probe may be testing what a function does with a folder that is missing.
    if not is_theirs(path) or (journal.probing and home_of(path) == absolute(path)):
        return None
    folders = [name.split("/")[:-1] for name in data_names()]
    return "/".join([working_folder(), *os.path.commonprefix(folders)])


@cache
def data_names() -> list[str]:
    return [file.name for file in journal.request.files if file.is_data]


def data_file(path: str) -> str | None:
    """The data file that a path or URL ends in. Of several, the one whose folders agree most."""
    *folders, name = _parts(unquote(re.split("[?#]", path)[0]) if URL.match(path) else path)
    named = _by_name().get(name) or _by_spelling().get(_spelling(name), [])
    best = _nearest(named, folders)
    return f"{working_folder()}/{best[0]}" if len(best) == 1 else None


def data_for(pattern: str) -> list[str]:
    """For a glob pattern that found nothing: the data files whose names fit its last part."""
    folder, slash, _ = pattern.replace("\\", "/").rpartition("/")
    home = home_of(folder or ".")
    if not is_theirs(folder or ".") or (exists(home) and home != working_folder()):
        return []
    *folders, last = _parts(pattern)
    fitting = [
        name for key, names in _by_name().items() if fnmatchcase(key, last) for name in names
    ]
    # They are named as on their computer, so that to delete one leaves the data alone.
    start = re.sub(r"\*+", "data", folder) + slash
    named = {name: start + name.rpartition("/")[2] for name in _nearest(fitting, folders)}
    return [theirs if data_file(theirs) else start + name for name, theirs in named.items()]


def _nearest(names: Iterable[str], folders: list[str]) -> list[str]:
    """The names that lie in most of these folders, counted from the innermost."""
    agreed = {n: len(os.path.commonprefix([_parts(n)[-2::-1], folders[::-1]])) for n in names}
    most = max(agreed.values(), default=0)
    return [name for name, count in agreed.items() if count == most]


@cache
def _by_name() -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in data_names():
        names.setdefault(_parts(name)[-1], []).append(name)
    return names


@cache
def _by_spelling() -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name, files in _by_name().items():
        names.setdefault(_spelling(name), []).extend(files)
    return names


def _spelling(name: str) -> str:
    """Alike for `my data (1).csv` and `my_data.csv`: browsers and upload forms rename files."""
    return re.sub(r"[\s._-]+", ".", _COPY_MARK.sub("", name))


@cache
def _data_folders() -> set[str]:
    return {name[: slash.start()] for name in data_names() for slash in re.finditer("/", name)}


def _given_folder(parts: list[str]) -> str | None:
    best = _nearest((f for f in _data_folders() if _parts(f)[-1] == parts[-1]), parts[:-1])
    return f"{working_folder()}/{best[0]}" if len(best) == 1 else None


def _parts(path: str) -> list[str]:
    return re.split(r"[\\/]+", path.casefold().rstrip("\\/"))
