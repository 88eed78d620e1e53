"""Two labelings, counted once and then scored and explained on demand."""

import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Self, overload

import numpy as np

from . import _columns, _native, _options, _relabel, _report, _state, plot
from ._counts import Counts
from ._labels.containers import Column, read_column
from ._labels.pairing import Rows, read_rows
from ._labels.policy import LABELS
from ._labels.roles import NO_ROLES, SIDES, Roles, parse_roles, side_number
from ._labels.tables import read_table
from ._labels.vocabulary import to_list
from ._native import Array
from ._sources import counter_for

Average = Literal["geometric", "arithmetic", "min", "max"]
Align = Literal["index", "position"] | None
Missing = str | Mapping[str, str]
Method = Literal["one-to-one", "majority"]
Side = Literal["reference", "predicted"]


class Comparison:
    """The contingency table of two labelings, under their own labels.

    `compare` and `compare_table` make one; ``Comparison()`` is empty. Comparisons add with ``+``,
    ``+=`` and `sum`, as if their items had been counted together. They can be pickled, and shared
    between threads.

    Examples
    --------
    >>> c = compare(list("AAABBB"), [1, 1, 2, 2, 2, 3])
    >>> c["purity"], c.matching()
    (0.8333333333333334, {1: 'A', 2: 'B'})
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._counts = Counts(_native.Table())
        self._roles: Roles | None = None  # the empty comparison takes on any

    @classmethod
    def _of(cls, counts: Counts, roles: Roles | None) -> Self:
        comparison = cls.__new__(cls)
        comparison._lock, comparison._counts, comparison._roles = threading.RLock(), counts, roles
        return comparison

    def _ready(self, *options: Any, in_order: bool = False) -> _native.Config:
        """Prepare the table for reading, and return the config. Hold the lock."""
        self._counts.table.freeze()
        if in_order:
            self._counts.sort_labels()
        return _options.config((self._roles or NO_ROLES).keys(self._counts.vocabularies), *options)

    def _summary(self, *names: str) -> dict[str, int]:
        with self._lock:
            return self._counts.table.summary(self._ready(), names)

    @property
    def n(self) -> int:
        """The number of items scored."""
        return self._summary("n")["n"]

    @property
    def n_dropped(self) -> int:
        """The number of items left out by `drop` or ``missing="drop"``."""
        return self._summary("n_dropped")["n_dropped"]

    @property
    def n_noise(self) -> int:
        """The number of scored items that are noise on either side."""
        return self._summary("n_noise")["n_noise"]

    def __getitem__(self, name: str) -> float:
        """One measure, with the default options."""
        return self.scores([name])[name]

    __iter__ = None  # indexing is by name, so iterating would mislead

    def scores(
        self,
        names: str | Iterable[str] | None = None,
        *,
        average: Average = "geometric",
        base: float | None = None,
        beta: float = 1.0,
    ) -> dict[str, float]:
        """Compute several measures, and their shared parts once.

        Parameters
        ----------
        names
            Any of `n4m_metrics.MEASURES`; by default all.
        average
            The mean of the two entropies that divides NMI and AMI. scikit-learn's default is
            ``"arithmetic"``.
        base
            Of the logarithms: by default e, for nats; 2 gives bits.
        beta
            The weight of completeness in ``v_measure``.

        Examples
        --------
        >>> compare([0, 0, 1, 1], [0, 0, 1, 2]).scores(["vi_split", "vi_merge"], base=2)
        {'vi_split': 0.5, 'vi_merge': 0.0}
        """
        if names is None:
            names = _native.MEASURES
        wanted = (
            (names,) if isinstance(names, str) or not isinstance(names, Iterable) else (*names,)
        )
        with self._lock:
            return self._counts.table.scores(self._ready(average, base, beta, wanted), wanted)

    def interval(
        self, name: str = "adjusted_rand_index", level: float = 0.95
    ) -> tuple[float, float]:
        """A jackknife confidence interval for a pair-counting measure.

        It treats the items as a random sample and holds both clusterings fixed, so it does not
        cover the variation between runs of an algorithm; `cluster_stability` does.

        Raises
        ------
        ValueError
            For another measure, and where the interval would not hold its level.

        Examples
        --------
        >>> low, high = compare_table([[90, 10], [15, 85]]).interval("adjusted_rand_index")
        >>> round(low, 2), round(high, 2)
        (0.42, 0.7)
        """
        with self._lock:
            found = self._counts.table.interval(
                self._ready(), name, _options.number("level", level)
            )
        return found["low"], found["high"]

    def _matched(self, method: Method) -> tuple[Array, Array]:
        """The predicted labels that have a partner, and those partners."""
        if method not in ("one-to-one", "majority"):
            raise ValueError(f'method must be "one-to-one" or "majority", not {method!r}')
        with self._lock:
            config, counts = self._ready(in_order=True), self._counts
            reference, predicted, _ = counts.table.matching(config, method == "majority")
            return counts.decode(1, predicted), counts.decode(0, reference)

    def matching(self, method: Method = "one-to-one") -> dict[Any, Any]:
        """Map predicted labels to reference labels.

        ``"one-to-one"`` is the matching behind `clustering_accuracy`, and ``"majority"`` the
        many-to-one behind `purity`. Noise, and clusters left without a partner, are not in it.

        Examples
        --------
        >>> compare(list("AAABBB"), [1, 1, 2, 2, 2, 3]).matching("majority")
        {1: 'A', 2: 'B', 3: 'B'}
        """
        predicted, reference = self._matched(method)
        return dict(zip(to_list(predicted), to_list(reference), strict=True))

    def relabel(
        self, predicted: Any, *, method: Method = "one-to-one", unmatched: Any = ...
    ) -> Any:
        """Put these or new predictions under their matched reference labels.

        Parameters
        ----------
        unmatched
            The value for noise, unmatched clusters and unseen labels. It must not be a reference
            label. The default is None, or for numbers the first of -1, -2, ... that is free.

        Returns
        -------
        An array of the same shape; or a dict by item, for a dict or sets of items.

        Examples
        --------
        >>> compare([7, 7, 7, 9, 9, 9], [1, 1, 2, 2, 2, 3]).relabel([3, 2, 1])
        array([-1,  9,  7])
        """
        column = Column(*read_column(predicted, "predicted", LABELS))
        with self._lock:
            (self._roles or NO_ROLES).check_missing(1, "predicted", *column[:2], LABELS)
            matched = self._matched(method)
            reference = self._counts.decode(0, _columns.distinct(self._counts.table.cells()[0]))
        return _relabel.relabel(column, *matched, _relabel.choose_unmatched(unmatched, reference))

    def _cells(self) -> list[Array]:
        """The keys and counts of the cells that are not dropped. Hold the lock."""
        self._ready(in_order=True)
        _, dropped = (self._roles or NO_ROLES).keys(self._counts.vocabularies)
        cells = self._counts.table.cells()
        is_kept = ~(np.isin(cells[0], dropped[0]) | np.isin(cells[1], dropped[1]))
        return [column[is_kept] for column in cells]

    @overload
    def table(self, *, dense: Literal[False] = False) -> dict[str, Any]: ...
    @overload
    def table(self, *, dense: Literal[True]) -> Array: ...
    def table(self, *, dense: bool = False) -> dict[str, Any] | Array:
        """The nonzero cells as the columns ``reference``, ``predicted`` and ``count``.

        They go straight into a pandas or Polars DataFrame. Dropped items are left out, and noise
        stands under its label. With `dense`, an array of up to 10^8 cells, whose rows and columns
        follow `labels`.

        Examples
        --------
        >>> compare(list("AAB"), [1, 1, 2]).table()
        {'reference': ['A', 'B'], 'predicted': array([1, 2]), 'count': array([2, 1])}
        """
        with self._lock:
            cells = self._cells()
            return (
                _columns.dense_table(cells) if dense else _columns.cell_columns(self._counts, cells)
            )

    def labels(self, side: Side = "reference") -> list[Any]:
        """The labels that one side has in `table`, sorted."""
        number = side_number(side)
        with self._lock:
            keys = _columns.distinct(self._cells()[number])
            return to_list(self._counts.decode(number, keys))

    def _figures(self, side: int, base: float | None = None) -> dict[str, Array]:
        config = self._ready("geometric", base, in_order=True)
        return self._counts.table.clusters(config, side)

    def clusters(self, side: Side = "reference", *, base: float | None = None) -> dict[str, Any]:
        """A row for each cluster of one side, as columns for a pandas or Polars DataFrame.

        Returns
        -------
        label, size
            The size counts all its items, also those dropped or noise on the other side.
        matched
            Its partner in the one-to-one `matching`, or None.
        best, overlap
            The partner that shares most items with it (or None), and how many.
        precision, recall, f1, jaccard
            Against `best`, from the full sizes, so that `jaccard` is a true IoU.
        parts, wrong_pairs
            How many clusters of the other side its items lie in, and how many of its pairs of
            items those separate. For predicted clusters, the largest are the worst merges.
        vi_split or vi_merge
            Its term of that measure, in `base`.

        Examples
        --------
        >>> compare(list("AAABBB"), [1, 1, 2, 2, 2, 3]).clusters("predicted")["matched"]
        ['A', 'B', None]
        """
        number = side_number(side)
        with self._lock:
            figures = self._figures(number, base)
            matched = self._counts.table.matching(self._ready(), majority=False)
            return _columns.cluster_columns(self._counts, number, figures, matched)

    def plot(self, ax: Any = None) -> Any:
        """Draw the table as a heat map with matched clusters on the diagonal; return the Axes.

        It needs matplotlib, the extra ``[plot]``.
        """
        with self._lock:
            cells = self._cells()
            matched = self._counts.table.matching(self._ready(), majority=False)
            return plot.heat_map(cells, matched, self._counts.decode, ax)

    def _snapshot(self) -> tuple[Counts, Roles | None]:
        with self._lock:
            return self._counts.copy(), self._roles

    def __iadd__(self, other: "Comparison") -> Self:
        if not isinstance(other, Comparison):
            return NotImplemented
        # One lock at a time, so a += b and b += a cannot deadlock.
        counts, roles = other._snapshot()
        with self._lock:
            if self._roles is None:
                self._counts, self._roles = counts, roles
            elif roles is not None:
                joined = self._roles.joined(roles)
                self._counts.add(counts)
                self._roles = joined
        return self

    def __add__(self, other: "Comparison") -> "Comparison":
        return Comparison._of(*self._snapshot()).__iadd__(other)

    def __radd__(self, other: Literal[0]) -> "Comparison":
        """`sum` starts from 0."""
        return self + Comparison() if isinstance(other, int) and other == 0 else NotImplemented

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return _state.to_state(self._counts, self._roles)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._counts, self._roles = _state.from_state(state)
        self._lock = threading.RLock()

    def _described(self) -> tuple[str, _report.Lines]:
        def score(name: str) -> float:
            config = self._ready("geometric", None, 1.0, (name,))
            return self._counts.table.scores(config, [name])[name]

        with self._lock:
            summary = self._summary(*_report.SUMMARY)
            return _report.title(summary), _report.lines(summary, self._roles or NO_ROLES, score)

    def __repr__(self) -> str:
        return _report.as_text(*self._described())

    def _repr_html_(self) -> str:
        return _report.as_html(*self._described())


def compare(
    reference: Any,
    predicted: Any,
    *,
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> Comparison:
    """Count two labelings of the same items once, for any number of scores.

    Parameters
    ----------
    reference, predicted
        A label for each item: arrays, images, tensors, lists, columns of a frame, dicts of
        ``item: label`` or sets of items; in memory, on a GPU, or in Dask, Zarr or HDF5.
    weights
        Whole numbers, 0 or more: as if each row were repeated.
    noise
        A label that means "in no cluster". Each such item counts as a cluster of its own.
    drop
        A label whose rows are left out.
    missing : {"error", "drop", "noise"}
        What None, NaN, NA, null and masked entries are.
    align : {None, "index", "position"}
        How to pair pandas arguments whose indexes differ.

    Notes
    -----
    `noise`, `drop` and `missing` apply to both sides, or take a dict such as ``{"predicted": -1}``.
    Without them every label is ordinary, -1 too.

    Examples
    --------
    >>> c = compare([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, -1, -1], noise=-1)
    >>> round(c["adjusted_rand_index"], 4)
    0.7619
    """
    roles = parse_roles(noise, drop, missing)
    if counter := counter_for(reference, predicted, weights):
        return from_counter(counter, reference, predicted, weights, roles, align)
    return from_rows(read_rows((reference, predicted), SIDES, weights, align, LABELS), roles)


def from_counter(
    counter: Callable[..., Any],
    reference: Any,
    predicted: Any,
    weights: Any,
    roles: Roles,
    align: Align,
) -> Comparison:
    found = counter(compare, reference, predicted, weights, roles, align)
    return found if isinstance(found, Comparison) else _from_counts(found, roles)


def _from_counts(counts: Counts, roles: Roles) -> Comparison:
    roles.check_kinds([[vocabulary] for vocabulary in counts.vocabularies])
    return Comparison._of(counts, roles)


def from_rows(rows: Rows, roles: Roles) -> Comparison:
    keys, vocabularies, weights = rows
    roles.check(SIDES, keys, vocabularies, LABELS)
    table = _native.Table().update(keys[0], keys[1], weights)
    return Comparison._of(Counts(table, vocabularies), roles)


def compare_table(
    counts: Any, *, noise: Any = None, drop: Any = None, missing: Missing = "error"
) -> Comparison:
    """A `Comparison` from a table of counts, with the reference in rows.

    Parameters
    ----------
    counts
        Whole numbers, 0 or more: a 2-D array, a SciPy sparse table or a pandas crosstab. The
        labels are the crosstab's, or else the row and column numbers.
    noise, drop, missing
        As in `compare`.

    Examples
    --------
    >>> compare_table([[5, 1], [1, 0]])["clustering_accuracy"]
    0.7142857142857143
    """
    roles = parse_roles(noise, drop, missing)
    found = read_table(counts, "counts")
    return (
        from_rows(found, roles) if isinstance(found, tuple) else _from_counts(Counts(found), roles)
    )
