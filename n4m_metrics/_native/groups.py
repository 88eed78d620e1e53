"""The calls that give a row of scores for each group or sample.

Each returns the columns "n", "reference_clusters", "predicted_clusters" and the config's measures.
"""

from .calls import Result
from .configs import Config
from .library import Array, lib


def score_groups(
    config: Config, reference: Array, predicted: Array, groups: Array, weights: Array | None
) -> dict[str, Array]:
    """Also returns "group", the keys of the groups in rising order."""
    return Result(lib.n4m_preflight_groups, config, reference, predicted, groups, weights).columns()


def score_batch(
    config: Config, reference: Array, predicted: Array, weights: Array | None
) -> dict[str, Array]:
    """Each row of the matrices is a sample."""
    return Result(lib.n4m_preflight_batch, config, reference, predicted, weights).columns()


def score_samples(
    config: Config, references: list[Array], predictions: list[Array], weights: list[Array] | None
) -> dict[str, Array]:
    arguments = references, predictions, weights, len(references)
    return Result(lib.n4m_preflight_samples, config, *arguments).columns()
