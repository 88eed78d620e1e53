"""pyarrow arrays as labels."""

from typing import Any

import numpy as np

from .. import _native
from .arrays import read_array, read_coded, read_masked
from .objects import read_sequence
from .policy import Policy
from .vocabulary import MISSING, Labels, Listed, listed


def read_arrow(array: Any, name: str, policy: Policy) -> Labels:
    import pyarrow as pa

    types = pa.types
    if types.is_string_view(array.type) or types.is_binary_view(array.type):
        array = array.cast(
            pa.large_string() if array.type == pa.string_view() else pa.large_binary()
        )
    if isinstance(array, pa.ChunkedArray):
        array = _one_chunk(array, pa)
    kind = array.type

    if types.is_dictionary(kind):
        indices, categories = array.indices, array.dictionary
        if indices.null_count or types.is_uint64(indices.type):
            indices = indices.cast(pa.int64()).fill_null(MISSING)
        return read_coded(
            indices.to_numpy(),
            lambda used: read_arrow(
                categories if used is None else categories.take(used), name, policy
            ),
        )
    if kind in (pa.string(), pa.binary(), pa.large_string(), pa.large_binary()) and len(array):
        return _read_text(array, kind in (pa.large_string(), pa.large_binary()))
    if array.null_count and (types.is_integer(kind) or types.is_boolean(kind)):
        filled = array.fill_null(pa.scalar(False).cast(kind))  # nulls would make them floats
        return read_masked(_to_numpy(filled), _to_numpy(array.is_null()), name, policy)
    if types.is_primitive(kind) and not types.is_null(kind):
        return read_array(_to_numpy(array), name, policy)
    return read_sequence(array.to_pylist(), name, policy)


def _to_numpy(array: Any) -> _native.Array:
    return np.asarray(array.to_numpy(zero_copy_only=False))


def _one_chunk(chunks: Any, pa: Any) -> Any:
    if chunks.num_chunks == 1:
        return chunks.chunk(0)
    if chunks.nbytes >= 2**31 and chunks.type in (pa.string(), pa.binary()):
        chunks = chunks.cast(pa.large_string() if chunks.type == pa.string() else pa.large_binary())
    if pa.types.is_dictionary(chunks.type):
        values = chunks.type.value_type
        # Arrow cannot join dictionaries that hold a null, or whose union outgrows the indices.
        has_null = any(chunk.dictionary.null_count for chunk in chunks.chunks)
        chunks = chunks.cast(values if has_null else pa.dictionary(pa.int32(), values))
    return chunks.combine_chunks()


def _read_text(array: Any, is_large: bool) -> Labels:
    _, offsets, text = array.buffers()
    offsets = np.frombuffer(offsets, "i8" if is_large else "i4", array.offset + len(array) + 1)
    codes, first = _native.encode_offset_text(text or b"", offsets[array.offset :])
    if not array.null_count:
        return codes, Listed(_to_numpy(array.take(first)))
    # A null hides bytes, which may equal a later label's. Name each code by an item that is there.
    is_null = _to_numpy(array.is_null())
    present = np.flatnonzero(~is_null)
    keys, first = _native.encode_integers(codes[present])
    codes[present] = keys
    return listed((codes, Listed(_to_numpy(array.take(present[first])))), is_null)
