"""Zarr and HDF5 arrays, read block by block."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from .._read.column import Shape
from .._read.libraries import is_stored_array
from .._read.rows import Paired, Rows

Part = TypeVar("Part")

_BLOCK_ITEMS = 1 << 22
"""Enough to repay threads, and at most 32 MB for each array."""


def _block_shape(paired: Paired) -> Shape:
    """Whole chunks of the array whose chunks are largest, extended along the last axes first."""
    shape = paired.shape
    stored = [array for array in paired.remote_arrays() if is_stored_array(array)]
    chunks = [array.chunks[: len(shape)] for array in stored if array.chunks]
    block = list(max(chunks, key=math.prod, default=[1] * len(shape)))
    for axis in reversed(range(len(shape))):
        times = max(_BLOCK_ITEMS // math.prod(block), 1)
        block[axis] = max(min(block[axis] * times, shape[axis]), 1)
    return tuple(block)


def fold_blocks(
    paired: Paired, reduce: Callable[[Rows], Part], add: Callable[[Sequence[Part]], Part]
) -> Part:
    slices = [
        [slice(start, start + step) for start in range(0, max(length, 1), step)]
        for length, step in zip(paired.shape, _block_shape(paired), strict=True)
    ]
    layout = paired.layout()
    # Parts add as the digits of a binary counter carry, so that few are held and each is cheap.
    sums: list[Part] = []
    for count, where in enumerate(itertools.product(*slices), 1):
        sums.append(reduce(layout.rows([source.block(where) for source in paired.sources])))
        if (carried := (count & -count).bit_length()) > 1:
            sums[-carried:] = [add(sums[-carried:])]
    return add(sums)
