"""A short remark after a true number makes a claim of its own."""

import pytest
from records.test_lessons import lesson, passes, result

RIVALS = lesson(
    *("LAGS", 6, 3),
    result("a", "Forest MAE", "森林 MAE", 31.15, 38.45),
    result("b", "Linear MAE", "线性 MAE", 42.35, 81.75),
    result("c", "Naive MAE", "朴素 MAE", 97.25, 93.05),
)
START = "LAGS 6 → 3. Forest MAE 38.45, "


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("performance dropped", "performance went up"),
        ("a drop in performance", "a rise in performance"),
        ("效果下降了", "效果有提升"),
        ("没有原来好", "没有线性好"),
        ("compared to linear it is better", "compared to linear it is worse"),
        ("far from the naive MAE", "not far from the naive MAE"),
        ("the best of the three", "last of the three"),
        ("its worst so far", "its best so far"),
        ("and the linear MAE took the biggest hit", "and it took the biggest hit"),
        ("a new high", "a new low"),
        ("我猜会涨，猜对了", "我猜会降，猜对了"),
        ("我以为会涨，果然", "我以为会降，果然"),
        ("I expected it to rise, and I was right", "I expected it to fall, and I was right"),
        ("三个都变了", "三个都涨了"),
    ],
)
def test_a_remark_is_held_against_the_runs(true, false):
    assert passes(START + true, RIVALS)
    assert not passes(START + false, RIVALS)


@pytest.mark.parametrize(
    "remark",
    ["like the linear model", "just like before", "where it was before", "回到了原来的水平"],
)
def test_a_likeness_that_is_only_hinted_at_does_not_pass(remark):
    assert passes(START.strip(", "), RIVALS)
    assert not passes(START + remark, RIVALS)


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [
        ("a rise of {}", "7.3", "38"),
        ("a rise of about {}%", "23", "38"),
        ("a change of {}%", "23", "43"),
        ("a difference of {}", "7.3", "38"),
        ("that is {}% of the old value", "123", "31"),
    ],
)
def test_an_amount_is_not_taken_for_a_result_with_the_same_digits(layout, true, false):
    record = "LAGS 6 → 3. Forest MAE 31.15 → 38.45, " + layout
    assert passes(record.format(true), RIVALS)
    assert not passes(record.format(false), RIVALS)


def test_a_comparison_with_something_unlisted_is_not_one_with_the_other_run():
    facts = lesson("SLACK", 9, 4, result("a", "Late trains", "", 21, 57))
    assert passes("SLACK 9 → 4, 21 → 57, so more trains are late than before", facts)
    assert not passes("SLACK 9 → 4, 21 → 57, so more trains are late than on time", facts)


def test_columns_may_be_headed_by_a_knob_that_is_named_like_a_result():
    facts = lesson(
        *("TEST_SIZE", 0.2, 0.45),
        result("a", "Test rows", "", 20, 45),
        result("b", "Spread", "", 3.417, 3.862),
    )
    table = "| | TEST_SIZE=0.2 | TEST_SIZE=0.45 |\n|-|-|-|\n| Spread | {} | {} |"
    assert passes(table.format(3.417, 3.862), facts)
    assert not passes(table.format(3.862, 3.417), facts)
