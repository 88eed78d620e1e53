"""Recognising a container and handing it to its reader."""

import itertools
import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

import numpy as np

from .._native import Array
from .arrays import read_array
from .arrow import read_arrow
from .frames import read_pandas, read_polars
from .objects import number_items, read_sequence
from .policy import ARGMAX_HINT, Policy
from .vocabulary import INT64, INTEGERS, Listed, Vocabulary


class Column(NamedTuple):
    """One argument, read. `items` says which item each key belongs to: a list, a pandas index,
    or None if only the order tells."""

    keys: Array
    vocabulary: Vocabulary
    items: Any = None


def is_instance(value: Any, module: str, *classes: str) -> bool:
    """`isinstance` for an optional library, without importing it."""
    if (library := sys.modules.get(module)) is not None:
        for name in classes:
            if isinstance(value, getattr(library, name, ())):  # it may be half imported
                return True
    return False


def frame_columns(value: Any) -> list[Any] | None:
    """The columns, if this is a frame."""
    if is_instance(value, "pandas", "DataFrame"):
        return [column for _, column in value.items()]
    if is_instance(value, "polars", "DataFrame"):
        return list(value.get_columns())
    return list(value.columns) if is_instance(value, "pyarrow", "Table", "RecordBatch") else None


def to_host(value: Any) -> Array:
    """Any array or tensor as a NumPy array, copied only if it lives on a device."""
    if is_instance(value, "torch", "Tensor"):
        if value.is_floating_point() and value.element_size() < 4:
            value = value.float()  # NumPy has no bfloat16
        value = value.numpy(force=True)
    elif is_instance(value, "cupy", "ndarray"):
        value = value.get()
    elif not hasattr(value, "__array__") and hasattr(value, "__dlpack__"):
        value = np.from_dlpack(value)
    array: Array = np.asanyarray(value)
    return array


def read_column(value: Any, name: str, policy: Policy) -> tuple[Array, Vocabulary, Any]:
    """The fields of a `Column`; building one would cost a tenth of a small call."""
    if type(value) is np.ndarray and (vocabulary := INTEGERS.get(value.dtype)):
        return value, vocabulary, None
    if isinstance(value, Column):
        return value
    if isinstance(value, (list, tuple)):
        if value and isinstance(value[0], Set):
            return _read_communities(value, name)
        if value and isinstance(value[0], list):
            policy.nested(name, value)
        return *read_sequence(value, name, policy), None
    if isinstance(value, np.ndarray):
        return *read_array(value, name, policy), None
    if is_instance(value, "pandas", "Series"):
        return *read_pandas(value, name, policy), value.index
    if is_instance(value, "pandas", "MultiIndex"):
        return *read_sequence(value.tolist(), name, policy), None
    if is_instance(value, "pandas", "Index") or is_instance(
        value, "pandas.api.extensions", "ExtensionArray"
    ):
        return *read_pandas(value, name, policy), None
    if is_instance(value, "polars", "Series"):
        return *read_polars(value, name, policy), None
    if is_instance(value, "pyarrow", "Array", "ChunkedArray"):
        return *read_arrow(value, name, policy), None
    return _read_other(value, name, policy)


def _read_other(value: Any, name: str, policy: Policy) -> tuple[Array, Vocabulary, Any]:
    if (columns := frame_columns(value)) is not None:
        if len(columns) != 1:
            raise ValueError(
                f"{name} is a frame of {len(columns)} columns; pass the one that holds the labels "
                f"({ARGMAX_HINT})"
            )
        return read_column(columns[0], name, policy)
    if isinstance(value, Mapping):
        return *read_sequence(list(value.values()), name, policy), list(value)
    if isinstance(value, range) and max(abs(value.start), abs(value.stop), abs(value.step)) < 2**62:
        return np.arange(len(value), dtype=np.int64) * value.step + value.start, INT64, None
    is_single = isinstance(value, (str, bytes, np.generic))
    if not is_single and (hasattr(value, "__array__") or hasattr(value, "__dlpack__")):
        return *read_array(to_host(value), name, policy), None
    if (
        is_single
        or not isinstance(value, Iterable)
        or is_instance(value, "scipy.sparse", "sparray", "spmatrix")
    ):
        raise TypeError(
            f"{name} must be a sequence with one entry per item, not {type(value).__name__}"
        )
    values = list(value)
    if isinstance(value, Set):
        if not values or not all(isinstance(member, Set) for member in values):
            raise TypeError(
                f"{name} is a set, which has no order; pass a list or a dict of item: label"
            )
        values.sort(key=lambda community: sorted(map(repr, community)))  # the same names each run
    return read_column(values, name, policy)


def _read_communities(communities: Any, name: str) -> Column:
    """Sets of items. Each is labelled by its position."""
    for community in communities:
        if not isinstance(community, Set):
            raise TypeError(f"{name} mixes sets of items with {type(community).__name__}")
    items = list(itertools.chain.from_iterable(communities))
    if (repeats := np.flatnonzero(number_items([items])[0] != np.arange(len(items)))).size:
        raise ValueError(
            f"{name} has the item {items[repeats[0]]!r} in two sets; clusters must not overlap"
        )
    labels = np.arange(len(communities))
    return Column(
        np.repeat(labels, list(map(len, communities))), Listed(labels, is_sorted=True), items
    )
