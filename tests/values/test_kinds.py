import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from autograder.values.codec import decode, encode
from autograder.values.compare import Rule, compare, same
from autograder.values.forms import preview
from autograder.values.model import Opaque
from autograder.values.plain import drained
from autograder.values.slips import recognise

RULE = Rule(1e-4, 1e-6)
seeded = settings(derandomize=True, max_examples=25, deadline=None, database=None)


def seen(value):
    wire = encode(value)
    assert encode(decode(wire)) == wire
    assert preview(decode(wire))
    return decode(wire)


def differ(got, want, **options):
    return compare(seen(got), seen(want), Rule(1e-4, 1e-6, **options))


TABLE = pd.DataFrame({"zone": ["a", "b", "c"], "x": [1.5, None, 3.5], "y": [7, 8, 9]})


@pytest.mark.parametrize(("library", "maker"), [("polars", "DataFrame"), ("pyarrow", "table")])
def test_tables_of_other_libraries_compare_by_column_name(library, maker):
    make = getattr(pytest.importorskip(library), maker)
    table = make({"y": [7, 8, 9], "zone": ["a", "b", "c"], "x": [1.5, None, 3.5]})
    swapped = make({"x": [7, 8, 9], "zone": ["a", "b", "c"], "y": [1.5, None, 3.5]})
    assert differ(table, TABLE) is differ(TABLE, table) is differ(table["x"], TABLE.x) is None
    assert differ(table, TABLE.set_index("zone")[::-1]) is None
    assert differ(swapped, table).place == "['y'][1]"
    days = pd.date_range("2024-01-01", periods=2).date.tolist()
    assert differ(make({"d": days}), pd.DataFrame({"d": pd.to_datetime(days)})) is None


def test_keys_may_be_an_index_or_a_column_unless_shape_counts():
    means = TABLE.set_index("zone").y
    assert differ(means.reset_index()[::-1], means) is differ(means, means.reset_index()) is None
    assert differ(means.reset_index().assign(y=[9, 8, 7]), means).stage == "value"
    assert differ(means.reset_index(), means, exact_shape=True).stage == "shape"


def test_a_check_on_shape_tells_a_series_from_a_table():
    assert differ(TABLE[["y"]], TABLE.y) is None
    assert differ(TABLE[["y"]], TABLE.y, exact_shape=True).got == (3, 1)
    assert differ(TABLE.y, TABLE[["y"]], exact_shape=True).got == (3,)


def test_complex_numbers():
    spectrum = np.fft.fft([1.0, 2, 4, 9])
    assert differ(spectrum.astype("c8").tolist(), spectrum) is differ(1 + 1e-9j, 1) is None
    assert differ(spectrum.conj(), spectrum).place == "[1]"
    assert differ(spectrum.real, spectrum).stage == differ(1j, -1j).stage == "value"
    assert differ([1j, 2, -1j], {2, -1j, 1j}) is None
    assert recognise(seen(spectrum * 2), seen(spectrum), RULE) is None


def test_sparse_matrices_at_their_real_size():
    rng = np.random.default_rng(0)
    places = rng.integers(0, 50_000, (2, 3000))
    matrix = sparse.coo_array((rng.random(3000), tuple(places)), (50_000, 80_000))
    assert differ(sparse.csc_matrix(matrix, dtype="f4"), matrix) is None
    assert differ(matrix.todok(), matrix) is None
    extra = sparse.coo_array(([0.5], ([7], [79_999])), matrix.shape)
    assert differ(matrix + extra, matrix).place == "[7, 79999]"
    assert differ(matrix + extra * 1e-9, matrix) is None
    assert differ(matrix.T, matrix).stage == "shape"
    assert differ(np.eye(600), sparse.eye(600)) is differ(sparse.eye(600), np.eye(600)) is None
    assert differ("text", matrix).stage == "type"


def test_formulas_compare_by_value():
    sympy = pytest.importorskip("sympy")
    for got, want, agree in [
        ("(x + 1)**2", "x**2 + 2*x + 1", True),
        ("exp(-x)/(1 + exp(-x))**2", "1/(1 + exp(-x)) * (1 - 1/(1 + exp(-x)))", True),
        ("log(x*y)", "log(x) + log(y)", True),
        ("Matrix([[2*x, 1/2]])", "[x + x, 0.5]", True),
        ("{sqrt(2), -I, (x + 1)*x}", "{x**2 + x, 1.414214, -I}", True),
        ("Eq(f(x), 1)", "Eq(f(x), 1)", True),
        ("Eq(f(x), 1)", "Eq(f(x), 2)", False),
        ("x - y", "y - x", False),
        ("x", "Max(x, 0)", False),
        ("sqrt(x**2)", "x", False),
        ("1e-11*x", "2e-11*x", False),
        ("Derivative(x**2, x)", "2*x", False),
        ("2", "2*x", False),
    ]:
        assert (differ(sympy.sympify(got), sympy.sympify(want)) is None) == agree, got
    assert differ({sympy.Symbol("x"): sympy.pi}, {"x": np.pi}) is None


def test_only_a_fresh_iterator_is_drained():
    assert drained(lambda: (n * n for n in range(3))) == [0, 1, 4]
    assert drained(lambda: zip("a", [1], strict=True)) == [["a", 1]]
    assert drained(itertools.count) == Opaque("count", too_large=True)
    assert drained(lambda: itertools.repeat(np.zeros(10**6))) == Opaque("repeat", too_large=True)
    held = iter([1, 2])
    assert drained(lambda: iter(held)) is held
    assert list(held) == [1, 2]
    with pytest.raises(ZeroDivisionError):
        drained(lambda: (1 / n for n in (1, 0)))


def test_swapped_labels_are_not_another_order():
    def name(got, want):
        return recognise(seen(got), seen(want), RULE).name

    table = pd.DataFrame({"x": [1.25, 2.5, 4.75], "y": [7.25, 8.5, 3.75]})
    assert name(table.rename(columns={"x": "y", "y": "x"}), table) == "labels"
    assert name(table.mean().set_axis(["y", "x"]), table.mean()) == "labels"
    assert name(table[::-1].reset_index(drop=True), table) == "order"
    assert name(-table[["y", "x"]], table) == "sign"
    assert differ(table.mean().set_axis(["y", "x"]), table.mean(), any_order=True)


def test_the_hint_for_a_factor_holds_no_number():
    slip = recognise(8 * 1.2345, 1.2345, RULE)
    assert "8" in repr(slip.message)
    assert "8" not in repr(slip.hint)


@pytest.mark.parametrize("form", [pd.Series, dict, lambda s: s.to_frame().assign(other=1)])
def test_a_sorted_answer_can_be_held_to_its_order(form):
    counts = pd.Series([9, 5, 5, 1], list("cabd"))
    assert differ(form(counts.sort_index()), form(counts)) is None
    assert differ(form(counts[list("cbad")]), form(counts), in_order=True) is None
    for got, want in [(counts.sort_index(), counts), (counts, counts.sort_index())]:
        assert differ(form(got), form(want), in_order=True)
        assert differ([form(want), form(got)], [form(want), form(want)], in_order=True)
        rule = Rule(0, 0, in_order=True)
        assert recognise(seen(form(got)), seen(form(want)), rule).name == "order"


def test_groups_may_be_renumbered():
    assert differ([2, 2, 0, 1], np.array([0, 0, 1, 2]), any_numbering=True) is None
    assert differ(list("bbac"), pd.Series([0, 0, 1, 2]), any_numbering=True) is None
    assert differ([2, 2, 0, 0], [0, 0, 1, 2], any_numbering=True)
    assert differ([2, 3, 0, 1], [0, 0, 1, 2], any_numbering=True)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_components_may_be_flipped(form):
    scores = np.random.default_rng(0).normal(size=(6, 2))
    flipped = scores * [1, -1]
    assert differ(form(flipped), form(scores))
    for got, want in [(flipped, scores), (flipped.T, scores.T), (-scores[:, 0], scores[:, 0])]:
        assert differ(form(got), form(want), any_sign=True) is None
    assert differ(form(abs(scores)), form(scores), any_sign=True)
    assert differ(form(scores * np.sign(scores[:, :1])), form(scores), any_sign=True)


@seeded
@given(st.integers(0, 10**6), st.sampled_from([2, 50, 10**9]), st.integers(1, 4), st.booleans())
def test_many_rows_pair_up_in_any_order_despite_noise(seed, levels, width, with_text):
    rng = np.random.default_rng(seed)
    want = pd.DataFrame(1 + rng.integers(0, levels, (1500, width)) / levels)
    want[want > 1.95] = np.nan
    got = want * rng.uniform(1 - 1e-5, 1 + 1e-5, want.shape)
    if with_text:
        got[width] = want[width] = rng.choice(["a", "b", None], len(want))
    got = got.sample(frac=1, random_state=seed)
    rule = Rule(1e-4, 1e-6, any_order=True)
    assert same(seen(got), seen(want), rule)
    assert same(seen(got.to_numpy().tolist()), seen(want), rule)
    got.iloc[5, 0] = 3.0
    assert differ(got, want, any_order=True).stage in ("stray", "value")
    assert differ(got[1:], want, any_order=True).stage == "shape"


@pytest.mark.parametrize(
    "items",
    [[0.5, float("inf")], [1, -129], [2**40, 0], [2**63, -1], [2**70, 1], ["a", None], [1, 1.0]],
)
def test_long_values_cross_unchanged(items):
    long = items * 600
    assert repr(seen(long)) == repr(long)
    assert seen(pd.Series(long, dtype=object)).values.tolist() == long


@pytest.mark.parametrize(
    "wire",
    [
        '{"complex":[1,"a"]}',
        '{"formula":["x",{"array":["O",[1],[1]]}]}',
        '{"array":["T",[1],[["a"],{"array":["i1",[1],"BQ=="]}]]}',
        '{"sparse":[[2,2],{"array":["i1",[1],"BQ=="]},{"array":["i1",[1],"BQ=="]}]}',
        '{"sparse":[[9,9],{"array":["i1",[2],"BQU="]},{"array":["i1",[2],"BQU="]}]}',
    ],
)
def test_a_bad_wire_is_a_value_error(wire):
    with pytest.raises(ValueError):
        decode(wire)
