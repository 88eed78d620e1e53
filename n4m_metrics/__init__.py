"""How well two clusterings of the same items agree. The reference always comes first."""

import operator

from . import _native
from .clustering import (
    adjusted_mutual_info,
    adjusted_rand_index,
    clustering_accuracy,
    normalized_mutual_info,
    purity,
)
from .comparison import Comparison, compare, compare_table
from .many import Difference, difference, pairwise
from .stability import Stability, cluster_stability, stability_from_labels

__all__ = [
    "MEASURES",
    "Comparison",
    "Difference",
    "Stability",
    "adjusted_mutual_info",
    "adjusted_rand_index",
    "cluster_stability",
    "clustering_accuracy",
    "compare",
    "compare_table",
    "difference",
    "get_include",
    "get_library",
    "normalized_mutual_info",
    "pairwise",
    "purity",
    "set_num_threads",
    "stability_from_labels",
]
__version__ = _native.VERSION

MEASURES: tuple[str, ...] = _native.MEASURES
"""The name of every measure."""


def set_num_threads(threads: int | None = None) -> None:
    """Set the most threads that a call may use.

    With None, 0 or less, as at the start: the CPUs that this process may run on, capped by
    ``OMP_NUM_THREADS``. No result depends on it.
    """
    if threads is not None and not hasattr(threads, "__index__"):
        raise TypeError(f"threads must be a whole number or None, not {threads!r}")
    _native.set_num_threads(min(max(operator.index(threads or 0), 0), 2**31 - 1))


def get_include() -> str:
    """The folder to put on a C compiler's include path, for ``<n4m/metrics.h>``."""
    return _native.INCLUDE_PATH


def get_library() -> str:
    """The path of the shared library."""
    return _native.LIBRARY_PATH
