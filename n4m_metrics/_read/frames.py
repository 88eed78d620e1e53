"""pandas and Polars columns as labels. The library that made one is already imported."""

import sys
from typing import TYPE_CHECKING

import numpy as np

from .. import _native
from .._native import Array
from .arrays import compound, read_array, read_categories, read_masked, read_times
from .arrow import read_arrow_column
from .column import Column
from .labels import object_array
from .objects import read_objects
from .policy import Parts, Policy
from .vocabulary import INTEGERS, MISSING, Listed

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl


def read_pandas(
    column: "pd.Series | pd.Index | pd.api.extensions.ExtensionArray", name: str, policy: Policy
) -> Column:
    """The values alone, without a Series' index."""
    pd, dtype = sys.modules["pandas"], column.dtype
    if isinstance(column, pd.MultiIndex):
        levels = map(column.get_level_values, range(column.nlevels))
        return compound([read_pandas(level, name, Parts(policy)) for level in levels])
    if isinstance(dtype, pd.CategoricalDtype):
        codes = getattr(column, "array", column).codes
        return _read_categorical(codes, dtype.categories, dtype.ordered, name, policy)
    if isinstance(dtype, np.dtype):
        return read_array(np.asarray(getattr(column, "values", column)), name, policy)
    array = getattr(column, "array", column)
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return read_arrow_column(_native.read_arrow(array.__arrow_array__()), name, policy)
    if isinstance(array, (pd.arrays.IntegerArray, pd.arrays.BooleanArray, pd.arrays.FloatingArray)):
        values = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return read_masked(values, array.isna(), name, policy)
    if isinstance(dtype, pd.DatetimeTZDtype):

        def in_own_zone(instants: Array) -> Array:
            return np.asarray(pd.DatetimeIndex(instants, tz="UTC").tz_convert(dtype.tz), object)

        return read_times(array.to_numpy(f"M8[{dtype.unit}]"), in_own_zone)
    if isinstance(array, pd.arrays.SparseArray):  # a fill of NaN would make integers floats
        is_exact = dtype.subtype.kind == "f"
        return read_array(np.asarray(array, dtype.subtype if is_exact else object), name, policy)
    if isinstance(array, pd.arrays.NumpyExtensionArray):
        return read_array(np.asarray(array), name, policy)
    codes, distinct = array.factorize()
    return _read_categorical(codes, pd.Index(object_array(distinct), object), False, name, policy)


def _read_categorical(
    codes: Array, categories: "pd.Index", is_ordered: bool, name: str, policy: Policy
) -> Column:
    dtype = categories.dtype
    is_text = isinstance(dtype, sys.modules["pandas"].StringDtype)
    # These are distinct labels, with nothing to check.
    if (is_text or (isinstance(dtype, np.dtype) and dtype in INTEGERS)) and len(categories) <= len(
        codes
    ):
        has_missing = _native.label_range(codes)[0] == MISSING
        ranks = np.arange(len(categories)) if is_ordered else None

        def labels() -> Array:
            return np.array(categories.array, object if is_text else dtype)

        return Column(codes, Listed(labels, has_missing, ranks))
    return read_categories(
        codes,
        len(categories),
        bool(is_ordered),
        lambda used: read_pandas(categories if used is None else categories[used], name, policy),
    )


def arrow_text(ids: "Array | pd.Index") -> _native.ArrowColumn | None:
    """An index's own memory, if that is Arrow's strings with no null."""
    if isinstance(ids, np.ndarray) or isinstance(ids.dtype, np.dtype):
        return None
    if not isinstance(ids.array, sys.modules["pandas"].arrays.ArrowExtensionArray):
        return None
    column = _native.read_arrow(ids.array.__arrow_array__())
    return column if column.is_utf8 and not column.has_nulls() else None


def read_polars(series: "pl.Series", name: str, policy: Policy) -> Column:
    if series.dtype == sys.modules["polars"].Object:  # Arrow would see only addresses
        return read_objects(series.to_list(), name, policy)
    return read_arrow_column(_native.read_arrow(series), name, policy)
