"""Recognising a container and handing it to its reader."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from .. import _native
from .._native import Array
from . import libraries
from .arrays import read_array, read_floats
from .arrow import read_arrow_column
from .column import Axis, Column, Items, Naming, Remote, Source
from .frames import read_pandas, read_polars
from .members import (
    are_distinct_tuples,
    is_cluster,
    read_clusters,
    read_graph_result,
    read_mapping,
    read_set_of_clusters,
)
from .objects import Values, read_sequence
from .policy import ARGMAX_HINT, Policy
from .vocabulary import INT64

if TYPE_CHECKING:
    import duckdb
    import pandas as pd
    import xarray as xr

_BFLOAT16_BITS = 8
_MOST_TYPES = 256
"""How many types' readers are remembered. A program may make types without end."""
_IN_PLACE = 'to count two columns of a frame, call compare_columns(frame, "truth", "guess")'


Reader = Callable[[Any, str, Policy], Column]
_readers: dict[type, Reader | None] = {}


def reader_of(value: object) -> Reader | None:
    """For the containers whose type alone shows that they are in memory, and how to read them."""
    try:
        return _readers[type(value)]
    except KeyError:
        if len(_readers) >= _MOST_TYPES:
            _readers.clear()
        reader = _readers[type(value)] = _find_reader(value)
        return reader


def _find_reader(value: object) -> Reader | None:
    if isinstance(value, (Column, Remote)):  # they are tuples
        return None
    if isinstance(value, (list, tuple)):
        return _read_list
    if isinstance(value, np.ndarray):
        return read_array
    if type(value) is dict:
        return read_mapping
    if libraries.is_pandas_series(value):
        return read_series
    if libraries.is_polars_series(value):
        return read_polars
    if libraries.is_pandas_index(value) or libraries.is_pandas_array(value):
        return read_pandas
    return _read_pyarrow if libraries.is_pyarrow_array(value) else None


def read_series(series: "pd.Series", name: str, policy: Policy) -> Column:
    return read_pandas(series, name, policy).with_items(Naming.INDEX, series.index)


def _read_pyarrow(array: object, name: str, policy: Policy) -> Column:
    return read_arrow_column(_native.read_arrow(array), name, policy)


def open_source(value: object, name: str, policy: Policy) -> Source:
    """Read an argument that is in memory, and leave any other where it is."""
    if isinstance(value, (Column, Remote)):
        return value
    if read := reader_of(value):
        return read(value, name, policy)
    if libraries.is_tensor(value) and not libraries.is_on_device(value):
        return _read_foreign_array(value, name, policy)
    if libraries.is_xarray(value):
        return open_source(value.data, name, policy)._replace(axes=_axes_of(value))
    if libraries.is_stored_array(value):
        names = getattr(getattr(value, "metadata", None), "dimension_names", None) or ()
        return Remote(value, tuple(Axis(name=axis) for axis in names))
    if libraries.is_dask_array(value) or (
        libraries.is_on_device(value) and not libraries.is_sharded_explicitly(value)
    ):
        return Remote(value)  # type: ignore[arg-type]
    return _open_other(value, name, policy)


def read_column(value: object, name: str, policy: Policy) -> Column:
    """One argument on its own, in memory. Several are read together by `rows.read_rows`."""
    source = open_source(value, name, policy)
    if isinstance(source, Column):
        return source
    return _read_foreign_array(source.array, name, policy)._replace(axes=source.axes)


def frame_columns(value: object) -> list[tuple[Hashable, object]] | None:
    """The names and columns, if this is a frame."""
    if libraries.is_dask_frame(value):
        value = value.compute()
    if libraries.is_pandas_frame(value):
        return list(value.items())
    if libraries.is_polars_frame(value):
        return list(zip(value.columns, value.get_columns(), strict=True))
    if libraries.is_pyarrow_table(value):
        return list(zip(value.column_names, value.columns, strict=True))
    return None


def to_host(value: object) -> Array:
    """Any array or tensor as a NumPy array, copied only if it is not in memory."""
    if libraries.is_tensor(value):
        is_short = value.is_floating_point() and value.element_size() < 4  # NumPy has no bfloat16
        value = (value.float() if is_short else value).numpy(force=True)
    elif libraries.is_cupy_array(value):
        value = value.get()
    elif libraries.is_dask_array(value):
        value = value.compute()  # `__array__` would lose the mask
    elif not hasattr(value, "__array__") and hasattr(value, "__dlpack__"):
        value = np.from_dlpack(value)
    return np.asanyarray(value)


def _read_foreign_array(value: object, name: str, policy: Policy) -> Column:
    array, dtype = to_host(value), str(getattr(value, "dtype", ""))
    if dtype.endswith("bfloat16"):
        flat = read_floats(array.astype(np.float32).ravel(), _BFLOAT16_BITS, name, policy)
        return Column(flat.keys.reshape(array.shape), flat.vocabulary)
    return read_array(
        array.astype(np.float16) if dtype.endswith("float16") else array, name, policy
    )


def _axes_of(array: "xr.DataArray | xr.Variable") -> tuple[Axis, ...]:
    indexes, coordinates = getattr(array, "indexes", {}), getattr(array, "coords", {})
    return tuple(
        Axis(Items(Naming.INDEX, indexes[axis]), axis)
        if axis in indexes
        else Axis(None, axis, {k: c.variable for k, c in coordinates.items() if axis in c.dims})
        for axis in array.dims
    )


def _read_list(values: Values, name: str, policy: Policy) -> Column:
    if values and is_cluster(values[0]):
        policy.nested(name, values)
        return read_clusters(values, name)
    column = read_sequence(values, name, policy)
    if are_distinct_tuples(values, column):
        policy.distinct_tuples(name)
    return column


def _open_other(value: object, name: str, policy: Policy) -> Source:
    _refuse_engines_and_files(value, name)
    if libraries.is_dask_frame(value) and len(value.columns) != 1:
        refuse_frame(name, len(value.columns))
    if (columns := frame_columns(value)) is not None:
        if len(columns) != 1:
            refuse_frame(name, len(columns))
        return open_source(columns[0][1], name, policy)
    if libraries.is_dask_column(value):
        return open_source(value.compute(), name, policy)
    if isinstance(value, Mapping):
        return read_mapping(value, name, policy)
    if isinstance(value, Set):
        return read_set_of_clusters(value, name)
    if isinstance(value, range) and max(abs(value.start), abs(value.stop), abs(value.step)) < 2**62:
        return Column(np.arange(len(value), dtype=np.int64) * value.step + value.start, INT64)
    if isinstance(value, (str, bytes, np.generic)) or libraries.is_sparse(value):
        _refuse_type(value, name)
    if (unwrapped := _unwrap_series(value)) is not None:
        return open_source(unwrapped, name, policy)
    if hasattr(value, "__array_interface__"):  # Arrow would lose the shape of a Pillow image
        return _read_foreign_array(value, name, policy)
    if hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__"):
        return _read_arrow_source(value, name, policy)
    if hasattr(value, "__array__") or hasattr(value, "__dlpack__"):
        return _read_foreign_array(value, name, policy)
    if (column := read_graph_result(value, name, policy)) is not None:
        return column
    if not isinstance(value, Iterable):
        _refuse_type(value, name)
    return _read_list(list(value), name, policy)


def _unwrap_series(value: object) -> object:
    """The pandas form of another library's Series, whose index `__array__` would lose."""
    if hasattr(value, "to_native"):  # narwhals
        return value.to_native()
    if hasattr(value, "iloc") and hasattr(value, "index"):
        for method in ("to_pandas", "_to_pandas"):  # cuDF and Spark; Modin
            if hasattr(value, method):
                return getattr(value, method)()
    return None


def _read_arrow_source(value: object, name: str, policy: Policy) -> Column:
    """Arrow gives a table the form of a struct column, but one that cannot be null."""
    column = _native.read_arrow(value)
    if column.format == "+s" and not column.is_nullable:
        if len(column.children) != 1:
            refuse_frame(name, len(column.children))
        column = column.children[0]
    return read_arrow_column(column, name, policy)


def _refuse_engines_and_files(value: object, name: str) -> None:
    if isinstance(value, os.PathLike) or (isinstance(value, str) and re.search(r"/|\.\w", value)):
        raise TypeError(
            f"{name} must be a sequence of labels, not a path; score files with the command "
            "n4m-metrics, or read them into a frame for compare_columns"
        )
    if libraries.is_query(value):
        raise TypeError(f"{name} is a {type(value).__name__}, which holds no labels; {_IN_PLACE}")
    if libraries.is_duckdb_relation(value):
        if len(value.columns) != 1:
            refuse_frame(name, len(value.columns))
        if _is_unordered(value):
            raise ValueError(f"{name} is a query whose rows come in no fixed order; {_IN_PLACE}")


def _is_unordered(relation: "duckdb.DuckDBPyRelation") -> bool:
    """DuckDB keeps the order of a scan, but not through these. The outermost step prints first."""
    steps = r"ORDER.BY|TOP.N|JOIN|GROUP.BY|DISTINCT|WINDOW|SAMPLE|CROSS.PRODUCT"
    found = re.search(rf"\b(?:\w+[ _])*?({steps})\b", relation.explain().upper())
    return found is not None and not found[1].startswith(("ORDER", "TOP"))


def refuse_frame(name: str, columns: int) -> NoReturn:
    raise ValueError(
        f"{name} is a frame of {columns} columns; pass the one that holds the labels, with any "
        f"ids as its index ({ARGMAX_HINT}); {_IN_PLACE}"
    )


def _refuse_type(value: object, name: str) -> NoReturn:
    raise TypeError(
        f"{name} must be a sequence with one entry per item, not {type(value).__name__}"
    )
