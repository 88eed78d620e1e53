"""A row of scores for each group of items, each sample of a batch, or each run."""

from collections.abc import Hashable, Sequence

import numpy as np

from ._count import locate
from ._count.samples import condensed, sample_rows, with_sample_numbers
from ._docstrings import documented
from ._native import Array
from ._options import USUAL_MEASURES, Average, Measures, Options
from ._present.columns import label_column
from ._read.batches import (
    STACKED,
    group_columns,
    is_stack,
    members_in_place,
    opened,
    paired_samples,
    refuse_unknown_shape,
    stack_names,
)
from ._read.items import Align
from ._read.labels import object_array
from ._read.policy import COUNTS
from ._read.roles import Missing, parse_roles
from ._read.rows import SIDES, Arguments, Paired, Rows, read_rows
from ._scoring_rows import Found, Scorer
from .score_table import ScoreTable, Style


@documented
def score_groups(
    reference: object,
    predicted: object,
    by: object,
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
    """Score each group of items, such as a donor or a block of records, as if it stood alone.

    Each row has the same bits as `compare` on that group, so a label may mean different things in
    different groups.

    Parameters
    ----------
    {labelings}
    by : labels or frame
        Each item's group, or a frame of several columns whose combinations are the groups. No
        item may lack one.
    {measures}
    {keywords}
    {options}
    {undefined}

    Returns
    -------
    ScoreTable
        The columns ``group``, ``n`` (items scored) and the measures, sorted by group. A frame of
        several columns gives those in place of ``group``.

    Examples
    --------
    >>> score_groups(list("AABBAABB"), [0, 0, 1, 1, 1, 1, 1, 0], by=list("xxxxyyyy"))
    group  n  adjusted_rand_index  normalized_mutual_info
    x      4               1.0000                  1.0000
    y      4               0.0000                  0.3456
    """
    roles = parse_roles(noise, drop, missing)
    scorer = Scorer.of(measures, roles, Options(average, base, beta), undefined)
    keys, names, columns = zip(*group_columns(by), strict=True)
    index = list(map(str, keys))
    for name in index:
        if [*index, "n", *scorer.measures].count(name) > 1:
            raise ValueError(f"the result would have two columns named {name!r}; rename that of by")
    values, names = (reference, predicted, *columns), (*SIDES, *names)
    rows = condensed(locate(Arguments(values, names, weights, align, followers=len(columns))))
    groups, found = scorer.groups(rows)
    labels = [label_column(column.vocabulary.decode(column.keys)) for column in groups]
    table = {**dict(zip(index, labels, strict=True)), "n": found["n"], **scorer.scores(found)}
    return ScoreTable(table, index=index)


@documented
def score_batch(
    reference: object,
    predicted: object,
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
    """Score each sample of a batch, such as an image or a video, as if it stood alone.

    `compare` would pool the samples, and take cluster 1 of one image for cluster 1 of the next.

    Parameters
    ----------
    reference, predicted : arrays, lists or dicts
        Arrays or tensors with the samples along the first axis; or a labeling for each sample, in
        lists or in dicts with the same keys. Weights come in the same form.
    {measures}
    {keywords}
    {options}
    {undefined}

    Returns
    -------
    ScoreTable
        The columns ``sample`` (its position or key), ``n`` (items scored) and the measures.

    Examples
    --------
    >>> reference = np.array([[0, 0, 1, 1], [0, 0, 1, 1]])
    >>> predicted = np.array([[0, 0, 1, 1], [1, 1, 0, 0]])
    >>> score_batch(reference, predicted, "adjusted_rand_index").mean()
    {'adjusted_rand_index': 1.0}
    """
    roles = parse_roles(noise, drop, missing)
    scorer = Scorer.of(measures, roles, Options(average, base, beta), undefined)
    if is_stack(reference) and is_stack(predicted) and (weights is None or is_stack(weights)):
        arguments = Arguments((reference, predicted), SIDES, weights, align, STACKED)
        found = _score_stack(scorer, arguments)
        names = stack_names(reference, len(found["n"]))
    else:
        samples = paired_samples(reference, predicted, weights, align)
        found = scorer.samples(list(map(sample_rows, samples.values())))
        names = _as_array(list(samples))
    return ScoreTable({"sample": label_column(names), "n": found["n"], **scorer.scores(found)})


def _score_stack(scorer: Scorer, arguments: Arguments) -> Found:
    for value, name, _ in zip(*arguments.everything(), strict=True):
        refuse_unknown_shape(value, name)
    located = locate(arguments)
    if isinstance(located, Paired) and 0 not in located.shape:
        return scorer.groups(condensed(with_sample_numbers(located)))[1]
    return scorer.stack(located if isinstance(located, Rows) else read_rows(arguments))


@documented
def score_runs(
    reference: object,
    runs: object,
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
    """Score several clusterings of the same items, such as a sweep of a parameter or of seeds.

    Parameters
    ----------
    reference : labels
        As in `compare`.
    runs : labelings
        A list or dict of labelings, a frame with one in each column, or an array with one at each
        place along its first axis.
    {measures}
    {keywords}
    {options}
    {undefined}

    Returns
    -------
    ScoreTable
        The columns ``run`` (its key, column name or position), ``n`` (items scored), ``clusters``
        (how many it has among those, without noise) and the measures, in the order of ``runs``.

    Examples
    --------
    >>> runs = {0.5: [0, 0, 0, 0, 1, 1], 1.0: [0, 0, 1, 1, 2, 2], 2.0: [0, 1, 2, 2, 3, 3]}
    >>> score_runs(list("AABBCC"), runs, "adjusted_rand_index").best()
    {'run': 1.0, 'n': 6, 'clusters': 3, 'adjusted_rand_index': 1.0}
    """
    roles = parse_roles(noise, drop, missing)
    scorer = Scorer.of(measures, roles, Options(average, base, beta), undefined)
    members = members_in_place(runs, "runs")
    reference, weights = opened(reference, "reference"), opened(weights, "weights", COUNTS)
    found = scorer.samples(
        [
            sample_rows(
                Arguments((reference, run.labeling), ("reference", run.name), weights, align)
            )
            for run in members
        ]
    )
    names = _as_array([run.key for run in members])
    counted = {"run": label_column(names), "n": found["n"], "clusters": found["predicted_clusters"]}
    style: Style = "lines" if _is_sweep(names) else "points"
    return ScoreTable(counted | scorer.scores(found), style=style)


def _as_array(keys: Sequence[Hashable]) -> Array:
    """Numbers get a numeric type where that rounds none."""
    labels = object_array(keys)
    are_numbers = all(isinstance(key, int | float | np.integer | np.floating) for key in keys)
    return np.array(keys) if are_numbers and (abs(labels) <= 2**53).all() else labels


def _is_sweep(names: Array) -> bool:
    """Whether the runs' names are a parameter's values in order, rather than positions or seeds."""
    if names.dtype.kind not in "iuf" or np.array_equal(names, np.arange(len(names))):
        return False
    steps = np.diff(names.astype(np.float64))
    return bool((steps > 0).all() or (steps < 0).all())
