from datetime import UTC, datetime

import pytest
from downloads import mark_of, notebook, tarred, write_tree, zipped

from autograder.errors import UserError
from autograder.intake import collect

NB = notebook()


def marks(handins):
    return {student: [mark_of(c) for c in handin.candidates] for student, handin in handins.items()}


def test_flat_folder_gives_stems_and_no_helper_files(sort_out):
    extras = {"README.md": "", "expected.toml": "", "data/x.csv": "", "a.pdf": "", "notes.txt": "x"}
    handins, _ = sort_out({"a.ipynb": NB, "20260001-张三.ipynb": NB, "b.v1.2.ipynb": NB, **extras})
    assert list(handins) == ["20260001-张三", "a", "b.v1.2"]
    assert all(not handin.candidates[0].files for handin in handins.values())


def test_one_notebook(tmp_path):
    write_tree(tmp_path, {"a.ipynb": NB, "b.py": ""})
    (handin,) = collect(tmp_path / "a.ipynb", tmp_path / "work").handins
    assert (handin.student, handin.file, handin.candidates[0].files) == ("a", "a.ipynb", {})


def test_notebooks_are_recognised_by_content(sort_out):
    files = {"a.ipynb.json": NB, "b.txt": NB.encode("utf-8-sig"), "c": NB.encode("utf-16")}
    handins, _ = sort_out(
        files | {"d.ipynb": "<html>", "settings.json": '{"a": 1}', "LICENSE": "x"}
    )
    assert [len(handin.candidates) for handin in handins.values()] == [1, 1, 1, 1]
    assert list(handins) == ["a", "b", "c", "d"]


def test_litter_is_ignored(sort_out):
    litter = ["._a.ipynb", "__MACOSX/._a.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb"]
    litter += [".DS_Store", "b/.ipynb_checkpoints/h.ipynb", "b/env/pyvenv.cfg", "b/env/lib/x.ipynb"]
    handins, _ = sort_out({"a.ipynb": NB, "b/h.ipynb": NB} | dict.fromkeys(litter, notebook("no")))
    assert marks(handins) == {"a": ["x = 1"], "b": ["x = 1"]}
    assert handins["b"].candidates[0].files == {}


def test_work_beside_a_virtual_environment_is_kept(sort_out):
    files = {"a/pyvenv.cfg": "", "a/Lib/x.ipynb": NB, "a/hw1/h.ipynb": NB, "b/h.ipynb": NB}
    assert [c.name for c in sort_out(files)[0]["a"].candidates] == ["a/hw1/h.ipynb"]


def test_each_notebook_gets_the_files_below_it(sort_out):
    files = {"a/hw1/h.ipynb": NB, "a/hw1/lib/u.py": "mine", "a/hw2/h.ipynb": NB, "a/hw2/v.py": ""}
    handins, _ = sort_out(files | {"b/h.ipynb": NB, "b/lib/u.py": "theirs"})
    first, second = handins["a"].candidates
    assert {name: path.read_text() for name, path in first.files.items()} == {"lib/u.py": "mine"}
    assert (second.name, list(second.files)) == ("a/hw2/h.ipynb", ["v.py"])


@pytest.mark.parametrize("names", [("a.ipynb", "b.ipynb"), ("a/h.ipynb", "b/h.ipynb")])
def test_wrappers_round_the_class_are_opened(sort_out, names):
    inner = zipped({f"all/{name}": NB for name in names})
    assert list(sort_out({"20260301-作业1/class.zip": inner, "readme.txt": ""})[0]) == ["a", "b"]


@pytest.mark.parametrize("name", ["submission_2026.zip", "hw_12_345_all.zip", "2026-作业.zip"])
def test_a_download_whose_own_name_fits_a_layout(tmp_path, name):
    write_tree(tmp_path, {name: zipped({"a.ipynb": NB, "b.ipynb": NB})})
    assert [h.student for h in collect(tmp_path / name, tmp_path / "work").handins] == ["a", "b"]


def test_two_moodle_downloads_side_by_side(sort_out):
    def download(*numbers):
        return zipped({f"Jo Doe_{n}_assignsubmission_file/h.ipynb": NB for n in numbers})

    handins, _ = sort_out(
        {"ML2026-HW-A-901.zip": download(1, 2), "ML2026-HW-B-901.zip": download(3)}
    )
    assert list(handins) == ["1", "2", "3"]


def test_a_class_of_one_folder(sort_out):
    handins, _ = sort_out({"a/hw.ipynb": NB, "a/u.py": ""})
    assert list(handins["a"].candidates[0].files) == ["u.py"]


def test_sections_are_not_students(sort_out):
    names = ["1班/20260001.ipynb", "1班/20260002.ipynb", "2班/20260002.ipynb", "2班/20260003.ipynb"]
    handins, _ = sort_out(dict.fromkeys(names, NB))
    assert list(handins) == ["1班/20260002", "20260001", "20260003", "2班/20260002"]


def test_a_folder_that_may_be_a_class_is_pointed_out(sort_out):
    handins, _ = sort_out({f"monday/{name}.ipynb": NB for name in "abcd"} | {"e.ipynb": NB})
    assert [note.key for note in handins["monday"].notes] == ["intake-like-class"]


def test_equal_stems_are_never_merged(sort_out):
    handins, _ = sort_out({"a.ipynb": NB, "a.txt": NB, "a/h.ipynb": NB})
    assert list(handins) == ["a.ipynb", "a.txt", "a/"]


def test_ids_differ_by_more_than_letter_case(tmp_path):
    write_tree(tmp_path, {"in.zip": zipped({"Al.ipynb": NB, "al.ipynb": NB})})
    handins = collect(tmp_path / "in.zip", tmp_path / "work").handins
    assert [handin.student for handin in handins] == ["Al#1", "al#2"]


def test_a_loose_script_is_a_student_only_with_an_id(sort_out):
    handins, (message,) = sort_out({"a.ipynb": NB, "20260001.py": "", "utils.py": ""})
    assert list(handins) == ["20260001", "a"]
    assert message.startswith("utils.py")


def test_an_archive_that_the_teacher_unpacked_is_not_counted_twice(sort_out):
    assert list(sort_out({"a.ipynb": NB, "b.7z": "", "b/h.ipynb": NB})[0]) == ["a", "b"]


def test_hand_ins_without_a_notebook_keep_their_rows(sort_out):
    files = {"a.ipynb": NB, "b.rar": "", "c/report.pdf": "", "d/": "", "e.zip": "PK", "f.pdf": ""}
    handins, _ = sort_out(files)
    assert {student: h.problem and h.problem.key for student, h in handins.items()} == {
        "a": None,
        "b": "intake-damaged",
        "c": "intake-no-notebook",
        "d": None,
        "e": "intake-damaged",
        "f": "intake-no-notebook",
    }
    assert (handins["d"].file, handins["d"].candidates) == (None, ())


def test_canvas(sort_out):
    handins, _ = sort_out(
        {
            "doe_jane_101_5001_hw_1_20_a-1.ipynb": NB,
            "doe_jane_101_5002_utils-1.py": "",
            "张三_LATE_102_5003_作业.ipynb": NB,
            "roesam_103_link.html": "",
            "LATE_anon_aB3dE_5004_hw.ipynb": NB,
        }
    )
    assert [(h.student, h.name, h.origin.late) for h in handins.values()] == [
        ("101", "doe_jane", False),
        ("102", "张三", True),
        ("103", "roesam", False),
        ("aB3dE", "", True),
    ]
    assert set(handins["101"].candidates[0].files) == {"utils.py", "utils-1.py"}
    assert not handins["102"].candidates[0].files


@pytest.mark.parametrize("form", ["hw_1_2026000{}_x", "hw_{}_2026000{}_x"])
def test_names_that_only_look_like_canvas(sort_out, form):
    stems = [form.format(n % 2 + 1, n) if form.count("{") > 1 else form.format(n) for n in range(8)]
    assert list(sort_out({f"{stem}.ipynb": NB for stem in stems})[0]) == sorted(stems)


def test_moodle(sort_out):
    handins, _ = sort_out(
        {
            "Jane Doe_11_assignsubmission_file/sub/hw.ipynb": notebook("a"),
            "Jane Doe_11_assignsubmission_onlinetext/onlinetext.html": "",
            "Jane Doe_12_assignsubmission_file_/hw.zip": zipped({"hw.ipynb": notebook("b")}),
            "张三_13_assignsubmission_file_hw (1).ipynb": notebook("c"),
        }
    )
    assert marks(handins) == {"11": ["a"], "12": ["b"], "13": ["c"]}


def test_blackboard_attempts_are_never_mixed(sort_out):
    old, new = (f"HW_1_jane_doe_attempt_2026-03-0{day}-10-00-00" for day in (1, 2))
    handins, _ = sort_out(
        {
            f"{old}_hw.ipynb": notebook("old"),
            f"{old}_old.py": "",
            f"{new}_final.ipynb": notebook("new"),
            f"{new}_new.py": "",
            f"{new}.txt": "",
            "HW_1_john_doe_尝试_2026-03-01-09-00-00.txt": "no files",
        }
    )
    assert marks(handins) == {"jane_doe": ["new"], "john_doe": []}
    jane = handins["jane_doe"]
    assert list(jane.candidates[0].files) == ["new.py"]
    assert jane.origin.submitted_at == datetime(2026, 3, 2, 10)
    assert jane.origin.other_attempts == (f"{old}_hw.ipynb", f"{old}_old.py")
    assert handins["john_doe"].problem.key == "intake-no-notebook"


def test_brightspace_takes_the_latest_attempt_with_a_notebook(sort_out):
    who = "1234-56789 - Mary-Jo Roe - "
    handins, _ = sort_out(
        {
            f"{who}Mar 3, 2026 1105 AM/hw.ipynb": notebook("morning"),
            f"{who}Mar 3, 2026 905 PM/hw.ipynb": notebook("evening"),
            f"{who}Mar 10, 2026 100 AM/report.pdf": "",
            "1235-56789 - Sam Roe - Mar 3, 2026 1205 AM - hw-1.ipynb": NB,
            "index.html": "",
        }
    )
    assert marks(handins) == {"1234": ["evening"], "1235": ["x = 1"]}
    assert handins["1234"].name == "Mary-Jo Roe"
    assert [note.key for note in handins["1234"].notes] == ["intake-earlier-attempt"]
    assert handins["1235"].origin.submitted_at.strftime("%d %H:%M") == "03 00:05"


def test_gradescope_groups(sort_out):
    metadata = """
submission_7:
  :submitters:
  - {":name": Jane Doe, ":sid": 0012, ":email": jane@example.edu}
  - {":name": Sam Roe, ":sid": , ":email": sam@example.edu}
  :created_at: 2026-03-03 21:05:00.000000000 Z
"""
    handins, _ = sort_out(
        {"export/submission_7/hw.ipynb": NB, "export/submission_metadata.yml": metadata}
    )
    assert marks(handins) == {"0012": ["x = 1"], "sam@example.edu": ["x = 1"]}
    assert handins["0012"].origin.submitted_at == datetime(2026, 3, 3, 21, 5, tzinfo=UTC)


def test_chaoxing(sort_out):
    handins, _ = sort_out(
        {
            "20260001-张三.zip": zipped({"作业.ipynb": notebook("old")}, "gbk"),
            "20260001-张三(1).zip": zipped({"附件.zip": zipped({"作业.ipynb": notebook("new")})}),
            "20260002-李四.zip": zipped({"作业.rar": ""}, "gbk"),
            "20260003-王五.zip": zipped({"h.ipynb": notebook("王")}),
            "20260003-赵六.zip": zipped({"h.ipynb": notebook("赵")}),
        }
    )
    assert marks(handins) == {
        "20260001": ["new"],
        "20260002": [],
        "20260003-王五": ["王"],
        "20260003-赵六": ["赵"],
    }
    assert "20260002-李四.zip/作业.rar" in handins["20260002"].problem.text("en")


def test_a_teacher_adds_a_layout(sort_out):
    table = r"""[[layout]]
pattern = 'hw1-(?P<id>\w+)-try(?P<attempt>\d+)'
"""
    files = {f"hw1-ab-try{n}/h.ipynb": notebook(str(n)) for n in (9, 10)}
    assert marks(sort_out(files, layouts=table)[0]) == {"ab": ["10"]}


@pytest.mark.parametrize(
    "table", ["[[", "x = 1", "[[layout]]\npattern='('", "[[layout]]\npattern='a'"]
)
def test_a_bad_layout_table_is_named(sort_out, table):
    with pytest.raises(UserError, match="layouts"):
        sort_out({"a.ipynb": NB}, layouts=table)


def test_the_output_folder_is_not_a_student(tmp_path):
    write_tree(tmp_path, {"a.ipynb": NB, "reports/students/a.html": ""})
    intake = collect(tmp_path, tmp_path / "work", ignore=[tmp_path / "reports"])
    assert [handin.student for handin in intake.handins] == ["a"]


def test_an_empty_download_is_an_error(sort_out):
    with pytest.raises(UserError, match="holds no notebooks"):
        sort_out({"README.md": ""})


def test_work_beside_a_conda_environment_is_kept(sort_out):
    files = {"a/conda-meta/history": "", "a/lib/x.ipynb": NB, "a/hw1/h.ipynb": NB, "b.ipynb": NB}
    assert [c.name for c in sort_out(files)[0]["a"].candidates] == ["a/hw1/h.ipynb"]


def test_an_archive_beside_a_folder_of_its_name_is_not_dropped(sort_out):
    files = {"a.ipynb": NB, "b/report.pdf": "", "b.tar.gz": tarred({"h.ipynb": notebook("in")})}
    assert marks(sort_out(files)[0]) == {"a": ["x = 1"], "b": ["in"]}


def test_files_that_may_be_one_students_are_pointed_out(sort_out):
    names = ("20260005", "20260005_resubmit", "20260006", "hw", "hw (1)")
    handins, _ = sort_out({f"{name}.ipynb": NB for name in names})
    assert [student for student, handin in handins.items() if not handin.notes] == ["20260006"]


def test_canvas_names_with_combining_marks(sort_out):
    names = {"11": "สมศักดิ์", "12": "रामकुमार", "13": "İpek".lower()}
    handins, _ = sort_out({f"{name}_LATE_{n}_50{n}_h.ipynb": NB for n, name in names.items()})
    found = {s: (h.name, h.origin.platform, h.origin.late) for s, h in handins.items()}
    assert found == {number: (name, "Canvas", True) for number, name in names.items()}


@pytest.mark.parametrize("middle", ["_", "__"])
def test_moodles_default_group_has_no_number(sort_out, middle):
    folders = (f"Default group{middle}assignsubmission_file_", "Team A_7_assignsubmission_file_")
    handins, _ = sort_out({f"{folder}/h.ipynb": NB for folder in folders})
    assert {s: h.origin.platform for s, h in handins.items()} == dict.fromkeys(
        ("7", "Default group"), "Moodle"
    )
