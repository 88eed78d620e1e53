"""The scores of many groups, runs or thresholds, a row for each."""

import copy
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._present import score_plot
from ._present.figures import caption
from ._present.score_text import Grid, Values

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Direction = Literal[1, -1, 0]
Style = Literal["points", "lines", "steps"]


# A column is an array, or a list of labels. `Any` lets a typed caller use it as the one it is.
class ScoreTable(dict[str, Any]):
    """A dict of columns, with a row for each group, run or threshold.

    Numbers are NumPy arrays. ``pandas.DataFrame(table)`` and ``polars.DataFrame(table)`` take it as
    it is, and it prints as a table in a terminal and a notebook.

    Parameters
    ----------
    columns
        Of one length. Those named as in `n4m_metrics.MEASURES` are scores.
    index
        The columns that say what a row is about; by default the first.
    directions
        Further columns that are scores: 1 where higher is better, -1 where lower is, else 0.
    style : {"points", "lines", "steps"}
        How `plot` draws the rows: apart, joined along a numeric index, or each holding until
        the next.

    Examples
    --------
    >>> table = ScoreTable({"run": ["a", "b"], "purity": np.array([0.5, 0.75])})
    >>> table
    run  purity
    a    0.5000
    b    0.7500
    >>> table["purity"]
    array([0.5 , 0.75])
    """

    def __init__(
        self,
        columns: Mapping[str, Values],
        *,
        index: Sequence[str] | None = None,
        directions: Mapping[str, Direction] | None = None,
        style: Style = "points",
    ) -> None:
        super().__init__(columns)
        if len(set(map(len, self.values()))) > 1:
            lengths = {name: len(values) for name, values in self.items()}
            raise ValueError(f"columns must have one length, not {lengths}")
        self._index = tuple(self)[:1] if index is None else tuple(index)
        self._directions = dict(directions or {})
        self._style = style

    def __missing__(self, name: str) -> list[tuple[object, ...]]:
        """Where several columns make the groups, ``table["group"]`` still names each row's."""
        if name == "group" and len(self._index) > 1:
            return list(zip(*(map(_plain, self[part]) for part in self._index), strict=True))
        raise KeyError(f"no column is named {name!r}; there are {', '.join(map(str, self))}")

    def copy(self) -> Self:
        """A new table that shares these columns.

        Returns
        -------
        ScoreTable

        Examples
        --------
        >>> ScoreTable({"run": ["a"], "purity": [0.5]}).copy().mean()
        {'purity': 0.5}
        """
        return copy.copy(self)

    def _score_directions(self) -> dict[str, int]:
        known = {**_native.DIRECTIONS, **self._directions}
        return {name: known[name] for name in self if name in known and name not in self._index}

    def _scores(self, names: str | Iterable[str] | None) -> dict[str, NDArray[np.float64]]:
        """The score columns that are named, or all."""
        present = self._score_directions()
        wanted = [names] if isinstance(names, str) else list(present if names is None else names)
        for name in wanted:
            if name not in present:
                raise ValueError(f"this table has no score {name!r}; it has {', '.join(present)}")
        if not wanted:
            raise ValueError("there is no score to use: name at least one")
        return {name: np.asarray(self[name], np.float64) for name in wanted}

    def mean(self, *, skip_undefined: bool = False) -> dict[str, float]:
        """The mean of each score, in which every row counts alike.

        Parameters
        ----------
        skip_undefined
            Leave out the rows where a score is NaN. Otherwise one such row makes its mean NaN.

        Returns
        -------
        dict
            From each score's name to its mean.

        Examples
        --------
        >>> table = ScoreTable({"group": [1, 2, 3], "pair_f1": [0.5, 1.0, np.nan]})
        >>> table.mean(), table.mean(skip_undefined=True)
        ({'pair_f1': nan}, {'pair_f1': 0.75})
        """
        means = {}
        for name, values in self._scores(None).items():
            counted = values[~np.isnan(values)] if skip_undefined else values
            means[name] = float(counted.mean()) if len(counted) else math.nan
        return means

    def _best_row(self, name: str, values: NDArray[np.float64]) -> int | None:
        direction = self._score_directions()[name]
        if direction == 0 or np.isnan(values).all():
            return None
        return int(np.nanargmax(direction * values))

    def best(self, measure: str | None = None) -> dict[str, Any]:
        """The row with the best score: the highest, or for a distance the lowest.

        Of equal rows it is the first. A row whose score is NaN is never the best.

        Parameters
        ----------
        measure
            A score in the table; by default the first.

        Returns
        -------
        dict
            From each column's name to its value in that row.

        Raises
        ------
        ValueError
            If the score is undefined in every row, or is neither good nor bad, as an entropy is.

        Examples
        --------
        >>> table = ScoreTable({"run": ["a", "b"], "variation_of_information": [0.9, 0.2]})
        >>> table.best("variation_of_information")
        {'run': 'b', 'variation_of_information': 0.2}
        """
        name, values = next(iter(self._scores(measure).items()))
        if self._score_directions()[name] == 0:
            raise ValueError(f"{name} is better neither high nor low; choose by another measure")
        row = self._best_row(name, values)
        if row is None:
            raise ValueError(f"there is no best row: {name} is defined in none of {len(values):,}")
        return {column: _plain(cells[row]) for column, cells in self.items()}

    def plot(
        self, measures: str | Iterable[str] | None = None, *, ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the scores, with a star on the best row of each.

        Thresholds, heights and runs named by numbers give curves. Other rows give a dot each, or
        beyond 45 rows each score in rising order. It needs matplotlib, the extra ``[plot]``.

        Parameters
        ----------
        measures
            One or several of the table's scores; by default all.
        ax
            Where to draw; by default in a new figure.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> ScoreTable({"run": ["a", "b"], "purity": [0.5, 0.75]}).plot().get_ylabel()
        'purity'
        """
        series = [
            score_plot.Series(name, values, self._best_row(name, values))
            for name, values in self._scores(measures).items()
        ]
        if not len(series[0].values):
            raise ValueError("there is nothing to plot: the table has no rows")
        picture = score_plot.Picture(series, ", ".join(map(str, self._index)), self._row_name)
        if self._style == "points":
            return score_plot.draw_rows(picture, ax)
        x = np.asarray(self[self._index[0]], np.float64)
        return score_plot.draw_curves(picture, x, self._style == "steps", ax)

    def _row_name(self, row: int) -> str:
        parts = (_plain(self[name][row]) for name in self._index)
        return ", ".join(f"{part:g}" if type(part) is float else caption(part) for part in parts)

    def _grid(self) -> Grid:
        return Grid(self, self._index, self._score_directions())

    def __repr__(self) -> str:
        return self._grid().as_text()

    def _repr_html_(self) -> str:
        return self._grid().as_html()


def _plain(value: object) -> object:
    """NumPy's numbers and strings as Python's. Its dates stay, since `item` can give an integer."""
    return value.item() if isinstance(value, np.generic) and value.dtype.kind not in "mM" else value
