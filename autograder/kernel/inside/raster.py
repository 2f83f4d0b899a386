"""A figure as a PNG of bounded size."""

import io
import math
import os
import signal
import sys
import warnings
from contextlib import suppress
from typing import IO, Any, NoReturn

from autograder.kernel.drawing import drawing_time
from autograder.kernel.inside.patching import replaced

CAN_FORK = sys.platform == "linux"
_DPI = 88
_MAX_PIXELS = 2_000_000
_MAX_SIDE_PIXELS = 4000
_BORDER_INCHES = 0.07
PNG_SIGNATURE = b"\x89PNG"


def draw(figure: Any) -> bytes | str:
    """The picture, or why there is none."""
    from matplotlib.backends.backend_agg import RendererAgg

    picture = io.BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"), replaced(figure, dpi=_DPI):
            if engine := figure.get_layout_engine():
                engine.execute(figure)
            # The figure's own renderer would hold every pixel of it, however large it is.
            box = figure.get_tightbbox(RendererAgg(1, 1, _DPI)).padded(_BORDER_INCHES)
            area = box.width * box.height
            dpi = min(_DPI, math.sqrt(_MAX_PIXELS / area), _MAX_SIDE_PIXELS / max(box.size))
            figure.savefig(
                picture,
                format="png",
                dpi=dpi,
                bbox_inches=box,
                facecolor="auto" if figure.get_facecolor()[3] == 1 else "white",
                transparent=False,
                pil_kwargs={"compress_level": 1},
            )
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return picture.getvalue()


def draw_in_fork(figure: Any) -> bytes | str:
    """The same, and leaves no trace: drawing lays a figure out, and calls the notebook's code.

    Gives an empty text once the time for drawing is used up.
    """
    if (left_s := drawing_time.allowed_s - drawing_time.spent_s) <= 0:
        return ""
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as picture:
        with os.fdopen(writing, "wb") as pipe:
            if (pid := os.fork()) == 0:
                picture.close()
                _draw_and_exit(figure, pipe, left_s)
        try:
            drawing_time.claim(drawing_time.allowed_s)
            data = picture.read()
        finally:
            picture.close()
            with suppress(ChildProcessError):  # The notebook has its children reaped unseen.
                drawing_time.spent_s += sum(os.wait4(pid, 0)[2][:2])
            drawing_time.claim(drawing_time.spent_s)
    return data if data.startswith(PNG_SIGNATURE) else data.decode(errors="replace")


def _draw_and_exit(figure: Any, pipe: IO[bytes], cpu_s: float) -> NoReturn:
    try:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, cpu_s)
        drawn = draw(figure)
        signal.setitimer(signal.ITIMER_PROF, 0)
        pipe.write(drawn if isinstance(drawn, bytes) else drawn.encode(errors="replace"))
        pipe.flush()
    finally:
        os._exit(0)
