"""Records about lessons that are not ours, whose results go by names that we may not know."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from records.paper import NEIGHBOURS, lesson, passes, result

from autograder.checks.experiment.quotes import Quoting, tally

SCREENING = lesson(
    *("CUT", 0.6, 0.35),
    result("rec", "Recall", "召回率", 63 / 80, 73 / 80),
    result("prec", "Precision", "精确率", 63 / 67, 73 / 86),
    result("fn", "False negatives", "假阴性数", 17, 7),
    result("fp", "False positives", "假阳性数", 4, 13),
    unmoved=[result("PENALTY", "the penalty", "惩罚", 2.5, 2.5)],
)
CODEBOOK = lesson(
    *("COLOURS", 16, 4),
    result("kept_pct", "Detail kept", "细节保留率", 91.37, 68.52, better="higher"),
    result("ratio", "Size ratio", "压缩比", 6.1, 11.8),
    result("n_sv", "Support pixels", "支持像素数", 412, 166),
    result("span", "Band width", "色带宽度", 7.45, 19.62),
)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("漏诊17→7，误报4→13", "误报17→7，漏诊4→13"),
        ("17 misses before, 7 after", "7 misses before, 17 after"),
        ("FN 17 → 7, FP 4 → 13; total mistakes fell", "FN 17 → 7, FP 4 → 13; total mistakes rose"),
        ("recall 0.91, above 90%", "recall 0.91, above 95%"),
        ("recall 0.91, 10 fewer misses", "recall 0.91, 7 fewer misses"),
        ("recall 0.91; false alarms more than tripled", "recall 0.91; false alarms doubled"),
        ("recall 0.91 (was 0.79)", "recall 0.91, and not one case was missed"),
        ("recall 0.79 → 0.91", "recall 0.79 → 0.35"),
        ("recall 0.91, 17 misses before and 7 now", "recall 0.91, 17 misses before and none now"),
        ("recall 0.91, 7 misses instead of 17", "recall 0.91, a single miss instead of 17"),
        (
            "recall rose to 0.91, precision went the other way",
            "FP rose to 13, recall went the other way",
        ),
        ("recall 0.91, 7 misses", "recall 0.91, the only figure that moved"),
        ("recall 0.91, higher than before", "recall 0.91, and the gain is smaller than the drop"),
        ("召回率0.79→0.91，精确率降了", "召回率0.79→0.91，所有病人都查到了"),
    ],
)
def test_the_two_kinds_of_error_are_kept_apart(true, false):
    assert passes(f"CUT 0.6 → 0.35. {true}", SCREENING)
    assert not passes(f"CUT 0.6 → 0.35. {false}", SCREENING)


def test_the_change_may_not_be_put_down_to_another_setting():
    assert not passes("PENALTY 0.6 → 0.35. recall 0.79 → 0.91", SCREENING)
    outcomes = result("n", "Training batches", "", 40, 40), TRAINING[1].outcomes[0]
    facts = lesson("EPOCHS", 10, 20, *outcomes, unmoved=[result("BATCH", "the batch", "", 8, 8)])
    assert passes("EPOCHS from 10 to 20, accuracy 0.953", facts)
    assert not passes("BATCH from 10 to 20, accuracy 0.953", facts)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("K=3时测试准确率92.4%，K=9时87.6%", "K=3时训练准确率92.4%，K=9时87.6%"),
        ("3 → 9: train_acc=0.9125 test_acc=0.876", "3 → 9: train_acc=0.876 test_acc=0.9125"),
        ("3 → 9, test 0.876 vs 0.924", "3 → 9, test 0.924 vs 0.876"),
        ("3 → 9, test 0.876, 12 more wrong", "3 → 9, test 0.876, 31 more wrong"),
        ("3→9，测试0.876，250张里错31张", "3→9，测试0.876，250张里错219张"),
        ("3 → 9, test 0.876, 80 training rows", "3 → 9, test 0.876, 90 training rows"),
        ("3→9，测试0.876，训练跌得比测试多", "3→9，测试0.876，测试跌得比训练多"),
        ("3→9，测试0.876，训练0.9125", "3→9，测试0.876，训练集全部分对"),
        ("3 → 9, test 0.876, training fell too", "3 → 9, test 0.876, training stayed at 0.95"),
        ("K = 9 instead of 3; test 0.876", "K = 7 instead of 3; test 0.876, 9 points lower"),
        ("3 → 9. Didn't expect this: test fell to 0.876", "3 → 9. Didn't expect this: test 0.866"),
        ("3 → 9, test 0.876, accuracy fell on both sets", "3 → 9, test 0.876, test loss 0.876"),
        (
            "3 → 9\n# Test\nBefore: 0.924\nAfter: 0.876",
            "3 → 9\n# Test\nBefore: 0.924\nAfter: 0.9125",
        ),
        ("3 → 9, test 0.876, nope", "3 → 9, test 0.876, a bit wiser"),
    ],
)
def test_training_and_test_results_are_kept_apart(true, false):
    assert passes(true, NEIGHBOURS)
    assert not passes(false, NEIGHBOURS)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("detail 91.37% → 68.52%", "detail 68.52% → 91.37%"),
        ("detail 68.5%, so it got worse", "detail 68.5%, so it got better"),
        ("detail 68.5%, down 22.85 points", "detail 68.5%, down 32.85 points"),
        ("压缩比6.1倍→11.8倍", "压缩比6.1倍→14.8倍"),
        ("support pixels 412 → 166", "support pixels 7.45 → 19.62"),
        ("支持像素412→166，宽度变大", "支持像素412→166，宽度变小"),
        ("像素412→166，只剩四成", "像素412→166，只剩十分之一"),
        ("pixels 412 → 166, down about two thirds", "pixels 412 → 166, down to zero"),
        (
            "band 7.45 → 19.62, ratio 6.1 → 11.8. The gap grew",
            "band 7.45 → 19.62, ratio 6.1 → 11.8. The gap shrank",
        ),
        ("ratio 11.8, up by more than half", "ratio 11.8, up by more than half a day"),
        ("pixels 412 → 166", "pixels 412 → 166, so the file takes more space"),
    ],
)
def test_a_result_is_known_by_its_title_alone(true, false):
    assert passes(f"16 → 4. {true}", CODEBOOK)
    assert not passes(f"16 → 4. {false}", CODEBOOK)


def test_better_is_not_guessed_where_neither_name_nor_rubric_says():
    assert not passes("16 → 4. The band width got better, 7.45 to 19.62", CODEBOOK)
    assert not passes("16 → 4. The band width got worse, 7.45 to 19.62", CODEBOOK)


STYLES = [
    ("{name} {way} from {old} to {new}", "rose", "fell"),
    ("{name} is now {new}, {way} from {old}", "up", "down"),
    ("{name} went {way}: {old} → {new}", "up", "down"),
    ("{name} was {old} and is now {new}, which is {way}", "higher", "lower"),
    ("{name}从{old}{way}到{new}", "升", "降"),
    ("{name}变{way}了（{old}→{new}）", "大", "小"),
    ("{name}现在是{new}，比原来的{old}{way}", "高", "低"),
]


def invented(rng):
    """A lesson with made-up names, and a sentence about each result with at most one slip."""
    names = rng.sample(["glim", "brontle", "saffle", "torvane", "quillet"], 3)
    ends = {name: rng.sample(range(1100, 9900, 37), 2) for name in names}
    outcomes = [result(name, name, name, old / 100, new / 100) for name, (old, new) in ends.items()]
    slip, sentences = rng.choice([None, None, "way", "order", "name", "number"]), []
    for name, (old, new) in ends.items():
        style, up, down = rng.choice(STYLES)
        own = slip if name == names[1] else None
        way = up if (new > old) != (own == "way") else down
        old, new = (new, old) if own == "order" else (old, new + 11 * (own == "number"))
        name = names[0] if own == "name" else name
        sentences.append(style.format(name=name, way=way, old=old / 100, new=new / 100))
    record = "STEP 2 → 5. " + rng.choice([". ", "；", "\n- "]).join(sentences)
    return record, lesson("STEP", 2, 5, *outcomes), slip


def test_a_record_passes_exactly_if_it_has_no_slip():
    rng = random.Random(7)
    for _ in range(300):
        record, facts, slip = invented(rng)
        assert passes(record, facts) == (slip is None), (slip, record)


def test_no_verdict_depends_on_the_order_of_a_set():
    script = (
        "from records.test_typed import TYPED, experiment, tally\n"
        "for row in TYPED['record']:\n"
        "    told = tally(row['text'], experiment(row.get('ran', 'A900'))[1])\n"
        "    print(told.quoting, ascii(told.unmatched))\n"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in "12"
    }
    assert len(outputs) == 1


TRAINING = lesson(
    *("EPOCHS", 10, 20),
    result("acc", "Accuracy", "准确率", 0.9012, 0.9534),
    result("loss", "Loss", "损失", 0.3521, 0.1893),
)


@pytest.mark.parametrize(
    "layout",
    [
        "epochs\t{}\t{}\n10\t0.901\t0.352\n20\t0.953\t0.189",
        "epochs,{},{}\n10,0.901,0.352\n20,0.953,0.189",
        "epochs {} {}\n10 0.901 0.352\n20 0.953 0.189",
        "   epochs  {}   {}\n0      10  0.901  0.352\n1      20  0.953  0.189",
        "10 → 20\n       before  after\n{}  0.901   0.953\n{}  0.352   0.189",
        "<table><tr><th>epochs</th><th>{}</th><th>{}</th></tr>\n"
        "<tr><td>10</td><td>0.901</td><td>0.352</td></tr>"
        "<tr><td>20</td><td>0.953</td><td>0.189</td></tr></table>",
        "10 → 20, 0.901 → 0.953 ({})\n0.352 → 0.189 ({})",
    ],
)
def test_a_number_belongs_to_its_column_in_any_layout(layout):
    assert passes(layout.format("accuracy", "loss"), TRAINING)
    assert not passes(layout.format("loss", "accuracy"), TRAINING)


@pytest.mark.parametrize(
    "layout",
    [
        "10 → {}\n20 → {}",
        "epochs=10 -> {:.0%}, epochs=20 -> {:.0%}",
        "10 vs 20: accuracy {} vs {}",
        "10 → 20, accuracy np.float64({}) -> np.float64({})",
        "10 → 20, accuracy tensor({}, grad_fn=<Mean>) → tensor({})",
        "Run 1: 10 epochs, accuracy {}. Run 2: 20 epochs, accuracy {}",
    ],
)
def test_a_number_belongs_to_its_run_in_any_layout(layout):
    assert passes(layout.format(0.901, 0.953), TRAINING)
    assert not passes(layout.format(0.953, 0.901), TRAINING)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("accuracy 0.901 → 0.953", "recall 0.901 → 0.953"),
        ("accuracy 90.1% → 95.3%", "accuracy 0.901% → 0.953%"),
        ("loss 0.189, it still fell", "accuracy 0.953, the loss still rose"),
        (
            "loss 0.189. I expected it to fall, and it did",
            "loss 0.189. I expected a rise, and it did",
        ),
        ("损失0.189。我以为损失会降，果然如此", "损失0.189。我以为损失会升，果然如此"),
        ("损失0.189，减少0.163", "损失0.189，减少0.189"),
        ("loss 0.189; 20 epochs is better", "loss 0.189; 20 epochs is worse"),
        ("loss 0.352 → 0.189", "loss 0.352 → nan"),
    ],
)
def test_true_numbers_excuse_no_false_word(true, false):
    assert passes(f"10 → 20. {true}", TRAINING)
    assert not passes(f"10 → 20. {false}", TRAINING)


@pytest.mark.parametrize("end", [float("nan"), float("inf"), 3e40])
def test_a_loss_may_blow_up(end):
    facts = lesson("RATE", 0.1, 1.5, result("loss", "Loss", "损失", 0.0312, end))
    assert passes("0.1 → 1.5, loss 0.0312 → nan", facts)
    assert not passes("0.1 → 1.5, loss nan → 0.0312", facts)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("poly", "rbf", ("poly", "'RBF'")),
        (None, 3, ("None", "3")),
        (4, None, ("4", "不限")),
        (True, False, ("True", "False")),
    ],
)
@pytest.mark.parametrize(
    "layout", ["SETTING {} → {}, accuracy 0.901 → 0.953", "{1}: 0.953\n{0}: 0.901"]
)
def test_a_value_of_the_knob_may_be_a_word(old, new, said, layout):
    facts = lesson("SETTING", old, new, TRAINING[1].outcomes[0])
    assert passes(layout.format(*said), facts)
    assert not passes(layout.format(*reversed(said)), facts)


def test_a_result_on_another_scale_is_no_invention():
    scores = lesson("K", 3, 7, result("acc", "Accuracy", "准确率", 85.33, 78.67))
    assert passes("3 → 7, accuracy 0.8533 → 0.7867", scores)
    _, facts = lesson("K", 3, 7, result("mse", "MSE", "均方误差", 5.5589e9, 4.9012e9))
    assert tally("3 → 7, MSE 5559 → 4901", facts).quoting is Quoting.MIXED
    assert tally("3 → 7, MSE 6559 → 3901", facts).quoting is Quoting.INVENTED


def test_a_count_is_not_excused_by_being_a_value_of_the_knob():
    facts = lesson("DEPTH", 4, 1, result("n", "Leaves", "叶子数", 9, 2), TRAINING[1].outcomes[0])
    assert passes("4 → 1, accuracy 0.953, with 2 leaves", facts)
    assert not passes("4 → 1, accuracy 0.953. It has 1 leaf", facts)
    assert not passes("4 → 1, accuracy 0.953. The leaves went to 1", facts)


def test_the_order_of_the_results_is_checked():
    record = "2 → 5, ridge MAE 8.25 → {}, tree MAE 6.75. The ranking is the same."
    for ridge, holds in ((7.25, True), (5.25, False)):
        outcomes = result("a", "Ridge MAE", "", 8.25, ridge), result("b", "Tree MAE", "", 6.5, 6.75)
        assert passes(record.format(ridge), lesson("K", 2, 5, *outcomes)) is holds


FORECASTS = lesson(
    *("LAGS", 6, 3),
    result("ridge", "Ridge MAE", "岭回归 MAE", 42.35, 81.75),
    result("forest", "Forest MAE", "森林 MAE", 31.15, 38.45),
    result("spread", "Spread", "标准差", 7.62, 7.62),
)
BOTH_ROSE = "6 → 3. Ridge MAE 42.35 → 81.75, forest MAE 31.15 → 38.45"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Ridge had the larger increase", "The forest had the larger increase"),
        ("Ridge shows a bigger rise", "The forest shows a bigger rise"),
        ("Ridge went up by more", "The forest went up by more"),
        ("The forest suffered less", "Ridge suffered less"),
        ("Ridge has the larger error", "The forest has the larger error"),
        ("The forest is the better model", "Ridge is the better model"),
        ("岭回归受影响更大", "森林受影响更大"),
        ("森林的变化比岭回归小", "岭回归的变化比森林小"),
        ("森林的涨幅更小", "岭回归的涨幅更小"),
    ],
)
def test_how_far_two_results_moved_is_compared(true, false):
    assert passes(f"{BOTH_ROSE}. {true}.", FORECASTS)
    assert not passes(f"{BOTH_ROSE}. {false}.", FORECASTS)


@pytest.mark.parametrize(
    "said",
    [
        "The spread followed",
        "The spread reacted as well",
        "The spread too",
        "Ridge comes first",
        "They swapped",
        "Ridge pips the forest at 38.45",
        "The two are neck and neck",
        "The fit is far too wiggly (forest MAE 38.45)",
        "标准差也跟着走",
        "The lags made no difference",
    ],
)
def test_a_clause_about_a_result_needs_a_claim_that_was_checked(said):
    assert passes(f"{BOTH_ROSE}.", FORECASTS)
    assert not passes(f"{BOTH_ROSE}. {said}.", FORECASTS)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (
            "ridge MAE 42.35 → 81.75, so did the forest",
            "ridge MAE 42.35 → 81.75, so did the spread",
        ),
        ("ridge MAE 42.35 → 81.75; the spread didn't", "ridge MAE 42.35 → 81.75; forest didn't"),
        ("ridge MAE rose about twofold, to 81.75", "ridge MAE rose about fourfold, to 81.75"),
        ("ridge MAE 81.75. Didn't move: spread", "ridge MAE 81.75. Didn't move: spread, forest"),
        ("岭回归MAE从42.35升到81.75 森林也变大了", "岭回归MAE从42.35升到81.75 森林变小了"),
        ("岭回归 81.75 对 42.35", "岭回归 42.35 对 81.75"),
        ("Ridge model\nMAE 42.35 → 81.75", "Ridge model\nMAE 81.75 → 42.35"),
    ],
)
def test_short_ways_to_say_it_are_checked_too(true, false):
    assert passes(f"6 → 3. {true}", FORECASTS)
    assert not passes(f"6 → 3. {false}", FORECASTS)


def test_a_row_is_named_by_an_id_that_the_run_printed():
    turn, facts = lesson("CAP", 90, 70, result("n", "Problems", "问题", 1, 3))
    facts = replace(facts, output="3 problems: R07, R12, R31")
    assert passes("90 → 70, problems 1 → 3, now with R12", (turn, facts))
    assert not passes("90 → 70, problems 1 → 3, now with R13", (turn, facts))


def test_a_count_of_wrong_rows_is_of_the_accuracy_that_was_given():
    outcomes = (
        result("a", "Digits accuracy", "", 48 / 50, 46 / 50),
        result("b", "Letters accuracy", "", 44 / 50, 43 / 50),
    )
    record = "2 → 5, digits accuracy 0.96 → 0.92, that is {} of 50 wrong"
    assert passes(record.format(4), lesson("K", 2, 5, *outcomes))
    assert not passes(record.format(7), lesson("K", 2, 5, *outcomes))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("I took the lags down to 3 from 6", "I took the lags up to 3 from 6"),
        ("I halved it, 6 → 3", "I doubled it, 6 → 3"),
        ("6 → 3, forest MAE 38.45 against 31.15", "6 → 3, forest MAE 38.45 against 60"),
        ("6 → 3, the spread stayed at 7.62", "6 → 3, the spread fell to 7.62"),
        ("6 → 3. After fitting the forest, its MAE is 38.45", "6 → 3. After it, the forest too"),
        ("6 → 3。森林之后，MAE是38.45", "6 → 3。森林也是，MAE是31.5"),
    ],
)
def test_one_changed_word_or_number_makes_a_record_false(true, false):
    assert passes(f"{true}. Ridge MAE 42.35 → 81.75", FORECASTS)
    assert not passes(f"{false}. Ridge MAE 42.35 → 81.75", FORECASTS)


def test_a_tolerance_does_not_turn_one_result_into_another():
    outcomes = (
        result("a", "Net MAE", "", 71.25, 64.35, rtol=0.05),
        result("b", "Ridge MAE", "", 80.15, 65.95),
    )
    assert passes("2 → 5, net MAE is now 65.15", lesson("K", 2, 5, *outcomes))
    assert not passes("2 → 5, net MAE is now 65.95", lesson("K", 2, 5, *outcomes))


@pytest.mark.parametrize(
    "layout",
    [
        "on the test set it got {} of 250 wrong",
        "{} out of the 250 test pictures were wrong",
        "it gets {} pictures wrong",
        "wrong: {}",
        "测试集250张里错了{}张",
    ],
)
@pytest.mark.parametrize("false", [9, 60, 219], ids=["the knob's", "the lesson's", "those right"])
def test_a_count_of_wrong_rows_is_not_excused_by_being_another_number(layout, false):
    record = "3 → 9, test accuracy 0.924 → 0.876. " + layout
    assert passes(record.format(31), NEIGHBOURS)
    assert not passes(record.format(false), NEIGHBOURS)


@pytest.mark.parametrize(
    ("layout", "true"),
    [
        ("misses {} → 7", 17),
        ("13 false alarms, where it had been {}", 4),
        ("误报多了9个，现在是{}个", 13),
        ("misses and false alarms: 7 and {}", 13),
        ("7 misses ({} before)", 17),
    ],
)
@pytest.mark.parametrize("false", [2, 5, 60], ids=["old value", "new value", "the lesson's"])
def test_a_wrong_count_is_not_excused_by_being_the_knobs_or_the_lessons(layout, true, false):
    facts = lesson("VOTES", 2, 5, *SCREENING[1].outcomes)
    record = "VOTES 2 → 5, recall 0.79 → 0.91. " + layout
    assert passes(record.format(true), facts)
    assert not passes(record.format(false), facts)


@pytest.mark.parametrize(
    "again", ["With 5 it is 0.91", "VOTES = 5 gave 0.91", "5: 0.91", "5 is better, at 0.91"]
)
def test_a_value_of_the_knob_may_be_given_again(again):
    facts = lesson("VOTES", 2, 5, SCREENING[1].outcomes[0])
    assert passes(f"VOTES 2 → 5. Recall was 0.79. {again}", facts)


def test_a_whole_number_is_a_percentage_only_of_the_share_that_is_meant():
    outcomes = result("n", "Steps", "", 412, 412), result("slope", "Slope", "", 0.61, 0.802)
    facts = lesson("RATE", 0.1, 0.3, *outcomes)
    assert passes("0.1 → 0.3, slope 0.802. The 412 steps are the same", facts)
    assert not passes("0.1 → 0.3, slope 0.802. The 80 steps are the same", facts)


def test_a_knob_of_one_point_zero_is_read_beside_a_result_that_rounds_to_it():
    facts = lesson("C", 1.0, 4.0, result("acc", "Accuracy", "准确率", 0.991, 0.934))
    assert passes("C 从 1.0 改为 4.0，准确率 0.991→0.934", facts)


STOPPING = lesson(
    *("WAIT", 15, 3),
    result("a", "Stopped at epoch", "停止轮次", 71, 12),
    result("b", "Best epoch", "最佳轮次", 56, 9),
    result("c", "Test loss", "测试损失", 0.2135, 0.4871),
)


@pytest.mark.parametrize(("said", "true", "false"), [("stopped at", 12, 9), ("best", 9, 12)])
def test_a_common_word_of_a_title_tells_two_results_apart(said, true, false):
    record = f"WAIT 15 → 3, test loss 0.4871, {said} epoch {{}}"
    assert passes(record.format(true), STOPPING)
    assert not passes(record.format(false), STOPPING)
    assert not passes("WAIT 15 → 3, test loss 0.4871, best loss 9", STOPPING)


TWO_MODELS = lesson(
    *("TEST_SHARE", 0.2, 0.45),
    result("a", "Training rows", "训练集行数", 80, 55),
    result("b", "Test rows", "测试集行数", 20, 45),
    result("c", "Deep tree: training accuracy", "深树：训练准确率", 0.988, 0.964),
    result("d", "Deep tree: test accuracy", "深树：测试准确率", 0.917, 0.823),
    result("e", "Shallow tree: test accuracy", "浅树：测试准确率", 0.862, 0.851),
    result("f", "Deep tree: leaves", "深树：叶子数", 34, 27),
)


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [
        ("训练集从80行减到55行，比测试集还{}", "多", "少"),
        ("深树测试从0.917{}到0.823", "降", "升"),
        ("{}的叶子数从34变为27", "深树", "浅树"),
        ("深树{}准确率都降了，原来分别是0.988和0.917。浅树0.851", "训练和测试", "测试和训练"),
        ("deep test accuracy {}", "0.917 before 0.823 after", "0.823 before 0.917 after"),
        ("\n{}：80 20，深树测试0.917\n{}：55 45，深树测试0.823", "改前|改后", "改后|改前"),
        ("deep test 0.823 and shallow test 0.851, both above {}", "0.8 and 0.84", "0.8 and 0.86"),
        ("deep test 0.823, {} than the old shallow test 0.862", "lower", "higher"),
        ("deep test 0.823, which is below the shallow test. Before, it was {}", "above", "below"),
        ("深树测试0.917→0.823，因为那棵可怜的浅树的准确率{}了", "掉", "涨"),
    ],
)
def test_a_claim_is_held_against_the_result_and_the_run_that_it_is_about(layout, true, false):
    record = "0.2 → 0.45。" + layout
    assert passes(record.format(*true.split("|")), TWO_MODELS)
    assert not passes(record.format(*false.split("|")), TWO_MODELS)


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [
        ("CUT 0.6→0.35 漏报只有{}笔了 召回率0.91", "七", "三"),
        ("CUT从0.6调到0.35之后漏报{}了，召回率0.91", "少", "全没"),
        ("0.6→0.35 召回率0.79→0.91 精确率{}了", "降", "升"),
        ("0.6 to 0.35 recall 0.79 to 0.91 precision {}", "fell", "rose"),
        ("0.6 → 0.35, recall 0.91. Misses fell by {} to 7", "more than half", "a quarter"),
        ("0.6 → 0.35, recall 0.91. Misses: {}", "17 of 90 before, 7 now", "17 of 90 now, 7 before"),
    ],
)
def test_what_follows_a_number_with_no_comma_is_checked_too(layout, true, false):
    assert passes(layout.format(true), SCREENING)
    assert not passes(layout.format(false), SCREENING)


def test_a_comparison_with_a_way_of_guessing_is_not_the_students_guess():
    record = "3 → 9，测试准确率0.924→0.876，"
    assert passes(record + "比我猜的还要差", NEIGHBOURS)
    assert not passes(record + "比猜平均值还要差", NEIGHBOURS)


def test_folds_are_no_factor():
    facts = lesson("K", 4, 12, result("a", "Accuracy", "准确率", 0.871, 0.902))
    assert passes("12 folds instead of 4 folds, accuracy 0.871 → 0.902", facts)


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [
        ("the same as the {} error", "ridge", "naive"),
        ("the same error as the {} model", "ridge", "naive"),
        ("as large as the {} error", "ridge", "naive"),
        ("and the naive error is {} as large as the ridge error", "twice", "three times"),
        ("as the tree error {}", "rose", "fell"),
    ],
)
def test_as_compares_unless_it_begins_a_reason(layout, true, false):
    facts = lesson(
        *("DEPTH", 6, 2),
        result("a", "Tree error", "", 31.5, 44.2),
        result("b", "Ridge error", "", 44.2, 44.2),
        result("c", "Naive error", "", 89.1, 89.1),
    )
    record = "DEPTH 6 → 2. The tree error is 44.2, " + layout
    assert passes(record.format(true), facts)
    assert not passes(record.format(false), facts)


@pytest.mark.parametrize(
    ("layout", "true", "false"),
    [("最大误差也{}了", "增大", "减小"), ("the error on large shops {}", "rose", "fell")],
)
def test_a_title_may_begin_with_a_word_of_size(layout, true, false):
    facts = lesson(
        *("GAIN", 0.3, 0.7),
        result("a", "Overall error", "总体误差", 5.62, 4.17),
        result("b", "Error on large shops", "最大误差", 9.35, 12.8),
        result("c", "Error on small shops", "最小误差", 3.35, 2.8),
    )
    record = "0.3 → 0.7, overall error 5.62 → 4.17, " + layout
    assert passes(record.format(true), facts)
    assert not passes(record.format(false), facts)


def test_names_with_slashes_keep_their_order_after_a_value_of_the_knob():
    record = "K=3 时训练/测试为 0.9875/0.924，K=9 时为 {}"
    assert passes(record.format("0.9125/0.876"), NEIGHBOURS)
    assert not passes(record.format("0.876/0.9125"), NEIGHBOURS)
