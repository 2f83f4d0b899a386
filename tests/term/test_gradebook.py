import pytest
from openpyxl import load_workbook
from store.made import grade, hand_in, unreadable
from term.school import Teacher

from autograder.results import Origin


def write_class(path, points, extra=(), **fields):
    """Each student's answer is marked, out of 15, unless their points are None."""
    hand_ins = [hand_in(s, s, **{k: v[s] for k, v in fields.items()}) for s in points]
    grade(path, *hand_ins, *extra, assignment=path.name)
    teacher = Teacher(path, "Li")
    for student, value in points.items():
        if value is not None:
            teacher.mark(student, value, comment="=Good" * (value == 9))
    return teacher


def tab(school, title="Term"):
    return list(load_workbook(school.root / "term.xlsx")[title].values)[1:]


@pytest.fixture
def term(school):
    result, transcript = unreadable("d")
    absent = result.model_copy(update={"status": "not_submitted", "file": None}), transcript
    write_class(school.root / "hw1", {"007": 9, "b": 3, "c": None, "d": 6, "e": 6})
    write_class(school.root / "hw2", {"007": 6, "b": 6, "c": 6}, [absent]).adjust("b", "excuse")
    write_class(school.root / "hw3", {"007": 3, "b": 9, "c": 6, "d": 3}, [unreadable("e")])
    return lambda *options, code=0: school.run(
        "gradebook", "hw1", "hw2", "hw3", "--out", "term.xlsx", *options, code=code
    )


def test_nothing_pending_or_unknown_is_a_number(school, term):
    assert "without a total: 3" in term()
    assert [(row[0], *row[2:]) for row in tab(school)] == [
        ("007", 9, 6, 3, 40, None, None),
        ("b", 3, "Excused", 9, 40, None, None),
        ("c", "Awaits review", 6, 6, None, None, "hw1"),
        ("d", 6, "Not submitted", 3, None, None, "hw2"),
        ("e", 6, "No result", "Unreadable", None, None, "hw2, hw3"),
    ]
    assert [row[2:] for row in tab(school, "Comments")] == [
        ("hw1", "Explain", 9, "=Good", "Li"),
        ("hw2", "Excuse", None, "Agreed.", "Li"),
        ("hw3", "Explain", 9, "=Good", "Li"),
    ]


def test_weights_and_dropping_the_lowest(school, term):
    weights = [f"--weight=hw{n}={weight}" for n, weight in ((1, 3), (2, 1), (3, 1))]
    term(*weights, "--drop-lowest", 1, "--zero-missing")
    totals = [(55, "hw3"), (60, "hw1"), (None, None), (35, "hw2"), (None, None)]
    assert [row[5:7] for row in tab(school)] == totals
    assert "hw1, hw2, hw3" in term(*weights[:2], code=2)
    assert "less than" in term("--drop-lowest", 3, code=2)
    assert "More than one folder" in term("hw1", code=2)
    assert "never overwritten" in term("--out", "hw1/grades.xlsx", code=2)


def test_moodles_numbers_do_not_join_different_people(school):
    for name, people in (("hw1", {"1": "Ann", "2": "Bob"}), ("hw2", {"1": "Bob", "3": "Ann"})):
        origins = {n: Origin(platform="Moodle", platform_id=n) for n in people}
        points = {n: 3 if person == "Ann" else 6 for n, person in people.items()}
        write_class(school.root / name, points, name=people, origin=origins)
    school.run("gradebook", "hw1", "hw2", "--out", "term.xlsx")
    assert [row[1:4] for row in tab(school)] == [("Ann", 3, 3), ("Bob", 6, 6)]
    school.write({"r.csv": "Student ID,Name\nA1,Ann\nB2,Bob\nC3,Cy\n"})
    school.run(
        "gradebook", "hw1", "hw2", "--out", "term.xlsx", "--roster", "r.csv", "--zero-missing"
    )
    assert [(row[0], row[4]) for row in tab(school)] == [("A1", 20), ("B2", 40), ("C3", 0)]
