"""The system calls that a confined process may make. Any other fails with EPERM."""

import errno
import fcntl
import mmap
import os
import socket
import termios
from contextlib import suppress

from seccompy import Action, CmpOp, Filter, syscall_nr

_ALLOWED = """
    futex read write mprotect munmap brk mremap madvise msync mincore membarrier mbind
    get_mempolicy set_mempolicy readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2
    open openat creat close close_range lseek dup dup2 dup3 pipe pipe2 flock fsync fdatasync
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 link linkat mknod mknodat ftruncate umask fadvise64 sendfile
    copy_file_range poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait epoll_pwait2 eventfd eventfd2 sendto recvfrom recvmsg shutdown getsockname
    getpeername getsockopt rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
    rt_sigtimedwait sigaltstack restart_syscall pause alarm getitimer setitimer nanosleep
    clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage getrlimit
    setrlimit sysinfo uname getrandom getcpu getpid getppid gettid getuid geteuid getgid getegid
    getresuid getresgid getgroups getpgrp getpgid getsid getpriority capget sched_yield
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max fork vfork execve wait4 waitid exit exit_group arch_prctl
    set_tid_address set_robust_list rseq
"""
# These report success and do nothing, so that `shutil.copy` and the like still work. Landlock does
# not cover a file's metadata, and a run is measured and ended through its one process group.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
    setsid setpgid setpriority sched_setaffinity
"""
# Libraries fall back on an allowed call when these seem not to exist.
_ABSENT = "clone3 openat2 memfd_create pidfd_open"
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr
    fsetxattr
"""
_SIGNALS = ("kill", "tgkill")

_IOCTLS = (
    *(termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD),
    *(termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX),
)
# Not F_SETOWN or F_SETLEASE, which have the system signal or stall another process.
_FCNTLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL),
    *(fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
)
_PR_SET_NAME, _PR_GET_NAME, _PR_CAPBSET_READ = 15, 16, 23
_CLONE_FILES, _CLONE_PARENT, _CLONE_THREAD, _CLONE_NAMESPACES = 0x400, 0x8000, 0x10000, 0x7E020000
_NO_ACCESS = os.O_WRONLY | os.O_RDWR
_INT = 0xFFFFFFFF


def allow_list() -> Filter:
    rules = Filter(Action.ERRNO | errno.EPERM)
    # Shared memory without a file could be filled and then unmapped, out of the meter's sight.
    shared = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS
    rules.errno("mmap", errno.EPERM, args=[(3, CmpOp.MASKED_EQ, shared, shared)])
    # `Path.touch` first tries this, and would take success to mean that the file exists.
    rules.errno("utimensat", errno.EPERM, args=[(1, CmpOp.NE, 0), (2, CmpOp.EQ, 0)])
    # Before ABI 3, Landlock checks truncation only as part of opening for writing. So that is the
    # one way left, on every host. An access mode of 3 opens a file with no check at all.
    for name, flags in (("open", 1), ("openat", 2)):
        for number in _numbers(name):
            for value, mask in ((_NO_ACCESS, _NO_ACCESS), (os.O_TRUNC, os.O_TRUNC | _NO_ACCESS)):
                rules.errno(number, errno.EACCES, args=[(flags, CmpOp.MASKED_EQ, value, mask)])
    for number in _numbers(f"mmap {_ALLOWED} {' '.join(_SIGNALS)}"):
        rules.allow(number)
    for names, error in ((_IGNORED, 0), (_ABSENT, errno.ENOSYS), (_UNSUPPORTED, errno.ENOTSUP)):
        for number in _numbers(names):
            rules.errno(number, error)
    for name, index, values in (
        ("ioctl", 1, _IOCTLS),
        ("fcntl", 1, _FCNTLS),
        ("prctl", 0, (_PR_SET_NAME, _PR_GET_NAME, _PR_CAPBSET_READ)),
        ("prlimit64", 0, (0,)),
    ):
        for value in values:
            rules.allow(name, args=[(index, CmpOp.MASKED_EQ, value, _INT)])
    rules.errno("ioctl", errno.ENOTTY)
    # One of a pair of datagram sockets could still send to any address.
    stream = (1, CmpOp.MASKED_EQ, socket.SOCK_STREAM, 0xF)
    rules.allow("socketpair", args=[(0, CmpOp.EQ, socket.AF_UNIX), stream])
    mask = _CLONE_NAMESPACES | _CLONE_PARENT | _CLONE_THREAD
    rules.allow("clone", args=[(0, CmpOp.MASKED_EQ, 0, mask)])
    thread = _CLONE_THREAD | _CLONE_FILES
    rules.allow("clone", args=[(0, CmpOp.MASKED_EQ, thread, mask | thread)])
    return rules


def own_signals_only() -> Filter:
    """For hosts whose Landlock cannot scope signals: only this process and its group get any."""
    rules = Filter()
    for name in _SIGNALS:
        for target in (os.getpid(), -os.getpid(), 0):
            rules.allow(name, args=[(0, CmpOp.MASKED_EQ, target & _INT, _INT)])
        rules.errno(name, errno.EPERM)
    return rules


def _numbers(names: str) -> list[int]:
    numbers = []
    for name in names.split():
        with suppress(ValueError):  # ARM lacks the older calls.
            numbers.append(syscall_nr(name))
    return numbers
