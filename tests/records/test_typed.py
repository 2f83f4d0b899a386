"""Records as students type them, held against known results. No kernel is needed."""

import math
import random
import re
import tomllib
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from records.small import seen

from autograder.checks.experiment.facts import Facts, Outcome, Setting
from autograder.checks.experiment.knobs import Turn
from autograder.checks.experiment.quotes import Quoting, tally
from autograder.checks.experiment.recorded import judge_values
from autograder.checks.written import slots_of
from autograder.notebook import Cell, Notebook
from autograder.records import words
from autograder.records.form import read_form
from autograder.records.numerals import MAX_NUMERALS, numerals_in
from autograder.records.prediction import Stance, describes_outcome, stance_of
from autograder.rubric.assignment import load_assignment
from autograder.tables import Quantity

TYPED = tomllib.loads(Path(__file__).with_name("typed.toml").read_text("utf-8"))
LESSON = load_assignment(Path(__file__).parents[2] / "assignments/fitness-outlier")
STATUS = {"right": "passed", "wrong": "failed", "unclear": "review"}
DOUBTED = (Quoting.CONTRADICTED, Quoting.MIXED, Quoting.UNCHECKED)
EXPERIMENT = LESSON.rubric.experiment
STARTER = "\n".join(cell.source for cell in LESSON.starter.cells)
POLLUTED = {  # Test MAE, sample prediction and coefficients, by the outlier's value.
    180: (4.903075, 216.445863, [-140.103806, 2.338613, -0.878460]),
    300: (4.113900, 228.033717, [-255.967487, 3.396096, -1.838593]),
    900: (38.561532, 285.972986, [-835.285892, 8.683511, -6.639259]),
    1800: (90.635494, 372.881890, [-1704.263501, 16.614633, -13.840257]),
    3600: (194.783417, 546.699698, [-3442.218717, 32.476878, -28.242254]),
}
JUMP_ON_LINE = {27: 236, 28: 228, 29: 227, 35: 229}
OTHER_NUMBERS = [*range(11), 28, 29, 36, 50, 60, 120, 175, 350, 1800, *JUMP_ON_LINE.values()]

PRINTED = [number for number in OTHER_NUMBERS if number != 60]


def results(outlier=1800, limit=350):
    flagged = [line for line, jump in (JUMP_ON_LINE | {38: outlier}).items() if jump > limit]
    in_file = [line for line in flagged if line in JUMP_ON_LINE]
    return [*POLLUTED[outlier], flagged, 3.242199, 220.341454, in_file]


@cache
def experiment(ran):
    value = int(ran[1:])
    if ran[0] == "A":
        knob, ends, after = LESSON.rubric.knobs[0], (1800, value), results(outlier=value)
    else:
        knob, ends, after = LESSON.rubric.knobs[1], ([50, 350], [50, value]), results(limit=value)
    turn = Turn(knob, *map(seen, ends))
    outcomes = list(map(Outcome, EXPERIMENT.results, map(seen, results()), map(seen, after)))
    mae, flagged = after[0], after[3]
    asserts = [(False, 38 not in flagged), (False, mae < 32.42)]
    return turn, Facts(outcomes, turn.setting, OTHER_NUMBERS, lambda: PRINTED, STARTER, (), asserts)


def verdicts(record, ran="A900"):
    turn, facts = experiment(ran)
    found = tally(record, facts)
    status = "failed" if found.quoting is Quoting.INVENTED else "review"
    if found.quoting is Quoting.REAL and (
        found.quoted or found.has_real or describes_outcome(record)
    ):
        status = "passed"
    values = judge_values(turn, record, "", facts.outcomes).cause
    return f"{STATUS[values]} {status}"


def read(markdown):
    notebook = Notebook((Cell(1, "markdown", markdown),))
    form = read_form(notebook, LESSON.starter, slots_of(LESSON.lesson))
    return form.text(EXPERIMENT.prediction), form.text(EXPERIMENT.evidence)


def filled(prediction="会变小", evidence="无"):
    return read(
        f"- 改前预测：{prediction}\n- 实际变更与运行证据：{evidence}\n- 我的最终判断：对，77"
    )


@pytest.mark.parametrize("row", TYPED["record"])
def test_record(row):
    record = filled(evidence=row["text"])[1]
    assert verdicts(record, row.get("ran", "A900")) == row["want"], row["text"]


@pytest.mark.parametrize("row", TYPED["prediction"])
def test_prediction(row):
    want = {"passed": Stance.PREDICTS, "failed": Stance.NOTHING}
    assert stance_of(filled(prediction=row["text"])[0]) is want[row["want"]], row["text"]


@pytest.mark.parametrize("markdown", TYPED["layouts"], ids=range(len(TYPED["layouts"])))
def test_layout(markdown):
    prediction, record = read(markdown)
    assert "误差会变小" in prediction or "it will fall" in prediction
    assert "1800" not in prediction
    assert verdicts(record) == "passed passed"


def typed(rng, mae_before, mae_after):
    """A record of A900 in a random style, amid numbers that are no results."""
    link = rng.choice(["{}→{}", "{} -> {}", "从{}改为{}", "由{}变成{}", "from {} to {}", "{} / {}"])
    unit, places = rng.choice(["", "cm", " cm", "厘米"]), rng.randint(1, 5)
    old = rng.choice(["1800", "1,800", "1800.0", "**1800**", "`1800`"])
    parts = [
        "OUTLIER_JUMP_CM " + link.format(old + unit, "900" + unit),
        "MAE " + link.format(*(f"{mae:.{places}f}{unit}" for mae in (mae_before, mae_after))),
        rng.choice(["2026-10-12", "10月12日", "12 Oct 2026", "14:05", "2026/3/7"]),
        rng.choice(["第14个单元", "cell 14", "In [23]", "单元格12", "section 6"]),
    ]
    rng.shuffle(parts)
    text = rng.choice(["，", "; ", "\n  - ", "。"]).join(parts)
    wide = {code: code + 0xFEE0 for code in b"0123456789:."}
    return text.translate(wide) if rng.random() < 0.3 else text


def test_true_numbers_pass_in_any_style():
    rng = random.Random(1)
    for _ in range(300):
        text = typed(rng, POLLUTED[1800][0], POLLUTED[900][0])
        assert verdicts(text) == "passed passed", text


def test_a_made_up_result_never_passes():
    rng = random.Random(2)
    for _ in range(300):
        made_up = POLLUTED[900][0] + rng.choice([-1, 1]) * rng.uniform(0.3, 30)
        text = typed(rng, rng.choice([POLLUTED[1800][0], rng.uniform(60, 89)]), made_up)
        assert not verdicts(text).endswith("passed"), text


def test_a_number_is_stated_by_each_rounding_of_it_and_no_other():
    rng = random.Random(3)
    for _ in range(500):
        number, places = rng.uniform(2, 5000), rng.randint(0, 2)
        (numeral,) = numerals_in(f"is {number:{rng.choice(['', ','])}.{places}f} now")
        assert numeral.states(number)
        assert not numeral.states(number + 2.1 * 10**-places)
        assert not numeral.states(number - 2.1 * 10**-places)


def test_a_flood_of_numbers_is_cut_short_and_earns_nothing():
    flood = "1800→900, " + "; ".join(f"{n / 100:.2f}" for n in range(3800, 10_000))
    assert len(numerals_in(flood)) == MAX_NUMERALS
    assert verdicts(flood) == "passed review"


@pytest.mark.parametrize(("text", "want"), [("depth 3/1", [3, 1]), ("accuracy 3/4", [0.75])])
def test_a_slash_makes_a_pair_or_a_fraction(text, want):
    assert [numeral.value for numeral in numerals_in(text, lambda _: True)] == want


@pytest.mark.parametrize(
    ("rtol", "quoted", "want"),
    [(0, 91.0, Quoting.MIXED), (0.05, 91.0, Quoting.REAL), (0.05, 85.0, Quoting.MIXED)],
)
def test_a_result_may_have_a_tolerance(rtol, quoted, want):
    outcome = Outcome(Quantity(probe="mae", rtol=rtol), seen(64.2), seen(92.1))
    assert (
        tally(f"7 → 3, MAE 63.4 → {quoted}", Facts([outcome], Setting([7, 3], [(7, 3)]))).quoting
        is want
    )


@pytest.mark.parametrize(
    "answer",
    [
        "The result bears out my prediction: the error fell.",
        "I was wrong. My prediction: no change. It fell.",
        "I was wrong.\nMy prediction: no change.\nIt fell. Change and evidence: see above.",
        "猜错了。改前预测：不变。实际下降了。",
    ],
)
@pytest.mark.parametrize("slot", ["trace-judgement", "conclusion"])
def test_an_answer_that_mentions_another_label_stays_whole(answer, slot):
    check = next(check for check in LESSON.rubric.checks if check.id == slot)
    texts = {EXPERIMENT.prediction: "it falls", EXPERIMENT.evidence: "1800 → 900", check: answer}
    cells = LESSON.starter.cells
    for place, text in texts.items():
        blank = re.compile(rf"({place.labels[0]} .*?)【.*?】")
        cells = [replace(cell, source=blank.sub(rf"\g<1>{text}", cell.source)) for cell in cells]
    form = read_form(Notebook(tuple(cells)), LESSON.starter, slots_of(LESSON.lesson))
    assert {place: form.text(place) for place in texts} == texts


def test_a_label_within_a_sentence_is_none_even_where_its_slot_is_absent():
    assert read("Change and evidence: it matches my prediction: lower") == (
        "",
        "it matches my prediction: lower",
    )


def test_a_swapped_pair_never_passes():
    rng = random.Random(4)
    for _ in range(300):
        text = typed(rng, POLLUTED[900][0], POLLUTED[1800][0])
        assert not verdicts(text).endswith("passed"), text


@pytest.mark.parametrize(
    ("text", "want"),
    [
        ("测试准确率从61.1%变成69.4%，72个里错了22个", Quoting.REAL),
        ("test accuracy 69.4%, 50 of 72 right, up from 61.1%", Quoting.REAL),
        ("test accuracy 0.611 → 0.694; the error rate fell from 38.9% to 30.6%", Quoting.REAL),
        ("测试准确率从61.1%变成69.4%，72个里错了50个", Quoting.MIXED),
        ("测试准确率从61.1%变成69.4%，72个里错了17个", Quoting.MIXED),
        ("training accuracy 61.1% → 69.4%", Quoting.CONTRADICTED),
    ],
)
def test_a_count_must_make_the_percentage_beside_it(text, want):
    title = {"en": "Test accuracy", "zh": "测试准确率"}
    test = Outcome(Quantity(probe="a", title=title), seen(33 / 54), seen(50 / 72))
    train = Outcome(Quantity(probe="b", title="Training accuracy"), seen(0.9), seen(0.95))
    assert (
        tally(f"0.3 → 0.4, {text}", Facts([test, train], Setting([0.3, 0.4], [(0.3, 0.4)]))).quoting
        is want
    )


@pytest.mark.parametrize(
    ("claim", "want"),
    [
        ("the validation loss went up", Quoting.REAL),
        ("the validation loss went down", Quoting.CONTRADICTED),
        ("10 times as much", Quoting.MIXED),
    ],
)
def test_a_claim_is_held_against_the_result_that_it_names(claim, want):
    moves = {"Test MAE": (63.4, 56.6), "Lowest validation loss": (0.2, 0.3), "Steps": (640, 570)}
    outcomes = [Outcome(Quantity(probe="x", title=t), *map(seen, m)) for t, m in moves.items()]
    facts = Facts(outcomes, Setting([32, 64], [(32, 64)]), constants=[10])
    assert tally(f"32 → 64, MAE 63.4 → 56.6, {claim}", facts).quoting is want


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("the tree's MAE climbed from 63.4 to 92.1", "the tree's MAE dwindled from 63.4 to 92.1"),
        ("误差由63.4升至92.1", "误差由63.4锐挫至92.1"),
        ("the tree's MAE is 92.1", "the straight line's MAE is 92.1"),
        ("MAE 63.4 → 92.1; the ridge MAE rose", "MAE 63.4 → 92.1; the ridge MAE tumbled"),
        ("ridge MAE 84.7 → 88.2, about the same", "tree MAE 63.4 → 92.1, about the same"),
        ("MAE 84.7→88.2，几乎没变", "MAE 63.4→92.1，几乎没变"),
        ("MAE 63.4 → 92.1, and it was faster", "MAE 63.4 → 92.1, and it was slower"),
        ("MAE 63.4 → 92.1, so it is less accurate", "MAE 63.4 → 92.1, so it is more exact"),
        ("MAE 92.1; the steps got smaller too", "MAE 92.1; the steps got bigger too"),
        ("the tree's MAE is 92.1", "the number of steps is 92.1"),
        ("steps 300 → 100, 3 times fewer", "MAE 63.4 → 92.1, 3 times as much"),
    ],
)
def test_a_claim_passes_only_if_it_is_understood_and_true(true, false):
    moves = {"Tree MAE": (63.4, 92.1), "Ridge MAE": (84.7, 88.2), "Steps": (300, 100)}
    outcomes = [Outcome(Quantity(probe="x", title=t), *map(seen, m)) for t, m in moves.items()]
    facts = Facts(outcomes, Setting([7, 3], [(7, 3)]))
    assert tally(f"7 → 3, {true}", facts).quoting is Quoting.REAL
    assert tally(f"7 → 3, {false}", facts).quoting in DOUBTED


def test_a_title_inside_a_longer_one_names_its_own_result():
    moves = {"Final cost": (47.9, 47.89999), "Steps to reach the final cost": (491, 97)}
    outcomes = [Outcome(Quantity(probe="x", title=t), *map(seen, m)) for t, m in moves.items()]
    facts = Facts(outcomes, Setting([7, 3], [(7, 3)]))
    record = "7 → 3, steps 491 → 97, and the cost "
    assert tally(record + "did not change", facts).quoting is Quoting.REAL
    assert tally(record + "fell", facts).quoting is Quoting.CONTRADICTED


@pytest.mark.parametrize(
    ("name", "want"), [("ridge", Quoting.REAL), ("naive", Quoting.CONTRADICTED)]
)
def test_a_result_goes_by_its_variables_name_too(name, want):
    naive = Outcome(Quantity(probe="naive_mae", title="MAE of a copy"), seen(164.4), seen(168.5))
    ridge = Outcome(Quantity(probe="ridge_mae", title="MAE of a line"), seen(84.7), seen(157.2))
    facts = Facts([naive, ridge], Setting([7, 3], [(7, 3)]))
    assert tally(f"7 → 3, the {name} MAE went from 84.7 to 157.2", facts).quoting is want


@pytest.mark.parametrize(
    ("names", "want"), [("Ridge and tree", Quoting.REAL), ("Tree and ridge", Quoting.CONTRADICTED)]
)
def test_results_listed_respectively_follow_their_names(names, want):
    ridge = Outcome(Quantity(probe="ridge_mae"), seen(84.7), seen(157.2))
    tree = Outcome(Quantity(probe="tree_mae"), seen(63.4), seen(92.1))
    facts = Facts([ridge, tree], Setting([7, 3], [(7, 3)]))
    record = f"7 → 3. {names} gave 157.2 and 92.1 respectively."
    assert tally(record, facts).quoting is want


@pytest.mark.parametrize(
    ("claim", "want"),
    [
        ("the ridge model got worse too", Quoting.REAL),
        ("the tree got worse more", Quoting.REAL),
        ("the ridge model got worse more", Quoting.CONTRADICTED),
        ("the shrunken fit is now the best", Quoting.REAL),
        ("the tree is still the best", Quoting.CONTRADICTED),
        ("only the tree got worse", Quoting.CONTRADICTED),
        ("the tree wobbled", Quoting.UNCHECKED),
    ],
)
def test_results_are_compared_under_any_of_their_names(claim, want):
    tree = Outcome(Quantity(probe="x", title="Tree MAE"), seen(63.4), seen(92.1))
    names = {"title": "Ridge MAE", "also": ["shrunken fit"]}
    ridge = Outcome(Quantity(probe="y", **names), seen(84.7), seen(88.2))
    facts = Facts([tree, ridge], Setting([7, 3], [(7, 3)]))
    record = f"7 → 3, tree MAE 63.4 → 92.1, ridge MAE 84.7 → 88.2; {claim}"
    assert tally(record, facts).quoting is want


def test_one_exact_number_switches_the_tolerance_off():
    outcome = Outcome(Quantity(probe="mae", rtol=0.05), seen(63.4), seen(61.6))
    facts = Facts([outcome], Setting([7, 3], [(7, 3)]))
    assert tally("7 → 3, MAE 63.4 → 61.6", facts).quoting is Quoting.REAL
    assert tally("7 → 3, MAE 61.6 → 63.4", facts).quoting in DOUBTED
    assert tally("7 → 3, MAE 63.4 → 60.1", facts).quoting in DOUBTED


def test_a_claim_beyond_the_end_of_reading_is_not_passed_over():
    record = "1800 → 900, MAE 90.64 → 38.56." + " I reran it." * 1000 + " The MAE rose."
    assert verdicts(record) == "passed review"


def test_no_word_has_two_meanings():
    tables = tomllib.loads(Path(words.__file__).with_suffix(".toml").read_text("utf-8"))
    phrases = Counter(p for table in tables.values() for v in table.values() for p in v.split(", "))
    assert [phrase for phrase, count in phrases.items() if count > 1] == []


def test_any_jumble_of_records_gets_a_verdict():
    rng = random.Random(5)
    texts = [row["text"] for row in TYPED["record"]]
    turn, facts = experiment("A300")
    arrays = (np.array([0.5, math.nan, -math.inf]), np.array([1.0, 0, 2]))
    accuracy = Outcome(Quantity(probe="accuracy"), *map(seen, arrays))
    facts = replace(facts, outcomes=[*facts.outcomes, accuracy])
    for _ in range(400):
        pieces = (text[(at := rng.randrange(len(text))) : at + 25] for text in rng.sample(texts, 5))
        text = "".join(pieces)
        assert tally(text, facts).quoting in Quoting
        assert judge_values(turn, text, "", facts.outcomes).reasons


def test_true_changes_pass_although_results_share_a_number():
    rng, knob = random.Random(3), experiment("A900")[0].setting
    for _ in range(100):
        ends = [(rng.randint(21, 24), rng.randint(21, 24)) for _ in range(3)] + [(71.5, 38.25)]
        quantities = (Quantity(probe=name) for name in ("apples", "pears", "plums", "error"))
        outcomes = [
            Outcome(q, seen(a), seen(b)) for q, (a, b) in zip(quantities, ends, strict=True)
        ]
        record = "1800 → 900. " + ", ".join(f"from {old} to {new}" for old, new in ends)
        facts = Facts(outcomes, knob, [], list, STARTER, (), [])
        assert tally(record, facts).quoting is Quoting.REAL, record
