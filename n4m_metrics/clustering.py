"""The five most used scores, each in one call."""

from typing import Any

from . import _native, _options
from ._labels.pairing import read_rows
from ._labels.policy import LABELS
from ._labels.roles import NO_ROLES, SIDES, parse_roles
from ._sources import counter_for
from .comparison import Align, Average, Missing, from_counter

__all__ = [
    "adjusted_mutual_info",
    "adjusted_rand_index",
    "clustering_accuracy",
    "normalized_mutual_info",
    "purity",
]


def _score(
    measure: bytes,
    reference: Any,
    predicted: Any,
    weights: Any,
    noise: Any,
    drop: Any,
    missing: Missing,
    align: Align,
    average: Average = "geometric",
) -> float:
    roles = parse_roles(noise, drop, missing)
    config = _native.DEFAULT_CONFIG if average == "geometric" else _options.config(average=average)
    if counter := counter_for(reference, predicted, weights):
        found = from_counter(counter, reference, predicted, weights, roles, align)
        return found.scores(measure.decode(), average=average)[measure.decode()]
    keys, vocabularies, counts = read_rows((reference, predicted), SIDES, weights, align, LABELS)
    if roles is not NO_ROLES or vocabularies[0].has_missing or vocabularies[1].has_missing:
        roles.check(SIDES, keys, vocabularies, LABELS)
        config = _options.config(roles.keys(vocabularies), average)
    return _native.score(config, measure, keys[0], keys[1], counts)


def adjusted_rand_index(
    reference: Any,
    predicted: Any,
    *,
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The share of pairs of items on which the labelings agree, corrected for chance.

    It is symmetric, and runs from -0.5 through 0 (chance) to 1 (identical). It is NaN for fewer
    than two items, and if both sides are one cluster or both are all singletons. The arguments
    are those of `compare`.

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


def normalized_mutual_info(
    reference: Any,
    predicted: Any,
    *,
    average: Average = "geometric",
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The mutual information divided by a mean of the two entropies.

    It is symmetric, and runs from 0 (independent) to 1 (identical); NaN if both sides are one
    cluster. The default `average` is geometric, where scikit-learn's is ``"arithmetic"``. The
    other arguments are those of `compare`.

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


def adjusted_mutual_info(
    reference: Any,
    predicted: Any,
    *,
    average: Average = "geometric",
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """`normalized_mutual_info` less its expectation for random labelings with the same sizes.

    It is symmetric, 0 by chance and at most 1. If a side is one cluster or all singletons it is
    0, or NaN when the sides are identical. The default `average` is geometric, where
    scikit-learn's is ``"arithmetic"``. The other arguments are those of `compare`.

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


def clustering_accuracy(
    reference: Any,
    predicted: Any,
    *,
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The share of items that the best one-to-one (Hungarian) matching of clusters gets right.

    It is symmetric, above 0 and at most 1. Surplus clusters stay unmatched and count as wrong;
    `purity` lets them share a partner. The arguments are those of `compare`.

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


def purity(
    reference: Any,
    predicted: Any,
    *,
    weights: Any = None,
    noise: Any = None,
    drop: Any = None,
    missing: Missing = "error",
    align: Align = None,
) -> float:
    """The share of items in the commonest reference cluster of their predicted cluster.

    It is not symmetric. It lies above 0 and at most 1, which a prediction of all singletons also
    reaches. The arguments are those of `compare`.

    References
    ----------
    Manning, Raghavan and Schütze (2008), Introduction to Information Retrieval, section 16.3.

    Examples
    --------
    >>> purity(list("AAABBB"), [1, 1, 2, 2, 2, 3]) == 5 / 6
    True
    """
    return _score(b"purity", reference, predicted, weights, noise, drop, missing, align)
