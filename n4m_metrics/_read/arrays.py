"""NumPy arrays as labels, and the forms that other containers share: masks, categories, records."""

import contextlib
import datetime
import functools
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from .. import _native
from .._native import Array
from .column import Column, used_keys, without
from .labels import number, object_array, to_list
from .objects import read_objects
from .policy import Parts, Policy
from .vocabulary import INTEGERS, MISSING, Integers, Listed, recode

_SHIFTED_BELOW = 1 << 12
"""Masked labels this small fit int16 when shifted, and listing their whole range costs little."""
_FIRST_FLOATS = 1024
"""Checking these first refuses a long vector of scores without a full pass."""


def read_array(array: Array, name: str, policy: Policy) -> Column:
    if type(array) is np.ndarray and (integers := INTEGERS.get(array.dtype)):
        return Column(array, integers)
    if isinstance(array, np.ma.MaskedArray):
        if array.dtype.names:
            return _read_records(array, name, policy)
        return read_masked(np.asarray(array.data), np.ma.getmaskarray(array), name, policy)
    array = np.asarray(array, None if array.dtype.isnative else array.dtype.newbyteorder("="))
    if array.dtype in INTEGERS:
        return Column(array, INTEGERS[array.dtype])
    if array.dtype.names:
        return _read_records(array, name, policy)
    if array.ndim == 1:
        return _read_vector(array, name, policy)
    order: Literal["F", "C"] = "F" if array.flags.f_contiguous else "C"
    flat = _read_vector(array.ravel(order), name, policy)
    return Column(flat.keys.reshape(array.shape, order=order), flat.vocabulary)


def read_masked(array: Array, is_missing: Array | None, name: str, policy: Policy) -> Column:
    """What lies under the mask is not looked at."""
    if is_missing is None or not is_missing.any():
        return read_array(array, name, policy)
    if array.dtype in INTEGERS:
        return _masked_integers(array, is_missing)
    return spread(read_array(array[~is_missing], name, policy), is_missing)


def spread(present: Column, is_missing: Array) -> Column:
    """Put the labels of the items that have one between those that are missing."""
    present_keys, vocabulary = present.listed()
    keys = np.full(is_missing.shape, MISSING, np.int32)
    keys[~is_missing] = present_keys
    return Column(keys, vocabulary.with_missing())


def _masked_integers(array: Array, is_missing: Array) -> Column:
    """Small labels are only shifted, to make room for the missing one."""
    integers = Integers(array.dtype)
    low, high = _native.label_range(array.ravel("K"))
    if max(-low, high) > min(_SHIFTED_BELOW, array.size):
        return spread(Column(array[~is_missing], integers), is_missing)
    keys = array.astype(np.int16) - low
    keys |= -is_missing.astype(np.int16)  # MISSING has every bit set
    return Column(keys, Listed(integers.decode(np.arange(low, high + 1)), True))


def read_categories(
    codes: Array, count: int, is_ordered: bool, read: Callable[[Array | None], Column]
) -> Column:
    """Codes into `count` categories, -1 being missing. `read` reads those at some positions, or
    all. They may repeat or be missing. Unused ones need not be labels, and never cost more than
    the items do."""
    positions, categories = None, None
    if count <= len(codes):
        with contextlib.suppress(ValueError):
            categories = read(None)
    if categories is None:
        codes, positions = used_keys(codes)
        categories = read(positions)
    keys, vocabulary = categories.listed()
    if not np.array_equal(keys, np.arange(len(keys))):
        codes = recode(codes, keys)
    ranks = None
    if is_ordered:
        ranks = np.full(len(vocabulary.labels) + 1, count)  # the last is for missing ones
        np.minimum.at(ranks, keys, np.arange(count) if positions is None else positions)
        ranks = ranks[:-1]
    has_missing = _native.label_range(codes)[0] == MISSING
    return Column(codes, Listed(lambda: vocabulary.labels, has_missing, ranks))


def compound(fields: Sequence[Column]) -> Column:
    """One label, a tuple, from each item's labels in several vectors. A missing part is None."""
    listed = [field.listed() for field in fields]
    codes = np.zeros(len(fields[0].keys), np.int32)
    for keys, _ in listed:
        codes, first = _native.encode_integers((codes.astype(np.int64) << 32) + keys)
    parts = [(keys[first], vocabulary) for keys, vocabulary in listed]

    def labels() -> Array:
        columns = (to_list(vocabulary.decode(keys)) for keys, vocabulary in parts)
        return object_array(zip(*columns, strict=True))

    return Column(codes, Listed(labels))


def _read_records(array: Array, name: str, policy: Policy) -> Column:
    flat, names = array.reshape(-1), array.dtype.names or ()
    if any(flat[field].ndim > 1 for field in names):
        raise TypeError(f"{name} has a field of several values, which cannot be part of a label")
    fields = [read_array(flat[field], name, Parts(policy)) for field in names]
    repeats = (len(number(field.keys)[1]) < len(flat) for field in fields)
    if policy.refuses_lookalikes and len(flat) > 2 and not next(repeats) and any(repeats):
        raise ValueError(
            f"the field {names[0]!r} of {name} never repeats, so these look like ids and labels; "
            f"pass dict(zip(x[{names[0]!r}], x[{names[-1]!r}])), or for compound labels "
            "np.fromiter(x.tolist(), object)"
        )
    labels = compound(fields)
    keys = labels.keys.reshape(array.shape)
    if isinstance(array, np.ma.MaskedArray) and (is_missing := np.asarray(array.recordmask)).any():
        return spread(Column(keys[~is_missing], labels.vocabulary), is_missing)
    return Column(keys, labels.vocabulary)


def _read_vector(array: Array, name: str, policy: Policy) -> Column:
    kind = array.dtype.kind
    if kind == "f" and array.itemsize <= 8:
        bits = np.finfo(array.dtype).nmant + 1
        return read_floats(array.astype("f4") if array.itemsize == 2 else array, bits, name, policy)
    if kind in "US":
        codes, first = number(array)
        return Column(codes, Listed(array[first]))
    if kind in "mM":
        return read_times(array)
    if kind == "c":
        raise TypeError(f"{name} holds complex numbers, which are not labels")
    if kind == "T":
        codes, first = _native.encode_string_array(array)
        return Column(codes, Listed(array[first].astype(object), bool(codes.min(initial=0) < 0)))
    return read_objects(array if kind == "O" else array.tolist(), name, policy)


def read_times(array: Array, name_them: Callable[[Array], Array] | None = None) -> Column:
    """`name_them` makes the labels from the distinct values, where those are not NumPy's own."""
    codes, first = number(array)
    values = array[first]
    is_missing = np.isnat(values)
    if has_missing := bool(np.count_nonzero(is_missing)):
        codes, values = without(codes, is_missing), values[~is_missing]
    labels = values if name_them is None else functools.partial(name_them, values)
    return Column(codes, Listed(labels, has_missing))


def in_utc(instants: Array) -> Array:
    """Labels for the instants of a column with a time zone."""
    microseconds = instants.astype("M8[us]")
    if (microseconds == instants).all():
        return object_array(time.replace(tzinfo=datetime.UTC) for time in microseconds.tolist())
    import pandas as pd  # no other type holds both nanoseconds and a zone

    return object_array(pd.DatetimeIndex(instants, tz="UTC"))


def check_floats(values: Array, bits: int, name: str, policy: Policy) -> None:
    """`bits` is the precision of the type that held the values. NaN passes, as a missing label."""
    if (infinite := values[np.isinf(values)]).size:
        policy.infinity(name, infinite[0])
    if (fractions := values[np.floor(values) < values]).size:
        policy.fraction(name, fractions[0])
    if (large := values[np.isfinite(values) & (abs(values) >= 2**bits)]).size:
        policy.coarse_float(name, large[0], bits)


def _are_whole(array: Array, bits: int, name: str, policy: Policy) -> bool:
    """Whether every float is a 64-bit integer."""
    try:
        extreme = max(_native.label_range(array), key=abs)
    except ValueError:
        return False
    if abs(extreme) >= 2**bits:
        policy.coarse_float(name, float(extreme), bits)
    return True


def read_floats(array: Array, bits: int, name: str, policy: Policy) -> Column:
    """A vector of float32 or float64, which came from a type with `bits` of precision."""
    if _are_whole(array, bits, name, policy):
        return Column(array, Integers(array.dtype))
    with np.errstate(invalid="ignore"):  # R's NA is a signalling NaN
        if len(array) > 16 * _FIRST_FLOATS:
            check_floats(array[:_FIRST_FLOATS], bits, name, policy)
        is_missing = np.isnan(array)
        if is_missing.any() and _are_whole(
            filled := np.where(is_missing, 0, array), bits, name, policy
        ):
            return _masked_integers(filled, is_missing)
        codes, first = number(array)
        check_floats(array[first], bits, name, policy)
    is_missing = is_missing[first]
    labels = Listed(array[first[~is_missing]], bool(is_missing.any()))
    return Column(without(codes, is_missing), labels)
