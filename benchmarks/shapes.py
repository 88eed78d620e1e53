"""ARI across sizes and shapes of input."""

from collections.abc import Callable
from functools import partial
from typing import Any

import labels
import numpy as np
import peers
from labels import similar
from timing import best_seconds, milliseconds, peak_megabytes, print_table, race, times

import n4m_metrics as nm

SIZES = (100, 10**4, 10**6)
HUGE = 10**8
HUGE_SHAPES = (
    "50 clusters",
    "clusters of 10",
    "all but singletons",
    "Zipf sizes",
    "one giant cluster",
    "unrelated",
    "64-bit IDs",
)
SHAPES: dict[str, Callable[[int], tuple[Any, ...]]] = {
    "2 clusters": lambda n: similar(n, 2),
    "50 clusters": lambda n: similar(n, 50),
    "√n clusters": lambda n: similar(n, round(n**0.5)),
    "clusters of 10": lambda n: similar(n, n // 10),
    "all but singletons": lambda n: (
        np.maximum(labels.rng.permutation(n), 1),
        labels.rng.permutation(n),
    ),
    "sorted": lambda n: labels.disturbed(np.arange(n) * 50 // n, 50, 0.001),
    "runs of 8, 100 clusters": lambda n: tuple(x.repeat(8) for x in similar(n // 8, 100)),
    "Zipf sizes": labels.zipf,
    "one giant cluster": labels.giant,
    "unrelated": lambda n: labels.unrelated(n, n // 20, n // 20),
    "negative and offset": lambda n: tuple(
        x + shift for x, shift in zip(similar(n, 50), (-25, 10**9), strict=True)
    ),
    "64-bit IDs": lambda n: labels.renamed(similar(n, n // 10), labels.random_ids),
    "int8 and uint32": lambda n: tuple(
        x.astype(t) for x, t in zip(similar(n, 50), ("i1", "u4"), strict=True)
    ),
    "strided": lambda n: tuple(np.stack(similar(n, 50), axis=1).T),
    "weighted": lambda n: (*similar(n, 50), labels.rng.integers(1, 9, n)),
    "50 clusters, one thread": lambda n: similar(n, 50),
}


def ari(a: Any, b: Any, weights: Any = None) -> float:
    return nm.adjusted_rand_index(a, b, weights=weights)


def cell(name: str, n: int) -> str:
    inputs = SHAPES[name](n)
    nm.set_num_threads(int("one thread" in name))
    ours, theirs = race(ari, peers.for_integers(*inputs), *inputs)
    nm.set_num_threads()
    return f"{milliseconds(ours)} ({times(min(theirs.values()) / ours)})"


def run() -> None:
    header = ["ms (ratio)", *(f"{n:,} items" for n in SIZES)]
    print_table(header, ([name, *(cell(name, n) for n in SIZES)] for name in SHAPES))


def huge() -> None:
    def row(name: str) -> list[str]:
        score = partial(ari, *SHAPES[name](HUGE))
        return [name, f"{peak_megabytes(score):,.0f}", milliseconds(best_seconds(score))]

    print_table([f"{HUGE:,} items", "peak MB", "ms"], map(row, HUGE_SHAPES))


def structure() -> None:
    """Regular labels beside random ones with the same cells, or as many."""
    n = 4_000_000
    pair = similar(n, 30_000, 0.1)
    scattered = labels.renamed(pair, labels.random_ids)
    giant = labels.giant(n)
    as_many = labels.unrelated(len(nm.compare(*giant).table()["count"]), n, n)
    few = similar(n, 20)
    stray, unknown = few[0].copy(), np.where(labels.rng.random(n) < 0.1, -(10**9), few[0])
    stray[n // 3] = 10**9
    cases = {
        "one stray label": ([stray, few[1]], few),
        "a tenth coded as unknown": ([unknown, few[1]], few),
        "multiples of 2^32": ([x << 32 for x in pair], scattered),
        "multiples of 2^48": ([x << 48 for x in pair], scattered),
        "equal low 20 bits": ([x << 20 | 0xABCDE for x in pair], scattered),
        "sorted": (labels.in_order(pair), pair),
        "sorted 64-bit IDs": (labels.in_order(scattered), scattered),
        "one giant cluster among singletons": (giant, [np.resize(x, n) for x in as_many]),
    }

    def row(name: str) -> list[str]:
        regular, random = (best_seconds(partial(ari, *inputs)) for inputs in cases[name])
        return [name, milliseconds(regular), milliseconds(random), times(regular / random)]

    print_table(["4M items", "ms", "random, ms", "cost"], map(row, cases))
