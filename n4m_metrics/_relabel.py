"""Putting predictions under their matched reference labels."""

from typing import Any

import numpy as np

from ._labels.containers import Column
from ._labels.vocabulary import listed, object_array, to_list
from ._native import Array


def choose_unmatched(unmatched: Any, reference: Array) -> Any:
    """`reference` holds the reference labels. Ellipsis asks for the default."""
    if unmatched is not ...:
        if unmatched is not None and unmatched in to_list(reference):
            raise ValueError(f"unmatched={unmatched!r} is a reference label; choose another value")
        return unmatched
    labels = [label for label in to_list(reference) if label is not None]
    if not all(isinstance(label, (int, float)) for label in labels):
        return None
    taken, unmatched = set(labels), -1
    while unmatched in taken:
        unmatched -= 1
    return unmatched


def _with_unmatched(labels: Array, unmatched: Any) -> Array:
    """The labels and then `unmatched`, in a type that changes none of them."""
    values = [*to_list(labels), unmatched]
    kind = labels.dtype.kind
    candidates: list[Any] = []
    if kind in "biuf" and isinstance(unmatched, (int, np.integer)):
        candidates = [np.result_type(labels.dtype, np.int8) if kind != "u" else np.int64, np.int64]
    elif kind in "biuf" and isinstance(unmatched, float):
        candidates = [np.float64]
    elif kind == "U" and isinstance(unmatched, str):
        candidates = [str]
    for dtype in candidates:
        try:
            typed = np.array(values, dtype)
        except OverflowError:
            continue
        if all(a == b or b != b for a, b in zip(typed.tolist(), values, strict=True)):
            return typed
    return object_array(values)


def relabel(
    column: Column, matched_predicted: Array, matched_reference: Array, unmatched: Any
) -> Any:
    keys, vocabulary = listed(column[:2])
    places = {label: place for place, label in enumerate(to_list(matched_predicted))}
    # The last place is the unmatched value, and so is the last key: a missing label's -1.
    place_of_key = [*(places.get(label, -1) for label in to_list(vocabulary.labels)), -1]
    relabelled = _with_unmatched(matched_reference, unmatched)[place_of_key].take(keys)
    if isinstance(column.items, dict):
        return dict(zip(column.items, to_list(relabelled), strict=True))
    return relabelled
