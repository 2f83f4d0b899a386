"""Confinement on Linux. It needs no privilege and no namespace, so every host takes one path."""

import ctypes
import errno
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, AccessNet, Ruleset
from landlockpy.flags import LATEST_ABI

from autograder.sandbox import syscalls
from autograder.sandbox.policy import Guard, Policy
from autograder.sandbox.refusal import Cause, Refusal
from autograder.sandbox.selftest import SelfTest
from autograder.sandbox.startup import sitecustomize

MAX_DESCRIPTORS = 512
SIGNAL_SCOPE_ABI = 6
_SPARE_TASKS = 4096
_SPARE_ADDRESS_BYTES = 32 << 30
"""Far more than libraries reserve. It only bounds the page tables of what is merely read."""
_STARTUP = str(Path(sitecustomize.__file__).parent)

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ_FOLDER = _READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
# No symbolic links, so nothing that walks a scratch folder can be led out of it.
_WRITE_FOLDER = (
    _WRITE_FILE
    | AccessFS.READ_DIR
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_CAPABILITY_VERSION_3 = 0x20080522
_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """Prepared once, then entered by each forked process while it still has a single thread."""

    def __init__(self, policy: Policy) -> None:
        self._guards = policy.guards
        self._abi = working_abi(policy.max_abi)
        self._rules = [
            (path, _READ_FOLDER if Path(path).is_dir() else _READ_FILE) for path in policy.readable
        ]
        # A rule lapses once the system drops its path from the cache: at once on WSL2's /mnt/c.
        self._held = [os.open(path, os.O_PATH) for path in policy.readable]
        self._holder = os.getpid()
        try:
            if not seccompy.supported():
                raise Refusal(Cause.NO_SECCOMP, os.strerror(errno.ENOSYS))
            self._filter = syscalls.allow_list()
            _ = self._filter.program  # Compiled here, not in each fork.
        except OSError as error:
            raise Refusal(Cause.NO_SECCOMP, str(error)) from None

    @property
    def can_signal_children(self) -> bool:
        return self._abi >= SIGNAL_SCOPE_ABI

    def enter(self, scratch: str, canary: Path | None) -> None:
        """With a `canary`, proves by trying that confinement holds, or raises `Refusal`."""
        if os.getpid() != self._holder:
            for descriptor in self._held:
                os.close(descriptor)
        trial = canary and SelfTest(canary, Path(scratch), [path for path, _ in self._rules])
        if trial:
            self._rules.append((str(trial.readable_canary), _READ_FILE))
        try:
            self._enter(scratch)
        except OSError as error:
            raise Refusal(Cause.BREACH, str(error)) from None
        if trial:
            trial.run()

    def _enter(self, scratch: str) -> None:
        sitecustomize.install()
        os.environ["PYTHONPATH"] = os.pathsep.join([_STARTUP, os.environ["PYTHONPATH"]])
        if Guard.FILES in self._guards:
            self._restrict_files(scratch)
        if Guard.CAPABILITIES in self._guards:
            header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
            _check(_libc.capset(header, (ctypes.c_uint32 * 6)()))
        if Guard.SYSCALLS in self._guards:
            if not self.can_signal_children:
                syscalls.own_signals_only().load()
            self._filter.load()

    def _restrict_files(self, scratch: str) -> None:
        for path in ("/proc/self", scratch):
            os.open(path, os.O_PATH)  # Held for life, like the others.
        with _ruleset(self._abi) as ruleset:
            for path, access in self._rules:
                ruleset.allow_path(path, access)
            ruleset.allow_path("/proc/self", _READ_FOLDER)
            ruleset.allow_path(os.devnull, _WRITE_FILE)
            ruleset.allow_path(scratch, _WRITE_FOLDER)
            ruleset.restrict()


def working_abi(ceiling: int | None = None) -> int:
    """The newest Landlock version that works: RHEL 9.7 reports one whose scopes it refuses."""
    failure = OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    for abi in range(LATEST_ABI if ceiling is None else ceiling, 0, -1):
        try:
            with _ruleset(abi) as ruleset:
                return min(abi, ruleset.abi_version)
        except OSError as error:
            failure = error
    is_off = failure.errno == errno.EOPNOTSUPP
    raise Refusal(Cause.LANDLOCK_OFF if is_off else Cause.NO_LANDLOCK, str(failure.strerror))


def _ruleset(abi: int) -> Ruleset:
    rights, scopes = landlockpy.fs_for_abi(abi), landlockpy.scope_for_abi(abi)
    return Ruleset(handled_fs=rights, handled_net=AccessNet.NONE, scoped=scopes)


def die_with_parent() -> None:
    _check(_libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))


def adopt_orphans() -> None:
    _check(_libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))


def set_ceilings(memory_bytes: int, file_bytes: int) -> None:
    """What the system itself refuses, for the moments between two readings of the meter."""
    pages = _fields("/proc/self/statm")
    mapped_bytes, data_bytes = (int(pages[index]) * resource.getpagesize() for index in (0, 5))
    tasks = int(_fields("/proc/loadavg")[3].partition(b"/")[2])
    for kind, ceiling in (
        (resource.RLIMIT_DATA, data_bytes + memory_bytes),
        (resource.RLIMIT_AS, mapped_bytes + memory_bytes + _SPARE_ADDRESS_BYTES),
        (resource.RLIMIT_FSIZE, file_bytes),
        (resource.RLIMIT_NOFILE, MAX_DESCRIPTORS),
        (resource.RLIMIT_NPROC, tasks + _SPARE_TASKS),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        lowest = min(ceiling, sys.maxsize if hard == resource.RLIM_INFINITY else hard)
        resource.setrlimit(kind, (lowest, lowest))
    # If the whole machine runs out of memory, a kernel goes before the teacher's own programs.
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as file:  # noqa: PTH123
        file.write(b"1000")


def _fields(path: str) -> list[bytes]:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read().split()


def _check(status: int) -> None:
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
