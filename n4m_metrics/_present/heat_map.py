"""The heat map behind `Comparison.plot`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._native import Array
from .._read.labels import to_list
from .figures import PLAIN_TEXT, caption, new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_MAX_PIXELS = 200
_MAX_TICKS = 45
_MAX_ANNOTATED = 15


def _diagonal_order(
    cells: Sequence[Array], matched: Sequence[Array], side: int
) -> tuple[Array, Array]:
    """One side's keys in drawing order, and each cell's place among them. Matched clusters come
    first, by falling overlap; the others follow in the order of their largest overlap's partner."""
    keys, index = np.unique(cells[side], return_inverse=True)
    other_keys, other_index = np.unique(cells[1 - side], return_inverse=True)
    by_overlap = np.argsort(-matched[2], kind="stable")
    pairs = len(by_overlap)
    other_place = np.full(len(other_keys), pairs)
    other_place[np.searchsorted(other_keys, matched[1 - side][by_overlap])] = np.arange(pairs)

    rank = np.empty(len(keys), np.intp)
    largest_first = np.lexsort((-cells[2], index))
    largest = largest_first[np.unique(index[largest_first], return_index=True)[1]]
    rank[index[largest]] = pairs + other_place[other_index[largest]]
    rank[np.searchsorted(keys, matched[side][by_overlap])] = np.arange(pairs)
    order = np.argsort(rank, kind="stable")
    return keys[order], np.argsort(order)[index]


def _label_axis(
    axis: "Axis", name: str, keys: Array, step: int, decode: Callable[[Array], Array]
) -> None:
    ticks = np.arange(0, len(keys), 1 if len(keys) <= _MAX_TICKS else -(-len(keys) // 20))
    captions = [caption(label) for label in to_list(decode(keys[ticks]))]
    is_long = axis is axis.axes.xaxis and max(map(len, captions)) * len(ticks) > 45
    size = "medium" if len(ticks) <= _MAX_ANNOTATED else "x-small"
    axis.set_ticks(ticks, captions, fontsize=size, rotation=90 * is_long, **PLAIN_TEXT)
    detail = f" ({len(keys):,} clusters" + (f", {step} to a pixel)" if step > 1 else ")")
    axis.set_label_text(name + detail * (len(keys) > _MAX_TICKS))


def heat_map(
    cells: Sequence[Array],
    matched: Sequence[Array],
    decode: Callable[[int, Array], Array],
    ax: "Axes | None",
) -> "Axes":
    """`cells` and `matched` each hold reference keys, predicted keys and counts."""
    if not len(cells[2]):
        raise ValueError("there is nothing to plot: the comparison has no items")
    if ax is None:
        ax = new_axes(7, 5.6)
    from matplotlib import colormaps, colors

    (row_keys, row), (col_keys, col) = (_diagonal_order(cells, matched, side) for side in (0, 1))
    steps = [-(-len(keys) // _MAX_PIXELS) for keys in (row_keys, col_keys)]
    pixels = np.zeros((-(-len(row_keys) // steps[0]), -(-len(col_keys) // steps[1])), np.int64)
    np.add.at(pixels, (row // steps[0], col // steps[1]), cells[2])

    is_small = max(pixels.shape) <= _MAX_ANNOTATED
    norm = (
        colors.Normalize(0, pixels.max()) if is_small else colors.LogNorm(1, max(pixels.max(), 2))
    )
    shades = colors.ListedColormap(colormaps["Blues"](np.linspace(0.12, 1, 256)))
    image = ax.imshow(
        np.ma.masked_equal(pixels, 0),
        cmap=shades,
        norm=norm,
        aspect="auto",
        interpolation="nearest",
        extent=(-0.5, pixels.shape[1] * steps[1] - 0.5, pixels.shape[0] * steps[0] - 0.5, -0.5),
    )
    ax.figure.colorbar(image, ax=ax, label="items")
    _label_axis(ax.yaxis, "reference", row_keys, steps[0], lambda keys: decode(0, keys))
    _label_axis(ax.xaxis, "predicted", col_keys, steps[1], lambda keys: decode(1, keys))
    if is_small and len(str(pixels.max())) * pixels.shape[1] <= 60:
        for y, x, count in zip(row, col, cells[2], strict=True):
            colour = "white" if norm(count) > 0.5 else "black"
            ax.text(x, y, str(count), ha="center", va="center", color=colour, fontsize="small")
    return ax
