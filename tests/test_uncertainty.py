from statistics import NormalDist

import numpy as np
import pytest
from helpers import similar

import n4m_metrics as nm

PAIR_MEASURES = nm.MEASURES[:8]


def naive_jackknife(score, n, level):
    without = np.array([score(np.arange(n) != i) for i in range(n)])
    reach = NormalDist().inv_cdf((1 + level) / 2) * np.sqrt((n - 1) * without.var())
    estimate = score(np.ones(n, bool))
    return estimate, estimate - reach, estimate + reach


@pytest.mark.parametrize("measure", PAIR_MEASURES)
@pytest.mark.parametrize("options", [{}, {"noise": 0}])
def test_intervals_equal_leaving_out_each_item(rng, measure, options):
    a, b = similar(rng, 250, 5, 0.4)
    c = np.where(rng.random(250) < 0.3, rng.integers(0, 5, 250), b)

    def score(predicted, rows):
        return nm.compare(a[rows], predicted[rows], **options)[measure]

    estimate, low, high = naive_jackknife(lambda rows: score(b, rows), 250, 0.9)
    lean = (high - estimate) ** 2 * (1 - 2 * estimate) / (4 * estimate * (1 - estimate))
    found = nm.compare(a, b, **options).interval(measure, 0.9)
    assert found == pytest.approx((low + lean, high + lean))
    expected = naive_jackknife(lambda rows: score(b, rows) - score(c, rows), 250, 0.9)
    assert nm.difference(a, b, c, measure, 0.9, **options) == pytest.approx(expected)


def test_a_difference_uses_the_items_that_both_keep(rng):
    a, b = similar(rng, 900, 5, 0.3)
    c = np.where(rng.random(900) < 0.3, rng.integers(0, 5, 900), b)
    kept, with_none = (b != 0) & (c != 1), [None if v == 1 else f"c{v}" for v in c]
    found = nm.difference(a, b, with_none, drop={"predicted": 0}, missing="drop")
    assert found == nm.difference(a[kept], b[kept], c[kept])


@pytest.mark.parametrize(("k", "n", "agreement"), [(3, 300, 0.9), (10, 300, 0.35), (10, 3000, 0.7)])
def test_coverage(rng, k, n, agreement):
    chances = (agreement * np.eye(k) + (1 - agreement) / k) / k
    truth, trials = agreement**2, 1500  # the ARI of that population
    tables = rng.multinomial(n, chances.ravel(), trials).reshape(trials, k, k)
    intervals = np.array([nm.compare_table(table).interval() for table in tables])
    assert 0.92 <= ((intervals[:, 0] <= truth) & (truth <= intervals[:, 1])).mean() <= 0.98


@pytest.mark.parametrize(
    ("table", "arguments", "message"),
    [
        (np.diag([500, 500]), (), "too few disagreements"),
        ([[500, 1], [1, 500]], (), "too few disagreements"),
        (np.eye(200, dtype=int) * 2 + np.eye(200, k=1, dtype=int), (), "clusters are too small"),
        ([[50]], (), "undefined"),
        ([[50, 20], [20, 50]], ("normalized_mutual_info",), "only the pair-counting"),
        ([[50, 20], [20, 50]], ("rand_index", 95), "level must lie between"),
        (np.array([[5, 2], [2, 5]]) * 10**13, (), r"10\^13"),
    ],
)
def test_unreliable_intervals_are_refused_with_the_reason(table, arguments, message):
    with pytest.raises(ValueError, match=message):
        nm.compare_table(table).interval(*arguments)


def test_equal_predictions_get_no_interval_of_zero_width(rng):
    a, b = similar(rng, 1000, 4)
    with pytest.raises(ValueError, match="too few disagreements"):
        nm.difference(a, b, b + 10)
