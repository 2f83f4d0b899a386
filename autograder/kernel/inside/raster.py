"""A figure as a PNG, in one pass.

Jupyter draws twice, first to find the edges. This draws once on a sheet with wide margins and crops
the pixels, and draws again only if something ran off that sheet.
"""

import copy
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.kernel.inside.patching import replaced

_DPI = 88
_MAX_PIXELS = 2_000_000
_MAX_SIDE_PIXELS = 4000
_MARGINS_INCHES = (0.8, 1.0, 1.8, 0.5)
"""Left, bottom, right, top."""
_BORDER_PIXELS = 6
_EDGE_PIXELS = 16
"""Wider than a space, or a title could cross the edge unnoticed."""
_TICK_PARTS = ("tick1line", "tick2line", "gridline", "label1", "label2")


def draw(figure: Any) -> bytes:
    from matplotlib.transforms import Bbox
    from PIL import Image

    with warnings.catch_warnings(action="ignore"):
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        width, height = figure.get_size_inches()
        left, bottom, right, top = _MARGINS_INCHES
        pixels = _render(figure, Bbox.from_extents(-left, -bottom, width + right, height + top))
        rows, columns = _inked(pixels)
        if any(ink[:_EDGE_PIXELS].any() or ink[-_EDGE_PIXELS:].any() for ink in (rows, columns)):
            pixels = _render(figure, figure.get_tightbbox().padded(0.1))
            rows, columns = _inked(pixels)
    cropped = np.ascontiguousarray(pixels[_span(rows), _span(columns)])
    image = Image.frombuffer("RGBX", cropped.shape[::-1], cropped, "raw", "RGBX", 0, 1)
    buffer = io.BytesIO()
    image.convert("RGB").save(buffer, "png", compress_level=1)
    return buffer.getvalue()


def _render(figure: Any, sheet: Any) -> Any:
    """One 32-bit number for each pixel."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    dpi = min(
        _DPI,
        math.sqrt(_MAX_PIXELS / (sheet.width * sheet.height)),
        _MAX_SIDE_PIXELS / max(sheet.size),
    )
    opaque = figure.get_facecolor()[3] == 1
    # Given a layout engine, even one that has done its work, matplotlib draws a trial pass.
    with replaced(figure, _layout_engine=None, canvas=figure.canvas), _shortcuts(figure):
        canvas: Any = FigureCanvasAgg(figure)
        canvas.print_figure(
            _Discard(), dpi, "auto" if opaque else "white", "none", format="raw", bbox_inches=sheet
        )
    return np.asarray(canvas.buffer_rgba()).view(np.uint32)[:, :, 0]


@contextmanager
def _shortcuts(figure: Any) -> Iterator[None]:
    from matplotlib import markers
    from matplotlib.axis import Axis, XAxis, YAxis

    work_out = vars(Axis)["_update_ticks"]
    known: dict[object, object] = {}

    def ticks(axis: Any) -> object:
        # One pass asks for the same ticks four or five times.
        key = (axis, *axis.get_view_interval(), *axis.axes.bbox.bounds)
        if key not in known:
            known[key] = work_out(axis)
        return known[key]

    make_tick = vars(Axis)["_get_tick"]
    first_tick = cache(make_tick)

    def new_tick(axis: Any, major: bool) -> object:
        """Copying is far quicker than making. Polar ticks have parts that copies must not share."""
        if type(axis) not in (XAxis, YAxis):
            return make_tick(axis, major)
        tick = copy.copy(first_tick(axis, major))
        for part in _TICK_PARTS:
            setattr(tick, part, copy.copy(getattr(tick, part)))
        return tick

    with ExitStack() as undo:
        undo.enter_context(replaced(Axis, _update_ticks=ticks, _get_tick=new_tick))
        # Each new tick would deep-copy three marker styles, which nothing changes.
        undo.enter_context(replaced(markers, copy=SimpleNamespace(deepcopy=dict, copy=copy.copy)))
        # A title has to look for room only where there are ticks along the top.
        if all(axes.xaxis.get_ticks_position() == "bottom" for axes in figure.axes):
            for axes in figure.axes:
                undo.enter_context(replaced(axes, _autotitlepos=False))
        yield


class _Discard(io.BytesIO):
    def write(self, data: object) -> int:
        return 0


def _inked(pixels: Any) -> tuple[Any, Any]:
    ink = pixels != pixels[0, 0]
    return ink.any(axis=1), ink.any(axis=0)


def _span(inked: Any) -> slice:
    first, after_last = inked.argmax(), len(inked) - inked[::-1].argmax()
    return slice(max(first - _BORDER_PIXELS, 0), after_last + _BORDER_PIXELS)
