"""How often the 95% intervals of `Comparison.estimate` hold the truth.

Each population is a whole reference and prediction, so its true scores are known. A trial draws
clusters with replacement, keeps only their labels, and estimates the six measures. To add real
populations, run this file with .npz files that hold the arrays `reference` and `predicted`.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from labels import Array, Pair, rng
from timing import print_table

import n4m_metrics as nm

TRIALS = 400
DRAWS = (50, 100, 200, 400)
CLUSTERS = 20_000
UNSAMPLED = -1
FAMILIES = [
    [f"{family}_{part}" for part in ("precision", "recall", "f1")] for family in ("pair", "bcubed")
]


def with_errors(sizes: Array, rate: float) -> Pair:
    """This share of the clusters lose up to half their items, and half as many join another."""
    k = len(sizes)
    reference = np.repeat(np.arange(k), sizes)
    merged = np.where(rng.random(k) < rate / 2, rng.integers(k, size=k), np.arange(k))
    lost_share = np.where(rng.random(k) < rate, rng.uniform(0, 0.5, k), 0)
    is_lost = rng.random(len(reference)) < lost_share[reference]
    return reference, np.where(is_lost, k + reference, merged[reference])


def simulated() -> Iterator[tuple[str, Pair]]:
    for name, sizes in {
        "Poisson": 1 + rng.poisson(2, CLUSTERS),
        "log-normal": np.ceil(rng.lognormal(1, 1, CLUSTERS)).astype(int),
        "Zipf": np.minimum(rng.zipf(2.2, CLUSTERS), 500),
    }.items():
        for rate in (0.1, 0.4):
            yield f"{name} sizes, {rate:.0%} split", with_errors(sizes, rate)


class Population:
    """Its cells stand in for its items, which keeps a trial quick."""

    def __init__(self, labelings: Pair) -> None:
        whole = nm.compare(*(np.unique(side, return_inverse=True)[1] for side in labelings))
        self.truths = whole.scores([name for family in FAMILIES for name in family])
        self.reference, self.predicted, self.counts = map(np.asarray, whole.table().values())
        self.size_ends = np.bincount(self.reference, self.counts).cumsum()

    def sample(self, draws: int, sampling: str) -> nm.Comparison:
        ends = self.size_ends if sampling == "size" else np.arange(1, len(self.size_ends) + 1)
        drawn = np.searchsorted(ends, rng.integers(ends[-1], size=draws), "right")
        known = np.where(np.isin(self.reference, drawn), self.reference, UNSAMPLED)
        return nm.compare(known, self.predicted, weights=self.counts, drop={"reference": UNSAMPLED})


def coverage(population: Population, draws: int, sampling: str) -> list[Array]:
    """For each family, the low and high bounds less the truth, in each trial of each measure."""
    bounds: dict[str, list[Array]] = {name: [] for name in population.truths}
    for _ in range(TRIALS):
        sample = population.sample(draws, sampling)
        for name, truth in population.truths.items():
            bounds[name].append(np.subtract(sample.estimate(name, sampling=sampling)[1:], truth))
    return [np.concatenate([bounds[name] for name in family]) for family in FAMILIES]


def cell(bounds: Array) -> str:
    low, high = bounds[~np.isnan(bounds[:, 0])].T
    refused = 1 - len(low) / len(bounds)
    if refused > 0.9:
        return "refused"
    return f"{np.mean((low <= 0) & (high >= 0)):.0%}" + f" ({refused:.0%})" * (refused >= 0.005)


def report(labelings: Iterable[tuple[str, Pair]]) -> None:
    """The share of the given intervals that held, and in brackets the share refused."""
    populations = {name: Population(pair) for name, pair in labelings}
    warnings.filterwarnings("ignore", "no interval", RuntimeWarning)
    for sampling in ("size", "uniform"):
        rows, everything = [], []
        for name, population in populations.items():
            found = [coverage(population, draws, sampling) for draws in DRAWS]
            rows.append([name, *(cell(each[family]) for family in (0, 1) for each in found)])
            everything += [bounds for each in found for bounds in each]
        columns = [f"{family}, {draws}" for family in ("pair", "B-cubed") for draws in DRAWS]
        print_table([f'`sampling="{sampling}"`', *columns], rows)
        print(f"\nIn all: {cell(np.concatenate(everything))}")


def run() -> None:
    report(simulated())


if __name__ == "__main__":
    files = {Path(path).stem: np.load(path) for path in sys.argv[1:]}
    report((name, (file["reference"], file["predicted"])) for name, file in files.items())
