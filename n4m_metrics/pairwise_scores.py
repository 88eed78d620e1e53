"""The score of every pair among many labelings."""

import numpy as np

from . import _native
from ._docstrings import documented
from ._native import Array
from ._options import Average, Options, follow_label_order, measure_names
from ._read.collections import members_of, share_keys
from ._read.column import Naming
from ._read.items import Align
from ._read.roles import Missing, parse_roles
from ._read.rows import Arguments, read_columns, read_rows


@documented
def pairwise(
    labelings: object,
    others: object = None,
    *,
    measure: str = "adjusted_rand_index",
    average: Average = "geometric",
    base: float | None = None,
    beta: float = 1.0,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> Array:
    """Score every pair of labelings. The keywords apply to each pair on its own.

    Parameters
    ----------
    labelings : collection of labels
        An (m, n) array, a sequence of labelings, a frame or dict with one per column, or a single
        labeling.
    others : collection of labels, optional
        A second collection or single labeling, to serve as the predictions.
    measure : str
        One of `MEASURES`.
    {options}
    {keywords}

    Returns
    -------
    numpy.ndarray
        A matrix whose entry [i, j] has labeling i as the reference.

    Examples
    --------
    >>> pairwise([0, 0, 1, 1], [[0, 0, 1, 1], [5, 5, 7, 7], [0, 1, 0, 1]]).tolist()
    [[1.0, 1.0, -0.5]]
    """
    roles, options = parse_roles(noise, drop, missing), Options(average, base, beta)
    measures = measure_names([measure])
    options.config()
    members = members_of(labelings, "labelings")
    count = len(members)
    members += [] if others is None else members_of(others, "others")
    by_side = range(count), range(0 if others is None else count, len(members))
    names, in_order = [member.name for member in members], follow_label_order(measures)
    arguments = Arguments([member.labeling for member in members], names, weights, align)

    def score(arguments: Arguments, by_side: tuple[range, range]) -> Array:
        rows = read_rows(arguments).flat()
        vectors, keys = share_keys(rows, roles, by_side, in_order)
        return _native.pairwise(
            options.config(keys), measure, vectors, len(by_side[0]), rows.weights
        )

    if "noise" in roles.missing:
        # Each pair has items of its own: one that neither labeling has must not count as noise.
        columns = read_columns(arguments)
        arguments = arguments.replaced(columns)
        namings = {axis.items.naming for c in columns for axis in c.axes if axis.items}
        if align == "index" or namings & {Naming.KEYS, Naming.NAMES}:
            scores = np.empty((count, len(by_side[1])))
            for i, j in np.ndindex(scores.shape):
                k = by_side[1][j]
                one_pair = arguments._replace(
                    values=(columns[i], columns[k]), names=(names[i], names[k])
                )
                scores[i, j] = score(one_pair, (range(1), range(1, 2))).item()
            return scores
    return score(arguments, by_side)
