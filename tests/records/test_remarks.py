"""What a record adds to its numbers, such as a remark or an amount, is a claim of its own."""

import pytest
from records.paper import NEIGHBOURS, lesson, passes, result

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


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [
        ("Forest MAE 38.45, formerly {}", "31.15", "42.35"),
        ("Forest MAE {}", "38.45 vs. 31.15 before", "31.15 vs. 38.45 before"),
        ("Forest MAE 38.45. Linear MAE 81.75 is about {} forest MAE", "double", "triple"),
        ("Forest MAE rose by 7.3, and by {} for the linear model", "39.4", "7.3"),
        ("Forest MAE rose by 7.3, and by {}", "39.4 for the linear model", "4.2 for the naive one"),
        ("森林 MAE 38.45，线性 MAE 81.75，二者相差 {}", "43.3", "54.6"),
    ],
)
def test_what_leans_on_the_words_before_it(layout, true, false):
    assert passes("LAGS 6 → 3. " + layout.format(true), RIVALS)
    assert not passes("LAGS 6 → 3. " + layout.format(false), RIVALS)


@pytest.mark.parametrize(
    ("new", "amount", "is_true"),
    [(8.17, "nearly an hour", True), (7.42, "nearly an hour", False), (7.42, "a day", False)],
)
def test_an_amount_with_no_digits_is_still_a_claim(new, amount, is_true):
    facts = lesson("CAP", 12, 30, result("a", "Mean wait", "", 7.25, new))
    assert passes(f"CAP 12 → 30. The mean wait rose by {amount}, to {new}", facts) == is_true


def test_a_title_may_be_a_word_that_means_something_else():
    facts = lesson(
        *("DROP", 0.1, 0.4),
        result("a", "Kernel switches", "", 14, 37),
        result("b", "Kernel accuracy", "", 0.912, 0.847),
        result("c", "Non-zero terms", "", 310, 204),
    )
    record = "DROP 0.1 → 0.4. Non-zero terms: 310 → 204. 37 switches. Accuracy {} to 0.847"
    assert passes(record.format("dropped"), facts)
    assert not passes(record.format("rose"), facts)


def test_an_accuracy_that_stayed_is_not_taken_for_the_rest_of_an_error_that_moved():
    facts = lesson(
        *("HEAT", 1.5, 4.5),
        result("a", "Accuracy", "", 0.7125, 0.7125),
        result("b", "Calibration error", "", 0.1875, 0.0425),
    )
    record = "HEAT 1.5 → 4.5. Accuracy {}, calibration error 0.1875 → 0.0425"
    assert passes(record.format(0.7125), facts)
    assert not passes(record.format(0.7325), facts)


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [
        ("it gets {} of 250 test rows right (0.876)", 219, 231),
        ("test accuracy 0.876, {} more mistakes out of 250", 12, 31),
    ],
)
def test_counts_beside_an_accuracy(layout, true, false):
    assert passes("K 3 → 9. " + layout.format(true), NEIGHBOURS)
    assert not passes("K 3 → 9. " + layout.format(false), NEIGHBOURS)


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [
        ("test accuracy fell below {}", "90%", "half"),
        ("test accuracy never dropped below {}", "0.8", "0.9"),
        ("测试准确率跌破了{}", "九成", "一半"),
    ],
)
def test_falling_below_a_share_is_not_falling_by_less_than_it(layout, true, false):
    record = "K 3 → 9. Training accuracy 0.9875 → 0.9125, " + layout
    assert passes(record.format(true), NEIGHBOURS)
    assert not passes(record.format(false), NEIGHBOURS)
