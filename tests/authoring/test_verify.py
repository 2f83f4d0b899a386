import pytest

from autograder.authoring.release import release
from autograder.authoring.secrets import leaks
from autograder.authoring.verify import Verifier
from autograder.errors import UserError

MAKE = "import numpy as np\nx = np.random.default_rng(1).uniform(1, 9, 30)"
RUBRIC = '[hidden]\nvariables = ["x"]\n[[check]]\nid = "a"\nprobe = "answer"\npoints = 1\n'
MISTAKE = '[[mistake]]\nid = "{0}"\ntitle = "{0}"\nmessage = "m"\nedits = [["x.std()", "{1}"]]\n'
EXAMPLES = "submissions_example/lesson/"


@pytest.mark.parametrize(
    ("answer", "extra", "options", "expected"),
    [
        ("x.std()", "", {"mistakes": MISTAKE.format("m", "x.var()")}, []),
        ("x.std()", "", {"starter": [MAKE, "answer = np.std(x)"]}, ["starter"]),
        ("x.std()", "provided = true", {"starter": [MAKE, "answer = np.std(x)"]}, []),
        ("len(x)", "", {}, ["still"]),
        ("len(x)", "constant = true", {}, []),
        ("x.std() + np.random.rand()", "", {}, ["unstable"]),
        ("x.std()", "rtol = 1e-9\natol = 0", {}, ["tight"]),
        ("x.std()", "rtol = 2e-3", {"mistakes": MISTAKE.format("m", "x.std() * 1.001")}, ["loose"]),
        ("x.std()", "", {"mistakes": MISTAKE.format("m", "np.std(x)")}, ["uncaught"]),
        (
            "x.std()",
            "",
            {"mistakes": MISTAKE.format("m", "x.var()") + MISTAKE.format("n", "x.std() ** 2")},
            ["unnamed", "unnamed"],
        ),
        (
            "x.std()",
            "",
            {"files": {EXAMPLES + "expected.toml": "format = 1", EXAMPLES + "a.ipynb": "?"}},
            ["example"],
        ),
    ],
)
def test_verify_finds_each_kind_of_weak_rubric(make_lesson, answer, extra, options, expected):
    lesson = make_lesson(RUBRIC + extra, [MAKE, f"answer = {answer}"], **options)
    findings = Verifier(lesson.reference, "en").findings(1)
    assert [finding.key.removeprefix("verify-") for finding in findings] == expected
    assert all(finding.text("zh") and finding.text("en") for finding in findings)


def report_of(lesson):
    return Verifier(lesson.reference, "en").report(2)


def test_a_function_that_need_not_work_is_a_problem_and_a_survivor_is_shown(make_lesson):
    solution = ["def rest(n):\n    return n % 2", "def twice(n):\n    return 2 * n", "a = twice(3)"]
    rubric = (
        '[[check]]\nid = "t"\nkind = "test"\ncode = "assert rest(4) == 0 < twice(1)"\npoints = 1'
    )
    report = report_of(make_lesson(rubric, solution))
    assert [(p.key, p.arguments) for p in report.problems] == [("verify-emptied", {"cell": 1})]
    assert "- return 2 * n\n      + return 3 * n" in report.text("en")
    assert report.text("zh")


def test_a_harmless_change_that_loses_points_is_reported(make_lesson):
    solution = [MAKE, "answer = list(set(x.round(1)))"]
    assert report_of(make_lesson(RUBRIC, solution)).unfair.keys() == {"set"}


def test_a_starter_that_gives_other_data_cannot_be_completed(make_lesson):
    starter = [MAKE.replace("rng(1)", "rng(2)"), "answer = ..."]
    lesson = make_lesson(RUBRIC, [MAKE, "answer = x.std()"], starter=starter)
    assert [found.key for found in Verifier(lesson.reference, "en").findings(1)] == [
        "verify-unwinnable"
    ]


LINE = "answer = np.sqrt(x.var())"


@pytest.mark.parametrize(
    ("extra", "starter", "module"),
    [
        ("", f"# {LINE}", ""),
        ("", f"md:Try `{LINE.replace(' ', '')}`.", ""),
        (f'hint = "{LINE}"', "", ""),
        ("", "", LINE),
        ("", "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION", ""),
    ],
)
def test_a_secret_in_the_pack_is_refused(make_lesson, tmp_path, extra, starter, module):
    rubric, files = f'files = ["m.py"]\n{RUBRIC}{extra}', {"assignments/lesson/m.py": module}
    key = make_lesson(rubric, [MAKE, LINE], starter=[MAKE, starter], files=files).reference
    with pytest.raises(UserError, match="Nothing was released"):
        release(key, {}, tmp_path / "pack")
    assert not (tmp_path / "pack").exists()


def test_a_line_can_be_made_public(make_lesson):
    lesson = make_lesson(RUBRIC, [MAKE, f"{LINE}  # public"], starter=[MAKE, f"# {LINE}"])
    assert list(leaks(lesson.reference.solution)) == []
