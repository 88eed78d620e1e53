"""The dense case on a CUDA device: one pass of a kernel that CuPy compiles on first use."""

import functools
import importlib.util
import math
import sys
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._counts import Counts
from .._labels.containers import is_instance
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
_DTYPES = {dtype.name: dtype for dtype in INTEGERS}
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


class _Pairs(NamedTuple):
    """Two contiguous vectors on one device."""

    device: int
    addresses: list[int]
    dtypes: list[np.dtype[Any]]
    n: int

    def part(self, start: int) -> "_Pairs":
        addresses = [
            a + start * t.itemsize for a, t in zip(self.addresses, self.dtypes, strict=True)
        ]
        return _Pairs(self.device, addresses, self.dtypes, min(self.n - start, _MAX_ITEMS))


def _launch(pairs: _Pairs, stream: Any, window: Window, step: int = 1) -> tuple[Array, Window]:
    """The counts within the window, and the window that holds every label read."""
    import cupy

    kernel, most_blocks = _kernel(pairs.device, *pairs.dtypes)
    rows, cols = map(len, window)
    words = _RANGE_WORDS + rows * cols
    out, pinned = cupy.cuda.alloc(4 * words), cupy.cuda.alloc_pinned_memory(4 * words)
    out.memset_async(0, 4 * words, stream)
    blocks = min(pairs.n // (step * _THREADS * 4) + 1, most_blocks)
    shape = pairs.n, step, window[0].start, window[1].start, rows, cols
    kernel((blocks,), (_THREADS,), (*pairs.addresses, *shape, out.ptr))
    out.copy_to_host_async(pinned.ptr, 4 * words, stream)
    stream.synchronize()
    found = np.frombuffer(pinned, np.uint32, words)
    bounds = found[:_RANGE_WORDS].view(np.uint64).tolist()
    seen = [range(2**63 - 1 - bounds[k + 1], bounds[k] - 2**63 + 1) for k in (0, 2)]
    return found[_RANGE_WORDS:].reshape(rows, cols), seen


def _is_dense(window: Window, n: int) -> bool:
    rows, cols = (side.stop - side.start for side in window)
    return rows * cols <= min(_MAX_SLOTS, max(n, 1 << 16))


def _count_part(pairs: _Pairs, stream: Any, table: _native.Table) -> bool:
    window = _USUAL_WINDOW
    if pairs.n >= _SAMPLED_FROM:
        seen = _launch(pairs, stream, [range(0)] * 2, pairs.n // _SAMPLE | 1)[1]
        margins = [(side.stop - side.start) // 512 + 1 for side in seen]
        window = [
            range(max(side.start - margin, -(2**63)), min(side.stop + margin, 2**63))
            for side, margin in zip(seen, margins, strict=True)
        ]
    while _is_dense(window, pairs.n):
        counts, seen = _launch(pairs, stream, window)
        if any(
            side.start < 0 and t.kind == "u" for side, t in zip(seen, pairs.dtypes, strict=True)
        ):
            break  # labels of 2^63 and more
        if all(w.start <= s.start and s.stop <= w.stop for w, s in zip(window, seen, strict=True)):
            rows, cols = (
                slice(s.start - w.start, s.stop - w.start)
                for w, s in zip(window, seen, strict=True)
            )
            table.add_table(counts[rows, cols], seen[0].start, seen[1].start)
            return True
        window = seen
    return False


@functools.lru_cache(16)
def _borrowed_stream(device: int, address: int) -> Any:
    import cupy

    return cupy.cuda.Stream.null if address == 0 else cupy.cuda.ExternalStream(address, device)


def _vectors(arrays: list[Any], device: int) -> tuple[list[Any], list[int], Any]:
    """Contiguous copies if need be, their addresses, and a stream on which they are ready."""
    import cupy

    if is_instance(arrays[0], "torch", "Tensor"):  # DLPack would take longer than a small count
        stream = _borrowed_stream(
            device, sys.modules["torch"].cuda.current_stream(device).cuda_stream
        )
        arrays = [array.contiguous() for array in arrays]
        return arrays, [array.data_ptr() for array in arrays], stream
    # DLPack makes CuPy's current stream wait for the work that produces each array.
    arrays = [x if isinstance(x, cupy.ndarray) else cupy.from_dlpack(x) for x in arrays]
    if not all(array.flags.f_contiguous for array in arrays):
        arrays = list(map(cupy.ascontiguousarray, arrays))
    return arrays, [array.data.ptr for array in arrays], cupy.cuda.get_current_stream()


def count_dense(reference: Any, predicted: Any) -> Counts | None:
    """None unless these are integers on one CUDA device, with few possible pairs."""
    first, second = (
        _DTYPES.get(str(x.dtype).removeprefix("torch.")) for x in (reference, predicted)
    )
    is_sharded = len(getattr(reference, "devices", tuple)()) > 1
    if first is None or second is None or is_sharded or not _has_cupy():
        return None
    kind, device = reference.__dlpack_device__()
    if kind != _DLPACK_CUDA:
        return None
    import cupy

    table = _native.Table()
    with cupy.cuda.Device(device):
        _alive, addresses, stream = _vectors([reference, predicted], device)
        pairs = _Pairs(device, addresses, [first, second], math.prod(reference.shape))
        with stream:
            if not all(
                _count_part(pairs.part(start), stream, table)
                for start in range(0, pairs.n, _MAX_ITEMS)
            ):
                return None
    return Counts(table, (INTEGERS[first], INTEGERS[second]))
