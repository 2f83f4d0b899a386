"""Keeps figures inline whatever the notebook asks for, and draws only those that will be seen.

Every run takes the same steps, seen or not, up to the drawing itself. That is done in a fork, so
a notebook cannot tell whether it happened. Where there is no fork, every run draws.
"""

import itertools
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary, WeakSet

from autograder.kernel.inside import displays, fonts, raster
from autograder.kernel.inside.journal import journal
from autograder.kernel.inside.patching import nothing, replace, replaced, when_imported, wrap
from autograder.runs import Event, Plot

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

_MAX_PICTURES = 40
_MAX_FIGURES_PER_CELL = 40

_numbers: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
_shown: WeakSet[Any] = WeakSet()
_plots: dict[int, list[Plot]] = {}
_figure_count = itertools.count(1)
_picture_count = itertools.count(1)


def install(shell: "InteractiveShell") -> None:
    displays.install(shell)
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", module=raster.__name__)
    # Without LaTeX on this machine, a figure that asks for it could not be saved.
    when_imported("matplotlib.text", lambda module: wrap(module.Text, "set_usetex", _without_latex))
    when_imported("matplotlib", lambda module: module.rcParams.update(backend="agg"))
    when_imported("matplotlib.font_manager", fonts.adapt)
    when_imported("matplotlib.figure", partial(_adapt_figure, shell))
    when_imported("matplotlib.pyplot", _adapt_pyplot)
    # Importing this module would otherwise switch on a second way of showing figures.
    when_imported("IPython.core.pylabtools", partial(replace, select_figure_formats=nothing))
    replace(shell, enable_matplotlib=lambda gui=None: ("inline", "inline"), enable_gui=nothing)
    shell.events.register("post_execute", _show_all)


@cache
def rehearse() -> None:
    """Draws a typical figure, which loads fonts and fills caches."""
    from autograder.kernel.inside.plots import describe

    pyplot = sys.modules["matplotlib.pyplot"]
    figure, axes = pyplot.subplots()
    axes.plot([0, 1], [0.5, 2], "r--", label="line")
    axes.scatter([0, 1], [1, 2], label="points")
    axes.set(title="title", xlabel="$10^{2}$", ylabel="y")
    axes.legend()
    axes.grid(alpha=0.3)
    describe(figure, 0)
    with replaced(journal, probing=True):  # So that no run finds it recorded.
        raster.draw(figure)
        with pyplot.rc_context({"font.sans-serif": ["SimHei"]}):  # As Chinese tutorials begin.
            raster.draw(figure)
        pyplot.close(figure)


def take_plots() -> tuple[Plot, ...]:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    plots = tuple(plot for plots in _plots.values() for plot in plots)
    _plots.clear()
    return plots if journal.request.shown else ()


@contextmanager
def discarded() -> Iterator[None]:
    """Drops the figures that the block opens, and the style that it sets."""
    matplotlib = sys.modules.get("matplotlib")
    style = list(dict.items(matplotlib.rcParams)) if matplotlib else []
    try:
        yield
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        if matplotlib:
            dict.update(matplotlib.rcParams, style)


def _without_latex(set_usetex: Callable[..., None], text: Any, usetex: object) -> None:
    set_usetex(text, False)


def _adapt_figure(shell: "InteractiveShell", module: Any) -> None:
    replace(module.Figure, _repr_png_=lambda self: _picture(shell, self))
    replace(module.Figure, show=lambda self, warn=True: _show(shell, self))
    wrap(module.Figure, "clear", _clear)
    wrap(module.Figure, "savefig", _save)
    wrap(module.Figure, "tight_layout", _tight_layout)


def _adapt_pyplot(pyplot: Any) -> None:
    wrap(pyplot, "switch_backend", lambda switch, newbackend: switch("agg"))
    pyplot.switch_backend("agg")
    replace(pyplot, show=_show_all, pause=_show_all)
    replace(sys.modules["matplotlib"], use=nothing)
    bases = sys.modules["matplotlib.backend_bases"]
    replace(bases.FigureCanvasBase, draw_idle=nothing)
    wrap(bases.FigureManagerBase, "destroy", _close)


def _show_all(*args: object, **kwargs: object) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        try:
            for number in pyplot.get_fignums():
                pyplot.figure(number).show()
        finally:
            pyplot.close("all")


def _show(shell: "InteractiveShell", figure: Any) -> None:
    """Shows a figure, unless it was shown and has not changed since."""
    if (figure.stale or figure not in _shown) and (picture := _picture(shell, figure)):
        shell.display_pub.publish({"image/png": picture}, {})


def _picture(shell: "InteractiveShell", figure: Any) -> bytes | None:
    if journal.probing or not (figure.axes or figure.artists or figure.images or figure.texts):
        return None
    _record(figure)
    drawn: bytes | str = ""
    request, has_room = journal.request, next(_picture_count) <= _MAX_PICTURES
    if has_room and not raster.CAN_FORK:
        drawn = raster.draw(figure)
    elif has_room and ((request.shown and request.pictures) or displays.are_captured(shell)):
        with suppress(OSError):  # The notebook has used up its files or processes.
            drawn = raster.draw_in_fork(figure)
    elif has_room and request.shown:
        drawn = raster.PNG_SIGNATURE  # Or its place in the outputs would go to a line of text.
    figure.stale = False
    _shown.add(figure)
    if isinstance(drawn, bytes):
        return drawn
    if drawn:
        print(drawn, file=sys.stderr)
    elif request.shown:
        journal.note(Event("output_cut"))
    return None


def _record(figure: Any) -> None:
    if not journal.probing and figure.axes and len(_plots) < _MAX_FIGURES_PER_CELL:
        from autograder.kernel.inside.plots import describe

        if figure not in _numbers:
            _numbers[figure] = next(_figure_count)
        with suppress(ValueError, TypeError):  # Data that matplotlib itself cannot draw.
            _plots[_numbers[figure]] = describe(figure, _numbers[figure])


def _close(original: Callable[..., None], manager: Any) -> None:
    figure = manager.canvas.figure
    if figure.stale or _numbers.get(figure) not in _plots:
        _record(figure)
    original(manager)


def _clear(original: Callable[..., None], figure: Any, *args: Any, **kwargs: Any) -> None:
    _record(figure)
    _numbers.pop(figure, None)
    original(figure, *args, **kwargs)


def _tight_layout(original: Callable[..., None], figure: Any, **kwargs: Any) -> None:
    # It fails on a label that only LaTeX could set, and warns of overlaps that our fonts cause.
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        original(figure, **kwargs)


def _save(original: Callable[..., None], figure: Any, *args: Any, **kwargs: Any) -> None:
    _record(figure)
    original(figure, *args, **kwargs)
