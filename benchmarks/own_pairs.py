"""Time ARI on your own labels: python benchmarks/own_pairs.py FILE.npz ...

Each file holds the arrays `reference` and `predicted`.
"""

import statistics
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import peers
from timing import VERSUS, print_table, race, times, versus

import n4m_metrics as nm


def run(paths: Sequence[Path]) -> None:
    ratios = []

    def row(path: Path) -> list[str]:
        with np.load(path) as stored:
            pair = [stored[side].ravel() for side in ("reference", "predicted")]
        if pair[0].dtype.kind in "iu":
            # The peers need int64 labels from 0. The conversion is not timed.
            pair = [side.astype(np.int64) - side.min() for side in pair]
            rivals = peers.for_integers(*pair)
        else:
            rivals = peers.SKLEARN | {"pandas factorize": peers.factorize}
        ours, others = race(nm.adjusted_rand_index, rivals, *pair)
        ratios.append(min(others.values()) / ours)
        clusters = " x ".join(f"{len(np.unique(side)):,}" for side in pair)
        return [path.stem, f"{len(pair[0]):,}", clusters, *versus(ours, others)]

    print_table(["labels", "items", "clusters", *VERSUS], map(row, paths))
    print(
        f"\nGeometric mean {times(statistics.geometric_mean(ratios))}, lowest {times(min(ratios))}"
    )


if __name__ == "__main__":
    run([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__))
