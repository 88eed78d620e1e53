"""The path for arrays on a GPU: run on CPU arrays, and on a GPU if there is one."""

import importlib

import numpy as np
import pytest
from helpers import assert_same_bits, cells_of, similar

import n4m_metrics as nm
from n4m_metrics._labels.roles import parse_roles
from n4m_metrics._sources import device
from n4m_metrics.comparison import from_counter


def gpu_library(name):
    library = pytest.importorskip(name)
    if name == "torch" and library.cuda.is_available():
        return lambda x: library.from_numpy(x).cuda()
    if name == "cupy" and library.cuda.is_available():
        return library.asarray
    if name == "jax" and library.default_backend() == "gpu":

        def put(x):
            with library.enable_x64(True):
                return library.numpy.asarray(x)

        return put
    return pytest.skip("no GPU")


@pytest.fixture(params=["numpy", "array_api_strict", "cpu torch", "torch", "cupy", "jax"])
def compare(request):
    """`nm.compare` after moving NumPy arrays to the library under test."""
    if request.param in ("torch", "cupy", "jax"):
        put = gpu_library(request.param)
        return lambda a, b, weights=None, **options: nm.compare(
            put(a), put(b), weights=None if weights is None else put(weights), **options
        )
    put = pytest.importorskip(request.param.removeprefix("cpu ")).asarray

    def on_cpu(a, b, weights=None, noise=None, drop=None, missing="error"):
        arrays = [None if x is None else put(x) for x in (a, b, weights)]
        return from_counter(
            device.count_on_device, *arrays, parse_roles(noise, drop, missing), None
        )

    return on_cpu


@pytest.mark.parametrize(
    ("n", "k"), [(0, 1), (1, 1), (5001, 20), (300_001, 1000), (100_000, 60_000)]
)
def test_the_table_is_the_same_as_on_the_host(rng, compare, n, k):
    a, b = similar(rng, n, k)
    scattered = rng.integers(-(2**63), 2**63 - 1, k)
    for pair in [
        (a, b),
        (a.astype("i4") - 1, b % 2 == 0),
        (scattered[a], b + 2**62),
        (a.astype("i1"), b.astype("u1")),
        (scattered[a].view("u8"), b.astype("u2")),
        (~a.view("u8"), b.astype("u4")),
        (a.astype("f4"), b * -(2.0**70)),
    ]:
        assert cells_of(compare(*pair)) == cells_of(nm.compare(*pair))
    weights = rng.integers(0, 10**9, n)
    assert cells_of(compare(a, b, weights)) == cells_of(nm.compare(a, b, weights=weights))


def test_long_labelings_with_a_late_outlier(rng, compare):
    a, b = similar(rng, 5_000_003, 20)
    for outlier in (19, 70, -5000, 2**40):
        a[-2] = outlier
        assert cells_of(compare(a, b)) == cells_of(nm.compare(a, b))


def test_keywords_and_images(rng, compare):
    a, b = (side.reshape(40, 50) for side in similar(rng, 2000, 6))
    options = {"noise": 1, "drop": {"reference": 0}, "missing": "noise"}
    for predicted in (np.asfortranarray(b), np.where(b == 2, np.nan, b)):
        assert_same_bits(compare(a, predicted, **options), nm.compare(a, predicted, **options))


@pytest.mark.parametrize(
    ("a", "b", "weights", "message"),
    [
        ([0, 1], [0.5, 1], None, "look like scores"),
        ([0, 1], [np.inf, 1], None, "infinite"),
        ([0, 0, 0], [np.nan, np.nan, 1], None, "predicted has 2 missing"),
        ([0, 1], [0], None, "has 2 items"),
        (np.eye(2), np.eye(2), None, "one-hot"),
        ([0, 0], [0, 0], [2, -1], "weights"),
        ([0, 0], [0, 0], [0.5, 0.5], "weights"),
        ([0] * 4, [0] * 4, [2**62] * 4, "weights"),
    ],
)
def test_refusals(compare, a, b, weights, message):
    with pytest.raises(ValueError, match=message):
        compare(np.array(a), np.array(b), weights and np.array(weights))


@pytest.mark.parametrize("name", ["torch", "cupy", "jax"])
def test_views_and_mixed_places(rng, name):
    put, (a, b) = gpu_library(name), similar(rng, 10_000, 9)
    assert nm.adjusted_rand_index(put(a)[1::3], put(b)[1::3]) == nm.adjusted_rand_index(
        a[1::3], b[1::3]
    )
    assert nm.adjusted_rand_index(put(a)[1:], put(b)[:-1]) == nm.adjusted_rand_index(a[1:], b[:-1])
    assert nm.adjusted_rand_index(a.astype(str), put(b)) == nm.adjusted_rand_index(a, b)
    assert nm.compare(put(a), put(b), weights=a).n == a.sum()


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_counting_waits_for_work_on_the_current_stream(name):
    put, library = gpu_library(name), importlib.import_module(name)
    labels = put(np.zeros(50_000_000, np.int64))
    nm.compare(labels, labels)
    is_torch = name == "torch"
    with (
        library.cuda.stream(library.cuda.Stream())
        if is_torch
        else library.cuda.Stream(non_blocking=True)
    ):
        for _ in range(40):
            labels += 1
        assert cells_of(nm.compare(labels, labels)) == {(40, 40): 50_000_000}
