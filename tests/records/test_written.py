"""Finding and measuring the answers that a teacher marks."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from autograder.checks.written import WrittenCheck
from autograder.notebook import Cell, Notebook
from autograder.records.form import MAX_CHARS
from autograder.rubric.assignment import load_assignment

LESSON = load_assignment(Path(__file__).parents[2] / "assignments/fitness-outlier")
CHECKS = {check.id: check for check in LESSON.rubric.checks if isinstance(check, WrittenCheck)}
SLOT = "**最后结论 (Final conclusion)**：【填写】"
ANSWER = "一条错误记录就能带偏模型，" * 9


def judge_written(check, notebook):
    return check.judge(SimpleNamespace(notebook=notebook, lesson=LESSON.lesson))


def judged(*texts, check="conclusion", starter=True):
    """The texts take the place of the starter's last cell, or are the whole notebook."""
    given = LESSON.starter.cells[:-1] if starter else ()
    own = (Cell(len(given) + place, "markdown", text) for place, text in enumerate(texts, 1))
    return judge_written(CHECKS[check], Notebook((*given, *own)))


def said(verdict):
    return " ".join(reason.text("en") for reason in verdict.reasons)


@pytest.mark.parametrize("check", CHECKS.values(), ids=CHECKS)
def test_nothing_in_the_starter_is_an_answer(check):
    assert judge_written(check, LESSON.starter).cause in ("missing", "unwritten")


@pytest.mark.parametrize(
    "texts",
    [
        [SLOT.replace("【填写】", ANSWER)],
        [SLOT.replace("填写", ANSWER)],
        [SLOT + ANSWER],
        [f"{SLOT}\n\n{ANSWER}"],
        [SLOT, ANSWER],
        [f"## 最后结论\n\n{ANSWER}\n\n## 致谢\n\n谢谢老师"],
        [SLOT, f"最后结论:{ANSWER}"],
    ],
    ids=["replaced", "inside", "after", "below", "next cell", "heading", "copied"],
)
def test_an_answer_is_found_and_left_to_the_teacher(texts):
    verdict = judged(*texts)
    assert (verdict.cause, verdict.answer) == ("unclear", ANSWER)
    assert said(verdict) == "Your teacher will mark this answer."


@pytest.mark.parametrize(
    "text", ["Replace the wrong record first.", "提示词写得越具体，回答越有用。"]
)
def test_an_answer_in_the_starter_may_begin_like_an_instruction(text):
    label = SLOT.replace("【填写】", "")
    verdict = judged(f"{label}\n{text}")
    assert (verdict.cause, verdict.answer) == ("unclear", text)
    assert judged(f"{label}{ANSWER}\n{text}").answer == f"{ANSWER}\n{text}"


@pytest.mark.parametrize("text", ["", "【】", "【 填写 】", "TODO", "[your answer here]", "……"])
def test_a_placeholder_is_missing(text):
    assert judged(SLOT.replace("【填写】", text)).cause in ("missing", "unwritten")


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("字" * 99, "too short: 99 characters, where at least 100"),
        ("字" * 201, "too long: 201 characters, where at most 200"),
        ("word " * 49, "too short: 49 words, where at least 50"),
        ("word " * 101, "too long: 101 words, where at most 100"),
    ],
    ids=["short", "long", "few words", "many words"],
)
def test_length_is_remarked_on_and_decides_nothing(text, remark):
    verdict = judged(f"最后结论：{text}")
    assert verdict.cause == "unclear"
    assert remark in said(verdict)


@pytest.mark.parametrize("text", ["字" * 97 + "MAE", "字" * 199 + "MAE"], ids=["least", "most"])
def test_a_length_that_some_counter_accepts_is_accepted(text):
    assert "too" not in said(judged(f"最后结论：{text}"))


def test_unlabelled_text_reaches_the_teacher_without_a_handouts_prompts():
    handout = "代码已经写好。请逐个运行。\n\n想一想：为什么测试集不能参与训练？\n\n提问的模板："
    verdict = judged(handout, ANSWER, "我的选择：接受了建议", check="explanation", starter=False)
    assert (verdict.cause, verdict.answer) == ("unclear", ANSWER)


def test_a_handouts_prompt_above_its_placeholder_is_no_answer():
    handout = "## 最后结论\n\n结论中必须说明模型的局限。\n\n【填写】"
    assert judged(handout, starter=False).cause in ("missing", "unwritten")


def test_saved_output_is_no_answer():
    cells = tuple(replace(cell, saved_text=f"最后结论：{ANSWER}") for cell in LESSON.starter.cells)
    assert judge_written(CHECKS["conclusion"], Notebook(cells)).cause in ("missing", "unwritten")


def test_a_pasted_picture_is_not_text_and_a_book_goes_to_the_teacher():
    picture = f"![plot](data:image/png;base64,{'A' * MAX_CHARS})"
    assert judged(picture, f"最后结论：{ANSWER}").answer == ANSWER
    verdict = judged("字" * MAX_CHARS, SLOT)
    assert verdict.cause == "unclear"
    assert "characters of text" in said(verdict)
