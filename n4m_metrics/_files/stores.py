"""Arrays in .npy and .npz files, HDF5 and Zarr, and the obs table of AnnData in either."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .database import Database
from .source import Array, Stored, Table, listing, numbered

# A group or an array of h5py or Zarr, which have the same interface and no common type.
Node = Any


def in_memory(values: Node) -> NDArray[Any]:
    """With any text as Python strings, which is the form that DuckDB takes."""
    array: NDArray[Any] = np.asanyarray(values[...])
    if array.dtype.kind not in "OSTU":
        return array.astype(array.dtype.newbyteorder("="), copy=False)
    items = array.ravel().tolist()
    text = [item.decode() if isinstance(item, bytes) else item for item in items]
    return np.array(text, object).reshape(array.shape)


def as_table(
    database: Database,
    name: str,
    layout: str,
    columns: Mapping[int, str],
    load: Callable[[int], NDArray[Any]],
    index: int | None = None,
) -> Table:
    """Columns are loaded when they are first used."""
    loaded = cache(load)

    def relation(wanted: Collection[int]) -> str:
        return database.register({f"c{at}": loaded(at) for at in wanted})

    has_names = columns != numbered(len(columns))
    return Table(
        name, columns, len(loaded(index or 0)), relation, layout, index, has_names=has_names
    )


def array_as_table(database: Database, array: Array) -> Table:
    """For a vector, a matrix, or an array of records."""
    values = np.asarray(array.values)
    if fields := values.dtype.names:
        columns, parts = dict(enumerate(fields)), [values[field].ravel() for field in fields]
    elif values.ndim in (1, 2):
        parts = list(np.atleast_2d(values.T))
        columns = numbered(len(parts))
    else:
        raise ValueError(f"{array.name} has the shape {values.shape}, so it is not a table")
    return as_table(database, array.name, array.layout, columns, lambda at: in_memory(parts[at]))


def read_npy(path: Path, name: str) -> Array:
    return _array(name, np.load(path, mmap_mode="r", allow_pickle=False), "NumPy array")


def _is_array(node: Node) -> bool:
    return hasattr(node, "dtype")


def _array_names(group: Node, prefix: str = "") -> Iterator[str]:
    for key in sorted(group):
        if _is_array(node := group[key]):
            yield prefix + key
        else:
            yield from _array_names(node, f"{prefix}{key}/")


def _obs_column(obs: Node, key: str) -> NDArray[Any]:
    """Decodes what AnnData's on-disk format calls categorical and nullable arrays."""
    node = obs[key]
    if _is_array(node) and "categories" not in node.attrs:
        return in_memory(node)
    if _is_array(node):  # as AnnData 0.7 wrote it
        categories, codes = in_memory(obs["__categories"][key]), node[...]
    elif "codes" in node:
        categories, codes = _obs_column(node, "categories"), node["codes"][...]
    else:
        return _with_gaps(in_memory(node["values"]), node["mask"][...])
    # The code -1 is a missing value, also where there is no category at all.
    padded = np.append(np.ma.getdata(categories), np.zeros(1, categories.dtype))
    return _with_gaps(padded[codes], codes < 0)


def _with_gaps(values: NDArray[Any], is_missing: NDArray[np.bool_]) -> NDArray[Any]:
    if values.dtype != object:
        return np.ma.array(values, mask=is_missing)
    values[is_missing] = None
    return values


def _read_obs(database: Database, obs: Node, name: str) -> Table:
    keys: Sequence[str]
    if _is_array(obs):
        raise ValueError(
            "AnnData wrote it before version 0.7; read it with AnnData and save it anew"
        )
    if "df:shape" in obs.attrs:  # version 0.3 of the format stores columns by position
        names = [title or "_index" for title in in_memory(obs["columns"])]
        keys, index = [f"column_{at}" for at in range(len(names))], obs.attrs.get("df:index")
    else:
        given = [obs.attrs["_index"], *np.atleast_1d(obs.attrs["column-order"])]
        names = list(dict.fromkeys(in_memory(np.array(given))))
        keys, index = names, 0
    columns = dict(enumerate(names))
    return as_table(
        database, name, "AnnData obs", columns, lambda at: _obs_column(obs, keys[at]), index
    )


def read_group(
    database: Database, root: Node, name: str, layout: str, dataset: str | None, ids: str | None
) -> Array | Table:
    """An AnnData file is a table. So is a dataset together with the one that `ids` names."""
    if _is_array(root):
        return _array(name, root, layout)
    if "obs" in root and "var" in root:
        return replace(_read_obs(database, root["obs"], name), prefix="obs/")
    if dataset is None or dataset not in root or not _is_array(root[dataset]):
        found = [key for key in _array_names(root) if key != ids]
        if dataset is not None or len(found) != 1:
            fault = f"it has no dataset {dataset!r}" if dataset else f"name one as {name}:DATASET"
            raise ValueError(f"{fault}; its datasets are {listing(map(repr, found)) or 'none'}")
        dataset = found[0]
    if ids is None or ids not in root:
        return _array(f"{name}:{dataset}", root[dataset], f"{layout} dataset")
    pair = [root[ids], root[dataset]]
    if len(pair[0].shape) != 1 or pair[0].shape != pair[1].shape:
        raise ValueError(f"its ids have the shape {pair[0].shape} and its labels {pair[1].shape}")
    table = as_table(database, name, layout, {0: ids, 1: dataset}, lambda at: in_memory(pair[at]))
    return replace(table, is_selection=True)


def _array(name: str, values: Stored, layout: str) -> Array:
    """Numbers stay on disk, for the library to read a block at a time."""
    return Array(name, in_memory(values) if values.dtype.kind in "OSTU" else values, layout)
