"""Has the functions that take a path or URL go where `places.py` says."""

# Path's own methods call what is patched here, and every `open` in the process passes through.
# ruff: noqa: PTH108, PTH119, PTH123

import builtins
import email.message
import glob
import io
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from autograder.kernel.inside import archives, places
from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import nothing, replace, when_imported, wrap
from autograder.runs import Event

_OWN_READERS = {
    "cv2": ("imread",),
    "numpy.lib._datasource": ("open",),
    "polars": (
        *("read_csv", "read_ipc", "read_json", "read_ndjson", "read_parquet"),
        *("scan_csv", "scan_ipc", "scan_ndjson", "scan_parquet"),
    ),
    "pyarrow.csv": ("read_csv",),
    "pyarrow.feather": ("read_feather", "read_table"),
    "pyarrow.parquet": ("read_table",),
}
"""The functions that open a file without Python's `open`."""

_written: set[str] = set()
_drafts: dict[str, str] = {}
"""Where the probe in progress has written instead: its files must not replace the notebook's."""


def install() -> None:
    wrap(builtins, "open", _open)
    replace(io, open=open)
    # These modules hold a reference of their own to `open`.
    for module, name in [
        ("IPython.core.interactiveshell", "io_open"),
        ("tarfile", "bltn_open"),
        ("bz2", "_builtin_open"),
    ]:
        when_imported(module, partial(replace, **{name: open}))
    for module, names in _OWN_READERS.items():
        when_imported(module, partial(_wrap_readers, names))
    when_imported("h5py", lambda module: wrap(module.File, "__init__", _open_hdf5))
    when_imported("sqlite3", lambda module: wrap(module, "connect", _connect))
    when_imported("urllib.request", lambda module: wrap(module.OpenerDirector, "open", _urlopen))
    when_imported("requests.adapters", lambda module: wrap(module.HTTPAdapter, "send", _send))
    # pandas would refuse a missing folder before `open` could make it.
    when_imported(
        "pandas.io.common", lambda module: wrap(module, "check_parent_directory", nothing)
    )
    _install_folders()


def _install_folders() -> None:
    wrappers: list[tuple[object, str, Callable[..., Any]]] = [
        (os, "stat", partial(_at, _to_look_at)),
        (os.path, "exists isfile isdir lexists", partial(_at, _to_look_at)),
        (os, "listdir scandir", partial(_at, places.folder_to_list)),
        (os, "mkdir", partial(_at, places.prepare)),
        (os, "remove unlink rmdir", _remove),
        (shutil, "rmtree", _remove),
        (os, "rename replace", _move),
        (shutil, "move", _move),
        (shutil, "copy copy2 copyfile copytree", _copy),
        (os.path, "samefile", _is_same),
        (os, "chdir", _chdir),
        (glob, "iglob", _glob),
        (Path, "glob", partial(_glob_below, "")),
        (Path, "rglob", partial(_glob_below, "**")),
    ]
    for owner, names, wrapper in wrappers:
        for name in names.split():
            original = getattr(owner, name)
            wrap(owner, name, wrapper)
            # Libraries look a function up in these to learn which arguments it takes.
            for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                if original in able:
                    able.add(getattr(owner, name))


def _wrap_readers(names: tuple[str, ...], module: object) -> None:
    for name in names:
        if hasattr(module, name):
            wrap(module, name, partial(_at, _for_reading))


def forget_drafts() -> None:
    for draft in _drafts.values():
        os.unlink(draft)
    _drafts.clear()


def fetch(url: str) -> bytes | None:
    """What a download gives, if it is of a data file."""
    if not journal.folder or not places.URL.match(url) or not (file := places.data_file(url)):
        return None
    journal.note(Event("redirect", url))
    return Path(file).read_bytes()


def _text(path: object) -> str:
    """Empty for what is no path, and before the run begins."""
    if journal.folder is None or not isinstance(path, str | bytes | os.PathLike):
        return ""
    return "" if (text := os.fsdecode(path)) == os.devnull else text


def _taken(place: Callable[[str], str | None], path: Any) -> Any:
    """The path itself unless it leads elsewhere, so that messages show what the student wrote."""
    if not (text := _text(path)) or not (other := place(text)):
        return path
    stays = other == places.absolute(text) and (os.name == "nt" or "\\" not in text)
    return path if stays else other


def _at(
    place: Callable[[str], str | None], original: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Any:
    """Calls a function with its first argument taken to another place."""
    if not args or kwargs.get("dir_fd") is not None:
        return original(*args, **kwargs)
    return original(_taken(place, args[0]), *args[1:], **kwargs)


def _to_look_at(path: str) -> str | None:
    return (_drafts and _drafts.get(places.home_of(path))) or places.stand_in(path)


def _open(original: Callable[..., Any], file: Any, mode: str = "r", *args: Any, **kw: Any) -> Any:
    if kw.get("opener"):  # It need not take `file` for a path at all.
        return original(file, mode, *args, **kw)
    if "r" in mode:
        file = _taken(_for_reading, file)
    if "r" not in mode or "+" in mode:
        file = _taken(partial(_for_writing, keep="w" not in mode), file)
    if journal.probing and file in _drafts.values():
        mode = mode.replace("x", "w")
    return original(file, mode, *args, **kw)


def _open_hdf5(original: Callable[..., Any], file: object, name: Any, *args: Any, **kw: Any) -> Any:
    reads = (args[0] if args else kw.get("mode", "r")) in ("r", "r+")
    return original(file, _taken(_for_reading if reads else places.prepare, name), *args, **kw)


def _connect(original: Callable[..., Any], database: Any, *args: Any, **kwargs: Any) -> Any:
    def place(path: str) -> str | None:
        if path.startswith((":memory:", "file:")):
            return None
        return _for_reading(path) or places.prepare(path)

    return original(_taken(place, database), *args, **kwargs)


@cache
def _given() -> dict[str, tuple[str, bool]]:
    """For each file of the run, its name and whether it is the assignment's data."""
    files, folder = journal.request.files, places.working_folder()
    return {
        os.path.normcase(places.absolute(f"{folder}/{f.name}")): (f.name, f.is_data) for f in files
    }


def _for_reading(path: str) -> str | None:
    found = _to_look_at(path)
    if not found and (archive := archives.of_data(path)):
        journal.note(Event("redirect", path))
        return archive
    if journal.probing:
        journal.probe_reads.add(found or places.home_of(path))
    # Once the notebook has written over a file, it no longer holds this run's data.
    if found and found not in _written and (given := _given().get(os.path.normcase(found))):
        name, is_data = given
        journal.reached.add(name)
        if is_data and found != places.absolute(path):
            journal.note(Event("redirect", path))
    return found


def _for_writing(path: str, keep: bool) -> str | None:
    if journal.probing:
        return _draft(places.home_of(path), keep) if places.is_theirs(path) else None
    journal.writes += 1
    _written.add(home := places.prepare(path))
    return home


def _draft(home: str, keep: bool) -> str:
    if home not in _drafts:
        content = Path(home).read_bytes() if keep and places.exists(home) else b""
        handle, _drafts[home] = tempfile.mkstemp(Path(home).suffix)
        with open(handle, "wb") as draft:
            draft.write(content)
    return _drafts[home]


def _remove(original: Callable[..., Any], path: Any, *args: Any, **kwargs: Any) -> Any:
    if (text := _text(path)) and kwargs.get("dir_fd") is None:
        home = places.home_of(text)
        if not places.exists(home) and (home != places.absolute(text) or places.stand_in(text)):
            return None  # It lay on their computer only.
    return _at(places.home_of, original, path, *args, **kwargs)


def _copy(original: Callable[..., Any], src: Any, dst: Any, *args: Any, **kwargs: Any) -> Any:
    source, target = _taken(_for_reading, src), _taken(places.prepare, dst)
    if source is not src and _text(target):
        into = places.absolute(_text(target))
        if source in (into, f"{into}/{os.path.basename(source)}"):
            return dst  # It is already where they want it.
    return original(source, target, *args, **kwargs)


def _move(original: Callable[..., Any], src: Any, dst: Any, *args: Any, **kwargs: Any) -> Any:
    if not (text := _text(src)) or {kwargs.get("src_dir_fd"), kwargs.get("dst_dir_fd")} != {None}:
        return original(src, dst, *args, **kwargs)
    if not places.exists(places.home_of(text)) and (found := places.stand_in(text)):
        return (shutil.copytree if places.is_folder(found) else shutil.copy)(src, dst)
    return original(_taken(places.home_of, src), _taken(places.prepare, dst), *args, **kwargs)


def _is_same(original: Callable[..., bool], *paths: Any, **kwargs: Any) -> bool:
    """A stand-in is not the file that it stands for, or a copy of the data would be refused."""
    absent = any((text := _text(p)) and not places.exists(places.home_of(text)) for p in paths)
    return not absent and original(*paths, **kwargs)


def _chdir(original: Callable[..., None], path: Any) -> None:
    if not (text := _text(path)):
        original(path)
    elif folder := places.enter(text):
        original(folder)


def _glob(original: Callable[..., Iterator[Any]], pathname: Any, **kwargs: Any) -> Iterator[Any]:
    found = list(original(pathname, **kwargs))
    if found or not isinstance(pathname, str) or kwargs.get("root_dir"):
        return iter(found)
    return iter(places.data_for(pathname) if journal.folder else ())


def _glob_below(
    start: str, original: Callable[..., Iterator[Path]], folder: Path, pattern: Any, **kwargs: Any
) -> Iterator[Path]:
    found = list(original(folder, pattern, **kwargs))
    if found or not journal.folder:
        return iter(found)
    return map(Path, places.data_for(str(folder / start / pattern)))


def _urlopen(original: Callable[..., Any], opener: object, url: Any, *args: Any, **kw: Any) -> Any:
    from urllib.response import addinfourl

    address = str(getattr(url, "full_url", url))
    if (content := fetch(address)) is None:
        return original(opener, url, *args, **kw)
    return addinfourl(io.BytesIO(content), email.message.Message(), address, 200)


def _send(original: Callable[..., Any], adapter: Any, request: Any, *args: Any, **kw: Any) -> Any:
    if (content := fetch(request.url)) is None:
        return original(adapter, request, *args, **kw)
    from urllib3 import HTTPResponse

    reply = HTTPResponse(io.BytesIO(content), status=200, reason="OK", preload_content=False)
    return adapter.build_response(request, reply)
