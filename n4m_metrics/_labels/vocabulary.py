"""What the keys of one side stand for."""

import datetime
import numbers
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from .. import _native
from .._native import Array

MISSING = -1
"""The key of a missing label, in a `Listed` vocabulary."""

_KINDS: tuple[tuple[str, Any], ...] = (
    ("durations", (np.timedelta64, datetime.timedelta)),
    ("numbers", (numbers.Number, np.bool_)),
    ("text", str),
    ("bytes", bytes),
    ("dates", (np.datetime64, datetime.date)),
    ("tuples", tuple),
)
OTHER_KIND = "objects"


def kind_of(label_type: type) -> str:
    """Labels of different kinds are never equal, except for `OTHER_KIND`."""
    return next((kind for kind, types in _KINDS if issubclass(label_type, types)), OTHER_KIND)


def object_array(labels: Iterable[Any], count: int = -1) -> Array:
    """Unlike `np.array`, this keeps tuples whole and mixed types apart."""
    return np.fromiter(labels, object, count)


def to_list(labels: Array) -> list[Any]:
    # `tolist` would turn nanosecond times into integers.
    return list(labels) if labels.dtype.kind in "mM" else labels.tolist()


def _sort_key(label: Any) -> tuple[str, Any]:
    kind = kind_of(type(label))
    if kind == "tuples":
        return kind, [_sort_key(part) for part in label]
    is_ordered = isinstance(label, (str, bytes, numbers.Real, np.bool_))
    return (kind, label) if is_ordered else (f"{kind} by name", repr(label))


def sorting_order(labels: Array) -> Array:
    if labels.dtype != object:
        return np.argsort(labels, kind="stable")
    values = labels.tolist()
    if set(map(type, values)) not in ({str}, {int}, {bytes}):
        values = [_sort_key(label) for label in values]
    return np.array(sorted(range(len(values)), key=values.__getitem__), np.intp)


class Integers:
    """The keys are the labels themselves; those of 2^63 and more wrap around."""

    has_missing = False

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.dtype = dtype

    def kinds(self) -> set[str]:
        return {"numbers"}

    def decode(self, keys: Array) -> Array:
        return keys.astype(self.dtype)

    def key_of(self, label: Any) -> int | None:
        if kind_of(type(label)) != "numbers" or label != int(label.real):
            return None
        key = int(label.real)
        if self.dtype == np.uint64:
            return (key + 2**63) % 2**64 - 2**63 if 0 <= key < 2**64 else None
        return key if -(2**63) <= key < 2**63 else None


INTEGERS = {dtype: Integers(dtype) for dtype in _native.DTYPES if dtype.kind != "f"}
INT64 = INTEGERS[np.dtype(np.int64)]


class Listed:
    """Key i is `labels[i]`. The labels are distinct, and some may be unused."""

    def __init__(self, labels: Array, has_missing: bool = False, is_sorted: bool = False) -> None:
        self._labels = labels
        self.dtype = labels.dtype
        self.has_missing = has_missing
        self.is_sorted = is_sorted
        self._keys: dict[Hashable, int] | None = None

    @property
    def labels(self) -> Array:
        if self._keys is not None and (
            len(self._keys) != len(self._labels) or self.dtype != self._labels.dtype
        ):
            self._labels = object_array(self._keys, len(self._keys)).astype(self.dtype)
        return self._labels

    def kinds(self) -> set[str]:
        labels = self.labels
        return set(map(kind_of, set(map(type, labels if labels.dtype == object else labels[:1]))))

    def decode(self, keys: Array) -> Array:
        if not (self.has_missing and (keys == MISSING).any()):
            return self.labels[keys]
        return object_array([*to_list(self.labels), None])[keys]

    def key_of(self, label: Any) -> int | None:
        if self._keys is not None:
            return self._keys.get(label)
        if self.dtype != object and kind_of(type(label)) not in self.kinds():
            return None
        if self.dtype.kind in "mM":
            return next(iter(np.flatnonzero(self._labels == label).tolist()), None)
        try:
            return self._labels.tolist().index(label)  # type: ignore[no-any-return]
        except ValueError:
            return None

    def absorb(self, labels: Array) -> Array:
        """The keys of these labels, which are added if new. The cost follows their number."""
        if self._keys is None:
            self._keys = {label: key for key, label in enumerate(to_list(self._labels))}
        keys = self._keys
        if labels.dtype != self.dtype and len(labels):
            is_text = labels.dtype.kind == self.dtype.kind and self.dtype.kind in "US"
            common = np.promote_types(labels.dtype, self.dtype) if is_text else np.dtype(object)
            self.dtype = common if keys else labels.dtype
        self.is_sorted = False
        found = (keys.setdefault(label, len(keys)) for label in to_list(labels))
        return np.fromiter(found, np.int64, len(labels))

    def copy(self) -> "Listed":
        return Listed(self.labels, self.has_missing, self.is_sorted)


Vocabulary = Integers | Listed
Labels = tuple[Array, Vocabulary]
"""Keys of any shape, and what they stand for."""


def recode(keys: Array, new_keys: Array) -> Array:
    """Replace each listed key i by `new_keys[i]`, and leave missing ones as they are."""
    return np.append(new_keys, new_keys.dtype.type(MISSING)).take(keys)


def listed(labels: Labels, is_missing: Array | None = None) -> tuple[Array, Listed]:
    """The same labels with small keys from 0, and missing wherever the mask is true."""
    keys, vocabulary = labels
    if isinstance(vocabulary, Integers):
        flat = keys.reshape(-1)
        codes, first = _native.encode_integers(flat)
        keys, vocabulary = codes.reshape(keys.shape), Listed(vocabulary.decode(flat[first]))
    if is_missing is None or not is_missing.any():
        return keys, vocabulary
    return np.where(is_missing, np.int32(MISSING), keys), Listed(vocabulary.labels, True)
