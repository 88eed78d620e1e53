"""Python objects as labels."""

import math

import numpy as np

from .. import _native
from .._native import Array
from .column import Column, without
from .labels import PLAIN_TYPES, Label, are_plain, number, object_array
from .policy import Policy
from .vocabulary import INT64, Listed

Values = list[object] | tuple[object, ...]


def read_sequence(values: Values, name: str, policy: Policy) -> Column:
    if (keys := _native.pack_integers(values)) is not None:
        return Column(keys, INT64)
    return read_objects(values, name, policy)


def read_objects(values: Values | Array, name: str, policy: Policy) -> Column:
    """Only the distinct objects are unwrapped and checked."""
    try:
        codes, first = _native.encode_objects(values)
    except TypeError:  # unhashable, but perhaps only a wrapper
        codes = first = np.arange(len(values), dtype=np.int32)
    labels = values[first] if isinstance(values, np.ndarray) else _pick(values, first)
    if not are_plain(labels):
        labels = object_array(plain_label(label, name, policy) for label in labels)
        try:
            merged, first = number(labels)
        except TypeError as error:
            raise TypeError(f"{name} holds a label that cannot be hashed ({error})") from None
        if len(first) < len(labels):
            codes, labels = merged.take(codes), labels[first]
    if type(None) not in _native.types_of(labels):
        return Column(codes, Listed(labels))
    is_missing = np.array([label is None for label in labels.tolist()])
    return Column(without(codes, is_missing), Listed(labels[~is_missing], True))


def _pick(values: Values, positions: Array) -> Array:
    return object_array(map(values.__getitem__, positions.tolist()), len(positions))


def plain_label(label: object, name: str, policy: Policy) -> Label:
    """The label without its wrappers, checked; None if it is missing."""
    label = _unwrap(label, name, policy)
    if type(label).__hash__ is None or getattr(label, "ndim", False):
        raise TypeError(
            f"{name} holds a {type(label).__name__}, which cannot be a label; pass an image as an "
            "array, clusters as a list or dict of sets, and a compound label as a tuple"
        )
    if isinstance(label, (float, np.floating)):
        if math.isinf(label):
            policy.infinity(name, label)
        elif label % 1:
            policy.fraction(name, label)
    return label


def _unwrap(label: object, name: str, policy: Policy) -> Label:
    """Every spelling of "missing" becomes None, inside a compound label too."""
    if type(label) in PLAIN_TYPES:
        return label
    if label is np.ma.masked or type(label).__name__ == "NAType":
        return None
    if isinstance(label, (tuple, frozenset)):
        parts = [_unwrap(part, name, policy) for part in label]
        if all(new is old for new, old in zip(parts, label, strict=True)):
            return label  # a named tuple stays one
        return tuple(parts) if isinstance(label, tuple) else frozenset(parts)
    if hasattr(label, "as_py"):  # an Arrow scalar
        value = label.as_py()
        return _unwrap(tuple(value.values()) if isinstance(value, dict) else value, name, policy)
    if isinstance(label, np.void):  # a row of a record array
        fields = label.dtype.names
        return _unwrap(tuple(label[f] for f in fields) if fields else label.tobytes(), name, policy)
    if (dimensions := getattr(label, "ndim", None)) == 0 and not isinstance(label, np.generic):
        # Tensors hash by identity. NumPy's `item` would make a nanosecond time an integer.
        value = label[()] if isinstance(label, np.ndarray) else label.item()  # type: ignore[attr-defined]
        return _unwrap(value, name, policy)
    if dimensions:
        raise TypeError(
            f"{name} holds a {type(label).__name__} of several values, which cannot be a label; "
            "stack images into one array, and pass a compound label as a tuple of single values"
        )
    if isinstance(label, (float, np.floating)):
        bits = np.finfo(type(label)).nmant + 1 if isinstance(label, np.floating) else 53
        if 2**bits <= abs(float(label)) < math.inf:
            policy.coarse_float(name, label, bits)
    return None if label != label else label
