"""Dask arrays and columns: a part for each block, added in a tree on the user's scheduler."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .._read import libraries
from .._read.column import Column, Source
from .._read.containers import refuse_frame
from .._read.dask_columns import has_sorted_index, is_partitioned, partitions
from .._read.items import check_align
from .._read.rows import Arguments, Layout, Paired, Rows, pair

if TYPE_CHECKING:
    import dask.array as da
    import dask.dataframe as dd
    from dask.delayed import Delayed

Part = TypeVar("Part")
Chunks = tuple[tuple[int, ...], ...]

_FAN_IN = 8


class Partitions(NamedTuple):
    """Dask arguments, of which some come in pieces of unknown length."""

    arguments: Arguments


def _add_all(add: Callable[[Sequence[Part]], Part], *parts: Part) -> Part:
    return add(parts)


def _compute(
    reduce_block: Callable[..., Part],
    blocks: Sequence[Sequence["Delayed"]],
    add: Callable[[Sequence[Part]], Part],
) -> Part:
    """`blocks` has each argument's. Partials hide their labels, which Dask might take for keys."""
    from dask import delayed

    task = delayed(reduce_block, name="count-block", pure=False)
    add_task = delayed(functools.partial(_add_all, add), name="add-counts", pure=False)
    parts = [task(*block) for block in zip(*blocks, strict=True)]
    while len(parts) > 1:
        parts = [add_task(*parts[i : i + _FAN_IN]) for i in range(0, len(parts), _FAN_IN)]
    total: Part = parts[0].compute()
    return total


class _Sealed:
    """Dask would look inside a tuple for tasks."""

    def __init__(self, column: Column) -> None:
        self.column = column


def _blocks(source: Source, chunks: Chunks) -> list["Delayed"]:
    import dask.array as da
    from dask import delayed

    chunks += ((1,),) * (len(source.shape) - len(chunks))
    if isinstance(source, Column):
        parts = (_Sealed(source.block(where)) for where in da.core.slices_from_chunks(chunks))
        return [delayed(part, pure=False, traverse=False) for part in parts]
    if libraries.is_dask_array(source.array):
        return list(source.array.rechunk(chunks).to_delayed().ravel())
    # A random name spares hashing the data.
    is_stored = libraries.is_stored_array(source.array)
    return list(
        da.from_array(source.array, chunks, name=False, asarray=is_stored).to_delayed().ravel()
    )


def _reduce_block(layout: Layout, reduce: Callable[[Rows], Part], *blocks: object) -> Part:
    return reduce(layout.rows([b.column if isinstance(b, _Sealed) else b for b in blocks]))


def fold_dask_arrays(
    paired: Paired, reduce: Callable[[Rows], Part], add: Callable[[Sequence[Part]], Part]
) -> Part:
    """Every argument is cut like the Dask array that has most chunks."""
    arrays = [array for array in paired.remote_arrays() if libraries.is_dask_array(array)]
    chunks = max(
        (array.chunks[: len(paired.shape)] for array in arrays),
        key=lambda own: math.prod(map(len, own)),
    )
    blocks = [_blocks(source, chunks) for source in paired.sources]
    return _compute(functools.partial(_reduce_block, paired.layout(), reduce), blocks, add)


def _with_same_divisions(columns: list["dd.Series"], names: Sequence[str]) -> list["dd.Series"]:
    if all(column.divisions == columns[0].divisions for column in columns):
        return columns
    try:
        divisions = sorted({division for column in columns for division in column.divisions})
    except TypeError:
        raise TypeError(
            f"no item is shared, as the indexes of {' and '.join(names)} differ in their types; "
            "convert one to the type of the other"
        ) from None
    divisions += divisions[-1:] * (len(divisions) == 1)
    # Dask cannot repartition an index.
    series = [column.to_series() if _is_index(column) else column for column in columns]
    return [column.repartition(divisions=divisions, force=True) for column in series]


def _is_index(column: object) -> bool:
    import dask.dataframe as dd

    return isinstance(column, dd.Index)


def _cut_like(array: "da.Array", name: str, model: "dd.Series | da.Array", its_name: str) -> object:
    """An array of known shape, in the partitions of a column. Finding those takes a pass."""
    import dask

    (pieces,) = partitions([model], [its_name], False)
    lengths = dask.compute(*map(dask.delayed(len), pieces))
    if sum(lengths) != array.shape[0]:
        raise ValueError(
            f"{its_name} has {sum(lengths)} items and {name} has {array.shape[0]}; they must "
            "describe the same items"
        )
    return array.rechunk((lengths, *array.shape[1:]))


def _reduce_partition(
    arguments: Arguments, reduce: Callable[[Rows], Part], *pieces: object
) -> Part:
    """Only a sorted index puts an item in the same partition on both sides."""
    if arguments.align != "index":
        indexes = [piece.index for piece in pieces if hasattr(piece, "iloc")]  # type: ignore[attr-defined]
        is_same = arguments.align == "position" or all(i.equals(indexes[0]) for i in indexes)
        if len({len(piece) for piece in pieces}) > 1 or not is_same:  # type: ignore[arg-type]
            raise ValueError(
                "the Dask partitions hold different rows and cannot be paired; take the columns "
                'from one DataFrame, or give them a sorted index and pass align="index"'
            )
    return reduce(pair(arguments.replaced(pieces)).rows())


def fold_partitions(
    located: Partitions, reduce: Callable[[Rows], Part], add: Callable[[Sequence[Part]], Part]
) -> Part:
    arguments = located.arguments
    values, names, _ = arguments.everything()
    check_align(align := arguments.align)
    model = next(k for k, value in enumerate(values) if is_partitioned(value))
    for k, (name, value) in enumerate(zip(names, values, strict=True)):
        if libraries.is_dask_frame(value) and len(value.columns) != 1:
            refuse_frame(name, len(value.columns))
        if libraries.is_dask_array(value):
            if align == "index" and k < len(arguments.values) - arguments.followers:
                raise ValueError(f'{name} has only an order and no index; leave out align="index"')
            if not is_partitioned(value):
                values[k] = _cut_like(value, name, values[model], names[model])
            elif math.prod(value.numblocks[1:]) > 1:
                raise TypeError(f"{name} has chunks of unknown size; call compute_chunk_sizes()")
    are_sorted = align != "position" and all(map(has_sorted_index, values))
    if are_sorted:
        values = _with_same_divisions(values, names)
    if align == "index" and not are_sorted:
        align = None  # then the indexes must be the same, partition by partition
    pieces = partitions(values, names, align == "index")
    for name, own in zip(names, pieces, strict=True):
        if len(own) != len(pieces[0]):
            raise ValueError(
                f"{names[0]} has {len(pieces[0])} partitions and {name} has {len(own)}, which "
                "cannot be paired; take both from one DataFrame, or give both a sorted index"
            )
    outline = arguments.replaced([True] * len(values))._replace(align=align)
    return _compute(functools.partial(_reduce_partition, outline, reduce), pieces, add)
