"""The Python that kernels run on: its variables, versions and fingerprint."""

import hashlib
import os
import platform
import sys
import sysconfig
from pathlib import Path

from platformdirs import user_cache_path

from autograder.revision import PACKAGE, revision
from autograder.sandbox.policy import library_folders

_MAIN_LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy", "matplotlib", "torch", "ipykernel")
_ONE_THREAD = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMEXPR_NUM", "VECLIB_MAXIMUM")
_KEPT = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH", "PROCESSOR_ARCHITECTURE")
_ARITHMETIC = ("OPENBLAS_CORETYPE", "MKL_CBWR", "NPY_DISABLE_CPU_FEATURES")
"""These choose the routines that compute, and so the last digits."""


def variables(home: Path) -> dict[str, str]:
    """All that a kernel's environment starts with. It holds no secret of the teacher's."""
    system_path = os.environ["PATH"] if os.name == "nt" else "/usr/local/bin:/usr/bin:/bin"
    return {
        **{name: os.environ[name] for name in _KEPT + _ARITHMETIC if name in os.environ},
        **{f"{prefix}_THREADS": "1" for prefix in _ONE_THREAD},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "IPYTHONDIR"), str(home)),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), system_path]),
        "PYTHONPATH": os.pathsep.join(_import_path()),
        "AUTOGRADER_KERNEL": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "LANG": "C.UTF-8",
        "USER": "student",
        "LOKY_MAX_CPU_COUNT": "1",
        # Huge pages spare a kernel a tenth of its page faults, most of them under a figure.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
        "CUDA_VISIBLE_DEVICES": "",
        "MPLCONFIGDIR": str(user_cache_path("autograder") / "matplotlib"),
    }


def versions() -> dict[str, str]:
    installed = dict(reversed(_installed()))
    found = {name: installed.get(name.replace("-", "_")) for name in _MAIN_LIBRARIES}
    return {"python": platform.python_version()} | {k: v for k, v in found.items() if v}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def software() -> dict[str, str]:
    """Every installed package, and this one's code as far as it can change an observation."""
    code = revision("runs.py", "source.py", "kernel/**/*.py", "sandbox/**/*.py", "values/*.py")
    python = f"{platform.python_version()} {platform.machine()}"
    return dict(reversed(_installed())) | {"python": python, "autograder": code[:16]}


def fingerprint(*settings: object) -> str:
    arithmetic = [os.environ.get(name) for name in _ARITHMETIC]
    return hashlib.sha256(
        repr((sys.version, software(), arithmetic, settings)).encode()
    ).hexdigest()


def _import_path() -> list[str]:
    """Where the grader finds libraries, but not wherever it happened to be started."""
    return [sysconfig.get_path("stdlib"), *library_folders(), str(PACKAGE.parent)]


def _installed() -> list[tuple[str, str]]:
    # The folders' names say it all; importlib.metadata would open and parse every one.
    return [
        (name.lower(), version.partition("-")[0] or _stated_version(folder))
        for entry in library_folders()
        for folder in sorted(Path(entry).glob("*-info"))
        for name, _, version in [folder.stem.partition("-")]
    ]


def _stated_version(folder: Path) -> str:
    """An `.egg-info`, as Debian and conda install, need not have the version in its name."""
    from importlib.metadata import PathDistribution

    return PathDistribution(folder).version or "?"
