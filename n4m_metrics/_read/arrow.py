"""Anything with Arrow's C data interface as labels, without pyarrow."""

import datetime
from decimal import Decimal

import numpy as np

from .._native import Array, ArrowColumn, ArrowText
from .arrays import compound, in_utc, read_categories, read_masked, read_times, spread
from .column import Column
from .labels import object_array
from .objects import read_objects
from .policy import Parts, Policy
from .vocabulary import MISSING, Listed

_ITEMS_PER_LABEL = 16
"""A Python string takes as long to make as this many items take to encode."""
_WIDE_INTEGERS = {"_pli128": True, "_plu128": False}
"""Polars' formats, and whether each is signed."""


def read_arrow_column(column: ArrowColumn, name: str, policy: Policy) -> Column:
    return _read(column, None, name, policy)


def _read(column: ArrowColumn, rows: Array | None, name: str, policy: Policy) -> Column:
    """Only the given rows are checked, since the others may hide anything."""
    if column.is_text:
        text = _read_text(column)
        return text if rows is None else text.take(rows).compacted()

    def chosen(array: Array) -> Array:
        return array if rows is None else array[rows]

    is_null = None if (nulls := column.nulls()) is None else chosen(nulls)
    if column.format == "n":
        return read_objects([None] * (len(column) if rows is None else len(rows)), name, policy)
    if column.format == "+s" and column.children:
        if is_null is None:
            return compound([_read(child, rows, name, Parts(policy)) for child in column.children])
        present = chosen(np.arange(len(column)))[~is_null]
        fields = [_read(child, present, name, Parts(policy)) for child in column.children]
        return spread(compound(fields), is_null)
    if (categories := column.dictionary) is not None:
        codes = chosen(column.values())
        if is_null is not None or codes.dtype == np.uint64:
            codes = np.where(False if is_null is None else is_null, MISSING, codes.astype(np.int64))
        return read_categories(
            codes,
            len(categories),
            column.is_ordered,
            lambda used: _read(categories, used, name, policy),
        )
    if column.format.startswith("+"):
        raise TypeError(
            f"{name} holds a list or another nested value in each row, which cannot be a label; "
            "pass a column with one label for each item, or clusters as a list of lists"
        )
    values = chosen(column.values())
    if values.dtype.kind in "mMV":
        present = values if is_null is None else values[~is_null]
        found = _read_named_values(present, column.format, name, policy)
        return found if is_null is None else spread(found, is_null)
    return read_masked(values, is_null, name, policy)


def _read_text(column: ArrowColumn) -> Column:
    strings = ArrowText([column])
    codes, first = strings.encode()

    def labels() -> Array:
        return object_array(strings.take(first), len(first))

    # Putting the labels off keeps the whole column alive, which is fair only if they are many.
    is_put_off = len(first) * _ITEMS_PER_LABEL > len(codes)
    return Column(codes, Listed(labels if is_put_off else labels(), column.has_nulls()))


def _read_named_values(values: Array, form: str, name: str, policy: Policy) -> Column:
    """Times, and values that NumPy has no type for."""
    if values.dtype.kind != "V":
        has_zone = form.startswith("ts") and not form.endswith(":")
        return read_times(values, in_utc if has_zone else _clock if form[:2] == "tt" else None)
    codes, distinct = read_objects(values.tolist(), name, policy).listed()
    if form in _WIDE_INTEGERS or form.startswith("d:"):
        signed = _WIDE_INTEGERS.get(form, True)
        labels = [int.from_bytes(raw, "little", signed=signed) for raw in distinct.labels]
        if form.startswith("d:"):  # "d:precision,scale"
            scale = int(form.split(",")[1])
            return Column(codes, Listed(object_array(Decimal(f"{i}e{-scale}") for i in labels)))
        distinct = Listed(object_array(labels))
    return Column(codes, distinct)


def _clock(since_midnight: Array) -> Array:
    """Times of day, unless they differ by less than `datetime.time` can hold."""
    microseconds = since_midnight.astype("m8[us]")
    if (microseconds != since_midnight).any():
        return since_midnight
    return object_array((datetime.datetime.min + time).time() for time in microseconds.tolist())
