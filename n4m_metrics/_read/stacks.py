"""Refusing a stack of images as one volume, in which the objects that share an id would be joined.

In a volume, an id that two neighbouring planes share touches itself across them, as it does across
the rows of one plane. Separately numbered images share ids too, but in unrelated places.
"""

import numpy as np

from .._native import Array
from .column import Source
from .containers import read_column
from .policy import ANY_VALUES

_WINDOW_SIDE = 512
"""It bounds the cost. Half as wide, it missed half the stacks of 1024 x 1024 images of nuclei."""
_MIN_SHARED_IDS = 5
"""Fewer, of which one is the background, could miss each other in a volume with thick planes."""
_MAX_TOUCHING_ACROSS_PLANES = 0.4
_MIN_TOUCHING_ACROSS_ROWS = 0.9
"""Below this the labels are scattered in every direction, and say nothing about planes."""


def _share_touching(first: Array, second: Array) -> float:
    """Of the ids that both arrays hold, the share that is ever in the same place in both."""
    shared = len(np.intersect1d(_ids(first), _ids(second), assume_unique=True))
    return len(_ids(first[first == second])) / shared if shared >= _MIN_SHARED_IDS else np.nan


def _ids(keys: Array) -> Array:
    flat = keys.ravel()
    return np.unique(np.append(flat[:1], flat[1:][flat[1:] != flat[:-1]]))  # one of each run


def _middle(length: int, size: int) -> slice:
    start = max((length - size) // 2, 0)
    return slice(start, start + size)


def refuse_stack(source: Source, name: str) -> None:
    shape = source.shape
    if len(shape) < 3 or shape[0] < 2 or 0 in shape:
        return
    sizes = (2, *[1] * (len(shape) - 3), _WINDOW_SIDE, _WINDOW_SIDE)
    window = source.block(tuple(map(_middle, shape, sizes)))
    keys = read_column(window, name, ANY_VALUES).keys
    first, second = keys.reshape(2, *keys.shape[-2:])
    if (
        _share_touching(first, second) <= _MAX_TOUCHING_ACROSS_PLANES
        and _share_touching(first[:-1], first[1:]) >= _MIN_TOUCHING_ACROSS_ROWS
    ):
        raise ValueError(
            f"{name} of shape {shape} looks like a stack of images that each number their own "
            "objects, which one volume would join; pass list(reference) and list(predicted), or "
            ".ravel() of each if it is one volume"
        )
