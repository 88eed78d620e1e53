"""pandas and Polars columns as labels. The library that made one is already imported."""

import sys
from typing import Any

import numpy as np

from .. import _native
from .arrays import read_array, read_coded, read_masked
from .arrow import read_arrow
from .arrow_stream import encode_views
from .objects import read_sequence
from .policy import Policy
from .vocabulary import MISSING, Labels, Listed, object_array


def read_pandas(column: Any, name: str, policy: Policy) -> Labels:
    """A Series, an Index or an extension array."""
    pd, dtype = sys.modules["pandas"], column.dtype
    if isinstance(dtype, np.dtype):
        return read_array(np.asarray(getattr(column, "values", column)), name, policy)
    array = getattr(column, "array", column)
    if isinstance(dtype, pd.CategoricalDtype):
        categories = dtype.categories
        if isinstance(categories.dtype, pd.StringDtype):  # distinct labels, with nothing to check
            has_missing = _native.label_range(array.codes)[0] == MISSING
            return array.codes, Listed(np.array(categories.array, object), has_missing)
        return read_coded(
            array.codes,
            lambda used: read_pandas(
                categories if used is None else categories[used], name, policy
            ),
        )
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return read_arrow(array.__arrow_array__(), name, policy)
    if isinstance(array, (pd.arrays.IntegerArray, pd.arrays.BooleanArray, pd.arrays.FloatingArray)):
        values = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return read_masked(values, array.isna(), name, policy)
    if isinstance(array, pd.arrays.SparseArray):  # a fill of NaN would make integers floats
        return read_array(np.asarray(array, object), name, policy)
    if isinstance(array, pd.arrays.NumpyExtensionArray):
        return read_array(np.asarray(array), name, policy)
    codes, distinct = array.factorize()
    objects = object_array(distinct)
    return read_coded(
        codes, lambda used: read_array(objects if used is None else objects[used], name, policy)
    )


def read_polars(series: Any, name: str, policy: Policy) -> Labels:
    pl, dtype = sys.modules["polars"], series.dtype
    if dtype in (pl.String, pl.Binary, pl.Categorical, pl.Time):
        return _read_by_first_item(series, pl)
    if dtype == pl.Enum:
        codes = series.to_physical()
        if series.null_count():
            codes = codes.cast(pl.Int32).fill_null(MISSING)
        return codes.to_numpy(), Listed(dtype.categories.to_numpy(), series.null_count() > 0)
    is_integer = dtype.is_integer() and "128" not in str(dtype)
    if series.null_count() and (is_integer or dtype == pl.Boolean):
        filled = series.fill_null(strategy="zero")  # nulls would make them floats
        return read_masked(filled.to_numpy(), series.is_null().to_numpy(), name, policy)
    if is_integer or dtype.is_float() or dtype.is_temporal() or dtype == pl.Boolean:
        return read_array(series.to_numpy(), name, policy)
    if dtype == pl.Struct:
        return read_sequence(series.struct.unnest().rows(), name, policy)
    return read_sequence(series.to_list(), name, policy)


def _read_by_first_item(series: Any, pl: Any) -> Labels:
    present = series.drop_nulls() if series.null_count() else series
    if series.dtype in (pl.String, pl.Binary):
        codes, first = encode_views(present.rechunk())
    else:
        codes, first = _native.encode_integers(present.to_physical().to_numpy())
    vocabulary = Listed(object_array(present[first].to_list()), present is not series)
    if present is series:
        return codes, vocabulary
    keys = np.full(len(series), MISSING, np.int32)
    keys[series.is_not_null().to_numpy()] = codes
    return keys, vocabulary
