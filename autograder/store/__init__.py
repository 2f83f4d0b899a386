"""The output folder: automatic results, the teacher's marks, and the files made from both.

Grading and marking never write to the same file. A finished grading leaves a snapshot; marks go to
a database of their own; every file that people read is derived from those two, by whichever
process holds the writing lock.
"""

from autograder.store.folder import OutputFolder
from autograder.store.publish import current_results, deadline_for

__all__ = ["OutputFolder", "current_results", "deadline_for"]
