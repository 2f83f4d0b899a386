"""Puts autograder in a folder of its own, with what it needs and the student's Python lacks.

Colab and Spyder stop working if IPython or ipykernel is upgraded, so nothing that is installed is
ever changed. The folder comes first on the path of self-check's processes, and of no others.
"""

import hashlib
import importlib.metadata
import importlib.util
import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from . import Problem

_NOTEBOOK_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "matplotlib", "pillow")
_STAMP = "made-for.txt"
_MAX_ERROR_CHARS = 1500


def installed(archive: Path, say: Callable[..., None]) -> Path:
    """The folder. It is made again when the student's own packages have changed."""
    digest = hashlib.sha256(os.fsencode(sys.executable) + archive.read_bytes()).hexdigest()
    caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    folder = Path(caches or Path.home() / ".cache", "autograder", "kits", digest[:12])
    stamp = _own_packages()
    with suppress(OSError):
        if (folder / _STAMP).read_text("utf-8") == stamp:
            return folder
    say("frontend-installing", folder=str(folder))
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as workspace:
            new = Path(workspace, "new")
            replaced = _fill(new, archive)
            (new / _STAMP).write_text(stamp, "utf-8")
            shutil.rmtree(folder, ignore_errors=True)
            new.rename(folder)
    except OSError as error:
        raise Problem("frontend-not-installed", cause=str(error)) from None
    if replaced:
        say("frontend-newer-libraries", names=", ".join(replaced))
    return folder


def _own_packages() -> str:
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    names = sorted(path.name for folder in folders for path in Path(folder).glob("*-info"))
    return "\n".join([sys.version, *names])


def _fill(folder: Path, archive: Path) -> list[str]:
    """Gives the notebook's libraries that were too old to be used."""
    with zipfile.ZipFile(archive) as content:
        wanted = content.read("requirements.txt").decode().splitlines()
        ours = [name for name in content.namelist() if name.startswith("autograder")]
        content.extractall(folder, ours)
    own = {}
    for name in _NOTEBOOK_LIBRARIES:
        with suppress(importlib.metadata.PackageNotFoundError):
            own[name] = importlib.metadata.version(name)
    report = folder.with_name("report.json")
    plan = ["--dry-run", "--report", str(report), *wanted]
    try:
        _pip_install(*plan, *(f"{name}=={version}" for name, version in own.items()))
    except Problem as problem:
        if "ResolutionImpossible" not in problem.arguments["cause"]:
            raise
        _pip_install(*plan)
    packages = [item["metadata"] for item in json.loads(report.read_bytes())["install"]]
    lacking = {package["name"].lower(): package["version"] for package in packages}
    if lacking:
        pins = (f"{name}=={version}" for name, version in lacking.items())
        _pip_install("--no-deps", "--target", str(folder), *pins)
    return [name for name in own if name in lacking]


def _pip_install(*arguments: str) -> None:
    pip = ["-m", "pip"]
    if not importlib.util.find_spec("pip") and (bundled := importlib.util.find_spec("ensurepip")):
        # An environment that uv made has no pip, but Python carries one that runs as it is.
        pip = [f"{wheel}/pip" for wheel in Path(str(bundled.origin)).parent.glob("*/pip-*.whl")][:1]
    settings = {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0", "PYTHONIOENCODING": "utf-8"}
    options = ["--quiet", "--no-input", "--disable-pip-version-check", "--prefer-binary"]
    done = subprocess.run(
        [sys.executable, "-P", *(pip or ["-m", "pip"]), "install", *options, *arguments],
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise Problem("frontend-not-installed", cause=done.stderr[-_MAX_ERROR_CHARS:].strip())
