"""The five most used scores, each in one call."""

import functools

from . import _native
from ._count import count, locate
from ._docstrings import documented
from ._options import Average, Options
from ._read.items import Align
from ._read.roles import NO_ROLES, Missing, Simple, parse_roles, parse_simple_roles, simple_keywords
from ._read.rows import SIDES, Arguments, Rows
from ._read.vocabulary import INT64

__all__ = [
    "adjusted_mutual_info",
    "adjusted_rand_index",
    "clustering_accuracy",
    "normalized_mutual_info",
    "purity",
]


@functools.lru_cache(maxsize=256)
def _config_for_integers(simple: Simple, average: Average) -> _native.Config:
    return Options(average).config(parse_simple_roles(simple).keys((INT64, INT64)))


def _score(
    measure: bytes,
    reference: object,
    predicted: object,
    weights: object,
    noise: object,
    drop: object,
    missing: Missing,
    align: Align,
    average: Average = "geometric",
) -> float:
    if weights is None and align is None:
        if (
            noise is drop is None
            and type(missing) is str
            and missing == "error"
            and average == "geometric"
        ):
            plain: _native.Config | None = _native.DEFAULT_CONFIG
        else:
            simple = simple_keywords(noise, drop, missing) if type(average) is str else None
            plain = _config_for_integers(simple, average) if simple else None
        # Two integer vectors of one length pass every check, with integers as roles too.
        if (
            plain
            and (score := _native.score_plain(measure, reference, predicted, plain)) is not None
        ):
            return score
    roles = parse_roles(noise, drop, missing)
    config = _native.DEFAULT_CONFIG if average == "geometric" else Options(average).config()
    located = locate(Arguments((reference, predicted), SIDES, weights, align))
    # Rows in memory go to C as they are, since most scores need no list of cells.
    counted = located.flat() if isinstance(located, Rows) else count(located)
    roles.check(counted)
    if roles is not NO_ROLES:
        config = Options(average).config(roles.keys(counted.vocabularies))
    if isinstance(counted, Rows):
        first, second = counted.columns
        return _native.score(config, measure, first.keys, second.keys, counted.weights)
    names = (measure.decode(),)
    config = Options(average).config(roles.keys(counted.vocabularies), names)
    return counted.table.scores(config, names)[names[0]]


@documented
def adjusted_rand_index(
    reference: object,
    predicted: object,
    *,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The share of pairs of items on which the labelings agree, corrected for chance.

    It is symmetric, and runs from -0.5 through 0 (chance) to 1 (identical). It is NaN for fewer
    than two items, and if both sides are one cluster or both are all singletons.

    Parameters
    ----------
    {labelings}
    {keywords}

    Returns
    -------
    float
        From -0.5 to 1, or NaN.

    References
    ----------
    Hubert and Arabie (1985), "Comparing partitions", Journal of Classification 2.

    Examples
    --------
    >>> adjusted_rand_index(list("AAABBB"), [1, 1, 2, 2, 2, 3]) == 2 / 17
    True
    """
    return _score(
        b"adjusted_rand_index", reference, predicted, weights, noise, drop, missing, align
    )


@documented
def normalized_mutual_info(
    reference: object,
    predicted: object,
    *,
    average: Average = "geometric",
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The mutual information divided by a mean of the two entropies.

    It is symmetric, and runs from 0 (independent) to 1 (identical); NaN if both sides are one
    cluster. The default ``average`` is geometric, where scikit-learn's is ``"arithmetic"``.

    Parameters
    ----------
    {labelings}
    {average}
    {keywords}

    Returns
    -------
    float
        From 0 to 1, or NaN.

    References
    ----------
    Strehl and Ghosh (2002), "Cluster ensembles", JMLR 3.

    Examples
    --------
    >>> round(normalized_mutual_info(list("AAABBB"), [1, 1, 2, 2, 2, 3]), 4)
    0.4477
    """
    return _score(
        b"normalized_mutual_info",
        reference,
        predicted,
        weights,
        noise,
        drop,
        missing,
        align,
        average,
    )


@documented
def adjusted_mutual_info(
    reference: object,
    predicted: object,
    *,
    average: Average = "geometric",
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """`normalized_mutual_info` less its expectation for random labelings with the same sizes.

    It is symmetric, 0 by chance and at most 1. If a side is one cluster or all singletons it is
    0, or NaN when the sides are identical. The default ``average`` is geometric, where
    scikit-learn's is ``"arithmetic"``.

    Parameters
    ----------
    {labelings}
    {average}
    {keywords}

    Returns
    -------
    float
        At most 1, or NaN.

    References
    ----------
    Vinh, Epps and Bailey (2010), "Information theoretic measures for clusterings comparison",
    JMLR 11.

    Examples
    --------
    >>> round(adjusted_mutual_info([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2]), 4)
    0.3105
    """
    return _score(
        b"adjusted_mutual_info", reference, predicted, weights, noise, drop, missing, align, average
    )


@documented
def clustering_accuracy(
    reference: object,
    predicted: object,
    *,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The share of items that the best one-to-one (Hungarian) matching of clusters gets right.

    It is symmetric, above 0 and at most 1. Surplus clusters stay unmatched and count as wrong;
    `purity` lets them share a partner.

    Parameters
    ----------
    {labelings}
    {keywords}

    Returns
    -------
    float
        Above 0 and at most 1; NaN for no items.

    References
    ----------
    Kuhn (1955), "The Hungarian method for the assignment problem", Naval Research Logistics
    Quarterly 2.

    Examples
    --------
    >>> clustering_accuracy(list("AAABBB"), [1, 1, 2, 2, 2, 3]) == 4 / 6
    True
    """
    return _score(
        b"clustering_accuracy", reference, predicted, weights, noise, drop, missing, align
    )


@documented
def purity(
    reference: object,
    predicted: object,
    *,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The share of items in the commonest reference cluster of their predicted cluster.

    It is not symmetric. It lies above 0 and at most 1, which a prediction of all singletons also
    reaches.

    Parameters
    ----------
    {labelings}
    {keywords}

    Returns
    -------
    float
        Above 0 and at most 1; NaN for no items.

    References
    ----------
    Manning, Raghavan and Schütze (2008), Introduction to Information Retrieval, section 16.3.

    Examples
    --------
    >>> purity(list("AAABBB"), [1, 1, 2, 2, 2, 3]) == 5 / 6
    True
    """
    return _score(b"purity", reference, predicted, weights, noise, drop, missing, align)
