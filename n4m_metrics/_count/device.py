"""Arrays on a GPU: their distinct rows are found there, and only those come to the host.

Nothing here needs float64, which Apple's GPUs lack.
"""

import contextlib
import importlib
import math
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from .._native import Array
from .._read import libraries
from .._read.arrays import check_floats
from .._read.containers import to_host
from .._read.policy import Policy
from .._read.rows import Paired, Rows, read_rows

DeviceArray: TypeAlias = Any
"""The array API standard has no type to name them by."""

_MAX_ITEMS = 2**53


def are_together(arrays: Sequence[DeviceArray]) -> bool:
    """Whether all are of one library, on one device."""
    first = arrays[0]
    return all(type(array) is type(first) and array.device == first.device for array in arrays)


def _wide_integers(array: DeviceArray) -> contextlib.AbstractContextManager[object]:
    """JAX narrows every result to 32 bits unless it is told not to."""
    if not libraries.is_jax_array(array):
        return contextlib.nullcontext()
    jax = sys.modules["jax"]
    home = jax if hasattr(jax, "enable_x64") else importlib.import_module("jax.experimental")
    context: contextlib.AbstractContextManager[object] = home.enable_x64(True)  # moved in JAX 0.8
    return context


def _host_dtype(xp: ModuleType, dtype: object) -> np.dtype[np.generic]:
    if xp.isdtype(dtype, "real floating"):
        return np.dtype(np.float64 if xp.finfo(dtype).bits > 32 else np.float32)
    if xp.isdtype(dtype, "bool"):
        return np.dtype(bool)
    kind = "i" if xp.isdtype(dtype, "signed integer") else "u"
    return np.dtype(f"{kind}{xp.iinfo(dtype).bits // 8}")


def _checked_vector(xp: ModuleType, array: DeviceArray, name: str, policy: Policy) -> DeviceArray:
    """Either int64, with unsigned values wrapped around, or floats that are whole or NaN."""
    if xp.isdtype(array.dtype, "complex floating"):
        raise TypeError(f"{name} holds complex numbers")
    flat = xp.reshape(array.detach() if hasattr(array, "detach") else array, (-1,))
    if not xp.isdtype(array.dtype, "real floating"):
        return xp.astype(flat, xp.int64, copy=False)
    bits = 1 - round(math.log2(xp.finfo(array.dtype).eps))
    if bits < 24:
        flat = xp.astype(flat, xp.float32)
    for is_refused in (xp.isinf(flat) | (xp.floor(flat) < flat), xp.abs(flat) >= 2.0**bits):
        if bool(xp.any(is_refused)):
            check_floats(to_host(flat[is_refused][:1]), bits, name, policy)
    return flat


class _Codes:
    """Integers as codes below `length`, which is at most 2^31 or the number of items."""

    def __init__(self, xp: ModuleType, values: DeviceArray) -> None:
        self._lowest, self._values = int(xp.min(values)), None
        self.length = int(xp.max(values)) - self._lowest + 1
        if self.length <= 2**31:
            self.codes = values - self._lowest
        else:
            distinct, codes = xp.unique_inverse(values)
            self._values, self.length = to_host(distinct), distinct.shape[0]
            self.codes = xp.astype(codes, xp.int64)

    def decode(self, codes: Array) -> Array:
        return codes + self._lowest if self._values is None else self._values[codes]


class _Labels(_Codes):
    def __init__(self, xp: ModuleType, array: DeviceArray, name: str, policy: Policy) -> None:
        self._dtype = _host_dtype(xp, array.dtype)
        values = _checked_vector(xp, array, name, policy)
        if self._dtype.kind == "f":
            is_missing = xp.isnan(values)
            values = xp.astype(xp.where(is_missing, xp.zeros_like(values), values), xp.int64)
            self._missing = int(xp.min(values)) - 1
            values = xp.where(is_missing, xp.full_like(values, self._missing), values)
        super().__init__(xp, values)

    def decode(self, codes: Array) -> Array:
        values = super().decode(codes)
        if self._dtype.kind == "f":
            values = np.where(values == self._missing, np.nan, values)
        return values.astype(self._dtype)


def _weights(xp: ModuleType, array: DeviceArray, policy: Policy) -> DeviceArray:
    """A rough total rules out an overflow here; C checks the exact one."""
    weights = _checked_vector(xp, array, "weights", policy)
    total = float(xp.sum(xp.astype(weights, xp.float32)))
    if not float(xp.min(weights)) >= 0 or not total <= 2 * _MAX_ITEMS:
        raise ValueError("weights must be whole numbers, 0 or more, with a total of at most 2^53")
    return xp.astype(weights, xp.int64)


def _add_up(xp: ModuleType, keys: DeviceArray, weights: DeviceArray) -> tuple[Array, Array]:
    """The distinct keys, and the weight or number of each."""
    if weights is None:
        distinct, counts = xp.unique_counts(keys)
        return to_host(distinct), to_host(counts)
    order = xp.argsort(keys, stable=False)
    keys, totals = xp.take(keys, order), xp.cumulative_sum(xp.take(weights, order))
    is_last = xp.concat([keys[1:] != keys[:-1], keys[:1] == keys[:1]])
    return to_host(keys[is_last]), np.diff(to_host(totals[is_last]), prepend=0)


def _distinct(
    xp: ModuleType, columns: Sequence[_Labels], weights: DeviceArray
) -> tuple[list[Array], Array]:
    """Each column in turn becomes the low digit of one key, which is renumbered before the next."""
    leading: list[_Codes] = [columns[0]]
    for column in columns[1:-1]:
        leading.append(_Codes(xp, leading[-1].codes * column.length + column.codes))
    keys = leading[-1].codes * columns[-1].length + columns[-1].codes
    if leading[-1].length * columns[-1].length < 2**31:
        keys = xp.astype(keys, xp.int32)  # sorts in half the time
    rest, counts = _add_up(xp, keys, weights)
    labels = []
    for column, lead in zip(columns[:0:-1], leading[::-1], strict=True):
        rest, codes = np.divmod(rest.astype(np.int64), column.length)
        labels.append(column.decode(codes))
        rest = lead.decode(rest)
    return [rest, *reversed(labels)], counts


def namespace_of(arrays: Sequence[DeviceArray]) -> ModuleType:
    """The arrays' library, as the array API standard describes it."""
    try:
        from array_api_compat import array_namespace
    except ImportError as error:
        raise ImportError(
            "labels on a GPU need array-api-compat, which the extra [gpu] installs"
        ) from error
    namespace: ModuleType = array_namespace(*arrays)
    return namespace


def distinct_rows(paired: Paired) -> Rows:
    """Each distinct row once, with its count as its weight; found by the arrays' own library."""
    arguments, arrays = paired.arguments, paired.remote_arrays()
    if 0 in paired.shape:
        return paired.rows()
    xp, (_, names, policies) = namespace_of(arrays), arguments.everything()
    with _wide_integers(arrays[0]):
        weights = None if arguments.weights is None else _weights(xp, arrays.pop(), policies[-1])
        columns = [_Labels(xp, *own) for own in zip(arrays, names, policies, strict=False)]
        labels, counts = _distinct(xp, columns, weights)
    return read_rows(arguments._replace(values=labels, weights=counts, align=None))
