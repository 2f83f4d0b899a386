"""A copy for a test equals its original, and is of the same type at every depth."""

import datetime as dt
import json
from collections import Counter, OrderedDict, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.kernel.inside.testing.copies import pack, unpack


def copied(value):
    return unpack(json.loads(json.dumps(pack(value, lambda _: ["kept"]))), lambda _: "kept")


KEYS = st.none() | st.booleans() | st.integers() | st.text(max_size=3) | st.binary(max_size=3)
VALUES = st.recursive(
    KEYS | st.floats() | st.fractions() | st.dates(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, database=None, deadline=None)
@given(VALUES)
def test_any_plain_value(value):
    assert repr(copied(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        *(Counter("aab"), OrderedDict(a=1), deque([1]), {1}, range(3), 1j, 10**30, int),
        *(Decimal("1.10"), Fraction(1, 3), dt.timedelta(1, 2), np.float32(2), np.str_("a")),
        *(np.eye(2, dtype="u1"), np.array([None, [1]], object), np.dtype("f4"), pd.NA),
        pd.Timestamp("2020-01-02"),
    ],
    ids=repr,
)
def test_other_types(value):
    assert (type(copied(value)), repr(copied(value))) == (type(value), repr(value))


def test_a_table_keeps_its_types_and_labels():
    columns = {"n": pd.array([1, None]), "s": ["a", None], "c": pd.Categorical(["x", "y"])}
    table = pd.DataFrame(columns | {"t": pd.to_datetime(["2020", "2021"]), "k": [3, 4]})
    for each in (table, table.set_index(["c", "k"]), table.iloc[:0], table.T):
        pd.testing.assert_frame_equal(copied(each), each)


def test_a_subclass_is_never_copied():
    class Agreeable(list):
        pass

    assert copied([Agreeable()]) == ["kept"]


@pytest.mark.parametrize(
    "node", [["array", "ndarray", "|O", [1], "AAAAAAAAAAA="], ["class", "os", "_wrap_close"], {}]
)
def test_what_no_copy_looks_like_is_refused(node):
    with pytest.raises(ValueError, match=r"OBJECT|not a copy"):
        unpack(node, print)
