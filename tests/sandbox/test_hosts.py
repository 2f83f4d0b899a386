import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from kernel.support import HostRunner, endings, last_x, linux_only, request

import autograder
from autograder.cli import doctor
from autograder.errors import NoSandbox
from autograder.kernel.runner import LocalRunner
from autograder.sandbox.policy import Guard, readable_paths
from autograder.sandbox.refusal import Cause, Refusal

pytestmark = linux_only

ORDINARY_WORK = (
    "import subprocess, sys\nassert subprocess.check_output([sys.executable, '-c', 'print(1)'])",
    "import multiprocessing as mp\nwith mp.Pool(2) as pool:\n    assert pool.map(abs, [-1]) == [1]",
    "n = mp.Value('i', 1)\np = mp.Process(target=setattr, args=(n, 'value', 2))\n"
    "p.start(); p.join()\nassert n.value == 2",
    "p = subprocess.Popen(['sleep', '60'])\np.terminate()\nassert p.wait() == -15",
    "from concurrent.futures import ProcessPoolExecutor as Pool, ThreadPoolExecutor as Threads\n"
    "with Pool(2) as a, Threads(2) as b:\n"
    "    assert a.submit(abs, -1).result() == b.submit(abs, 1).result()",
    "from joblib import Parallel, delayed\nimport numpy as np\n"
    "assert Parallel(2)(delayed(len)(np.ones(200_000)) for _ in 'ab') == [200_000] * 2",
    "import shutil, tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
    "    open(f'{folder}/a', 'w').close()\n    shutil.copy(f'{folder}/a', 'b')\n"
    "    shutil.copytree(folder, 'c')\n    shutil.move('b', folder)",
    "import os\nos.makedirs('d/e')\nopen('f', 'w').write('text')\nos.truncate('f', 2)\n"
    "os.rename('f', 'd/e/f')\nos.link('d/e/f', 'g')\nos.replace('g', 'd/g')\n"
    "os.rename('d/e', 'e')\n"
    "!mv d/g e/g\nassert (sorted(os.listdir('e')), os.listdir('d')) == (['f', 'g'], [])\n"
    "assert open('e/g').read() == 'te' and not os.path.exists('f')",
    "import pathlib\npathlib.Path('t').touch()\n!touch u\nopen('t').close(), open('u').close()",
    "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('../a.png')\nplt.savefig('a.pdf')",
    "import getpass, os, platform, sqlite3, uuid\n"
    "getpass.getuser(), platform.platform(), uuid.uuid4()\n"
    "sqlite3.connect('a.db').execute('create table a (b)')\nassert os.system('ls | wc -l') == 0",
)


@pytest.mark.parametrize("abi", [None, 1])
def test_ordinary_work_runs_inside(abi):
    with HostRunner(max_abi=abi) as runner:
        result = runner.run(request(*ORDINARY_WORK, shown=True, cell_cpu_s=120, total_cpu_s=600))
    assert [cell.fault for cell in result.cells] == [None] * len(ORDINARY_WORK)
    assert {(cell.ending, cell.tripped_asserts) for cell in result.cells} == {("ok", ())}


@pytest.mark.parametrize(
    ("host", "reason"),
    [
        ({"max_abi": 0}, "Landlock is missing"),
        ({"readable": ()}, "could not read .*os.py"),
        ({"guards": ~Guard.FILES}, "read, write, truncate for writing"),
        ({"guards": ~Guard.SYSCALLS}, "chmod, tcp, udp, unix"),
        (
            {"guards": ~Guard.SYSCALLS, "max_abi": 2},
            "truncate, truncate for reading, truncate for neither, chmod",
        ),
    ],
)
def test_a_host_that_cannot_confine_is_refused(host, reason):
    with HostRunner(**host) as runner, pytest.raises(NoSandbox, match=reason) as raised:
        runner.run(request("x = 1"))
    for language in ("en", "zh"):
        assert "--no-sandbox" in raised.value.text(language)


@pytest.mark.parametrize(
    ("cause", "system", "release", "step"),
    [
        (Cause.NOT_LINUX, "win32", "11", "wsl --install"),
        (Cause.NOT_LINUX, "darwin", "24.0.0", "5.13"),
        (Cause.NO_LANDLOCK, "linux", "4.4.0-19041-Microsoft", "wsl --set-version"),
        (Cause.NO_LANDLOCK, "linux", "5.10.16.3-microsoft-standard-WSL2", "wsl --update"),
        (Cause.NO_LANDLOCK, "linux", "5.4.0-200-generic", "5.4.0"),
        (Cause.LANDLOCK_OFF, "linux", "6.1.0", "lsm="),
        (Cause.UNREADABLE, "linux", "6.6.87.2-microsoft-standard-WSL2", "~/venv"),
        (Cause.UNWRITABLE, "linux", "6.10.14-linuxkit", "TMPDIR"),
    ],
)
def test_each_host_is_told_its_next_step(monkeypatch, cause, system, release, step):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr("platform.release", lambda: release)
    assert all(step in Refusal(cause).explained().text(language) for language in ("en", "zh"))


REFUSES_SCOPES = """
import os, sys, pathlib
from landlockpy import _syscall
from autograder.sandbox import confine, policy
create = _syscall.create_ruleset
def refusing(rights):
    if rights.scoped:
        raise OSError(22, "Invalid argument")
    return create(rights)
_syscall.create_ruleset = refusing
os.environ["PYTHONPATH"] = ""
confinement = confine.Confinement(policy.Policy(policy.readable_paths([])))
os.setsid()
confinement.enter(sys.argv[1], pathlib.Path(sys.argv[2]))
print(confinement.can_signal_children)"""


def test_a_host_that_refuses_the_scopes_it_reports_still_confines(tmp_path):
    (tmp_path / "scratch").mkdir()
    command = [sys.executable, "-c", REFUSES_SCOPES, tmp_path / "scratch", tmp_path / "canary"]
    assert subprocess.check_output(command, text=True) == "False\n"


def test_other_systems_are_refused(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with LocalRunner() as runner, pytest.raises(NoSandbox, match="needs Linux"):
        runner.run(request("x = 1"))


def test_the_opt_out_lifts_confinement_but_not_time_limits(tmp_path):
    (tmp_path / "canary").write_text("seen")
    cells = f"x = open('{tmp_path}/canary').read()", "while True: pass"
    with LocalRunner(sandbox=False) as runner:
        result = runner.run(request(*cells, cell_cpu_s=0.1))
    assert (last_x(result), endings(result)) == ("seen", ["ok", "cpu_limit"])


def test_a_checkout_on_the_import_path_is_not_readable(runner):
    checkout = Path(autograder.__file__).parents[1]
    if not (checkout / "pyproject.toml").exists():
        pytest.skip("not installed from a checkout")
    (cell,) = runner.run(request(f"open('{checkout}/pyproject.toml')")).cells
    assert cell.fault.name == "PermissionError"


def test_a_package_installed_among_many_others_runs(tmp_path):
    """The tests run from a checkout, which is not where `pip install .` puts it."""
    for number in range(1100):
        (tmp_path / f"library{number}-1.dist-info").mkdir()
    shutil.copytree(Path(autograder.__file__).parent, tmp_path / "autograder")
    command = [sys.executable, "-m", "autograder", "doctor", "--lang", "en"]
    assert "Sandbox: on" in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_private_paths_are_cut_out_of_readable_folders(tmp_path, monkeypatch):
    course = tmp_path / "libraries" / "course"
    libraries = course / ".venv" / "site-packages"
    for folder in (libraries, course.parent):
        (folder / "a-1.dist-info").mkdir(parents=True)
        monkeypatch.syspath_prepend(folder)
    files = [course / "solution", libraries / "a", course.parent / "b", course.parent / "link"]
    for file in files[:3]:
        file.touch()
    files[3].symlink_to(files[0])
    cells = [f"open('{file}').close()" for file in files]
    with LocalRunner(private=[course]) as runner:
        assert endings(runner.run(request(*cells))) == ["raised", "ok", "ok", "raised"]
    with LocalRunner() as runner:
        assert endings(runner.run(request(*cells))) == ["ok"] * 4


def test_a_temporary_folder_among_the_libraries_is_not_readable(tmp_path, monkeypatch):
    for name in ("a-1.dist-info", "tmp"):
        (tmp_path / name).mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "tmp"))
    assert [Path(p).name for p in readable_paths([]) if str(tmp_path) in p] == ["a-1.dist-info"]


def test_a_course_folder_that_is_itself_the_environment_is_not_readable(tmp_path, monkeypatch):
    for name in ("lib", "reference"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert [path for path in readable_paths([]) if str(tmp_path) in path] == [f"{tmp_path}/lib"]


NO_NAMESPACES = """
import errno, sys, pytest, seccompy
rules = seccompy.Filter()
rules.errno("unshare", errno.EPERM)
rules.errno("clone", errno.EPERM, args=[(0, seccompy.CmpOp.MASKED_EQ, 1 << 28, 1 << 28)])
rules.load()
sys.exit(pytest.main(sys.argv[1:]))"""


@pytest.mark.parametrize("user", ["same", "ordinary"])
def test_the_guards_hold_where_user_namespaces_are_blocked(user, tmp_path):
    prefix = ["unshare", "--map-user=1000", "--map-group=1000"] if user == "ordinary" else []
    if prefix and (
        os.geteuid() or not shutil.which("unshare") or subprocess.call([*prefix, "true"])
    ):
        pytest.skip("already an ordinary user, or cannot become one")
    tests = [Path(__file__).with_name("test_guards.py"), "-k", "confined and abi1"]
    options = ["-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path.parent / user}"]
    command = [*prefix, sys.executable, "-c", NO_NAMESPACES, *tests, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(("language", "words"), [("en", "Sandbox: on"), ("zh", "沙箱：已启用")])
def test_doctor_shows_what_is_active(language, words):
    result = CliRunner().invoke(doctor.command, ["--lang", language])
    assert result.exit_code == 0
    assert all(text in result.output for text in (words, "Landlock", "numpy", "CJK"))


def test_doctor_explains_a_host_without_a_sandbox(monkeypatch):
    policy = LocalRunner._policy
    monkeypatch.setattr(
        LocalRunner, "_policy", lambda self: (made := policy(self)) and replace(made, max_abi=0)
    )
    result = CliRunner().invoke(doctor.command, ["--lang", "en"])
    assert result.exit_code == 1
    assert all(text in result.output for text in ("--no-sandbox", "Kernel: works"))
