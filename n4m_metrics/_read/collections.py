"""Several labelings of the same items: finding them in a collection, and giving them one set of
noise and dropped keys."""

import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np

from .._native import Array
from . import libraries
from .column import Shape
from .containers import frame_columns, to_host
from .labels import identity
from .roles import Keys, Roles
from .rows import Rows
from .vocabulary import MISSING, recode

_CONTAINER_MARKS = ("shape", "communities", "__dlpack__", "__arrow_c_stream__", "__arrow_c_array__")


class Member(NamedTuple):
    """One labeling: its key or position in the collection, and its name in messages."""

    key: Hashable
    name: str
    labeling: object


def _is_labeling(entry: object) -> bool:
    """Whether an entry of a collection is a labeling itself, not a label or a cluster."""
    if isinstance(entry, (str, bytes, np.generic)) or getattr(entry, "shape", None) == ():
        return False
    if isinstance(entry, Set):
        return any(isinstance(member, Set) for member in itertools.islice(entry, 1))
    return isinstance(entry, Iterable) or any(hasattr(entry, mark) for mark in _CONTAINER_MARKS)


def _entries(collection: object) -> list[tuple[Hashable, object]] | None:
    """The keys and entries; None if this can only be one labeling, or is no collection at all."""
    if libraries.is_dask_frame(collection):
        return [(key, collection[key]) for key in collection.columns]
    if (columns := frame_columns(collection)) is not None:
        return columns
    if isinstance(collection, Mapping):
        return list(collection.items())
    shape: Shape = getattr(collection, "shape", ())
    if len(shape) > 1:
        if libraries.is_xarray(collection):
            keys = getattr(collection, "indexes", {}).get(collection.dims[0], range(shape[0]))
            return list(zip(keys, collection, strict=True))
        return list(enumerate(to_host(collection)))
    if libraries.is_pandas_series(collection) or isinstance(collection, np.ndarray):
        first = list(itertools.islice(collection, 1)) if shape else []
        if not first or isinstance(first[0], tuple) or not _is_labeling(first[0]):
            return None
        return list(zip(getattr(collection, "index", itertools.count()), collection, strict=False))
    is_one = any(hasattr(collection, mark) for mark in (*_CONTAINER_MARKS, "membership"))
    if is_one or isinstance(collection, (str, bytes, Set)) or not isinstance(collection, Iterable):
        return None
    return list(enumerate(collection))


def members_of(collection: object, name: str) -> list[Member]:
    """The labelings in an array, a sequence, a dict or a frame; or the one that it is itself."""
    entries = _entries(collection)
    if entries is None:
        return [Member(getattr(collection, "name", None) or 0, name, collection)]
    if not entries:
        raise ValueError(f"{name} holds no labeling")
    if not _is_labeling(entries[0][1]):
        is_mapping = isinstance(collection, Mapping)
        return [Member(0, name, collection if is_mapping else [entry for _, entry in entries])]
    return [Member(key, f"{name}[{key!r}]", labeling) for key, labeling in entries]


def share_keys(
    rows: Rows, roles: Roles, by_side: Sequence[Sequence[int]], in_order: bool
) -> tuple[list[Array], Keys]:
    """Check the roles, and give each of their labels the same key in every labeling, since C takes
    one set of keys for a whole side. `by_side` says which labelings serve on which side."""
    roles.check(rows, by_side)
    columns = [column.in_order() if in_order else column for column in rows.columns]
    special = {identity(label): label for own in (*roles.noise, *roles.drop) for label in own}
    own_keys = [column.vocabulary.keys_of(list(special.values())) for column in columns]
    is_any_missing = any(column.vocabulary.has_missing for column in columns)
    if not is_any_missing and all(found == own_keys[0] for found in own_keys):
        return [column.keys for column in columns], roles.keys([columns[0].vocabulary] * 2)

    shared_key = {form: MISSING - 1 - number for number, form in enumerate(special)}
    vectors = []
    for column in columns:
        if in_order:
            column = column.compacted().in_order()
        codes, vocabulary = column.listed()
        new_keys = np.arange(len(vocabulary.labels), dtype=np.int32)
        found = vocabulary.keys_of(list(special.values()))
        for key, shared in zip(found, shared_key.values(), strict=True):
            if key is not None:
                new_keys[key] = shared
        vectors.append(recode(codes, new_keys))

    def keys_of(role: str, side: int) -> tuple[int, ...]:
        keys = [shared_key[identity(label)] for label in roles.labels(role)[side]]
        return (*keys, MISSING) if roles.missing[side] == role else (*keys,)

    return vectors, Keys(*((keys_of(role, 0), keys_of(role, 1)) for role in ("noise", "drop")))
