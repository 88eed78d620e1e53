"""The part of the ABI that libn4m shares, against the real libn4m in the same process."""

import ctypes
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from helpers import run_python, similar

import n4m_metrics as nm

THEIRS = str(distribution("nirs4all-methods").locate_file("n4m/lib/libn4m.so.2"))


class Library:
    def __init__(self, path):
        self.library, self.context = ctypes.CDLL(path, ctypes.RTLD_GLOBAL), ctypes.c_void_p()
        assert self.library.n4m_context_create(ctypes.byref(self.context)) == 0

    def call(self, name, *arguments):
        """The status, and the arrays afterwards."""
        copies = [x.copy() if isinstance(x, np.ndarray) else x for x in arguments]
        passed = [
            ctypes.c_int64(x) if isinstance(x, int) else x if x is None else x.ctypes
            for x in copies
        ]
        return getattr(self.library, name)(self.context, *passed), copies


def calls():
    rng, ari, jaccard = (
        np.random.default_rng(0),
        "n4m_preflight_adjusted_rand_index",
        "n4m_cluster_jaccard_matrix",
    )
    out, none = np.full(1, 7.0), np.zeros(1, np.int64)
    for n, k in [(0, 1), (1, 1), (5, 1), (6, 2), (300, 9), (5000, 700)]:
        a, b = (np.append(side - 1, 0) for side in similar(rng, n, k))
        yield ari, a, b, n, out
        yield ari, np.arange(n + 1), np.arange(n + 1), n, out
        for rows, cols in [(k, k + 2), (k - 2, k), (k, 0), (-1, k)]:
            sizes = [np.full(max(size, 1), 7) for size in (rows * cols, rows, cols)]
            yield jaccard, a, b, n, rows, cols, sizes[0] * 1.0, *sizes
    yield from [(ari, None, none, 0, out), (ari, none, none, 1, None), (ari, none, none, -1, out)]
    yield jaccard, None, None, 0, 0, 0, None, None, None, None
    yield jaccard, None, none, 1, 1, 1, out, none, none, none
    yield jaccard, none, none, 1, 1, 1, None, none, none, none
    yield jaccard, none, none, 1, 10**4, 10**4 + 1, out, none, none, none
    yield jaccard, none, none, -1, 1, 1, out, none, none, none


def check(paths):
    first, second = map(Library, paths)
    for call in calls():
        (status, arrays), (other_status, other_arrays) = first.call(*call), second.call(*call)
        assert status == other_status, call
        for mine, theirs in zip(arrays, other_arrays, strict=True):
            if isinstance(mine, np.ndarray):
                np.testing.assert_allclose(mine, theirs, rtol=0, atol=1e-14)
    for function in ("n4m_status_to_string", "n4m_backend_to_string", "n4m_dtype_to_string"):
        names = [getattr(one.library, function) for one in (first, second)]
        names[0].restype = names[1].restype = ctypes.c_char_p
        assert all(names[0](i) == names[1](i) for i in [*range(-1, 20), 255])
    assert nm.adjusted_rand_index(list("AAABBB"), [1, 1, 2, 2, 2, 3]) == 2 / 17


@pytest.mark.parametrize("order", [1, -1])
def test_both_libraries_agree_in_either_load_order(order):
    paths = [nm.get_library(), THEIRS][::order]
    assert (
        run_python(f"""
        import ctypes, sys
        for path in {paths!r}:
            ctypes.CDLL(path, ctypes.RTLD_GLOBAL)
        sys.path.insert(0, {str(Path(__file__).parent)!r})
        import test_libn4m
        test_libn4m.check({paths!r})
        print("agreed")
    """)
        == "agreed"
    )


def test_the_wheel_carries_the_headers():
    assert (Path(nm.get_include()) / "n4m" / "metrics.h").is_file()
