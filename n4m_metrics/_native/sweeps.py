"""Scores at every threshold of some links, or after every merge of a tree."""

from .calls import Result
from .configs import Config
from .library import Array, lib


def score_links(
    config: Config,
    reference: Array,
    weights: Array | None,
    links: tuple[Array, Array, Array],
    thresholds: Array | None,
) -> dict[str, Array]:
    """The links are the positions of their two ends, and their scores."""
    function = lib.n4m_preflight_score_links
    return Result(function, config, reference, weights, *links, thresholds).columns()


def score_tree(
    config: Config, reference: Array, weights: Array | None, linkage: Array
) -> dict[str, Array]:
    return Result(lib.n4m_preflight_score_tree, config, reference, weights, linkage).columns()
