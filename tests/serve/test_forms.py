"""What is made of typed text: rubrics, file names and addresses."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.rubric.schema import Rubric
from autograder.serve import rubrics
from autograder.serve.address import checked_address
from autograder.serve.database import Database
from autograder.serve.disk import safe_name, whole
from autograder.serve.jobs import Jobs, Kind
from autograder.serve.shipped import shipped

FOLDERS = [course.assignment(name) for name, course in shipped().items()]


def parsed(text):
    return Rubric.model_validate(tomllib.loads(text))


def test_five_assignments_and_the_demo_are_offered():
    assert len(FOLDERS) == 6


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_form_changes_what_was_typed_and_nothing_else(folder):
    text = rubrics.read_text(folder)
    rubric = parsed(text)
    fields = rubrics.fields_of(rubric, "zh")
    assert rubrics.with_fields(text, rubric, fields, "zh") == text
    typed = {
        key: "２，5" if key.endswith(":points") else f"{key} \"\\\n[[check]]'''" for key in fields
    }
    edited = rubrics.with_fields(text, rubric, typed, "zh")
    changed = parsed(edited)
    assert rubrics.fields_of(changed, "zh") == {
        k: v.replace("２，", "2.") for k, v in typed.items()
    }
    assert changed.title.en == rubric.title.en
    for old, new in zip(rubric.checks, changed.checks, strict=True):
        kept = {key: getattr(old, key) for key in ("title", "hint", "points")}
        assert new.model_copy(update=kept) == old
    assert {line for line in text.splitlines() if line.startswith("#")} <= {*edited.splitlines()}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("./\\ :a张\0\n\u202e*") | st.characters(), max_size=120))
def test_any_file_name_becomes_one_visible_name(name):
    safe = safe_name(name)
    assert Path(safe).parts == (safe,)
    assert safe.isprintable() and safe[0] != "." and len(safe.encode()) < 200


def test_a_write_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(OSError), whole(tmp_path / "upload") as partial:
        partial.mkdir()
        (partial / "no" / "file").write_text("")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("host", "url"),
    [("0.0.0.0", ""), ("::", "https://ml.example"), ("127.0.0.1", "http://ml.example"), ("", "")],
)
def test_plain_http_beyond_loopback_needs_the_teachers_say(host, url):
    with pytest.raises(UserError, match="--allow-http"):
        checked_address(host, 0, url, allow_http=False)
    assert checked_address(host, 0, url, allow_http=True).host == host


@pytest.mark.parametrize("url", ["ml.example", "https://ml.example/hw", "https://a:b", "ftp://a"])
def test_an_address_that_links_cannot_be_made_from_is_refused(url):
    with pytest.raises(UserError, match="not a site's address"):
        checked_address("127.0.0.1", 0, url, allow_http=True)


def test_a_setting_that_is_changed_and_changed_back_is_graded_last(tmp_path):
    database = Database(tmp_path / "site.sqlite")
    jobs = Jobs(tmp_path, database)
    for percent in ("10", "10", "50", "10"):
        jobs.add("lesson", Kind.GRADE, [percent])
    waiting = database.rows("SELECT arguments FROM jobs ORDER BY id")
    assert [row[0] for row in waiting] == ['["10"]', '["50"]', '["10"]']
