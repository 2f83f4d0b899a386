"""Makes the archive in which a student had the data, for a notebook that unpacks it."""

import re
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from autograder.kernel.inside import places

_ARCHIVE = re.compile(r"([^\\/]+?)\.(zip|tar|tar\.gz|tgz)$", re.I)


def of_data(path: str) -> str | None:
    """None unless the path is that of a missing archive on their computer."""
    match = _ARCHIVE.search(path)
    if not match or not places.is_theirs(path) or not places.data_names():
        return None
    return _made(match[1].casefold(), match[2].lower())


@cache
def _made(stem: str, suffix: str) -> str:
    members = {name: Path(places.working_folder(), name) for name in places.data_names()}
    # `sales.zip` holds `sales.csv` alone, as pandas needs it to.
    alone = {f.name: f for f in members.values() if stem in (f.stem.casefold(), f.name.casefold())}
    target = f"{tempfile.mkdtemp()}/data.{suffix}"
    if suffix == "zip":
        with zipfile.ZipFile(target, "w") as archive:
            for name, file in (alone or members).items():
                archive.writestr(zipfile.ZipInfo(name), file.read_bytes())
    else:
        import tarfile  # Few notebooks need it, and every kernel would pay for it.

        with tarfile.open(target, "w" if suffix == "tar" else "w:gz") as tar:
            for name, file in (alone or members).items():
                tar.add(file, name)
    return target
