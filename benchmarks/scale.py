"""The steps after counting, on tables that are hard for them."""

from collections.abc import Iterator
from functools import partial

import labels
import numpy as np
import peers
from timing import best_seconds, milliseconds, peak_megabytes, print_table, race, times

import n4m_metrics as nm

WEIGHTINGS = ["normalized_clustering_accuracy", "pair_sets_index"]


ONE_OF_EACH_FAMILY = (
    "adjusted_rand_index",
    "normalized_mutual_info",
    "adjusted_mutual_info",
    "purity",
    "bcubed_f1",
    "exact_f1",
    "clustering_accuracy",
    "matched_iou",
    "normalized_clustering_accuracy",
    "pair_sets_index",
)


def matching_rows() -> Iterator[list[str]]:
    for name, pair, with_scipy in [
        ("50,000 unrelated clusters of 5", labels.unrelated(250_000, 50_000, 50_000), True),
        ("500,000 unrelated clusters of 5", labels.unrelated(2_500_000, 500_000, 500_000), False),
        ("a chain of 1M items", labels.chain(10**6), False),
        ("the chain, shuffled", labels.renamed(labels.chain(10**6), labels.rng.permutation), False),
        ("10 x 100,000 clusters, 1M items", labels.unrelated(10**6, 10, 100_000), True),
        ("100,000 x 10 clusters, 1M items", labels.unrelated(10**6, 100_000, 10), False),
        ("2,000 unrelated clusters, 1M items", labels.unrelated(10**6, 2000, 2000), True),
    ]:
        ours, scipy = race(
            nm.clustering_accuracy, {"": peers.scipy_sparse} if with_scipy else {}, *pair
        )
        comparison = nm.compare(*pair)
        yield [
            name,
            milliseconds(ours),
            times(scipy[""] / ours) if scipy else "",
            f"{peak_megabytes(partial(nm.clustering_accuracy, *pair)):.0f}",
            *(milliseconds(best_seconds(partial(comparison.scores, name))) for name in WEIGHTINGS),
        ]


def matching() -> None:
    print_table(
        ["labels", "accuracy, ms", "to SciPy sparse", "peak MB", *(f"{w}, ms" for w in WEIGHTINGS)],
        matching_rows(),
    )


def measures() -> None:
    """Each is timed on a table that is already counted."""
    pairs = {
        "100 items": labels.similar(100, 5),
        "10,000 items, 100 clusters": labels.similar(10**4, 100),
        "1M items, 8,000 x 7,000": labels.unrelated(10**6, 8000, 7000),
        "1M items, 250,000 clusters": labels.similar(10**6, 250_000, 0.1),
    }
    steps = {
        "`compare`": lambda c, a, b: nm.compare(a, b),
        "ARI, with counting": lambda c, a, b: nm.adjusted_rand_index(a, b),
        "AMI, with counting": lambda c, a, b: nm.adjusted_mutual_info(a, b),
        **{f"`{name}`": lambda c, a, b, name=name: c[name] for name in ONE_OF_EACH_FAMILY},
        **{
            f"`{name}()`": lambda c, a, b, name=name: getattr(c, name)()
            for name in ("scores", "matching", "table", "clusters")
        },
        "`relabel`": lambda c, a, b: c.relabel(b),
        "`interval`": lambda c, a, b: c.interval(),
        "`difference`": lambda c, a, b: nm.difference(a, b, np.where(a % 3, b, a)),
        "printing": lambda c, a, b: repr(c),
    }

    def cell(step: str, pair: labels.Pair) -> str:
        try:
            return milliseconds(best_seconds(partial(steps[step], nm.compare(*pair), *pair), 0.1))
        except ValueError:
            return "refused"

    print_table(
        ["ms", *pairs], ([step, *(cell(step, pair) for pair in pairs.values())] for step in steps)
    )
