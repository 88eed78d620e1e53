"""pandas and Polars columns as labels. The library that made one is already imported."""

import sys
from typing import TYPE_CHECKING

import numpy as np

from .. import _native
from .._native import Array
from . import libraries
from .arrays import compound, read_array, read_categories, read_masked, read_times
from .arrow import read_arrow_column
from .column import Column
from .labels import object_array
from .objects import Values, read_objects
from .policy import Parts, Policy
from .vocabulary import INTEGERS, MISSING, Listed

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_FEWEST_TO_GATHER = 1 << 16
"""Polars takes 7 ns an item to export categories, and 0.3 ms to gather one item of each."""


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


def arrow_text(column: object) -> _native.ArrowColumn | None:
    """A column's own memory, if that is Arrow's strings with no null."""
    if libraries.is_pandas_index(column) or libraries.is_pandas_series(column):
        if getattr(column.dtype, "storage", None) != "pyarrow":
            return None
        column = column.array.__arrow_array__()
    elif libraries.is_polars_series(column):
        if column.dtype != sys.modules["polars"].String:
            return None
    elif not libraries.is_pyarrow_array(column):
        return None
    text = _native.read_arrow(column)
    return text if text.is_utf8 and not text.has_nulls() else None


def python_objects(column: object) -> Values | Array | None:
    """A column's own objects, if it holds them."""
    if libraries.is_pandas_index(column) or libraries.is_pandas_series(column):
        if getattr(column, "nlevels", 1) > 1:
            return None
        has_objects = column.dtype == object or getattr(column.dtype, "storage", None) == "python"
        return np.asarray(column) if has_objects else None
    if type(column) is np.ndarray:
        return column if column.dtype == object and column.ndim == 1 else None
    return column if isinstance(column, list) else None


def read_polars(series: "pl.Series", name: str, policy: Policy) -> Column:
    pl, dtype = sys.modules["polars"], series.dtype
    if isinstance(dtype, pl.Object):  # Arrow would see only addresses
        return read_objects(series.to_list(), name, policy)
    if isinstance(dtype, pl.Categorical) and len(series) >= _FEWEST_TO_GATHER:
        keys = read_polars(series.to_physical(), name, policy).keys
        codes, first = _native.encode_integers(keys)
        labels = read_objects(series.gather(first).to_list(), name, policy)
        has_missing = labels.vocabulary.has_missing
        return Column(labels.keys.take(codes) if has_missing else codes, labels.vocabulary)
    return read_arrow_column(_native.read_arrow(series), name, policy)
