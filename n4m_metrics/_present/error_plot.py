"""The picture behind `ObjectMatch.plot`."""

from typing import TYPE_CHECKING

import numpy as np

from .._native import Array
from .figures import new_axes

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

# In the order of the error map's values. No two of the three hues are red against green, and they
# differ in lightness too, so they stay apart with colour blindness and in grey.
_COLOURS = {
    "background": "white",
    "matched": "#56B4E9",
    "missed": "#D55E00",
    "spurious": "#F0E442",
    "dropped": "#DDDDDD",
}
_OUTLINES = (("reference outline", "white"), ("predicted outline", "black"))
_MAX_OUTLINED_SIDE = 1200
"""In a larger image, a nucleus is drawn a few dots wide and its outline would hide it."""


def _outline(keys: Array) -> tuple[Array, Array]:
    """The x and y of each edge between pixels of different labels, with a NaN after each edge."""
    y, x = np.nonzero(keys[:, 1:] != keys[:, :-1])
    upright = np.stack([x + 0.5, y - 0.5]), np.stack([x + 0.5, y + 0.5])
    y, x = np.nonzero(keys[1:] != keys[:-1])
    level = np.stack([x - 0.5, y + 0.5]), np.stack([x + 0.5, y + 0.5])
    starts, ends = (np.concatenate(points, axis=1) for points in zip(upright, level, strict=True))
    x, y = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=-1).reshape(2, -1)
    return x, y


def draw_errors(kinds: Array, keys: tuple[Array, Array], iou: float, ax: "Axes | None") -> "Axes":
    """`keys` are the two label images, and `kinds` is their error map."""
    height, width = kinds.shape
    if ax is None:
        ax = new_axes(8, float(np.clip(6.5 * height / width, 2.5, 6.5)))
        # Left to itself, the layout cuts off a legend beside axes of a fixed aspect.
        ax.set_position((0.02, 0.02, 0.73, 0.88))
    from matplotlib import colors, lines, patches, patheffects

    palette = np.round(255 * colors.to_rgba_array(list(_COLOURS.values()))).astype(np.uint8)
    ax.imshow(palette.take(kinds, axis=0))
    legend: list[Artist] = [
        patches.Patch(facecolor=colour, edgecolor="0.5", linewidth=0.5, label=name)
        for name, colour in _COLOURS.items()
        if name != "dropped" or kinds.max() == len(_COLOURS) - 1
    ]
    if max(height, width) <= _MAX_OUTLINED_SIDE:
        line_width = float(np.clip(150 / max(height, width), 0.4, 1.2))
        on_matched = [patheffects.withStroke(linewidth=8, foreground=_COLOURS["matched"])]
        for own, (name, colour) in zip(keys, _OUTLINES, strict=True):
            ax.add_artist(lines.Line2D(*_outline(own), color=colour, linewidth=line_width))
            legend.append(lines.Line2D([], [], color=colour, label=name, path_effects=on_matched))
    ax.legend(handles=legend, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    ax.set(title=f"Objects at IoU ≥ {iou:g}", xticks=[], yticks=[])
    return ax
