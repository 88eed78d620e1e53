"""Finding the samples of a batch, the runs of a sweep and the columns that make groups."""

from collections.abc import Hashable, Mapping
from typing import TypeGuard

import numpy as np

from .._native import Array
from . import libraries
from .collections import Member, members_of
from .column import AnyArray
from .containers import frame_columns, open_source
from .dask_columns import is_partitioned
from .items import Align, ids_as_labels
from .policy import LABELS, Policy
from .rows import SIDES, Arguments


class _Stacked(Policy):
    sample_axes = 1


STACKED = _Stacked()
"""For arrays whose first axis numbers the samples."""


def _is_frame(value: object) -> bool:
    return libraries.is_dask_frame(value) or frame_columns(value) is not None


def is_stack(value: object) -> TypeGuard[AnyArray]:
    """Whether this is an array with a sample at each place along its first axis."""
    return not _is_frame(value) and len(getattr(value, "shape", ())) > 1


def stack_names(stack: object, samples: int) -> Array:
    """The samples' positions, or xarray's index of them if it has them all."""
    if libraries.is_xarray(stack) and len(stack) == samples:
        index = getattr(stack, "indexes", {}).get(stack.dims[0])
        if index is not None:
            return ids_as_labels(index)
    return np.arange(samples)


def refuse_unknown_shape(array: object, name: str) -> None:
    if is_partitioned(array):
        raise TypeError(f"{name} has chunks of unknown size; call compute_chunk_sizes()")


def members_in_place(collection: object, name: str) -> list[Member]:
    """As `members_of`, but the slices of an array stay where it is."""
    is_elsewhere = (
        libraries.is_on_device(collection)
        or libraries.is_dask_array(collection)
        or libraries.is_stored_array(collection)
    )
    if is_elsewhere and is_stack(collection):
        refuse_unknown_shape(collection, name)
        return members_of([collection[i, ...] for i in range(collection.shape[0])], name)  # type: ignore[index]
    return members_of(collection, name)


def opened(value: object, name: str, policy: Policy = LABELS) -> object:
    """An argument that will be paired with several others, read once if it is in memory."""
    return value if value is None or is_partitioned(value) else open_source(value, name, policy)


def _samples_of(batch: object, name: str) -> dict[Hashable, Member]:
    if _is_frame(batch):
        raise TypeError(
            f"{name} is a frame, whose samples could be its rows or its columns; pass "
            f"{name}.to_numpy() for rows, or use score_groups if a column names the samples"
        )
    members = members_in_place(batch, name)
    if members[0].name == name:
        raise ValueError(
            f"{name} is one labeling, not a batch; pass an array with the samples along its first "
            "axis or a list of arrays, or use compare for one sample"
        )
    if isinstance(batch, Mapping):
        return {member.key: member for member in members}
    return dict(enumerate(members))


def _check_series_indexes(given: Mapping[str, object], align: Align) -> None:
    """The samples in Series pair by position, so their indexes must not say otherwise."""
    indexes = {name: x.index for name, x in given.items() if libraries.is_pandas_series(x)}
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if align != "position" and not index.equals(indexes[first]):
            raise ValueError(
                f"{first} and {name} have different indexes; pass each as .to_dict() to pair their "
                'samples by index, or align="position" to go by order'
            )


def paired_samples(
    reference: object, predicted: object, weights: object, align: Align
) -> dict[Hashable, Arguments]:
    """Each sample's arguments, under its position, or its key if the batches are dicts."""
    given = dict(zip(SIDES, (reference, predicted), strict=True))
    if weights is not None:
        given["weights"] = weights
    batches = {name: _samples_of(batch, name) for name, batch in given.items()}
    _check_series_indexes(given, align)
    keys = batches["reference"].keys()
    for name, batch in batches.items():
        if len(batch) != len(keys):
            raise ValueError(
                f"reference has {len(keys)} samples and {name} has {len(batch)}; they must "
                "describe the same samples"
            )
        for key in keys - batch.keys():
            raise ValueError(
                f"reference has the sample {key!r} and {name} does not; pass dicts with the same "
                "keys, or lists in the same order"
            )
    found = {}
    for key in keys:
        sides = [batches[side][key] for side in SIDES]
        own_weights = None if weights is None else batches["weights"][key].labeling
        values, names = [side.labeling for side in sides], [side.name for side in sides]
        found[key] = Arguments(values, names, own_weights, align)
    return found


def _is_series(value: object) -> bool:
    return (
        libraries.is_pandas_series(value)
        or libraries.is_polars_series(value)
        or libraries.is_dask_column(value)
    )


def group_columns(by: object) -> list[Member]:
    """The columns of a frame or a list of Series; or else the one that `by` is, named "group"."""
    if isinstance(by, str):
        raise TypeError(f"by must be the column itself, such as frame[{by!r}], not its name")
    columns: list[tuple[Hashable, object]] | None
    if libraries.is_dask_frame(by):
        columns = [(key, by[key]) for key in by.columns]
    elif isinstance(by, list) and by and all(map(_is_series, by)):
        columns = [(series.name, series) for series in by]
    else:
        columns = frame_columns(by)
    if columns == []:
        raise ValueError("by is a frame with no column; pass one that has each item's group")
    if columns is None or len(columns) == 1:
        return [Member("group", "by", by if columns is None else columns[0][1])]
    return [Member(key, f"by[{key!r}]", column) for key, column in columns]
