"""Putting predictions under their matched reference labels."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _native
from ._native import Array
from ._read import libraries
from ._read.column import Column, Naming
from ._read.items import ids_as_labels
from ._read.labels import BOOLEANS, NUMBERS, Label, kinds_of, object_array, places, to_list
from ._read.policy import KNOWN_LABELS
from ._read.roles import Roles
from ._read.rows import Arguments, read_columns, read_rows
from ._read.vocabulary import Integers


class Matched(NamedTuple):
    """The labels of each matched pair."""

    predicted: Array
    reference: Array


def read_predictions(predicted: object, roles: Roles) -> Column:
    arguments = Arguments([predicted], ["predicted"], policy=KNOWN_LABELS)
    (column,) = read_columns(arguments)
    only_missing = Roles(missing=roles.missing)
    only_missing.check(read_rows(arguments.replaced([column])), by_side=((), (0,)))
    return column


def choose_unmatched(unmatched: Label, reference: Array, dropped: Sequence[Label]) -> Label:
    """`reference` holds all the reference's labels. Ellipsis asks for the default."""
    if unmatched is not ...:
        given = object_array([unmatched])
        is_taken = unmatched is not None and places(given, reference)[0] >= 0
        if is_taken and places(given, object_array(dropped))[0] < 0:
            raise ValueError(f"unmatched={unmatched!r} is a reference label; choose another value")
        return unmatched
    if reference.dtype == object:
        reference = object_array(label for label in reference if label is not None)
    if not kinds_of(reference) <= {NUMBERS, BOOLEANS}:
        return None
    taken = set(to_list(reference if reference.dtype == object else reference[reference < 0]))
    free = -1
    while free in taken:
        free -= 1
    return free


def _with_unmatched(labels: Array, unmatched: Label) -> Array:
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
    return np.append(labels.astype(dtype), np.array(unmatched, dtype))


def relabel(column: Column, matched: Matched, unmatched: Label) -> Array:
    # The last choice is the unmatched value, so place -1 takes it; and so does a missing key.
    choices = _with_unmatched(matched.reference, unmatched)
    keys, wanted = column.keys, matched.predicted
    if isinstance(column.vocabulary, Integers) and keys.dtype.kind == wanted.dtype.kind == "i":
        low, high = _native.label_range(keys.ravel("K"))
        if high - low <= keys.size:  # indexing by the label is several times quicker than hashing
            is_within = (low <= wanted) & (wanted <= high)
            by_label = np.full(high - low + 1, choices[-1], choices.dtype)
            by_label[wanted[is_within].astype(np.int64) - low] = choices[:-1][is_within]
            return by_label.take(keys.astype(np.int64, copy=False) - low if low else keys)
    keys, vocabulary = column.listed()
    return choices.take(np.append(places(vocabulary.labels, wanted), -1)).take(keys)


def in_container_of(predicted: object, column: Column, labels: Array) -> object:
    """Keeps what `predicted` said about its items, and where it lives."""
    items = column.items()
    if items is not None and items.naming is Naming.KEYS:
        return dict(zip(to_list(ids_as_labels(items.ids)), to_list(labels), strict=True))
    if libraries.is_pandas_series(predicted):
        return sys.modules["pandas"].Series(labels, predicted.index, name=predicted.name)
    if libraries.is_polars_series(predicted):
        values = labels.tolist() if labels.dtype == object else labels
        return sys.modules["polars"].Series(predicted.name, values, strict=False)
    if libraries.is_xarray(predicted):
        return predicted.copy(data=labels)
    if libraries.is_tensor(predicted) and labels.dtype.kind in "biuf":
        # Apple's GPUs have no float64, so floats stay as narrow as the labels allow.
        is_narrow = labels.dtype == np.float64 and predicted.device.type == "mps"
        values = labels.astype(np.float32) if is_narrow else labels
        return sys.modules["torch"].from_numpy(values).to(predicted.device)
    return labels
