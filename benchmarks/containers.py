"""ARI through every accepted container, and through the scikit-learn drop-in."""

import importlib.util
from collections.abc import Callable
from functools import partial
from typing import Any

import labels
import numpy as np
import pandas as pd
import peers
import polars as pl
import pyarrow as pa
from labels import Array
from sklearn.metrics import cluster
from timing import best_seconds, milliseconds, print_table, race, times

import n4m_metrics as nm
from n4m_metrics import sklearn

SIZES = (1000, 1_000_000)


def text(x: Array) -> Array:
    return labels.words(x.max() + 1)[x]


def separate_text(x: Array) -> Array:
    return text(x).astype("U").astype(object)


def text_ids(n: int) -> list[str]:
    """The same ids for each n, in a new order."""
    return [f"rec-{i * 7919:012x}" for i in labels.rng.permutation(n).tolist()]


def times_in(zone: str | None) -> Callable[[Array], pd.Series]:
    return lambda x: pd.Series(pd.DatetimeIndex(x.astype("M8[s]"), tz=zone))


def sets(x: Array) -> list[set[int]]:
    return [set(np.flatnonzero(x == label).tolist()) for label in np.unique(x)]


CONTAINERS: dict[str, Callable[[Array], Any]] = {
    "int64 array": lambda x: x,
    "uint8 array": lambda x: x.astype("u1"),
    "big-endian array": lambda x: x.astype(">i8"),
    "reversed array": lambda x: x[::-1],
    "float array": lambda x: x.astype(float),
    "floats with NaN": lambda x: np.where(x, x, np.nan),
    "masked array": lambda x: np.ma.masked_equal(x, 0),
    "datetime array": lambda x: x.astype("M8[s]"),
    "`U` array": lambda x: text(x).astype("U"),
    "`S` array": lambda x: text(x).astype("S"),
    "`StringDType` array": lambda x: text(x).astype("T"),
    "object array": text,
    "object array, no object twice": separate_text,
    "object array, no string twice": lambda x: (
        np.maximum(labels.rng.permutation(len(x)), 1).astype("U").astype(object)
    ),
    "list of integers": lambda x: x.tolist(),
    "list of strings": lambda x: text(x).tolist(),
    "list of strings, no object twice": lambda x: separate_text(x).tolist(),
    "list of tuples": lambda x: [divmod(label, 7) for label in x.tolist()],
    "pandas integers": pd.Series,
    "pandas `Int64`": lambda x: pd.Series(x, dtype="Int64"),
    "pandas categorical": lambda x: pd.Series(text(x), dtype="category"),
    "pandas strings": lambda x: pd.Series(text(x)),
    "pandas times": times_in(None),
    "pandas times with a zone": times_in("Asia/Tokyo"),
    "Polars integers": pl.Series,
    "Polars categorical": lambda x: pl.Series(text(x).tolist(), dtype=pl.Categorical),
    "Polars strings": lambda x: pl.Series(text(x).tolist()),
    "Arrow strings, 10 chunks": lambda x: pa.chunked_array(np.array_split(text(x), 10)),
    "Arrow dictionary": lambda x: pa.array(text(x)).dictionary_encode(),
    "dict": lambda x: dict(enumerate(x.tolist())),
    "sets of items": sets,
}
BY_ID: dict[str, Callable[[Array], object]] = {
    "pandas, integer ids": lambda x: pd.Series(x, labels.rng.permutation(len(x))),
    "pandas, 64-bit ids": lambda x: pd.Series(x, labels.rng.permutation(len(x)) * 0x3779B97F4A7),
    "pandas, text ids": lambda x: pd.Series(x, text_ids(len(x))),
    "dict, text ids": lambda x: dict(zip(text_ids(len(x)), x.tolist(), strict=True)),
    "lists of text ids": lambda x: [
        part.tolist() for part in np.array_split(np.array(text_ids(len(x)), object), 40)
    ],
}
if importlib.util.find_spec("torch"):
    CONTAINERS["PyTorch tensor"] = lambda x: importlib.import_module("torch").from_numpy(x)


def anew(side: Any) -> Any:
    """A Series under a new index, since pandas keeps the hash table of one that it has used."""
    if not isinstance(side, pd.Series) or isinstance(side.index, pd.RangeIndex):
        return side
    return pd.Series(side.array, pd.Index(side.index.array, copy=False), copy=False)


def with_pandas(a: Any, b: Any) -> float:
    """The shortest general way: have pandas number the labels."""
    if isinstance(a, list) and isinstance(a[0], (set, list)):
        a, b = ({item: k for k, items in enumerate(x) for item in items} for x in (a, b))
    if isinstance(a, dict):
        a, b = list(a.values()), list(map(b.__getitem__, a))
    if isinstance(a, pd.Series) and not isinstance(a.index, pd.RangeIndex):
        b = anew(b).reindex(a.index)
    if isinstance(a, (pl.Series, pa.Array, pa.ChunkedArray)):
        return peers.group_by(pl.Series(a), pl.Series(b))
    if not isinstance(a, (list, pd.Series)):
        a, b = (np.asarray(x, np.int64 if x.dtype == ">i8" else None) for x in (a, b))
        a, b = (np.nan_to_num(x) if x.dtype == float else x for x in (a, b))
    return peers.factorize(a, b)


def in_order(a: object, b: object) -> float:
    return nm.adjusted_rand_index(a, b, missing="drop")


def by_id(a: object, b: object) -> float:
    return nm.adjusted_rand_index(anew(a), anew(b), align="index")


def run() -> None:
    def cells(name: str, n: int) -> list[str]:
        convert, ari = (BY_ID[name], by_id) if name in BY_ID else (CONTAINERS[name], in_order)
        pair = [convert(side) for side in labels.similar(n, 40)]
        ours, peer = (
            best_seconds(partial(function, *pair), 0.2) for function in (ari, with_pandas)
        )
        return [milliseconds(ours), times(peer / ours)]

    header = ["container", *(cell for n in SIZES for cell in (f"{n:,} items, ms", "ratio"))]
    print_table(
        header,
        ([name, *(c for n in SIZES for c in cells(name, n))] for name in CONTAINERS | BY_ID),
    )


def drop_in() -> None:
    def cell(name: str, n: int) -> str:
        ours, theirs = race(
            getattr(sklearn, name), {"": getattr(cluster, name)}, *labels.similar(n, 10)
        )
        return times(theirs[""] / ours)

    sizes = (100, 1000, 10_000, 1_000_000)
    print_table(
        ["function", *(f"{n:,} items" for n in sizes)],
        ([f"`{name}`", *(cell(name, n) for n in sizes)] for name in sklearn.__all__),
    )
