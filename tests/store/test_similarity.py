import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from store.lookalikes import STARTER, disguised, lookalike_class, notebook, renamed

from autograder.results import Transcript
from autograder.similarity import GAP, fingerprint, similar_pairs


def pairs_in(students):
    return similar_pairs({student: fingerprint(work) for student, work in students.items()})


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("seed", range(3))
def test_planted_copies_are_listed_and_nothing_else(language, seed):
    students, planted = lookalike_class(100, language, seed)
    found = pairs_in(students)
    assert {pair.students for pair in found} == planted
    for pair in found:
        for student, passage in zip(pair.students, pair.passages[0], strict=True):
            assert any(passage.split(GAP)[0] in cell.own_text for cell in students[student].cells)


def test_a_group_that_copied_from_one_source_does_not_hide_itself():
    students, _ = lookalike_class(100, "zh", copies=0)
    rng = random.Random(1)
    group = {f"x{n}": disguised(students["s0007"], rng, "zh") for n in range(6)}
    listed = {student for pair in pairs_in(students | group) for student in pair.students}
    assert listed == {"s0007", *group}


def test_unusual_code_is_recognised_under_other_names():
    students, _ = lookalike_class(40, "en", copies=0)
    unusual = STARTER.replace("(", "((").replace(")", ",))").replace("for ", "async for ")
    for seed, student in enumerate(["s0001", "s0002"]):
        prose = students[student].cells[2].own_text
        students[student] = notebook(renamed(unusual, random.Random(seed)), prose)
    assert [pair.students for pair in pairs_in(students)] == [("s0001", "s0002")]


def test_two_who_renamed_the_starters_variables_are_not_alike():
    students, _ = lookalike_class(40, "en", copies=0)
    for seed, student in enumerate(["s0001", "s0002"]):
        _, code, prose = students[student].cells
        starter = renamed(STARTER, random.Random(seed))
        students[student] = notebook(code.source, prose.own_text, starter)
    assert pairs_in(students) == ()


def test_a_class_that_all_wrote_the_same_has_no_pairs():
    students, _ = lookalike_class(1, "zh", copies=0)
    assert pairs_in({f"s{n}": students["s0000"] for n in range(30)} | {"no": Transcript()}) == ()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.text(), st.text()), max_size=6))
def test_any_text_gives_scores_from_nought_to_one(works):
    students = {str(n): notebook(*work) for n, work in enumerate(works * 2)}
    assert all(0 < pair.score <= 1 for pair in pairs_in(students))
