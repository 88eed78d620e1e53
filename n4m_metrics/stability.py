"""Whether the clusters would come back on another sample."""

import copy
import math
import numbers
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _options, _report
from ._labels.containers import Column, is_instance, read_column
from ._labels.policy import LABELS
from ._labels.roles import NO_ROLES, parse_roles
from ._labels.vocabulary import listed, to_list
from ._native import Array
from .comparison import compare

__all__ = ["Stability", "cluster_stability", "stability_from_labels"]

_RECOVERED_ABOVE = 0.5


def _mean(values: Array) -> float:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if defined.size else math.nan


@dataclass(frozen=True, repr=False, eq=False)
class Stability:
    """How the clusterings of subsamples agree with the clustering of all rows.

    Attributes
    ----------
    ari
        For each resample; NaN where it is undefined.
    rows, sampled
        For each resample, the rows that its ARI rests on, and the rows that it held.
    noise_share
        For each resample, the share of its rows that it labelled as `noise` or `drop`.
    clusters
        Columns for a DataFrame, with a row per cluster of the full clustering: ``label``,
        ``size``, ``resamples`` (how many held any of its rows), and over those its
        ``mean_jaccard`` with its most similar cluster and the share in which it was
        ``recovered``, with a Jaccard above 0.5.
    """

    ari: Array
    rows: Array
    sampled: Array
    noise_share: Array
    clusters: dict[str, Any]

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

    def _described(self) -> tuple[str, _report.Lines]:
        found, recovered = self.summary, self.clusters["recovered"]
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
                f"{len(recovered)}, of which {(recovered > 0.5).sum()} mostly came back",
            ),
        ]

    def __repr__(self) -> str:
        return _report.as_text(*self._described())

    def _repr_html_(self) -> str:
        return _report.as_html(*self._described())


def _read_labeling(labels: Any, name: str, length: int | None = None) -> Column:
    keys, vocabulary, items = read_column(labels, name, LABELS)
    NO_ROLES.check_missing(0, name, keys, vocabulary, LABELS)
    if keys.shape[1:] not in ((), (1,)) or not keys.ndim or isinstance(items, list):
        raise ValueError(f"{name} must hold one label for each row, in order")
    if length is not None and len(keys) != length:
        raise ValueError(f"{name} has {len(keys)} labels for {length} rows")
    return Column(keys.reshape(-1), vocabulary)


def _read_indexes(rows: Any, name: str, n: int) -> Array:
    indexes = np.asarray(rows)
    if indexes.dtype == bool and indexes.shape == (n,):
        indexes = np.flatnonzero(indexes)
    if indexes.ndim != 1 or indexes.dtype.kind not in "iu" or not indexes.size:
        raise ValueError(
            f"{name} must be a list of row numbers, or a mask of {n} rows, and not empty"
        )
    if indexes.min() < 0 or indexes.max() >= n:
        raise ValueError(f"{name} must lie between 0 and {n - 1}")
    return indexes


def stability_from_labels(
    full: Any, labelings: Iterable[Any], rows: Iterable[Any], *, noise: Any = None, drop: Any = None
) -> Stability:
    """The summary of `cluster_stability`, from clusterings made elsewhere.

    Parameters
    ----------
    full
        The labels of all rows.
    labelings, rows
        For each resample, its labels and the numbers of the rows that they belong to.
    noise, drop
        As in `compare`, with `full` as the reference.

    Examples
    --------
    >>> found = stability_from_labels([0, 0, 0, 1, 1, 1], [[5, 5, 7, 7]], [[0, 1, 4, 5]])
    >>> found.mean_ari
    1.0
    """
    roles = parse_roles(noise, drop, "error")
    whole = _read_labeling(full, "full")
    sizes = compare(whole, whole, noise=roles.noise[0], drop=roles.drop[0]).clusters()
    labels = sizes["label"] if isinstance(sizes["label"], list) else to_list(sizes["label"])
    places = {label: place for place, label in enumerate(labels)}
    seen, jaccard, recovered = np.zeros((3, len(places)))

    resamples = []
    for i, (labeling, given_rows) in enumerate(_together(labelings, rows)):
        indexes = _read_indexes(given_rows, f"rows[{i}]", len(whole.keys))
        part = _read_labeling(labeling, f"labelings[{i}]", len(indexes))
        found = compare(Column(whole.keys[indexes], whole.vocabulary), part, **roles.keywords())
        clustered = found._figures(1)["size"].sum()
        resamples.append(
            (found["adjusted_rand_index"], found.n, len(indexes), 1 - clustered / len(indexes))
        )
        figures = found._figures(0)
        present = [places[label] for label in to_list(found._counts.decode(0, figures["label"]))]
        seen[present] += 1
        jaccard[present] += figures["max_jaccard"]
        recovered[present] += figures["max_jaccard"] > _RECOVERED_ABOVE
    if not resamples:
        raise ValueError("labelings holds no resample")

    ari, scored, sampled, noise_share = map(np.array, zip(*resamples, strict=True))
    times = np.where(seen > 0, seen, np.nan)
    clusters = {"label": sizes["label"], "size": sizes["size"], "resamples": seen.astype(np.int64)}
    clusters |= {"mean_jaccard": jaccard / times, "recovered": recovered / times}
    return Stability(ari, scored, sampled, noise_share, clusters)


def _together(labelings: Iterable[Any], rows: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    remaining, end = iter(rows), object()
    for labeling in labelings:
        if (indexes := next(remaining, end)) is end:
            raise ValueError("rows has fewer entries than labelings; each resample needs one")
        yield labeling, indexes
    if next(remaining, end) is not end:
        raise ValueError("rows has more entries than labelings; each resample needs one")


def _fit(estimator: Any, X: Any, rows: Array | None) -> Any:
    own = copy.deepcopy(estimator)
    if rows is not None:
        is_square = any(
            str(getattr(own, name, "")).startswith("precomputed") for name in ("metric", "affinity")
        )
        if is_instance(X, "scipy.sparse", "sparray", "spmatrix"):
            X = X.tocsr()
        if isinstance(X, (list, tuple)):
            X = [[X[i][j] for j in rows] if is_square else X[i] for i in rows]
        else:
            X = getattr(X, "iloc", X)[rows]
            if is_square:
                X = getattr(X, "iloc", X)[:, rows]
    elif isinstance(X, np.ndarray):
        X = X.copy()  # some estimators overwrite their input, which the resamples still need
    return own.fit_predict(X) if hasattr(own, "fit_predict") else own(X)


def _subsamples(group: Array, fraction: float, seeds: Array) -> Iterator[Array]:
    present = np.unique(group)
    for seed in seeds:
        chosen = np.random.default_rng(seed).choice(
            present, max(round(fraction * len(present)), 1), replace=False
        )
        yield np.flatnonzero(np.isin(group, chosen))


def _with_progress(steps: Iterable[Any], total: int) -> Iterable[Any]:
    if not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        return steps
    try:
        from tqdm.auto import tqdm
    except ImportError:
        return steps
    return tqdm(steps, total=total, desc="resamples", delay=2, leave=False)  # type: ignore[no-any-return]


def cluster_stability(
    estimator: Any,
    X: Any,
    n_resamples: int = 50,
    fraction: float = 0.8,
    groups: Any = None,
    noise: Any = None,
    drop: Any = None,
    random_state: Any = None,
    n_jobs: int | None = None,
) -> Stability:
    """Cluster all rows and then subsamples, and compare each with the whole on their shared rows.

    Parameters
    ----------
    estimator
        An object with ``fit_predict``, or a function from rows to labels. Each fit uses a copy.
    X
        An array, sparse matrix, frame or list with a row per item. If the estimator's ``metric``
        or ``affinity`` is ``"precomputed"``, its columns are subsampled too.
    fraction
        The share of the rows, or of the groups, in each subsample.
    groups
        A label for each row. Subsamples then hold whole groups.
    noise, drop
        As in `compare`. For HDBSCAN pass ``noise=-1``: ``drop=-1`` scores only the rows that were
        clustered both times, which flatters it.
    random_state
        A seed or NumPy generator for the subsamples. Seed the estimator itself separately.
    n_jobs
        Fits to run at once, through joblib (the extra ``[stability]``).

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
    if not 0 < _options.number("fraction", fraction) <= 1:
        raise ValueError(f"fraction must be above 0 and at most 1, not {fraction!r}")
    parse_roles(noise, drop, "error")
    n = X.shape[0] if hasattr(X, "shape") else len(X)
    group = np.arange(n) if groups is None else listed(_read_labeling(groups, "groups", n)[:2])[0]
    seeds = np.random.default_rng(random_state).integers(2**63, size=n_resamples)

    full = _read_labeling(_fit(estimator, X, None), "the estimator's result", n)
    subsamples = _subsamples(group, fraction, seeds)
    if n_jobs in (None, 1):
        fits: Iterable[Any] = (_fit(estimator, X, rows) for rows in subsamples)
    else:
        from joblib import Parallel, delayed

        fits = Parallel(n_jobs, return_as="generator")(
            delayed(_fit)(estimator, X, rows) for rows in subsamples
        )
    rows = _subsamples(group, fraction, seeds)  # drawn again, so they are never all in memory
    return stability_from_labels(
        full, _with_progress(fits, n_resamples), rows, noise=noise, drop=drop
    )
