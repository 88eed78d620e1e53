"""Arguments that hold measurements, not labels: scores, thresholds and heights."""

from collections.abc import Iterator

import numpy as np

from .._native import Array
from .containers import to_host

_EXACT_INTEGERS = 2**53


def read_reals(value: object, name: str) -> Array:
    """An array of floats in the precision that they came in. Missing values become NaN."""
    array = to_host(list(value) if isinstance(value, Iterator) else value)
    if np.ma.is_masked(array):
        raise ValueError(f"{name} has masked entries; leave those rows out, or give them a number")
    array = np.asarray(array)
    kind = array.dtype.kind
    if kind == "f" and array.itemsize <= 8:
        return array.astype(array.dtype.newbyteorder("="), copy=False)
    if kind in "iu" and array.size and max(-int(array.min()), int(array.max())) > _EXACT_INTEGERS:
        raise ValueError(
            f"{name} holds integers beyond 2^53, which would tie as floats; pass their ranks"
        )
    is_text = kind == "O" and any(isinstance(entry, (str, bytes)) for entry in array.flat)
    if kind in "biufO" and not is_text:
        try:
            return array.astype(np.float64)
        except (TypeError, ValueError):
            pass
    raise TypeError(
        f"{name} must hold only numbers, but this {type(value).__name__} holds something else"
    )
