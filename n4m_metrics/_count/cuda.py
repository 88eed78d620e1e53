"""The dense case on a CUDA device: one pass of a kernel that CuPy compiles on first use."""

import functools
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

from .. import _native
from .._native import Array
from .._read.vocabulary import INTEGERS
from .counts import Counts

if TYPE_CHECKING:
    import cupy

Window = list[range]
"""The labels that get a counter, for each side."""

_DLPACK_CUDA = 2
_THREADS = 512
_MAX_SLOTS = 1 << 24
_MAX_ITEMS = 1 << 31  # per launch, so that no 32-bit counter overflows
_SAMPLED_FROM = 1 << 22
_SAMPLE = 1 << 16
_USUAL_WINDOW = [range(-1, 63)] * 2
_RANGE_WORDS = 8
_C_TYPES = {1: "char", 2: "short", 4: "int", 8: "long long"}


@functools.cache
def _can_compile(device: int) -> bool:
    """CuPy may be absent, or installed without the toolkit or for another CUDA. Each of those
    raises an error of its own, and the general path needs none of them."""
    try:
        import cupy

        with cupy.cuda.Device(device):
            _kernel(device, np.dtype(np.int64), np.dtype(np.int64))
    except Exception:
        return False
    return True


@functools.cache
def _kernel(device: int, *dtypes: np.dtype[np.generic]) -> tuple["cupy.RawKernel", int]:
    """The kernel, and how many blocks fill the device."""
    import cupy

    types = (
        "bool" if t.kind == "b" else f"{'un' * (t.kind == 'u')}signed {_C_TYPES[t.itemsize]}"
        for t in dtypes
    )
    name = f"count_pairs<{', '.join(types)}>"
    source = (files(__package__) / "count_pairs.cu").read_text("utf-8")
    kernel = cupy.RawModule(code=source, name_expressions=[name]).get_function(name)
    per_processor = cupy.cuda.driver.occupancyMaxActiveBlocksPerMultiprocessor(
        kernel.kernel.ptr, _THREADS, 0
    )
    return kernel, per_processor * cupy.cuda.Device(device).attributes["MultiProcessorCount"]


def _launch(
    a: "cupy.ndarray", b: "cupy.ndarray", window: Window, step: int = 1
) -> tuple[Array, Window]:
    """The counts within the window, and the window that holds every label read."""
    import cupy
    import cupyx

    kernel, most_blocks = _kernel(a.device.id, a.dtype, b.dtype)
    rows, cols = map(len, window)
    out = cupy.zeros(_RANGE_WORDS + rows * cols, np.uint32)
    blocks = min(a.size // (step * _THREADS * 8) + 1, most_blocks)
    kernel(
        (blocks,),
        (_THREADS,),
        (a, b, a.size, step, window[0].start, window[1].start, rows, cols, out),
    )
    found = out.get(out=cupyx.empty_pinned(out.size, np.uint32))
    bounds = found[:_RANGE_WORDS].view(np.uint64).tolist()
    seen = [range(2**63 - 1 - bounds[k + 1], bounds[k] - 2**63 + 1) for k in (0, 2)]
    return found[_RANGE_WORDS:].reshape(rows, cols), seen


def _is_dense(window: Window, n: int) -> bool:
    rows, cols = (side.stop - side.start for side in window)
    return rows * cols <= min(_MAX_SLOTS, max(n, 1 << 16))


def _count_part(a: "cupy.ndarray", b: "cupy.ndarray", table: _native.Table) -> bool:
    window = _USUAL_WINDOW
    if a.size >= _SAMPLED_FROM:
        seen = _launch(a, b, [range(0)] * 2, a.size // _SAMPLE | 1)[1]
        margins = [(side.stop - side.start) // 512 + 1 for side in seen]
        window = [
            range(max(side.start - margin, -(2**63)), min(side.stop + margin, 2**63))
            for side, margin in zip(seen, margins, strict=True)
        ]
    while _is_dense(window, a.size):
        counts, seen = _launch(a, b, window)
        if any(
            array.dtype == np.uint64 and side.start < 0
            for array, side in zip((a, b), seen, strict=True)
        ):
            break  # labels of 2^63 and more
        if all(w.start <= s.start and s.stop <= w.stop for w, s in zip(window, seen, strict=True)):
            table.add_table(counts, window[0].start, window[1].start)
            return True
        window = seen
    return False


def count_dense(reference: "cupy.ndarray", predicted: "cupy.ndarray") -> Counts | None:
    """None unless these are integers on one CUDA device, with few possible pairs.

    The arrays may be of any library that has DLPack.
    """
    kind, device = reference.__dlpack_device__()
    is_integer = all(
        any(word in str(x.dtype) for word in ("int", "bool")) for x in (reference, predicted)
    )
    if kind != _DLPACK_CUDA or not is_integer or 0 in reference.shape or not _can_compile(device):
        return None
    import cupy

    with cupy.cuda.Device(device):
        # DLPack makes CuPy's current stream wait for the work that produces each array.
        a, b = (
            x if isinstance(x, cupy.ndarray) else cupy.from_dlpack(x)
            for x in (reference, predicted)
        )
        order = "F" if a.flags.f_contiguous and b.flags.f_contiguous else "C"
        a, b = (cupy.ascontiguousarray(x.ravel(order)) for x in (a, b))
        table = _native.Table()
        for start in range(0, a.size, _MAX_ITEMS):
            if not _count_part(a[start : start + _MAX_ITEMS], b[start : start + _MAX_ITEMS], table):
                return None
    return Counts(table, (INTEGERS[a.dtype], INTEGERS[b.dtype]))
