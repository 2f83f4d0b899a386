import pytest

from autograder.errors import GraderError
from autograder.grading import gitstore


@pytest.fixture
def contents(tmp_path):
    return gitstore._write_sample(tmp_path)


def test_a_damaged_repository_gives_what_can_be_read(tmp_path, contents):
    (tmp_path / "objects/pack/pack-a.pack").write_bytes(b"PACK")
    assert list(gitstore.committed_contents(tmp_path, "a/b")) == contents[:1]


@pytest.mark.parametrize("name", ["tree_lookup_path", "take_msb_bytes", "DiskRefsContainer"])
@pytest.mark.parametrize("error", [AttributeError, KeyError])
@pytest.mark.usefixtures("contents")
def test_a_change_in_dulwich_is_not_taken_for_damage(tmp_path, monkeypatch, name, error):
    def changed(*_):
        raise error

    monkeypatch.setattr(gitstore, name, changed)
    with pytest.raises(GraderError, match="dulwich"):
        list(gitstore.committed_contents(tmp_path, "a/b"))
