import os
import shutil
import stat
import struct
import subprocess
import sys
import unicodedata
import zipfile
from ctypes.util import find_library
from pathlib import Path

import pytest
from downloads import notebook, rarred, seven_zipped, tarred, write_tree, zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.intake import collect, contents, tree

NB = notebook()
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs links and byte names")


def beside_a_classmate(folder, archive):
    """The hand-in made of `archive`, having checked that it cost nobody else."""
    write_tree(folder, {"class.zip": zipped({"a.zip": archive, "b.ipynb": NB})})
    own, classmate = collect(folder / "class.zip", folder / "work").handins
    assert classmate.candidates[0].path.read_text() == NB
    return own


def with_header_field(archive, offset, form, value):
    """Changes a field of every entry in a zip's index."""
    data = bytearray(archive)
    start = 0
    while (start := data.find(b"PK\1\2", start + 1)) > 0:
        struct.pack_into(form, data, start + offset, value)
    return bytes(data)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", None])
def test_chinese_names(tmp_path, encoding):
    # In GBK, 郑伟 is also valid UTF-8, and the second byte of 淺 is a backslash.
    students = ["张三", "淺田", "郑伟"]
    write_tree(tmp_path, {"a.zip": zipped({f"{s}/作业.ipynb": NB for s in students}, encoding)})
    handins = collect(tmp_path / "a.zip", tmp_path / "work").handins
    assert [handin.file for handin in handins] == [f"{s}/作业.ipynb" for s in students]


def test_macos_accents_and_windows_separators(tmp_path):
    name = unicodedata.normalize("NFD", "José\\h.ipynb")
    assert beside_a_classmate(tmp_path, zipped({name: NB}, "utf-8")).file == "a.zip/José/h.ipynb"


@posix_only
def test_gbk_names_left_by_unzipping_on_linux(tmp_path):
    write_tree(tmp_path / "in", {os.fsdecode("张三.ipynb".encode("gbk")): NB})
    assert collect(tmp_path / "in", tmp_path / "work").handins[0].student == "张三"


def test_nothing_is_written_outside_the_workspace(tmp_path):
    names = ["../up.py", "../../up2.py", f"{tmp_path}/abs.py", "..\\win.py", "C:/drive.py"]
    names += [".git/../../x", ".git/refs/heads/../../../../y", "lib", "lib/z.py"]
    own = beside_a_classmate(tmp_path / "in", zipped({"h.ipynb": NB} | dict.fromkeys(names, "x")))
    outside = [p.name for p in tmp_path.rglob("*") if tmp_path / "in/work" not in p.parents]
    assert sorted(outside) == ["class.zip", "in", "work"]
    helpers = own.candidates[0].files
    assert {"up.py", "win.py", "lib/z.py"} <= set(helpers)
    assert not any(name.startswith("/") or ".." in name or ":" in name for name in helpers)
    assert "lib" not in helpers


def test_a_link_in_a_zip_is_not_followed(tmp_path):
    canary = write_tree(tmp_path, {"canary": NB}) / "canary"
    link = zipfile.ZipInfo("h.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert beside_a_classmate(tmp_path, zipped({link: str(canary)})).problem.key == "intake-link"


@posix_only
def test_links_and_pipes_in_a_folder_are_not_opened(tmp_path):
    write_tree(tmp_path, {"secret/s.ipynb": NB, "in/a/h.ipynb": NB, "in/b/": ""})
    for link, target in {
        "a/u.py": "s.ipynb",
        "a/lib": "",
        "a/.git": "",
        "b/h.ipynb": "s.ipynb",
    }.items():
        (tmp_path / "in" / link).symlink_to(tmp_path / "secret" / target)
    os.mkfifo(tmp_path / "in/a/pipe")
    a, b = collect(tmp_path / "in", tmp_path / "work").handins
    assert [(c.name, c.files, c.repository) for c in a.candidates] == [("a/h.ipynb", {}, None)]
    assert b.problem.key == "intake-link"


@pytest.mark.parametrize(
    ("offset", "form", "value", "files", "problem"),
    [
        (8, "<H", 1, 1, "intake-encrypted"),
        (10, "<H", 12, 1, "intake-method"),
        (16, "<I", 0, 1, "intake-damaged"),
        (24, "<I", 10, 1, "intake-damaged"),
        (24, "<I", 101 << 20, 1, "intake-big-notebook"),
        (24, "<I", 3 << 30, 2, "intake-too-large"),
    ],
    ids=["password", "bzip2", "checksum", "understated size", "100 MB", "5 GB"],
)
def test_a_bad_zip_costs_only_its_student(tmp_path, offset, form, value, files, problem):
    archive = zipped({f"{number}.ipynb": NB for number in range(files)})
    own = beside_a_classmate(tmp_path, with_header_field(archive, offset, form, value))
    assert (own.problem.key, own.candidates) == (problem, ())
    assert own.problem.text("zh") != own.problem.text("en")


def test_entries_count_across_nested_zips(tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "MAX_ENTRIES", 50)
    inner = zipped({f"{number}.csv": "" for number in range(30)})
    own = beside_a_classmate(tmp_path, zipped({"1.zip": inner, "2.zip": inner}))
    assert own.problem.key == "intake-too-many"


def test_a_huge_index_is_not_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "MAX_INDEX_BYTES", 100_000)
    own = beside_a_classmate(tmp_path, zipped({letter * 60_000: "" for letter in "ab"}))
    assert own.problem.key == "intake-too-many"


@pytest.mark.parametrize(("levels", "problem"), [(3, None), (4, "intake-nested")])
def test_nesting(tmp_path, levels, problem):
    archive = zipped({"h.ipynb": NB})
    for _ in range(levels - 1):
        archive = zipped({"inner.zip": archive})
    own = beside_a_classmate(tmp_path, archive)
    assert (own.problem and own.problem.key) == problem


def test_very_deep_folders(tmp_path):
    own = beside_a_classmate(tmp_path, zipped({"d/" * 5000 + "h.ipynb": NB}))
    assert own.problem.key == "intake-deep"


def test_a_data_set_does_not_crowd_out_code(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_HELPER_FILES", 3)
    files = {f"{number}.csv": "" for number in range(9)} | {"z/u.py": "", "h.ipynb": NB}
    own = beside_a_classmate(tmp_path, zipped(files))
    assert list(own.candidates[0].files) == ["z/u.py", "0.csv", "1.csv"]
    assert "Left out: 7" in own.notes[0].text("en")


def test_a_damaged_download_is_an_error(tmp_path):
    write_tree(tmp_path, {"class.zip": zipped({"a.ipynb": NB})[:-30]})
    with pytest.raises(UserError, match=r"class\.zip cannot be read"):
        collect(tmp_path / "class.zip", tmp_path / "work")


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=4))
def test_no_damage_stops_the_class(tmp_path_factory, changes):
    data = bytearray(zipped({"作业/h.ipynb": NB, "作业/u.py": "", "x": "{"}))
    for place, byte in changes:
        data[place % len(data)] = byte
    assert beside_a_classmate(tmp_path_factory.mktemp("zip"), bytes(data)).student == "a"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_history_is_kept_without_the_configuration(tmp_path):
    def git(folder, *arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.edu"]
        command = ["git", "-C", folder, *who, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    folder = write_tree(tmp_path / "in/a", {"hw/h.ipynb": NB})
    write_tree(tmp_path / "in", {"b.ipynb": NB})
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(folder, *arguments)
    on_disk = collect(tmp_path / "in", tmp_path / "work").handins[0].candidates[0].repository
    assert (on_disk.path, on_disk.notebook) == (folder.resolve(), "hw/h.ipynb")
    files = [path for path in folder.rglob("*") if path.is_file()]
    archive = zipped({path.relative_to(folder).as_posix(): path.read_bytes() for path in files})
    copy = beside_a_classmate(tmp_path, archive).candidates[0].repository
    assert git(copy.path, "show", f"HEAD:{copy.notebook}") == NB
    assert sorted(path.name for path in (copy.path / ".git").iterdir()) == [
        "HEAD",
        "objects",
        "refs",
    ]


needs_libarchive = pytest.mark.skipif(not find_library("archive"), reason="needs libarchive")
OTHER_KINDS = [
    ("tar.gz", tarred),
    ("7z", seven_zipped),
    pytest.param("rar", rarred, marks=needs_libarchive),
]


@pytest.mark.parametrize(("suffix", "pack"), OTHER_KINDS)
def test_other_archives_are_read_like_zips_whatever_their_name(tmp_path, suffix, pack):
    archive = pack({"作业/h.ipynb": NB, "作业/u.py": "mine", "作业/empty.py": ""})
    files = {f"a.{suffix}": archive, "b.zip": archive, f"c.{suffix}": archive[: len(archive) // 3]}
    a, b, c = collect(write_tree(tmp_path / "in", files), tmp_path / "work").handins
    for handin, name in ((a, f"a.{suffix}"), (b, "b.zip")):
        (candidate,) = handin.candidates
        assert (candidate.name, candidate.path.read_text()) == (f"{name}/作业/h.ipynb", NB)
        assert [path.read_text() for path in candidate.files.values()] == ["", "mine"]
    assert f"c.{suffix} cannot be read" in c.problem.text("en")


@pytest.mark.parametrize(("suffix", "pack"), OTHER_KINDS)
def test_other_archives_have_the_same_limits(tmp_path, monkeypatch, suffix, pack):
    monkeypatch.setattr(tree, "MAX_ENTRIES", 5)
    files = {f"a.{suffix}": pack({f"{n}.csv": "1" for n in range(6)}), "b.ipynb": NB}
    write_tree(tmp_path / "in", files)
    assert collect(tmp_path / "in", tmp_path / "w").handins[0].problem.key == "intake-too-many"
    monkeypatch.undo()
    monkeypatch.setattr(tree, "MAX_UNPACKED_GB", 0)
    assert collect(tmp_path / "in", tmp_path / "w").handins[0].problem.key == "intake-too-large"


def test_a_class_in_a_tar_file_writes_nothing_outside_the_workspace(tmp_path):
    files = {"a/h.ipynb": NB, "../b/h.ipynb": NB, f"{tmp_path}/x/../c.py": ""}
    write_tree(tmp_path / "in", {"class.tgz": tarred(files)})
    handins = collect(tmp_path / "in/class.tgz", tmp_path / "in/work").handins
    assert [h.student for h in handins if h.candidates] == ["a", "b"]
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_7z_file_with_a_password_says_so(tmp_path):
    archive = seven_zipped({"h.ipynb": NB}, "secret")
    assert beside_a_classmate(tmp_path, archive).problem.key == "intake-encrypted"


def test_a_file_that_may_not_be_read_is_named_and_costs_nobody_else(tmp_path, monkeypatch):
    write_tree(tmp_path / "in", {"a.ipynb": NB, "b/h.ipynb": NB, "b/a.py": ""})
    open_ = Path.open

    # Permissions do not bind root, who may be running the tests.
    def guarded(path, *arguments, **options):
        if path.stem == "a":
            raise PermissionError(13, "Permission denied")
        return open_(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", guarded)
    a, b = collect(tmp_path / "in", tmp_path / "work").handins
    assert a.problem.text("en").startswith("a.ipynb cannot be read: permission")
    assert b.candidates
    assert "b/a.py cannot be read" in b.notes[0].text("en")
