"""Groups, batches and runs, beside pandas with scikit-learn and vectorised NumPy.

python benchmarks/groups.py
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from labels import rng, similar, words
from numpy.typing import NDArray
from sklearn.metrics import adjusted_rand_score
from timing import best_seconds, milliseconds, print_table, times

import n4m_metrics as nm

Array = NDArray[np.generic]

ARI = "adjusted_rand_index"
ITEMS = 2_000_000
LOOPED_ITEMS, LOOPED_GROUPS = 500_000, 200
"""The loop is timed on this much at most, and scaled: it takes minutes on many tiny groups."""


def ari_of_pairs(n: Array, together: Array, in_reference: Array, in_predicted: Array) -> Array:
    """From sums of squared sizes."""
    together, in_reference, in_predicted = together - n, in_reference - n, in_predicted - n
    chance = in_reference * (in_predicted / (n * (n - 1.0)))
    with np.errstate(invalid="ignore"):
        return (together - chance) / ((in_reference + in_predicted) / 2 - chance)


def ari_of_tables(tables: Array) -> Array:
    rows, columns = tables.sum(2), tables.sum(1)
    squares = (
        np.einsum("gij,gij->g", tables, tables),
        *(np.einsum("gi,gi->g", x, x) for x in (rows, columns)),
    )
    return ari_of_pairs(rows.sum(1), *squares)


def numpy_dense(reference: Array, predicted: Array, by: Array) -> Array:
    groups = by if by.dtype.kind == "i" else pd.factorize(by, sort=True)[0]
    shape = groups.max() + 1, reference.max() + 1, predicted.max() + 1
    slots = (groups * shape[1] + reference) * shape[2] + predicted
    return ari_of_tables(np.bincount(slots, minlength=np.prod(shape)).reshape(shape))


def numpy_sparse(reference: Array, predicted: Array, by: Array) -> Array:
    def squared_sizes(labels: Array) -> Array:
        length = labels.max() + 1
        keys, sizes = np.unique(by * length + labels, return_counts=True)
        return np.bincount(keys // length, sizes * sizes)

    cells = reference * (predicted.max() + 1) + predicted
    return ari_of_pairs(np.bincount(by), *map(squared_sizes, (cells, reference, predicted)))


def numpy_each(references: Sequence[Array], predictions: Sequence[Array], k: int) -> Array:
    """A sample at a time, which stays in the cache. The keys must fit the labels' type."""
    keys = ((a * k + b).ravel() for a, b in zip(references, predictions, strict=True))
    return ari_of_tables(
        np.stack([np.bincount(x, minlength=k * k) for x in keys]).reshape(-1, k, k)
    )


def loop_seconds(reference: Array, predicted: Array, by: Array) -> float:
    """pandas' groupby, with scikit-learn on each group."""
    groups = pd.factorize(by)[0]
    total = groups.max() + 1
    is_timed = groups < max(min(LOOPED_GROUPS, total * LOOPED_ITEMS // len(by)), 1)
    frame = pd.DataFrame({"a": reference, "b": predicted, "by": by})[is_timed]
    seconds = best_seconds(
        lambda: frame.groupby("by").apply(lambda x: adjusted_rand_score(x.a, x.b)), 0
    )
    return seconds / is_timed.mean()


def row(
    name: str, ours: Callable[..., nm.ScoreTable], peer: Callable[[], Array], *flat: Array
) -> list[str]:
    np.testing.assert_allclose(ours(ARI)[ARI], peer(), rtol=0, atol=1e-7, err_msg=name)
    one, two, every = (
        best_seconds(partial(ours, measures), 0.2)
        for measures in (ARI, [ARI, "normalized_mutual_info"], nm.MEASURES)
    )
    others = [best_seconds(peer, 0.2), loop_seconds(*flat)]
    beside = [f"{milliseconds(seconds)} ({times(seconds / one)})" for seconds in others]
    return [name, milliseconds(one), *beside, milliseconds(two), milliseconds(every)]


def group_rows() -> Iterator[list[str]]:
    order, (a, b) = rng.permutation(ITEMS), similar(ITEMS, 5)
    of_40 = order // 40
    for name, peer, *inputs in [
        ("500,000 groups of 4", numpy_dense, a, b, order // 4),
        ("50,000 groups of 40", numpy_dense, a, b, of_40),
        ("the same, each with its own ids", numpy_sparse, a + 5 * of_40, b + 5 * of_40, of_40),
        (
            "2,000 groups named by text",
            numpy_dense,
            a,
            b,
            pd.Series(words(2000)[order % 2000], dtype="str"),
        ),
        ("4 groups of 500,000, 50 clusters", numpy_dense, *similar(ITEMS, 50), order % 4),
    ]:
        yield row(name, partial(nm.score_groups, *inputs), partial(peer, *inputs), *inputs)


def sample_rows() -> Iterator[list[str]]:
    a, b = (
        x.astype(np.uint8).reshape(256, 32, 32).repeat(4, 1).repeat(4, 2)
        for x in similar(256 * 32 * 32, 11)
    )
    flat = a.ravel(), b.ravel(), np.arange(256).repeat(128 * 128)
    yield row(
        "256 masks of 128 x 128",
        partial(nm.score_batch, a, b),
        partial(numpy_each, a, b, 11),
        *flat,
    )

    flat = *similar(ITEMS, 5), np.arange(ITEMS) // 20
    a, b = (x.reshape(-1, 20) for x in flat[:2])
    yield row(
        "100,000 samples of 20", partial(nm.score_batch, a, b), partial(numpy_dense, *flat), *flat
    )

    reference = rng.integers(0, 30, 100_000)
    runs = np.where(rng.random((20, 100_000)) < 0.7, reference, rng.integers(0, 30, (20, 100_000)))
    flat = np.tile(reference, 20), runs.ravel(), np.arange(20).repeat(100_000)
    peer = partial(numpy_each, [reference] * 20, runs, 30)
    yield row("20 runs on 100,000 items", partial(nm.score_runs, reference, runs), peer, *flat)


def run() -> None:
    header = ["input", "ARI, ms", "NumPy", "pandas and scikit-learn", "with NMI", "all measures"]
    print_table(header, (found for rows in (group_rows, sample_rows) for found in rows()))


if __name__ == "__main__":
    run()
