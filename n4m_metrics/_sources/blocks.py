"""Zarr and HDF5 arrays, read block by block."""

import itertools
import math
from typing import Any

from .._labels.containers import is_instance
from .._labels.policy import Shape
from .._labels.roles import Roles
from .shapes import NAMES, Compare, checked_shape, compare_block, given, sliceable

_BLOCK_ITEMS = 1 << 22


def is_stored(value: Any) -> bool:
    return is_instance(value, "zarr", "Array") or is_instance(value, "h5py", "Dataset")


def block_shape(shape: Shape, arrays: list[Any]) -> Shape:
    """Whole chunks of the array whose chunks are largest, extended along the last axes first."""
    chunks = [array.chunks[: len(shape)] for array in arrays if is_stored(array) and array.chunks]
    block = list(max(chunks, key=math.prod, default=[1] * len(shape)))
    for axis in reversed(range(len(shape))):
        times = max(_BLOCK_ITEMS // math.prod(block), 1)
        block[axis] = max(min(block[axis] * times, shape[axis]), 1)
    return tuple(block)


def count_blocks(
    compare: Compare, reference: Any, predicted: Any, weights: Any, roles: Roles, align: Any
) -> Any:
    arrays = list(map(sliceable, given(reference, predicted, weights), NAMES))
    shape = checked_shape(arrays, align)
    slices = [
        [slice(start, start + step) for start in range(0, max(length, 1), step)]
        for length, step in zip(shape, block_shape(shape, arrays), strict=True)
    ]
    parts = (
        compare_block(
            compare,
            roles,
            None,
            *(array[where if len(where) > 1 else where[0]] for array in arrays),
        )
        for where in itertools.product(*slices)
    )
    total = next(parts)
    for part in parts:
        total += part
    return total
