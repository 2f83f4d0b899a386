import re

import pytest
from browser import chromium, press, tab  # noqa: F401
from store.made import grade, hand_in, mark, unreadable

from autograder.desk.publisher import Publisher
from autograder.messages import Message
from autograder.results import Origin
from autograder.runs import Output
from autograder.store import current_results


@pytest.fixture
def page(tab):  # noqa: F811
    yield tab.page
    assert tab.errors == tab.dialogs == tab.outside_requests == []


def marks(path, check_id="why"):
    return {
        submission.student: (check.mark.points, check.mark.comment)
        for submission in current_results(path).submissions
        for check in submission.checks
        if check.id == check_id and check.mark
    }


def test_a_question_is_marked_from_the_keyboard_and_comments_are_reused(page, serve, tmp_path):
    page.goto(serve(hand_in("a", "One."), hand_in("b", "Two."), hand_in("c", "Three.")))
    press(page, "n", *"7.5", "c", *"Vague", "Enter", "q", "Enter", "f", "Enter")
    assert sorted(marks(tmp_path).values()) == [(7.5, "Vague"), (7.5, "Vague"), (10, "")]
    assert page.inner_text("h1") == "Nothing is waiting for you"


def test_equal_answers_are_marked_and_undone_together(page, serve, tmp_path):
    equal = hand_in("a", "The same."), hand_in("b", "The  same.\n", value="9")
    page.goto(serve(*equal, unreadable("c")) + "question?check=why")
    assert "other run results (1)" in page.inner_text("#unlike")
    press(page, "6", "Enter")
    assert marks(tmp_path) == {"a": (6, ""), "b": (6, "")}
    press(page, "u")
    assert marks(tmp_path) == {}
    press(page, "g", "Enter")
    assert list(marks(tmp_path).values()) == [(6, "")]
    # The one who is left is marked without touching the other's mark.
    press(page, "2", "Enter")
    assert sorted(marks(tmp_path).values()) == [(2, ""), (6, "")]


def test_an_override_needs_a_reason_and_can_be_removed(page, serve, tmp_path):
    page.goto(serve(hand_in("a")) + "question?check=mae")
    press(page, "5", "Enter", " ", "Enter")
    assert "give a reason" in page.inner_text("#said")
    press(page, *"Fine", "Escape", "6", "Enter")
    assert marks(tmp_path, "mae") == {}
    press(page, "f", "Enter")
    assert marks(tmp_path, "mae") == {"a": (5, "Fine")}
    page.focus("#remove")
    press(page, "Enter")
    assert current_results(tmp_path).submissions[0].score == 0


@pytest.mark.parametrize("meanwhile", ["regrade", "another tab"])
def test_a_mark_is_not_saved_over_what_the_teacher_has_not_seen(page, serve, tmp_path, meanwhile):
    page.goto(serve(hand_in("a", "First.")) + "question?check=why")
    if meanwhile == "regrade":
        grade(tmp_path, hand_in("a", "Second."))
    else:
        mark(tmp_path, "a", "why", 1)
    before = marks(tmp_path)
    press(page, "9", "Enter")
    assert "Not saved" in page.inner_text("#said")
    assert marks(tmp_path) == before
    press(page, "Enter")
    assert marks(tmp_path) == {"a": (9, "")}


def test_a_mark_that_did_not_arrive_says_so_and_stays_typed(page, serve):
    page.goto(serve(hand_in("a")) + "question?check=why")
    page.route("**/mark", lambda route: route.abort())
    press(page, "4", "Enter")
    assert "may not be saved" in page.inner_text("#said")
    assert page.input_value("#points") == "4"


def test_hidden_names_stay_hidden_from_page_to_page(page, serve):
    signed = hand_in("20260001", "我是张三（20260001）。", name="张三", code="# 张三\nx = 1")
    page.goto(serve(signed, language="zh"))
    assert "张三" in page.content()
    for step in ("h", "n", "#answer h2 a", ".row"):
        if len(step) > 1:
            page.focus(step)
        press(page, step if len(step) == 1 else "Enter")
        assert "张三" not in page.content()
        assert "20260001" not in page.content() + page.url
    assert "check=mae" in page.url


def test_script_in_a_name_an_answer_or_an_output_does_not_run(page, serve):
    attack = "\"'></textarea></title><script>alert(1)</script><img src=x onerror=alert(2)>"
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"/>'
    outputs = (Output("html", attack), Output("stdout", attack), Output("svg", drawing))
    texts = dict.fromkeys(("name", "value", "message", "code", "prose"), attack)
    address = serve(hand_in(attack, attack, out=outputs, file="a.ipynb", **texts))

    def look():
        assert attack in page.inner_text("main")
        assert page.locator("main script, [onerror], [onload]").count() == 0

    page.goto(address)
    look()
    press(page, "n")
    look()
    page.fill("#comment", attack)
    press(page, "Escape", "1", "Enter")
    for check in ("why", "mae"):
        page.goto(f"{address}question?check={check}")
        look()
    page.click("#answer h2 a")
    page.wait_for_selector("#notebook")
    look()
    page.goto(f"{address}files/index.html")
    look()
    page.click("#roll a")
    page.wait_for_selector(".teacher")
    look()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_page_is_wider_than_a_phone(page, serve, language):
    long = "W" * 200
    address = serve(hand_in("a", long, name=long, code=long), language=language)
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("", "question?check=why", "question?check=mae"):
        page.goto(address + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def open_answer(page, address, student):
    page.goto(address)
    page.click(f"#students a:has-text('{student}')")
    page.click("[href*=alone]:has-text('Explain')")
    page.wait_for_selector("#marking")


def test_undo_takes_back_ones_own_action_and_redo_brings_it_back(page, serve, tmp_path):
    address = serve(hand_in("ann", "One."), hand_in("bob", "Two."))
    other = page.context.new_page()
    for tab_, student, points in ((page, "ann", "7"), (other, "bob", "3")):
        open_answer(tab_, address, student)
        press(tab_, points, "Enter")
    press(page, "u")
    assert page.inner_text("#said") == "Undone: 7 for “Explain”, ann. Z redoes it."
    assert marks(tmp_path) == {"bob": (3, "")}
    assert page.is_visible(".unsaved .badge")
    press(page, "u")
    assert marks(tmp_path) == {"bob": (3, "")}
    press(page, "z")
    assert marks(tmp_path) == {"ann": (7, ""), "bob": (3, "")}
    assert page.locator(".unsaved").count() == 0


@pytest.mark.parametrize("interruption", ["undo", "refusal", "clash"])
def test_for_all_stays_unticked(page, serve, tmp_path, interruption):
    page.goto(serve(*(hand_in(f"s{n}") for n in range(25))) + "question?check=why")
    if interruption == "clash":
        grade(tmp_path, *(hand_in(f"s{n}") for n in range(26)))
    press(page, "g", *("60" if interruption == "refusal" else "6"), "Enter")
    press(page, *["u"] * (interruption == "undo"), "5", "Enter")
    assert list(marks(tmp_path).values()) == [(5, "")]


@pytest.mark.parametrize("typed", ["6 but thin", "6unsure, not sure", "but ok", "6full"])
def test_words_in_the_points_field_change_nothing(page, serve, tmp_path, typed):
    page.goto(serve(hand_in("a", "One."), hand_in("b", "Two.")) + "question?check=why")
    press(page, "9", "Enter", *typed, "Enter")
    assert list(marks(tmp_path).values()) == [(9, "")]
    assert typed.endswith(page.input_value("#points"))
    assert "must be a number" in page.inner_text("#said")


def test_a_comma_and_typing_ahead_give_the_points_that_were_meant(page, serve, tmp_path):
    page.goto(serve(hand_in("a", "One."), hand_in("b", "Two.")) + "question?check=why")
    held = []
    page.route("**/mark", lambda route: held.append(route), times=1)
    page.keyboard.type("0,5\n4.")
    while not held:
        page.keyboard.press("Shift")
    held[0].continue_()
    press(page, "Shift", "5", "Enter")
    assert sorted(marks(tmp_path).values()) == [(0.5, ""), (4.5, "")]


def test_a_comments_key_keeps_its_meaning(page, serve, tmp_path):
    page.goto(serve(*(hand_in(s, s) for s in "abcde")) + "question?check=why")
    press(page, "k", "3", "c", *"Late in the list", "Enter", "9", "c", *"Good", "Enter")
    press(page, "1", "q", "Enter", "w", "Enter", "q", "Enter")
    first = [(points, "Late in the list") for points in (1, 3, 3)]
    assert sorted(marks(tmp_path).values()) == [*first, (9, "Good"), (9, "Good")]


def test_hiding_names_hides_classmates_too_but_not_ordinary_words(page, serve):
    text = "软件2301李四，和王小明、max roth、Ana 讨论了作业，学号20260002。Use max depth."
    people = {"20260002": "王小明", "3": "Max Roth", "4": "Ana Díaz"}
    others = (hand_in(student, name=name) for student, name in people.items())
    address = serve(hand_in("1", text, name="李四"), *others)
    open_answer(page, address, "李四")
    press(page, "h")
    shown = "软件2301#，和#、# #、# 讨论了作业，学号#。Use max depth."
    assert page.inner_text(".written") == shown.replace("#", "███")


def test_saved_and_unsaved_are_told_apart(page, serve, tmp_path):
    page.goto(serve(hand_in("a")) + "question?check=why")
    mark(tmp_path, "a", "why", 1, "Theirs")
    press(page, "9", "Enter")
    assert "Saved: 1" in page.inner_text("#saved")
    assert page.is_visible(".unsaved .badge")
    press(page, "Enter")
    assert marks(tmp_path) == {"a": (9, "Theirs")}
    press(page, "u")
    assert (page.input_value("#points"), page.input_value("#comment")) == ("1", "Theirs")
    press(page, "4")
    page.click(".discard")
    assert page.input_value("#points") == "1"
    assert not page.is_visible(".discard")


def test_a_late_student_shows_the_final_grade_and_the_teacher_can_waive(page, serve, tmp_path):
    late = {"late_penalty_percent": 10, "origin": Origin(late=True)}
    page.goto(serve(hand_in("a", **late)))
    assert page.locator("#grades").count() == 0
    press(page, "n", "f", "Enter")
    assert page.inner_text("#students .counts").split() == ["Late:", "−10%", "9", "/", "15"]
    with page.expect_download() as download:
        page.click("#grades .primary")
    assert download.value.suggested_filename == "grades.xlsx"
    page.click("#students a")
    assert "The platform marked it late" in page.inner_text("#sum")
    page.click("summary:has-text('Waive')")
    page.fill("[data-kind=waiver] [name=reason]", "Ill that week")
    press(page, "Enter")
    assert page.inner_text(".total") == "10 / 15"
    page.click("[data-remove]")
    page.wait_for_selector("#sum")
    assert current_results(tmp_path).submissions[0].grade == 9


def test_a_failed_write_shows_without_another_key(page, serve, monkeypatch):
    page.goto(serve(hand_in("a")) + "question?check=why")
    press(page, "4", "Enter")
    monkeypatch.setattr(Publisher, "problem", property(lambda _: "No room."), raising=False)
    page.wait_for_selector(".behind:has-text('No room.')")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_teacher_is_not_told_that_the_teacher_will_look(page, serve, language):
    keys = ("value-never-moves", "written-awaits")
    message = " ".join(Message(key).text(language) for key in keys)
    page.goto(serve(hand_in("a", message=message), language=language) + "question?check=mae")
    assert message[:12] in page.inner_text("#answer")
    assert not re.search("teacher|老师", page.inner_text("main"))


def test_save_stays_on_screen(page, serve, tmp_path):
    address = serve(*(hand_in(f"s{n}", "A long answer.\n" * 80 + str(n)) for n in range(16)))
    for n in range(15):
        mark(tmp_path, f"s{n}", "why", 1, f"Comment {n}, which goes on for quite a while. " * 3)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(address + "question?check=why")
    box = page.locator("#save").bounding_box()
    assert 0 < box["y"] < 800 - box["height"]
