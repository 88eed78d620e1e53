"""The path for arrays on a GPU: run on CPU arrays, and on a GPU if there is one."""

import importlib
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import as_if_on_device, assert_same_bits, cells_of, run_python, similar

import n4m_metrics as nm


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


@pytest.fixture(params=["array_api_strict", "cpu torch", "torch", "cupy", "jax"])
def compare(request, monkeypatch):
    """`nm.compare` after moving NumPy arrays to the library under test."""
    if request.param in ("torch", "cupy", "jax"):
        put = gpu_library(request.param)
    else:
        put = as_if_on_device(request.param.removeprefix("cpu "), monkeypatch)
    return lambda a, b, weights=None, **options: nm.compare(
        put(a), put(b), weights=None if weights is None else put(weights), **options
    )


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
        (a.astype("f4"), b * -(2.0**36)),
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
        ([0, 1], [2.0**53, 1], None, "may already have merged"),
        ([0, 1], np.float32([-(2**24), 1]), None, "may already have merged"),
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


def test_no_float64_is_needed(rng, monkeypatch):
    """Apple's GPUs have none."""
    torch = pytest.importorskip("torch")

    class WithoutDoubles(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            result = function(*args, **(kwargs or {}))
            assert getattr(result, "dtype", None) != torch.float64
            return result

    put, (a, b) = as_if_on_device("torch", monkeypatch), similar(rng, 500, 9)
    a, weights = np.where(a == 0, np.nan, a).astype("f4"), b.astype("f2")
    with WithoutDoubles():
        found = nm.compare(put(a), put(b), weights=put(weights), missing="drop")
    assert cells_of(found) == cells_of(nm.compare(a, b, weights=weights, missing="drop"))


@pytest.mark.parametrize("is_before_0_8", [False, True])
def test_jax_with_explicit_sharding(is_before_0_8):
    found = run_python(f"""
        import jax, jax.experimental, numpy as np, n4m_metrics as nm
        from n4m_metrics._read import libraries
        jax.config.update("jax_platforms", "cpu")
        jax.config.update("jax_num_cpu_devices", 2)
        if {is_before_0_8}:
            jax.experimental.enable_x64 = vars(jax).pop("enable_x64")
        libraries.is_on_device = libraries.is_jax_array
        mesh = jax.make_mesh((2,), ("x",), axis_types=(jax.sharding.AxisType.Explicit,))
        a, b = np.arange(800).reshape(2, 20, 20) // 7 * 100_000
        x, y = (jax.device_put(v, jax.NamedSharding(mesh, jax.P("x"))) for v in (a, b))
        for pair in [(x, y), (jax.device_put(a), jax.device_put(b))]:
            print(nm.adjusted_rand_index(*pair) == nm.adjusted_rand_index(a, b))
        with jax.set_mesh(mesh):
            print(nm.adjusted_rand_index(x, y) == nm.adjusted_rand_index(a, b))
    """)
    assert found.split() == ["True"] * 3


def test_a_cupy_that_cannot_compile_leaves_the_general_path(rng, monkeypatch):
    torch, tried = pytest.importorskip("torch"), []

    def no_compiler(**_):
        tried.append(True)
        raise RuntimeError("Failed to find CUDA headers")

    broken = SimpleNamespace(RawModule=no_compiler, cuda=SimpleNamespace(Device=nullcontext))
    monkeypatch.setitem(sys.modules, "cupy", broken)
    monkeypatch.setattr(torch.Tensor, "__dlpack_device__", lambda _: (2, 99))
    put, (a, b) = as_if_on_device("torch", monkeypatch), similar(rng, 500, 9)
    assert cells_of(nm.compare(put(a), put(b))) == cells_of(nm.compare(a, b))
    assert tried
