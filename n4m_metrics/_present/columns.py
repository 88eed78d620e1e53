"""Results as columns that pandas and Polars take as they are."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .._count.counts import Counts
from .._native import Array, encode_integers
from .._read.labels import Label, object_array, to_list

Columns: TypeAlias = dict[str, Any]
"""Each is an array or a list of labels. `Any` lets a typed caller use it as the one it is."""

MAX_DENSE_CELLS = 10**8
_FIGURES = (
    *("overlap", "precision", "recall", "f1", "jaccard"),
    *("matched_overlap", "matched_recall", "matched_iou", "max_iou", "parts", "wrong_pairs"),
)


def label_column(labels: Array, is_present: Array | None = None) -> Array | list[Label]:
    """With `is_present`, the labels are those of its true entries, and the others are None."""
    is_typed = labels.dtype != object
    if is_present is not None and not is_present.all():
        present, labels = labels, np.full(len(is_present), None)
        labels[is_present] = (
            object_array(to_list(present)) if present.dtype.kind in "mM" else present
        )
        if is_typed and (present.dtype.kind not in "iu" or not _is_large(present)):
            return to_list(labels)
    elif is_typed:
        return labels
    # Polars infers a type only from a list; pandas would round the large integers in one.
    values = to_list(labels)
    types = set(map(type, values)) - {type(None)}
    is_large = types == {int} and _is_large(labels[np.not_equal(labels, None)])  # type: ignore[call-overload]
    return labels if len(types) > 1 or is_large else values


def _is_large(integers: Array) -> bool:
    return bool(integers.max(initial=0) > 2**53 or integers.min(initial=0) < -(2**53))


def cell_columns(counts: Counts, cells: Sequence[Array]) -> Columns:
    return {
        "reference": label_column(counts.decode(0, cells[0])),
        "predicted": label_column(counts.decode(1, cells[1])),
        "count": cells[2],
    }


def distinct(keys: Array) -> Array:
    return np.sort(keys[encode_integers(keys)[1]])


def rank(keys: Array) -> tuple[int, Array]:
    """How many distinct keys there are, and each key's place among them."""
    codes, first = encode_integers(keys)
    places = np.empty(len(first), np.intp)
    places[np.argsort(keys[first])] = np.arange(len(first))
    return len(first), places[codes]


def dense_table(
    cells: Sequence[Array], dtype: DTypeLike = np.int64, limit: float = MAX_DENSE_CELLS
) -> Array:
    (rows, row), (cols, col) = map(rank, cells[:2])
    if rows * cols > limit:
        raise ValueError(
            f"a dense table would have {rows:,} x {cols:,} = {rows * cols:,} "
            f"cells, over the limit of {limit:,}; use table(), which lists the nonzero ones"
        )
    table = np.zeros((rows, cols), dtype)
    table[row, col] = cells[2]
    return table


def cluster_columns(counts: Counts, side: int, figures: dict[str, Array]) -> Columns:
    def partners(name: str, overlap: str) -> Array | list[Label]:
        has_one = figures[overlap] > 0
        return label_column(counts.decode(1 - side, figures[name][has_one]), has_one)

    return {
        "label": label_column(counts.decode(side, figures["label"])),
        "size": figures["size"],
        "matched": partners("matched", "matched_overlap"),
        "best": partners("best", "overlap"),
        **{name: figures[name] for name in _FIGURES},
        ("vi_split", "vi_merge")[side]: figures["vi"],
    }
