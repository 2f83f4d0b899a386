import pytest
from term.school import School

from autograder.grading import options


class Borrowed:
    """Starting kernels anew for each command would take most of the tests' time."""

    def __init__(self, runner):
        self._runner = runner

    def __getattr__(self, name):
        return getattr(self._runner, name)

    def close(self):
        pass


@pytest.fixture
def school(tmp_path, monkeypatch, shared_runner):
    monkeypatch.setattr(options, "LocalRunner", lambda **_: Borrowed(shared_runner))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    return School(tmp_path)
