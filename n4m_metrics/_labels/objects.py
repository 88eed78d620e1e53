"""Python objects as labels, equal exactly when Python says so."""

import contextlib
import itertools
import math
import operator
import struct
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _native
from .._native import Array
from .policy import Policy
from .vocabulary import INT64, MISSING, Labels, Listed, object_array, recode

_PLAIN_TYPES = {str, int, bool, bytes}
_SAMPLE = 512
_PIECE = 1024


def _as_integers(values: Sequence[Any]) -> Array | None:
    if values and (type(values[0]) is int or isinstance(values[0], np.integer)):
        with contextlib.suppress(struct.error, TypeError):  # not all are 64-bit integers
            return np.frombuffer(struct.Struct(f"{len(values)}q").pack(*values), np.int64)
    return None


def number_items(lists: Sequence[list[Any]]) -> list[Array]:
    """Codes in order of first appearance across the lists. Any hashable may be an item."""
    integers = [array for values in lists if (array := _as_integers(values)) is not None]
    if len(integers) == len(lists):
        codes = _native.encode_integers(np.concatenate(integers))[0]
    else:
        codes = _number(list(itertools.chain(*lists)))[0]
    return np.split(codes, np.cumsum(list(map(len, lists)))[:-1])


def read_sequence(values: Sequence[Any], name: str, policy: Policy) -> Labels:
    """A list or a tuple."""
    if (keys := _as_integers(values)) is not None:
        return keys, INT64
    return read_objects(object_array(values, len(values)), name, policy)


def read_strings(array: Array, name: str, policy: Policy) -> Labels:
    """A StringDType vector, whose bytes only NumPy can reach."""
    return _clean(*_number(array), name, policy)


def read_objects(objects: Array, name: str, policy: Policy) -> Labels:
    """A vector of objects. It often repeats a few, so identities are counted first."""
    objects = np.ascontiguousarray(objects)
    identities = _native.addresses(objects)
    if len(objects) > 4 * _SAMPLE and not _is_varied(_sample(identities), 0.99):
        codes, first = _native.encode_integers(identities)
        keys, vocabulary = _read_values(objects[first], name, policy)
        is_unchanged = len(vocabulary.labels) == len(first)
        return codes if is_unchanged else keys.take(codes), vocabulary
    return _read_values(objects, name, policy)


def _sample(values: Array) -> list[Any]:
    return values[:: len(values) // _SAMPLE | 1].tolist()  # type: ignore[no-any-return]


def _is_varied(sample: list[Any], share: float) -> bool:
    return len(set(sample)) > share * len(sample)


def _read_values(objects: Array, name: str, policy: Policy) -> tuple[Array, Listed]:
    try:
        if len(objects) > 4 * _SAMPLE and _is_varied(_sample(objects), 0.9):
            encoded = _encode_strings(objects.tolist())
            if encoded is not None:
                return encoded[0], Listed(objects[encoded[1]])
        keys, labels = _number(objects)
    except TypeError:  # unhashable, but perhaps only a wrapper
        keys, labels = np.arange(len(objects), dtype=np.int32), objects.tolist()
    return _clean(keys, labels, name, policy)


def _number(values: list[Any] | Array) -> tuple[Array, list[Any]]:
    """Codes in order of first appearance, and the distinct values. Pieces stay in the cache."""
    codes: defaultdict[Any, int] = defaultdict(itertools.count().__next__)
    keys = np.empty(len(values), np.int32)
    for start in range(0, len(values), _PIECE):
        part = values[start : start + _PIECE]
        piece = part if isinstance(part, list) else part.tolist()
        found = operator.itemgetter(*piece)(codes) if len(piece) > 1 else [codes[piece[0]]]
        struct.Struct(f"{len(piece)}i").pack_into(keys.data, 4 * start, *found)
    return keys, list(codes)


def _encode_strings(values: list[Any]) -> tuple[Array, Array] | None:
    """C outruns a dict once the distinct strings outgrow the cache."""
    if operator.countOf(map(type, values), str) != len(values):
        return None
    text = "\0".join(itertools.chain([""], values, [""])).encode("utf-8", "surrogatepass")
    offsets = np.flatnonzero(np.frombuffer(text, np.uint8) == 0)
    return _native.encode_offset_text(text, offsets) if len(offsets) == len(values) + 1 else None


def plain_label(label: Any, name: str, policy: Policy) -> Any:
    """The label without its wrapper; None if it is missing."""
    if label is np.ma.masked:
        return None
    if hasattr(label, "as_py"):  # an Arrow scalar
        label = label.as_py()
    elif getattr(label, "ndim", None) == 0 and not isinstance(label, np.generic):
        label = label.item()  # tensors hash by identity
    if type(label).__hash__ is None or getattr(label, "ndim", False):
        raise TypeError(
            f"{name} holds a {type(label).__name__}, which cannot be a label; pass an image as an "
            "array, communities as sets, and a compound label as a tuple"
        )
    if type(label).__name__ == "NAType" or label != label:
        return None
    if isinstance(label, (float, np.floating)):
        if math.isinf(label):
            policy.infinity(name, label)
        if label % 1:
            policy.fraction(name, label)
    return label


def _clean(keys: Array, labels: list[Any], name: str, policy: Policy) -> tuple[Array, Listed]:
    """Unwrap, check and merge the distinct labels."""
    if set(map(type, labels)) <= _PLAIN_TYPES:
        return keys, Listed(object_array(labels))
    plain = [
        label if type(label) in _PLAIN_TYPES else plain_label(label, name, policy)
        for label in labels
    ]
    try:
        new_keys, distinct = _number([None, *plain])
    except TypeError as error:
        raise TypeError(f"{name} holds a label that cannot be hashed ({error})") from None
    new_keys = new_keys[1:] + np.int32(MISSING)
    has_missing = bool((new_keys == MISSING).any())
    return recode(keys, new_keys), Listed(object_array(distinct[1:]), has_missing)
