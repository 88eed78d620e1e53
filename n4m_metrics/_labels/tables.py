"""Reading a table of counts."""

from typing import Any

import numpy as np

from .. import _native
from .._native import Array
from .arrays import read_array
from .containers import Column, frame_columns, is_instance, read_column, to_host
from .pairing import Rows, as_counts
from .policy import COUNTS, LABELS
from .vocabulary import MISSING, Listed


def read_table(table: Any, name: str) -> _native.Table | Rows:
    """A table whose labels are its row and column numbers, or else weighted rows."""
    if is_instance(table, "scipy.sparse", "sparray", "spmatrix"):
        _check_shape(table.shape, name)
        cells = table.tocoo()
        counts = _read_counts(cells.data, name)
        if counts.min(initial=0) < 0:
            raise ValueError(f"{name} holds a negative number; expected 0 or more")
        return _native.Table().update(cells.row, cells.col, counts)

    dense = _read_dense(table, name)
    numbered = _native.Table().add_table(dense)
    if not is_instance(table, "pandas", "DataFrame"):
        return numbered
    _refuse_margins(table, dense, name)
    *keys, counts = numbered.cells()
    vocabularies = []
    for side, axis in enumerate(table.axes):
        axis_keys, vocabulary, _ = read_column(axis, f"an axis of {name}", LABELS)
        keys[side] = axis_keys[keys[side]]
        if isinstance(vocabulary, Listed):
            vocabulary.has_missing = bool((keys[side] == MISSING).any())
        vocabularies.append(vocabulary)
    return keys, vocabularies, counts


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) != 2:
        raise ValueError(f"{name} must be a table with two dimensions, not of shape {shape}")


def _read_counts(values: Array, name: str) -> Array:
    return as_counts(Column(*read_array(values, name, COUNTS)), name)


def _read_dense(table: Any, name: str) -> Array:
    if (columns := frame_columns(table)) is not None:
        if not is_instance(table, "pandas", "DataFrame"):
            raise TypeError(
                f"{name} is a frame with no index, so a column of labels would pass for counts; "
                "select the counts and pass .to_numpy()"
            )
        values = (
            np.stack([to_host(column) for column in columns], 1) if columns else np.zeros((0, 0))
        )
    else:
        try:
            values = to_host(table)
        except ValueError as error:
            raise ValueError(f"{name} must have rows of equal length") from error
    _check_shape(values.shape, name)
    return _read_counts(values, name)


def _refuse_margins(frame: Any, dense: Array, name: str) -> None:
    """`crosstab(margins=True)` adds totals, which would count as a cluster on each side."""
    if min(dense.shape) < 2 or not isinstance(label := frame.index[-1], str):
        return
    is_total = (dense[-1] == dense[:-1].sum(0)).all() and (
        dense[:, -1] == dense[:, :-1].sum(1)
    ).all()
    if is_total and label == frame.columns[-1] and (min(dense.shape) > 2 or label == "All"):
        raise ValueError(
            f"the last row and column of {name}, {label!r}, are totals; pass it without margins"
        )
