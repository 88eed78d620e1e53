"""scikit-learn's clustering scores, with its signatures, defaults and degenerate values.

Changing the import is the whole migration. docs/sklearn.md lists the few inputs that scikit-learn
misreads and this module does not.
"""

import math
import warnings
from collections.abc import Sequence, Set
from typing import TYPE_CHECKING, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._count.counts import Counts
from ._docstrings import documented
from ._native import Array
from ._options import Options, number
from ._present import columns
from ._read.column import Column, Shape
from ._read.libraries import is_pandas_frame
from ._read.policy import Policy
from ._read.roles import NO_ROLES
from ._read.rows import Arguments, Rows, read_rows
from ._read.vocabulary import Listed
from .comparison import compare_table

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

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
    """scikit-learn's rules and words."""

    pairs_by_position = True
    continuous: frozenset[str] = frozenset()

    def check_shapes(self, names: Sequence[str], shapes: Sequence[Shape]) -> None:
        for name, shape in zip(names, shapes, strict=True):
            if len(shape) != 1:
                raise ValueError(f"{name} must be 1D: shape is {shape!r}")

    def nested(self, name: str, values: Sequence[object]) -> None:
        if not isinstance(values[0], Set):
            raise ValueError(f"{name} must be 1D: shape is {np.array(values, object).shape!r}")

    def distinct_tuples(self, name: str) -> None:
        raise ValueError(f"{name} must be 1D, but holds a tuple in each row")

    def unequal_shapes(self, names: Sequence[str], shapes: Sequence[Shape]) -> NoReturn:
        lengths = [shape[0] for shape in shapes]
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {lengths}")

    def fraction(self, name: str, value: object) -> None:
        self.continuous |= {name}

    def infinity(self, name: str, value: object) -> NoReturn:
        raise ValueError(f"Input {name} contains infinity.")

    def coarse_float(self, name: str, value: object, bits: int) -> None:
        pass

    def missing(self, name: str, count: int, advice: str = "") -> NoReturn:
        raise ValueError(f"Input {name} contains NaN.")


def _read(labels_true: object, labels_pred: object) -> Rows:
    policy = _Policy()
    rows = read_rows(Arguments((labels_true, labels_pred), _NAMES, policy=policy))
    NO_ROLES.check(rows, policy=policy)
    if policy.continuous:
        true, pred = (
            "continuous" if name in policy.continuous else _discrete_kind(column)
            for name, column in zip(_NAMES, rows.columns, strict=True)
        )
        warnings.warn(
            f"Clustering metrics expects discrete values but received {true} values for label, "
            f"and {pred} values for target",
            UserWarning,
            stacklevel=4,
        )
    return rows


def _discrete_kind(column: Column) -> str:
    return "binary" if len(np.unique(column.keys)) <= 2 else "multiclass"


def _score(
    measure: bytes,
    undefined: float,
    labels_true: object,
    labels_pred: object,
    config: _native.Config = _native.DEFAULT_CONFIG,
) -> float:
    if (score := _native.score_plain(measure, labels_true, labels_pred, config)) is None:
        true, pred = _read(labels_true, labels_pred).columns
        score = _native.score(config, measure, true.keys, pred.keys, None)
    return undefined if math.isnan(score) else score


def _count(labels_true: object, labels_pred: object) -> Counts:
    """scikit-learn sorts ordered categories by value, like any other labels."""
    rows = _read(labels_true, labels_pred)
    unranked = [
        Column(c.keys, Listed(c.vocabulary.labels)) if isinstance(c.vocabulary, Listed) else c
        for c in rows.columns
    ]
    return Counts.of(Rows(unranked))


def _with_average(average_method: object) -> _native.Config:
    if not isinstance(average_method, str) or average_method not in _native.AVERAGES:
        raise ValueError(
            f"average_method must be one of {', '.join(_native.AVERAGES)}, not {average_method!r}"
        )
    return _native.config(average=average_method)


@documented
def adjusted_rand_score(labels_true: object, labels_pred: object) -> float:
    """The Rand index corrected for chance.

    Parameters
    ----------
    {scikit_learn_labels}

    Returns
    -------
    float
        From -0.5 through 0 (chance) to 1.

    Examples
    --------
    >>> adjusted_rand_score([0, 0, 1, 1], [0, 1, 0, 1])
    -0.5
    """
    return _score(b"adjusted_rand_index", 1.0, labels_true, labels_pred)


@documented
def rand_score(labels_true: object, labels_pred: object) -> float:
    """The share of pairs of items on which the labelings agree.

    Parameters
    ----------
    {scikit_learn_labels}

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> rand_score([0, 0, 1, 1], [0, 0, 0, 1])
    0.5
    """
    return _score(b"rand_index", 1.0, labels_true, labels_pred)


@documented
def fowlkes_mallows_score(labels_true: object, labels_pred: object) -> float:
    """The geometric mean of pair precision and pair recall.

    Parameters
    ----------
    {scikit_learn_labels}

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(fowlkes_mallows_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.7071
    """
    return _score(b"fowlkes_mallows", 0.0, labels_true, labels_pred)


@documented
def mutual_info_score(
    labels_true: object, labels_pred: object, *, contingency: object = None
) -> float:
    """The mutual information.

    Parameters
    ----------
    {scikit_learn_labels}
    contingency : table, optional
        Counts to score instead of the labels.

    Returns
    -------
    float
        In nats, 0 or more.

    Examples
    --------
    >>> round(mutual_info_score([0, 0, 1, 1], [5, 5, 7, 7]), 4)
    0.6931
    """
    if contingency is None:
        return _score(b"mutual_info", 0.0, labels_true, labels_pred)
    is_frame = is_pandas_frame(contingency)  # scikit-learn reads only its values
    score = compare_table(np.asarray(contingency) if is_frame else contingency)["mutual_info"]
    return 0.0 if math.isnan(score) else score


@documented
def normalized_mutual_info_score(
    labels_true: object, labels_pred: object, *, average_method: str = "arithmetic"
) -> float:
    """The mutual information divided by a mean of the entropies.

    Parameters
    ----------
    {scikit_learn_labels}
    {average_method}

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(normalized_mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.8
    """
    config = _with_average(average_method)
    return _score(b"normalized_mutual_info", 1.0, labels_true, labels_pred, config)


@documented
def adjusted_mutual_info_score(
    labels_true: object, labels_pred: object, *, average_method: str = "arithmetic"
) -> float:
    """The normalised mutual information corrected for chance.

    Parameters
    ----------
    {scikit_learn_labels}
    {average_method}

    Returns
    -------
    float
        0 by chance, and at most 1.

    Examples
    --------
    >>> round(adjusted_mutual_info_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.5714
    """
    config = _with_average(average_method)
    return _score(b"adjusted_mutual_info", 1.0, labels_true, labels_pred, config)


@documented
def homogeneity_score(labels_true: object, labels_pred: object) -> float:
    """How far each predicted cluster lies within one class.

    Parameters
    ----------
    {scikit_learn_labels}

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> homogeneity_score([0, 0, 1, 1], [0, 0, 1, 2])
    1.0
    """
    return _score(b"homogeneity", 1.0, labels_true, labels_pred)


@documented
def completeness_score(labels_true: object, labels_pred: object) -> float:
    """How far each class lies within one predicted cluster.

    Parameters
    ----------
    {scikit_learn_labels}

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> completeness_score([0, 0, 1, 2], [0, 0, 1, 1])
    1.0
    """
    return _score(b"completeness", 1.0, labels_true, labels_pred)


@documented
def v_measure_score(labels_true: object, labels_pred: object, *, beta: float = 1.0) -> float:
    """The weighted harmonic mean of homogeneity and completeness.

    Parameters
    ----------
    {scikit_learn_labels}
    {beta}

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> round(v_measure_score([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.8
    """
    return _score(b"v_measure", 1.0, labels_true, labels_pred, Options(beta=beta).config())


@documented
def homogeneity_completeness_v_measure(
    labels_true: object, labels_pred: object, *, beta: float = 1.0
) -> tuple[float, float, float]:
    """The three scores, from one count.

    Parameters
    ----------
    {scikit_learn_labels}
    {beta}

    Returns
    -------
    tuple of float
        Homogeneity, completeness and the V-measure.

    Examples
    --------
    >>> [round(x, 2) for x in homogeneity_completeness_v_measure([0, 0, 1, 1], [0, 0, 1, 2])]
    [1.0, 0.67, 0.8]
    """
    names = ("homogeneity", "completeness", "v_measure")
    config = Options(beta=beta).config(measures=names)
    h, c, v = _count(labels_true, labels_pred).table.scores(config, names).values()
    return (1.0, 1.0, 1.0) if math.isnan(v) else (h, c, v)


@documented
def pair_confusion_matrix(labels_true: object, labels_pred: object) -> Array:
    """Count the ordered pairs of items by whether each labeling keeps them together.

    Parameters
    ----------
    {scikit_learn_labels}

    Returns
    -------
    numpy.ndarray
        2 x 2: apart (0) or together (1) in the truth (row) and in the prediction (column).

    Examples
    --------
    >>> pair_confusion_matrix([0, 0, 1, 1], [0, 0, 1, 2]).tolist()
    [[8, 0], [2, 2]]
    """
    pairs = _count(labels_true, labels_pred).table.pair_counts()
    if pairs.max() >= 2**62:
        raise ValueError("the counts of pairs do not fit int64")
    return (2 * pairs).reshape(2, 2)


@documented
def contingency_matrix(
    labels_true: object,
    labels_pred: object,
    *,
    eps: float | None = None,
    sparse: bool = False,
    dtype: DTypeLike = np.int64,
) -> "Array | csr_matrix":
    """The table of counts.

    Parameters
    ----------
    {scikit_learn_labels}
    eps : float, optional
        A number to add to every cell.
    sparse : bool
        Whether to give it in SciPy's CSR format.
    dtype : dtype
        The type of the counts.

    Returns
    -------
    numpy.ndarray or scipy.sparse.csr_matrix
        With classes in rows and clusters in columns, each sorted by label.

    Examples
    --------
    >>> contingency_matrix([0, 0, 1, 1], [0, 0, 1, 2]).tolist()
    [[2, 0, 0], [0, 1, 1]]
    """
    if eps is not None and sparse:
        raise ValueError("Cannot set 'eps' when sparse=True")
    if eps is not None and not number("eps", eps) >= 0:
        raise ValueError(f"eps must be 0 or more, not {eps!r}")
    cells = _count(labels_true, labels_pred).in_order().table.cells()
    if not sparse:
        table = columns.dense_table(cells, dtype, limit=math.inf)
        return table if eps is None else table + eps
    from scipy.sparse import csr_matrix

    (rows, row), (cols, col) = map(columns.rank, cells[:2])
    return csr_matrix((cells[2], (row, col)), shape=(rows, cols), dtype=dtype)
