"""The check that one pair of axes shows the student's own data, and is labelled."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np

from autograder.checks.base import Check, Evidence, Lesson
from autograder.checks.finding import Cause, Finding, found
from autograder.messages import Message, Translatable
from autograder.runs import MAX_POINTS, Plot, Probe, Trace
from autograder.source import names_read
from autograder.tables import Expression, Table, Text
from autograder.values.compare import Rule
from autograder.values.forms import as_numbers
from autograder.values.model import Array

_RULE = Rule(rtol=1e-3, atol=1e-6)
_DRAWING = {"plt", "sns", "pyplot"}


class PlottedSeries(Table):
    """Data that a figure must show, evaluated in the student's own notebook."""

    title: Text
    x: Expression | None = None
    y: Expression


class FigureCheck(Check):
    kind: Literal["figure"]
    series: tuple[PlottedSeries, ...] = ()
    needs: tuple[Literal["title", "xlabel", "ylabel", "legend", "diagonal"], ...] = ()

    reads_outputs: ClassVar[bool] = True

    @property
    def probes(self) -> dict[str, Probe]:
        return {e: Probe(e) for series in self.series for e in (series.y, series.x) if e}

    def problems(self, lesson: Lesson) -> Iterator[Message]:
        if not self.series and not self.needs:
            yield Message("rubric-empty-figure")

    def judge(self, evidence: Evidence) -> Finding:
        cells = evidence.public.cells
        plots = [(cell.number, plot) for cell in cells for plot in cell.plots if plot.traces]
        ranked = []
        for cell, plot in plots:
            beside = [p for c, p in plots if c == cell and p.figure == plot.figure]
            if not self.series or any(_shows([plot], series, evidence) for series in self.series):
                absent: list[Translatable] = [
                    *(s.title for s in self.series if not _shows(beside, s, evidence)),
                    *(
                        Message(f"check-figure-{n}")
                        for n in self.needs
                        if not _has(plot, n, beside)
                    ),
                ]
                ranked.append((len(absent), cell, absent))
        if ranked:
            _, cell, absent = min(ranked, key=lambda entry: entry[:2])
            if not absent:
                return found(Cause.RIGHT, cell=cell)
            share = 1 - len(absent) / (len(self.series) + len(self.needs))
            reasons = (Message("check-figure-lacks", parts=absent),)
            return Finding(Cause.WRONG, reasons, cell, share=share, cells=(cell,))
        reason = Message("check-figure-other-data", parts=[series.title for series in self.series])
        if plots and all(_values(series.y, evidence) for series in self.series):
            finding = found(Cause.WRONG, reason, cell=plots[-1][0])
        else:
            finding = found(Cause.MISSING, reason if plots else Message("check-no-figure"))
        code = evidence.notebook.code
        return replace(finding, cells=tuple(c.number for c in code if _draws_any(c.source)))


def _draws_any(source: str) -> bool:
    return bool(names_read(source) & _DRAWING)


def _values(expression: str, evidence: Evidence) -> list[Array]:
    arrays = (as_numbers(seen.value) for seen in evidence.public.values(Probe(expression)))
    return [array.ravel() for array in arrays if array is not None and array.size]


def _shows(plots: list[Plot], series: PlottedSeries, evidence: Evidence) -> bool:
    traces = [trace for plot in plots for trace in plot.traces]
    xs: list[Array | None] = [*_values(series.x, evidence)] if series.x else [None]
    return any(_draws(t, x, y) for y in _values(series.y, evidence) for x in xs for t in traces)


def _draws(trace: Trace, x: Array | None, y: Array) -> bool:
    across, up = np.array(trace.x), np.array(trace.y)
    if x is None:
        return _same_points(up, y) or _same_points(across, y)
    if x.shape != y.shape or across.shape != up.shape:
        return False
    if any(_same_points(np.c_[a, b], np.c_[x, y]) for a, b in ((across, up), (up, across))):
        return True
    return trace.kind == "line" and _same_line(across, up, x, y)


def _same_points(got: Array, want: Array) -> bool:
    """Equal in the order given, or after sorting, as for a line drawn from left to right."""
    if len(got) == MAX_POINTS < len(want):
        return _is_sample(got, want)
    if got.shape != want.shape:
        return False
    if _RULE.close(got, want).all():
        return True
    with np.errstate(over="ignore"):
        got, want = (a[np.lexsort(np.atleast_2d(a.astype("f4").T)[::-1])] for a in (got, want))
    return bool(_RULE.close(got, want).all())


def _is_sample(got: Array, want: Array) -> bool:
    """A long series was thinned in whatever order it was drawn, so some points are looked up."""
    got, want = got.reshape(len(got), -1), want.reshape(len(want), -1)
    if len(np.unique(got, axis=0)) * 2 < min(len(np.unique(want, axis=0)), len(got) // 2):
        return False
    return all(_RULE.close(point, want).all(axis=1).any() for point in got[::40])


def _same_line(across: Array, up: Array, x: Array, y: Array) -> bool:
    """A fitted line or curve may be drawn through other points than the data's own."""
    order = np.argsort(across)
    if len(across) < 2 or not np.isfinite(np.r_[across, up, x, y]).all():
        return False
    inside = (x >= across.min()) & (x <= across.max())
    if inside.mean() < 0.8:
        return False
    drawn = np.interp(x[inside], across[order], up[order])
    return bool(np.abs(drawn - y[inside]).max() <= _RULE.rtol * np.ptp(y))


def _has(plot: Plot, need: str, beside: list[Plot]) -> bool:
    if need == "diagonal":
        lines = [t for t in plot.traces if t.kind == "line" and len(set(t.x)) > 1]
        return any(len(t.x) == len(t.y) and np.allclose(t.x, t.y) for t in lines)
    # Side-by-side axes often share one legend or axis label.
    return any("".join(getattr(other, need)).strip() for other in beside)
