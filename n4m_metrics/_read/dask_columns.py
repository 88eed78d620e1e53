"""Keeping the rows of Dask columns together.

A merge, `set_index` or `shuffle` leaves the rows of a partition in whichever order they arrived.
Dask optimises each column on its own, which gives each a shuffle, and so an order, of its own.
Such columns are therefore computed from their graph as it was written, where they share one.
"""

import itertools
import re
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import libraries
from .items import Align
from .labels import object_array

if TYPE_CHECKING:
    from dask.delayed import Delayed

_UNORDERED_TASK = re.compile(r"(diskshuffle|p2pshuffle|hashjoinp2p|shuffle_p2p|hash-join)\b", re.I)


def is_partitioned(value: object) -> bool:
    """Whether this comes in pieces of unknown length."""
    if libraries.is_dask_array(value):
        return any(length != length for length in value.shape)
    return libraries.is_dask_column(value) or libraries.is_dask_frame(value)


def has_sorted_index(value: object) -> bool:
    return bool(getattr(value, "known_divisions", False))


def _pieces(value: object, optimize: bool) -> list["Delayed"]:
    pieces = value.to_delayed(optimize_graph=optimize)  # type: ignore[attr-defined]
    return list(pieces.ravel() if libraries.is_dask_array(value) else pieces)


def _shuffles(collection: object) -> set[str]:
    """The names of the steps that leave rows in no fixed order."""
    layers = collection.dask.layers.values()  # type: ignore[attr-defined]
    keys = (key for layer in layers if layer.is_materialized() for key in layer)
    names = {key[0] if isinstance(key, tuple) else key for key in keys}
    return {name for name in names if _UNORDERED_TASK.search(str(name))}


def check_same_order(arrays: Mapping[str, object]) -> None:
    """Refuse Dask arrays or partitions whose rows went through different shuffles."""
    shuffles = {name: _shuffles(array) for name, array in arrays.items() if hasattr(array, "dask")}
    for (first, its), (name, own) in itertools.pairwise(shuffles.items()):
        if own != its:
            raise ValueError(
                f"{first} and {name} went through different shuffles, so their rows cannot be "
                "paired; pass two columns of one Dask DataFrame, not their .values or arrays, or "
                'give both a sorted index and pass align="index"'
            )


def partitions(
    values: Sequence[object], names: Sequence[str], is_by_index: bool
) -> list[list["Delayed"]]:
    """The pieces of each Dask collection, with the rows of one frame in one order."""
    pieces = [_pieces(value, True) for value in values]
    if len(values) > 1 and any(_shuffles(own[0]) for own in pieces):
        pieces = [_pieces(value, False) for value in values]
        if not is_by_index:
            check_same_order({name: own[0] for name, own in zip(names, pieces, strict=True)})
    return pieces


def compute_together(
    values: Sequence[object], names: Sequence[str], align: Align
) -> list[object] | None:
    """The values with their Dask columns in memory; None if there is no such column."""
    if "dask.array" not in sys.modules or not any(map(is_partitioned, values)):
        return None
    import dask

    lazy = [k for k, v in enumerate(values) if is_partitioned(v) or libraries.is_dask_array(v)]
    pieces = partitions([values[k] for k in lazy], [names[k] for k in lazy], align == "index")
    is_shuffled = bool(_shuffles(pieces[0][0])) and not has_sorted_index(values[lazy[0]])
    if len(lazy) < len(values) and align != "index" and is_shuffled:
        raise ValueError(
            f"{names[lazy[0]]} went through a shuffle, so its rows cannot be paired with those in "
            'memory; pass columns of one Dask DataFrame, or index both and pass align="index"'
        )
    computed = list(values)
    for k, parts in zip(lazy, dask.compute(*pieces, optimize_graph=False), strict=True):
        if libraries.is_dask_array(value := values[k]):
            grid = object_array(parts).reshape(value.numblocks)
            computed[k] = dask.array.core.concatenate3(grid.tolist())
        else:
            computed[k] = dask.dataframe.dispatch.concat(parts)
    return computed
