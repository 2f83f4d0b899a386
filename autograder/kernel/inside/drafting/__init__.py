"""Experiments on a teacher's solution, from which a rubric is drafted."""
