"""scikit-learn's clustering scores, with its signatures, defaults and degenerate values.

Changing the import is the whole migration. docs/sklearn.md lists the few inputs that scikit-learn
misreads and this module does not.
"""

import math
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from . import _columns, _native, _options
from ._labels.pairing import Rows, read_rows
from ._labels.policy import Policy, Shape
from ._labels.roles import NO_ROLES
from ._native import Array
from .comparison import compare_table, from_rows

__all__ = [
    "adjusted_mutual_info_score",
    "adjusted_rand_score",
    "completeness_score",
    "contingency_matrix",
    "fowlkes_mallows_score",
    "homogeneity_completeness_v_measure",
    "homogeneity_score",
    "mutual_info_score",
    "normalized_mutual_info_score",
    "pair_confusion_matrix",
    "rand_score",
    "v_measure_score",
]

_NAMES = ("labels_true", "labels_pred")


class _Policy(Policy):
    pairs_by_position = True
    continuous: frozenset[str] = frozenset()

    def check_shapes(self, names: Sequence[str], shapes: Sequence[Shape]) -> None:
        for name, shape in zip(names, shapes, strict=True):
            if len(shape) != 1:
                raise ValueError(f"{name} must be 1D: shape is {shape!r}")

    def nested(self, name: str, values: Sequence[Any]) -> None:
        self.check_shapes([name], [np.array(values, object).shape])

    def unequal_shapes(self, names: Sequence[str], shapes: Sequence[Shape]) -> NoReturn:
        lengths = [shape[0] for shape in shapes]
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {lengths}")

    def fraction(self, name: str, value: Any) -> None:
        self.continuous |= {name}

    def infinity(self, name: str, value: Any) -> NoReturn:
        raise ValueError(f"Input {name} contains infinity.")

    def missing(self, name: str, count: int) -> NoReturn:
        raise ValueError(f"Input {name} contains NaN.")


def _read(labels_true: Any, labels_pred: Any) -> Rows:
    policy = _Policy()
    rows = read_rows((labels_true, labels_pred), _NAMES, None, None, policy)
    NO_ROLES.check(_NAMES, rows[0], rows[1], policy)
    if policy.continuous:
        true, pred = (
            "continuous"
            if name in policy.continuous
            else "binary"
            if len(np.unique(keys)) <= 2
            else "multiclass"
            for name, keys in zip(_NAMES, rows[0], strict=True)
        )
        warnings.warn(
            f"Clustering metrics expects discrete values but received {true} values for label, "
            f"and {pred} values for target",
            UserWarning,
            stacklevel=4,
        )
    return rows


def _score(
    measure: bytes,
    undefined: float,
    labels_true: Any,
    labels_pred: Any,
    config: Any = _native.DEFAULT_CONFIG,
) -> float:
    keys = _read(labels_true, labels_pred)[0]
    score = _native.score(config, measure, keys[0], keys[1], None)
    return undefined if math.isnan(score) else score


def _with_average(average_method: Any) -> _native.Config:
    if not isinstance(average_method, str) or average_method not in _native.AVERAGES:
        raise ValueError(
            f"average_method must be one of {', '.join(_native.AVERAGES)}, not {average_method!r}"
        )
    return _native.config(average=average_method)


def adjusted_rand_score(labels_true: Any, labels_pred: Any) -> float:
    """The Rand index corrected for chance."""
    return _score(b"adjusted_rand_index", 1.0, labels_true, labels_pred)


def rand_score(labels_true: Any, labels_pred: Any) -> float:
    """The share of pairs of items on which the labelings agree."""
    return _score(b"rand_index", 1.0, labels_true, labels_pred)


def fowlkes_mallows_score(labels_true: Any, labels_pred: Any) -> float:
    """The geometric mean of pair precision and pair recall."""
    return _score(b"fowlkes_mallows", 0.0, labels_true, labels_pred)


def mutual_info_score(labels_true: Any, labels_pred: Any, *, contingency: Any = None) -> float:
    """The mutual information in nats; of `contingency` instead, if that is given."""
    if contingency is None:
        return _score(b"mutual_info", 0.0, labels_true, labels_pred)
    score = compare_table(contingency)["mutual_info"]
    return 0.0 if math.isnan(score) else score


def normalized_mutual_info_score(
    labels_true: Any, labels_pred: Any, *, average_method: str = "arithmetic"
) -> float:
    """The mutual information divided by a mean of the entropies."""
    return _score(
        b"normalized_mutual_info", 1.0, labels_true, labels_pred, _with_average(average_method)
    )


def adjusted_mutual_info_score(
    labels_true: Any, labels_pred: Any, *, average_method: str = "arithmetic"
) -> float:
    """The normalised mutual information corrected for chance."""
    return _score(
        b"adjusted_mutual_info", 1.0, labels_true, labels_pred, _with_average(average_method)
    )


def homogeneity_score(labels_true: Any, labels_pred: Any) -> float:
    """1 if each predicted cluster lies within one class."""
    return _score(b"homogeneity", 1.0, labels_true, labels_pred)


def completeness_score(labels_true: Any, labels_pred: Any) -> float:
    """1 if each class lies within one predicted cluster."""
    return _score(b"completeness", 1.0, labels_true, labels_pred)


def v_measure_score(labels_true: Any, labels_pred: Any, *, beta: float = 1.0) -> float:
    """The weighted harmonic mean of homogeneity and completeness."""
    return _score(b"v_measure", 1.0, labels_true, labels_pred, _options.config(beta=beta))


def _table(labels_true: Any, labels_pred: Any) -> _native.Table:
    keys = _read(labels_true, labels_pred)[0]
    return _native.Table().update(keys[0], keys[1], None)


def homogeneity_completeness_v_measure(
    labels_true: Any, labels_pred: Any, *, beta: float = 1.0
) -> tuple[float, float, float]:
    """The three scores, from one count."""
    names = ("homogeneity", "completeness", "v_measure")
    config = _options.config(beta=beta, measures=names)
    h, c, v = _table(labels_true, labels_pred).scores(config, names).values()
    return (1.0, 1.0, 1.0) if math.isnan(v) else (h, c, v)


def pair_confusion_matrix(labels_true: Any, labels_pred: Any) -> Array:
    """Ordered pairs of items, apart (0) or together (1) in the truth (row) and prediction."""
    pairs = _table(labels_true, labels_pred).pair_counts()
    if pairs.max() >= 2**62:
        raise ValueError("the counts of pairs do not fit int64")
    return (2 * pairs).reshape(2, 2)


def contingency_matrix(
    labels_true: Any,
    labels_pred: Any,
    *,
    eps: float | None = None,
    sparse: bool = False,
    dtype: Any = np.int64,
) -> Any:
    """The table with classes in rows, sorted by label; with `sparse`, in SciPy's CSR format."""
    if eps is not None and sparse:
        raise ValueError("Cannot set 'eps' when sparse=True")
    if eps is not None and not _options.number("eps", eps) >= 0:
        raise ValueError(f"eps must be 0 or more, not {eps!r}")
    cells = from_rows(_read(labels_true, labels_pred), NO_ROLES)._cells()
    if not sparse:
        table = _columns.dense_table(cells, dtype, limit=math.inf)
        return table if eps is None else table + eps
    from scipy.sparse import csr_matrix

    (rows, row), (cols, col) = map(_columns.rank, cells[:2])
    return csr_matrix((cells[2], (row, col)), shape=(rows, cols), dtype=dtype)
