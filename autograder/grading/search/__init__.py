"""Finds an answer that is not under the name which the rubric uses.

A survey run lists the student's values and functions. Those that could be the answer are then
judged like any other, in runs on public and on hidden data that all candidates share. What is
plausible but not proved is left to the teacher, with the place where it is.
"""

from autograder.checks.finding import Finding
from autograder.grading.observed import Observed
from autograder.grading.search.after_slips import find_after_slips
from autograder.grading.search.doubts import add_doubts
from autograder.grading.search.functions import find_functions
from autograder.grading.search.inner import find_locals
from autograder.grading.search.knobs import find_knobs
from autograder.grading.search.progress import Progress
from autograder.grading.search.unchecked import find_after_an_unchecked_slip
from autograder.grading.search.values import find_values, name_the_data


def find_answers(observed: Observed, findings: dict[str, Finding]) -> Observed:
    """The same evidence, with what was found."""
    progress = Progress(observed, findings)
    if not progress.is_worth_a_search:
        return observed
    find_locals(progress)
    name_the_data(progress)
    find_functions(progress)
    if find_knobs(progress):  # The right answers are then those for the student's own setting.
        progress.survey_again()
        name_the_data(progress)
    find_values(progress)
    find_after_slips(progress)
    find_after_an_unchecked_slip(progress)
    add_doubts(progress)
    return progress.so_far()
