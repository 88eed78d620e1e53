"""Putting predictions under their matched reference labels."""

import itertools
from typing import Any

import numpy as np

from ._labels.containers import Column
from ._labels.vocabulary import kind_of, listed, object_array, to_list
from ._native import Array


def choose_unmatched(unmatched: Any, reference: Array) -> Any:
    """`reference` holds the reference labels. Ellipsis asks for the default."""
    is_typed = reference.dtype.kind in "biuf"
    if unmatched is not ...:
        if unmatched is not None and unmatched in to_list(reference):
            raise ValueError(f"unmatched={unmatched!r} is a reference label; choose another value")
        return unmatched
    labels = to_list(reference[reference < 0] if is_typed else reference)
    if not all(kind_of(kind) == "numbers" for kind in set(map(type, labels)) - {type(None)}):
        return None
    taken, unmatched = set(labels), -1
    while unmatched in taken:
        unmatched -= 1
    return unmatched


def _with_unmatched(labels: Array, unmatched: Any) -> Array:
    """The labels and then `unmatched`, in a type that changes none of them."""
    kind, dtype = labels.dtype.kind, np.dtype(object)
    if kind in "biuf" and isinstance(unmatched, (int, float, np.integer, np.floating)):
        largest = max(int(labels.max(initial=0)), -int(labels.min(initial=0)))
        if isinstance(unmatched, (float, np.floating)) or kind == "f":
            if (kind == "f" or largest <= 2**53) and not abs(float(unmatched)) >= 2**53:
                dtype = np.dtype(np.float64)
        elif max(largest, abs(int(unmatched))) < 2**63:
            dtype = np.promote_types(labels.dtype, np.min_scalar_type(-abs(int(unmatched)) - 1))
            dtype = dtype if dtype.kind == "i" else np.dtype(np.int64)
    elif kind == "U" and isinstance(unmatched, str):
        return np.append(labels, unmatched)
    if dtype.kind == "O":
        return object_array([*to_list(labels), unmatched])
    return np.append(labels.astype(dtype), dtype.type(unmatched))


def _places(labels: Array, among: Array) -> Array:
    """Where each label is in a sorted array, or -1."""
    if labels.dtype == among.dtype != object and len(among):
        places = np.minimum(np.searchsorted(among, labels), len(among) - 1)
        return np.where(among[places] == labels, places, -1)
    known = dict(zip(to_list(among), itertools.count()))
    return np.fromiter(map(known.get, to_list(labels), itertools.repeat(-1)), np.intp, len(labels))


def relabel(
    column: Column, matched_predicted: Array, matched_reference: Array, unmatched: Any
) -> Any:
    keys, vocabulary = listed(column[:2])
    # The last place is the unmatched value, and so is the last key: a missing label's -1.
    place_of_key = np.append(_places(vocabulary.labels, matched_predicted), -1)
    relabelled = _with_unmatched(matched_reference, unmatched)[place_of_key].take(keys)
    if isinstance(column.items, list):
        return dict(zip(column.items, to_list(relabelled), strict=True))
    return relabelled
