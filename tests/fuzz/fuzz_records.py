"""Fuzzes the reading of what students type. Needs `pip install atheris`.

python tests/fuzz/fuzz_records.py -max_total_time=600
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["autograder"]):
    from autograder.checks.experiment.facts import Facts, Outcome
    from autograder.checks.experiment.knobs import Turn
    from autograder.checks.experiment.quotes import tally
    from autograder.checks.experiment.recorded import judge_values
    from autograder.notebook import Cell, Notebook
    from autograder.records.form import read_form
    from autograder.records.numerals import MAX_NUMERALS, numerals_in
    from autograder.records.prediction import comments_beside, describes_outcome, stance_of
    from autograder.records.text import length_of
    from autograder.runs import Observation
    from autograder.tables import Knob, Quantity, Slot
    from autograder.values.codec import encode

SLOTS = (Slot(labels=("改前预测", "My prediction")), Slot(labels=("运行证据", "Evidence")))
STARTER = Notebook((Cell(1, "markdown", "- 改前预测：【填写】\n- 运行证据：【旧值/新值】"),))
OLD, NEW, BEFORE, AFTER = (Observation(1, encode(n)) for n in (1800.0, 900, 103.27, 48.6))
TURN = Turn(Knob(probe="JUMP"), OLD, NEW)
FACTS = Facts([Outcome(Quantity(probe="mae"), BEFORE, AFTER)], TURN.setting, [28], lambda: [5.25])
SEEDS = [
    "- **改前预测**：【我认为会变小】\n- 运行证据：第9个单元，从１，８００改为900，103.27→48.6",
    "| My prediction | Evidence |\n|-|-|\n| it falls | 1.8k to 9×10², about 2.1x, 53%, 3/5 |",
    "### 运行证据\n\n> 2026-10-01 从一千八改成九百 <b>1e-3</b> 0,5 万",
    "Notes\0JUMP = 900  # I expect less\n'''My prediction: less\nEvidence: 1'''",
]


def check(data):
    text = data.decode(errors="replace")
    kinds = ("markdown", "code") * len(text)
    cells = (Cell(n, *cell) for n, cell in enumerate(zip(kinds, text.split("\0"), strict=False)))
    notebook = Notebook(tuple(cells))
    for answer in read_form(notebook, STARTER, SLOTS).answers.values():
        assert len(answer.text) <= 2 * len(text)
    list(comments_beside(frozenset(["JUMP"]), notebook, STARTER))
    numerals = numerals_in(text)
    assert len(numerals) <= 6 * MAX_NUMERALS
    assert all(numeral.value >= 0 and numeral.digits >= 0 for numeral in numerals)
    length = length_of(text)
    assert length.least <= length.most <= len(text)
    stance_of(text)
    describes_outcome(text)
    judge_values(TURN, text)
    tally(text, FACTS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(seed.encode())
        atheris.Setup([*sys.argv, "-timeout=20", "-rss_limit_mb=1024", corpus], check)
        atheris.Fuzz()
