"""Call the library with the standard library alone: python score.py <path to the library>"""

import ctypes
import sys
from collections.abc import Sequence
from ctypes import POINTER, byref, c_char_p, c_double, c_int64, c_void_p


def load(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    library.n4m_context_create.argtypes = [POINTER(c_void_p)]
    library.n4m_context_destroy.argtypes = [c_void_p]
    library.n4m_context_destroy.restype = None
    library.n4m_context_last_error.argtypes = [c_void_p]
    library.n4m_context_last_error.restype = c_char_p
    library.n4m_preflight_adjusted_rand_index.argtypes = [
        c_void_p,
        POINTER(c_int64),
        POINTER(c_int64),
        c_int64,
        POINTER(c_double),
    ]
    return library


def adjusted_rand_index(library: ctypes.CDLL, a: Sequence[int], b: Sequence[int]) -> float:
    if len(a) != len(b):
        raise ValueError(f"the lengths differ: {len(a)} and {len(b)}")
    labels, ctx, ari = c_int64 * len(a), c_void_p(), c_double()
    if library.n4m_context_create(byref(ctx)):
        raise MemoryError
    try:
        if library.n4m_preflight_adjusted_rand_index(ctx, labels(*a), labels(*b), len(a), ari):
            raise RuntimeError(library.n4m_context_last_error(ctx).decode())
    finally:
        library.n4m_context_destroy(ctx)
    return ari.value


if __name__ == "__main__":
    score = adjusted_rand_index(load(sys.argv[1]), [0, 0, 0, 1, 1, 1], [1, 1, 2, 2, 2, 3])
    print(f"ARI {score:.6f}")
