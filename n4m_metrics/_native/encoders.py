"""Labels as integers. Each encoder returns a code for each item, and each code's first item."""

import numpy as np

from .calls import Result, call
from .library import Array, ffi, lib


def label_range(labels: Array) -> tuple[int, int]:
    """Raises ValueError if a float is not a whole number that fits 64 bits."""
    bounds = ffi.new("int64_t[2]")
    call(lib.n4m_labels_range, labels, bounds, bounds + 1)
    return bounds[0], bounds[1]


def encode_integers(labels: Array) -> tuple[Array, Array]:
    return Result(lib.n4m_encode_integers, labels).encoding()


def encode_fixed_text(labels: Array) -> tuple[Array, Array]:
    data = ffi.from_buffer("char[]", np.ascontiguousarray(labels))
    return Result(lib.n4m_encode_fixed_text, data, len(labels), labels.itemsize).encoding()


def encode_offset_text(text: object, offsets: Array) -> tuple[Array, Array]:
    data = ffi.from_buffer("char[]", text)
    return Result(lib.n4m_encode_offset_text, data, len(data), offsets).encoding()


def encode_view_text(
    views: int, n: int, buffers: int, sizes: int, buffer_count: int
) -> tuple[Array, Array]:
    """Takes the addresses of an exported Arrow array."""
    pointers = ffi.cast("void**", buffers), ffi.cast("int64_t*", sizes)
    arguments = ffi.cast("void*", views), n, *pointers, buffer_count
    return Result(lib.n4m_encode_view_text, *arguments).encoding()


def addresses(objects: Array) -> Array:
    """The identities in a contiguous object array, in its memory."""
    return np.frombuffer(objects.data, np.intp)
