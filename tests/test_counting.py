"""Every counting strategy, on every instruction set and several thread counts."""

import numpy as np
import pytest
from helpers import similar

import n4m_metrics as nm
from n4m_metrics._native.library import ffi, lib

N = 300_000
MEASURES = ["adjusted_rand_index", "adjusted_mutual_info", "bcubed_f1"]


@pytest.fixture(params=["baseline", "avx2", "avx512"])
def isa(request, configure):
    configure(request.param, 1)
    if not ffi.string(lib.n4m_get_build_info()).decode().endswith(request.param):
        pytest.skip(f"this CPU or build lacks {request.param}")
    return request.param


def scattered(rng, labels):
    return [rng.integers(-(2**63), 2**63 - 1, side.max() + 1)[side] for side in labels]


def with_outlier(rng, outlier):
    a, b = similar(rng, N, 20)
    a[N - 7] = outlier
    return a, b


SHAPES = {
    "tiny": lambda rng: similar(rng, 200, 5),
    "few": lambda rng: similar(rng, N, 20),
    "hundreds": lambda rng: similar(rng, N, 700),
    "entities": lambda rng: similar(rng, N, N // 4, 0.1),
    "unrelated": lambda rng: similar(rng, N, 3000, 1),
    "singletons": lambda rng: (rng.permutation(N) * 3, rng.permutation(N) * 3),
    "giant": lambda rng: (np.arange(N) * (rng.random(N) < 0.5), rng.permutation(N)),
    "hashed": lambda rng: scattered(rng, similar(rng, N, 2000, 0.05)),
    "hashed and distinct": lambda rng: scattered(rng, similar(rng, N, N, 0.1)),
    "hashed and small": lambda rng: scattered(rng, similar(rng, 900, 300)),
    "multiples": lambda rng: [side << 48 for side in similar(rng, N, 5000)],
    "runs": lambda rng: [np.repeat(side, 30) for side in similar(rng, N // 30, 4000)],
    "near outlier": lambda rng: with_outlier(rng, 90),
    "far outlier": lambda rng: with_outlier(rng, -(2**63)),
    "code for unknown": lambda rng: [
        np.where(rng.random(N) < 0.1, 10**9, side) for side in similar(rng, N, 20)
    ],
    "masks": lambda rng: [np.repeat(side, 12).astype("u1") for side in similar(rng, N // 12, 11)],
    "runs of two types": lambda rng: [
        np.repeat(side - 9, 12).astype(dtype)
        for side, dtype in zip(similar(rng, N // 12, 30), ("i2", "f4"), strict=True)
    ],
    "strided floats": lambda rng: [side.astype(float)[::3] for side in similar(rng, N, 50)],
}


def naive_cells(a, b, weights=None):
    (rows, row), (cols, col) = (np.unique(side, return_inverse=True) for side in (a, b))
    keys, index = np.unique(row * len(cols) + col, return_inverse=True)
    counts = np.bincount(index, weights).astype(np.int64)
    keys = keys[counts > 0]
    return {
        "reference": rows[keys // len(cols)],
        "predicted": cols[keys % len(cols)],
        "count": counts[counts > 0],
    }


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_cells_and_bits_are_the_same_everywhere(rng, configure, isa, shape, weighted):
    a, b = SHAPES[shape](rng)
    weights = rng.integers(0, 4, len(a), np.uint8) if weighted else None
    before = a.copy(), b.copy()
    configure("baseline", 1)
    plainest = nm.compare(a, b, weights=weights).scores(MEASURES)

    configure(isa, 3)
    comparison = nm.compare(a, b, weights=weights)
    np.testing.assert_equal(comparison.table(), naive_cells(a, b, weights))
    np.testing.assert_equal(comparison.scores(MEASURES), plainest)
    for score in (nm.adjusted_rand_index, nm.adjusted_mutual_info):  # these list no cells
        np.testing.assert_equal(score(a, b, weights=weights), plainest[score.__name__])
    np.testing.assert_equal((a, b), before)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
def test_the_extremes_of_every_type(rng, configure, dtype, isa):
    configure(isa, 2)
    limits = np.iinfo(dtype)
    for values in (
        [limits.min, limits.min + 1],
        [limits.max - 1, limits.max],
        [limits.min, 1, limits.max],
    ):
        for n in (50, 40_000):
            a, b = rng.choice(np.array(values, dtype), n), rng.random(n) < 0.5
            table = nm.compare(a, b).table()
            np.testing.assert_equal(table, naive_cells(a, b))
            assert table["reference"].dtype == dtype


def test_any_nonzero_byte_is_true():
    runs = np.repeat(np.array([0, 1, 255, 0], np.uint8), 10_000)
    assert nm.adjusted_rand_index(runs.view(bool), runs > 0) == 1
    flags = np.array([0, 1, 255, 0], np.uint8).view(bool)
    assert nm.adjusted_rand_index(flags, [0, 1, 1, 0]) == 1


def test_a_cell_above_2_to_the_32():
    n = 2**32 + 5
    zeros = np.zeros(n, np.uint8)  # pages that are only read take no memory
    assert nm.compare(zeros, zeros).table()["count"].tolist() == [n]
