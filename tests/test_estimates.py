"""Comparison.estimate, against the formulas written out item by item."""

import math
import warnings
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import special, stats

import n4m_metrics as nm

MEASURES = [
    f"{kind}_{part}" for kind in ("pair", "bcubed") for part in ("precision", "recall", "f1")
]
pytestmark = pytest.mark.filterwarnings("error")


def population(rng, sizes, error=0.1):
    reference = np.repeat(np.arange(len(sizes)), sizes)
    guesses = rng.integers(0, len(sizes), len(reference))
    return reference, np.where(rng.random(len(reference)) < error, guesses, reference)


def sampled(rng, reference, count, sampling):
    drawn = rng.choice(reference if sampling == "size" else reference.max() + 1, count)
    return np.where(np.isin(reference, drawn), reference, -1)


def cluster_terms(reference, predicted, sampling):
    """For each sampled cluster, the weighted U and V of the four ratios."""
    sizes, terms = Counter(predicted), []
    for label in set(reference) - {-1}:
        cells = Counter(b for a, b in zip(reference, predicted, strict=True) if a == label)
        size, pairs = cells.total(), sum(n * (n - 1) for n in cells.values())
        own = [
            (pairs, sum(n * (sizes[b] - 1) for b, n in cells.items())),
            (pairs, size * (size - 1)),
            (sum(Fraction(n * n, sizes[b]) for b, n in cells.items()), size),
            (sum(Fraction(n * n, size) for n in cells.values()), size),
        ]
        terms.append(np.array(own, object) * Fraction(1, size if sampling == "size" else 1))
    return terms


def scores_of(total):
    ratios = [float(right / possible) for right, possible in total]
    return np.ravel([(p, r, 2 * p * r / (p + r)) for p, r in (ratios[:2], ratios[2:])])


def estimate_alone(comparison, measure, sampling):
    with warnings.catch_warnings(action="ignore"):
        return comparison.estimate(measure, sampling=sampling)[0]


def test_unlabelled_items_show_false_merges():
    c = nm.compare(["a", "a", "b", "b", None, None], [0, 0, 1, 1, 0, 0], missing="drop")
    assert c["pair_precision"] == 1
    for measure, expected in (("pair_precision", 0.5), ("pair_recall", 1)):
        with pytest.warns(RuntimeWarning, match="too few clusters") as caught:
            estimate, low, high = c.estimate(measure, sampling="size")
        assert (estimate, math.isnan(low), math.isnan(high)) == (expected, True, True)
        assert caught[0].filename == __file__


@pytest.mark.parametrize("sampling", ["size", "uniform"])
@pytest.mark.parametrize(("seed", "level"), [(0, 0.95), (1, 0.8), (2, 0.999)])
def test_the_formulas_and_the_jackknife(seed, level, sampling):
    rng = np.random.default_rng(seed)
    whole, predicted = population(rng, 1 + rng.poisson(3, 1000), 0.2)
    reference = sampled(rng, whole, 80, sampling)
    terms = cluster_terms(reference.tolist(), predicted.tolist(), sampling)
    total, count = sum(terms), len(terms)
    estimates = scores_of(total)
    changes = np.array([scores_of(total - own) for own in terms])
    changes -= changes.mean(axis=0)
    squares = (changes**2).sum(axis=0)
    freedom = np.minimum(2 / ((changes**4).sum(axis=0) / squares**2 - 1 / count), count - 1)
    reach = stats.t.ppf((1 + level) / 2, freedom.round()) * np.sqrt(squares * (count - 1) / count)
    steps = np.outer(reach / (estimates * (1 - estimates)), [0, -1, 1])
    expected = special.expit(special.logit(estimates)[:, None] + steps)

    c = nm.compare(reference, predicted, drop={"reference": -1})
    found = [c.estimate(measure, sampling=sampling, level=level) for measure in MEASURES]
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-11)


@pytest.mark.parametrize("sampling", ["size", "uniform"])
def test_noise_and_weights_equal_their_expansion(sampling):
    rng = np.random.default_rng(0)
    whole, predicted = population(rng, 1 + rng.poisson(3, 1000), 0.2)
    reference, weights = sampled(rng, whole, 150, sampling), rng.integers(0, 3, len(whole))
    reference[rng.random(len(whole)) < 0.01] = predicted[rng.random(len(whole)) < 0.1] = -2
    short = nm.compare(reference, predicted, weights=weights, noise=-2, drop={"reference": -1})
    long = [np.repeat(side, weights) for side in (reference, predicted)]
    long = [np.where(side == -2, 10**6 + np.arange(len(side)), side) for side in long]
    for measure in MEASURES:
        expected = nm.compare(*long, drop={"reference": -1}).estimate(measure, sampling=sampling)
        assert short.estimate(measure, sampling=sampling) == pytest.approx(expected, abs=1e-12)


def test_an_item_that_the_prediction_drops_could_still_be_drawn():
    c = nm.compare(list("aaaabb"), [0, 0, None, None, 1, 2], missing="drop")
    assert estimate_alone(c, "pair_recall", "uniform") == 1 / 2
    assert estimate_alone(c, "pair_recall", "size") == pytest.approx((2 / 4) / (2 / 4 + 2 / 2))


def test_undefined_estimates():
    c = nm.compare([0, 0, None], [0, 1, 2], missing="drop")
    assert math.isnan(estimate_alone(c, "pair_precision", "size"))
    assert estimate_alone(c, "pair_f1", "size") == 0
    assert math.isnan(estimate_alone(nm.compare([None], [0], missing="drop"), "pair_f1", "size"))


@pytest.mark.parametrize("sampling", ["size", "uniform"])
def test_intervals_hold_the_truth(sampling):
    rng = np.random.default_rng(0)
    whole, predicted = population(rng, 1 + rng.poisson(2, 3000))
    truths, hits = nm.compare(whole, predicted).scores(MEASURES), []
    for _ in range(400):
        c = nm.compare(sampled(rng, whole, 150, sampling), predicted, drop={"reference": -1})
        for measure, truth in truths.items():
            _, low, high = c.estimate(measure, sampling=sampling)
            hits.append(low < truth < high)
    assert 0.93 < np.mean(hits) < 0.97


@pytest.mark.parametrize(
    ("sizes", "error", "sampling", "words"),
    [
        ([3] * 3000, 0, "size", "differ from the rest"),
        ([3] * 3000 + [200] * 3, 0.1, "uniform", "few large clusters"),
        ([2] * 1000 + [400] * 10, 0.1, "size", "drawn several times"),
    ],
)
def test_an_interval_that_would_not_hold_is_refused(sizes, error, sampling, words):
    rng = np.random.default_rng(0)
    whole, predicted = population(rng, sizes, error)
    c = nm.compare(sampled(rng, whole, 300, sampling), predicted, drop={"reference": -1})
    with pytest.warns(RuntimeWarning, match=words):
        estimate, low, high = c.estimate("pair_precision", sampling=sampling)
    assert 0 < estimate <= 1
    assert np.isnan([low, high]).all()


def test_a_prediction_cut_down_to_the_sample_is_noticed():
    c = nm.compare(*population(np.random.default_rng(0), [3] * 300))
    with pytest.warns(RuntimeWarning, match="drops no item"):
        assert c.estimate("pair_f1", sampling="uniform")[0] == pytest.approx(c["pair_f1"])


def test_bad_arguments():
    c = nm.compare([0, 0, 1], [0, 1, 1])
    with pytest.raises(TypeError, match="sampling"):
        c.estimate("pair_f1")
    with pytest.raises(ValueError, match="sampling must be 'size'"):
        c.estimate("pair_f1", sampling="cluster_size")
    with pytest.raises(ValueError, match=r"purity cannot be estimated.*bcubed_f1"):
        c.estimate("purity", sampling="size")
    with pytest.raises(ValueError, match="level must lie between 0 and 1"):
        c.estimate("pair_f1", sampling="size", level=95)
