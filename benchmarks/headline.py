"""One job of each kind beside its fastest peer, and the README's chart."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import labels
import numpy as np
import pandas as pd
import peers
import polars as pl
from matplotlib.figure import Figure
from timing import VERSUS, best_seconds, milliseconds, print_table, race, times, versus

import n4m_metrics as nm
from n4m_metrics._native import label_range

CHART = Path(__file__).parents[1] / "docs" / "images" / "speed.png"
TRIO = ["clustering_accuracy", "normalized_mutual_info", "adjusted_rand_index"]
Job = tuple[str, Callable[..., Any], peers.Peers, tuple[Any, ...]]


def jobs() -> Iterator[Job]:
    ari, accuracy = nm.adjusted_rand_index, nm.clustering_accuracy
    for name, make in {
        "200 items, 5 clusters": lambda: labels.similar(200, 5),
        "8M items, 20 clusters": lambda: labels.similar(8_000_000, 20),
        "8M items, 1,000 clusters": lambda: labels.similar(8_000_000, 1000),
        "4M items, 1M clusters": lambda: labels.similar(4_000_000, 1_000_000, 0.1),
        "8M items, 64-bit IDs": lambda: labels.renamed(
            labels.similar(8_000_000, 10_000, 0.02), labels.random_ids
        ),
        "a volume of 8M voxels": lambda: labels.volume(200),
    }.items():
        pair = make()
        yield f"ARI, {name}", ari, peers.SKLEARN | peers.for_integers(*pair), pair
    text = labels.renamed(labels.similar(1_000_000, 40), labels.words)
    pandas, polars = {"pandas factorize": peers.factorize}, {"Polars group_by": peers.group_by}
    yield "ARI, 1M string objects", ari, peers.SKLEARN | pandas, text
    yield (
        "ARI, 1M NumPy strings",
        ari,
        peers.SKLEARN | pandas,
        tuple(side.astype(str) for side in text),
    )
    yield "ARI, 1M pandas strings", ari, pandas | polars, tuple(map(pd.Series, text))
    yield "ARI, 1M Polars strings", ari, polars, tuple(pl.Series(side.tolist()) for side in text)
    yield (
        "accuracy, NMI and ARI, 70,000 items",
        lambda a, b: list(nm.compare(a, b).scores(TRIO).values()),
        {"NumPy and SciPy": peers.three_scores},
        labels.similar(70_000, 10),
    )
    scipy = {"SciPy sparse": peers.scipy_sparse, "SciPy dense": peers.scipy_dense}
    yield (
        "accuracy, 1M items, 4,000 clusters",
        accuracy,
        scipy,
        labels.similar(1_000_000, 4000, 0.5),
    )
    yield (
        "accuracy, 1M items, 2,000 unrelated",
        accuracy,
        scipy,
        labels.unrelated(1_000_000, 2000, 2000),
    )
    del scipy["SciPy dense"]
    yield (
        "accuracy, 250,000 items, 50,000 clusters",
        accuracy,
        scipy,
        labels.similar(250_000, 50_000, 0.3),
    )
    ami = partial(nm.adjusted_mutual_info, average="arithmetic")
    yield "AMI, 200,000 items, 200 clusters", ami, peers.AMI, labels.similar(200_000, 200)
    truth = labels.similar(50_000, 20)[0]
    runs = np.array([labels.disturbed(truth, 20, 0.2)[1] for _ in range(60)])
    yield (
        "ARI of all pairs, 60 runs of 50,000",
        nm.pairwise,
        {"NumPy bincount": peers.every_pair},
        (runs,),
    )


def reading(inputs: tuple[Any, ...]) -> str:
    """A vectorised, threaded scan for the least and greatest label."""
    if not all(
        isinstance(x, np.ndarray) and x.dtype.kind in "iu" and x.size > 10**6 for x in inputs
    ):
        return ""
    return milliseconds(best_seconds(lambda: [label_range(x.ravel()) for x in inputs]))


def draw(ratios: dict[str, float]) -> None:
    figure = Figure((8, 5), layout="constrained")
    ax = figure.subplots()
    bars = ax.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], left=1, color="#2b6cb0")
    ax.bar_label(bars, list(map(times, ratios.values())), padding=3)
    ax.axvline(1, color="black", linewidth=0.8)
    ax.set(
        xscale="log",
        xlim=(0.2, 4 * max(ratios.values())),
        xlabel="times as fast as the fastest alternative",
    )
    ax.xaxis.set_major_formatter("{x:g}x")
    ax.invert_yaxis()
    ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(CHART, dpi=100)


def run() -> None:
    ratios = {}

    def row(
        name: str, ours: Callable[..., Any], rivals: peers.Peers, inputs: tuple[Any, ...]
    ) -> list[str]:
        seconds, others = race(ours, rivals, *inputs)
        ratios[name] = min(others.values()) / seconds
        sklearn = times(others["scikit-learn"] / seconds) if "scikit-learn" in others else ""
        return [name, *versus(seconds, others), sklearn, reading(inputs)]

    print_table(
        ["job", *VERSUS, "to scikit-learn", "only reading, ms"], (row(*job) for job in jobs())
    )
    draw(ratios)
