"""Two labelings, counted once and then scored and explained on demand."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, Self, overload

import numpy as np

from . import _native, _relabel, _storage
from ._count import count, locate
from ._count.counts import Counts
from ._count.snapshot import Snapshot, View, update
from ._docstrings import documented
from ._native import Array, estimates
from ._options import DEFAULTS, Average, Options, follow_label_order, measure_names, number
from ._present import columns, report
from ._present.columns import Columns
from ._present.heat_map import heat_map
from ._read.items import Align
from ._read.labels import Label, to_list
from ._read.roles import NO_ROLES, Missing, Roles, Side, parse_roles, side_number
from ._read.rows import SIDES, Arguments, Rows
from ._read.tables import read_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Method = Literal["one-to-one", "majority"]

_EMPTY = Snapshot(Counts(_native.Table()), None)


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
        self._snapshot = _EMPTY

    @classmethod
    def _of(cls, snapshot: Snapshot) -> Self:
        comparison = cls.__new__(cls)
        comparison._snapshot = snapshot
        return comparison

    def _summary(self, *names: str) -> dict[str, int]:
        counts, keys = self._snapshot.view()
        return counts.table.summary(DEFAULTS.config(keys), names)

    @property
    def n(self) -> int:
        """The number of items scored."""
        return self._summary("n")["n"]

    @property
    def n_dropped(self) -> int:
        """The number of items left out by ``drop`` or ``missing="drop"``."""
        return self._summary("n_dropped")["n_dropped"]

    @property
    def n_noise(self) -> int:
        """The number of scored items that are noise on either side."""
        return self._summary("n_noise")["n_noise"]

    def __getitem__(self, name: str) -> float:
        """One measure, with the default options."""
        return self.scores([name])[name]

    __iter__ = None  # indexing is by name, so iterating would mislead

    @documented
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
        names : str or list of str, optional
            Any of `MEASURES`; by default all.
        {options}

        Returns
        -------
        dict
            Each score under its name, in the order asked for.

        Examples
        --------
        >>> compare([0, 0, 1, 1], [0, 0, 1, 2]).scores(["vi_split", "vi_merge"], base=2)
        {'vi_split': 0.5, 'vi_merge': 0.0}
        """
        wanted = _native.MEASURES if names is None else measure_names(names)
        counts, keys = self._snapshot.view(follow_label_order(wanted))
        return counts.table.scores(Options(average, base, beta).config(keys, wanted), wanted)

    def interval(
        self, name: str = "adjusted_rand_index", level: float = 0.95
    ) -> tuple[float, float]:
        """A jackknife confidence interval for a pair-counting measure.

        It treats the items as a random sample and holds both clusterings fixed, so it does not
        cover the variation between runs of an algorithm; `cluster_stability` does. If whole
        clusters were sampled, use `estimate`.

        Parameters
        ----------
        name : str
            One of the pair-counting measures.
        level : float
            How often such an interval should hold the true score.

        Returns
        -------
        tuple of float
            The low end and the high end.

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
        counts, keys = self._snapshot.view()
        found = counts.table.interval(DEFAULTS.config(keys), name, number("level", level))
        return found["low"], found["high"]

    def estimate(
        self, measure: str, *, sampling: Literal["size", "uniform"], level: float = 0.95
    ) -> tuple[float, float, float]:
        """Estimate the score of the whole prediction from a sample of whole reference clusters.

        The reference must know its clusters completely, and drop all other items. The prediction
        must hold every item, since the unlabelled ones show the false merges.

        Parameters
        ----------
        measure : str
            ``pair_precision``, ``pair_recall``, ``pair_f1``, ``bcubed_precision``,
            ``bcubed_recall`` or ``bcubed_f1``.
        sampling : {"size", "uniform"}
            How the clusters were drawn: each through a random item, or all with the same chance.
        level : float
            How often such an interval should hold the true score.

        Returns
        -------
        tuple of float
            The estimate, and the low and high ends of its confidence interval.

        Warns
        -----
        RuntimeWarning
            Where the interval would not hold its level. It says why, and both ends are NaN.

        Examples
        --------
        >>> truth = [i // 3 if i < 300 else None for i in range(3000)]
        >>> guess = [i // 3 if i % 7 else i // 3 + 500 for i in range(3000)]
        >>> c = compare(truth, guess, missing="drop")
        >>> c["pair_precision"]
        1.0
        >>> [round(x, 2) for x in c.estimate("pair_precision", sampling="uniform")]
        [0.79, 0.73, 0.84]
        """
        counts, keys = self._snapshot.view()
        config = DEFAULTS.config(keys)
        return estimates.estimate(counts.table, config, measure, sampling, number("level", level))

    def matching(self, method: Method = "one-to-one") -> dict[Any, Any]:
        """Map predicted labels to reference labels.

        Parameters
        ----------
        method : {"one-to-one", "majority"}
            The matching behind `clustering_accuracy`, or the many-to-one behind `purity`.

        Returns
        -------
        dict
            In order of predicted label. Noise, and clusters left without a partner, are not in it.

        Examples
        --------
        >>> compare(list("AAABBB"), [1, 1, 2, 2, 2, 3]).matching("majority")
        {1: 'A', 2: 'B', 3: 'B'}
        """
        matched = _matched(self._snapshot.view(in_order=True), method)
        return dict(zip(to_list(matched.predicted), to_list(matched.reference), strict=True))

    def relabel(
        self, predicted: object, *, method: Method = "one-to-one", unmatched: Label = ...
    ) -> Any:
        """Put these or new predictions under their matched reference labels.

        Parameters
        ----------
        predicted : labels
            In any form that `compare` takes.
        method : {"one-to-one", "majority"}
            As in `matching`.
        unmatched : label, optional
            The value for noise, unmatched clusters and unseen labels. It may be a reference label
            only if that is dropped. The default is None, or for numbers the first of -1, -2, ...
            that is free.

        Returns
        -------
        labels
            A Series for a Series, an xarray for an xarray, a tensor for a tensor if the labels are
            numbers, and a dict by item for a dict or clusters of members. Otherwise an array.

        Examples
        --------
        >>> compare([7, 7, 7, 9, 9, 9], [1, 1, 2, 2, 2, 3]).relabel([3, 2, 1])
        array([-1,  9,  7])
        """
        snapshot = self._snapshot
        view, roles = snapshot.view(in_order=True), snapshot.roles or NO_ROLES
        matched = _matched(view, method)
        reference = view.counts.decode(0, view.counts.keys(0))
        unmatched = _relabel.choose_unmatched(unmatched, reference, roles.drop[0])
        column = _relabel.read_predictions(predicted, roles)
        labels = _relabel.relabel(column, matched, unmatched)
        return _relabel.in_container_of(predicted, column, labels)

    @overload
    def table(self, *, dense: Literal[False] = False) -> Columns: ...
    @overload
    def table(self, *, dense: Literal[True]) -> Array: ...
    def table(self, *, dense: bool = False) -> Columns | Array:
        """The contingency table. Dropped items are left out, and noise stands under its label.

        Parameters
        ----------
        dense : bool
            Whether to give an array, of up to 10^8 cells, whose rows and columns follow `labels`.

        Returns
        -------
        dict or numpy.ndarray
            The nonzero cells as the columns ``reference``, ``predicted`` and ``count``, which go
            straight into a pandas or Polars DataFrame; or the array.

        Examples
        --------
        >>> compare(list("AAB"), [1, 1, 2]).table()
        {'reference': ['A', 'B'], 'predicted': array([1, 2]), 'count': array([2, 1])}
        """
        view = self._snapshot.view(in_order=True)
        cells = _kept_cells(view)
        return columns.dense_table(cells) if dense else columns.cell_columns(view.counts, cells)

    def labels(self, side: Side = "reference") -> list[Any]:
        """The labels that one side has in `table`.

        Parameters
        ----------
        side : {"reference", "predicted"}
            Whose labels to give.

        Returns
        -------
        list
            Sorted: numbers, text, dates and ordered categories each in their own order.

        Examples
        --------
        >>> compare(list("BAB"), [2, 10, 2]).labels("predicted")
        [2, 10]
        """
        which, view = side_number(side), self._snapshot.view(in_order=True)
        return to_list(view.counts.decode(which, columns.distinct(_kept_cells(view)[which])))

    @documented
    def clusters(self, side: Side = "reference", *, base: float | None = None) -> Columns:
        """A row for each cluster of one side, as columns for a pandas or Polars DataFrame.

        Parameters
        ----------
        side : {"reference", "predicted"}
            Whose clusters to describe.
        {base}

        Returns
        -------
        dict
            ``label``, ``size``
                The size counts all its items, also those dropped or noise on the other side.
            ``matched``
                Its partner in the one-to-one `matching`, or None.
            ``best``, ``overlap``
                The partner that shares most items with it (or None), and how many.
            ``precision``, ``recall``, ``f1``, ``jaccard``
                Against ``best``, from the full sizes.
            ``matched_overlap``, ``matched_recall``, ``matched_iou``
                Against ``matched``, from the sizes without dropped items; 0 without a partner.
            ``max_iou``
                Its highest IoU with any cluster, from those sizes too.
            ``parts``, ``wrong_pairs``
                How many clusters of the other side its items lie in, and how many of its pairs of
                items those separate. For predicted clusters, the largest are the worst merges.
            ``vi_split`` or ``vi_merge``
                Its term of that measure.

        Examples
        --------
        >>> compare(list("AAABBB"), [1, 1, 2, 2, 2, 3]).clusters("predicted")["matched"]
        ['A', 'B', None]
        """
        which, (counts, keys) = side_number(side), self._snapshot.view(in_order=True)
        figures = counts.table.clusters(Options(base=base).config(keys), which)
        return columns.cluster_columns(counts, which, figures)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the table as a heat map with matched clusters on the diagonal.

        It needs matplotlib, the extra ``[plot]``.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default in a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            Those drawn on.

        Examples
        --------
        >>> compare(list("AAABBB"), [1, 1, 2, 2, 2, 3]).plot().get_ylabel()
        'reference'
        """
        view = self._snapshot.view(in_order=True)
        matched = view.counts.table.matching(DEFAULTS.config(view.keys), majority=False)
        return heat_map(_kept_cells(view), matched, view.counts.decode, ax)

    def __iadd__(self, other: "Comparison") -> Self:
        if not isinstance(other, Comparison):
            return NotImplemented
        added = other._snapshot
        update(self, "_snapshot", lambda snapshot: snapshot.plus(added))
        return self

    def __add__(self, other: "Comparison") -> "Comparison":
        return self.__copy__().__iadd__(other)

    def __radd__(self, other: Literal[0]) -> "Comparison":
        """`sum` starts from 0."""
        return self.__copy__() if isinstance(other, int) and other == 0 else NotImplemented

    def __copy__(self) -> Self:
        return self._of(self._snapshot)

    def __getstate__(self) -> _storage.State:
        return _storage.to_state(self._snapshot)

    def __setstate__(self, state: _storage.State) -> None:
        self._snapshot = _storage.from_state(state)

    def _described(self) -> tuple[str, report.Lines]:
        fixed = self.__copy__()  # another thread may add to this one meanwhile
        summary = fixed._summary(*report.SUMMARY)
        roles = fixed._snapshot.roles or NO_ROLES
        return report.title(summary), report.lines(summary, roles, fixed.scores)

    def __repr__(self) -> str:
        return report.as_text(*self._described())

    def _repr_html_(self) -> str:
        return report.as_html(*self._described())


def _matched(view: View, method: Method) -> _relabel.Matched:
    if method not in ("one-to-one", "majority"):
        raise ValueError(f'method must be "one-to-one" or "majority", not {method!r}')
    counts, keys = view
    reference, predicted, _ = counts.table.matching(DEFAULTS.config(keys), method == "majority")
    return _relabel.Matched(counts.decode(1, predicted), counts.decode(0, reference))


def _kept_cells(view: View) -> list[Array]:
    """The keys and counts of the cells that are not dropped."""
    cells, dropped = view.counts.table.cells(), view.keys.drop
    is_kept = ~(np.isin(cells[0], dropped[0]) | np.isin(cells[1], dropped[1]))
    return [column[is_kept] for column in cells]


def from_counts(counts: Counts, roles: Roles) -> Comparison:
    """Roles and missing labels are checked here, on the sum, wherever it was counted."""
    roles.check(counts)
    return Comparison._of(Snapshot(counts, roles))


@documented
def compare(
    reference: object,
    predicted: object,
    *,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> Comparison:
    """Count two labelings of the same items once, for any number of scores.

    Without ``noise`` and ``drop`` every label is ordinary, -1 too.

    Parameters
    ----------
    {labelings}
    {keywords}

    Returns
    -------
    Comparison
        The table, which gives any score, the matching and figures for each cluster.

    Examples
    --------
    >>> c = compare([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, -1, -1], noise=-1)
    >>> round(c["adjusted_rand_index"], 4)
    0.7619
    """
    roles = parse_roles(noise, drop, missing)
    arguments = Arguments((reference, predicted), SIDES, weights, align)
    return from_counts(count(locate(arguments)), roles)


@documented
def compare_table(
    counts: object, *, noise: object = None, drop: object = None, missing: Missing = "error"
) -> Comparison:
    """A `Comparison` from a table of counts, with the reference in rows.

    Parameters
    ----------
    counts : table
        Whole numbers, 0 or more: a 2-D array, a SciPy sparse table, a pandas crosstab, or the
        columns of `Comparison.table`. An array's labels are its row and column numbers.
    {roles}

    Returns
    -------
    Comparison
        As if its items had been counted by `compare`.

    Examples
    --------
    >>> compare_table([[5, 1], [1, 0]])["clustering_accuracy"]
    0.7142857142857143
    """
    roles = parse_roles(noise, drop, missing)
    found = read_table(counts, "counts")
    return from_counts(Counts.of(found) if isinstance(found, Rows) else Counts(found), roles)
