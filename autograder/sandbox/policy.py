"""What a confined process may read."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Flag, auto
from pathlib import Path

_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /nix/store
    /usr/local/bin /usr/local/lib /usr/local/share/fonts /mnt/c/Windows/Fonts
    /etc/ld.so.cache /etc/localtime /etc/fonts /etc/mime.types
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
    /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu /dev/zero /dev/random /dev/urandom
"""
# Never a whole prefix: `python -m venv .` makes the course folder one.
_IN_PREFIX = ("bin", "lib", "lib64", "share", "fonts", "pyvenv.cfg")


class Guard(Flag):
    FILES = auto()
    SYSCALLS = auto()
    CAPABILITIES = auto()
    ALL = FILES | SYSCALLS | CAPABILITIES


@dataclass(frozen=True)
class Policy:
    readable: tuple[str, ...]
    guards: Guard = Guard.ALL
    max_abi: int | None = None
    """Acts as on a host with this Landlock version."""


def library_folders() -> list[str]:
    """Not all of `sys.path`, on which an editable install puts a whole repository."""
    return [entry for entry in sys.path if entry and any(Path(entry).glob("*.dist-info"))]


def readable_paths(private: Iterable[Path]) -> tuple[str, ...]:
    """The system, Python, its libraries and this package, less all that is private."""
    wanted = [
        *map(Path, _SYSTEM.split()),
        *(Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in _IN_PREFIX),
        *map(Path, library_folders()),
        Path(__file__).parents[1],
    ]
    # Other runs and hidden data lie in the temporary folder.
    secrets = [path.resolve() for path in (*private, Path(tempfile.gettempdir()))]
    roots = sorted({path.resolve() for path in wanted if os.access(path, os.F_OK)})
    return tuple(str(path) for root in roots for path in _around(root, secrets))


def _around(root: Path, secrets: list[Path]) -> Iterator[Path]:
    """Landlock cannot take a right back lower down, so a folder with a secret is given in parts."""
    within = [secret for secret in secrets if secret.is_relative_to(root)]
    if not within:
        yield root
    elif root not in within:
        for child in root.iterdir():
            if not child.is_symlink():
                yield from _around(child, within)
