import numpy as np
import pandas as pd
import pytest

from autograder.grading.saved import differs
from autograder.notebook import Cell
from autograder.runs import Output

TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=list("abc"))


@pytest.mark.parametrize(
    ("saved", "kind", "printed", "stale"),
    [
        (TABLE.to_string(max_rows=60), "html", TABLE._repr_html_(), False),
        (TABLE.a.to_string(max_rows=60), "text", repr(TABLE.a), False),
        ((TABLE + 1).to_string(max_rows=60), "html", TABLE._repr_html_(), True),
        ("0.93\n", "text", "np.float64(0.9312)", False),
        ("0.93\n", "text", "np.float64(0.5)", True),
        ("40.43\n", "stdout", "1\n", True),
        ("error: -0.25\n", "stdout", "error: 0.25\n", True),
        ("Removed in 0.24, see 1.10\nok 2.50\n", "stdout", "ok 2.5\n", False),
        ("Model(alpha=0.0001, tol=0.001)\n", "text", "Model()", False),
    ],
    ids=range(9),
)
def test_only_a_line_with_other_numbers_counts(saved, kind, printed, stale):
    assert differs(Cell(1, "code", "x", saved), (Output(kind, printed),)) == stale
