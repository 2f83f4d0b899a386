import inspect
import shlex
import statistics
import textwrap

import pytest
from render.samples import transcript
from store.lookalikes import lookalike_class

from autograder.similarity import fingerprint, similar_pairs

PARTS = [inspect.getsource(f) for f in (statistics.mode, shlex.split, textwrap.indent)]


def alike(first, second):
    students, _ = lookalike_class(20, "en", copies=0)
    for student, sources in {"s0001": first, "s0002": second}.items():
        students[student] = transcript(
            *({"kind": "code", "source": source, "own_text": source} for source in sources)
        )
    (pair,) = similar_pairs({student: fingerprint(work) for student, work in students.items()})
    return pair


@pytest.mark.parametrize("split", [0, 1])
def test_a_cell_that_was_copied_into_three_shows_all_three(split):
    whole = ["".join(PARTS)]
    pair = alike(whole, PARTS) if split else alike(PARTS, whole)
    assert sorted(sides[split].cell for sides in pair.places) == [1, 2, 3]


def test_a_passage_that_was_cut_short_says_so():
    long = ["".join(PARTS) + inspect.getsource(textwrap.dedent)]
    assert all(side.endswith("⋯") for side in alike(long, long).passages[0])
