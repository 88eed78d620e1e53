"""One argument, read: a key for each item, and all that its container knew about the items."""

import enum
from collections.abc import Hashable, Mapping, Sequence
from types import EllipsisType
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from .. import _native
from .._native import Array
from .vocabulary import MISSING, Integers, Listed, Vocabulary, recode, union

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr

Shape = tuple[int, ...]
Where = tuple[slice, ...]


class Naming(enum.Enum):
    """How a container says which item is which."""

    KEYS = enum.auto()  # a dict or clusters of members, whose order means nothing
    INDEX = enum.auto()  # pandas or xarray: an order and an index, so `align` must choose
    NAMES = enum.auto()  # a graph's named vertices, which also have an order
    POSITIONS = enum.auto()  # a graph's numbered vertices


class Items(NamedTuple):
    naming: Naming
    ids: "Array | pd.Index"


class Axis(NamedTuple):
    """`coordinates` are xarray's other descriptions of the items along an axis with no index."""

    items: Items | None = None
    name: Hashable = None
    coordinates: "Mapping[Hashable, xr.Variable] | None" = None


class Column(NamedTuple):
    """The keys have the argument's shape. `axes` is empty if only their order tells items apart."""

    keys: Array
    vocabulary: Vocabulary
    axes: tuple[Axis, ...] = ()

    @property
    def shape(self) -> Shape:
        return self.keys.shape

    def items(self) -> Items | None:
        """Those along the first axis."""
        return self.axes[0].items if self.axes else None

    def with_items(self, naming: Naming, ids: "Array | pd.Index") -> "Column":
        return Column(self.keys, self.vocabulary, (Axis(Items(naming, ids)),))

    def listed(self) -> tuple[Array, Listed]:
        """The same labels under small keys from 0."""
        if isinstance(self.vocabulary, Listed):
            return self.keys, self.vocabulary
        flat = self.keys.reshape(-1)
        codes, first = _native.encode_integers(flat)
        return codes.reshape(self.shape), Listed(self.vocabulary.decode(flat[first]))

    def in_order(self) -> "Column":
        """The same labels under keys that rise with them, so that ties fall as in `compare`."""
        if isinstance(self.vocabulary, Integers) and (
            self.keys.dtype != np.uint64 or self.keys.max(initial=0) < 2**63
        ):
            return self
        keys, vocabulary = self.listed()
        order = vocabulary.in_order(np.arange(len(vocabulary.labels)))
        ranks = np.argsort(order).astype(np.int32)
        return Column(recode(keys, ranks), vocabulary.take(order), self.axes)

    def take(self, positions: Array, axis: int = 0) -> "Column":
        """Position -1 is a missing label."""
        if positions.min(initial=0) >= 0:
            return Column(self.keys.take(positions, axis), self.vocabulary)
        keys, vocabulary = self.listed()
        gap = np.full((*self.shape[:axis], 1, *self.shape[axis + 1 :]), MISSING, np.int8)
        padded = np.concatenate([keys, gap], axis)
        return Column(padded.take(positions, axis), vocabulary.with_missing())

    def compacted(self) -> "Column":
        """The same labels, listed without any that no item has."""
        if isinstance(self.vocabulary, Integers):
            return Column(*self.listed(), self.axes)
        keys, used = used_keys(self.keys)
        return Column(keys, self.vocabulary.take(used), self.axes)

    def block(self, where: Where) -> "Column":
        """A part of the items, which lists no more labels than it has items."""
        part = Column(self.keys[where], self.vocabulary)
        labels = len(self.vocabulary.labels) if isinstance(self.vocabulary, Listed) else 0
        return part.compacted() if labels > part.keys.size else part


def end_to_end(columns: Sequence[Column]) -> Column:
    """Vectors as one, under a vocabulary that lists the labels of them all."""
    listed = [column.listed() for column in columns]
    new_keys, vocabulary = union([own for _, own in listed])
    keys = [recode(own, new) for (own, _), new in zip(listed, new_keys, strict=True)]
    return Column(np.concatenate(keys), vocabulary)


def used_keys(keys: Array) -> tuple[Array, Array]:
    """New keys from 0, with missing ones left as they are, and the old key of each."""
    flat = keys.reshape(-1)
    codes, first = _native.encode_integers(flat)
    is_missing = flat[first] == MISSING
    return without(codes, is_missing).reshape(keys.shape), flat[first[~is_missing]]


def without(codes: Array, is_missing: Array) -> Array:
    """Make the marked codes missing, and close the gaps that they leave."""
    if not is_missing.any():
        return codes
    return recode(codes, np.where(is_missing, MISSING, np.cumsum(~is_missing) - 1).astype(np.int32))


class AnyArray(Protocol):
    """An array of any library."""

    @property
    def shape(self) -> Shape: ...
    def __getitem__(self, where: tuple[slice | EllipsisType, ...], /) -> "AnyArray": ...


class Remote(NamedTuple):
    """An argument that is not read yet: a Dask, Zarr or HDF5 array, or one on a GPU."""

    array: AnyArray
    axes: tuple[Axis, ...] = ()

    @property
    def shape(self) -> Shape:
        return tuple(self.array.shape)

    def take(self, positions: Array, axis: int = 0) -> "Remote":
        """Position -1 is a missing label."""
        import dask.array as da

        array = da.asanyarray(self.array)
        taken = da.take(array, np.maximum(positions, 0), axis)
        if positions.min(initial=0) >= 0:
            return Remote(taken)
        is_gap = (positions < 0).reshape([-1 if i == axis else 1 for i in range(array.ndim)])
        is_gap = da.broadcast_to(is_gap, taken.shape).rechunk(taken.chunks)
        return Remote(da.ma.masked_where(is_gap, taken))

    def block(self, where: Where) -> AnyArray:
        return self.array[where]


Source = Column | Remote
