"""Polars strings in place, through Arrow's C stream interface, which needs no pyarrow."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_int64, c_void_p
from typing import Any

import numpy as np

from .. import _native
from .._native import Array

_VIEW_SIZE = 16
_Release = CFUNCTYPE(None, c_void_p)
_Fetch = CFUNCTYPE(c_int, c_void_p, c_void_p)


class _Stream(ctypes.Structure):
    _fields_ = (("get_schema", _Fetch), ("get_next", _Fetch))


class _Schema(ctypes.Structure):
    _fields_ = (
        ("format", c_char_p),
        ("name_and_metadata", c_void_p * 2),
        ("flags_and_child_count", c_int64 * 2),
        ("children_and_dictionary", c_void_p * 2),
        ("release", _Release),
        ("private_data", c_void_p),
    )


class _Array(ctypes.Structure):
    _fields_ = (
        *((name, c_int64) for name in ("length", "nulls", "offset", "buffer_count", "child_count")),
        ("buffers", POINTER(c_void_p)),
        ("children_and_dictionary", c_void_p * 2),
        ("release", _Release),
        ("private_data", c_void_p),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(POINTER(_Stream), ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def encode_views(series: Any) -> tuple[Array, Array]:
    """Encode a string or binary series that has one chunk and no nulls."""
    if not len(series):
        return np.empty(0, np.int32), np.empty(0, np.int64)
    capsule = series.__arrow_c_stream__()  # it releases the stream when it is collected
    stream = _capsule_pointer(capsule, b"arrow_array_stream")
    schema, array = _Schema(), _Array()
    try:
        stream[0].get_schema(stream, byref(schema))
        stream[0].get_next(stream, byref(array))
        if schema.format not in (b"vu", b"vz") or array.length != len(series):
            raise TypeError("this version of Polars does not export strings as Arrow views")
        # The buffers are: validity, views, any number with text, and the sizes of those.
        views = array.buffers[1] + array.offset * _VIEW_SIZE
        text = ctypes.addressof(array.buffers.contents) + 2 * ctypes.sizeof(c_void_p)
        sizes = array.buffers[array.buffer_count - 1] or 0
        return _native.encode_view_text(views, array.length, text, sizes, array.buffer_count - 3)
    finally:
        for exported in (schema, array):
            if exported.release:
                exported.release(byref(exported))
