"""A figure as a PNG of bounded size."""

import io
import math
import os
import sys
import warnings
from contextlib import suppress
from typing import Any

from autograder.kernel.inside.patching import replaced

CAN_FORK = sys.platform == "linux"
_DPI = 88
_MAX_PIXELS = 2_000_000
_MAX_SIDE_PIXELS = 4000
_BORDER_INCHES = 0.07
_PNG_SIGNATURE = b"\x89PNG"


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
    """The same, and leaves no trace: drawing lays a figure out, and calls the notebook's code."""
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            os.close(reading)
            drawn = draw(figure)
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(drawn if isinstance(drawn, bytes) else drawn.encode(errors="replace"))
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as pipe:
            data = pipe.read()
    finally:
        with suppress(ChildProcessError):
            os.waitpid(pid, 0)
    return data if data.startswith(_PNG_SIGNATURE) else data.decode(errors="replace")
