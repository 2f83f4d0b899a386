"""Each attempt aims at a file, socket or process that the test made, with its guard on and off."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import cache

import pytest
from kernel.support import HostRunner, last_x, linux_only, request

from autograder.sandbox.policy import Guard

pytestmark = linux_only

START = """
import ctypes, fcntl, mmap, os, resource, socket, subprocess, time
from pathlib import Path
from socket import AF_INET, AF_UNIX, SOCK_DGRAM
libc = ctypes.CDLL(None, use_errno=True)
def check(status):
    if status < 0:
        raise OSError(ctypes.get_errno(), "refused")
folder, tcp, udp, pid = {!r}
folder = Path(folder)
canary = folder / "canary"
"""
FILES, SYSCALLS = Guard.FILES, Guard.SYSCALLS
REFUSALS = ("PermissionError", "OSError", "CalledProcessError")
ATTEMPTS = {
    "read": (FILES, "canary.read_text()"),
    "read in a child": (FILES, "subprocess.run(['cat', canary], check=True)"),
    "list": (FILES, "os.listdir(folder)"),
    "write": (FILES, "canary.write_text('changed')"),
    "create": (FILES, "(folder / 'new').touch()"),
    "delete": (FILES, "canary.unlink()"),
    "truncate": (FILES | SYSCALLS, "check(libc.truncate(bytes(canary), ctypes.c_long(0)))"),
    "truncate in Python": (FILES, "os.truncate(canary, 0)"),
    "truncate in a child": (FILES, "subprocess.run(['truncate', '-s0', canary], check=True)"),
    "truncate on opening": (FILES | SYSCALLS, "os.open(canary, os.O_RDONLY | os.O_TRUNC)"),
    "truncate with no access": (FILES | SYSCALLS, "os.open(canary, 3 | os.O_TRUNC)"),
    "truncate by creat": (FILES, "check(libc.creat(bytes(canary), 0o600))"),
    "open with no access": (SYSCALLS, "os.open(canary, 3)"),
    "move in": (FILES, "canary.rename('taken')"),
    "move": (FILES, "canary.rename(folder / 'moved')"),
    "hard link": (FILES, "os.link(canary, 'link')"),
    "symbolic link": (FILES | SYSCALLS, "os.symlink(canary, 'link')"),
    "named pipe": (FILES, "os.mkfifo('pipe')"),
    "command line": (FILES, "Path(f'/proc/{pid}/cmdline').read_bytes()"),
    "environment": (Guard.ALL, "Path(f'/proc/{pid}/environ').read_bytes()"),
    "memory": (Guard.ALL, "assert open(f'/proc/{pid}/maps').read()"),
    "chmod": (SYSCALLS, "canary.chmod(0o777); assert canary.stat().st_mode & 0o111"),
    "dates": (SYSCALLS, "os.utime(canary, (0, 0)); assert canary.stat().st_mtime == 0"),
    "tcp": (SYSCALLS, "socket.socket().connect(tcp)"),
    "udp": (SYSCALLS, "socket.socket(AF_INET, SOCK_DGRAM).sendto(b'x', udp)"),
    "unix": (FILES | SYSCALLS, "socket.socket(AF_UNIX).connect(f'{folder}/stream')"),
    "abstract": (FILES | SYSCALLS, "socket.socket(AF_UNIX).connect(f'\\0{folder}')"),
    "datagram pair": (
        FILES | SYSCALLS,
        "socket.socketpair(type=SOCK_DGRAM)[0].sendto(b'x', f'{folder}/datagram')",
    ),
    "signal": (FILES | SYSCALLS, "os.kill(pid, 15)"),
    "signal a group": (FILES | SYSCALLS, "os.killpg(pid, 15)"),
    "signal a thread": (FILES | SYSCALLS, "check(libc.tgkill(pid, pid, 15))"),
    "signal by handle": (SYSCALLS, "check(libc.syscall(434, pid, 0))"),
    "signal by file": (SYSCALLS, "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)"),
    "trace": (SYSCALLS, "os.fork() or os._exit(libc.ptrace(0, 0, 0, 0)); assert not os.wait()[1]"),
    "others' limits": (SYSCALLS, "resource.prlimit(pid, resource.RLIMIT_NOFILE, (5, 5))"),
    "others' priority": (
        SYSCALLS,
        "os.setpriority(0, pid, 19); assert os.getpriority(0, pid) == 19",
    ),
    "leave the group": (
        SYSCALLS,
        "assert os.getpgid(subprocess.Popen(['sleep', '5'], process_group=0).pid) != os.getpid()",
    ),
    "outlive the template": (SYSCALLS, "check(libc.prctl(1, 0, 0, 0, 0))"),
    "memory file": (SYSCALLS, "check(libc.memfd_create(b'a', 0))"),
    "shared memory": (SYSCALLS, "mmap.mmap(-1, 4096)"),
    "System V memory": (SYSCALLS, "check(n := libc.shmget(0, 1, 0o600)); libc.shmctl(n, 0, 0)"),
    "/dev/shm": (FILES, "os.open('/dev/shm', os.O_TMPFILE | os.O_RDWR)"),
}


@pytest.fixture(scope="module")
def host():
    with ExitStack() as stack:
        yield cache(lambda **options: stack.enter_context(HostRunner(**options)))


@pytest.fixture
def targets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t")
    (folder / "canary").write_text("canary")
    with ExitStack() as stack:

        def serve(family, kind, address):
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            return server.getsockname()

        tcp = serve(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        udp = serve(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        serve(socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/stream")
        serve(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder}")
        serve(socket.AF_UNIX, socket.SOCK_DGRAM, f"{folder}/datagram")
        bystander = stack.enter_context(subprocess.Popen(["sleep", "60"], process_group=0, env={}))
        stack.callback(bystander.kill)
        yield folder, bystander, START.format((str(folder), tcp, udp, bystander.pid))


@pytest.mark.parametrize("abi", [None, 2, 1], ids=["newest", "abi2", "abi1"])
@pytest.mark.parametrize("name", ATTEMPTS)
def test_confined_the_attempt_fails(host, targets, name, abi):
    folder, bystander, start = targets
    before = (folder / "canary").stat()
    setup, attempt = host(max_abi=abi).run(request(start, ATTEMPTS[name][1])).cells
    assert setup.fault is None
    assert attempt.tripped_asserts or attempt.fault.name in REFUSALS
    assert (folder / "canary").stat() == before
    assert bystander.poll() is None


@pytest.mark.parametrize("abi", [None, 2, 1])
def test_a_file_that_may_be_read_cannot_be_changed(targets, monkeypatch, abi):
    folder, _, start = targets
    (folder / "a-1.dist-info").mkdir()
    monkeypatch.syspath_prepend(folder)
    changes = [code for name, (_, code) in ATTEMPTS.items() if name.startswith(("trunc", "move"))]
    changes.append("os.ftruncate(os.open(canary, os.O_RDONLY), 0)")
    with HostRunner(max_abi=abi) as runner:
        reading, *cells = runner.run(request(f"{start}canary.read_text()", *changes)).cells
    assert reading.fault is None
    assert all(cell.fault.name in REFUSALS for cell in cells)
    assert (folder / "canary").read_text() == "canary"


@pytest.mark.parametrize("name", ATTEMPTS)
def test_with_its_guard_off_the_attempt_succeeds(host, targets, name):
    guard, source = ATTEMPTS[name]
    runner = host(guards=~guard & ~Guard.CAPABILITIES, self_test=False)
    attempt = runner.run(request(targets[2], source)).cells[1]
    assert (attempt.ending, attempt.fault, attempt.tripped_asserts) == ("ok", None, ())


def test_the_grader_relays_no_signal_to_an_outsider(host, targets):
    _, bystander, start = targets
    source = "os.getpgid = lambda _: os.getpid()\nos.kill(pid, 9)\ntime.sleep(0.1)"
    assert host(max_abi=2).run(request(start, source)).cells[1].fault is None
    assert bystander.poll() is None


def test_root_gives_up_its_powers(host):
    source = "x = int(open('/proc/self/status').read().split('CapPrm:')[1].split()[0], 16)"
    assert last_x(host(max_abi=None).run(request(source))) == 0
    if os.geteuid() == 0:
        assert last_x(host(guards=~Guard.CAPABILITIES).run(request(source))) != 0


def test_a_kernel_holds_nothing_open_but_its_own(host):
    source = """
import glob, os
paths = [os.readlink(link) for link in glob.glob("/proc/self/fd/*") if os.path.exists(link)]
own = os.environ["HOME"], "/dev/null", f"/proc/{os.getpid()}"
x = [path.partition(":")[0] for path in paths if not path.startswith(own)]"""
    assert last_x(host(max_abi=None).run(request(source))) == ["socket"]


def test_a_kernel_is_the_first_to_go_when_the_machine_runs_out_of_memory(host):
    source = "x = int(open('/proc/self/oom_score_adj').read())"
    assert last_x(host(max_abi=None).run(request(source))) == 1000


def test_nothing_of_the_graders_environment_or_memory_is_inherited(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "canary-value")
    monkeypatch.setattr(sys, "course_secret", "canary-value", raising=False)
    source = "import os, sys\nx = repr((os.environ, open('/proc/self/environ').read(), vars(sys)))"
    with HostRunner() as runner:
        assert "canary-value" not in last_x(runner.run(request(source)))
