"""Bringing groups and samples into memory as flat `Rows`, having counted them where they were."""

from collections.abc import Sequence

import numpy as np

from .._read import libraries
from .._read.column import Column, Remote, Source
from .._read.rows import Arguments, Paired, Rows
from .._read.vocabulary import INTEGERS
from . import Located, count, device, fold, locate
from .joining import add_rows, column_of, distinct_rows


def condensed(located: Located) -> Rows:
    """Rows that are in memory as they are; of any others, the distinct ones with weights."""
    return located.flat() if isinstance(located, Rows) else fold(located, distinct_rows, add_rows)


def cell_rows(located: Located, names: Sequence[str]) -> Rows:
    """The cells of two labelings, as rows with weights."""
    counts = count(located)
    *keys, weights = counts.table.cells()
    return Rows(list(map(column_of, keys, counts.vocabularies)), names, weights, counts.advice)


def sample_rows(arguments: Arguments) -> Rows:
    """As `condensed`, for two labelings, which have quicker ways to be counted."""
    located = locate(arguments)
    return located.flat() if isinstance(located, Rows) else cell_rows(located, arguments.names)


def _sample_numbers(paired: Paired) -> Source:
    """Each item's place along the first axis, as a broadcast array beside the items."""
    arrays: list[device.DeviceArray] = paired.remote_arrays()
    samples = paired.shape[0]
    upright = (samples,) + (1,) * (len(paired.shape) - 1)
    if all(map(libraries.is_on_device, arrays)):
        xp = device.namespace_of(arrays)
        numbers = xp.arange(samples, dtype=xp.int32, device=arrays[0].device)
        return Remote(xp.broadcast_to(xp.reshape(numbers, upright), paired.shape))
    numbers = np.arange(samples, dtype=np.min_scalar_type(samples)).reshape(upright)
    if lazy := [array for array in arrays if libraries.is_dask_array(array)]:
        import dask.array as da

        chunks = lazy[0].chunks[: len(paired.shape)]
        numbers = da.from_array(numbers, (chunks[0], *upright[1:]))
        return Remote(da.broadcast_to(numbers, paired.shape, chunks))
    return Column(np.broadcast_to(numbers, paired.shape), INTEGERS[numbers.dtype])


def with_sample_numbers(paired: Paired) -> Paired:
    """The batch with a third column, which makes its samples groups."""
    numbers, arguments = _sample_numbers(paired), paired.arguments
    arguments = arguments._replace(
        values=[*arguments.values, numbers], names=[*arguments.names, "sample"], followers=1
    )
    sources = [*paired.sources[:2], numbers, *paired.sources[2:]]
    return paired._replace(arguments=arguments, sources=sources)
