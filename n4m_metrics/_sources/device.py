"""Arrays on a GPU: the cells are counted there, and only they come to the host."""

import contextlib
import sys
from typing import Any

import numpy as np

from .._labels.arrays import check_floats
from .._labels.containers import is_instance, to_host
from .._labels.policy import COUNTS, LABELS, Policy
from .._labels.roles import Roles
from .._native import Array
from . import cuda
from .shapes import NAMES, Compare, checked_shape, given

_MAX_ITEMS = 2**53


def may_be_on_device(value: Any) -> bool:
    return any(
        is_instance(value, *kind)
        for kind in (("torch", "Tensor"), ("jax", "Array"), ("cupy", "ndarray"))
    )


def is_on_device(value: Any) -> bool:
    if is_instance(value, "torch", "Tensor"):
        return not value.is_cpu
    if is_instance(value, "jax", "Array"):
        return any(device.platform != "cpu" for device in value.devices())
    return is_instance(value, "cupy", "ndarray")


def count_on_device(
    compare: Compare, reference: Any, predicted: Any, weights: Any, roles: Roles, align: Any
) -> Any:
    arrays = given(reference, predicted, weights)
    if any(
        type(array) is not type(reference) or array.device != reference.device for array in arrays
    ):
        hosted = [
            to_host(array) if is_on_device(array) else array
            for array in (reference, predicted, weights)
        ]
        return compare(*hosted[:2], weights=hosted[2], align=align, **roles.keywords())
    checked_shape(arrays, align)
    if weights is None and (counts := cuda.count_dense(reference, predicted)):
        return counts
    # JAX narrows every result to 32 bits unless it is told not to.
    is_jax = is_instance(reference, "jax", "Array")
    with sys.modules["jax"].enable_x64(True) if is_jax else contextlib.nullcontext():
        cells = count_cells(arrays, roles)
    return compare(*cells[:2], weights=cells[2], **roles.keywords())


def _host_dtype(xp: Any, dtype: Any) -> np.dtype[Any]:
    if xp.isdtype(dtype, "real floating"):
        return np.dtype(np.float64 if xp.finfo(dtype).bits > 32 else np.float32)
    if xp.isdtype(dtype, "bool"):
        return np.dtype(bool)
    return np.dtype(
        f"{'i' if xp.isdtype(dtype, 'signed integer') else 'u'}{xp.iinfo(dtype).bits // 8}"
    )


def _numbers(xp: Any, array: Any, name: str, policy: Policy) -> Any:
    """A vector of int64, with unsigned values wrapped around; or of checked float64."""
    if xp.isdtype(array.dtype, "complex floating"):
        raise TypeError(f"{name} holds complex numbers")
    flat = xp.reshape(array.detach() if hasattr(array, "detach") else array, (-1,))
    if not xp.isdtype(array.dtype, "real floating"):
        return xp.astype(flat, xp.int64, copy=False)
    flat = xp.astype(flat, xp.float64, copy=False)
    is_refused = xp.isinf(flat) | (xp.floor(flat) < flat)
    if bool(xp.any(is_refused)):
        check_floats(to_host(flat[is_refused][:1]), name, policy)
    return flat


class _Side:
    """Codes below `length`, which is at most 2^31 or the number of items."""

    def __init__(self, xp: Any, array: Any, name: str, missing: str) -> None:
        self._dtype, self._lowest, self._labels = _host_dtype(xp, array.dtype), 0, None
        values = _numbers(xp, array, name, LABELS)
        if self._dtype.kind == "f":
            is_missing = xp.isnan(values)
            if missing == "error" and (count := int(xp.count_nonzero(is_missing))):
                LABELS.missing(name, count)
            values = xp.where(is_missing, xp.full_like(values, np.inf), values + 0.0)  # NaN != NaN
        else:
            self._lowest = int(xp.min(values))
            self.length = int(xp.max(values)) - self._lowest + 1
            if self.length <= 2**31:
                self.codes = values - self._lowest
                return
        labels, codes = xp.unique_inverse(values)
        self._labels, self.codes, self.length = (
            to_host(labels),
            xp.astype(codes, xp.int64),
            labels.shape[0],
        )

    def decode(self, codes: Array) -> Array:
        labels = codes + self._lowest if self._labels is None else self._labels[codes]
        if self._dtype.kind == "f":
            labels = np.where(np.isinf(labels), np.nan, labels)
        return labels.astype(self._dtype)


def _weights(xp: Any, array: Any) -> Any:
    weights = _numbers(xp, array, "weights", COUNTS)
    total = float(xp.sum(xp.astype(weights, xp.float64)))
    if not float(xp.min(weights)) >= 0 or not total <= 2 * _MAX_ITEMS:
        raise ValueError("weights must be whole numbers, 0 or more, with a total of at most 2^53")
    return xp.astype(weights, xp.int64)


def count_cells(arrays: list[Any], roles: Roles) -> tuple[Array, Array, Array]:
    """The labels and counts of the nonzero cells, by the arrays' own library."""
    try:
        from array_api_compat import array_namespace
    except ImportError as error:
        raise ImportError(
            "labels on a GPU need array-api-compat, which the extra [gpu] installs"
        ) from error

    xp = array_namespace(*arrays)
    if 0 in arrays[0].shape:
        nothing = np.empty(0, np.int64)
        return nothing, nothing, nothing
    rows, cols = (_Side(xp, arrays[side], NAMES[side], roles.missing[side]) for side in (0, 1))
    keys = rows.codes * cols.length + cols.codes
    if rows.length * cols.length < 2**31:
        keys = xp.astype(keys, xp.int32)  # sorts in half the time
    if len(arrays) == 2:
        keys, counts = map(to_host, xp.unique_counts(keys))
    else:
        order = xp.argsort(keys, stable=False)
        keys, totals = (
            xp.take(keys, order),
            xp.cumulative_sum(xp.take(_weights(xp, arrays[2]), order)),
        )
        is_last = xp.concat([keys[1:] != keys[:-1], keys[:1] == keys[:1]])
        keys, counts = to_host(keys[is_last]), np.diff(to_host(totals[is_last]), prepend=0)
    row, col = np.divmod(keys.astype(np.int64), cols.length)
    return rows.decode(row), cols.decode(col), counts
