import collections
import datetime as dt
import itertools
import json
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from autograder.values.codec import MAX_WIRE_CHARS, decode, encode
from autograder.values.model import Opaque

NAN = float("nan")
DAYS = pd.to_datetime(["2024-01-02 00:00", "2024-01-02 03:04", None])
DAY_TEXTS = np.array(["2024-01-02", "2024-01-02T03:04:00", None])


@pytest.mark.parametrize(
    ("live", "like"),
    [
        (np.float32(0.5), 0.5),
        (np.array(3), 3),
        (np.True_, True),
        (np.str_("a"), "a"),
        (Decimal("0.25"), 0.25),
        (Fraction(1, 4), 0.25),
        (2 + 0j, 2.0),
        ([pd.NA, pd.NaT, np.datetime64("NaT", "s"), np.ma.masked], [None] * 4),
        ([dt.date(2024, 1, 2), np.datetime64("2024-01-02"), DAYS[0]], ["2024-01-02"] * 3),
        (np.timedelta64(1, "m"), dt.timedelta(seconds=60)),
        (((1,), range(2), {"k": 0}.keys(), collections.deque([2])), [[1], [0, 1], ["k"], [2]]),
        (collections.Counter("aa"), {"a": 2}),
        ({np.int64(1): 0, ("a", 2): 0}, {1: 0, "a, 2": 0}),
        (frozenset([8, 0]), {0, 8}),
        (np.matrix([[1, 2]], dtype=np.uint8), np.array([[1, 2]])),
        (np.asfortranarray([[1, 2], [3, 4]], ">f4"), np.array([[1.0, 2], [3, 4]])),
        (sparse.csr_matrix(np.eye(2)), np.eye(2)),
        (sparse.coo_array(np.eye(2)), np.eye(2)),
        (np.array([1 + 0j]), np.array([1.0])),
        (np.array([-NAN]), np.array([NAN])),
        (np.ma.array([1, 2], mask=[0, 1]), np.array([1, NAN])),
        (np.array([np.float64(1), 2], dtype=object), np.array([1.0, 2])),
        (np.array([[1], [2, 3]], dtype=object), [[1], [2, 3]]),
        (np.array([(1, 2.0)], dtype="i4,f4"), [[1, 2.0]]),
        (pd.array([1, None]), np.array([1, NAN])),
        (pd.array([True, None]), np.array([True, None])),
        (pd.Categorical(["a", None]), np.array(["a", None])),
        (pd.Series(["a", None], dtype="string"), pd.Series(["a", NAN], dtype=object)),
        (pd.Series([1, 2], dtype="category"), pd.Series([1, 2])),
        (DAYS, DAY_TEXTS),
        (DAYS.to_numpy("datetime64[ns]"), DAY_TEXTS),
        (pd.Series(1, pd.MultiIndex.from_tuples([("a", 1)])), pd.Series(1, ["a, 1"])),
        (pd.Series(1, pd.period_range("2024-01", periods=1, freq="M")), pd.Series(1, ["2024-01"])),
    ],
)
def test_forms_of_one_value_have_one_wire(live, like):
    wire = encode(live)
    assert wire == encode(like) == encode(decode(wire))
    assert "opaque" not in wire


def test_a_table_keeps_its_labels_and_column_types():
    table = pd.DataFrame([[1, 0.5, "x", True]], index=["r"], columns=["a", "a", 3, "d"])
    frame = decode(encode(table))
    assert (frame.index, frame.columns) == (["r"], ["a", "a", 3, "d"])
    assert [column.dtype.kind for column in frame.data] == ["i", "f", "O", "b"]
    assert [column[0] for column in frame.data] == [1, 0.5, "x", True]


def test_numbers_stay_exact():
    numbers = [2**200 + 1, 0.1, float("-inf"), 5e-324]
    assert decode(encode(numbers)) == numbers
    assert decode(encode(np.array([2**64 - 1], np.uint64))).tolist() == [2**64 - 1]


def test_a_million_rows_cross():
    column = np.arange(10**6) / 7
    frame = decode(encode(pd.DataFrame({"a": column, "b": column})))
    assert np.array_equal(frame.data[1], column)
    assert frame.index[-1] == 10**6 - 1


def test_what_has_no_plain_form_is_opaque():
    class Broken(list):
        def __iter__(self):
            raise RuntimeError

    counter = itertools.count()
    seen = decode(encode([counter, Broken(), {(1, 2): 0, "1, 2": 0}, 5]))
    assert seen == [Opaque("count"), Opaque("Broken"), Opaque("dict"), 5]
    assert next(counter) == 0


def test_past_the_limits_a_value_is_too_large():
    cycle = []
    cycle.append(cycle)
    shared = [[np.zeros(10**5)] * 1000] * 1000
    huge = np.broadcast_to(0.0, (10**6, 10**6))
    for obj in [
        cycle,
        shared,
        huge,
        np.empty((10**9, 0)),
        sparse.eye(5 * 10**6),
        range(10**30),
        10**400,
    ]:
        assert decode(encode(obj)) == Opaque(type(obj).__name__, too_large=True)


@pytest.mark.parametrize(
    "wire",
    [
        "",
        "{}",
        "[" * 100 + "]" * 100,
        "[" * 100_000,
        "[" + "[]," * 3_000_000 + "0]",
        "0" + " " * MAX_WIRE_CHARS,
        "9" * 400,
        '{"array":["f",[2],"AAAAAAAAAAA="]}',
        '{"array":["f",[-1],"AAAAAAAAAAA="]}',
        '{"array":["f",[1000000000,0],""]}',
        '{"array":["O",[1],[[1]]]}',
        '{"array":["V",[0],""]}',
        '{"dict":[[[1]],[1]]}',
        '{"series":[2,{"array":["O",[1],[1]]}]}',
        '{"frame":[1000000000,0,[]]}',
    ],
    ids=lambda wire: wire[:24],
)
def test_a_bad_wire_is_a_value_error(wire):
    with pytest.raises(ValueError):
        decode(wire)


def test_encoding_imports_no_heavy_library():
    code = "import sys, autograder.values.codec as c; c.encode([{1}, len]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "torch"} & set(modules)


scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
columns = st.lists(scalars, max_size=3)
leaves = (
    scalars
    | arrays.arrays(
        st.sampled_from(["?", "u8", "i1", "f2", "f8", "U2", "c16", "M8[D]"]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=2),
    )
    | columns.map(lambda items: pd.Series(items, pd.Index(items, object), object))
    | columns.map(
        lambda items: pd.DataFrame([items], columns=pd.Index(items, object), dtype=object)
    )
    | st.sets(scalars, max_size=3)
)
values = st.recursive(
    leaves, lambda inner: st.lists(inner) | st.dictionaries(scalars, inner), max_leaves=5
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(values)
def test_decoding_loses_nothing(value):
    wire = encode(value)
    json.loads(wire)
    assert encode(decode(wire)) == wire
