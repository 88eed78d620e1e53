"""Whether the clusters would come back on another sample."""

import math
import numbers
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from . import _resampling
from ._count.counts import Counts
from ._docstrings import documented
from ._native import Array
from ._options import DEFAULTS, number
from ._present import report
from ._present.columns import Columns, label_column
from ._read.column import Column, Items, Naming
from ._read.containers import read_column
from ._read.items import Align, are_same_items, check_align, find_items
from ._read.labels import places
from ._read.libraries import is_pandas_frame, is_pandas_series
from ._read.policy import LABELS
from ._read.roles import NO_ROLES, Roles, parse_roles
from ._read.rows import Arguments, Rows, read_rows
from ._read.vocabulary import INT64
from ._resampling import Estimator, Seed

__all__ = ["Stability", "cluster_stability", "stability_from_labels"]

# Hennig's bounds on the Jaccard index with the most similar cluster.
_RECOVERED_ABOVE = 0.75
_DISSOLVED_UP_TO = 0.5
_ARI = ("adjusted_rand_index",)


def _mean(values: Array) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if defined.size else math.nan


@dataclass(frozen=True, repr=False, eq=False)
class Stability:
    """How the clusterings of subsamples agree with the clustering of all rows.

    Attributes
    ----------
    ari : numpy.ndarray
        For each resample; NaN where it is undefined.
    rows, sampled : numpy.ndarray
        For each resample, the rows that its ARI rests on, and the rows that it held.
    noise_share : numpy.ndarray
        For each resample, the share of its rows that it labelled as ``noise`` or ``drop``.
    clusters : dict
        Columns for a DataFrame, with a row per cluster of the full clustering: ``label``,
        ``size``, ``resamples`` (how many held any of its rows), and over those its
        ``mean_jaccard`` with its most similar cluster, the share in which it was ``recovered``
        (a Jaccard above 0.75) and the share in which it was ``dissolved`` (0.5 or less).

    Examples
    --------
    >>> found = stability_from_labels([0, 0, 0, 1, 1, 1], [[5, 5, 5, 5, 7]], [[0, 1, 2, 3, 4]])
    >>> found.clusters["mean_jaccard"], found.clusters["dissolved"]
    (array([0.75, 0.5 ]), array([0., 1.]))
    """

    ari: Array
    rows: Array
    sampled: Array
    noise_share: Array
    clusters: Columns

    @property
    def mean_ari(self) -> float:
        """The mean of the ARIs that are defined."""
        return _mean(self.ari)

    @property
    def n_undefined(self) -> int:
        """How many resamples have no ARI."""
        return int(np.isnan(self.ari).sum())

    @property
    def summary(self) -> dict[str, float]:
        """The defined ARIs' mean, spread and range, with what they rest on."""
        defined = self.ari[~np.isnan(self.ari)]
        low, median, high = np.quantile(defined, [0, 0.5, 1]) if defined.size else [math.nan] * 3
        return {
            "n_resamples": len(self.ari),
            "n_undefined": self.n_undefined,
            "mean_ari": self.mean_ari,
            "std_ari": float(defined.std(ddof=1)) if defined.size > 1 else math.nan,
            "min_ari": float(low),
            "median_ari": float(median),
            "max_ari": float(high),
            "scored_share": float(self.rows.sum() / self.sampled.sum()),
            "noise_share": _mean(self.noise_share),
        }

    def _described(self) -> tuple[str, report.Lines]:
        found = self.summary
        recovered, dissolved = ((self.clusters[k] > 0.5).sum() for k in ("recovered", "dissolved"))
        return f"Stability over {len(self.ari)} resamples", [
            (
                "mean ARI",
                f"{found['mean_ari']:.4f}, on {found['scored_share']:.0%} of the sampled rows",
            ),
            ("range of ARI", f"{found['min_ari']:.4f} to {found['max_ari']:.4f}"),
            ("undefined ARIs", f"{self.n_undefined}"),
            ("noise share", f"{found['noise_share']:.0%}"),
            (
                "clusters",
                f"{len(self.clusters['size'])}, of which {recovered} were mostly recovered and "
                f"{dissolved} mostly dissolved",
            ),
        ]

    def __repr__(self) -> str:
        return report.as_text(*self._described())

    def _repr_html_(self) -> str:
        return report.as_html(*self._described())


def _read_labeling(labels: object, name: str, length: int | None = None) -> Column:
    """A vector that keeps its index."""
    column = read_column(labels, name, LABELS)
    items = column.items()
    if (
        column.shape[1:] not in ((), (1,))
        or not column.shape
        or (items and items.naming is Naming.KEYS)
    ):
        raise ValueError(f"{name} must hold one label for each row, in order")
    if length is not None and column.shape[0] != length:
        raise ValueError(f"{name} has {column.shape[0]} labels for {length} rows")
    NO_ROLES.check(Rows([column], [name]), [[0]])
    return column._replace(keys=column.keys.reshape(-1))


def _is_new_index(items: Items) -> bool:
    return type(items.ids).__name__ == "RangeIndex" and items.ids[0] == 0


def _lined_up(model: Column, column: Column, names: tuple[str, str], align: Align) -> Column:
    """The column in the order of the model's rows, of which it has as many.

    An index of 0, 1, 2, ... that names other rows than the model's is what pandas gives a new
    Series, and says nothing.
    """
    wanted, items = model.items(), column.items()
    if wanted is None or items is None or are_same_items(wanted, items):
        return column
    if _is_new_index(items) and (find_items(wanted.ids, items) < 0).any():
        return Column(column.keys, column.vocabulary)
    rows = read_rows(Arguments((model, column), names, align=align))
    if rows.columns[0].shape != model.shape:
        raise ValueError(f"{names[1]} has an index of other rows than those of {names[0]}")
    return rows.columns[1]


def _read_row_numbers(rows: object, name: str, whole: Column, align: Align) -> Array:
    column, (n,) = read_column(rows, name, LABELS), whole.shape
    numbers = column.vocabulary.decode(column.keys)
    if numbers.dtype == object and set(map(type, numbers.flat)) == {bool}:
        numbers = numbers.astype(bool)
    if numbers.dtype == bool and numbers.shape == (n,):
        mask = _lined_up(whole, column, ("full", name), align)
        numbers = np.flatnonzero(mask.vocabulary.decode(mask.keys))
    if numbers.ndim != 1 or numbers.dtype.kind not in "iu" or not numbers.size:
        raise ValueError(
            f"{name} must be a list of row numbers, or a mask of {n} rows, and not empty"
        )
    if numbers.min() < 0 or numbers.max() >= n:
        raise ValueError(f"{name} must lie between 0 and {n - 1}")
    return numbers.astype(np.intp, copy=False)


def _some_rows(whole: Column, numbers: Array) -> Column:
    part, items = whole.take(numbers), whole.items()
    return part if items is None else part.with_items(items.naming, items.ids[numbers])


def _summarise(whole: Column, resamples: Iterable[tuple[Array, Column]], roles: Roles) -> Stability:
    """Each resample is its row numbers and its labels, in that order."""
    itself = Counts.of(Rows([whole, whole])).in_order()
    own_roles = Roles((roles.noise[0],) * 2, (roles.drop[0],) * 2)
    sizes = itself.table.clusters(DEFAULTS.config(own_roles.keys(itself.vocabularies)), 0)
    labels = itself.decode(0, sizes["label"])
    seen, jaccard, recovered, dissolved = np.zeros((4, len(labels)))

    figures = []
    for rows, part in resamples:
        counts = Counts.of(Rows([whole.take(rows), part]))
        roles.check(counts)
        config = DEFAULTS.config(roles.keys(counts.vocabularies), _ARI)
        clustered = counts.table.clusters(config, 1)["size"].sum()
        ari, n = (
            counts.table.scores(config, _ARI)[_ARI[0]],
            counts.table.summary(config, ["n"])["n"],
        )
        figures.append((ari, n, len(rows), 1 - clustered / len(rows)))
        found = counts.table.clusters(config, 0)
        present, best = places(counts.decode(0, found["label"]), labels), found["max_jaccard"]
        seen[present] += 1
        jaccard[present] += best
        recovered[present] += best > _RECOVERED_ABOVE
        dissolved[present] += best <= _DISSOLVED_UP_TO
    if not figures:
        raise ValueError("labelings holds no resample")

    times = np.where(seen > 0, seen, np.nan)
    clusters = {
        "label": label_column(labels),
        "size": sizes["size"],
        "resamples": seen.astype(np.int64),
        "mean_jaccard": jaccard / times,
        "recovered": recovered / times,
        "dissolved": dissolved / times,
    }
    aris, scored, sampled, noise_share = map(np.array, zip(*figures, strict=True))
    return Stability(aris, scored, sampled, noise_share, clusters)


@documented
def stability_from_labels(
    full: object,
    labelings: Iterable[object],
    rows: Iterable[object],
    *,
    noise: object = None,
    drop: object = None,
    align: Align = None,
) -> Stability:
    """The summary of `cluster_stability`, from clusterings made elsewhere.

    Parameters
    ----------
    full : labels
        The labels of all rows, which serve as the reference.
    labelings, rows : iterable
        For each resample, its labels, and the numbers of the rows that they belong to or a mask.
    {noise}
    {drop}
    {align}

    Returns
    -------
    Stability
        Figures for each resample and for each cluster.

    Examples
    --------
    >>> found = stability_from_labels([0, 0, 0, 1, 1, 1], [[5, 5, 7, 7]], [[0, 1, 4, 5]])
    >>> found.mean_ari
    1.0
    """
    roles, whole = parse_roles(noise, drop, "error"), _read_labeling(full, "full")
    check_align(align)

    def resamples() -> Iterator[tuple[Array, Column]]:
        for i, (labeling, given) in enumerate(_together(labelings, rows)):
            numbers, name = _read_row_numbers(given, f"rows[{i}]", whole, align), f"labelings[{i}]"
            model, part = _some_rows(whole, numbers), _read_labeling(labeling, name, len(numbers))
            if align == "index":
                read_rows(Arguments((model, part), ("full", name), align=align))  # both need one
            yield numbers, _lined_up(model, part, (f"full at rows[{i}]", name), align)

    return _summarise(whole, resamples(), roles)


def _together(
    labelings: Iterable[object], rows: Iterable[object]
) -> Iterator[tuple[object, object]]:
    remaining, end = iter(rows), object()
    for labeling in labelings:
        if (numbers := next(remaining, end)) is end:
            raise ValueError("rows has fewer entries than labelings; each resample needs one")
        yield labeling, numbers
    if next(remaining, end) is not end:
        raise ValueError("rows has more entries than labelings; each resample needs one")


def _for_rows_of_data(labels: object, name: str, data_rows: Column) -> Column:
    """An estimator or a user may give the rows of a frame back in another order."""
    column = _read_labeling(labels, name, data_rows.shape[0])
    wanted, items = data_rows.items(), column.items()
    is_new = wanted and items and _is_new_index(items) and not are_same_items(wanted, items)
    if wanted and items and is_new and (find_items(wanted.ids, items) >= 0).all():
        raise ValueError(
            f"{name} has the index 0, 1, 2, ... and X has those numbers in another order; give "
            "it X's index, or pass an array if it follows X's order"
        )
    return _lined_up(data_rows, column, ("X", name), "index")


@documented
def cluster_stability(
    estimator: Estimator,
    X: object,
    n_resamples: int = 50,
    fraction: float = 0.8,
    groups: object = None,
    noise: object = None,
    drop: object = None,
    random_state: Seed = None,
    n_jobs: int | None = None,
) -> Stability:
    """Cluster all rows and then subsamples, and compare each with the whole on their shared rows.

    For HDBSCAN pass ``noise=-1``: ``drop=-1`` scores only the rows that were clustered both times,
    which flatters it.

    Parameters
    ----------
    estimator : object or function
        An object with ``fit_predict``, or a function from rows to labels. Each fit uses a copy of
        it and of the rows.
    X : array, sparse matrix, frame or list
        A row per item. If the estimator's ``metric`` or ``affinity`` is ``"precomputed"``, its
        columns are subsampled too.
    n_resamples : int
        How many subsamples to cluster.
    fraction : float
        The share of the rows, or of the groups, in each subsample.
    groups : labels, optional
        A label for each row. Subsamples then hold whole groups.
    {noise}
    {drop}
    random_state : int or numpy.random.Generator, optional
        For the subsamples. Seed the estimator itself separately.
    n_jobs : int, optional
        Fits to run at once, through joblib (the extra ``[stability]``).

    Returns
    -------
    Stability
        Figures for each resample and for each cluster.

    References
    ----------
    Hennig (2007), "Cluster-wise assessment of cluster stability", Computational Statistics & Data
    Analysis 52.

    Examples
    --------
    >>> X = np.r_[np.zeros(20), np.ones(20)][:, None]
    >>> cluster_stability(lambda rows: rows[:, 0] > 0.5, X, random_state=0).mean_ari
    1.0
    """
    if isinstance(estimator, type) or not (
        hasattr(estimator, "fit_predict") or callable(estimator)
    ):
        raise TypeError(
            f"estimator must be an object with fit_predict, or a function, not {estimator!r}"
        )
    if not isinstance(n_resamples, numbers.Integral) or n_resamples < 1:
        raise ValueError(f"n_resamples must be a whole number, 1 or more, not {n_resamples!r}")
    if not 0 < number("fraction", fraction) <= 1:
        raise ValueError(f"fraction must be above 0 and at most 1, not {fraction!r}")
    roles = parse_roles(noise, drop, "error")
    data_rows = Column(np.arange(_resampling.row_count(X)), INT64)
    if is_pandas_frame(X) or is_pandas_series(X):
        data_rows = data_rows.with_items(Naming.INDEX, X.index)
    group = data_rows if groups is None else _for_rows_of_data(groups, "groups", data_rows)
    seeds = np.random.default_rng(random_state).integers(2**63, size=n_resamples)
    subsamples = _resampling.Subsamples(group.listed()[0], fraction, seeds)

    name = "the estimator's result"
    whole = _for_rows_of_data(_resampling.fit(estimator, X, data_rows.keys), name, data_rows)
    resamples = (
        (rows, _for_rows_of_data(labels, name, _some_rows(data_rows, rows)))
        for labels, rows in zip(
            _resampling.fit_all(estimator, X, subsamples, n_jobs), subsamples, strict=True
        )
    )
    return _summarise(whole, resamples, roles)
