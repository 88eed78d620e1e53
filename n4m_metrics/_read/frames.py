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
from .vocabulary import MISSING, Listed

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
    if isinstance(dtype, np.dtype):
        return read_array(np.asarray(getattr(column, "values", column)), name, policy)
    array = getattr(column, "array", column)
    if isinstance(dtype, pd.CategoricalDtype):
        return _read_categorical(array.codes, dtype.categories, dtype.ordered, name, policy)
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
    is_text = isinstance(categories.dtype, sys.modules["pandas"].StringDtype)
    if is_text and len(categories) <= len(codes):  # distinct labels, with nothing to check
        has_missing = _native.label_range(codes)[0] == MISSING
        ranks = np.arange(len(categories)) if is_ordered else None
        return Column(codes, Listed(lambda: np.array(categories.array, object), has_missing, ranks))
    return read_categories(
        codes,
        len(categories),
        bool(is_ordered),
        lambda used: read_pandas(categories if used is None else categories[used], name, policy),
    )


def read_polars(series: "pl.Series", name: str, policy: Policy) -> Column:
    if series.dtype == sys.modules["polars"].Object:  # Arrow would see only addresses
        return read_objects(series.to_list(), name, policy)
    return read_arrow_column(_native.read_arrow(series), name, policy)
