"""Scores at every threshold of some scored links, and at every cut of a tree."""

from collections.abc import Mapping

import numpy as np

from ._docstrings import documented
from ._native import Array, Config, sweeps
from ._options import USUAL_MEASURES, Average, Measures, Options
from ._read.items import Align
from ._read.links import check_one_index, read_links
from ._read.reals import read_reals
from ._read.roles import NO_ROLES, Missing, Roles, parse_roles
from ._read.rows import Arguments, Rows, read_rows
from ._read.trees import read_tree
from ._read.vocabulary import INT64
from ._scoring_rows import Scorer
from .score_table import ScoreTable


@documented
def score_links(
    reference: object,
    left: object,
    right: object,
    score: object,
    measures: Measures = USUAL_MEASURES,
    *,
    thresholds: object = None,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
    average: Average = "geometric",
    base: float | None = None,
    beta: float = 1.0,
    undefined: float | None = None,
) -> ScoreTable:
    """Score the clusters that scored links make, at every threshold.

    At a threshold, the clusters are the connected components of the links that score at least
    that much. Repeated links and self-links do no harm.

    Parameters
    ----------
    reference
        The true cluster of every item, including those that no link names.
    left, right
        The two ends of each link. They name items if `reference` is a dict, clusters of members or
        a Series, and otherwise positions. For a ``MultiIndex``, pass frames with a column for each
        level.
    score
        A number for each link, higher for a likelier match. For distances, pass their negatives.
    measures
        One or several of the pair measures, the information measures except AMI, the B-cubed
        measures, ``purity``, ``inverse_purity`` and ``split_join_distance``.
    thresholds
        The thresholds to score, in any order. By default, each score at which the clusters change.
    {weights}
    noise, drop, missing
        As in `compare`, for the reference. Dropped items are not scored, but still connect others.
    align : {None, "index", "position"}
        With ``"position"``, links name positions even if `reference` has an index. It also says how
        a Series of weights pairs with the reference, as in `compare`.
    {options}
    {undefined}

    Returns
    -------
    ScoreTable
        The columns ``threshold``, which falls from row to row, ``clusters``, and the measures.

    Raises
    ------
    ValueError
        For a link to an unknown item, a NaN score, or a measure that is not listed above.

    Examples
    --------
    >>> truth = {"ann": 1, "anne": 1, "bob": 2, "rob": 2}
    >>> left, right = ["ann", "bob", "anne"], ["anne", "rob", "bob"]
    >>> table = score_links(truth, left, right, [0.9, 0.7, 0.2], measures="pair_f1")
    >>> table.best()
    {'threshold': 0.7, 'clusters': 2, 'pair_f1': 1.0}
    """
    roles = _reference_roles(noise, drop, missing)
    scorer = Scorer.of(measures, roles, Options(average, base, beta), undefined)
    rows = read_rows(Arguments([reference], ["reference"], weights, align))
    config = _config(scorer, rows, reference=0)
    links = read_links(rows.columns[0], left, right, score, align)
    chosen = None if thresholds is None else _falling(thresholds)

    # NumPy compares float32 scores with 0.9 in float32, so that a score of 0.9 reaches it.
    with np.errstate(over="ignore"):
        as_scores = None if chosen is None else chosen.astype(links.score.dtype).astype(np.float64)
    if links.score.dtype == np.float16:
        links = links._replace(score=links.score.astype(np.float32))
    counts = None if rows.weights is None else rows.weights.reshape(-1)
    found = sweeps.score_links(config, rows.columns[0].keys.reshape(-1), counts, links, as_scores)

    falling = found["threshold"] if chosen is None else chosen
    columns = {"threshold": falling, "clusters": found["clusters"], **scorer.scores(found)}
    return ScoreTable(columns, style="steps" if chosen is None else "lines")


@documented
def score_tree(
    reference: object,
    linkage: object,
    measures: Measures = USUAL_MEASURES,
    *,
    weights: object = None,
    noise: object = None,
    drop: object = None,
    missing: Missing = "error",
    align: Align = None,
    average: Average = "geometric",
    base: float | None = None,
    beta: float = 1.0,
    undefined: float | None = None,
) -> ScoreTable:
    """Score a hierarchical clustering after each of its merges.

    Parameters
    ----------
    reference
        The true cluster of every item, in the order of the rows that were clustered. A dict names
        them by their row numbers, or by the names of a graph's vertices.
    linkage
        A SciPy linkage matrix or its first two columns, a fitted scikit-learn
        ``AgglomerativeClustering``, or an igraph ``VertexDendrogram``.
    measures
        One or several of the pair measures, the information measures except AMI, the B-cubed
        measures, ``purity``, ``inverse_purity`` and ``split_join_distance``.
    {weights}
    noise, drop, missing
        As in `compare`, for the reference. Dropped items are not scored, but stay in the tree.
    align : {None, "index", "position"}
        With ``"index"``, the index of a Series holds the row numbers or the vertices' names.
    {options}
    {undefined}

    Returns
    -------
    ScoreTable
        The columns ``height``, ``clusters`` and the measures, with a row after each merge, in the
        order of the merges. The heights are NaN if the tree has none.

    Raises
    ------
    ValueError
        For a linkage that is not valid or has another number of items, or a measure that is not
        listed above.

    Examples
    --------
    >>> from scipy.cluster.hierarchy import linkage
    >>> tree = linkage([[0.0], [1.0], [5.0], [7.0]], "single")
    >>> score_tree(["a", "a", "b", "b"], tree, measures="pair_f1").best()
    {'height': 2.0, 'clusters': 2, 'pair_f1': 1.0}
    """
    roles = _reference_roles(noise, drop, missing)
    scorer = Scorer.of(measures, roles, Options(average, base, beta), undefined)
    tree = read_tree(linkage)
    if align is None:  # the usual advice, align="index", would also renumber the leaves
        check_one_index({"reference": reference, "weights": weights})
    rows = read_rows(Arguments([tree.leaves, reference], ["linkage", "reference"], weights, align))
    leaves, labels = rows.columns
    if leaves.vocabulary.has_missing:
        raise ValueError(f"reference has items that linkage lacks; leave them out{rows.advice}")
    config = _config(scorer, rows, reference=1)
    found = sweeps.score_tree(config, labels.keys, rows.weights, tree.merges)

    heights = np.full(len(tree.merges), np.nan) if tree.heights is None else tree.heights.copy()
    columns = {"height": heights, "clusters": found["clusters"], **scorer.scores(found)}
    # Only heights that never fall can stand for the rows along an axis.
    can_cut_by_height = tree.heights is not None and bool((heights[:-1] <= heights[1:]).all())
    index = ("height", "clusters") if can_cut_by_height else ("clusters",)
    return ScoreTable(columns, index=index, style="steps")


def _reference_roles(noise: object, drop: object, missing: object) -> Roles:
    """A label that is given for both sides applies to the reference alone."""
    roles = parse_roles(noise, drop, missing)
    if roles is NO_ROLES:
        return roles
    for name, given in (("noise", noise), ("drop", drop)):
        if isinstance(given, Mapping) and roles.labels(name)[1]:
            raise ValueError(
                f'{name} names a "predicted" label, but these clusters have no labels; pass only '
                "the reference's"
            )
    return roles._replace(noise=(roles.noise[0], ()), drop=(roles.drop[0], ()))


def _config(scorer: Scorer, rows: Rows, reference: int) -> Config:
    """`reference` is the number of its column in the rows."""
    scorer.roles.check(rows, by_side=([reference], []))
    keys = scorer.roles.keys([rows.columns[reference].vocabulary, INT64])
    return scorer.options.config(keys, scorer.measures)


def _falling(thresholds: object) -> Array:
    values = read_reals(thresholds, "thresholds")
    if values.ndim > 1:
        raise ValueError(f"thresholds has shape {values.shape}; pass a number or a list of them")
    if np.isnan(values).any():
        raise ValueError("thresholds holds NaN; pass only numbers")
    return -np.sort(-values.astype(np.float64), axis=None)
