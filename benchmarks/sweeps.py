"""Every threshold of some links and every cut of a tree, beside code written by hand."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
from labels import Array, rng, similar
from scipy.cluster.hierarchy import linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from timing import VERSUS, best_seconds, milliseconds, peak_megabytes, print_table, race, versus

import n4m_metrics as nm

ARI = "adjusted_rand_index"
THRESHOLDS = np.linspace(4, -3, 20)
Links = tuple[Array, Array, Array, Array]


def candidate_links(n: int) -> Links:
    """Entities of about four records, and 2n links, of which the true ones tend to score higher."""
    reference = similar(n, n // 4)[0]
    by_entity, first = np.argsort(reference), rng.integers(n - 3, size=2 * n)
    left, right = by_entity[first], by_entity[first + rng.integers(1, 4, 2 * n)]
    return reference, left, right, rng.normal(np.where(reference[left] == reference[right], 2, -2))


def chain(n: int) -> Links:
    """One cluster that takes the items one at a time."""
    order = rng.permutation(n)
    return similar(n, n // 4)[0], order[:-1], order[1:], -np.arange(n - 1.0)


def pairs_within(sizes: Array) -> float:
    return float(sizes @ (sizes - 1.0)) / 2


def ari_of(together: float, in_reference: float, in_predicted: float, n: int) -> float:
    chance = in_reference * in_predicted / (n * (n - 1) / 2)
    return (together - chance) / ((in_reference + in_predicted) / 2 - chance)


def links_by_hand(reference: Array, left: Array, right: Array, score: Array) -> list[float]:
    """Each threshold merges the clusters of the one before."""
    n, in_reference = len(reference), pairs_within(np.bincount(reference))
    count, labels, scores = n, np.arange(n), []
    for high, low in zip([np.inf, *THRESHOLDS], THRESHOLDS, strict=False):
        new = np.flatnonzero((score >= low) & (score < high))
        graph = coo_array(
            (np.ones(len(new)), (labels[left[new]], labels[right[new]])), (count,) * 2
        )
        count, merged = connected_components(graph, directed=False)
        labels = merged[labels]
        together = pairs_within(np.unique(reference * n + labels, return_counts=True)[1])
        scores.append(ari_of(together, in_reference, pairs_within(np.bincount(labels)), n))
    return scores


def tree_by_hand(reference: Array, tree: Array) -> list[float]:
    """Each merge adds the smaller count of classes to the larger."""
    n, in_reference = len(reference), pairs_within(np.bincount(reference))
    classes, sizes = [Counter([label]) for label in reference.tolist()], [1] * n
    together, in_predicted, scores = 0, 0, []
    for left, right in tree[:, :2].astype(int).tolist():
        smaller, larger = sorted((classes[left], classes[right]), key=len)
        for label, count in smaller.items():
            together += count * larger[label]
            larger[label] += count
        in_predicted += sizes[left] * sizes[right]
        classes.append(larger)
        sizes.append(sizes[left] + sizes[right])
        scores.append(ari_of(together, in_reference, in_predicted, n))
    return scores


def every_threshold(*links: Array) -> Array:
    """All are scored, and those that the peer scores are picked out."""
    table = nm.score_links(*links, ARI)
    rows = np.searchsorted(-table["threshold"], -THRESHOLDS, "right") - 1
    return np.asarray(table[ARI][rows])


def every_cut(reference: Array, tree: Array) -> Array:
    return np.asarray(nm.score_tree(reference, tree, ARI)[ARI])


def against_peers() -> Iterator[list[str]]:
    for n in (1000, 1_000_000):
        peers = {f"SciPy, {len(THRESHOLDS)} thresholds": links_by_hand}
        yield [f"links, {n:,} items", *versus(*race(every_threshold, peers, *candidate_links(n)))]
    for n in (200, 10_000):
        reference = similar(n, 20)[0]
        tree = linkage(rng.normal(0, 2, (20, 5))[reference] + rng.normal(size=(n, 5)), "ward")
        peers = {"a Python loop": tree_by_hand}
        yield [f"tree, {n:,} items", *versus(*race(every_cut, peers, reference, tree))]


def by_container(n: int = 500_000) -> Iterator[list[str]]:
    reference, left, right, score = candidate_links(n)
    numbers = rng.choice(2**40, n, replace=False)
    text = np.array([f"rec-{number:x}" for number in numbers.tolist()], object)
    by_text, in_dict = pd.Series(reference, text), dict(zip(text, reference.tolist(), strict=True))
    for name, inputs in {
        "positions": (reference, left, right),
        "integer ids, pandas": (pd.Series(reference, numbers), numbers[left], numbers[right]),
        "text ids, pandas": (by_text, pd.Series(text[left]), pd.Series(text[right])),
        "text ids, Polars links": (by_text, *(pl.Series(list(text[e])) for e in (left, right))),
        "text ids, a dict and lists": (in_dict, list(text[left]), list(text[right])),
    }.items():
        yield [name, milliseconds(best_seconds(partial(nm.score_links, *inputs, score, ARI), 2))]


def by_size() -> Iterator[list[str]]:
    for make in (candidate_links, chain):
        for n in (1_000_000, 10_000_000):
            links = make(n)
            calls = [partial(nm.score_links, *links, m) for m in (ARI, "v_measure", "bcubed_f1")]
            seconds = [milliseconds(best_seconds(call)) for call in calls]
            memory = f"{peak_megabytes(calls[0]):,.0f}"
            yield [make.__name__.replace("_", " "), f"{n:,}", *seconds, memory]


def run() -> None:
    print_table(["ARI", *VERSUS], against_peers())
    print_table(["10⁶ links among 500,000 items name", "ms"], by_container())
    print_table(["", "items", "ARI, ms", "V-measure, ms", "B-cubed F1, ms", "ARI, MB"], by_size())
