"""Runs in a student's own Python, from the pack, before anything is installed.

So it imports only the standard library, and IPython where it is in a notebook. The pack's archive
holds it as a package of another name, which is why its imports are relative.
"""

KIT_FILE = "selfcheck/autograder.pyz"
CHECK_CELL = f"""import os, runpy
if "AUTOGRADER_KERNEL" not in os.environ:
    runpy.run_path(os.path.abspath("{KIT_FILE}"), run_name="__main__")"""
"""The last cell of a released starter. It does nothing under grading."""


def is_check_cell(source: str) -> bool:
    """Whether it is that cell, with no code added."""
    comments, found, rest = source.partition(CHECK_CELL)
    lines = comments.splitlines() + rest.splitlines()
    return bool(found) and all(line.strip()[:1] in ("", "#") for line in lines)


class Problem(Exception):
    """What to tell the student: a key of the catalogue, and its arguments."""

    def __init__(self, key: str, **arguments: str) -> None:
        self.key, self.arguments = key, arguments
