"""The plots of a `ScoreTable`: curves over a number, dots for a few rows, or ranks for many."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .figures import PLAIN_TEXT, new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

Floats = NDArray[np.float64]

_MAX_MARKED_ROWS = 45
_MAX_INNER_LEGEND = 4
_SLICES = 1500  # more than a figure is wide in pixels


class Series(NamedTuple):
    """One score in every row."""

    name: str
    values: Floats
    best: int | None  # the row


class Picture(NamedTuple):
    series: Sequence[Series]
    index_name: str
    row_name: Callable[[int], str]


def draw_curves(picture: Picture, x: Floats, as_steps: bool, ax: "Axes | None") -> "Axes":
    """With `as_steps`, a row's scores hold until the next row."""
    ax = ax or new_axes(7, 4.5)
    finite = np.flatnonzero(np.isfinite(x))
    is_falling = len(finite) > 1 and x[finite[0]] > x[finite[-1]]
    order = finite[np.argsort(-x[finite] if is_falling else x[finite], kind="stable")]
    ordered_x = x[order]
    drawstyle = "steps-post" if as_steps else "default"
    marker = "." if len(x) <= _MAX_MARKED_ROWS else ""
    lines = []
    for series in picture.series:
        rows = order[_outline(ordered_x, series.values[order])]
        lines += ax.plot(x[rows], series.values[rows], drawstyle=drawstyle, marker=marker)
        if series.best is not None:
            _mark(ax, lines[-1], x[series.best], series.values[series.best])
    ax.set_xlabel(picture.index_name, **PLAIN_TEXT)
    return _finish(ax, picture, lines)


def draw_rows(picture: Picture, ax: "Axes | None") -> "Axes":
    """For rows that have no order."""
    is_few = len(picture.series[0].values) <= _MAX_MARKED_ROWS
    return _draw_dots(picture, ax) if is_few else _draw_ranks(picture, ax)


def _draw_dots(picture: Picture, ax: "Axes | None") -> "Axes":
    rows = np.arange(len(picture.series[0].values))
    ax = ax or new_axes(max(7, len(rows) / 5), 4.5)
    # Each score is shifted a little, so that equal ones do not hide each other.
    shifts = np.linspace(-0.3, 0.3, len(picture.series) + 2)[1:-1]
    lines = []
    for series, shift in zip(picture.series, shifts, strict=True):
        lines += ax.plot(rows + shift, series.values, "o", markersize=5)
        if series.best is not None:
            _mark(ax, lines[-1], series.best + shift, series.values[series.best])
    names = [picture.row_name(row) for row in range(len(rows))]
    is_crowded = max(map(len, names)) * len(names) > 60
    ax.set_xticks(rows, names, rotation=90 if is_crowded else 0, **PLAIN_TEXT)
    ax.set_xlim(-0.5, len(rows) - 0.5)
    ax.set_xlabel(picture.index_name, **PLAIN_TEXT)
    return _finish(ax, picture, lines)


def _draw_ranks(picture: Picture, ax: "Axes | None") -> "Axes":
    ax = ax or new_axes(7, 4.5)
    lines = []
    for series in picture.series:
        rising = np.sort(series.values[~np.isnan(series.values)])
        ranks = np.arange(1.0, len(rising) + 1)
        kept = _outline(ranks, rising)
        lines += ax.plot(ranks[kept], rising[kept])
        if series.best is not None:
            best = series.values[series.best]
            _mark(ax, lines[-1], len(rising) if best == rising[-1] else 1, best)
    ax.set_xlabel(f"rank of each {picture.index_name}, from the lowest score", **PLAIN_TEXT)
    return _finish(ax, picture, lines)


def _outline(x: Floats, y: Floats) -> NDArray[np.intp]:
    """The points that shape a curve whose `x` is in order.

    The curve is cut into slices narrower than a pixel. The first, lowest, highest and last point
    of each draw the same picture as all of them. Slicing by count as well as by width keeps the
    detail where points crowd, for a reader who zooms in or takes a logarithmic axis.
    """
    if len(x) <= 4 * _SLICES:
        return np.arange(len(x))
    distance = np.abs(x - x[0])
    by_width = np.searchsorted(distance, np.linspace(0, distance[-1], _SLICES))
    edges = np.union1d(by_width, np.linspace(0, len(x), _SLICES, dtype=np.intp))
    is_undefined = np.isnan(y)
    for_lowest, for_highest = np.where(is_undefined, np.inf, y), np.where(is_undefined, -np.inf, y)
    kept = []
    for start, stop in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True):
        lowest, highest = for_lowest[start:stop].argmin(), for_highest[start:stop].argmax()
        kept += [start, start + lowest, start + highest, stop - 1]
    return np.unique(kept)


def _mark(ax: "Axes", line: "Line2D", x: float, y: float) -> None:
    ax.scatter([x], [y], s=170, marker="*", color=line.get_color(), edgecolors="black", zorder=3)


def _legend_entry(picture: Picture, series: Series) -> str:
    details = []
    if series.best is not None:
        details.append(f"★ {series.values[series.best]:.4f} at {picture.row_name(series.best)}")
    if undefined := np.count_nonzero(np.isnan(series.values)):
        details.append(f"{undefined:,} undefined")
    return f"{series.name}  {', '.join(details)}".rstrip()


def _finish(ax: "Axes", picture: Picture, lines: list["Line2D"]) -> "Axes":
    ax.set_ylabel(picture.series[0].name if len(lines) == 1 else "score", **PLAIN_TEXT)
    ax.grid(alpha=0.3)
    # The default colours repeat after ten.
    for number, line in enumerate(lines):
        if line.get_linestyle() != "None":
            line.set_linestyle(("-", "--", ":", "-.")[number // 10 % 4])
    for line, series in zip(lines, picture.series, strict=True):
        line.set_label(series.name)  # for a legend that the caller draws anew
    entries = [_legend_entry(picture, series) for series in picture.series]
    if len(lines) <= _MAX_INNER_LEGEND:
        legend = ax.legend(lines, entries, fontsize="small")
    else:
        legend = ax.legend(
            lines, entries, fontsize="x-small", loc="upper left", bbox_to_anchor=(1, 1)
        )
    for text in legend.get_texts():
        text.set(**PLAIN_TEXT)
    return ax
