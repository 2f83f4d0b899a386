"""The structure of a figure, bounded in size."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer

from autograder.runs import MAX_POINTS, Plot, Trace

_MAX_AXES = 36
_MAX_TRACES = 24
_MAX_TEXT_CHARS = 200


def describe(figure: Any, number: int) -> list[Plot]:
    shared_legend = [text for legend in figure.legends for text in legend.get_texts()]
    plots = []
    for axes in [axes for axes in figure.axes if axes.get_label() != "<colorbar>"][:_MAX_AXES]:
        # Twin axes look like one pair, and so share their texts.
        twins = [axes, *_twins(axes)]
        titles = [twin.get_title(side) for twin in twins for side in ("center", "left", "right")]
        legends = dict.fromkeys(legend for twin in twins if (legend := twin.get_legend()))
        entries = [text for legend in legends for text in legend.get_texts()] + shared_legend
        plots.append(
            Plot(
                number,
                _first(*titles, figure.get_suptitle()),
                _first(*(twin.get_xlabel() for twin in twins), figure.get_supxlabel()),
                _first(*(twin.get_ylabel() for twin in twins), figure.get_supylabel()),
                tuple(_first(entry.get_text()) for entry in entries[:_MAX_TRACES]),
                tuple(islice(_traces(axes), _MAX_TRACES)),
            )
        )
    return plots


def _twins(axes: Any) -> Iterator[Any]:
    place = axes.get_position(original=True).bounds
    for shared in (axes.get_shared_x_axes(), axes.get_shared_y_axes()):
        for other in shared.get_siblings(axes):
            if other.get_position(original=True).bounds == place:
                yield other


def _first(*texts: str) -> str:
    return next((text.strip()[:_MAX_TEXT_CHARS] for text in texts if text.strip()), "")


def _traces(axes: Any) -> Iterator[Trace]:
    for line in axes.lines:
        points = line.get_xydata()
        if line.get_transform() is not axes.transData and len(points):
            # `axhline` and `axline` are not held in data coordinates.
            axes.get_xlim()  # Brings the scales up to date.
            points = (line.get_transform() - axes.transData).transform(points)
        yield _trace("scatter" if line.get_linestyle() == "None" else "line", points, line)
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            yield _trace("scatter", np.ma.filled(collection.get_offsets(), np.nan), collection)
        else:
            yield _trace("other", [], collection)
    bars = [group for group in axes.containers if isinstance(group, BarContainer)]
    for group in bars:
        sideways = group.orientation == "horizontal"
        points = [
            (bar.get_center()[1], bar.get_width())
            if sideways
            else (bar.get_x() + bar.get_width() / 2, bar.get_height())
            for bar in group[:MAX_POINTS]
        ]
        yield _trace("bar", points, group)
    for artist in [*axes.images, *([] if bars else axes.patches)]:
        yield _trace("other", [], artist)


def _trace(kind: Literal["line", "scatter", "bar", "other"], points: Any, artist: Any) -> Trace:
    table = np.asarray(points, dtype=float).reshape(-1, 2)
    if len(table) > MAX_POINTS:
        table = table[np.linspace(0, len(table) - 1, MAX_POINTS).round().astype(int)]
    label = _first(str(artist.get_label() or ""))
    x, y = table.T.tolist()
    return Trace(kind, tuple(x), tuple(y), "" if label.startswith("_") else label)
