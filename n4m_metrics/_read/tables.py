"""Reading a table of counts."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from .. import _native
from .._native import Array
from . import libraries
from .arrays import read_array
from .column import Column
from .containers import frame_columns, read_column, to_host
from .policy import COUNTS, KNOWN_LABELS, LABELS
from .rows import SIDES, Arguments, Rows, as_counts, read_rows
from .vocabulary import INT64

if TYPE_CHECKING:
    import pandas as pd

_CELL_COLUMNS = (*SIDES, "count")
_TOTAL_NAMES = {"all", "total", "totals", "sum", "grand total"}
_CELLS_HINT = (
    "for a row per cell, call compare(frame[reference], frame[predicted], weights=frame[count])"
)


def read_table(table: object, name: str) -> _native.Table | Rows:
    """A table whose labels are its row and column numbers, or else weighted rows."""
    if libraries.is_sparse(table):
        _check_shape(table.shape, name)
        cells = table.tocoo()
        counts = _read_counts(cells.data, name)
        if counts.min(initial=0) < 0:
            raise ValueError(f"{name} holds a negative number; expected 0 or more")
        return Rows([Column(cells.row, INT64), Column(cells.col, INT64)], weights=counts)
    if libraries.is_xarray(table) and hasattr(table, "to_pandas") and table.ndim == 2:
        return _read_crosstab(table.to_pandas(), name)
    columns = list(table.items()) if isinstance(table, Mapping) else frame_columns(table)
    if columns is None:
        return _native.Table().add_table(_read_dense(table, name))
    by_name = dict(columns)
    if len(columns) == 3 and by_name.keys() == set(_CELL_COLUMNS):  # from Comparison.table
        sides = [by_name[side] for side in SIDES]
        return read_rows(Arguments(sides, weights=by_name["count"], policy=KNOWN_LABELS))
    if not libraries.is_pandas_frame(table) or _has_no_row_labels(table):
        raise TypeError(
            f"{name} has no index of row labels, so a column of labels would pass for counts; "
            f"make that column the index, or select the counts and pass .to_numpy(); {_CELLS_HINT}"
        )
    if table.index.nlevels > 1 and table.shape[1] == 1:
        raise ValueError(f"{name} has both labels in its index; pass .unstack(fill_value=0)")
    return _read_crosstab(table, name)


def _has_no_row_labels(frame: "pd.DataFrame") -> bool:
    """Rows that are only numbered, under named columns, are what reading a file gives."""
    index = frame.index
    is_numbered = index.names == [None] and index.dtype.kind == "i"
    is_default = type(index).__name__ == "RangeIndex" or frame.shape[1] == 3
    return is_numbered and is_default and any(isinstance(column, str) for column in frame.columns)


def _read_crosstab(frame: "pd.DataFrame", name: str) -> Rows:
    columns = [to_host(column) for _, column in frame.items()]
    dense = _read_dense(np.stack(columns, 1) if columns else np.zeros((0, 0)), name)
    *positions, counts = _native.Table().add_table(dense).cells()
    _refuse_margins(frame, dense, name)
    sides = [
        read_column(axis, f"an axis of {name}", LABELS).take(own)
        for axis, own in zip(frame.axes, positions, strict=True)
    ]
    return Rows(sides, weights=counts)


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2:
        raise ValueError(
            f"{name} must be a table with two dimensions, not of shape {shape}; {_CELLS_HINT}"
        )


def _read_counts(values: Array, name: str) -> Array:
    return as_counts(read_array(values, name, COUNTS), name)


def _read_dense(table: object, name: str) -> Array:
    try:
        values = to_host(table)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of equal length") from error
    _check_shape(values.shape, name)
    return _read_counts(values, name)


def _outer_label(label: Hashable) -> Hashable:
    """pandas names the margin of several levels ("All", "")."""
    return label[0] if isinstance(label, tuple) and label else label


def _refuse_margins(frame: "pd.DataFrame", dense: Array, name: str) -> None:
    """`crosstab(margins=True)` adds totals, which would count as a cluster on each side."""
    if 0 in dense.shape:
        return
    labels = [_outer_label(axis[-1]) for axis in frame.axes]
    are_sums = [len(t) > 1 and (t[-1] == t[:-1].sum(0)).all() for t in (dense, dense.T)]
    are_twins = labels[0] == labels[1] and all(are_sums) and min(dense.shape) > 2
    for line, label, is_sum in zip(("row", "column"), labels, are_sums, strict=True):
        if is_sum and isinstance(label, str) and (are_twins or label.lower() in _TOTAL_NAMES):
            raise ValueError(
                f"the last {line} of {name}, {label!r}, holds totals; pass it without margins"
            )
