"""Hierarchical clusterings: SciPy's, scikit-learn's and igraph's."""

from typing import NamedTuple

import numpy as np

from .._native import Array
from .column import Column, Naming
from .reals import read_reals
from .vocabulary import INT64

_CHILD_COLUMNS, _SCIPY_COLUMNS, _HEIGHT = 2, 4, 2


class Tree(NamedTuple):
    """`leaves` labels each item with its number in `merges`, for a reference to pair with."""

    merges: Array
    heights: Array | None
    leaves: object


def read_tree(linkage: object) -> Tree:
    if hasattr(linkage, "children_") and hasattr(linkage, "n_leaves_"):
        heights = getattr(linkage, "distances_", None)
        return Tree(_children(linkage.children_), heights, _numbered(linkage.n_leaves_))
    if hasattr(linkage, "merges") and hasattr(linkage, "as_clustering"):
        vertices = linkage._graph.vcount()  # type: ignore[attr-defined]  # it has no public name
        return Tree(_children(linkage.merges), None, linkage.as_clustering(vertices))
    if hasattr(linkage, "fit"):
        raise TypeError(
            f"linkage is a {type(linkage).__name__} that holds no tree; pass an "
            "AgglomerativeClustering after its fit, or a SciPy linkage matrix"
        )
    matrix = read_reals(linkage, "linkage").astype(np.float64, copy=False)
    if matrix.ndim != 2 or matrix.shape[1] not in (_CHILD_COLUMNS, _SCIPY_COLUMNS):
        raise ValueError(
            f"linkage has shape {matrix.shape}; pass the matrix of n - 1 rows and 4 columns that "
            "scipy.cluster.hierarchy.linkage returns"
        )
    heights = matrix[:, _HEIGHT] if matrix.shape[1] == _SCIPY_COLUMNS else None
    return Tree(matrix, heights, _numbered(len(matrix) + 1))


def _children(pairs: object) -> Array:
    return np.asarray(pairs, np.float64).reshape(-1, _CHILD_COLUMNS)


def _numbered(count: int) -> Column:
    numbers = np.arange(count)
    return Column(numbers, INT64).with_items(Naming.POSITIONS, numbers)
