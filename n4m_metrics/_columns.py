"""Results as columns that pandas and Polars take as they are."""

from typing import Any

import numpy as np

from ._counts import Counts
from ._labels.vocabulary import object_array, to_list
from ._native import Array, encode_integers

MAX_DENSE_CELLS = 10**8


def _label_column(labels: Array, is_present: Array | None = None) -> Any:
    """Absent labels are None."""
    if is_present is not None and not is_present.all():
        present, labels = labels, np.full(len(is_present), None)
        labels[is_present] = object_array(to_list(present))
    if labels.dtype != object:
        return labels
    # Polars infers a type only from a list; pandas would round the large integers in one.
    values = labels.tolist()
    types = set(map(type, values)) - {type(None)}
    is_large = types == {int} and max(map(abs, filter(None, values)), default=0) > 2**53
    return labels if len(types) > 1 or is_large else values


def distinct(keys: Array) -> Array:
    return np.sort(keys[encode_integers(keys)[1]])


def cell_columns(counts: Counts, cells: list[Array]) -> dict[str, Any]:
    return {
        "reference": _label_column(counts.decode(0, cells[0])),
        "predicted": _label_column(counts.decode(1, cells[1])),
        "count": cells[2],
    }


def rank(keys: Array) -> tuple[int, Array]:
    """How many distinct keys there are, and each key's place among them."""
    codes, first = encode_integers(keys)
    places = np.empty(len(first), np.intp)
    places[np.argsort(keys[first])] = np.arange(len(first))
    return len(first), places[codes]


def dense_table(cells: list[Array], dtype: Any = np.int64, limit: float = MAX_DENSE_CELLS) -> Array:
    (rows, row), (cols, col) = map(rank, cells[:2])
    if rows * cols > limit:
        raise ValueError(
            f"a dense table would have {rows:,} x {cols:,} = {rows * cols:,} "
            f"cells, over the limit of {limit:,}; use table(), which lists the nonzero ones"
        )
    table = np.zeros((rows, cols), dtype)
    table[row, col] = cells[2]
    return table


def cluster_columns(
    counts: Counts, side: int, figures: dict[str, Array], matched: tuple[Array, ...]
) -> dict[str, Any]:
    own, other = matched[side], matched[1 - side]
    is_matched = np.zeros(len(figures["label"]), bool)
    is_matched[np.searchsorted(figures["label"], own)] = True
    overlaps = figures["overlap"] > 0
    copied = ("overlap", "precision", "recall", "f1", "jaccard", "parts", "wrong_pairs")
    return {
        "label": _label_column(counts.decode(side, figures["label"])),
        "size": figures["size"],
        "matched": _label_column(counts.decode(1 - side, other[np.argsort(own)]), is_matched),
        "best": _label_column(counts.decode(1 - side, figures["best"][overlaps]), overlaps),
        **{name: figures[name] for name in copied},
        ("vi_split", "vi_merge")[side]: figures["vi"],
    }
