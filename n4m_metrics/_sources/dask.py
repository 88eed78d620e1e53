"""Dask arrays and columns: a table for each block, added in a tree on the user's scheduler."""

import functools
import math
from typing import Any

from .._labels.containers import is_instance
from .._labels.items import check_align
from .._labels.roles import Roles
from .blocks import is_stored
from .shapes import NAMES, Compare, checked_shape, compare_block, given, sliceable

_FAN_IN = 8


def _is_frame(value: Any) -> bool:
    return is_instance(value, "dask.dataframe", "Series", "DataFrame", "Index")


def is_dask(value: Any) -> bool:
    return is_instance(value, "dask.array", "Array") or _is_frame(value)


def _array_blocks(values: list[Any], align: Any) -> list[list[Any]]:
    import dask.array as da

    arrays = list(map(sliceable, values, NAMES))
    shape = checked_shape(arrays, align)
    chunks = max(
        (a.chunks[: len(shape)] for a in arrays if is_dask(a)), key=lambda c: math.prod(map(len, c))
    )
    blocks = []
    for array in arrays:
        wanted = chunks + ((1,),) * (len(array.shape) - len(shape))
        # A random name spares hashing the data, and `asarray` would lose masks and categories.
        array = (
            array.rechunk(wanted)
            if is_dask(array)
            else da.from_array(array, wanted, name=False, asarray=is_stored(array))
        )
        blocks.append(list(array.to_delayed().ravel()))
    return blocks


def _partitions(values: list[Any], align: Any) -> list[list[Any]]:
    """Pieces whose lengths are not known ahead. Each pair is checked when it is counted."""
    for name, value in zip(NAMES, values, strict=False):
        if not is_dask(value) or (
            not _is_frame(value) and any(len(c) > 1 for c in value.chunks[1:])
        ):
            raise TypeError(
                f"{name} cannot be paired with Dask partitions of unknown length; make it a column "
                "of the same Dask DataFrame, or call compute_chunk_sizes() on Dask arrays"
            )
    if align != "position" and all(_is_frame(value) and value.known_divisions for value in values):
        divisions = sorted({division for value in values for division in value.divisions})
        if any(value.divisions != values[0].divisions for value in values):
            divisions += divisions[-1:] * (len(divisions) == 1)
            values = [value.repartition(divisions=divisions, force=True) for value in values]
    pieces = [
        list(value.to_delayed() if _is_frame(value) else value.to_delayed().ravel())
        for value in values
    ]
    for name, piece in zip(NAMES, pieces, strict=False):
        if len(piece) != len(pieces[0]):
            raise ValueError(
                f"reference has {len(pieces[0])} partitions and {name} has {len(piece)}, which "
                "cannot be paired; take both from one DataFrame, or give both a sorted index"
            )
    return pieces


def _compare_partition(compare: Compare, roles: Roles, align: Any, *pieces: Any) -> Any:
    indexes = [
        piece.index for piece in pieces if is_instance(piece, "pandas", "Series", "DataFrame")
    ]
    is_same = all(index.equals(indexes[0]) for index in indexes)
    if len(set(map(len, pieces))) > 1 or (align != "position" and not is_same):
        raise ValueError(
            "the Dask partitions hold different rows and cannot be paired; take the columns from "
            'one DataFrame, or give them a sorted index and pass align="index"'
        )
    return compare_block(compare, roles, "position", *pieces)


def _add(*parts: Any) -> Any:
    total = parts[0] + type(parts[0])()  # a copy: tasks must not change their inputs
    for part in parts[1:]:
        total += part
    return total


def count_with_dask(
    compare: Compare, reference: Any, predicted: Any, weights: Any, roles: Roles, align: Any
) -> Any:
    from dask import delayed

    check_align(align)
    values = given(reference, predicted, weights)
    count = compare_block
    if any(_is_frame(v) or (is_dask(v) and math.isnan(sum(v.shape))) for v in values):
        blocks = _partitions(values, align)
        if not (align == "index" and all(_is_frame(v) and v.known_divisions for v in values)):
            count = _compare_partition
    else:
        blocks = _array_blocks(values, align)
    # A partial hides the labels in `roles`, which Dask might take for tasks or keys.
    task = delayed(
        functools.partial(count, compare, roles, align), name="compare-block", pure=False
    )
    parts = [task(*block) for block in zip(*blocks, strict=True)]
    while len(parts) > 1:
        parts = [delayed(_add)(*parts[i : i + _FAN_IN]) for i in range(0, len(parts), _FAN_IN)]
    return parts[0].compute()
