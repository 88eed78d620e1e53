"""Whether one clustering is really closer to the reference than another."""

from typing import NamedTuple

from . import _native
from ._docstrings import documented
from ._options import DEFAULTS, number
from ._read.collections import share_keys
from ._read.items import Align
from ._read.roles import Missing, parse_roles
from ._read.rows import Arguments, read_rows


class Difference(NamedTuple):
    """A difference between two scores, and its paired confidence interval.

    Attributes
    ----------
    difference : float
        The first score minus the second.
    low, high : float
        The ends of the interval.

    Examples
    --------
    >>> found = Difference(0.02, 0.01, 0.03)
    >>> found.low > 0  # the first prediction is the better one
    True
    """

    difference: float
    low: float
    high: float


@documented
def difference(
    reference: object,
    predicted_a: object,
    predicted_b: object,
    measure: str = "adjusted_rand_index",
    level: float = 0.95,
    *,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> Difference:
    """The score of one prediction minus that of another, with a paired jackknife interval.

    The items are the same in both scores, so this is usually much narrower than the two
    intervals of `Comparison.interval` suggest, and it is refused in the same cases. An item that
    either prediction drops is left out of both.

    Parameters
    ----------
    reference, predicted_a, predicted_b : labels
        Three labelings of the same items, in any form that `compare` takes.
    measure : str
        One of the pair-counting measures.
    level : float
        How often such an interval should hold the true difference.
    {keywords}

    Returns
    -------
    Difference
        The score of ``predicted_a`` minus that of ``predicted_b``, and the interval's ends.

    Examples
    --------
    >>> found = difference([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 0], [0, 1, 1, 1, 0, 0],
    ...                    weights=[80, 15, 5, 80, 15, 5])
    >>> [round(value, 2) for value in found]
    [0.45, 0.32, 0.58]
    """
    roles, level = parse_roles(noise, drop, missing), number("level", level)
    names = ("reference", "predicted_a", "predicted_b")
    rows = read_rows(Arguments((reference, predicted_a, predicted_b), names, weights, align)).flat()
    vectors, keys = share_keys(rows, roles, ((0,), (1, 2)), in_order=False)
    found = _native.difference(DEFAULTS.config(keys), measure, level, vectors, rows.weights)
    return Difference(*found.values())
