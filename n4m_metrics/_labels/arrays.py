"""NumPy arrays as labels."""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _native
from .._native import Array
from .objects import read_objects, read_sequence, read_strings
from .policy import Policy
from .vocabulary import INTEGERS, MISSING, Integers, Labels, Listed, listed, recode

_SMALL = 1 << 12


def read_array(array: Array, name: str, policy: Policy) -> Labels:
    if isinstance(array, np.ma.MaskedArray):
        return read_masked(np.asarray(array.data), np.ma.getmaskarray(array), name, policy)
    array = np.asarray(array, None if array.dtype.isnative else array.dtype.newbyteorder("="))
    if array.dtype in INTEGERS:
        return array, INTEGERS[array.dtype]
    if array.ndim == 1:
        return _read_vector(array, name, policy)
    order: Any = "F" if array.flags.f_contiguous else "C"
    keys, vocabulary = _read_vector(array.ravel(order), name, policy)
    return keys.reshape(array.shape, order=order), vocabulary


def read_masked(array: Array, is_missing: Array, name: str, policy: Policy) -> Labels:
    """What lies under the mask is not looked at."""
    if not is_missing.any():
        return read_array(array, name, policy)
    if array.dtype in INTEGERS:
        return _masked_integers(array, is_missing)
    is_present = ~is_missing
    present, vocabulary = listed(read_array(array[is_present], name, policy))
    keys = np.full(array.shape, MISSING, np.int32)
    keys[is_present] = present
    return keys, Listed(vocabulary.labels, True)


def _masked_integers(array: Array, is_missing: Array) -> Labels:
    """Small labels are only shifted, to make room for the missing one."""
    vocabulary = Integers(array.dtype)
    low, high = _native.label_range(array.ravel("K"))
    if max(-low, high) > min(_SMALL, array.size):
        return listed((array, vocabulary), is_missing)
    keys = array.astype(np.int16) - low
    keys |= -is_missing.astype(np.int16)  # MISSING has every bit set
    return keys, Listed(vocabulary.decode(np.arange(low, high + 1)), True)


def read_coded(codes: Array, read_categories: Callable[[Array | None], Labels]) -> Labels:
    """Codes into a list of categories, -1 being missing. `read_categories` reads those at some
    positions, or all. They may repeat or be missing, and unused ones need not be labels."""
    try:
        keys, vocabulary = listed(read_categories(None))
    except ValueError:
        used = np.unique(codes[codes != MISSING])
        used_keys, vocabulary = listed(read_categories(used))
        keys = np.zeros(used.max(initial=0) + 1, np.int32)
        keys[used] = used_keys
    if not np.array_equal(keys, np.arange(len(keys))):
        codes = recode(codes, keys)
    return codes, Listed(vocabulary.labels, _native.label_range(codes)[0] == MISSING)


def _read_vector(array: Array, name: str, policy: Policy) -> Labels:
    kind = array.dtype.kind
    if kind == "f" and array.itemsize <= 8:
        return _read_floats(array.astype("f4") if array.itemsize == 2 else array, name, policy)
    if kind in "US":
        codes, first = _native.encode_fixed_text(array)
        return codes, Listed(array[first])
    if kind in "mM":
        codes, first = _native.encode_integers(array.view(np.int64))
        return _without_missing(codes, array[first], np.isnat(array[first]))
    if kind == "c":
        raise TypeError(f"{name} holds complex numbers, which are not labels")
    if kind == "T":
        return read_strings(array, name, policy)
    if kind == "V":
        return read_sequence(array.tolist(), name, policy)
    return read_objects(array.astype(object, copy=False), name, policy)


def _without_missing(codes: Array, labels: Array, is_missing: Array) -> Labels:
    if not is_missing.any():
        return codes, Listed(labels)
    new_keys = np.where(is_missing, MISSING, np.cumsum(~is_missing) - 1).astype(np.int32)
    return new_keys.take(codes), Listed(labels[~is_missing], True)


def check_floats(values: Array, name: str, policy: Policy) -> None:
    """NaN passes, as a missing label."""
    if (infinite := values[np.isinf(values)]).size:
        policy.infinity(name, infinite[0])
    if (fractions := values[np.floor(values) < values]).size:
        policy.fraction(name, fractions[0])


def _read_floats(array: Array, name: str, policy: Policy) -> Labels:
    try:
        _native.label_range(array)
    except ValueError:
        return _list_floats(array, name, policy)
    return array, Integers(array.dtype)


@np.errstate(invalid="ignore")  # R's NA is a signalling NaN
def _list_floats(array: Array, name: str, policy: Policy) -> Labels:
    """Some value is no 64-bit integer."""
    check_floats(array[:1024], name, policy)  # scores are refused without a full pass
    is_missing = np.isnan(array)
    if 0 < np.count_nonzero(is_missing) < len(array):
        with contextlib.suppress(ValueError):  # NaN was not the only such value
            return _masked_integers(np.where(is_missing, 0, array), is_missing)
    bits = (array + 0).view(f"i{array.itemsize}")  # adding 0 makes -0.0 into 0.0
    codes, first = _native.encode_integers(bits)
    check_floats(array[first], name, policy)
    return _without_missing(codes, array[first], np.isnan(array[first]))
