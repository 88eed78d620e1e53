"""Arguments that hold measurements, not labels: scores, thresholds and heights."""

from collections.abc import Iterator, ValuesView

import numpy as np

from .._native import Array
from .containers import to_host

_EXACT_INTEGERS = 2**53


def read_reals(value: object, name: str) -> Array:
    """An array of floats in the precision that they came in. Missing values become NaN."""
    try:
        array = to_host(list(value) if isinstance(value, (Iterator, ValuesView)) else value)
        reals = _as_floats(array)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"{name} must be a list or an array that holds only numbers, which this "
            f"{type(value).__name__} is not"
        ) from error
    is_integer = array.dtype.kind in "iu" and array.size
    if is_integer and max(-int(array.min()), int(array.max())) > _EXACT_INTEGERS:
        raise ValueError(
            f"{name} holds integers beyond 2^53, which would tie as floats; pass their ranks"
        )
    return np.where(np.ma.getmask(array), np.nan, reals) if np.ma.is_masked(array) else reals


def _as_floats(array: Array) -> Array:
    kind = array.dtype.kind
    is_text = kind == "O" and any(isinstance(entry, (str, bytes)) for entry in array.flat)
    if is_text or kind not in "biufO":  # NumPy would parse the one, and count or cut the others
        raise TypeError(f"it has the type {array.dtype}")
    is_short = kind == "f" and array.itemsize < 8
    return np.asarray(array, array.dtype.newbyteorder("=") if is_short else np.float64)
