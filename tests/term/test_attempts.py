"""Which of a student's notebooks counts, and what the teacher decides on a student."""

from downloads import notebook, zipped
from lessons import notebook_bytes
from term.school import RIGHT, WRONG, answered

from autograder.store import current_results, deadline_for

LATE = ("--deadline", "2026-03-08", "--late-penalty", 10)


def grade_cases(school, cases, *options):
    """Each case is one student's files, with `{}` for their id. Gives the ids by case."""
    ids = {name: f"2026{number:04}" for number, name in enumerate(cases, 1)}
    files = {f"class/{f.format(ids[c])}": data for c in cases for f, data in cases[c].items()}
    school.write(files | {"r.csv": "\n".join(["Student ID", *ids.values()])})
    school.grade("class", "--roster", "r.csv", *options)
    return ids


def grades(school, ids):
    found = {result.student: result for result in current_results(school.out).submissions}
    return {c: "choose" if found[s].attempt_undecided else found[s].grade for c, s in ids.items()}


def test_the_teacher_chooses_only_where_it_is_unsure_and_changes_the_grade(school):
    other = notebook_bytes("import math\nangle = math.pi / 2\n" + "# Another week's work.\n" * 9)
    part = notebook("def add(numbers):\n    return sum(numbers)\ntotal = add([1])")
    cases = {
        "draft": {"{}/hw_draft.ipynb": WRONG, "{}/hw_FINAL.ipynb": RIGHT},
        "copy": {"{}/hw.ipynb": RIGHT, "{}/hw (1).ipynb": WRONG},
        "again": {"{}.ipynb": WRONG, "{}_resubmit.ipynb": RIGHT},
        "archive": {"{}/hw.ipynb": WRONG, "{}.zip": zipped({"hw.ipynb": RIGHT})},
        "broken": {"{}/hw_draft.ipynb": WRONG, "{}/hw_FINAL.ipynb": RIGHT[:40]},
        "same grade": {"{}/a.ipynb": RIGHT, "{}/b.ipynb": notebook_bytes("total = 3 + 3")},
        "starter": {"{}/a.ipynb": notebook_bytes("md:Reason: 【】"), "{}/b.ipynb": RIGHT},
        "empty file": {"{}/Untitled.ipynb": "", "{}/b.ipynb": RIGHT},
        "other week": {"{}/hw0.ipynb": other, "{}/hw1.ipynb": RIGHT},
        "tried out": {
            "{}/hw.ipynb": notebook("total = 6"),
            "{}/try.ipynb": notebook("%run hw.ipynb"),
        },
        "parts": {
            "{}/main.ipynb": notebook_bytes("%run ./tools.ipynb", "total = add([1, 2, 3])"),
            "{}/tools.ipynb": part,
        },
    }
    ids = grade_cases(school, cases)
    unsure = dict.fromkeys(["draft", "copy", "again", "archive", "broken"], "choose")
    assert grades(school, ids) == dict.fromkeys(cases, 100) | unsure
    assert school.column()[ids["draft"]] == ""

    teacher = school.desk()
    page = teacher.page(f"student?at={teacher.find(ids['draft']).ref}")
    assert "<b>100</b> / 100" in page
    assert "<b>0</b> / 100" in page
    teacher.adjust(ids["draft"], "attempt", "FINAL")
    school.set_rubric(points=50)
    school.grade()
    assert grades(school, ids)["draft"] == 50
    school.write({f"mail/{ids['draft']}.ipynb": WRONG})
    assert "another attempt, which awaits your choice" in school.grade("mail")
    assert grades(school, ids)["draft"] == "choose"


def test_a_later_attempt_counts_unless_its_lateness_costs(school):
    def on(*days):
        return {f"HW_{{}}_attempt_2026-03-{d:02}-10-00-00_h.ipynb": data for d, data in days}

    cases = {
        "worse on time": on((1, RIGHT), (2, WRONG)),
        "better but late": on((1, WRONG), (9, RIGHT)),
        "worse and late": on((1, RIGHT), (9, WRONG)),
        "same but late": on((1, RIGHT), (9, RIGHT)),
        "many": on((1, RIGHT), *((day, WRONG) for day in range(9, 17))),
    }
    ids = grade_cases(school, cases, *LATE)
    assert list(grades(school, ids).values()) == [0, 90, "choose", 100, "choose"]


def test_a_canvas_original_keeps_clear_of_its_late_resubmission(school):
    first = {"ann_11_501_hw.ipynb": RIGHT, "bob_12_502_hw.ipynb": WRONG}
    school.write({"one.zip": zipped(first | {"ann_LATE_11_601_hw-1.ipynb": WRONG})})
    assert "must choose the attempt that counts: 1" in school.grade("one.zip", *LATE)
    school.desk().adjust("11", "attempt", "501")
    # A newer download has the platform's word that an upload came later.
    school.write({"two.zip": zipped({"ann_11_501_hw.ipynb": RIGHT, "bob_12_602_h.ipynb": RIGHT})})
    school.grade("two.zip")
    assert school.column() == {"11": "100", "12": "100"}


def test_each_attempt_keeps_its_own_marks(school):
    school.set_rubric(written=True)
    ids = grade_cases(school, {"a": {"{}/x.ipynb": answered("One."), "{}/y.ipynb": answered("2.")}})
    teacher = school.desk()
    for file, points in (("x.ipynb", 3), ("y.ipynb", 8)):
        teacher.adjust(ids["a"], "attempt", file)
        assert grades(school, ids) == {"a": None}
        teacher.mark(ids["a"], points)
    teacher.adjust(ids["a"], "attempt", "x.ipynb")
    assert grades(school, ids) == {"a": 103}


def test_decisions_reach_every_file_with_their_reason_and_author(school):
    late = {"HW_{}_attempt_2026-03-11-10-00-00_h.ipynb": RIGHT}
    cases = {"deadline": late, "waiver": late, "bonus": late, "excuse": late}
    ids = grade_cases(school, cases | {"grade": {"{}.ipynb": "<html>"}, "absent": {}}, *LATE)
    teacher = school.desk("Dr Ng")
    values = {"deadline": "2026-03-10", "waiver": "", "bonus": "2,5", "excuse": "", "grade": "60"}
    for kind, value in values.items():
        teacher.adjust(ids[kind], kind, value, f"Why {kind}.")
    teacher.adjust(ids["absent"], "excuse")
    school.set_rubric(points=200)
    school.grade()
    assert list(school.column().values()) == ["180", "200", "142.5", "", "120", ""]
    assert school.column("status")[ids["absent"]] == "excused"
    assert deadline_for(school.out, ids["deadline"]).day == 10
    for kind in values:
        (made,) = school.results()[ids[kind]]["adjustments"]
        assert (made["kind"], made["reason"], made["author"]) == (kind, f"Why {kind}.", "Dr Ng")
        assert f"Why {kind}." in (school.out / f"students/{ids[kind]}.html").read_text("utf-8")
    said = school.run("export", school.out, "--sheet", "r.csv", "--zero-missing")
    assert "excused (2)" in said

    school.write({f"mail/{ids['grade']}.ipynb": RIGHT})
    assert "120 → 200" in school.grade("mail")
    assert school.results()[ids["grade"]]["adjustments"][0]["stale"]
