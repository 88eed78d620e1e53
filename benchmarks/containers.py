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
    "object array, no object twice": lambda x: text(x).astype("U").astype(object),
    "object array, no string twice": lambda x: (
        np.maximum(labels.rng.permutation(len(x)), 1).astype("U").astype(object)
    ),
    "list of integers": lambda x: x.tolist(),
    "list of strings": lambda x: text(x).tolist(),
    "list of tuples": lambda x: [divmod(label, 7) for label in x.tolist()],
    "pandas integers": pd.Series,
    "pandas `Int64`": lambda x: pd.Series(x, dtype="Int64"),
    "pandas categorical": lambda x: pd.Series(text(x), dtype="category"),
    "pandas strings": lambda x: pd.Series(text(x)),
    "Polars integers": pl.Series,
    "Polars categorical": lambda x: pl.Series(text(x).tolist(), dtype=pl.Categorical),
    "Polars strings": lambda x: pl.Series(text(x).tolist()),
    "Arrow strings, 10 chunks": lambda x: pa.chunked_array(np.array_split(text(x), 10)),
    "Arrow dictionary": lambda x: pa.array(text(x)).dictionary_encode(),
    "dict": lambda x: dict(enumerate(x.tolist())),
    "sets of items": sets,
}
if importlib.util.find_spec("torch"):
    CONTAINERS["PyTorch tensor"] = lambda x: importlib.import_module("torch").from_numpy(x)


def with_pandas(a: Any, b: Any) -> float:
    """The shortest general way: have pandas number the labels."""
    if isinstance(a, list) and isinstance(a[0], set):
        a, b = ({item: k for k, items in enumerate(x) for item in items} for x in (a, b))
    if isinstance(a, dict):
        a, b = list(a.values()), list(map(b.__getitem__, a))
    if isinstance(a, (pl.Series, pa.Array, pa.ChunkedArray)):
        return peers.group_by(pl.Series(a), pl.Series(b))
    if not isinstance(a, (list, pd.Series)):
        a, b = (np.asarray(x, np.int64 if x.dtype == ">i8" else None) for x in (a, b))
        a, b = (np.nan_to_num(x) if x.dtype == float else x for x in (a, b))
    return peers.factorize(a, b)


def run() -> None:
    def cells(convert: Callable[[Array], Any], n: int) -> list[str]:
        pair = [convert(side) for side in labels.similar(n, 40)]
        ari = partial(nm.adjusted_rand_index, missing="drop")
        ours, peer = (
            best_seconds(partial(function, *pair), 0.2) for function in (ari, with_pandas)
        )
        return [milliseconds(ours), times(peer / ours)]

    header = ["container", *(cell for n in SIZES for cell in (f"{n:,} items, ms", "ratio"))]
    print_table(
        header,
        (
            [name, *(c for n in SIZES for c in cells(convert, n))]
            for name, convert in CONTAINERS.items()
        ),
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
