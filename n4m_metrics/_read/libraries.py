"""Recognising the containers of optional libraries, without importing any."""

import sys
from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    import cupy
    import dask.array as da
    import dask.dataframe as dd
    import duckdb
    import h5py
    import jax
    import pandas as pd
    import polars as pl
    import pyarrow as pa
    import scipy.sparse
    import torch
    import xarray as xr
    import zarr


def _is_instance(value: object, module: str, *classes: str) -> bool:
    if (library := sys.modules.get(module)) is not None:
        for name in classes:
            if isinstance(value, getattr(library, name, ())):  # it may be half imported
                return True
    return False


def is_pandas_series(value: object) -> TypeGuard["pd.Series"]:
    return _is_instance(value, "pandas", "Series")


def is_pandas_frame(value: object) -> TypeGuard["pd.DataFrame"]:
    return _is_instance(value, "pandas", "DataFrame")


def is_pandas_index(value: object) -> TypeGuard["pd.Index"]:
    return _is_instance(value, "pandas", "Index")


def is_pandas_array(value: object) -> TypeGuard["pd.api.extensions.ExtensionArray"]:
    return _is_instance(value, "pandas.api.extensions", "ExtensionArray")


def is_polars_series(value: object) -> TypeGuard["pl.Series"]:
    return _is_instance(value, "polars", "Series")


def is_polars_frame(value: object) -> TypeGuard["pl.DataFrame"]:
    return _is_instance(value, "polars", "DataFrame")


def is_pyarrow_array(value: object) -> TypeGuard["pa.Array | pa.ChunkedArray"]:
    return _is_instance(value, "pyarrow", "Array", "ChunkedArray")


def is_pyarrow_table(value: object) -> TypeGuard["pa.Table | pa.RecordBatch"]:
    return _is_instance(value, "pyarrow", "Table", "RecordBatch")


def is_duckdb_relation(value: object) -> TypeGuard["duckdb.DuckDBPyRelation"]:
    return _is_instance(value, "duckdb", "DuckDBPyRelation")


def is_query(value: object) -> bool:
    """A frame, or a column of one, that only its own engine can read."""
    return _is_instance(value, "polars", "LazyFrame", "Expr") or type(value).__module__.startswith(
        "pyspark.sql"
    )


def is_sparse(value: object) -> TypeGuard["scipy.sparse.sparray"]:
    return _is_instance(value, "scipy.sparse", "sparray", "spmatrix")


def is_xarray(value: object) -> TypeGuard["xr.DataArray | xr.Variable"]:
    return _is_instance(value, "xarray", "DataArray", "Variable")


def is_tensor(value: object) -> TypeGuard["torch.Tensor"]:
    return _is_instance(value, "torch", "Tensor")


def is_jax_array(value: object) -> TypeGuard["jax.Array"]:
    return _is_instance(value, "jax", "Array")


def is_cupy_array(value: object) -> TypeGuard["cupy.ndarray"]:
    return _is_instance(value, "cupy", "ndarray")


def is_on_device(value: object) -> bool:
    if is_tensor(value):
        return not value.is_cpu
    if is_jax_array(value):
        return any(device.platform != "cpu" for device in value.devices())
    return is_cupy_array(value)


def is_sharded_explicitly(value: object) -> bool:
    """JAX will not slice, flatten or sort such an array, so it is copied to the host."""
    mesh = getattr(value.sharding, "mesh", None) if is_jax_array(value) else None
    return "Explicit" in str(getattr(mesh, "axis_types", ""))


def is_stored_array(value: object) -> TypeGuard["zarr.Array | h5py.Dataset"]:
    return _is_instance(value, "zarr", "Array") or _is_instance(value, "h5py", "Dataset")


def is_dask_array(value: object) -> TypeGuard["da.Array"]:
    return _is_instance(value, "dask.array", "Array")


def is_dask_column(value: object) -> TypeGuard["dd.Series | dd.Index"]:
    return _is_instance(value, "dask.dataframe", "Series", "Index")


def is_dask_frame(value: object) -> TypeGuard["dd.DataFrame"]:
    return _is_instance(value, "dask.dataframe", "DataFrame")
