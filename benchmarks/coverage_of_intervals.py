"""How often the 95% intervals for ARI hold the truth, in populations where that is known.

An item's reference cluster is drawn by `shares`. Each prediction keeps it with some chance, and
otherwise draws again by the same shares.
"""

from collections.abc import Callable

import numpy as np
from labels import Array, rng
from timing import print_table

import n4m_metrics as nm

TRIALS = 2000


def predict(reference: Array, shares: Array, ari: float) -> Array:
    """The population's ARI is a quadratic in the chance of keeping; solve it for that chance."""
    squares, cubes = (shares**2).sum(), (shares**3).sum()
    linear = 2 * (cubes - squares**2) / (squares - squares**2)
    kept = ((linear**2 + 4 * (1 - linear) * ari) ** 0.5 - linear) / (2 * (1 - linear))
    n = len(reference)
    return np.where(rng.random(n) < kept, reference, rng.choice(len(shares), n, p=shares))


def covered(trial: Callable[[], tuple[float, ...]], truth: float) -> str:
    hits = []
    for _ in range(TRIALS):
        try:
            low, high = trial()[-2:]
            hits.append(low <= truth <= high)
        except ValueError:
            pass
    refused = 1 - len(hits) / TRIALS
    if len(hits) < 100:
        return f"{refused:.0%} refused"
    return f"{np.mean(hits):.1%}" + (f", {refused:.1%} refused" if refused else "")


def row(k: int, n: int, ari: float, is_even: bool = True) -> list[str]:
    shares = np.ones(k) if is_even else np.arange(1.0, k + 1)
    shares /= shares.sum()
    other = max(ari - 0.1, ari / 2) if ari < 0.9 else 2 * ari - 1

    def sample(*aris: float) -> list[Array]:
        reference = rng.choice(k, n, p=shares)
        return [reference, *(predict(reference, shares, value) for value in aris)]

    return [
        f"{k:,}" + " uneven" * (not is_even),
        f"{n:,}",
        str(ari),
        covered(lambda: nm.compare(*sample(ari)).interval(), ari),
        covered(lambda: nm.difference(*sample(ari, other)), ari - other),
    ]


def run() -> None:
    usual = [(k, n, ari) for k in (3, 10) for n in (300, 10_000) for ari in (0.1, 0.45, 0.8)]
    usual += [(k, 300, ari, False) for k in (3, 10) for ari in (0.1, 0.8)]
    few_disagreements = [(3, 1000, ari) for ari in (0.95, 0.98, 0.99, 0.995)]
    tiny_clusters = [(k, 3000, ari) for k in (100, 400, 1000) for ari in (0.1, 0.8)]
    header = ["clusters", "items", "true ARI", "`interval`", "`difference`"]
    print_table(header, (row(*case) for case in usual + few_disagreements + tiny_clusters))
