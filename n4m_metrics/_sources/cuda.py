"""The dense case on a CUDA device: one pass of a kernel that CuPy compiles on first use."""

import functools
import importlib.util
from importlib.resources import files
from typing import Any

import numpy as np

from .. import _native
from .._counts import Counts
from .._labels.vocabulary import INTEGERS
from .._native import Array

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
def _has_cupy() -> bool:
    return importlib.util.find_spec("cupy") is not None


@functools.cache
def _kernel(device: int, *dtypes: np.dtype[Any]) -> tuple[Any, int]:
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


def _launch(cupy: Any, a: Any, b: Any, window: Window, step: int = 1) -> tuple[Array, Window]:
    """The counts within the window, and the window that holds every label read."""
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


def _count_part(cupy: Any, a: Any, b: Any, table: _native.Table) -> bool:
    window = _USUAL_WINDOW
    if a.size >= _SAMPLED_FROM:
        seen = _launch(cupy, a, b, [range(0)] * 2, a.size // _SAMPLE | 1)[1]
        margins = [(side.stop - side.start) // 512 + 1 for side in seen]
        window = [
            range(max(side.start - margin, -(2**63)), min(side.stop + margin, 2**63))
            for side, margin in zip(seen, margins, strict=True)
        ]
    while _is_dense(window, a.size):
        counts, seen = _launch(cupy, a, b, window)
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


def count_dense(reference: Any, predicted: Any) -> Counts | None:
    """None unless these are integers on one CUDA device, with few possible pairs."""
    is_spread = len(getattr(reference, "devices", tuple)()) > 1  # a sharded JAX array
    if is_spread or not hasattr(reference, "__dlpack_device__") or not _has_cupy():
        return None
    kind, device = reference.__dlpack_device__()
    is_integer = all(
        any(word in str(x.dtype) for word in ("int", "bool")) for x in (reference, predicted)
    )
    if kind != _DLPACK_CUDA or not is_integer or 0 in reference.shape:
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
            if not _count_part(
                cupy, a[start : start + _MAX_ITEMS], b[start : start + _MAX_ITEMS], table
            ):
                return None
    return Counts(table, (INTEGERS[a.dtype], INTEGERS[b.dtype]))
