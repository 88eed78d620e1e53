"""What the integer keys of one labeling stand for."""

from collections.abc import Callable, Sequence

import numpy as np

from .. import _native
from .._native import Array
from .labels import (
    BOOLEANS,
    NUMBERS,
    Label,
    concatenate,
    kind_of,
    kinds_of,
    number,
    object_array,
    places,
    sorting_order,
    to_list,
)

MISSING = -1
"""The key of a missing label, in a `Listed` vocabulary."""


class Integers:
    """The keys are the labels themselves; those of 2^63 and more wrap around."""

    __slots__ = ("dtype",)
    has_missing = False

    def __init__(self, dtype: np.dtype[np.generic]) -> None:
        self.dtype = dtype

    def kinds(self) -> set[str]:
        return {BOOLEANS if self.dtype.kind == "b" else NUMBERS}

    def decode(self, keys: Array) -> Array:
        return keys.astype(self.dtype)

    def keys_of(self, labels: Sequence[Label]) -> list[int | None]:
        """The key of each label; None if no item could have it."""
        return list(map(self._key_of, labels))

    def _key_of(self, label: Label) -> int | None:
        if kind_of(label) not in (NUMBERS, BOOLEANS):
            return None
        key = int(label.real)  # type: ignore[attr-defined]
        lowest = 0 if self.dtype == np.uint64 else -(2**63)
        return (key + 2**63) % 2**64 - 2**63 if key == label and 0 <= key - lowest < 2**64 else None


INTEGERS = {dtype: Integers(dtype) for dtype in _native.DTYPES if dtype.kind != "f"}
INT64 = INTEGERS[np.dtype(np.int64)]


class Listed:
    """Key i is `labels[i]`. The labels are distinct, and some may be unused. It never changes.

    A score needs no names, so `labels` may be a function that makes them on first use, from data
    that the user cannot change. `ranks` are the places of ordered categories in their own order.
    """

    __slots__ = ("_labels", "has_missing", "ranks")

    def __init__(
        self,
        labels: Array | Callable[[], Array],
        has_missing: bool = False,
        ranks: Array | None = None,
    ) -> None:
        self._labels = labels
        self.has_missing = has_missing
        self.ranks = ranks

    @property
    def labels(self) -> Array:
        labels = self._labels
        if not isinstance(labels, np.ndarray):
            labels = self._labels = labels()
        return labels

    def __reduce__(self) -> tuple[type["Listed"], tuple[Array, bool, Array | None]]:
        return Listed, (self.labels, self.has_missing, self.ranks)

    def kinds(self) -> set[str]:
        return kinds_of(self.labels)

    def decode(self, keys: Array) -> Array:
        """A missing label is None."""
        if not (self.has_missing and (keys == MISSING).any()):
            return self.labels[keys]
        return object_array([*to_list(self.labels), None])[keys]

    def keys_of(self, labels: Sequence[Label]) -> list[int | None]:
        """The key of each label; None if no item could have it."""
        found = places(object_array(labels), self.labels).tolist() if labels else []
        return [None if key < 0 else key for key in found]

    def with_missing(self, has_missing: bool = True) -> "Listed":
        return Listed(self._labels, has_missing, self.ranks)

    def take(self, keys: Array) -> "Listed":
        """The labels with these keys, under the new keys 0, 1 and so on."""
        ranks = None if self.ranks is None else self.ranks[keys]
        return Listed(self.labels[keys], self.has_missing, ranks)

    def in_order(self, keys: Array) -> Array:
        """These keys, sorted by their labels."""
        return keys[sorting_order((self.labels if self.ranks is None else self.ranks)[keys])]


Vocabulary = Integers | Listed


def recode(keys: Array, new_keys: Array) -> Array:
    """Replace each listed key i by `new_keys[i]`, and leave missing ones as they are."""
    return np.append(new_keys, new_keys.dtype.type(MISSING)).take(keys)


def union(vocabularies: Sequence[Listed]) -> tuple[list[Array], Listed]:
    """The new keys of each vocabulary's labels, in one that has them all."""
    labels = concatenate([vocabulary.labels for vocabulary in vocabularies])
    codes, first = number(labels)
    ends = np.cumsum([len(vocabulary.labels) for vocabulary in vocabularies])
    has_missing = any(vocabulary.has_missing for vocabulary in vocabularies)
    joined = Listed(labels[first], has_missing, _shared_ranks(vocabularies, codes, first))
    return np.split(codes, ends[:-1]), joined


def _shared_ranks(vocabularies: Sequence[Listed], codes: Array, first: Array) -> Array | None:
    """Categories keep their order if every part agrees on it."""
    parts = [vocabulary.ranks for vocabulary in vocabularies if len(vocabulary.labels)]
    ranked = [ranks for ranks in parts if ranks is not None]
    if not ranked or len(ranked) < len(parts):
        return None
    ranks = np.concatenate(ranked)
    return ranks[first] if np.array_equal(number(ranks)[0], codes) else None
