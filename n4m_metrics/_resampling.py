"""Drawing subsamples of the rows, and fitting an estimator to each."""

import copy
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np

from ._native import Array
from ._read.libraries import is_sparse

Data: TypeAlias = Any
"""Whatever the user's estimator takes."""
Seed = int | np.random.Generator | np.random.SeedSequence | None


class Clusterer(Protocol):
    def fit_predict(self, X: Data, /) -> object: ...


Estimator = Clusterer | Callable[[Data], object]


@dataclass(frozen=True)
class Subsamples:
    """The row numbers of each. They are drawn anew in each pass, so never all in memory."""

    groups: Array
    fraction: float
    seeds: Array

    def __iter__(self) -> Iterator[Array]:
        present = np.unique(self.groups)
        size = max(round(self.fraction * len(present)), 1)
        for seed in self.seeds:
            chosen = np.random.default_rng(seed).choice(present, size, replace=False)
            yield np.flatnonzero(np.isin(self.groups, chosen))


def row_count(X: Data) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def _copy_rows(X: Data, rows: Array, is_square: bool) -> Data:
    """Always a copy, since some estimators overwrite their input."""
    if isinstance(X, (list, tuple)):
        return copy.deepcopy([[X[i][j] for j in rows] if is_square else X[i] for i in rows])
    if hasattr(X, "iloc"):
        return X.iloc[rows, rows].copy() if is_square else X.iloc[rows].copy()  # or it is a view
    part = (X.tocsr() if is_sparse(X) else X)[rows]
    return part[:, rows] if is_square else part


def fit(estimator: Estimator, X: Data, rows: Array) -> object:
    own = copy.deepcopy(estimator)
    is_square = any(
        str(getattr(own, name, "")).startswith("precomputed") for name in ("metric", "affinity")
    )
    part = _copy_rows(X, rows, is_square)
    return own.fit_predict(part) if hasattr(own, "fit_predict") else own(part)


def fit_all(
    estimator: Estimator, X: Data, subsamples: Subsamples, n_jobs: int | None
) -> Iterable[object]:
    """The labels of each subsample, in order."""
    if n_jobs in (None, 1):
        fits: Iterable[object] = (fit(estimator, X, rows) for rows in subsamples)
    else:
        from joblib import Parallel, delayed

        tasks = (delayed(fit)(estimator, X, rows) for rows in subsamples)
        fits = Parallel(n_jobs, return_as="generator")(tasks)
    return _with_progress(fits, len(subsamples.seeds))


def _with_progress(steps: Iterable[object], total: int) -> Iterable[object]:
    if not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        return steps
    try:
        from tqdm.auto import tqdm
    except ImportError:
        return steps
    shown: Iterable[object] = tqdm(steps, total=total, desc="resamples", delay=2, leave=False)
    return shown
