"""Labels as integers. Each encoder returns a code for each item, and each code's first item."""

import numpy as np

from .calls import Result
from .library import Array, ffi, lib


def encode_integers(labels: Array) -> tuple[Array, Array]:
    return Result(lib.n4m_encode_integers, labels).encoding()


def encode_fixed_text(labels: Array) -> tuple[Array, Array]:
    data = ffi.from_buffer("char[]", np.ascontiguousarray(labels))
    return Result(lib.n4m_encode_fixed_text, data, len(labels), labels.itemsize).encoding()
