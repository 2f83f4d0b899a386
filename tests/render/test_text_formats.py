import io
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from render.samples import check, classroom, experiment, graded, ungraded
from rich.console import Console

from autograder.render import ci, terminal
from autograder.results import Flag, Note, Similarity

AWKWARD = (
    "[bold]a[/nope] :smile: \x1b[2J\x1b]0;title\x07\x00\ufffe 100%\r::error::one\n ::error::two "
    + "x " * 30
    + "::error::wrapped " * 9
    + "##[error]old <img src=x> [a](b) | `c|<b>` `a\\|<i>` `x``<u>`\n# heading"
)


def self_check(*checks, language="en", **fields):
    return classroom(graded("me", *checks, provisional=True, **fields), language=language)


def printed(results, encoding="utf-8", **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding, newline="\n")
    console = Console(file=stream, width=80, legacy_windows=False, **options)
    if len(results.submissions) == 1:
        terminal.print_submission(results.submissions[0], results, console)
    else:
        terminal.print_class_summary(results, console)
    stream.seek(0)
    return stream.read()


def test_a_self_check_leads_with_the_root_cause():
    text = printed(
        self_check(
            check("mae", "failed", cell=7, message="Use `X_test`.", hint="Which rows?"),
            check("later", follows="mae"),
            check("essay", "missing", manual=True),
            check("renamed", message="Found as `err`."),
            check("tiers", "deferred"),
        ),
        color_system=None,
    )
    assert (
        "✗ Title mae (0/10)   cell 7\n"
        "  Use `X_test`.\n"
        "  Hint: Which rows?\n"
        "  Not charged again: Title later.\n"
    ) in text
    assert "Answers still to write\n○ Title essay" in text
    assert "Decided at grading\n… Title tiers" in text
    assert "- Title renamed: Found as `err`." in text
    assert "provisional" in text


@pytest.mark.parametrize("encoding", ["cp936", "cp1252", "ascii"])
def test_a_narrow_code_page_loses_only_what_it_cannot_show(encoding):
    failed = check("a", "failed", message="误差 🙂 \udc80")
    text = printed(self_check(failed, language="zh", experiment=experiment(1, 2)), encoding)
    assert "x Title a (0/10)" in text
    assert ("误差" in text) == (encoding == "cp936")


def test_students_text_is_no_markup_or_command_on_a_terminal():
    text = printed(self_check(check("a", "failed", message=AWKWARD)), color_system=None)
    assert "[bold]a[/nope] :smile:" in text
    assert not {"\x1b", "\x07", "\r"} & set(text)
    assert "##[" not in text
    assert not [line for line in text.splitlines() if line.lstrip().startswith("::")]


def test_junit_has_a_case_for_each_check_of_a_self_check():
    statuses = "passed", "partial", "error", "review", "deferred"
    results = self_check(*(check(status, status, message=AWKWARD) for status in statuses))
    suite = ElementTree.fromstring(ci.junit_xml(results))[0]
    outcomes = [case[0].tag for case in suite]
    assert outcomes == ["system-out", "failure", "error", "skipped", "skipped"]
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("5112")
    assert "<img src=x>" in suite[1][0].text


def test_an_unreadable_notebook_is_an_error_in_every_format():
    notes = (Note(message="It is a PDF", level="problem"),)
    results = classroom(ungraded("me", "unreadable", provisional=True, notes=notes))
    assert "It is a PDF" in ElementTree.fromstring(ci.junit_xml(results)).findtext(".//error")
    assert "It is a PDF" in ci.github_summary(results)
    assert "It is a PDF" in printed(results)
    assert ci.github_annotations(results)[-1].startswith("::error ")


def test_students_text_is_no_markup_in_a_job_summary():
    summary = ci.github_summary(self_check(check("a", "failed", message=AWKWARD)))
    html = MarkdownIt("commonmark").enable("table").render(summary)
    assert not [tag for tag in ("<img", "<a ", "<b>", "<i>", "<u>", "<h1") if tag in html]
    assert html.count("<td>") == 4
    assert html.count("&lt;img src=x&gt;") == 2


def test_a_job_summary_stays_under_githubs_limit():
    checks = [check(str(n), "failed", message="误" * 3000) for n in range(200)]
    assert 900_000 < len(ci.github_summary(self_check(*checks)).encode()) < 2**20


def test_annotations_are_escaped_single_lines_within_githubs_cap():
    checks = [check(str(n), "failed", title="a:b", message=AWKWARD) for n in range(15)]
    found = ci.github_annotations(self_check(*checks, file="x,y.ipynb"))
    assert [line.split()[0] for line in found] == ["::error"] * 10 + ["::notice"]
    assert found[0].startswith("::error file=x%2Cy.ipynb,title=a%3Ab (0/10)::")
    assert "100%25" in found[0]
    assert all(len(line.splitlines()) == 1 for line in found)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_class_is_counted_and_nobody_is_named_or_quoted(language):
    notes = (Note(message="SECRET", audience="teacher"),)
    checks = [check(s, s, message="SECRET", answer="SECRET") for s in ("failed", "review")]
    results = classroom(
        *(graded(f"SECRET{n}", *checks, notes=notes, flags=tuple(Flag)) for n in range(3)),
        ungraded("SECRET", "grader_error", notes=notes),
        unmatched=notes,
        similar=(Similarity(students=("SECRET0", "SECRET1"), score=1),),
        language=language,
    )
    junit, annotations = ci.junit_xml(results), "".join(ci.github_annotations(results))
    for text in printed(results), junit.decode(), ci.github_summary(results), annotations:
        assert "SECRET" not in text
        assert ("Graded 3 of 4" if language == "en" else "已评分 3 人") in text
    assert [ElementTree.fromstring(junit).get(key) for key in ("tests", "errors")] == ["3", "1"]
