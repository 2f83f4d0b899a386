"""The CPU time for a run's pictures.

No cell is charged with it, or a limit could strike only where a run is shown. The kernel claims
the time, and the grader grants no more than `DRAWING_CPU_S`.
"""

from collections.abc import Callable
from dataclasses import dataclass

DRAWING_CPU_S = 20.0


@dataclass
class DrawingTime:
    allowed_s: float = DRAWING_CPU_S
    spent_s: float = 0.0
    claim: Callable[[float], None] = lambda total_s: None
    """Tells the grader how much to leave out of the kernel's CPU time."""


drawing_time = DrawingTime()
