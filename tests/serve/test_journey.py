"""From an empty folder to returned grades in Chromium, with two assistants and three students."""

import csv
import json
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path

from browser import chromium, press  # noqa: F401
from serve.visitors import server

from autograder.serve.shipped import DEMO

EXAMPLES = DEMO.root / "submissions_example" / "ice-cream"
STUDENTS = {
    "20260001": ("张三", "correct.ipynb"),
    "20260002": ("Li Si", "no-absolute-value.ipynb"),
    "20260003": ("王五", "pasted-numbers.ipynb"),
}
WRITTEN = """
[[check]]
id = "{0}"
kind = "written"
title = "{0}"
labels = ["{0}"]
points = 10
"""
QUESTIONS = {"Reason": "Ada", "Doubt": "Bo"}


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def with_answers(path, text):
    """The demo's notebook, with two written answers of its own in place of its prose."""
    notebook = json.loads(path.read_bytes())
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    source = "\n\n".join(f"{label}: {text}" for label in QUESTIONS)
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": source})
    return json.dumps(notebook).encode()


def downloaded(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return Path(download.value.path())


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))[1:]


def prepare(teacher):
    solved = with_answers(DEMO.reference("ice-cream") / "solution.ipynb", "【】")
    teacher.set_input_files("#new [name=notebook]", file("hw1_solution.ipynb", solved))
    teacher.set_input_files("#new [name=files]", DEMO.assignment("ice-cream") / "data/sales.csv")
    teacher.click("#new button")
    teacher.wait_for_selector("#tested .ended")
    assert teacher.url.endswith("/course/hw1/")
    teacher.click("#starter")
    assert "test_mae = ..." in teacher.inner_text(".notebook")
    teacher.go_back()

    teacher.click("#edit")
    points = teacher.locator("[name$=':points']").first
    points.fill("many")
    teacher.click("#rubric button")
    teacher.wait_for_selector("[id^=edit-] [role=alert]")
    teacher.click("#mode")
    text = teacher.input_value("[name=text]")
    added = [WRITTEN.format(label) for label in QUESTIONS if f'"{label}"' not in text]
    teacher.fill("[name=text]", text + "".join(added))
    teacher.click("#rubric button")
    teacher.wait_for_selector("#publish")
    teacher.fill("[name=deadline]", "2999-03-01T23:59")
    teacher.click("#publish button")
    teacher.wait_for_selector("#released .good")


def enrol(teacher):
    """Gives everybody's link, by name or id."""
    teacher.click("nav a[href='/people/']")
    roster = "\n".join(["学号,姓名", *(f"{i},{name}" for i, (name, _) in STUDENTS.items())])
    teacher.set_input_files("[name=roster]", file("名单.csv", roster.encode("gbk")))
    teacher.click("#roster button")
    links = {student: link for student, _, link in rows_of(downloaded(teacher, "#links button"))}
    for name in QUESTIONS.values():
        teacher.fill("#add [name=name]", name)
        teacher.click("#add button")
        links[name] = teacher.inner_text(".link")
        teacher.click("main a[href='/people/']")
    return links


def hand_in(page, name, example):
    page.click("a.row")
    assert "2999-03-01 23:59 (UTC+8)" in page.inner_text("header")
    assert "hw1/data/sales.csv" in zipfile.ZipFile(downloaded(page, "#pack")).namelist()
    page.set_input_files("[name=notebook]", file("作业.pdf", b"%PDF-1.7"))
    page.click("#check")
    assert "PDF" in page.inner_text(".refusal")
    work = with_answers(EXAMPLES / example, f"{name} thinks that new days are the fair test.")
    page.set_input_files("[name=notebook]", file("作业.ipynb", work))
    page.click("#check")
    page.wait_for_selector("#score")
    page.click("#hand-in button")
    assert len(page.inner_text("#code")) == 12
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    return work


def mark(page, label, points):
    page.click("#assignments a.button")
    page.click(f"a.question:has-text('{label}')")
    page.click("#claim button")
    page.wait_for_selector("#claim .holder")
    for _ in STUDENTS:
        page.wait_for_selector("body:not([aria-busy=true])")
        page.fill("#points", points)
        press(page, "Enter")


def test_a_whole_assignment_gives_the_grades_of_the_command(chromium, tmp_path):  # noqa: F811
    course, errors = tmp_path / "course", []
    with server(course) as site, ExitStack() as stack:

        def visit(link, **options):
            context = chromium.new_context(timezone_id="Asia/Shanghai", **options)
            page = stack.enter_context(context).new_page()
            page.set_default_timeout(150_000)
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(link)
            page.wait_for_selector("#me")
            assert "#" not in page.url
            return page

        teacher = visit(site.link)
        assert teacher.locator("#shipped button").count() == 6
        prepare(teacher)
        links = enrol(teacher)

        phone = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "locale": "zh-CN"}
        pages = {student: visit(links[student], **phone) for student in STUDENTS}
        (loose := tmp_path / "loose").mkdir()
        for student, page in pages.items():
            (loose / f"{student}.ipynb").write_bytes(hand_in(page, *STUDENTS[student]))
            assert "已提交" in page.inner_text("#receipt")

        teacher.goto(f"{site.base}/course/hw1/grades")
        teacher.click("#grade button")
        teacher.wait_for_selector("#return")
        teacher.click("#return button")
        assert "await marking: 3" in teacher.inner_text(".refusal")

        command = ["grade", course / "assignments/hw1", loose, "--out", tmp_path / "out"]
        subprocess.run([sys.executable, "-m", "autograder", *command], check=True)
        theirs, ours = (
            {
                s["student"]: s
                for s in json.loads((out / "results.json").read_bytes())["submissions"]
            }
            for out in (tmp_path / "out", course / "reports/hw1")
        )
        assert {k: s["checks"] for k, s in theirs.items()} == {
            k: s["checks"] for k, s in ours.items()
        }
        assert ours["20260001"]["score"] > max(ours[k]["score"] for k in ("20260002", "20260003"))

        assistants = {name: visit(links[name]) for name in QUESTIONS.values()}
        for label, name in QUESTIONS.items():
            mark(assistants[name], label, "2")
        for label, name in QUESTIONS.items():
            row = assistants["Bo"].inner_text(f"a.question:has-text('{label}')")
            assert f"Taken by {name}" in row and f"{name} (3)" in row

        teacher.reload()
        teacher.click("#return button")
        teacher.wait_for_selector("#count-returned:text('3')")
        for student, page in pages.items():
            page.reload()
            assert float(page.inner_text("#grade .total b")) == theirs[student]["score"] + 4

        asking, helping = pages["20260002"], assistants["Ada"]
        asking.click("#appeal summary")
        asking.select_option("[name=check]", index=asking.locator("option").count() - 1)
        asking.fill("[name=reason]", "<b>请再看看</b>")
        asking.click("#appeal button")
        asking.wait_for_selector(".appeal")
        helping.goto(site.base)
        helping.click("a[href$='/requests']")
        assert "<b>请再看看</b>" in helping.inner_text(".appeal")
        with helping.expect_popup() as opened:
            helping.click(".appeal a")
        opened.value.wait_for_load_state()
        opened.value.fill("#points", "3")
        press(opened.value, "Enter")
        helping.fill("[name=reply]", "One more point.")
        helping.click(".appeal button")
        helping.wait_for_selector("[role=status]")
        asking.reload()
        assert "Ada One more point." in asking.inner_text(".appeal")
        final = theirs["20260002"]["score"] + 5
        asking.click("#grade a.primary")
        assert float(asking.inner_text("#score b")) == final

        assert f"{final:g}" in rows_of(downloaded(teacher, "#csv"))[1]
        assert len(zipfile.ZipFile(downloaded(teacher, "#feedback")).namelist()) == 3
    assert errors == []
