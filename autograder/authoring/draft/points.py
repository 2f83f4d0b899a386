"""Shares a question's points among its tests as Otter does, and so that they add up exactly."""

from itertools import accumulate, pairwise

from autograder.authoring.draft.markup import Question

DEFAULT_POINTS = 10.0
"""For each check of a notebook that states no points."""


def points_of_tests(question: Question) -> list[float]:
    """What they leave of the total is for marking by hand."""
    stated = [test.points for test in question.tests]
    if isinstance(question.points, list) and len(question.points) == len(stated):
        stated = question.points
    total, fixed = question.total, sum(filter(None, stated))
    rest = max(total - fixed, 0) / max(stated.count(None), 1)
    weights = [rest if points is None else points for points in stated]
    return shares(min(total, sum(weights)) if question.is_manual else total, weights)


def shares(total: float, weights: list[float]) -> list[float]:
    weights = weights if any(weights) else [1] * len(weights)
    marks = [round(total * part / sum(weights), 4) for part in accumulate(weights)]
    return [round(high - low, 4) for low, high in pairwise([0.0, *marks])]
