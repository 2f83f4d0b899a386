"""What feedback says of a wrong value: the student's own names, and none of the teacher's code."""

import pytest

from autograder.checks.base import DEFAULT_RULE
from autograder.checks.differences import describe
from autograder.runs import Probe
from autograder.values.compare import compare


@pytest.mark.parametrize(
    ("expression", "got", "want", "said"),
    [
        ('result["mae"]', 9.0, 2.0, "`result['mae']` is 9, which is too high."),
        ("np.asarray(table, dtype=float)", [1.0], [1.0, 2.0], "`table` has shape (1,), but"),
        ("fit(rows, 4)[2]", 9.0, 2.0, "`fit(…)[2]` is 9"),
        ('{"a": a, "b": b.T @ c}', {"a": 1.0, "b": 2.0}, {"a": 3.0, "b": 2.0}, "`a` is 1"),
        ("np.abs(guess - truth).mean()", 9.0, 2.0, "works out from `guess, truth` is too high."),
        ("[(p[0], 1) for p in find(rows)]", [[1, 1]] * 3, [[1, 1]] * 2, "`find` gives too many"),
        ("np.column_stack([X, y])", [[1, 2, 3]] * 2, [[1, 2]] * 2, "from `X, y` is not right."),
    ],
)
def test_a_probe_is_told_by_the_students_names(expression, got, want, said):
    probe = Probe(expression, "rows = [1]")
    assert said in describe(compare(got, want, DEFAULT_RULE), probe, DEFAULT_RULE).text("en")
