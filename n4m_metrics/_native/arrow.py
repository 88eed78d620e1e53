"""Columns read in place through Apache Arrow's C interfaces, which need no pyarrow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ._extension import (
    borrow_bytes,
    capsule_address,
    fetch_arrow_array,
    fetch_arrow_schema,
    list_strings,
)
from .calls import Result, call
from .library import Array, CData, address, constant, ffi, lib, text

_ORDERED, _NULLABLE = 1, 2
_VIEW_SIZE = 16
_UNITS = {"s": "s", "m": "ms", "u": "us", "n": "ns"}
_NUMBERS = (
    {"c": "i1", "s": "i2", "i": "i4", "l": "i8"}
    | {"C": "u1", "S": "u2", "I": "u4", "L": "u8"}
    | {"e": "f2", "f": "f4", "g": "f8"}
)
_OPAQUE = {"tiM": "V4", "tiD": "V8", "tin": "V16", "_pli128": "V16", "_plu128": "V16"}
_TEXT_LAYOUTS = {
    format: (constant(f"N4M_TEXT_{layout}"), item_size)
    for formats, layout, item_size in [
        (("u", "z"), "OFFSETS_32", 4),
        (("U", "Z"), "OFFSETS_64", 8),
        (("vu", "vz"), "VIEWS", _VIEW_SIZE),
    ]
    for format in formats
}


class _Chunk(NamedTuple):
    """Rows `start` to `start + length` of the buffers of an ArrowArray."""

    owner: object  # the capsule that releases it
    array: CData
    start: int
    length: int

    @classmethod
    def whole(cls, owner: object, array: CData) -> _Chunk:
        return cls(owner, array, array.offset, array.length)

    def child(self, index: int, start: int, length: int) -> _Chunk:
        array = self.array.children[index]
        return _Chunk(self.owner, array, array.offset + start, length)

    def bytes(self, buffer: int, start: int, end: int) -> Array:
        return borrow_bytes(self.owner, address(self.array.buffers[buffer]), end)[start:]

    def values(self, dtype: np.dtype[Any], extra: int = 0) -> Array:
        start, end = self.start, self.start + self.length + extra
        return self.bytes(1, start * dtype.itemsize, end * dtype.itemsize).view(dtype)

    def bits(self, buffer: int) -> Array:
        packed = self.bytes(buffer, self.start // 8, (self.start + self.length + 7) // 8)
        skipped = self.start % 8
        return np.unpackbits(packed, bitorder="little")[skipped : skipped + self.length].view(bool)

    def has_validity(self) -> bool:
        return bool(self.array.null_count and self.array.n_buffers and self.array.buffers[0])

    def identity(self) -> tuple[int, ...]:
        """Equal for two exports of the same memory."""
        array = self.array
        if array.n_children or array.dictionary:
            return (address(array),)
        buffers = (address(array.buffers[i]) for i in range(array.n_buffers))
        return self.start, self.length, *buffers


def _joined(parts: list[Array], dtype: np.dtype[Any] | type) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, dtype), *parts])


def _dtypes(format: str) -> tuple[str, str]:
    """How a fixed-width format is stored, and the dtype that stands for it."""
    if stored := _NUMBERS.get(format) or _OPAQUE.get(format):
        return stored, stored
    if format in ("tdD", "tdm"):
        return ("i4", "M8[D]") if format == "tdD" else ("i8", "M8[ms]")
    if format.startswith(("ts", "tD", "tt")):
        kind = "M8" if format.startswith("ts") else "m8"
        return "i4" if format in ("tts", "ttm") else "i8", f"{kind}[{_UNITS[format[2]]}]"
    if format.startswith("w:"):
        return (f"V{format[2:]}",) * 2
    if format.startswith("d:"):
        _precision, _scale, bits, *_ = [*format.split(","), "128"]
        return (f"V{int(bits) // 8}",) * 2
    raise TypeError(f"the Arrow type with the format {format!r} cannot be read as labels")


class ArrowColumn:
    """All the chunks of an array as one column. A run-end-encoded one appears as a dictionary."""

    def __init__(self, owner: object, schema: CData, chunks: list[_Chunk]) -> None:
        self._owner, self._schema = owner, schema
        self._chunks = [chunk for chunk in chunks if chunk.length]
        self._has_runs = text(schema.format) == "+r"
        self.format = "l" if self._has_runs else text(schema.format)
        """Arrow's format string; with a dictionary, that of the indices."""
        self.name = text(schema.name) if schema.name else ""
        self.is_ordered = bool(schema.flags & _ORDERED)
        self.is_nullable = bool(schema.flags & _NULLABLE)
        self.is_text = self.format in _TEXT_LAYOUTS
        self.is_utf8 = self.format in ("u", "U", "vu")

    def __len__(self) -> int:
        return sum(chunk.length for chunk in self._chunks)

    def has_nulls(self) -> bool:
        if self.format == "n":
            return bool(self._chunks)
        # A count of -1 is unknown, and a child's count may be of more rows than these.
        return any(chunk.has_validity() and not chunk.bits(0).all() for chunk in self._chunks)

    def nulls(self) -> Array | None:
        """None if there is no null. A struct's children do not inherit its nulls."""
        if not self.has_nulls():
            return None
        if self.format == "n":
            return np.ones(len(self), bool)
        parts = [
            ~chunk.bits(0) if chunk.has_validity() else np.zeros(chunk.length, bool)
            for chunk in self._chunks
        ]
        return _joined(parts, bool)

    def values(self) -> Array:
        """Fixed-width values, or indices into `dictionary`; anything at all under a null.

        Times of day are durations since midnight, and timestamps are in UTC. Decimals, intervals
        and fixed-size binary are void. It may be the source's own memory, and is then read-only.
        """
        if self.format == "b":
            return _joined([chunk.bits(1) for chunk in self._chunks], bool)
        stored, meant = map(np.dtype, _dtypes(self.format))
        if self._has_runs:
            parts = [self._run_numbers(chunk) for chunk in self._chunks]
        else:
            parts = [chunk.values(stored) for chunk in self._chunks]
        has_dictionary = self._has_runs or self._schema.dictionary
        if has_dictionary and len(parts) > 1 and any(shifts := self._dictionaries()[1]):
            parts = [
                part.astype(np.int64) + shift for part, shift in zip(parts, shifts, strict=True)
            ]
        values = _joined(parts, stored)
        if stored == meant:
            return values
        return values.astype(np.int64, copy=False).view(meant)

    def _run_numbers(self, chunk: _Chunk) -> Array:
        runs = _Chunk.whole(chunk.owner, chunk.array.children[0])
        ends = self._part(self._schema.children[0], [runs]).values().astype(np.int64)
        lengths = np.diff((ends - chunk.start).clip(0, chunk.length), prepend=0)
        return np.repeat(np.arange(len(ends), dtype=np.int64), lengths)

    def _part(self, schema: CData, chunks: list[_Chunk]) -> ArrowColumn:
        return ArrowColumn(self._owner, schema, chunks)

    def _dictionaries(self) -> tuple[list[_Chunk], list[int]]:
        """The chunks' distinct dictionaries, and where each chunk's starts among their labels."""
        distinct, shifts, total = [], [], 0
        starts: dict[tuple[int, ...], int] = {}
        for chunk in self._chunks:
            array = chunk.array.children[1] if self._has_runs else chunk.array.dictionary
            labels = _Chunk.whole(chunk.owner, array)
            if (identity := labels.identity()) not in starts:
                starts[identity] = total
                distinct.append(labels)
                total += labels.length
            shifts.append(starts[identity])
        return distinct, shifts

    @property
    def dictionary(self) -> ArrowColumn | None:
        """The chunks' dictionaries end to end, so it may repeat a label. It may hold nulls."""
        schema = self._schema.children[1] if self._has_runs else self._schema.dictionary
        return self._part(schema, self._dictionaries()[0]) if schema else None

    @property
    def children(self) -> list[ArrowColumn]:
        """A struct's fields; or for lists and maps, one column of all their elements."""
        if self.format == "+s":
            spans = [(chunk.start, chunk.length) for chunk in self._chunks]
        elif self.format.startswith(("+l", "+L", "+m", "+w:")):
            bounds = map(self._bounds, self._chunks)
            spans = [(int(ends[0]), int(ends[-1] - ends[0])) for ends in bounds]
        else:
            return []
        return [
            self._part(
                self._schema.children[index],
                [
                    chunk.child(index, *span)
                    for chunk, span in zip(self._chunks, spans, strict=True)
                ],
            )
            for index in range(self._schema.n_children)
        ]

    def _bounds(self, chunk: _Chunk) -> Array:
        if self.format.startswith("+w:"):
            return np.arange(chunk.start, chunk.start + chunk.length + 1) * int(self.format[3:])
        return chunk.values(np.dtype("i8" if self.format == "+L" else "i4"), extra=1)

    def offsets(self) -> Array:
        """For lists and maps, where each row starts in the child, and where the last ends."""
        lengths = [np.diff(self._bounds(chunk)) for chunk in self._chunks]
        return np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int64)


class ArrowText:
    """Text columns end to end. They must be all strings or all binary."""

    def __init__(self, columns: Sequence[ArrowColumn]) -> None:
        self._is_utf8 = all(column.is_utf8 for column in columns)
        self._sources = [(column.format, chunk) for column in columns for chunk in column._chunks]
        self._chunks = ffi.new("n4m_text_chunk_t[]", len(self._sources))
        self._sizes = ffi.new("int64_t[]", len(self._sources))
        for index, (format, chunk) in enumerate(self._sources):
            self._describe(self._chunks[index], self._sizes + index, format, chunk)

    @staticmethod
    def _describe(out: CData, size: CData, format: str, chunk: _Chunk) -> None:
        """The buffers are validity, offsets and text; or validity, views, any texts and sizes."""
        out.layout, item_size = _TEXT_LAYOUTS[format]
        buffers = chunk.array.buffers
        out.n = chunk.length
        out.items = ffi.cast("char*", buffers[1]) + chunk.start * item_size
        out.buffers = buffers + 2
        if item_size == _VIEW_SIZE:
            out.n_buffers = chunk.array.n_buffers - 3
            out.buffer_sizes = buffers[chunk.array.n_buffers - 1]
        else:
            size[0] = ffi.cast(f"int{8 * item_size}_t*", out.items)[chunk.length]
            out.n_buffers, out.buffer_sizes = 1, size
        if chunk.has_validity():
            out.validity, out.first_bit = buffers[0], chunk.start

    def encode(self) -> tuple[Array, Array]:
        """Codes in order of first appearance, with -1 for null, and each code's first item."""
        return Result(lib.n4m_encode_text, self._chunks, len(self._chunks)).encoding()

    def take(self, positions: Array) -> list[Any]:
        """The str or bytes at each position, or None."""
        wanted = ffi.from_buffer("int64_t[]", np.ascontiguousarray(positions, np.int64))
        strings = ffi.new("n4m_string_t[]", len(wanted))
        call(lib.n4m_locate_text, self._chunks, len(self._chunks), wanted, len(wanted), strings)
        return list_strings(address(strings), len(strings), self._is_utf8)


def _struct(capsule: object, kind: str) -> CData:
    return ffi.cast(f"struct Arrow{kind.title()}*", capsule_address(capsule, f"arrow_{kind}"))


def read_arrow(source: Any) -> ArrowColumn:
    """Anything with `__arrow_c_stream__` or `__arrow_c_array__`. A table is a struct column."""
    if hasattr(source, "__arrow_c_stream__"):
        stream = source.__arrow_c_stream__()
        schema = fetch_arrow_schema(stream)
        arrays = list(iter(lambda: fetch_arrow_array(stream), None))
    else:
        schema, *arrays = source.__arrow_c_array__()
    chunks = [_Chunk.whole(array, _struct(array, "array")) for array in arrays]
    return ArrowColumn(schema, _struct(schema, "schema"), chunks)
