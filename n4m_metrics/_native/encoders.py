"""Labels as integers. Each encoder returns a code for each item, in order of first appearance,
and the index of each code's first item."""

from typing import Any

import numpy as np

from . import _extension
from .calls import Result
from .library import Array, ffi, lib

_FEWEST_TO_SPLIT = 1000
"""Tuples take half the time part by part that they take in a dict, after a start of 20 µs."""


def encode_integers(labels: Array) -> tuple[Array, Array]:
    return Result(lib.n4m_encode_integers, labels).encoding()


def encode_fixed_text(labels: Array) -> tuple[Array, Array]:
    data = ffi.from_buffer("char[]", np.ascontiguousarray(labels))
    return Result(lib.n4m_encode_fixed_text, data, len(labels), labels.itemsize).encoding()


def encode_objects(values: list[Any] | tuple[object, ...] | Array) -> tuple[Array, Array]:
    """Objects are equal when they would be as the keys of a dict. TypeError if one has no hash."""
    fields = _extension.split_tuples(values) if len(values) >= _FEWEST_TO_SPLIT else None
    if fields is None:
        return _extension.encode_objects(values)
    keys = np.empty((len(values), len(fields)), np.int64)
    for place, field in enumerate(fields):
        integers = _extension.pack_integers(field)
        keys[:, place] = _extension.encode_objects(field)[0] if integers is None else integers
    return encode_fixed_text(keys.view(f"V{keys.strides[0]}").reshape(-1))
