import pytest
from downloads import mark_of, notebook, zipped

NB = notebook()
ROSTER = """序号,学号,姓名,邮箱
1,20260001,张三,
2,20260002,张三丰,
3,20260003,王伟,
4,20260004,王伟,
5,00260005,José Roe,jroe@example.edu
6,20260006,林峰,
7,S17,"Doe, Mary Jane",
"""


def graded(handins):
    return [student for student, handin in handins.items() if handin.candidates]


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("20260001.ipynb", "20260001"),
        ("２０２６０００１作业.ipynb", "20260001"),
        ("hw1_20260001_张三.ipynb", "20260001"),
        ("一班张三作业1.ipynb", "20260001"),
        ("张三_20260315.ipynb", "20260001"),
        ("张三丰线性回归.ipynb", "20260002"),
        ("20260004王伟.ipynb", "20260004"),
        ("王伟/20260003.ipynb", "20260003"),
        ("王伟_31_5001_20260004.ipynb", "20260004"),
        ("260005.ipynb", "00260005"),
        ("roe_jose_hw2.ipynb", "00260005"),
        ("hw1-jroe/main.ipynb", "00260005"),
        ("s17.ipynb.json", "S17"),
        ("Mary Jane Doe_5_assignsubmission_file/hw.ipynb", "S17"),
        ("作业/20260006.ipynb", "20260006"),
    ],
)
def test_a_name_finds_its_student(sort_out, name, student):
    handins, unmatched = sort_out({name: NB}, ROSTER)
    assert (graded(handins), unmatched, len(handins)) == ([student], [], 7)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("hw1.ipynb", "matches nobody"),
        ("202600011.ipynb", "matches nobody"),
        ("王伟.ipynb", "any of 20260003 王伟, 20260004 王伟"),
        ("20260001_林峰.ipynb", "any of"),
        ("20260001_20260002.ipynb", "any of"),
        ("20260001-林峰.zip", "any of"),
        ("王林峰.ipynb", "resembles 20260006"),
        ("林峰宇.ipynb", "resembles 20260006"),
        ("20269999_张三.ipynb", "resembles 20260001"),
        ("20269999-张三.zip", "resembles 20260001"),
        ("Ana José Roe_5_assignsubmission_file/hw.ipynb", "resembles 00260005"),
    ],
)
def test_doubtful_work_is_listed_and_not_guessed(sort_out, name, reason):
    handins, (message,) = sort_out(
        {name: zipped({"h.ipynb": NB}) if ".zip" in name else NB}, ROSTER
    )
    assert graded(handins) == []
    assert reason in message
    assert name.partition("/")[0] in message


@pytest.mark.parametrize("inner", ["20260001.ipynb", "张三.ipynb"])
def test_a_folder_with_a_strangers_id_is_not_joined_to_a_students_work(sort_out, inner):
    files = {f"20269999/{inner}": notebook("stranger"), "20260001/h.ipynb": notebook("own")}
    handins, (message,) = sort_out(files, ROSTER)
    assert [mark_of(candidate) for candidate in handins["20260001"].candidates] == ["own"]
    assert "resembles 20260001" in message


def test_short_ids_are_not_read_out_of_other_numbers(sort_out):
    files = {"hw1_李四.ipynb": NB, "lab 3.ipynb": NB, "3.ipynb": NB}
    handins, unmatched = sort_out(files, "id,name\n1,张三\n2,李四\n3,王五\n")
    assert (graded(handins), len(unmatched), len(handins["3"].candidates)) == (["2", "3"], 1, 1)


def test_the_highest_copy_number_is_the_attempt(sort_out):
    names = ["20260001.ipynb", "20260001 (2).ipynb", "20260001 (10).ipynb", "张三_notes.ipynb"]
    handin = sort_out({name: notebook(name) for name in names}, ROSTER)[0]["20260001"]
    assert [mark_of(candidate) for candidate in handin.candidates] == names[2:]
    assert set(handin.origin.other_attempts) == set(names[:2])


def test_a_student_cannot_hand_in_for_another(sort_out):
    inner = {"20260002-张三丰.zip": zipped({"h.ipynb": NB}), "20260006.ipynb": NB}
    handins, _ = sort_out({"20260001-张三.zip": zipped(inner), "S17.ipynb": NB}, ROSTER)
    assert graded(handins) == ["20260001", "S17"]


def test_a_class_folder_named_after_its_collector(sort_out):
    files = {f"班长-张三/{name}.ipynb": NB for name in ("张三", "林峰", "S17")}
    assert graded(sort_out(files, ROSTER)[0]) == ["20260001", "20260006", "S17"]


def test_blackboard_logins_that_all_start_alike(sort_out):
    files = {f"HW_st_{login}_attempt_2026-03-01-10-00-00_h.ipynb": NB for login in ("ab", "cd")}
    assert graded(sort_out(files, "Username\nst_ab\nst_cd\n")[0]) == ["st_ab", "st_cd"]


def test_a_stranger_in_a_section_folder_is_not_given_to_a_neighbour(sort_out):
    files = {"1班/张三.ipynb": NB, "1班/hw.ipynb": NB, "2班/林峰/h.ipynb": NB}
    handins, (message,) = sort_out(files, ROSTER)
    assert [len(handins[student].candidates) for student in graded(handins)] == [1, 1]
    assert message.startswith("1班/hw.ipynb")


def test_two_accounts_with_one_name_are_not_merged(sort_out):
    files = {f"张三_{number}_assignsubmission_file/h.ipynb": NB for number in (11, 12)}
    handins, (message,) = sort_out(files, ROSTER)
    assert graded(handins) == []
    assert "different accounts" in message
    assert handins["20260001"].notes[0].key == "intake-perhaps-theirs"


def test_a_platform_number_is_no_student_id(sort_out):
    handins, _ = sort_out({"李四_1_assignsubmission_file/h.ipynb": NB}, "ID,Name\n1,张三\n2,李四\n")
    assert graded(handins) == ["2"]


def test_a_canvas_gradebook_tells_namesakes_apart(sort_out):
    roster = """Student,ID,SIS User ID,SIS Login ID,Section,HW (9)
    Points Possible,,,,,100
"Wang, Wei",101,0001,ww1,A,
"Wang, Wei",102,0002,ww2,A,
"Student, Test",103,,9f8e,A,
"""
    files = {f"wangwei_{user}_5001_hw.ipynb": notebook(user) for user in ("101", "102")}
    handins, _ = sort_out(files, roster)
    assert {s: mark_of(h.candidates[0]) for s, h in handins.items()} == {
        "0001": "101",
        "0002": "102",
    }


def test_a_moodle_team_is_not_the_participant_with_its_number(sort_out):
    roster = "Identifier,Full name,Grade\nParticipant 7,Jane Doe,\n"
    handins, unmatched = sort_out({"Team A_7_assignsubmission_file/h.ipynb": NB}, roster)
    assert (graded(handins), len(unmatched)) == ([], 1)


@pytest.mark.parametrize(
    ("name", "students"),
    [
        *(
            (name, [])
            for name in ("CS101_hw", "cs-101 hw", "101班作业", "HW1_max_depth", "MAX_ITER")
        ),
        *((name, ["101"]) for name in ("101_hw", "hw_101", "CS102_hw1_101", "101_max_depth")),
        *((name, ["102"]) for name in ("HW1_max", "Max_final", "CS101_max", "max_102_depth")),
        ("राम_hw", ["103"]),
    ],
)
def test_a_course_code_or_an_everyday_word_is_nobody(sort_out, name, students):
    roster = "id,name\n101,Ann Ash\n102,Max\n103,राम\n104,रमा\n"
    assert graded(sort_out({f"{name}.ipynb": NB}, roster)[0]) == students


def test_words_that_the_whole_class_uses_do_not_hide_a_name(sort_out):
    files = {f"stats_101_trees_{name}.ipynb": NB for name in ("max", "eve", "sam")}
    roster = "id,name\n101,Ann\n102,Max\n103,Eve\n104,Sam\n"
    assert graded(sort_out(files, roster)[0]) == ["102", "103", "104"]


@pytest.mark.parametrize(
    ("header", "word", "folder"),
    [
        ("ID,Vollständiger Name,Status", "Teilnehmer/in", "Wei Wang"),
        ("Identificador,Nombre completo,Estado", "Participante ", "Participante"),
        ("Identifikatzailea,Izena,Egoera,Kalifikazioa,Gehienez,Aldatua", "Partaidea", "Wei Wang"),
        ("Идентификатор,Полное имя,Статус", "Участник", "Участник"),
    ],
)
def test_a_moodle_worksheet_in_another_language(sort_out, header, word, folder):
    rest = ",-,,100.00,-" if header.count(",") > 2 else ",-"
    people = enumerate(("Wei Wang", "Wei Wang", "Jo Roe", "Al"), 7)
    roster = "\n".join([header, *(f"{word}{number},{name}{rest}" for number, name in people)])
    handins, unmatched = sort_out({f"{folder}_8_assignsubmission_file/h.ipynb": NB}, roster)
    assert (graded(handins), handins["8"].name, unmatched) == (["8"], "Wei Wang", [])


def test_sections_of_repositories_named_for_logins(sort_out):
    logins = ("ann", "bob", "cyd", "dee", "eve", "fay")
    files = {f"group {'xy'[n % 2]}/trees-{login}/h.ipynb": NB for n, login in enumerate(logins)}
    assert graded(sort_out(files, "\n".join(["Username", *logins]))[0]) == list(logins)
