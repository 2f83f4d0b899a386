"""Cells found, read and written in bulk are those that plain Python gives one by one."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.datafiles import Table, blocks
from autograder.datafiles.blocks import Spans
from autograder.datafiles.columns import as_text, numbers_in
from autograder.datafiles.digits import read_numbers, written_numbers

seeded = settings(derandomize=True, max_examples=200, deadline=None)
SPELLINGS = st.text("012.,-+e \n", max_size=5) | st.from_regex(r"-?[0-9]{1,9}\.[0-9]{0,9}\Z")


def plus_one(_, column):
    return column + 1


@seeded
@given(st.lists(SPELLINGS | st.floats().map(repr), max_size=6))
def test_cells_are_read_as_each_alone_is(cells):
    cells = ["1", *(cell.encode("ascii", "replace").decode() for cell in cells)]
    assert np.array_equal(read_numbers(Spans.of(cells)), numbers_in(cells), equal_nan=True)


@seeded
@given(st.lists(st.floats(-1e17, 1e17) | st.floats(-9, 9), max_size=5), st.integers(0, 7))
def test_numbers_are_written_as_each_alone_is(numbers, decimals):
    rounded = np.round(np.array(numbers, float), decimals) + 0.0
    expected = [as_text(number, decimals) for number in rounded.tolist()]
    assert written_numbers(rounded, decimals, ".").texts() == expected


@seeded
@given(
    st.lists(st.text('a,;" \r\n', max_size=5), min_size=3, max_size=9),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(12, 60),
)
def test_only_the_numbers_change_wherever_a_block_ends(notes, quoting, ending, block_bytes):
    def saved(shift):
        rows = [[at + shift, note, -at * 2.5 + shift] for at, note in enumerate(notes)]
        lines = []
        for row in [["x", "note", "y"], *rows]:
            csv.writer(line := io.StringIO(), quoting=quoting).writerow(row)
            lines.append(line.getvalue().removesuffix("\r\n"))
        return ending.join(lines)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "_BLOCK_BYTES", block_bytes)
        new = Table(saved(0.5).encode(), ",").rewritten(plus_one, ()).decode()
    got, expected = (list(csv.reader(io.StringIO(text, newline=""))) for text in (new, saved(1.5)))
    assert got == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('size,cost\n12" pan,1.5\n9" pan,4.5\n', 'size,cost\n12" pan,2.5\n9" pan,5.5\n'),
        ('a,b\r\n"x",1.5\nshort\n\n"y",4.5', 'a,b\r\n"x",2.5\nshort\n\n"y",5.5'),
        ('a,b\nx,"1,5"\ny,9\n', 'a,b\nx,"2,5"\ny,"10,0"\n'),
        ("a;b\nx;-1,25\ny;9\n", "a;b\nx;-0,25\ny;10,00\n"),
        ("  1.5   20 \n  4.5   90.0\n", "  2.5   21 \n  5.5   91.0\n"),
    ],
)
def test_all_else_keeps_its_bytes(old, new):
    assert Table(old.encode()).rewritten(plus_one, ()).decode() == new


@pytest.mark.parametrize("data", [b"", b"\n", b"  \n \n", b'"', b"a,b\n", b"\xef\xbb\xbf"])
def test_a_file_with_no_numbers_is_left_alone(data):
    assert Table(data).rewritten(plus_one, ()) is None
