"""Seeded labelings of many shapes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Pair = tuple[Array, Array]
rng = np.random.default_rng(0)


def disturbed(reference: Array, k: int, error: float) -> Pair:
    """With a prediction that renames the clusters, and guesses a share of the items."""
    n = len(reference)
    return reference, np.where(
        rng.random(n, np.float32) < error, rng.integers(k, size=n), rng.permutation(k)[reference]
    )


def similar(n: int, k: int, error: float = 0.2) -> Pair:
    """Cluster sizes vary log-normally."""
    shares = np.exp(rng.standard_normal(k))
    reference = np.repeat(np.arange(k), rng.multinomial(n, shares / shares.sum()))
    rng.shuffle(reference)
    return disturbed(reference, k, error)


def unrelated(n: int, rows: int, cols: int) -> Pair:
    return rng.integers(rows, size=n), rng.integers(cols, size=n)


def renamed(pair: Pair, names: Callable[[int], Array]) -> Pair:
    """`names(k)` gives k new labels."""
    first, second = (names(side.max() + 1)[side] for side in pair)
    return first, second


def random_ids(k: int) -> Array:
    return rng.integers(2**64, size=k, dtype=np.uint64).view(np.int64)


def words(k: int) -> Array:
    return np.array([f"CD{i}+ {'memory ' * (i % 3)}T cell" for i in range(k)], object)


def volume(side: int) -> Pair:
    """Two divisions of a cube into boxes about 16 voxels wide, flattened."""

    def segmentation() -> Array:
        z, y, x = np.sort(rng.integers(side, size=(3, side // 16)))
        box = np.arange(side)
        z, y, x = (np.searchsorted(walls, box).astype(np.uint32) for walls in (z, y, x))
        width = np.uint32(side // 16 + 1)
        return ((z[:, None, None] * width + y[:, None]) * width + x).ravel()

    return segmentation(), segmentation()


def chain(n: int) -> Pair:
    return np.arange(n) // 2, np.arange(1, n + 1) // 2


def giant(n: int) -> Pair:
    """Half the items in one cluster and the rest alone, on each side."""
    first, second = (rng.permutation(n) * (rng.random(n) < 0.5) for _ in range(2))
    return first, second


def in_order(pair: Pair) -> Pair:
    order = np.lexsort(pair[::-1])
    return pair[0][order], pair[1][order]


def zipf(n: int) -> Pair:
    return disturbed(np.minimum(rng.zipf(1.3, n), n) - 1, n, 0.05)
