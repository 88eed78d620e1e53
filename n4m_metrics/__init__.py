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
from .differences import Difference, difference
from .frames import compare_columns
from .groups import score_batch, score_groups, score_runs
from .objects import ObjectMatch, match_objects
from .pairwise_scores import pairwise
from .score_table import ScoreTable
from .stability import Stability, cluster_stability, stability_from_labels
from .sweeps import score_links, score_tree

__all__ = [
    "MEASURES",
    "Comparison",
    "Difference",
    "ObjectMatch",
    "ScoreTable",
    "Stability",
    "adjusted_mutual_info",
    "adjusted_rand_index",
    "cluster_stability",
    "clustering_accuracy",
    "compare",
    "compare_columns",
    "compare_table",
    "difference",
    "get_include",
    "get_library",
    "match_objects",
    "normalized_mutual_info",
    "pairwise",
    "purity",
    "score_batch",
    "score_groups",
    "score_links",
    "score_runs",
    "score_tree",
    "set_num_threads",
    "stability_from_labels",
]
__version__ = _native.VERSION

MEASURES: tuple[str, ...] = _native.MEASURES
"""The name of every measure."""


def set_num_threads(threads: int | None = None) -> None:
    """Set the most threads that a call may use. No result depends on it.

    Parameters
    ----------
    threads : int, optional
        With None, 0 or less, as at the start: the CPUs that this process may run on, capped by
        a container's CPU quota and by ``OMP_NUM_THREADS``.

    Examples
    --------
    >>> set_num_threads(1)  # in a worker, beside others that use the remaining cores
    >>> set_num_threads()
    """
    if threads is not None and not hasattr(threads, "__index__"):
        raise TypeError(f"threads must be a whole number or None, not {threads!r}")
    _native.set_num_threads(min(max(operator.index(threads or 0), 0), 2**31 - 1))


def get_include() -> str:
    """The folder to put on a C compiler's include path.

    Returns
    -------
    str
        The folder that holds ``n4m/metrics.h``.

    Examples
    --------
    >>> import pathlib
    >>> pathlib.Path(get_include(), "n4m", "metrics.h").is_file()
    True
    """
    return _native.INCLUDE_PATH


def get_library() -> str:
    """The shared library that this package calls, for other programs to load or link.

    Returns
    -------
    str
        Its path.

    Examples
    --------
    >>> import ctypes
    >>> ctypes.CDLL(get_library()).n4m_get_abi_version_major()
    2
    """
    return _native.LIBRARY_PATH
