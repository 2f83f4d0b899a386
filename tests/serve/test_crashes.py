"""The command itself, under kills and failing writes. benchmarks/serve_crashes.py goes further."""

import resource
import shutil
import subprocess
import sys

from serve.crashes import WORK, hand_in, killed_while_busy, lost
from serve.visitors import Visitor, server


def test_receipts_outlast_failing_writes_kills_and_a_move_to_a_copy(tmp_path):
    course, log = tmp_path / "course", tmp_path / "log"
    with log.open("w") as errors, server(course, stderr=errors) as site:
        teacher = Visitor(site.base, site.link)
        assert Visitor(site.base).enter(site.link).status == 422, "the logged link works once"
        teacher.post("/course/shipped", name="ice-cream")
        teacher.publish("ice-cream")
        links = teacher.enrol({"s1": "Ann", "s2": "Bob"})
        kept = {Visitor(site.base, link): [] for link in links.values()}
        ann = next(iter(kept))

        second = [sys.executable, "-m", "autograder", "serve", course, "--port=0", "--lang=en"]
        assert b"already being served" in subprocess.run(second, capture_output=True).stderr

        kept[ann].append(hand_in(ann))
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
        assert hand_in(ann, padding=2000) is None
        assert "sent (1)" in ann.get(WORK).text
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        teacher.post("/course/ice-cream/grade")  # It is cut short here, and by the kill.

    assert killed_while_busy(course, list(kept), kept, after_s=0.3) == []

    copy = shutil.copytree(course, tmp_path / "copy")
    shutil.rmtree(course)
    with server(copy) as site:
        assert site.link is None, "a log gets no link once the teacher has been in"
        assert lost(site, kept) == 0
        teacher.base = site.base
        assert ">Graded<" in teacher.settled("/course/ice-cream/grades").text

    stored = b"".join(path.read_bytes() for path in [log, *copy.rglob("*")] if path.is_file())
    for key in (link.partition("#")[2] for link in links.values()):
        assert key.encode() not in stored and key.replace("-", "").encode() not in stored


WITHOUT_LANDLOCK = """
import errno, seccompy
from autograder.cli import main
rules = seccompy.Filter()
rules.errno("landlock_create_ruleset", errno.ENOSYS)
rules.load()
main()"""


def test_the_site_does_not_start_without_the_sandbox(tmp_path):
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, "serve", tmp_path, "--port=0", "--lang=en"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (2, "")
    assert "never runs an upload without the sandbox" in done.stderr
