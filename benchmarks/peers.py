"""What one would use instead: libraries, and the fastest short recipes that we know of."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from genieclust import compare_partitions
from labels import Array
from scipy import optimize, sparse, special
from sklearn import metrics

Peers = dict[str, Callable[..., Any]]
MAX_DENSE = 5 * 10**7


def ari_of_sizes(cells: Array, rows: Array, cols: Array) -> float:
    t, a, b = (np.dot(x, x - 1.0) for x in (cells, rows, cols))
    n = float(rows.sum())
    expected = a * b / (n * (n - 1))
    return 2 * (t - expected) / (a + b - 2 * expected)


def dense_table(a: Array, b: Array, weights: Array | None = None) -> Array:
    shape = int(a.max()) + 1, int(b.max()) + 1
    return np.bincount(a * np.intp(shape[1]) + b, weights, shape[0] * shape[1]).reshape(shape)


def ari_of_table(table: Array) -> float:
    return ari_of_sizes(table.reshape(-1), table.sum(axis=1), table.sum(axis=0))


def bincount(a: Array, b: Array, weights: Array | None = None) -> float:
    return ari_of_table(dense_table(a, b, weights))


def unique(a: Array, b: Array) -> float:
    cells = np.unique_counts(a.astype(np.int64) << 32 | b).counts
    return ari_of_sizes(cells, np.bincount(a), np.bincount(b))


def group_by(a: Any, b: Any, weights: Array | None = None) -> float:
    frame = pl.DataFrame({"a": a, "b": b} | ({} if weights is None else {"w": weights}))
    cells = frame.group_by("a", "b").agg(n=pl.len() if weights is None else pl.sum("w"))
    margins = (cells.group_by(side).agg(pl.col("n").sum())["n"].to_numpy() for side in ("a", "b"))
    return ari_of_sizes(cells["n"].to_numpy(), *margins)


def factorize(a: Any, b: Any) -> float:
    (a, rows), (b, cols) = (
        pd.factorize(x if hasattr(x, "dtype") else pd.Series(x)) for x in (a, b)
    )
    return bincount(a, b) if len(rows) * len(cols) <= MAX_DENSE else unique(a, b)


def for_integers(a: Array, b: Array, weights: Array | None = None) -> Peers:
    """The ARI peers that can take these labels."""
    low, high = min(a.min(), b.min()), max(a.max(), b.max())
    is_dense = (int(a.max()) - int(a.min()) + 1) * (int(b.max()) - int(b.min()) + 1) <= MAX_DENSE
    found: Peers = {"Polars group_by": group_by}
    if low >= 0 and int(a.max()) * int(b.max()) <= MAX_DENSE:
        found["NumPy bincount"] = bincount
    if weights is None and is_dense and -(2**31) <= low <= high < 2**31:
        found["genieclust"] = compare_partitions.adjusted_rand_score
    is_mostly_empty = not is_dense or int(a.max()) * int(b.max()) > len(a)
    if weights is None and is_mostly_empty and 0 <= low <= high <= 4 * len(a):
        found["NumPy unique"] = unique
    return found


def accuracy_of_table(table: Array) -> float:
    rows, cols = optimize.linear_sum_assignment(-table)
    return table[rows, cols].sum() / table.sum()


def scipy_dense(a: Array, b: Array) -> float:
    return accuracy_of_table(dense_table(a, b))


def scipy_sparse(a: Array, b: Array) -> float:
    """It must match every row, so each gets a column of its own at no gain."""
    table = sparse.coo_array((np.ones(len(a)), (a, b))).tocsr()
    table.data += 1
    table = sparse.block_array([[table, sparse.eye_array(table.shape[0])]], format="csr")
    chosen = sparse.csgraph.min_weight_full_bipartite_matching(table, maximize=True)
    return (table[chosen].sum() - table.shape[0]) / len(a)


def three_scores(a: Array, b: Array) -> list[float]:
    table = dense_table(a, b)
    shares = (x / len(a) for x in (table.sum(axis=1), table.sum(axis=0), table))
    hr, hp, hj = (special.entr(p).sum() for p in shares)
    return [accuracy_of_table(table), (hr + hp - hj) / (hr * hp) ** 0.5, ari_of_table(table)]


def every_pair(runs: Array) -> Array:
    scores = np.ones((len(runs), len(runs)))
    for i, j in zip(*np.triu_indices(len(runs), 1), strict=True):
        scores[i, j] = scores[j, i] = bincount(runs[i], runs[j])
    return scores


SKLEARN: Peers = {"scikit-learn": metrics.adjusted_rand_score}
AMI: Peers = {
    "scikit-learn": metrics.adjusted_mutual_info_score,
    "genieclust": compare_partitions.adjusted_mi_score,
}
