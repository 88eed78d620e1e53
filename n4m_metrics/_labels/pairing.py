"""Lining the arguments up, so that one position means one item."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._native import Array
from .containers import Column, read_column
from .items import check_align, pair_items
from .policy import COUNTS, Policy
from .shapes import check_axis_names, flatten
from .vocabulary import MISSING, Integers, Vocabulary

Rows = tuple[list[Array], list[Vocabulary], Array | None]
"""For each labeling, a vector of keys and its vocabulary; and the weights."""


def read_rows(
    labelings: Sequence[Any], names: Sequence[str], weights: Any, align: str | None, policy: Policy
) -> Rows:
    keys: list[Array] = []
    vocabularies: list[Vocabulary] = []
    items: list[Any] = []
    is_lined_up = align is None
    for labeling in labelings:
        vector, vocabulary, index = read_column(labeling, names[len(keys)], policy)
        keys.append(vector)
        vocabularies.append(vocabulary)
        items.append(index)
        if index is not None or vector.ndim != 1 or len(vector) != keys[0].size:
            is_lined_up = False
    if weights is not None:
        weights = read_column(weights, "weights", COUNTS)
        is_lined_up = is_lined_up and weights[2] is None and weights[0].shape == keys[0].shape
    if is_lined_up:
        return keys, vocabularies, weights and as_counts(weights, "weights")

    check_align(align)
    check_axis_names(names, labelings)
    count, columns = len(keys), list(map(Column, keys, vocabularies, items))
    if weights is not None:
        names = [*names, "weights"]
        columns.append(Column(*weights))
    columns = pair_items(columns, names, count, "position" if policy.pairs_by_position else align)
    keys, vocabularies = [c.keys for c in columns[:count]], [c.vocabulary for c in columns[:count]]
    numbers = [c.keys if isinstance(c.vocabulary, Integers) else None for c in columns[:count]]
    keys = flatten(
        keys + [as_counts(c, "weights") for c in columns[count:]], names, numbers, policy
    )
    return keys[:count], vocabularies, None if weights is None else keys[-1]


def as_counts(column: tuple[Array, Vocabulary, Any], name: str) -> Array:
    """Numbers for C, which refuses negative ones and too large a total."""
    keys, vocabulary, _ = column
    if isinstance(vocabulary, Integers):
        return keys
    if vocabulary.has_missing and (keys == MISSING).any():
        raise ValueError(f"{name} must have a number for every item, but some are missing")
    if kinds := vocabulary.kinds() - {"numbers"}:
        raise TypeError(f"{name} must be whole numbers, not {kinds.pop()}")
    values = vocabulary.labels.tolist()
    for value in values:
        if value != int(value.real):
            COUNTS.fraction(name, value)
    return np.array([min(max(int(value.real), -1), 2**62) for value in values], np.int64)[keys]
