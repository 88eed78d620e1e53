"""Counting where the labels are: in memory, in stored blocks, on Dask or on a GPU.

Every source ends in `Rows`, which a caller's function reduces to something small that adds, such
as `Counts`. A source knows nothing of roles or scores.
"""

from collections.abc import Callable, Sequence
from typing import TypeGuard, TypeVar

from .._read import libraries
from .._read.dask_columns import is_partitioned
from .._read.rows import Arguments, Paired, Rows, pair, read_rows, read_two
from . import cuda, device
from .blocks import fold_blocks
from .counts import Counts
from .dask import Partitions, fold_dask_arrays, fold_partitions

Part = TypeVar("Part")
Located = Rows | Paired | Partitions
"""Rows in memory, arrays that are elsewhere, or Dask columns."""


def locate(arguments: Arguments) -> Located:
    """Read and pair the arguments, but leave those where they are that can be counted there."""
    if (rows := read_two(arguments)) is not None:
        return rows
    values = arguments.everything()[0]
    if any(map(is_partitioned, values)):
        if all(is_partitioned(value) or libraries.is_dask_array(value) for value in values):
            return Partitions(arguments)
        return read_rows(arguments)  # one side is in memory, so the other fits too
    paired = pair(arguments)
    remote = paired.remote_arrays()
    is_in_blocks = any(libraries.is_dask_array(a) or libraries.is_stored_array(a) for a in remote)
    if is_in_blocks or (len(remote) == len(values) and device.are_together(remote)):
        return paired
    return paired.rows()


def _is_on_device(located: Located) -> TypeGuard[Paired]:
    return isinstance(located, Paired) and all(map(libraries.is_on_device, located.remote_arrays()))


def fold(
    located: Located, reduce: Callable[[Rows], Part], add: Callable[[Sequence[Part]], Part]
) -> Part:
    """Reduce the rows, in as many parts as their place calls for, and add the parts.

    From a GPU, each distinct row comes once, with a weight. On Dask, both functions and the parts
    are pickled.
    """
    if isinstance(located, Rows):
        return reduce(located)
    if isinstance(located, Partitions):
        return fold_partitions(located, reduce, add)
    if _is_on_device(located):
        return reduce(device.distinct_rows(located))
    if any(map(libraries.is_dask_array, located.remote_arrays())):
        return fold_dask_arrays(located, reduce, add)
    return fold_blocks(located, reduce, add)


def count(located: Located) -> Counts:
    """The raw table of two labelings. Check it with `Roles.check` before it is scored."""
    if _is_on_device(located) and located.arguments.weights is None:
        counts = cuda.count_dense(*located.remote_arrays())
        if counts is not None:
            return counts
    return fold(located, Counts.of, Counts.total)
